-- Integers, oids and booleans: input, limits and casts.
select ' 12 '::int2, '+0x_7FFF'::int2, '-0o17'::int4, '0b1_01'::int8, '1_000'::int4, '-9223372036854775808'::int8;
--: int2 int2|int2 int2|int4 int4|int8 int8|int4 int4|int8 int8
--> 12|32767|-15|5|1000|-9223372036854775808
select '32768'::int2;
--! 22003 value "32768" is out of range for type smallint
select '-2147483649'::int4;
--! 22003 value "-2147483649" is out of range for type integer
select '99999999999999999999'::int8;
--! 22003 value "99999999999999999999" is out of range for type bigint
select '1__0'::int4;
--! 22P02 invalid input syntax for type integer: "1__0"
select '1.0'::int4;
--! 22P02 invalid input syntax for type integer: "1.0"
select ''::int8;
--! 22P02 invalid input syntax for type bigint: ""
select '-1'::oid, '010'::oid, '0x10'::oid, (-1)::oid::int8, 4294967295::oid::int4;
--: oid oid|oid oid|oid oid|int8 int8|int4 int4
--> 4294967295|8|16|4294967295|-1
select 4294967296::oid;
--! 22003 OID out of range
select 'TR'::bool, ' of '::bool, 'y'::bool, '0'::bool, true::int4, 5::bool, true::text;
--: bool bool|bool bool|bool bool|bool bool|int4 int4|bool bool|text text
--> t|f|t|f|1|t|true
select 'o'::bool;
--! 22P02 invalid input syntax for type boolean: "o"
select 2.5::int4, (-2.5)::int2, 2.5::float8::int4, 3.5::float4::int8;
--: int4 int4|int2 int2|int4 int4|int8 int8
--> 3|-3|2|4
select 32767.5::int2;
--! 22003 smallint out of range
select 9223372036854775807::float8::int8;
--! 22003 bigint out of range
select 'NaN'::numeric::int4;
--! 0A000 cannot convert NaN to integer
select 'NaN'::float8::int4;
--! 22003 integer out of range
select x::int2 from (values (1), (null), (70000)) v(x);
--! 22003 smallint out of range
