-- Privileges on columns.
create role col_ann;
--= CREATE ROLE
create role col_bob;
--= CREATE ROLE
create table t (id int primary key, name text, pay int default 5);
--= CREATE TABLE
create table u (id int, pay int);
--= CREATE TABLE
insert into t values (1, 'a', 10);
--= INSERT 0 1
grant select on u to public;
--= GRANT
grant create on schema public to public;
--= GRANT
grant select (nope) on t to col_ann;
--! 42703 column "nope" of relation "t" does not exist
grant delete (id) on t to col_ann;
--! 0LP01 invalid privilege type DELETE for column
alter default privileges grant select (id) on tables to col_ann;
--! 0LP01 default privileges cannot be set for columns
grant select (id, name), insert (id, name), update (name) on t to col_ann;
--= GRANT
grant all (pay) on t to col_bob with grant option;
--= GRANT
select attname, attacl from pg_attribute where attrelid = 't'::regclass and attnum > 0 order by attnum;
--: attname name|attacl _aclitem
--> id|{col_ann=ar/postgres}
--> name|{col_ann=arw/postgres}
--> pay|{col_bob=a*r*w*x*/postgres}
select relacl from pg_class where relname = 't';
--: relacl _aclitem
--> NULL
create view v as select id as k, name as n, pay as p from t;
--= CREATE VIEW
grant select (k), update (n) on v to col_ann;
--= GRANT
create view invoked with (security_invoker) as select id, name from t;
--= CREATE VIEW
grant all on invoked to col_ann;
--= GRANT
set role col_ann;
--= SET
select id, name from t;
--: id int4|name text
--> 1|a
select pay from t;
--! 42501 permission denied for table t
select * from t;
--! 42501 permission denied for table t
select t from t;
--! 42501 permission denied for table t
select count(*) from t;
--: count int8
--> 1
select 1 from t order by pay;
--! 42501 permission denied for table t
select tableoid from t;
--! 42501 permission denied for table t
select id from t join u using (id);
--: id int4
select 1 from t join u using (pay);
--! 42501 permission denied for table t
select 1 from t natural join u;
--! 42501 permission denied for table t
select j.name from (t cross join (select 1) s) j;
--: name text
--> a
select j.pay from (t cross join (select 1) s) j;
--! 42501 permission denied for table t
select (select pay) from t;
--! 42501 permission denied for table t
select id from t for update;
--: id int4
--> 1
copy t (id, name) to stdout;
--> 1\ta
--= COPY 1
copy t to stdout;
--! 42501 permission denied for table t
copy t (id) from stdin;
2
\.
--= COPY 1
copy t from stdin;
\.
--! 42501 permission denied for table t
insert into t values (3, 'c');
--= INSERT 0 1
insert into t values (4, 'd', default);
--! 42501 permission denied for table t
insert into t default values;
--! 23502 null value in column "id" of relation "t" violates not-null constraint
insert into t (id) values (4) returning pay;
--! 42501 permission denied for table t
update t set name = 'x' where id = 1 returning name;
--: name text
--> x
--= UPDATE 1
update t set name = pay::text;
--! 42501 permission denied for table t
update t set pay = 1;
--! 42501 permission denied for table t
delete from t;
--! 42501 permission denied for table t
insert into t values (1, 'y') on conflict (id) do update set name = excluded.name;
--= INSERT 0 1
insert into t values (1, 'y') on conflict (id) do update set name = excluded.pay;
--! 42501 permission denied for table t
insert into t values (1, 'y') on conflict (id) do update set pay = 1;
--! 42501 permission denied for table t
merge into t using (values (1), (9)) s (k) on id = k when matched then update set name = 'm'
  when not matched then insert (id) values (k);
--= MERGE 2
merge into t using (values (1)) s (k) on id = k when not matched then insert (id, pay) values (k, 1);
--! 42501 permission denied for table t
merge into t using (values (1)) s (k) on id = k when matched and pay > 0 then do nothing;
--! 42501 permission denied for table t
select k from v where k = 1;
--: k int4
--> 1
select p from v;
--! 42501 permission denied for view v
update v set n = 'v' where k = 1;
--= UPDATE 1
update v set p = 1;
--! 42501 permission denied for view v
update invoked set name = 'i' where id = 1;
--= UPDATE 1
update invoked set id = 7;
--! 42501 permission denied for table t
create table child (id int references t);
--! 42501 permission denied for table t
select has_table_privilege('t', 'select'), has_any_column_privilege('t', 'select'),
  has_any_column_privilege('t', 'references'), has_column_privilege('t', 'id', 'select'),
  has_column_privilege('t', 'pay', 'select'), has_column_privilege('t', 2::int2, 'update'),
  has_column_privilege('t', 9::int2, 'update'), has_column_privilege('col_bob', 't', 'pay', 'update with grant option');
--: has_table_privilege bool|has_any_column_privilege bool|has_any_column_privilege bool|has_column_privilege bool|has_column_privilege bool|has_column_privilege bool|has_column_privilege bool|has_column_privilege bool
--> f|t|f|t|f|t|NULL|t
select column_name from information_schema.columns where table_name = 't' order by 1;
--: column_name name
--> id
--> name
select grantor, grantee, column_name, privilege_type, is_grantable from information_schema.column_privileges
  where table_name = 't' order by 3, 4;
--: grantor name|grantee name|column_name name|privilege_type varchar|is_grantable varchar
--> postgres|col_ann|id|INSERT|NO
--> postgres|col_ann|id|SELECT|NO
--> postgres|col_ann|name|INSERT|NO
--> postgres|col_ann|name|SELECT|NO
--> postgres|col_ann|name|UPDATE|NO
grant select (pay) on t to col_bob;
--! 42501 permission denied for column "pay" of relation "t"
set role col_bob;
--= SET
grant select (pay) on t to col_ann;
--= GRANT
insert into t (pay) values (1) on conflict on constraint t_pkey do nothing;
--! 42501 permission denied for table t
set role col_ann;
--= SET
select pay from t where id = 1;
--: pay int4
--> 10
reset role;
--= RESET
revoke select (pay) on t from col_bob;
--! 2BP01 dependent privileges exist
revoke select (pay) on t from col_bob cascade;
--= REVOKE
grant references (id) on t to col_ann;
--= GRANT
set role col_ann;
--= SET
create table child (id int references t);
--= CREATE TABLE
reset role;
--= RESET
revoke select, insert on t from col_ann;
--= REVOKE
select attname, attacl from pg_attribute where attrelid = 't'::regclass and attnum > 0 order by attnum;
--: attname name|attacl _aclitem
--> id|{col_ann=x/postgres}
--> name|{col_ann=w/postgres}
--> pay|{col_bob=a*w*x*/postgres}
--@ details
drop role col_bob;
--! 2BP01 role "col_bob" cannot be dropped because some objects depend on it
--! detail: privileges for column pay of table t
drop view v;
--= DROP VIEW
alter table t drop pay;
--= ALTER TABLE
drop role col_bob;
--= DROP ROLE
drop owned by col_ann;
--= DROP OWNED
select attname, attacl from pg_attribute where attrelid = 't'::regclass and attnum in (1, 2) order by attnum;
--: attname name|attacl _aclitem
--> id|NULL
--> name|NULL
drop role col_ann;
--= DROP ROLE
