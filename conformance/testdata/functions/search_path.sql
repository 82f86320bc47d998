-- A user's function or type with a built-in's name is found by the search path, and is never taken for the built-in.
create table t (n int);
--= CREATE TABLE
insert into t values (0), (5);
--= INSERT 0 2
create function length(int) returns int language sql stable as 'select 1; select 100 / $1';
--= CREATE FUNCTION
create function date_part(int) returns int language sql stable as 'select 1; select $1';
--= CREATE FUNCTION
create function substr() returns int language sql stable as 'select 1; select 2';
--= CREATE FUNCTION
create function abs() returns numeric language sql stable as 'select 1; select 3.0';
--= CREATE FUNCTION
create function date_bin_gapfill(int) returns int language sql stable as 'select 1; select $1 / 10';
--= CREATE FUNCTION
select count(*) from t where n + 0 <> 0 and length(n) > 0;
--: count int8
--> 1
select count(*) from t where date_part(n) > 0 and substr() = 2 and abs() = 3;
--: count int8
--> 1
select date_bin_gapfill(n), count(*) from t group by 1;
--: date_bin_gapfill int4|count int8
--> 0|2
create schema u;
--= CREATE SCHEMA
create function u.lower(text) returns text language sql return 'mine';
--= CREATE FUNCTION
create function u.upper(text, int default 0) returns text language sql return 'mine too';
--= CREATE FUNCTION
create function u.sum(int) returns int language sql return -$1;
--= CREATE FUNCTION
create function u.concat(variadic text[]) returns text language sql return 'joined';
--= CREATE FUNCTION
create function u.now() returns timestamptz language sql return timestamptz '2000-01-01Z';
--= CREATE FUNCTION
create function u.nextval(regclass) returns bigint language sql return 77;
--= CREATE FUNCTION
create function u.unnest(int[]) returns setof int language sql as 'select 9';
--= CREATE FUNCTION
create function u.int4(text) returns int language sql return 4;
--= CREATE FUNCTION
create function u.substring(text, int) returns text language sql return 'part';
--= CREATE FUNCTION
create domain u.text as int;
--= CREATE DOMAIN
create type u.date as enum ('today');
--= CREATE TYPE
create type u.point as enum ('here');
--= CREATE TYPE
create domain u.regclass as int;
--= CREATE DOMAIN
create view built_in as select lower('A'), '1'::text as one;
--= CREATE VIEW
set search_path = u, public;
--= SET
select lower('A'), upper('a'), concat('a', 'b'), '1'::text, '2000-01-01'::date;
--: lower text|upper text|concat text|text text|date date
--> a|A|joined|1|2000-01-01
select sum(n) from t;
--: sum int8
--> 5
set search_path = u, pg_catalog, public;
--= SET
select lower('A'), upper('a'), concat('a', 'b'), pg_catalog.lower('A'), int4('1'::varchar), concat(variadic array['a']);
--: lower text|upper text|concat text|lower text|int4 int4|concat text
--> mine|mine too|joined|a|1|joined
select sum(n), pg_catalog.sum(n) over () from t order by 1;
--: sum int4|sum int8
--> -5|5
--> 0|5
select sum(n::bigint) from t;
--: sum numeric
--> 5
select extract(year from now()), current_timestamp > now(), substring('abc', 2), substring('abc' from 2);
--: extract numeric|?column? bool|substring text|substring text
--> 2000|t|part|bc
select * from unnest(array[1]);
--: unnest int4
--> 9
select * from unnest(array[1], array[2]);
--: unnest int4|unnest int4
--> 1|2
select '1'::text + 1, text(2) + 1, 'today'::date::varchar, 'here'::point::varchar, pg_typeof('1'::pg_catalog.text)::varchar;
--: ?column? int4|?column? int4|varchar varchar|varchar varchar|pg_typeof varchar
--> 2|3|today|here|pg_catalog.text
create table public.counted (id serial, n int generated always as identity, d date, s varchar default lower('B'));
--= CREATE TABLE
insert into counted (d) values ('today') returning id, n, s;
--: id int4|n int4|s varchar
--> 1|1|mine
--= INSERT 0 1
-- A view keeps what its names meant, and is shown so that they still do.
create view public.users_own as select lower('A'), upper('a'), '1'::text + 1 as two;
--= CREATE VIEW
select * from built_in;
--: lower text|one text
--> a|1
select pg_get_viewdef('built_in') ~ 'pg_catalog.lower.*pg_catalog.text';
--: ?column? bool
--> t
reset search_path;
--= RESET
select * from users_own;
--: lower text|upper text|two int4
--> mine|mine too|2
select pg_get_viewdef('users_own') ~ 'u.lower.*u.upper.*u.text';
--: ?column? bool
--> t
insert into counted (d) values ('today') returning id, n, s;
--: id int4|n int4|s varchar
--> 2|2|mine
--= INSERT 0 1
select pg_get_expr(adbin, adrelid) from pg_attrdef where adrelid = 'counted'::regclass and adnum = 1;
--: pg_get_expr text
--> nextval('counted_id_seq'::regclass)
-- Of two that take the same arguments once defaults are left out, the earlier schema's is called.
create function public.pick(int) returns int language sql return 1;
--= CREATE FUNCTION
create function u.pick(int, int default 0) returns int language sql return 2;
--= CREATE FUNCTION
select pick(0);
--: pick int4
--> 1
set search_path = u, public;
--= SET
select pick(0);
--: pick int4
--> 2
-- An overload for a domain is no twin of the built-in for its base type.
create domain public.word as pg_catalog.text;
--= CREATE DOMAIN
create function public.initcap(word) returns text language sql return 'word';
--= CREATE FUNCTION
select initcap('a'::word), initcap('a'::text);
--: initcap text|initcap text
--> word|A
create table u.pg_class (n int);
--= CREATE TABLE
set search_path = u, pg_catalog;
--= SET
select count(*) from pg_class;
--: count int8
--> 0
