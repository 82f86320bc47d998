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
create table p (k int, v text) partition by list (k);
--= CREATE TABLE
create table p1 partition of p for values in (1);
--= CREATE TABLE
create trigger b before insert or update or delete on p for each row execute function note();
--= CREATE TRIGGER
create trigger a after insert or update of v or delete on p for each row when (true) execute function note();
--= CREATE TRIGGER
create trigger s after insert or update or delete or truncate on p execute function note();
--= CREATE TRIGGER
create table p2 (v text, gone int, k int);
--= CREATE TABLE
alter table p2 drop column gone;
--= ALTER TABLE
alter table p attach partition p2 for values in (2);
--= ALTER TABLE
create table p3 partition of p for values in (3, 4) partition by list (k);
--= CREATE TABLE
create table p33 partition of p3 for values in (3);
--= CREATE TABLE
create trigger own after insert or truncate on p2 execute function note();
--= CREATE TRIGGER
select tgrelid::regclass, tgname, tgparentid <> 0, tgattr::text, tgenabled from pg_trigger;
--: tgrelid 2205|tgname name|?column? bool|tgattr text|tgenabled char
--> p|b|f||O
--> p1|b|t||O
--> p|a|f|2|O
--> p1|a|t|2|O
--> p|s|f||O
--> p2|a|t|1|O
--> p2|b|t||O
--> p3|a|t|2|O
--> p3|b|t||O
--> p33|a|t|2|O
--> p33|b|t||O
--> p2|own|f||O
insert into p values (1, 'a'), (2, 'b'), (1, 'c'), (3, 'd');
--= INSERT 0 4
--@ ordered
select logged();
--: logged text
--> b BEFORE INSERT ROW p1 (1,a)
--> b BEFORE INSERT ROW p2 (b,2)
--> b BEFORE INSERT ROW p1 (1,c)
--> b BEFORE INSERT ROW p33 (3,d)
--> a AFTER INSERT ROW p1 (1,a)
--> a AFTER INSERT ROW p2 (b,2)
--> a AFTER INSERT ROW p1 (1,c)
--> a AFTER INSERT ROW p33 (3,d)
--> s AFTER INSERT STATEMENT p
insert into p2 values ('e', 2);
--= INSERT 0 1
--@ ordered
select logged();
--: logged text
--> b BEFORE INSERT ROW p2 (e,2)
--> a AFTER INSERT ROW p2 (e,2)
--> own AFTER INSERT STATEMENT p2
update p set v = upper(v) where k = 2;
--= UPDATE 2
--@ ordered
select logged();
--: logged text
--> b BEFORE UPDATE ROW p2 (b,2) (B,2)
--> b BEFORE UPDATE ROW p2 (e,2) (E,2)
--> a AFTER UPDATE ROW p2 (b,2) (B,2)
--> a AFTER UPDATE ROW p2 (e,2) (E,2)
--> s AFTER UPDATE STATEMENT p
create function moved() returns trigger language plpgsql as $$
  begin
    insert into log (entry) select (select string_agg(o::text, '' order by v) from o) || '>' || (select string_agg(n::text, '' order by v) from n);
    return null;
  end $$;
