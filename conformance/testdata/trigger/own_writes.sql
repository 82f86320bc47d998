-- The writes that PostgreSQL lacks. The answers follow from the table in docs/triggers.md.
--@@ spec
create table log (id serial, entry text);
--= CREATE TABLE
create function note() returns trigger language plpgsql as $$
  begin
    insert into log (entry) values (concat_ws(' ', tg_when, tg_op, tg_table_name, old, new));
    if tg_op = 'DELETE' and tg_level = 'ROW' and old.v = 'keep' then return null; end if;
    return case when tg_op = 'DELETE' then old else new end;
  end $$;
--= CREATE FUNCTION
create function logged() returns text language sql as
  'with gone as (delete from log returning *) select string_agg(entry, ''; '' order by id) from gone';
--= CREATE FUNCTION

create table up (k int, v text) unique key (k);
--= CREATE TABLE
create trigger b before insert or update on up for each row execute function note();
--= CREATE TRIGGER
create trigger a after insert or update of v on up for each row execute function note();
--= CREATE TRIGGER
create trigger s after insert or update on up execute function note();
--= CREATE TRIGGER
insert into up values (1, 'a'), (1, 'b');
--= INSERT 0 2
select logged();
--> BEFORE INSERT up (1,a); BEFORE INSERT up (1,b); BEFORE UPDATE up (1,a) (1,b); AFTER INSERT up (1,a); AFTER UPDATE up (1,a) (1,b); AFTER UPDATE up; AFTER INSERT up

-- Each replacement of a row is in the transition tables with the value that it replaced.
create table counted (k int, v text) unique key (k);
--= CREATE TABLE
create function pairs() returns trigger language plpgsql as $$
  begin insert into log (entry) select string_agg(v, '' order by v) from o; return null; end $$;
--= CREATE FUNCTION
create trigger pairs after update on counted referencing old table as o execute function pairs();
--= CREATE TRIGGER
insert into counted values (1, 'a'), (1, 'b'), (1, 'c');
--= INSERT 0 3
select logged();
--> ab

create table replaced (v text);
--= CREATE TABLE
insert into replaced values ('go'), ('keep');
--= INSERT 0 2
create trigger b before delete on replaced for each row execute function note();
--= CREATE TRIGGER
create trigger a after insert or delete on replaced for each row execute function note();
--= CREATE TRIGGER
create trigger s after delete or truncate on replaced execute function note();
--= CREATE TRIGGER
insert overwrite table replaced select v || '!' from replaced where v = 'go';
--= INSERT 0 1
select logged();
--> BEFORE DELETE replaced (go); BEFORE DELETE replaced (keep); AFTER DELETE replaced (go); AFTER INSERT replaced (go!); AFTER DELETE replaced
select * from replaced;
--> keep
--> go!

create table auto (k int, v text) partition by list (k) with (auto_partition = true);
--= CREATE TABLE
create trigger a after insert or delete on auto for each row execute function note();
--= CREATE TRIGGER
insert into auto values (1, 'a'), (2, 'b'), (1, 'c');
--= INSERT 0 3
select regexp_replace(logged(), 'auto\S+', 'part', 'g');
--> AFTER INSERT part (1,a); AFTER INSERT part (2,b); AFTER INSERT part (1,c)
insert overwrite table auto partition (*) values (2, 'd');
--= INSERT 0 1
select regexp_replace(logged(), 'auto\S+', 'part', 'g');
--> AFTER DELETE part (2,b); AFTER INSERT part (2,d)

create table hyper (day date not null, v text);
--= CREATE TABLE
create trigger a after insert or update or delete on hyper for each row execute function note();
--= CREATE TRIGGER
alter table hyper set (hypertable = true, partition_column = 'day', auto_partition = 'month');
--= ALTER TABLE
create function later() returns trigger language plpgsql as 'begin new.day := new.day + 366; return new; end';
--= CREATE FUNCTION
create trigger later before insert or update on hyper for each row execute function later();
--= CREATE TRIGGER
insert into hyper values ('2024-01-01', 'a');
--= INSERT 0 1
update hyper set v = 'b';
--= UPDATE 1
select logged();
--> AFTER INSERT hyper (2025-01-01,a); AFTER UPDATE hyper (2025-01-01,a) (2026-01-02,b)
select * from hyper where day = '2026-01-02';
--> 2026-01-02|b
