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
create table t (a int, b text, "C c" int, g int generated always as (a + 1) stored);
--= CREATE TABLE
create view v as select * from t;
--= CREATE VIEW
create materialized view m as select 1 a;
--= SELECT 1
create sequence s;
--= CREATE SEQUENCE
create function plain() returns int language sql return 1;
--= CREATE FUNCTION
--@@ details
create trigger x instead of insert on t for each row execute function note();
--! 42809 "t" is a table
--! detail: Tables cannot have INSTEAD OF triggers.
create trigger x before insert on v for each row execute function note();
--! 42809 "v" is a view
--! detail: Views cannot have row-level BEFORE or AFTER triggers.
create trigger x before truncate on v execute function note();
--! 42809 "v" is a view
--! detail: Views cannot have TRUNCATE triggers.
create trigger x before insert on m execute function note();
--! 42809 relation "m" cannot have triggers
--! detail: This operation is not supported for materialized views.
create trigger x before insert on s execute function note();
--! 42809 relation "s" cannot have triggers
--! detail: This operation is not supported for sequences.
create trigger x before insert on pg_class execute function note();
--! 42501 permission denied: "pg_class" is a system catalog
create trigger x before insert on nowhere execute function note();
--! 42P01 relation "nowhere" does not exist
create trigger x before truncate on t for each row execute function note();
--! 0A000 TRUNCATE FOR EACH ROW triggers are not supported
create trigger x instead of insert on v execute function note();
--! 0A000 INSTEAD OF triggers must be FOR EACH ROW
create trigger x instead of insert on v for each row when (true) execute function note();
--! 0A000 INSTEAD OF triggers cannot have WHEN conditions
create trigger x instead of update of a on v for each row execute function note();
--! 0A000 INSTEAD OF triggers cannot have column lists
create trigger x before insert on t referencing new table as n execute function note();
--! 42P17 transition table name can only be specified for an AFTER trigger
create trigger x after insert on t referencing new row as n execute function note();
--! 0A000 ROW variable naming in the REFERENCING clause is not supported
--! hint: Use OLD TABLE or NEW TABLE for naming transition tables.
create trigger x after insert on v referencing new table as n execute function note();
--! 42809 "v" is a view
--! detail: Triggers on views cannot have transition tables.
create trigger x after insert on t referencing old table as n execute function note();
--! 42P17 OLD TABLE can only be specified for a DELETE or UPDATE trigger
create trigger x after delete on t referencing new table as n execute function note();
--! 42P17 NEW TABLE can only be specified for an INSERT or UPDATE trigger
create trigger x after truncate on t referencing old table as n execute function note();
--! 0A000 TRUNCATE triggers with transition tables are not supported
create trigger x after insert or update on t referencing new table as n execute function note();
--! 0A000 transition tables cannot be specified for triggers with more than one event
create trigger x after update of a on t referencing new table as n execute function note();
--! 0A000 transition tables cannot be specified for triggers with column lists
create trigger x after update on t referencing new table as n new table as o execute function note();
--! 42P17 NEW TABLE cannot be specified multiple times
create trigger x after update on t referencing new table as n old table as n execute function note();
--! 42P17 OLD TABLE name and NEW TABLE name cannot be the same
create trigger x after update on t when (new.a > 0) execute function note();
--! 42P17 statement trigger's WHEN condition cannot reference column values
--! position: 42
create trigger x after insert on t for each row when (old.a > 0) execute function note();
--! 42P17 INSERT trigger's WHEN condition cannot reference OLD values
--! position: 55
create trigger x after delete on t for each row when (new.a > 0) execute function note();
--! 42P17 DELETE trigger's WHEN condition cannot reference NEW values
--! position: 55
create trigger x before update on t for each row when (new.g > 0) execute function note();
--! 42P17 BEFORE trigger's WHEN condition cannot reference NEW generated columns
--! position: 56
--! detail: Column "g" is a generated column.
create trigger x before update on t for each row when (new is null) execute function note();
--! 42P17 BEFORE trigger's WHEN condition cannot reference NEW generated columns
--! position: 56
--! detail: A whole-row reference is used and the table contains generated columns.
create trigger x after update on t for each row when (a > 0) execute function note();
--! 42702 column reference "a" is ambiguous
--! position: 55
create trigger x after update on t for each row when (new.a) execute function note();
--! 42804 argument of WHEN must be type boolean, not type integer
--! position: 55
create trigger x after update on t for each row when ((select true)) execute function note();
--! 0A000 cannot use subquery in trigger WHEN condition
--! position: 55
create trigger x after update on t for each row when (count(*) > 0) execute function note();
--! 42803 aggregate functions are not allowed in trigger WHEN conditions
--! position: 55
create trigger x after update of z on t execute function note();
--! 42703 column "z" of relation "t" does not exist
create trigger x after update of a, a on t execute function note();
--! 42701 column "a" specified more than once
create trigger x after update on t execute function missing();
--! 42883 function missing() does not exist
create trigger x after update on t execute function plain();
--! 42P17 function plain must return type trigger
create trigger x after update on t execute function now();
--! 42P17 function now must return type trigger
create trigger x after update or update on t execute function note();
--! 42601 duplicate trigger events specified at or near "on"
--! position: 41
create or replace constraint trigger x after update on t for each row execute function note();
--! 0A000 CREATE OR REPLACE CONSTRAINT TRIGGER is not supported
drop trigger x on t;
--! 42704 trigger "x" for table "t" does not exist
drop trigger if exists x on t;
--= DROP TRIGGER
drop trigger if exists x on nowhere;
--= DROP TRIGGER
drop trigger x on nowhere;
--! 42P01 relation "nowhere" does not exist
alter trigger x on t rename to y;
--! 42704 trigger "x" for table "t" does not exist
alter table t disable trigger x;
--! 42704 trigger "x" for table "t" does not exist
alter table v disable trigger all;
--! 42809 ALTER action DISABLE TRIGGER ALL cannot be performed on relation "v"
--! detail: This operation is not supported for views.
comment on trigger x on t is '';
--! 42704 trigger "x" for table "t" does not exist
create trigger one before insert or delete or update of b, "C c" on t for each row execute procedure note(1, 'it''s', word, 2.5, '');
--= CREATE TRIGGER
create trigger "Two" after update on t referencing new table as n old table as "O" for each row
  when (old.a is distinct from new.a and new."C c" > 1 or new.b = 'x') execute function note();
