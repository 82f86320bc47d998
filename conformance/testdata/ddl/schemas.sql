--@@ details
create schema s;
--= CREATE SCHEMA
create schema s;
--! 42P06 schema "s" already exists
create schema if not exists s;
--= CREATE SCHEMA
create schema pg_mine;
--! 42939 unacceptable schema name "pg_mine"
--! detail: The prefix "pg_" is reserved for system schemas.
create schema information_schema;
--! 42P06 schema "information_schema" already exists
create schema authorization nobody;
--! 42704 role "nobody" does not exist
create table t as select 'public' as place;
--= SELECT 1
create table s.t as select 's' as place;
--= SELECT 1
select * from t;
--: place text
--> public
set search_path = missing, s, public;
--= SET
select * from t;
--: place text
--> s
create view v as select * from t;
--= CREATE VIEW
create view public."On S" as select * from v;
--= CREATE VIEW
reset search_path;
--= RESET
select * from v;
--! 42P01 relation "v" does not exist
--! position: 15
select * from s.v;
--: place text
--> s
select * from missing.t;
--! 42P01 relation "missing.t" does not exist
--! position: 15
set search_path = missing;
--= SET
create table u (a int);
--! 3F000 no schema has been selected to create in
--! position: 14
create view u as select 1;
--! 3F000 no schema has been selected to create in
reset search_path;
--= RESET
drop table s.t;
--! 2BP01 cannot drop table s.t because other objects depend on it
--! detail: view s.v depends on table s.t\nview "On S" depends on view s.v
--! hint: Use DROP ... CASCADE to drop the dependent objects too.
drop schema s;
--! 2BP01 cannot drop schema s because other objects depend on it
--! detail: table s.t depends on schema s\nview s.v depends on schema s\nview "On S" depends on view s.v
--! hint: Use DROP ... CASCADE to drop the dependent objects too.
drop schema missing;
--! 3F000 schema "missing" does not exist
drop schema if exists missing;
--= DROP SCHEMA
drop schema pg_catalog;
--! 2BP01 cannot drop schema pg_catalog because it is required by the database system
drop schema s cascade;
--= DROP SCHEMA
select * from "On S";
--! 42P01 relation "On S" does not exist
--! position: 15
select * from t;
--: place text
--> public
