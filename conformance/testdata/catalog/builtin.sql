-- The built-in catalogs and types, and the names that stand for their OIDs.
select pg_typeof(1)::text, pg_typeof('a')::text, pg_typeof(null::varchar(3)[])::text, pg_typeof(now())::text, pg_typeof(1.5) = 'numeric'::regtype;
select format_type(1043, 14), format_type(1042, -1), format_type(1042, null), format_type(1700, 655366), format_type(1015, 7), format_type(0, -1), format_type(999999, null), format_type(null, 1);
select 'double precision'::regtype::oid, 'int[]'::regtype::oid, 'pg_class'::regclass::oid, 'information_schema.tables'::regclass::text, 'array_in'::regproc::oid, 'lower(text)'::regprocedure::oid, 'pg_catalog'::regnamespace::oid, 'postgres'::regrole::oid;
select 'nope'::regtype;
select 'lower()'::regprocedure;
select 'abs'::regproc;
select 'nope'::regnamespace;
select to_regclass('nope') is null, to_regtype('nope') is null, to_regtype('int8')::text, to_regnamespace('public')::oid;
select oid, typname, typlen, typtype, typcategory, typelem, typarray, typinput::text from pg_type where typname in ('int4', '_text', 'name', 'jsonb', 'int2vector') order by 1;
select t.typname from pg_type t join pg_proc p on p.oid = t.typreceive where p.proname = 'array_recv' and t.typelem = 23;
select attname, atttypid, attnotnull from pg_attribute where attrelid = 2615 and attnum > 0 order by attnum;
select tableoid, oid, nspname, nspacl::text from pg_namespace where nspname in ('pg_catalog', 'public') order by 2;
select '1 2 3'::int2vector::text, ('1 2 3'::int2vector)[0], array_lower('1 2'::int2vector, 1), 2 = any ('1 2'::int2vector), '4 5'::int2vector::int2[]::text;
select typname[0], typname[63], typname[64] from pg_type where oid = 1007;
select acldefault('r', 10)::text, acldefault('f', 10)::text;
select name, setting, unit, vartype from pg_settings where name in ('max_index_keys', 'statement_timeout') order by 1;
select utc_offset, is_dst from pg_timezone_names where name = 'Asia/Tokyo';
select state, query from pg_stat_activity where pid = pg_backend_pid();
select pg_cancel_backend(2000000000), pg_is_in_recovery(), pg_encoding_to_char(6), pg_char_to_encoding('utf-8');
select word, catcode from pg_get_keywords() where word in ('select', 'abort') order by 1;
select * from pg_options_to_table('{a=1,b}');
select count(*) from pg_trigger;
drop table pg_class;
truncate pg_class;
alter table pg_class add column a int;
create table pg_catalog.t (a int);
--@ spec
delete from pg_class;
--! 42501
--@ spec
update information_schema.tables set table_name = 'x';
--! 42501

-- Views and tables may be made from them.
create view mine as select relname from pg_class where relnamespace = 'public'::regnamespace;
create table copied as select relname from mine;
--@ restart
select * from mine union all select * from copied order by 1;

-- The steps in which pg_dump restores the indexes of a partitioned table.
create table p (a int not null, b text) partition by list (a);
create table p1 (a int not null, b text);
alter table only p attach partition p1 for values in (1);
alter table only p add constraint p_key primary key (a);
alter table only p1 add constraint first_key primary key (a);
create index p_b on only p (lower(b));
create index first_b on p1 (lower(b));
alter index p_key attach partition first_key;
alter index p_b attach partition first_b;
select inhrelid::regclass::text, inhparent::regclass::text from pg_inherits order by 1;
insert into p values (1, 'a'), (1, 'b');
