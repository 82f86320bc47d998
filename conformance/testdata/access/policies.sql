-- What row security lets each command read and write.
create role pol_owner;
--= CREATE ROLE
create role pol_ann;
--= CREATE ROLE
create role pol_bob;
--= CREATE ROLE
create role pol_team;
--= CREATE ROLE
create role pol_audit bypassrls;
--= CREATE ROLE
grant pol_team to pol_bob;
--= GRANT ROLE
grant create on schema public to public;
--= GRANT
set role pol_owner;
--= SET
create table notes (id int primary key, owner text default current_user, level int check (level < 100), body text);
--= CREATE TABLE
insert into notes values (1, 'pol_ann', 1, '10'), (2, 'pol_bob', 1, 'secret'), (3, 'pol_ann', 9, '30'), (4, 'all', 1, '40');
--= INSERT 0 4
grant all on notes to public;
--= GRANT
alter table notes enable row level security;
--= ALTER TABLE
select count(*), row_security_active('notes') from notes;
--: count int8|row_security_active bool
--> 4|f
set role pol_ann;
--= SET
select count(*), min(id), max(body), row_security_active('notes'), row_security_active('notes'::regclass) from notes;
--: count int8|min int4|max text|row_security_active bool|row_security_active bool
--> 0|NULL|NULL|t|t
insert into notes values (5, 'pol_ann', 1, 'x');
--! 42501 new row violates row-level security policy for table "notes"
update notes set level = 2;
--= UPDATE 0
delete from notes;
--= DELETE 0
create policy own on notes using (true);
--! 42501 must be owner of table notes
alter table notes disable row level security;
--! 42501 must be owner of table notes
set role pol_owner;
--= SET
create policy own on notes using (owner = current_user);
--= CREATE POLICY
create policy shared on notes for select using (owner = 'all');
--= CREATE POLICY
set role pol_ann;
--= SET
select * from notes order by id;
--: id int4|owner text|level int4|body text
--> 1|pol_ann|1|10
--> 3|pol_ann|9|30
--> 4|all|1|40
select * from notes where id = 2;
--: id int4|owner text|level int4|body text
select * from notes where id = 1;
--: id int4|owner text|level int4|body text
--> 1|pol_ann|1|10
select count(*), min(id), max(body) from notes;
--: count int8|min int4|max text
--> 3|1|40
select id from notes where body::int > 10 order by id;
--: id int4
--> 3
--> 4
select n.id from notes n join (values (10), (40)) v (k) on n.body::int = k order by 1;
--: id int4
--> 1
--> 4
select k from (values (10), (20)) v (k) where exists (select from notes where body::int = k);
--: k int4
--> 10
select k, (select max(id) from notes where body::int >= k) from (values (10), (50)) v (k) order by 1;
--: k int4|max int4
--> 10|4
--> 50|NULL
select a.id, b.id from notes a left join notes b on b.id = a.id + 1 order by 1;
--: id int4|id int4
--> 1|NULL
--> 3|4
--> 4|NULL
select id from notes order by id desc limit 2;
--: id int4
--> 4
--> 3
select id from notes tablesample bernoulli (100) order by id;
--: id int4
--> 1
--> 3
--> 4
select id from notes order by id for update;
--: id int4
--> 1
--> 3
select id from (select * from notes) n order by id for share;
--: id int4
--> 1
--> 3
select tableoid::regclass, n from notes n order by id;
--: tableoid 2205|n user-defined
--> notes|(1,pol_ann,1,10)
--> notes|(3,pol_ann,9,30)
--> notes|(4,all,1,40)
copy notes to stdout;
--> 1\tpol_ann\t1\t10
--> 3\tpol_ann\t9\t30
--> 4\tall\t1\t40
--= COPY 3
copy notes from stdin;
\.
--! 0A000 COPY FROM not supported with row-level security
insert into notes (id, level) values (5, 1);
--= INSERT 0 1
insert into notes values (6, 'pol_bob', 1, 'x');
--! 42501 new row violates row-level security policy for table "notes"
-- The policy comes before the constraints.
insert into notes values (1, 'pol_bob', 500, 'x');
--! 42501 new row violates row-level security policy for table "notes"
--@ details
insert into notes values (2, 'pol_ann', 1, 'x');
--! 23505 duplicate key value violates unique constraint "notes_pkey"
--@ details
insert into notes values (7, 'pol_ann', 500, 'x');
--! 23514 new row for relation "notes" violates check constraint "notes_level_check"
update notes set level = level + 1 returning id;
--: id int4
--> 1
--> 3
--> 5
--= UPDATE 3
update notes set owner = 'pol_bob' where id = 1;
--! 42501 new row violates row-level security policy for table "notes"
update notes set body = 'y' where body::int = 77;
--= UPDATE 0
delete from notes where id in (2, 4, 5) returning id;
--: id int4
--> 5
--= DELETE 1
insert into notes values (2, 'pol_ann', 1, 'x') on conflict do nothing;
--= INSERT 0 0
insert into notes values (2, 'pol_ann', 1, 'x') on conflict (id) do update set level = 3;
--! 42501 new row violates row-level security policy (USING expression) for table "notes"
insert into notes values (4, 'pol_ann', 1, 'x') on conflict (id) do update set level = 3;
--! 42501 new row violates row-level security policy (USING expression) for table "notes"
insert into notes values (2, 'pol_ann', 1, 'x') on conflict (id) do update set level = 3 where excluded.level = 7;
--= INSERT 0 0
insert into notes values (1, 'pol_bob', 1, 'x') on conflict (id) do update set level = 3;
--! 42501 new row violates row-level security policy for table "notes"
insert into notes values (1, 'pol_ann', 1, 'x') on conflict (id) do update set owner = 'all';
--! 42501 new row violates row-level security policy for table "notes"
insert into notes values (1, 'pol_ann', 1, 'x') on conflict (id) do update set level = 3 returning *;
--: id int4|owner text|level int4|body text
--> 1|pol_ann|3|10
--= INSERT 0 1
-- PostgreSQL computes this condition for the hidden row, and quotes that in its error.
--@ spec
insert into notes values (2, 'pol_ann', 1, 'x') on conflict (id) do update set level = 3 where notes.body::int = 1;
--! 42501 new row violates row-level security policy (USING expression) for table "notes"
merge into notes using (values (1), (8)) v (k) on id = k when matched then update set level = 4
  when not matched then insert (id) values (k) returning merge_action(), id;
