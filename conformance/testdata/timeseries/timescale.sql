-- TimescaleDB's functions, as its manual describes them.
--@@ spec
create table conditions (time timestamptz, device int, temp float8);
select create_hypertable('conditions', 'time');
--! 42883
alter table conditions set (timescaledb.compress);
--! 22023
create extension if not exists timescaledb cascade;
select schema_name, table_name, created from create_hypertable('conditions', 'time', chunk_time_interval => interval '1 day');
--> public|conditions|t
select create_hypertable('conditions', 'time');
--! TS110
select created from create_hypertable('conditions', by_range('time'), if_not_exists => true);
--> f
insert into conditions values (null, 1, 1);
--! 23502
insert into conditions select t, d, d from generate_series(timestamptz '2025-01-01Z', '2025-01-04 23:00Z', '1 hour') t, generate_series(1, 2) d;
--= INSERT 0 192
--@ restart
select show_chunks('conditions', older_than => date '2025-01-03');
--> _timescaledb_internal.conditions_p20250101000000
--> _timescaledb_internal.conditions_p20250102000000
select count(*) from show_chunks('conditions', newer_than => '2025-01-01 12:00Z');
--> 3
select count(*) from show_chunks('conditions', older_than => interval '1 day');
--> 4
select count(*) from show_chunks('conditions', older_than => '500 years');
--> 0
select show_chunks('conditions', older_than => 5);
--! 22023
select hypertable_size('conditions') > 0, hypertable_size('pg_class');
--> t|NULL
-- Tools see one plain table.
select table_schema, table_name from information_schema.tables where table_schema not in ('pg_catalog', 'information_schema');
--> public|conditions
select relname, relkind, relhassubclass from pg_class where oid >= 16384 order by 1;
--> conditions|r|f
--> conditions_time_idx|i|f
select count(*) from pg_namespace where nspname like '\_timescale%';
--> 0
select (select count(*) from pg_inherits), (select count(*) from pg_partitioned_table), (select count(*) from only conditions);
--> 0|0|192
create table _timescaledb_internal.mine (k int);
--! 42501
create table extra partition of conditions default;
--! 42P17
-- Compression's options choose the order of the rows.
alter table conditions set (timescaledb.compress, timescaledb.compress_segmentby = 'device', timescaledb.compress_orderby = 'time DESC');
select pg_get_indexdef(indexrelid) from pg_index where indisclustered;
--> CREATE INDEX conditions_device_time_idx ON public.conditions USING btree (device, "time" DESC)
alter table conditions set (timescaledb.compress_segmentby = 'device); drop table conditions; --');
--! 22023
alter table conditions set (timescaledb.compress_segmentby = 'nonesuch');
--! 42703
alter table conditions set (timescaledb.nonesuch);
--! 22023
select add_compression_policy('conditions', interval '7 days') > 0;
--> t
call add_columnstore_policy('conditions', after => interval '1 day');
--= CALL
-- A roll-up outlives its rows, and a straggler does not replace a frozen bucket.
create materialized view daily with (timescaledb.continuous) as
  select time_bucket('1 day', time) as day, count(*) as readings from conditions group by 1 with no data;
select add_continuous_aggregate_policy('daily', start_offset => interval '1 month', end_offset => null, schedule_interval => interval '1 hour') > 0;
--> t
call refresh_continuous_aggregate('daily', null, '2025-01-02');
--= CALL
call refresh_continuous_aggregate('conditions', null, null);
--! 22023
begin;
select count(*) from drop_chunks('conditions', interval '1 day');
--> 4
rollback;
select drop_chunks('conditions', older_than => timestamptz '2025-01-02 12:00Z');
--> _timescaledb_internal.conditions_p20250101000000
select drop_chunks('conditions', newer_than => date '2025-01-03', older_than => date '2025-01-04');
--> _timescaledb_internal.conditions_p20250103000000
select drop_chunks('conditions');
--! 22023
select drop_chunks('conditions', newer_than => date '2025-01-04', older_than => date '2025-01-03');
--! 22023
insert into conditions values ('2025-01-01 05:00Z', 1, 0), ('2025-01-02 05:00Z', 1, 0);
select day::date, readings from daily order by 1;
--> 2025-01-01|48
--> 2025-01-02|49
--> 2025-01-03|48
--> 2025-01-04|48
select count(*) from drop_chunks('daily', older_than => date '2025-01-02');
--> 0
select min(day)::date from daily;
--> 2025-01-02
select add_retention_policy('conditions', interval '500 years') > 0, add_retention_policy('daily', drop_after => interval '600 years') > 0;
--> t|t
select add_retention_policy('conditions', interval '400 years');
--! 42710
select add_retention_policy('conditions', interval '400 years', if_not_exists => true);
--> -1
select table_name, kind from qserver_jobs order by 1, 2;
--> conditions|retention
--> daily|refresh
--> daily|retention
select remove_retention_policy('conditions');
-->
select remove_retention_policy('conditions');
--! 42704
select add_job('f', interval '1 hour');
--! 0A000
select compress_chunk(c) from show_chunks('conditions') c;
--! 0A000
begin read only;
select drop_chunks('conditions', interval '1 day');
--! 25006
rollback;

-- A table that has rows, and an integer time.
create table "Odd ""one""" ("When's" bigint, site text, unique (site, "When's"));
insert into "Odd ""one""" values (5, 'a'), (150, 'a'), (250, 'b');
select create_hypertable('"Odd ""one"""', by_range('When''s', 100));
--! 0A000
select created from create_hypertable('"Odd ""one"""', by_range('When''s', 100), migrate_data => true);
--> t
select created from add_dimension('"Odd ""one"""', by_hash('site', 2));
--> t
select count(*) from drop_chunks('"Odd ""one"""', 200);
--> 2
select set_chunk_time_interval('"Odd ""one"""', 1000);
-->
insert into "Odd ""one""" values (0, 'a'), (199, 'a'), (300, 'a'), (999, 'a');
select count(*) from show_chunks('"Odd ""one"""');
--> 3
create table keyed (id int primary key, at timestamp);
select create_hypertable('keyed', 'at');
--! 0A000
select show_chunks('keyed');
--! TS001
create table spaced (at timestamp not null, site text);
select created from create_hypertable('spaced', 'at', 'site', 4, chunk_time_interval => 86400000000);
--> t
select indexname from pg_indexes where tablename = 'spaced' order by 1;
--> spaced_at_idx
--> spaced_site_at_idx

-- The form of CREATE TABLE takes the first time.
create table ticks (at timestamptz, received timestamptz, symbol text) with (tsdb.hypertable, tsdb.segmentby = 'symbol', tsdb.orderby = 'at desc');
select reloptions from pg_class where relname = 'ticks';
--> {"auto_partition=7 days",hypertable=true,partition_column=at}
drop table ticks, spaced, conditions cascade;
