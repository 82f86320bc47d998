-- Subqueries in expressions, and LATERAL.
create table t (a int, b text, c numeric(6,2), d date);
--= CREATE TABLE
insert into t values (1, 'x', 1.50, '2024-01-01'), (2, 'y', null, '2024-01-03'), (2, null, 3.25, null), (null, 'x', -4, '2024-02-29'), (5, 'z', 0, '2023-12-31');
--= INSERT 0 5
create table u (a bigint, e varchar(5));
--= CREATE TABLE
insert into u values (2, 'two'), (3, 'three'), (null, 'none'), (5, null);
--= INSERT 0 4
select a, (select e from u where u.a = t.a), exists (select from u where u.a > t.a), array(select u.a from u where u.a >= t.a order by 1) from t order by a, b;
--: a int4|e varchar|exists bool|array _int8
--> 1|NULL|t|{2,3,5}
--> 2|two|t|{2,3,5}
--> 2|two|t|{2,3,5}
--> 5|NULL|f|{5}
--> NULL|NULL|f|{}
select a, a in (select a from u), a not in (select a from u where a > 0), a < all (select a from u where a > 2), a >= any (select a from u) from t order by a, b;
--: a int4|?column? bool|?column? bool|?column? bool|?column? bool
--> 1|NULL|t|t|NULL
--> 2|t|f|t|t
--> 2|t|f|t|t
--> 5|t|f|f|t
--> NULL|NULL|NULL|NULL|NULL
select (a, b) in (select a, 'y' from u), (a, b) not in (select a, e from u), (a, b) = (select 2, 'y'), (a, 1) < (select 2, 2) from t order by a, b;
--: ?column? bool|?column? bool|?column? bool|?column? bool
--> f|t|f|t
--> t|t|t|t
--> NULL|NULL|NULL|t
--> f|NULL|f|f
--> f|NULL|f|NULL
select (select a from u);
--! 21000 more than one row returned by a subquery used as an expression
select (select a, e from u);
--! 42601 subquery must return only one column
select 1 in (select a, e from u);
--! 42601 subquery has too many columns
select case when a = 99 then (select a from u) end from t;
--: case int8
--> NULL
--> NULL
--> NULL
--> NULL
--> NULL
select a from t where exists (select from u where u.a = t.a and exists (select from t z where z.a = u.a and z.b = t.b)) order by 1;
--: a int4
--> 2
--> 5
select t.a, s.* from t, lateral (select e from u where u.a >= t.a order by u.a limit 1) s order by 1, 2;
--: a int4|e varchar
--> 1|two
--> 2|two
--> 2|two
--> 5|NULL
select t.a, s.n from t left join lateral (select count(*) n from u where u.a = t.a having count(*) > 0) s on true order by 1, 2;
--: a int4|n int8
--> 1|NULL
--> 2|1
--> 2|1
--> 5|1
--> NULL|NULL
select a, g from t left join generate_series(2, a) g on g < 4 order by 1, 2;
--: a int4|g int4
--> 1|NULL
--> 2|2
--> 2|2
--> 5|2
--> 5|3
--> NULL|NULL
select t.a, x from t, u join lateral (select t.a + u.a x) s on x > 6 order by 1, 2;
--: a int4|x int8
--> 2|7
--> 2|7
--> 5|7
--> 5|8
--> 5|10
select (select sum(x) from (values (t.a), (1)) v (x)) from t order by 1;
--: sum int8
--> 1
--> 2
--> 3
--> 3
--> 6
select (select a from u order by a limit 1 offset t.a) from t order by 1;
--: a int8
--> 2
--> 3
--> 5
--> 5
--> NULL
select array(select array[a, 1] from t order by a);
--: array _int4
--> {{1,1},{2,1},{2,1},{5,1},{NULL,1}}
