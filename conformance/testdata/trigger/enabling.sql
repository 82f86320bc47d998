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
create table t (a int);
--= CREATE TABLE
create trigger origin after insert on t execute function note();
--= CREATE TRIGGER
create trigger replica after insert on t for each row execute function note();
--= CREATE TRIGGER
create trigger always before insert on t execute function note();
--= CREATE TRIGGER
create trigger never before insert on t for each row execute function note();
--= CREATE TRIGGER
alter table t enable replica trigger replica, enable always trigger always, disable trigger never;
--= ALTER TABLE
select tgname, tgenabled from pg_trigger;
--: tgname name|tgenabled char
--> origin|O
--> replica|R
--> always|A
--> never|D
insert into t values (1);
--= INSERT 0 1
--@ ordered
select logged();
--: logged text
--> always BEFORE INSERT STATEMENT t
--> origin AFTER INSERT STATEMENT t
set session_replication_role = replica;
--= SET
insert into t values (2);
--= INSERT 0 1
--@ ordered
select logged();
--: logged text
--> always BEFORE INSERT STATEMENT t
--> replica AFTER INSERT ROW t (2)
set session_replication_role = local;
--= SET
insert into t values (3);
--= INSERT 0 1
--@ ordered
select logged();
--: logged text
--> always BEFORE INSERT STATEMENT t
--> origin AFTER INSERT STATEMENT t
alter table t disable trigger user;
--= ALTER TABLE
insert into t values (4);
--= INSERT 0 1
alter table t enable trigger all;
--= ALTER TABLE
insert into t values (5);
--= INSERT 0 1
--@ ordered
select logged();
--: logged text
--> always BEFORE INSERT STATEMENT t
--> never BEFORE INSERT ROW t (5)
--> replica AFTER INSERT ROW t (5)
--> origin AFTER INSERT STATEMENT t
begin; drop trigger origin on t; alter table t disable trigger always; rollback;
--= ROLLBACK
select tgname, tgenabled from pg_trigger;
--: tgname name|tgenabled char
--> always|O
--> never|O
--> origin|O
--> replica|O
