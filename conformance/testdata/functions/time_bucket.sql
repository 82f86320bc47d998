-- TimescaleDB's time_bucket and date_bin_gapfill outside GROUP BY, each beside the same in plain SQL.
set timezone = 'America/New_York';
--= SET
create table events (id int, ts timestamp, tz timestamptz, d date);
--= CREATE TABLE
insert into events select n, v::timestamp, v::timestamptz, v::date from (values (1, '2024-03-10 12:34:56'), (2, '1969-12-31 23:59'), (3, '2024-11-03 23:30'), (4, null), (5, 'infinity')) t(n, v);
--= INSERT 0 5
select id, time_bucket('5 min', ts) as c0, time_bucket('1 week', ts) as c1, time_bucket('3 months', ts) as c2 from events order by id;
--~ select id, date_bin('5 min', ts, '2000-01-03') as c0, date_trunc('week', ts) as c1, date_trunc('quarter', ts) as c2 from events order by id
--: id int4|c0 timestamp|c1 timestamp|c2 timestamp
--> 1|2024-03-10 12:30:00|2024-03-04 00:00:00|2024-01-01 00:00:00
--> 2|1969-12-31 23:55:00|1969-12-29 00:00:00|1969-10-01 00:00:00
--> 3|2024-11-03 23:30:00|2024-10-28 00:00:00|2024-10-01 00:00:00
--> 4|NULL|NULL|NULL
--> 5|infinity|infinity|infinity
select id, time_bucket('1 day', tz) as c0, time_bucket('1 day', tz, 'Asia/Tokyo') as c1, time_bucket('1 month', tz, 'America/New_York') as c2 from events order by id;
--~ select id, date_trunc('day', tz, 'UTC') as c0, date_trunc('day', tz, 'Asia/Tokyo') as c1, date_trunc('month', tz) as c2 from events order by id
--: id int4|c0 timestamptz|c1 timestamptz|c2 timestamptz
--> 1|2024-03-09 19:00:00-05|2024-03-10 11:00:00-04|2024-03-01 00:00:00-05
--> 2|1969-12-31 19:00:00-05|1969-12-31 10:00:00-05|1969-12-01 00:00:00-05
--> 3|2024-11-03 19:00:00-05|2024-11-03 10:00:00-05|2024-11-01 00:00:00-04
--> 4|NULL|NULL|NULL
--> 5|infinity|infinity|infinity
select id, time_bucket('1 week', d) as c0, time_bucket('1 year', d) as c1, time_bucket('1 week', d, date '2017-12-31') as c2 from events order by id;
--~ select id, date_trunc('week', d::timestamp)::date as c0, date_trunc('year', d::timestamp)::date as c1, date_bin('1 week', d::timestamp, '2017-12-31')::date as c2 from events order by id
--: id int4|c0 date|c1 date|c2 date
--> 1|2024-03-04|2024-01-01|2024-03-10
--> 2|1969-12-29|1969-01-01|1969-12-28
--> 3|2024-10-28|2024-01-01|2024-11-03
--> 4|NULL|NULL|NULL
--> 5|infinity|infinity|infinity
select id, time_bucket('1 hour', ts, interval '10 min') as c0, time_bucket('1 week', ts, origin => '2017-12-31') as c1 from events order by id;
--~ select id, date_bin('1 hour', ts, '2000-01-03 00:10') as c0, date_bin('1 week', ts, '2017-12-31') as c1 from events order by id
--: id int4|c0 timestamp|c1 timestamp
--> 1|2024-03-10 12:10:00|2024-03-10 00:00:00
--> 2|1969-12-31 23:10:00|1969-12-28 00:00:00
--> 3|2024-11-03 23:10:00|2024-11-03 00:00:00
--> 4|NULL|NULL
--> 5|infinity|infinity
select id, time_bucket('1 day', tz, 'America/New_York', "offset" => '6 hours') as c0, time_bucket('1 week', tz, 'America/New_York', '2017-12-31') as c1 from events order by id;
--~ select id, date_bin('1 day', ts, '2000-01-01 06:00')::timestamptz as c0, date_bin('1 week', ts, '2017-12-31')::timestamptz as c1 from events order by id
--: id int4|c0 timestamptz|c1 timestamptz
--> 1|2024-03-10 06:00:00-04|2024-03-10 00:00:00-05
--> 2|1969-12-31 06:00:00-05|1969-12-28 00:00:00-05
--> 3|2024-11-03 06:00:00-05|2024-11-03 00:00:00-04
--> 4|NULL|NULL
--> 5|infinity|infinity
select id, time_bucket(2, id - 4) as c0, time_bucket(3::int8, id::int8, 2::int8) as c1 from events order by id;
--~ select id, (floor((id - 4) / 2.0) * 2)::int as c0, (floor((id - 2) / 3.0) * 3 + 2)::int8 as c1 from events order by id
--: id int4|c0 int4|c1 int8
--> 1|-4|-1
--> 2|-2|2
--> 3|-2|2
--> 4|0|2
--> 5|0|5
select id, date_bin_gapfill(interval '7 hours', ts) as c0, date_bin_gapfill(interval '1 day', tz) as c1, date_bin_gapfill(interval '1 month', tz) as c2, date_bin_gapfill(interval '1 hour', tz, '2000-01-01 00:20') as c3 from events order by id;
--~ select id, date_bin('7 hours', ts, '1970-01-01') as c0, date_trunc('day', tz) as c1, date_trunc('month', tz) as c2, date_bin('1 hour', tz, '2000-01-01 00:20') as c3 from events order by id
--: id int4|c0 timestamp|c1 timestamptz|c2 timestamptz|c3 timestamptz
--> 1|2024-03-10 12:00:00|2024-03-10 00:00:00-05|2024-03-01 00:00:00-05|2024-03-10 12:20:00-04
--> 2|1969-12-31 17:00:00|1969-12-31 00:00:00-05|1969-12-01 00:00:00-05|1969-12-31 23:20:00-05
--> 3|2024-11-03 19:00:00|2024-11-03 00:00:00-04|2024-11-01 00:00:00-04|2024-11-03 23:20:00-05
--> 4|NULL|NULL|NULL|NULL
--> 5|infinity|infinity|infinity|infinity
--@ spec
select time_bucket('0', now());
--! 22023
--@ spec
select time_bucket('1 month 1 day', now());
--! 22023
--@ spec
select time_bucket('1 hour', current_date);
--! 22023
--@ spec
select time_bucket(10, -2147483647);
--! 22008
