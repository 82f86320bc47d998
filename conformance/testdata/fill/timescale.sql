-- TimescaleDB's gap filling, and what Grafana sends in its TimescaleDB mode.
--@@ spec
set timezone = 'UTC';
create table metrics (time timestamptz, device int, temp float8);
insert into metrics values ('2024-12-31 22:00Z', 1, -10), ('2025-01-01 01:00Z', 1, 20), ('2025-01-01 02:30Z', 1, null), ('2025-01-01 06:00Z', 1, 70),
  ('2025-01-01 02:00Z', 2, 5);
select time_bucket_gapfill('1 hour', time) from metrics;
--! 42883
create extension timescaledb;
select time_bucket_gapfill('1 hour', time) as hour, avg(temp), count(*), locf(avg(temp)), locf(avg(temp), treat_null_as_missing => false) from metrics
  where device = 1 and time between '2025-01-01T00:00:00Z' and '2025-01-01T03:00:00Z' group by hour order by hour;
--> 2025-01-01 00:00:00+00|NULL|NULL|NULL|NULL
--> 2025-01-01 01:00:00+00|20|1|20|20
--> 2025-01-01 02:00:00+00|NULL|1|20|NULL
--> 2025-01-01 03:00:00+00|NULL|NULL|20|NULL
create view looked_up as select device, time_bucket_gapfill('1 hour', time) as hour,
  locf(avg(temp), (select temp from metrics p where p.time < '2025-01-01Z' and p.device = m.device order by time desc limit 1)),
  interpolate(avg(temp), (select (time, temp) from metrics p where p.time < '2025-01-01Z' and p.device = m.device order by time desc limit 1),
    next => (select (time, temp) from metrics n where n.time >= '2025-01-01 03:00Z' and n.device = m.device order by time limit 1))
  from metrics m where time >= '2025-01-01Z' and time < '2025-01-01 03:00Z' group by 1, 2;
--@ restart
set timezone = 'UTC';
select * from looked_up;
--> 1|2025-01-01 00:00:00+00|-10|10
--> 1|2025-01-01 01:00:00+00|20|20
--> 1|2025-01-01 02:00:00+00|20|30
--> 2|2025-01-01 00:00:00+00|NULL|NULL
--> 2|2025-01-01 01:00:00+00|NULL|NULL
--> 2|2025-01-01 02:00:00+00|5|5
select time_bucket_gapfill('1 hour', time), interpolate(avg(temp), 1) from metrics where time between '2025-01-01' and '2025-01-02' group by 1;
--! 42804
-- A start and a finish filter no row.
insert into metrics values (null, 2, 0);
select time_bucket_gapfill('1 hour', time, '2025-01-01 04:00Z', '2025-01-01 06:00Z'), locf(max(temp), 0) from metrics where device = 2 group by 1;
--> 2025-01-01 02:00:00+00|5
--> 2025-01-01 04:00:00+00|5
--> 2025-01-01 05:00:00+00|5
--> NULL|0
select time_bucket_gapfill(bucket_width => '1 month', ts => time, timezone => 'Europe/Berlin', finish => '2025-04-02Z'), count(*) from metrics where time > '2025-01-01Z' group by 1;
--> 2024-12-31 23:00:00+00|4
--> 2025-01-31 23:00:00+00|NULL
--> 2025-02-28 23:00:00+00|NULL
--> 2025-03-31 22:00:00+00|NULL
--@ params 1 week|2025-01-01 00:00+00|2025-01-07 00:00+00
select time_bucket_gapfill($1, time), count(*) from metrics where time >= $2 and time < $3 group by 1;
--> 2024-12-30 00:00:00+00|4
--> 2025-01-06 00:00:00+00|NULL
select count(*) from (select time_bucket_gapfill('1 day', time) from metrics where time > now() - interval '1 week' and time <= now() group by 1) days;
--> 8
select time_bucket_gapfill('1 hour', time), max(temp) from metrics where device = 1 and time >= '2025-01-01 04:00Z' and time < '2025-01-01 05:00Z' group by 1 fill method linear seeded;
--> 2025-01-01 04:00:00+00|50
select time_bucket_gapfill('1 hour', time) from metrics where time > now() group by 1;
--! 22023
select time_bucket_gapfill('1 us', time) from metrics where time between '2025-01-01' and '2025-01-02' group by 1;
--! 54000
select time_bucket_gapfill(5, n), interpolate(max(v)) from (values (-7, 0), (6, 30)) t (n, v) where n > -8 and n <= 10 group by 1;
--> -10|0
--> -5|10
--> 0|20
--> 5|30
--> 10|NULL
select time_bucket_gapfill(10::int2, n, 32750::int2, 32767::int2), count(*) from (values (32767::int2)) t (n) group by 1;
--> 32750|NULL
--> 32760|1
select time_bucket_gapfill('1 day', day), nocb(max(v)) from (values (date '2025-01-03', 1)) t (day, v)
  where day >= timestamp '2025-01-01 12:00' and day < timestamp '2025-01-04 12:00' group by 1;
--> 2025-01-02|1
--> 2025-01-03|1
--> 2025-01-04|NULL
-- Grafana's $__timeGroupAlias and $__timeFilter, and its $__unixEpochGroupAlias and $__unixEpochFilter.
select time_bucket('300.000s', "time") as "time", first(temp, "time"), last(device, "time") from metrics
  where "time" between '2025-01-01T00:30:00.123Z' and '2025-01-01T02:00:00Z' group by 1 order by 1;
--> 2025-01-01 01:00:00+00|20|1
--> 2025-01-01 02:00:00+00|5|2
select time_bucket('0.500s', timestamp '2025-01-01 00:00:00.7'), time_bucket(bucket_width => 10, ts => 17, "offset" => 3);
--> 2025-01-01 00:00:00.5|13
select floor((stamp) / 300) * 300 as "time", avg(v) from (values (1735693260::int8, 1.5::float8)) t (stamp, v)
  where stamp >= 1735689600 and stamp <= 1735776000 group by 1 order by 1;
--> 1735693200|1.5
