--@@ details
create table t (a int);
create temp table t (b serial primary key);
insert into t default values returning *;
create view v as select * from t;
select * from pg_temp.v;
create temp table public.bad (a int);
create table bad (a int references t);
create table bad (a int) on commit drop;
create temp table emptied (a int) on commit delete rows;
begin;
create temp table gone on commit drop as select 1 as a;
insert into emptied select * from gone;
select * from emptied;
commit;
select * from emptied;
select * from gone;
discard temp;
select * from t;
create temp table again (a int);
--@ restart
select * from again;
