-- The aggregates over readings, each beside the same in plain SQL, and the sketches.
create table r as select n % 3 as k, timestamp '2025-01-01' + (n * 37 % 101 / 2) * interval '7 s' as t, nullif(n * n % 23, 4)::float8 - 3 as v from generate_series(1, 100) n;
--= SELECT 100
create view steps as select k, t, v, lag(v) over w as v0, extract(epoch from t - lag(t) over w)::float8 as dt from r where v is not null window w as (partition by k order by t, v);
--= CREATE VIEW
--@@ rounding
select k, time_weighted_avg(v, t) as a, time_weighted_avg(v, t, 'LOCF') as b, counter_increase(v, t) as c, counter_rate(v, t) as d from r group by k order by k;
--~ select k, sum((v + v0) / 2 * dt) / sum(dt) as a, sum(v0 * dt) / sum(dt) as b, sum(case when v < v0 then v else v - v0 end) as c, sum(case when v < v0 then v else v - v0 end) / sum(dt) as d from steps group by k order by k
--: k int4|a float8|b float8|c float8|d float8
--> 0|5.861702127659575|6.319148936170213|121|0.3677811550151976
--> 1|4.217391304347826|6.826086956521739|125|0.38819875776397517
--> 2|6.141304347826087|6.956521739130435|130|0.40372670807453415
select t, counter_increase(v, t) over (order by t, v) as a, time_weighted_avg(v, t) over (order by t, v rows 2 preceding) as b from r where k = 1 and v is not null order by t, v limit 9 offset 2;
--~ select t, sum(case when v < v0 then v else v - v0 end) over (order by t, v) as a, sum((v + v0) / 2 * dt) over w / nullif(sum(dt) over w, 0) as b from steps where k = 1 window w as (order by t, v rows 1 preceding) order by t, v limit 9 offset 2
--: t timestamp|a float8|b float8
--> 2025-01-01 00:00:21|3|4
--> 2025-01-01 00:00:49|5|0
--> 2025-01-01 00:00:49|14|-1
--> 2025-01-01 00:01:24|17|6
--> 2025-01-01 00:01:24|27|6
--> 2025-01-01 00:01:31|26|6
--> 2025-01-01 00:01:59|24|0
--> 2025-01-01 00:01:59|41|-1.5
--> 2025-01-01 00:02:06|39|6.5
select histogram(v, 0, 12, 5) filter (where k > 0) as h from r;
--~ select array(select (select count(*)::int from r where k > 0 and width_bucket(v, 0, 12, 5) = b) from generate_series(0, 6) b) as h
--: h _int4
--> {15,6,5,12,5,6,12}
select k, approx_count_distinct(v) as a, distinct_count(hyperloglog(1024, t)) as b, approx_percentile(0.5, percentile_agg(v)) as c from r group by k order by k;
--~ select k, count(distinct v) as a, count(distinct t) as b, percentile_disc(0.5) within group (order by v) as c from r group by k order by k
--: k int4|a int8|b int8|c float8
--> 0|11|23|5
--> 1|11|20|5
--> 2|11|23|6
-- Frames that span several batches, in the order of time and against it.
create table long as select n, timestamp '2025-01-01' + n * interval '1 s' as t, (n * n % 31)::float8 as v, (n - 1) * (n - 1) % 31 as v0 from generate_series(1, 5000) n;
--= SELECT 5000
select sum(a) as a, sum(b) as b, sum(c) as c, sum(d) as d from (select counter_increase(v, t) over (order by t) a, counter_increase(v, t) over (order by t desc) b,
  counter_increase(v, t) over (order by t rows 100 preceding) c, approx_count_distinct(n % 3000) over (order by t) d from long) s;
--~ select sum(a) as a, sum(b) as b, sum(c) as c, sum(least(n, 3000)::int8) as d from (select n, sum(rise) over (order by t) a, sum(rise) over (order by t desc) - rise b, sum(rise) over (order by t rows 99 preceding) c from (select n, t, case when n = 1 then 0 when v < v0 then v else v - v0 end as rise from long) r) s
--: a float8|b float8|c float8|d numeric
--> 102434705|102340295|4056002|10501500
select max(a) filter (where n = 79) as a from (select n, counter_increase(v, t) over (order by n * 37 % 80 = 43, n * 37 % 80) a from long where n <= 80) s;
--~ select sum(case when v < v0 then v else v - v0 end) as a from long where n between 2 and 80
--: a float8
--> 655
--@@ spec
select time_weighted_avg(v, t), time_weighted_avg(v, t, 'locf'), counter_increase(v, t), counter_rate(v, t)
  from (values (timestamp '2025-01-01 00:00:00', 10::float8), ('2025-01-01 00:00:10', 30), ('2025-01-01 00:00:40', 10)) r (t, v);
