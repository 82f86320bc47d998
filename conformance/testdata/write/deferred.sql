-- Foreign keys that are checked at commit.
create table parent (id int primary key);
--= CREATE TABLE
create table child (id int constraint late references parent deferrable initially deferred, other int, constraint early foreign key (other) references parent on delete cascade deferrable);
--= CREATE TABLE
insert into child values (1, null);
--! 23503 insert or update on table "child" violates foreign key constraint "late"
begin;
--= BEGIN
insert into child values (1, null);
--= INSERT 0 1
insert into parent values (1), (2);
--= INSERT 0 2
delete from parent where id = 1;
--= DELETE 1
insert into parent values (1);
--= INSERT 0 1
commit;
--= COMMIT
begin;
--= BEGIN
insert into child values (7, null);
--= INSERT 0 1
commit;
--! 23503 insert or update on table "child" violates foreign key constraint "late"
begin;
--= BEGIN
savepoint before;
--= SAVEPOINT
insert into child values (7, null);
--= INSERT 0 1
set constraints late immediate;
--! 23503 insert or update on table "child" violates foreign key constraint "late"
rollback to before;
--= ROLLBACK
insert into child values (8, null);
--= INSERT 0 1
update child set id = 2 where id = 8;
--= UPDATE 1
set constraints all deferred;
--= SET CONSTRAINTS
insert into child values (null, 3);
--= INSERT 0 1
alter table parent add column note text;
--= ALTER TABLE
insert into parent values (3);
--= INSERT 0 1
commit;
--= COMMIT
begin;
--= BEGIN
insert into child values (null, 4);
--! 23503 insert or update on table "child" violates foreign key constraint "early"
rollback;
--= ROLLBACK
begin;
--= BEGIN
set constraints early deferred;
--= SET CONSTRAINTS
delete from parent where id = 3;
--= DELETE 1
select * from child order by 1;
--: id int4|other int4
--> 1|NULL
--> 2|NULL
delete from parent where id = 2;
--= DELETE 1
commit;
--! 23503 update or delete on table "parent" violates foreign key constraint "late" on table "child"
select * from child order by 1, 2;
--: id int4|other int4
--> 1|NULL
--> 2|NULL
--> NULL|3
set constraints nope deferred;
--! 42704 constraint "nope" does not exist
set constraints parent_pkey deferred;
--! 42809 constraint "parent_pkey" is not deferrable
