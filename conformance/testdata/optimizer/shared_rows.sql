create table t (k int, j int, v int, t text);
--= CREATE TABLE
insert into t values (1, 1, 1, 'a'), (2, null, null, 'b');
--= INSERT 0 2

-- Pruning renumbers the columns of a CTE that the outer rows of a subquery read.
select k from t union select j from t full join (
    with recursive r as (select k, j, 0 as v, t from t union select w.j, w.k, w.v + 1, w.t from r w where w.v < 1)
    select count(*) as n, grouping(g.t) as j, g.t
    from (select k, t from r a where exists (select from r b left join t c on a.v is null join t d on d.k = b.k where b.k = a.k) offset 0) g
    group by rollup (g.t)
  ) s using (j) where j is null;
--: k int4
--> 1
--> 2
--> NULL
