-- Running calls carry a summary from part to part of a partition, and those that read all of it have it read twice.
create table series as select i, case when i < 1500 then 0 when i < 1510 then i else 1 end as part, i / 90 as wide, i / 3 as narrow,
  case when i > 40 and i % 200 < 150 then nullif(i % 7, 0) end as v, nullif('v' || i % 89, 'v1') as s, round(i % 5, i % 3) as n from generate_series(1, 2000) i;
--= SELECT 2000

select sum(a * i), count(a), sum(b * i), sum(c * i), md5(string_agg(d, ',' order by i)), sum(e * i), md5(string_agg(trim_scale(f)::text, ',' order by i))
  from (select i, sum(v) over w a, count(*) filter (where v > 2) over w b, avg(v) over w c, max(s) over w d, bit_xor(i) over w e, min(n) over w f
  from series window w as (partition by part order by i)) x;
--: sum numeric|count int8|sum numeric|sum numeric|md5 text|sum int8|md5 text
--> 2937578998|1959|558384744|7020589.64398541986985170000|58fbba2b73ab94c29a7da785a22c8348|1347653143|b37f19874d476584462324580fb7ccfa

select sum(a * i), sum(b * i), sum(c * i), sum(r * i) from (select i, sum(v) over w a, count(v) over (w groups unbounded preceding) b, last_value(wide) over w c, rank() over w r
  from series window w as (partition by part order by wide desc)) x;
--: sum numeric|sum numeric|sum int8|sum numeric
--> 1884277645|538970725|28663635|681378015

select sum(a * i), count(a), sum(b * i), sum(c * i), count(c), sum(d * i), count(d), sum(e * i) from (select i,
  sum(i) over (w rows between unbounded preceding and 5 preceding) a, sum(v) over (w rows between unbounded preceding and 7 following) b,
  first_value(i) over (w rows between unbounded preceding and 2 preceding) c, last_value(v) over (w rows between unbounded preceding and 3 preceding) d, lead(v, 9) over w e
  from series window w as (partition by part order by i)) x;
--: sum numeric|count int8|sum numeric|sum int8|count int8|sum int8|count int8|sum int8
--> 991372287465|1980|2967743559|1297737087|1986|4338757|1240|4258879

select sum(a * i), sum(b * i), sum(c * i), md5(string_agg(d, ',' order by i)), count(e) from (select i, sum(v) over w a, count(*) over w b, avg(i) filter (where v = 1) over w c, min(s) over w d,
  sum(v) filter (where i < 0) over w e from series window w as (partition by part)) x;
--: sum numeric|sum numeric|sum numeric|md5 text|count int8
--> 4623147415|2108362950|2372364333.9245283018450750|22b526e21c2550278b7e332b233ee70f|0

select sum(a * i), sum(b * i), sum(c * i), sum(d * i), sum(e * i), sum(f * i), sum(g * i) from (select i, ntile(7) over w a, ntile(3000) over w b, ntile(1) over w c,
  last_value(i) over (w rows between unbounded preceding and unbounded following) d, first_value(i) over w e, sum(v) over w f, lag(i, 2) over w g
  from series window w as (partition by part order by i desc)) x;
--: sum int8|sum int8|sum int8|sum int8|sum int8|sum numeric|sum int8
--> 6528880|764630035|2001000|1324934085|3431296035|1689959765|2637502627

select md5(string_agg(a || ' ' || b, ',' order by i)), md5(string_agg(c || ' ' || d, ',' order by i)) from (select i,
  percent_rank() over w a, cume_dist() over w b, percent_rank() over (order by narrow) c, cume_dist() over (order by narrow) d from series window w as (partition by part order by wide)) x;
--: md5 text|md5 text
--> d883ba9e559c4fcf547d42f1f86843da|7bdf50afcc2ff413bc8bcf51415dbe86

select count(t), sum(a * i) from (select i, ntile(null::int) over (order by i) t, count(*) over () a from series) x;
--: count int8|sum numeric
--> 0|4002000000

select sum(t) from (select ntile(0) over (order by i) t from series) x;
--! 22014 argument of ntile must be greater than zero

select sum(a * i), count(a), sum(b * i), count(b), sum(c * i), count(c) from (select i, last_value(v) ignore nulls over w a, first_value(v) ignore nulls over w b,
  last_value(v) ignore nulls over (w rows between unbounded preceding and unbounded following) c from series window w as (partition by part order by i)) x;
--~ select sum(a * i), count(a), sum(b * i), count(b), sum(c * i), count(c) from (select i, (max(array[i, v]) filter (where v is not null) over w)[2] a, (min(array[i, v]) filter (where v is not null) over w)[2] b, (max(array[i, v]) filter (where v is not null) over (partition by part))[2] c from series window w as (partition by part order by i)) x
--: sum int8|count int8|sum int8|count int8|sum int8|count int8
--> 7659364|1959|11094235|1959|5477905|1999
