--@@ details
create table t (a int);
--= CREATE TABLE
create temp table t (b serial primary key);
--= CREATE TABLE
insert into t default values returning *;
--: b int4
--> 1
--= INSERT 0 1
create view v as select * from t;
--= CREATE VIEW
select * from pg_temp.v;
--: b int4
--> 1
create temp table public.bad (a int);
--! 42P16 cannot create temporary relation in non-temporary schema
--! position: 19
create table bad (a int references t);
--! 42P16 constraints on permanent tables may reference only permanent tables
create table bad (a int) on commit drop;
--! 42P16 ON COMMIT can only be used on temporary tables
create temp table emptied (a int) on commit delete rows;
--= CREATE TABLE
begin;
--= BEGIN
create temp table gone on commit drop as select 1 as a;
--= SELECT 1
insert into emptied select * from gone;
--= INSERT 0 1
select * from emptied;
--: a int4
--> 1
commit;
--= COMMIT
select * from emptied;
--: a int4
select * from gone;
--! 42P01 relation "gone" does not exist
--! position: 15
discard temp;
--= DISCARD TEMP
select * from t;
--: a int4
create temp table again (a int);
--= CREATE TABLE
--@ restart
select * from again;
--! 42P01 relation "again" does not exist
--! position: 15
