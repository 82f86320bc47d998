create table t (id int primary key, v int);
--= CREATE TABLE
create table log (entry text);
--= CREATE TABLE
create table counter (n int);
--= CREATE TABLE
insert into t values (1, 0), (2, 0), (3, 0);
--= INSERT 0 3
insert into counter values (0);
--= INSERT 0 1
create function note() returns trigger language plpgsql as $$
  begin
    insert into log values (concat_ws(' ', tg_name, old, new));
    perform set_config('test.calls', coalesce(current_setting('test.calls', true), '') || '.', false);
    return new;
  end $$;
--= CREATE FUNCTION
create function touch() returns trigger language plpgsql as $$
  begin if tg_name = 'b' then update counter set n = n + 1; end if; return new; end $$;
--= CREATE FUNCTION
create trigger b before update on t for each row when (new.v > 9) execute function note();
--= CREATE TRIGGER
create trigger bs before update of id on t execute function note();
--= CREATE TRIGGER
create trigger a after update on t for each row when (new.v > 9) execute function note();
--= CREATE TRIGGER
create constraint trigger d after update on t initially deferred for each row when (new.v > 9) execute function note();
--= CREATE TRIGGER
-- The statement meets a changed row after its triggers have fired for others. Each shows once.
--@ on a
begin; update t set v = 1 where id = 3;
--= UPDATE 1
--@ on b
update t set v = v + 10, id = id;
--? waits
--= UPDATE 3
--@ on a
commit;
--? releases b
--= COMMIT
--@ on b
select current_setting('test.calls');
--: current_setting text
--> ..........
select * from log;
--: entry text
--> bs
--> b (1,0) (1,10)
--> b (2,0) (2,10)
--> b (3,1) (3,11)
--> a (1,0) (1,10)
--> a (2,0) (2,10)
--> a (3,1) (3,11)
--> d (1,0) (1,10)
--> d (2,0) (2,10)
--> d (3,1) (3,11)
select * from t;
--: id int4|v int4
--> 1|10
--> 2|10
--> 3|11
-- A conflict in the trigger's own statement repeats only that one.
create table u (id int primary key, v int);
--= CREATE TABLE
insert into u values (1, 0), (2, 0);
--= INSERT 0 2
create trigger b before insert on u for each row execute function touch();
--= CREATE TRIGGER
--@ on a
begin; update counter set n = n + 100;
--= UPDATE 1
--@ on b
insert into u values (3, 0), (4, 0);
--? waits
--= INSERT 0 2
--@ on a
commit;
--? releases b
--= COMMIT
select * from counter;
--: n int4
--> 102
-- A row that a function has locked is still checked against its caller's snapshot.
create function hold() returns int language plpgsql as 'begin perform from u where id = 2 for update; return 1; end';
--= CREATE FUNCTION
--@ on a
begin; update u set v = 100 where id = 2;
--= UPDATE 1
--@ on b
update u set v = v + hold() where id <= 2;
--? waits
--= UPDATE 2
--@ on a
commit;
--? releases b
--= COMMIT
select * from u;
--: id int4|v int4
--> 3|0
--> 4|0
--> 1|1
--> 2|101
-- A writer that has waited for a new trigger fires it.
--@ on a
begin; create trigger added after delete on u for each row execute function note();
--= CREATE TRIGGER
--@ on b
delete from u where id = 4;
--? waits
--= DELETE 1
--@ on a
commit;
--? releases b
--= COMMIT
select * from log where entry like 'added%';
--: entry text
--> added (4,0)
