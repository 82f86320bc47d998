create role commented;
--= CREATE ROLE
create role commenter createrole;
--= CREATE ROLE
create database commented_on;
--= CREATE DATABASE
create domain positive int constraint above_zero check (value > 0);
--= CREATE DOMAIN
comment on role commented is 'a role';
--= COMMENT
comment on database commented_on is 'a database';
--= COMMENT
comment on constraint above_zero on domain positive is 'a check';
--= COMMENT
comment on role nonesuch is 'x';
--! 42704 role "nonesuch" does not exist
comment on database nonesuch is 'x';
--= COMMENT
comment on constraint nonesuch on domain positive is 'x';
--! 42704 constraint "nonesuch" for domain positive does not exist
alter role commented login;
--= ALTER ROLE
--@ restart
select shobj_description(oid, 'pg_authid'), shobj_description(oid, 'pg_database') from pg_roles where rolname = 'commented';
--: shobj_description text|shobj_description text
--> a role|NULL
select shobj_description(oid, 'pg_database') from pg_database where datname = 'commented_on';
--: shobj_description text
--> a database
select classoid::regclass, description from pg_shdescription where description like 'a %';
--: classoid 2205|description text
--> pg_authid|a role
--> pg_database|a database
select obj_description(oid, 'pg_constraint') from pg_constraint where conname = 'above_zero';
--: obj_description text
--> a check
set role commenter;
--= SET
comment on role commented is 'x';
--! 42501 permission denied
comment on role postgres is 'x';
--! 42501 permission denied
comment on database commented_on is 'x';
--! 42501 must be owner of database commented_on
comment on constraint above_zero on domain positive is 'x';
--! 42501 must be owner of type positive
select pg_stat_reset();
--! 42501 permission denied for function pg_stat_reset
set role commented;
--= SET
comment on role commenter is 'x';
--! 42501 permission denied
reset role;
--= RESET
comment on role commented is null;
--= COMMENT
drop database commented_on;
--= DROP DATABASE
select count(*) from pg_shdescription where description like 'a %';
--: count int8
--> 0
alter domain positive drop constraint above_zero;
--= ALTER DOMAIN
select count(*) from pg_description where description = 'a check';
--: count int8
--> 0
create table t (a int, b int);
--= CREATE TABLE
create statistics s on a, b from t;
--= CREATE STATISTICS
alter statistics s owner to commented;
--= ALTER STATISTICS
select stxowner::regrole from pg_statistic_ext;
--: stxowner 4096
--> commented
set role commenter;
--= SET
drop statistics s;
--! 42501 must be owner of statistics object s
alter statistics s set statistics 1;
--! 42501 must be owner of statistics object s
create statistics mine on a, b from t;
--! 42501 must be owner of table t
reset role;
--= RESET
drop role commented;
--! 2BP01 role "commented" cannot be dropped because some objects depend on it
drop owned by commented;
--= DROP OWNED
drop role commented, commenter;
--= DROP ROLE
