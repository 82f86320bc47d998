create table t (a int, b text, c json);
--= CREATE TABLE

create function f() returns int language sql cost 0 as 'select 1';
--! 22023 COST must be positive

create function f2() returns int language sql rows 5 as 'select 1';
--! 22023 ROWS is not applicable when function does not return a set

create function f3() returns int language sql parallel nope as 'select 1';
--! 42601 parameter "parallel" must be SAFE, RESTRICTED, or UNSAFE

create function f4() returns setof int language sql parallel safe cost 5 rows 7 leakproof as 'select 1';
--= CREATE FUNCTION

select pg_get_functiondef('f4'::regproc), procost, prorows, proparallel, proleakproof from pg_proc where proname = 'f4';
--: pg_get_functiondef text|procost float4|prorows float4|proparallel char|proleakproof bool
--> CREATE OR REPLACE FUNCTION public.f4()\n RETURNS SETOF integer\n LANGUAGE sql\n PARALLEL SAFE LEAKPROOF COST 5 ROWS 7\nAS $function$select 1$function$\n|5|7|s|t

create function f5() returns int language sql as 'select 1', 'x';
--! 42P13 only one AS item needed for language "sql"

create function v(int) returns int language sql volatile as 'select $1';
--= CREATE FUNCTION

create index on t (v(a));
--= CREATE INDEX

create table gv (a int, b int generated always as (v(a)) stored);
--= CREATE TABLE

create function im(int) returns int language sql immutable as 'select $1 + (random()*0)::int';
--= CREATE FUNCTION

create index on t (im(a));
--= CREATE INDEX

create function im2(timestamptz) returns text language sql immutable as 'select $1::date::text';
--= CREATE FUNCTION

create table gt (a timestamptz, b text generated always as (im2(a)) stored);
--= CREATE TABLE

create index on gt (im2(a));
--= CREATE INDEX

create function st() returns int language sql stable as 'select 1';
--= CREATE FUNCTION

create index on t ((a + st()));
--= CREATE INDEX

create function rr() returns float language sql immutable as $$select random()$$;
--= CREATE FUNCTION

select count(distinct rr()) from generate_series(1,30);
--: count int8
--> 1

create function sw() returns int language sql stable as $$insert into t values (1) returning a$$;
--= CREATE FUNCTION

select sw();
--! 0A000 INSERT is not allowed in a non-volatile function

create function sl() returns int language sql stable as $$select a from t for update$$;
--= CREATE FUNCTION

select sl();
--! 0A000 SELECT FOR UPDATE is not allowed in a non-volatile function

insert into gt values ('2020-01-02 12:00Z') returning b;
--: b text
--> 2020-01-02
--= INSERT 0 1

create function jitter(int) returns float language sql immutable as 'select random() + 0 * $1';
--= CREATE FUNCTION

select count(distinct jitter(g)), count(distinct jitter(1)) from generate_series(1, 30) g;
--: count int8|count int8
--> 30|1

alter function f4 parallel restricted cost 100 not leakproof;
--= ALTER FUNCTION

select pg_get_functiondef('f4'::regproc);
--: pg_get_functiondef text
--> CREATE OR REPLACE FUNCTION public.f4()\n RETURNS SETOF integer\n LANGUAGE sql\n PARALLEL RESTRICTED ROWS 7\nAS $function$select 1$function$\n

create function io(inout a int, out b text, c int default 3) language sql as $$select a, 'x'$$;
--= CREATE FUNCTION

create function tb(x int, variadic y int[]) returns table (a int, "B" text) language sql as $$select 1, 'x'$$;
--= CREATE FUNCTION

create function tb1() returns table (a int) language sql as $$select 1$$;
--= CREATE FUNCTION

create function oo(out a int, int) language sql as $$select 1$$;
--= CREATE FUNCTION

select proname, proargtypes, proallargtypes, proargmodes, proargnames, provariadic, pronargdefaults, proargdefaults is null, pg_get_expr(proargdefaults, 0), pg_get_function_arguments(oid), pg_get_function_identity_arguments(oid), pg_get_function_result(oid), pg_get_functiondef(oid) from pg_proc where proname in ('io', 'tb', 'tb1', 'oo', 'rt') order by 1;
--: proname name|proargtypes 30|proallargtypes _oid|proargmodes _char|proargnames _text|provariadic oid|pronargdefaults int2|?column? bool|pg_get_expr text|pg_get_function_arguments text|pg_get_function_identity_arguments text|pg_get_function_result text|pg_get_functiondef text
--> io|23 23|{23,25,23}|{b,o,i}|{a,b,c}|0|1|f|3|INOUT a integer, OUT b text, c integer DEFAULT 3|INOUT a integer, OUT b text, c integer|record|CREATE OR REPLACE FUNCTION public.io(INOUT a integer, OUT b text, c integer DEFAULT 3)\n RETURNS record\n LANGUAGE sql\nAS $function$select a, 'x'$function$\n
--> oo|23|{23,23}|{o,i}|{a,""}|0|0|t|NULL|OUT a integer, integer|OUT a integer, integer|integer|CREATE OR REPLACE FUNCTION public.oo(OUT a integer, integer)\n RETURNS integer\n LANGUAGE sql\nAS $function$select 1$function$\n
--> tb|23 1007|{23,1007,23,25}|{i,v,t,t}|{x,y,a,B}|23|0|t|NULL|x integer, VARIADIC y integer[]|x integer, VARIADIC y integer[]|TABLE(a integer, "B" text)|CREATE OR REPLACE FUNCTION public.tb(x integer, VARIADIC y integer[])\n RETURNS TABLE(a integer, "B" text)\n LANGUAGE sql\nAS $function$select 1, 'x'$function$\n
--> tb1||{23}|{t}|{a}|0|0|t|NULL|||TABLE(a integer)|CREATE OR REPLACE FUNCTION public.tb1()\n RETURNS TABLE(a integer)\n LANGUAGE sql\nAS $function$select 1$function$\n

select pg_get_function_arg_default('io'::regproc, 3), pg_get_function_arg_default('io'::regproc, 1);
--: pg_get_function_arg_default text|pg_get_function_arg_default text
--> 3|NULL

select ordinal_position, parameter_mode, parameter_name, data_type, parameter_default from information_schema.parameters where specific_name ~ '^(io|tb|oo)_' order by specific_name, 1;
--: ordinal_position int4|parameter_mode varchar|parameter_name name|data_type varchar|parameter_default varchar
--> 1|INOUT|a|integer|NULL
--> 2|OUT|b|text|NULL
--> 3|IN|c|integer|3
--> 1|OUT|a|integer|NULL
--> 2|IN|NULL|integer|NULL
--> 1|IN|x|integer|NULL
--> 2|IN|y|ARRAY|NULL
--> 3|OUT|a|integer|NULL
--> 4|OUT|B|text|NULL

select pg_get_function_arguments(oid), pg_get_function_result(oid), proargmodes, proargnames from pg_proc
  where proname in ('json_each', 'jsonb_array_elements', 'percentile_cont') order by oid;
--: pg_get_function_arguments text|pg_get_function_result text|proargmodes _char|proargnames _text
--> from_json jsonb, OUT value jsonb|SETOF jsonb|{i,o}|{from_json,value}
--> from_json json, OUT key text, OUT value json|SETOF record|{i,o,o}|{from_json,key,value}
--> double precision ORDER BY double precision|double precision|NULL|NULL
--> double precision ORDER BY interval|interval|NULL|NULL
--> double precision[] ORDER BY double precision|double precision[]|NULL|NULL
--> double precision[] ORDER BY interval|interval[]|NULL|NULL
