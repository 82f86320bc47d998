-- Privileges on functions, procedures, types and languages.
create role fun_ann;
--= CREATE ROLE
create role fun_bob;
--= CREATE ROLE
grant create on schema public to public;
--= GRANT
create function one(x int default 0) returns int language sql immutable as 'select 1';
--= CREATE FUNCTION
create function many() returns setof int language sql as 'values (1), (2)';
--= CREATE FUNCTION
create function pair(out a int, out b int) language plpgsql as 'begin a := 1; b := 2; end';
--= CREATE FUNCTION
create function outer_one() returns int language sql as 'select one()';
--= CREATE FUNCTION
create function definer() returns int language sql security definer as 'select one()';
--= CREATE FUNCTION
create function fired() returns trigger language plpgsql as 'begin return new; end';
--= CREATE FUNCTION
create function plus(int, int) returns int language sql as 'select $1 + $2';
--= CREATE FUNCTION
create aggregate total(int) (sfunc = plus, stype = int, initcond = 0);
--= CREATE AGGREGATE
create procedure work() language sql as 'select 1';
--= CREATE PROCEDURE
create view v as select one();
--= CREATE VIEW
create table t (a int check (one(a) = 1), b int default one());
--= CREATE TABLE
create table watched (a int);
--= CREATE TABLE
create trigger fired before insert on watched for each row execute function fired();
--= CREATE TRIGGER
insert into t values (1);
--= INSERT 0 1
grant all on v, t, watched to public;
--= GRANT
revoke execute on all functions in schema public from public;
--= REVOKE
grant execute on function outer_one, definer(), total(int) to fun_ann;
--= GRANT
grant select on function one to fun_ann;
--! 0LP01 invalid privilege type SELECT for function
grant execute on function work to fun_ann;
--! 42883 could not find a function named "work"
grant execute on function nope() to fun_ann;
--! 42883 function nope() does not exist
select proname, proacl from pg_proc where pronamespace = 'public'::regnamespace order by 1;
--: proname name|proacl _aclitem
--> definer|{postgres=X/postgres,fun_ann=X/postgres}
--> fired|{postgres=X/postgres}
--> many|{postgres=X/postgres}
--> one|{postgres=X/postgres}
--> outer_one|{postgres=X/postgres,fun_ann=X/postgres}
--> pair|{postgres=X/postgres}
--> plus|{postgres=X/postgres}
--> total|{postgres=X/postgres,fun_ann=X/postgres}
--> work|NULL
set role fun_ann;
--= SET
select one();
--! 42501 permission denied for function one
select one(a) from t where false;
--! 42501 permission denied for function one
select * from many();
--! 42501 permission denied for function many
select many();
--! 42501 permission denied for function many
select * from pair();
--! 42501 permission denied for function pair
select (pair()).b;
--! 42501 permission denied for function pair
select outer_one();
--! 42501 permission denied for function one
select definer();
--: definer int4
--> 1
select * from v;
--! 42501 permission denied for function one
select total(a) from t;
--: total int4
--> 1
insert into t (a) values (1);
--! 42501 permission denied for function one
insert into t values (1, 1);
--! 42501 permission denied for function one
delete from t;
--= DELETE 1
insert into watched values (1);
--= INSERT 0 1
create table mine (a int);
--= CREATE TABLE
create trigger fired before insert on mine for each row execute function fired();
--! 42501 permission denied for function fired
create aggregate stolen(int) (sfunc = plus, stype = int, initcond = 0);
--! 42501 permission denied for function plus
call work();
--= CALL
do 'begin perform one(); end';
--! 42501 permission denied for function one
prepare p as select one();
--= PREPARE
execute p;
--! 42501 permission denied for function one
grant execute on function one to fun_bob;
--! 42501 permission denied for function one
select has_function_privilege('one(int)', 'execute'), has_function_privilege('definer()', 'execute'),
  has_function_privilege('definer()', 'execute with grant option'), has_function_privilege('abs(int)', 'execute');
