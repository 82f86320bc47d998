-- A subquery matches a key of GROUP BY wherever it stands.
create table n (a int);
--= CREATE TABLE
insert into n values (1), (2), (2);
--= INSERT 0 3
select (select max(m.a) from n m where m.a < n.a) + 1, count(*) from n group by (select max(m.a) from n m where m.a < n.a);
--: ?column? int4|count int8
--> 2|2
--> NULL|1
select -(with w as (select a x) select sum(x) over () from w), count(*) from n
  group by (with w as (select a x) select sum(x) over () from w);
--: ?column? int8|count int8
--> -2|2
--> -1|1
select -(with recursive r (i) as (select 1 union all select i + 1 from r where i < a) select sum(i) from r) from n
  group by (with recursive r (i) as (select 1 union all select i + 1 from r where i < a) select sum(i) from r);
--: ?column? int8
--> -3
--> -1
--@ any-message
select -(with v as (select a x), w as (select 5 x) select x from v) from n
  group by (with v as (select a x), w as (select 5 x) select x from w);
--! 42803
--@ any-message
select -(with w as (select a x) select x from w) from n group by (with w as (select a + 1 x) select x from w);
--! 42803
