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
-- A cascade into a partitioned table fires the statement triggers of the table that declares the key.
create table parent (id int primary key) partition by range (id);
--= CREATE TABLE
create table low partition of parent for values from (0) to (10);
--= CREATE TABLE
create table high partition of parent for values from (10) to (20);
--= CREATE TABLE
create table child (k int, id int references parent on delete cascade on update cascade) partition by list (k);
--= CREATE TABLE
create table child1 partition of child for values in (1);
--= CREATE TABLE
create trigger bs before update or delete on child execute function note();
--= CREATE TRIGGER
create trigger "as" after update or delete on child execute function note();
--= CREATE TRIGGER
create trigger ar after update or delete on child for each row execute function note();
--= CREATE TRIGGER
insert into parent values (1), (2);
--= INSERT 0 2
insert into child values (1, 1), (1, 2);
--= INSERT 0 2
update parent set id = 11 where id = 1;
--= UPDATE 1
--@ ordered
select logged();
--: logged text
--> bs BEFORE UPDATE STATEMENT child
--> ar AFTER UPDATE ROW child1 (1,1) (1,11)
--> as AFTER UPDATE STATEMENT child
delete from parent where id = 2;
--= DELETE 1
--@ ordered
select logged();
--: logged text
--> bs BEFORE DELETE STATEMENT child
--> ar AFTER DELETE ROW child1 (1,2)
--> as AFTER DELETE STATEMENT child
alter table child disable trigger all;
--= ALTER TABLE
insert into child values (1, 5);
--= INSERT 0 1
alter table parent disable trigger all;
--= ALTER TABLE
delete from parent;
--= DELETE 1
select * from child;
--: k int4|id int4
--> 1|11
--> 1|5
-- A row that a trigger of the other partition refuses is gone, and one that its own keeps does not move.
create table p (k int, v text) partition by list (k);
--= CREATE TABLE
create table p1 partition of p for values in (1);
--= CREATE TABLE
create table p2 partition of p for values in (2);
--= CREATE TABLE
create function skip() returns trigger language plpgsql as 'begin return null; end';
--= CREATE FUNCTION
insert into p values (1, 'a'), (1, 'b');
--= INSERT 0 2
create trigger keep before delete on p1 for each row when (old.v = 'a') execute function skip();
--= CREATE TRIGGER
create trigger refuse before insert on p2 for each row execute function skip();
--= CREATE TRIGGER
update p set k = 2 returning *;
--: k int4|v text
--= UPDATE 0
select * from p;
--: k int4|v text
--> 1|a
merge into p using (values ('a'), ('c')) s (v) on s.v = p.v when matched then update set k = 2
  when not matched then insert values (2, s.v) returning *;
--: v text|k int4|v text
--= MERGE 0
-- Rows of the wrong shape, and functions that forget to return.
create table t (a int primary key, b text);
--= CREATE TABLE
create function wrong() returns trigger language plpgsql as 'begin return row(1); end';
--= CREATE FUNCTION
create function silent() returns trigger language plpgsql as 'begin end';
--= CREATE FUNCTION
create trigger g before insert on t for each row execute function wrong();
--= CREATE TRIGGER
insert into t values (1);
--! 42804 returned row structure does not match the structure of the triggering table
create or replace trigger g after insert on t for each row execute function silent();
--= CREATE TRIGGER
insert into t values (1);
--! 2F005 control reached end of trigger procedure without RETURN
select skip();
--! 0A000 trigger functions can only be called as triggers
select suppress_redundant_updates_trigger();
--! 39P01 suppress_redundant_updates_trigger: must be called as trigger
-- The row that a trigger proposes is the one that meets the conflict.
create function rekey() returns trigger language plpgsql as 'begin new.a := 1; new.b := new.b || ''+''; return new; end';
--= CREATE FUNCTION
create or replace trigger g before insert or update on t for each row execute function rekey();
--= CREATE TRIGGER
insert into t values (5, 'x') returning *;
--: a int4|b text
--> 1|x+
--= INSERT 0 1
insert into t values (6, 'y') on conflict (a) do update set b = t.b || excluded.b returning *;
--: a int4|b text
--> 1|x+y++
--= INSERT 0 1
insert into t values (6, 'y'), (7, 'z') on conflict (a) do update set b = excluded.b;
--! 21000 ON CONFLICT DO UPDATE command cannot affect row a second time
update t set a = a where a = 1 returning *;
--: a int4|b text
--> 1|x+y+++
--= UPDATE 1
-- Values of every representation pass through.
create type mood as enum ('low', 'high');
--= CREATE TYPE
create domain positive as int check (value > 0);
--= CREATE DOMAIN
create table kinds (n numeric, f float8, i interval, z timetz, j jsonb, r int[], m mood, d positive, c t, x text, p point);
--= CREATE TABLE
create trigger b before insert or update on kinds for each row execute function note();
--= CREATE TRIGGER
create trigger a after insert or update on kinds for each row execute function note();
--= CREATE TRIGGER
insert into kinds values (1e30, 'NaN', '1 mon 2 s', '1:00+3', '{"a": 1}', '{1,NULL}', 'high', 1, (1, null), '', '(1,2)'),
  (1.50, '-0', null, null, 'null', '{}', null, null, null, null, null) returning *;
