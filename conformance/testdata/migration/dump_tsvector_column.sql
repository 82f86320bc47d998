-- Pagila has such a column.
create table title (id int, words tsvector not null);
--= CREATE TABLE
insert into title values (1, '''river'':1');
--= INSERT 0 1
select count(*) from title;
--: count int8
--> 1
