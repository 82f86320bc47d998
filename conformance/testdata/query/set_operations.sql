-- UNION, INTERSECT, EXCEPT and WITH.
create table t (a int, b text, c numeric(6,2), d date);
--= CREATE TABLE
insert into t values (1, 'x', 1.50, '2024-01-01'), (2, 'y', null, '2024-01-03'), (2, null, 3.25, null), (null, 'x', -4, '2024-02-29'), (5, 'z', 0, '2023-12-31');
--= INSERT 0 5
create table u (a bigint, e varchar(5));
--= CREATE TABLE
insert into u values (2, 'two'), (3, 'three'), (null, 'none'), (5, null);
--= INSERT 0 4
select a from t union select a from u order by 1;
--: a int8
--> 1
--> 2
--> 3
--> 5
--> NULL
select a, b from t union all select a, e from u order by 1, 2 limit 5;
--: a int8|b text
--> 1|x
--> 2|two
--> 2|y
--> 2|NULL
--> 3|three
select a from t intersect select a from u order by a;
--: a int8
--> 2
--> 5
--> NULL
select a from t except all select a from u order by 1;
--: a int8
--> 1
--> 2
select a from t intersect all select a from t where a > 1 order by 1;
--: a int4
--> 2
--> 2
--> 5
select 1 union select '2' union select null order by 1;
--: ?column? int4
--> 1
--> 2
--> NULL
select null union select null union select 1;
--! 42804 UNION types text and integer cannot be matched
select 'a' union select 'b' order by 1;
--: ?column? text
--> a
--> b
(select a from t order by a limit 1) union all (select a from u order by a desc limit 1) order by 1;
--: a int8
--> 1
--> NULL
select union select;
--= SELECT 1
select from t except select from u;
--= SELECT 0
select from t intersect all select from u;
--= SELECT 4
select 1 union select 1, 2;
--! 42601 each UNION query must have the same number of columns
select a from t union select b from t;
--! 42804 UNION types integer and text cannot be matched
select a from t union select a from u order by a + 1;
--! 0A000 invalid UNION/INTERSECT/EXCEPT ORDER BY clause
select a from t union select a from u order by t.a;
--! 42P01 missing FROM-clause entry for table "t"
with x as (select a from t), y (n) as (select a + 1 from x) select * from x, y where a = n order by 1;
--: a int4|n int4
--> 2|2
--> 2|2
with t as (select 1 z from t) select count(z) from t;
--: count int8
--> 5
with x as materialized (select random() r) select l.r = m.r from x l, x m;
--: ?column? bool
--> t
with x as (select 1 / 0) select 1;
--: ?column? int4
--> 1
with x as (select 1), x as (select 2) select 1;
--! 42712 WITH query name "x" specified more than once
with x (a, b) as (select 1) select 1;
--! 42P10 WITH query "x" has 1 columns available but 2 columns specified
select (with x as (select t.a) select * from x) from t order by 1;
--: a int4
--> 1
--> 2
--> 2
--> 5
--> NULL
with recursive n (i) as (select 1 union all select i + 1 from n where i < 5) select * from n;
--: i int4
--> 1
--> 2
--> 3
--> 4
--> 5
with recursive n (i) as (select 1 union select i % 3 + 1 from n) select * from n;
--: i int4
--> 1
--> 2
--> 3
with recursive n (i) as (select 1 union all select i + 1 from n) select * from n limit 3;
--: i int4
--> 1
--> 2
--> 3
with recursive x as (select * from y), y as (select 1 v union all select 2) select * from x order by 1;
--: v int4
--> 1
--> 2
with recursive n (i) as (select 1 union all select i + 0.5 from n) select * from n;
--! 42804 recursive query "n" column 1 has type integer in non-recursive term but type numeric overall
with recursive n (i) as (select i from n union all select 1) select * from n;
--! 42P19 recursive reference to query "n" must not appear within its non-recursive term
with recursive n (i) as (select i from n) select * from n;
--! 42P19 recursive query "n" does not have the form non-recursive-term UNION [ALL] recursive-term
with recursive n (i) as (select 1 union all select l.i from n l, n r) select * from n;
--! 42P19 recursive reference to query "n" must not appear more than once
with recursive n (i) as (select 1 union all select a from t left join n on true) select * from n;
--! 42P19 recursive reference to query "n" must not appear within an outer join
with recursive n (i) as (select 1 union all select a from t where a in (select i from n)) select * from n;
--! 42P19 recursive reference to query "n" must not appear within a subquery
with recursive n (i) as (select 1 union all select max(i) from n) select * from n;
--! 42P19 aggregate functions are not allowed in a recursive query's recursive term
with recursive n (i) as (select 1 union all select i from n order by 1) select * from n;
--! 0A000 ORDER BY in a recursive query is not implemented
with recursive x as (select 1 union all select * from y), y as (select 1 union all select * from x) select * from x;
--! 0A000 mutual recursion between WITH items is not implemented
create table edge (f int, t int);
--= CREATE TABLE
insert into edge values (1, 2), (1, 3), (2, 3), (3, 1);
--= INSERT 0 4
with recursive walk (f, t) as (select * from edge where f = 1 union all select e.* from edge e join walk w on e.f = w.t) search depth first by f, t set seq cycle t set looped using path select * from walk order by seq;
--: f int4|t int4|seq _record|looped bool|path _record
--> 1|2|{"(1,2)"}|f|{(2)}
--> 2|3|{"(1,2)","(2,3)"}|f|{(2),(3)}
--> 3|1|{"(1,2)","(2,3)","(3,1)"}|f|{(2),(3),(1)}
--> 1|2|{"(1,2)","(2,3)","(3,1)","(1,2)"}|t|{(2),(3),(1),(2)}
--> 1|3|{"(1,2)","(2,3)","(3,1)","(1,3)"}|t|{(2),(3),(1),(3)}
--> 1|3|{"(1,3)"}|f|{(3)}
--> 3|1|{"(1,3)","(3,1)"}|f|{(3),(1)}
--> 1|2|{"(1,3)","(3,1)","(1,2)"}|f|{(3),(1),(2)}
--> 2|3|{"(1,3)","(3,1)","(1,2)","(2,3)"}|t|{(3),(1),(2),(3)}
--> 1|3|{"(1,3)","(3,1)","(1,3)"}|t|{(3),(1),(3)}
with recursive walk (f, t) as (select * from edge where f = 2 union all select e.* from edge e, walk where e.f = walk.t) search breadth first by t set seq cycle f, t set looped to 'Y' default 'N' using path select * from walk order by seq, path;
--: f int4|t int4|seq record|looped text|path _record
--> 2|3|(0,3)|N|{"(2,3)"}
--> 3|1|(1,1)|N|{"(2,3)","(3,1)"}
--> 1|2|(2,2)|N|{"(2,3)","(3,1)","(1,2)"}
--> 1|3|(2,3)|N|{"(2,3)","(3,1)","(1,3)"}
--> 3|1|(3,1)|Y|{"(2,3)","(3,1)","(1,3)","(3,1)"}
--> 2|3|(3,3)|Y|{"(2,3)","(3,1)","(1,2)","(2,3)"}
with recursive walk (f) as (select 1 union all select f from walk) search depth first by z set seq select * from walk;
--! 42601 search column "z" not in WITH query column list
with walk (f) as (select 1) search depth first by f set seq select * from walk;
--! 42601 WITH query is not recursive
select count(*) from t tablesample bernoulli (100);
--: count int8
--> 5
select count(*) from t tablesample system (0) repeatable (1);
--: count int8
--> 0
select count(*) from t tablesample system (101);
--! 2202H sample percentage must be between 0 and 100
select count(*) from t tablesample nope (1);
--! 42704 tablesample method nope does not exist
