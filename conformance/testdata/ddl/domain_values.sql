--@@ text

create type pair as (a int, b int);
--= CREATE TYPE

create domain op as pair check ((value).a < (value).b);
--= CREATE DOMAIN

create domain pos as int not null check (value > 0);
--= CREATE DOMAIN

create domain pos1 as int check (value > 0);
--= CREATE DOMAIN

create domain small as int[] check (cardinality(value) < 3);
--= CREATE DOMAIN

create type holder as (p pos1, o op, s small, ps pos1[]);
--= CREATE TYPE

select json_populate_record(row(1,2)::op, '{"a": 5}');
--! 23514 value for domain op violates check constraint "op_check"

select jsonb_populate_record(row(1,2)::op, '{"a": 0}'), pg_typeof(jsonb_populate_record(row(1,2)::op, '{"a": 0}'));
--: jsonb_populate_record user-defined|pg_typeof 2206
--> (0,2)|op

select * from json_populate_record(null::op, '{"a": 5, "b": 1}');
--! 23514 value for domain op violates check constraint "op_check"

select * from json_populate_recordset(null::op, '[{"a": 5, "b": 1}]');
--! 23514 value for domain op violates check constraint "op_check"

select * from json_populate_recordset(null::op, '[{"a": 0, "b": 1}]');
--: a int4|b int4
--> 0|1

select * from json_populate_recordset(null::holder, '[{"p": 0}]');
--! 23514 value for domain pos1 violates check constraint "pos1_check"

select json_populate_record(null::holder, '{"p": 0}');
--! 23514 value for domain pos1 violates check constraint "pos1_check"

select json_populate_record(null::holder, '{"o": {"a": 2, "b": 1}}');
--! 23514 value for domain op violates check constraint "op_check"

select json_populate_record(null::holder, '{"s": [1,2,3]}');
--! 23514 value for domain small violates check constraint "small_check"

select json_populate_record(null::holder, '{"ps": [1,-2,3]}');
--! 23514 value for domain pos1 violates check constraint "pos1_check"

select json_populate_record(row(1::pos1), '{"f1": 0}');
--! 23514 value for domain pos1 violates check constraint "pos1_check"

select '(0,,,)'::holder;
--! 23514 value for domain pos1 violates check constraint "pos1_check"

select '(0,,,)'::text::holder;
--! 23514 value for domain pos1 violates check constraint "pos1_check"

select row(0,null,null,null)::holder;
--! 23514 value for domain pos1 violates check constraint "pos1_check"

select '{0}'::pos1[];
--! 23514 value for domain pos1 violates check constraint "pos1_check"

select '{0}'::text::pos1[];
--! 23514 value for domain pos1 violates check constraint "pos1_check"

select array[0]::pos1[];
--! 23514 value for domain pos1 violates check constraint "pos1_check"

select array[1::pos1] || 0;
--: ?column? _int4
--> {1,0}

select array_append(array[1::pos1], '0');
--! 23514 value for domain pos1 violates check constraint "pos1_check"

select array_fill(1::pos1, array[2]) || array[0];
--: ?column? _int4
--> {1,1,0}

select (array[1::pos1] || 0)::pos1[];
--! 23514 value for domain pos1 violates check constraint "pos1_check"

select pg_typeof(array[1::pos1] || 2::pos1), pg_typeof(array_agg(1::pos1)), pg_typeof(coalesce(1::pos1, 2::pos1)), pg_typeof(nullif(1::pos1, 2)), pg_typeof(max(1::pos1));
--: pg_typeof 2206|pg_typeof 2206|pg_typeof 2206|pg_typeof 2206|pg_typeof 2206
--> pos1[]|pos1[]|pos1|integer|integer

select lag(1::pos1, 1, '0') over ();
--! 23514 value for domain pos1 violates check constraint "pos1_check"

select coalesce(null::pos1, '0'), case when false then 1::pos1 else '0' end;
--: coalesce int4|case int4
--> 0|0

select (array[1,2]::small || 3)::small;
--! 23514 value for domain small violates check constraint "small_check"

select array_append(array[1,2]::small, 3)::small;
--! 23514 value for domain small violates check constraint "small_check"

select (array[1,2]::small)[1:1]::small, pg_typeof((array[1,2]::small)[1:1]);
--: array _int4|pg_typeof 2206
--> {1}|integer[]

select (-(1::pos1))::pos1;
--! 23514 value for domain pos1 violates check constraint "pos1_check"

select pos1(0);
--! 23514 value for domain pos1 violates check constraint "pos1_check"

select pos1('0');
--! 23514 value for domain pos1 violates check constraint "pos1_check"

create table dt (p pos1, o op, s small, ps pos1[], h holder);
--= CREATE TABLE

insert into dt values (1, (1,2), '{1,2}', '{1}', null);
--= INSERT 0 1

update dt set o.a = 5;
--! 23514 value for domain op violates check constraint "op_check"

update dt set s[3] = 5;
--! 23514 value for domain small violates check constraint "small_check"

update dt set ps[1] = -5;
--! 23514 value for domain pos1 violates check constraint "pos1_check"

