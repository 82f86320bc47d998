-- What holds at once, even for an older snapshot: privileges, constraints and sequences.
create role old_snapshot;
--= CREATE ROLE
create table open (n int); create table closed (n int); grant select on open to old_snapshot;
--= GRANT
--@ on a
set role old_snapshot; begin isolation level repeatable read; prepare q as select count(*) from open; execute q;
--: count int8
--> 0
--@ on b
revoke select on open from old_snapshot; grant select on closed to old_snapshot;
--= GRANT
--@ on a
select count(*), has_table_privilege('open', 'select') from closed;
--: count int8|has_table_privilege bool
--> 0|f
--@ on a
execute q;
--! 42501 permission denied for table open
--@ on a
rollback; reset role;
--= RESET
drop owned by old_snapshot; drop role old_snapshot;
--= DROP ROLE
create table parent (id int primary key); insert into parent values (1), (2);
--= INSERT 0 2
--@ on a
begin isolation level repeatable read; select 1;
--: ?column? int4
--> 1
--@ on b
create table child (n serial, id int references parent deferrable initially deferred); insert into child (id) values (1);
--= INSERT 0 1
--@ on a or-40001
insert into parent values (3); delete from parent where id = 2;
--= DELETE 1
--@ on a or-40001
delete from parent where id = 1;
--= DELETE 1
--@ on a or-40001
commit;
--! 23503 update or delete on table "parent" violates foreign key constraint "child_id_fkey" on table "child"
select * from parent order by id;
--: id int4
--> 1
--> 2
create table lonely (id int primary key); insert into lonely values (1);
--= INSERT 0 1
--@ on a
begin isolation level repeatable read; select 1;
--: ?column? int4
--> 1
--@ on b
create table friend (id int references lonely); insert into friend values (1);
--= INSERT 0 1
--@ on a
truncate lonely;
--! 0A000 cannot truncate a table referenced in a foreign key constraint
--@ on a
rollback;
--= ROLLBACK
drop table friend;
--= DROP TABLE
--@ on a
begin; create table friend (id int references lonely); insert into friend values (1);
--= INSERT 0 1
--@ on b
truncate lonely;
--? waits
--! 0A000 cannot truncate a table referenced in a foreign key constraint
--@ on a
commit;
--? releases b
--= COMMIT
create sequence s;
--= CREATE SEQUENCE
select nextval('s');
--: nextval int8
--> 1
--@ on a
begin isolation level repeatable read; select 1;
--: ?column? int4
--> 1
--@ on b
alter sequence s restart 100; select nextval('s');
--: nextval int8
--> 100
--@ on a
select nextval('s');
--: nextval int8
--> 101
--@ on a
commit;
--= COMMIT
-- A first statement that waits for DDL goes on with the new definition.
create table w (n int);
--= CREATE TABLE
--@ on b
begin; alter table w add m int default 2;
--= ALTER TABLE
--@ on a
begin isolation level repeatable read;
--= BEGIN
--@ on a
insert into w values (1) returning *;
--? waits
--: n int4|m int4
--> 1|2
--= INSERT 0 1
--@ on b
commit;
--? releases a
--= COMMIT
--@ on a
commit;
--= COMMIT
-- LOCK TABLE covers partitions, unless it says ONLY.
create table p (k int) partition by list (k); create table p1 partition of p for values in (1);
--= CREATE TABLE
--@ on a
begin; lock table only p; select count(*) from pg_locks where relation = 'p1'::regclass;
--: count int8
--> 0
--@ on a
lock table p;
--= LOCK TABLE
--@ on b
insert into p1 values (1);
--? waits
--= INSERT 0 1
--@ on a
commit;
--? releases b
--= COMMIT
