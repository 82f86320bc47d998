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
create table t (id int, v int);
--= CREATE TABLE
create constraint trigger late after insert or update on t deferrable initially deferred for each row when (new.id > 0) execute function note();
--= CREATE TRIGGER
create constraint trigger may after insert on t deferrable for each row execute function note();
--= CREATE TRIGGER
create constraint trigger now after insert on t for each row execute function note();
--= CREATE TRIGGER
begin;
--= BEGIN
insert into t values (1, 1), (0, 0);
--= INSERT 0 2
update t set v = 2 where id = 1;
--= UPDATE 1
--@ ordered
select logged();
--: logged text
--> may AFTER INSERT ROW t (1,1)
--> now AFTER INSERT ROW t (1,1)
--> may AFTER INSERT ROW t (0,0)
--> now AFTER INSERT ROW t (0,0)
savepoint s;
--= SAVEPOINT
insert into t values (2, 2);
--= INSERT 0 1
rollback to s;
--= ROLLBACK
set constraints may deferred;
--= SET CONSTRAINTS
insert into t values (3, 3);
--= INSERT 0 1
--@ ordered
select logged();
--: logged text
--> now AFTER INSERT ROW t (3,3)
set constraints late immediate;
--= SET CONSTRAINTS
--@ ordered
select logged();
--: logged text
--> late AFTER INSERT ROW t (1,1)
--> late AFTER UPDATE ROW t (1,1) (1,2)
--> late AFTER INSERT ROW t (3,3)
insert into t values (4, 4);
--= INSERT 0 1
commit;
--= COMMIT
--@ ordered
select logged();
--: logged text
--> late AFTER INSERT ROW t (4,4)
--> now AFTER INSERT ROW t (4,4)
--> may AFTER INSERT ROW t (3,3)
--> may AFTER INSERT ROW t (4,4)
set constraints now deferred;
--! 42809 constraint "now" is not deferrable
begin; insert into t values (5); savepoint s; set constraints all immediate; rollback to s; commit;
--= COMMIT
--@ ordered
select logged();
--: logged text
--> may AFTER INSERT ROW t (5,)
--> now AFTER INSERT ROW t (5,)
--> late AFTER INSERT ROW t (5,)
begin; insert into t values (6); truncate t;
--! 55006 cannot TRUNCATE "t" because it has pending trigger events
rollback;
--= ROLLBACK
begin; insert into t values (6); alter table t add column w int;
--! 55006 cannot ALTER TABLE "t" because it has pending trigger events
rollback;
--= ROLLBACK
begin; insert into t values (6); drop table t;
--! 55006 cannot DROP TABLE "t" because it has pending trigger events
rollback;
--= ROLLBACK
begin; insert into t values (6); alter table t rename to u; commit;
--= COMMIT
--@ ordered
select logged();
--: logged text
--> may AFTER INSERT ROW t (6,)
--> now AFTER INSERT ROW t (6,)
--> late AFTER INSERT ROW u (6,)
-- A failure at the commit undoes the transaction.
create table entry (booking int, amount int);
--= CREATE TABLE
create function balanced() returns trigger language plpgsql as $$
  begin
    if (select sum(amount) from entry where booking = new.booking) <> 0 then
      raise check_violation using message = 'booking ' || new.booking || ' is not balanced';
    end if;
    return null;
  end $$;
--= CREATE FUNCTION
create constraint trigger balanced after insert on entry initially deferred for each row execute function balanced();
--= CREATE TRIGGER
begin; insert into entry values (1, 5); insert into entry values (1, -5); commit;
--= COMMIT
begin; insert into entry values (2, 5);
--= INSERT 0 1
commit;
--! 23514 booking 2 is not balanced
select * from entry;
--: booking int4|amount int4
--> 1|5
--> 1|-5
-- What a deferred trigger puts off waits for the next round.
create table parent (id int primary key);
--= CREATE TABLE
create table child (parent int references parent initially deferred);
--= CREATE TABLE
create table cause (id int);
--= CREATE TABLE
create function family() returns trigger language plpgsql as $$
  begin insert into child values (new.id); insert into parent values (abs(new.id)); return null; end $$;
--= CREATE FUNCTION
create constraint trigger family after insert on cause initially deferred for each row execute function family();
--= CREATE TRIGGER
insert into cause values (1);
--= INSERT 0 1
insert into cause values (-2);
--! 23503 insert or update on table "child" violates foreign key constraint "child_parent_fkey"
-- The events of a block that fails are dropped with it.
do $$ begin
  begin insert into cause values (-3); raise 'no'; exception when others then null; end;
  insert into cause values (4); end $$;
--= DO
select * from child;
--: parent int4
--> 1
--> 4
begin; insert into u select n, n from generate_series(1, 2500) n; delete from log; commit;
--= COMMIT
select count(*), count(distinct entry), min(entry), max(entry) from log;
--: count int8|count int8|min text|max text
--> 2500|2500|late AFTER INSERT ROW u (1,1)|late AFTER INSERT ROW u (999,999)
select conname, contype, condeferrable, condeferred, pg_get_constraintdef(oid) from pg_constraint where conrelid = 'u'::regclass;
--: conname name|contype char|condeferrable bool|condeferred bool|pg_get_constraintdef text
--> late|t|t|t|TRIGGER DEFERRABLE INITIALLY DEFERRED
--> may|t|t|f|TRIGGER DEFERRABLE
--> now|t|f|f|TRIGGER
select pg_get_triggerdef(oid) from pg_trigger where tgrelid = 'u'::regclass;
--: pg_get_triggerdef text
--> CREATE CONSTRAINT TRIGGER late AFTER INSERT OR UPDATE ON public.u DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN ((new.id > 0)) EXECUTE FUNCTION note()
--> CREATE CONSTRAINT TRIGGER may AFTER INSERT ON public.u DEFERRABLE INITIALLY IMMEDIATE FOR EACH ROW EXECUTE FUNCTION note()
--> CREATE CONSTRAINT TRIGGER now AFTER INSERT ON public.u NOT DEFERRABLE INITIALLY IMMEDIATE FOR EACH ROW EXECUTE FUNCTION note()
--@ details
alter table u drop constraint late;
--! 2BP01 cannot drop constraint late on table u because trigger late on table u requires it
--! hint: You can drop trigger late on table u instead.
alter table u add constraint late check (true);
--! 42710 constraint "late" for relation "u" already exists
alter table u rename constraint late to later;
--= ALTER TABLE
comment on constraint later on u is 'the constraint';
--= COMMENT
comment on trigger late on u is 'the trigger';
--= COMMENT
select obj_description(tgconstraint, 'pg_constraint'), obj_description(oid, 'pg_trigger') from pg_trigger where tgname = 'late';
--: obj_description text|obj_description text
--> the constraint|the trigger
drop trigger late on u;
--= DROP TRIGGER
select count(*) from pg_description where description like 'the %' and objoid > 16383;
--: count int8
--> 0
create constraint trigger tied after insert on u from entry for each row execute function note();
--= CREATE TRIGGER
select pg_get_triggerdef(oid), tgconstrrelid::regclass from pg_trigger where tgname = 'tied';
--: pg_get_triggerdef text|tgconstrrelid 2205
--> CREATE CONSTRAINT TRIGGER tied AFTER INSERT ON public.u FROM entry NOT DEFERRABLE INITIALLY IMMEDIATE FOR EACH ROW EXECUTE FUNCTION note()|entry
drop table entry;
--= DROP TABLE
select tgname from pg_trigger where tgrelid = 'u'::regclass;
--: tgname name
--> may
--> now
