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
create table parent (id int primary key);
--= CREATE TABLE
create table child (id int, parent int references parent on delete cascade on update cascade);
--= CREATE TABLE
create table other (id int, parent int references parent on delete set null on update set null);
--= CREATE TABLE
insert into parent values (1), (2), (3);
--= INSERT 0 3
insert into child values (1, 2), (2, 1), (3, 1);
--= INSERT 0 3
insert into other values (1, 1), (2, 2);
--= INSERT 0 2
create trigger b before update or delete on child for each row execute function note();
--= CREATE TRIGGER
create trigger a after update or delete on child for each row execute function note();
--= CREATE TRIGGER
create trigger bs before update or delete on child execute function note();
--= CREATE TRIGGER
create trigger "as" after update or delete on child execute function note();
--= CREATE TRIGGER
create trigger a after update of parent on other for each row execute function note();
--= CREATE TRIGGER
begin; update parent set id = id + 10; select logged();
--: logged text
--> bs BEFORE UPDATE STATEMENT child
--> b BEFORE UPDATE ROW child (2,1) (2,11)
--> b BEFORE UPDATE ROW child (3,1) (3,11)
--> b BEFORE UPDATE ROW child (1,2) (1,12)
--> a AFTER UPDATE ROW child (2,1) (2,11)
--> a AFTER UPDATE ROW child (3,1) (3,11)
--> a AFTER UPDATE ROW other (1,1) (1,)
--> a AFTER UPDATE ROW child (1,2) (1,12)
--> a AFTER UPDATE ROW other (2,2) (2,)
--> as AFTER UPDATE STATEMENT child
rollback;
--= ROLLBACK
create trigger late after delete on parent for each row execute function note();
--= CREATE TRIGGER
create trigger "Early" after delete on parent for each row execute function note();
--= CREATE TRIGGER
create trigger whole after delete on parent execute function note();
--= CREATE TRIGGER
delete from parent;
--= DELETE 3
--@ ordered
select logged();
--: logged text
--> Early AFTER DELETE ROW parent (1)
--> bs BEFORE DELETE STATEMENT child
--> b BEFORE DELETE ROW child (2,1)
--> b BEFORE DELETE ROW child (3,1)
--> late AFTER DELETE ROW parent (1)
--> Early AFTER DELETE ROW parent (2)
--> b BEFORE DELETE ROW child (1,2)
--> late AFTER DELETE ROW parent (2)
--> Early AFTER DELETE ROW parent (3)
--> late AFTER DELETE ROW parent (3)
--> whole AFTER DELETE STATEMENT parent
--> a AFTER DELETE ROW child (2,1)
--> a AFTER DELETE ROW child (3,1)
--> a AFTER UPDATE ROW other (1,1) (1,)
--> a AFTER DELETE ROW child (1,2)
--> a AFTER UPDATE ROW other (2,2) (2,)
--> as AFTER DELETE STATEMENT child
select * from other;
--: id int4|parent int4
--> 1|NULL
--> 2|NULL
-- A trigger whose name sorts first can supply the parent.
create function adopt() returns trigger language plpgsql as $$
  begin insert into parent values (new.parent) on conflict do nothing; return null; end $$;
--= CREATE FUNCTION
create trigger adopt after insert on child for each row execute function adopt();
--= CREATE TRIGGER
insert into child values (1, 7);
--! 23503 insert or update on table "child" violates foreign key constraint "child_parent_fkey"
alter trigger adopt on child rename to "Adopt";
--= ALTER TRIGGER
insert into child values (1, 7), (2, 8);
--= INSERT 0 2
-- A cascade that a trigger stops leaves an orphan, and runs one level deeper.
create function stop() returns trigger language plpgsql as $$
  begin insert into log (entry) values ('depth ' || pg_trigger_depth()); return null; end $$;
--= CREATE FUNCTION
create or replace trigger b before delete on child for each row execute function stop();
--= CREATE TRIGGER
delete from parent where id = 7;
--= DELETE 1
--@ ordered
select logged();
--: logged text
--> Early AFTER DELETE ROW parent (7)
--> bs BEFORE DELETE STATEMENT child
--> depth 2
--> late AFTER DELETE ROW parent (7)
--> whole AFTER DELETE STATEMENT parent
--> as AFTER DELETE STATEMENT child
select * from child;
--: id int4|parent int4
--> 1|7
--> 2|8
-- All the rows of a cascade are in one transition table.
create table tree (id int primary key, up int references tree on delete cascade);
--= CREATE TABLE
insert into tree values (1, null), (2, 1), (3, 2), (4, 2), (5, null);
--= INSERT 0 5
create function count_gone() returns trigger language plpgsql as $$
  begin insert into log (entry) select string_agg(id::text, ',' order by id) from gone; return null; end $$;
--= CREATE FUNCTION
create trigger gone after delete on tree referencing old table as gone execute function count_gone();
--= CREATE TRIGGER
begin; delete from tree where id = 1; select logged();
--: logged text
--> 1,2,3,4
rollback;
--= ROLLBACK
create trigger each after delete on tree referencing old table as gone for each row execute function count_gone();
--= CREATE TRIGGER
delete from tree where id = 1;
--= DELETE 1
--@ ordered
select logged();
--: logged text
--> 1,2
--> 1,2
--> 1,2
--> 3,4
--> 3,4
--> 3,4
--> NULL
-- DISABLE TRIGGER ALL switches off the keys of its table, each side by itself.
create table shop (id int primary key);
--= CREATE TABLE
create table buyer (id int, shop int references shop on delete cascade);
--= CREATE TABLE
alter table buyer disable trigger all;
--= ALTER TABLE
insert into buyer values (1, 1);
--= INSERT 0 1
--@ restart
insert into buyer values (2, 2);
--= INSERT 0 1
alter table buyer add column seller int references shop;
--= ALTER TABLE
insert into buyer values (3, 3, 3);
--! 23503 insert or update on table "buyer" violates foreign key constraint "buyer_seller_fkey"
alter table buyer enable trigger user;
--= ALTER TABLE
insert into buyer values (3, 3);
--= INSERT 0 1
alter table buyer enable trigger all;
--= ALTER TABLE
insert into buyer values (4, 4);
--! 23503 insert or update on table "buyer" violates foreign key constraint "buyer_shop_fkey"
insert into shop values (1), (2);
--= INSERT 0 2
alter table shop disable trigger all;
--= ALTER TABLE
delete from shop where id = 1;
--= DELETE 1
insert into buyer values (5, 5);
--! 23503 insert or update on table "buyer" violates foreign key constraint "buyer_shop_fkey"
alter table shop enable trigger all;
--= ALTER TABLE
delete from shop;
--= DELETE 1
select * from buyer;
--: id int4|shop int4|seller int4
--> 1|1|NULL
--> 3|3|NULL
set session_replication_role = replica;
--= SET
insert into buyer values (6, 6);
--= INSERT 0 1
reset session_replication_role;
--= RESET
insert into buyer values (7, 7);
--! 23503 insert or update on table "buyer" violates foreign key constraint "buyer_shop_fkey"
