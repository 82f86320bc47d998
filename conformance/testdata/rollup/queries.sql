-- The queries that a roll-up can have, and the ways to read one.
create table t (ts timestamp, tz timestamptz, d date, n int, device text, v int);
--= CREATE TABLE
insert into t select ts, ts at time zone 'UTC', ts::date, i * 7 - 20, chr(97 + i % 2), i
  from generate_series(0, 7) i, lateral (select timestamp '2024-10-26 22:00' + i * interval '50 minutes') x (ts);
--= INSERT 0 8
create view hidden_query as select device, count(*) as n, max(ts) as latest from t group by date_trunc('hour', ts), device;
--= CREATE VIEW
--@ spec
create materialized view hidden with (continuous) as select device, count(*) as n, max(ts) as latest from t group by date_trunc('hour', ts), device;
create view filtered_query as select date_bin('90 minutes', ts, '2024-01-01 00:07') as b, upper(device) as device, sum(v) * 2 as twice from t where v <> 3 group by 1, 2 having sum(v) > 1;
--= CREATE VIEW
--@ spec
create materialized view filtered with (continuous) as select date_bin('90 minutes', ts, '2024-01-01 00:07') as b, upper(device) as device, sum(v) * 2 as twice from t where v <> 3 group by 1, 2 having sum(v) > 1;
create view holistic_query as select date_trunc('day', ts)::date as day, count(distinct device) as devices, percentile_disc(0.5) within group (order by v) as median,
  string_agg(v::text, ',' order by v) as list, json_agg(v order by v)::text as doc, count(*) filter (where v > 4) as large from t group by 1;
--= CREATE VIEW
--@ spec
create materialized view holistic with (continuous) as select date_trunc('day', ts)::date as day, count(distinct device) as devices, percentile_disc(0.5) within group (order by v) as median,
  string_agg(v::text, ',' order by v) as list, json_agg(v order by v)::text as doc, count(*) filter (where v > 4) as large from t group by 1;
