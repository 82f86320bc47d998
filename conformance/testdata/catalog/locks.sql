create table t (a int);
--= CREATE TABLE
create view own_locks as select * from pg_locks where pid = pg_backend_pid();
--= CREATE VIEW
begin;
--= BEGIN
lock table t in share mode;
--= LOCK TABLE
insert into t values (1);
--= INSERT 0 1
select locktype, mode, granted, database = (select oid from pg_database where datname = current_database()) from own_locks where relation = 't'::regclass;
--: locktype text|mode text|granted bool|?column? bool
--> relation|RowExclusiveLock|t|t
--> relation|ShareLock|t|t
select pg_advisory_lock(-2), pg_advisory_xact_lock(-2), pg_advisory_xact_lock_shared(3, -4);
--: pg_advisory_lock 2278|pg_advisory_xact_lock 2278|pg_advisory_xact_lock_shared 2278
--> ||
select classid, objid, objsubid, mode, granted, relation from own_locks where locktype = 'advisory';
--: classid oid|objid oid|objsubid int2|mode text|granted bool|relation oid
--> 3|4294967292|2|ShareLock|t|NULL
--> 4294967295|4294967294|1|ExclusiveLock|t|NULL
commit;
--= COMMIT
select locktype, mode from own_locks where locktype = 'advisory' or relation = 't'::regclass;
--: locktype text|mode text
--> advisory|ExclusiveLock
select pg_advisory_unlock_all(), pg_blocking_pids(pg_backend_pid()), pg_blocking_pids(0);
--: pg_advisory_unlock_all 2278|pg_blocking_pids _int4|pg_blocking_pids _int4
--> |{}|{}
