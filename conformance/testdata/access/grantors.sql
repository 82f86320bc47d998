-- A membership rests on the ADMIN option of its grantor.
create role ag_adm;
--= CREATE ROLE

create role ag_mid;
--= CREATE ROLE

create role ag_leaf;
--= CREATE ROLE

create role ag_twig;
--= CREATE ROLE

create role ag_deputy in role ag_mid;
--= CREATE ROLE

create role ag_aloof noinherit in role ag_mid;
--= CREATE ROLE

create table t as select 1 as x;
--= SELECT 1

grant select on t to ag_adm;
--= GRANT

grant ag_adm to ag_mid with admin option;
--= GRANT ROLE

set role ag_deputy;
--= SET

grant ag_adm to ag_leaf with admin option;
--= GRANT ROLE

set role ag_leaf;
--= SET

grant ag_adm to ag_twig;
--= GRANT ROLE

grant ag_adm to ag_mid with admin option;
--! 0LP01 ADMIN option cannot be granted back to your own grantor

grant ag_adm to ag_leaf with admin option;
--! 0LP01 ADMIN option cannot be granted back to your own grantor

grant ag_adm to ag_aloof granted by ag_mid;
--! 42501 permission denied to grant privileges as role "ag_mid"

revoke ag_adm from ag_leaf granted by ag_mid;
--! 42501 permission denied to revoke privileges granted by role "ag_mid"

revoke ag_adm from ag_mid;
--= REVOKE ROLE

set role ag_aloof;
--= SET

grant ag_adm to ag_deputy;
--! XX000 no possible grantors

reset role;
--= RESET

select roleid::regrole::text, member::regrole::text, grantor::regrole::text, admin_option, inherit_option, set_option
  from pg_auth_members where roleid::regrole::text like 'ag%' order by 1, 2, 3;
--: roleid text|member text|grantor text|admin_option bool|inherit_option bool|set_option bool
--> ag_adm|ag_leaf|ag_mid|t|t|t
--> ag_adm|ag_mid|postgres|t|t|t
--> ag_adm|ag_twig|ag_leaf|f|t|t
--> ag_mid|ag_aloof|postgres|f|f|t
--> ag_mid|ag_deputy|postgres|f|t|t

revoke ag_adm from ag_leaf;
--= REVOKE ROLE

grant ag_adm to ag_aloof granted by ag_twig;
--! 42501 permission denied to grant privileges as role "ag_twig"

grant ag_adm to ag_aloof granted by ag_deputy;
--! 42501 permission denied to grant privileges as role "ag_deputy"

grant ag_adm to ag_aloof granted by ag_leaf;
--= GRANT ROLE

revoke ag_adm from ag_mid;
--! 2BP01 dependent privileges exist

revoke admin option for ag_adm from ag_mid restrict;
--! 2BP01 dependent privileges exist

alter group ag_adm drop user ag_mid;
--! 2BP01 dependent privileges exist

revoke set option for ag_adm from ag_mid;
--= REVOKE ROLE

revoke inherit option for ag_adm from ag_aloof granted by ag_leaf;
--= REVOKE ROLE

--@ details
drop role ag_mid;
--! 2BP01 role "ag_mid" cannot be dropped because some objects depend on it
--! detail: privileges for membership of role ag_leaf in role ag_adm

--@ restart
select roleid::regrole::text, member::regrole::text, grantor::regrole::text, admin_option, inherit_option, set_option
  from pg_auth_members where roleid::regrole::text like 'ag%' order by 1, 2, 3;
--: roleid text|member text|grantor text|admin_option bool|inherit_option bool|set_option bool
--> ag_adm|ag_aloof|ag_leaf|f|f|t
--> ag_adm|ag_leaf|ag_mid|t|t|t
--> ag_adm|ag_mid|postgres|t|t|f
--> ag_adm|ag_twig|ag_leaf|f|t|t
--> ag_mid|ag_aloof|postgres|f|f|t
--> ag_mid|ag_deputy|postgres|f|t|t

begin;
--= BEGIN

