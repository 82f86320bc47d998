-- Operators on whole columns, where one row may overflow or differ in scale.
create table n (i int4, b int8, m numeric(12, 2), x numeric, f float8);
--= CREATE TABLE
insert into n values (7, -7, 10.25, 1.5, 0.1), (-2147483648, 9223372036854775807, -0.01, 9223372036854775807, 1e308),
  (null, null, null, null, null), (0, 3, 0, 0.000001, 'NaN'), (2, 4294967296, 9999999999.99, 'Infinity', '-0');
--= INSERT 0 5
select i + 1::int2, i / 2, i % -1, b - 1, b / -2, b % 5, i * 2::int8 from n;
--: ?column? int4|?column? int4|?column? int4|?column? int8|?column? int8|?column? int8|?column? int8
--> 8|3|0|-8|3|-2|14
--> -2147483647|-1073741824|0|9223372036854775806|-4611686018427387903|2|-4294967296
--> NULL|NULL|NULL|NULL|NULL|NULL|NULL
--> 1|0|0|2|-1|3|0
--> 3|1|0|4294967295|-2147483648|1|4
select i - 1 from n;
--! 22003 integer out of range
select -i from n;
--! 22003 integer out of range
select i / -1 from n;
--! 22003 integer out of range
select b + 1 from n;
--! 22003 bigint out of range
select b * b from n;
--! 22003 bigint out of range
select b / i from n;
--! 22012 division by zero
select m + 1, 1 - m, m * m, m * 0.5, m / 3, m % 0.7 from n;
--: ?column? numeric|?column? numeric|?column? numeric|?column? numeric|?column? numeric|?column? numeric
--> 11.25|-9.25|105.0625|5.125|3.4166666666666667|0.45
--> 0.99|1.01|0.0001|-0.005|-0.00333333333333333333|-0.01
--> NULL|NULL|NULL|NULL|NULL|NULL
--> 1.00|1.00|0.0000|0.000|0.00000000000000000000|0.00
--> 10000000000.99|-9999999998.99|99999999999800000000.0001|4999999999.995|3333333333.33000000|0.49
select x + m, x - 0.25, x * m, x * x, m / x, -x, x - x from n;
--: ?column? numeric|?column? numeric|?column? numeric|?column? numeric|?column? numeric|?column? numeric|?column? numeric
--> 11.75|1.25|15.375|2.25|6.8333333333333333|-1.5|0.0
--> 9223372036854775806.99|9223372036854775806.75|-92233720368547758.07|85070591730234615847396907784232501249|-0.0000000000000000000010842021724855044341|-9223372036854775807|0
--> NULL|NULL|NULL|NULL|NULL|NULL|NULL
--> 0.000001|-0.249999|0.00000000|0.000000000001|0.000000000000|-0.000001|0.000000
--> Infinity|Infinity|Infinity|Infinity|0|-Infinity|NaN
select case when i > 0 then m * 1.5 else 0 end + m from n;
--: ?column? numeric
--> 25.625
--> -0.01
--> NULL
--> 0.00
--> 24999999999.975
select x / m from n;
--! 22012 division by zero
select f + 1, f / 3, -f, abs(f), f / 0 is null from n where f <> 0.1 and f <> 1e308 and f <> 0;
--: ?column? float8|?column? float8|?column? float8|abs float8|?column? bool
--> NaN|NaN|NaN|NaN|f
select f + f from n;
--! 22003 value out of range: overflow
select f * 1e-323 from n;
--! 22003 value out of range: underflow
select 1::float4 / 3::float4, 1::float4 / 3, 2 ^ 10, 2.0 ^ 10, |/ 2, ||/ 27, @ -4.5;
--: ?column? float4|?column? float8|?column? float8|?column? numeric|?column? float8|?column? float8|?column? numeric
--> 0.33333334|0.3333333333333333|1024|1024.0000000000000|1.4142135623730951|3.0000000000000004|4.5
select 5 & 3, 5 | 3, 5 # 3, ~5, 1 << 33, 1::int2 << 15, -8::int8 >> 1;
--: ?column? int4|?column? int4|?column? int4|?column? int4|?column? int4|?column? int2|?column? int8
--> 1|7|6|-6|2|-32768|-4
select greatest(1, 2.5, null), least('b', 'a'), greatest(null::int4, null), least(1.0, 1.00), num_nulls(1, null, 'a'), num_nonnulls(1, null, 'a');
--: greatest numeric|least text|greatest int4|least numeric|num_nulls int4|num_nonnulls int4
--> 2.5|a|NULL|1.0|1|2
select greatest('{}'::json, '{}'::json);
--! 42883 could not identify a comparison function for type json
select * from generate_series(9223372036854775806, 9223372036854775807);
--: generate_series int8
--> 9223372036854775806
--> 9223372036854775807
select * from generate_series(5, -5, -4);
--: generate_series int4
--> 5
--> 1
--> -3
select * from generate_series(0, 1, 0.25);
--: generate_series numeric
--> 0
--> 0.25
--> 0.50
--> 0.75
--> 1.00
select count(*), sum(g) from generate_series(1, 10000) g;
--: count int8|sum int8
--> 10000|50005000
select * from generate_series(1, 2, 0);
--! 22023 step size cannot equal zero
select * from generate_series(1, 'NaN'::numeric);
--! 22023 stop value cannot be NaN
