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
create table t (id int primary key, v text, twice int generated always as (id * 2) stored);
--= CREATE TABLE
create trigger b_row before insert or update or delete on t for each row execute function note();
--= CREATE TRIGGER
create trigger a_row after insert or update or delete on t for each row execute function note();
--= CREATE TRIGGER
create trigger b_all before insert or update or delete or truncate on t execute function note();
--= CREATE TRIGGER
create trigger a_all after insert or update or delete or truncate on t for each statement execute function note();
--= CREATE TRIGGER
insert into t values (1, 'a'), (2, 'b') returning *;
--: id int4|v text|twice int4
--> 1|a|2
--> 2|b|4
--= INSERT 0 2
--@ ordered
select logged();
--: logged text
--> b_all BEFORE INSERT STATEMENT t
--> b_row BEFORE INSERT ROW t (1,a,)
--> b_row BEFORE INSERT ROW t (2,b,)
--> a_row AFTER INSERT ROW t (1,a,2)
--> a_row AFTER INSERT ROW t (2,b,4)
--> a_all AFTER INSERT STATEMENT t
update t set v = v || '!' returning *;
--: id int4|v text|twice int4
--> 1|a!|2
--> 2|b!|4
--= UPDATE 2
--@ ordered
select logged();
--: logged text
--> b_all BEFORE UPDATE STATEMENT t
--> b_row BEFORE UPDATE ROW t (1,a,2) (1,a!,)
--> b_row BEFORE UPDATE ROW t (2,b,4) (2,b!,)
--> a_row AFTER UPDATE ROW t (1,a,2) (1,a!,2)
--> a_row AFTER UPDATE ROW t (2,b,4) (2,b!,4)
--> a_all AFTER UPDATE STATEMENT t
update t set v = 'none' where false;
--= UPDATE 0
--@ ordered
select logged();
--: logged text
--> b_all BEFORE UPDATE STATEMENT t
--> a_all AFTER UPDATE STATEMENT t
delete from t where id = 1 returning *;
--: id int4|v text|twice int4
--> 1|a!|2
--= DELETE 1
--@ ordered
select logged();
--: logged text
--> b_all BEFORE DELETE STATEMENT t
--> b_row BEFORE DELETE ROW t (1,a!,2)
--> a_row AFTER DELETE ROW t (1,a!,2)
--> a_all AFTER DELETE STATEMENT t
copy t (id, v) from stdin;
3	c
4	\N
\.
--= COPY 2
--@ ordered
select logged();
--: logged text
--> b_all BEFORE INSERT STATEMENT t
--> b_row BEFORE INSERT ROW t (3,c,)
--> b_row BEFORE INSERT ROW t (4,,)
--> a_row AFTER INSERT ROW t (3,c,6)
--> a_row AFTER INSERT ROW t (4,,8)
--> a_all AFTER INSERT STATEMENT t
insert into t values (2, 'again'), (5, 'e') on conflict (id) do update set v = excluded.v returning *;
--: id int4|v text|twice int4
--> 2|again|4
--> 5|e|10
--= INSERT 0 2
--@ ordered
select logged();
--: logged text
--> b_all BEFORE INSERT STATEMENT t
--> b_all BEFORE UPDATE STATEMENT t
--> b_row BEFORE INSERT ROW t (2,again,)
--> b_row BEFORE UPDATE ROW t (2,b!,4) (2,again,)
--> b_row BEFORE INSERT ROW t (5,e,)
--> a_row AFTER UPDATE ROW t (2,b!,4) (2,again,4)
--> a_row AFTER INSERT ROW t (5,e,10)
--> a_all AFTER UPDATE STATEMENT t
--> a_all AFTER INSERT STATEMENT t
insert into t values (2, 'again'), (6, 'f') on conflict do nothing;
--= INSERT 0 1
--@ ordered
select logged();
--: logged text
--> b_all BEFORE INSERT STATEMENT t
--> b_row BEFORE INSERT ROW t (2,again,)
--> b_row BEFORE INSERT ROW t (6,f,)
--> a_row AFTER INSERT ROW t (6,f,12)
--> a_all AFTER INSERT STATEMENT t
merge into t using (values (9, 'i'), (2, 'u'), (3, 'd')) s (id, v) on t.id = s.id and s.id = 0
  when not matched and s.id = 9 then insert values (s.id, s.v) when matched then update set v = s.v;
--= MERGE 1
--@ ordered
select logged();
--: logged text
--> b_all BEFORE INSERT STATEMENT t
--> b_all BEFORE UPDATE STATEMENT t
--> b_row BEFORE INSERT ROW t (9,i,)
--> a_row AFTER INSERT ROW t (9,i,18)
--> a_all AFTER UPDATE STATEMENT t
--> a_all AFTER INSERT STATEMENT t
merge into t using (values (2)) s (id) on t.id = s.id when matched and t.v = 'x' then update set v = 'y'
  when matched then delete when not matched then insert values (s.id);
