-- The catalogs describe tables, indexes, constraints, types and functions as PostgreSQL's do.
create schema shop;
--= CREATE SCHEMA
create type shop.mood as enum ('sad', 'ok');
--= CREATE TYPE
create type shop.pair as (a int, b text);
--= CREATE TYPE
create table shop.item (id serial primary key, name varchar(20) not null default 'none', price numeric(10,2) check (price > 0 and price < 1000), code char(3), tags text[], made timestamptz default current_timestamp, mood shop.mood default 'ok', gone int, unique (name, code));
--= CREATE TABLE
alter table shop.item drop column gone;
--= ALTER TABLE
create table shop.line (id bigint generated always as identity (start 100), item_id int references shop.item on delete cascade, qty int default 7, twice int generated always as (qty * 2) stored, note text check (note in ('a', 'b')), day date default '2024-01-15', span interval day to second(3));
--= CREATE TABLE
create index line_item on shop.line (item_id desc, lower(note), (qty + 1)) include (day) where qty > 0;
--= CREATE INDEX
create view shop.cheap as select * from shop.item where price < 5 with check option;
--= CREATE VIEW
create view shop.named (n, total) as select i.name, sum(l.qty) from shop.item i join shop.line l on l.item_id = i.id group by 1;
--= CREATE VIEW
create materialized view shop.totals as select count(*) as n from shop.line;
--= SELECT 1
create table shop.event (day date, kind text, primary key (day, kind)) partition by range (day);
--= CREATE TABLE
create table shop.event_2024 partition of shop.event for values from ('2024-01-01') to ('2025-01-01');
--= CREATE TABLE
create table shop.event_rest partition of shop.event default;
--= CREATE TABLE
create index event_kind on shop.event (kind);
--= CREATE INDEX
create function shop.add(a int, b int default 1) returns int language sql immutable as 'select a + b';
--= CREATE FUNCTION
create function shop.twice(a int) returns int language sql return a * 2;
--= CREATE FUNCTION
comment on table shop.item is 'things';
--= COMMENT
comment on column shop.item.price is 'in euros';
--= COMMENT
comment on constraint item_price_check on shop.item is 'sane';
--= COMMENT
comment on constraint item_pkey on shop.item is 'the key';
--= COMMENT
comment on index shop.line_item is 'by item';
--= COMMENT
comment on schema shop is 'the shop';
--= COMMENT
comment on type shop.mood is 'feelings';
--= COMMENT
comment on function shop.twice(int) is 'doubles';
--= COMMENT
insert into shop.item (name, price, made) values ('pen', 1.5, '2024-01-01');
--= INSERT 0 1
insert into shop.line (item_id) values (1);
--= INSERT 0 1
insert into shop.event values ('2024-06-01', 'x');
--= INSERT 0 1
select relname, relkind, relnatts, relchecks, relhasindex, relhasrules, relhassubclass, relispartition, relpersistence, reloptions, pg_get_userbyid(relowner) from pg_class where relnamespace = 'shop'::regnamespace order by 1;
--: relname name|relkind char|relnatts int2|relchecks int2|relhasindex bool|relhasrules bool|relhassubclass bool|relispartition bool|relpersistence char|reloptions _text|pg_get_userbyid name
--> cheap|v|7|0|f|t|f|f|p|{check_option=cascaded}|postgres
--> event|p|2|0|t|f|t|f|p|NULL|postgres
--> event_2024|r|2|0|t|f|f|t|p|NULL|postgres
--> event_2024_kind_idx|i|1|0|f|f|f|t|p|NULL|postgres
--> event_2024_pkey|i|2|0|f|f|f|t|p|NULL|postgres
--> event_kind|I|1|0|f|f|t|f|p|NULL|postgres
--> event_pkey|I|2|0|f|f|t|f|p|NULL|postgres
--> event_rest|r|2|0|t|f|f|t|p|NULL|postgres
--> event_rest_kind_idx|i|1|0|f|f|f|t|p|NULL|postgres
--> event_rest_pkey|i|2|0|f|f|f|t|p|NULL|postgres
--> item|r|8|1|t|f|f|f|p|NULL|postgres
--> item_id_seq|S|3|0|f|f|f|f|p|NULL|postgres
--> item_name_code_key|i|2|0|f|f|f|f|p|NULL|postgres
--> item_pkey|i|1|0|f|f|f|f|p|NULL|postgres
--> line|r|7|1|t|f|f|f|p|NULL|postgres
--> line_id_seq|S|3|0|f|f|f|f|p|NULL|postgres
--> line_item|i|4|0|f|f|f|f|p|NULL|postgres
--> named|v|2|0|f|t|f|f|p|NULL|postgres
--> pair|c|2|0|f|f|f|f|p|NULL|postgres
--> totals|m|1|0|f|t|f|f|p|NULL|postgres
select attname, attnum, attnotnull, atthasdef, attidentity, attgenerated, attisdropped, attndims, format_type(atttypid, atttypmod) from pg_attribute where attrelid in ('shop.item'::regclass, 'shop.line'::regclass) and attnum > 0 order by attrelid, attnum;
--: attname name|attnum int2|attnotnull bool|atthasdef bool|attidentity char|attgenerated char|attisdropped bool|attndims int2|format_type text
--> id|1|t|t|||f|0|integer
--> name|2|t|t|||f|0|character varying(20)
--> price|3|f|f|||f|0|numeric(10,2)
--> code|4|f|f|||f|0|character(3)
--> tags|5|f|f|||f|1|text[]
--> made|6|f|t|||f|0|timestamp with time zone
--> mood|7|f|t|||f|0|shop.mood
--> ........pg.dropped.8........|8|f|f|||t|0|-
--> id|1|t|f|a||f|0|bigint
--> item_id|2|f|f|||f|0|integer
--> qty|3|f|t|||f|0|integer
--> twice|4|f|t||s|f|0|integer
--> note|5|f|f|||f|0|text
--> day|6|f|t|||f|0|date
--> span|7|f|f|||f|0|interval day to second(3)
select adrelid::regclass::text, adnum, pg_get_expr(adbin, adrelid), pg_get_expr(adbin, adrelid, true) from pg_attrdef order by 1, 2;
--: adrelid text|adnum int2|pg_get_expr text|pg_get_expr text
--> shop.item|1|nextval('shop.item_id_seq'::regclass)|nextval('shop.item_id_seq'::regclass)
--> shop.item|2|'none'::character varying|'none'::character varying
--> shop.item|6|CURRENT_TIMESTAMP|CURRENT_TIMESTAMP
--> shop.item|7|'ok'::shop.mood|'ok'::shop.mood
--> shop.line|3|7|7
--> shop.line|4|(qty * 2)|qty * 2
--> shop.line|6|'2024-01-15'::date|'2024-01-15'::date
select conname, contype, conkey, confkey, confdeltype, conislocal, conparentid <> 0 as inherited, pg_get_constraintdef(oid), pg_get_constraintdef(oid, true) from pg_constraint where connamespace = 'shop'::regnamespace order by 1;
--: conname name|contype char|conkey _int2|confkey _int2|confdeltype char|conislocal bool|inherited bool|pg_get_constraintdef text|pg_get_constraintdef text
--> event_2024_pkey|p|{1,2}|NULL| |f|t|PRIMARY KEY (day, kind)|PRIMARY KEY (day, kind)
--> event_pkey|p|{1,2}|NULL| |t|f|PRIMARY KEY (day, kind)|PRIMARY KEY (day, kind)
--> event_rest_pkey|p|{1,2}|NULL| |f|t|PRIMARY KEY (day, kind)|PRIMARY KEY (day, kind)
--> item_name_code_key|u|{2,4}|NULL| |t|f|UNIQUE (name, code)|UNIQUE (name, code)
--> item_pkey|p|{1}|NULL| |t|f|PRIMARY KEY (id)|PRIMARY KEY (id)
--> item_price_check|c|{3}|NULL| |t|f|CHECK (((price > (0)::numeric) AND (price < (1000)::numeric)))|CHECK (price > 0::numeric AND price < 1000::numeric)
--> line_item_id_fkey|f|{2}|{1}|c|t|f|FOREIGN KEY (item_id) REFERENCES shop.item(id) ON DELETE CASCADE|FOREIGN KEY (item_id) REFERENCES shop.item(id) ON DELETE CASCADE
--> line_note_check|c|{5}|NULL| |t|f|CHECK ((note = ANY (ARRAY['a'::text, 'b'::text])))|CHECK (note = ANY (ARRAY['a'::text, 'b'::text]))
select indexrelid::regclass::text, indnatts, indisunique, indisprimary, indkey::text, indoption::text, indclass::text, indkey[0], pg_get_expr(indexprs, indrelid), pg_get_expr(indpred, indrelid) from pg_index where indrelid >= 16384 and indrelid::regclass::text like 'shop.%' order by 1;
--: indexrelid text|indnatts int2|indisunique bool|indisprimary bool|indkey text|indoption text|indclass text|indkey int2|pg_get_expr text|pg_get_expr text
--> shop.event_2024_kind_idx|1|f|f|2|0|3126|2|NULL|NULL
--> shop.event_2024_pkey|2|t|t|1 2|0 0|3122 3126|1|NULL|NULL
--> shop.event_kind|1|f|f|2|0|3126|2|NULL|NULL
--> shop.event_pkey|2|t|t|1 2|0 0|3122 3126|1|NULL|NULL
--> shop.event_rest_kind_idx|1|f|f|2|0|3126|2|NULL|NULL
--> shop.event_rest_pkey|2|t|t|1 2|0 0|3122 3126|1|NULL|NULL
--> shop.item_name_code_key|2|t|f|2 4|0 0|3126 10004|2|NULL|NULL
--> shop.item_pkey|1|t|t|1|0|1978|1|NULL|NULL
--> shop.line_item|4|f|f|2 0 0 6|3 0 0|1978 3126 1978|2|lower(note), (qty + 1)|(qty > 0)
select indexname, indexdef from pg_indexes where schemaname = 'shop' order by 1;
--: indexname name|indexdef text
--> event_2024_kind_idx|CREATE INDEX event_2024_kind_idx ON shop.event_2024 USING btree (kind)
--> event_2024_pkey|CREATE UNIQUE INDEX event_2024_pkey ON shop.event_2024 USING btree (day, kind)
--> event_kind|CREATE INDEX event_kind ON ONLY shop.event USING btree (kind)
--> event_pkey|CREATE UNIQUE INDEX event_pkey ON ONLY shop.event USING btree (day, kind)
--> event_rest_kind_idx|CREATE INDEX event_rest_kind_idx ON shop.event_rest USING btree (kind)
--> event_rest_pkey|CREATE UNIQUE INDEX event_rest_pkey ON shop.event_rest USING btree (day, kind)
--> item_name_code_key|CREATE UNIQUE INDEX item_name_code_key ON shop.item USING btree (name, code)
--> item_pkey|CREATE UNIQUE INDEX item_pkey ON shop.item USING btree (id)
--> line_item|CREATE INDEX line_item ON shop.line USING btree (item_id DESC, lower(note), ((qty + 1))) INCLUDE (day) WHERE (qty > 0)
select k, pg_get_indexdef('shop.line_item'::regclass, k, true) from generate_series(0, 5) k order by 1;
--: k int4|pg_get_indexdef text
--> 0|CREATE INDEX line_item ON shop.line USING btree (item_id DESC, lower(note), (qty + 1)) INCLUDE (day) WHERE qty > 0
--> 1|item_id
--> 2|lower(note)
--> 3|(qty + 1)
--> 4|day
--> 5|
select inhrelid::regclass::text, inhparent::regclass::text from pg_inherits order by 1;
--: inhrelid text|inhparent text
--> shop.event_2024|shop.event
--> shop.event_2024_kind_idx|shop.event_kind
--> shop.event_2024_pkey|shop.event_pkey
--> shop.event_rest|shop.event
--> shop.event_rest_kind_idx|shop.event_kind
--> shop.event_rest_pkey|shop.event_pkey
select pg_get_partkeydef('shop.event'::regclass), pg_get_partition_constraintdef('shop.event_2024'::regclass);
--: pg_get_partkeydef text|pg_get_partition_constraintdef text
--> RANGE (day)|((day IS NOT NULL) AND (day >= '2024-01-01'::date) AND (day < '2025-01-01'::date))
select relname, pg_get_expr(relpartbound, oid) from pg_class where relispartition and relkind = 'r' order by 1;
--: relname name|pg_get_expr text
--> event_2024|FOR VALUES FROM ('2024-01-01') TO ('2025-01-01')
--> event_rest|DEFAULT
select partstrat, partnatts, partattrs::text, partdefid::regclass::text from pg_partitioned_table;
--: partstrat char|partnatts int2|partattrs text|partdefid text
--> r|1|1|shop.event_rest
select relid::text, parentrelid::text, isleaf, level from pg_partition_tree('shop.event') order by 1;
--: relid text|parentrelid text|isleaf bool|level int4
--> shop.event|NULL|f|0
--> shop.event_2024|shop.event|t|1
--> shop.event_rest|shop.event|t|1
select relid::text from pg_partition_ancestors('shop.event_2024');
--: relid text
--> shop.event_2024
--> shop.event
select sequencename, data_type::text, start_value, max_value, last_value from pg_sequences order by 1;
--: sequencename name|data_type text|start_value int8|max_value int8|last_value int8
--> item_id_seq|integer|1|2147483647|1
--> line_id_seq|bigint|100|9223372036854775807|100
select typname, typtype, typcategory, typelem::regtype::text, typinput::text from pg_type where typnamespace = 'shop'::regnamespace order by 1;
--: typname name|typtype char|typcategory char|typelem text|typinput text
--> _cheap|b|A|shop.cheap|array_in
--> _event|b|A|shop.event|array_in
--> _event_2024|b|A|shop.event_2024|array_in
--> _event_rest|b|A|shop.event_rest|array_in
--> _item|b|A|shop.item|array_in
--> _line|b|A|shop.line|array_in
--> _mood|b|A|shop.mood|array_in
--> _named|b|A|shop.named|array_in
--> _pair|b|A|shop.pair|array_in
--> _totals|b|A|shop.totals|array_in
--> cheap|c|C|-|record_in
--> event|c|C|-|record_in
--> event_2024|c|C|-|record_in
--> event_rest|c|C|-|record_in
--> item|c|C|-|record_in
--> line|c|C|-|record_in
--> mood|e|E|-|enum_in
--> named|c|C|-|record_in
--> pair|c|C|-|record_in
--> totals|c|C|-|record_in
select enumlabel, enumsortorder from pg_enum order by 2;
--: enumlabel name|enumsortorder float4
--> sad|1
--> ok|2
select oid::regprocedure::text, provolatile, pg_get_function_arguments(oid), pg_get_function_result(oid), prosrc from pg_proc where pronamespace = 'shop'::regnamespace order by 1;
--: oid text|provolatile char|pg_get_function_arguments text|pg_get_function_result text|prosrc text
--> shop.add(integer,integer)|i|a integer, b integer DEFAULT 1|integer|select a + b
--> shop.twice(integer)|v|a integer|integer|
select pg_get_functiondef('shop.add'::regproc);
--: pg_get_functiondef text
--> CREATE OR REPLACE FUNCTION shop.add(a integer, b integer DEFAULT 1)\n RETURNS integer\n LANGUAGE sql\n IMMUTABLE\nAS $function$select a + b$function$\n
select distinct refobjid::regclass::text from pg_depend join pg_rewrite r on r.oid = objid and classid = 'pg_rewrite'::regclass where ev_class = 'shop.named'::regclass order by 1;
--: refobjid text
--> shop.item
--> shop.line
--> shop.named

