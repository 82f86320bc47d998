-- ROLLUP and CUBE whose sets add up the subtotals of the finest one.
create table sales (shop text, day int, small int2, qty int, big bigint, price numeric, cost numeric(8, 3), weight float8, paid bool, tags int[], code varchar(4));
--= CREATE TABLE
insert into sales values
  ('a', 1, 1, 2147483647, 9223372036854775807, 1.5, 1, 0.1, true, '{1}', 'x'),
  ('a', 1, 2, 2147483647, 9223372036854775807, 2.250, 2.5, 0.2, false, '{0,2}', 'w'),
  ('a', 2, null, null, null, null, null, null, null, null, null),
  ('b', 1, -3, 7, -1, 1e-20, 0.001, 0.3, true, '{}', 'zz'),
  ('b', null, 5, 8, 3, 100, 7, 0.7, true, '{9}', ''),
  (null, 3, 4, 1, 0, 'NaN', 3, 'NaN', null, '{1,null}', 'y');
--= INSERT 0 6
select shop, day, count(*), count(qty), sum(small), sum(qty), sum(big), sum(price), sum(cost) from sales group by cube (shop, day);
--: shop text|day int4|count int8|count int8|sum int8|sum int8|sum numeric|sum numeric|sum numeric
--> NULL|NULL|6|5|9|4294967310|18446744073709551616|NaN|13.501
--> a|1|2|2|3|4294967294|18446744073709551614|3.750|3.500
--> b|NULL|1|1|5|8|3|100|7.000
--> b|1|1|1|-3|7|-1|0.00000000000000000001|0.001
--> NULL|3|1|1|4|1|0|NaN|3.000
--> a|2|1|0|NULL|NULL|NULL|NULL|NULL
--> NULL|NULL|1|1|4|1|0|NaN|3.000
--> a|NULL|3|2|3|4294967294|18446744073709551614|3.750|3.500
--> b|NULL|2|2|2|15|2|100.00000000000000000001|7.001
--> NULL|NULL|1|1|5|8|3|100|7.000
--> NULL|3|1|1|4|1|0|NaN|3.000
--> NULL|2|1|0|NULL|NULL|NULL|NULL|NULL
--> NULL|1|3|3|0|4294967301|18446744073709551613|3.75000000000000000001|3.501
select shop, day, grouping(shop, day), avg(small), avg(qty), avg(big), avg(price), avg(cost) from sales group by rollup (shop, day);
--: shop text|day int4|grouping int4|avg numeric|avg numeric|avg numeric|avg numeric|avg numeric
--> NULL|NULL|3|1.8000000000000000|858993462.00000000|3689348814741910323|NaN|2.7002000000000000
--> a|1|0|1.5000000000000000|2147483647.00000000|9223372036854775807|1.8750000000000000|1.7500000000000000
--> b|NULL|0|5.0000000000000000|8.0000000000000000|3.0000000000000000|100.0000000000000000|7.0000000000000000
--> b|1|0|-3.0000000000000000|7.0000000000000000|-1.00000000000000000000|0.0000000000000000000100000000000000000000|0.00100000000000000000
--> NULL|3|0|4.0000000000000000|1.00000000000000000000|0.00000000000000000000|NaN|3.0000000000000000
--> a|2|0|NULL|NULL|NULL|NULL|NULL
--> NULL|NULL|1|4.0000000000000000|1.00000000000000000000|0.00000000000000000000|NaN|3.0000000000000000
--> a|NULL|1|1.5000000000000000|2147483647.00000000|9223372036854775807|1.8750000000000000|1.7500000000000000
--> b|NULL|1|1.00000000000000000000|7.5000000000000000|1.00000000000000000000|50.00000000000000000001|3.5005000000000000
select shop, min(price), max(weight), min(tags), max(code), bool_and(paid), bool_or(paid), every(qty > 1) from sales group by rollup (shop);
--: shop text|min numeric|max float8|min _int4|max text|bool_and bool|bool_or bool|every bool
--> NULL|0.00000000000000000001|NaN|{}|zz|f|t|f
--> NULL|NaN|NaN|{1,NULL}|y|NULL|NULL|f
--> a|1.5|0.2|{0,2}|x|f|t|t
--> b|0.00000000000000000001|0.7|{}|zz|t|t|t
select shop, count(*) filter (where paid), avg(qty) filter (where not paid), sum(100 / big) filter (where big <> 0) from sales group by rollup (shop);
--: shop text|count int8|avg numeric|sum numeric
--> NULL|3|2147483647.00000000|-67
--> NULL|0|NULL|NULL
--> a|1|2147483647.00000000|0
--> b|2|NULL|-67
select shop, day, count(*), sum(qty), avg(price), min(code) from sales where day > 9 group by cube (shop, day);
--: shop text|day int4|count int8|sum int8|avg numeric|min text
--> NULL|NULL|0|NULL|NULL|NULL
select count(*), avg(qty) from sales where day > 9 group by grouping sets ((), ());
--: count int8|avg numeric
--> 0|NULL
--> 0|NULL
select shop, day from sales group by rollup (shop, day) having count(*) > 1;
--: shop text|day int4
--> NULL|NULL
--> a|1
--> a|NULL
--> b|NULL
select shop, day from sales group by grouping sets ((shop, day), (day, shop), (day));
--: shop text|day int4
--> a|1
--> b|1
--> NULL|3
--> b|NULL
--> a|2
--> a|1
--> b|1
--> NULL|3
--> b|NULL
--> a|2
--> NULL|NULL
--> NULL|3
--> NULL|2
--> NULL|1
select day % 2, avg((select max(qty) from sales i where i.day = o.day)) filter (where exists (select from sales i where i.shop < o.shop)) from sales o group by rollup (1);
--: ?column? int4|avg numeric
--> 0|NULL
--> 1|2147483647.00000000
--> NULL|NULL
--> NULL|2147483647.00000000
select shop, (select array_agg(n order by n) from (select count(*) + sum(o.day * i.day) as n from sales i group by rollup (i.shop)) s) from sales o;
--: shop text|array_agg _int8
--> a|{3,4,7,14}
--> a|{3,4,7,14}
--> a|{4,7,11,22}
--> b|{3,4,7,14}
--> b|{NULL,NULL,NULL,NULL}
--> NULL|{5,10,15,30}
select shop, sum(weight), avg(weight), count(distinct day) from sales group by rollup (shop);
--: shop text|sum float8|avg float8|count int8
--> a|0.30000000000000004|0.15000000000000002|2
--> b|1|0.5|1
--> NULL|NaN|NaN|1
--> NULL|NaN|NaN|3
create sequence calls;
--= CREATE SEQUENCE
select shop, avg(nextval('calls') * 0) from sales group by rollup (shop);
--: shop text|avg numeric
--> NULL|0.00000000000000000000
--> NULL|0.00000000000000000000
--> a|0.00000000000000000000
--> b|0.00000000000000000000
select currval('calls');
--: currval int8
--> 6