--= MERGE 1
--@ ordered
select logged();
--: logged text
--> b_all BEFORE INSERT STATEMENT t
--> b_all BEFORE UPDATE STATEMENT t
--> b_all BEFORE DELETE STATEMENT t
--> b_row BEFORE DELETE ROW t (2,again,4)
--> a_row AFTER DELETE ROW t (2,again,4)
--> a_all AFTER DELETE STATEMENT t
--> a_all AFTER UPDATE STATEMENT t
--> a_all AFTER INSERT STATEMENT t
with moved as (delete from t where id = 3 returning *) insert into t select id + 10, v from moved;
--= INSERT 0 1
--@ ordered
select logged();
--: logged text
--> b_all BEFORE INSERT STATEMENT t
--> b_all BEFORE DELETE STATEMENT t
--> b_row BEFORE DELETE ROW t (3,c,6)
--> b_row BEFORE INSERT ROW t (13,c,)
--> a_row AFTER DELETE ROW t (3,c,6)
--> a_row AFTER INSERT ROW t (13,c,26)
--> a_all AFTER DELETE STATEMENT t
--> a_all AFTER INSERT STATEMENT t
with first as (insert into t values (20)) insert into t values (21);
--= INSERT 0 1
--@ ordered
select logged();
--: logged text
--> b_all BEFORE INSERT STATEMENT t
--> b_row BEFORE INSERT ROW t (21,,)
--> b_row BEFORE INSERT ROW t (20,,)
--> a_row AFTER INSERT ROW t (21,,42)
--> a_row AFTER INSERT ROW t (20,,40)
--> a_all AFTER INSERT STATEMENT t
truncate t;
--= TRUNCATE TABLE
--@ ordered
select logged();
--: logged text
--> b_all BEFORE TRUNCATE STATEMENT t
--> a_all AFTER TRUNCATE STATEMENT t
--@ restart
-- A failed statement leaves nothing of its triggers.
insert into t values (1), (1);
--! 23505 duplicate key value violates unique constraint "t_pkey"
--@ ordered
select logged();
--: logged text
prepare add (int) as insert into t values ($1);
--= PREPARE
execute add (1);
--= INSERT 0 1
drop trigger b_row on t;
--= DROP TRIGGER
drop trigger b_all on t;
--= DROP TRIGGER
execute add (2);
--= INSERT 0 1
--@ ordered
select logged();
--: logged text
--> b_all BEFORE INSERT STATEMENT t
--> b_row BEFORE INSERT ROW t (1,,)
--> a_row AFTER INSERT ROW t (1,,2)
--> a_all AFTER INSERT STATEMENT t
--> a_row AFTER INSERT ROW t (2,,4)
--> a_all AFTER INSERT STATEMENT t
-- Triggers fire in the order of their names, and each BEFORE trigger gets the row of the last.
create table chain (n int, v text);
--= CREATE TABLE
create function append() returns trigger language plpgsql as $$
  begin
    if new.n = tg_argv[1]::int then return null; end if;
    new.v := new.v || tg_argv[0] || tg_nargs;
    return new;
  end $$;
--= CREATE FUNCTION
create trigger z before insert or update on chain for each row execute function append(z, 3);
--= CREATE TRIGGER
create trigger "B" before insert or update on chain for each row execute function append('B''s');
--= CREATE TRIGGER
create trigger m before insert or update on chain for each row when (new.v like '%B%' and new.n > 1) execute function append(m, 4, 1.5);
--= CREATE TRIGGER
insert into chain select n, '' from generate_series(1, 5) n returning *;
--: n int4|v text
--> 1|B's1z2
--> 2|B's1m3z2
--> 5|B's1m3z2
--= INSERT 0 3
update chain set n = n + 2 returning *;
--: n int4|v text
--> 7|B's1m3z2B's1m3z2
--= UPDATE 1
select * from chain;
--: n int4|v text
--> 1|B's1z2
--> 2|B's1m3z2
--> 7|B's1m3z2B's1m3z2
-- Constraints and generated columns come after BEFORE triggers.
create table filled (id int not null check (id > 0), twice int generated always as (id * 2) stored, stamp numeric(4, 1));
--= CREATE TABLE
create function fill() returns trigger language plpgsql as $$
  begin new.id := coalesce(new.id, 7) + tg_argv[0]::int; new.twice := -1; new.stamp := 1.26; return new; end $$;
