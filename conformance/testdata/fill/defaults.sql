-- The defaults of FILL and gap filling, with answers derived from docs/extensions.md.
--@@ spec ordered
create table late (ts timestamp, v float8);
insert into late values ('2024-01-01 00:00', 0), ('2024-01-01 00:10', 100), ('2024-01-01 00:05', null), ('2024-01-01 00:11', 101);
-- A stored table is read in time order, whether or not the time is selected.
select * from late fill method linear;
--> 2024-01-01 00:00:00|0
--> 2024-01-01 00:05:00|50
--> 2024-01-01 00:10:00|100
--> 2024-01-01 00:11:00|101
select v from late fill method previous;
--> 0
--> 0
--> 100
--> 101
-- An order that the query gives is kept, and LINEAR does not extrapolate from it.
select v from (select * from late order by v is null, ts) d fill method previous;
--> 0
--> 100
--> 101
--> 101
select * from (values (date '2024-01-10', 100), ('2024-01-05', null), ('2024-01-11', 101)) d (day, v) fill method linear;
--> 2024-01-10|100
--> 2024-01-05|NULL
--> 2024-01-11|101
select null::int, null::float8 fill method constant 0.0;
--> 0|0
create table probe (ts timestamp, site text, kw float8);
insert into probe values ('2025-03-01 00:00', 'east', 0), ('2025-03-01 03:00', 'east', 30), ('2025-03-01 01:00', 'west', 7);
-- No value passes from one site to another, and no count is invented.
select date_bin_gapfill(1h, ts), site, avg(kw), count(*) from probe where ts >= '2025-03-01' and ts < '2025-03-01 04:00' group by 1, 2 fill method previous;
--> 2025-03-01 00:00:00|east|0|1
--> 2025-03-01 01:00:00|east|0|0
--> 2025-03-01 02:00:00|east|0|0
--> 2025-03-01 03:00:00|east|30|1
--> 2025-03-01 00:00:00|west|NULL|0
--> 2025-03-01 01:00:00|west|7|1
--> 2025-03-01 02:00:00|west|7|0
--> 2025-03-01 03:00:00|west|7|0
select sum(sum(kw)) over (order by date_bin_gapfill(1h, ts)), count(*) over () from probe
where site = 'east' and ts >= '2025-03-01' and ts < '2025-03-01 04:00' group by date_bin_gapfill(1h, ts) order by date_bin_gapfill(1h, ts);
--> 0|4
--> 0|4
--> 0|4
--> 30|4
select date_bin_gapfill(1d, ts), count(*) from probe where ts >= '2030-01-01' and ts < '2030-01-03' group by 1;
--> 2030-01-01 00:00:00|0
--> 2030-01-02 00:00:00|0
select date_bin_gapfill(1h, ts) + interval '30 minutes', avg(kw) from probe where site = 'east' and ts >= '2025-03-01' and ts < '2025-03-01 03:00' group by 1 order by 1;
--> 2025-03-01 00:30:00|0
--> 2025-03-01 01:30:00|NULL
--> 2025-03-01 02:30:00|NULL
select time_bucket('1 hour', g, 'Europe/Berlin'), count(*) from generate_series(timestamptz '2024-10-27 00:15Z', '2024-10-27 01:45Z', '30 minutes') g group by 1 order by 1;
--> 2024-10-27 00:00:00+00|2
--> 2024-10-27 01:00:00+00|2
-- A series need not be selected, and a FILL_GROUP takes the place of the keys.
select avg(kw) from probe where ts >= '2025-03-01' and ts < '2025-03-01 02:00' group by date_bin_gapfill(1h, ts), site fill method previous;
--> 0
--> 0
--> NULL
--> 7
select date_bin_gapfill(1h, ts), left(site, 0), avg(kw) from probe where ts >= '2025-03-01' and ts < '2025-03-01 02:00' group by 1, site fill method previous fill_group 2;
--> 2025-03-01 00:00:00||0
--> 2025-03-01 00:00:00||0
--> 2025-03-01 01:00:00||0
--> 2025-03-01 01:00:00||7
-- HAVING comes first, and the rows are in order again after a window.
select site, count(*), regr_count(kw, kw), row_number() over (order by date_bin_gapfill(2h, ts) desc, site), (select count(kw) + 1) from probe
  where ts >= '2025-03-01' and ts < '2025-03-01 04:00' group by date_bin_gapfill(2h, ts), site having max(kw) > 0;
