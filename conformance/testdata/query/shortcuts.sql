-- Percentiles of words are selected and not sorted, IN lists are sieved, and a top-N skips blocks by their summaries.
create table t as select i, i % 7 as g, i * 7919 % 5003 as shuffled, nullif(i % 11, 0) as few, i * 1000003::int8 * 1000003 as far, date '2024-01-01' + i / 100 as day,
  case i % 500 when 0 then 'NaN' when 1 then '-Infinity' when 2 then 'Infinity' when 3 then null else (i * 31 % 997 - 400) / 8::float8 end as f,
  case when i > 4 then round(i % 9, 1 + i / 4000) end as n from generate_series(1, 5000) i;
--= SELECT 5000

select g, percentile_cont(0.37) within group (order by f), percentile_cont(array[0, 0.5, null, 0.99, 1]) within group (order by f desc),
  percentile_disc(array[0, 0.25, 1]) within group (order by shuffled desc), percentile_disc(0.5) within group (order by few), percentile_disc(0.9) within group (order by day) from t group by g order by g;
--: g int4|percentile_cont float8|percentile_cont _float8|percentile_disc _int4|percentile_disc int4|percentile_disc date
--> 0|-4.195|{NaN,12,NULL,-49.11,-Infinity}|{4997,3755,29}|5|2024-02-15
--> 1|-3.8987499999999997|{NaN,12.1875,NULL,-48.98375,-Infinity}|{4999,3757,2}|5|2024-02-15
--> 2|-3.8200000000000003|{NaN,12.375,NULL,-48.735,-Infinity}|{5002,3760,5}|5|2024-02-15
--> 3|-4.491250000000001|{NaN,11.8125,NULL,-48.98625,-Infinity}|{4998,3733,1}|5|2024-02-14
--> 4|-4.32|{NaN,12,NULL,-49.11,-Infinity}|{5001,3759,4}|5|2024-02-14
--> 5|-3.8200000000000003|{NaN,12.375,NULL,-48.735,-Infinity}|{4974,3738,6}|5|2024-02-14
--> 6|-3.866250000000001|{NaN,12.3125,NULL,-48.958749999999995,-Infinity}|{5000,3758,3}|5|2024-02-15

select percentile_disc(0.5) within group (order by f::float4) filter (where g = 1), percentile_cont(0.5) within group (order by f) filter (where g < 0),
  percentile_disc(null::float8[]) within group (order by i), percentile_disc(0.1) within group (order by i::text), percentile_disc(1) within group (order by f) from t;
--: percentile_disc float4|percentile_cont float8|percentile_disc _int4|percentile_disc text|percentile_disc float8
--> 12.125|NULL|NULL|1448|NaN

select sum(p) from (select percentile_disc(few / 10.0) within group (order by shuffled) p from t group by few, day) x;
--: sum int8
--> 1352382

select percentile_cont(1.5) within group (order by f) from t;
--! 22003 percentile value 1.5 is not between 0 and 1

select md5(string_agg(concat(k, ' ', s, ' ', w), ',' order by k)) from (select i / 3 k, sum(n) s, sum(far * 1000) w from t group by 1) x;
--: md5 text
--> bf52d50ad9b28f4ff0eb1bc4bb1b6d24

select count(*), sum(i) from t where shuffled in (5, 77, null, 901, 5002, 9999, -3);
--: count int8|sum int8
--> 4|8047

select count(*), sum(i) from t where far in (1000006000009, 3000018000027, 4999029994044991, 7, -9223372036854775808, 9223372036854775807) and few in (1, 3, 5);
--: count int8|sum int8
--> 3|5003

select i from t order by i desc limit 3;
--: i int4
--> 5000
--> 4999
--> 4998

select i from t order by i limit 2 offset 2047;
--: i int4
--> 2048
--> 2049

select day, i from t order by day desc, shuffled limit 4;
--: day date|i int4
--> 2024-02-20|5000
--> 2024-02-19|4991
--> 2024-02-19|4979
--> 2024-02-19|4967

select few, i from t order by few desc, i limit 2;
--: few int4|i int4
--> NULL|11
--> NULL|22

select few, i from t order by few desc nulls last, i desc limit 2;
--: few int4|i int4
--> 10|4993
--> 10|4982

select i from t where g = 3 and i::text like '1%' order by i desc limit 2;
--: i int4
--> 1998
--> 1991

select -i as i from t order by 1 limit 2;
--: i int4
--> -5000
--> -4999

delete from t where i > 2040 and i <> 4000;
--= DELETE 2959

select i from t order by i desc limit 3;
--: i int4
--> 4000
--> 2040
--> 2039

update t set i = -i where i in (4000, 2040);
--= UPDATE 2

select i from t order by i desc limit 1;
--: i int4
--> 2039

alter table t add column z int default 5;
--= ALTER TABLE

select z, i from t order by z desc, i limit 1;
--: z int4|i int4
--> 5|-4000
