create table parent (k int primary key, v int);
--= CREATE TABLE
create table child (k int references parent);
--= CREATE TABLE
create table late (k int references parent deferrable initially deferred);
--= CREATE TABLE
insert into parent select g, 0 from generate_series(1, 5) g;
--= INSERT 0 5

-- A snapshot that still has a parent is told to try again, and not that there is none.
--@ on a
begin isolation level repeatable read; select count(*) from parent;
--: count int8
--> 5
delete from parent where k = 1;
--= DELETE 1
update parent set k = 20 where k = 2;
--= UPDATE 1
--@ on a
savepoint s; insert into child values (1);
--! 40001 could not serialize access due to concurrent update
--@ on a
rollback to s; insert into child values (2);
--! 40001 could not serialize access due to concurrent update
--@ on a
rollback to s; insert into child values (9);
--! 23503 insert or update on table "child" violates foreign key constraint "child_k_fkey"
--@ on a
rollback to s; delete from parent where k = 3; insert into child values (3);
--! 23503 insert or update on table "child" violates foreign key constraint "child_k_fkey"
--@ on a
rollback to s; insert into late values (1);
--= INSERT 0 1
--@ on a
commit;
--! 40001 could not serialize access due to concurrent update

-- The same after a wait. READ COMMITTED finds no parent.
--@ on a
begin; delete from parent where k = 3;
--= DELETE 1
--@ on b
begin isolation level serializable; insert into child values (3);
--? waits
--! 40001 could not serialize access due to concurrent update
--@ on c
insert into child values (3);
--? waits
--! 23503 insert or update on table "child" violates foreign key constraint "child_k_fkey"
--@ on a
commit;
--? releases b c
--= COMMIT
--@ on b
rollback;
--= ROLLBACK

-- An update that gives a key the value that it has does not hold up a child, nor fail its snapshot.
--@ on b
begin isolation level repeatable read; select count(*) from parent;
--: count int8
--> 3
--@ on a
begin; update parent set k = 4, v = 1 where k = 4; update parent set k = k where k = 5;
--= UPDATE 1
insert into child values (4), (5);
--= INSERT 0 2
--@ on a
commit;
--= COMMIT
--@ on b
insert into child values (4), (5);
--= INSERT 0 2
update parent set k = 4, v = 2 where k = 4;
--= UPDATE 1

-- It is an update all the same.
--@ on b
update parent set v = 9 where k = 5;
--! 40001 could not serialize access due to concurrent update
--@ on b
rollback;
--= ROLLBACK
select * from parent order by k;
--: k int4|v int4
--> 4|2
--> 5|0
--> 20|0
