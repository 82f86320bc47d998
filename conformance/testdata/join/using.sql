-- The merged column of USING and NATURAL, wherever it can be used.
create table a (k int, x int);
--= CREATE TABLE
create table b (k int, y int);
--= CREATE TABLE
create table c (z int, k bigint);
--= CREATE TABLE
create table nothing (k int, w int);
--= CREATE TABLE
insert into a values (1, 10), (2, 20), (2, 21), (null, 30);
--= INSERT 0 4
insert into b values (2, 200), (4, 400), (null, 500);
--= INSERT 0 3
insert into c values (1000, 1), (4000, 4), (5000, 5), (6000, null);
--= INSERT 0 4

select *, a.k, b.k from a join b using (k);
--: k int4|x int4|y int4|k int4|k int4
--> 2|20|200|2|2
--> 2|21|200|2|2
select *, a.k, b.k from a left join b using (k);
--: k int4|x int4|y int4|k int4|k int4
--> 1|10|NULL|1|NULL
--> 2|20|200|2|2
--> 2|21|200|2|2
--> NULL|30|NULL|NULL|NULL
select *, a.k, b.k from a right join b using (k);
--: k int4|x int4|y int4|k int4|k int4
--> 2|20|200|2|2
--> 2|21|200|2|2
--> 4|NULL|400|NULL|4
--> NULL|NULL|500|NULL|NULL
select *, a.k, b.k from a full join b using (k);
--: k int4|x int4|y int4|k int4|k int4
--> 1|10|NULL|1|NULL
--> 2|20|200|2|2
--> 2|21|200|2|2
--> NULL|30|NULL|NULL|NULL
--> 4|NULL|400|NULL|4
--> NULL|NULL|500|NULL|NULL
select * from a natural full join b;
--: k int4|x int4|y int4
--> 1|10|NULL
--> 2|20|200
--> 2|21|200
--> NULL|30|NULL
--> 4|NULL|400
--> NULL|NULL|500
select * from a full join nothing using (k);
--: k int4|x int4|w int4
--> 1|10|NULL
--> 2|20|NULL
--> 2|21|NULL
--> NULL|30|NULL
select * from nothing full join a using (k);
--: k int4|w int4|x int4
--> 1|NULL|10
--> 2|NULL|20
--> 2|NULL|21
--> NULL|NULL|30
select * from a natural join (select y from b) d;
--: k int4|x int4|y int4
--> 1|10|200
--> 1|10|400
--> 1|10|500
--> 2|20|200
--> 2|20|400
--> 2|20|500
--> 2|21|200
--> 2|21|400
--> 2|21|500
--> NULL|30|200
--> NULL|30|400
--> NULL|30|500
select * from a natural full join (select w from nothing) d;
--: k int4|x int4|w int4
--> 1|10|NULL
--> 2|20|NULL
--> 2|21|NULL
--> NULL|30|NULL

-- Each clause sees the merged value.
select k from a full join b using (k) where k > 1;
--: k int4
--> 2
--> 2
--> 4
select x, y from a full join b using (k) where k is null;
--: x int4|y int4
--> 30|NULL
--> NULL|500
select k from a full join b using (k) where a.k is null;
--: k int4
--> NULL
--> 4
--> NULL
select k from a right join b using (k) where not (k = 2);
--: k int4
--> 4
select k, count(*) from a full join b using (k) group by k;
--: k int4|count int8
--> NULL|2
--> 4|1
--> 2|2
--> 1|1
select k, sum(y) from a full join b using (k) group by k having k <> 2;
--: k int4|sum int8
--> 4|400
--> 1|NULL
select k from a left join b using (k) group by a.k;
--: k int4
--> 1
--> 2
--> NULL
select k from a full join b using (k) group by a.k;
--! 42803 column "b.k" must appear in the GROUP BY clause or be used in an aggregate function
select k from a full join b using (k) group by a.k, b.k;
--: k int4
--> NULL
--> 2
--> 4
--> 1
select x, y from a full join b using (k) order by k desc, x, y;
--: x int4|y int4
--> 30|NULL
--> NULL|500
--> NULL|400
--> 20|200
--> 21|200
--> 10|NULL
select distinct k from a full join b using (k) order by k;
--: k int4
--> 1
--> 2
--> 4
--> NULL

-- Chains and nests.
select * from a full join b using (k) full join c using (k);
--: k int8|x int4|y int4|z int4
--> 1|10|NULL|1000
--> 2|20|200|NULL
--> 2|21|200|NULL
--> 4|NULL|400|4000
--> NULL|30|NULL|NULL
--> NULL|NULL|500|NULL
--> 5|NULL|NULL|5000
--> NULL|NULL|NULL|6000
select * from a full join b using (k) join c using (k);
--: k int8|x int4|y int4|z int4
--> 1|10|NULL|1000
--> 4|NULL|400|4000
select * from a full join (b full join c using (k)) using (k);
--: k int8|x int4|y int4|z int4
--> 1|10|NULL|1000
--> 2|20|200|NULL
--> 2|21|200|NULL
--> NULL|30|NULL|NULL
--> 4|NULL|400|4000
--> 5|NULL|NULL|5000
--> NULL|NULL|500|NULL
--> NULL|NULL|NULL|6000
select * from a natural left join b natural right join c;
--: k int8|x int4|y int4|z int4
--> 1|10|NULL|1000
--> 4|NULL|NULL|4000
--> 5|NULL|NULL|5000
--> NULL|NULL|NULL|6000
select x, y, z from a full join b using (k) left join (select z, k as key from c) d on key = k;
--: x int4|y int4|z int4
--> 10|NULL|1000
--> 20|200|NULL
--> 21|200|NULL
--> NULL|400|4000
--> 30|NULL|NULL
--> NULL|500|NULL
select * from a join b on a.k = b.k join c using (k);
--! 42702 common column name "k" appears more than once in left table
select k from a full join b using (k), c;
--! 42702 column reference "k" is ambiguous

