-- A READ COMMITTED statement that meets a newer row has each of its effects once.
create table t (k int primary key, v int);
--= CREATE TABLE
create table log (note text);
--= CREATE TABLE
insert into t values (1, 0), (2, 0);
--= INSERT 0 2
create function note(text) returns int language sql as 'insert into log values ($1) returning 1';
--= CREATE FUNCTION

--@ on a
begin; update t set v = 1 where k = 2;
--= UPDATE 1
--@ on b
set my.count = 0; select pg_advisory_lock(2), pg_advisory_lock(2), pg_advisory_lock(3);
--: pg_advisory_lock 2278|pg_advisory_lock 2278|pg_advisory_lock 2278
--> ||
--@ on b
with effects as materialized (
    select pg_try_advisory_lock(1) as locked, pg_advisory_unlock(2) and pg_advisory_unlock(3) as unlocked, note('once'),
      set_config('my.count', (current_setting('my.count')::int + 1)::text, false))
  update t set v = v + 10 from effects where locked and unlocked returning k, v;
--? waits
--: k int4|v int4
--> 1|10
--> 2|11
--= UPDATE 2
--@ on a
commit;
--? releases b
--= COMMIT
--@ on b
select current_setting('my.count'), pg_advisory_unlock(1), pg_advisory_unlock(1), pg_advisory_unlock(2), pg_advisory_unlock(2);
--: current_setting text|pg_advisory_unlock bool|pg_advisory_unlock bool|pg_advisory_unlock bool|pg_advisory_unlock bool
--> 1|t|f|t|f
select * from log;
--: note text
--> once
