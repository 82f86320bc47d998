create role as_app;
--= CREATE ROLE

create role as_bi;
--= CREATE ROLE

create role as_other;
--= CREATE ROLE

create schema app authorization as_app;
--= CREATE SCHEMA

alter default privileges for role as_app in schema app grant select on tables to as_bi;
--= ALTER DEFAULT PRIVILEGES

set role as_app;
--= SET

create table app.t as select 1 as x;
--= SELECT 1

create view app.v as select * from app.t;
--= CREATE VIEW

set role as_bi;
--= SET

select * from app.t;
--! 42501 permission denied for schema app

select 'app.t'::regclass;
--! 42501 permission denied for schema app

set search_path = app, public;
--= SET

select * from t;
--! 42P01 relation "t" does not exist

select current_schemas(false);
--: current_schemas _name
--> {public}

alter default privileges for role as_app grant select on tables to as_other;
--! 42501 permission denied to change default privileges

set role as_app;
--= SET

grant usage on schema app to public;
--= GRANT

set role as_bi;
--= SET

select * from t;
--: x int4
--> 1

create table u (x int);
--! 42501 permission denied for schema app

drop schema app cascade;
--! 42501 must be owner of schema app

alter schema app rename to other;
--! 42501 must be owner of schema app

-- Without a grant option, a GRANT only warns.
grant select on t to as_other;
--= GRANT

set role as_other;
--= SET

select * from t;
--! 42501 permission denied for table t

set role as_app;
--= SET

grant select on t to as_bi with grant option;
--= GRANT

set role as_bi;
--= SET

grant select on t to as_other;
--= GRANT

set role as_other;
--= SET

select * from t;
--: x int4
--> 1

set role as_app;
--= SET

revoke grant option for select on t from as_bi;
--! 2BP01 dependent privileges exist

revoke grant option for select on t from as_bi cascade;
--= REVOKE

grant create on schema app to as_other;
--= GRANT

alter default privileges in schema app revoke select on tables from as_bi;
--= ALTER DEFAULT PRIVILEGES

create table later (x int);
--= CREATE TABLE

set role as_other;
--= SET

select * from t;
--! 42501 permission denied for table t

create table theirs (x int);
--= CREATE TABLE

alter table theirs set schema public;
--! 42501 permission denied for schema public

create or replace view v as select 2 as x;
--! 42501 must be owner of view v

create sequence linked owned by t.x;
--! 55000 sequence must have same owner as table it is linked to

set role as_bi;
--= SET

select * from t;
--: x int4
--> 1

select * from later;
--! 42501 permission denied for table later

set role as_app;
--= SET

drop table theirs;
--= DROP TABLE

reset role;
--= RESET

begin;
--= BEGIN

revoke select on t from as_bi;
--= REVOKE

rollback;
--= ROLLBACK

reassign owned by as_app to as_other;
--= REASSIGN OWNED

drop role as_app;
--= DROP ROLE

set role as_other;
--= SET

select * from later;
--: x int4

set role as_bi;
--= SET

select * from v;
--: x int4
--> 1

reset role;
--= RESET

drop owned by as_bi, as_other cascade;
--= DROP OWNED

drop role as_bi, as_other;
--= DROP ROLE
