-- Writers of one row wait for each other.
create table t (k int primary key, v int);
--= CREATE TABLE
insert into t values (1, 0), (2, 0);
--= INSERT 0 2

-- READ COMMITTED goes on with the row as the other left it.
--@ on a
begin; update t set v = 1 where k = 1;
--= UPDATE 1
--@ on b
update t set v = v + 1 where k = 1 returning v;
--? waits
--: v int4
--> 2
--= UPDATE 1
select * from t order by k;
--: k int4|v int4
--> 1|0
--> 2|0
--@ on a
commit;
--? releases b
--= COMMIT

-- REPEATABLE READ cannot.
--@ on a
begin; update t set v = 5 where k = 1;
--= UPDATE 1
--@ on b
begin isolation level repeatable read; update t set v = v + 1 where k = 1;
--? waits
--! 40001 could not serialize access due to concurrent update
--@ on a
commit;
--? releases b
--= COMMIT
--@ on b
rollback;
--= ROLLBACK

-- A wait ends at lock_timeout, or when the holder rolls back to a savepoint.
--@ on a
begin; savepoint s; delete from t where k = 2;
--= DELETE 1
--@ on b awaits b
set local lock_timeout = 1; delete from t where k = 2;
--! 55P03 canceling statement due to lock timeout
--@ on b
update t set v = 7 where k = 2;
--? waits
--= UPDATE 1
--@ on a
rollback to s;
--? releases b
--= ROLLBACK
--@ on a
commit;
--= COMMIT

-- A deadlock.
--@ on a
begin; set local deadlock_timeout = '1h'; update t set v = 10 where k = 1;
--= UPDATE 1
--@ on b
begin; set local deadlock_timeout = 10; update t set v = 20 where k = 2;
--= UPDATE 1
--@ on a
update t set v = 10 where k = 2;
--? waits
--= UPDATE 1
--@ on b
update t set v = 20 where k = 1;
--? releases a
--! 40P01 deadlock detected
--@ on b
rollback;
--= ROLLBACK
--@ on a
commit;
--= COMMIT
select * from t order by k;
--: k int4|v int4
--> 1|10
--> 2|10
