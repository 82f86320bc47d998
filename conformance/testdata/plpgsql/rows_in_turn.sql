-- A volatile function in RETURNING or in a check finds the rows that its statement has written so far, and no later one.
create table seats (id int primary key, class int);
--= CREATE TABLE
create function taken(wanted int) returns bigint language plpgsql as $$ begin return (select count(*) from seats where class = wanted); end $$;
--= CREATE FUNCTION
create function taken_before(wanted int) returns bigint stable language plpgsql as $$ begin return (select count(*) from seats where class = wanted); end $$;
--= CREATE FUNCTION
create function taken_sql(wanted int) returns bigint language sql as 'select count(*) from seats where class = wanted';
--= CREATE FUNCTION
insert into seats select i, 1 from generate_series(1, 3) i returning id, taken(1), taken_before(1), taken_sql(1);
--: id int4|taken int8|taken_before int8|taken_sql int8
--> 1|1|0|1
--> 2|2|0|2
--> 3|3|0|3
--= INSERT 0 3
update seats set class = 2 returning id, taken(1), taken(2);
--: id int4|taken int8|taken int8
--> 1|2|1
--> 2|1|2
--> 3|0|3
--= UPDATE 3
insert into seats values (3, 1), (4, 1), (5, 1) on conflict do nothing returning id, taken(1);
--: id int4|taken int8
--> 4|1
--> 5|2
--= INSERT 0 2
merge into seats using generate_series(6, 7) i on id = i when not matched then insert values (i, 3) returning taken(3);
--: taken int8
--> 1
--> 2
--= MERGE 2
with gone as (delete from seats where class = 2 returning taken(2) as remaining) select * from gone limit 1;
--: remaining int8
--> 2
select count(*) from seats;
--: count int8
--> 4
with gone as (delete from seats where class = 3 returning taken(3)) select 1;
--: ?column? int4
--> 1
select count(*) from seats;
--: count int8
--> 2
delete from seats returning id, taken(1);
--: id int4|taken int8
--> 4|1
--> 5|0
--= DELETE 2
alter table seats add check (taken(class) < 2);
--= ALTER TABLE
insert into seats values (1, 1), (2, 1), (3, 1);
--! 23514 new row for relation "seats" violates check constraint "seats_class_check"
insert into seats select i, i from generate_series(1, 4) i;
--= INSERT 0 4
update seats set class = 9;
--! 23514 new row for relation "seats" violates check constraint "seats_class_check"
insert into seats values (5, 1), (6, 1) on conflict do nothing;
--! 23514 new row for relation "seats" violates check constraint "seats_class_check"
select * from seats order by id;
--: id int4|class int4
--> 1|1
--> 2|2
--> 3|3
--> 4|4
create table parted (class int) partition by list (class);
--= CREATE TABLE
create table parted_1 partition of parted for values in (1);
--= CREATE TABLE
create function has_room() returns bool language plpgsql as $$ begin return (select count(*) < 2 from parted); end $$;
--= CREATE FUNCTION
alter table parted_1 add check (has_room());
--= ALTER TABLE
insert into parted values (1), (1), (1);
--! 23514 new row for relation "parted_1" violates check constraint "parted_1_check"
insert into parted values (1), (1);
--= INSERT 0 2
