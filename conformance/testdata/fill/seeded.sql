-- SEEDED. The twins use "wide": each series with every hour from before its first row to after its last.
create table power (ts timestamp not null, site text, kw float8, state text);
--= CREATE TABLE
create index on power (site, ts);
--= CREATE INDEX
insert into power values ('2025-03-01 00:00', 'east', 0, 'idle'), ('2025-03-01 06:00', 'east', 60, 'busy'),
  ('2025-03-01 01:00', 'west', 7, 'idle'), ('2025-03-01 02:10', 'west', null, 'down'), ('2025-03-01 02:20', 'west', null, null),
  ('2025-03-01 03:10', 'north', 1, 'idle'), ('2025-03-01 03:40', 'north', 3, 'busy'), ('2025-03-01 08:00', null, 9, 'new');
--= INSERT 0 8
create view wide as select site, hour, (select avg(kw) from power where site is not distinct from s.site and date_trunc('hour', ts) = hour) as kw
  from (select distinct site from power) s, generate_series(timestamp '2025-02-28 22:00', '2025-03-01 10:00', '1 hour') hour;
--= CREATE VIEW
create view around as select site, hour, kw,
  (select kw from wide where site is not distinct from w.site and hour <= w.hour and kw is not null order by hour desc limit 1) as v0,
  (select max(hour) from wide where site is not distinct from w.site and hour <= w.hour and kw is not null) as t0,
  (select kw from wide where site is not distinct from w.site and hour >= w.hour and kw is not null order by hour limit 1) as v1,
  (select min(hour) from wide where site is not distinct from w.site and hour >= w.hour and kw is not null) as t1
  from wide w;
