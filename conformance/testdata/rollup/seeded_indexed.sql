-- SEEDED searches a roll-up's index. Each answer must be that over a table with the same rows and no index.
--@@ spec
create extension timescaledb;
create table power (ts timestamp not null, site text, kw int, state text) with (auto_partition = 'day');
-- The sites report at different rates, and some leave a column NULL for long or for ever.
insert into power select timestamp '2025-03-01' + n * interval '20 min', site, case when n / 9 % gap <> 1 then n end,
    case when n % (gap * 11) = 0 and gap <> 5 then 's' || n end
  from generate_series(0, 400) n, (values ('east', 2, 1), ('west', 3, 7), (null, 4, 31), ('north', 5, 150)) s (site, gap, step)
  where n % step = 0;
create materialized view hourly with (continuous) as
  select time_bucket('1 hour', ts) as ts, site, sum(kw)::int as kw, max(state) as state from power group by 1, 2;
insert into power values ('2025-03-01 05:00', 'retired', 3, 'r');
-- Now it has frozen, stored and changed buckets.
select count(*) from drop_chunks('power', date '2025-03-03');
--> 2
insert into power values ('2025-03-03 01:00', 'early', 1, null), ('2025-03-06 01:00', 'late', 2, 'x');
-- Stored rows that no longer count: a nearest source that lost its value, and a series that has gone silent.
update power set kw = null where site = 'west' and ts between '2025-03-04 06:00' and '2025-03-04 11:00';
delete from power where site is null and ts >= '2025-03-04';
insert into power values ('2025-03-03 03:10', 'east', 1000, null), ('2025-03-04 17:10', 'west', null, 'y');
-- The index comes after the table of frozen buckets, as in a dump.
create index by_site on hourly (site, ts);
set enable_seqscan = off;
create table copied as table hourly;
create function differences(query text, out compared boolean, out differing bigint) language plpgsql as $$
  declare
  method text; start timestamp; filled text; rows bigint; wrong bigint;
  begin
  compared := false; differing := 0;
  foreach method in array array['previous', 'next', 'linear'] loop
    foreach start in array array[timestamp '2025-02-27', '2025-03-03 04:30', '2025-03-04 11:00', '2025-03-09'] loop
      filled := format(query, format('ts >= %L and ts < %L', start, start + interval '5 hours'), method);
      execute format('with a as (%s), b as (%s) select (select count(*) from a), count(*) from ((table a except all table b) union all (table b except all table a)) d',
        replace(filled, 'SOURCE', 'hourly'), replace(filled, 'SOURCE', 'copied')) into rows, wrong;
      compared := compared or rows > 0; differing := differing + wrong;
    end loop;
  end loop;
  end $$;
select * from differences($$select site, date_bin_gapfill('1 hour', ts), max(kw) from SOURCE where %s group by 1, 2 fill method %s seeded$$);
--> t|0
select * from differences($$select site, time_bucket_gapfill('4 hours', ts), sum(kw), count(*), max(length(state)) from SOURCE where %s group by 1, 2 fill method %s seeded$$);
--> t|0
select * from differences($$select date_bin_gapfill('2 hours', ts), sum(kw) from SOURCE where %s and site = 'west' group by 1 fill method %s seeded$$);
--> t|0
select * from differences($$select length(site), date_bin_gapfill('3 hours', ts), sum(kw) from SOURCE where %s group by 1, 2 having count(*) > 1 fill method %s seeded$$);
--> t|0
select * from differences($$select site, date_bin_gapfill('1 hour', ts), locf(max(kw)), nocb(min(kw)) from SOURCE where %s group by 1, 2 fill method %s seeded$$);
--> t|0
select * from differences($$select site, date_bin_gapfill('1 hour', ts), max(kw) from SOURCE where %s group by 1, 2 fill method %s seeded time_bound '9 hours'$$);
--> t|0
select * from differences($$select site, date_bin_gapfill('1 hour', ts)::date, max(kw) from SOURCE where %s and kw > 40 group by 1, 2 fill method %s seeded$$);
--> t|0
select * from differences($$select site, date_bin_gapfill('5 hours', ts), sum(kw) from SOURCE where %s and site = (select 'east') group by 1, 2 fill method %s seeded$$);
--> t|0
select * from differences($$select name, date_bin_gapfill('1 day', ts), sum(w) from (select site as name, ts, kw * 1000 as w from SOURCE) v where %s and name <> 'north' group by 1, 2 fill method %s seeded$$);
--> t|0
-- In a union of the user's own, the arms may fix a column to different values.
select * from differences($$select site, date_bin_gapfill('1 hour', ts), max(kw) from (select * from SOURCE where site = 'east' union all select * from SOURCE where site = 'north') u where %s group by 1, 2 fill method %s seeded$$);
--> t|0

