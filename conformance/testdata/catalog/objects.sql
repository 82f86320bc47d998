-- The catalogs describe tables, indexes, constraints, types and functions as PostgreSQL's do.
create schema shop;
create type shop.mood as enum ('sad', 'ok');
create type shop.pair as (a int, b text);
create table shop.item (id serial primary key, name varchar(20) not null default 'none', price numeric(10,2) check (price > 0 and price < 1000), code char(3), tags text[], made timestamptz default current_timestamp, mood shop.mood default 'ok', gone int, unique (name, code));
alter table shop.item drop column gone;
create table shop.line (id bigint generated always as identity (start 100), item_id int references shop.item on delete cascade, qty int default 7, twice int generated always as (qty * 2) stored, note text check (note in ('a', 'b')), day date default '2024-01-15', span interval day to second(3));
create index line_item on shop.line (item_id desc, lower(note), (qty + 1)) include (day) where qty > 0;
create view shop.cheap as select * from shop.item where price < 5 with check option;
create view shop.named (n, total) as select i.name, sum(l.qty) from shop.item i join shop.line l on l.item_id = i.id group by 1;
create materialized view shop.totals as select count(*) as n from shop.line;
create table shop.event (day date, kind text, primary key (day, kind)) partition by range (day);
create table shop.event_2024 partition of shop.event for values from ('2024-01-01') to ('2025-01-01');
create table shop.event_rest partition of shop.event default;
create index event_kind on shop.event (kind);
create function shop.add(a int, b int default 1) returns int language sql immutable as 'select a + b';
create function shop.twice(a int) returns int language sql return a * 2;
comment on table shop.item is 'things';
comment on column shop.item.price is 'in euros';
comment on constraint item_price_check on shop.item is 'sane';
comment on constraint item_pkey on shop.item is 'the key';
comment on index shop.line_item is 'by item';
comment on schema shop is 'the shop';
comment on type shop.mood is 'feelings';
comment on function shop.twice(int) is 'doubles';
insert into shop.item (name, price, made) values ('pen', 1.5, '2024-01-01');
insert into shop.line (item_id) values (1);
insert into shop.event values ('2024-06-01', 'x');
select relname, relkind, relnatts, relchecks, relhasindex, relhasrules, relhassubclass, relispartition, relpersistence, reloptions, pg_get_userbyid(relowner) from pg_class where relnamespace = 'shop'::regnamespace order by 1;
select attname, attnum, attnotnull, atthasdef, attidentity, attgenerated, attisdropped, attndims, format_type(atttypid, atttypmod) from pg_attribute where attrelid in ('shop.item'::regclass, 'shop.line'::regclass) and attnum > 0 order by attrelid, attnum;
select adrelid::regclass::text, adnum, pg_get_expr(adbin, adrelid), pg_get_expr(adbin, adrelid, true) from pg_attrdef order by 1, 2;
select conname, contype, conkey, confkey, confdeltype, conislocal, conparentid <> 0 as inherited, pg_get_constraintdef(oid), pg_get_constraintdef(oid, true) from pg_constraint where connamespace = 'shop'::regnamespace order by 1;
select indexrelid::regclass::text, indnatts, indisunique, indisprimary, indkey::text, indoption::text, indclass::text, indkey[0], pg_get_expr(indexprs, indrelid), pg_get_expr(indpred, indrelid) from pg_index where indrelid >= 16384 and indrelid::regclass::text like 'shop.%' order by 1;
select indexname, indexdef from pg_indexes where schemaname = 'shop' order by 1;
select k, pg_get_indexdef('shop.line_item'::regclass, k, true) from generate_series(0, 5) k order by 1;
select inhrelid::regclass::text, inhparent::regclass::text from pg_inherits order by 1;
select pg_get_partkeydef('shop.event'::regclass), pg_get_partition_constraintdef('shop.event_2024'::regclass);
select relname, pg_get_expr(relpartbound, oid) from pg_class where relispartition and relkind = 'r' order by 1;
select partstrat, partnatts, partattrs::text, partdefid::regclass::text from pg_partitioned_table;
select relid::text, parentrelid::text, isleaf, level from pg_partition_tree('shop.event') order by 1;
select relid::text from pg_partition_ancestors('shop.event_2024');
select sequencename, data_type::text, start_value, max_value, last_value from pg_sequences order by 1;
select typname, typtype, typcategory, typelem::regtype::text, typinput::text from pg_type where typnamespace = 'shop'::regnamespace order by 1;
select enumlabel, enumsortorder from pg_enum order by 2;
select oid::regprocedure::text, provolatile, pg_get_function_arguments(oid), pg_get_function_result(oid), prosrc from pg_proc where pronamespace = 'shop'::regnamespace order by 1;
select pg_get_functiondef('shop.add'::regproc);
select distinct refobjid::regclass::text from pg_depend join pg_rewrite r on r.oid = objid and classid = 'pg_rewrite'::regclass where ev_class = 'shop.named'::regclass order by 1;

