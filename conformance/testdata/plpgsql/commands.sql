--@@ details
create table stock (item text primary key, amount int not null check (amount >= 0));
--= CREATE TABLE
insert into stock values ('nut', 5), ('bolt', 7);
--= INSERT 0 2
create function statuses() returns setof text language plpgsql as $$
  declare n bigint; a int; t text;
  begin
    return next found;
    perform from stock; get diagnostics n = row_count; return next concat(found, n);
    perform 1 where false; get current diagnostics n := row_count; return next concat(found, n);
    select amount, item into a, t from stock order by amount; get diagnostics n = row_count; return next concat(found, n, a, t);
    select into a amount from stock where false; return next concat(found, a);
    select amount from stock where item = 'nut' into strict a; return next a;
    insert into stock values ('pin', 1) returning amount + 1 into a; return next concat(found, a);
    update stock set amount = amount + 1; get diagnostics n = row_count; return next concat(found, n);
    delete from stock where amount > 100 returning item into t; return next concat(found, t);
    execute 'update stock set amount = amount'; get diagnostics n = row_count; return next concat(found, n);
    merge into stock using (values ('pin')) v(i) on item = i when matched then delete; return next found;
    create temp table copied as select * from stock where amount > a; get diagnostics n = row_count; return next concat(found, n);
    execute 'select amount from stock order by 1' into a; get diagnostics n = row_count; return next concat(a, n);
    execute 'select $1 + $2' using 1, a into a; return next a;
    execute 'select 1 where false' into a; return next a;
    execute 'insert into copied values (''a'', 1); select count(*) from copied' into strict n; return next n;
    execute ''; execute 'update stock set amount = amount returning 1' into a;
    with gone as (delete from copied returning 1) select count(*) into n from gone; return next n;
    a := amount from stock where item = 'nut'; return next a;
    a := count(*) from stock; return next a;
    if count(*) > 1 from stock then return next 'many'; end if;
    show work_mem into t; return next t;
    drop table copied;
  end $$;
--= CREATE FUNCTION
select * from statuses();
--: statuses text
--> false
--> t2
--> f0
--> t15nut
--> f
--> 5
--> t2
--> t3
--> f
--> f3
--> true
--> t2
--> 62
--> 7
--> NULL
--> 3
--> 3
--> 6
--> 2
--> many
--> 4MB
select count(*) from statuses();
--: count int8
--> 21
do $$ declare a int; begin select amount into strict a from stock; end $$;
--! P0003 query returned more than one row
--! hint: Make sure the query returns a single row, or use LIMIT 1.
--! context: PL/pgSQL function inline_code_block line 1 at SQL statement
do $$ declare a int; begin select amount into strict a from stock where false; end $$;
--! P0002 query returned no rows
--! context: PL/pgSQL function inline_code_block line 1 at SQL statement
do $$ declare a int; begin update stock set amount = 1 returning amount into a; end $$;
--! P0003 query returned more than one row
--! hint: Make sure the query returns a single row, or use LIMIT 1.
--! context: PL/pgSQL function inline_code_block line 1 at SQL statement
do $$ declare a int; begin execute 'select amount from stock' into strict a; end $$;
--! P0003 query returned more than one row
--! context: PL/pgSQL function inline_code_block line 1 at EXECUTE
do $$ declare a int; begin update stock set amount = 1 into a; end $$;
--! 42601 INTO used with a command that cannot return data
--! context: PL/pgSQL function inline_code_block line 1 at SQL statement
do $$ begin update stock set amount = 1 returning amount; end $$;
--! 42601 query has no destination for result data
--! context: PL/pgSQL function inline_code_block line 1 at SQL statement
do $$ begin insert into stock values ('nut', 1); end $$;
--! 23505 duplicate key value violates unique constraint "stock_pkey"
--! detail: Key (item)=(nut) already exists.
--! context: SQL statement "insert into stock values ('nut', 1)"\nPL/pgSQL function inline_code_block line 1 at SQL statement
do $$ begin perform nonesuch from stock; end $$;
--! 42703 column "nonesuch" does not exist
--! context: PL/pgSQL function inline_code_block line 1 at PERFORM
do $$ begin execute 'select $2' using 1; end $$;
--! 42P02 there is no parameter $2
--! context: PL/pgSQL function inline_code_block line 1 at EXECUTE
do $$ begin execute 'selec'; end $$;
--! 42601 syntax error at or near "selec"
--! context: PL/pgSQL function inline_code_block line 1 at EXECUTE
do $$ declare x int := 1; begin execute 'select x'; end $$;
--! 42703 column "x" does not exist
--! context: PL/pgSQL function inline_code_block line 1 at EXECUTE
do $$ declare x int := 0; begin execute 'select 1 / $1' using x; end $$;
--! 22012 division by zero
--! context: SQL statement "select 1 / $1"\nPL/pgSQL function inline_code_block line 1 at EXECUTE
do $$ declare x int := 1; begin create table t (a int default x); end $$;
--! 0A000 cannot use column reference in DEFAULT expression
--! context: PL/pgSQL function inline_code_block line 1 at SQL statement
do $$ begin create database d; end $$;
--! 25001 CREATE DATABASE cannot be executed from a function
--! context: SQL statement "create database d"\nPL/pgSQL function inline_code_block line 1 at SQL statement
create function strictly(wanted text, least_amount int) returns int language plpgsql as $$
  #print_strict_params on
  declare a int;
  begin
    if least_amount = 0 then execute 'select 1 from stock where item <> $1' into strict a using wanted; end if;
    select amount into strict a from stock where amount > least_amount and item = wanted;
    return a;
  end $$;
