-- A call with effects is made for no row past the last that is asked for.
create table jobs (id int, kind text);
--= CREATE TABLE
insert into jobs select g, 'k' || g % 3 from generate_series(1, 5000) g;
--= INSERT 0 5000
create sequence s;
--= CREATE SEQUENCE
create view held as select count(*) from pg_locks where locktype = 'advisory' and pid = pg_backend_pid();
--= CREATE VIEW

select id from jobs where pg_try_advisory_lock(id) limit 1;
--: id int4
--> 1
table held;
--: count int8
--> 1
select pg_advisory_unlock_all();
--: pg_advisory_unlock_all 2278
-->
select id, pg_try_advisory_lock(id) from jobs where kind = 'k0' limit 2 offset 1;
--: id int4|pg_try_advisory_lock bool
--> 6|t
--> 9|t
table held;
--: count int8
--> 3
select pg_advisory_unlock_all();
--: pg_advisory_unlock_all 2278
-->
select id, pg_try_advisory_lock(id) from jobs order by id desc limit 2;
--: id int4|pg_try_advisory_lock bool
--> 5000|t
--> 4999|t
table held;
--: count int8
--> 2
select pg_advisory_unlock_all();
--: pg_advisory_unlock_all 2278
-->
select id from (select id from jobs order by id desc offset 0) j where pg_try_advisory_lock(id) fetch first 3 rows only;
--: id int4
--> 5000
--> 4999
--> 4998
table held;
--: count int8
--> 3
select pg_advisory_unlock_all();
--: pg_advisory_unlock_all 2278
-->
select id from jobs where pg_try_advisory_lock(id) limit 1 for update;
--: id int4
--> 1
table held;
--: count int8
--> 1
select pg_advisory_unlock_all();
--: pg_advisory_unlock_all 2278
-->
update jobs set kind = 'taken' where id = (select id from jobs where id > 10 and pg_try_advisory_lock(id) limit 1) returning id;
--: id int4
--> 11
--= UPDATE 1
table held;
--: count int8
--> 1
select pg_advisory_unlock_all();
--: pg_advisory_unlock_all 2278
-->

select id from jobs where nextval('s') % 3 = 0 limit 2;
--: id int4
--> 3
--> 6
select currval('s');
--: currval int8
--> 6
select exists (select from jobs where nextval('s') > 0);
--: exists bool
--> t
select currval('s');
--: currval int8
--> 7
select g from generate_series(1, 3) g where exists (select from jobs where nextval('s') > 0 and id > g - g) order by g;
--: g int4
--> 1
--> 2
--> 3
select currval('s');
--: currval int8
--> 10
with numbered as (select nextval('s') n from jobs) select n from numbered limit 2;
--: n int8
--> 11
--> 12
select currval('s');
--: currval int8
--> 12
select * from (select nextval('s') from jobs union all select nextval('s') from jobs) u limit 1;
--: nextval int8
--> 13
select currval('s');
--: currval int8
--> 13
select * from (values (nextval('s')), (nextval('s')), (nextval('s'))) v limit 1;
--: column1 int8
--> 14
select currval('s');
--: currval int8
--> 14
select n from generate_series(1, 100) g, lateral (select nextval('s') n from jobs where id > g offset 0) l limit 2;
--: n int8
--> 15
--> 16
select currval('s');
--: currval int8
--> 16
select a > 0 from generate_series(1, 100) a left join generate_series(1, 100) b on nextval('s') + a + b > 0 limit 2;
--: ?column? bool
--> t
--> t
select currval('s');
--: currval int8
--> 18
select nextval('s'), generate_series(1, 2) from generate_series(1, 100) limit 1;
--: nextval int8|generate_series int4
--> 19|1
select currval('s');
--: currval int8
--> 19
select nextval('s') from jobs limit 0;
--: nextval int8
select currval('s');
--: currval int8
--> 19

-- What reads all of its input makes every call.
select count(*) from (select id from jobs where nextval('s') > 0 order by id limit 1) j;
--: count int8
--> 1
select currval('s');
--: currval int8
--> 5019

begin;
--= BEGIN
declare c cursor for select nextval('s') from jobs;
--= DECLARE CURSOR
fetch 1 from c;
--: nextval int8
--> 5020
--= FETCH 1
select currval('s');
--: currval int8
--> 5020
move 2 in c;
--= MOVE 2
select currval('s');
--: currval int8
--> 5022
commit;
--= COMMIT

create table log (id int);
--= CREATE TABLE
create function note(int) returns bool language sql as 'insert into log values ($1); select true';
--= CREATE FUNCTION
select id from jobs where note(id) limit 2;
--: id int4
--> 1
--> 2
select count(*) from log;
--: count int8
--> 2
create function first_number() returns bigint language sql as $$select 1; select nextval('s') from jobs$$;
--= CREATE FUNCTION
select first_number();
--: first_number int8
--> 5023
select currval('s');
--: currval int8
--> 5023

-- Calls on one sequence are made row by row.
alter sequence s restart;
--= ALTER SEQUENCE
create table pairs as select nextval('s') a, currval('s') b, nextval('s') c from generate_series(1, 3);
--= SELECT 3
select * from pairs order by a;
--: a int8|b int8|c int8
--> 1|1|2
--> 3|3|4
--> 5|5|6

-- An error counts only if its row is asked for.
select 6 / (3 - g) from generate_series(1, 5000) g limit 2;
--: ?column? int4
--> 3
--> 6
select 6 / (3 - g) from generate_series(1, 5000) g limit 3;
--! 22012 division by zero
select g from generate_series(1, 5000) g where 6 / (4000 - g) > 1 limit 2;
--: g int4
--> 3997
--> 3998
select g from generate_series(1, 5000) g where 6 / (4000 - g) > 1 limit 4;
--! 22012 division by zero
select t::int from unnest(array['1', '2', 'x']) t limit 2;
--: t int4
--> 1
--> 2
select exists (select from generate_series(1, 5) g where 1 / (3 - g) = 0);
--: exists bool
--> t
select generate_series(1, 2 / (2 - g)) from generate_series(1, 3) g limit 1;
--: generate_series int4
--> 1
begin;
--= BEGIN
declare c cursor for select 6 / (3 - g) from generate_series(1, 5) g;
--= DECLARE CURSOR
fetch 2 from c;
--: ?column? int4
--> 3
--> 6
--= FETCH 2
fetch 1 from c;
--! 22012 division by zero
rollback;
--= ROLLBACK
