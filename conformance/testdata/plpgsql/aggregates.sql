create table readings (device int, at int, v int, label text);
--= CREATE TABLE
insert into readings values (1, 1, 2, 'a'), (1, 2, null, 'b'), (1, 3, 5, null), (2, 1, null, 'c'), (3, 1, 4, 'd'), (3, 2, 4, 'd');
--= INSERT 0 6
create aggregate total(int) (sfunc = int4pl, stype = int, initcond = 0, combinefunc = int4pl, parallel = safe);
--= CREATE AGGREGATE
create aggregate product(numeric) (sfunc = numeric_mul, stype = numeric);
--= CREATE AGGREGATE
create aggregate gathered(anycompatible) (sfunc = array_append, stype = anycompatiblearray, initcond = '{}');
--= CREATE AGGREGATE
create function keep_first(anyelement, anyelement) returns anyelement language sql immutable strict as 'select $1';
--= CREATE FUNCTION
create aggregate earliest(anyelement) (sfunc = keep_first, stype = anyelement);
--= CREATE AGGREGATE
create function middle(list numeric[]) returns numeric language sql immutable as $$
  select avg(v) from (select v from unnest(list) v where v is not null order by 1
    limit 2 - (select count(v) from unnest(list) v) % 2 offset greatest((select count(v) from unnest(list) v) - 1, 0) / 2) s $$;
--= CREATE FUNCTION
create aggregate median(numeric) (sfunc = array_append, stype = numeric[], finalfunc = middle, initcond = '{}');
--= CREATE AGGREGATE
create type tally as (total numeric, weight numeric);
--= CREATE TYPE
create function weigh(s tally, v numeric, w numeric) returns tally language plpgsql as $$
  begin if v is not null then s.total := s.total + v * w; s.weight := s.weight + w; end if; return s; end $$;
--= CREATE FUNCTION
create function mean(s tally) returns numeric language plpgsql as $$ begin return round(s.total / nullif(s.weight, 0), 2); end $$;
--= CREATE FUNCTION
create aggregate weighted(v numeric, w numeric) (sfunc = weigh, stype = tally, finalfunc = mean, initcond = '(0,0)');
--= CREATE AGGREGATE
create function step(bigint) returns bigint language sql as 'select $1 + 1';
--= CREATE FUNCTION
create aggregate rows_of(*) (sfunc = step, stype = bigint, initcond = 0);
--= CREATE AGGREGATE
create aggregate joined (basetype = text, sfunc = textcat, stype = text, initcond = '');
--= CREATE AGGREGATE
create function count_all(s int, variadic more int[]) returns int language sql as 'select s + cardinality(more)';
--= CREATE FUNCTION
create aggregate arguments(variadic int[]) (sfunc = count_all, stype = int, initcond = 0);
--= CREATE AGGREGATE
create function any_step(s text, anyelement) returns text language sql as 'select concat(s, $2)';
--= CREATE FUNCTION
create function type_of(text, anyelement) returns text language sql as 'select $1 || pg_typeof($2)';
--= CREATE FUNCTION
create aggregate with_type(anyelement) (sfunc = any_step, stype = text, finalfunc = type_of, finalfunc_extra);
--= CREATE AGGREGATE
create aggregate moving(int) (
  sfunc = int4pl, stype = int, msfunc = int4pl, minvfunc = int4mi, mstype = int, sspace = 8, sortop = <, finalfunc_modify = shareable);
--= CREATE AGGREGATE
select device, total(v), product(v), gathered(v order by at desc), earliest(label order by at), median(v), weighted(v, at),
  rows_of(*), joined(label order by at), arguments(v, at), with_type(v order by at) from readings group by 1 order by 1;
--: device int4|total int4|product numeric|gathered _int4|earliest text|median numeric|weighted numeric|rows_of int8|joined text|arguments int4|with_type text
--> 1|7|10|{5,NULL,2}|a|3.5000000000000000|4.25|3|ab|6|25integer
--> 2|0|NULL|{NULL}|c|NULL|NULL|1|c|2|integer
--> 3|8|16|{4,4}|d|4.0000000000000000|4.00|2|dd|4|44integer
select total(v), product(v), gathered(v), earliest(v), median(v), weighted(v, at), rows_of(*) from readings where false;
--: total int4|product numeric|gathered _int4|earliest int4|median numeric|weighted numeric|rows_of int8
--> 0|NULL|{}|NULL|NULL|NULL|0
select total(distinct v), total(v) filter (where device = 1), gathered(distinct label order by label) from readings;
--: total int4|total int4|gathered _text
--> 11|7|{a,b,c,d,NULL}
select device, at, total(v) over w, gathered(v) over (w rows 1 preceding), weighted(v, at) over (partition by device),
  rows_of(*) over (w rows between 1 following and 2 following exclude current row)
  from readings window w as (order by device, at) order by 1, 2;
