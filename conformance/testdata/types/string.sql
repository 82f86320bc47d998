-- The string types, bytea and uuid.
select 'héllo'::varchar(2), 'é'::char(3), 'é'::char(3)::text || '|', 'ab  '::char(4) = 'ab'::char(2), octet_length('é'::char(3)), length('é'::char(3));
--: varchar varchar|bpchar bpchar|?column? text|?column? bool|octet_length int4|length int4
--> hé|é  |é\||t|4|1
create table limited (v varchar(3), c char(3));
--= CREATE TABLE
insert into limited values ('abc   ', 'a'), ('é', 'abc ');
--= INSERT 0 2
insert into limited values ('abcd', null);
--! 22001 value too long for type character varying(3)
insert into limited values (null, 'abcd');
--! 22001 value too long for type character(3)
select v, c, c like 'a', c like 'a__' from limited;
--: v varchar|c bpchar|?column? bool|?column? bool
--> abc|a  |f|t
--> é|abc|f|t
select 'a'::varchar(0);
--! 22023 length for type varchar must be at least 1
select repeat('é', 40)::name, 'xyz'::"char", 'a'::"char"::int4, (-23)::"char", ''::"char";
--: repeat name|char char|int4 int4|char char|char char
--> ééééééééééééééééééééééééééééééé|x|97|\\351|
select 200::"char";
--! 22003 "char" out of range
select '\x00 fF'::bytea, 'a\\b\001'::bytea;
--: bytea bytea|bytea bytea
--> \\x00ff|\\x615c6201
select '\x1'::bytea;
--! 22023 invalid hexadecimal data: odd number of digits
select '\xg0'::bytea;
--! 22023 invalid hexadecimal digit: "g"
select '\9'::bytea;
--! 22P02 invalid input syntax for type bytea
select '{A0EEBC99-9C0B4EF8-BB6D6BB9-BD380A11}'::uuid, uuid_extract_version(gen_random_uuid()), uuid_extract_timestamp('c232ab00-9414-11ec-b3c8-9f6bdeced846');
--: uuid uuid|uuid_extract_version int2|uuid_extract_timestamp timestamptz
--> a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11|4|2022-02-22 19:22:22+00
select 'a0eebc99'::uuid;
--! 22P02 invalid input syntax for type uuid: "a0eebc99"
set bytea_output = escape;
--= SET
--@ text
select '\x00415c7fff'::bytea;
--: bytea bytea
--> \\000A\\\\\\177\\377
