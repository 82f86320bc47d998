create table t (k int, v text);
--= CREATE TABLE
insert into t values (1, 'a'), (2, 'b'), (2, 'c'), (null, 'd');
--= INSERT 0 4
create function plus(a int, b int default 10) returns bigint language sql immutable as 'select a + $2';
--= CREATE FUNCTION
create function top(k int) returns text language sql as 'select v from t where t.k = top.k order by v desc';
--= CREATE FUNCTION
create function given(int) returns int strict return coalesce($1, 0);
--= CREATE FUNCTION
create function total(n int) returns bigint language sql begin atomic select sum(k + n) from t; end;
--= CREATE FUNCTION
create function listed(n int) returns table (key int, value text) language sql as 'select * from t where k = n order by v';
--= CREATE FUNCTION
create function rows_of(n int) returns setof t language sql as 'select * from t where k <= n order by v';
--= CREATE FUNCTION
create function upto(n int) returns setof int language sql as 'select generate_series(1, n)';
--= CREATE FUNCTION
create function both_of(n int, out low int, out high int) language sql as 'select n - 1, n + 1';
--= CREATE FUNCTION
create function twice(x anyelement) returns anyarray language sql as 'select array[x, x]';
--= CREATE FUNCTION
create function many(variadic xs int[]) returns int language sql as 'select cardinality(xs)';
--= CREATE FUNCTION
create function label(r t) returns text language sql as 'select r.v || r.k';
--= CREATE FUNCTION
create sequence s;
--= CREATE SEQUENCE
create function drawn() returns bigint language sql as $$select nextval('s') from t limit 1$$;
--= CREATE FUNCTION
--@ restart
select plus(1), plus(b => 1, a => 2), twice('x'::text), twice(1.5), many(1, 2, 3);
--: plus int8|plus int8|twice _text|twice _numeric|many int4
--> 11|3|{x,x}|{1.5,1.5}|3
select k, v, top(k), given(k), total(k), label(t) from t order by v;
--: k int4|v text|top text|given int4|total int8|label text
--> 1|a|a|1|8|a1
--> 2|b|c|2|11|b2
--> 2|c|c|2|11|c2
--> NULL|d|NULL|NULL|NULL|NULL
select k, plus(count(*)::int), top(k + 0) from t group by k order by k;
--: k int4|plus int8|top text
--> 1|11|a
--> 2|12|c
--> NULL|11|NULL
select v from t where top(k) = v order by v;
--: v text
--> a
--> c
select * from listed(2);
--: key int4|value text
--> 2|b
--> 2|c
select * from rows_of(1);
--: k int4|v text
--> 1|a
select t.v, u from t, upto(k) u order by 1, 2;
--: v text|u int4
--> a|1
--> b|1
--> b|2
--> c|1
--> c|2
select upto(2), both_of(5)::text;
--: upto int4|both_of text
--> 1|(4,6)
--> 2|(4,6)
select * from both_of(5);
--: low int4|high int4
--> 4|6
select count(distinct drawn()) from t;
--: count int8
--> 4
create table g (a int check (plus(a) < 20), b bigint generated always as (plus(a, a)) stored);
--= CREATE TABLE
insert into g values (3) returning *;
--: a int4|b int8
--> 3|6
--= INSERT 0 1
insert into g values (30);
--! 23514 new row for relation "g" violates check constraint "g_a_check"
create view w as select top(2);
--= CREATE VIEW
alter function top rename to highest;
--= ALTER FUNCTION
create or replace function highest(k int) returns text language sql as 'select ''new''';
--= CREATE FUNCTION
select * from w;
--: top text
--> new
create function plus(int, int) returns int return 1;
--! 42723 function "plus" already exists with same argument types
create or replace function plus(a int, b int) returns int return 1;
--! 42P13 cannot change return type of existing function
create function bad() returns int language sql as 'select ''a''::text';
--! 42P13 return type mismatch in function declared to return integer
create function bad() returns int language sql as 'select 1, 2';
--! 42P13 return type mismatch in function declared to return integer
create function bad() returns int language sql as 'select nothing';
--! 42703 column "nothing" does not exist
create function bad() returns anyelement language sql as 'select 1';
--! 42P13 cannot determine result data type
create function bad(a int default 1, b int) returns int return 1;
--! 42P13 input parameters after one with a default value must also have defaults
--@ details
drop function highest(int);
--! 2BP01 cannot drop function highest(integer) because other objects depend on it
--! detail: view w depends on function highest(integer)
--! hint: Use DROP ... CASCADE to drop the dependent objects too.
--@ details
drop table t;
--! 2BP01 cannot drop table t because other objects depend on it
--! detail: function rows_of(integer) depends on type t\nfunction label(t) depends on type t\nfunction total(integer) depends on table t
--! hint: Use DROP ... CASCADE to drop the dependent objects too.
drop function highest(text);
--! 42883 function highest(text) does not exist
drop function plus cascade;
--= DROP FUNCTION
select * from g;
--: a int4
--> 3
create function summed(n int) returns bigint language sql as 'select sum(n) from t group by k having k = n';
--= CREATE FUNCTION
create function counted(n int) returns bigint language sql as 'select count(*) from t where k = n';
--= CREATE FUNCTION
create function nested(n int) returns bigint language sql as 'select counted(n) + counted(n + 1)';
--= CREATE FUNCTION
create function one_row(n int) returns t language sql as 'select * from t where k = n order by v';
--= CREATE FUNCTION
create function safe(n int) returns int language sql as 'select 10 / n';
--= CREATE FUNCTION
create function widened(n int) returns bigint language sql as 'select n';
--= CREATE FUNCTION
create function unused(n int) returns text return 'constant';
--= CREATE FUNCTION
select k, summed(k), nested(k), (one_row(k)).v, widened(k), unused(k) from t order by v;
--: k int4|summed int8|nested int8|v text|widened int8|unused text
--> 1|1|3|a|1|constant
--> 2|4|2|b|2|constant
--> 2|4|2|b|2|constant
--> NULL|NULL|0|NULL|NULL|constant
select counted(k), sum(counted(k)) from t group by 1 order by 1;
--: counted int8|sum numeric
--> 0|0
--> 1|1
--> 2|4
select case when k > 1 then safe(k - 1) end from t order by v;
--: case int4
--> NULL
--> 10
--> 10
--> NULL
select a.v, b.v from t a left join t b on counted(a.k) = b.k order by 1, 2;
--: v text|v text
--> a|a
--> b|b
--> b|c
--> c|b
--> c|c
--> d|NULL
select * from one_row(9);
--: k int4|v text
--> NULL|NULL
update t set k = counted(k) where v = 'a' returning *;
--: k int4|v text
--> 1|a
--= UPDATE 1