create view zoned_query as select date_trunc('day', tz, 'Europe/Paris') as day, sum(v) as total from t group by 1;
--= CREATE VIEW
--@ spec
create materialized view zoned with (continuous) as select date_trunc('day', tz, 'Europe/Paris') as day, sum(v) as total from t group by 1;
create view clock_query as select date_bin('90 minutes', tz at time zone 'Europe/Paris', '2024-01-01') as b, sum(v) as total from t group by 1;
--= CREATE VIEW
--@ spec
create materialized view clock with (continuous) as select date_bin('90 minutes', tz at time zone 'Europe/Paris', '2024-01-01') as b, sum(v) as total from t group by 1;
create view monthly_query as select date_trunc('month', d) as month, sum(v) as total from t group by 1;
--= CREATE VIEW
--@ spec
create materialized view monthly with (continuous) as select date_trunc('month', d) as month, sum(v) as total from t group by 1;
create view ordered_query as select date_trunc('hour', ts) as hour, sum(v) as total from t group by 1 order by 1 desc;
--= CREATE VIEW
--@ spec
create materialized view ordered with (continuous) as select date_trunc('hour', ts) as hour, sum(v) as total from t group by 1 order by 1 desc;
insert into t values ('2024-10-27 01:10', '2024-10-27 01:10Z', '2024-11-01', 0, 'a', 100);
--= INSERT 0 1
select * from hidden;
--~ select * from hidden_query
--: device text|n int8|latest timestamp
--> b|1|2024-10-27 03:50:00
--> a|1|2024-10-26 23:40:00
--> b|1|2024-10-26 22:50:00
--> a|1|2024-10-26 22:00:00
--> a|2|2024-10-27 01:20:00
--> b|1|2024-10-27 02:10:00
--> b|1|2024-10-27 00:30:00
--> a|1|2024-10-27 03:00:00
select * from filtered;
--~ select * from filtered_query
--: b timestamp|device text|twice int8
--> 2024-10-27 01:37:00|B|10
--> 2024-10-26 22:37:00|A|4
--> 2024-10-27 01:37:00|A|12
--> 2024-10-27 00:07:00|A|208
--> 2024-10-27 03:07:00|B|14
select * from holistic;
--~ select * from holistic_query
--: day date|devices int8|median int4|list text|doc text|large int8
--> 2024-10-26|2|1|0,1,2|[0, 1, 2]|0
--> 2024-10-27|2|5|3,4,5,6,7,100|[3, 4, 5, 6, 7, 100]|4
select * from zoned;
--~ select * from zoned_query
--: day timestamptz|total int8
--> 2024-10-26 22:00:00+00|128
select * from clock;
--~ select * from clock_query
--: b timestamp|total int8
--> 2024-10-27 04:30:00|7
--> 2024-10-27 00:00:00|1
--> 2024-10-27 03:00:00|11
--> 2024-10-27 01:30:00|109
select * from monthly;
--~ select * from monthly_query
--: month timestamptz|total int8
--> 2024-10-01 00:00:00+00|28
--> 2024-11-01 00:00:00+00|100
select * from ordered;
--~ select * from ordered_query
--: hour timestamp|total int8
--> 2024-10-27 03:00:00|13
--> 2024-10-27 02:00:00|5
--> 2024-10-27 01:00:00|104
--> 2024-10-27 00:00:00|3
--> 2024-10-26 23:00:00|2
--> 2024-10-26 22:00:00|1
--@ spec
refresh materialized view hidden;
--@ spec
refresh materialized view filtered;
--@ spec
refresh materialized view holistic;
--@ spec
refresh materialized view zoned;
--@ spec
refresh materialized view clock;
--@ spec
refresh materialized view monthly;
--@ spec
refresh materialized view ordered;
update t set v = 200 where v = 4;
--= UPDATE 1
select * from hidden;
--~ select * from hidden_query
--: device text|n int8|latest timestamp
--> b|1|2024-10-27 03:50:00
--> a|1|2024-10-26 23:40:00
--> b|1|2024-10-26 22:50:00
--> a|1|2024-10-26 22:00:00
--> a|2|2024-10-27 01:20:00
--> b|1|2024-10-27 02:10:00
--> b|1|2024-10-27 00:30:00
--> a|1|2024-10-27 03:00:00
select * from filtered;
--~ select * from filtered_query
--: b timestamp|device text|twice int8
--> 2024-10-27 01:37:00|B|10
--> 2024-10-26 22:37:00|A|4
--> 2024-10-27 00:07:00|A|600
--> 2024-10-27 01:37:00|A|12
--> 2024-10-27 03:07:00|B|14
select * from holistic;
--~ select * from holistic_query
--: day date|devices int8|median int4|list text|doc text|large int8
--> 2024-10-26|2|1|0,1,2|[0, 1, 2]|0
--> 2024-10-27|2|6|3,5,6,7,100,200|[3, 5, 6, 7, 100, 200]|5
select * from zoned;
--~ select * from zoned_query
--: day timestamptz|total int8
--> 2024-10-26 22:00:00+00|324
select * from clock;
--~ select * from clock_query
--: b timestamp|total int8
--> 2024-10-27 04:30:00|7
--> 2024-10-27 00:00:00|1
--> 2024-10-27 03:00:00|11
--> 2024-10-27 01:30:00|305
select * from monthly;
--~ select * from monthly_query
--: month timestamptz|total int8
--> 2024-10-01 00:00:00+00|224
--> 2024-11-01 00:00:00+00|100
select * from ordered;
--~ select * from ordered_query
--: hour timestamp|total int8
--> 2024-10-27 03:00:00|13
--> 2024-10-27 02:00:00|5
--> 2024-10-27 01:00:00|300
--> 2024-10-27 00:00:00|3
--> 2024-10-26 23:00:00|2
--> 2024-10-26 22:00:00|1
--@ ordered
select * from ordered;
--~ select * from ordered_query
--: hour timestamp|total int8
--> 2024-10-27 03:00:00|13
--> 2024-10-27 02:00:00|5
--> 2024-10-27 01:00:00|300
--> 2024-10-27 00:00:00|3
--> 2024-10-26 23:00:00|2
--> 2024-10-26 22:00:00|1
--@ params 2024-10-27 00:00|B
select * from filtered where b >= $1 and device = $2;
--~ select * from filtered_query where b >= $1 and device = $2
--$ timestamp|text
--: b timestamp|device text|twice int8
--> 2024-10-27 01:37:00|B|10
--> 2024-10-27 03:07:00|B|14
select v, (select total from ordered where hour = date_trunc('hour', ts)) from t where v in (select n from hidden);
--~ select v, (select total from ordered_query where hour = date_trunc('hour', ts)) from t where v in (select n from hidden_query)
--: v int4|total int8
--> 1|1
--> 2|2
select a.hour, b.total from ordered a join ordered b on b.hour = a.hour + interval '1 hour';
--~ select a.hour, b.total from ordered_query a join ordered_query b on b.hour = a.hour + interval '1 hour'
--: hour timestamp|total int8
--> 2024-10-27 02:00:00|13
--> 2024-10-27 01:00:00|5
--> 2024-10-27 00:00:00|300
--> 2024-10-26 23:00:00|3
--> 2024-10-26 22:00:00|2
-- A condition never meets a row that HAVING or WHERE hides.
select count(*) from filtered where 1 / twice >= 0;
--~ select count(*) from filtered_query
--: count int8
--> 5
--@@ spec
create view latest as select max(hour) as hour from ordered;
create materialized view copied as select * from ordered;
prepare total as select sum(total) from ordered;
execute total;
--> 324
insert into t (ts, v) values ('2024-10-27 06:00', 1);
execute total;
--> 325
select hour, (select sum(total) from copied) from latest;
--> 2024-10-27 06:00:00|324
select distinct tableoid::regclass from ordered;
--> ordered
select date_bin_gapfill('1 hour', hour), sum(total) from ordered where hour >= '2024-10-27 03:00' and hour < '2024-10-27 07:00' group by 1 fill method previous;
--> 2024-10-27 03:00:00|13
--> 2024-10-27 04:00:00|13
--> 2024-10-27 05:00:00|13
--> 2024-10-27 06:00:00|1
create table gaps (ts timestamp, v int);
insert into gaps values ('2025-01-01 02:00', null), ('2025-01-01 00:00', 0);
create materialized view gappy with (continuous) as select date_trunc('hour', ts) as hour, max(v) as v from gaps group by 1;
insert into gaps values ('2025-01-01 01:00', 5);
select v from gappy fill method previous;
--> 0
--> 5
--> 5
-- time_bucket's forms.
create materialized view numbered with (continuous) as select time_bucket(10, n, 3) as b, count(*) as n from t group by 1;
create materialized view fiscal with (continuous) as
  select time_bucket('1 year', d, "offset" => interval '10 months') as year, count(*) as n from t where d is not null group by 1;