--= CREATE FUNCTION
select strictly('it''s', null);
--! P0002 query returned no rows
--! detail: parameters: wanted = 'it''s', least_amount = NULL
--! context: PL/pgSQL function strictly(text,integer) line 6 at SQL statement
select strictly('x', 0);
--! P0003 query returned more than one row
--! detail: parameters: $1 = 'x'
--! context: PL/pgSQL function strictly(text,integer) line 5 at EXECUTE
-- Statements see the objects and the settings that earlier ones have made.
create function builds() returns text language plpgsql as $$
  declare t text; r record;
  begin
    create sequence ticket;
    t := nextval('ticket') || ' ' || (to_regclass('made') is null);
    create table made (id int);
    t := t || ' ' || (to_regclass('made') is null);
    insert into made values (1);
    alter table made add note text default 'n';
    create index on made (id);
    lock table made;
    analyze made;
    select * into r from made;
    create function inner_one() returns int begin atomic select case when true then 1 end; end;
    t := t || r || inner_one();
    set local timezone = 'Asia/Tokyo';
    t := t || ' ' || '2020-01-01 00:00+00'::timestamptz;
    perform set_config('timezone', 'UTC', true);
    t := t || ' ' || '2020-01-01 00:00+00'::timestamptz;
    truncate made;
    drop table made; drop function inner_one; drop sequence ticket;
    return t;
  end $$;
--= CREATE FUNCTION
select builds();
--: builds text
--> 1 true false(1,n)1 2020-01-01 09:00:00+09 2020-01-01 00:00:00+00
create schema a;
--= CREATE SCHEMA
create schema b;
--= CREATE SCHEMA
create table a.t as select 'a' as v;
--= SELECT 1
create table b.t as select 'b' as v;
--= SELECT 1
create function which() returns text language plpgsql as $$ begin return (select v from t); end $$;
--= CREATE FUNCTION
set search_path = a, public;
--= SET
select which();
--: which text
--> a
set search_path = b, public;
--= SET
select which();
--: which text
--> b
reset search_path;
--= RESET
create function explained(n int) returns bool language plpgsql as $$
  declare line text; begin for line in explain select * from stock where amount = n loop return true; end loop; end $$;
--= CREATE FUNCTION
select explained(1);
--: explained bool
--> t
do 'begin create type phase as enum (''idle'', ''busy''); exception when duplicate_object then null; end';
--= DO
do 'begin create type phase as enum (''idle'', ''busy''); exception when duplicate_object then null; end';
--= DO
select enum_range(null::phase);
--: enum_range user-defined
--> {idle,busy}
do $outer$ begin do $$ begin insert into stock values ('nested', 1); end $$; end $outer$;
--= DO
-- A statement that fails takes with it all that its functions did.
create function adds(n int) returns int language plpgsql as $$
  begin execute format('do $x$ begin insert into stock values (%L, 1); end $x$', n); return 10 / n; end $$;
--= CREATE FUNCTION
select adds(n) from (values (1), (0)) v(n);
--! 22012 division by zero
--! context: PL/pgSQL function adds(integer) line 2 at RETURN
select item from stock order by 1;
--: item text
--> bolt
--> nested
--> nut
begin read only;
--= BEGIN
do $$ begin delete from stock; end $$;
--! 25006 cannot execute DELETE in a read-only transaction
--! context: SQL statement "delete from stock"\nPL/pgSQL function inline_code_block line 1 at SQL statement
rollback;
--= ROLLBACK