-- information_schema
select table_name, table_type, is_insertable_into from information_schema.tables where table_schema = 'shop' order by 1;
select table_name, column_name, ordinal_position, column_default, is_nullable, data_type, character_maximum_length, character_octet_length, numeric_precision, numeric_scale, datetime_precision, interval_type, udt_schema, udt_name, is_identity, identity_start, is_generated, generation_expression from information_schema.columns where table_schema = 'shop' and table_name in ('item', 'line') order by 1, 3;
select constraint_name, constraint_type, column_name, ordinal_position, position_in_unique_constraint from information_schema.table_constraints join information_schema.key_column_usage using (constraint_schema, constraint_name) where constraint_schema = 'shop' order by 1, 4;
select constraint_name, unique_constraint_name, match_option, update_rule, delete_rule from information_schema.referential_constraints;
select table_name, column_name, constraint_name from information_schema.constraint_column_usage where table_schema = 'shop' order by 1, 2, 3;
select table_name, check_option, is_updatable from information_schema.views where table_schema = 'shop' order by 1;
select schema_name from information_schema.schemata where schema_name !~ '^pg_t' order by 1;
select character_set_name from information_schema.character_sets;
select (k).x, (k).n from (select information_schema._pg_expandarray(indkey) as k from pg_index where indexrelid = 'shop.event_pkey'::regclass) keys order by 2;

-- Comments go with what they are about.
select description, classoid::regclass::text, objsubid from pg_description where objoid >= 16384 order by 1;
select obj_description('shop.item'::regclass, 'pg_class'), col_description('shop.item'::regclass, 3), obj_description('shop.item'::regclass, 'pg_type');
comment on table shop.item is null;
comment on column shop.item.nope is 'x';
comment on table shop.nope is 'x';
comment on view shop.item is 'x';
alter table shop.item drop constraint item_price_check;
drop index shop.line_item;
select description from pg_description where objoid >= 16384 order by 1;

-- Definitions follow renames and the search path.
alter table shop.line rename column qty to amount;
alter sequence shop.item_id_seq rename to numbers;
set search_path = shop;
select adrelid::regclass::text, adnum, pg_get_expr(adbin, adrelid) from pg_attrdef order by 1, 2;
select pg_table_is_visible('item'::regclass), pg_type_is_visible('mood'::regtype), 'shop.mood[]'::regtype::text;

-- Owners and grants
grant select, update on item to public;
select relacl::text, has_table_privilege('public', oid, 'select'), has_table_privilege('public', oid, 'delete, truncate'), has_table_privilege(oid, 'insert with grant option') from pg_class where oid = 'item'::regclass;
select grantee, privilege_type, is_grantable from information_schema.table_privileges where table_name = 'item' order by 1, 2;
select has_schema_privilege('shop', 'usage'), has_any_column_privilege('"shop"."item"', 'select'), has_column_privilege('item', 'name', 'update'), has_database_privilege(current_database(), 'connect');
select has_table_privilege('item', 'fly');
select has_table_privilege('nope', 'select');
