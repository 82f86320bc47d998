-- A statement in a body waits and goes on by itself. What the body did before is not done again.
create table totals (k int primary key, n int);
--= CREATE TABLE
create table log (what text);
--= CREATE TABLE
insert into totals values (1, 0);
--= INSERT 0 1
create function bump(key int) returns int language plpgsql as $$
  declare result int;
  begin
    insert into log values ('called');
    loop
      update totals set n = n + 1 where k = key returning n into result;
      if found then return result; end if;
      begin insert into totals values (key, 1); return 1; exception when unique_violation then insert into log values ('again'); end;
    end loop;
  end $$;
--= CREATE FUNCTION
--@ on a
begin; select bump(1), bump(2);
--: bump int4|bump int4
--> 1|1
--@ on b
select bump(1);
--? waits
--: bump int4
--> 2
--@ on c
select bump(2);
--? waits
--: bump int4
--> 2
--@ on a
commit;
--? releases b c
--= COMMIT
select what, count(*) from log group by 1 order by 1;
--: what text|count int8
--> again|1
--> called|4
-- A handler gives up the locks of its block.
--@ on a
begin;
--= BEGIN
--@ on a
do $$ begin perform from totals for update; lock table log; raise 'x'; exception when others then end $$;
--= DO
--@ on b
select bump(1);
--: bump int4
--> 3
--@ on a
update totals set n = 100 where k = 1;
--= UPDATE 1
--@ on b
do $$ begin perform from totals for update nowait; exception when lock_not_available then insert into log values ('busy'); end $$;
--= DO
--@ on a
commit;
--= COMMIT
-- What a procedure commits shows at once, and each of its statements sees what others have committed.
--@ on a
select pg_advisory_lock(1);
--: pg_advisory_lock 2278
-->
--@ on b
do $$ begin insert into log values ('early'); commit; perform pg_advisory_xact_lock(1); insert into log select 'saw ' || n from totals where k = 1; end $$;
--? waits
--= DO
--@ on a
update totals set n = 200 where k = 1 and exists (select from log where what = 'early');
--= UPDATE 1
--@ on a
select pg_advisory_unlock(1);
--? releases b
--: pg_advisory_unlock bool
--> t
select what from log where what not in ('called', 'again') order by 1;
--: what text
--> busy
--> early
--> saw 200
