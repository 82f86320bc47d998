-- Three-valued logic, conditional expressions, rows and arrays.
create table t (a int, b text, c numeric(6,2), d date);
--= CREATE TABLE
insert into t values (1, 'x', 1.50, '2024-01-01'), (2, 'y', null, '2024-01-03'), (2, null, 3.25, null), (null, 'x', -4, '2024-02-29'), (5, 'z', 0, '2023-12-31');
--= INSERT 0 5
create table u (a bigint, e varchar(5));
--= CREATE TABLE
insert into u values (2, 'two'), (3, 'three'), (null, 'none'), (5, null);
--= INSERT 0 4
select p, q, p and q, p or q, not p, p is true, p is not false, p is unknown, p = q, p is distinct from q from (values (true), (false), (null)) l (p), (values (true), (false), (null)) r (q) order by 1, 2;
--: p bool|q bool|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool
--> f|f|f|f|t|f|f|f|t|f
--> f|t|f|t|t|f|f|f|f|t
--> f|NULL|f|NULL|t|f|f|f|NULL|t
--> t|f|f|t|f|t|t|f|f|t
--> t|t|t|t|f|t|t|f|t|f
--> t|NULL|NULL|t|f|t|t|f|NULL|t
--> NULL|f|f|NULL|NULL|f|t|t|NULL|t
--> NULL|t|NULL|t|NULL|f|t|t|NULL|t
--> NULL|NULL|NULL|NULL|NULL|f|t|t|NULL|f
select a, a in (1, 2), a not in (1, null), a in (1.0, 5.5), a in (c, 2), a in ('1', '5'), b in ('x'), a between 1 and 2, a not between symmetric 5 and 2 from t order by a, b;
--: a int4|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool
--> 1|t|f|t|f|t|t|t|t
--> 2|t|NULL|f|t|f|f|t|f
--> 2|t|NULL|f|t|f|NULL|t|f
--> 5|f|NULL|f|f|t|f|f|f
--> NULL|NULL|NULL|NULL|NULL|NULL|t|NULL|NULL
select case a when 1 then 'one' when 2 then 'two' end, case a + 1 when 3 then 1.5 else 0 end from t order by a, b;
--: case text|case numeric
--> one|0
--> two|1.5
--> two|1.5
--> NULL|0
--> NULL|0
select case when a <> 2 then 10 / (a - 2) end, coalesce(a, 1 / (a - a)) from t where a is not null order by a;
--: case int4|coalesce int4
--> -10|1
--> NULL|2
--> NULL|2
--> 3|5
select nullif(a, 2), nullif(a, 2.0), nullif(b, 'x'), nullif(c, 0), greatest(a, c), least(b, 'y') from t order by a, b;
--: nullif int4|nullif numeric|nullif text|nullif numeric|greatest numeric|least text
--> 1|1|NULL|1.50|1.50|x
--> NULL|NULL|y|NULL|2|y
--> NULL|NULL|NULL|3.25|3.25|y
--> 5|5|z|NULL|5|y
--> NULL|NULL|NULL|-4.00|-4.00|x
select coalesce(e, 'n'), coalesce(e, e), case when true then e else e end from u order by a;
--: coalesce varchar|coalesce varchar|e varchar
--> two|two|two
--> three|three|three
--> n|NULL|NULL
--> none|none|none
select d < timestamp '2024-01-01 10:00', d = timestamptz '2024-01-01 00:00+00', d in ('2024-01-01', '2024-01-03'), d is distinct from timestamp '2024-01-03' from t order by d;
--: ?column? bool|?column? bool|?column? bool|?column? bool
--> t|f|f|t
--> t|t|t|t
--> f|f|t|f
--> f|f|f|t
--> NULL|NULL|NULL|t
select (1, 2) = (1, 2), (1, null) = (1, 2), (1, null) = (2, 2), (1, 2) < (1, 3), (null, 1) < (2, 2), (1, null) < (2, 2), (1, 2) >= (1, 2), (1, 2) <> (1, null), (1, null) is distinct from (1, null);
--: ?column? bool|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool
--> t|NULL|f|t|NULL|t|t|NULL|f
select (a, b) in ((1, 'x'), (2, null)), (a, b) not in ((1, 'x'), (5, 'q')), row(a, b) is null, row(a, b) is not null, t is not null from t order by a, b;
--: ?column? bool|?column? bool|?column? bool|?column? bool|?column? bool
--> t|f|f|t|t
--> NULL|t|f|t|f
--> NULL|t|f|f|f
--> f|t|f|t|t
--> NULL|NULL|f|f|f
select r = r, r < row(2, 'z'::text) from (select row(a, b) r from t) s order by r;
--: ?column? bool|?column? bool
--> t|t
--> t|t
--> t|f
--> t|f
--> t|f
select row(1, 2) = row(1, 2, 3);
--! 42601 unequal number of entries in row expressions
select row(1) union all select row(2.5::numeric) limit 0;
--: row record
select a = any (array[1, 2]), a <> all ('{1,null}'), a > all ('{}'::int[]), b like any (array['x%']), a = any (null::int[]) from t order by a, b;
--: ?column? bool|?column? bool|?column? bool|?column? bool|?column? bool
--> t|f|t|t|NULL
--> t|NULL|t|f|NULL
--> t|NULL|t|NULL|NULL
--> f|NULL|t|f|NULL
--> NULL|NULL|t|t|NULL
select 1 = any (1);
--! 42809 op ANY/ALL (array) requires array on right side
select array[[1, 2], [3, 4]], array[1, 2.5], array['1', '2']::int[], array[]::text[], array[null], array[1.256]::numeric(4,1)[];
--: array _int4|array _numeric|array _int4|array _text|array _text|array _numeric
--> {{1,2},{3,4}}|{1,2.5}|{1,2}|{}|{NULL}|{1.3}
select (array[[1, 2], [3, 4]])[2][1], (array[1, 2, 3])[2:], (array[1, 2, 3])[:2], (array[[1, 2], [3, 4]])[2][2:2], (array[1])[7], (array[1])[null], (array[1, 2])[3:1];
--: array int4|array _int4|array _int4|array _int4|array int4|array int4|array _int4
--> 3|{2,3}|{1,2}|{{2},{4}}|NULL|NULL|{}
select array[];
--! 42P18 cannot determine type of empty array
select array[[1], [2, 3]];
--! 2202E multidimensional arrays must have array expressions with matching dimensions
select int4('12'), text(12), float8(1), date('2024-01-01'), bool(1);
--: int4 int4|text text|float8 float8|date date|bool bool
--> 12|12|1|2024-01-01|t
select 'abc'::varchar(2), 'ab'::char(4) || '|', 1.255::numeric(4,2), '1 year 2 days'::interval year, interval '5' minute;
--: varchar varchar|?column? text|numeric numeric|interval interval|interval interval
--> ab|ab\||1.26|1 year|00:05:00
select 2147483648, -2147483648, 9223372036854775808, 0x10, 1_000, 1e2;
--: ?column? int8|?column? int4|?column? numeric|?column? int4|?column? int4|?column? numeric
--> 2147483648|-2147483648|9223372036854775808|16|1000|100
select b collate "C" from t order by b collate "C";
--: b text
--> x
--> x
--> y
--> z
--> NULL
select a collate "C" from t;
--! 42804 collations are not supported by type integer
select generate_series(1, 3), generate_series(1, 2) * 10;
--: generate_series int4|?column? int4
--> 1|10
--> 2|20
--> 3|NULL
select generate_series(1, generate_series(1, 3));
--: generate_series int4
--> 1
--> 1
--> 2
--> 1
--> 2
--> 3
select a, generate_series(1, a) from t order by 2 desc, 1 limit 3;
--: a int4|generate_series int4
--> 5|5
--> 5|4
--> 5|3
select coalesce(generate_series(1, 2), 1);
--! 0A000 set-returning functions are not allowed in COALESCE
select case when true then generate_series(1, 2) end;
--! 0A000 set-returning functions are not allowed in CASE
--@ params 1|x|2.5|2024-01-01
select $1 + 1, $2, $3 * 1.0, d from t where d = $4;
--$ int4|text|numeric|date
--: ?column? int4|?column? text|?column? numeric|d date
--> 2|x|2.50|2024-01-01
--@ params 2|1
select a from t where a in ($1, 5) order by 1 limit $2;
--$ int4|int8
--: a int4
--> 2
--@ params 1
select $1 is null;
--! 42P18 could not determine data type of parameter $1
--@ params {1,5}
select a from t where a = any ($1) order by 1;
--$ _int4
--: a int4
--> 1
--> 5
