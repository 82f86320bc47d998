-- A dump of data alone may have a child's rows before its parent's.
create table shop (id int primary key);
--= CREATE TABLE
create table buyer (id int, shop int references shop);
--= CREATE TABLE
alter table buyer disable trigger all;
--= ALTER TABLE
insert into buyer values (1, 1);
--= INSERT 0 1
alter table buyer enable trigger all;
--= ALTER TABLE
insert into shop values (1);
--= INSERT 0 1
select count(*) from buyer;
--: count int8
--> 1
