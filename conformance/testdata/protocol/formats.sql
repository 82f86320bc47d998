-- Each type's edge values, which the binary mode reads in their binary format.
select true, false, null::bool, (-32768)::int2, (-2147483648)::int4, 9223372036854775807, ''::text, 'é|NULL '::varchar;
--: ?column? bool|?column? bool|bool bool|int2 int2|int4 int4|?column? int8|text text|varchar varchar
--> t|f|NULL|-32768|-2147483648|9223372036854775807||é\|NULL\s
select v::float8, v::float4 from (values ('0'), ('-0'), ('0.1'), ('0.0001'), ('0.00001'), ('999999'), ('1e6'), ('1e15'), ('1e23'), ('NaN'), ('Infinity'), ('-Infinity')) t (v);
--: v float8|v float4
--> 0|0
--> -0|-0
--> 0.1|0.1
--> 0.0001|0.0001
--> 1e-05|1e-05
--> 999999|999999
--> 1000000|1e+06
--> 1e+15|1e+15
--> 9.999999999999999e+22|1e+23
--> NaN|NaN
--> Infinity|Infinity
--> -Infinity|-Infinity
select v::numeric from (values ('0'), ('0.000'), ('1'), ('-1.50'), ('10000'), ('1e20'), ('0.00001'), ('0.000000000120'), ('12345.678900'), ('NaN'),
  ('123456789012345678901234567890123456789012.5')) t (v);
--: v numeric
--> 0
--> 0.000
--> 1
--> -1.50
--> 10000
--> 100000000000000000000
--> 0.00001
--> 0.000000000120
--> 12345.678900
--> NaN
--> 123456789012345678901234567890123456789012.5
select v::date, v::timestamp, v::timestamptz from (values ('2000-01-01'), ('1999-12-31 23:59:59.999999'), ('2024-02-29 01:02:03.4'),
  ('0001-01-01 BC'), ('10000-01-01'), ('infinity'), ('-infinity')) t (v);
--: v date|v timestamp|v timestamptz
--> 2000-01-01|2000-01-01 00:00:00|2000-01-01 00:00:00+00
--> 1999-12-31|1999-12-31 23:59:59.999999|1999-12-31 23:59:59.999999+00
--> 2024-02-29|2024-02-29 01:02:03.4|2024-02-29 01:02:03.4+00
--> 0001-01-01 BC|0001-01-01 00:00:00 BC|0001-01-01 00:00:00+00 BC
--> 10000-01-01|10000-01-01 00:00:00|10000-01-01 00:00:00+00
--> infinity|infinity|infinity
--> -infinity|-infinity|-infinity
select v::time from (values ('00:00'), ('01:02:30.05'), ('24:00')) t (v);
--: v time
--> 00:00:00
--> 01:02:30.05
--> 24:00:00
select v::interval from (values ('0'), ('1 year 1 mon 1 day 1 second'), ('-1 day +2 hours'), ('-14 months 3 days -00:00:00.5'), ('100 hours')) t (v);
--: v interval
--> 00:00:00
--> 1 year 1 mon 1 day 00:00:01
--> -1 days +02:00:00
--> -1 years -2 mons +3 days -00:00:00.5
--> 100:00:00
select from generate_series(1, 2);
--= SELECT 2
select 1 as one where false;
--: one int4

-- Parameters take their types from where they stand.
create table t (id int, amount numeric(6, 2), seen timestamptz, note text);
--= CREATE TABLE
--@ params 1|2.345|2024-05-01 10:00:00+00|NULL
insert into t values ($1, $2, $3, $4);
--$ int4|numeric|timestamptz|text
--= INSERT 0 1
--@ params 1|2024-01-01 00:00:00+00|5
select * from t where id = $1 and seen > $2 limit $3;
--$ int4|timestamptz|int8
--: id int4|amount numeric|seen timestamptz|note text
--> 1|2.35|2024-05-01 10:00:00+00|NULL
--@ params t|-7|9000000000|1.5|-0.25|-12345.6700|a b|2024-02-29|01:02:03.5|1999-12-31 23:59:59|1 mon -2 days +03:00:00
select $1::bool, $2::int2, $3::int8, $4::float4, $5::float8, $6::numeric, $7, $8::date, $9::time, $10::timestamp, $11::interval;
--$ bool|int2|int8|float4|float8|numeric|text|date|time|timestamp|interval
--: bool bool|int2 int2|int8 int8|float4 float4|float8 float8|numeric numeric|?column? text|date date|time time|timestamp timestamp|interval interval
--> t|-7|9000000000|1.5|-0.25|-12345.6700|a b|2024-02-29|01:02:03.5|1999-12-31 23:59:59|1 mon -2 days +03:00:00
--@ params x
select $1 + 1;
--! 22P02 invalid input syntax for type integer: "x"

-- COPY, and what is left of it after a restart.
copy t (id, note) from stdin;
2	two
3	\N
\.
--= COPY 2
--@ stdin "4,\"four\r\nlines\"\r\n"
copy t (id, note) from stdin (format csv);
--= COPY 1
--@ details
copy t (id, note) from stdin;
5	five
six	six
\.
--! 22P02 invalid input syntax for type integer: "six"
--! context: COPY t, line 2, column id: "six"
--@ restart
copy (select * from t order by id) to stdout;
--> 1\t2.35\t2024-05-01 10:00:00+00\t\\N
--> 2\t\\N\t\\N\ttwo
--> 3\t\\N\t\\N\t\\N
--> 4\t\\N\t\\N\tfour\\r\\nlines
--= COPY 4
--@ details
select id, missing from t;
--! 42703 column "missing" does not exist
--! position: 12
