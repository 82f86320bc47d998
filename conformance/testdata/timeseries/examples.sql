-- SEEDED, a method for each column, ASOF JOIN, roll-ups and the new aggregates.
--@@ spec
create table power (ts timestamp not null, site text, kw float8);
insert into power values ('2025-03-01 00:00', 'east', 0), ('2025-03-01 04:00', 'east', 40), ('2025-03-01 01:00', 'west', 7);
select site, date_bin_gapfill(1h, ts), avg(kw) from power where ts >= '2025-03-01 02:00' and ts < '2025-03-01 04:00' group by 1, 2 fill method previous seeded;
--> east|2025-03-01 02:00:00|0
--> east|2025-03-01 03:00:00|0
--> west|2025-03-01 02:00:00|7
--> west|2025-03-01 03:00:00|7
select date_bin_gapfill(1h, ts), avg(kw) from power where site = 'east' and ts >= '2025-03-01 02:00' and ts < '2025-03-01 04:00' group by 1 fill method linear seeded;
--> 2025-03-01 02:00:00|20
--> 2025-03-01 03:00:00|30
select ts, kw from power fill method previous seeded;
--! 42601
select date_bin_gapfill(2h, ts), avg(kw) from power where site = 'east' and ts >= '2025-03-01' and ts < '2025-03-01 06:00' group by 1 fill method linear time_bound 3h;
--> 2025-03-01 00:00:00|0
--> 2025-03-01 02:00:00|NULL
--> 2025-03-01 04:00:00|40
select date_bin_gapfill('2 hours', ts), locf(avg(kw)), nocb(avg(kw)), interpolate(avg(kw)), avg(kw) from power
where site = 'east' and ts >= '2025-03-01' and ts < '2025-03-01 06:00' group by 1;
--> 2025-03-01 00:00:00|0|0|0|0
--> 2025-03-01 02:00:00|0|40|20|NULL
--> 2025-03-01 04:00:00|40|40|40|40
select * from (values (1, 10), (2, null), (4, 40)) v (metre, depth) fill method linear time_column metre;
--> 1|10
--> 2|20
--> 4|40
create table alarms (ts timestamp, site text);
insert into alarms values ('2025-03-01 00:30', 'west'), ('2025-03-01 03:59', 'east'), ('2025-03-01 04:00', 'east');
select ts::time, site, kw from alarms asof left join power using (site, ts) order by 1;
--> 00:30:00|west|NULL
--> 03:59:00|east|0
--> 04:00:00|east|40
-- WHERE does not change which row is nearest.
select a.ts::time from alarms a asof join power p on a.site = p.site and a.ts >= p.ts where p.kw < 1;
--> 03:59:00
select count(*) from alarms a asof join power p on a.site = p.site;
--! 42P10
create materialized view hourly with (continuous) as select date_trunc('hour', ts) as hour, site, avg(kw) as kw, count(*) as readings from power group by 1, 2;
insert into power values ('2025-03-01 00:30', 'east', 10);
delete from power where site = 'west';
select hour::time, site, kw, readings from hourly order by 1;
--> 00:00:00|east|5|2
--> 04:00:00|east|40|1
select time_weighted_avg(v, t), time_weighted_avg(v, t, 'locf'), counter_increase(v, t), counter_rate(v, t)
from (values (timestamp '2025-01-01 00:00:00', 10::float8), ('2025-01-01 00:00:10', 30), ('2025-01-01 00:00:40', 10)) r (t, v);
--> 20|25|30|0.75
create extension if not exists timescaledb;
create table conditions (time timestamptz not null, device int, temp float8);
select count(*) from create_hypertable('conditions', 'time');
--> 1
insert into conditions values ('2025-01-01 00:00Z', 1, 10), ('2025-01-01 02:00Z', 1, 20), ('2025-06-01 00:00Z', 1, 30);
select time_bucket_gapfill('1 hour', time), interpolate(avg(temp)), count(*) from conditions where time >= '2025-01-01Z' and time < '2025-01-01 03:00Z' group by 1 order by 1;
--> 2025-01-01 00:00:00+00|10|1
--> 2025-01-01 01:00:00+00|15|NULL
--> 2025-01-01 02:00:00+00|20|1
create materialized view daily with (timescaledb.continuous) as select time_bucket('1 day', time) as day, avg(temp) as temp from conditions group by 1;
-- The roll-up outlives its rows, and a straggler does not replace a frozen bucket.
select count(*) from drop_chunks('conditions', older_than => timestamptz '2025-03-01Z');
--> 1
insert into conditions values ('2025-01-01 05:00Z', 1, 1000);
select day::date, temp from daily order by 1;
--> 2025-01-01|15
--> 2025-06-01|30
