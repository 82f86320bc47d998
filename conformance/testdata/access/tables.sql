-- Roles belong to the whole server, so each file has its own and drops them.
create role at_owner;
--= CREATE ROLE

create role at_reader;
--= CREATE ROLE

create role at_writer;
--= CREATE ROLE

grant create on schema public to at_owner;
--= GRANT

set role at_owner;
--= SET

select current_user, session_user, current_setting('is_superuser') as super;
--: current_user name|session_user name|super text
--> at_owner|postgres|off

create table t (id int primary key, v text);
--= CREATE TABLE

insert into t values (1, 'a'), (2, 'b');
--= INSERT 0 2

create view tv as select * from t where id < 10;
--= CREATE VIEW

create table p (k int) partition by list (k);
--= CREATE TABLE

create table p1 partition of p for values in (1);
--= CREATE TABLE

create table s (id serial, n int);
--= CREATE TABLE

create table i (id int generated always as identity, n int);
--= CREATE TABLE

create materialized view m as select * from t;
--= SELECT 2

set role at_reader;
--= SET

select * from t;
--! 42501 permission denied for table t

select count(*) from t where false;
--! 42501 permission denied for table t

with unused as (select 1) select (select max(id) from t);
--! 42501 permission denied for table t

explain select * from t;
--! 42501 permission denied for table t

copy t to stdout;
--! 42501 permission denied for table t

create table mine (x int);
--! 42501 permission denied for schema public

--@ any-message
create schema mine;
--! 42501

create temp table scratch as select * from t;
--! 42501 permission denied for table t

create temp table scratch (like t);
--! 42501 permission denied for table t

create temp view peek as select * from t;
--= CREATE VIEW

select * from peek;
--! 42501 permission denied for table t

prepare q as select * from t;
--= PREPARE

execute q;
--! 42501 permission denied for table t

drop table t;
--! 42501 must be owner of table t

alter table t add column w int;
--! 42501 must be owner of table t

alter table t rename to u;
--! 42501 must be owner of table t

create index on t (v);
--! 42501 must be owner of table t

truncate t;
--! 42501 permission denied for table t

refresh materialized view m;
--! 42501 permission denied for materialized view m

grant select on t to at_reader;
--! 42501 permission denied for table t

checkpoint;
--! 42501 permission denied to execute CHECKPOINT command

set log_statement = 'none';
--! 42501 permission denied to set parameter "log_statement"

begin;
--= BEGIN

lock table t in access share mode;
--! 42501 permission denied for table t

rollback;
--= ROLLBACK

set role at_owner;
--= SET

grant select on tv, p to at_reader;
--= GRANT

set role at_reader;
--= SET

select * from tv;
--: id int4|v text
--> 1|a
--> 2|b

select * from tv for update;
--! 42501 permission denied for view tv

select * from p;
--: k int4

select * from p1;
--! 42501 permission denied for table p1

update tv set v = 'x';
--! 42501 permission denied for view tv

set role at_owner;
--= SET

grant select on all tables in schema public to at_reader;
--= GRANT

set role at_reader;
--= SET

execute q;
--: id int4|v text
--> 1|a
--> 2|b

select * from peek;
--: id int4|v text
--> 1|a
--> 2|b

select * from m;
--: id int4|v text
--> 1|a
--> 2|b

select * from t for share;
--! 42501 permission denied for table t

insert into t values (3, 'c');
--! 42501 permission denied for table t

with gone as (delete from t returning *) select * from gone;
--! 42501 permission denied for table t

copy t from stdin;
\.
--! 42501 permission denied for table t

select nextval('s_id_seq');
--! 42501 permission denied for sequence s_id_seq

select nextval('i_id_seq');
--! 42501 permission denied for sequence i_id_seq

select setval('s_id_seq', 5);
--! 42501 permission denied for sequence s_id_seq

select last_value from s_id_seq;
--! 42501 permission denied for sequence s_id_seq

begin;
--= BEGIN

lock table t in access share mode;
--= LOCK TABLE

lock table t;
--! 42501 permission denied for table t

