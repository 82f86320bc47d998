select extname, extversion, extnamespace::regnamespace, extrelocatable, extconfig from pg_extension;
--: extname name|extversion text|extnamespace 4089|extrelocatable bool|extconfig _oid
--> plpgsql|1.0|pg_catalog|f|NULL
select obj_description(oid, 'pg_extension') from pg_extension;
--: obj_description text
--> PL/pgSQL procedural language
select * from pg_available_extension_versions where name in ('citext', 'plpgsql', 'pg_stat_statements', 'uuid-ossp');
--: name name|version text|installed bool|superuser bool|trusted bool|relocatable bool|schema name|requires _name|comment text
--> uuid-ossp|1.1|f|t|t|t|NULL|NULL|generate universally unique identifiers (UUIDs)
--> citext|1.4|f|t|t|t|NULL|NULL|data type for case-insensitive character strings
--> citext|1.5|f|t|t|t|NULL|NULL|data type for case-insensitive character strings
--> citext|1.6|f|t|t|t|NULL|NULL|data type for case-insensitive character strings
--> pg_stat_statements|1.4|f|t|f|t|NULL|NULL|track planning and execution statistics of all SQL statements executed
--> pg_stat_statements|1.5|f|t|f|t|NULL|NULL|track planning and execution statistics of all SQL statements executed
--> pg_stat_statements|1.7|f|t|f|t|NULL|NULL|track planning and execution statistics of all SQL statements executed
--> pg_stat_statements|1.8|f|t|f|t|NULL|NULL|track planning and execution statistics of all SQL statements executed
--> pg_stat_statements|1.9|f|t|f|t|NULL|NULL|track planning and execution statistics of all SQL statements executed
--> pg_stat_statements|1.6|f|t|f|t|NULL|NULL|track planning and execution statistics of all SQL statements executed
--> pg_stat_statements|1.10|f|t|f|t|NULL|NULL|track planning and execution statistics of all SQL statements executed
--> pg_stat_statements|1.11|f|t|f|t|NULL|NULL|track planning and execution statistics of all SQL statements executed
--> plpgsql|1.0|t|t|t|f|pg_catalog|NULL|PL/pgSQL procedural language
create extension if not exists plpgsql with schema pg_catalog;
--= CREATE EXTENSION
comment on extension plpgsql is 'PL/pgSQL procedural language';
--= COMMENT
create extension plpgsql;
--! 42710 extension "plpgsql" already exists
create extension nonesuch;
--! 0A000 extension "nonesuch" is not available
create extension "a--b";
--! 22023 invalid extension name: "a--b"
create extension hstore version '9';
--! 22023 extension "hstore" has no installation script nor update path for version "9"
create extension hstore schema nonesuch;
--! 3F000 schema "nonesuch" does not exist
create extension hstore schema public schema public;
--! 42601 conflicting or redundant options
alter extension plpgsql set schema public;
--! 0A000 extension "plpgsql" does not support SET SCHEMA
alter extension hstore update;
--! 42704 extension "hstore" does not exist
drop extension hstore;
--! 42704 extension "hstore" does not exist
drop extension if exists hstore;
--= DROP EXTENSION
-- Without its extension, a name is free for the user.
select 'a'::citext;
--! 42704 type "citext" does not exist
select uuid_nil();
--! 42883 function uuid_nil() does not exist
select 'a' % 'b'::text;
--! 42883 operator does not exist: unknown % text
create type citext as enum ('a');
--= CREATE TYPE
create function digest(text, text) returns int language sql as 'select 1';
--= CREATE FUNCTION
select 'a'::citext, digest('a', 'b');
--: citext user-defined|digest int4
--> a|1
create extension citext;
--! 42710 type "citext" already exists
create extension pgcrypto;
--! 42723 function "digest" already exists with same argument types
create schema other;
--= CREATE SCHEMA
create extension pgcrypto with schema other cascade;
--= CREATE EXTENSION
select digest('a', 'md5'), other.digest('a', 'md5');
--: digest int4|digest bytea
--> 1|\\x0cc175b9c0f1b6a831c399e269772661
set search_path = other, public;
--= SET
select digest('a', 'md5'), length(gen_random_uuid()::text);
--: digest bytea|length int4
--> \\x0cc175b9c0f1b6a831c399e269772661|36
reset search_path;
--= RESET
drop type citext;
--= DROP TYPE
create function other.gen_salt(text) returns int language sql as 'select 1';
--! 42723 function "gen_salt" already exists with same argument types
create extension hstore version '1.5';
--= CREATE EXTENSION
select name, default_version, installed_version, comment from pg_available_extensions where name in ('hstore', 'citext');
--: name name|default_version text|installed_version text|comment text
--> hstore|1.8|1.5|data type for storing sets of (key, value) pairs
--> citext|1.6|NULL|data type for case-insensitive character strings
alter extension hstore update to '1.4';
--! 22023 extension "hstore" has no update path from version "1.5" to version "1.4"
alter extension hstore update to '1.5';
--= ALTER EXTENSION
alter extension hstore update;
--= ALTER EXTENSION
comment on extension hstore is 'pairs';
--= COMMENT
create table hstore (a int);
--! 42710 type "hstore" already exists
create table t (id int, h hstore check (h ? 'a'), keys text[] default akeys('a=>1'));
--= CREATE TABLE
create index on t using gin (h gin_hstore_ops);
--= CREATE INDEX
create index on t ((h -> 'a'));
--= CREATE INDEX
create view v as select id, h -> 'a' as a from t;
--= CREATE VIEW
insert into t values (1, 'a=>1');
--= INSERT 0 1
drop type hstore;
--! 2BP01 cannot drop type hstore because extension hstore requires it
drop extension hstore;
--! 2BP01 cannot drop extension hstore because other objects depend on it
alter extension hstore set schema nonesuch;
--! 3F000 schema "nonesuch" does not exist
alter extension hstore set schema other;
--= ALTER EXTENSION
--@ restart
select extname, extversion, extnamespace::regnamespace, obj_description(oid, 'pg_extension') from pg_extension;
--: extname name|extversion text|extnamespace 4089|obj_description text
--> plpgsql|1.0|pg_catalog|PL/pgSQL procedural language
--> pgcrypto|1.3|other|cryptographic functions
--> hstore|1.8|other|pairs
insert into t values (2, 'b=>1');
--! 23514 new row for relation "t" violates check constraint "t_h_check"
insert into t values (2, 'a=>2');
--= INSERT 0 1
select * from v;
--: id int4|a text
--> 1|1
--> 2|2
--@ any-message
select h -> 'a' from t;
--! 42883
select h operator(other.->) 'a', other.akeys(h), keys, pg_typeof(h)::text, 'b=>1'::other.hstore::text from t;
--: ?column? text|akeys _text|keys _text|pg_typeof text|text text
--> 1|{a}|{a}|other.hstore|"b"=>"1"
--> 2|{a}|{a}|other.hstore|"b"=>"1"
--@ any-message
select h operator(public.->) 'a' from t;
--! 42883
select pg_get_constraintdef(oid) from pg_constraint where conrelid = 't'::regclass;
--: pg_get_constraintdef text
--> CHECK ((h OPERATOR(other.?) 'a'::text))
select pg_get_expr(adbin, adrelid) from pg_attrdef;
--: pg_get_expr text
--> other.akeys('"a"=>"1"'::other.hstore)
select indexdef from pg_indexes where indexname = 't_expr_idx';
--: indexdef text
--> CREATE INDEX t_expr_idx ON public.t USING btree (((h OPERATOR(other.->) 'a'::text)))
select typname, typnamespace::regnamespace, typtype, typcategory, typlen, typinput, typsend, typelem::regtype, typarray::regtype
  from pg_type where typname in ('hstore', '_hstore');