--> east|0|NULL|3|1
--> east|1|1|1|2
--> west|1|1|4|2
--> west|0|NULL|2|1
-- With another key, no row means no series. A filter above the buckets stays there.
select date_bin_gapfill(1d, ts), site from probe where ts >= '2030-01-01' and ts < '2030-01-03' group by 1, 2;
--@ params f
select * from (select date_bin_gapfill(1d, ts) from probe where ts >= '2030-01-01' and ts < '2030-01-03' group by 1) g where $1;
select date_bin_gapfill(1d, ts)::date, count(*) from probe where false and ts >= '2030-01-01' and ts < '2030-01-02' group by 1;
--> 2030-01-01|0
-- Several buckets may give one value, which stands where the first of them does.
select -extract(hour from date_bin_gapfill(1h, ts))::int / 2, site, sum(kw), count(*) from probe
  where ts >= '2025-03-01' and ts < '2025-03-01 06:00' group by 1, 2 fill method next;
--> 0|east|0|1
--> -1|east|30|1
--> -2|east|NULL|0
--> 0|west|7|1
--> -1|west|NULL|0
--> -2|west|NULL|0
select date_bin_gapfill(12h, ts)::date, date_bin_gapfill(12h, ts)::time, count(*) from probe where ts >= '2025-03-01' and ts < '2025-03-02' group by 1, 2;
--> 2025-03-01|00:00:00|3
--> 2025-03-01|12:00:00|0
create function hourly(t timestamp) returns timestamp language sql immutable strict return date_bin_gapfill(interval '1 hour', t);
create function label(w interval, t timestamp) returns text language sql stable as $$ select to_char(date_bin_gapfill(w, t), 'HH24') $$;
select hourly(ts), count(*) from probe where ts >= '2025-03-01 01:00' and ts < '2025-03-01 03:00' group by 1;
--> 2025-03-01 01:00:00|1
--> 2025-03-01 02:00:00|0
select label('1 hour', ts), count(*) from probe where ts >= '2025-03-01 01:00' and ts < '2025-03-01 03:00' group by label('1 hour', ts);
--> 01|1
--> 02|0
select date_bin_gapfill(1h, ts) + kw * interval '1 s' from probe where ts >= '2025-03-01' and ts < '2025-03-02' group by 1;
--! 0A000
select date_bin_gapfill(1h, ts) - date_bin_gapfill(2h, ts) from probe where ts >= '2025-03-01' and ts < '2025-03-02' group by 1;
--! 0A000
select null::int2, null::int8, null::int2, null::text fill method constant 1e2;
--> 100|100|100|1e2
select null::int, null::numeric fill method constant 0.5;
--> NULL|0.5
select * from (values (date '2024-01-10', 100), ('2024-01-05', null), ('2024-01-10', null), ('2024-01-10', 101)) d (day, v) fill method linear;
--> 2024-01-10|100
--> 2024-01-05|NULL
--> 2024-01-10|100
--> 2024-01-10|101
-- A day whose first hour comes twice is one bucket, and one whose start the clocks skip begins as they do.
select time_bucket('1 day', g, 'America/Havana'), count(*) from generate_series(timestamptz '2024-11-03 04:30Z', '2024-11-03 06:30Z', '1 hour') g group by 1;
--> 2024-11-03 04:00:00+00|3
select time_bucket('1 hour', timestamptz '2024-03-31 01:10Z', 'Europe/Berlin', "offset" => '30 minutes');
--> 2024-03-31 01:00:00+00
select count(*) from unnest(array['Europe/Berlin', 'America/Havana', 'Australia/Lord_Howe', 'America/Santiago']) zone,
  unnest(array['20 minutes', '45 minutes', '2 hours', '1 day', '1 month']::interval[]) width,
  generate_series(timestamptz '2024-03-01', '2024-11-05', '50 minutes') g where time_bucket(width, g, zone, "offset" => '30 minutes') > g;
--> 0
-- An added row is of the same grouping set as the others.
select grouping(site), count(*) from probe where site = 'west' and ts >= '2025-03-01' and ts < '2025-03-01 02:00'
  group by date_bin_gapfill(1h, ts), site;
--> 0|0
--> 0|1
