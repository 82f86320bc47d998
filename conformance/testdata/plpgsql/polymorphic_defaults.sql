-- The default of a polymorphic parameter has a type of its own, which counts as an argument's would.
create function fallback(a anyelement, b anyelement default null) returns anyelement language sql as 'select coalesce(b, a)';
--= CREATE FUNCTION
select fallback(1), fallback('a'::text), fallback(1.5, 2), fallback(a => current_date) is null;
--! 42883 function fallback(numeric, integer) does not exist
create function kind(x anyelement default 'word'::text) returns text language plpgsql as $$ begin return pg_typeof(x) || ' ' || x; end $$;
--= CREATE FUNCTION
select kind(), kind(1);
--: kind text|kind text
--> text word|integer 1
create function pair(a anyelement, n int default 2, b anyelement default 7, out p anyarray, out m int) language plpgsql as $$ begin p := array[a, b]; m := n; end $$;
--= CREATE FUNCTION
select * from pair(1);
--: p _int4|m int4
--> {1,7}|2
select * from pair(1.5);
--! 42804 arguments declared "anyelement" are not all alike
select * from pair(1.5, b => 2.5);
--: p _numeric|m int4
--> {1.5,2.5}|2
create function wider(a anycompatible, b anycompatible default 1.5) returns anycompatible language sql as 'select a + b';
--= CREATE FUNCTION
select wider(1), wider(1, 2);
--: wider numeric|wider int4
--> 2.5|3
create function untyped(a anyelement default null) returns int language sql as 'select 1';
--= CREATE FUNCTION
select untyped();
--! 42804 could not determine polymorphic type because input has type unknown
create function listed(a anyarray default array[1, 2]) returns anyelement language sql as 'select a[1]';
--= CREATE FUNCTION
select listed(), listed(array['x']);
--: listed int4|listed text
--> 1|x
create function wrong(a anyarray default 1) returns int language sql as 'select 1';
--! 42804 argument of DEFAULT must be type anyarray, not type integer
create procedure swap(inout a anyelement, inout b anyelement default null) language plpgsql as $$ begin select a, b into b, a; end $$;
--= CREATE PROCEDURE
call swap(1);
--: a int4|b int4
--> NULL|1
--= CALL
do $$ declare x int := 1; begin call swap(x); end $$;
--! 42601 procedure parameter "b" is an output parameter but corresponding argument is not writable
create view v as select fallback(3), kind();
--= CREATE VIEW
select * from v;
--: fallback int4|kind text
--> 3|text word
select proname, pg_get_function_arguments(oid) from pg_proc where proname in ('fallback', 'kind', 'pair', 'wider', 'listed') order by 1;
--: proname name|pg_get_function_arguments text
--> fallback|a anyelement, b anyelement DEFAULT NULL::unknown
--> kind|x anyelement DEFAULT 'word'::text
--> listed|a anyarray DEFAULT ARRAY[1, 2]
--> pair|a anyelement, n integer DEFAULT 2, b anyelement DEFAULT 7, OUT p anyarray, OUT m integer
--> wider|a anycompatible, b anycompatible DEFAULT 1.5
