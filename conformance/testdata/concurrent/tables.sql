-- Under READ COMMITTED, a statement that has waited for a table sees what the lock's holder committed.
create table t (k int);
--= CREATE TABLE
--@ on a
begin; lock table t in exclusive mode; insert into t values (1);
--= INSERT 0 1
--@ on b
insert into t select coalesce(max(k), 0) + 1 from t returning k;
--? waits
--: k int4
--> 2
--= INSERT 0 1
--@ on a
commit;
--? releases b
--= COMMIT

--@ on a
begin; lock table t in share mode; insert into t values (3);
--= INSERT 0 1
--@ on b
update t set k = k + 10;
--? waits
--= UPDATE 3
--@ on a
commit;
--? releases b
--= COMMIT

--@ on a
begin; lock table t in exclusive mode; insert into t values (4);
--= INSERT 0 1
--@ on b
select * from t where k < 10 for update;
--? waits
--: k int4
--> 4
--@ on a
commit;
--? releases b
--= COMMIT

-- FOR UPDATE locks its table even if it finds no row.
--@ on a
begin; select * from t where false for update;
--: k int4
--@ on b
begin; lock table t in exclusive mode nowait;
--! 55P03 could not obtain lock on relation "t"
--@ on b
rollback;
--= ROLLBACK
--@ on a
commit;
--= COMMIT

-- The waiters for a row get it in the order in which they came.
create table turns (who text);
--= CREATE TABLE
insert into turns values ('');
--= INSERT 0 1
--@ on a
begin; select from turns for update;
--= SELECT 1
--@ on b
begin; select from turns for update;
--? waits
--= SELECT 1
--@ on c
begin; select from turns for update;
--? waits
--= SELECT 1
--@ on d
update turns set who = who || 'd' returning who;
--? waits
--: who text
--> d
--= UPDATE 1
--@ on a
commit;
--? releases b
--= COMMIT
--@ on b
commit;
--? releases c
--= COMMIT
--@ on c
commit;
--? releases d
--= COMMIT

-- A wait for an object that is no table shows in pg_blocking_pids too.
create schema doomed;
--= CREATE SCHEMA
--@ on a
begin; create table doomed.t (k int);
--= CREATE TABLE
--@ on b
drop schema doomed;
--? waits
--! 2BP01 cannot drop schema doomed because other objects depend on it
--@ on a
commit;
--? releases b
--= COMMIT
--@ on a
begin; create table same (k int);
--= CREATE TABLE
--@ on b
create table same (k int);
--? waits
--= CREATE TABLE
--@ on a
rollback;
--? releases b
--= ROLLBACK

create table parts (k int) partition by list (k);
--= CREATE TABLE
create table part partition of parts for values in (1);
--= CREATE TABLE
create table part partition of parts for values in (1);
--! 42P07 relation "part" already exists

-- DDL that has waited judges the tables as they are by then.
--@ on a
begin; lock table parts;
--= LOCK TABLE
--@ on b
alter table parts attach partition part for values in (1);
--? waits
--= ALTER TABLE
--@ on a
alter table parts detach partition part;
--= ALTER TABLE
--@ on a
commit;
--? releases b
--= COMMIT
--@ on a
begin; lock table parts;
--= LOCK TABLE
--@ on b
alter table parts attach partition part for values in (1);
--? waits
--! 42P01 relation "part" does not exist
--@ on a
drop table part; commit;
--? releases b
--= COMMIT

-- A statement that waited for a name answers as if it had come later. PostgreSQL gives 23505, from its catalog's index.
--@@ spec
--@ on a
begin; create view raced as select 1 as k; create table raced_too (k int);
--@ on b
create or replace view raced as select 2 as k;
--? waits
--@ on c
create table if not exists raced_too (k int);
--? waits
--@ on a
commit;
--? releases b c
select * from raced;
--> 2
