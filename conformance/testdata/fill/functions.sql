-- locf, nocb and interpolate; TIME_BOUND on LINEAR; numbers as the axis; a zone for date_bin_gapfill.
create table power (ts timestamp not null, site text, kw float8);
--= CREATE TABLE
insert into power values ('2025-03-01 00:00', 'east', 0), ('2025-03-01 04:00', 'east', 40), ('2025-03-01 01:00', 'west', 7);
--= INSERT 0 3
--@@ spec
select date_bin_gapfill('2 hours', ts), locf(avg(kw)), nocb(avg(kw)), interpolate(avg(kw)), avg(kw) from power
  where site = 'east' and ts >= '2025-03-01' and ts < '2025-03-01 06:00' group by 1;
--> 2025-03-01 00:00:00|0|0|0|0
--> 2025-03-01 02:00:00|0|40|20|NULL
--> 2025-03-01 04:00:00|40|40|40|40
-- They nest, in expressions and windows too, and cross no series.
select site, date_bin_gapfill(2h, ts)::time, round(locf(interpolate(avg(kw))))::int + 1, lag(locf(max(kw))) over w, nocb(lead(max(kw)) over w) from power
  where ts >= '2025-03-01' and ts < '2025-03-01 06:00' group by site, date_bin_gapfill(2h, ts) window w as (partition by site order by date_bin_gapfill(2h, ts));
--> east|00:00:00|1|NULL|40
--> east|02:00:00|21|0|40
--> east|04:00:00|41|0|NULL
--> west|00:00:00|8|NULL|NULL
--> west|02:00:00|8|7|NULL
--> west|04:00:00|8|7|NULL
create view board as select extract(hour from date_bin_gapfill(2h, ts)) as hour, interpolate(avg(kw)) from power
  where site = 'east' and ts >= '2025-03-01' and ts < '2025-03-01 06:00' group by 1 order by locf(avg(kw)) desc, 1;
select * from board where hour > 0;
--> 4|40
--> 2|20
select locf(kw) from power;
--! 42803
select site, nocb(avg(kw)) from power group by 1;
--! 42803
select date_bin_gapfill(1h, ts), avg(locf(kw)) from power where ts between '2025-03-01' and '2025-03-02' group by 1;
--! 42803
select date_bin_gapfill(1h, ts), locf(kw) from power where ts between '2025-03-01' and '2025-03-02' group by 1, 2;
--! 42803
select date_bin_gapfill(1h, ts) from power where ts between '2025-03-01' and '2025-03-02' group by 1 having locf(avg(kw)) > 0;
--! 42803
select date_bin_gapfill(1h, ts), interpolate(max(site)) from power where ts between '2025-03-01' and '2025-03-02' group by 1;
--! 42804
select date_bin_gapfill(2h, ts), avg(kw) from power where site = 'east' and ts >= '2025-03-01' and ts < '2025-03-01 06:00' group by 1 fill method linear time_bound 3h;
--> 2025-03-01 00:00:00|0
--> 2025-03-01 02:00:00|NULL
--> 2025-03-01 04:00:00|40
select date_bin_gapfill(2h, ts), avg(kw) from power where site = 'east' and ts >= '2025-03-01' and ts < '2025-03-01 06:00' group by 1 fill method linear time_bound 4h offset 1 limit 1;
--> 2025-03-01 02:00:00|20
select * from (values (1, 10), (2, null), (4, 40)) v (metre, depth) fill method linear time_column metre;
--> 1|10
--> 2|20
--> 4|40
select * from (values (0.1::float8, 10, 1.0), (0.2, null, null), (0.3, 30, 2.00), (1, null, null), ('infinity', 5, 5)) v (x, i, n) fill method linear time_column x;
--> 0.1|10|1.0
--> 0.2|20|1.50
--> 0.3|30|2.00
--> 1|NULL|NULL
--> Infinity|5|5
select * from (values ('a', 2.5, null), ('b', 1, null), ('a', 1.5, 7)) v (k, x, y) fill method previous time_column x fill_group k;
--> a|1.5|7
--> a|2.5|7
--> b|1|NULL
select * from (values (1, 10)) v (metre, depth) fill method linear time_bound 1m time_column metre;
--! 42804
select * from (values ('a', 10)) v (k, depth) fill method linear time_column k;
--! 42804
-- A day of 25 hours, the repeated hour, and a zone that is half an hour off.
set timezone = 'UTC';
create table zoned (ts timestamptz);
insert into zoned values ('2024-11-03 06:10Z');
select date_bin_gapfill(1d, ts, 'America/New_York'), count(*) from zoned where ts >= '2024-11-03 05:00Z' and ts <= '2024-11-04 05:00Z' group by 1;
--> 2024-11-03 04:00:00+00|1
--> 2024-11-04 05:00:00+00|0
select date_bin_gapfill(1h, ts, 'America/New_York'), count(*) from zoned where ts >= '2024-11-03 05:00Z' and ts < '2024-11-03 08:00Z' group by 1;
--> 2024-11-03 05:00:00+00|0
--> 2024-11-03 06:00:00+00|1
--> 2024-11-03 07:00:00+00|0
select date_bin_gapfill(1h, ts, 'Asia/Kolkata'), date_bin_gapfill(1d, ts, 'Asia/Tokyo', '2024-01-01 06:00+09'), date_bin_gapfill(1h, ts, '2024-01-01 00:05') from zoned;
--> 2024-11-03 05:30:00+00|2024-11-02 21:00:00+00|2024-11-03 06:05:00+00
--@ params 2024-01-01 00:05+00
select date_bin_gapfill(1h, ts, $1) from zoned;
--> 2024-11-03 06:05:00+00
select date_bin_gapfill(1h, ts, 'Nowhere/Land') from zoned;
--! 22023
-- A user's own function comes first.
create function locf(anyelement) returns text language sql as $$ select 'mine' $$;
create function histogram(numeric, numeric, numeric, int) returns text language sql as $$ select 'mine too' $$;
select locf(1), histogram(1, 2, 3, 4);
--> mine|mine too
-- A view keeps the built-in one that it was made with.
create function interpolate(float8) returns float8 language sql as $$ select 0 $$;
select pg_get_viewdef('board') like '%pg_catalog.interpolate(%', max(interpolate) from board;
--> t|40
