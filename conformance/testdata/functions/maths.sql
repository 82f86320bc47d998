-- Mathematical functions, with the scales that PostgreSQL picks for numerics.
select round(2.5), round(2.5::float8), round(1234.567, -2), round(1.5, 3), trunc(-1.99, 1), floor(-1.5), ceil(-1.5), sign(-0.1);
--: round numeric|round float8|round numeric|round numeric|trunc numeric|floor numeric|ceil numeric|sign numeric
--> 3|2|1200|1.500|-1.9|-2|-1|-1
select sqrt(2.0), sqrt(1e40), sqrt(1e-21), exp(1.0), exp(-50.5), exp(100.0);
--: sqrt numeric|sqrt numeric|sqrt numeric|exp numeric|exp numeric|exp numeric
--> 1.414213562373095|100000000000000000000|0.000000000031622776601683793|2.7182818284590452|0.0000000000000000000001169845917706196|26881171418161354484126255515800135873611118.8
select ln(2.0), ln(1.0000001), ln(1e100), log(1000.0), log(2, 1024), log10(0.002);
--: ln numeric|ln numeric|ln numeric|log numeric|log numeric|log10 numeric
--> 0.6931471805599453|0.00000009999999500000033|230.25850929940457|3.0000000000000000|10.0000000000000000|-2.6989700043360188
select 1.5 ^ 17, 2 ^ -3.0, 10.0 ^ 30, 100 ^ 0.5, 0.0 ^ 0, (-2) ^ 3.0, 1.000001 ^ 1000000, 0.5 ^ 'Infinity'::numeric;
--: ?column? numeric|?column? numeric|?column? numeric|?column? numeric|?column? numeric|?column? numeric|?column? numeric|?column? numeric
--> 985.26125335693359|0.1250000000000000|1000000000000000000000000000000.0|10.000000000000000|1.0000000000000000|-8.0000000000000000|2.7182804693193769|0
select sqrt(-1.0);
--! 2201F cannot take square root of a negative number
select ln(0.0);
--! 2201E cannot take logarithm of zero
select log(1, 2);
--! 22012 division by zero
select 0 ^ -1.0;
--! 2201F zero raised to a negative power is undefined
select (-8) ^ 0.5;
--! 2201F a negative number raised to a non-integer power yields a complex result
select exp(6000.0);
--! 22003 value overflows numeric format
select 10.0 ^ 200000;
--! 22003 value overflows numeric format
select exp(1000::float8);
--! 22003 value out of range: overflow
select asin(2);
--! 22003 input is out of range
select sin('Infinity');
--! 22003 input is out of range
select sind(30), cosd(60), tand(45), tand(90), cotd(0), asind(0.5), acosd(-0.5), atan2d(1, -1), degrees(pi()), radians(180);
--: sind float8|cosd float8|tand float8|tand float8|cotd float8|asind float8|acosd float8|atan2d float8|degrees float8|radians float8
--> 0.5|0.5|1|Infinity|Infinity|30|120|135|180|3.141592653589793
select gcd(12, -18), lcm(4::int8, 6), gcd(1.5, 0.25), div(-7.5, 2), mod(-7.5, 2), factorial(25);
--: gcd int4|lcm int8|gcd numeric|div numeric|mod numeric|factorial numeric
--> 6|12|0.25|-3|-1.5|15511210043330985984000000
select gcd((-2147483648)::int4, 0);
--! 22003 integer out of range
select scale(1.500), min_scale(1.500), trim_scale(1.500), scale('NaN');
--: scale int4|min_scale int4|trim_scale numeric|scale int4
--> 3|1|1.5|NULL
select width_bucket(5.35, 0.024, 10.06, 5), width_bucket(5::float8, 10, 0, 4), width_bucket(11, 0, 10, 4), width_bucket(-1, 0, 10, 4);
--: width_bucket int4|width_bucket int4|width_bucket int4|width_bucket int4
--> 3|3|5|0
select width_bucket(1, 2, 2, 4);
--! 2201G lower bound cannot equal upper bound
select pg_size_pretty(10239::int8), pg_size_pretty(10240::int8), pg_size_pretty(-1e20), pg_size_bytes('1.5 GB');
--: pg_size_pretty text|pg_size_pretty text|pg_size_pretty text|pg_size_bytes int8
--> 10239 bytes|10 kB|-88818 PB|1610612736
select setseed(0.5);
--: setseed 2278
-->
select random(), random(1, 1000), random(-5::int8, 5000000000), random_normal(10, 2);
--: random float8|random int4|random int8|random_normal float8
--> 0.9851677175347999|846|1114510508|10.956427714656492
select bool_and(r between -0.5 and 1.25 and scale(r) = 2) from (select random(-0.5, 1.25) r from generate_series(1, 500)) s;
--: bool_and bool
--> t
select random(2, 1);
--! 22023 lower bound must be less than or equal to upper bound
select setseed(2);
--! 22023 setseed parameter 2 is out of allowed range [-1,1]
select pg_sleep(0.001);
--: pg_sleep 2278
-->
select width_bucket(5, array[1, 4, 9]), width_bucket(0.5, '{1}'::int4[]), width_bucket('b'::text, array['a', 'b']), pg_sleep_until('2000-01-01');
--: width_bucket int4|width_bucket int4|width_bucket int4|pg_sleep_until 2278
--> 2|0|2|
select width_bucket(5, array[1, null]);
--! 22004 thresholds array must not contain NULLs
