select pg_advisory_lock(1), pg_try_advisory_lock(1), pg_try_advisory_lock_shared(1, 2);
--: pg_advisory_lock 2278|pg_try_advisory_lock bool|pg_try_advisory_lock_shared bool
--> |t|t

select pg_advisory_unlock_shared(1), pg_advisory_unlock(0, 1), pg_advisory_unlock_shared(1, 2);
--: pg_advisory_unlock_shared bool|pg_advisory_unlock bool|pg_advisory_unlock_shared bool
--> f|f|t

select pg_advisory_unlock(1) from generate_series(1, 3);
--: pg_advisory_unlock bool
--> t
--> t
--> f

begin;
--= BEGIN

select pg_advisory_xact_lock(2), pg_advisory_lock(3), pg_advisory_lock(null);
--: pg_advisory_xact_lock 2278|pg_advisory_lock 2278|pg_advisory_lock 2278
--> ||NULL

rollback;
--= ROLLBACK

select pg_advisory_unlock(2), pg_advisory_unlock(3), pg_try_advisory_lock(4);
--: pg_advisory_unlock bool|pg_advisory_unlock bool|pg_try_advisory_lock bool
--> f|t|t

select pg_advisory_unlock_all();
--: pg_advisory_unlock_all 2278
-->

select pg_advisory_unlock(4), pg_try_advisory_lock(5);
--: pg_advisory_unlock bool|pg_try_advisory_lock bool
--> f|t

discard all;
--= DISCARD ALL

select pg_advisory_unlock(5);
--: pg_advisory_unlock bool
--> f