--= CREATE VIEW
create view shown as select * from around where hour in ('2025-03-01 04:00', '2025-03-01 05:00');
--= CREATE VIEW
set enable_seqscan = off;
--= SET
select site, date_bin_gapfill(1h, ts) as hour, avg(kw) as kw from power where ts >= '2025-03-01 04:00' and ts < '2025-03-01 06:00' group by 1, 2 fill method previous seeded;
--~ select site, hour, v0 as kw from shown where v0 is not null order by 1, 2
--: site text|hour timestamp|kw float8
--> east|2025-03-01 04:00:00|0
--> east|2025-03-01 05:00:00|0
--> north|2025-03-01 04:00:00|2
--> north|2025-03-01 05:00:00|2
--> west|2025-03-01 04:00:00|7
--> west|2025-03-01 05:00:00|7
select site, date_bin_gapfill(1h, ts) as hour, avg(kw) as kw from power where ts >= '2025-03-01 04:00' and ts < '2025-03-01 06:00' group by 1, 2 fill method next seeded;
--~ select site, hour, v1 as kw from shown where v1 is not null order by 1, 2
--: site text|hour timestamp|kw float8
--> east|2025-03-01 04:00:00|60
--> east|2025-03-01 05:00:00|60
--> NULL|2025-03-01 04:00:00|9
--> NULL|2025-03-01 05:00:00|9
select site, date_bin_gapfill(1h, ts) as hour, avg(kw) as kw, count(*) from power where ts between '2025-03-01 04:00' and '2025-03-01 05:00' group by 1, 2 fill method linear seeded;
--~ select site, hour, v0 + (v1 - v0) * extract(epoch from hour - t0) / extract(epoch from t1 - t0) as kw, 0::int8 as count from shown where v0 + v1 is not null order by 1, 2
--: site text|hour timestamp|kw float8|count int8
--> east|2025-03-01 04:00:00|40|0
--> east|2025-03-01 05:00:00|50|0
-- A silent series has all its rows if one of them is within the bound.
select site, date_bin_gapfill(1h, ts) as hour, avg(kw) as kw from power where ts >= '2025-03-01 04:00' and ts < '2025-03-01 06:00' group by 1, 2 fill method previous seeded time_bound 3h;
--~ select site, hour, case when hour - t0 <= '3 hours' then v0 end as kw from shown where site in ('north', 'west') order by 1, 2
--: site text|hour timestamp|kw float8
--> north|2025-03-01 04:00:00|2
--> north|2025-03-01 05:00:00|2
--> west|2025-03-01 04:00:00|7
--> west|2025-03-01 05:00:00|NULL
-- A key that contains the call, as Grafana sends.
select extract(epoch from date_bin_gapfill(1h, ts)) as time, site, avg(kw) as kw from power where ts >= '2025-03-01 03:00' and ts < '2025-03-01 06:00' group by 1, 2 fill method previous seeded;
--~ select extract(epoch from hour) as time, site, v0 as kw from around where hour between '2025-03-01 03:00' and '2025-03-01 05:00' and v0 is not null order by 2, 1
--: time numeric|site text|kw float8
--> 1740798000.000000|east|0
--> 1740801600.000000|east|0
--> 1740805200.000000|east|0
--> 1740798000.000000|north|2
--> 1740801600.000000|north|2
--> 1740805200.000000|north|2
--> 1740798000.000000|west|7
--> 1740801600.000000|west|7
--> 1740805200.000000|west|7
-- Windows see the buckets outside the range.
select date_bin_gapfill(1h, ts) as hour, avg(kw) as kw, lag(count(*), 4) over (order by date_bin_gapfill(1h, ts)) from power where site = 'east' and ts >= '2025-03-01 04:00' and ts < '2025-03-01 06:00' group by 1 fill method next seeded;
--~ select hour, v1 as kw, (hour = '2025-03-01 04:00')::int::int8 as lag from shown where site = 'east' order by 1
--: hour timestamp|kw float8|lag int8
--> 2025-03-01 04:00:00|60|1
--> 2025-03-01 05:00:00|60|0
select site, date_bin_gapfill(1h, ts) as hour, avg(kw) as kw, nocb(avg(kw)) from power where ts >= '2025-03-01 04:00' and ts < '2025-03-01 06:00' and site = 'east' group by 1, 2 fill method previous seeded;
--~ select site, hour, v0 as kw, v1 as nocb from shown where site = 'east' order by 1, 2
--: site text|hour timestamp|kw float8|nocb float8
--> east|2025-03-01 04:00:00|0|60
--> east|2025-03-01 05:00:00|0|60
--@ params 2025-03-01 04:00|2025-03-01 06:00|west
select date_bin_gapfill(1h, ts) as hour, avg(kw) as kw from power where ts >= $1 and ts < $2 and site = $3 group by 1 fill method previous seeded;
--~ select hour, v0 as kw from around where hour >= $1 and hour < $2 and site = $3 order by 1
--$ timestamp|timestamp|text
--: hour timestamp|kw float8
--> 2025-03-01 04:00:00|7
--> 2025-03-01 05:00:00|7
select s.name, f.* from (values ('east'), ('west')) s (name), lateral (select date_bin_gapfill(1h, ts) as hour, avg(kw) as kw from power where ts >= '2025-03-01 04:00' and ts < '2025-03-01 06:00' and site = s.name group by 1 fill method previous seeded) f order by 1, 2;
--~ select site as name, hour, v0 as kw from shown where site in ('east', 'west') order by 1, 2
--: name text|hour timestamp|kw float8
--> east|2025-03-01 04:00:00|0
--> east|2025-03-01 05:00:00|0
--> west|2025-03-01 04:00:00|7
--> west|2025-03-01 05:00:00|7
create view board as select site, date_bin_gapfill(1h, ts) as hour, avg(kw) as kw from power where ts >= '2025-03-01 04:00' and ts < '2025-03-01 06:00' group by 1, 2 fill method previous seeded;
--~ create view board as select site, hour, v0 as kw from shown where v0 is not null
--= CREATE VIEW
--@ restart
select * from board where site = 'west' order by hour;
--: site text|hour timestamp|kw float8
--> west|2025-03-01 04:00:00|7
--> west|2025-03-01 05:00:00|7
-- Each column has a source of its own, and a bucket that fails HAVING is none.
--@ spec
select date_bin_gapfill(1h, ts), avg(kw), max(state) from power where site = 'west' and ts >= '2025-03-01 05:00' and ts < '2025-03-01 06:00' group by 1 fill method previous seeded;
--> 2025-03-01 05:00:00|7|down
--@ spec
select date_bin_gapfill(1h, ts), max(state) from power where site = 'west' and ts >= '2025-03-01 05:00' and ts < '2025-03-01 06:00' group by 1 having count(*) = 1 fill method previous seeded;
--> 2025-03-01 05:00:00|idle
-- In a bucket of the range, only the rows within the bounds count.
--@ spec
select date_bin_gapfill(1h, ts), avg(kw) from power where site = 'north' and ts >= '2025-03-01 03:30' and ts < '2025-03-01 05:00' group by 1 fill method previous seeded;
--> 2025-03-01 03:00:00|3
--> 2025-03-01 04:00:00|3
--@ spec
select date_bin_gapfill(1h, ts), avg(kw) from power where site = 'north' and ts >= '2025-03-01 03:50' and ts < '2025-03-01 04:00' group by 1 fill method previous seeded;
--> 2025-03-01 03:00:00|NULL
-- FILL_GROUP replaces the series.
--@ spec
select true as every, site, date_bin_gapfill(1h, ts), avg(kw) from power where ts >= '2025-03-01 04:00' and ts < '2025-03-01 05:00' and site > 'm' group by 2, 3 fill method previous seeded fill_group every;
--> t|north|2025-03-01 04:00:00|2
--> t|west|2025-03-01 04:00:00|2
--@ spec
select date_bin_gapfill(1h, ts), avg(kw) from power where ts >= '2025-03-02' and ts < '2025-03-01' group by 1 fill method linear seeded;
--@ spec
select ts, kw from power fill method previous seeded;
--! 42601
--@ spec
select date_bin_gapfill(1h, ts), avg(kw) from power where ts between '2025-03-01' and '2025-03-02' group by 1 fill method constant 0 seeded;
--! 42601
-- The search ends at infinite times too.
insert into power values ('-infinity', 'far', 1, null), ('infinity', 'far', null, 'last');
--= INSERT 0 2
--@ spec
select date_bin_gapfill(1h, ts), avg(kw) from power where site = 'far' and ts between '2025-03-01' and '2025-03-01' group by 1 fill method previous seeded;
--> 2025-03-01 00:00:00|1
--@ spec
select date_bin_gapfill(1h, ts), avg(kw), max(state) from power where site = 'far' and ts between '2025-03-01' and '2025-03-01' group by 1 fill method next seeded;
--> 2025-03-01 00:00:00|NULL|last
-- The series of a partitioned table are listed across its partitions, and some have lost their rows since.
create table daily (ts timestamp not null, site text, kw float8) partition by range (ts);
--= CREATE TABLE
create table first_day (kw float8, site text, ts timestamp not null);
--= CREATE TABLE
alter table daily attach partition first_day for values from ('2025-03-01') to ('2025-03-02');
--= ALTER TABLE
create table second_day partition of daily for values from ('2025-03-02') to ('2025-03-03');
--= CREATE TABLE
create table third_day partition of daily for values from ('2025-03-03') to ('2025-03-04');
--= CREATE TABLE
create index on daily (site, ts);
--= CREATE INDEX
insert into daily values ('2025-03-01', 'a', 1), ('2025-03-01', 'b', 2), ('2025-03-02', 'b', 3), ('2025-03-02', 'c', 4), ('2025-03-02', 'd', 5),
  ('2025-03-03', 'c', 6), ('2025-03-03', null, 7), ('2025-03-03', 'e', 8);
