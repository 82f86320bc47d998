-- Calls that look only at nearby rows are computed in overlapping parts of a partition.
create table series as select i, i / 2500 as part, i / 700 as wide, i / 3 as narrow, nullif(i % 7, 0) as v, 'v' || i as s from generate_series(1, 6000) i;
--= SELECT 6000

select sum(n * i), sum(r * i), sum(d * i) from (select i, row_number() over (partition by part order by i) n, rank() over w r, dense_rank() over w d from series window w as (partition by part order by wide)) x;
--: sum numeric|sum numeric|sum numeric
--> 21071005250|15528778900|45399850

select sum(r * i), sum(d * i) from (select i, rank() over w r, dense_rank() over w d from series window w as (order by narrow desc)) x;
--: sum numeric|sum numeric
--> 36000009000|12024003000

select sum(a::int8 * i), count(a), sum(b::int8 * i), count(b), sum(c::int8 * i), md5(string_agg(t, ',' order by i)), sum(n * i) from (select i, lag(v) over w a, lead(v, 5, -1) over w b, lag(v, -2) over w c, lag(s, 40) over w t, rank() over w n from series window w as (partition by part order by i)) x;
--: sum numeric|count int8|sum numeric|count int8|sum numeric|md5 text|sum numeric
--> 54009996|5141|53708154|5143|53934515|e98e0bd649e19efcf7ecdfe44830f604|21071005250

select sum(a * i), sum(b * i), sum(c::int8 * i), sum(d::int8 * i) from (select i, sum(v) over (w rows between 30 preceding and 2 following) a, count(v) over (w rows between 3 following and 9 following) b, first_value(v) over (w rows between 6 preceding and 4 preceding) c, nth_value(v, 2) over (w rows between 1 preceding and 1 following exclude current row) d from series window w as (partition by part order by i)) x;
--: sum numeric|sum numeric|sum numeric|sum numeric
--> 1771817908|107502919|53876882|53952502

select sum(a * i), sum(b * i), sum(r * i) from (select i, count(*) over (w rows between 4 preceding and 4 following exclude ties) a, count(*) over (w rows between 4 preceding and 4 following exclude group) b, rank() over w r from series window w as (order by narrow)) x;
--: sum numeric|sum numeric|sum numeric
--> 125972993|107969993|72000000003
