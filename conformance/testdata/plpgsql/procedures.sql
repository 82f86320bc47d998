--@@ details
create table log (n int);
--= CREATE TABLE
create procedure note(n int, times int default 1) language sql as $$ insert into log select n from generate_series(1, times) $$;
--= CREATE PROCEDURE
call note(1);
--= CALL
call note(times => 2, n => 2);
--= CALL
--@ params 3
call note($1);
--$ int4
--= CALL
select * from log order by 1;
--: n int4
--> 1
--> 2
--> 2
--> 3
create procedure divide(a int, b int, out quotient int, inout remainder int default 0) language plpgsql as $$
  begin quotient := a / b; remainder := remainder + a % b; end $$;
--= CREATE PROCEDURE
call divide(7, 2, null);
--: quotient int4|remainder int4
--> 3|1
--= CALL
call divide(7, 2, null, 10);
--: quotient int4|remainder int4
--> 3|11
--= CALL
call divide(b => 3, a => 10, quotient => null);
--: quotient int4|remainder int4
--> 3|1
--= CALL
--@ params 9|4
call divide($1, $2, null);
--$ int4|int4
--: quotient int4|remainder int4
--> 2|1
--= CALL
call divide(1, 0, null);
--! 22012 division by zero
--! context: PL/pgSQL function divide(integer,integer,integer) line 2 at assignment
create procedure doubled(inout a int) language sql as 'select a * 2';
--= CREATE PROCEDURE
call doubled(4);
--: a int4
--> 8
--= CALL
create procedure same(inout a anyelement, variadic rest int[]) language plpgsql as $$ begin return; end $$;
--= CREATE PROCEDURE
call same('x'::text, 1, 2);
--: a text
--> x
--= CALL
create function through() returns text language plpgsql as $$
  declare q bigint; r int := 100;
  begin call doubled(r); call note(r); declare w int; begin call divide(remainder => r, a => 7, b => 2, quotient => w); q := w; end;
    execute 'call doubled($1)' into r using r; return q || ' ' || r; end $$;
--= CREATE FUNCTION
select through();
--: through text
--> 3 402
do $$ begin call doubled(1); end $$;
--! 42601 procedure parameter "a" is an output parameter but corresponding argument is not writable
--! context: PL/pgSQL function inline_code_block line 1 at CALL
do $$ declare q int; begin call divide(1, 1, q); end $$;
--! 42601 procedure parameter "remainder" is an output parameter but corresponding argument is not writable
--! context: PL/pgSQL function inline_code_block line 1 at CALL
do $$ declare c constant int := 1; begin call doubled(c); end $$;
--! 22005 variable "c" is declared CONSTANT
--! context: PL/pgSQL function inline_code_block line 1 at CALL
call divide(1, 2);
--! 42883 procedure divide(integer, integer) does not exist
--! position: 6
--! hint: No procedure matches the given name and argument types. You might need to add explicit type casts.
call nonesuch();
--! 42883 procedure nonesuch() does not exist
--! position: 6
--! hint: No procedure matches the given name and argument types. You might need to add explicit type casts.
call through();
--! 42809 through() is not a procedure
--! position: 6
--! hint: To call a function, use SELECT.
call sum(1);
--! 42809 sum(integer) is not a procedure
--! position: 6
--! hint: To call a function, use SELECT.
select note(1);
--! 42809 note(integer) is a procedure
--! position: 8
--! hint: To call a procedure, use CALL.
call note((select 1));
--! 0A000 cannot use subquery in CALL argument
--! position: 11
call note(count(*));
--! 42803 aggregate functions are not allowed in CALL arguments
--! position: 11
create procedure bad() language sql stable as '';
--! 42P13 invalid attribute in procedure definition
--! position: 37
create procedure bad(a int default 1, out b int) language sql as 'select 1';
--! 42P13 procedure OUT parameters cannot appear after one with a default value
create procedure bad(variadic a int[], out b int) language sql as 'select 1';
--! 42P13 VARIADIC parameter must be the last parameter
create or replace function note(n int, times int default 1) returns void language sql as '';
--! 42809 cannot change routine kind
--! detail: "note" is a procedure.
create or replace procedure through() language sql as '';
--! 42809 cannot change routine kind
--! detail: "through" is a function.
create or replace procedure doubled(a int) language sql as '';
--! 42P13 cannot change whether a procedure has output parameters
--! hint: Use DROP PROCEDURE doubled(integer) first.
alter procedure note strict;
--! 42P13 invalid attribute in procedure definition
--! position: 22
alter function note(int, int) rename to other;
--! 42809 note(integer, integer) is not a function
drop function note(int, int);
--! 42809 note(integer, integer) is not a function
drop function note;
--! 42883 could not find a function named "note"
drop procedure through();
--! 42809 through() is not a procedure
drop procedure nonesuch(int);
--! 42883 procedure nonesuch(integer) does not exist
drop procedure if exists nonesuch;
--= DROP PROCEDURE
alter procedure note rename to noted;
--= ALTER PROCEDURE
alter routine noted(int, int) rename to note;
--= ALTER ROUTINE
comment on procedure note is 'Notes.';
--= COMMENT
drop procedure divide(int, int, int, int);
--= DROP PROCEDURE
drop routine doubled, same;
--= DROP ROUTINE
-- A procedure or a DO that nothing encloses may end the transaction.
truncate log;
--= TRUNCATE TABLE
create procedure alternate(top int) language plpgsql as $$
  begin for i in 1..top loop insert into log values (i); if i % 2 = 0 then commit; else rollback; end if; end loop; end $$;
