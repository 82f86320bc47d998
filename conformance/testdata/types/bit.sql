-- Input.
select s, case when pg_input_is_valid(s, 'varbit') then s::varbit end, e.message, e.detail, e.sql_error_code
  from (values (''), ('b01'), ('B1'), ('x1F'), ('X'), ('012'), ('xg'), ('xé'), (' 1')) v(s), pg_input_error_info(s, 'varbit') e;
--: s text|case varbit|message text|detail text|sql_error_code text
--> ||NULL|NULL|NULL
--> b01|01|NULL|NULL|NULL
--> B1|1|NULL|NULL|NULL
--> x1F|00011111|NULL|NULL|NULL
--> X||NULL|NULL|NULL
--> 012|NULL|"2" is not a valid binary digit|NULL|22P02
--> xg|NULL|"g" is not a valid hexadecimal digit|NULL|22P02
--> xé|NULL|"é" is not a valid hexadecimal digit|NULL|22P02
-->  1|NULL|" " is not a valid binary digit|NULL|22P02
select B'101', X'1f', B'', pg_typeof(B'1'), '1'::bit(3), '11111'::bit(3), '11111'::varbit(3), B'101'::bit, B'101'::"bit", bit '101';
--: ?column? bit|?column? bit|?column? bit|pg_typeof 2206|bit bit|bit bit|varbit varbit|bit bit|bit bit|bit bit
--> 101|00011111||bit|100|111|111|1|101|101
--@ details
select B'102';
--! 22P02 "2" is not a valid binary digit
--! position: 8
select '1'::bit(0);
--! 22023 length for type bit must be at least 1
select '1'::varbit(83886081);
--! 22023 length for type varbit cannot exceed 83886080
select '1'::bit(1, 2);
--! 22023 invalid type modifier
select 5::bit, 5::bit(4), (-5)::bit(40), 5::int8::bit(70), 5::"bit", array[1, 2]::bit(2)[], x'ffffffff'::int4, x'ffffffff'::int8, 44::bit(10)::int;
--: bit bit|bit bit|bit bit|bit bit|bit bit|array _bit|int4 int4|int8 int8|int4 int4
--> 1|0101|1111111111111111111111111111111111111011|0000000000000000000000000000000000000000000000000000000000000000000101|1|{01,10}|-1|4294967295|44
select x'1ffffffff'::int4;
--! 22003 integer out of range
select 5::varbit;
--! 42846 cannot cast type integer to bit varying
create table flags (fixed bit(3), varying varbit(10) unique, one bit default B'1');
--= CREATE TABLE
insert into flags values (B'101', B''), ('010', '0'), ('111', '00000000'), ('110', '000000000'), ('000', '000000001'), (null, '1'), (null, '01');
--= INSERT 0 7
insert into flags values (B'10');
--! 22026 bit string length 2 does not match type bit(3)
insert into flags values ('1010');
--! 22026 bit string length 4 does not match type bit(3)
insert into flags values (null, B'10101010101');
--! 22001 bit string too long for type bit varying(10)
insert into flags values (null, B'0');
--! 23505 duplicate key value violates unique constraint "flags_varying_key"
insert into flags values (5);
--! 42804 column "fixed" is of type bit but expression is of type integer
copy flags (fixed) from stdin;
1
\.
--! 22026 bit string length 1 does not match type bit(3)
vacuum flags;
--= VACUUM
create view masked as select fixed & B'011' as low, 5::bit(3) as five, fixed || varying as joined from flags;
--= CREATE VIEW
--@ restart
select *, ~varying, varying << 1, varying >> 1, length(varying), octet_length(varying), bit_count(varying), varbit_send(varying) from flags order by varying;
--: fixed bit|varying varbit|one bit|?column? bit|?column? bit|?column? bit|length int4|octet_length int4|bit_count int8|varbit_send bytea
--> 101||1||||0|0|0|\\x00000000
--> 010|0|1|1|0|0|1|1|0|\\x0000000100
--> 111|00000000|1|11111111|00000000|00000000|8|1|0|\\x0000000800
--> 110|000000000|1|111111111|000000000|000000000|9|2|0|\\x000000090000
--> 000|000000001|1|111111110|000000010|000000000|9|2|1|\\x000000090080
--> NULL|01|1|10|10|00|2|1|1|\\x0000000240
--> NULL|1|1|0|0|0|1|1|1|\\x0000000180
select * from masked order by joined;
--: low bit|five bit|joined varbit
--> 000|101|000000000001
--> 010|101|0100
--> 001|101|101
--> 010|101|110000000000
--> 011|101|11100000000
--> NULL|101|NULL
--> NULL|101|NULL
select a.fixed from flags a join flags b on a.fixed = b.varying || B'0' order by 1;
--: fixed bit
--> 010
select varying from flags where varying > B'00000000' order by 1;
--: varying varbit
--> 000000000
--> 000000001
--> 01
--> 1
select bit_and(fixed), bit_or(fixed), bit_xor(fixed) from flags;
--: bit_and bit|bit_or bit|bit_xor bit
--> 000|111|110
select bit_or(varying) from flags;
--! 22026 cannot OR bit strings of different sizes
select B'10' # B'1';
--! 22026 cannot XOR bit strings of different sizes
select substring(B'1011001110' from 3 for 7), substring(B'1011' from -1 for 3), overlay(B'1011' placing B'000' from 2 for 1),
  position(B'11' in B'000000011'), position(B'' in B''), get_bit(B'001', 2), set_bit(B'000000000', 8, 1);
--: substring bit|substring bit|overlay bit|position int4|position int4|get_bit int4|set_bit bit
--> 1100111|1|100011|8|0|1|000000001
select get_bit(B'10', 2);
--! 2202E bit index 2 out of valid range (0..1)
select set_bit(B'10', 1, 2);
--! 22023 new bit must be 0 or 1
select to_json(f) from flags f where fixed = '101';
--: to_json json
--> {"fixed":"101","varying":"","one":"1"}
drop view masked;
--= DROP VIEW
alter table flags alter fixed type bit(4);
--! 22026 bit string length 3 does not match type bit(4)
alter table flags alter fixed type bit(4) using fixed::bit(4);
--= ALTER TABLE
select attname, format_type(atttypid, atttypmod), format_type(atttypid, -1) from pg_attribute where attrelid = 'flags'::regclass and attnum > 0 order by attnum;
--: attname name|format_type text|format_type text
--> fixed|bit(4)|"bit"
--> varying|bit varying(10)|bit varying
--> one|bit(1)|"bit"
select column_name, data_type, character_maximum_length, column_default from information_schema.columns where table_name = 'flags' order by 1;
--: column_name name|data_type varchar|character_maximum_length int4|column_default varchar
--> fixed|bit|4|NULL
--> one|bit|1|'1'::"bit"
--> varying|bit varying|10|NULL
