-- There is no two-phase commit, but PREPARE TRANSACTION ends its transaction as PostgreSQL's does when it fails.
create table t (k int);
--= CREATE TABLE
begin; select 1 / 0;
--! 22012 division by zero
prepare transaction 'x';
--= ROLLBACK
select 1;
--: ?column? int4
--> 1
--@@ spec
begin; insert into t values (1); savepoint s;
prepare transaction 'x';
--! 0A000
select count(*) from t;
--> 0
