-- Row security with what PostgreSQL lacks: upsert tables, INSERT OVERWRITE, ASOF JOIN, hypertables and roll-ups.
--@@ spec
create role ext_ann;
create role ext_owner;
grant create on schema public to public;
set role ext_owner;
create table latest (k int, owner text, v text) with (unique_key = 'k');
insert into latest values (1, 'ext_ann', 'a'), (2, 'boss', 'secret');
grant all on latest to public;
alter table latest enable row level security;
create policy own on latest using (owner = current_user);
create table meter (ts timestamp not null, owner text, kw text) with (hypertable, partition_column = 'ts');
insert into meter values ('2025-01-01 00:10', 'ext_ann', '1'), ('2025-01-01 01:10', 'boss', 'secret'),
  ('2025-03-01 00:10', 'ext_ann', '3');
grant all on meter to public;
create materialized view hourly with (continuous) as select time_bucket('1 hour', ts), count(*) from meter group by 1;
alter table meter enable row level security;
create policy own on meter using (owner = current_user);
alter table meter force row level security;
--! 0A000 row-level security of table "meter" would apply to the owner of roll-up "hourly"
select count(*) from hourly;
--> 3
set role ext_ann;
insert into latest values (1, 'ext_ann', 'b'), (3, 'ext_ann', 'c');
--= INSERT 0 2
insert into latest values (2, 'ext_ann', 'mine');
--! 42501 new row violates row-level security policy (USING expression) for table "latest"
insert into latest values (1, 'boss', 'given');
--! 42501 new row violates row-level security policy for table "latest"
insert into latest values (4, 'boss', 'given');
--! 42501 new row violates row-level security policy for table "latest"
set enable_unique_key_partial_update = on;
insert into latest (k, v) values (1, 'd') returning owner;
--> ext_ann
insert into latest (k, v) values (2, 'd') returning owner;
--! 42501
insert overwrite table latest values (1, 'ext_ann', 'e');
--! 0A000 INSERT OVERWRITE not supported with row-level security
select count(*) from qserver_columns where table_name in ('latest', 'meter');
--> 0
select count(*), max(kw), max(ts) filter (where ts < '2025-02-01') from meter;
--> 2|3|2025-01-01 00:10:00
select kw from (values (timestamp '2025-01-02')) q (ts) asof join meter m on m.ts <= q.ts where kw::int > 0;
--> 1
select distinct on (owner) kw from meter order by owner, ts desc;
--> 3
select date_bin_gapfill('1 hour', ts) as hour, max(kw) from meter
  where ts >= '2025-01-01 03:00' and ts < '2025-01-01 04:00' group by 1 fill method previous seeded;
--> 2025-01-01 03:00:00|1
insert into meter values ('2026-01-01', 'boss', '4');
--! 42501 new row violates row-level security policy for table "meter"
update meter set ts = ts + interval '1 year';
--= UPDATE 2
select * from hourly;
--! 42501
create materialized view mine with (continuous) as select time_bucket('1 day', ts), count(*) from meter group by 1
  with no data;
--! 0A000 this query cannot be a roll-up: row-level security applies to its owner
reset role;
alter materialized view hourly owner to ext_ann;
--! 0A000 row-level security of table "meter" would apply to the owner of roll-up "hourly"
alter role ext_ann bypassrls;
alter materialized view hourly owner to ext_ann;
alter role ext_ann nobypassrls;
select * from hourly;
--! 0A000
select k, v from latest order by k;
--> 1|d
--> 2|secret
--> 3|c
-- A new policy holds at once, and an older snapshot cannot follow it.
create table late (a int);
grant select on late to ext_ann;
--@ on reader
set role ext_ann;
--@ on reader
begin isolation level repeatable read;
--@ on reader
select count(*) from late;
--> 0
alter table late enable row level security;
--@ on reader
select count(*) from late;
--! 40001
--@ on reader
rollback;
-- What rewrites a table keeps the rows that are hidden from its owner, and its policies.
create extension timescaledb;
set role ext_owner;
create table old (ts timestamptz not null, a int, shown bool);
insert into old values ('2025-01-01', 1, true), ('2025-02-01', 2, false);
create policy shown on old using (shown);
alter table old enable row level security, force row level security;
alter table old alter a type bigint using a + 1, add b float8 default random();
create index by_a on old (a);
cluster old using by_a;
select count(*) from create_hypertable('old', 'ts', migrate_data => true);
--> 1
select a from old;
--> 2
reset role;
select a from old order by a;
--> 2
--> 3
