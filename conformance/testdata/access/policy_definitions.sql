-- The statements about policies, their dependencies, and how the catalogs show them.
create role def_ann;
--= CREATE ROLE
create role def_bob;
--= CREATE ROLE
create table t (id int, owner text, team int);
--= CREATE TABLE
create table teams (team int, who text);
--= CREATE TABLE
create view v as select 1 as a;
--= CREATE VIEW
create policy p on missing using (true);
--! 42P01 relation "missing" does not exist
create policy p on v using (true);
--! 42809 "v" is not a table
alter table v enable row level security;
--! 42809 ALTER action ENABLE ROW SECURITY cannot be performed on relation "v"
create policy p on pg_class using (true);
--! 42501 permission denied: "pg_class" is a system catalog
create policy p on t for select with check (true);
--! 42601 WITH CHECK cannot be applied to SELECT or DELETE
create policy p on t for insert using (true);
--! 42601 only WITH CHECK expression allowed for INSERT
create policy p on t using (id);
--! 42804 argument of POLICY must be type boolean, not type integer
create policy p on t using (nope);
--! 42703 column "nope" does not exist
create policy p on t using (count(*) > 0);
--! 42803 aggregate functions are not allowed in policy expressions
create policy p on t using (row_number() over () > 0);
--! 42P20 window functions are not allowed in policy expressions
create policy p on t using (generate_series(1, 2) > 0);
--! 0A000 set-returning functions are not allowed in policy expressions
create policy p on t to nobody using (true);
--! 42704 role "nobody" does not exist
create policy p on t using (owner = current_user) with check (id > 0);
--= CREATE POLICY
create policy p on t;
--! 42710 policy "p" for table "t" already exists
create policy bare on t to public, def_ann;
--= CREATE POLICY
create policy r on t as restrictive for update to def_bob, def_ann using (team = current_setting('app.team')::int);
--= CREATE POLICY
create policy s on t for select to def_ann using (team in (select team from teams where who = owner));
--= CREATE POLICY
select polname, polcmd, polpermissive, polroles::regrole[], pg_get_expr(polwithcheck, polrelid) from pg_policy order by 1;
--: polname name|polcmd char|polpermissive bool|polroles 4097|pg_get_expr text
--> bare|*|t|{-}|NULL
--> p|*|t|{-}|(id > 0)
--> r|w|f|{def_bob,def_ann}|NULL
--> s|r|t|{def_ann}|NULL
select * from pg_policies where policyname <> 's' order by policyname;
--: schemaname name|tablename name|policyname name|permissive text|roles _name|cmd text|qual text|with_check text
--> public|t|bare|PERMISSIVE|{public}|ALL|NULL|NULL
--> public|t|p|PERMISSIVE|{public}|ALL|(owner = CURRENT_USER)|(id > 0)
--> public|t|r|RESTRICTIVE|{def_ann,def_bob}|UPDATE|(team = (current_setting('app.team'::text))::integer)|NULL
alter table t enable row level security, force row level security;
--= ALTER TABLE
select relrowsecurity, relforcerowsecurity from pg_class where relname = 't';
--: relrowsecurity bool|relforcerowsecurity bool
--> t|t
select rowsecurity from pg_tables where tablename = 't';
--: rowsecurity bool
--> t
alter policy nope on t using (true);
--! 42704 policy "nope" for table "t" does not exist
alter policy s on t with check (true);
--! 42601 only USING expression allowed for SELECT, DELETE
alter policy p on t to def_bob using (id < 5);
--= ALTER POLICY
alter policy p on t rename to r;
--! 42710 policy "r" for table "t" already exists
alter policy p on t rename to q;
--= ALTER POLICY
comment on policy q on t is 'small ones';
--= COMMENT
comment on policy nope on t is 'x';
--! 42704 policy "nope" for table "t" does not exist
select obj_description(oid, 'pg_policy'), pg_describe_object(tableoid, oid, 0) from pg_policy where polname = 'q';
--: obj_description text|pg_describe_object text
--> small ones|policy q on table t
select pg_describe_object(refclassid, refobjid, refobjsubid), deptype from pg_depend
  where objid = (select oid from pg_policy where polname = 's') order by 1, 2;
--: pg_describe_object text|deptype char
--> column owner of table t|n
--> column team of table t|n
--> column team of table teams|n
--> column who of table teams|n
--> table t|a
alter table t rename column id to k;
--= ALTER TABLE
select qual, with_check, roles from pg_policies where policyname = 'q';
--: qual text|with_check text|roles _name
--> (k < 5)|(k > 0)|{def_bob}
--@ details
alter table t alter k type bigint;
--! 0A000 cannot alter type of a column used in a policy definition
--! detail: policy q on table t depends on column "k"
--@ details
alter table teams alter who type varchar;
--! 0A000 cannot alter type of a column used in a policy definition
--! detail: policy s on table t depends on column "who"
--@ details
alter table t drop k;
--! 2BP01 cannot drop column k of table t because other objects depend on it
--! detail: policy q on table t depends on column k of table t
--! hint: Use DROP ... CASCADE to drop the dependent objects too.
--@ details
drop table teams;
--! 2BP01 cannot drop table teams because other objects depend on it
--! detail: policy s on table t depends on table teams
--! hint: Use DROP ... CASCADE to drop the dependent objects too.
--@ details
drop role def_bob;
--! 2BP01 role "def_bob" cannot be dropped because some objects depend on it
--! detail: target of policy q on table t\ntarget of policy r on table t
drop owned by def_bob;
--= DROP OWNED
drop role def_bob;
--= DROP ROLE
select policyname, roles from pg_policies order by 1;
--: policyname name|roles _name
--> bare|{public}
--> r|{def_ann}
--> s|{def_ann}
drop table teams cascade;
--= DROP TABLE
alter table t drop team cascade;
--= ALTER TABLE
select policyname from pg_policies;
--: policyname name
--> bare
create table copied (like t including all);
--= CREATE TABLE
select count(*) from pg_policies where tablename = 'copied';
--: count int8
--> 0
set role def_ann;
--= SET
drop policy bare on t;
--! 42501 must be owner of relation t
alter policy bare on t using (true);
--! 42501 must be owner of table t
reset role;
--= RESET
drop policy nope on t;
--! 42704 policy "nope" for table "t" does not exist
drop policy if exists nope on t;
--= DROP POLICY
drop policy if exists nope on missing;
--= DROP POLICY
drop policy bare on t;
--= DROP POLICY
create policy own on t to def_ann using (owner in (select owner from t));
--= CREATE POLICY
drop table t;
--= DROP TABLE
drop role def_ann;
--= DROP ROLE
-- A view that groups by a primary key depends on it.
create table customers (id int primary key, email text);
--= CREATE TABLE
create view emails as select c.id, c.email, count(*) from customers c group by c.id;
--= CREATE VIEW
select conname, deptype from pg_depend join pg_constraint c on c.oid = refobjid where classid = 'pg_rewrite'::regclass;
--: conname name|deptype char
--> customers_pkey|n
--@ details
alter table customers drop constraint customers_pkey;
--! 2BP01 cannot drop constraint customers_pkey on table customers because other objects depend on it
--! detail: view emails depends on constraint customers_pkey on table customers
--! hint: Use DROP ... CASCADE to drop the dependent objects too.
alter table customers drop constraint customers_pkey cascade;
--= ALTER TABLE
select * from emails;
--! 42P01 relation "emails" does not exist
