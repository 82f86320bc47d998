--@@ details
create table t (a int not null);
--= CREATE TABLE
begin;
--= BEGIN
insert into t values (1);
--= INSERT 0 1
savepoint one;
--= SAVEPOINT
insert into t values (2);
--= INSERT 0 1
savepoint two;
--= SAVEPOINT
insert into t values (3);
--= INSERT 0 1
rollback to one;
--= ROLLBACK
release two;
--! 3B001 savepoint "two" does not exist
select 1;
--! 25P02 current transaction is aborted, commands ignored until end of transaction block
savepoint three;
--! 25P02 current transaction is aborted, commands ignored until end of transaction block
rollback to one;
--= ROLLBACK
insert into t values (4), (null);
--! 23502 null value in column "a" of relation "t" violates not-null constraint
--! detail: Failing row contains (null).
rollback to one;
--= ROLLBACK
insert into t values (5);
--= INSERT 0 1
release one;
--= RELEASE
commit;
--= COMMIT
select * from t order by a;
--: a int4
--> 1
--> 5
-- The latest savepoint of a name counts.
begin;
--= BEGIN
savepoint s;
--= SAVEPOINT
insert into t values (6);
--= INSERT 0 1
savepoint s;
--= SAVEPOINT
insert into t values (7);
--= INSERT 0 1
rollback to s;
--= ROLLBACK
select max(a) from t;
--: max int4
--> 6
release s;
--= RELEASE
rollback to s;
--= ROLLBACK
select max(a) from t;
--: max int4
--> 5
select 1 / 0;
--! 22012 division by zero
commit;
--= ROLLBACK
-- The catalog is transactional too.
begin;
--= BEGIN
create table u as select * from t;
--= SELECT 2
drop table t;
--= DROP TABLE
select * from u order by a;
--: a int4
--> 1
--> 5
rollback;
--= ROLLBACK
select * from u;
--! 42P01 relation "u" does not exist
--! position: 15
select * from t order by a;
--: a int4
--> 1
--> 5
-- Outside a block.
commit;
--= COMMIT
rollback;
--= ROLLBACK
savepoint s;
--! 25P01 SAVEPOINT can only be used in transaction blocks
release s;
--! 25P01 RELEASE SAVEPOINT can only be used in transaction blocks
rollback to s;
--! 25P01 ROLLBACK TO SAVEPOINT can only be used in transaction blocks
commit and chain;
--! 25P01 COMMIT AND CHAIN can only be used in transaction blocks
-- A string of statements is atomic, up to a COMMIT in it.
insert into t values (10); insert into t values (null);
--! 23502 null value in column "a" of relation "t" violates not-null constraint
--! detail: Failing row contains (null).
insert into t values (11); commit; insert into t values (12); select 1 / 0;
--! 22012 division by zero
insert into t values (13); begin; insert into t values (14);
--= INSERT 0 1
rollback;
--= ROLLBACK
insert into t values (15); savepoint s;
--! 25P01 SAVEPOINT can only be used in transaction blocks
insert into t values (16); selec 1;
--! 42601 syntax error at or near "selec"
--! position: 28
select * from t order by a;
--: a int4
--> 1
--> 5
--> 11
-- Modes.
start transaction isolation level repeatable read, read only;
--= START TRANSACTION
select current_setting('transaction_isolation') as isolation, current_setting('transaction_read_only') as read_only;
--: isolation text|read_only text
--> repeatable read|on
set transaction isolation level serializable;
--! 25001 SET TRANSACTION ISOLATION LEVEL must be called before any query
rollback and chain;
--= ROLLBACK
select current_setting('transaction_isolation') as isolation, current_setting('transaction_read_only') as read_only;
--: isolation text|read_only text
--> read committed|off
commit and chain;
--= COMMIT
show transaction_isolation;
--: transaction_isolation text
--> read committed
--= SHOW
end;
--= COMMIT
show transaction_isolation;
--: transaction_isolation text
--> read committed
--= SHOW
begin read only;
--= BEGIN
savepoint s;
--= SAVEPOINT
insert into t values (1);
--! 25006 cannot execute INSERT in a read-only transaction
rollback to s;
--= ROLLBACK
create table u (a int);
--! 25006 cannot execute CREATE TABLE in a read-only transaction
rollback to s;
--= ROLLBACK
select 1 as a into u;
--! 25006 cannot execute SELECT INTO in a read-only transaction
rollback to s;
--= ROLLBACK
drop table t;
--! 25006 cannot execute DROP TABLE in a read-only transaction
rollback to s;
--= ROLLBACK
set transaction read write;
--! 25001 cannot set transaction read-write mode inside a read-only transaction
abort;
--= ROLLBACK
begin;
--= BEGIN
savepoint s;
--= SAVEPOINT
set transaction read only;
--= SET
release s;
--= RELEASE
show transaction_read_only;
--: transaction_read_only text
--> off
--= SHOW
select 1;
--: ?column? int4
--> 1
set transaction deferrable;
--! 25001 SET TRANSACTION [NOT] DEFERRABLE must be called before any query
rollback;
--= ROLLBACK
set session characteristics as transaction isolation level serializable, read only;
--= SET
show transaction_isolation;
--: transaction_isolation text
--> serializable
--= SHOW
insert into t values (1);
--! 25006 cannot execute INSERT in a read-only transaction
begin read write;
--= BEGIN
insert into t values (20);
--= INSERT 0 1
commit;
--= COMMIT
reset all;
--= RESET
reset transaction_isolation;
--! 0A000 parameter "transaction_isolation" cannot be reset
begin;
--= BEGIN
select now() = transaction_timestamp() as same, statement_timestamp() >= now() as later;
--: same bool|later bool
--> t|t
commit;
--= COMMIT
