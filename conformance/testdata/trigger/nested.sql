create table log (id serial, entry text);
--= CREATE TABLE
create function note() returns trigger language plpgsql as $$
  begin
    insert into log (entry) values (concat_ws(' ', tg_name, tg_when, tg_op, tg_level, tg_table_name, old, new));
    return case when tg_op = 'DELETE' then old else new end;
  end $$;
--= CREATE FUNCTION
create function logged() returns setof text language sql as
  'with gone as (delete from log returning *) select entry from gone order by id';
--= CREATE FUNCTION
create table t (id int primary key, v int);
--= CREATE TABLE
insert into t select n, 0 from generate_series(1, 3) n;
--= INSERT 0 3
create function run() returns trigger language plpgsql as $$
  begin
    if pg_trigger_depth() = 1 then execute tg_argv[0] using old; end if;
    return case when tg_nargs > 1 then null when tg_op = 'DELETE' then old else new end;
  end $$;
--= CREATE FUNCTION
--@@ details
create trigger g before update or delete on t for each row execute function run('update t set v = v + 1 where id = $1.id + 1');
--= CREATE TRIGGER
update t set v = 10;
--! 27000 tuple to be updated was already modified by an operation triggered by the current command
--! hint: Consider using an AFTER trigger instead of a BEFORE trigger to propagate changes to other rows.
delete from t;
--! 27000 tuple to be updated was already modified by an operation triggered by the current command
--! hint: Consider using an AFTER trigger instead of a BEFORE trigger to propagate changes to other rows.
update t set v = 10 where id = 1;
--= UPDATE 1
select * from t;
--: id int4|v int4
--> 3|0
--> 2|1
--> 1|10
create or replace trigger g before update or delete on t for each row execute function run('update t set v = v + 1 where id = $1.id - 1');
--= CREATE TRIGGER
truncate t; insert into t select n, 0 from generate_series(1, 3) n;
--= INSERT 0 3
update t set v = 20;
--= UPDATE 3
select * from t;
--: id int4|v int4
--> 1|21
--> 2|21
--> 3|20
-- A trigger may change its own row only if it then spares it.
create or replace trigger g before update or delete on t for each row execute function run('update t set v = -1 where id = $1.id');
--= CREATE TRIGGER
update t set v = 30 where id = 1;
--! 27000 tuple to be updated was already modified by an operation triggered by the current command
--! hint: Consider using an AFTER trigger instead of a BEFORE trigger to propagate changes to other rows.
delete from t where id = 1;
--! 27000 tuple to be deleted was already modified by an operation triggered by the current command
--! hint: Consider using an AFTER trigger instead of a BEFORE trigger to propagate changes to other rows.
insert into t values (1, 1) on conflict (id) do update set v = 5;
--! 27000 tuple to be updated was already modified by an operation triggered by the current command
--! hint: Consider using an AFTER trigger instead of a BEFORE trigger to propagate changes to other rows.
create or replace trigger g before delete on t for each row execute function run('update t set v = -1 where id = $1.id', spare);
--= CREATE TRIGGER
delete from t where id = 1;
--= DELETE 0
select * from t;
--: id int4|v int4
--> 2|21
--> 3|20
--> 1|-1
create or replace trigger g after update on t for each row execute function run('update t set v = v * 2');
--= CREATE TRIGGER
update t set v = 1;
--= UPDATE 3
select * from t;
--: id int4|v int4
--> 3|8
--> 2|8
--> 1|8
create or replace trigger g before update or delete on t execute function run('update t set v = 0 where id = 2');
--= CREATE TRIGGER
delete from t;
--! 27000 tuple to be deleted was already modified by an operation triggered by the current command
--! hint: Consider using an AFTER trigger instead of a BEFORE trigger to propagate changes to other rows.
update t set v = 1;
--! 27000 tuple to be updated was already modified by an operation triggered by the current command
--! hint: Consider using an AFTER trigger instead of a BEFORE trigger to propagate changes to other rows.
merge into t using (values (2)) s (id) on s.id = t.id when matched then delete;
--! 27000 tuple to be updated or deleted was already modified by an operation triggered by the current command
--! hint: Consider using an AFTER trigger instead of a BEFORE trigger to propagate changes to other rows.
insert into t values (2, 1) on conflict (id) do update set v = 5;
--! 21000 ON CONFLICT DO UPDATE command cannot affect row a second time
--! hint: Ensure that no rows proposed for insertion within the same command have duplicate constrained values.
delete from t where id = 3;
--= DELETE 1
drop trigger g on t;
--= DROP TRIGGER
-- Functions follow the same rule.
create function bump(which int) returns int language sql as 'update t set v = v + 1 where id = which returning v';
--= CREATE FUNCTION
update t set v = bump(2) where id = 1;
--= UPDATE 1
update t set v = bump(id);
--! 27000 tuple to be updated was already modified by an operation triggered by the current command
--! hint: Consider using an AFTER trigger instead of a BEFORE trigger to propagate changes to other rows.
delete from t where bump(1) > 0;
--! 27000 tuple to be deleted was already modified by an operation triggered by the current command
--! hint: Consider using an AFTER trigger instead of a BEFORE trigger to propagate changes to other rows.
select * from t;
--: id int4|v int4
--> 2|1
--> 1|1
-- A change that is rolled back does not count.
create function try(which int) returns int language plpgsql as $$
  begin
    update t set v = 99 where id = which;
    raise division_by_zero;
  exception when division_by_zero then return 7;
  end $$;
--= CREATE FUNCTION
update t set v = try(id);
--= UPDATE 2
select * from t;
--: id int4|v int4
--> 2|7
--> 1|7
-- A spared row is met again if a join finds it again.
create trigger spare before update on t for each row when (new.v = 1) execute function run('select', spare);
--= CREATE TRIGGER
update t set v = n from generate_series(1, 2) n where id = 1 and n > 0;
--= UPDATE 1
select * from t;
--: id int4|v int4
--> 2|7
--> 1|2
drop trigger spare on t;
--= DROP TRIGGER
-- The table is in use.
create trigger g before insert on t for each row execute function run('truncate t');
--= CREATE TRIGGER
--@ any-message
insert into t values (5);
--! 55006
create or replace trigger g after insert on t for each row execute function run('alter table t add column w int');
--= CREATE TRIGGER
--@ any-message
insert into t values (5);
--! 55006
create or replace trigger g after insert on t execute function run('drop table t');
--= CREATE TRIGGER
--@ any-message
insert into t values (5);
--! 55006
create or replace trigger g after insert on t for each row execute function run('drop trigger if exists g on t');
--= CREATE TRIGGER
insert into t values (5), (6);
--= INSERT 0 2
select * from t;
--: id int4|v int4
--> 2|7
--> 1|2
--> 5|NULL
--> 6|NULL
