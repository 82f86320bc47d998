create domain positive as int check (value > 0);
--= CREATE DOMAIN
create domain code as varchar(3) not null default 'abc' constraint lowercase check (value = lower(value)) check (value <> '');
--= CREATE DOMAIN
create domain small as positive default 1 check (value < 10);
--= CREATE DOMAIN
create domain price numeric(6, 2);
--= CREATE DOMAIN
create domain couple as int[] check (cardinality(value) = 2);
--= CREATE DOMAIN

-- Casts.
select 1::positive, '2'::positive, null::positive, 2.6::small, 'abcd'::code, 1.005::price, '{1,2}'::couple, positive(4);
--: positive int4|positive int4|positive int4|small int4|code varchar|price numeric|couple _int4|positive int4
--> 1|2|NULL|3|abc|1.01|{1,2}|4
select 0::positive;
--! 23514 value for domain positive violates check constraint "positive_check"
select (-1)::small;
--! 23514 value for domain small violates check constraint "positive_check"
select 10::small;
--! 23514 value for domain small violates check constraint "small_check"
select null::code;
--! 23502 domain code does not allow null values
select 'AB'::code;
--! 23514 value for domain code violates check constraint "lowercase"
select 'x'::positive;
--! 22P02 invalid input syntax for type integer: "x"
select array[1]::couple;
--! 23514 value for domain couple violates check constraint "couple_check"
select '{1,0}'::positive[];
--! 23514 value for domain positive violates check constraint "positive_check"
select array[1, 0]::positive[];
--! 23514 value for domain positive violates check constraint "positive_check"
select '{1,2}'::positive[]::text, (array['ab', 'cdef']::code[])[2];
--: text text|array varchar
--> {1,2}|cde
select case when i > 5 then 0::positive end from generate_series(1, 2) i;
--: case int4
--> NULL
--> NULL
select 1::positive(3);
--! 42601 type modifier is not allowed for type "positive"
select pg_typeof(1::positive), pg_typeof(1::positive + 1), pg_typeof(1::small::positive), pg_typeof(1::positive::int), pg_typeof(array[1::positive]),
    pg_typeof(coalesce(1::positive, 2::positive)), pg_typeof(coalesce(1::positive, 0)), pg_typeof(nullif(1::positive, 2)), pg_typeof(('{1,2}'::couple)[1]);
--: pg_typeof 2206|pg_typeof 2206|pg_typeof 2206|pg_typeof 2206|pg_typeof 2206|pg_typeof 2206|pg_typeof 2206|pg_typeof 2206|pg_typeof 2206
--> positive|integer|positive|integer|positive[]|positive|integer|integer|integer
select pg_typeof(x), x from (select 1::positive union select 0) s (x);
--: pg_typeof 2206|x int4
--> integer|0
--> integer|1
select pg_typeof(x), x from (select 1::positive union select 2::positive) s (x);
--: pg_typeof 2206|x int4
--> positive|1
--> positive|2
select i::positive, count(*) from generate_series(1, 2) i group by i::positive;
--: i int4|count int8
--> 1|1
--> 2|1
with recursive r (n) as (select 1::positive union all select n - 1 from r where n > 0) select * from r;
--! 42804 recursive query "r" column 1 has type positive in non-recursive term but type integer overall

