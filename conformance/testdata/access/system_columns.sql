-- System columns and cursors reach only the rows and columns that a role may.
create role placer;
--= CREATE ROLE
create table t (k int primary key, owner name, v int);
--= CREATE TABLE
insert into t values (1, 'postgres', 0), (2, 'placer', 0), (3, 'placer', 0);
--= INSERT 0 3
create table narrow (a int, b int);
--= CREATE TABLE
alter table t enable row level security;
--= ALTER TABLE
create policy own on t using (owner = current_user);
--= CREATE POLICY
grant all on t to placer;
--= GRANT
grant select (a) on narrow to placer;
--= GRANT
set role placer;
--= SET
select ctid, k, age(xmin) > 0 from t;
--: ctid tid|k int4|?column? bool
--> (0,2)|2|t
--> (0,3)|3|t
select k from t where ctid = '(0,1)';
--: k int4
delete from t where ctid in ('(0,1)', '(0,3)') returning k;
--: k int4
--> 3
--= DELETE 1
select ctid from narrow;
--! 42501 permission denied for table narrow
select xmin from narrow;
--! 42501 permission denied for table narrow
begin;
--= BEGIN
declare c cursor for select k from t;
--= DECLARE CURSOR
declare d cursor for select k from t for update;
--= DECLARE CURSOR
fetch c;
--: k int4
--> 2
--= FETCH 1
fetch d;
--: k int4
--> 2
--= FETCH 1
update t set v = v + 1 where current of c returning k, v;
--: k int4|v int4
--> 2|1
--= UPDATE 1
update t set v = v + 1 where current of d returning k, v;
--: k int4|v int4
--> 2|2
--= UPDATE 1
commit;
--= COMMIT
reset role;
--= RESET
drop table t, narrow;
--= DROP TABLE
drop role placer;
--= DROP ROLE
