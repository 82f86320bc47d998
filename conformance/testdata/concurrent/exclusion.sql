create extension btree_gist;
--= CREATE EXTENSION
create table t (room int, during int4range, exclude using gist (room with =, during with &&));
--= CREATE TABLE
create table late (during int4range, exclude using gist (during with &&) initially deferred);
--= CREATE TABLE
--@ on a
begin; insert into t values (1, '[1,5)');
--= INSERT 0 1
-- Only a clash waits.
--@ on b
insert into t values (1, '[5,9)'), (2, '[1,5)');
--= INSERT 0 2
--@ on b
insert into t values (1, '[0,2)');
--? waits
--! 23P01 conflicting key value violates exclusion constraint "t_room_during_excl"
--@ on a
commit;
--? releases b
--= COMMIT
--@ on a
begin; savepoint s; insert into t values (1, '[10,15)');
--= INSERT 0 1
--@ on b
insert into t values (1, '[14,16)');
--? waits
--= INSERT 0 1
--@ on a
rollback to s;
--? releases b
--= ROLLBACK
--@ on a
insert into t values (3, '[1,9)');
--= INSERT 0 1
--@ on b
insert into t values (3, '[2,3)'), (3, '[20,30)') on conflict do nothing;
--? waits
--= INSERT 0 1
--@ on a
commit;
--? releases b
--= COMMIT
-- A row that another is moving away, or deleting.
--@ on a
begin; update t set during = '[100,101)' where room = 2;
--= UPDATE 1
--@ on b
insert into t values (2, '[2,3)');
--? waits
--= INSERT 0 1
--@ on a
commit;
--? releases b
--= COMMIT
--@ on a
begin; delete from t where room = 2;
--= DELETE 2
--@ on b
insert into t values (2, '[2,4)');
--? waits
--! 23P01 conflicting key value violates exclusion constraint "t_room_during_excl"
--@ on a
rollback;
--? releases b
--= ROLLBACK
--@ on a
begin isolation level repeatable read; select count(*) from t;
--: count int8
--> 7
--@ on b
insert into t values (4, '[1,2)');
--= INSERT 0 1
--@ on a
insert into t values (4, '[1,2)') on conflict do nothing;
--! 40001 could not serialize access due to concurrent update
--@ on a
rollback;
--= ROLLBACK
--@ on a
begin; insert into late values ('[1,5)');
--= INSERT 0 1
--@ on b
begin; insert into late values ('[2,6)');
--= INSERT 0 1
--@ on b
commit;
--? waits
--! 23P01 conflicting key value violates exclusion constraint "late_during_excl"
--@ on a
commit;
--? releases b
--= COMMIT
select * from t;
--: room int4|during int4range
--> 1|[1,5)
--> 1|[5,9)
--> 1|[14,16)
--> 3|[1,9)
--> 3|[20,30)
--> 2|[100,101)
--> 2|[2,3)
--> 4|[1,2)
select * from late;
--: during int4range
--> [1,5)
