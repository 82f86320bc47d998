-- The functions of an index or a materialized view have its owner's rights, whoever maintains it, and leave no setting.
create role of_owner;
--= CREATE ROLE
grant create on schema public to public;
--= GRANT
set role of_owner;
--= SET
create function guarded(i bigint) returns bigint language plpgsql immutable as $$
  begin
  if current_user <> 'of_owner' then raise 'run by another role'; end if;
  perform set_config('application_name', 'changed', false);
  return i;
  end $$;
--= CREATE FUNCTION
create table plain (a int);
--= CREATE TABLE
insert into plain values (1), (2);
--= INSERT 0 2
create table parent (a int) partition by range (a);
--= CREATE TABLE
create index on parent (public.guarded(a));
--= CREATE INDEX
create table child (a int);
--= CREATE TABLE
insert into child values (1);
--= INSERT 0 1
create materialized view stored as select public.guarded(a) from child;
--= SELECT 1
set application_name = 'mine';
--= SET
create index by_a on plain (public.guarded(a));
--= CREATE INDEX
refresh materialized view stored;
--= REFRESH MATERIALIZED VIEW
show application_name;
--: application_name text
--> mine
--= SHOW
reset role;
--= RESET
reindex table plain;
--= REINDEX
cluster plain using by_a;
--= CLUSTER
refresh materialized view stored;
--= REFRESH MATERIALIZED VIEW
alter table plain alter a type bigint;
--= ALTER TABLE
alter table plain add b float8 default random();
--= ALTER TABLE
alter table plain add c bigint generated always as (a + 1) stored;
--= ALTER TABLE
alter table plain add exclude (public.guarded(a) with =);
--= ALTER TABLE
alter table parent attach partition child for values from (0) to (10);
--= ALTER TABLE
show application_name;
--: application_name text
--> mine
--= SHOW
-- What the statement itself spells out has the rights of whoever runs it.
alter table plain add d bigint;
--= ALTER TABLE
alter table plain alter d type int using public.guarded(a);
--! P0001 run by another role
select a, c from plain where a = 2;
--: a int8|c int8
--> 2|3
reset application_name;
--= RESET
-- A temporary table would shadow the administrator's own tables afterwards.
create function shadowing() returns int language plpgsql as $$
  begin create temp table plain (a int); return 1; end $$;
--= CREATE FUNCTION
create materialized view shadow as select public.shadowing() with no data;
--= CREATE MATERIALIZED VIEW
refresh materialized view shadow;
--! 42501 cannot create temporary table within security-restricted operation
select shadowing();
--: shadowing int4
--> 1
-- A deferred trigger would fire at the commit, with the administrator's rights.
create table late (a int);
--= CREATE TABLE
create function nothing() returns trigger language plpgsql as $$ begin return null; end $$;
--= CREATE FUNCTION
create constraint trigger late after insert on late initially deferred for each row execute function nothing();
--= CREATE TRIGGER
create function running(command text) returns int language plpgsql as $$ begin execute command; return 1; end $$;
--= CREATE FUNCTION
create materialized view deferring as select public.running('insert into public.late values (1)');
--! 42501 cannot fire deferred trigger within security-restricted operation
create materialized view preparing as select public.running('prepare planted as select 1');
--! 42501 cannot execute PREPARE within security-restricted operation
create materialized view listening as select public.running('listen planted');
--! 42501 cannot execute LISTEN within security-restricted operation
create materialized view deallocating as select public.running('deallocate all');
--! 42501 cannot execute DEALLOCATE within security-restricted operation
select running('insert into public.late values (1)');
--: running int4
--> 1
create materialized view holding as select public.running('declare held cursor with hold for select 1');
--! 42501 cannot create a cursor WITH HOLD within security-restricted operation
reset session authorization;
--= RESET
drop owned by of_owner cascade;
--= DROP OWNED
drop role of_owner;
--= DROP ROLE
