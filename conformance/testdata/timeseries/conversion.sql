-- ALTER TABLE ... SET converts a table that has rows. It keeps its views, keys, defaults and grants.
--@@ spec
create table sites (name text primary key);
insert into sites values ('east'), ('west');
create table power (id serial, gone int, ts timestamptz, site text references sites, kw float8 check (kw >= 0), primary key (site, ts));
alter table power drop column gone;
create index on power (lower(site));
insert into power (ts, site, kw) values ('2025-03-02 10:00Z', 'east', 1), ('2025-03-01 23:59Z', 'west', 2), ('2025-03-02 00:00Z', 'west', 3);
alter table power add column phase int default 3;
create view total as select sum(kw) as kw from power;
create table notes (site text, ts timestamptz, foreign key (site, ts) references power);
insert into notes values ('east', '2025-03-02 10:00Z');
begin;
alter table power set (auto_partition = 'month');
rollback;
select relkind, reloptions from pg_class where relname = 'power';
--> r|NULL
alter table power set (auto_partition = 'day');
--@ restart
select tableoid::regclass, id, site, phase from power order by id;
--> power_p20250302000000|1|east|3
--> power_p20250301000000|2|west|3
--> power_p20250302000000|3|west|3
select * from total;
--> 6
select id from power where lower(site) = 'east';
--> 1
insert into power (ts, site, kw) values ('2025-03-05Z', 'east', 4) returning id;
--> 4
insert into power (ts, site, kw) values ('2025-03-02 10:00Z', 'east', 4);
--! 23505
insert into power (ts, site, kw) values ('2025-03-02 11:00Z', 'north', 4);
--! 23503
insert into power (ts, site, kw) values ('2025-03-02 11:00Z', 'east', -1);
--! 23514
delete from power where id = 1;
--! 23503
insert into notes values ('west', '2025-03-02 00:00Z');
--= INSERT 0 1
insert into notes values ('west', '2025-03-02 00:01Z');
--! 23503
-- Another unit holds for new partitions, which fit between those that exist.
alter table power set (auto_partition = 'month');
insert into power (ts, site, kw) values ('2025-03-04Z', 'east', 1), ('2025-03-20Z', 'east', 1);
select pg_get_expr(relpartbound, oid) from pg_class where relname in ('power_p20250303000000', 'power_p20250306000000') order by relname;
--> FOR VALUES FROM ('2025-03-03 00:00:00+00') TO ('2025-03-05 00:00:00+00')
--> FOR VALUES FROM ('2025-03-06 00:00:00+00') TO ('2025-04-01 00:00:00+00')
-- The key that the table has makes it an upsert table.
alter table power set (unique_key = 'ts, site');
insert into power (ts, site, kw) values ('2025-03-02 10:00Z', 'east', 9), ('2026-01-01Z', 'east', 1), ('2026-01-01Z', 'east', 2);
select kw from power where site = 'east' and ts in ('2025-03-02 10:00Z', '2026-01-01Z') order by ts;
--> 9
--> 2
alter table power reset (unique_key, auto_partition);
insert into power (ts, site, kw) values ('2025-03-02 10:00Z', 'east', 4);
--! 23505
insert into power (ts, site, kw) values ('2027-01-01Z', 'east', 4);
--! 23514
alter table power set (unique_key = 'id, ts');
--! 42P16

-- A conversion that cannot keep every row changes nothing.
create table log (at timestamp, seen date, what text);
insert into log values ('2025-01-01', '2025-01-01', 'a'), ('2025-01-01', '2025-01-02', 'b'), (null, '2025-01-02', 'c');
alter table log set (auto_partition = 'day', partition_column = 'at');
--! 23514
alter table log set (auto_partition = 'hour', partition_column = 'seen');
--! 22023
alter table log set (auto_partition = 'day', partition_column = 'what');
--! 22023
alter table log set (auto_partition = 'day', partition_column = 'nonesuch');
--! 42703
alter table log set (unique_key = 'seen');
--! 23505
alter table log set (unique_key = 'what');
alter table log set (auto_partition = 'day', partition_column = 'seen');
--! 0A000
select count(*), min(tableoid::regclass::text) from log;
--> 3|log

create table unsure (at timestamp, seen timestamp) with (auto_partition = 'day');
--! 22023 table "unsure" has several time columns to be partitioned by

-- Widths, with no PARTITION BY.
create table shifts (at timestamp) with (auto_partition = '8 hours');
insert into shifts values ('1969-12-31 23:00'), ('2025-01-01 09:00');
select tableoid::regclass from shifts order by at;
--> shifts_p19691231160000
--> shifts_p20250101080000
create table ticks (n smallint) with (auto_partition = 10000, partition_column = 'n');
insert into ticks values (-32768), (-1), (0), (32767);
select pg_get_expr(c.relpartbound, c.oid) from ticks t join pg_class c on c.oid = t.tableoid order by n;
--> FOR VALUES FROM (MINVALUE) TO ('-30000')
--> FOR VALUES FROM ('-10000') TO ('0')
--> FOR VALUES FROM ('0') TO ('10000')
--> FOR VALUES FROM ('30000') TO (MAXVALUE)
create table bad (at timestamp) with (auto_partition = '7');
--! 22023
create table bad (at timestamp) with (auto_partition = '1 month 1 day');
--! 22023
create table bad (at timestamp) with (auto_partition = '-1 day');
--! 22023

-- A table that takes the name of another does not collide with that one's partitions.
alter table shifts rename to old_shifts;
create table shifts (at timestamp) with (auto_partition = '8 hours');
insert into shifts select * from old_shifts;
select count(*) from shifts;
--> 2

-- Retention needs ranges of time, and a length.
alter table log set (retention = '1 day');
--! 22023
alter table ticks set (retention = '1 day');
--! 22023
alter table shifts set (retention = '90');
--! 22023
alter table shifts set (retention = '-1 day');
--! 22023
alter table shifts set (retention = '0 days');
--! 22023
alter table shifts set (retention = 'soon');
--! 22007
alter table shifts set (retention = 'P500Y');
select reloptions from pg_class where relname = 'shifts';
--> {"auto_partition=8 hours","retention=500 years"}
select kind, table_name, owner = current_user, last_error from qserver_jobs;
--> retention|shifts|t|NULL
alter table shifts reset (retention);
select count(*) from qserver_jobs;
--> 0
