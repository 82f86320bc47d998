-- Subqueries and joins of the shapes that the random queries do not make.
create table a (k int not null, x int, s varchar(5), list int[], doc json);
--= CREATE TABLE
insert into a values (1, 10, 'p', '{1,2}', '{"n": 1}'), (2, null, 'q', '{}', '{"n": 2}'), (3, 30, null, null, null), (3, 31, 'p', '{3,null}', '[]');
--= INSERT 0 4
create table b (k bigint, y numeric, s text, c char(3));
--= CREATE TABLE
insert into b values (1, 1.5, 'p', 'p'), (1, 2.50, 'q', 'q '), (3, null, 'p', null), (null, 4, null, 'p');
--= INSERT 0 4

select k, (select array_agg(y order by y) from b where b.k = a.k), (select regr_count(y, k) from b where b.k = a.k) from a;
--: k int4|array_agg _numeric|regr_count int8
--> 1|{1.5,2.50}|2
--> 2|NULL|0
--> 3|{NULL}|0
--> 3|{NULL}|0
select k, (select percentile_disc(0.5) within group (order by y) from b where b.k = a.k) from a;
--: k int4|percentile_disc numeric
--> 1|1.5
--> 2|NULL
--> 3|NULL
--> 3|NULL
select k, (select rank(2) within group (order by y) from b where b.k = a.k) from a;
--: k int4|rank int8
--> 1|2
--> 2|1
--> 3|1
--> 3|1
select k, (select json_agg(y)::text from b where b.k = a.k), (select bool_and(y > 1) from b where b.s = a.s) from a;
--: k int4|json_agg text|bool_and bool
--> 1|[1.5, 2.50]|t
--> 2|NULL|t
--> 3|[null]|NULL
--> 3|[null]|t
select k, (select count(distinct s) filter (where y < a.x) from b) from a;
--: k int4|count int8
--> 1|2
--> 2|0
--> 3|2
--> 3|2
select k, (select count(*) from b where b.c = a.s), (select count(*) from b where b.s < a.s) from a;
--: k int4|count int8|count int8
--> 1|2|0
--> 2|1|2
--> 3|0|0
--> 3|2|0
select k, (select count(*) from b where b.k = (a.doc ->> 'n')::int), (select count(*) from b where b.k < (a.doc ->> 'n')::int) from a;
--: k int4|count int8|count int8
--> 1|2|0
--> 2|0|2
--> 3|0|0
--> 3|0|0
select k, (select sum(v) from unnest(list) v), exists (select from unnest(list) v where v = k) from a;
--: k int4|sum int8|exists bool
--> 1|3|t
--> 2|NULL|f
--> 3|NULL|f
--> 3|3|t
select k, (select count(*) from b where b.k = any (a.list)) from a;
--: k int4|count int8
--> 1|2
--> 2|0
--> 3|0
--> 3|1
select k, (select row(b.k, y) from b where b.k = a.k and y < 2), (select b from b where b.k = a.k and y > 2)::text from a;
--: k int4|row record|b text
--> 1|(1,1.5)|(1,2.50,q,"q  ")
--> 2|NULL|NULL
--> 3|NULL|NULL
--> 3|NULL|NULL
select k, (k, s) = (select k, s from b where b.k = a.k and s = 'p') from a;
--: k int4|?column? bool
--> 1|t
--> 2|NULL
--> 3|NULL
--> 3|t
select k, (select a.x), (select a.x where k > 2), exists (select where x > 10), x in (select 10 where k = 1) from a;
--: k int4|x int4|x int4|exists bool|?column? bool
--> 1|10|NULL|f|t
--> 2|NULL|NULL|f|f
--> 3|30|30|t|f
--> 3|31|31|t|f
select k, (select a.x + max(y) from b), k in (select max(k) from b where b.s = a.s), exists (select count(*) from b where b.k = a.k having count(*) > 1) from a;
--: k int4|?column? numeric|?column? bool|exists bool
--> 1|14|f|t
--> 2|NULL|f|f
--> 3|34|NULL|f
--> 3|35|t|f
select k, (select max(y) from b where b.k = a.k) in (select y from b where b.s <> a.s) from a;
--: k int4|?column? bool
--> 1|t
--> 2|NULL
--> 3|f
--> 3|NULL
select k, (select (select max(y) from b inner_b where inner_b.k = b.k and inner_b.s <> a.s) from b where b.k = a.k and s = 'p') from a;
--: k int4|max numeric
--> 1|2.50
--> 2|NULL
--> 3|NULL
--> 3|NULL
select k, (select count(*) from (select s from b where b.k = a.k group by rollup (s)) g) from a;
--: k int4|count int8
--> 1|3
--> 2|1
--> 3|2
--> 3|2
select k, (select count(*) from (select distinct on (s) y from b where b.k = a.k order by s) d) from a;
--: k int4|count int8
--> 1|2
--> 2|0
--> 3|1
--> 3|1
select k, (with w as (select * from b where b.k = a.k) select count(*) from w, w again) from a;
--: k int4|count int8
--> 1|4
--> 2|0
--> 3|1
--> 3|1
select k, (with w as materialized (select * from b) select count(*) from w where w.k = a.k) from a;
--: k int4|count int8
--> 1|2
--> 2|0
--> 3|1
--> 3|1
select k, (with recursive up (n) as (select a.k union all select n + 1 from up where n < 4) select sum(n) from up) from a;
--: k int4|sum int8
--> 1|10
--> 2|9
--> 3|7
--> 3|7
select k, (select sum(v) from (values (a.k), (a.x)) t (v)), (select v from (values (a.k + 1)) t (v)) from a;
--: k int4|sum int8|v int4
--> 1|11|2
--> 2|2|3
--> 3|33|4
--> 3|34|4
select k, (select count(*) from b full join b other on b.k = other.k and other.s = a.s) from a;
--: k int4|count int8
--> 1|6
--> 2|7
--> 3|8
--> 3|6
select k, (select y from b where b.k = a.k order by y limit a.k offset 1) from a;
--: k int4|y numeric
--> 1|2.50
--> 2|NULL
--> 3|NULL
--> 3|NULL
select k, (select sum(total) from (select sum(y) over (order by y rows a.k - 1 preceding) as total from b) w) from a;
--: k int4|sum numeric
--> 1|8.00
--> 2|16.00
--> 3|20.00
--> 3|20.00
select k, sum(x), (select count(*) from b where b.k = a.k and y < sum(a.x)) from a group by k having exists (select from b where b.k = a.k);
--: k int4|sum int8|count int8
--> 3|61|0
--> 1|10|2
select (select count(*) from b where b.k = a.k) as n, count(*) from a group by 1;
--: n int8|count int8
--> 0|1
--> 1|2
--> 2|1
select k, rank() over (order by (select max(y) from b where b.k = a.k)) from a;
--: k int4|rank int8
--> 1|1
--> 2|2
--> 3|2
--> 3|2
select k, generate_series(1, (select count(*) from b where b.k = a.k)) from a;
--: k int4|generate_series int8
--> 1|1
--> 1|2
--> 3|1
--> 3|1
select k from a order by (select max(y) from b where b.k = a.k) nulls first, k;
--: k int4
--> 2
--> 3
--> 3
--> 1
select a.k, y from a left join b on b.k = a.k and exists (select from b other where other.s = a.s and other.k = 3);
--: k int4|y numeric
--> 1|1.5
--> 1|2.50
--> 3|NULL
--> 2|NULL
--> 3|NULL
select a.k, y from a left join b on b.k = a.k and y = (select max(y) from b other where other.k = a.k);
--: k int4|y numeric
--> 1|2.50
--> 2|NULL
--> 3|NULL
--> 3|NULL
select a.k, y from a full join b on b.k = a.k and b.s in (select s from a);
--: k int4|y numeric
--> 1|1.5
--> 1|2.50
--> 3|NULL
--> 3|NULL
--> NULL|4
--> 2|NULL
select a.k, l.* from a left join lateral (select a.x, 1 as one from b where b.k = a.k and y > 2) l on true;
--: k int4|x int4|one int4
--> 1|10|1
--> 2|NULL|NULL
--> 3|NULL|NULL
--> 3|NULL|NULL
select a.k, l.* from a left join lateral (select a.x + 1 as next) l on next > 20;
--: k int4|next int4
--> 1|NULL
--> 2|NULL
--> 3|31
--> 3|32
select a.k, l.* from a left join lateral unnest(list) with ordinality l on true order by 1, 2, 3;
--: k int4|l int4|ordinality int8
--> 1|1|1
--> 1|2|2
--> 2|NULL|NULL
--> 3|3|1
--> 3|NULL|2
--> 3|NULL|NULL
select * from (select 1 as one) o left join (select 2 as two) t on false full join (select 3 as three) h on true;
--: one int4|two int4|three int4
--> 1|NULL|3
select k, flag from a left join (select k, true as flag from b where false) e using (k);
--: k int8|flag bool
--> 1|NULL
--> 2|NULL
--> 3|NULL
--> 3|NULL
select * from (select k, 'a'::varchar as tag from a union all select k, s from b) u where tag = 'a' and k > 2;
--: k int8|tag varchar
--> 3|a
--> 3|a
select * from (select k, s, count(*) from a group by cube (k, s)) g where k is null and s is not null;
--: k int4|s varchar|count int8
--> NULL|q|1
--> NULL|p|2
select count(*) from a where (select false) or k in (select null::int);
--: count int8
--> 0
with recursive up (n) as (select 1 union select n + 1 from up where exists (select from a where k >= n and x > (select min(y) from b where b.k <= n))) select * from up;
--: n int4
--> 1
--> 2
--> 3
--> 4
with w as (select k, (select count(*) from b where b.k < a.k) as n from a) select * from w where n > (select min(n) from w other where other.k < w.k);
--: k int4|n int8
--> 2|2
--> 3|2
--> 3|2
select row_to_json(v)::text from (select k as key, s from a) v join b on b.k = key where y > 2;
--: row_to_json text
--> {"key":1,"s":"p"}