rollback;
--= ROLLBACK

set role at_owner;
--= SET

revoke select on t from at_reader;
--= REVOKE

grant insert, update, delete on t to at_writer;
--= GRANT

grant insert on s, i, p to at_writer;
--= GRANT

grant update on tv to at_writer;
--= GRANT

set role at_reader;
--= SET

execute q;
--! 42501 permission denied for table t

set role at_writer;
--= SET

insert into t values (3, 'c');
--= INSERT 0 1

insert into t values (4, 'd') returning id;
--! 42501 permission denied for table t

insert into t values (4, 'd') returning 1 as one;
--: one int4
--> 1
--= INSERT 0 1

insert into t values (4, 'd') on conflict do nothing;
--= INSERT 0 0

insert into t values (4, 'd') on conflict (id) do update set v = 'e';
--! 42501 permission denied for table t

update t set v = 'z';
--= UPDATE 4

update t set v = v;
--! 42501 permission denied for table t

update t set v = 'y' where id = 1;
--! 42501 permission denied for table t

update tv set v = 'w';
--= UPDATE 4

update tv set v = 'w' where id = 1;
--! 42501 permission denied for view tv

delete from tv;
--! 42501 permission denied for view tv

delete from t where t is null;
--! 42501 permission denied for table t

merge into t using (values (9)) n(k) on false when not matched then insert values (k, 'm');
--= MERGE 1

merge into t using (values (9)) n(k) on id = k when matched then delete;
--! 42501 permission denied for table t

insert into p values (1);
--= INSERT 0 1

insert into p1 values (1);
--! 42501 permission denied for table p1

insert into s (n) values (1);
--! 42501 permission denied for sequence s_id_seq

insert into i (n) values (1);
--= INSERT 0 1

set role at_owner;
--= SET

grant usage on sequence s_id_seq to at_writer;
--= GRANT

revoke all on t from at_owner;
--= REVOKE

select * from t;
--! 42501 permission denied for table t

set role at_writer;
--= SET

insert into s (n) values (1);
--= INSERT 0 1

select currval('s_id_seq');
--: currval int8
--> 1

update tv set v = 'w';
--! 42501 permission denied for table t

set role at_reader;
--= SET

select * from tv;
--! 42501 permission denied for table t

reset role;
--= RESET

refresh materialized view m;
--! 42501 permission denied for table t

alter view tv owner to postgres;
--= ALTER VIEW

alter table s owner to at_writer;
--= ALTER TABLE

set role at_reader;
--= SET

select * from tv;
--: id int4|v text
--> 1|w
--> 2|w
--> 3|w
--> 4|w
--> 9|m

set role at_writer;
--= SET

select setval('s_id_seq', 5);
--: setval int8
--> 5

alter table s owner to at_reader;
--! 42501 must be able to SET ROLE "at_reader"

alter table s add foreign key (n) references t;
--! 42501 permission denied for table t

reset role;
--= RESET

grant pg_read_all_data to at_reader;
--= GRANT ROLE

set role at_reader;
--= SET

select * from t;
--: id int4|v text
--> 1|w
--> 2|w
--> 3|w
--> 4|w
--> 9|m

delete from t;
--! 42501 permission denied for table t

reset role;
--= RESET

grant execute on t to at_reader;
--! 0LP01 invalid privilege type EXECUTE for relation

grant usage on t to at_reader;
--! 0LP01 invalid privilege type USAGE for table

grant nonsense on t to at_reader;
--! 42601 unrecognized privilege type "nonsense"

grant select on t to at_nobody;
--! 42704 role "at_nobody" does not exist

grant select on t_pkey to at_reader;
--! 42809 "t_pkey" is an index

grant select on t to public with grant option;
--! 0LP01 grant options can only be granted to roles

drop role at_owner;
--! 2BP01 role "at_owner" cannot be dropped because some objects depend on it

drop owned by at_owner, at_reader, at_writer cascade;
--= DROP OWNED

drop role at_owner, at_reader, at_writer;
--= DROP ROLE
