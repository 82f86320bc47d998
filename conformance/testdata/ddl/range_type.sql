create type floatrange as range (subtype = float8, subtype_diff = float8mi);
--= CREATE TYPE
create type textrange as range (subtype = varchar(3), collation = "C");
--= CREATE TYPE
create type span as range (subtype = time, multirange_type_name = spans, subtype_opclass = time_ops);
--= CREATE TYPE
create type period as range (subtype = int4);
--= CREATE TYPE
select floatrange(1.5, 2), floatrange(1, null, '(]'), floatmultirange(floatrange(1, 2), floatrange(2, 3)), textrange('', 'a "b" c'), spans();
--: floatrange user-defined|floatrange user-defined|floatmultirange user-defined|textrange user-defined|spans user-defined
--> [1.5,2)|(1,)|{[1,3)}|["","a ""b"" c")|{}
select period(1, 2, '[]'), period(1, 2, '()') * '[0,5]', period_multirange('[1,2]', '[3,4]'), period(1, 2)::period_multirange;
--: period user-defined|?column? user-defined|period_multirange user-defined|period user-defined
--> [1,2]|(1,2)|{[1,2],[3,4]}|{[1,2)}
select spans(variadic array[span('10:00', null)]), spans(null::span), spans('{}');
--: spans user-defined|spans user-defined|spans user-defined
--> {[10:00:00,)}|NULL|{}
select lower(period(i, 9)), count(*) from generate_series(1, 2) i group by period(i, 9) order by 1;
--: lower int4|count int8
--> 1|1
--> 2|1
select period(1, 2) && int4range(1, 2);
--! 42883 operator does not exist: period && int4range
select floatrange(2, 1);
--! 22000 range lower bound must be less than or equal to range upper bound
select floatrange(1, 2, 3, 4);
--! 42883 function floatrange(integer, integer, integer, integer) does not exist
select pg_typeof(lower(textrange('a', 'b'))), pg_typeof(range_agg(span('10:00', '11:00'))), pg_typeof(multirange(period(1, 2)));
--: pg_typeof 2206|pg_typeof 2206|pg_typeof 2206
--> character varying|spans|period_multirange
-- Mistakes.
create type bad as range (subtype_diff = float8mi);
--! 42601 type attribute "subtype" is required
create type bad as range (subtype = nonesuch);
--! 42704 type "nonesuch" does not exist
create type bad as range (subtype = int4, subtype = int8);
--! 42601 conflicting or redundant options
create type bad as range (subtype = int4, other = 1);
--! 42601 type attribute "other" not recognized
create type bad as range (subtype = record);
--! 42804 range subtype cannot be record
create type bad as range (subtype = anyelement);
--! 42804 range subtype cannot be anyelement
--@ details
create type bad as range (subtype = json);
--! 42704 data type json has no default operator class for access method "btree"
--! hint: You must specify an operator class for the range type or define a default operator class for the subtype.
create type bad as range (subtype = int4, collation = "C");
--! 42809 range collation specified but subtype does not support collation
create type bad as range (subtype = int4, subtype_opclass = text_ops);
--! 42804 operator class "text_ops" does not accept data type integer
create type bad as range (subtype = int4, subtype_opclass = nonesuch);
--! 42704 operator class "nonesuch" does not exist for access method "btree"
create type bad as range (subtype = int4, subtype_diff = float8mi);
--! 42883 function float8mi(integer, integer) does not exist
create type bad as range (subtype = int4, subtype_diff = int4mi);
--! 42P17 range subtype diff function int4mi(integer, integer) must return type double precision
--@ details
create type bad as range (subtype = int4, canonical = int4range_canonical);
--! 42P17 cannot specify a canonical function without a pre-created shell type
--! hint: Create the type as a shell type, then create its canonicalization function, then do a full CREATE TYPE.
create type bad as range (subtype = int4, multirange_type_name = span);
--! 42710 type "span" already exists
create type span as range (subtype = int4);
--! 42710 type "span" already exists
create function changing(int4, int4) returns float8 language sql as 'select 1';
--= CREATE FUNCTION
create type bad as range (subtype = int4, subtype_diff = changing);
--! 42P17 range subtype diff function changing(integer, integer) must be immutable
create table takenmultirange ();
--= CREATE TABLE
--@ details
create type takenrange as range (subtype = int4);
--! 42710 type "takenmultirange" already exists
--! detail: Failed while creating a multirange type for type "takenrange".
--! hint: You can manually specify a multirange type name using the "multirange_type_name" attribute.
create function period(int4, int4) returns int language sql as 'select 1';
--! 42723 function "period" already exists with same argument types
-- Over users' types.
create type size as enum ('s', 'l');
--= CREATE TYPE
create type sizerange as range (subtype = size);
--= CREATE TYPE
create type pair as (a int, b text);
--= CREATE TYPE
create type pairrange as range (subtype = pair);
--= CREATE TYPE
create type listrange as range (subtype = int4[]);
--= CREATE TYPE
create function seconds(time, time) returns float8 language sql immutable as 'select extract(epoch from $1 - $2)';
--= CREATE FUNCTION
create schema other;
--= CREATE SCHEMA
create type timerange as range (subtype = time, subtype_diff = seconds, multirange_type_name = other.times);
--= CREATE TYPE
create table shirt (fits sizerange primary key, stock sizemultirange, prices floatrange[], pairs pairrange default pairrange(row(1, 'a'), null));
--= CREATE TABLE
insert into shirt values ('[s,l]', '{[s,s],[l,l]}', array[floatrange(1, 2)]);
--= INSERT 0 1
alter type size add value 'm' before 'l';
--= ALTER TYPE
alter type size rename value 's' to 'small';
--= ALTER TYPE
insert into shirt values (sizerange('m', 'l'), '{}', '{empty}', '["(1,a)","(1,b)")');
--= INSERT 0 1
create view fitting as select fits, period(1, 2) as p, times() as t from shirt where fits @> 'm'::size;
--= CREATE VIEW
--@ restart
select * from shirt order by 1;
--: fits user-defined|stock user-defined|prices user-defined|pairs user-defined
--> [small,l]|{[small,small],[l,l]}|{"[1,2)"}|["(1,a)",)
--> [m,l)|{}|{empty}|["(1,a)","(1,b)")
select * from fitting order by 1;
--: fits user-defined|p user-defined|t user-defined
--> [small,l]|[1,2)|{}
--> [m,l)|[1,2)|{}
select listrange('{1,2}', '{2}') @> '{1,5}'::int[], range_send(floatrange(1, 2));
--: ?column? bool|range_send bytea
--> t|\\x02000000083ff0000000000000000000084000000000000000
alter type pair add attribute c pairrange;
--! 42P16 composite type pair cannot be made a member of itself
-- The catalogs.
select rngtypid::regtype, rngsubtype::regtype, rngmultitypid::regtype, rngcollation, opcname, rngcanonical, rngsubdiff
  from pg_range join pg_opclass c on c.oid = rngsubopc where rngtypid >= 16384 order by rngtypid::regtype::text;
