create table t (a int, b int, c text, p point);
--= CREATE TABLE
create view v as select 1 as a, 2 as b;
--= CREATE VIEW
create schema other;
--= CREATE SCHEMA
create statistics s1 on b, a from t;
--= CREATE STATISTICS
create statistics s2 (mcv, ndistinct) on a, (a + b), lower(c) from t;
--= CREATE STATISTICS
create statistics other.s3 on (a * 2) from t;
--= CREATE STATISTICS
create statistics on a, c from t;
--= CREATE STATISTICS
create statistics on a, c from t;
--= CREATE STATISTICS
create statistics if not exists s1 on a, b from t;
--= CREATE STATISTICS
create statistics s1 on a, b from t;
--! 42710 statistics object "s1" already exists
create statistics bad on a from t;
--! 42P17 extended statistics require at least 2 columns
create statistics bad on (a) from t;
--! 42P17 extended statistics require at least 2 columns
create statistics bad (mcv) on (a + 1) from t;
--! 0A000 when building statistics on a single expression, statistics kinds may not be specified
create statistics bad on a, a from t;
--! 42701 duplicate column name in statistics definition
create statistics bad on (a + 1), (a + 1) from t;
--! 42701 duplicate expression in statistics definition
create statistics bad on a, nonesuch from t;
--! 42703 column "nonesuch" does not exist
create statistics bad on a, ctid from t;
--! 0A000 statistics creation on system columns is not supported
create statistics bad on a, p from t;
--! 0A000 column "p" cannot be used in statistics because its type point has no default btree operator class
create statistics bad (nonesuch) on a, b from t;
--! 42601 unrecognized statistics kind "nonesuch"
create statistics bad on a, b from v;
--! 42809 cannot define statistics for relation "v"
create statistics bad on a, b from t, v;
--! 0A000 only a single relation is allowed in CREATE STATISTICS
create statistics bad on a, b from (table t) s;
--! 0A000 CREATE STATISTICS only supports relation names in the FROM clause
create statistics bad on a, b, c, (a + 1), (a + 2), (a + 3), (a + 4), (a + 5), (a + 6) from t;
--! 54011 cannot have more than 8 columns in statistics
create statistics bad on a, b from nonesuch;
--! 42P01 relation "nonesuch" does not exist
create statistics bad on a, b from pg_class;
--! 42501 permission denied: "pg_class" is a system catalog
alter statistics s1 set statistics 50;
--= ALTER STATISTICS
alter statistics s2 set statistics 20000;
--= ALTER STATISTICS
alter statistics s2 set statistics -2;
--! 22023 statistics target -2 is too low
alter statistics if exists nonesuch set statistics 1;
--= ALTER STATISTICS
alter statistics nonesuch set statistics 1;
--! 42704 statistics object "nonesuch" does not exist
alter statistics s2 rename to s1;
--! 42710 statistics object "s1" already exists in schema "public"
alter statistics s2 rename to second;
--= ALTER STATISTICS
alter statistics second set schema other;
--= ALTER STATISTICS
comment on statistics s1 is 'a and b';
--= COMMENT
comment on statistics nonesuch is 'x';
--! 42704 statistics object "nonesuch" does not exist
alter table t rename b to bee;
--= ALTER TABLE
--@ restart
select stxname, stxnamespace::regnamespace, stxkeys, stxkind, stxstattarget, pg_get_expr(stxexprs, stxrelid),
  pg_get_statisticsobjdef(oid), pg_get_statisticsobjdef_columns(oid), pg_get_statisticsobjdef_expressions(oid),
  pg_statistics_obj_is_visible(oid), obj_description(oid, 'pg_statistic_ext') from pg_statistic_ext;
--: stxname name|stxnamespace 4089|stxkeys 22|stxkind _char|stxstattarget int2|pg_get_expr text|pg_get_statisticsobjdef text|pg_get_statisticsobjdef_columns text|pg_get_statisticsobjdef_expressions _text|pg_statistics_obj_is_visible bool|obj_description text
--> s3|other||{e}|NULL|(a * 2)|CREATE STATISTICS other.s3 ON (a * 2) FROM t|(a * 2)|{"(a * 2)"}|f|NULL
--> t_a_c_stat|public|1 3|{d,f,m}|NULL|NULL|CREATE STATISTICS public.t_a_c_stat ON a, c FROM t|a, c|NULL|t|NULL
--> t_a_c_stat1|public|1 3|{d,f,m}|NULL|NULL|CREATE STATISTICS public.t_a_c_stat1 ON a, c FROM t|a, c|NULL|t|NULL
--> s1|public|1 2|{d,f,m}|50|NULL|CREATE STATISTICS public.s1 ON a, bee FROM t|a, bee|NULL|t|a and b
--> second|other|1|{d,m,e}|10000|(a + bee), lower(c)|CREATE STATISTICS other.second (ndistinct, mcv) ON a, (a + bee), lower(c) FROM t|a, (a + bee), lower(c)|{"(a + bee)",lower(c)}|f|NULL
alter statistics s1 set statistics default;
--= ALTER STATISTICS
alter table t alter a type bigint;
--= ALTER TABLE
create table copied (like t including statistics);
--= CREATE TABLE
select stxname, stxstattarget, pg_get_statisticsobjdef_columns(oid) from pg_statistic_ext where stxrelid = 'copied'::regclass;
--: stxname name|stxstattarget int2|pg_get_statisticsobjdef_columns text
--> copied_a_bee_stat|NULL|a, bee
--> copied_a_expr_expr_stat|NULL|a, (a + bee), lower(c)
--> copied_expr_stat|NULL|(a * 2)
--> copied_a_c_stat|NULL|a, c
--> copied_a_c_stat1|NULL|a, c
drop table copied;
--= DROP TABLE
drop statistics t_a_c_stat1, t_a_c_stat;
--= DROP STATISTICS
drop statistics nonesuch;
--! 42704 statistics object "nonesuch" does not exist
drop statistics if exists nonesuch;
--= DROP STATISTICS
drop schema other;
--! 2BP01 cannot drop schema other because other objects depend on it
alter table t drop bee;
--= ALTER TABLE
select stxname from pg_statistic_ext;
--: stxname name
--> s3
drop table t cascade;
--= DROP TABLE
select count(*) from pg_statistic_ext;
--: count int8
--> 0