--: n numeric|f float8|i interval|z 1266|j jsonb|r _int4|m user-defined|d int4|c user-defined|x text|p point
--> 1000000000000000000000000000000|NaN|1 mon 00:00:02|01:00:00+03|{"a": 1}|{1,NULL}|high|1|(1,)||(1,2)
--> 1.50|-0|NULL|NULL|null|{}|NULL|NULL|NULL|NULL|NULL
--= INSERT 0 2
update kinds set n = n + 0.001 returning *;
--: n numeric|f float8|i interval|z 1266|j jsonb|r _int4|m user-defined|d int4|c user-defined|x text|p point
--> 1000000000000000000000000000000.001|NaN|1 mon 00:00:02|01:00:00+03|{"a": 1}|{1,NULL}|high|1|(1,)||(1,2)
--> 1.501|-0|NULL|NULL|null|{}|NULL|NULL|NULL|NULL|NULL
--= UPDATE 2
--@ ordered
select logged();
--: logged text
--> b BEFORE INSERT ROW kinds (1000000000000000000000000000000,NaN,"1 mon 00:00:02",01:00:00+03,"{""a"": 1}","{1,NULL}",high,1,"(1,)","","(1,2)")
--> b BEFORE INSERT ROW kinds (1.50,-0,,,null,{},,,,,)
--> a AFTER INSERT ROW kinds (1000000000000000000000000000000,NaN,"1 mon 00:00:02",01:00:00+03,"{""a"": 1}","{1,NULL}",high,1,"(1,)","","(1,2)")
--> a AFTER INSERT ROW kinds (1.50,-0,,,null,{},,,,,)
--> b BEFORE UPDATE ROW kinds (1000000000000000000000000000000,NaN,"1 mon 00:00:02",01:00:00+03,"{""a"": 1}","{1,NULL}",high,1,"(1,)","","(1,2)") (1000000000000000000000000000000.001,NaN,"1 mon 00:00:02",01:00:00+03,"{""a"": 1}","{1,NULL}",high,1,"(1,)","","(1,2)")
--> b BEFORE UPDATE ROW kinds (1.50,-0,,,null,{},,,,,) (1.501,-0,,,null,{},,,,,)
--> a AFTER UPDATE ROW kinds (1000000000000000000000000000000,NaN,"1 mon 00:00:02",01:00:00+03,"{""a"": 1}","{1,NULL}",high,1,"(1,)","","(1,2)") (1000000000000000000000000000000.001,NaN,"1 mon 00:00:02",01:00:00+03,"{""a"": 1}","{1,NULL}",high,1,"(1,)","","(1,2)")
--> a AFTER UPDATE ROW kinds (1.50,-0,,,null,{},,,,,) (1.501,-0,,,null,{},,,,,)
-- Temporary tables, read-only transactions, EXPLAIN ANALYZE, and TRUNCATE's cascade.
create temp table scratch (a int primary key) on commit delete rows;
--= CREATE TABLE
create temp table scrap (a int references scratch) on commit delete rows;
--= CREATE TABLE
create trigger g before insert or truncate on scratch execute function note();
--= CREATE TRIGGER
create trigger g after truncate on scrap execute function note();
--= CREATE TRIGGER
insert into scratch values (1);
--= INSERT 0 1
truncate scratch cascade;
--= TRUNCATE TABLE
--@ ordered
select logged();
--: logged text
--> g BEFORE INSERT STATEMENT scratch
--> g BEFORE TRUNCATE STATEMENT scratch
--> g AFTER TRUNCATE STATEMENT scrap
-- A trigger's own block can catch what the triggers of its statements raise.
create table outer_t (a int);
--= CREATE TABLE
create table inner_t (a int check (a > 0));
--= CREATE TABLE
create function guarded() returns trigger language plpgsql as $$
  begin
    begin insert into inner_t values (1), (new.a); exception when check_violation then new.a := 0; end;
    return new;
  end $$;
