create table parent (id int primary key, name text);
--= CREATE TABLE
create table child (id int primary key, parent bigint references parent);
--= CREATE TABLE
insert into parent values (1, 'one'), (2, 'two'), (3, 'three');
--= INSERT 0 3
insert into child values (1, 1), (2, null), (3, 2);
--= INSERT 0 3
--@ details
insert into child values (4, 1), (5, 9), (6, 8);
--! 23503 insert or update on table "child" violates foreign key constraint "child_parent_fkey"
--! detail: Key (parent)=(9) is not present in table "parent".
--@ details
insert into child values (4, 4294967297);
--! 23503 insert or update on table "child" violates foreign key constraint "child_parent_fkey"
--! detail: Key (parent)=(4294967297) is not present in table "parent".
--@ details
update child set parent = 9 where id = 2;
--! 23503 insert or update on table "child" violates foreign key constraint "child_parent_fkey"
--! detail: Key (parent)=(9) is not present in table "parent".
--@ details
delete from parent where id = 2;
--! 23503 update or delete on table "parent" violates foreign key constraint "child_parent_fkey" on table "child"
--! detail: Key (id)=(2) is still referenced from table "child".
--@ details
update parent set id = 7 where id = 1;
--! 23503 update or delete on table "parent" violates foreign key constraint "child_parent_fkey" on table "child"
--! detail: Key (id)=(1) is still referenced from table "child".
update parent set id = id, name = 'same';
--= UPDATE 3
-- The check waits for the end of the statement.
with later as (insert into parent values (4, 'four')) insert into child values (4, 4);
--= INSERT 0 1
with later as (delete from child where parent = 4) delete from parent where id = 4;
--= DELETE 1
insert into child values (1, 99) on conflict do nothing;
--= INSERT 0 0
-- NO ACTION lets another row take over a key, and RESTRICT does not.
update parent set id = id - 1;
--= UPDATE 3
create table firm (parent int references parent on update restrict on delete restrict);
--= CREATE TABLE
insert into firm values (1);
--= INSERT 0 1
--@ details
update parent set id = id - 1 where id < 2;
--! 23503 update or delete on table "parent" violates foreign key constraint "child_parent_fkey" on table "child"
--! detail: Key (id)=(1) is still referenced from table "child".
delete from child;
--= DELETE 3
--@ details
delete from parent;
--! 23503 update or delete on table "parent" violates foreign key constraint "firm_parent_fkey" on table "firm"
--! detail: Key (id)=(1) is still referenced from table "firm".
create table tree (id int primary key, up int references tree on delete cascade on update cascade);
--= CREATE TABLE
insert into tree values (2, 1), (1, null), (3, 2), (4, 3), (5, 5), (6, 1);
--= INSERT 0 6
update tree set id = id + 10 returning *;
--: id int4|up int4
--> 12|1
--> 11|NULL
--> 13|2
--> 14|3
--> 15|5
--> 16|1
--= UPDATE 6
select * from tree order by id;
--: id int4|up int4
--> 11|NULL
--> 12|11
--> 13|12
--> 14|13
--> 15|15
--> 16|11
delete from tree where id in (12, 15) returning id;
--: id int4
--> 12
--> 15
--= DELETE 2
select * from tree order by id;
--: id int4|up int4
--> 11|NULL
--> 16|11
create table pair (a int, b text, unique (b, a));
--= CREATE TABLE
create table loose (x int default 0, y varchar(3) default 'd', foreign key (x, y) references pair (a, b) on delete set null (y) on update cascade);
--= CREATE TABLE
create table tight (x int default 0, y text default 'd', foreign key (x, y) references pair (a, b) match full on delete set default on update set null);
--= CREATE TABLE
insert into pair values (0, 'd'), (1, 'a'), (2, 'b');
--= INSERT 0 3
insert into loose values (1, 'a'), (2, 'b'), (9, null);
--= INSERT 0 3
insert into tight values (1, 'a'), (2, 'b'), (null, null);
--= INSERT 0 3
--@ details
insert into tight values (1, null);
--! 23503 insert or update on table "tight" violates foreign key constraint "tight_x_y_fkey"
--! detail: MATCH FULL does not allow mixing of null and nonnull key values.
--@ details
insert into tight values (1, 'b');
--! 23503 insert or update on table "tight" violates foreign key constraint "tight_x_y_fkey"
--! detail: Key (x, y)=(1, b) is not present in table "pair".
update pair set b = 'long' where a = 1;
--! 22001 value too long for type character varying(3)
update pair set b = 'z' where a = 1;
--= UPDATE 1
delete from pair where a = 2;
--= DELETE 1
--@ details
delete from pair where a = 0;
--! 23503 update or delete on table "pair" violates foreign key constraint "tight_x_y_fkey" on table "tight"
--! detail: Key (a, b)=(0, d) is still referenced from table "tight".
select * from loose order by x;
--: x int4|y varchar
--> 1|z
--> 2|NULL
--> 9|NULL
select * from tight order by x;
--: x int4|y text
--> 0|d
--> NULL|NULL
--> NULL|NULL
create table top (id numeric primary key);
--= CREATE TABLE
create table middle (id int primary key references top on delete cascade on update cascade check (id < 50));
--= CREATE TABLE
create table bottom (id int not null references middle on delete set null on update cascade);
--= CREATE TABLE
insert into top values (1), (1.4), (2);
--= INSERT 0 3
insert into middle values (1), (2);
--= INSERT 0 2
insert into bottom values (2);
--= INSERT 0 1
delete from top where id = 1.4;
--= DELETE 1
update top set id = 3 where id = 2;
--= UPDATE 1
update top set id = 60 where id = 3;
--! 23514 new row for relation "middle" violates check constraint "middle_id_check"
delete from top where id = 3;
--! 23502 null value in column "id" of relation "bottom" violates not-null constraint
select * from middle left join bottom using (id) order by id;
--: id int4
--> 1
--> 3
create table many (id int primary key);
--= CREATE TABLE
create table more (id int references many on delete cascade);
--= CREATE TABLE
insert into many select generate_series(1, 5000);
--= INSERT 0 5000
insert into more select n % 5000 + 1 from generate_series(1, 20000) n;
--= INSERT 0 20000
delete from many where id > 10;
--= DELETE 4990
select count(*) from more;
--: count int8
--> 40