-- Columns.
create table t (id positive primary key, c code, s small, p price, two couple, list positive[]);
--= CREATE TABLE
insert into t (id) values (1) returning id, c, s, p;
--: id int4|c varchar|s int4|p numeric
--> 1|abc|1|NULL
--= INSERT 0 1
insert into t values (2, 'xy', default, 1.239, '{1,2}', '{3}');
--= INSERT 0 1
insert into t (id) values (0);
--! 23514 value for domain positive violates check constraint "positive_check"
insert into t (id, c) values (3, null);
--! 23502 domain code does not allow null values
insert into t (id, c) values (3, 'abcd');
--! 22001 value too long for type character varying(3)
insert into t (id, list) values (3, '{1,-1}');
--! 23514 value for domain positive violates check constraint "positive_check"
insert into t (id) select 0 where false;
--= INSERT 0 0
update t set s = s - 1;
--! 23514 value for domain small violates check constraint "positive_check"
update t set two[3] = 1 where id = 2;
--! 23514 value for domain couple violates check constraint "couple_check"
update t set list[1] = 0 where id = 2;
--! 23514 value for domain positive violates check constraint "positive_check"
update t set two[1] = 7, list[2] = 4 where id = 2 returning two, list::text;
--: two _int4|list text
--> {7,2}|{3,4}
--= UPDATE 1
insert into t (id) values (1) on conflict (id) do update set s = 11;
--! 23514 value for domain small violates check constraint "small_check"
copy t (id, p) from stdin;
5	1.5
\.
--= COPY 1
copy t (id, s) from stdin;
6	0
\.
--! 23514 value for domain small violates check constraint "positive_check"
copy t (id, c) from stdin;
6	\N
\.
--! 23502 domain code does not allow null values
select id, c, s, p, id + s, c || 'x', 7 = any (two) from t where id < 9 order by c, id;
--: id int4|c varchar|s int4|p numeric|?column? int4|?column? text|?column? bool
--> 1|abc|1|NULL|2|abcx|NULL
--> 5|abc|1|1.50|6|abcx|NULL
--> 2|xy|1|1.24|3|xyx|t
select sum(id), max(c), avg(p), to_jsonb(min(s)) from t;
--: sum int8|max text|avg numeric|to_jsonb jsonb
--> 8|xy|1.37000000000000000000|1
prepare add_row as insert into t (id) values ($1);
--= PREPARE
execute add_row(0);
--! 23514 value for domain positive violates check constraint "positive_check"
prepare typed (positive) as select $1;
--= PREPARE
execute typed(0);
--! 23514 value for domain positive violates check constraint "positive_check"
create table overridden (a code default null, b small default 2, g positive generated always as (b - 1) stored);
--= CREATE TABLE
insert into overridden (b) values (2);
--! 23502 domain code does not allow null values
insert into overridden (a, b) values ('a', 1);
--! 23514 value for domain positive violates check constraint "positive_check"
insert into overridden (a) values ('a') returning *;
--: a varchar|b int4|g int4
--> a|2|1
--= INSERT 0 1
create view v as select id, c, (id + 1)::small as next from t;
--= CREATE VIEW
select pg_typeof(id), pg_typeof(next), next from v order by 3;
--: pg_typeof 2206|pg_typeof 2206|next int4
--> positive|small|2
--> positive|small|3
--> positive|small|6
create table copied as select id, id + 0 as plain from t;
--= SELECT 3
insert into copied values (1, 0);
--= INSERT 0 1
insert into copied values (0, 1);
--! 23514 value for domain positive violates check constraint "positive_check"
alter table copied alter plain type positive;
--! 23514 value for domain positive violates check constraint "positive_check"
alter table copied add c code, add s small;
--= ALTER TABLE
select * from copied order by 1, 2;
--: id int4|plain int4|c varchar|s int4
--> 1|0|abc|1
--> 1|1|abc|1
--> 2|2|abc|1
--> 5|5|abc|1
create domain required as int not null;
--= CREATE DOMAIN
alter table copied add r required;
--! 23502 domain required does not allow null values
create table parts (k positive) partition by range (k);
--= CREATE TABLE
create table parts1 partition of parts for values from (1) to (5);
--= CREATE TABLE
insert into parts values (2) returning k;
--: k int4
--> 2
--= INSERT 0 1

-- Records, enums and functions.
create type point2 as (x positive, y int);
--= CREATE TYPE
select row(1, 2)::point2, '(1,2)'::point2, null::point2;
--: row user-defined|point2 user-defined|point2 user-defined
--> (1,2)|(1,2)|NULL
select row(0, 2)::point2;
--! 23514 value for domain positive violates check constraint "positive_check"
select '(0,2)'::point2;
--! 23514 value for domain positive violates check constraint "positive_check"
select '{"(0,2)"}'::point2[];
--! 23514 value for domain positive violates check constraint "positive_check"
select * from json_populate_record(null::point2, '{"x": 1}');
--: x int4|y int4
--> 1|NULL
select json_populate_record(null::point2, '{"x": 0}');
--! 23514 value for domain positive violates check constraint "positive_check"
create domain diagonal as point2 check ((value).x = (value).y);
--= CREATE DOMAIN
create table shapes (d diagonal, p point2);
--= CREATE TABLE
insert into shapes values (row(1, 1), row(1, 2)) returning (d).x, (p).y;
--: x int4|y int4
--> 1|2
--= INSERT 0 1
update shapes set d.y = 3;
--! 23514 value for domain diagonal violates check constraint "diagonal_check"
update shapes set d.x = 3, d.y = 3 returning d::text;
--: d text
--> (3,3)
--= UPDATE 1
copy shapes (p) from stdin;
(0,1)
\.
--! 23514 value for domain positive violates check constraint "positive_check"
create type mood as enum ('sad', 'ok');
--= CREATE TYPE
create domain good as mood check (value <> 'sad');
--= CREATE DOMAIN
create table moods (m good);
--= CREATE TABLE
alter type mood add value 'glad';
--= ALTER TYPE
insert into moods values ('glad') returning m::text;
--: m text
--> glad
--= INSERT 0 1
insert into moods values ('sad');
--! 23514 value for domain good violates check constraint "good_check"
create function half(n positive) returns positive language sql as 'select n / 2';
--= CREATE FUNCTION
select half(4), pg_typeof(half(4));
--: half int4|pg_typeof 2206
--> 2|positive
select half(0);
--! 23514 value for domain positive violates check constraint "positive_check"
select half(1);
--! 23514 value for domain positive violates check constraint "positive_check"
create function half(n int) returns text language sql as $$select 'plain'$$;
--= CREATE FUNCTION
select half(4), half(4::positive);
--: half text|half int4
--> plain|2
select 'half(positive)'::regprocedure::text, pg_get_function_result('half(positive)'::regprocedure);
--: text text|pg_get_function_result text
--> half(positive)|positive

