-- A connection's own locks never stand in its way, and those of a transaction end with it.
select pg_advisory_lock_shared(71), pg_advisory_xact_lock_shared(72), pg_try_advisory_xact_lock(71), pg_try_advisory_xact_lock_shared(7, 3);
--: pg_advisory_lock_shared 2278|pg_advisory_xact_lock_shared 2278|pg_try_advisory_xact_lock bool|pg_try_advisory_xact_lock_shared bool
--> ||t|t
select pg_advisory_unlock_shared(71), pg_advisory_unlock_shared(72);
--: pg_advisory_unlock_shared bool|pg_advisory_unlock_shared bool
--> t|f