--= CREATE TRIGGER
create trigger three after update on t for each row when (old.* is distinct from new.*) execute function note();
--= CREATE TRIGGER
create trigger four before truncate or insert on t execute function note();
--= CREATE TRIGGER
create trigger five instead of insert on v for each row execute function note();
--= CREATE TRIGGER
create trigger six before update on t for each row execute function suppress_redundant_updates_trigger();
--= CREATE TRIGGER
create trigger one after insert on t execute function note();
--! 42710 trigger "one" for relation "t" already exists
alter trigger one on t rename to three;
--! 42710 trigger "three" for relation "t" already exists
--@ restart
select pg_get_triggerdef(oid), pg_get_triggerdef(oid, true) from pg_trigger order by tgname;
--: pg_get_triggerdef text|pg_get_triggerdef text
--> CREATE TRIGGER "Two" AFTER UPDATE ON public.t REFERENCING OLD TABLE AS "O" NEW TABLE AS n FOR EACH ROW WHEN ((((old.a IS DISTINCT FROM new.a) AND (new."C c" > 1)) OR (new.b = 'x'::text))) EXECUTE FUNCTION note()|CREATE TRIGGER "Two" AFTER UPDATE ON t REFERENCING OLD TABLE AS "O" NEW TABLE AS n FOR EACH ROW WHEN (old.a IS DISTINCT FROM new.a AND new."C c" > 1 OR new.b = 'x'::text) EXECUTE FUNCTION note()
--> CREATE TRIGGER five INSTEAD OF INSERT ON public.v FOR EACH ROW EXECUTE FUNCTION note()|CREATE TRIGGER five INSTEAD OF INSERT ON v FOR EACH ROW EXECUTE FUNCTION note()
--> CREATE TRIGGER four BEFORE INSERT OR TRUNCATE ON public.t FOR EACH STATEMENT EXECUTE FUNCTION note()|CREATE TRIGGER four BEFORE INSERT OR TRUNCATE ON t FOR EACH STATEMENT EXECUTE FUNCTION note()
--> CREATE TRIGGER one BEFORE INSERT OR DELETE OR UPDATE OF b, "C c" ON public.t FOR EACH ROW EXECUTE FUNCTION note('1', 'it''s', 'word', '2.5', '')|CREATE TRIGGER one BEFORE INSERT OR DELETE OR UPDATE OF b, "C c" ON t FOR EACH ROW EXECUTE FUNCTION note('1', 'it''s', 'word', '2.5', '')
--> CREATE TRIGGER six BEFORE UPDATE ON public.t FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger()|CREATE TRIGGER six BEFORE UPDATE ON t FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger()
--> CREATE TRIGGER three AFTER UPDATE ON public.t FOR EACH ROW WHEN ((old.* IS DISTINCT FROM new.*)) EXECUTE FUNCTION note()|CREATE TRIGGER three AFTER UPDATE ON t FOR EACH ROW WHEN (old.* IS DISTINCT FROM new.*) EXECUTE FUNCTION note()
select tgname, tgrelid::regclass, tgfoid::regproc, tgtype, tgenabled, tgisinternal, tgconstraint, tgnargs, tgattr::text, tgargs,
  tgqual is null, tgoldtable, tgnewtable from pg_trigger;
