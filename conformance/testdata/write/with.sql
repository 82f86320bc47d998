create table t (a int, b text);
--= CREATE TABLE
create table log (a int, b text);
--= CREATE TABLE
insert into t values (1, 'one'), (2, 'two'), (3, 'three');
--= INSERT 0 3
with moved as (delete from t where a = 1 returning *) insert into log select * from moved;
--= INSERT 0 1
-- A write runs whether or not it is read, and the statement does not see it.
with unread as (insert into t values (4, 'four')) select count(*) from t;
--: count int8
--> 2
with changed as (update t set b = upper(b) returning a) select 1 from changed limit 0;
--: ?column? int4
with changed as (update t set a = a + 10 returning a) select 1 where false;
--: ?column? int4
with added as (insert into log select * from t returning a) select count(*), (select max(a) from added) from added;
--: count int8|max int4
--> 3|14
with first as (insert into log values (20, 'x') returning a), second as (insert into log select a + 1, 'y' from first returning a)
  select * from first, second;
--: a int4|a int4
--> 20|21
-- Of two changes to one row, the one that runs first counts.
with side as (update t set b = 'side' returning a) update t set b = 'main' where a = 12;
--= UPDATE 1
with side as (delete from t where a = 13 returning a) update t set b = 'main' where a in (select a from side);
--= UPDATE 0
with plain as (select 14 as a), gone as (delete from t using plain where plain.a = t.a) delete from log where a = 1;
--= DELETE 1
select * from t order by a;
--: a int4|b text
--> 12|main
select * from log order by a;
--: a int4|b text
--> 12|TWO
--> 13|THREE
--> 14|FOUR
--> 20|x
--> 21|y
create table archive as with gone as (delete from log where a >= 20 returning *) select * from gone;
--= SELECT 2
select count(*) from log;
--: count int8
--> 3
copy (delete from archive where a = 20 returning b) to stdout;
--> x
--= COPY 1
with bad as (update t set a = a / 0) insert into log values (99, 'lost');
--! 22012 division by zero
select count(*) from log;
--: count int8
--> 3
with silent as (delete from t) select * from silent;
--! 0A000 WITH query "silent" does not have a RETURNING clause
select * from (with nested as (delete from t returning a) select * from nested) s;
--! 0A000 WITH clause containing a data-modifying statement must be at the top level
with recursive r as (insert into t select * from r returning *) select 1;
--! 42P19 recursive query "r" must not contain data-modifying statements
begin read only;
--= BEGIN
with gone as (delete from t returning a) select * from gone;
--! 25006 cannot execute SELECT in a read-only transaction
rollback;
--= ROLLBACK