revoke admin option for ag_adm from ag_mid cascade;
--= REVOKE ROLE

select roleid::regrole::text, member::regrole::text, grantor::regrole::text, admin_option, inherit_option, set_option
  from pg_auth_members where roleid::regrole::text like 'ag%' order by 1, 2, 3;
--: roleid text|member text|grantor text|admin_option bool|inherit_option bool|set_option bool
--> ag_adm|ag_mid|postgres|f|t|f
--> ag_mid|ag_aloof|postgres|f|f|t
--> ag_mid|ag_deputy|postgres|f|t|t

rollback;
--= ROLLBACK

begin;
--= BEGIN

grant ag_adm to ag_leaf with admin option;
--= GRANT ROLE

revoke ag_adm from ag_mid cascade;
--= REVOKE ROLE

select roleid::regrole::text, member::regrole::text, grantor::regrole::text, admin_option, inherit_option, set_option
  from pg_auth_members where roleid::regrole::text like 'ag%' order by 1, 2, 3;
--: roleid text|member text|grantor text|admin_option bool|inherit_option bool|set_option bool
--> ag_adm|ag_aloof|ag_leaf|f|f|t
--> ag_adm|ag_leaf|postgres|t|t|t
--> ag_adm|ag_twig|ag_leaf|f|t|t
--> ag_mid|ag_aloof|postgres|f|f|t
--> ag_mid|ag_deputy|postgres|f|t|t

rollback;
--= ROLLBACK

begin;
--= BEGIN

drop owned by ag_mid;
--= DROP OWNED

select roleid::regrole::text, member::regrole::text, grantor::regrole::text, admin_option, inherit_option, set_option
  from pg_auth_members where roleid::regrole::text like 'ag%' order by 1, 2, 3;
--: roleid text|member text|grantor text|admin_option bool|inherit_option bool|set_option bool
--> ag_adm|ag_aloof|ag_leaf|f|f|t
--> ag_adm|ag_mid|postgres|t|t|f
--> ag_adm|ag_twig|ag_leaf|f|t|t
--> ag_mid|ag_aloof|postgres|f|f|t
--> ag_mid|ag_deputy|postgres|f|t|t

rollback;
--= ROLLBACK

begin;
--= BEGIN

reassign owned by ag_mid to ag_deputy;
--= REASSIGN OWNED

select roleid::regrole::text, member::regrole::text, grantor::regrole::text, admin_option, inherit_option, set_option
  from pg_auth_members where roleid::regrole::text like 'ag%' order by 1, 2, 3;
--: roleid text|member text|grantor text|admin_option bool|inherit_option bool|set_option bool
--> ag_adm|ag_aloof|ag_leaf|f|f|t
--> ag_adm|ag_leaf|ag_mid|t|t|t
--> ag_adm|ag_mid|postgres|t|t|f
--> ag_adm|ag_twig|ag_leaf|f|t|t
--> ag_mid|ag_aloof|postgres|f|f|t
--> ag_mid|ag_deputy|postgres|f|t|t

rollback;
--= ROLLBACK

begin;
--= BEGIN

drop role ag_leaf, ag_twig, ag_aloof;
--= DROP ROLE

select roleid::regrole::text, member::regrole::text, grantor::regrole::text, admin_option, inherit_option, set_option
  from pg_auth_members where roleid::regrole::text like 'ag%' order by 1, 2, 3;
--: roleid text|member text|grantor text|admin_option bool|inherit_option bool|set_option bool
--> ag_adm|ag_mid|postgres|t|t|f
--> ag_mid|ag_deputy|postgres|f|t|t

rollback;
--= ROLLBACK

revoke ag_adm from ag_mid cascade;
--= REVOKE ROLE

select roleid::regrole::text, member::regrole::text, grantor::regrole::text, admin_option, inherit_option, set_option
  from pg_auth_members where roleid::regrole::text like 'ag%' order by 1, 2, 3;
--: roleid text|member text|grantor text|admin_option bool|inherit_option bool|set_option bool
--> ag_mid|ag_aloof|postgres|f|f|t
--> ag_mid|ag_deputy|postgres|f|t|t

