--@@ details
create table t (a int not null, b varchar(3) default 'x', c numeric(5, 2) default 1 + 1, d int null) with (fillfactor = 100);
--= CREATE TABLE
insert into t (a) values (1);
--= INSERT 0 1
insert into t (b) values ('y');
--! 23502 null value in column "a" of relation "t" violates not-null constraint
--! detail: Failing row contains (null, y, 2.00, null).
select * from t;
--: a int4|b varchar|c numeric|d int4
--> 1|x|2.00|NULL
create table t (a int);
--! 42P07 relation "t" already exists
create table if not exists t (other nothing);
--= CREATE TABLE
create table bare ();
--= CREATE TABLE
insert into bare default values;
--= INSERT 0 1
select count(*) from bare;
--: count int8
--> 1
create table bad (a int, a text);
--! 42701 column "a" specified more than once
create table bad (ctid int);
--! 42701 column name "ctid" conflicts with a system column name
create table bad (a nothing);
--! 42704 type "nothing" does not exist
--! position: 21
create table bad (a record);
--! 42P16 column "a" has pseudo-type record
create table bad (a unknown);
--! 42P16 column "a" has pseudo-type unknown
create table bad (a setof int);
--! 42P16 column "a" cannot be declared SETOF
create table bad (a int null not null);
--! 42601 conflicting NULL/NOT NULL declarations for column "a" of table "bad"
--! position: 30
create table bad (a int default 1 default 2);
--! 42601 multiple default values specified for column "a" of table "bad"
--! position: 35
create table bad (a int default 'x');
--! 22P02 invalid input syntax for type integer: "x"
--! position: 33
create table bad (a int default true);
--! 42804 column "a" is of type integer but default expression is of type boolean
--! hint: You will need to rewrite or cast the expression.
create table bad (a int, b int default a);
--! 0A000 cannot use column reference in DEFAULT expression
--! position: 40
create table bad (a int default (select 1));
--! 0A000 cannot use subquery in DEFAULT expression
--! position: 33
create table bad (a int collate "default");
--! 42804 collations are not supported by type integer
--! position: 25
create table bad (a int) on commit drop;
--! 42P16 ON COMMIT can only be used on temporary tables
create table bad (a int) with (nothing = 1);
--! 22023 unrecognized parameter "nothing"
create table bad (a int) using nothing;
--! 42704 access method "nothing" does not exist
create table bad (a int) with (oids = true);
--! 0A000 tables declared WITH OIDS are not supported
create table bad (a int) tablespace nowhere;
--! 42704 tablespace "nowhere" does not exist
create table nowhere.bad (a int);
--! 3F000 schema "nowhere" does not exist
--! position: 14
create table pg_catalog.bad (a int);
--! 42501 permission denied to create "pg_catalog.bad"
--! detail: System catalog modifications are currently disallowed.
create table elsewhere.public.bad (a int);
--! 0A000 cross-database references are not implemented: "elsewhere.public.bad"
--! position: 14
select * from bad;
--! 42P01 relation "bad" does not exist
--! position: 15
-- From a query.
create table copied (x) as select a, b, c, 'text' as d, null as e from t;
--= SELECT 1
select * from copied;
--: x int4|b varchar|c numeric|d text|e text
--> 1|x|2.00|text|NULL
insert into copied (b) values ('long');
--! 22001 value too long for type character varying(3)
create table copied as select 1;
--! 42P07 relation "copied" already exists
create table if not exists copied as select 1;
--= CREATE TABLE AS
create table shape as select * from t with no data;
--= CREATE TABLE AS
select * from shape;
--: a int4|b varchar|c numeric|d int4
select a into gathered from t union all select 2;
--= SELECT 2
select * from gathered order by a;
--: a int4
--> 1
--> 2
create table listed as values (1, 'a'), (2, 'b');
--= SELECT 2
select * from listed;
--: column1 int4|column2 text
--> 1|a
--> 2|b
create table bad (x, y) as select 1;
--! 42601 too many column names were specified
create table bad as select 1, 2;
--! 42701 column "?column?" specified more than once
create table bad as select row(1, 2);
--! 42P16 column "row" has pseudo-type record
create table bad as select 1 / (a - 1) from t;
--! 22012 division by zero
select * from bad;
--! 42P01 relation "bad" does not exist
--! position: 15
--@ restart
insert into t (a) values (2);
--= INSERT 0 1
select * from t order by a;
--: a int4|b varchar|c numeric|d int4
--> 1|x|2.00|NULL
--> 2|x|2.00|NULL