--: typname name|typnamespace 4089|typtype char|typcategory char|typlen int2|typinput 24|typsend 24|typelem 2206|typarray 2206
--> hstore|other|b|U|-1|other.hstore_in|other.hstore_send|-|other.hstore[]
--> _hstore|other|b|A|-1|array_in|array_send|other.hstore|-
select t.oid = to_regtype('other.hstore') from pg_type t join pg_namespace n on typnamespace = n.oid where typname = 'hstore';
--: ?column? bool
--> t
select oid::regprocedure::text, prorettype::regtype::text, pg_function_is_visible(oid) from pg_proc where proname in ('akeys', 'hmac');
--: oid text|prorettype text|pg_function_is_visible bool
--> other.hmac(text,text,text)|bytea|f
--> other.hmac(bytea,bytea,text)|bytea|f
--> other.akeys(other.hstore)|text[]|f
select oprname, oprright::regtype::text, oprcode::text from pg_operator where oprleft = 'other.hstore'::regtype and oprname in ('->', '=');
--: oprname name|oprright text|oprcode text
--> ->|text|other.fetchval
--> ->|text[]|other.slice_array
--> =|other.hstore|other.hstore_eq
select castsource::regtype::text, casttarget::regtype::text, castcontext, castfunc::regproc::text from pg_cast
  where 'other.hstore'::regtype in (castsource, casttarget);