--= CREATE PROCEDURE
call alternate(5);
--= CALL
do $$ begin call alternate(2); insert into log values (10); commit; insert into log values (11); raise 'late'; end $$;
--! P0001 late
--! context: PL/pgSQL function inline_code_block line 1 at RAISE
select * from log order by 1;
--: n int4
--> 2
--> 2
--> 4
--> 10
begin;
--= BEGIN
call alternate(1);
--! 2D000 invalid transaction termination
--! context: PL/pgSQL function alternate(integer) line 2 at ROLLBACK
rollback;
--= ROLLBACK
select 1; call alternate(1);
--! 2D000 invalid transaction termination
--! context: PL/pgSQL function alternate(integer) line 2 at ROLLBACK
create function commits() returns void language plpgsql as $$ begin commit; end $$;
--= CREATE FUNCTION
select commits();
--! 2D000 invalid transaction termination
--! context: PL/pgSQL function commits() line 1 at COMMIT
create function calls() returns void language plpgsql as $$ begin call alternate(1); end $$;
--= CREATE FUNCTION
select calls();
--! 2D000 invalid transaction termination
--! context: PL/pgSQL function alternate(integer) line 2 at ROLLBACK\nSQL statement "call alternate(1)"\nPL/pgSQL function calls() line 1 at CALL
do $$ begin execute 'call alternate(1)'; end $$;
--! 2D000 invalid transaction termination
--! context: PL/pgSQL function alternate(integer) line 2 at ROLLBACK\nSQL statement "call alternate(1)"\nPL/pgSQL function inline_code_block line 1 at EXECUTE
do $$ begin commit; exception when division_by_zero then end $$;
--! 2D000 cannot commit while a subtransaction is active
--! context: PL/pgSQL function inline_code_block line 1 at COMMIT
do $$ begin rollback; exception when division_by_zero then end $$;
--! 2D000 cannot roll back while a subtransaction is active
--! context: PL/pgSQL function inline_code_block line 1 at ROLLBACK
do $$ begin call alternate(1); exception when division_by_zero then end $$;
--! 2D000 invalid transaction termination
--! context: PL/pgSQL function alternate(integer) line 2 at ROLLBACK\nSQL statement "call alternate(1)"\nPL/pgSQL function inline_code_block line 1 at CALL
do $$ begin raise 'x'; exception when others then insert into log values (12); commit; end $$;
--= DO
create procedure pinned() language plpgsql set work_mem = '1MB' as $$ begin commit; end $$;
--= CREATE PROCEDURE
call pinned();
--! 2D000 invalid transaction termination
--! context: PL/pgSQL function pinned() line 1 at COMMIT
create procedure owned() language plpgsql security definer as $$ begin commit; end $$;
--= CREATE PROCEDURE
call owned();
--! 2D000 invalid transaction termination
--! context: PL/pgSQL function owned() line 1 at COMMIT
create procedure in_sql() language sql as 'commit';
--= CREATE PROCEDURE
call in_sql();
--! 0A000 COMMIT is not allowed in an SQL function
--! context: SQL function "in_sql" during startup
-- A loop's rows outlast the transaction.
create table source as select g from generate_series(1, 5000) g;
--= SELECT 5000
truncate log;
--= TRUNCATE TABLE
do $$ declare r record; begin
  for r in select g from source order by g loop
    if r.g % 1000 = 0 then insert into log values (r.g); delete from source; commit; elsif r.g = 1 then rollback; end if;
  end loop; end $$;
--= DO
do $$ declare c cursor for select n from log order by n limit 2; begin
  for r in c loop insert into log values (-r.n); commit; end loop; end $$;
--= DO
select * from log order by 1;
--: n int4
--> -2000
--> -1000
--> 1000
--> 2000
--> 3000
--> 4000
--> 5000
do $$ declare r record; begin for r in delete from log returning n loop commit; end loop; end $$;
--! 55000 cannot perform transaction commands inside a cursor loop that is not read-only
--! context: PL/pgSQL function inline_code_block line 1 at COMMIT
do $$ declare c refcursor := 'gone'; begin open c for select 1; commit; move c; end $$;
--! 34000 cursor "gone" does not exist
--! context: PL/pgSQL function inline_code_block line 1 at MOVE
create procedure modes(out seen text) language plpgsql as $$
  begin
    commit;
    set transaction isolation level repeatable read;
    seen := current_setting('transaction_isolation');
    commit and chain;
    seen := seen || ', ' || current_setting('transaction_isolation');
    rollback and no chain;
    seen := seen || ', ' || current_setting('transaction_isolation');
  end $$;
--= CREATE PROCEDURE
call modes(null);
--: seen text
--> repeatable read, repeatable read, read committed
--= CALL
create table parents (id int primary key);
--= CREATE TABLE
create table children (parent int references parents deferrable initially deferred);
--= CREATE TABLE
do $$ begin insert into children values (1); commit; end $$;
--! 23503 insert or update on table "children" violates foreign key constraint "children_parent_fkey"
--! detail: Key (parent)=(1) is not present in table "parents".
--! context: PL/pgSQL function inline_code_block line 1 at COMMIT
select count(*) from children;
--: count int8
--> 0
--@ restart
call note(0);
--= CALL
create procedure gives_row(out r record) language plpgsql as $$ begin select 1 as a, 'x'::text as b into r; end $$;
--= CREATE PROCEDURE
call gives_row(null);
--: r record
--> (1,x)
--= CALL
do $$ declare r record; begin call gives_row(r); assert r.b = 'x'; r := null; perform r.b; end $$;
--! 55000 record "r" is not assigned yet
--! detail: The tuple structure of a not-yet-assigned record is indeterminate.
--! context: SQL statement "SELECT r.b"\nPL/pgSQL function inline_code_block line 1 at PERFORM
