-- CLUSTER puts a table in the order of an index. REINDEX computes the expressions of indexes again.
create table t (a int, b text, c int);
--= CREATE TABLE
create table u (a int primary key);
--= CREATE TABLE
insert into t values (3, 'b', 1), (null, 'C', 2), (1, 'a', 3), (2, 'D', 4);
--= INSERT 0 4
create view v as select * from t;
--= CREATE VIEW
create materialized view m as select * from t;
--= SELECT 4
create index mi on m (b);
--= CREATE INDEX
create sequence s;
--= CREATE SEQUENCE
create index ti on t (a);
--= CREATE INDEX
create index td on t (a desc);
--= CREATE INDEX
create index th on t using hash (a);
--= CREATE INDEX
create index tp on t (a) where a > 0;
--= CREATE INDEX
create index te on t (lower(b));
--= CREATE INDEX
cluster t;
--! 42704 there is no previously clustered index for table "t"
cluster nope;
--! 42P01 relation "nope" does not exist
cluster t using nope;
--! 42704 index "nope" for table "t" does not exist
cluster t using u_pkey;
--! 42809 "u_pkey" is not an index for table "t"
cluster t using u;
--! 42809 "u" is not an index
cluster t using th;
--! 0A000 cannot cluster on index "th" because access method does not support clustering
cluster t using tp;
--! 0A000 cannot cluster on partial index "tp"
cluster v;
--! 42809 "v" is not a table or materialized view
cluster s;
--! 42809 "s" is not a table or materialized view
cluster ti;
--! 42809 "ti" is not a table or materialized view
cluster (foo) t;
--! 42601 unrecognized CLUSTER option "foo"
cluster (verbose 3) t;
--! 42601 verbose requires a Boolean value
cluster pg_class;
--! 42704 there is no previously clustered index for table "pg_class"
cluster t using ti;
--= CLUSTER
--@ ordered
select * from t;
--: a int4|b text|c int4
--> 1|a|3
--> 2|D|4
--> 3|b|1
--> NULL|C|2
select array_agg(c) from t;
--: array_agg _int4
--> {3,4,1,2}
--@ ordered
select * from t limit 2;
--: a int4|b text|c int4
--> 1|a|3
--> 2|D|4
insert into t values (0, 'E', 5);
--= INSERT 0 1
delete from t where c = 4;
--= DELETE 1
--@ ordered
select * from t;
--: a int4|b text|c int4
--> 1|a|3
--> 3|b|1
--> NULL|C|2
--> 0|E|5
cluster t;
--= CLUSTER
--@ ordered
select * from t;
--: a int4|b text|c int4
--> 0|E|5
--> 1|a|3
--> 3|b|1
--> NULL|C|2
cluster t using td;
--= CLUSTER
--@ ordered
select * from t;
--: a int4|b text|c int4
--> NULL|C|2
--> 3|b|1
--> 1|a|3
--> 0|E|5
cluster te on t;
--= CLUSTER
--@ restart
--@ ordered
select * from t;
--: a int4|b text|c int4
--> 1|a|3
--> 3|b|1
--> NULL|C|2
--> 0|E|5
cluster (verbose) m using mi;
--= CLUSTER
--@ ordered
select * from m;
--: a int4|b text|c int4
--> NULL|C|2
--> 2|D|4
--> 1|a|3
--> 3|b|1
select indexrelid::regclass::text from pg_index where indisclustered order by 1;
--: indexrelid text
--> mi
--> te
-- It sees the transaction's own rows, and is undone with it.
begin;
--= BEGIN
insert into t values (-1, 'f', 6);
--= INSERT 0 1
cluster t using ti;
--= CLUSTER
update t set c = 0 where a = 3;
--= UPDATE 1
select array_agg(a) from t where c > 0;
--: array_agg _int4
--> {-1,0,1,NULL}
rollback;
--= ROLLBACK
--@ ordered
select * from t;
--: a int4|b text|c int4
--> 1|a|3
--> 3|b|1
--> NULL|C|2
--> 0|E|5
begin;
--= BEGIN
insert into t values (-1, 'f', 6);
--= INSERT 0 1
cluster t using ti;
--= CLUSTER
commit;
--= COMMIT
--@ ordered
select * from t;
--: a int4|b text|c int4
--> -1|f|6
--> 0|E|5
--> 1|a|3
--> 3|b|1
--> NULL|C|2
cluster;
--= CLUSTER
begin;
--= BEGIN
cluster;
--! 25001 CLUSTER cannot run inside a transaction block
rollback;
--= ROLLBACK
alter table t cluster on nope;
--! 42704 index "nope" for table "t" does not exist
alter table t cluster on u_pkey;
--! 42809 "u_pkey" is not an index for table "t"
alter table t cluster on th;
--! 0A000 cannot cluster on index "th" because access method does not support clustering
alter table t cluster on tp;
--! 0A000 cannot cluster on partial index "tp"
alter table v cluster on ti;
--! 42809 ALTER action CLUSTER ON cannot be performed on relation "v"
alter table v set without cluster;
--! 42809 ALTER action SET WITHOUT CLUSTER cannot be performed on relation "v"
alter table ti set without cluster;
--! 42809 ALTER action SET WITHOUT CLUSTER cannot be performed on relation "ti"
alter table t set without cluster, cluster on te;
--= ALTER TABLE
alter materialized view m set without cluster;
--= ALTER MATERIALIZED VIEW
create table copied (like t including all);
--= CREATE TABLE
select indexrelid::regclass::text from pg_index where indisclustered order by 1;
--: indexrelid text
--> te
drop index te;
--= DROP INDEX
cluster t;
--! 42704 there is no previously clustered index for table "t"
-- A partitioned table is clustered by clustering its partitions.
create table p (a int, b int) partition by range (a);
--= CREATE TABLE
create table p1 partition of p for values from (0) to (10);
--= CREATE TABLE
create table p2 partition of p for values from (10) to (20);
--= CREATE TABLE
create index pi on p (b);
--= CREATE INDEX
insert into p values (1, 9), (2, 8), (11, 7), (12, 6);
--= INSERT 0 4
cluster p;
--! 42704 there is no previously clustered index for table "p"
cluster p using pi;
--= CLUSTER
--@ ordered
select * from p2;
--: a int4|b int4
--> 12|6
--> 11|7
select indexrelid::regclass::text from pg_index where indisclustered order by 1;
--: indexrelid text
--> p1_b_idx
--> p2_b_idx
begin;
--= BEGIN
cluster p using pi;
--! 25001 CLUSTER cannot run inside a transaction block
rollback;
--= ROLLBACK
alter table p cluster on pi;
--! 0A000 cannot mark index clustered in partitioned table
alter table p set without cluster;
--! 0A000 cannot mark index clustered in partitioned table
reindex table t;
--= REINDEX
reindex index ti;
--= REINDEX
reindex index t;
--! 42809 "t" is not an index
reindex table ti;
--! 42809 "ti" is not a table or materialized view
reindex table v;
--! 42809 "v" is not a table or materialized view
reindex table nope;
--! 42P01 relation "nope" does not exist
reindex schema public;
--= REINDEX
reindex schema nope;
--! 3F000 schema "nope" does not exist
reindex database;
--= REINDEX
reindex database other;
--! 0A000 can only reindex the currently open database
reindex system;
--= REINDEX
reindex system concurrently;
--! 0A000 cannot reindex system catalogs concurrently
reindex table p;
--= REINDEX
reindex index pi;
--= REINDEX
reindex table pg_class;
--= REINDEX
reindex (foo) table t;
--! 42601 unrecognized REINDEX option "foo"
reindex (concurrently, verbose false) table t;
--= REINDEX
reindex (tablespace x) table t;
--! 42704 tablespace "x" does not exist
begin;
--= BEGIN
reindex table t;
--= REINDEX
reindex table concurrently t;
--! 25001 REINDEX CONCURRENTLY cannot run inside a transaction block
rollback;
--= ROLLBACK
begin;
--= BEGIN
reindex schema public;
--! 25001 REINDEX SCHEMA cannot run inside a transaction block
rollback;
--= ROLLBACK
begin;
--= BEGIN
reindex table p;
--! 25001 REINDEX TABLE cannot run inside a transaction block
rollback;
--= ROLLBACK
create function bucket(n int) returns int immutable language sql return n;
--= CREATE FUNCTION
create unique index on u (bucket(a));
--= CREATE INDEX
insert into u values (1), (2);
--= INSERT 0 2
create or replace function bucket(n int) returns int immutable language sql return n / 10;
--= CREATE FUNCTION
--@ restart
reindex table u;
--! 23505 could not create unique index "u_bucket_idx"
