-- A row that moves between partitions is updated, to a foreign key on the whole table.
create table parent (k int primary key) partition by range (k);
--= CREATE TABLE
create table low partition of parent for values from (0) to (10);
--= CREATE TABLE
create table middle partition of parent for values from (10) to (20) partition by list (k);
--= CREATE TABLE
create table middle_all partition of middle default;
--= CREATE TABLE
create table high partition of parent for values from (20) to (30);
--= CREATE TABLE
insert into parent values (1), (2), (3), (4), (5), (11);
--= INSERT 0 6
create table follows (k int references parent on delete restrict on update cascade);
--= CREATE TABLE
create table forgets (k int references parent on delete cascade on update set null);
--= CREATE TABLE
create table holds (k int references parent on delete cascade on update restrict);
--= CREATE TABLE
insert into follows values (1), (2);
--= INSERT 0 2
insert into forgets values (1), (2);
--= INSERT 0 2
insert into holds values (3);
--= INSERT 0 1
update parent set k = case k when 1 then 21 else 7 end where k < 3;
--= UPDATE 2
table follows;
--: k int4
--> 21
--> 7
table forgets;
--: k int4
--> NULL
--> NULL
update parent set k = 23 where k = 3;
--! 23503 update or delete on table "parent" violates foreign key constraint "holds_k_fkey" on table "holds"
merge into parent using (values (21)) s (k) on parent.k = s.k when matched then update set k = 1;
--= MERGE 1
table follows;
--: k int4
--> 7
--> 1

-- To one on its old partition, it is deleted.
create table only_low (k int references low on delete cascade on update restrict);
--= CREATE TABLE
insert into only_low values (4), (5);
--= INSERT 0 2
update parent set k = 24 where k = 4;
--= UPDATE 1
table only_low;
--: k int4
--> 5

create table only_middle (k int references middle);
--= CREATE TABLE
--@ details
update parent set k = 25 where k = 11;
--! 0A000 cannot move tuple across partitions when a non-root ancestor of the source partition is directly referenced in a foreign key
--! detail: A foreign key points to ancestor "middle" but not the root ancestor "parent".
--! hint: Consider defining the foreign key on table "parent".
