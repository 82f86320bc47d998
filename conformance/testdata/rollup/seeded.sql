-- SEEDED over a roll-up has a plan of its own. Each answer must be that over a table with the same rows.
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
-- Now it has frozen, stored and changed buckets.
select count(*) from drop_chunks('power', date '2025-03-03');
--> 2
insert into power values ('2025-03-03 01:00', 'early', 1, null), ('2025-03-06 01:00', 'late', 2, 'x');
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

-- Of all the buckets before the range, one for each site is grouped and filled.
create function groups_made(query text) returns int language plpgsql set qserver.disabled_rules = '' as $$
  declare line text;
  begin
  for line in execute 'explain (analyze, costs off, timing off) ' || query loop
    if line like '%Aggregate%' then return substring(line from 'rows=(\d+)'); end if;
  end loop;
  end $$;
select groups_made($$select site, date_bin_gapfill('1 hour', ts), count(*), max(ts) from hourly
  where ts >= '2025-03-09' and ts < '2025-03-09 01:00' group by 1, 2 fill method previous seeded$$);
--> 6
