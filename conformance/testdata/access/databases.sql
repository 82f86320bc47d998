create database ad_one template template0 encoding 'UTF8' connection limit 3;
--= CREATE DATABASE

create database ad_one;
--! 42P04 database "ad_one" already exists

create database ad_two template ad_missing;
--! 3D000 template database "ad_missing" does not exist

create database ad_two nonsense 1;
--! 42601 option "nonsense" not recognized

create database ad_two owner ad_missing;
--! 42704 role "ad_missing" does not exist

begin;
--= BEGIN

create database ad_two;
--! 25001 CREATE DATABASE cannot run inside a transaction block

rollback;
--= ROLLBACK

begin;
--= BEGIN

drop database ad_one;
--! 25001 DROP DATABASE cannot run inside a transaction block

rollback;
--= ROLLBACK

alter database ad_one set timezone = 'Asia/Tokyo';
--= ALTER DATABASE

alter database ad_one set timezone = 'nowhere';
--! 22023 invalid value for parameter "TimeZone": "nowhere"

alter database ad_one rename to ad_two;
--= ALTER DATABASE

create role ad_owner;
--= CREATE ROLE

set role ad_owner;
--= SET

drop database ad_two;
--! 42501 must be owner of database ad_two

reset role;
--= RESET

alter database ad_two owner to ad_owner;
--= ALTER DATABASE

revoke connect on database ad_two from public;
--= REVOKE

grant select on database ad_two to public;
--! 0LP01 invalid privilege type SELECT for database

--@ details
drop role ad_owner;
--! 2BP01 role "ad_owner" cannot be dropped because some objects depend on it
--! detail: owner of database ad_two

drop database template0;
--! 42809 cannot drop a template database

drop database ad_one;
--! 3D000 database "ad_one" does not exist

drop database if exists ad_one;
--= DROP DATABASE

set role ad_owner;
--= SET

drop database ad_two with (force);
--= DROP DATABASE

reset role;
--= RESET

drop role ad_owner;
--= DROP ROLE
