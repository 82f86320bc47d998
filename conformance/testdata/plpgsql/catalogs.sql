create function f(a int, out b text, inout c int default 1) language plpgsql stable strict security definer
  set search_path = public, "My Schema" set work_mem = '1MB' as $$ begin b := '$function$'; end $$;
--= CREATE FUNCTION
create procedure p(a int, out b text, variadic c int[]) language plpgsql as 'begin end';
--= CREATE PROCEDURE
create procedure q() language sql set search_path = '' as 'select 1';
--= CREATE PROCEDURE
create function t() returns trigger language plpgsql as 'begin return new; end';
--= CREATE FUNCTION
select pg_get_functiondef(oid) from pg_proc where pronamespace = 'public'::regnamespace order by proname;
--: pg_get_functiondef text
--> CREATE OR REPLACE FUNCTION public.f(a integer, OUT b text, INOUT c integer DEFAULT 1)\n RETURNS record\n LANGUAGE plpgsql\n STABLE STRICT SECURITY DEFINER\n SET search_path TO 'public', 'My Schema'\n SET work_mem TO '1MB'\nAS $functionx$ begin b := '$function$'; end $functionx$\n
--> CREATE OR REPLACE PROCEDURE public.p(IN a integer, OUT b text, VARIADIC c integer[])\n LANGUAGE plpgsql\nAS $procedure$begin end$procedure$\n
--> CREATE OR REPLACE PROCEDURE public.q()\n LANGUAGE sql\n SET search_path TO ''\nAS $procedure$select 1$procedure$\n
--> CREATE OR REPLACE FUNCTION public.t()\n RETURNS trigger\n LANGUAGE plpgsql\nAS $function$begin return new; end$function$\n
select proname, prokind, lanname, prosecdef, proconfig, prorettype::regtype, proargtypes::text, proargmodes, procost, prosrc,
  pg_get_function_result(p.oid), pg_get_function_arguments(p.oid), pg_get_function_identity_arguments(p.oid), p.oid::regprocedure
  from pg_proc p join pg_language l on l.oid = prolang where pronamespace = 'public'::regnamespace order by 1;
--: proname name|prokind char|lanname name|prosecdef bool|proconfig _text|prorettype 2206|proargtypes text|proargmodes _char|procost float4|prosrc text|pg_get_function_result text|pg_get_function_arguments text|pg_get_function_identity_arguments text|oid 2202
--> f|f|plpgsql|t|{"search_path=public, \\"My Schema\\"",work_mem=1MB}|record|23 23|{i,o,b}|100| begin b := '$function$'; end |record|a integer, OUT b text, INOUT c integer DEFAULT 1|a integer, OUT b text, INOUT c integer|f(integer,integer)
--> p|p|plpgsql|f|NULL|record|23 1007|{i,o,v}|100|begin end|NULL|IN a integer, OUT b text, VARIADIC c integer[]|IN a integer, OUT b text, VARIADIC c integer[]|p(integer,integer[])
--> q|p|sql|f|{"search_path=\\"\\""}|void||NULL|100|select 1|NULL|||q()
--> t|f|plpgsql|f|NULL|trigger||NULL|100|begin return new; end|trigger|||t()
select lanname, lanispl, lanpltrusted, lanplcallfoid::regproc, laninline::regproc, lanvalidator::regproc
  from pg_language where lanname in ('sql', 'plpgsql') order by 1;
--: lanname name|lanispl bool|lanpltrusted bool|lanplcallfoid 24|laninline 24|lanvalidator 24
--> plpgsql|t|t|plpgsql_call_handler|plpgsql_inline_handler|plpgsql_validator
--> sql|f|t|-|-|fmgr_sql_validator
select routine_name, routine_type, data_type, routine_body, external_language, security_type, is_null_call
  from information_schema.routines where routine_schema = 'public' order by 1;
--: routine_name name|routine_type varchar|data_type varchar|routine_body varchar|external_language varchar|security_type varchar|is_null_call varchar
--> f|FUNCTION|record|EXTERNAL|PLPGSQL|DEFINER|YES
--> p|PROCEDURE|NULL|EXTERNAL|PLPGSQL|INVOKER|NULL
--> q|PROCEDURE|NULL|SQL|SQL|INVOKER|NULL
--> t|FUNCTION|trigger|EXTERNAL|PLPGSQL|INVOKER|NO
select pg_typeof('a'::refcursor), 'a'::refcursor::text, '{a}'::refcursor[];
--: pg_typeof 2206|text text|refcursor 2201
--> refcursor|a|{a}
select typname, typtype, typcategory, typlen from pg_type where typname in ('trigger', 'refcursor') order by 1;
--: typname name|typtype char|typcategory char|typlen int2
--> refcursor|b|U|-1
--> trigger|p|P|4
