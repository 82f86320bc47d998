create role trigger_user;
--= CREATE ROLE
create table t (a int primary key, who text);
--= CREATE TABLE
create table child (a int references t on delete cascade);
--= CREATE TABLE
create table audit (who text);
--= CREATE TABLE
create function sign() returns trigger language plpgsql as 'begin new.who := current_user; return new; end';
--= CREATE FUNCTION
create function witness() returns trigger language plpgsql as 'begin insert into audit values (tg_when || (current_user = ''trigger_user'')); return old; end';
--= CREATE FUNCTION
create trigger b before delete on child for each row execute function witness();
--= CREATE TRIGGER
create trigger a after delete on child for each row execute function witness();
--= CREATE TRIGGER
grant all on audit to trigger_user;
--= GRANT
grant insert, select, delete on t to trigger_user;
--= GRANT
set role trigger_user;
--= SET
create trigger sign before insert on t for each row execute function sign();
--! 42501 permission denied for table t
reset role;
--= RESET
grant trigger on t to trigger_user;
--= GRANT
set role trigger_user;
--= SET
create trigger sign before insert on t for each row execute function sign();
--= CREATE TRIGGER
insert into t values (1) returning *;
--: a int4|who text
--> 1|trigger_user
--= INSERT 0 1
drop trigger sign on t;
--! 42501 must be owner of relation t
alter trigger sign on t rename to other;
--! 42501 must be owner of table t
alter table t disable trigger sign;
--! 42501 must be owner of table t
comment on trigger sign on t is 'mine';
--! 42501 must be owner of relation t
set session_replication_role = replica;
--! 42501 permission denied to set parameter "session_replication_role"
select trigger_name from information_schema.triggers;
--: trigger_name name
--> sign
reset role;
--= RESET
insert into child values (1);
--= INSERT 0 1
set role trigger_user;
--= SET
-- The action of a foreign key runs as the owner of its table.
delete from t;
--= DELETE 1
select * from audit;
--: who text
--> BEFOREfalse
--> AFTERtrue
reset role;
--= RESET
alter table t owner to trigger_user;
--= ALTER TABLE
set role trigger_user;
--= SET
alter table t disable trigger user;
--= ALTER TABLE
--@ any-message
alter table t disable trigger all;
--! 42501
reset session authorization;
--= RESET
drop owned by trigger_user cascade;
--= DROP OWNED
drop role trigger_user;
--= DROP ROLE