--: device int4|at int4|total int4|gathered _int4|weighted numeric|rows_of int8
--> 1|1|2|{2}|4.25|2
--> 1|2|2|{2,NULL}|4.25|2
--> 1|3|7|{NULL,5}|4.25|2
--> 2|1|7|{5,NULL}|NULL|2
--> 3|1|11|{NULL,4}|4.00|1
--> 3|2|15|{4,4}|4.00|0
select device, total(v) from readings group by rollup (device) having total(v) > 0 order by total(v), 1;
--: device int4|total int4
--> 1|7
--> 3|8
--> NULL|15
select (select total(r.v)) from readings r;
--: total int4
--> 15
select count(*), sum(t) from (select total(g) t from generate_series(1, 30000) g group by g % 5000) s;
--: count int8|sum int8
--> 5000|450015000
select total(2147483647) from readings;
--! 22003 integer out of range
create view totals as select device, total(v), median(v) from readings group by 1;
--= CREATE VIEW
alter aggregate total(int) rename to added;
--= ALTER AGGREGATE
comment on aggregate added(int) is 'Adds.';
--= COMMENT
--@ restart
select * from totals order by 1;
--: device int4|total int4|median numeric
--> 1|7|3.5000000000000000
--> 2|0|NULL
--> 3|8|4.0000000000000000
select aggfnoid, aggkind, aggtransfn, aggfinalfn, aggcombinefn, aggmtransfn, aggminvtransfn, aggfinalextra, aggfinalmodify,
  aggsortop, aggtranstype::regtype, aggtransspace, aggmtranstype::regtype, agginitval
  from pg_aggregate where aggfnoid::oid >= 16384 order by aggfnoid::text;
--: aggfnoid 24|aggkind char|aggtransfn 24|aggfinalfn 24|aggcombinefn 24|aggmtransfn 24|aggminvtransfn 24|aggfinalextra bool|aggfinalmodify char|aggsortop oid|aggtranstype 2206|aggtransspace int4|aggmtranstype 2206|agginitval text
--> added|n|int4pl|-|int4pl|-|-|f|r|0|integer|0|-|0
--> arguments|n|count_all|-|-|-|-|f|r|0|integer|0|-|0
--> earliest|n|keep_first|-|-|-|-|f|r|0|anyelement|0|-|NULL
--> gathered|n|array_append|-|-|-|-|f|r|0|anycompatiblearray|0|-|{}
--> joined|n|textcat|-|-|-|-|f|r|0|text|0|-|
--> median|n|array_append|middle|-|-|-|f|r|0|numeric[]|0|-|{}
--> moving|n|int4pl|-|-|int4pl|int4mi|f|s|97|integer|8|integer|NULL
--> product|n|numeric_mul|-|-|-|-|f|r|0|numeric|0|-|NULL
--> rows_of|n|step|-|-|-|-|f|r|0|bigint|0|-|0
--> weighted|n|weigh|mean|-|-|-|f|r|0|tally|0|-|(0,0)
--> with_type|n|any_step|type_of|-|-|-|t|r|0|text|0|-|NULL
select aggtransfn, aggfinalfn, agginitval from pg_aggregate where aggfnoid = 'avg(int4)'::regprocedure;
--: aggtransfn 24|aggfinalfn 24|agginitval text
--> int4_avg_accum|int8_avg|{0,0}
select proname, prokind, prolang, provolatile, proisstrict, proparallel, procost, prosrc, prorettype::regtype, pg_get_function_arguments(oid)
  from pg_proc where prokind = 'a' and oid >= 16384 order by 1;
