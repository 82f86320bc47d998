--@@ details
create role plpgsql_owner;
--= CREATE ROLE
create role plpgsql_guest;
--= CREATE ROLE
create schema vault authorization plpgsql_owner;
--= CREATE SCHEMA
create table vault.secrets as select 'hidden' as secret;
--= SELECT 1
alter table vault.secrets owner to plpgsql_owner;
--= ALTER TABLE
create function peek() returns text language sql security definer set search_path = vault, pg_temp as
  $$ select current_user || ' ' || secret from secrets $$;
--= CREATE FUNCTION
create function run(command text) returns text language plpgsql security definer as $$
  begin execute command; return current_user; end $$;
--= CREATE FUNCTION
create function whoami() returns text language plpgsql as $$ begin return current_user; end $$;
--= CREATE FUNCTION
create function nested() returns text language plpgsql security definer as $$ begin return whoami(); end $$;
--= CREATE FUNCTION
alter function peek owner to plpgsql_owner;
--= ALTER FUNCTION
alter function run owner to plpgsql_owner;
--= ALTER FUNCTION
alter function nested owner to plpgsql_owner;
--= ALTER FUNCTION
set role plpgsql_guest;
--= SET
select peek(), whoami(), nested(), current_user, current_setting('search_path');
--: peek text|whoami text|nested text|current_user name|current_setting text
--> plpgsql_owner hidden|plpgsql_guest|plpgsql_owner|plpgsql_guest|"$user", public
select * from vault.secrets;
--! 42501 permission denied for schema vault
--! position: 15
select run('create table vault.made ()');
--: run text
--> plpgsql_owner
select run('reset all'), current_user;
--: run text|current_user name
--> plpgsql_owner|plpgsql_guest
select run('set role plpgsql_owner');
--! 42501 cannot set parameter "role" within security-definer function
--! context: SQL statement "set role plpgsql_owner"\nPL/pgSQL function run(text) line 2 at EXECUTE
select run('reset role');
--! 42501 cannot set parameter "role" within security-definer function
--! context: SQL statement "reset role"\nPL/pgSQL function run(text) line 2 at EXECUTE
select run('set session authorization default');
--! 42501 cannot set parameter "session_authorization" within security-definer function
--! context: SQL statement "set session authorization default"\nPL/pgSQL function run(text) line 2 at EXECUTE
select run('select set_config(''role'', ''none'', true)');
--! 42501 cannot set parameter "role" within security-definer function
--! context: SQL statement "select set_config('role', 'none', true)"\nPL/pgSQL function run(text) line 2 at EXECUTE
select run('set work_mem = ''5MB'''), current_user;
--: run text|current_user name
--> plpgsql_owner|plpgsql_guest
select current_user, current_setting('work_mem');
--: current_user name|current_setting text
--> plpgsql_guest|5MB
do $$ begin perform run('select 1 / 0'); exception when others then raise 'as %', current_user; end $$;
--! P0001 as plpgsql_guest
--! context: PL/pgSQL function inline_code_block line 1 at RAISE
select current_user;
--: current_user name
--> plpgsql_guest
reset role;
--= RESET
select tableowner from pg_tables where tablename = 'made';
--: tableowner name
--> plpgsql_owner
alter function nested security invoker;
--= ALTER FUNCTION
select nested() = current_user;
--: ?column? bool
--> t
alter function nested security definer;
--= ALTER FUNCTION
alter function nested owner to plpgsql_guest;
--= ALTER FUNCTION
select nested();
--: nested text
--> plpgsql_guest
-- A setting holds for the call, and ends with it unless the body sets it for good.
create function zoned(command text) returns text language plpgsql set timezone = 'Asia/Tokyo' set "my.own" to 1 as $$
  begin execute command; return '2020-01-01 00:00+00'::timestamptz || ' ' || current_setting('my.own'); end $$;
--= CREATE FUNCTION
set timezone = 'UTC';
--= SET
select zoned(''), current_setting('timezone');
--: zoned text|current_setting text
--> 2020-01-01 09:00:00+09 1|UTC
select zoned('select 1 / 0');
--! 22012 division by zero
--! context: SQL statement "select 1 / 0"\nPL/pgSQL function zoned(text) line 2 at EXECUTE
show timezone;
--: TimeZone text
--> UTC
--= SHOW
begin;
--= BEGIN
select zoned('set local timezone = ''Europe/Paris''; set local work_mem = ''6MB''');
--: zoned text
--> 2020-01-01 01:00:00+01 1
select current_setting('timezone'), current_setting('work_mem');
--: current_setting text|current_setting text
--> UTC|6MB
commit;
--= COMMIT
select zoned('set timezone = ''Europe/Paris''');
--: zoned text
--> 2020-01-01 01:00:00+01 1
show timezone;
--: TimeZone text
--> Europe/Paris
--= SHOW
set timezone = 'UTC';
--= SET
set extra_float_digits = 2;
--= SET
alter function zoned set extra_float_digits from current reset "my.own" set datestyle = iso, dmy;
--= ALTER FUNCTION
select proconfig from pg_proc where proname = 'zoned';
--: proconfig _text
--> {TimeZone=Asia/Tokyo,extra_float_digits=2,"DateStyle=iso, dmy"}
alter function zoned reset all;
--= ALTER FUNCTION
select proconfig from pg_proc where proname = 'zoned';
--: proconfig _text
--> NULL
create function bad() returns int language sql set nonesuch = 1 as 'select 1';
--! 42704 unrecognized configuration parameter "nonesuch"
create function bad() returns int language sql set work_mem = 'much' as 'select 1';
--! 22023 invalid value for parameter "work_mem": "much"
drop schema vault cascade;
--= DROP SCHEMA
drop function peek, run, nested;
--= DROP FUNCTION
drop role plpgsql_owner, plpgsql_guest;
--= DROP ROLE
