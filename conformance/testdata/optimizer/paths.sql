-- An index gives the answers that a scan and a sort give.
set enable_seqscan = off;
--= SET
create table r (id int primary key, device int, ts timestamp, v float8, s varchar(10), c char(3), n numeric);
--= CREATE TABLE
create index on r (device desc, ts nulls first);
--= CREATE INDEX
create index on r (v);
--= CREATE INDEX
create index on r (s);
--= CREATE INDEX
create index on r (c);
--= CREATE INDEX
create index on r (n) where n > 1;
--= CREATE INDEX
create index on r (lower(s));
--= CREATE INDEX
insert into r values (1, 1, '2024-01-02', 'NaN', 'ab', 'a', 1.0), (2, 1, null, '-Infinity', 'aB%', 'a b', 2),
  (3, 1, 'infinity', -0.5, 'ac', 'ab', 'NaN'), (4, 2, '2024-01-01', null, E'a\U0010FFFF', null, 0.5),
  (5, null, '2024-01-03', 7, E'a\uD7FFx', 'b', null), (6, 2, '2024-01-05', 0, null, '', -3), (7, null, null, 2, 'b', 'a  ', 1e30);
--= INSERT 0 7

-- Directions, and the place of NULLs.
select id from r where device = 1 order by ts desc limit 1;
--: id int4
--> 2
select id from r where device = 1 order by ts desc nulls last limit 2;
--: id int4
--> 3
--> 1
select id from r where device = 1 order by ts nulls first limit 2;
--: id int4
--> 2
--> 1
select id from r where device is null order by ts limit 1;
--: id int4
--> 5
select id from r order by device, ts desc;
--: id int4
--> 2
--> 3
--> 1
--> 6
--> 4
--> 7
--> 5
select id from r order by device desc, ts desc;
--: id int4
--> 7
--> 5
--> 6
--> 4
--> 2
--> 3
--> 1
select id from r order by device nulls first, ts;
--: id int4
--> 5
--> 7
--> 1
--> 3
--> 2
--> 4
--> 6
select id from r order by device desc nulls last, ts desc nulls last;
--: id int4
--> 6
--> 4
--> 3
--> 1
--> 2
--> 5
--> 7
select id from r order by v desc nulls last limit 3 offset 1;
--: id int4
--> 5
--> 7
--> 6
select id from r order by id desc, v limit 2;
--: id int4
--> 7
--> 6
select device from r order by device fetch first 1 row with ties;
--: device int4
--> 1
--> 1
--> 1

-- Look-ups, which are run again with other parameters.
prepare latest (bigint) as select id, ts from r where device = $1 order by ts desc limit 1;
--= PREPARE
execute latest (2);
--: id int4|ts timestamp
--> 6|2024-01-05 00:00:00
execute latest (null);
--: id int4|ts timestamp
execute latest (4294967297);
--: id int4|ts timestamp
execute latest (1);
--: id int4|ts timestamp
--> 2|NULL
prepare before (int, timestamp) as select id from r where device = $1 and ts < $2 order by ts desc limit 2;
--= PREPARE
execute before (2, '2024-01-05');
--: id int4
--> 4
execute before (2, null);
--: id int4
execute before (1, 'infinity');
--: id int4
--> 1
prepare page (int) as select id from r order by v limit $1;
--= PREPARE
execute page (0);
--: id int4
execute page (2);
--: id int4
--> 2
--> 3
execute page (null);
--: id int4
--> 2
--> 3
--> 6
--> 7
--> 5
--> 1
--> 4
execute page (-1);
--! 2201W LIMIT must not be negative

-- Lists.
prepare among (bigint[]) as select id from r where device = any ($1) order by id;
--= PREPARE
execute among ('{2, null, 2, 4294967297}');
--: id int4
--> 4
--> 6
execute among ('{{1}, {3}}');
--: id int4
--> 1
--> 2
--> 3
execute among ('{}');
--: id int4
execute among (null);
--: id int4
select id from r where c = any ((select '{"a ", b}'::bpchar[])::bpchar[]) order by id;
--: id int4
--> 1
--> 5
--> 7
select id from r where n = any ((select '{1.00, NaN}'::numeric[])::numeric[]) order by id;
--: id int4
--> 1
--> 3

-- Prefixes.
select id from r where s like 'a%' order by id;
--: id int4
--> 1
--> 2
--> 3
--> 4
--> 5
select id from r where s like 'aB\%' order by id;
--: id int4
--> 2
select id from r where s like E'a\U0010FFFF%' order by id;
--: id int4
--> 4
select id from r where s like E'a\uD7FF_' order by id;
--: id int4
--> 5
select id from r where s ~ '^ab?' order by id;
--: id int4
--> 1
--> 2
--> 3
--> 4
--> 5
select id from r where c like 'a %' order by id;
--: id int4
--> 1
--> 2
--> 7
select id from r where lower(s) like 'ab%' order by lower(s) desc limit 1;
--: id int4
--> 2

-- Extremes, and a partial index outside its condition.
select min(ts), max(ts) from r where device = 1;
--: min timestamp|max timestamp
--> 2024-01-02 00:00:00|infinity
select min(ts), max(ts) from r where device = 3;
--: min timestamp|max timestamp
--> NULL|NULL
select min(v), max(v), max(s) from r where id < 7;
--: min float8|max float8|max text
--> -Infinity|NaN|a􏿿
select min(s), min(c) from r;
--: min text|min bpchar
--> aB%|  \s
select min(n) from r where n < 1;
--: min numeric
--> -3
select (select max(ts) from r where device = d) from generate_series(1, 3) d order by d;
--: max timestamp
--> infinity
--> 2024-01-05 00:00:00
--> NULL

-- Writes see each row once, though they move it along the index.
update r set device = device + 1 where device >= 1;
--= UPDATE 5
select id from r where device = 2 order by ts limit 1 for update;
--: id int4
--> 1
delete from r where id in (select id from r order by v desc limit 2);
--= DELETE 2
select id, device from r order by device, ts;
--: id int4|device int4
--> 3|2
--> 2|2
--> 6|3
--> 5|NULL
--> 7|NULL
