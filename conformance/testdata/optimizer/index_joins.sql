-- Joins and subqueries that an index serves. Device 3 has readings with no time, and device 4 has only those.

create table r (id int primary key, device int, ts timestamp, v int, note text);
--= CREATE TABLE
create index on r (device, ts);
--= CREATE INDEX
insert into r select i, i % 3 + 1, '2024-01-01'::timestamp + i / 6 * interval '1 hour', i % 7, 'n' || i from generate_series(0, 299) i;
--= INSERT 0 300
insert into r values (300, 3, null, 1, 'x'), (301, 4, null, 2, 'y'), (302, null, '2024-01-02', 3, 'z');
--= INSERT 0 3
vacuum r;
--= VACUUM
insert into r values (303, 1, '2024-01-01 00:30', null, 'late');
--= INSERT 0 1
update r set device = 2 where id = 0;
--= UPDATE 1
delete from r where device = 2 and ts >= '2024-01-03';
--= DELETE 4
create table e (id int, device bigint, ts timestamp, width int);
--= CREATE TABLE
insert into e values (1, 1, '2024-01-01 00:45', 1), (2, 2, '2025-01-01', 2), (3, 3, '2023-01-01', 0), (4, 4, '2024-01-02', 1),
  (5, null, '2024-01-02', 1), (6, 1, null, 1), (7, 4294967297, '2024-01-02', 1), (8, 3, '2024-01-02 03:00', 3);
--= INSERT 0 8
set enable_seqscan = off;
--= SET

-- The reading before each event
select e.id, n.* from e left join lateral (
  select id, ts, v, 'found' as mark from r where device = e.device and ts <= e.ts order by ts desc, id desc limit 1) n on true order by 1;
--: id int4|id int4|ts timestamp|v int4|mark text
--> 1|303|2024-01-01 00:30:00|NULL|found
--> 2|286|2024-01-02 23:00:00|6|found
--> 3|NULL|NULL|NULL|NULL
--> 4|NULL|NULL|NULL|NULL
--> 5|NULL|NULL|NULL|NULL
--> 6|NULL|NULL|NULL|NULL
--> 7|NULL|NULL|NULL|NULL
--> 8|167|2024-01-02 03:00:00|6|found
select e.id, n.ts from e, lateral (select ts from r where device = e.device and ts < e.ts order by ts desc limit 3) n order by 1, 2;
--: id int4|ts timestamp
--> 1|2024-01-01 00:00:00
--> 1|2024-01-01 00:30:00
--> 2|2024-01-02 22:00:00
--> 2|2024-01-02 23:00:00
--> 2|2024-01-02 23:00:00
--> 8|2024-01-02 01:00:00
--> 8|2024-01-02 02:00:00
--> 8|2024-01-02 02:00:00
select e.id, n.ts from e, lateral (select ts from r where e.ts < ts and e.device = device order by ts offset 2 limit 1) n order by 1;
--: id int4|ts timestamp
--> 1|2024-01-01 02:00:00
--> 3|2024-01-01 01:00:00
--> 8|2024-01-02 05:00:00
select e.id, n.id from e, lateral (
  select id from r where device = e.device and ts <= e.ts order by ts desc fetch first 1 row with ties) n order by 1, 2;
--: id int4|id int4
--> 1|303
--> 2|283
--> 2|286
--> 8|164
--> 8|167
select id, (select max(ts) from r where device = e.device and ts <= e.ts), (select min(ts) from r where device = e.device and ts > e.ts)
  from e order by 1;
--: id int4|max timestamp|min timestamp
--> 1|2024-01-01 00:30:00|2024-01-01 01:00:00
--> 2|2024-01-02 23:00:00|NULL
--> 3|NULL|2024-01-01 00:00:00
--> 4|NULL|NULL
--> 5|NULL|NULL
--> 6|NULL|NULL
--> 7|NULL|NULL
--> 8|2024-01-02 03:00:00|2024-01-02 04:00:00
select id, (select last(ts::text, ts) from r where device = e.device and ts < e.ts) as last from e order by 1;
--~ select id, (select max(ts)::text from r where device = e.device and ts < e.ts) as last from e order by 1
--: id int4|last text
--> 1|2024-01-01 00:30:00
--> 2|2024-01-02 23:00:00
--> 3|NULL
--> 4|NULL
--> 5|NULL
--> 6|NULL
--> 7|NULL
--> 8|2024-01-02 02:00:00
select e.id, n.* from e, lateral (select coalesce(max(ts), e.ts) as ts, 1 as one from r where device = e.device) n order by 1;
--: id int4|ts timestamp|one int4
--> 1|2024-01-03 01:00:00|1
--> 2|2024-01-02 23:00:00|1
--> 3|2024-01-03 01:00:00|1
--> 4|2024-01-02 00:00:00|1
--> 5|2024-01-02 00:00:00|1
--> 6|2024-01-03 01:00:00|1
--> 7|2024-01-02 00:00:00|1
--> 8|2024-01-03 01:00:00|1