--: rngtypid 2206|rngsubtype 2206|rngmultitypid 2206|rngcollation oid|opcname name|rngcanonical 24|rngsubdiff 24
--> floatrange|double precision|floatmultirange|0|float8_ops|-|float8mi
--> listrange|integer[]|listmultirange|0|array_ops|-|-
--> pairrange|pair|pairmultirange|0|record_ops|-|-
--> period|integer|period_multirange|0|int4_ops|-|-
--> sizerange|size|sizemultirange|0|enum_ops|-|-
--> span|time without time zone|spans|0|time_ops|-|-
--> textrange|character varying|textmultirange|950|text_ops|-|-
--> timerange|time without time zone|other.times|0|time_ops|-|seconds
select typname, typtype, typcategory, typlen, typalign, typstorage, typarray::regtype, typinput, typsend, typanalyze, typcollation
  from pg_type where typname ~ '^_?(float|text)(multi)?range$|^period' order by 1;
--: typname name|typtype char|typcategory char|typlen int2|typalign char|typstorage char|typarray 2206|typinput 24|typsend 24|typanalyze 24|typcollation oid
--> _floatmultirange|b|A|-1|d|x|-|array_in|array_send|array_typanalyze|0
--> _floatrange|b|A|-1|d|x|-|array_in|array_send|array_typanalyze|0
--> _textmultirange|b|A|-1|i|x|-|array_in|array_send|array_typanalyze|0
--> _textrange|b|A|-1|i|x|-|array_in|array_send|array_typanalyze|0
--> floatmultirange|m|R|-1|d|x|floatmultirange[]|multirange_in|multirange_send|multirange_typanalyze|0
--> floatrange|r|R|-1|d|x|floatrange[]|range_in|range_send|range_typanalyze|0
--> period|r|R|-1|i|x|period[]|range_in|range_send|range_typanalyze|0
--> period_multirange|m|R|-1|i|x|period_multirange[]|multirange_in|multirange_send|multirange_typanalyze|0
--> textmultirange|m|R|-1|i|x|textmultirange[]|multirange_in|multirange_send|multirange_typanalyze|0
--> textrange|r|R|-1|i|x|textrange[]|range_in|range_send|range_typanalyze|0
select proname, pg_get_function_identity_arguments(oid), prorettype::regtype, proisstrict, provolatile, prosrc
  from pg_proc where proname in ('span', 'spans') order by 1, 2;