-- information_schema
select table_name, table_type, is_insertable_into from information_schema.tables where table_schema = 'shop' order by 1;
--: table_name name|table_type varchar|is_insertable_into varchar
--> cheap|VIEW|YES
--> event|BASE TABLE|YES
--> event_2024|BASE TABLE|YES
--> event_rest|BASE TABLE|YES
--> item|BASE TABLE|YES
--> line|BASE TABLE|YES
--> named|VIEW|NO
select table_name, column_name, ordinal_position, column_default, is_nullable, data_type, character_maximum_length, character_octet_length, numeric_precision, numeric_scale, datetime_precision, interval_type, udt_schema, udt_name, is_identity, identity_start, is_generated, generation_expression from information_schema.columns where table_schema = 'shop' and table_name in ('item', 'line') order by 1, 3;
--: table_name name|column_name name|ordinal_position int4|column_default varchar|is_nullable varchar|data_type varchar|character_maximum_length int4|character_octet_length int4|numeric_precision int4|numeric_scale int4|datetime_precision int4|interval_type varchar|udt_schema name|udt_name name|is_identity varchar|identity_start varchar|is_generated varchar|generation_expression varchar
--> item|id|1|nextval('shop.item_id_seq'::regclass)|NO|integer|NULL|NULL|32|0|NULL|NULL|pg_catalog|int4|NO|NULL|NEVER|NULL
--> item|name|2|'none'::character varying|NO|character varying|20|80|NULL|NULL|NULL|NULL|pg_catalog|varchar|NO|NULL|NEVER|NULL
--> item|price|3|NULL|YES|numeric|NULL|NULL|10|2|NULL|NULL|pg_catalog|numeric|NO|NULL|NEVER|NULL
--> item|code|4|NULL|YES|character|3|12|NULL|NULL|NULL|NULL|pg_catalog|bpchar|NO|NULL|NEVER|NULL
--> item|tags|5|NULL|YES|ARRAY|NULL|NULL|NULL|NULL|NULL|NULL|pg_catalog|_text|NO|NULL|NEVER|NULL
--> item|made|6|CURRENT_TIMESTAMP|YES|timestamp with time zone|NULL|NULL|NULL|NULL|6|NULL|pg_catalog|timestamptz|NO|NULL|NEVER|NULL
--> item|mood|7|'ok'::shop.mood|YES|USER-DEFINED|NULL|NULL|NULL|NULL|NULL|NULL|shop|mood|NO|NULL|NEVER|NULL
--> line|id|1|NULL|NO|bigint|NULL|NULL|64|0|NULL|NULL|pg_catalog|int8|YES|100|NEVER|NULL
--> line|item_id|2|NULL|YES|integer|NULL|NULL|32|0|NULL|NULL|pg_catalog|int4|NO|NULL|NEVER|NULL
--> line|qty|3|7|YES|integer|NULL|NULL|32|0|NULL|NULL|pg_catalog|int4|NO|NULL|NEVER|NULL
--> line|twice|4|NULL|YES|integer|NULL|NULL|32|0|NULL|NULL|pg_catalog|int4|NO|NULL|ALWAYS|(qty * 2)
--> line|note|5|NULL|YES|text|NULL|1073741824|NULL|NULL|NULL|NULL|pg_catalog|text|NO|NULL|NEVER|NULL
--> line|day|6|'2024-01-15'::date|YES|date|NULL|NULL|NULL|NULL|0|NULL|pg_catalog|date|NO|NULL|NEVER|NULL
--> line|span|7|NULL|YES|interval|NULL|NULL|NULL|NULL|3|DAY TO SECOND(3)|pg_catalog|interval|NO|NULL|NEVER|NULL
select constraint_name, constraint_type, column_name, ordinal_position, position_in_unique_constraint from information_schema.table_constraints join information_schema.key_column_usage using (constraint_schema, constraint_name) where constraint_schema = 'shop' order by 1, 4;
--: constraint_name name|constraint_type varchar|column_name name|ordinal_position int4|position_in_unique_constraint int4
--> event_2024_pkey|PRIMARY KEY|day|1|NULL
--> event_2024_pkey|PRIMARY KEY|kind|2|NULL
--> event_pkey|PRIMARY KEY|day|1|NULL
--> event_pkey|PRIMARY KEY|kind|2|NULL
--> event_rest_pkey|PRIMARY KEY|day|1|NULL
--> event_rest_pkey|PRIMARY KEY|kind|2|NULL
--> item_name_code_key|UNIQUE|name|1|NULL
--> item_name_code_key|UNIQUE|code|2|NULL
--> item_pkey|PRIMARY KEY|id|1|NULL
--> line_item_id_fkey|FOREIGN KEY|item_id|1|1
select constraint_name, unique_constraint_name, match_option, update_rule, delete_rule from information_schema.referential_constraints;
--: constraint_name name|unique_constraint_name name|match_option varchar|update_rule varchar|delete_rule varchar
--> line_item_id_fkey|item_pkey|NONE|NO ACTION|CASCADE
select table_name, column_name, constraint_name from information_schema.constraint_column_usage where table_schema = 'shop' order by 1, 2, 3;
--: table_name name|column_name name|constraint_name name
--> event|day|event_pkey
--> event|kind|event_pkey
--> event_2024|day|event_2024_pkey
--> event_2024|kind|event_2024_pkey
--> event_rest|day|event_rest_pkey
--> event_rest|kind|event_rest_pkey
--> item|code|item_name_code_key
--> item|id|item_pkey
--> item|id|line_item_id_fkey
--> item|name|item_name_code_key
--> item|price|item_price_check
--> line|note|line_note_check
select table_name, check_option, is_updatable from information_schema.views where table_schema = 'shop' order by 1;
--: table_name name|check_option varchar|is_updatable varchar
--> cheap|CASCADED|YES
--> named|NONE|NO
select schema_name from information_schema.schemata where schema_name !~ '^pg_t' order by 1;
--: schema_name name
--> information_schema
--> pg_catalog
--> public
--> shop
select character_set_name from information_schema.character_sets;
--: character_set_name name
--> UTF8
select (k).x, (k).n from (select information_schema._pg_expandarray(indkey) as k from pg_index where indexrelid = 'shop.event_pkey'::regclass) keys order by 2;
--: x int2|n int4
--> 1|1
--> 2|2

