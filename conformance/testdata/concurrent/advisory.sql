create table t (k int primary key, v int);
--= CREATE TABLE
insert into t values (1, 0), (2, 0);
--= INSERT 0 2
--@ on a
set deadlock_timeout = '1h';
--= SET
--@ on b
set deadlock_timeout = 10;
--= SET
--@ on c
set deadlock_timeout = '1h';
--= SET

-- A deadlock of an advisory lock and a row lock, closed from either side.
--@ on a
begin; update t set v = 1 where k = 1;
--= UPDATE 1
--@ on b
begin; select pg_advisory_xact_lock(1);
--: pg_advisory_xact_lock 2278
-->
--@ on a
select pg_advisory_xact_lock(1);
--? waits
--: pg_advisory_xact_lock 2278
-->
--@ on b
update t set v = 2 where k = 1;
--? releases a
--! 40P01 deadlock detected
--@ on b
rollback; begin; update t set v = 2 where k = 2;
--= UPDATE 1
--@ on a
update t set v = 1 where k = 2;
--? waits
--= UPDATE 1
--@ on b
select pg_advisory_lock_shared(1);
--? releases a
--! 40P01 deadlock detected
--@ on b
rollback;
--= ROLLBACK
--@ on a
commit;
--= COMMIT

-- One of three connections, through a key, a table and a lock that outlasts its transaction.
create table other (k int);
--= CREATE TABLE
--@ on b
select pg_advisory_lock(2, 2);
--: pg_advisory_lock 2278
-->
--@ on a
begin; insert into t values (3, 0);
--= INSERT 0 1
--@ on c
begin; lock table other;
--= LOCK TABLE
--@ on a
insert into other values (1);
--? waits
--= INSERT 0 1
--@ on c
select pg_advisory_xact_lock(2, 2);
--? waits
--: pg_advisory_xact_lock 2278
-->
--@ on b
insert into t values (3, 1);
--! 40P01 deadlock detected
--@ on b
select pg_advisory_unlock(2, 2);
--? releases c
--: pg_advisory_unlock bool
--> t
--@ on c
commit;
--? releases a
--= COMMIT
--@ on a
commit;
--= COMMIT

-- Waiters queue: a shared lock does not pass an exclusive one, unless it is held already.
--@ on a
select pg_advisory_lock_shared(3);
--: pg_advisory_lock_shared 2278
-->
--@ on b
select pg_advisory_lock(3);
--? waits
--: pg_advisory_lock 2278
-->
select pg_try_advisory_lock_shared(3);
--: pg_try_advisory_lock_shared bool
--> f
--@ on c
select pg_advisory_lock_shared(3);
--? waits
--: pg_advisory_lock_shared 2278
-->
--@ on d
select pg_advisory_lock(3);
--? waits
--: pg_advisory_lock 2278
-->
--@ on a
select pg_advisory_lock_shared(3), pg_try_advisory_lock(3);
--: pg_advisory_lock_shared 2278|pg_try_advisory_lock bool
--> |t
select mode, granted, count(*) from pg_locks
  where locktype = 'advisory' and database = (select oid from pg_database where datname = current_database())
  group by 1, 2 order by 1, 2;
--: mode text|granted bool|count int8
--> ExclusiveLock|f|2
--> ExclusiveLock|t|1
--> ShareLock|f|1
--> ShareLock|t|1
--@ on a
select pg_advisory_unlock_all();
--? releases b
--: pg_advisory_unlock_all 2278
-->
--@ on b
select pg_advisory_unlock(3);
--? releases c
--: pg_advisory_unlock bool
--> t
--@ on c
select pg_advisory_unlock_shared(3);
--? releases d
--: pg_advisory_unlock_shared bool
--> t
--@ on d
select pg_advisory_unlock(3);
--: pg_advisory_unlock bool
--> t
