-- GROUP BY, HAVING, DISTINCT and grouping sets.
create table t (a int, b text, c numeric(6,2), d date);
--= CREATE TABLE
insert into t values (1, 'x', 1.50, '2024-01-01'), (2, 'y', null, '2024-01-03'), (2, null, 3.25, null), (null, 'x', -4, '2024-02-29'), (5, 'z', 0, '2023-12-31');
--= INSERT 0 5
create table u (a bigint, e varchar(5));
--= CREATE TABLE
insert into u values (2, 'two'), (3, 'three'), (null, 'none'), (5, null);
--= INSERT 0 4
select a, count(*), count(b), sum(c), avg(c), min(d), max(b) from t group by a order by a;
--: a int4|count int8|count int8|sum numeric|avg numeric|min date|max text
--> 1|1|1|1.50|1.50000000000000000000|2024-01-01|x
--> 2|2|1|3.25|3.2500000000000000|2024-01-03|y
--> 5|1|1|0.00|0.00000000000000000000|2023-12-31|z
--> NULL|1|1|-4.00|-4.0000000000000000|2024-02-29|x
select count(*), sum(a), avg(a), max(a) from t where false;
--: count int8|sum int8|avg numeric|max int4
--> 0|NULL|NULL|NULL
select a from t where false group by a;
--: a int4
select 1 from t having count(*) > 1;
--: ?column? int4
--> 1
select 1 from t group by ();
--: ?column? int4
--> 1
select a + 1, (a + 1) * 2 from t group by a + 1 order by 1;
--: ?column? int4|?column? int4
--> 2|4
--> 3|6
--> 6|12
--> NULL|NULL
select a % 2 as parity, count(*) from t group by parity having count(*) > 1 order by sum(a) desc;
--: parity int4|count int8
--> 1|2
--> 0|2
select b as a, count(*) from t group by a;
--! 42803 column "t.b" must appear in the GROUP BY clause or be used in an aggregate function
select 'k', count(*) from t group by 1;
--: ?column? text|count int8
--> k|5
select count(distinct a), sum(distinct a), count(*) filter (where c > 0), string_agg(b, ',' order by a desc nulls last) from t;
--: count int8|sum int8|count int8|string_agg text
--> 3|8|2|z,y,x,x
select (select count(t.a) + max(u.a) from u) from t;
--: ?column? int8
--> 9
select a, (select count(*) from u where u.a = t.a) from t group by a order by 1;
--: a int4|count int8
--> 1|0
--> 2|1
--> 5|1
--> NULL|0
select generate_series(1, 2) g, count(*) from t group by 1 order by 1;
--: g int4|count int8
--> 1|5
--> 2|5
select k, count(*) from (select a k from t) l full join (select a k from u) r using (k) group by l.k, r.k order by 1, 2;
--: k int8|count int8
--> 1|1
--> 2|2
--> 3|1
--> 5|1
--> NULL|2
select a, b, grouping(a, b), sum(c) from t group by rollup (a, b) order by 3, 1, 2;
--: a int4|b text|grouping int4|sum numeric
--> 1|x|0|1.50
--> 2|y|0|NULL
--> 2|NULL|0|3.25
--> 5|z|0|0.00
--> NULL|x|0|-4.00
--> 1|NULL|1|1.50
--> 2|NULL|1|3.25
--> 5|NULL|1|0.00
--> NULL|NULL|1|-4.00
--> NULL|NULL|3|0.75
select a, b, count(*) from t group by cube (a, b) having grouping(a) = 0 order by 1, 2, 3;
--: a int4|b text|count int8
--> 1|x|1
--> 1|NULL|1
--> 2|y|1
--> 2|NULL|1
--> 2|NULL|2
--> 5|z|1
--> 5|NULL|1
--> NULL|x|1
--> NULL|NULL|1
select a, b, count(*) from t group by grouping sets ((a, b), a, (), ()) order by 1, 2, 3;
--: a int4|b text|count int8
--> 1|x|1
--> 1|NULL|1
--> 2|y|1
--> 2|NULL|1
--> 2|NULL|2
--> 5|z|1
--> 5|NULL|1
--> NULL|x|1
--> NULL|NULL|1
--> NULL|NULL|5
--> NULL|NULL|5
select a, count(*) from t group by distinct rollup (a), rollup (a) order by 1, 2;
--: a int4|count int8
--> 1|1
--> 2|2
--> 5|1
--> NULL|1
--> NULL|5
select a, count(*) from t where false group by rollup (a);
--: a int4|count int8
--> NULL|0
select a, sum(a) from t group by rollup (a) order by 1, 2;
--: a int4|sum int8
--> 1|1
--> 2|4
--> 5|5
--> NULL|10
--> NULL|NULL
select percentile_cont(0.5) within group (order by c), mode() within group (order by b), rank(2) within group (order by a) from t;
--: percentile_cont float8|mode text|rank int8
--> 0.75|x|2
select distinct a from t order by a desc;
--: a int4
--> NULL
--> 5
--> 2
--> 1
select distinct a + 1, b is null from t order by a + 1, 2;
--: ?column? int4|?column? bool
--> 2|f
--> 3|f
--> 3|t
--> 6|f
--> NULL|f
select distinct on (a) a, b from t order by a, b desc;
--: a int4|b text
--> 1|x
--> 2|NULL
--> 5|z
--> NULL|x
select distinct on (b) c from t order by b nulls first, c;
--: c numeric
--> 3.25
--> -4.00
--> NULL
--> 0.00
select a from t order by a fetch first 2 rows with ties;
--: a int4
--> 1
--> 2
--> 2
select a from t order by a using > limit all offset 3;
--: a int4
--> 2
--> 1
select a from t limit -1;
--! 2201W LIMIT must not be negative
select a from t order by 1 limit null offset null;
--: a int4
--> 1
--> 2
--> 2
--> 5
--> NULL
--@@ details
select a, b from t group by a;
--! 42803 column "t.b" must appear in the GROUP BY clause or be used in an aggregate function
--! position: 11
select * from t group by a;
--! 42803 column "t.b" must appear in the GROUP BY clause or be used in an aggregate function
--! position: 8
select a from t group by a order by b;
--! 42803 column "t.b" must appear in the GROUP BY clause or be used in an aggregate function
--! position: 37
select a from t having true;
--! 42803 column "t.a" must appear in the GROUP BY clause or be used in an aggregate function
--! position: 8
select a from t where sum(a) > 1;
--! 42803 aggregate functions are not allowed in WHERE
--! position: 23
select sum(a) from t group by 1;
--! 42803 aggregate functions are not allowed in GROUP BY
--! position: 8
select sum(sum(a)) from t;
--! 42803 aggregate function calls cannot be nested
--! position: 12
select count() from t;
--! 42809 count(*) must be used to call a parameterless aggregate function
--! position: 8
select grouping(b) from t group by a;
--! 42803 arguments to GROUPING must be grouping expressions of the associated query level
--! position: 17
select distinct a from t order by b;
--! 42P10 for SELECT DISTINCT, ORDER BY expressions must appear in select list
--! position: 35
select distinct on (a) a, b from t order by b;
--! 42P10 SELECT DISTINCT ON expressions must match initial ORDER BY expressions
--! position: 21
select '{}'::json group by 1;
--! 42883 could not identify an equality operator for type json
--! position: 28
select '{}'::json order by 1;
--! 42883 could not identify an ordering operator for type json
--! position: 28
--! hint: Use an explicit ordering operator or modify the query.
select count(*) from t join u on count(*) > 1;
--! 42803 aggregate functions are not allowed in JOIN conditions
--! position: 34
select string_agg(distinct b, ',' order by a) from t;
--! 42P10 in an aggregate with DISTINCT, ORDER BY expressions must appear in argument list
--! position: 44
select (select max(e) from u where u.a = t.a), count(*) from t group by (select max(e) from u where u.a = t.a) order by 1;
--: max text|count int8
--> two|2
--> NULL|3
select distinct exists (select from u where u.a > t.a) from t order by exists (select from u where u.a > t.a);
--: exists bool
--> f
--> t
select sum((select max(a) from u)), sum((select min(a) from u)), sum((select max(a) + 1 from u)) from t;
--: sum numeric|sum numeric|sum numeric
--> 25|10|30
