--@@ details
create table accounts (id int primary key, balance int constraint funded check (balance >= 0));
--= CREATE TABLE
insert into accounts values (1, 10);
--= INSERT 0 1
do $$ begin raise 'plain % of 100%% %', 1, null; end $$;
--! P0001 plain 1 of 100% <NULL>
--! context: PL/pgSQL function inline_code_block line 1 at RAISE
do $$ begin raise exception '% % %', array[1], row(1, 'a b'), true using detail = 1 + 1, hint = 'h', errcode = '22012'; end $$;
--! 22012 {1} (1,"a b") t
--! detail: 2
--! hint: h
--! context: PL/pgSQL function inline_code_block line 1 at RAISE
do $$ begin raise division_by_zero; end $$;
--! 22012 division_by_zero
--! context: PL/pgSQL function inline_code_block line 1 at RAISE
do $$ begin raise sqlstate 'U0001'; end $$;
--! U0001 U0001
--! context: PL/pgSQL function inline_code_block line 1 at RAISE
do $$ begin raise unique_violation using message = 'taken'; end $$;
--! 23505 taken
--! context: PL/pgSQL function inline_code_block line 1 at RAISE
do $$ begin raise unique_violation using errcode = '22012'; end $$;
--! 42601 RAISE option already specified: ERRCODE
--! context: PL/pgSQL function inline_code_block line 1 at RAISE
do $$ begin raise using message = 'm', errcode = 'P0002'; end $$;
--! P0002 m
--! context: PL/pgSQL function inline_code_block line 1 at RAISE
do $$ begin raise debug 'a'; raise log 'b'; raise info 'c'; raise notice 'd'; raise warning 'e'; end $$;
--= DO
do $$ begin assert true; assert 1 = 2; end $$;
--! P0004 assertion failed
--! context: PL/pgSQL function inline_code_block line 1 at ASSERT
do $$ begin assert null, 'with ' || 'words'; exception when others then null; end $$;
--! P0004 with words
--! context: PL/pgSQL function inline_code_block line 1 at ASSERT
do $$ begin assert false; exception when assert_failure then null; end $$;
--= DO
set plpgsql.check_asserts = off;
--= SET
do $$ begin assert false; end $$;
--= DO
reset plpgsql.check_asserts;
--= RESET
create function diagnosed(command text) returns text language plpgsql as $$
  declare s text; m text; d text; h text; col text; con text; ty text; ta text; sc text; context text;
  begin
    execute command;
    return 'fine';
  exception when others then
    get stacked diagnostics s = returned_sqlstate, m = message_text, d = pg_exception_detail, h = pg_exception_hint,
      col = column_name, con = constraint_name, ty = pg_datatype_name, ta = table_name, sc = schema_name,
      context = pg_exception_context;
    return concat_ws('|', s = sqlstate, m = sqlerrm, s, m, d, h, col, con, ty, ta, sc, context);
  end $$;
--= CREATE FUNCTION
select diagnosed('insert into accounts values (1, 1)');
--: diagnosed text
--> t\|t\|23505\|duplicate key value violates unique constraint "accounts_pkey"\|Key (id)=(1) already exists.\|\|\|accounts_pkey\|\|accounts\|public\|SQL statement "insert into accounts values (1, 1)"\nPL/pgSQL function diagnosed(text) line 4 at EXECUTE
select diagnosed('insert into accounts values (2, -1)');
--: diagnosed text
--> t\|t\|23514\|new row for relation "accounts" violates check constraint "funded"\|Failing row contains (2, -1).\|\|\|funded\|\|accounts\|public\|SQL statement "insert into accounts values (2, -1)"\nPL/pgSQL function diagnosed(text) line 4 at EXECUTE
select diagnosed('insert into accounts values (null, 1)');
--: diagnosed text
--> t\|t\|23502\|null value in column "id" of relation "accounts" violates not-null constraint\|Failing row contains (null, 1).\|\|id\|\|\|accounts\|public\|SQL statement "insert into accounts values (null, 1)"\nPL/pgSQL function diagnosed(text) line 4 at EXECUTE
select diagnosed('select nonesuch');
--: diagnosed text
--> t\|t\|42703\|column "nonesuch" does not exist\|\|\|\|\|\|\|\|PL/pgSQL function diagnosed(text) line 4 at EXECUTE
select diagnosed($$do 'begin raise using column = ''c'', constraint = ''k'', datatype = ''d'', table = ''t'', schema = ''s''; end'$$);
--: diagnosed text
--> t\|t\|P0001\|P0001\|\|\|c\|k\|d\|t\|s\|PL/pgSQL function inline_code_block line 1 at RAISE\nSQL statement "do 'begin raise using column = ''c'', constraint = ''k'', datatype = ''d'', table = ''t'', schema = ''s''; end'"\nPL/pgSQL function diagnosed(text) line 4 at EXECUTE
create function calls_diagnosed() returns text language plpgsql as $$
  declare t text; begin select diagnosed('select 1 / (random() * 0)::int') into t; return t; end $$;
--= CREATE FUNCTION
select calls_diagnosed();
--: calls_diagnosed text
--> t\|t\|22012\|division by zero\|\|\|\|\|\|\|\|SQL statement "select 1 / (random() * 0)::int"\nPL/pgSQL function diagnosed(text) line 4 at EXECUTE\nSQL statement "select diagnosed('select 1 / (random() * 0)::int')"\nPL/pgSQL function calls_diagnosed() line 2 at SQL statement
create function whereabouts() returns text language plpgsql as $$
  declare c text; id oid;
  begin
    get diagnostics c = pg_context, id = pg_routine_oid;
    return id::regproc || ': ' || c;
  end $$;