-- Comments go with what they are about.
select description, classoid::regclass::text, objsubid from pg_description where objoid >= 16384 order by 1;
--: description text|classoid text|objsubid int4
--> by item|pg_class|0
--> doubles|pg_proc|0
--> feelings|pg_type|0
--> in euros|pg_class|3
--> sane|pg_constraint|0
--> the key|pg_constraint|0
--> the shop|pg_namespace|0
--> things|pg_class|0
select obj_description('shop.item'::regclass, 'pg_class'), col_description('shop.item'::regclass, 3), obj_description('shop.item'::regclass, 'pg_type');
--: obj_description text|col_description text|obj_description text
--> things|in euros|NULL
comment on table shop.item is null;
--= COMMENT
comment on column shop.item.nope is 'x';
--! 42703 column "nope" of relation "shop.item" does not exist
comment on table shop.nope is 'x';
--! 42P01 relation "shop.nope" does not exist
comment on view shop.item is 'x';
--! 42809 "item" is not a view
alter table shop.item drop constraint item_price_check;
--= ALTER TABLE
drop index shop.line_item;
--= DROP INDEX
select description from pg_description where objoid >= 16384 order by 1;
--: description text
--> doubles
--> feelings
--> in euros
--> the key
--> the shop

-- Definitions follow renames and the search path.
alter table shop.line rename column qty to amount;
--= ALTER TABLE
alter sequence shop.item_id_seq rename to numbers;
--= ALTER SEQUENCE
set search_path = shop;
--= SET
select adrelid::regclass::text, adnum, pg_get_expr(adbin, adrelid) from pg_attrdef order by 1, 2;
--: adrelid text|adnum int2|pg_get_expr text
--> item|1|nextval('numbers'::regclass)
--> item|2|'none'::character varying
--> item|6|CURRENT_TIMESTAMP
--> item|7|'ok'::mood
--> line|3|7
--> line|4|(amount * 2)
--> line|6|'2024-01-15'::date
select pg_table_is_visible('item'::regclass), pg_type_is_visible('mood'::regtype), 'shop.mood[]'::regtype::text;
--: pg_table_is_visible bool|pg_type_is_visible bool|text text
--> t|t|mood[]