-- Aliases.
select j.k, j.*, a.x from a full join b using (k) as j;
--: k int4|k int4|x int4
--> 1|1|10
--> 2|2|20
--> 2|2|21
--> NULL|NULL|30
--> 4|4|NULL
--> NULL|NULL|NULL
select j.x from a full join b using (k) as j;
--! 42703 column j.x does not exist
select * from a join b using (k) as a;
--! 42712 table name "a" specified more than once
select d.k, d.y from (a full join b using (k)) d;
--: k int4|y int4
--> 1|NULL
--> 2|200
--> 2|200
--> NULL|NULL
--> 4|400
--> NULL|500
select a.k from (a full join b using (k)) d;
--! 42P01 invalid reference to FROM-clause entry for table "a"
select * from a as p (key) full join b as q (key) using (key);
--: key int4|x int4|y int4
--> 1|10|NULL
--> 2|20|200
--> 2|21|200
--> NULL|30|NULL
--> 4|NULL|400
--> NULL|NULL|500

-- One arm of a set operation does not see another's merge.
select k from a right join b using (k) union all select k from a union all select k from a left join b using (k);
--: k int4
--> 2
--> 2
--> 4
--> NULL
--> 1
--> 2
--> 2
--> NULL
--> 1
--> 2
--> 2
--> NULL
select k from a full join b using (k) except select k from a;
--: k int4
--> 4

-- The merged column takes the common type, and the value of the side that the join keeps.
create table n (k numeric, p int);
--= CREATE TABLE
create table f (k float8);
--= CREATE TABLE
create table t (k text);
--= CREATE TABLE
create table v (k varchar(3));
--= CREATE TABLE
insert into n values (1.00, 1), (2.5, 2);
--= INSERT 0 2
insert into f values (1), (2.5), (7);
--= INSERT 0 3
insert into t values ('a'), ('b');
--= INSERT 0 2
insert into v values ('b'), ('c');
--= INSERT 0 2
select k, a.k, n.k from a join n using (k);
--: k numeric|k int4|k numeric
--> 1.00|1|1.00
select k, a.k, n.k from a left join n using (k);
--: k numeric|k int4|k numeric
--> 1|1|1.00
--> 2|2|NULL
--> 2|2|NULL
--> NULL|NULL|NULL
select k, a.k, n.k from a right join n using (k);
--: k numeric|k int4|k numeric
--> 1.00|1|1.00
--> 2.5|NULL|2.5
select k, a.k, n.k from a full join n using (k);
--: k numeric|k int4|k numeric
--> 1|1|1.00
--> 2|2|NULL
--> 2|2|NULL
--> NULL|NULL|NULL
--> 2.5|NULL|2.5
select k, a.k, n.k from n join a using (k);
--: k numeric|k int4|k numeric
--> 1.00|1|1.00
select k, a.k, n.k from n left join a using (k);
--: k numeric|k int4|k numeric
--> 1.00|1|1.00
--> 2.5|NULL|2.5
select k, a.k, n.k from n right join a using (k);
--: k numeric|k int4|k numeric
--> 1|1|1.00
--> 2|2|NULL
--> 2|2|NULL
--> NULL|NULL|NULL
select k, a.k, n.k from n full join a using (k);
--: k numeric|k int4|k numeric
--> 1.00|1|1.00
--> 2|2|NULL
--> 2|2|NULL
--> NULL|NULL|NULL
--> 2.5|NULL|2.5
select k from n full join f using (k);
--: k float8
--> 1
--> 2.5
--> 7
select k from t full join v using (k);
--: k text
--> a
--> b
--> c
select k from v full join t using (k);
--: k varchar
--> a
--> b
--> c
select * from (values (date '2024-01-01')) d (k) full join (values (timestamp '2024-01-01'), ('2024-01-01 12:00')) s (k) using (k);
--: k timestamp
--> 2024-01-01 00:00:00
--> 2024-01-01 12:00:00

select * from a join t using (k);
--! 42883 operator does not exist: integer = text
select * from a join b using (x);
--! 42703 column "x" specified in USING clause does not exist in right table
select * from a join b using (y);
--! 42703 column "y" specified in USING clause does not exist in left table
select * from a join b using (k, k);
--! 42701 column name "k" appears more than once in USING clause
select * from a join a using (k);
--! 42712 table name "a" specified more than once
