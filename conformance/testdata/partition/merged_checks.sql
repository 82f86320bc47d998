-- A partition's own check serves for one that its parent gets later.
create table p (k int) partition by list (k);
--= CREATE TABLE
create table p1 partition of p for values in (1);
--= CREATE TABLE
create table p2 partition of p for values in (20);
--= CREATE TABLE
alter table p1 add constraint small check (k < 10), add constraint other check (k > 0);
--= ALTER TABLE
alter table p1 add constraint unchecked check (k <> 5) not valid;
--= ALTER TABLE
alter table p add constraint small check (k < 10);
--= ALTER TABLE
alter table p add constraint other check (k > 1);
--! 42710 constraint "other" for relation "p1" already exists
alter table p add constraint unchecked check (k <> 5);
--! 42P17 constraint "unchecked" conflicts with NOT VALID constraint on relation "p1"
insert into p values (20);
--! 23514 new row for relation "p2" violates check constraint "small"
alter table p1 drop constraint small;
--! 42P16 cannot drop inherited constraint "small" of relation "p1"
alter table p drop constraint small;
--= ALTER TABLE
select conrelid::regclass, conname from pg_constraint where conrelid in ('p'::regclass, 'p1'::regclass, 'p2'::regclass) order by 2;
--: conrelid 2205|conname name
--> p1|other
--> p1|unchecked
