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
create table a (id int primary key, x text);
--= CREATE TABLE
create table b (id int primary key, y text);
--= CREATE TABLE
create view v as select id, x, y, id as same from a join b using (id);
--= CREATE VIEW
alter view v alter column y set default 'why';
--= ALTER VIEW
create function through() returns trigger language plpgsql as $$
  begin
    if tg_op <> 'INSERT' then delete from a where id = old.id; delete from b where id = old.id; end if;
    if tg_op = 'DELETE' then return old; end if;
    if new.id < 0 then return null; end if;
    new.x := upper(new.x);
    insert into a values (new.id, new.x);
    insert into b values (new.id, new.y);
    return new;
  end $$;
--= CREATE FUNCTION
create trigger bs before insert or update or delete on v execute function note();
--= CREATE TRIGGER
create trigger "as" after insert or update or delete on v execute function note();
--= CREATE TRIGGER
insert into v values (1, 'a');
--! 55000 cannot insert into view "v"
create trigger io instead of insert or update or delete on v for each row execute function through();
--= CREATE TRIGGER
create trigger later instead of insert or update or delete on v for each row execute function note();
--= CREATE TRIGGER
insert into v values (1, 'a'), (-1, 'skipped'), (2, 'b') returning *;
--: id int4|x text|y text|same int4
--> 1|A|why|NULL
--> 2|B|why|NULL
--= INSERT 0 2
--@ ordered
select logged();
--: logged text
--> bs BEFORE INSERT STATEMENT v
--> later INSTEAD OF INSERT ROW v (1,A,why,)
--> later INSTEAD OF INSERT ROW v (2,B,why,)
--> as AFTER INSERT STATEMENT v
update v set x = x || s.more from (values (1, 'x')) s (id, more) where s.id = v.id returning v.*, s.more;
--: id int4|x text|y text|same int4|more text
--> 1|AX|why|1|x
--= UPDATE 1
--@ ordered
select logged();
--: logged text
--> bs BEFORE UPDATE STATEMENT v
--> later INSTEAD OF UPDATE ROW v (1,A,why,1) (1,AX,why,1)
--> as AFTER UPDATE STATEMENT v
delete from v where id = 2 returning x, v;
--: x text|v user-defined
--> B|(2,B,why,2)
--= DELETE 1
--@ ordered
select logged();
--: logged text
--> bs BEFORE DELETE STATEMENT v
--> later INSTEAD OF DELETE ROW v (2,B,why,2)
--> as AFTER DELETE STATEMENT v
copy v (id, x) from stdin;
3	c
\.
--= COPY 1
--@ ordered
select logged();
--: logged text
--> bs BEFORE INSERT STATEMENT v
--> later INSTEAD OF INSERT ROW v (3,C,why,)
--> as AFTER INSERT STATEMENT v
insert into v values (4, 'd') on conflict do nothing;
--= INSERT 0 1
insert into v values (4, 'd') on conflict (id) do nothing;
--! 42P10 there is no unique or exclusion constraint matching the ON CONFLICT specification
merge into v using (values (1), (3), (5)) s (id) on s.id = v.id when matched and s.id = 1 then delete
  when matched then update set y = 'merged' when not matched then insert values (s.id, 'e') returning merge_action(), v.*;
--: merge_action text|id int4|x text|y text|same int4
--> DELETE|1|AX|why|1
--> UPDATE|3|C|merged|3
--> INSERT|5|E|why|NULL
--= MERGE 3
select * from v;
--: id int4|x text|y text|same int4
--> 4|D|why|4
--> 3|C|merged|3
--> 5|E|why|5
delete from log;
--= DELETE 12
-- A view over it is written through, and checks the row that the trigger returns.
create view narrow as select id, x from v where x < 'M' with check option;
--= CREATE VIEW
insert into narrow values (6, 'f') returning *;
--: id int4|x text
--> 6|F
--= INSERT 0 1
insert into narrow values (7, 'z');
--! 44000 new row violates check option for view "narrow"
update narrow set x = 'g' where id = 6 returning *;
--: id int4|x text
--> 6|G
--= UPDATE 1
delete from narrow where id = 6;
--= DELETE 1
--@ ordered
select logged();
--: logged text
--> bs BEFORE INSERT STATEMENT v
--> later INSTEAD OF INSERT ROW v (6,F,why,)
--> as AFTER INSERT STATEMENT v
--> bs BEFORE UPDATE STATEMENT v
--> later INSTEAD OF UPDATE ROW v (6,F,why,6) (6,G,why,6)
--> as AFTER UPDATE STATEMENT v
--> bs BEFORE DELETE STATEMENT v
--> later INSTEAD OF DELETE ROW v (6,G,why,6)
--> as AFTER DELETE STATEMENT v
create or replace view v as select id, x, y, id as same, 1 as one from a join b using (id);
--= CREATE VIEW
--@ restart
delete from v where id = 5;
--= DELETE 1
--@ ordered
select logged();
--: logged text
--> bs BEFORE DELETE STATEMENT v
--> later INSTEAD OF DELETE ROW v (5,E,why,5,1)
--> as AFTER DELETE STATEMENT v
select table_name, is_updatable, is_trigger_updatable, is_trigger_deletable, is_trigger_insertable_into
  from information_schema.views where table_schema = 'public';
--: table_name name|is_updatable varchar|is_trigger_updatable varchar|is_trigger_deletable varchar|is_trigger_insertable_into varchar
--> narrow|NO|NO|NO|NO
--> v|NO|YES|YES|YES
-- With no INSTEAD OF trigger for the command, the table's triggers fire and the view's do not.
create view plain as select * from a;
--= CREATE VIEW
create trigger of_view before insert or update on plain execute function note();
--= CREATE TRIGGER
create trigger of_table before insert or update on a execute function note();
--= CREATE TRIGGER
create trigger io instead of update on plain for each row execute function note();
--= CREATE TRIGGER
insert into plain values (8, 'h');
--= INSERT 0 1
update plain set x = 'i' where id = 8;
--= UPDATE 1
--@ ordered
select logged();
--: logged text
--> of_table BEFORE INSERT STATEMENT a
--> of_view BEFORE UPDATE STATEMENT plain
--> io INSTEAD OF UPDATE ROW plain (8,h) (8,i)
--@ details
merge into plain using (values (1)) s (id) on s.id = plain.id when matched then update set x = '' when not matched then insert values (1);
--! 0A000 cannot merge into view "plain"
--! detail: MERGE is not supported for views with INSTEAD OF triggers for some actions but not all.
--! hint: To enable merging into the view, either provide a full set of INSTEAD OF triggers or drop the existing INSTEAD OF triggers.
select * from a;
--: id int4|x text
--> 4|D
--> 3|C
--> 8|h

-- A view over several rows of its table, with a barrier, is read as its owner would read it.
create view totals with (security_barrier) as select left(x, 1) as initial, count(*) as n from a group by 1;
--= CREATE VIEW
create trigger io instead of update or delete on totals for each row execute function note();
--= CREATE TRIGGER
update totals t set n = t.n + (select count(*) from b) where initial = 'C' returning *;
--: initial text|n int8
--> C|3
--= UPDATE 1
with gone as (delete from totals where n > 0 and initial = 'C' returning n) select sum(n) from gone;
--: sum numeric
--> 1
--@ ordered
select logged();
--: logged text
--> io INSTEAD OF UPDATE ROW totals (C,1) (C,3)
--> io INSTEAD OF DELETE ROW totals (C,1)
