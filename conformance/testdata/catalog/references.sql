create table t (a int default 1);
--= CREATE TABLE

create domain df as int;
--= CREATE DOMAIN

create type e as enum ('a', 'b');
--= CREATE TYPE

alter type e add value 'z' before 'b';
--= ALTER TYPE

select enumlabel, enumsortorder from pg_enum order by 2;
--: enumlabel name|enumsortorder float4
--> a|1
--> z|1.5
--> b|2

select typinput, typoutput, typreceive, typsend, typanalyze, typsubscript from pg_type where typname in ('e', '_e', 't', 'df') order by typname;
--: typinput 24|typoutput 24|typreceive 24|typsend 24|typanalyze 24|typsubscript 24
--> array_in|array_out|array_recv|array_send|array_typanalyze|array_subscript_handler
--> domain_in|int4out|domain_recv|int4send|-|-
--> enum_in|enum_out|enum_recv|enum_send|-|-
--> record_in|record_out|record_recv|record_send|-|-

select 'enum_recv'::regproc, 3532::regproc;
--: regproc 24|regproc 24
--> enum_recv|enum_recv

select amname, amhandler from pg_am order by 1;
--: amname name|amhandler 24
--> brin|brinhandler
--> btree|bthandler
--> gin|ginhandler
--> gist|gisthandler
--> hash|hashhandler
--> heap|heap_tableam_handler
--> spgist|spghandler

select lanname, lanvalidator::regproc, lanplcallfoid from pg_language where lanname in ('sql', 'internal');
--: lanname name|lanvalidator 24|lanplcallfoid oid
--> internal|fmgr_internal_validator|0
--> sql|fmgr_sql_validator|0

select oprcode, oprrest, oprjoin, oprcom, oprnegate from pg_operator where oid = 96;
--: oprcode 24|oprrest 24|oprjoin 24|oprcom oid|oprnegate oid
--> int4eq|eqsel|eqjoinsel|96|518

select castsource::regtype, casttarget::regtype, castfunc::regprocedure, castcontext, castmethod, oid from pg_cast where castsource in (23, 1043) and casttarget in (20, 25, 26, 1043, 1700) order by 1, 2;
--: castsource 2206|casttarget 2206|castfunc 2202|castcontext char|castmethod char|oid oid
--> integer|bigint|int8(integer)|i|f|10010
--> integer|oid|-|i|b|10039
--> integer|numeric|"numeric"(integer)|i|f|10014
--> character varying|text|-|i|b|10129
--> character varying|character varying|"varchar"(character varying,integer,boolean)|i|f|10205

select enumlabel from pg_enum order by oid;
--: enumlabel name
--> a
--> b
--> z

-- No column that names a function points to one that pg_proc lacks.
select count(*) from (
    select unnest(array[typinput, typoutput, typreceive, typsend, typmodin, typmodout, typanalyze, typsubscript]) from pg_type
    union all select unnest(array[oprcode, oprrest, oprjoin]) from pg_operator
    union all select castfunc::regproc from pg_cast
    union all select amhandler from pg_am
  ) named(f) where f::oid <> 0 and f::oid not in (select oid from pg_proc);
--: count int8
--> 0

-- OIDs outlast changes to other objects.
create type later as enum ('x');
--= CREATE TYPE

create table u (a int default 2);
--= CREATE TABLE

create view ids as select oid from pg_enum where enumlabel = 'x' union all select oid from pg_attrdef where adrelid = 'u'::regclass;
--= CREATE VIEW

create table before as table ids;
--= SELECT 2

drop type e;
--= DROP TYPE

drop table t;
--= DROP TABLE

alter type later add value 'w' before 'x';
--= ALTER TYPE

--@ restart
select count(*) from ids join before using (oid);
--: count int8
--> 2

analyze pg_class;
--= ANALYZE

analyze pg_class (relname);
--= ANALYZE

analyze pg_tables;
--= ANALYZE

vacuum analyze pg_catalog.pg_attribute;
--= VACUUM

vacuum information_schema.sql_features;
--= VACUUM

vacuum (full nope) u;
--! 42601 full requires a Boolean value

vacuum (only_database_stats) u;
--! 0A000 ONLY_DATABASE_STATS cannot be specified with a list of tables

vacuum (only_database_stats);
--= VACUUM

select 'nonesuch.f'::regproc;
--! 42883 function "nonesuch.f" does not exist

select 'nonesuch.f(int)'::regprocedure;
--! 42883 function "nonesuch.f(int)" does not exist

select to_regproc('nonesuch.f'), to_regprocedure('nonesuch.f(int)'), to_regtype('nonesuch.t');
--: to_regproc 24|to_regprocedure 2202|to_regtype 2206
--> NULL|NULL|NULL
