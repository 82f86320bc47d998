-- Forms of calls: as fields, with VARIADIC, with column definition lists, as casts, and with direct arguments.
create table t(a int, b int, c text);
--= CREATE TABLE
insert into t values (1,10,'x'),(2,20,'y'),(2,null,null),(null,40,'x'),(3,10,'z');
--= INSERT 0 5
create table u(a int8, d numeric, e float8);
--= CREATE TABLE
insert into u values (1,1.5,1),(2,2.50,'nan'),(4,null,-1),(null,0,0);
--= INSERT 0 4
create function ff(t) returns int language sql as 'select $1.a + 1';
--= CREATE FUNCTION
select t.ff, ff(t), (t).ff from t;
--: ff int4|ff int4|ff int4
--> 2|2|2
--> 3|3|3
--> 3|3|3
--> NULL|NULL|NULL
--> 4|4|4
create view fv as select t.ff from t;
--= CREATE VIEW
select * from fv;
--: ff int4
--> 2
--> 3
--> 3
--> NULL
--> 4
create function vv(variadic int[]) returns int language sql as 'select cardinality($1)';
--= CREATE FUNCTION
select vv(1, 2), vv(variadic array[1,2,3]), vv(variadic '{}');
--: vv int4|vv int4|vv int4
--> 2|3|0
create function vp(variadic anyarray) returns anyelement language sql as 'select $1[1]';
--= CREATE FUNCTION
select vp(variadic array[1.5]);
--: vp numeric
--> 1.5
create function st(int) returns setof t language sql as 'select * from t where a = $1';
--= CREATE FUNCTION
select ff(s), s::text from st(1) s;
--: ff int4|s text
--> 2|(1,10,x)
select * from st(1) s(a int);
--! 42601 a column definition list is redundant for a function returning a named composite type
create function rr() returns record language sql as 'select 1, 2';
--= CREATE FUNCTION
select * from rr() as (a int, b int);
--: a int4|b int4
--> 1|2
create function rq() returns record language sql as 'select a, b from t order by a';
--= CREATE FUNCTION
select * from rq() as (x int, y int);
--: x int4|y int4
--> 1|10
create type mood as enum ('a');
--= CREATE TYPE
select mood('a')::text;
--: mood text
--> a
select a, rank(a) within group (order by b), percentile_disc(a / 4.0) within group (order by b) from t group by rollup(a);
--: a int4|rank int8|percentile_disc int4
--> 1|1|10
--> 2|1|20
--> 3|1|10
--> NULL|2|NULL
--> NULL|5|NULL
with recursive x(n) as (select 1 union all select n from x for update) select * from x;
--! 0A000 FOR UPDATE/SHARE in a recursive query is not implemented
