-- A snapshot keeps its own definitions and rows through others' DDL. PostgreSQL would make that DDL wait
-- for a reader, so the answers are those that the reader would have had meanwhile.
--@@ spec
create table t (id int primary key, v varchar(10));
insert into t values (1, '10'), (2, '20'), (3, '30');
create table archive (id int, v text);
-- A change of type.
--@ on a
begin isolation level repeatable read; select count(*) from t;
--> 3
--@ on b
alter table t alter v type int using v::int + 1;
--@ on a
insert into archive select * from t;
--= INSERT 0 3
--@ on a
select v, pg_typeof(v) from t where id = 2;
--> 20|character varying
--@ on a
commit; select v, pg_typeof(v) from t where id = 2;
--> 21|integer
-- TRUNCATE and a reload, for a table that the snapshot has not read yet, and after a compaction.
--@ on a
begin isolation level repeatable read; select 1;
--> 1
--@ on b
truncate t; insert into t values (7, 70);
--@ on b
vacuum t;
--@ on a
select id from t order by id;
--> 1
--> 2
--> 3
--@ on a
update t set v = 0 where id = 1;
--! 40001
--@ on a
rollback;
-- Columns come, go and are renamed.
--@ on a
begin isolation level serializable; select 1;
--> 1
--@ on b
alter table t add r float8 default random(), drop v; alter table t rename id to key;
--@ on a
select * from t;
--: id int4|v int4
--> 7|70
--@ on a
commit;
-- Tables are swapped by rename, and the old one is dropped.
create table live as select 'old' as age;
create view ages as select age from live;
--@ on a
begin isolation level repeatable read; prepare q as select * from live; execute q;
--> old
--@ on b
create table staged as select 'new' as age; drop view ages; alter table live rename to gone; alter table staged rename to live; drop table gone;
--@ on a
execute q;
--> old
--@ on a
select * from ages;
--> old
--@ on a
copy live to stdout;
--> old
--@ on a
create table kept as select * from live;
--@ on a
commit; execute q;
--> new
select * from kept;
--> old
-- Partitions are dropped, detached and attached, and rows move out of the default.
create table p (k int) partition by list (k) (partition one values in (1), partition two values in (2), partition default);
insert into p values (1), (2), (3);
create table four as select 4 as k;
--@ on a
begin isolation level repeatable read; select 1;
--> 1
--@ on b
drop table p_one; alter table p detach partition p_two; alter table p add partition three values in (3); alter table p attach partition four for values in (4);
--@ on a
select k, tableoid::regclass from p order by k;
--> 1|p_one
--> 2|p_two
--> 3|p_default
--@ on a
select k from p where k = 3;
--> 3
--@ on a
insert into p values (2);
--! 40001
--@ on a
rollback;
-- Views, functions, types and materialized views.
create function answer() returns int language sql return 1;
create view shown as select 1 as n;
create materialized view stored as select * from shown;
create type mood as enum ('sad');
--@ on a
begin isolation level repeatable read; select 1;
--> 1
--@ on b
create or replace function answer() returns int language sql return 2; create or replace view shown as select 2 as n;
--@ on b
refresh materialized view stored; alter type mood rename value 'sad' to 'glad';
--@ on a
select answer(), (table shown), (table stored), enum_first(null::mood);
--> 1|1|1|sad
--@ on a
commit;
-- The catalogs, and the functions that describe objects.
create table described (a varchar(10) default 'x');
--@ on a
begin isolation level repeatable read; select 1;
--> 1
--@ on b
create temp table scratch (n int); create table later (n int); alter table described alter a type varchar(20), add b int; drop view shown cascade;
--@ on a
select relname from pg_class where relname in ('scratch', 'later', 'shown') order by 1;
--> shown
--@ on a
select attname, format_type(atttypid, atttypmod) from pg_attribute where attrelid = 'described'::regclass and attnum > 0;
--> a|character varying(10)
--@ on a
select to_regclass('later'), pg_get_viewdef('shown') is not null, count(*) from information_schema.columns where table_name = 'described';
--> NULL|t|1
-- What is newer than the snapshot is 40001, and what never existed is not.
--@ on a
savepoint s; select * from later;
--! 40001
--@ on a
rollback to s; select b from described;
--! 40001
--@ on a
rollback to s; copy later to stdout;
--! 40001
--@ on a
rollback to s; create table copied as select * from later;
--! 40001
--@ on a
rollback to s; select * from never;
--! 42P01
-- So is a write to what has changed, and DDL on it, beneath it or under its name.
--@ on a
rollback to s; insert into described values ('y');
--! 40001
--@ on a
rollback to s; alter table described add c int;
--! 40001
--@ on a
rollback to s; drop table later;
--! 40001
--@ on a
rollback to s; create view over_later as select * from later;
--! 40001
--@ on a
rollback to s; create table shown (n int);
--! 40001
--@ on a
rollback to s; create table later (n int);
--! 42P07
-- The transaction's own DDL is laid over its snapshot.
--@ on a
rollback to s; create table own (n int); insert into own values (1); alter table kept add n int default 5;
--@ on a
select * from own, kept, shown;
--> 1|old|5|2
--@ on a
commit;
select * from own, kept;
--> 1|old|5
-- A column cannot be dropped from beneath a view that only the snapshot still has.
create view of_kept as select n from kept;
--@ on a
begin isolation level repeatable read; select 1;
--> 1
--@ on b
drop view of_kept;
--@ on a
alter table kept drop n;
--! 40001
--@ on a
rollback;
-- A rewrite would bring newer rows into the snapshot.
--@ on a
begin isolation level repeatable read; select 1;
--> 1
--@ on b
insert into own values (2);
--@ on a
alter table own alter n type text;
--! 40001
--@ on a
rollback;
-- Under SERIALIZABLE, a writer fails if a table that it read has been swapped.
--@ on a
begin isolation level serializable; select * from live;
--> new
--@ on b
alter table live rename to former; create table live (age text);
--@ on a
insert into own values (3);
--@ on a
commit;
--! 40001
-- ACCESS SHARE needs no wait once there is a snapshot, and goes by its names.
--@ on a
begin isolation level repeatable read; select 1;
--> 1
--@ on b
drop table former; begin; alter table own add m int;
--@ on a
lock table former, own, kept in access share mode nowait;
--= LOCK TABLE
--@ on b
drop table kept;
--? waits
--@ on a
commit;
--? releases b
--@ on b
commit;
-- Writers of an AUTO table share a partition that is newer than the snapshot of one.
create table auto (k int, n int, primary key (k, n)) auto partition by list (k) ();
--@ on a
begin isolation level repeatable read; select count(*) from auto;
--> 0
--@ on b
insert into auto values (1, 1), (2, 1);
--@ on a
insert into auto values (1, 2);
--= INSERT 0 1
--@ on a
update auto set n = 3 returning *;
--> 1|3
--@ on a
insert overwrite table auto values (1, 9);
--! 40001
--@ on a
rollback;
-- TRUNCATE takes in a partition that was made while it waited.
--@ on a
begin; insert into auto values (3, 1);
--@ on b
truncate auto;
--? waits
--@ on a
commit;
--? releases b
select count(*) from auto;
--> 0
-- A grant does not open a column that was dropped before it.
create role snapshot_reader;
create table people (name text, pay int);
insert into people values ('ann', 10);
--@ on a
set role snapshot_reader; begin isolation level repeatable read; select 1;
--> 1
--@ on b
alter table people drop pay; grant select on people to snapshot_reader;
--@ on a
select * from people;
--! 42501
--@ on a
rollback; begin isolation level repeatable read; select 1;
--> 1
--@ on b
drop table people;
--@ on a
select * from people;
--> ann
--@ on a
rollback; reset role;
drop role snapshot_reader;