-- DESC puts NULL times first, and max ignores them.
select id, (select note from r where device = e.device order by ts desc, id limit 1),
  (select note from r where device = e.device order by ts desc nulls last, id limit 1) from e order by 1;
--: id int4|note text|note text
--> 1|n294|n294
--> 2|n283|n283
--> 3|x|n296
--> 4|y|y
--> 5|NULL|NULL
--> 6|n294|n294
--> 7|NULL|NULL
--> 8|x|n296

-- A condition inside the subquery counts before the LIMIT, and one outside it after.
select e.id, n.id from e left join lateral (
  select id from r where device = e.device and ts <= e.ts and note like 'n1_' order by ts desc, id limit 2) n on true order by 1, 2;
--: id int4|id int4
--> 1|NULL
--> 2|13
--> 2|19
--> 3|NULL
--> 4|NULL
--> 5|NULL
--> 6|NULL
--> 7|NULL
--> 8|14
--> 8|17
select e.id, n.id from e left join lateral (
  select id, v from r where device = e.device and ts <= e.ts order by ts desc, id limit 2) n on n.v > 3 order by 1, 2;
--: id int4|id int4
--> 1|NULL
--> 2|286
--> 3|NULL
--> 4|NULL
--> 5|NULL
--> 6|NULL
--> 7|NULL
--> 8|167
select e.id, n.id from e, lateral (
  select id, v from r where device = e.device and ts <= e.ts order by ts desc, id limit 2) n where n.v > 3 order by 1, 2;
--: id int4|id int4
--> 2|286
--> 8|167

-- Each event's rows keep their order, and so do the events.
--@ ordered
select e.id, n.ts from (select * from e order by id desc) e, lateral (
  select ts from r where device = e.device and ts <= e.ts order by ts desc limit 3) n;
--: id int4|ts timestamp
--> 8|2024-01-02 03:00:00
--> 8|2024-01-02 03:00:00
--> 8|2024-01-02 02:00:00
--> 2|2024-01-02 23:00:00
--> 2|2024-01-02 23:00:00
--> 2|2024-01-02 22:00:00
--> 1|2024-01-01 00:30:00
--> 1|2024-01-01 00:00:00

-- The count as a parameter
prepare nearest (bigint) as select e.id, count(*) from e, lateral (
  select ts from r where device = e.device and ts <= e.ts order by ts desc limit $1) n group by 1 order by 1;
--= PREPARE
execute nearest (2);
--: id int4|count int8
--> 1|2
--> 2|2
--> 8|2
execute nearest (0);
--: id int4|count int8
execute nearest (null);
--: id int4|count int8
--> 1|2
--> 2|97
--> 8|56
execute nearest (1000000);
--: id int4|count int8
--> 1|2
--> 2|97
--> 8|56
execute nearest (-1);
--! 2201W LIMIT must not be negative

-- A bound that cannot be computed is no error for a row that a guard keeps away.
select e.id, count(r.id) from e left join r
  on r.device = e.device and e.width <> 0 and r.ts >= e.ts and r.ts < e.ts + 6 / e.width * interval '1 hour' group by 1 order by 1;
--: id int4|count int8
--> 1|12
--> 2|0
--> 3|0
--> 4|0
--> 5|0
--> 6|0
--> 7|0
--> 8|4
select id, case when width <> 0 then (select max(ts) from r where device = 3 / e.width) end from e order by 1;
--: id int4|case timestamp
--> 1|2024-01-03 01:00:00
--> 2|2024-01-03 01:00:00
--> 3|NULL
--> 4|2024-01-03 01:00:00
--> 5|2024-01-03 01:00:00
--> 6|2024-01-03 01:00:00
--> 7|2024-01-03 01:00:00
--> 8|2024-01-03 01:00:00
select id, (select max(ts) from r where device = 3 / e.width) from e order by 1;
--! 22012 division by zero

-- Every kind of join
select e.id, count(*), sum(v) from e join r on r.device = e.device and r.ts between e.ts - interval '2h' and e.ts + interval '1h'
  group by 1 order by 1;
