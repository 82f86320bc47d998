-- What is computed, for which rows and in which order: lazy branches, subqueries
-- that run for each row, recursion, set-returning functions and aggregate modifiers.
create table item (id int, kind text, amount numeric, weight float8, span interval);
--= CREATE TABLE
insert into item values
  (1, 'a', 1.0, 0, '1 day'), (2, 'b', 1.00, '-0', '24 hours'), (3, 'a', 0, 'NaN', '1 month'),
  (4, null, null, null, null), (5, 'b', 2.5, 'NaN', '30 days'), (6, 'a', 1e30, 1.5, '0'), (7, 'c', 'NaN', 1.5, '0');
--= INSERT 0 7
create table pair (x int, y int);
--= CREATE TABLE
insert into pair values (1, 1), (1, null), (2, 3), (null, 4), (3, 3), (3, 3);
--= INSERT 0 6

-- Branches see only the rows that reach them.
select id, case when id <> 3 then 6 / (id - 3) end, coalesce(id, 1 / (id - id)) from item order by id;
--: id int4|case int4|coalesce int4
--> 1|-3|1
--> 2|-6|2
--> 3|NULL|3
--> 4|6|4
--> 5|3|5
--> 6|2|6
--> 7|1|7
select id, case kind when 'a' then amount when 'b' then 0.000 else -1 end from item order by id;
--: id int4|case numeric
--> 1|1.0
--> 2|0.000
--> 3|0
--> 4|-1
--> 5|0.000
--> 6|1000000000000000000000000000000
--> 7|-1
select sum(6 / (id - 3)) filter (where id <> 3), count(*) filter (where kind is null) from item;
--: sum int8|count int8
--> 3|1
select id, (select 1 / (i.id - 3) where i.id <> 3) from item i order by id;
--: id int4|?column? int4
--> 1|0
--> 2|-1
--> 3|NULL
--> 4|1
--> 5|0
--> 6|0
--> 7|0
select id, case when id > 100 then (select x from pair) end from item order by id limit 2;
--: id int4|case int4
--> 1|NULL
--> 2|NULL

-- Equal values need not be identical.
select count(*), min(id) from item group by amount order by 2;
--: count int8|min int4
--> 2|1
--> 1|3
--> 1|4
--> 1|5
--> 1|6
--> 1|7
select count(*), min(id) from item group by weight order by 2;
--: count int8|min int4
--> 2|1
--> 2|3
--> 1|4
--> 2|6
select count(*), min(id) from item group by span order by 2;
--: count int8|min int4
--> 2|1
--> 2|3
--> 1|4
--> 2|6
select a.id, b.id from item a join item b on a.amount = b.amount and a.weight = b.weight and a.span = b.span order by 1, 2;
--: id int4|id int4
--> 1|1
--> 1|2
--> 2|1
--> 2|2
--> 3|3
--> 5|5
--> 6|6
--> 7|7
select id, (select i.amount::text from pair limit 1) from item i order by id;
--: id int4|amount text
--> 1|1.0
--> 2|1.00
--> 3|0
--> 4|NULL
--> 5|2.5
--> 6|1000000000000000000000000000000
--> 7|NaN
select id from item order by weight desc nulls last, span, amount desc, id;
--: id int4
--> 5
--> 3
--> 7
--> 6
--> 1
--> 2
--> 4
select id, amount in (1, 2.50, 1000000000000000000000000000000.0, 'NaN'), weight not in (0, 7, null) from item order by id;
--: id int4|?column? bool|?column? bool
--> 1|t|f
--> 2|t|f
--> 3|f|NULL
--> 4|NULL|NULL
--> 5|t|NULL
--> 6|t|NULL
--> 7|t|NULL