-- Owners and grants
grant select, update on item to public;
--= GRANT
select relacl::text, has_table_privilege('public', oid, 'select'), has_table_privilege('public', oid, 'delete, truncate'), has_table_privilege(oid, 'insert with grant option') from pg_class where oid = 'item'::regclass;
--: relacl text|has_table_privilege bool|has_table_privilege bool|has_table_privilege bool
--> {postgres=arwdDxtm/postgres,=rw/postgres}|t|f|t
select grantee, privilege_type, is_grantable from information_schema.table_privileges where table_name = 'item' order by 1, 2;
--: grantee name|privilege_type varchar|is_grantable varchar
--> PUBLIC|SELECT|NO
--> PUBLIC|UPDATE|NO
--> postgres|DELETE|YES
--> postgres|INSERT|YES
--> postgres|REFERENCES|YES
--> postgres|SELECT|YES
--> postgres|TRIGGER|YES
--> postgres|TRUNCATE|YES
--> postgres|UPDATE|YES
select has_schema_privilege('shop', 'usage'), has_any_column_privilege('"shop"."item"', 'select'), has_column_privilege('item', 'name', 'update'), has_database_privilege(current_database(), 'connect');
--: has_schema_privilege bool|has_any_column_privilege bool|has_column_privilege bool|has_database_privilege bool
--> t|t|t|t
select has_table_privilege('item', 'fly');
--! 22023 unrecognized privilege type: "fly"
select has_table_privilege('nope', 'select');
--! 42P01 relation "nope" does not exist
