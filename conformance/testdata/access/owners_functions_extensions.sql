-- Making a hypertable and freezing buckets run a user's functions with the rights of the owner.
--@@ spec
create role ofe_owner;
grant create on schema public to public;
create extension timescaledb;
set role ofe_owner;
create function guarded(i int) returns int language plpgsql immutable as $$
  begin
  if current_user <> 'ofe_owner' then raise 'run by another role'; end if;
  return i;
  end $$;
create function guard() returns trigger language plpgsql as $$
  begin
  if current_user <> 'ofe_owner' then raise 'run by another role'; end if;
  return new;
  end $$;
create table meter (ts timestamp not null, kw int);
insert into meter values ('2025-01-01', 1), ('2025-02-01', 2);
create index on meter (guarded(kw));
reset role;
select count(*) from create_hypertable('meter', 'ts', migrate_data => true);
--> 1
set role ofe_owner;
create materialized view daily with (continuous) as
  select time_bucket('1 day', ts) as day, sum(guarded(kw)) as kw from meter group by 1 with no data;
reset role;
select count(*) from drop_chunks('meter', older_than => timestamp '2025-01-20');
--> 1
set role ofe_owner;
create trigger guard before insert on _daily_frozen for each row execute function guard();
reset role;
select count(*) from drop_chunks('meter', older_than => timestamp '2025-02-20');
--> 1
select kw from daily order by day;
--> 1
--> 2
