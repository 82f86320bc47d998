create table t (a int, b text);
--= CREATE TABLE
create table u (a int);
--= CREATE TABLE
insert into t values (1, 'one'), (2, 'two'), (3, 'three');
--= INSERT 0 3
insert into u values (2), (3), (4);
--= INSERT 0 3
create view v as select a + 1 as next from t;
--= CREATE VIEW
select * from t where a > 1 order by a desc limit 1 for update;
--: a int4|b text
--> 3|three
select * from t join u using (a) order by a for no key update of t nowait for key share of u;
--: a int4|b text
--> 2|two
--> 3|three
select * from t left join u using (a) order by a for share of t skip locked;
--: a int4|b text
--> 1|one
--> 2|two
--> 3|three
select * from v where next = 2 for update;
--: next int4
--> 2
select * from (select b from t order by a offset 1 for update) s order by b;
--: b text
--> three
--> two
with c as (select * from t for update) select count(*) from c;
--: count int8
--> 3
update t set b = 'taken' where a = (select a from t order by a limit 1 for update skip locked) returning *;
--: a int4|b text
--> 1|taken
--= UPDATE 1
select 1 for update;
--: ?column? int4
--> 1
begin;
--= BEGIN
declare c cursor for select a from t order by a for update;
--= DECLARE CURSOR
fetch 2 from c;
--: a int4
--> 1
--> 2
--= FETCH 2
commit;
--= COMMIT
begin read only;
--= BEGIN
select * from t for share;
--! 25006 cannot execute SELECT FOR SHARE in a read-only transaction
rollback;
--= ROLLBACK
select count(*) from t for update;
--! 0A000 FOR UPDATE is not allowed with aggregate functions
select distinct a from t for share;
--! 0A000 FOR SHARE is not allowed with DISTINCT clause
select a from t group by a for update;
--! 0A000 FOR UPDATE is not allowed with GROUP BY clause
select rank() over () from t for update;
--! 0A000 FOR UPDATE is not allowed with window functions
select a from t union select a from u for update;
--! 0A000 FOR UPDATE is not allowed with UNION/INTERSECT/EXCEPT
select * from t for update of u;
--! 42P01 relation "u" in FOR UPDATE clause not found in FROM clause
select * from t for update of public.t;
--! 42601 FOR UPDATE must specify unqualified relation names
select * from generate_series(1, 2) g for update of g;
--! 0A000 FOR UPDATE cannot be applied to a function
with c as (select 1) select * from c for update of c;
--! 0A000 FOR UPDATE cannot be applied to a WITH query
