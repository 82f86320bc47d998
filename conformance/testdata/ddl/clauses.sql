set temp_tablespaces = nope;
--! 42704 tablespace "nope" does not exist

set temp_tablespaces = pg_default, '';
--= SET

set temp_tablespaces = pg_global;
--= SET

set track_activities = off;
--= SET

select query, state from pg_stat_activity where pid = pg_backend_pid();
--: query text|state text
--> |disabled

reset all;
--= RESET

create table t (a int, b text, c json);
--= CREATE TABLE

create table t1 (a int storage extended);
--! 0A000 column data type integer can only have storage PLAIN

create table t1b (a int compression pglz);
--! 0A000 column data type integer does not support compression

create table t1c (a text compression nope);
--! 22023 invalid compression method "nope"

create table t1d (a text storage nope);
--! 22023 invalid storage type "nope"

create table t8 (a int, check (a > 0) no inherit) partition by list (a);
--! 42P16 cannot add NO INHERIT constraint to partitioned table "t8"

create table t15 (a int primary key not deferrable initially deferred);
--! 42601 constraint declared INITIALLY DEFERRED must be DEFERRABLE

create table t16 (a int primary key, b int references t16 deferrable not deferrable);
--! 42601 multiple DEFERRABLE/NOT DEFERRABLE clauses not allowed

create table t17 (a int primary key, b int references t17 initially immediate initially deferred);
--! 42601 multiple INITIALLY IMMEDIATE/DEFERRED clauses not allowed

create table t18 (a int primary key, b int references t18 not deferrable initially deferred);
--! 42601 constraint declared INITIALLY DEFERRED must be DEFERRABLE

create index on t (a collate "C");
--! 42804 collations are not supported by type integer

create index i1 on t (b collate "C");
--= CREATE INDEX

select pg_get_indexdef('i1'::regclass);
--: pg_get_indexdef text
--> CREATE INDEX i1 ON public.t USING btree (b COLLATE "C")

create unique index on t (a text_ops);
--! 42804 operator class "text_ops" does not accept data type integer

create unique index on t (a nope_ops);
--! 42704 operator class "nope_ops" does not exist for access method "btree"

create unique index on t (b varchar_pattern_ops);
--= CREATE INDEX

create unique index on t ((c -> 'a'));
--! 42704 data type json has no default operator class for access method "btree"

--@ spec
create unique index on t (b bpchar_ops);
--! 0A000

create index on t (a);
--= CREATE INDEX

begin;
--= BEGIN

create index concurrently on t (a);
--! 25001 CREATE INDEX CONCURRENTLY cannot run inside a transaction block

rollback;
--= ROLLBACK

begin;
--= BEGIN

drop index concurrently i1;
--! 25001 DROP INDEX CONCURRENTLY cannot run inside a transaction block

rollback;
--= ROLLBACK

drop index concurrently i1, t_a_idx;
--! 0A000 DROP INDEX CONCURRENTLY does not support dropping multiple objects

drop index concurrently i1 cascade;
--! 0A000 DROP INDEX CONCURRENTLY does not support CASCADE

create table p (a int) partition by range (a);
--= CREATE TABLE

create table p1 partition of p for values from (1) to (2);
--= CREATE TABLE

create index concurrently on p (a);
--! 0A000 cannot create index on partitioned table "p" concurrently

create index concurrently i2 on t (a);
--= CREATE INDEX

drop index concurrently i2;
--= DROP INDEX

alter table t alter a set storage extended;
--! 0A000 column data type integer can only have storage PLAIN

alter table t alter a set compression pglz;
--! 0A000 column data type integer does not support compression

create table t2 (a int) with (fillfactor = 5);
--! 22023 value 5 out of bounds for option "fillfactor"

create table t2 (a int) with (fillfactor = 'x');
--! 22023 invalid value for integer option "fillfactor": x

create table t2 (a int) with (fillfactor);
--! 22023 invalid value for integer option "fillfactor": true

create table t2 (a int) with (autovacuum_nope = 1);
--! 22023 unrecognized parameter "autovacuum_nope"

create table t2 (a int) with (vacuum_truncate = maybe);
--! 22023 invalid value for boolean option "vacuum_truncate": maybe

create table t2 (a text) with (fillfactor = '70', autovacuum_enabled, toast.vacuum_index_cleanup = auto, autovacuum_vacuum_scale_factor = 0.1);
--= CREATE TABLE

create index on t (a) with (fillfactor = 101);
--! 22023 value 101 out of bounds for option "fillfactor"

create index on t using hash (a, b);
--! 0A000 access method "hash" does not support multicolumn indexes

create index on t using brin (a) include (b);
--! 0A000 access method "brin" does not support included columns

alter table t alter a set statistics -5;
--! 22023 statistics target -5 is too low

alter table t alter a set (nope = 1);
--! 22023 unrecognized parameter "nope"

alter table t alter a set (n_distinct = -0.5);
--= ALTER TABLE