-- ALTER DOMAIN.
alter domain small add constraint below check (value < 1);
--! 23514 column "s" of table "t" contains values that violate the new constraint
alter domain required add constraint below check (value < 3) not valid;
--= ALTER DOMAIN
create table r (a required);
--= CREATE TABLE
insert into r values (3);
--! 23514 value for domain required violates check constraint "below"
alter domain required drop constraint below;
--= ALTER DOMAIN
alter domain required drop constraint below;
--! 42704 constraint "below" of domain "required" does not exist
alter domain required drop constraint if exists below;
--= ALTER DOMAIN
alter domain required drop not null;
--= ALTER DOMAIN
insert into r values (3), (null);
--= INSERT 0 2
alter domain required set not null;
--! 23502 column "a" of table "r" contains null values
alter domain required add check (value < 3);
--! 23514 column "a" of table "r" contains values that violate the new constraint
alter domain required add check (value < 3) not valid;
--= ALTER DOMAIN
alter domain required validate constraint required_check;
--! 23514 column "a" of table "r" contains values that violate the new constraint
delete from r;
--= DELETE 2
alter domain required validate constraint required_check;
--= ALTER DOMAIN
alter domain required add not null;
--= ALTER DOMAIN
alter domain required set default 2;
--= ALTER DOMAIN
insert into r default values returning a;
--: a int4
--> 2
--= INSERT 0 1
alter domain required drop default;
--= ALTER DOMAIN
alter domain required rename constraint required_check to little;
--= ALTER DOMAIN
alter domain required rename to needed;
--= ALTER DOMAIN
insert into r default values;
--! 23502 domain needed does not allow null values
insert into r values (5);
--! 23514 value for domain needed violates check constraint "little"
create schema other;
--= CREATE SCHEMA
alter domain needed set schema other;
--= ALTER DOMAIN
alter domain other.needed owner to current_user;
--= ALTER DOMAIN
comment on domain other.needed is 'little';
--= COMMENT
select pg_typeof(a), obj_description('other.needed'::regtype, 'pg_type') from r;
--: pg_typeof 2206|obj_description text
--> other.needed|little
alter domain mood drop default;
--! 42809 mood is not a domain

-- The catalogs.
select typname, typtype, typcategory, typbasetype::regtype::text, typtypmod, typnotnull, typdefault, pg_get_expr(typdefaultbin, 0), typndims, typlen, typcollation
    from pg_type where typtype = 'd' and typnamespace = 'public'::regnamespace;
--: typname name|typtype char|typcategory char|typbasetype text|typtypmod int4|typnotnull bool|typdefault text|pg_get_expr text|typndims int4|typlen int2|typcollation oid
--> positive|d|N|integer|-1|f|NULL|NULL|0|4|0
--> code|d|S|character varying|7|t|'abc'::character varying|'abc'::character varying|0|-1|100
--> small|d|N|positive|-1|f|1|1|0|4|0
--> price|d|N|numeric|393222|f|NULL|NULL|0|-1|0
--> couple|d|A|integer[]|-1|f|NULL|NULL|1|-1|0
--> diagonal|d|C|point2|-1|f|NULL|NULL|0|-1|0
--> good|d|E|mood|-1|f|NULL|NULL|0|4|0
select conname, contypid::regtype::text, conrelid, conkey, pg_get_constraintdef(oid) from pg_constraint
    where contype = 'c' and contypid in ('code'::regtype, 'small'::regtype, 'couple'::regtype);
