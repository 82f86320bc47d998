-- Rows so wide that a batch is computed, sorted and stored a few of them at a time.
create table docs as
  select g id, case when g % 11 > 0 then repeat('x', 30000 * (g % 5)) || md5(g::text) end body from generate_series(1, 60) g;
--= SELECT 60
select count(body), sum(length(body)), md5(string_agg(md5(body), '' order by id)) from docs;
--: count int8|sum int8|md5 text
--> 55|3301760|a6d02630773ac3e163af8e49572fe5de
select sum(length(s || g)) from (select repeat('x', 1500000) s offset 0) d, generate_series(1, 20) g;
--: sum int8
--> 30000031
select sum(length(repeat('ab', case when g % 100 = 0 then 700000 else g end))) from generate_series(1, 300) g;
--: sum int8
--> 4289100
select count(*) from generate_series(1, 300) g where length(lpad('', g % 7 * 20000, 'xy')) > 60000;
--: count int8
--> 129
select g % 3, max(length(repeat('x', g * 9000))), count(repeat('y', g * 9000)) filter (where g % 2 = 0)
  from generate_series(1, 60) g group by 1 order by 1;
--: ?column? int4|max int4|count int8
--> 0|540000|10
--> 1|522000|10
--> 2|531000|10
select sum(length(case when g % 2 = 0 then repeat('x', 600000) else coalesce(null, g::text) end)) from generate_series(1, 30) g;
--: sum int8
--> 9000025
select sum(length((select repeat('x', 200000 + g)))) from generate_series(1, 30) g;
--: sum int8
--> 6000465
select sum(cardinality(array_fill(g, array[100000])::text[])) from generate_series(1, 8) g;
--: sum int8
--> 800000

-- A volatile call is still made once for each row.
create sequence s;
--= CREATE SEQUENCE
create table numbered as select nextval('s') n, repeat('x', 100000 + g) body from generate_series(1, 50) g;
--= SELECT 50
select count(*) filter (where n = length(body) - 100000), currval('s') from numbered;
--: count int8|currval int8
--> 50|50

select md5(string_agg(id::text, ',')) from (select id from docs order by body, id) d;
--: md5 text
--> 3c73c6dfaf8d2c233569eaa618726c53
select md5(string_agg(id::text, ',')) from (select id from docs order by body desc, id) d;
--: md5 text
--> b613302b5667f4829a54bdd111dbcb8e
select md5(string_agg(id::text, ',')) from (select id from docs order by body desc nulls last, id desc) d;
--: md5 text
--> 63a1498a75b7184eff554b2d762d202a
select md5(string_agg(id::text, ',')) from (select id from docs order by body nulls first, id) d;
--: md5 text
--> b341636f1761a56bd868ae75dd1e5e6b
select id from docs order by body limit 3;
--: id int4
--> 60
--> 35
--> 30
select count(*), sum(n) from (select body, count(*) n from docs group by body) d;
--: count int8|sum numeric
--> 56|60
select count(*), sum(length(a.body)) from docs a join docs b on a.body || a.id = b.body || b.id;
--: count int8|sum int8
--> 55|3301760
select md5(string_agg(md5(concat(before, after, first)), '' order by id)) from (
  select id, lag(body) over w before, lead(body, 2, 'none') over w after, first_value(body) over w first
  from docs window w as (order by id)) d;
--: md5 text
--> d54ce3986ee12f1dd6a59838bb445731
select sum(length(most)) from (select max(body) over (order by id) most from docs) d;
--: sum int8
--> 7021920
select count(*), sum(length(piece)) from docs, string_to_table(body, 'a') piece;
--: count int8|sum int8
--> 171|3301644
select sum(length(l.body)) from generate_series(1, 5) g, lateral (select body from docs where id > g * 9 offset 0) l;
--: sum int8
--> 9004800

update docs set body = repeat('y', 200000) || id where id % 3 = 0;
--= UPDATE 20
select sum(length(body)), count(*) filter (where body like 'y%') from docs;
--: sum int8|count int8
--> 6191189|20
vacuum docs;
--= VACUUM
select md5(string_agg(md5(body), '' order by id)) from docs;
--: md5 text
--> 34d9f49234b58a382f9c870ad27ecf5a

-- Each row of a batch subscripts the same array, and then another in the same memory.
select sum(a[g]), sum(cardinality(a[g:g + 2]))
  from (select array_agg(g) a from generate_series(1, 3000) g) z, generate_series(-1, 3002) g;
--: sum int8|sum int8
--> 4501500|9000
select n, (select sum(length(a[i])) from generate_series(40, 1, -3) i)
  from (select n, array(select repeat('x', (i * n) % 9) from generate_series(1, 40) i) a from generate_series(1, 4) n) z order by n;
--: n int4|sum int8
--> 1|53
--> 2|70
--> 3|42
--> 4|59
select sum(length(a[i]) * i) from (
  select array(select repeat('x', (i * n) % 9) from generate_series(1, 40) i) a from generate_series(1, 9) n offset 0) z,
  generate_subscripts(a, 1, true) i;
--: sum int8
--> 24633
