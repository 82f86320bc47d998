-- A condition on a view never meets a row that the view hides. PostgreSQL promises that only of a security_barrier
-- view, so a plain view's twin reads one.
create table staff (id int primary key, team int, owner text, pay text);
--= CREATE TABLE
insert into staff values (1, 1, 'me', '1'), (2, 2, 'boss', 'secret'), (3, 1, 'me', '3'), (4, 3, 'boss', 'hidden');
--= INSERT 0 4
create table teams (team int, open bool);
--= CREATE TABLE
insert into teams values (1, true), (2, false);
--= INSERT 0 2
create table wanted (n int);
--= CREATE TABLE
insert into wanted values (1), (3), (5);
--= INSERT 0 3
create view barred with (security_barrier) as select id, pay from staff where md5(owner) = md5('me');
--= CREATE VIEW
create view mine as select id, pay from staff where md5(owner) = md5('me');
--= CREATE VIEW
create view joined as select id, pay from staff join teams using (team) where open;
--= CREATE VIEW
create view tested as select id, pay from staff s where exists (select from teams t where t.team = s.team and open);
--= CREATE VIEW
create view grouped as select min(id) as id, pay from staff group by pay having min(owner) = 'me';
--= CREATE VIEW
create view subtracted as select id, pay from staff except select id, pay from staff where owner = 'boss';
--= CREATE VIEW
create view spread as select id, pay from staff, generate_series(team, 1);
--= CREATE VIEW
create view stacked as select * from joined where pay::int > 0;
--= CREATE VIEW
select * from barred where pay::int = 1;
--: id int4|pay text
--> 1|1
select * from mine where pay::int = 1;
--~ select * from barred where pay::int = 1
--: id int4|pay text
--> 1|1
select * from joined where pay::int = 1;
--~ select * from barred where pay::int = 1
--: id int4|pay text
--> 1|1
select * from tested where pay::int = 1;
--~ select * from barred where pay::int = 1
--: id int4|pay text
--> 1|1
select * from grouped where pay::int = 1;
--~ select * from barred where pay::int = 1
--: id int4|pay text
--> 1|1
select * from subtracted where pay::int = 1;
--~ select * from barred where pay::int = 1
--: id int4|pay text
--> 1|1
select * from spread where pay::int = 1;
--~ select * from barred where pay::int = 1
--: id int4|pay text
--> 1|1
select * from stacked where pay::int = 1;
--~ select * from barred where pay::int = 1
--: id int4|pay text
--> 1|1
select id from (select id, pay::int as n from joined) s where n = 1;
--~ select id from (select id, pay::int as n from barred) s where n = 1
--: id int4
--> 1
with c as (select id, pay::int as n from joined) select id from c join wanted using (n);
--~ with c as (select id, pay::int as n from barred) select id from c join wanted using (n)
--: id int4
--> 1
--> 3
select id from wanted join joined on n = pay::int;
--~ select id from wanted join barred on n = pay::int
--: id int4
--> 1
--> 3
select n, id from wanted left join joined on n = id and pay::int > 1;
--~ select n, id from wanted left join barred on n = id and pay::int > 1
--: n int4|id int4
--> 1|NULL
--> 3|3
--> 5|NULL
select n from wanted where n in (select pay::int from joined);
--~ select n from wanted where n in (select pay::int from barred)
--: n int4
--> 1
--> 3
select n from wanted where exists (select from joined where id >= n and pay::int = 3);
--~ select n from wanted where exists (select from barred where id >= n and pay::int = 3)
--: n int4
--> 1
--> 3
select n, (select max(id) from joined where pay::int = n) from wanted;
--~ select n, (select max(id) from barred where pay::int = n) from wanted
--: n int4|max int4
--> 1|1
--> 3|3
--> 5|NULL
select n, array(select id from joined where id = n and pay::int > 0) from wanted;
--~ select n, array(select id from barred where id = n and pay::int > 0) from wanted
--: n int4|array _int4
--> 1|{1}
--> 3|{3}
--> 5|{}
select id from joined where (select count(*) from wanted where n = pay::int) = 1;
--~ select id from barred where (select count(*) from wanted where n = pay::int) = 1
--: id int4
--> 1
--> 3
select id from joined, lateral (select pay::int as n) l where n = 3;
--~ select id from barred, lateral (select pay::int as n) l where n = 3
--: id int4
--> 3
select n from (select pay::int as n from joined union all select 7) u where n > 1;
--~ select n from (select pay::int as n from barred union all select 7) u where n > 1
--: n int4
--> 3
--> 7
select pay::int as n from joined group by 1 having pay::int > 1;
--~ select pay::int as n from barred group by 1 having pay::int > 1
--: n int4
--> 3
-- The view's own expressions are not computed for its hidden rows either.
create view numbers as select id, pay::int as n from staff join teams using (team) where open;
--= CREATE VIEW
select id from numbers where n = 3;
--~ select id from barred where pay::int = 3
--: id int4
--> 3
-- A user's function sees only the rows that show, even where a column is stored as a dictionary.
create table seen (pay text);
--= CREATE TABLE
create function note(text) returns bool language sql cost 0.0001 as 'insert into seen values ($1); select true';
--= CREATE FUNCTION
create function quiet_note(text) returns bool language sql stable cost 0.0001 as 'select 1; select note($1)';
--= CREATE FUNCTION
create table many as select g as id, case when g % 2 = 0 then 'even' else 'secret' end as pay from generate_series(1, 9000) g;
--= SELECT 9000
create view even as select * from many where id % 2 = 0 and id < 100;
--= CREATE VIEW
create view even_barred with (security_barrier) as select * from many where id % 2 = 0 and id < 100;
--= CREATE VIEW
select count(*) from even where quiet_note(pay);
--~ select count(*) from even_barred where quiet_note(pay)
--: count int8
--> 49
select count(*) from tested where note(pay) and quiet_note(pay);
--~ select count(*) from barred where note(pay) and quiet_note(pay)
--: count int8
--> 2
select distinct pay from seen;
--: pay text
--> 3
--> even
--> 1
update barred set pay = pay where pay::int = 1 returning *;
--: id int4|pay text
--> 1|1
--= UPDATE 1
update mine set pay = pay where pay::int = 1 returning *;
--~ update barred set pay = pay where pay::int = 1 returning *
--: id int4|pay text
--> 1|1
--= UPDATE 1
update tested set pay = pay from wanted where pay::int = n returning id;
--~ update barred set pay = pay from wanted where pay::int = n returning id
--: id int4
--> 1
--> 3
--= UPDATE 2
merge into tested using wanted on pay::int = n when matched then update set pay = pay;
--~ merge into barred using wanted on pay::int = n when matched then update set pay = pay
--= MERGE 2
delete from tested where pay::int = 1 returning id;
--~ delete from barred where pay::int = 1 returning id
--: id int4
--> 1
--= DELETE 1
select * from mine where pay::int = 3 for update;
--~ select * from barred where pay::int = 3 for update
--: id int4|pay text
--> 3|3
-- The options.
create view v with (security_barrier, check_option = local, security_invoker = off) as select * from staff;
--= CREATE VIEW
create view w with (security_invoker = 'yes', security_barrier = 1) as select * from staff with check option;
--= CREATE VIEW
alter view v set (security_barrier = false);
--= ALTER VIEW
alter table w reset (security_invoker, unknown);
--= ALTER TABLE
--@ restart
select relname, reloptions from pg_class where relname in ('v', 'w', 'barred') order by 1;
--: relname name|reloptions _text
--> barred|{security_barrier=true}
--> v|{check_option=local,security_invoker=off,security_barrier=false}
--> w|{security_barrier=1,check_option=cascaded}
select table_name, check_option from information_schema.views where table_name in ('v', 'w') order by 1;
--: table_name name|check_option varchar
--> v|LOCAL
--> w|CASCADED
create or replace view v as select * from staff where id > 3;
--= CREATE VIEW
select reloptions from pg_class where relname = 'v';
--: reloptions _text
--> NULL
alter view v set (check_option = 'CASCADED');
--= ALTER VIEW
insert into v values (0);
--! 44000 new row violates check option for view "v"
create view x with (security_barrier = 7) as select 1;
--! 22023 invalid value for boolean option "security_barrier": 7
create view x with (fillfactor = 70) as select 1;
--! 22023 unrecognized parameter "fillfactor"
create view x with (a.b = 7) as select 1;
--! 22023 unrecognized parameter namespace "a"
create view x with (check_option) as select * from staff;
--! 22023 invalid value for enum option "check_option": true
create view x with (check_option = local) as select * from staff with check option;
--! 22023 parameter "check_option" specified more than once
alter view v reset (security_barrier = true);
--! 42601 RESET must not include values for parameters
alter view joined set (check_option = local);
--! 0A000 WITH CHECK OPTION is supported only on automatically updatable views
-- A security_invoker view reads with the rights of its user, even beneath another view.
create role view_reader;
--= CREATE ROLE
create view invoked with (security_invoker) as select * from wanted;
--= CREATE VIEW
create view over_invoked as select * from invoked;
--= CREATE VIEW
grant select, update on invoked, over_invoked to view_reader;
--= GRANT
set role view_reader;
--= SET
select * from invoked;
--! 42501 permission denied for table wanted
select * from over_invoked;
--! 42501 permission denied for table wanted
reset role;
--= RESET
grant select on wanted to view_reader;
--= GRANT
set role view_reader;
--= SET
select * from over_invoked;
--: n int4
--> 1
--> 3
--> 5
update invoked set n = 0;
--! 42501 permission denied for table wanted
select * from invoked for update;
--! 42501 permission denied for table wanted
reset role;
--= RESET
alter view invoked set (security_invoker = false);
--= ALTER VIEW
set role view_reader;
--= SET
update invoked set n = 0;
--= UPDATE 3
reset role;
--= RESET
drop owned by view_reader;
--= DROP OWNED
drop role view_reader;
--= DROP ROLE
