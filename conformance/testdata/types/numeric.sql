-- numeric: input, modifiers, order and storage.
select '1_000.500'::numeric, '1.5e3'::numeric, '15e-4'::numeric, '-.0'::numeric, '0x_ff'::numeric, ' -inf'::numeric, 'nan'::numeric;
--: numeric numeric|numeric numeric|numeric numeric|numeric numeric|numeric numeric|numeric numeric|numeric numeric
--> 1000.500|1500|0.0015|0.0|255|-Infinity|NaN
select 9223372036854775807.0, -92233720368547758.08, 0.00000000000000000000000000000001, 1e30;
--: ?column? numeric|?column? numeric|?column? numeric|?column? numeric
--> 9223372036854775807.0|-92233720368547758.08|0.00000000000000000000000000000001|1000000000000000000000000000000
select '1e131072'::numeric;
--! 22003 value overflows numeric format
select '1e-16384'::numeric;
--! 22003 value overflows numeric format
select '1e'::numeric;
--! 22P02 invalid input syntax for type numeric: "1e"
select 1.005::numeric(4, 2), 1::numeric(30, 25), 1250::numeric(2, -2), 0.001234::numeric(2, 4), 'NaN'::numeric(1);
--: numeric numeric|numeric numeric|numeric numeric|numeric numeric|numeric numeric
--> 1.01|1.0000000000000000000000000|1300|0.0012|NaN
--@ details
select 99.995::numeric(4, 2);
--! 22003 numeric field overflow
--! detail: A field with precision 4, scale 2 must round to an absolute value less than 10^2.
--@ details
select 1::numeric(2, 2);
--! 22003 numeric field overflow
--! detail: A field with precision 2, scale 2 must round to an absolute value less than 1.
--@ details
select 'Infinity'::numeric(4, 2);
--! 22003 numeric field overflow
--! detail: A field with precision 4, scale 2 cannot hold an infinite value.
select 1::numeric(1001);
--! 22023 NUMERIC precision 1001 must be between 1 and 1000
select 1::numeric(5, -1001);
--! 22023 NUMERIC scale -1001 must be between -1000 and 1000
create table amounts (free numeric, fixed numeric(10, 2));
--= CREATE TABLE
insert into amounts values (1.0, 1), (1.00, 2.345), ('NaN', 'NaN'), ('-Infinity', null), (1e25, -0.004), (-1e-25, 99999999.99), (null, 0);
--= INSERT 0 7
insert into amounts values (0, 1e8);
--! 22003 numeric field overflow
select * from amounts order by free, fixed;
--: free numeric|fixed numeric
--> -Infinity|NULL
--> -0.0000000000000000000000001|99999999.99
--> 1.0|1.00
--> 1.00|2.35
--> 10000000000000000000000000|0.00
--> NaN|NaN
--> NULL|0.00
select count(distinct free) from amounts;
--: count int8
--> 5
select pg_input_is_valid('12.345', 'numeric(4, 2)'), pg_input_is_valid('x', 'int4'), pg_input_error_info('1', 'bool');
--: pg_input_is_valid bool|pg_input_is_valid bool|pg_input_error_info record
--> t|f|(,,,)
select * from pg_input_error_info('123.4', 'numeric(4, 2)');
--: message text|detail text|hint text|sql_error_code text
--> numeric field overflow|A field with precision 4, scale 2 must round to an absolute value less than 10^2.|NULL|22003
--@ details
select pg_input_is_valid('1', 'nonesuch');
--! 42704 type "nonesuch" does not exist