--: proname name|prokind char|prolang oid|provolatile char|proisstrict bool|proparallel char|procost float4|prosrc text|prorettype 2206|pg_get_function_arguments text
--> added|a|12|i|f|s|1|aggregate_dummy|integer|integer
--> arguments|a|12|i|f|u|1|aggregate_dummy|integer|VARIADIC integer[]
--> earliest|a|12|i|f|u|1|aggregate_dummy|anyelement|anyelement
--> gathered|a|12|i|f|u|1|aggregate_dummy|anycompatiblearray|anycompatible
--> joined|a|12|i|f|u|1|aggregate_dummy|text|text
--> median|a|12|i|f|u|1|aggregate_dummy|numeric|numeric
--> moving|a|12|i|f|u|1|aggregate_dummy|integer|integer
--> product|a|12|i|f|u|1|aggregate_dummy|numeric|numeric
--> rows_of|a|12|i|f|u|1|aggregate_dummy|bigint|
--> weighted|a|12|i|f|u|1|aggregate_dummy|numeric|v numeric, w numeric
--> with_type|a|12|i|f|u|1|aggregate_dummy|text|anyelement
create aggregate average(float8) (sfunc = float8_accum, stype = float8[], finalfunc = float8_avg, initcond = '{0,0,0}');
--= CREATE AGGREGATE
create aggregate present(anyelement) (sfunc = int8inc_any, stype = bigint, initcond = 0);
--= CREATE AGGREGATE
select average(v), present(label), float8_accum(float8_accum('{0,0,0}', 1), 4), int8inc(1) from readings;
--: average float8|present int8|float8_accum _float8|int8inc int8
--> 3.75|5|{2,5,4.5}|2
--@@ details
select pg_get_functiondef('product'::regproc);
--! 42809 "product" is an aggregate function
drop function mean;
--! 2BP01 cannot drop function mean(tally) because other objects depend on it
--! detail: function weighted(numeric,numeric) depends on function mean(tally)
--! hint: Use DROP ... CASCADE to drop the dependent objects too.
--@ any-message
drop type tally;
--! 2BP01
drop aggregate added(int);
--! 2BP01 cannot drop function added(integer) because other objects depend on it
--! detail: view totals depends on function added(integer)
--! hint: Use DROP ... CASCADE to drop the dependent objects too.
drop function product(numeric);
--! 42809 "product" is an aggregate function
--! hint: Use DROP AGGREGATE to drop aggregate functions.
drop aggregate step(bigint);
--! 42809 function step(bigint) is not an aggregate
drop aggregate nonesuch(*);
--! 42883 aggregate nonesuch(*) does not exist
drop aggregate if exists nonesuch(int);
--= DROP AGGREGATE
alter function product(numeric) strict;
--! 42809 "product" is an aggregate function
create or replace aggregate product(numeric) (sfunc = numeric_add, stype = numeric);
--= CREATE AGGREGATE
select product(v) from readings;
--: product numeric
--> 15
create or replace function product(numeric) returns numeric language sql as 'select 1';
--! 42809 cannot change routine kind
--! detail: "product" is an aggregate function.
create aggregate bad(int) (sfunc = int4pl);
--! 42P13 aggregate stype must be specified
create aggregate bad(int) (stype = int);
--! 42P13 aggregate sfunc must be specified
create aggregate bad(int) (sfunc = nonesuch, stype = int);
--! 42883 function nonesuch(integer, integer) does not exist
create aggregate bad(int) (sfunc = int4eq, stype = int);
--! 42804 return type of transition function int4eq is not integer
create aggregate bad(smallint) (sfunc = int4pl, stype = int);
--! 42804 function int4pl(integer, integer) requires run-time type coercion
create aggregate bad(int) (sfunc = int84pl, stype = bigint);
--! 42P13 must not omit initial value when transition function is strict and transition type is not compatible with input type
create aggregate bad(int) (sfunc = int4pl, stype = int, initcond = 'x');
--! 22P02 invalid input syntax for type integer: "x"
create aggregate bad(int) (sfunc = array_append, stype = anyarray);
--! 42P13 cannot determine transition data type
--! detail: A result of type anyarray requires at least one input of type anyelement, anyarray, anynonarray, anyenum, anyrange, or anymultirange.
create aggregate bad(int) (sfunc = int4pl, stype = int, mstype = int);
--! 42P13 aggregate msfunc must be specified when mstype is specified
create aggregate bad(int) (sfunc = int4pl, stype = int, combinefunc = int4eq);
--! 42804 return type of combine function int4eq is not integer
create aggregate bad (sfunc = int4pl, stype = int);
--! 42P13 aggregate input type must be specified
drop aggregate rows_of(*), joined(text);
--= DROP AGGREGATE
drop function step;
--= DROP FUNCTION
