-- DuckDB's scanner sends the first shape, and postgres_fdw the second.
create table part (id int);
--= CREATE TABLE
insert into part values (1);
--= INSERT 0 1
select id from part where ctid between '(0,0)'::tid and '(4294967295,0)'::tid;
--: id int4
--> 1
select id from (select id, ctid from part for update) p;
--: id int4
--> 1
