create role ar_group;
--= CREATE ROLE

create user ar_user password 'secret' valid until '2100-01-01' connection limit 5 in role ar_group;
--= CREATE ROLE

create role ar_aloof noinherit in role ar_group;
--= CREATE ROLE

create role ar_admin createrole;
--= CREATE ROLE

create role ar_group;
--! 42710 role "ar_group" already exists

create role pg_mine;
--! 42939 role name "pg_mine" is reserved

create role ar_twice login nologin;
--! 42601 conflicting or redundant options

create role ar_limit connection limit -2;
--! 22023 invalid connection limit: -2

create table t as select 1 as x;
--= SELECT 1

grant select on t to ar_group;
--= GRANT

grant ar_user to ar_group;
--! 0LP01 role "ar_user" is a member of role "ar_group"

set role ar_missing;
--! 22023 role "ar_missing" does not exist

set session authorization ar_user;
--= SET

select current_user, session_user, x from t;
--: current_user name|session_user name|x int4
--> ar_user|ar_user|1

set role ar_admin;
--! 42501 permission denied to set role "ar_admin"

set role ar_group;
--= SET

select current_user, session_user;
--: current_user name|session_user name
--> ar_group|ar_user

reset all;
--= RESET

show role;
--: role text
--> ar_group
--= SHOW

reset role;
--= RESET

alter role ar_user password 'other';
--= ALTER ROLE

alter role ar_user superuser;
--! 42501 permission denied to alter role

alter role ar_user set statement_timeout = '1min';
--= ALTER ROLE

alter role ar_user set session_replication_role = origin;
--! 42501 permission denied to set parameter "session_replication_role"

alter role ar_aloof password 'other';
--! 42501 permission denied to alter role

create role ar_new;
--! 42501 permission denied to create role

drop role ar_aloof;
--! 42501 permission denied to drop role

grant ar_group to ar_admin;
--! 42501 permission denied to grant role "ar_group"

create database ar_database;
--! 42501 permission denied to create database

set session authorization ar_aloof;
--= SET

select * from t;
--! 42501 permission denied for table t

begin;
--= BEGIN

set local role ar_group;
--= SET

select * from t;
--: x int4
--> 1

commit;
--= COMMIT

select current_user;
--: current_user name
--> ar_aloof

begin;
--= BEGIN

set role ar_group;
--= SET

rollback;
--= ROLLBACK

select current_user;
--: current_user name
--> ar_aloof

set session authorization ar_admin;
--= SET

create role ar_new superuser;
--! 42501 permission denied to create role

create role ar_new createdb;
--! 42501 permission denied to create role

create role ar_new login;
--= CREATE ROLE

alter role ar_new rename to ar_newer;
--= ALTER ROLE

alter role ar_user nologin;
--! 42501 permission denied to alter role

grant ar_newer to ar_user;
--= GRANT ROLE

grant pg_read_all_data to ar_newer;
--! 42501 permission denied to grant role "pg_read_all_data"

set role ar_newer;
--! 42501 permission denied to set role "ar_newer"

drop role ar_admin;
--! 55006 current user cannot be dropped

drop role ar_newer;
--= DROP ROLE

discard all;
--= DISCARD ALL

select current_user, session_user;
--: current_user name|session_user name
--> postgres|postgres

grant ar_group to ar_user with inherit false, set false;
--= GRANT ROLE

set session authorization ar_user;
--= SET

select * from t;
--! 42501 permission denied for table t

set role ar_group;
--! 42501 permission denied to set role "ar_group"

reset session authorization;
--= RESET

revoke ar_group from ar_aloof;
--= REVOKE ROLE

alter group ar_group add user ar_admin;
--= ALTER ROLE

set role ar_admin;
--= SET

select * from t;
--: x int4
--> 1

reset role;
--= RESET

--@ details
drop role ar_group;
--! 2BP01 role "ar_group" cannot be dropped because some objects depend on it
--! detail: privileges for table t

drop role pg_read_all_data;
--! 2BP01 cannot drop role pg_read_all_data because it is required by the database system

drop role if exists ar_missing;
--= DROP ROLE

drop table t;
--= DROP TABLE

drop role ar_group, ar_user, ar_aloof, ar_admin;
--= DROP ROLE