set role ag_leaf;
--= SET

select * from t;
--! 42501 permission denied for table t

alter group ag_adm add user ag_twig;
--! 42501 permission denied to alter role

reset role;
--= RESET

-- So does a privilege on its grantor's grant option.
grant select, insert on t to ag_mid with grant option;
--= GRANT

set role ag_mid;
--= SET

grant select, insert on t to ag_leaf with grant option;
--= GRANT

set role ag_leaf;
--= SET

grant select on t to ag_twig;
--= GRANT

grant select on t to ag_mid with grant option;
--! 0LP01 grant options cannot be granted back to your own grantor

grant select on t to ag_leaf with grant option;
--! 0LP01 grant options cannot be granted back to your own grantor

grant select on t to ag_mid;
--= GRANT

reset role;
--= RESET

revoke select on t from ag_twig;
--= REVOKE

revoke grant option for select on t from ag_mid;
--! 2BP01 dependent privileges exist

begin;
--= BEGIN

revoke grant option for select on t from ag_mid cascade;
--= REVOKE

select relacl::text from pg_class where relname = 't';
--: relacl text
--> {postgres=arwdDxtm/postgres,ag_adm=r/postgres,ag_mid=a*r/postgres,ag_leaf=a*/ag_mid}

rollback;
--= ROLLBACK

begin;
--= BEGIN

drop owned by ag_twig;
--= DROP OWNED

select relacl::text from pg_class where relname = 't';
--: relacl text
--> {postgres=arwdDxtm/postgres,ag_adm=r/postgres,ag_mid=a*r*/postgres,ag_leaf=a*r*/ag_mid,ag_twig=r/ag_leaf,ag_mid=r/ag_leaf}

drop owned by ag_mid;
--= DROP OWNED

select relacl::text from pg_class where relname = 't';
--: relacl text
--> {postgres=arwdDxtm/postgres,ag_adm=r/postgres}

rollback;
--= ROLLBACK

-- An option that is still held through a group keeps what was granted.
grant select on t to ag_adm with grant option;
--= GRANT

grant ag_adm to ag_mid;
--= GRANT ROLE

revoke select on t from ag_mid;
--= REVOKE

select relacl::text from pg_class where relname = 't';
--: relacl text
--> {postgres=arwdDxtm/postgres,ag_adm=r*/postgres,ag_mid=a*/postgres,ag_leaf=a*r*/ag_mid,ag_twig=r/ag_leaf,ag_mid=r/ag_leaf}

grant update on t to ag_aloof;
--= GRANT

select relacl::text from pg_class where relname = 't';
--: relacl text
--> {postgres=arwdDxtm/postgres,ag_adm=r*/postgres,ag_mid=a*/postgres,ag_leaf=a*r*/ag_mid,ag_twig=r/ag_leaf,ag_mid=r/ag_leaf,ag_aloof=w/postgres}

create schema s;
--= CREATE SCHEMA

create sequence q;
--= CREATE SEQUENCE

grant usage on schema s to ag_mid with grant option;
--= GRANT

grant usage on q to ag_mid with grant option;
--= GRANT

set role ag_mid;
--= SET

grant usage on schema s to ag_leaf;
--= GRANT

grant usage on q to ag_leaf;
--= GRANT

reset role;
--= RESET

revoke usage on schema s from ag_mid;
--! 2BP01 dependent privileges exist

revoke usage on q from ag_mid;
--! 2BP01 dependent privileges exist

revoke usage on schema s from ag_mid cascade;
--= REVOKE

revoke usage on q from ag_mid cascade;
--= REVOKE

select has_schema_privilege('ag_leaf', 's', 'usage'), has_sequence_privilege('ag_leaf', 'q', 'usage');
--: has_schema_privilege bool|has_sequence_privilege bool
--> f|f

drop table t;
--= DROP TABLE

drop role ag_mid, ag_adm, ag_leaf, ag_twig, ag_deputy, ag_aloof;
--= DROP ROLE