--: conname name|contypid text|conrelid oid|conkey _int2|pg_get_constraintdef text
--> lowercase|code|0|NULL|CHECK (((VALUE)::text = lower((VALUE)::text)))
--> code_check|code|0|NULL|CHECK (((VALUE)::text <> ''::text))
--> small_check|small|0|NULL|CHECK (((VALUE)::integer < 10))
--> couple_check|couple|0|NULL|CHECK ((cardinality(VALUE) = 2))
select attname, format_type(atttypid, atttypmod), atttypmod from pg_attribute where attrelid = 't'::regclass and attnum > 0;
--: attname name|format_type text|atttypmod int4
--> id|positive|-1
--> c|code|-1
--> s|small|-1
--> p|price|-1
--> two|couple|-1
--> list|positive[]|-1
select column_name::text, domain_name::text, data_type::text, is_nullable::text, character_maximum_length::int from information_schema.columns
    where table_name = 't' and column_name in ('id', 'c', 'p');
--: column_name text|domain_name text|data_type text|is_nullable text|character_maximum_length int4
--> id|positive|integer|NO|NULL
--> p|price|numeric|YES|NULL
--> c|code|character varying|NO|3
select domain_name::text, data_type::text, numeric_scale::int, domain_default::text from information_schema.domains where domain_name in ('code', 'price');
--: domain_name text|data_type text|numeric_scale int4|domain_default text
--> code|character varying|NULL|'abc'::character varying
--> price|numeric|2|NULL
select constraint_name::text from information_schema.domain_constraints where domain_name = 'small';
--: constraint_name text
--> small_check

-- Errors, and dropping.
create domain positive as int;
--! 42710 type "positive" already exists
create domain bad as int unique;
--! 42601 unique constraints not possible for domains
create domain bad as int null not null;
--! 42601 conflicting NULL/NOT NULL constraints
create domain bad as int default 1 default 2;
--! 42601 multiple default expressions
create domain bad as int default true;
--! 42804 column "bad" is of type integer but default expression is of type boolean
create domain bad as int check (other > 0);
--! 42703 column "other" does not exist
create domain bad as int check (value);
--! 42804 argument of CHECK must be type boolean, not type integer
create domain bad as int check (value in (select 1));
--! 0A000 cannot use subquery in check constraint
create domain bad as int collate "C";
--! 42804 collations are not supported by type integer
create domain bad as record;
--! 42804 "record" is not a valid base type for a domain
create function is_even(int) returns bool language sql immutable as 'select $1 % 2 = 0';
--= CREATE FUNCTION
create domain even as int check (is_even(value));
--= CREATE DOMAIN
create table evens (e even);
--= CREATE TABLE
insert into evens values (1);
--! 23514 value for domain even violates check constraint "even_check"
drop function is_even;
--! 2BP01 cannot drop function is_even(integer) because other objects depend on it
drop function is_even cascade;
--= DROP FUNCTION
insert into evens values (1) returning e;
--: e int4
--> 1
--= INSERT 0 1
--@ restart
insert into t (id, list) values (9, '{0}');
--! 23514 value for domain positive violates check constraint "positive_check"
insert into t (id) values (9) returning id, c, s, pg_typeof(s), pg_typeof(list);
--: id int4|c varchar|s int4|pg_typeof 2206|pg_typeof 2206
--> 9|abc|1|small|positive[]
--= INSERT 0 1
drop domain positive;
--! 2BP01 cannot drop type positive because other objects depend on it
drop domain if exists nope, price cascade;
--= DROP DOMAIN
drop type code cascade;
--= DROP TYPE
drop type mood cascade;
--= DROP TYPE
select attname from pg_attribute where attrelid in ('t'::regclass, 'moods'::regclass) and attnum > 0 and not attisdropped;
--: attname name
--> id
--> s
--> two
--> list
select pg_typeof(('{1,2}'::couple)[1:1]), ('{1,2}'::couple)[1:1]::couple;
--! 23514 value for domain couple violates check constraint "couple_check"
select pg_typeof(('{1,2}'::couple)[1:1]);
--: pg_typeof 2206
--> integer[]