--: has_function_privilege bool|has_function_privilege bool|has_function_privilege bool|has_function_privilege bool
--> f|t|f|t
select routine_name from information_schema.routines where routine_schema = 'public' order by 1;
--: routine_name name
--> definer
--> outer_one
--> total
--> work
select grantee, routine_name from information_schema.routine_privileges where routine_schema = 'public' order by 2, 1;
--: grantee name|routine_name name
--> fun_ann|definer
--> fun_ann|outer_one
--> fun_ann|total
--> PUBLIC|work
select grantee, routine_name from information_schema.role_routine_grants where routine_schema = 'public' order by 2, 1;
--: grantee name|routine_name name
--> fun_ann|definer
--> fun_ann|outer_one
--> fun_ann|total
reset role;
--= RESET
grant execute on routine one to fun_ann;
--= GRANT
revoke all on all procedures in schema public from public;
--= REVOKE
revoke execute on function total(int) from fun_ann;
--= REVOKE
revoke execute on function md5(text) from public;
--= REVOKE
set role fun_ann;
--= SET
execute p;
--: one int4
--> 1
insert into t values (1, 1);
--= INSERT 0 1
call work();
--! 42501 permission denied for procedure work
select total(a) from t;
--! 42501 permission denied for aggregate total
select md5('a'::text), has_function_privilege('md5(text)', 'execute');
--! 42501 permission denied for function md5
select md5('a'::bytea), has_function_privilege('md5(text)', 'execute');
--: md5 text|has_function_privilege bool
--> 0cc175b9c0f1b6a831c399e269772661|f
reset role;
--= RESET
grant execute on function md5(text) to fun_bob;
--= GRANT
select proacl from pg_proc where oid = 'md5(text)'::regprocedure;
--: proacl _aclitem
--> {postgres=X/postgres,fun_bob=X/postgres}
--@ details
drop role fun_bob;
--! 2BP01 role "fun_bob" cannot be dropped because some objects depend on it
--! detail: privileges for function md5(text)
alter default privileges revoke execute on functions from public;
--= ALTER DEFAULT PRIVILEGES
alter default privileges in schema public grant execute on routines to fun_bob;
--= ALTER DEFAULT PRIVILEGES
alter default privileges grant usage on types to fun_bob;
--= ALTER DEFAULT PRIVILEGES
create function later() returns int language sql as 'select 1';
--= CREATE FUNCTION
create or replace function later() returns int language sql as 'select 2';
--= CREATE FUNCTION
select proacl from pg_proc where proname = 'later';
--: proacl _aclitem
--> {postgres=X/postgres,fun_bob=X/postgres}
select defaclobjtype, defaclacl from pg_default_acl order by 1, defaclnamespace;
--: defaclobjtype char|defaclacl _aclitem
--> T|{=U/postgres,postgres=U/postgres,fun_bob=U/postgres}
--> f|{postgres=X/postgres}
--> f|{fun_bob=X/postgres}
create type mood as enum ('ok');
--= CREATE TYPE
create domain small as int;
--= CREATE DOMAIN
revoke usage on type mood from public;
--= REVOKE
revoke all on domain small from public;
--= REVOKE
grant usage on domain small to fun_ann;
--= GRANT
grant execute on type mood to fun_ann;
--! 0LP01 invalid privilege type EXECUTE for type
select typname, typacl from pg_type where typname in ('mood', '_mood', 'small') order by 1;
--: typname name|typacl _aclitem
--> _mood|NULL
--> mood|{postgres=U/postgres,fun_bob=U/postgres}
--> small|{postgres=U/postgres,fun_bob=U/postgres,fun_ann=U/postgres}
revoke usage on language plpgsql from public;
--= REVOKE
grant usage on language internal to fun_ann;
--! 42809 language "internal" is not trusted
grant usage on language nope to fun_ann;
--! 42704 language "nope" does not exist
select lanname, lanacl from pg_language where lanname in ('sql', 'plpgsql') order by 1;
--: lanname name|lanacl _aclitem
--> plpgsql|{postgres=U/postgres}
--> sql|NULL
set role fun_ann;
--= SET
select has_type_privilege('mood', 'usage'), has_type_privilege('mood[]', 'usage'), has_type_privilege('small', 'usage'),
  has_type_privilege('int', 'usage'), has_language_privilege('plpgsql', 'usage'), has_language_privilege('sql', 'usage');
--: has_type_privilege bool|has_type_privilege bool|has_type_privilege bool|has_type_privilege bool|has_language_privilege bool|has_language_privilege bool
--> f|f|t|t|f|t
select grantee, object_name from information_schema.usage_privileges where object_schema = 'public';
--: grantee name|object_name name
--> fun_ann|small
create table moods (m mood);
--! 42501 permission denied for type mood
create table smalls (s small);
--= CREATE TABLE
create function f() returns int language plpgsql as 'begin return 1; end';
--! 42501 permission denied for language plpgsql
do 'begin end';
--! 42501 permission denied for language plpgsql
reset role;
--= RESET
create extension "uuid-ossp";
--= CREATE EXTENSION
revoke all on function uuid_nil() from public;
--= REVOKE
grant execute on all functions in schema public to fun_bob;
--= GRANT
set role fun_ann;
--= SET
select uuid_nil();
--! 42501 permission denied for function uuid_nil
set role fun_bob;
--= SET
select uuid_nil();
--: uuid_nil uuid
--> 00000000-0000-0000-0000-000000000000
reset role;
--= RESET
drop extension "uuid-ossp";
--= DROP EXTENSION
drop owned by fun_bob;
--= DROP OWNED
drop role fun_bob;
--= DROP ROLE
--@ restart
set role fun_ann;
--= SET
select md5('a'::text);
--! 42501 permission denied for function md5
-- The functions of a materialized view run as its owner, from the start.
reset role;
--= RESET
create function who() returns text language plpgsql as 'begin return current_user; end';
--= CREATE FUNCTION
create function asked() returns text language sql as 'select 1; select public.who()';
--= CREATE FUNCTION
grant execute on function who, asked to public;
--= GRANT
set role fun_ann;
--= SET
create materialized view whose as select who(), asked(), current_user::text as named;
--= SELECT 1
select * from whose;
--: who text|asked text|named text
--> fun_ann|fun_ann|fun_ann
reset role;
--= RESET
refresh materialized view whose;
--= REFRESH MATERIALIZED VIEW
select * from whose;
--: who text|asked text|named text
--> fun_ann|fun_ann|fun_ann
reset session authorization;
--= RESET
drop owned by fun_ann cascade;
--= DROP OWNED
drop role fun_ann;
--= DROP ROLE
