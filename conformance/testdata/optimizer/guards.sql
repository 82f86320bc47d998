-- No rewrite may compute what can fail on a row that PostgreSQL keeps from it.
-- With the rules off, terms and constants are evaluated as written, so they are on here.
set qserver.disabled_rules = '';
--= SET
create table a (k int, x int, s text);
--= CREATE TABLE
insert into a values (1, 0, 'word'), (2, 5, '12'), (3, 2, '7'), (null, 1, null);
--= INSERT 0 4
create table b (k int, y int);
--= CREATE TABLE
insert into b values (1, 1), (1, 2), (2, 5), (9, 0), (9, 0), (null, 0);
--= INSERT 0 6

select k from a where x <> 0 and 10 / x > 2;
--: k int4
--> 3
--> NULL
select k from a where 10 / x > 2 and x <> 0;
--: k int4
--> 3
--> NULL
select k from a where s::int > 7 and s ~ '^[0-9]+$';
--: k int4
--> 2
select k from (select * from a where s ~ '^[0-9]+$') v where s::int > 7;
--: k int4
--> 2
select k from (select * from a where length(trim(lower(s))) < 3 offset 0) v where s::int > 7;
--: k int4
--> 2
select k, share from (select k, 10 / y as share from b) v join a using (k);
--: k int4|share int4
--> 1|10
--> 1|5
--> 2|2
select k, case when x <> 0 then share + share end from (select *, 10 / x as share from a) v;
--: k int4|case int4
--> 1|NULL
--> 2|4
--> 3|10
--> NULL|20
select k from (select k, 10 / x as share from a) v;
--: k int4
--> 1
--> 2
--> 3
--> NULL
select a.k from a join b using (k) where (y = 5 and 10 / (x + y - 5) = 2) or (y = 7 and 10 / (x + y - 5) = 2);
--: k int4
--> 2
select a.k from a join b on a.x = b.y where 10 / (b.y - 7) < 0 and 10 / (a.k + 1) > 0;
--: k int4
--> 3
--> 2
--> 1
--> 1
--> 1

-- Subqueries see only the rows that an outer row matches.
select k, (select sum(10 / y) from b where b.k = a.k) from a;
--: k int4|sum int8
--> 1|15
--> 2|2
--> 3|NULL
--> NULL|NULL
select k, (select count(*) from b where b.k = a.k and 10 / y > 2) from a;
--: k int4|count int8
--> 1|2
--> 2|0
--> 3|0
--> NULL|0
select k, (select max(share) from (select k, 10 / y as share from b) v where v.k = a.k) from a;
--: k int4|max int4
--> 1|10
--> 2|2
--> 3|NULL
--> NULL|NULL
select k, (select 10 / y from b where b.k = a.k order by 10 / y limit 1) from a;
--: k int4|?column? int4
--> 1|5
--> 2|2
--> 3|NULL
--> NULL|NULL
select k, (select count(*) from b where b.k <= a.k and 10 / y > 2) from a;
--: k int4|count int8
--> 1|2
--> 2|2
--> 3|2
--> NULL|0
select k, 5 in (select 10 / y from b where b.k = a.k) from a;
--: k int4|?column? bool
--> 1|t
--> 2|f
--> 3|f
--> NULL|f
select k, (select count(*) from b where a.x <> 0 and b.y = 10 / a.x) from a;
--: k int4|count int8
--> 1|0
--> 2|1
--> 3|1
--> NULL|0
select k, (select sum(y) / count(*) from b where b.k = a.k having count(*) > 0) from a;
--: k int4|?column? int8
--> 1|1
--> 2|5
--> 3|NULL
--> NULL|NULL
select k, (select y + 10 / (a.x - 2) from b where b.k = a.k and y = 5) from a;
--: k int4|?column? int4
--> 1|NULL
--> 2|8
--> 3|NULL
--> NULL|NULL
select k, l.share from a, lateral (select sum(10 / y) as share from b where b.k = a.k) l;
--: k int4|share int8
--> 1|15
--> 2|2
--> 3|NULL
--> NULL|NULL

select k from a where x in (select 10 / b.y from b left join a other on a.s is null where b.k = a.k);
--: k int4

-- And only the outer rows that reach them.
select k, (select y from b where b.k = a.k) from a;
--! 21000 more than one row returned by a subquery used as an expression
select k, (select y from b where b.k = a.k) from a where k > 1;
--: k int4|y int4
--> 2|5
--> 3|NULL
select k, case when k > 1 then (select y from b where b.k = a.k) end from a;
--: k int4|case int4
--> 1|NULL
--> 2|5
--> 3|NULL
--> NULL|NULL
select k, case when k = 1 then 0 when x > 0 then (select y from b where b.k = a.k) end from a;
--: k int4|case int4
--> 1|0
--> 2|5
--> 3|NULL
--> NULL|NULL
select k, coalesce(nullif(k, 2), (select y from b where b.k = a.k)) from a;
--: k int4|coalesce int4
--> 1|1
--> 2|5
--> 3|3
--> NULL|NULL
select k from a where k = 1 or (select y from b where b.k = a.k) = 5;
--: k int4
--> 1
--> 2
select k from a where (select y from b where b.k = a.k) = 5 and x > 0;
--: k int4
--> 2
select k, case when x <> 0 then (select sum(y / a.x) from b where b.k = a.k) end from a;
--: k int4|case int8
--> 1|NULL
--> 2|1
--> 3|NULL
--> NULL|NULL
select k, case when x <> 0 then exists (select from b where b.y = 10 / a.x) end from a;
--: k int4|case bool
--> 1|NULL
--> 2|t
--> 3|t
--> NULL|f
select sum((select y from b where b.k = a.k)) filter (where k > 1) from a;
--: sum int8
--> 5
select k, (select y from b where b.k = a.k) from a order by x desc limit 2;
--: k int4|y int4
--> 2|5
--> 3|NULL
select k, case when k > 100 then (select y from b) end from a;
--: k int4|case int4
--> 1|NULL
--> 2|NULL
--> 3|NULL
--> NULL|NULL

-- A subquery that no row reaches is not run.
select k, exists (select from b where 10 / y = a.k) from a where x > 100;
--: k int4|exists bool
select k from a where x > 100 and k in (select 10 / y from b);
--: k int4
select k from a where x > 1 and k not in (select 10 / y from b);
--! 22012 division by zero

-- Constants fail when the query is planned, unless a constant decides against them.
select case when k > 100 then 1 / 0 end from a;
--! 22012 division by zero
select 1 / 0 from a where false;
--! 22012 division by zero
select case when false then 1 / 0 else k end, coalesce(1, 1 / 0), false and 1 / 0 = 1 from a;
--: k int4|coalesce int4|?column? bool
--> 1|1|f
--> 2|1|f
--> 3|1|f
--> NULL|1|f
select 1 / 0 = 1 and false;
--! 22012 division by zero
select 1 from (select 1 / 0 as y) v where exists (select 1 / 0 from a);
--: ?column? int4
--> 1
select case when false then y end from (select 1 / 0 as y) v;
--: case int4
--> NULL
with unread as (select 1 / 0) select 1;
--: ?column? int4
--> 1