--: merge_action text|id int4
--> UPDATE|1
--> INSERT|8
--= MERGE 2
merge into notes using (values (4)) v (k) on id = k when matched then update set level = 4;
--! 42501 target row violates row-level security policy (USING expression) for table "notes"
merge into notes using (values (4)) v (k) on id = k when matched then delete;
--! 42501 target row violates row-level security policy (USING expression) for table "notes"
merge into notes using (values (1)) v (k) on id = k when matched then update set owner = 'all';
--! 42501 new row violates row-level security policy for table "notes"
merge into notes using (values (2)) v (k) on id = k when matched then delete when not matched then insert (id) values (k);
--! 23505 duplicate key value violates unique constraint "notes_pkey"
merge into notes using (values (9)) v (k) on id = k when not matched then insert (id, owner) values (k, 'all');
--! 42501 new row violates row-level security policy for table "notes"
merge into notes using (values (1), (3), (4)) v (k) on id = k when not matched by source then delete returning id;
--: id int4
--> 8
--= MERGE 1
-- A plan follows the role and the policies.
prepare mine as select id from notes order by id;
--= PREPARE
execute mine;
--: id int4
--> 1
--> 3
--> 4
set role pol_bob;
--= SET
execute mine;
--: id int4
--> 2
--> 4
set role pol_audit;
--= SET
execute mine;
--: id int4
--> 1
--> 2
--> 3
--> 4
set role pol_owner;
--= SET
create policy low on notes as restrictive to pol_ann, pol_team using (level < 5);
--= CREATE POLICY
create policy odd on notes as restrictive for insert with check (id % 2 = 1);
--= CREATE POLICY
set role pol_ann;
--= SET
execute mine;
--: id int4
--> 1
--> 4
insert into notes (id, level) values (10, 7);
--! 42501 new row violates row-level security policy "low" for table "notes"
insert into notes (id, level) values (10, 1);
--! 42501 new row violates row-level security policy "odd" for table "notes"
insert into notes (id, level) values (11, 1), (12, 1), (13, 7);
--! 42501 new row violates row-level security policy "odd" for table "notes"
insert into notes (id, level) values (3, 1) on conflict (id) do update set level = 1;
--! 42501 new row violates row-level security policy "low" (USING expression) for table "notes"
set role pol_bob;
--= SET
update notes set level = 8;
--! 42501 new row violates row-level security policy "low" for table "notes"
set row_security = off;
--= SET
execute mine;
--! 42501 query would be affected by row-level security policy for table "notes"
set role pol_audit;
--= SET
execute mine;
--: id int4
--> 1
--> 2
--> 3
--> 4
set role pol_owner;
--= SET
execute mine;
--: id int4
--> 1
--> 2
--> 3
--> 4
alter table notes force row level security;
--= ALTER TABLE
--@ details
select * from notes;
--! 42501 query would be affected by row-level security policy for table "notes"
--! hint: To disable the policy for the table's owner, use ALTER TABLE NO FORCE ROW LEVEL SECURITY.
reset row_security;
--= RESET
execute mine;
--: id int4
--> 4
alter table notes no force row level security;
--= ALTER TABLE
reset role;
--= RESET
alter role pol_audit nobypassrls;
--= ALTER ROLE
set role pol_audit;
--= SET
execute mine;
--: id int4
--> 4
-- The SELECT policies count only for a write that reads.
set role pol_owner;
--= SET
create table box (k int, seen bool);
--= CREATE TABLE
insert into box values (1, true), (2, false);
--= INSERT 0 2
grant all on box to public;
--= GRANT
alter table box enable row level security;
--= ALTER TABLE
create policy r on box for select using (seen);
--= CREATE POLICY
create policy a on box for insert with check (true);
--= CREATE POLICY
create policy w on box for update using (true);
--= CREATE POLICY
create policy d on box for delete using (true);
--= CREATE POLICY
set role pol_ann;
--= SET
insert into box values (3, false);
--= INSERT 0 1
insert into box values (3, false) returning k;
--! 42501 new row violates row-level security policy for table "box"
insert into box values (4, true) returning 1;
--: ?column? int4
--> 1
--= INSERT 0 1
update box set k = k + 10;
--= UPDATE 2
update box set seen = false where k = 11;
--! 42501 new row violates row-level security policy for table "box"
update box set k = 7 returning 1;
--: ?column? int4
--> 1
--> 1
--> 1
--> 1
--= UPDATE 4
update box set k = 8 returning k;
--: k int4
--> 8
--> 8
--= UPDATE 2
delete from box where k > 0;
--= DELETE 2
delete from box;
--= DELETE 2
-- Subqueries, views and functions.
set role pol_owner;
--= SET
create table members (who name, team int);
--= CREATE TABLE
insert into members values ('pol_ann', 1), ('pol_bob', 2), ('pol_owner', 3);
--= INSERT 0 3
create table files (id int, team int);
--= CREATE TABLE
insert into files values (1, 1), (2, 2), (3, 3);
--= INSERT 0 3
grant all on files to public;
--= GRANT
alter table files enable row level security;
--= ALTER TABLE
create policy member on files using (exists (select from members m where m.team = files.team and who = current_user));
--= CREATE POLICY
create view all_files as select * from files;
--= CREATE VIEW
create view my_files with (security_invoker) as select * from files;
--= CREATE VIEW
create function inlined() returns setof int language sql stable as 'select id from files';
--= CREATE FUNCTION
create function definer() returns bigint language sql security definer as 'select count(*) from files';
--= CREATE FUNCTION
create function looped() returns bigint language plpgsql as 'begin return (select count(*) from files); end';
--= CREATE FUNCTION
grant all on all_files, my_files to public;
--= GRANT
set role pol_ann;
--= SET
select * from files;
--! 42501 permission denied for table members
set role pol_owner;
--= SET
grant select on members to public;
--= GRANT
select looped();
--: looped int8
--> 3
set role pol_ann;
--= SET
select * from files;
--: id int4|team int4
--> 1|1
insert into files values (4, 1), (5, 1);
--= INSERT 0 2
insert into files values (6, 1), (7, 2);
--! 42501 new row violates row-level security policy for table "files"
update files set team = 2;
--! 42501 new row violates row-level security policy for table "files"
select count(*) from all_files;
--: count int8
--> 5
select count(*) from my_files;
--: count int8
--> 3
insert into my_files values (6, 2);
--! 42501 new row violates row-level security policy for table "files"
insert into all_files values (6, 2);
--= INSERT 0 1
update my_files set id = id + 10;
--= UPDATE 3
select * from inlined() order by 1;
--: inlined int4
--> 11
--> 14
--> 15
select definer(), looped();
--: definer int8|looped int8
--> 6|3
create view anns as select * from files;
--= CREATE VIEW
create materialized view kept as select * from files;
--= SELECT 3
reset role;
--= RESET
select * from anns order by id;
--: id int4|team int4
refresh materialized view kept;
--= REFRESH MATERIALIZED VIEW
select * from kept order by id;
--: id int4|team int4
--> 11|1
--> 14|1
--> 15|1
alter table members enable row level security;
--= ALTER TABLE
create policy back on members using (team in (select team from files));
--= CREATE POLICY
set role pol_ann;
--= SET
select * from files;
--! 42P17 infinite recursion detected in policy for relation "files"
reset role;
--= RESET
alter policy back on members using (true);
--= ALTER POLICY
create policy self on members for update using (who in (select who from members));
--= CREATE POLICY
grant update on members to pol_ann;
--= GRANT
set role pol_ann;
--= SET
update members set team = team;
--= UPDATE 3
-- Foreign keys see every row.
set role pol_owner;
--= SET
create table links (note int references notes on delete cascade, hidden bool);
--= CREATE TABLE
grant all on links to public;
--= GRANT
alter table links enable row level security;
--= ALTER TABLE
create policy shown on links using (not hidden) with check (true);
--= CREATE POLICY
set role pol_ann;
--= SET
insert into links values (2, false), (1, true);
--= INSERT 0 2
delete from notes where id = 1;
--= DELETE 1
set role pol_owner;
--= SET
select * from links;
--: note int4|hidden bool
--> 2|f
-- A BEFORE trigger has its say first.
create function claim() returns trigger language plpgsql as 'begin new.owner := current_user; return new; end';
--= CREATE FUNCTION
create trigger claim before insert on notes for each row execute function claim();
--= CREATE TRIGGER
set role pol_ann;
--= SET
insert into notes values (21, 'pol_bob', 1, 'x') returning owner;
--: owner text
--> pol_ann
--= INSERT 0 1
-- Only the policies of the table that is named count.
set role pol_owner;
--= SET
create table parted (k int, owner text, twice int generated always as (k * 2) stored) partition by range (k);
--= CREATE TABLE
create table low partition of parted for values from (0) to (10);
--= CREATE TABLE
create table high (owner text, twice int generated always as (k * 2) stored, k int);
--= CREATE TABLE
alter table parted attach partition high for values from (10) to (100);
--= ALTER TABLE
insert into parted values (1, 'pol_ann'), (2, 'pol_bob'), (11, 'pol_ann');
--= INSERT 0 3
grant all on parted, low to public;
--= GRANT
alter table parted enable row level security;
--= ALTER TABLE
create policy r on parted for select using (owner = current_user);
--= CREATE POLICY
create policy a on parted for insert with check (owner = current_user and k < 15);
--= CREATE POLICY
create policy w on parted for update using (owner = current_user) with check (twice < 60);
--= CREATE POLICY
set role pol_ann;
--= SET
select * from parted order by k;
--: k int4|owner text|twice int4
--> 1|pol_ann|2
--> 11|pol_ann|22
select * from low order by k;
--: k int4|owner text|twice int4
--> 1|pol_ann|2
--> 2|pol_bob|4
insert into parted values (12, 'pol_bob');
--! 42501 new row violates row-level security policy for table "parted"
insert into parted values (12, 'pol_ann');
--= INSERT 0 1
update parted set k = 20 where k = 1;
--= UPDATE 1
update parted set k = 40 where k = 20;
--! 42501 new row violates row-level security policy for table "parted"
insert into parted values (2, 'pol_ann');
--= INSERT 0 1
update parted set k = 40 where k = 2;
--! 42501 new row violates row-level security policy for table "parted"
select k from parted order by k for update;
--: k int4
--> 2
--> 11
--> 12
--> 20
--@ restart
set role pol_ann;
--= SET
select * from parted order by k;
--: k int4|owner text|twice int4
--> 2|pol_ann|4
--> 11|pol_ann|22
--> 12|pol_ann|24
--> 20|pol_ann|40
-- No function, and no error, meets a hidden row.
reset role;
--= RESET
create table pay (id int primary key, amount numeric, note text);
--= CREATE TABLE
insert into pay values (1, 1, '1'), (2, 9e131071, 'secret'), (3, 3, '3');
--= INSERT 0 3
create table allowed (id int);
--= CREATE TABLE
insert into allowed values (1), (3);
--= INSERT 0 2
grant select on pay, allowed to public;
--= GRANT
alter table pay enable row level security;
--= ALTER TABLE
create policy listed on pay using (id in (select id from allowed));
--= CREATE POLICY
create function loud(t text) returns bool language plpgsql immutable cost 0.0001 as
  'begin if t = ''secret'' then raise ''saw %'', t; end if; return true; end';