-- The frozen buckets have the index for as long as the roll-up does.
create function searches(query text) returns bigint language plpgsql set qserver.disabled_rules = '' as $$
  declare line text; searches bigint := 0;
  begin
  for line in execute query loop
    searches := searches + (line like '%using by_site on _hourly_frozen%')::int;
  end loop;
  return searches;
  end $$;
select searches($$explain select site, date_bin_gapfill('1 hour', ts), max(kw) from hourly
  where ts >= '2025-03-09' and ts < '2025-03-09 01:00' group by 1, 2 fill method previous seeded$$) > 0;
--> t
select searches('explain select distinct on (site) * from hourly order by site, ts desc') > 0;
--> t
select count(*) from ((select distinct on (site) * from hourly order by site, ts desc)
  intersect (select distinct on (site) * from copied order by site, ts desc)) latest;
--> 7
prepare latest as select max(ts) from hourly where site = 'retired';
execute latest;
--> 2025-03-01 05:00:00
drop index by_site;
create index on hourly (site, (kw * 2), ts);
select count(*) from hourly where site = 'retired' and kw * 2 = 6;
--> 1
execute latest;
--> 2025-03-01 05:00:00
reset enable_seqscan;

-- With ten times the history, half of it frozen, hardly more blocks are read.
create function blocks_read(query text, out blocks bigint) language plpgsql set qserver.disabled_rules = '' as $$
  declare line text;
  begin
  blocks := 0;
  for line in execute 'explain (analyze, costs off, timing off) ' || query loop
    blocks := blocks + coalesce(substring(line from 'Blocks: read=(\d+)')::int, 0);
  end loop;
  end $$;
create table short (ts timestamp not null, site int, kw int) partition by range (ts);
create table short_old partition of short for values from ('2000-01-01') to (timestamp '2025-01-01' - interval '2500 hours');
create table short_new partition of short for values from (timestamp '2025-01-01' - interval '2500 hours') to ('2026-01-01');
insert into short select timestamp '2025-01-01' - n * interval '1 hour', site, n from generate_series(1, 5000) n, generate_series(1, 4) site
  where site < 4 or n > 3750;
create materialized view short_hourly with (continuous) as select time_bucket('1 hour', ts) as ts, site, max(kw) as kw from short group by 1, 2;
create index on short_hourly (site, ts);
select count(*) from drop_chunks('short', date '2024-12-01');
--> 1
insert into short values ('2025-01-01', 1, 0);
create table long (ts timestamp not null, site int, kw int) partition by range (ts);
create table long_old partition of long for values from ('2000-01-01') to (timestamp '2025-01-01' - interval '25000 hours');
create table long_new partition of long for values from (timestamp '2025-01-01' - interval '25000 hours') to ('2026-01-01');
insert into long select timestamp '2025-01-01' - n * interval '1 hour', site, n from generate_series(1, 50000) n, generate_series(1, 4) site
  where site < 4 or n > 37500;
create materialized view long_hourly with (continuous) as select time_bucket('1 hour', ts) as ts, site, max(kw) as kw from long group by 1, 2;
create index on long_hourly (site, ts);
select count(*) from drop_chunks('long', date '2024-12-01');
--> 1
insert into long values ('2025-01-01', 1, 0);
vacuum;
select site, date_bin_gapfill('1 hour', ts), max(kw) from long_hourly
  where ts >= '2025-01-02' and ts < '2025-01-02 01:00' group by 1, 2 fill method previous seeded;
--> 1|2025-01-02 00:00:00|0
--> 2|2025-01-02 00:00:00|1
--> 3|2025-01-02 00:00:00|1
--> 4|2025-01-02 00:00:00|37501
select blocks_read(format(query, 'long_hourly')) < 2 * blocks_read(format(query, 'short_hourly'))
  from (values ($$select site, date_bin_gapfill('1 hour', ts), max(kw) from %s
    where ts >= '2025-01-02' and ts < '2025-01-02 01:00' group by 1, 2 fill method previous seeded$$)) q (query);
--> t