--= CREATE FUNCTION
create function asks(int, text) returns text language plpgsql as $$ begin
  return whereabouts(); end $$;
--= CREATE FUNCTION
select asks(1, '');
--: asks text
--> whereabouts: PL/pgSQL function whereabouts() line 4 at GET DIAGNOSTICS\nPL/pgSQL function asks(integer,text) line 2 at RETURN
-- A block that handles an error undoes what it did, and keeps its variables.
create function undoes() returns text language plpgsql as $$
  declare n int := 0;
  begin
    update accounts set balance = 11;
    begin
      update accounts set balance = 12;
      create table scratch ();
      perform set_config('my.setting', 'inside', false);
      begin insert into accounts values (2, 2); exception when others then n := 100; end;
      n := n + 1;
      update accounts set balance = -1;
    exception
      when unique_violation or sqlstate '22012' then n := -1;
      when integrity_constraint_violation then n := n + 10; insert into accounts values (3, 3);
    end;
    return concat_ws(' ', n, to_regclass('scratch'), current_setting('my.setting', true),
      (select string_agg(a::text, '' order by id) from accounts a));
  end $$;
--= CREATE FUNCTION
select undoes();
--: undoes text
--> 11  (1,11)(3,3)
create function raises_again(n int) returns text language plpgsql as $$
  begin
    begin
      perform 1 / n;
    exception when division_by_zero then
      begin raise 'another'; exception when others then null; end;
      raise;
    end;
    return 'fine';
  end $$;
--= CREATE FUNCTION
select raises_again(0);
--! 22012 division by zero
--! context: SQL statement "SELECT 1 / n"\nPL/pgSQL function raises_again(integer) line 4 at PERFORM
do $$ begin perform raises_again(0); exception when unique_violation then null; end $$;
--! 22012 division by zero
--! context: SQL statement "SELECT 1 / n"\nPL/pgSQL function raises_again(integer) line 4 at PERFORM\nSQL statement "SELECT raises_again(0)"\nPL/pgSQL function inline_code_block line 1 at PERFORM
do $$ begin perform raises_again(0); exception when data_exception then raise 'in handler: %', sqlstate; end $$;
--! P0001 in handler: 22012
--! context: PL/pgSQL function inline_code_block line 1 at RAISE
do $$ declare z int := 0; x int := 1 / z; begin null; exception when others then null; end $$;
--! 22012 division by zero
--! context: PL/pgSQL function inline_code_block line 1 during statement block local variable initialization
do $$ begin raise query_canceled; exception when others then null; end $$;
--! 57014 query_canceled
--! context: PL/pgSQL function inline_code_block line 1 at RAISE
do $$ begin raise query_canceled; exception when query_canceled then null; end $$;
--= DO
do $$ begin raise sqlstate '39004'; exception when null_value_not_allowed then null; end $$;
--= DO
do $$ begin perform sqlstate; end $$;
--! 42703 column "sqlstate" does not exist
--! context: PL/pgSQL function inline_code_block line 1 at PERFORM
create function as_int(t text) returns int language plpgsql immutable as $$
  begin return t::int; exception when invalid_text_representation then return null; end $$;
--= CREATE FUNCTION
create table parsed as select as_int(case when g % 3 = 0 then 'x' else g::text end) as n from generate_series(1, 6000) g;
--= SELECT 6000
select count(*), count(n), sum(n) from parsed;
--: count int8|count int8|sum int8
--> 6000|4000|12000000
-- Rows that the calling statement has written are not undone with the block.
create table log (n int unique);
--= CREATE TABLE
create function tries(n int) returns int language plpgsql as $$
  begin insert into log values (n / 2); return n; exception when unique_violation then return -n; end $$;
--= CREATE FUNCTION
truncate parsed;
--= TRUNCATE TABLE
insert into parsed select tries(g) from generate_series(1, 6) g;
--= INSERT 0 6
select (select array_agg(n order by n) from parsed), (select array_agg(n order by n) from log);
--: array_agg _int4|array_agg _int4
--> {-5,-3,1,2,4,6}|{0,1,2,3}
begin;
--= BEGIN
select tries(100);
--: tries int4
--> 100
savepoint s;
--= SAVEPOINT
select tries(100), tries(200);
--: tries int4|tries int4
--> -100|200
rollback to s;
--= ROLLBACK
commit;
--= COMMIT
select max(n) from log;
--: max int4
--> 50
create function upserts(k int, v int) returns void language plpgsql as $$
  begin
    loop
      update accounts set balance = v where id = k;
      if found then return; end if;
      begin insert into accounts values (k, v); return; exception when unique_violation then end;
    end loop;
  end $$;
--= CREATE FUNCTION
select upserts(7, 1), upserts(7, 2);
--: upserts 2278|upserts 2278
--> |
select * from accounts order by 1;
--: id int4|balance int4
--> 1|11
--> 3|3
--> 7|2
create function locks() returns bigint language plpgsql as $$
  begin
    begin perform pg_advisory_xact_lock(1); raise 'x'; exception when others then end;
    return (select count(*) from pg_locks where locktype = 'advisory' and pid = pg_backend_pid());
  end $$;
--= CREATE FUNCTION
select locks();
--: locks int8
--> 0