--= CREATE FUNCTION
set role pol_ann;
--= SET
select id from pay where loud(note) order by 1;
--: id int4
--> 1
--> 3
select id from pay where amount * amount > 0 order by 1;
--: id int4
--> 1
--> 3
select sum(note::int), count(distinct note::int) from pay;
--: sum int8|count int8
--> 4|2
select note::int, count(*) from pay group by 1 order by 1;
--: note int4|count int8
--> 1|1
--> 3|1
select id from pay order by note::int limit 1;
--: id int4
--> 1
select a.id, sum(p.note::int) from allowed a join pay p on p.id >= a.id group by 1 order by 1;
--: id int4|sum int8
--> 1|4
--> 3|3
select id, (select sum(note::int) from pay p where p.id >= a.id) from allowed a order by 1;
--: id int4|sum int8
--> 1|4
--> 3|3
select id from allowed where id in (select note::int from pay) order by 1;
--: id int4
--> 1
--> 3
select id, n from pay, generate_series(1, note::int) n order by 1, 2;
--: id int4|n int4
--> 1|1
--> 3|1
--> 3|2
--> 3|3
select * from (select note::int as n from pay union all select 7) u where n > 1 order by 1;
--: n int4
--> 3
--> 7
with c as (select note::int as n from pay) select n from c join allowed on id = n order by 1;
--: n int4
--> 1
--> 3
select a.id, p.n from allowed a left join (select id, note::int as n from pay) p using (id) order by 1;
--: id int4|n int4
--> 1|1
--> 3|3
select a.id from allowed a, lateral (select from pay p where loud(p.note) and p.id > a.id limit 1) l order by 1;
--: id int4
--> 1
select id from pay where id = 2 or loud(note) order by 1;
--: id int4
--> 1
--> 3
select min(id), max(amount), count(*) from pay;
--: min int4|max numeric|count int8
--> 1|3|2
select count(*) from pg_stats where tablename = 'pay';
--: count int8
--> 0
select id from pay where ctid = '(0,2)';
--: id int4
reset role;
--= RESET
grant update on pay to public;
--= GRANT
create policy small on pay as restrictive for update using (id < 3);
--= CREATE POLICY
set role pol_ann;
--= SET
begin;
--= BEGIN
declare c cursor for select id from pay;
--= DECLARE CURSOR
fetch c;
--: id int4
--> 1
--= FETCH 1
update pay set note = '5' where current of c returning id;
--: id int4
--> 1
--= UPDATE 1
fetch c;
--: id int4
--> 3
--= FETCH 1
update pay set note = '5' where current of c returning id;
--: id int4
--= UPDATE 0
commit;
--= COMMIT
reset session authorization;
--= RESET
drop owned by pol_owner, pol_ann, pol_bob, pol_team, pol_audit cascade;
--= DROP OWNED
drop role pol_owner, pol_ann, pol_bob, pol_team, pol_audit;
--= DROP ROLE
