--@@ details
create table t (a int, b varchar(5));
--= CREATE TABLE
insert into t values (1, 'one'), (2, 'two');
--= INSERT 0 2
create view v (x) as select * from t where a > 1;
--= CREATE VIEW
select * from v;
--: x int4|b varchar
--> 2|two
create view v as select 1;
--! 42P07 relation "v" already exists
create view w as select x + 1 as y from v;
--= CREATE VIEW
create view both_of_them as select * from t, w;
--= CREATE VIEW
create view bad (a, b) as select 1;
--! 42601 CREATE VIEW specifies more column names than columns
create view bad as select 1 as a, 2 as a;
--! 42701 column "a" specified more than once
create view bad as select 1 into other;
--! 0A000 views must not contain SELECT INTO
create view bad as select $1;
--! 42P02 there is no parameter $1
--! position: 27
create unlogged view bad as select 1;
--! 42601 views cannot be unlogged because they do not have storage
create or replace view t as select 1;
--! 42809 "t" is not a view
create or replace view v as select a as x from t;
--! 42P16 cannot drop columns from view
create or replace view v as select a, b from t;
--! 42P16 cannot change name of view column "x" to "a"
--! hint: Use ALTER VIEW ... RENAME COLUMN ... to change name of view column instead.
create or replace view v as select a as x, b::text from t;
--! 42P16 cannot change data type of view column "b" from character varying(5) to text
create or replace view v as select a as x, b, a * 2 as twice from t;
--= CREATE VIEW
select * from w order by y;
--: y int4
--> 2
--> 3
create view one as select 1 as a;
--= CREATE VIEW
create view two as select * from one;
--= CREATE VIEW
create or replace view one as select * from two;
--= CREATE VIEW
select * from one;
--! 42P17 infinite recursion detected in rules for relation "one"
drop view one;
--! 2BP01 cannot drop view one because other objects depend on it
--! detail: view two depends on view one
--! hint: Use DROP ... CASCADE to drop the dependent objects too.
drop view one cascade;
--= DROP VIEW
create recursive view counted (n) as select 1 union all select n + 1 from counted where n < 3;
--= CREATE VIEW
select * from counted;
--: n int4
--> 1
--> 2
--> 3
--@ restart
select * from both_of_them order by a, y;
--: a int4|b varchar|y int4
--> 1|one|2
--> 1|one|3
--> 2|two|2
--> 2|two|3
drop table t;
--! 2BP01 cannot drop table t because other objects depend on it
--! detail: view v depends on table t\nview w depends on view v\nview both_of_them depends on table t
--! hint: Use DROP ... CASCADE to drop the dependent objects too.
drop view v;
--! 2BP01 cannot drop view v because other objects depend on it
--! detail: view w depends on view v\nview both_of_them depends on view w
--! hint: Use DROP ... CASCADE to drop the dependent objects too.
drop view v, w;
--! 2BP01 cannot drop desired object(s) because other objects depend on them
--! detail: view both_of_them depends on view w
--! hint: Use DROP ... CASCADE to drop the dependent objects too.
drop table v;
--! 42809 "v" is not a table
--! hint: Use DROP VIEW to remove a view.
drop view t;
--! 42809 "t" is not a view
--! hint: Use DROP TABLE to remove a table.
drop table nothing;
--! 42P01 table "nothing" does not exist
drop view nowhere.nothing;
--! 3F000 schema "nowhere" does not exist
drop table if exists nothing, nowhere.nothing;
--= DROP TABLE
drop table a.b.c.d;
--! 42601 improper relation name (too many dotted names): a.b.c.d
drop view w, both_of_them, w;
--= DROP VIEW
drop table t cascade;
--= DROP TABLE
select * from v;
--! 42P01 relation "v" does not exist
--! position: 15