--= CREATE FUNCTION
create trigger tt after update on p referencing old table as o new table as n execute function moved();
--= CREATE TRIGGER
update p set k = 2 where k = 1 returning *;
--: k int4|v text
--> 2|a
--> 2|c
--= UPDATE 2
--@ ordered
select logged();
--: logged text
--> b BEFORE UPDATE ROW p1 (1,a) (2,a)
--> b BEFORE DELETE ROW p1 (1,a)
--> b BEFORE INSERT ROW p2 (a,2)
--> b BEFORE UPDATE ROW p1 (1,c) (2,c)
--> b BEFORE DELETE ROW p1 (1,c)
--> b BEFORE INSERT ROW p2 (c,2)
--> a AFTER DELETE ROW p1 (1,a)
--> a AFTER INSERT ROW p2 (a,2)
--> a AFTER DELETE ROW p1 (1,c)
--> a AFTER INSERT ROW p2 (c,2)
--> s AFTER UPDATE STATEMENT p
--> (1,a)(1,c)>(2,a)(2,c)
create function rekey() returns trigger language plpgsql as 'begin new.k := tg_argv[0]; return new; end';
--= CREATE FUNCTION
create trigger rekey before update on p2 for each row execute function rekey(1);
--= CREATE TRIGGER
update p set v = 'a' where v = 'a' returning *;
--: k int4|v text
--> 1|a
--= UPDATE 1
--@ ordered
select logged();
--: logged text
--> b BEFORE UPDATE ROW p2 (a,2) (a,2)
--> b BEFORE DELETE ROW p2 (a,2)
--> b BEFORE INSERT ROW p1 (1,a)
--> a AFTER DELETE ROW p2 (a,2)
--> a AFTER INSERT ROW p1 (1,a)
--> s AFTER UPDATE STATEMENT p
--> (2,a)>(1,a)
create trigger rekey before insert on p1 for each row execute function rekey(2);
--= CREATE TRIGGER
insert into p values (1, 'x');
--! 23514 new row for relation "p1" violates partition constraint
drop trigger rekey on p1;
--= DROP TRIGGER
drop trigger rekey on p2;
--= DROP TRIGGER
create trigger rekey before insert on p for each row execute function rekey(2);
--= CREATE TRIGGER
--@ details
insert into p values (1, 'x');
--! 0A000 moving row to another partition during a BEFORE FOR EACH ROW trigger is not supported
--! detail: Before executing trigger "rekey", the row was to be in partition "public.p1".
drop trigger rekey on p;
--= DROP TRIGGER
--@@ details
drop trigger a on p1;
--! 2BP01 cannot drop trigger a on table p1 because trigger a on table p requires it
--! hint: You can drop trigger a on table p instead.
alter trigger a on p1 rename to z;
--! XX000 cannot rename trigger "a" on table "p1"
--! hint: Rename the trigger on the partitioned table "p" instead.
create trigger a after insert on p1 for each row execute function note();
--! 42710 trigger "a" for relation "p1" already exists
create or replace trigger a after insert on p1 for each row execute function note();
--! 42710 trigger "a" for relation "p1" is an internal or a child trigger
create trigger own after insert on p for each row execute function note();
--! 42710 trigger "own" for relation "p2" already exists
create trigger t after insert on p referencing new table as n for each row execute function note();
--! 0A000 "p" is a partitioned table
--! detail: ROW triggers with transition tables are not supported on partitioned tables.
create trigger t after insert on p1 referencing new table as n for each row execute function note();
--! 0A000 ROW triggers with transition tables are not supported on partitions
create table p5 (like p);
--= CREATE TABLE
create trigger t after insert on p5 referencing new table as n for each row execute function note();
--= CREATE TRIGGER
alter table p attach partition p5 for values in (5);
--! 0A000 trigger "t" prevents table "p5" from becoming a partition
--! detail: ROW triggers with transition tables are not supported on partitions.
alter trigger a on p rename to z;
--= ALTER TRIGGER
alter table p disable trigger z;
--= ALTER TABLE
alter table p33 enable always trigger z;
--= ALTER TABLE
alter table only p disable trigger b;
--= ALTER TABLE
create table p6 partition of p for values in (6);
--= CREATE TABLE
alter table p detach partition p2;
--= ALTER TABLE
select tgrelid::regclass, tgname, tgparentid <> 0, tgenabled from pg_trigger;
--: tgrelid 2205|tgname name|?column? bool|tgenabled char
--> p1|b|t|O
--> p|s|f|O
--> p3|b|t|O
--> p33|b|t|O
--> p2|own|f|O
--> p|tt|f|O
--> p5|t|f|O
--> p|z|f|D
--> p1|z|t|D
--> p3|z|t|D
--> p33|z|t|A
--> p|b|f|D
--> p6|b|t|D
--> p6|z|t|D
drop trigger z on p;
--= DROP TRIGGER
truncate p;
--= TRUNCATE TABLE
--@ ordered
select logged();
--: logged text
--> s AFTER TRUNCATE STATEMENT p
select tgrelid::regclass, tgname from pg_trigger;
--: tgrelid 2205|tgname name
--> p1|b
--> p|s
--> p3|b
--> p33|b
--> p2|own
--> p|tt
--> p5|t
--> p|b
--> p6|b