--: proname name|pg_get_function_identity_arguments text|prorettype 2206|proisstrict bool|provolatile char|prosrc text
--> span|time without time zone, time without time zone|span|f|i|range_constructor2
--> span|time without time zone, time without time zone, text|span|f|i|range_constructor3
--> spans||spans|t|i|multirange_constructor0
--> spans|VARIADIC span[]|spans|t|i|multirange_constructor2
--> spans|span|spans|t|i|multirange_constructor1
select castsource::regtype, casttarget::regtype, castcontext from pg_cast where castsource = 'span'::regtype;
--: castsource 2206|casttarget 2206|castcontext char
--> span|spans|e
select classid::regclass, refobjid::regtype, deptype, count(*) from pg_depend
  where refclassid = 'pg_type'::regclass and refobjid in ('span'::regtype, 'spans'::regtype) and deptype = 'i' and classid <> 'pg_cast'::regclass
  group by 1, 2, 3 order by 1, refobjid::regtype::text, 3;
--: classid 2205|refobjid 2206|deptype char|count int8
--> pg_type|span|i|2
--> pg_type|spans|i|1
--> pg_proc|span|i|2
--> pg_proc|spans|i|3
comment on type span is 'of a day';
--= COMMENT
select obj_description('span'::regtype);
--: obj_description text
--> of a day
-- Renames and drops.
alter type floatrange rename to reals;
--= ALTER TYPE
alter type sizemultirange rename to sizes;
--= ALTER TYPE
alter type sizerange set schema other;
--= ALTER TYPE
select pg_typeof(prices), pg_typeof(multirange(prices[1])), pg_typeof(multirange(fits)), pg_typeof(range_merge(stock)) from shirt limit 1;
--: pg_typeof 2206|pg_typeof 2206|pg_typeof 2206|pg_typeof 2206
--> reals[]|floatmultirange|sizes|other.sizerange
drop function span(time, time);
--! 2BP01 cannot drop function span(time without time zone,time without time zone) because type span requires it
--@ details
drop type spans;
--! 2BP01 cannot drop type spans because type span requires it
--! hint: You can drop type span instead.
drop type span;
--= DROP TYPE
select 'spans'::regtype;
--! 42704 type "spans" does not exist
drop type period;
--! 2BP01 cannot drop type period because other objects depend on it
--@ details
drop function seconds;
--! 2BP01 cannot drop function seconds(time without time zone,time without time zone) because other objects depend on it
--! detail: type timerange depends on function seconds(time without time zone,time without time zone)\nview fitting depends on function times()
--! hint: Use DROP ... CASCADE to drop the dependent objects too.
drop view fitting;
--= DROP VIEW
drop type size;
--! 2BP01 cannot drop type size because other objects depend on it
drop type size cascade;
--= DROP TYPE
create schema first;
--= CREATE SCHEMA
create type first.moved as range (subtype = int4);
--= CREATE TYPE
alter type first.moved set schema public;
--= ALTER TYPE
drop schema first;
--! 2BP01 cannot drop schema first because other objects depend on it
drop schema first cascade;
--= DROP SCHEMA
drop schema other;
--! 2BP01 cannot drop schema other because other objects depend on it
drop schema other cascade;
--= DROP SCHEMA
select * from shirt order by 1;
--: prices user-defined|pairs user-defined
--> {empty}|["(1,a)","(1,b)")
--> {"[1,2)"}|["(1,a)",)
select rngtypid::regtype::text from pg_range where rngtypid >= 16384 order by 1;
--: rngtypid text
--> listrange
--> pairrange
--> period
--> reals
--> textrange
--@ details
create function first_of(anyelement) returns anyrange language sql as 'select null';
--! 42P13 cannot determine result data type
--! detail: A result of type anyrange requires at least one input of type anyrange or anymultirange.
--@ details
create function first_of(anyrange) returns anycompatible language sql as 'select null';
--! 42P13 cannot determine result data type
--! detail: A result of type anycompatible requires at least one input of type anycompatible, anycompatiblearray, anycompatiblenonarray, anycompatiblerange, or anycompatiblemultirange.
