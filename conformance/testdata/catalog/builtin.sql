-- The built-in catalogs and types, and the names that stand for their OIDs.
select pg_typeof(1)::text, pg_typeof('a')::text, pg_typeof(null::varchar(3)[])::text, pg_typeof(now())::text, pg_typeof(1.5) = 'numeric'::regtype;
--: pg_typeof text|pg_typeof text|pg_typeof text|pg_typeof text|?column? bool
--> integer|unknown|character varying[]|timestamp with time zone|t
select format_type(1043, 14), format_type(1042, -1), format_type(1042, null), format_type(1700, 655366), format_type(1015, 7), format_type(0, -1), format_type(999999, null), format_type(null, 1);
--: format_type text|format_type text|format_type text|format_type text|format_type text|format_type text|format_type text|format_type text
--> character varying(10)|bpchar|character|numeric(10,2)|character varying(3)[]|-|???|NULL
select 'double precision'::regtype::oid, 'int[]'::regtype::oid, 'pg_class'::regclass::oid, 'information_schema.tables'::regclass::text, 'array_in'::regproc::oid, 'lower(text)'::regprocedure::oid, 'pg_catalog'::regnamespace::oid, 'postgres'::regrole::oid;
--: oid oid|oid oid|oid oid|text text|oid oid|oid oid|oid oid|oid oid
--> 701|1007|1259|information_schema.tables|750|870|11|10
select 'nope'::regtype;
--! 42704 type "nope" does not exist
select 'lower()'::regprocedure;
--! 42883 function "lower()" does not exist
select 'abs'::regproc;
--! 42725 more than one function named "abs"
select 'nope'::regnamespace;
--! 3F000 schema "nope" does not exist
select to_regclass('nope') is null, to_regtype('nope') is null, to_regtype('int8')::text, to_regnamespace('public')::oid;
--: ?column? bool|?column? bool|to_regtype text|to_regnamespace oid
--> t|t|bigint|2200
select oid, typname, typlen, typtype, typcategory, typelem, typarray, typinput::text from pg_type where typname in ('int4', '_text', 'name', 'jsonb', 'int2vector') order by 1;
--: oid oid|typname name|typlen int2|typtype char|typcategory char|typelem oid|typarray oid|typinput text
--> 19|name|64|b|S|18|1003|namein
--> 22|int2vector|-1|b|A|21|1006|int2vectorin
--> 23|int4|4|b|N|0|1007|int4in
--> 1009|_text|-1|b|A|25|0|array_in
--> 3802|jsonb|-1|b|U|0|3807|jsonb_in
select t.typname from pg_type t join pg_proc p on p.oid = t.typreceive where p.proname = 'array_recv' and t.typelem = 23;
--: typname name
--> _int4
select attname, atttypid, attnotnull from pg_attribute where attrelid = 2615 and attnum > 0 order by attnum;
--: attname name|atttypid oid|attnotnull bool
--> oid|26|t
--> nspname|19|t
--> nspowner|26|t
--> nspacl|1034|f
select tableoid, oid, nspname, nspacl::text from pg_namespace where nspname in ('pg_catalog', 'public') order by 2;
--: tableoid oid|oid oid|nspname name|nspacl text
--> 2615|11|pg_catalog|{postgres=UC/postgres,=U/postgres}
--> 2615|2200|public|{pg_database_owner=UC/pg_database_owner,=U/pg_database_owner}
select '1 2 3'::int2vector::text, ('1 2 3'::int2vector)[0], array_lower('1 2'::int2vector, 1), 2 = any ('1 2'::int2vector), '4 5'::int2vector::int2[]::text;
--: text text|int2vector int2|array_lower int4|?column? bool|text text
--> 1 2 3|1|0|t|[0:1]={4,5}
select typname[0], typname[63], typname[64] from pg_type where oid = 1007;
--: typname char|typname char|typname char
--> _||NULL
select acldefault('r', 10)::text, acldefault('f', 10)::text;
--: acldefault text|acldefault text
--> {postgres=arwdDxtm/postgres}|{=X/postgres,postgres=X/postgres}
select name, setting, unit, vartype from pg_settings where name in ('max_index_keys', 'statement_timeout') order by 1;
--: name text|setting text|unit text|vartype text
--> max_index_keys|32|NULL|integer
--> statement_timeout|0|ms|integer
select utc_offset, is_dst from pg_timezone_names where name = 'Asia/Tokyo';
--: utc_offset interval|is_dst bool
--> 09:00:00|f
select state, query from pg_stat_activity where pid = pg_backend_pid();
--: state text|query text
--> active|select state, query from pg_stat_activity where pid = pg_backend_pid();
select pg_cancel_backend(2000000000), pg_is_in_recovery(), pg_encoding_to_char(6), pg_char_to_encoding('utf-8');
--: pg_cancel_backend bool|pg_is_in_recovery bool|pg_encoding_to_char name|pg_char_to_encoding int4
--> f|f|UTF8|6
select word, catcode from pg_get_keywords() where word in ('select', 'abort') order by 1;
--: word text|catcode char
--> abort|U
--> select|R
select * from pg_options_to_table('{a=1,b}');
--: option_name text|option_value text
--> a|1
--> b|NULL
select count(*) from pg_trigger;
--: count int8
--> 0
drop table pg_class;
--! 42501 permission denied: "pg_class" is a system catalog
truncate pg_class;
--! 42501 permission denied: "pg_class" is a system catalog
alter table pg_class add column a int;
--! 42501 permission denied: "pg_class" is a system catalog
create table pg_catalog.t (a int);
--! 42501 permission denied to create "pg_catalog.t"
--@ spec
delete from pg_class;
--! 42501
--@ spec
update information_schema.tables set table_name = 'x';
--! 42501

-- Views and tables may be made from them.
create view mine as select relname from pg_class where relkind = 'v' and relnamespace = 'public'::regnamespace;
--= CREATE VIEW
create table copied as select relname from mine;
--= SELECT 1
--@ restart
select * from mine union all select * from copied order by 1;
--: relname name
--> mine
--> mine

-- The steps in which pg_dump restores the indexes of a partitioned table.
create table p (a int not null, b text) partition by list (a);
--= CREATE TABLE
create table p1 (a int not null, b text);
--= CREATE TABLE
alter table only p attach partition p1 for values in (1);
--= ALTER TABLE
alter table only p add constraint p_key primary key (a);
--= ALTER TABLE
alter table only p1 add constraint first_key primary key (a);
--= ALTER TABLE
create index p_b on only p (lower(b));
--= CREATE INDEX
create index first_b on p1 (lower(b));
--= CREATE INDEX
alter index p_key attach partition first_key;
--= ALTER INDEX
alter index p_b attach partition first_b;
--= ALTER INDEX
select inhrelid::regclass::text, inhparent::regclass::text from pg_inherits order by 1;
--: inhrelid text|inhparent text
--> first_b|p_b
--> first_key|p_key
--> p1|p
insert into p values (1, 'a'), (1, 'b');
--! 23505 duplicate key value violates unique constraint "first_key"