--= INSERT 0 8
vacuum daily;
--= VACUUM
delete from daily where kw in (5, 6);
--= DELETE 2
update daily set site = 'f' where kw = 3;
--= UPDATE 1
set enable_seqscan = off;
--= SET
select site, date_bin_gapfill(1d, ts) as day, max(kw) from daily where ts between '2025-03-05' and '2025-03-05' and site is distinct from 'e' group by 1, 2 fill method previous seeded;
--~ select site, timestamp '2025-03-05' as day, max(kw) from daily where site is distinct from 'e' group by 1 order by 1
--: site text|day timestamp|max float8
--> a|2025-03-05 00:00:00|1
--> b|2025-03-05 00:00:00|2
--> c|2025-03-05 00:00:00|4
--> f|2025-03-05 00:00:00|3
--> NULL|2025-03-05 00:00:00|7
select site, date_bin_gapfill(1d, ts) as day, max(kw) from daily where ts between '2025-03-05' and '2025-03-05' and site > 'a' group by 1, 2 fill method previous seeded time_bound 3d;
--~ select site, timestamp '2025-03-05' as day, max(kw) from daily where site > 'a' and ts >= '2025-03-02' group by 1 order by 1
--: site text|day timestamp|max float8
--> c|2025-03-05 00:00:00|4
--> e|2025-03-05 00:00:00|8
--> f|2025-03-05 00:00:00|3
-- The search goes through a view, and computes nothing of the rows that it hides.
create view inverse as select ts, site, 1 / (kw - 2) as x from daily where kw <> 2;
--= CREATE VIEW
select site, date_bin_gapfill(1d, ts) as day, max(x) from inverse where ts between '2025-03-05' and '2025-03-05' group by 1, 2 fill method previous seeded;
--~ select site, timestamp '2025-03-05' as day, max(x) from inverse group by 1 order by 1
--: site text|day timestamp|max float8
--> a|2025-03-05 00:00:00|-1
--> c|2025-03-05 00:00:00|0.5
--> e|2025-03-05 00:00:00|0.16666666666666666
--> f|2025-03-05 00:00:00|1
--> NULL|2025-03-05 00:00:00|0.2
-- Bounds of another type than the column's.
set timezone = 'Asia/Tokyo';
--= SET
select site, date_bin_gapfill(1h, ts) as hour, avg(kw) as kw from power where site < 'f' and ts >= timestamptz '2025-02-28 19:00Z' and ts < timestamptz '2025-02-28 21:00Z' group by 1, 2 fill method previous seeded;
--~ select site, hour, v0 as kw from shown where site = 'east' order by 1, 2
--: site text|hour timestamp|kw float8
--> east|2025-03-01 04:00:00|0
--> east|2025-03-01 05:00:00|0
