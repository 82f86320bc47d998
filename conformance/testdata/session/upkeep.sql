--@@ details
create table t as select generate_series(1, 3) as a;
--= SELECT 3
create view v as select * from t;
--= CREATE VIEW
lock t;
--! 25P01 LOCK TABLE can only be used in transaction blocks
begin;
--= BEGIN
lock table t, v in share row exclusive mode nowait;
--= LOCK TABLE
lock nothing;
--! 42P01 relation "nothing" does not exist
rollback;
--= ROLLBACK
vacuum t;
--= VACUUM
vacuum (full, analyze) t (a), v;
--= VACUUM
vacuum t (a);
--! 0A000 ANALYZE option must be specified when a column list is provided
vacuum (nothing) t;
--! 42601 unrecognized VACUUM option "nothing"
--! position: 9
vacuum nothing;
--! 42P01 relation "nothing" does not exist
analyze t (b);
--! 42703 column "b" of relation "t" does not exist
analyze (full) t;
--! 42601 unrecognized ANALYZE option "full"
--! position: 10
analyze v;
--= ANALYZE
select 1; vacuum t;
--! 25001 VACUUM cannot run inside a transaction block
begin;
--= BEGIN
analyze t;
--= ANALYZE
vacuum t;
--! 25001 VACUUM cannot run inside a transaction block
rollback;
--= ROLLBACK
checkpoint;
--= CHECKPOINT
select * from t order by a;
--: a int4
--> 1
--> 2
--> 3