--= CREATE FUNCTION
create trigger g before insert on outer_t for each row execute function guarded();
--= CREATE TRIGGER
create trigger g after insert on inner_t for each row execute function note();
--= CREATE TRIGGER
insert into outer_t values (2), (-1), (3) returning *;
--: a int4
--> 2
--> 0
--> 3
--= INSERT 0 3
--@ ordered
select logged();
--: logged text
--> g AFTER INSERT ROW inner_t (1)
--> g AFTER INSERT ROW inner_t (2)
--> g AFTER INSERT ROW inner_t (1)
--> g AFTER INSERT ROW inner_t (3)
-- SET CONSTRAINTS within a trigger, and a dropped trigger's waiting events.
create constraint trigger d after insert on inner_t initially deferred for each row execute function note();
--= CREATE TRIGGER
drop trigger g on inner_t;
--= DROP TRIGGER
create function hurry() returns trigger language plpgsql as 'begin set constraints all immediate; return null; end';
--= CREATE FUNCTION
create trigger h after insert on outer_t execute function hurry();
--= CREATE TRIGGER
begin; insert into outer_t values (4); select logged();
--: logged text
--> d AFTER INSERT ROW inner_t (1)
--> d AFTER INSERT ROW inner_t (4)
commit;
--= COMMIT
begin; insert into inner_t values (5); drop trigger d on inner_t; commit;
--= COMMIT
--@ ordered
select logged();
--: logged text
-- A stable function sees the table as its caller's statement began.
create table still (a int);
--= CREATE TABLE
create function count_still() returns trigger stable language plpgsql as
  'begin new.a := (select count(*) from still); return new; end';
--= CREATE FUNCTION
create trigger g before insert on still for each row execute function count_still();
--= CREATE TRIGGER
insert into still values (9), (9) returning *;
--: a int4
--> 0
--> 0
--= INSERT 0 2
-- A condition may call a function, and name the table.
create function is_odd(r still) returns boolean language plpgsql as 'begin return r.a % 2 = 1; end';
--= CREATE FUNCTION
create trigger odd after update on still for each row when (is_odd(new)) execute function note();
--= CREATE TRIGGER
update still set a = 1;
--= UPDATE 2
--@ ordered
select logged();
--: logged text
--> odd AFTER UPDATE ROW still (0) (1)
--> odd AFTER UPDATE ROW still (0) (1)
drop function is_odd;
--! 2BP01 cannot drop function is_odd(still) because other objects depend on it
create trigger own after delete on still for each row when (old.tableoid = 'still'::regclass) execute function note();
--= CREATE TRIGGER
delete from still;
--= DELETE 2
--@ ordered
select logged();
--: logged text
--> own AFTER DELETE ROW still (1)
--> own AFTER DELETE ROW still (1)
select pg_get_triggerdef(oid) like '%old.tableoid = %' from pg_trigger where tgname = 'own';
--: ?column? bool
--> t
create trigger early before insert on still for each row when (new.tableoid > 0) execute function note();
--! 0A000 BEFORE trigger's WHEN condition cannot reference NEW system columns