--> 20|25|30|0.75
select time_weighted_avg(v, t), counter_increase(v, t), counter_rate(v, t), lttb(t, v, 5) from (values (timestamp '2025-01-01', 4), (null, 1), ('2025-01-02', null)) r (t, v);
--> 4|0|NULL|{"(\\"2025-01-01 00:00:00\\",4)"}
select time_weighted_avg(v, t), counter_increase(v, t), counter_rate(v, t), lttb(t, v, 5), histogram(v, 0, 1, 1), percentile_agg(v), hyperloglog(16, v), approx_count_distinct(v) from r where false;
--> NULL|NULL|NULL|NULL|NULL|NULL|NULL|0
select time_weighted_avg(v, t), counter_increase(v, t), histogram(v, 0, 2, 1) from (values (timestamp '2025-01-01', 'NaN'::float8), ('2025-01-02', 1), ('2025-01-03', '-infinity')) r (t, v);
--> NaN|NaN|{1,1,1}
select time_weighted_avg(v, t) from (values (timestamp '2025-01-01', 1), ('infinity', 1)) r (t, v);
--! 22008
select time_weighted_avg(v, t, 'cubic') from r;
--! 22023
select histogram(v, 0, k + 1, 2) from r;
--! 22023
select histogram(v, 1, 1, 2) from r;
--! 22023
select lttb(t, v, 1) from r;
--! 22023
select extract(second from p.time)::int, p.value from unnest((select lttb(timestamp '2025-01-01' + n * interval '1 s', case n when 3 then 9 when 8 then -5 else 0 end, 4) from generate_series(11, 0, -1) n)) p;
--> 0|0
--> 3|9
--> 8|-5
--> 11|0
-- Sketches are stored, and merge into that of all their rows.
create table parts (k int, values_seen percentile_sketch, users hyperloglog);
insert into parts select n % 7, percentile_agg(n * 1.5), hyperloglog(4096, n % 5000) from generate_series(1, 20000) n group by 1;
--@ restart
select rollup(values_seen)::text = (select percentile_agg(n * 1.5)::text from generate_series(1, 20000) n),
  rollup(users::text::hyperloglog)::text = (select hyperloglog(4096, n::int8)::text from generate_series(0, 4999) n),
  approx_percentile(0.9, rollup(values_seen)) between 26730 and 27270, approx_percentile(1, rollup(values_seen)), distinct_count(rollup(users)) between 4750 and 5250 from parts;
--> t|t|t|30000|t
select array_agg(approx_percentile(p, s) order by p) from (select percentile_agg(v) from unnest('{NaN,-infinity,-0,0,-3,infinity}'::float8[]) v) a (s), unnest('{0,0.3,0.5,0.8,1}'::float8[]) p;
--> {-Infinity,-3,0,Infinity,NaN}
select percentile_agg(v) from (values (1), (1), (2)) t (v);
--> \\x51013ff0000000000000400000000000000000024001
select count(distinct s), approx_count_distinct(a) from (select hyperloglog(64, 1::int2)::text, array[1.0] union all select hyperloglog(64, 1::int8)::text, array[1.00]
  union all select hyperloglog(64, 1.00)::text, array[1] union all select hyperloglog(64, 1::float8)::text, null) t (s, a);
--> 1|1
select pg_typeof(values_seen), format_type(pg_typeof(array[users]), null) from parts limit 1;
--> percentile_sketch|hyperloglog[]
select '\x5102'::percentile_sketch;
--! 22P02
select values_seen::text::hyperloglog from parts;
--! 22P02
select approx_percentile(95, values_seen) from parts;
--! 22003
select hyperloglog(3, 1);
--! 22023
select approx_count_distinct('{}'::json);
--! 42883
