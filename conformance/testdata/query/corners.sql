-- Keys that are constants, repeats or subqueries; dates past the last timestamp; other names of operators and casts.
create table t(a int, b int, c text);
--= CREATE TABLE
insert into t values (1,10,'x'),(2,20,'y'),(2,null,null),(null,40,'x'),(3,10,'z');
--= INSERT 0 5
create table u(a int8, d numeric, e float8);
--= CREATE TABLE
insert into u values (1,1.5,1),(2,2.50,'nan'),(4,null,-1),(null,0,0);
--= INSERT 0 4
select 1 x, count(*) from t group by rollup(x);
--: x int4|count int8
--> 1|5
--> NULL|5
select 'a' x, grouping(a), a from t group by cube(1, a);
--: x text|grouping int4|a int4
--> NULL|1|NULL
--> a|0|3
--> a|0|1
--> a|0|2
--> a|0|NULL
--> a|1|NULL
--> NULL|0|NULL
--> NULL|0|3
--> NULL|0|2
--> NULL|0|1
select a x, a y from t group by grouping sets (1,2);
--: x int4|y int4
--> NULL|NULL
--> 3|NULL
--> 2|NULL
--> 1|NULL
--> NULL|NULL
--> NULL|3
--> NULL|2
--> NULL|1
select a, a + 1, grouping(a), sum(b) from t group by rollup(a), a;
--: a int4|?column? int4|grouping int4|sum int8
--> NULL|NULL|0|40
--> 3|4|0|10
--> 2|3|0|20
--> 1|2|0|10
--> NULL|NULL|0|40
--> 3|4|0|10
--> 2|3|0|20
--> 1|2|0|10
select * from (select 1 as x, a, sum(b) from t group by grouping sets (1, 2)) s where x = 1;
--: x int4|a int4|sum int8
--> 1|NULL|80
select (select a) from t group by (select a);
--: a int4
--> NULL
--> 3
--> 2
--> 1
select a in (select 1) from t group by a in (select 1);
--: ?column? bool
--> NULL
--> f
--> t
select distinct (select a) from t order by (select a);
--: a int4
--> 1
--> 2
--> 3
--> NULL
select distinct on ((select a)) (select a) from t order by (select a) desc;
--: a int4
--> NULL
--> 3
--> 2
--> 1
select distinct (select a) from t order by (select b);
--! 42P10 for SELECT DISTINCT, ORDER BY expressions must appear in select list
select c from t order by c using ~>~;
--: c text
--> NULL
--> z
--> y
--> x
--> x
select generate_series(1,2) between 1 and 3;
--! 42804 argument of AND must not return a set
select generate_series(1,2) not between 1 and 3;
--! 42804 argument of OR must not return a set
select (1,generate_series(1,2)) < (1,2);
--! 42804 row comparison operator must not return a set
with recursive r(n) as (select 1 union all select count(*) from r) select * from r;
--! 42P19 aggregate functions are not allowed in a recursive query's recursive term
select x, count(*) over (order by x desc range between '1 hour' preceding and '2 hour' following) from (values (timetz '1:00+1'),('2:00+0'),('23:00-5'),('0:00+0')) v(x);
--: x 1266|count int8
--> 23:00:00-05|1
--> 02:00:00+00|2
--> 00:00:00+00|2
--> 01:00:00+01|2
select date '294277-01-01' > timestamp '2000-01-01', date '5000000-01-01' < timestamptz 'infinity', date '5000000-01-01' = timestamp '294276-12-31';
--: ?column? bool|?column? bool|?column? bool
--> t|t|f
select d, d < s, d = s, d > s::timestamptz from (values (date '300000-01-01'), ('2000-01-01'), (null), ('infinity')) a(d), (values (timestamp '2000-01-01'), ('infinity')) b(s);
--: d date|?column? bool|?column? bool|?column? bool
--> 300000-01-01|f|f|t
--> 300000-01-01|t|f|f
--> 2000-01-01|f|t|f
--> 2000-01-01|t|f|f
--> NULL|NULL|NULL|NULL
--> NULL|NULL|NULL|NULL
--> infinity|f|f|t
--> infinity|f|t|f
select int4pl(a, b), textcat(c, 'x'), int4eq(a, 2), date_lt_timestamp('2000-01-01', '2000-01-01 1:00'), float8send(a) from t;
--: int4pl int4|textcat text|int4eq bool|date_lt_timestamp bool|float8send bytea
--> 11|xx|f|t|\\x3ff0000000000000
--> 22|yx|t|t|\\x4000000000000000
--> NULL|NULL|t|t|\\x4000000000000000
--> NULL|xx|NULL|t|NULL
--> 13|zx|f|t|\\x4008000000000000
select "numeric"(1.55, 327686), "varchar"('abc', 6, true), "time"(time '1:00:00.55', 1), int8(1.5), float8('1');
--: numeric numeric|varchar varchar|time time|int8 int8|float8 float8
--> 1.55|ab|01:00:00.6|2|1
select jsonb_delete('{"a":1,"b":2}', variadic array['a']), cardinality(variadic array[1]);
--: jsonb_delete jsonb|cardinality int4
--> {"b": 2}|1
select abs(variadic array[1]);
--! 42883 function abs(integer[]) does not exist
select make_interval(years => 178956970, months => 2147483647, secs => 1e308);
--! 22008 interval out of range
select pg_column_size(1), pg_column_size(now()), pg_column_size('abc'::text), similar_escape('a%', null);
--: pg_column_size int4|pg_column_size int4|pg_column_size int4|similar_escape text
--> 4|8|7|^(?:a.*)$
select pg_sleep(0), pg_sleep_for('0'), pg_sleep_until('2000-01-01');
--: pg_sleep 2278|pg_sleep_for 2278|pg_sleep_until 2278
--> ||
create sequence s;
--= CREATE SEQUENCE
select pg_sequence_last_value('s');
--: pg_sequence_last_value int8
--> NULL
select setval('s', 5);
--: setval int8
--> 5
select pg_sequence_last_value('s');
--: pg_sequence_last_value int8
--> 5
select nonesuch.abs(1);
--! 3F000 schema "nonesuch" does not exist
select 1::nonesuch.x;
--! 3F000 schema "nonesuch" does not exist
select 1 operator(nonesuch.+) 2;
--! 3F000 schema "nonesuch" does not exist
select generate_series(1, 2) in (select 1);
--! 42804 row comparison operator must not return a set
-- Sets are made for the rows that DISTINCT ON keeps, unless there is no ORDER BY or a key has one.
select distinct on (d) d, generate_series(1, v) + 1 from (values (1, 1, 0), (1, 2, 2), (2, 1, 3)) x (d, ts, v) order by d, ts;
--: d int4|?column? int4
--> 2|2
--> 2|3
--> 2|4
select distinct on (d) d, generate_series(1, v), v from (values (1, 1, 0), (1, 2, 2), (2, 1, 3)) x (d, ts, v) order by d, ts desc limit 3 offset 1;
--: d int4|generate_series int4|v int4
--> 1|2|2
--> 2|1|3
--> 2|2|3
select distinct on (d) d, generate_series(1, v) g from (values (1, 1, 0), (1, 2, 2), (2, 1, 3)) x (d, ts, v) order by d, g desc;
--: d int4|g int4
--> 1|2
--> 2|3
select distinct on (d) d, generate_series(v, v + 1) from (values (1, 5), (2, 3)) x (d, v);
--: d int4|generate_series int4
--> 1|5
--> 2|3
select distinct on (d) d, generate_series(1, sum(v)) from (values (1, 1, 1), (1, 2, 2), (2, 1, 2)) x (d, ts, v) group by d, ts order by d, ts desc;
--: d int4|generate_series int8
--> 1|1
--> 1|2
--> 2|1
--> 2|2