--: tgname name|tgrelid 2205|tgfoid 24|tgtype int2|tgenabled char|tgisinternal bool|tgconstraint oid|tgnargs int2|tgattr text|tgargs bytea|?column? bool|tgoldtable name|tgnewtable name
--> one|t|note|31|O|f|0|5|2 3|\\x31006974277300776f726400322e350000|t|NULL|NULL
--> Two|t|note|17|O|f|0|0||\\x|f|O|n
--> three|t|note|17|O|f|0|0||\\x|f|NULL|NULL
--> four|t|note|38|O|f|0|0||\\x|t|NULL|NULL
--> five|v|note|69|O|f|0|0||\\x|t|NULL|NULL
--> six|t|suppress_redundant_updates_trigger|19|O|f|0|0||\\x|t|NULL|NULL
select trigger_schema, trigger_name, event_manipulation, event_object_table, action_order, action_condition, action_statement,
  action_orientation, action_timing, action_reference_old_table, action_reference_new_table from information_schema.triggers;
--: trigger_schema name|trigger_name name|event_manipulation varchar|event_object_table name|action_order int4|action_condition varchar|action_statement varchar|action_orientation varchar|action_timing varchar|action_reference_old_table name|action_reference_new_table name
--> public|four|INSERT|t|1|NULL|EXECUTE FUNCTION note()|STATEMENT|BEFORE|NULL|NULL
--> public|one|INSERT|t|1|NULL|EXECUTE FUNCTION note('1', 'it''s', 'word', '2.5', '')|ROW|BEFORE|NULL|NULL
--> public|one|DELETE|t|1|NULL|EXECUTE FUNCTION note('1', 'it''s', 'word', '2.5', '')|ROW|BEFORE|NULL|NULL
--> public|Two|UPDATE|t|1|(((old.a IS DISTINCT FROM new.a) AND (new."C c" > 1)) OR (new.b = 'x'::text))|EXECUTE FUNCTION note()|ROW|AFTER|O|n
--> public|three|UPDATE|t|2|(old.* IS DISTINCT FROM new.*)|EXECUTE FUNCTION note()|ROW|AFTER|NULL|NULL
--> public|one|UPDATE|t|1|NULL|EXECUTE FUNCTION note('1', 'it''s', 'word', '2.5', '')|ROW|BEFORE|NULL|NULL
--> public|six|UPDATE|t|2|NULL|EXECUTE FUNCTION suppress_redundant_updates_trigger()|ROW|BEFORE|NULL|NULL
--> public|five|INSERT|v|1|NULL|EXECUTE FUNCTION note()|ROW|INSTEAD OF|NULL|NULL
select trigger_name, event_object_table, event_object_column from information_schema.triggered_update_columns;
--: trigger_name name|event_object_table name|event_object_column name
--> one|t|C c
--> one|t|b
select relname, relhastriggers from pg_class where relname in ('t', 'v', 'log');
--: relname name|relhastriggers bool
--> log|f
--> t|t
--> v|t
select tgname, refclassid::regclass, refobjsubid, deptype from pg_depend join pg_trigger g on objid = g.oid
  where classid = 'pg_trigger'::regclass;