--= CREATE FUNCTION
create trigger fill before insert or update on filled for each row execute function fill(0);
--= CREATE TRIGGER
insert into filled default values returning *;
--: id int4|twice int4|stamp numeric
--> 7|14|1.3
--= INSERT 0 1
create or replace trigger fill before insert or update on filled for each row execute function fill('-3');
--= CREATE TRIGGER
update filled set stamp = 0 returning *;
--: id int4|twice int4|stamp numeric
--> 4|8|1.3
--= UPDATE 1
update filled set stamp = 0;
--= UPDATE 1
--@ details
update filled set stamp = 0;
--! 23514 new row for relation "filled" violates check constraint "filled_id_check"
--! detail: Failing row contains (-2, -4, 1.3).
-- UPDATE OF goes by the columns that are named, and WHEN by values.
create table cols (a int, b int, c int generated always as (b + 1) stored);
--= CREATE TABLE
insert into cols values (1, 1);
--= INSERT 0 1
create trigger of_a after update of a on cols for each row execute function note();
--= CREATE TRIGGER
create trigger of_b after update of b on cols execute function note();
--= CREATE TRIGGER
create trigger of_c after update of c on cols for each row execute function note();
--= CREATE TRIGGER
create trigger differs after update on cols for each row when (old.* is distinct from new.*) execute function note();
--= CREATE TRIGGER
create trigger never before update on cols when (false) execute function note();
--= CREATE TRIGGER
update cols set a = a;
--= UPDATE 1
--@ ordered
select logged();
--: logged text
--> of_a AFTER UPDATE ROW cols (1,1,2) (1,1,2)
update cols set b = 5;
--= UPDATE 1
--@ ordered
select logged();
--: logged text
--> differs AFTER UPDATE ROW cols (1,1,2) (1,5,6)
--> of_c AFTER UPDATE ROW cols (1,1,2) (1,5,6)
--> of_b AFTER UPDATE STATEMENT cols
alter table cols add column d int;
--= ALTER TABLE
alter table cols rename column a to first;
--= ALTER TABLE
update cols set d = 1;
--= UPDATE 1
--@ ordered
select logged();
--: logged text
--> differs AFTER UPDATE ROW cols (1,5,6,) (1,5,6,1)
create trigger big after update on cols for each row when (new.first > 1 and old.d = 1) execute function note();
--= CREATE TRIGGER
alter table cols rename column first to a;
--= ALTER TABLE
update cols set a = 2;
--= UPDATE 1
--@ ordered
select logged();
--: logged text
--> big AFTER UPDATE ROW cols (1,5,6,1) (2,5,6,1)
--> differs AFTER UPDATE ROW cols (1,5,6,1) (2,5,6,1)
--> of_a AFTER UPDATE ROW cols (1,5,6,1) (2,5,6,1)
-- A BEFORE trigger sees the rows that came before its own, and an AFTER trigger sees them all.
create table seen (id serial, before bigint, drawn bigint);
--= CREATE TABLE
create function look() returns trigger language plpgsql as $$
  begin
    new.before := (select count(*) from seen);
    new.drawn := currval('seen_id_seq');
    insert into log (entry) values (tg_when || ' ' || new.before);
    return new;
  end $$;
--= CREATE FUNCTION
create trigger early before insert on seen for each row execute function look();
--= CREATE TRIGGER
create trigger late after insert on seen for each row execute function look();
--= CREATE TRIGGER
insert into seen (before) select 0 from generate_series(1, 3) returning *;
--: id int4|before int8|drawn int8
--> 1|0|1
--> 2|1|2
--> 3|2|3
--= INSERT 0 3
--@ ordered
select logged();
--: logged text
--> BEFORE 0
--> BEFORE 1
--> BEFORE 2
--> AFTER 3
--> AFTER 3
--> AFTER 3
-- Depth, and recursion.
create table deep (n int, depth int);
--= CREATE TABLE
create function descend() returns trigger language plpgsql as $$
  begin insert into deep values (new.n + 1, pg_trigger_depth()); return null; end $$;
--= CREATE FUNCTION
create trigger descend after insert on deep for each row when (pg_trigger_depth() < 3) execute function descend();
--= CREATE TRIGGER
insert into deep values (0, pg_trigger_depth());
--= INSERT 0 1
select * from deep;
--: n int4|depth int4
--> 0|0
--> 1|1
--> 2|2
--> 3|3
create or replace trigger descend after insert on deep for each row execute function descend();
--= CREATE TRIGGER
--@ any-message
insert into deep values (0);
--! 54001
-- The built-in function.
create table quiet (a int, b numeric);
--= CREATE TABLE
insert into quiet values (1, 1.0), (2, null);
--= INSERT 0 2
create trigger z before update on quiet for each row execute function suppress_redundant_updates_trigger();
--= CREATE TRIGGER
update quiet set a = 2 where b is null;
--= UPDATE 0
update quiet set b = 1.0;
--= UPDATE 1
update quiet set b = 1.00 where a = 1;
--= UPDATE 1
create trigger wrong before insert on quiet for each row execute function suppress_redundant_updates_trigger();
--= CREATE TRIGGER
insert into quiet values (3);
--! 39P01 suppress_redundant_updates_trigger: must be called on update
-- An error in COPY names its line.
create function refuse() returns trigger language plpgsql as $$ begin raise 'no %', new.a; end $$;
--= CREATE FUNCTION
create or replace trigger wrong before insert on quiet for each row when (new.a = 5) execute function refuse();
--= CREATE TRIGGER
--@ details
copy quiet from stdin;
4	1
5	1
\.
--! P0001 no 5
--! context: PL/pgSQL function refuse() line 1 at RAISE\nCOPY quiet, line 2: "5	1"
-- A table without columns.
create table nothing ();
--= CREATE TABLE
create trigger b before insert on nothing for each row execute function note();
--= CREATE TRIGGER
insert into nothing default values;
--= INSERT 0 1
--@ ordered
select logged();
--: logged text
--> b BEFORE INSERT ROW nothing ()
