-- No rewrite may compute what can fail on a row that PostgreSQL keeps from it.
create table a (k int, x int, s text);
insert into a values (1, 0, 'word'), (2, 5, '12'), (3, 2, '7'), (null, 1, null);
create table b (k int, y int);
insert into b values (1, 1), (1, 2), (2, 5), (9, 0), (9, 0), (null, 0);

select k from a where x <> 0 and 10 / x > 2;
select k from a where 10 / x > 2 and x <> 0;
select k from a where s::int > 7 and s ~ '^[0-9]+$';
select k from (select * from a where s ~ '^[0-9]+$') v where s::int > 7;
select k from (select * from a where length(trim(lower(s))) < 3 offset 0) v where s::int > 7;
select k, share from (select k, 10 / y as share from b) v join a using (k);
select k, case when x <> 0 then share + share end from (select *, 10 / x as share from a) v;
select k from (select k, 10 / x as share from a) v;
select a.k from a join b using (k) where (y = 5 and 10 / x = 2) or (y = 7 and 10 / x = 2);
select a.k from a join b on a.x = b.y where 10 / (b.y - 7) < 0 and 10 / (a.k + 1) > 0;
select 10 / (y - 1) from b order by y desc limit 2;

-- Subqueries see only the rows that an outer row matches.
select k, (select sum(10 / y) from b where b.k = a.k) from a;
select k, (select count(*) from b where b.k = a.k and 10 / y > 2) from a;
select k, (select max(share) from (select k, 10 / y as share from b) v where v.k = a.k) from a;
select k, (select 10 / y from b where b.k = a.k order by 10 / y limit 1) from a;
select k, (select count(*) from b where b.k <= a.k and 10 / y > 2) from a;
select k, 5 in (select 10 / y from b where b.k = a.k) from a;
select k, (select count(*) from b where a.x <> 0 and b.y = 10 / a.x) from a;
select k, (select sum(y) / count(*) from b where b.k = a.k having count(*) > 0) from a;
select k, (select y + 10 / (a.x - 2) from b where b.k = a.k and y = 5) from a;
select k, l.share from a, lateral (select sum(10 / y) as share from b where b.k = a.k) l;

-- And only the outer rows that reach them.
select k, (select y from b where b.k = a.k) from a;
select k, (select y from b where b.k = a.k) from a where k > 1;
select k, case when k > 1 then (select y from b where b.k = a.k) end from a;
select k, case when k = 1 then 0 when x > 0 then (select y from b where b.k = a.k) end from a;
select k, coalesce(nullif(k, 2), (select y from b where b.k = a.k)) from a;
select k from a where k = 1 or (select y from b where b.k = a.k) = 5;
select k from a where (select y from b where b.k = a.k) = 5 and x > 0;
select k, case when x <> 0 then (select sum(y / a.x) from b where b.k = a.k) end from a;
select k, case when x <> 0 then exists (select from b where b.y = 10 / a.x) end from a;
select sum((select y from b where b.k = a.k)) filter (where k > 1) from a;
select k, (select y from b where b.k = a.k) from a order by x desc limit 2;
select k, case when k > 100 then (select y from b) end from a;

-- Constants fail when the query is planned, unless a constant decides against them.
select case when k > 100 then 1 / 0 end from a;
select 1 / 0 from a where false;
select case when false then 1 / 0 else k end, coalesce(1, 1 / 0), false and 1 / 0 = 1 from a;
select 1 / 0 = 1 and false;
select 1 from (select 1 / 0 as y) v where exists (select 1 / 0 from a);
select case when false then y end from (select 1 / 0 as y) v;
with unread as (select 1 / 0) select 1;
