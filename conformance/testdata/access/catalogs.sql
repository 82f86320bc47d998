create role ac_group;
--= CREATE ROLE

create user "ac User" password 'secret' in role ac_group connection limit 3;
--= CREATE ROLE

alter role "ac User" set search_path = s, public;
--= ALTER ROLE

create schema s authorization ac_group;
--= CREATE SCHEMA

create table s.seen (id serial);
--= CREATE TABLE

create table s.unseen (x int);
--= CREATE TABLE

create table s.theirs (x int);
--= CREATE TABLE

alter table s.theirs owner to ac_group;
--= ALTER TABLE

grant select, update on s.seen to "ac User" with grant option;
--= GRANT

grant usage on s.seen_id_seq to public;
--= GRANT

alter default privileges in schema s grant select on sequences to ac_group;
--= ALTER DEFAULT PRIVILEGES

select rolname, rolcanlogin, rolsuper, rolconnlimit, rolpassword, rolconfig::text from pg_roles where rolname in ('ac_group', 'ac User');
--: rolname name|rolcanlogin bool|rolsuper bool|rolconnlimit int4|rolpassword text|rolconfig text
--> ac_group|f|f|-1|********|NULL
--> ac User|t|f|3|********|{"search_path=s, public"}

select left(rolpassword, 19) from pg_authid where rolname = 'ac User';
--: left text
--> SCRAM-SHA-256$4096:

select roleid::regrole::text, member::regrole::text, admin_option, inherit_option from pg_auth_members where roleid = 'ac_group'::regrole;
--: roleid text|member text|admin_option bool|inherit_option bool
--> ac_group|"ac User"|f|t

select relname, pg_get_userbyid(relowner), relacl::text from pg_class where relnamespace = 's'::regnamespace;
--: relname name|pg_get_userbyid name|relacl text
--> unseen|postgres|NULL
--> theirs|ac_group|NULL
--> seen|postgres|{postgres=arwdDxtm/postgres,"\\"ac User\\"=r*w*/postgres"}
--> seen_id_seq|postgres|{postgres=rwU/postgres,=U/postgres}

select nspname, nspowner::regrole::text, nspacl::text from pg_namespace where nspname in ('s', 'public');
--: nspname name|nspowner text|nspacl text
--> public|pg_database_owner|{pg_database_owner=UC/pg_database_owner,=U/pg_database_owner}
--> s|ac_group|NULL

select defaclobjtype::text, defaclacl::text from pg_default_acl;
--: defaclobjtype text|defaclacl text
--> S|{ac_group=r/postgres}

select datname, datistemplate from pg_database where datname in ('template0', 'template1', 'postgres');
--: datname name|datistemplate bool
--> postgres|f
--> template1|t
--> template0|t

select has_table_privilege('ac_group', 's.seen', 'select'), has_table_privilege('ac User', 's.seen', 'insert, update with grant option'),
  has_sequence_privilege('public', 's.seen_id_seq', 'usage'), has_schema_privilege('ac User', 'public', 'create'),
  pg_has_role('ac User', 'ac_group', 'member'), pg_has_role('ac_group', 'ac User', 'usage');
--: has_table_privilege bool|has_table_privilege bool|has_sequence_privilege bool|has_schema_privilege bool|pg_has_role bool|pg_has_role bool
--> f|t|t|f|t|f

set session authorization "ac User";
--= SET

select table_name::text from information_schema.tables where table_schema = 's';
--: table_name text
--> theirs
--> seen

select grantee::text, privilege_type::text, is_grantable::text from information_schema.table_privileges where table_name = 'seen';
--: grantee text|privilege_type text|is_grantable text
--> ac User|SELECT|YES
--> ac User|UPDATE|YES

select has_table_privilege('s.unseen', 'select'), has_table_privilege('pg_class', 'select'), has_database_privilege(current_database(), 'connect');
--: has_table_privilege bool|has_table_privilege bool|has_database_privilege bool
--> f|t|t

select rolpassword from pg_authid;
--! 42501 permission denied for table pg_authid

select passwd from pg_shadow;
--! 42501 permission denied for view pg_shadow

select query from pg_stat_activity where pid = pg_backend_pid();
--: query text
--> <insufficient privilege>

select pg_cancel_backend(pg_backend_pid());
--! 42501 permission denied to cancel query

comment on table s.seen is 'mine';
--! 42501 must be owner of table seen

comment on table s.theirs is 'mine';
--= COMMENT

comment on schema public is 'mine';
--! 42501 must be owner of schema public

reset session authorization;
--= RESET

drop owned by ac_group, "ac User" cascade;
--= DROP OWNED

drop role ac_group, "ac User";
--= DROP ROLE