-- ANY and ALL.
select id, id in (select x from pair), id not in (select x from pair where x is not null), id > all (select y from pair where y < 2) from item order by id;
--: id int4|?column? bool|?column? bool|?column? bool
--> 1|t|f|f
--> 2|t|f|t
--> 3|t|f|t
--> 4|NULL|t|t
--> 5|NULL|t|t
--> 6|NULL|t|t
--> 7|NULL|t|t
select p.x, p.y, (p.x, p.y) in (select y, x from pair), (p.x, p.y) not in (select y, x from pair where false) from pair p order by 1, 2;
--: x int4|y int4|?column? bool|?column? bool
--> 1|1|t|t
--> 1|NULL|NULL|t
--> 2|3|f|t
--> 3|3|t|t
--> 3|3|t|t
--> NULL|4|NULL|t
select id, id in (select y from pair where x = i.id), id <> all (select y from pair where x <= i.id limit 2) from item i order by id;
--: id int4|?column? bool|?column? bool
--> 1|t|f
--> 2|f|NULL
--> 3|t|NULL
--> 4|f|NULL
--> 5|f|NULL
--> 6|f|NULL
--> 7|f|NULL
select id, id = any (array[1, 3, null]), nullif(id, 4) = any ('{}'::int[]), id <> all (array[id - 1, 2]) from item order by id;
--: id int4|?column? bool|?column? bool|?column? bool
--> 1|t|f|t
--> 2|NULL|f|f
--> 3|t|f|t
--> 4|NULL|f|t
--> 5|NULL|f|t
--> 6|NULL|f|t
--> 7|NULL|f|t

-- Scalar and array subqueries.
select id, (select y from pair where x = i.id) from item i;
--! 21000 more than one row returned by a subquery used as an expression
select id, array(select y from pair where x = i.id order by y) from item i order by id;
--: id int4|array _int4
--> 1|{1,NULL}
--> 2|{3}
--> 3|{3,3}
--> 4|{}
--> 5|{}
--> 6|{}
--> 7|{}
select array(select array[x, y] from pair order by x, y);
--: array _int4
--> {{1,1},{1,NULL},{2,3},{3,3},{3,3},{NULL,4}}
select array(select array_fill(0, array[x]) from pair where x is not null);
--! 2202E cannot accumulate arrays of different dimensionality
select array(select null::int[] from pair);
--! 22004 cannot accumulate null arrays
select array(select '{}'::int[] from pair);
--! 2202E cannot accumulate empty arrays
select id, (select max(y) + (select count(*) from item k where k.id < i.id + max(p.x)) from pair p where x <= i.id) from item i order by id;
--: id int4|?column? int8
--> 1|2
--> 2|6
--> 3|8
--> 4|9
--> 5|10
--> 6|10
--> 7|10

-- Lateral joins.
select id, y from item i left join lateral (select y from pair where x <= i.id order by y desc nulls last limit 2) p on y <> id order by id, y;
--: id int4|y int4
--> 1|NULL
--> 2|1
--> 2|3
--> 3|NULL
--> 4|3
--> 4|3
--> 5|3
--> 5|3
--> 6|3
--> 6|3
--> 7|3
--> 7|3
select id, n from item i, lateral (with recursive r(n) as (select i.id union all select n * 2 from r where n < 5) select n from r) s order by id, n;
--: id int4|n int4
--> 1|1
--> 1|2
--> 1|4
--> 1|8
--> 2|2
--> 2|4
--> 2|8
--> 3|3
--> 3|6
--> 4|4
--> 4|8
--> 5|5
--> 6|6
--> 7|7
select id, (with c as materialized (select x from pair where x < i.id) select count(*) from c where x in (select max(x) from c)) from item i order by id;
--: id int4|count int8
--> 1|0
--> 2|2
--> 3|1
--> 4|2
--> 5|2
--> 6|2
--> 7|2

-- Recursion goes no further than it is read.
with recursive fib(a, b) as (select 0::int8, 1::int8 union all select b, a + b from fib) select a from fib offset 90 limit 2;
--: a int8
--> 2880067194370816120
--> 4660046610375530309
with recursive reach(n) as (select 2 union select coalesce(y, 1) from reach join pair on x = n or x is null) select n from reach order by n;
--: n int4
--> 2
--> 3
--> 4
with c as materialized (select 1 / (x - x) as n from pair) select 1 where false union all select 2;
--: ?column? int4
--> 2

