-- How often a volatile call is made, and in what order.
create sequence s;
--= CREATE SEQUENCE
create table t (a int, b text);
--= CREATE TABLE
insert into t values (2, 'x'), (3, 'y'), (1, 'x');
--= INSERT 0 3
select a, nextval('s') from t order by a;
--: a int4|nextval int8
--> 1|1
--> 2|2
--> 3|3
select nextval('s') + a, b from t order by a desc limit 2;
--: ?column? int8|b text
--> 7|y
--> 7|x
select a, nextval('s') from t order by a offset 1;
--: a int4|nextval int8
--> 2|7
--> 3|8
select a, nextval('s') as n from t order by n desc;
--: a int4|n int8
--> 1|11
--> 3|10
--> 2|9
select b, count(*) + nextval('s'), rank() over (order by b) from t group by b order by b desc;
--: b text|?column? int8|rank int8
--> y|13|2
--> x|15|1
select a, nextval('s') from t order by a for update;
--: a int4|nextval int8
--> 1|14
--> 2|15
--> 3|16
select a, (select nextval('s') + t.a + u.a from t u order by u.a limit 1) from t order by a;
--: a int4|?column? int8
--> 1|21
--> 2|20
--> 3|22
create table numbered as select nextval('s') as n, a from t order by a desc;
--= SELECT 3
select * from numbered;
--: n int8|a int4
--> 20|3
--> 21|2
--> 22|1
select exists (select nextval('s') from t), currval('s');
--: exists bool|currval int8
--> t|22
select (nextval('s'), 1) < (1000, 2), (1, nextval('s'), 3) < (1, 1000, 0), (1, nextval('s'), 3) < (2, 0, 0);
--: ?column? bool|?column? bool|?column? bool
--> t|t|t
select currval('s');
--: currval int8
--> 24
select b, sum(nextval('s') * 0 + a), array_agg(distinct nextval('s') * 0) filter (where a > 1), count(*) filter (where nextval('s') > 0) from t group by rollup (b);
--: b text|sum numeric|array_agg _int8|count int8
--> x|3|{0}|2
--> y|3|{0}|1
--> NULL|6|{0}|3
select percentile_disc(0.5) within group (order by nextval('s') * 0) from t group by cube (b);
--: percentile_disc int8
--> 0
--> 0
--> 0
select currval('s');
--: currval int8
--> 35
select b, nextval('s') from t order by b fetch first 1 row with ties;
--: b text|nextval int8
--> x|36
--> x|37
