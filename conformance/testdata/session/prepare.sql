--@@ details
create table t (a int, b text);
--= CREATE TABLE
prepare put (int) as insert into t values ($1, $2) returning a;
--= PREPARE
execute put (1, 'one');
--: a int4
--> 1
--= INSERT 0 1
execute put (1 + 1.4, upper('two'));
--: a int4
--> 2
--= INSERT 0 1
execute put (1);
--! 42601 wrong number of parameters for prepared statement "put"
--! detail: Expected 2 parameters but got 1.
execute put (true, 'x');
--! 42804 parameter $1 of type boolean cannot be coerced to the expected type integer
--! position: 14
--! hint: You will need to rewrite or cast the expression.
execute put ('x', 'x');
--! 22P02 invalid input syntax for type integer: "x"
--! position: 14
execute put ((select 1), 'x');
--! 0A000 cannot use subquery in EXECUTE parameter
--! position: 14
prepare put as select 1;
--! 42P05 prepared statement "put" already exists
prepare broken as select nothing from t;
--! 42703 column "nothing" does not exist
--! position: 26
prepare untyped as select $2::int;
--! 42P18 could not determine data type of parameter $1
prepare everything as select * from t order by a;
--= PREPARE
prepare first_column as select a from t order by a;
--= PREPARE
execute everything;
--: a int4|b text
--> 1|one
--> 2|TWO
-- A plan follows the catalog and the search path, but may not change its result.
drop table t;
--= DROP TABLE
execute first_column;
--! 42P01 relation "t" does not exist
--! position: 39
create table t (a int, b text, c int);
--= CREATE TABLE
insert into t values (3);
--= INSERT 0 1
execute first_column;
--: a int4
--> 3
execute everything;
--! 0A000 cached plan must not change result type
create schema other;
--= CREATE SCHEMA
create table other.t as select 4 as a;
--= SELECT 1
set search_path = other, public;
--= SET
execute first_column;
--: a int4
--> 4
reset search_path;
--= RESET
execute first_column;
--: a int4
--> 3
-- Preparing is not undone.
begin;
--= BEGIN
prepare kept as select 1 as one;
--= PREPARE
rollback;
--= ROLLBACK
execute kept;
--: one int4
--> 1
deallocate kept;
--= DEALLOCATE
execute kept;
--! 26000 prepared statement "kept" does not exist
deallocate kept;
--! 26000 prepared statement "kept" does not exist
deallocate all;
--= DEALLOCATE ALL
execute put (1, 'one');
--! 26000 prepared statement "put" does not exist
-- Utility statements that take parameters.
--@ params 5
create table made as select $1::int as a;
--$ int4
--= SELECT 1
select * from made;
--: a int4
--> 5
begin;
--= BEGIN
--@ params 3
declare c cursor for select a from generate_series(1, $1::int) a;
--$ int4
--= DECLARE CURSOR
fetch all c;
--: a int4
--> 1
--> 2
--> 3
--= FETCH 3
commit;
--= COMMIT
explain (timing) select 1;
--! 22023 EXPLAIN option TIMING requires ANALYZE
explain (nothing) select 1;
--! 42601 unrecognized EXPLAIN option "nothing"
--! position: 10
explain (format html) select 1;
--! 22023 unrecognized value for EXPLAIN option "format": "html"
--! position: 10
explain (costs maybe) select 1;
--! 42601 costs requires a Boolean value
explain select nothing;
--! 42703 column "nothing" does not exist
--! position: 16
