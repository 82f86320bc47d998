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
create table t (id int primary key, v text);
--= CREATE TABLE
create function show() returns trigger language plpgsql as $$
  declare shown text;
  begin
    execute tg_argv[0] into shown;
    insert into log (entry) values (concat_ws(' ', tg_name, tg_op, new, shown));
    return null;
  end $$;
--= CREATE FUNCTION
create function total() returns trigger language plpgsql as $$
  declare r record;
  begin
    for r in select a.id, count(*) from fresh a join fresh b on b.id <= a.id group by 1 order by 1 loop
      insert into log (entry) values (r::text);
    end loop;
    return null;
  end $$;
--= CREATE FUNCTION
create trigger i after insert on t referencing new table as fresh execute function show('select string_agg(f::text, '' '' order by id) from fresh f');
--= CREATE TRIGGER
create trigger j after insert on t referencing new table as fresh execute function total();
--= CREATE TRIGGER
create trigger u after update on t referencing old table as o new table as n execute function show('select string_agg(o.v || ''>'' || n.v, '' '' order by id) from o join n using (id)');
--= CREATE TRIGGER
create trigger d after delete on t referencing old table as t for each row execute function show('select count(*) || ''/'' || (select count(*) from public.t) from t');
--= CREATE TRIGGER
insert into t values (1, 'a'), (2, 'b');
--= INSERT 0 2
insert into t select 0, '' where false;
--= INSERT 0 0
update t set v = upper(v);
--= UPDATE 2
insert into t values (2, 'x'), (3, 'c') on conflict (id) do update set v = excluded.v;
--= INSERT 0 2
--@ ordered
select logged();
--: logged text
--> i INSERT (1,a) (2,b)
--> (1,1)
--> (2,2)
--> i INSERT
--> u UPDATE a>A b>B
--> u UPDATE B>x
--> i INSERT (3,c)
--> (3,1)
merge into t using (values (1), (2), (4)) s (id) on s.id = t.id when matched and s.id = 1 then delete
  when matched then update set v = 'm' when not matched then insert values (s.id, 'n');
--= MERGE 3
--@ ordered
select logged();
--: logged text
--> d DELETE 1/3
--> u UPDATE x>m
--> i INSERT (4,n)
--> (4,1)
with more as (insert into t values (5, 'e')) insert into t values (6, 'f');
--= INSERT 0 1
--@ ordered
select logged();
--: logged text
--> i INSERT (5,e) (6,f)
--> (5,1)
--> (6,2)
delete from t where id > 4;
--= DELETE 2
--@ ordered
select logged();
--: logged text
--> d DELETE 2/3
--> d DELETE 2/3
drop trigger j on t;
--= DROP TRIGGER
create or replace trigger i after insert on t referencing new table as fresh execute function show('select count(*) || '' '' || sum(id) || '' '' || max(v) from fresh where id % 2 = 0');
--= CREATE TRIGGER
insert into t select n, md5(n::text) from generate_series(10, 5000) n;
--= INSERT 0 4991
--@ ordered
select logged();
--: logged text
--> i INSERT 2496 6252480 ffeed84c7cb1ae7bf4ec4bd78275bb98
create or replace trigger i after insert on t referencing new table as fresh execute function show('delete from fresh');
--= CREATE TRIGGER
--@ any-message
insert into t values (-1);
--! 0A000
-- A function that the trigger calls does not see the table.
create function peek() returns bigint language plpgsql as 'begin return (select count(*) from fresh); end';
--= CREATE FUNCTION
create or replace trigger i after insert on t referencing new table as fresh execute function show('select peek()');
--= CREATE TRIGGER
insert into t values (-1);
--! 42P01 relation "fresh" does not exist
create or replace trigger i after insert on t referencing new table as fresh execute function show('with fresh as (select 42 id) select id from fresh');
--= CREATE TRIGGER
insert into t values (-1);
--= INSERT 0 1
--@ ordered
select logged();
--: logged text
--> i INSERT 42