create materialized view local with (timescaledb.continuous, timescaledb.materialized_only = true, timescaledb.create_group_indexes = false) as
  select time_bucket('1 hour', tz, 'Europe/Paris') as hour, count(*) as n from t where tz >= '2024-10-27 00:00Z' group by 1 with no data;
--= CREATE MATERIALIZED VIEW
insert into t (n, d, tz) values (-8, '2025-10-31', '2024-10-27 00:59Z'), (2147483647, '2025-11-01', '2024-10-27 01:00Z');
select * from numbered where b not between 0 and 100 order by 1;
--> -27|1
--> -17|2
--> -7|3
--> 2147483643|1
select * from fiscal order by 1;
--> 2023-11-01|8
--> 2024-11-01|2
--> 2025-11-01|1
select * from local order by 1;
--> 2024-10-27 00:00:00+00|2
--> 2024-10-27 01:00:00+00|3
--> 2024-10-27 02:00:00+00|1
--> 2024-10-27 03:00:00+00|2
-- date_trunc of a timestamptz keeps the zone that the roll-up was made in, or that it names.
set timezone = 'Asia/Tokyo';
create materialized view tokyo with (continuous) as select date_trunc('day', tz) as day, count(*) as n from t where tz is not null group by 1;
create materialized view lima with (continuous, timezone = 'America/Lima') as select date_trunc('day', tz) as day, count(*) as n from t where tz is not null group by 1;
reset timezone;
insert into t (tz) values ('2024-10-27 14:59Z'), ('2024-10-27 15:00Z');
select * from tokyo order by 1;
--> 2024-10-26 15:00:00+00|12
--> 2024-10-27 15:00:00+00|1
select * from lima order by 1;
--> 2024-10-26 05:00:00+00|11
--> 2024-10-27 05:00:00+00|2
select relname, reloptions from pg_class where relname in ('tokyo', 'zoned') order by 1;
--> tokyo|{continuous=true,timezone=Asia/Tokyo}
--> zoned|{continuous=true}
-- A function's new body counts at once.
create function weight(int) returns int language sql immutable return $1;
create materialized view weighted with (continuous) as select date_trunc('hour', ts) as hour, sum(weight(v)) as total from gaps group by 1;
create or replace function weight(int) returns int language sql immutable return $1 * 2;
select sum(total) from weighted;
--> 10
create materialized view refused with (continuous) as select device, count(*) from t group by 1;
--! 0A000
create materialized view refused with (continuous) as select ts from t;
--! 0A000
create materialized view refused with (continuous) as select count(*) from t;
--! 0A000
create materialized view refused with (continuous) as select date_trunc('hour', ts), count(*) from t join gaps using (ts) group by 1;
--! 0A000
create materialized view refused with (continuous) as select date_trunc('hour', ts), rank() over (order by count(*)) from t group by 1;
--! 0A000
create materialized view refused with (continuous) as select date_trunc('hour', ts), count(*) from t group by 1 limit 1;
--! 0A000
create materialized view refused with (continuous) as select distinct count(*) from t group by date_trunc('hour', ts);
--! 0A000
create materialized view refused with (continuous) as select date_trunc('hour', ts), count(*) from t group by rollup (1);
--! 0A000
create materialized view refused with (continuous) as select date_trunc('hour', ts), count(*) from t where ts < now() group by 1;
--! 0A000
create materialized view refused with (continuous) as select date_trunc('hour', ts), sum(random()) from t group by 1;
--! 0A000
create materialized view refused with (continuous) as select date_trunc('hour', ts), tz::date, count(*) from t group by 1, 2;
--! 0A000
create materialized view refused with (continuous) as select date_trunc('hour', ts), json_agg(tz) from t group by 1;
--! 0A000
create materialized view refused with (continuous) as select date_trunc('hour', ts), count(*) from t where v in (select v from gaps) group by 1;
--! 0A000
create materialized view refused with (continuous) as select date_trunc('day', hour), count(*) from ordered_query group by 1;
--! 0A000
create materialized view refused with (continuous) as select date_trunc('day', hour), count(*) from copied group by 1;
--! 0A000
create materialized view refused with (continuous) as select date_trunc('day', latest), count(*) from hidden group by 1;
--! 0A000
create materialized view refused with (continuous) as select date_trunc(device, ts), count(*) from t group by 1;
--! 0A000
create materialized view refused with (continuous) as select date_trunc('hour', ts + v * interval '1 day'), count(*) from t group by 1;
--! 0A000
create materialized view refused with (continuous) as select time_bucket('1 day', ts, interval '1 month'), count(*) from t group by 1;
--! 0A000
create materialized view refused with (continuous) as with w as (select * from t) select date_trunc('hour', ts), count(*) from w group by 1;
--! 0A000
create materialized view refused with (continuous) as select date_trunc('hour', ts), count(*) from (values (localtimestamp)) v (ts) group by 1;
--! 0A000
create materialized view refused with (continuous) as select date_trunc('hour', rolvaliduntil, 'UTC'), count(*) from pg_roles group by 1;
--! 0A000
create materialized view refused with (continuous) as select time_bucket('0 hours', ts), count(*) from t group by 1 with no data;
--! 22023
create materialized view refused with (continuous, timezone = 'Nowhere') as select date_trunc('day', tz), count(*) from t group by 1;
--! 22023
create materialized view refused with (continuous, timescaledb.nonesuch) as select date_trunc('day', ts), count(*) from t group by 1;
--! 22023
