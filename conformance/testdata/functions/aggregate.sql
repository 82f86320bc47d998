-- General, statistical and ordered-set aggregates.
create table t (g int4, i int4, b int8, n numeric, f float8, s text, ts timestamp);
--= CREATE TABLE
insert into t values (1, 1, 9223372036854775807, 1.5, 1.5, 'b', '2024-01-02'), (1, 2147483647, 9223372036854775807, 0.125, -2, 'a', '2024-01-01'),
  (1, 4, -1, 1e30, 4, null, '2024-01-03'), (2, null, null, null, null, null, null), (3, 5, 5, 'Infinity', 'NaN', 'é', '2024-02-01'), (3, 5, 6, 2, 1, 'z', null);
--= INSERT 0 6
select g, count(*), count(i), sum(i), sum(b), sum(n), sum(f), avg(i), avg(b), avg(n), avg(f) from t group by g;
--: g int4|count int8|count int8|sum int8|sum numeric|sum numeric|sum float8|avg numeric|avg numeric|avg numeric|avg float8
--> 3|2|2|10|11|Infinity|NaN|5.0000000000000000|5.5000000000000000|Infinity|NaN
--> 2|1|0|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL
--> 1|3|3|2147483652|18446744073709551613|1000000000000000000000000000001.625|3.5|715827884.00000000|6148914691236517204|333333333333333333333333333333.875|1.1666666666666667
select g, min(i), max(b), min(n), max(n), min(f), max(f), min(s), max(s), max(ts), min(array[i, g]) from t group by g;
--: g int4|min int4|max int8|min numeric|max numeric|min float8|max float8|min text|max text|max timestamp|min _int4
--> 3|5|6|2|Infinity|1|NaN|z|é|2024-02-01 00:00:00|{5,3}
--> 2|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|{NULL,2}
--> 1|1|9223372036854775807|0.125|1000000000000000000000000000000|-2|4|a|b|2024-01-03 00:00:00|{1,1}
select count(*), sum(i), avg(n), min(f), max(s), bool_and(true), string_agg(s, ','), stddev(i), regr_count(f, f) from t where g > 9;
--: count int8|sum int8|avg numeric|min float8|max text|bool_and bool|string_agg text|stddev numeric|regr_count int8
--> 0|NULL|NULL|NULL|NULL|NULL|NULL|NULL|0
select sum(case when x % 3 = 0 then x * 0.01 else 0 end), sum(x * 1e-30), avg(x / 7.0) from generate_series(1, 10000) x;
--: sum numeric|sum numeric|avg numeric
--> 166683.33|0.000000000000000000000050005000|714.35714285714285714286
select sum(x) from (values (1e308::float8), (1e308)) v(x);
--! 22003 value out of range: overflow
select g, bool_and(i > 1), bool_or(i > 4), every(i > 0), bit_and(i), bit_or(i), bit_xor(b), any_value(g) from t group by g;
--: g int4|bool_and bool|bool_or bool|every bool|bit_and int4|bit_or int4|bit_xor int8|any_value int4
--> 3|t|t|t|5|5|3|3
--> 2|NULL|NULL|NULL|NULL|NULL|NULL|2
--> 1|f|t|t|0|2147483647|-1|1
select string_agg(s, ', ' order by s), string_agg(s, null order by s desc), string_agg(s::bytea, '\x00' order by s) from t;
--: string_agg text|string_agg text|string_agg bytea
--> a, b, z, é|ézba|\\x610062007a00c3a9
select g, var_pop(i), var_samp(b), stddev(n), stddev_pop(i), variance(f), stddev_samp(f) from t group by g;
--: g int4|var_pop numeric|var_samp numeric|stddev numeric|stddev_pop numeric|variance float8|stddev_samp float8
--> 3|0|0.50000000000000000000|NaN|0|NaN|NaN
--> 2|NULL|NULL|NULL|NULL|NULL|NULL
--> 1|1024819111865556086|28356863910078205288614550619314017621|577350269189625764509148780501.488359|1012333498|9.083333333333332|3.0138568866708537
select corr(f, g), covar_pop(f, g), covar_samp(f, g), regr_slope(f, g), regr_intercept(f, g), regr_r2(f, g), regr_avgx(f, g), regr_sxy(f, g) from t where f <> 'NaN';
--: corr float8|covar_pop float8|covar_samp float8|regr_slope float8|regr_intercept float8|regr_r2 float8|regr_avgx float8|regr_sxy float8
--> -0.03384487217112064|-0.0625|-0.08333333333333333|-0.08333333333333333|1.25|0.0011454753722794963|1.5|-0.25
select g, percentile_cont(0.25) within group (order by f), percentile_disc(0.5) within group (order by s desc), mode() within group (order by b) from t group by g;
--: g int4|percentile_cont float8|percentile_disc text|mode int8
--> 1|-0.25|b|9223372036854775807
--> 2|NULL|NULL|NULL
--> 3|NaN|é|5
select percentile_cont(array[0, null, 0.6]) within group (order by i), percentile_disc(array[[0.1], [1]]) within group (order by n),
  percentile_cont(0.5) within group (order by ts - '2024-01-01') from t;
--: percentile_cont _float8|percentile_disc _numeric|percentile_cont interval
--> {1,NULL,5}|{{0.125},{Infinity}}|1 day 12:00:00
select percentile_cont(1.5) within group (order by f) from t;
--! 22003 percentile value 1.5 is not between 0 and 1
select rank(5) within group (order by i), dense_rank(6) within group (order by i nulls first), percent_rank(5, 'z') within group (order by i desc, s),
  cume_dist(4) within group (order by i) from t;
--: rank int8|dense_rank int8|percent_rank float8|cume_dist float8
--> 3|5|0.3333333333333333|0.42857142857142855
select rank(1) within group (order by i), cume_dist(1) within group (order by i) from t where g > 9;
--: rank int8|cume_dist float8
--> 1|1
select g, first(s, ts), last(s, ts), last(n, i + b::numeric) as top from t group by g;
--~ select g, (array_agg(s order by ts) filter (where ts is not null))[1] as first, (array_agg(s order by ts desc) filter (where ts is not null))[1] as last, (array_agg(n order by i + b::numeric desc))[1] as top from t group by g
--: g int4|first text|last text|top numeric
--> 1|a|NULL|0.125
--> 2|NULL|NULL|NULL
--> 3|é|é|2
select x % 3, min(x * 0.25), max(x * 0.25), min(x::text), max(x::text), first(x * 0.5::float8, -x), last(nullif(x, 5000)::text, x * 0.1) from generate_series(1, 5000) x group by 1;
--~ select x % 3, min(x * 0.25), max(x * 0.25), min(x::text), max(x::text), max(x) * 0.5::float8 as first, nullif(max(x), 5000)::text as last from generate_series(1, 5000) x group by 1
--: ?column? int4|min numeric|max numeric|min text|max text|first float8|last text
--> 0|0.75|1249.50|1002|999|2499|4998
--> 2|0.50|1250.00|1001|998|2500|NULL
--> 1|0.25|1249.75|1|997|2499.5|4999
select sum(x * 8e37), sum(-x * 1e30 / 7), sum(round(x / 7.0, 3)), sum(round(x * 0.125, 2)), sum(floor(x * -0.3)), sum(least(x, 50, 99 - x)) from generate_series(1, 100) x;
--: sum numeric|sum numeric|sum numeric|sum numeric|sum numeric|sum int8
--> 404000000000000000000000000000000000000000|-721428571428571428571428571428571|721.429|631.50|-1560|2449
