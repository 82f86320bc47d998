-- The ISO week and Julian patterns of to_char, on intervals that are far from any date.
select md5(string_agg(to_char(make_interval(months => m, days => d), 'IYYY IW IDDD J'), ',' order by m, d))
  from generate_series(-30, 30) m, generate_series(-800, 800, 37) d;
--: md5 text
--> 2f49d4a10c5ff38bc5b79b3f6c0844b0
select to_char(i, 'IYYY IW IDDD J') from unnest(array['100000 days', '-11 months', '-1 month -652 days']::interval[]) i;
--: to_char text
--> 0001 14229 99603 1821028
--> -001 01 -05 1720692
--> -001 -49 -351 1720346
