-- A view's definition keeps its own layout, which PostgreSQL's does not, so these answers come from docs/clients.md.
create schema s;
--= CREATE SCHEMA
create table s.t (a int, b int);
--= CREATE TABLE
set search_path = s;
--= SET
create view plain as select * from t where a > 0;
--= CREATE VIEW
create view joined as select t.* from t join t u using (a);
--= CREATE VIEW
create view titled (x) as select a from t;
--= CREATE VIEW
reset search_path;
--= RESET
--@ spec
select pg_get_viewdef('s.plain'), pg_get_viewdef('s.titled');
-->  select a, b from s.t where a > 0;| select a AS x from s.t;
alter table s.t rename to renamed;
--= ALTER TABLE
alter table s.renamed rename column b to c;
--= ALTER TABLE
alter table s.renamed add column d int;
--= ALTER TABLE
--@ spec
select pg_get_viewdef('s.plain');
-->  select a, b from s.renamed t(a, b) where a > 0;
--@ spec
select pg_get_viewdef('s.joined');
-->  select t.* from (SELECT a, c FROM s.renamed) t(a, b) join (SELECT a, c FROM s.renamed) u(a, b) using (a);

-- The extensions are shown in forms that pg_dump carries.
--@ spec
create table keyed (k int, v int) unique key (k);
--@ spec
create table monthly (day date) partition by range (day) with (auto_partition = 'month');
--@ spec
select relname, reloptions from pg_class where relname in ('keyed', 'monthly') order by 1;
--> keyed|{unique_key=k}
--> monthly|{auto_partition=month}
--@ spec
create view filled as select k, v from keyed fill method constant 0;
--@ spec
select pg_get_viewdef('filled');
-->  select k, v from keyed fill method constant 0;