--: castsource text|casttarget text|castcontext char|castfunc text
--> text[]|other.hstore|e|other.hstore
--> other.hstore|json|e|other.hstore_to_json
--> other.hstore|jsonb|e|other.hstore_to_jsonb
select pg_describe_object(classid, objid, 0) from pg_depend d join pg_extension e on refobjid = e.oid
  where extname = 'hstore' and deptype = 'e' and pg_describe_object(classid, objid, 0) ~ 'cast|keys|type other.hs|%|class';
--: pg_describe_object text
--> type other.hstore
--> type other.hstore[]
--> cast from text[] to other.hstore
--> cast from other.hstore to json
--> cast from other.hstore to jsonb
--> operator other.%%(NONE,other.hstore)
--> operator other.%#(NONE,other.hstore)
--> function other.akeys(other.hstore)
--> function other.skeys(other.hstore)
--> operator class other.btree_hstore_ops for access method btree
--> operator class other.hash_hstore_ops for access method hash
--> operator class other.gist_hstore_ops for access method gist
--> operator class other.gin_hstore_ops for access method gin
alter schema other rename to renamed;
--= ALTER SCHEMA
select * from v;
--: id int4|a text
--> 1|1
--> 2|2
drop extension hstore cascade;
--= DROP EXTENSION
select * from t;
--: id int4|keys _text
--> 1|{a}
--> 2|{a}
select count(*) from pg_type where typname = 'hstore';
--: count int8
--> 0
select * from v;
--! 42P01 relation "v" does not exist
drop schema renamed;
--! 2BP01 cannot drop schema renamed because other objects depend on it
drop schema renamed cascade;
--= DROP SCHEMA
-- A prepared statement notices.
create extension "uuid-ossp";
--= CREATE EXTENSION
prepare nil as select uuid_nil();
--= PREPARE
execute nil;
--: uuid_nil uuid
--> 00000000-0000-0000-0000-000000000000
drop extension "uuid-ossp";
--= DROP EXTENSION
execute nil;
--! 42883 function uuid_nil() does not exist
begin;
--= BEGIN
create extension "uuid-ossp";
--= CREATE EXTENSION
execute nil;
--: uuid_nil uuid
--> 00000000-0000-0000-0000-000000000000
rollback;
--= ROLLBACK
execute nil;
--! 42883 function uuid_nil() does not exist
prepare compared as select 2 <-> 5;
--! 42883 operator does not exist: integer <-> integer
create extension btree_gist schema pg_catalog;
--= CREATE EXTENSION
create extension citext schema pg_catalog;
--= CREATE EXTENSION
create extension tablefunc schema pg_catalog;
--! 42501 permission denied to create "pg_catalog.tablefunc_crosstab_2"
select 2 <-> 5, 'a'::pg_catalog.citext = 'A', 'citext[]'::regtype::text;
--: ?column? int4|?column? bool|text text
--> 3|t|citext[]
drop extension btree_gist, citext;
--= DROP EXTENSION
select extname from pg_extension;
--: extname name
--> plpgsql
