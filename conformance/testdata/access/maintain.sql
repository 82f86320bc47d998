-- CLUSTER and REINDEX need MAINTAIN.
create role maintain_keeper;
--= CREATE ROLE
create table t (a int, b text, c text);
--= CREATE TABLE
create index ta on t (a);
--= CREATE INDEX
create index te on t (lower(b), upper(c));
--= CREATE INDEX
insert into t values (2, 'a', 'x'), (1, 'B', 'y');
--= INSERT 0 2
cluster t using ta;
--= CLUSTER
grant select on t to maintain_keeper;
--= GRANT
set role maintain_keeper;
--= SET
select a from t where lower(b) = 'b';
--: a int4
--> 1
cluster t;
--! 42501 permission denied for table t
cluster t using te;
--! 42501 permission denied for table t
cluster;
--= CLUSTER
reindex table t;
--! 42501 permission denied for table t
reindex index ta;
--! 42501 permission denied for index ta
reindex schema public;
--! 42501 must be owner of schema public
alter table t cluster on te;
--! 42501 must be owner of table t
reset role;
--= RESET
grant maintain on t to maintain_keeper;
--= GRANT
set role maintain_keeper;
--= SET
cluster t using te;
--= CLUSTER
reindex table t;
--= REINDEX
reindex index te;
--= REINDEX
alter table t set without cluster;
--! 42501 must be owner of table t
--@ ordered
select a from t;
--: a int4
--> 2
--> 1
reset role;
--= RESET
select indexrelid::regclass::text, pg_get_userbyid(relowner) = current_user from pg_index join pg_class on oid = indexrelid
  where indisclustered;
--: indexrelid text|?column? bool
--> te|t
drop table t;
--= DROP TABLE
drop role maintain_keeper;
--= DROP ROLE
