-- What TimescaleDB's tutorials and Grafana ask for, beyond the mapping itself.
--@@ spec
create table ticks (at timestamptz not null, symbol text, price float8);
create index on ticks (symbol) with (timescaledb.transaction_per_chunk);
--! 22023
create extension timescaledb;
select created from create_hypertable('ticks', 'at');
--> t
create index on ticks (symbol, at desc) with (timescaledb.transaction_per_chunk, fillfactor = 90);
--= CREATE INDEX
create index on ticks (price) with (timescaledb.nothing);
--! 22023
select candlestick_agg(at, price, 1) from ticks;
--! 42883
create extension timescaledb_toolkit;
--= CREATE EXTENSION
select candlestick_agg(at, price, 1) from ticks;
--! 0A000
create materialized view candles with (timescaledb.continuous) as
  select time_bucket('1 day', at) as day, first(price, at) as open, percentile_agg(price) as prices from ticks group by 1;
alter materialized view candles set (timescaledb.compress, timescaledb.compress_orderby = 'day');
select set_chunk_time_interval('candles', interval '70 days');
-->

-- A query builder finds a roll-up and its columns, as those of a view. A plain materialized view stays out.
create materialized view stale as select 1 as one;
insert into ticks values ('2020-01-01Z', 'a', 1);
select count(*) from drop_chunks('ticks', date '2021-01-01');
--> 1
select table_name, table_type, is_insertable_into from information_schema.tables where table_schema = 'public' order by 1;
--> candles|VIEW|NO
--> ticks|BASE TABLE|YES
select column_name, data_type, is_updatable from information_schema.columns where table_name = 'candles' and ordinal_position < 3 order by ordinal_position;
--> day|timestamp with time zone|NO
--> open|double precision|NO
select table_name, is_updatable, view_definition like '%time_bucket%' from information_schema.views where table_schema = 'public';
--> candles|NO|t
select view_name, table_name from information_schema.view_table_usage where view_schema = 'public';
--> candles|ticks
