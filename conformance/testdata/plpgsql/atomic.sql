-- BEGIN ATOMIC with several statements, and with writes.
create table tallies (name text primary key, n int, spare int);
--= CREATE TABLE
create table audit (what text);
--= CREATE TABLE
create function bump(who text) returns int begin atomic
  insert into audit values (who);
  insert into tallies (name, n) values (who, 1) on conflict (name) do update set n = tallies.n + excluded.n;
  select n from tallies where name = who;
  end;
--= CREATE FUNCTION
create procedure clear(inout gone bigint) begin atomic
  with d as (delete from audit returning 1) select count(*) from d;
  end;
--= CREATE PROCEDURE
create function scaled(by int) returns setof tallies begin atomic update tallies set n = n * by returning *; end;
--= CREATE FUNCTION
create procedure idle() begin atomic end;
--= CREATE PROCEDURE
create function ends_in_return(a int) returns int begin atomic select 1; return a + 1; end;
--= CREATE FUNCTION
select bump('a'), bump('a'), bump('b');
--: bump int4|bump int4|bump int4
--> 1|2|1
select * from scaled(10) order by 1;
--: name text|n int4|spare int4
--> a|20|NULL
--> b|10|NULL
call clear(null);
--: gone int8
--> 3
--= CALL
call idle();
--= CALL
select ends_in_return(1), pg_get_function_sqlbody('idle'::regproc);
--: ends_in_return int4|pg_get_function_sqlbody text
--> 2|BEGIN ATOMIC\nEND
drop function scaled;
--= DROP FUNCTION
alter table tallies rename to counts;
--= ALTER TABLE
alter table counts rename spare to unused;
--= ALTER TABLE
alter table counts add who text;
--= ALTER TABLE
create table tallies (name text, n int);
--= CREATE TABLE
set search_path = '';
--= SET
--@ restart
select public.bump('a');
--: bump int4
--> 21
--@ any-message
drop table public.audit;
--! 2BP01
--@ any-message
alter table public.counts drop n;
--! 2BP01
create function public.bad() returns int begin atomic delete from public.audit; end;
--! 42P13 return type mismatch in function declared to return integer
create function public.bad() returns void begin atomic select 1; delete from public.nonesuch; end;
--! 42P01 relation "public.nonesuch" does not exist
--@ any-message
create procedure public.bad() begin atomic truncate public.audit; end;
--! 0A000
drop table public.audit cascade;
--= DROP TABLE
select count(*) from pg_proc where proname in ('bump', 'clear');
--: count int8
--> 0
