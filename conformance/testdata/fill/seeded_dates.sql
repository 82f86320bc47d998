-- SEEDED searches an index on a date, which date_bin_gapfill casts to a time.
-- Each answer must be that over a table with the same rows and no index.
--@@ spec
create table daily (day date, site text, kw int);
create index on daily (site, day);
-- Samoa skipped 30 December 2011, so there two of these dates are one instant.
insert into daily select date '2011-11-01' + n, site, case when n / 5 % gap <> 1 then n end
  from generate_series(0, 120) n, (values ('east', 2, 1), ('west', 3, 4), (null, 4, 13), ('north', 5, 59)) s (site, gap, step)
  where n % step = 0;
insert into daily values (null, 'east', 1), ('1900-01-01', 'old', 2), ('9000-01-01', 'new', 3), ('2011-12-31', 'north', 4);
create table copied as table daily;
set enable_seqscan = off;
create function differences(query text, out compared boolean, out differing bigint) language plpgsql as $$
  declare
  zone text; method text; bounds text; filled text; rows bigint; wrong bigint;
  begin
  compared := false; differing := 0;
  foreach zone in array array['UTC', 'Pacific/Apia', 'XXX-100'] loop
    perform set_config('timezone', zone, true);
    foreach method in array array['previous', 'next', 'linear'] loop
      foreach bounds in array array[
        'day >= ''2011-12-31'' and day < ''2012-01-04''', 'day between ''2011-12-27'' and ''2011-12-29''',
        'timestamptz ''2011-12-08 13:00'' < day and day <= timestamp ''2011-12-12 01:00'''
      ] loop
        filled := format(query, bounds, method);
        execute format('with a as (%s), b as (%s) select (select count(*) from a), count(*) from ((table a except all table b) union all (table b except all table a)) d',
          replace(filled, 'SOURCE', 'daily'), replace(filled, 'SOURCE', 'copied')) into rows, wrong;
        compared := compared or rows > 0; differing := differing + wrong;
      end loop;
    end loop;
  end loop;
  end $$;
select * from differences($$select site, date_bin_gapfill('1 day', day), sum(kw), count(*) from SOURCE where %s group by 1, 2 fill method %s seeded$$);
--> t|0
select * from differences($$select site, date_bin_gapfill('3 days', day::timestamp), sum(kw) from SOURCE where %s group by 1, 2 fill method %s seeded$$);
--> t|0
select * from differences($$select date_bin_gapfill('7 hours', day), sum(kw) from SOURCE where %s and site = 'west' group by 1 fill method %s seeded$$);
--> t|0
select * from differences($$select site, date_bin_gapfill('2 days', day, 'Asia/Kathmandu'), sum(kw) from SOURCE where %s group by 1, 2 fill method %s seeded time_bound '9 days'$$);
--> t|0
reset enable_seqscan;

-- With ten times the history, hardly more blocks are read.
create function blocks_read(query text, out blocks bigint) language plpgsql set qserver.disabled_rules = '' as $$
  declare line text;
  begin
  blocks := 0;
  for line in execute 'explain (analyze, costs off, timing off) ' || query loop
    blocks := blocks + coalesce(substring(line from 'Blocks: read=(\d+)')::int, 0);
  end loop;
  end $$;
create table short as select date '2025-01-01' - n as day, site, n as kw from generate_series(1, 5000) n, generate_series(1, 4) site;
create index on short (site, day);
create table long as select date '2025-01-01' - n as day, site, n as kw from generate_series(1, 50000) n, generate_series(1, 4) site;
create index on long (site, day);
vacuum;
select blocks_read(format(query, 'long')) < 2 * blocks_read(format(query, 'short'))
  from (values ($$select site, date_bin_gapfill('1 day', day), max(kw) from %s
    where day >= timestamptz '2025-01-02' and day < timestamptz '2025-01-04' group by 1, 2 fill method previous seeded$$)) q (query);
--> t