-- Set-returning functions advance together.
select id, generate_series(1, id - 1), generate_series(id, 2) from item where id <= 3;
--: id int4|generate_series int4|generate_series int4
--> 1|NULL|1
--> 1|NULL|2
--> 2|1|2
--> 3|1|NULL
--> 3|2|NULL
select * from rows from (generate_series(1, 3), unnest(array['a', 'b']), upper('c')) with ordinality;
--: generate_series int4|unnest text|upper text|ordinality int8
--> 1|a|C|1
--> 2|b|NULL|2
--> 3|NULL|NULL|3
select count(*), sum(n), max(place) from item, generate_series(id, 5000) with ordinality g(n, place);
--: count int8|sum int8|max int8
--> 34979|87517444|5000
select generate_series(1, null::int);
--: generate_series int4

-- Aggregate modifiers.
select kind, array_agg(id order by id desc), string_agg(distinct (id % 3)::text, ','), count(distinct span) from item group by kind order by kind;
--: kind text|array_agg _int4|string_agg text|count int8
--> a|{6,3,1}|0,1|3
--> b|{5,2}|2|2
--> c|{7}|1|1
--> NULL|{4}|1|0
select array_agg(distinct y), array_agg(distinct x order by x desc), count(distinct x), sum(y) from pair;
--: array_agg _int4|array_agg _int4|count int8|sum int8
--> {1,3,4,NULL}|{NULL,3,2,1}|3|14
select count(distinct x), sum(distinct x) from pair where false;
--: count int8|sum int8
--> 0|NULL
select x, percentile_disc(0.5) within group (order by y desc), rank(3) within group (order by y) from pair group by x order by x;
--: x int4|percentile_disc int4|rank int8
--> 1|1|2
--> 2|3|1
--> 3|3|1
--> NULL|4|1
select md5(string_agg(n::text, ',')) from (select n from generate_series(1, 100000) n order by n % 7, n desc) s;
--: md5 text
--> d048df69c9255b8d91ddd08d401163ef

-- Limits.
select x from pair order by x fetch first 4 rows with ties;
--: x int4
--> 1
--> 1
--> 2
--> 3
--> 3
select x from pair order by x offset 1 limit null;
--: x int4
--> 1
--> 2
--> 3
--> 3
--> NULL
select x from pair limit -1;
--! 2201W LIMIT must not be negative
select x from pair offset -1;
--! 2201X OFFSET must not be negative
select id, (select count(*) from (select 1 from pair limit i.id offset 2) s) from item i order by id;
--: id int4|count int8
--> 1|1
--> 2|2
--> 3|3
--> 4|4
--> 5|4
--> 6|4
--> 7|4
select distinct on (kind) kind, id from item order by kind, id desc;
--: kind text|id int4
--> a|6
--> b|5
--> c|7
--> NULL|4

-- Whole batches of a few groups, with numbers on both sides of what one word can total.
select n % 3, sum(n * 1.5 - 4000), avg(-n), sum(8796093022207 - n % 2), sum(-8796093022208 + n % 2), sum(n * 3000000000000::int8) from generate_series(1, 5000) n group by 1 order by 1;
--: ?column? int4|sum numeric|avg numeric|sum numeric|sum numeric|sum numeric
--> 0|-415250.5|-2500.5000000000000000|14654290974996029|-14654290974997695|12497499000000000000
--> 1|-416750.0|-2500.0000000000000000|14663087068018235|-14663087068019902|12502500000000000000
--> 2|-414249.5|-2501.0000000000000000|14663087068018236|-14663087068019903|12507501000000000000
-- A constant with more digits than the column.
select count(*) filter (where v > c), count(*) filter (where v >= c), count(*) filter (where v = c), count(*) filter (where v <> c), count(*) filter (where v < -c), count(*) filter (where v <= -c)
  from (select n * 0.25 as v from generate_series(-20, 20) n) s, lateral (select 1.2500000000000000000000001 as c) k;
--: count int8|count int8|count int8|count int8|count int8|count int8
--> 15|15|0|41|15|15
-- The last rows of input that is in the opposite order.
select n from generate_series(1, 10000) n order by n / 3 desc, n limit 4;
--: n int4
--> 9999
--> 10000
--> 9996
--> 9997