--: id int4|count int8|sum int8
--> 1|4|11
--> 8|8|26
select e.id, r.id from e left join r on r.device = e.device and r.ts = e.ts order by 1, 2;
--: id int4|id int4
--> 1|NULL
--> 2|NULL
--> 3|NULL
--> 4|NULL
--> 5|NULL
--> 6|NULL
--> 7|NULL
--> 8|164
--> 8|167
select e.id, r.note from r right join e on r.id = e.id * 50 order by 1;
--: id int4|note text
--> 1|n50
--> 2|n100
--> 3|n150
--> 4|n200
--> 5|n250
--> 6|x
--> 7|NULL
--> 8|NULL
select id from e where exists (select from r where device = e.device and ts > e.ts and v + e.width > 8) order by 1;
--: id int4
--> 8
select id from e where not exists (select from r where device = e.device and ts < e.ts) order by 1;
--: id int4
--> 3
--> 4
--> 5
--> 6
--> 7
select id, exists (select from r where device = e.device and ts >= e.ts) from e order by 1;
--: id int4|exists bool
--> 1|t
--> 2|f
--> 3|t
--> 4|f
--> 5|f
--> 6|f
--> 7|f
--> 8|t
select id, (select note from r where device = e.device and ts > e.ts - interval '20 min' and ts < e.ts) from e order by 1;
--: id int4|note text
--> 1|late
--> 2|NULL
--> 3|NULL
--> 4|NULL
--> 5|NULL
--> 6|NULL
--> 7|NULL
--> 8|NULL
select id, (select note from r where device = e.device and ts = e.ts) from e order by 1;
--! 21000 more than one row returned by a subquery used as an expression
select id, (select avg(v) from r where device = e.device and ts between e.ts - interval '3h' and e.ts) from e order by 1;
--: id int4|avg numeric
--> 1|3.0000000000000000
--> 2|NULL
--> 3|NULL
--> 4|NULL
--> 5|NULL
--> 6|NULL
--> 7|NULL
--> 8|3.3750000000000000
select count(*) from r where device in (select device from e);
--: count int8
--> 299
select id from r where (device, ts) in (select device, max(ts) from r group by device) order by 1;
--: id int4
--> 283
--> 286
--> 294
--> 296
--> 297
--> 299

-- A loose index scan, as it is written for PostgreSQL
with recursive d as (select min(device) as device from r
  union all select (select min(device) from r where device > d.device) from d where device is not null)
  select * from d order by 1;
--: device int4
--> 1
--> 2
--> 3
--> 4
--> NULL

-- Writes, and the transaction's own rows
begin;
--= BEGIN
update r set ts = e.ts from e where r.id = e.id * 10 and e.id < 3;
--= UPDATE 2
delete from r using e where r.device = e.device and r.ts = e.ts and e.id = 8;
--= DELETE 2
select id, (select max(ts) from r where device = e.device and ts <= e.ts) from e order by 1;
--: id int4|max timestamp
--> 1|2024-01-01 00:30:00
--> 2|2024-01-02 23:00:00
--> 3|NULL
--> 4|NULL
--> 5|NULL
--> 6|NULL
--> 7|NULL
--> 8|2024-01-02 02:00:00
rollback;
--= ROLLBACK

-- Text keys, and partitions by time and then by device
create table p (name varchar(5), day date, v int) partition by range (day);
--= CREATE TABLE
create table p1 partition of p for values from ('2024-01-01') to ('2024-01-11');
--= CREATE TABLE
create table p2 partition of p for values from ('2024-01-11') to ('2024-01-21') partition by hash (name);
--= CREATE TABLE
create table p2a partition of p2 for values with (modulus 2, remainder 0);
--= CREATE TABLE
create table p2b partition of p2 for values with (modulus 2, remainder 1);
--= CREATE TABLE
create table p3 (v int, day date, name varchar(5));
--= CREATE TABLE
alter table p attach partition p3 for values from ('2024-01-25') to ('2024-02-01');
--= ALTER TABLE
create table rest partition of p default;
--= CREATE TABLE
create index on p (name, day);
--= CREATE INDEX
insert into p select chr(97 + i % 3), '2023-12-28'::date + i, i from generate_series(0, 38) i;
--= INSERT 0 39
insert into p values ('old', '2024-01-02', 100), ('a', null, 101);
--= INSERT 0 2
create table q (name text, day date);
--= CREATE TABLE
insert into q values ('a', '2024-01-11'), ('b', '2024-01-26'), ('c', '2025-01-01'), ('old', '2024-01-31'), ('none', '2024-01-20'), ('a', null);
--= INSERT 0 6
select q.*, n.* from q left join lateral (
  select day, v, tableoid::regclass::text from p where name = q.name and day < q.day order by day desc limit 3) n on true order by 1, 2, 3;