--: tgname name|refclassid 2205|refobjsubid int4|deptype char
--> one|pg_class|3|n
--> one|pg_class|2|n
--> one|pg_class|0|a
--> one|pg_proc|0|n
--> Two|pg_class|3|n
--> Two|pg_class|2|n
--> Two|pg_class|1|n
--> Two|pg_class|0|a
--> Two|pg_proc|0|n
--> three|pg_class|0|a
--> three|pg_proc|0|n
--> four|pg_class|0|a
--> four|pg_proc|0|n
--> five|pg_class|0|a
--> five|pg_proc|0|n
--> six|pg_class|0|a
select pg_get_triggerdef(0);
--: pg_get_triggerdef text
--> NULL
drop view v;
--= DROP VIEW
alter table t drop column "C c";
--! 2BP01 cannot drop column C c of table t because other objects depend on it
--! detail: trigger one on table t depends on column C c of table t\ntrigger Two on table t depends on column C c of table t
--! hint: Use DROP ... CASCADE to drop the dependent objects too.
alter table t alter column b type varchar;
--! 0A000 cannot alter type of a column used in a trigger definition
--! detail: trigger one on table t depends on column "b"
drop function note();
--! 2BP01 cannot drop function note() because other objects depend on it
--! detail: trigger one on table t depends on function note()\ntrigger Two on table t depends on function note()\ntrigger three on table t depends on function note()\ntrigger four on table t depends on function note()
--! hint: Use DROP ... CASCADE to drop the dependent objects too.
alter table t rename column b to renamed;
--= ALTER TABLE
create schema elsewhere create table t (a int) create trigger made after insert on t execute function note();
--= CREATE SCHEMA
alter function note set schema elsewhere;
--= ALTER FUNCTION
select pg_get_triggerdef(oid) from pg_trigger order by tgname;
--: pg_get_triggerdef text
--> CREATE TRIGGER "Two" AFTER UPDATE ON public.t REFERENCING OLD TABLE AS "O" NEW TABLE AS n FOR EACH ROW WHEN ((((old.a IS DISTINCT FROM new.a) AND (new."C c" > 1)) OR (new.renamed = 'x'::text))) EXECUTE FUNCTION elsewhere.note()
--> CREATE TRIGGER four BEFORE INSERT OR TRUNCATE ON public.t FOR EACH STATEMENT EXECUTE FUNCTION elsewhere.note()
--> CREATE TRIGGER made AFTER INSERT ON elsewhere.t FOR EACH STATEMENT EXECUTE FUNCTION elsewhere.note()
--> CREATE TRIGGER one BEFORE INSERT OR DELETE OR UPDATE OF renamed, "C c" ON public.t FOR EACH ROW EXECUTE FUNCTION elsewhere.note('1', 'it''s', 'word', '2.5', '')
--> CREATE TRIGGER six BEFORE UPDATE ON public.t FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger()
--> CREATE TRIGGER three AFTER UPDATE ON public.t FOR EACH ROW WHEN ((old.* IS DISTINCT FROM new.*)) EXECUTE FUNCTION elsewhere.note()
alter table t drop column "C c" cascade;
--= ALTER TABLE
select tgname from pg_trigger;
--: tgname name
--> three
--> four
--> six
--> made
drop function elsewhere.note cascade;
--= DROP FUNCTION
select tgname from pg_trigger;
--: tgname name
--> six
