-- A roll-up as an object: DDL, privileges, and the table of frozen buckets as a dump restores it.
--@@ spec
create table t (ts timestamp, device int, v int, spare int);
insert into t values ('2025-01-01 00:00', 1, 1), ('2025-01-01 01:00', 1, 2), ('2025-01-02 00:00', 2, 4);
create materialized view hourly (hour, device, total) with (continuous) as select time_bucket('1 hour', ts), device, sum(v) from t group by 1, 2;
--= SELECT 3
create materialized view daily with (continuous) as select time_bucket('1 day', hour) as day, sum(total) as total from hourly group by 1;
create materialized view sums with (continuous) as select sum(v) from t group by time_bucket('1 day', ts);
select relname, relkind, relispopulated from pg_class where relnamespace not in ('pg_catalog'::regnamespace, 'information_schema'::regnamespace) order by 1;
--> daily|m|t
--> hourly|m|t
--> sums|m|t
--> t|r|t
insert into hourly values ('2025-01-01', 1, 1);
--! 42809
select * from hourly for update;
--! 42809
create index on hourly (device, hour);
create index on hourly ((total * 2));
create index on sums (sum);
create unique index on hourly (hour, device);
--! 0A000
alter materialized view hourly set (timescaledb.materialized_only = false);
alter materialized view hourly reset (timescaledb.materialized_only);
alter materialized view hourly set (timescaledb.continuous = false);
--! 0A000
refresh materialized view hourly with no data;
--! 0A000
insert into t values ('2025-01-01 00:30', 1, 8);
refresh materialized view concurrently hourly;
select hour, total from hourly where device = 1 and total * 2 = 18;
--> 2025-01-01 00:00:00|9
alter table t rename ts to at;
alter table t drop spare;
alter table t rename to readings;
alter materialized view hourly rename total to amount;
update readings set at = '2025-01-02 00:30' where v = 8;
select * from daily order by 1;
--> 2025-01-01 00:00:00|3
--> 2025-01-02 00:00:00|12
select * from sums order by 1;
--> 3
--> 12
alter table readings alter at type timestamptz;
--! 0A000
drop materialized view hourly;
--! 2BP01
drop table readings;
--! 2BP01

-- A reader needs SELECT on the roll-up alone, and a writer nothing but its table. The owner must be able to read that.
create role rollup_reader;
create role rollup_owner;
grant select on daily to rollup_reader;
grant update on readings to rollup_reader;
set role rollup_reader;
update readings set v = 1;
select sum(total) from daily;
--> 4
select * from hourly;
--! 42501
refresh materialized view daily;
--! 42501
reset role;
alter materialized view sums owner to rollup_owner;
select * from sums;
--! 42501
alter materialized view sums owner to current_user;
drop owned by rollup_reader;
drop role rollup_reader, rollup_owner;

-- Frozen buckets take the place of whatever the source has, here and in the roll-ups above.
refresh materialized view hourly;
refresh materialized view daily;
create table wrong (hour timestamp, _bucket timestamp, _through timestamp) with (frozen_buckets_of = 'hourly');
--! 42P16
create table wrong () with (frozen_buckets_of = 'readings');
--! 42P01
create table _hourly_frozen (hour timestamp, device int, total bigint, _bucket timestamp, _through timestamp) with (frozen_buckets_of = 'hourly');
insert into _hourly_frozen values ('2025-01-01 00:00', 7, 100, '2025-01-01 00:00', null), (null, null, null, '2024-12-01', '2025-01-01 05:00');
insert into readings values ('2025-01-01 03:00', 1, 1000), ('2025-01-01 06:00', 1, 20);
select * from hourly order by 1, 2 desc;
--> 2025-01-01 00:00:00|7|100
--> 2025-01-01 06:00:00|1|20
--> 2025-01-02 00:00:00|2|1
--> 2025-01-02 00:00:00|1|1
refresh materialized view hourly;
select * from daily order by 1;
--> 2025-01-01 00:00:00|120
--> 2025-01-02 00:00:00|2
refresh materialized view daily;
select table_name from information_schema.tables where table_schema = 'public' and table_type = 'BASE TABLE'
  union all select tablename from pg_tables where schemaname = 'public'
  union all select relname from pg_class where relkind = 'r' and relnamespace = 'public'::regnamespace and pg_table_is_visible(oid);
--> readings
--> readings
--> readings
alter table _hourly_frozen add extra int;
--! 42P16
alter table _hourly_frozen drop _through;
--! 42P16
create schema moved;
alter table _hourly_frozen set schema moved;
--! 42P16
alter materialized view hourly set schema moved;
alter materialized view moved.hourly rename to renamed;
--@ restart
select reloptions from pg_class where oid = 'moved._hourly_frozen'::regclass;
--> {frozen_buckets_of=renamed}
begin;
drop table moved._hourly_frozen;
select * from daily order by 1;
--> 2025-01-01 00:00:00|1022
--> 2025-01-02 00:00:00|2
rollback;
drop materialized view daily, moved.renamed;
drop schema moved;
delete from readings where v = 1000;
drop table readings cascade;
select count(*) from pg_class where relnamespace = 'public'::regnamespace;
--> 0