--: name text|day date|day date|v int4|tableoid text
--> a|2024-01-11|2024-01-03|6|p1
--> a|2024-01-11|2024-01-06|9|p1
--> a|2024-01-11|2024-01-09|12|p1
--> a|NULL|NULL|NULL|NULL
--> b|2024-01-26|2024-01-19|22|p2a
--> b|2024-01-26|2024-01-22|25|rest
--> b|2024-01-26|2024-01-25|28|p3
--> c|2025-01-01|2024-01-29|32|p3
--> c|2025-01-01|2024-02-01|35|rest
--> c|2025-01-01|2024-02-04|38|rest
--> none|2024-01-20|NULL|NULL|NULL
--> old|2024-01-31|2024-01-02|100|p1
select q.*, (select v from p where name = q.name and day >= q.day and v % 2 = 0 order by day limit 1) from q order by 1, 2;
--: name text|day date|v int4
--> a|2024-01-11|18
--> a|NULL|NULL
--> b|2024-01-26|34
--> c|2025-01-01|NULL
--> none|2024-01-20|NULL
--> old|2024-01-31|NULL
select q.*, (select v from p where name = q.name order by day desc limit 1) from q order by 1, 2;
--: name text|day date|v int4
--> a|2024-01-11|101
--> a|NULL|101
--> b|2024-01-26|37
--> c|2025-01-01|38
--> none|2024-01-20|NULL
--> old|2024-01-31|100
select q.*, p.v from q left join p on p.name = q.name and p.day between q.day - 5 and q.day + 5 order by 1, 2, 3;
--: name text|day date|v int4
--> a|2024-01-11|9
--> a|2024-01-11|12
--> a|2024-01-11|15
--> a|2024-01-11|18
--> a|NULL|NULL
--> b|2024-01-26|25
--> b|2024-01-26|28
--> b|2024-01-26|31
--> b|2024-01-26|34
--> c|2025-01-01|NULL
--> none|2024-01-20|NULL
--> old|2024-01-31|NULL
update p set v = -v from q where p.name = q.name and p.day > q.day;
--= UPDATE 11
select sum(v) from p;
--: sum int8
--> 330

-- More matches in the partitions than are gathered at once, and series so long that a rare match takes several rounds
create table wide (k int, n int, filler text) partition by range (n);
--= CREATE TABLE
create table wide1 partition of wide for values from (0) to (300);
--= CREATE TABLE
create table wide2 partition of wide for values from (300) to (1000);
--= CREATE TABLE
create index on wide (k, n);
--= CREATE INDEX
insert into wide select least(i % 8, 4), i, repeat('x', 8000) || i from generate_series(0, 639) i;
--= INSERT 0 640
select e.id, count(k), sum(length(filler)), max(filler) like '%99' from e left join wide on k = e.id - 1 group by 1 order by 1;
--: id int4|count int8|sum int8|?column? bool
--> 1|80|640225|f
--> 2|80|640225|f
--> 3|80|640226|f
--> 4|80|640226|t
--> 5|320|2560908|f
--> 6|0|NULL|NULL
--> 7|0|NULL|NULL
--> 8|0|NULL|NULL
select e.id, l.n from e, lateral (select n from wide where k = e.id and filler like '%00' order by n desc limit 2) l order by 1, 2;
--: id int4|n int4
--> 4|300
--> 4|500

-- Far more outer rows than the planner expects
reset enable_seqscan;
--= RESET
create table many as select i as k, i % 5 as v from generate_series(1, 20000) i;
--= SELECT 20000
create index on many (k);
--= CREATE INDEX
create table lists as select array(select generate_series(1, 30000, 7)) as list;
--= SELECT 1
select count(*), sum(v) from lists, unnest(list) u left join many on k = u;
--: count int8|sum int8
--> 4286|5714
select count(*) from lists, unnest(list) u where not exists (select from many where k = u and v > 1);
--: count int8
--> 2572
select u, v from (select unnest(list) as u from lists order by 1 desc) l join many on k = u offset 2000 limit 3;
--: u int4|v int4
--> 6000|0
--> 5993|3
--> 5986|1