update dt set h.p = -5;
--! 23514 value for domain pos1 violates check constraint "pos1_check"

insert into dt (o.a, o.b) values (2, 1);
--! 23514 value for domain op violates check constraint "op_check"

create function f1(pos1) returns int language sql as 'select $1';
--= CREATE FUNCTION

create function f2(int) returns pos1 language sql as 'select $1';
--= CREATE FUNCTION

create function f3(int, out a pos1, out b int) language sql as 'select $1, 1';
--= CREATE FUNCTION

create function f4(int) returns setof pos1 language sql as 'select $1';
--= CREATE FUNCTION

create function f5(anyelement, int) returns anyelement language sql as 'select $2';
--= CREATE FUNCTION

create function f6() returns pos language sql as 'select 1 where false';
--= CREATE FUNCTION

create function f7(pos1 default 0) returns int language sql as 'select $1';
--= CREATE FUNCTION

create function f10(int) returns op language sql as 'select ($1, 1)::pair';
--= CREATE FUNCTION

select f1(0);
--! 23514 value for domain pos1 violates check constraint "pos1_check"

select f2(0);
--! 23514 value for domain pos1 violates check constraint "pos1_check"

select f3(0);
--! 23514 value for domain pos1 violates check constraint "pos1_check"

select f4(0);
--! 23514 value for domain pos1 violates check constraint "pos1_check"

select f5(1::pos1, 0);
--! 23514 value for domain pos1 violates check constraint "pos1_check"

select f6();
--: f6 int4
--> NULL

select f7();
--! 23514 value for domain pos1 violates check constraint "pos1_check"

select f10(5);
--! 23514 value for domain op violates check constraint "op_check"

--@ any-message
create function f9(int) returns op language sql as 'select $1, 1';
--! 42P13

select json_populate_recordset(row(n, 5)::op, '[{"b": 7}, {}]') from generate_series(1, 2) n;
--: json_populate_recordset user-defined
--> (1,7)
--> (1,5)
--> (2,7)
--> (2,5)

select n, r.* from generate_series(1, 2) n, jsonb_populate_recordset(row(n, 5)::op, '[{"b": 7}, {}]') with ordinality r order by 1, 4;
--: n int4|a int4|b int4|ordinality int8
--> 1|1|7|1
--> 1|1|5|2
--> 2|2|7|1
--> 2|2|5|2

select p from json_populate_recordset(null::holder, null);
--: p int4

with recursive r(a) as (select 1::pos1 union all select (a - 1)::pos1 from r) select * from r;
--! 23514 value for domain pos1 violates check constraint "pos1_check"

-- A parameter takes the domain as its type.
--@ params 0
select $1::pos1;
--! 23514 value for domain pos1 violates check constraint "pos1_check"

--@ params 1
select f1($1), pg_typeof($1);
--$ user-defined
--: f1 int4|pg_typeof 2206
--> 1|pos1

--@ params (0,,,)
select $1::holder;
--! 23514 value for domain pos1 violates check constraint "pos1_check"

--@ params {0}
select cardinality($1::pos1[]);
--! 23514 value for domain pos1 violates check constraint "pos1_check"

--@ params 0
insert into dt (p) values ($1);
--! 23514 value for domain pos1 violates check constraint "pos1_check"

prepare a(pos1) as select $1, pg_typeof($1);
--= PREPARE

execute a(0);
--! 23514 value for domain pos1 violates check constraint "pos1_check"

execute a(1);
--: ?column? int4|pg_typeof 2206
--> 1|pos1

prepare b as insert into dt (p) values ($1);
--= PREPARE

prepare c as select $1::pos1, $2::pos1[], $3::op, f1($4);
--= PREPARE

prepare d as select * from dt where p = $1;
--= PREPARE

select name, parameter_types, result_types, from_sql, prepare_time <= clock_timestamp(), generic_plans + custom_plans as runs
  from pg_prepared_statements where length(name) = 1 order by 1;
--: name text|parameter_types 2211|result_types 2211|from_sql bool|?column? bool|runs int8
--> a|{pos1}|{pos1,regtype}|t|t|1
--> b|{pos1}|NULL|t|t|0
--> c|{pos1,pos1[],op,pos1}|{pos1,pos1[],op,integer}|t|t|0
--> d|{integer}|{pos1,op,small,pos1[],holder}|t|t|0

-- A conversion to a domain can be stored.
create table ix (a int, b int generated always as (a::pos1 + 1) stored);
--= CREATE TABLE

create unique index on ix ((a::pos1));
--= CREATE INDEX

insert into ix values (0);
--! 23514 value for domain pos1 violates check constraint "pos1_check"

insert into ix values (1) returning b;
--: b int4
--> 2
--= INSERT 0 1

create domain even as int check (value % 2 = 0);
--= CREATE DOMAIN

create table evens as
  select date '2020-01-01' + n as day, e::even from (values (0, 2), (1, null), (2, 4)) v(n, e);
--= SELECT 3

--@ spec
select e::even from (select day, e from evens fill method linear) filled;
--! 23514
