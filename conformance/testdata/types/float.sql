-- Floats: input, the shortest output, order and casts.
select x::float8 from (values ('1e15'), ('999999999999999'), ('0.0001'), ('0.00001'), ('-0'), ('1e23'), ('5e-324'), (' -inf '), ('+nan'), ('0x1.8p1'), ('0x10')) v(x);
--: x float8
--> 1e+15
--> 999999999999999
--> 0.0001
--> 1e-05
--> -0
--> 9.999999999999999e+22
--> 5e-324
--> -Infinity
--> NaN
--> 3
--> 16
select x::float4 from (values ('1e6'), ('999999'), ('0.0001'), ('0.1'), ('3.4028235e38'), ('33554450'), ('1e-45')) v(x);
--: x float4
--> 1e+06
--> 999999
--> 0.0001
--> 0.1
--> 3.4028235e+38
--> 3.3554448e+07
--> 1e-45
select '1e309'::float8;
--! 22003 "1e309" is out of range for type double precision
select '1e-50'::float4;
--! 22003 "1e-50" is out of range for type real
select '1_0'::float8;
--! 22P02 invalid input syntax for type double precision: "1_0"
select 1e39::float8::float4;
--! 22003 value out of range: overflow
select 1e-50::float8::float4;
--! 22003 value out of range: underflow
select 0.1::float4::float8, 0.1::float4::numeric, (1 / 3::float8)::numeric, 1e20::float8::numeric, 16777217::float4;
--: float8 float8|numeric numeric|numeric numeric|numeric numeric|float4 float4
--> 0.10000000149011612|0.1|0.333333333333333|100000000000000000000|1.6777216e+07
select x from (values ('NaN'::float8), ('Infinity'), (1), ('-Infinity'), (-1)) v(x) order by x;
--: x float8
--> -Infinity
--> -1
--> 1
--> Infinity
--> NaN
select count(distinct x) from (values (0::float8), ('-0'), ('NaN'), ('-NaN')) v(x);
--: count int8
--> 2
set extra_float_digits = 0;
--= SET
--@ text
select 1 / 3::float8, 1 / 3::float4::float4, 1e15::float8, 100000::float8;
--: ?column? float8|?column? float8|float8 float8|float8 float8
--> 0.333333333333333|0.333333333333333|1e+15|100000
