--@@ details
create table numbers as select g as n, g * g as square from generate_series(1, 5) g;
--= SELECT 5
create function sign_of(n int) returns text language plpgsql as $$
  begin
    if n = 0 then return 'zero';
    elsif n > 0 then return 'positive';
    elseif n < 0 then return 'negative';
    else null; end if;
    return 'null';
  end $$;
--= CREATE FUNCTION
select sign_of(n) from (values (0), (1), (-1), (null)) v(n);
--: sign_of text
--> zero
--> positive
--> negative
--> null
create function cases(n int) returns text language plpgsql as $$
  declare t text;
  begin
    case n when 1, 2 then t := 'small'; when 3 then t := 'three'; else t := 'other'; end case;
    case when n between 0 and 2 then t := t || ' low'; when n > 2 then t := t || ' high'; end case;
    return t;
  end $$;
--= CREATE FUNCTION
select cases(n) from numbers order by n;
--: cases text
--> small low
--> small low
--> three high
--> other high
--> other high
select cases(null);
--! 20000 case not found
--! hint: CASE statement is missing ELSE part.
--! context: PL/pgSQL function cases(integer) line 5 at CASE
create function counted(a int, b int, step int, backward bool) returns text language plpgsql as $$
  declare t text := '';
  begin
    if backward then
      for i in reverse a..b by step loop t := t || i || ' '; end loop;
    else
      for i in a .. b by step loop t := t || i || ' '; i := i + 100; end loop;
    end if;
    return t || found;
  end $$;
--= CREATE FUNCTION
select counted(1, 7, 3, false), counted(7, 1, 2, true), counted(2, 1, 1, false), counted(1, 2, 1, true);
--: counted text|counted text|counted text|counted text
--> 1 4 7 true|7 5 3 1 true|false|false
select counted(-2147483647, -2147483648, 1, true), counted(2147483500, 2147483647, 2000000000, false);
--: counted text|counted text
--> -2147483647 -2147483648 true|2147483500 true
select counted(null, 1, 1, false);
--! 22004 lower bound of FOR loop cannot be null
--! context: PL/pgSQL function counted(integer,integer,integer,boolean) line 7 at FOR with integer loop variable
select counted(1, null, 1, false);
--! 22004 upper bound of FOR loop cannot be null
--! context: PL/pgSQL function counted(integer,integer,integer,boolean) line 7 at FOR with integer loop variable
select counted(1, 1, null, false);
--! 22004 BY value of FOR loop cannot be null
--! context: PL/pgSQL function counted(integer,integer,integer,boolean) line 7 at FOR with integer loop variable
create function jumps() returns text language plpgsql as $$
  declare t text := ''; n int := 0;
  begin
    <<rows>>
    for i in 1..4 loop
      <<columns>>
      for j in 1..4 loop
        continue rows when j > i;
        exit rows when i = 4;
        continue when j = 2;
        t := t || rows.i || columns.j || ' ';
      end loop columns;
    end loop rows;
    loop n := n + 1; exit when n = 3; end loop;
    while n > 0 loop n := n - 1; t := t || n; begin exit when n = 1; end; end loop;
    while null loop t := 'never'; end loop;
    <<block>> begin exit block; t := 'never'; end;
    loop begin exit; exception when others then null; end; end loop;
    return t;
  end $$;
--= CREATE FUNCTION
select jumps();
--: jumps text
--> 11 21 31 33 21
create function over_rows() returns setof text language plpgsql as $$
  declare r record; a int; b text; w numbers;
  begin
    for r in select * from numbers where n < 3 order by n loop return next r::text; end loop;
    return next concat(found, r);
    for a, b in values (1, 'x'), (2, 'y') loop return next a || b; exit; end loop;
    for w in select * from numbers where false loop end loop;
    return next concat(found, w);
    for a in update numbers set square = -square where n = 5 returning square loop return next a; end loop;
    for r in execute format('select %I from numbers where n > $1 order by 1', 'n') using 3 loop return next r.n; end loop;
    for b in show datestyle loop return next b; end loop;
    -- The loop does not see what its own statements write.
    for r in select n from numbers loop insert into numbers values (r.n + 10, 0); end loop;
    return next (select count(*) from numbers);
  end $$;
--= CREATE FUNCTION
select * from over_rows();
--: over_rows text
--> (1,1)
--> (2,4)
--> t(2,4)
--> 1x
--> f(,)
--> -25
--> 4
--> 5
--> ISO, MDY
--> 10
create type pair as (a int, b text);
--= CREATE TYPE
create function over_elements(list anyarray, depth int) returns setof text language plpgsql as $$
  declare t text; s list%type;
  begin
    if depth = 0 then foreach t in array list loop return next t; end loop;
    elsif depth = 1 then foreach s slice 1 in array list loop return next s; end loop;
    else foreach s slice 2 in array list loop return next s; end loop; end if;
    return next found;
  end $$;
--= CREATE FUNCTION
select over_elements('{{1,2},{3,NULL}}'::int[], d) from generate_series(0, 2) d;
--: over_elements text
--> 1
--> 2
--> 3
--> NULL
--> true
--> {1,2}
--> {3,NULL}
--> true
--> {{1,2},{3,NULL}}
--> true
select over_elements('[0:1][5:6]={{a,b},{c,d}}'::text[], 1);
--: over_elements text
--> [5:6]={a,b}
--> [5:6]={c,d}
--> true
select over_elements('{}'::int[], 0);
--: over_elements text
--> false
select over_elements('{}'::int[], 1);
--! 2202E slice dimension (1) is out of the valid range 0..0
--! context: PL/pgSQL function over_elements(anyarray,integer) line 5 at FOREACH over array
select over_elements('{1}'::int[], 2);
--! 2202E slice dimension (2) is out of the valid range 0..1
--! context: PL/pgSQL function over_elements(anyarray,integer) line 6 at FOREACH over array
select over_elements(null::int[], 0);
--! 22004 FOREACH expression must not be null
--! context: PL/pgSQL function over_elements(anyarray,integer) line 4 at FOREACH over array
create function over_pairs() returns setof text language plpgsql as $$
  declare a int; b text; p pair; r record; list pair[] := array[(1, 'x'), null, (2, 'y')];
  begin
    foreach a, b in array list loop return next concat(a, b); end loop;
    foreach p in array list loop return next p::text; end loop;
    foreach r in array list[:1] loop return next r::text; end loop;
  end $$;
--= CREATE FUNCTION
select over_pairs();
--: over_pairs text
--> 1x
-->
--> 2y
--> (1,x)
--> NULL
--> (2,y)
--> (1,x)
do $$ declare a int; begin foreach a slice 1 in array '{1}'::int[] loop end loop; end $$;
--! 42804 FOREACH ... SLICE loop variable must be of an array type
--! context: PL/pgSQL function inline_code_block line 1 at FOREACH over array
do $$ declare a int[]; begin foreach a in array '{1}'::int[] loop end loop; end $$;
--! 42804 FOREACH loop variable must not be of an array type
--! context: PL/pgSQL function inline_code_block line 1 at FOREACH over array
do $$ declare a int; b int; begin foreach a, b in array '{1}'::int[] loop end loop; end $$;
--! 42804 cannot assign non-composite value to a row variable
--! context: PL/pgSQL function inline_code_block line 1 at FOREACH over array
do $$ begin if 'maybe' then end if; end $$;
--! 22P02 invalid input syntax for type boolean: "maybe"
--! context: PL/pgSQL function inline_code_block line 1 at IF
-- Recursion, and its end.
create function fib(n int) returns bigint language plpgsql immutable as $$
  begin return case when n < 2 then n else fib(n - 1) + fib(n - 2) end; end $$;
--= CREATE FUNCTION
select fib(15);
--: fib int8
--> 610
create function spelled(n int) returns text language plpgsql as $$
  declare t text := repeat(n::text, 2);
  begin if n = 0 then return ''; end if; return upper(t) || spelled(n - 1) || (select lower(t)); end $$;
--= CREATE FUNCTION
select spelled(3);
--: spelled text
--> 332211112233
create function forever(n int) returns int language plpgsql as $$ begin return forever(n + 1); end $$;
--= CREATE FUNCTION
create function caught() returns text language plpgsql as $$
  begin return forever(0); exception when statement_too_complex then return sqlerrm; end $$;
--= CREATE FUNCTION
select caught();
--: caught text
--> stack depth limit exceeded
create function falls_off() returns int language plpgsql as $$ begin null; end $$;
--= CREATE FUNCTION
select falls_off();
--! 2F005 control reached end of function without RETURN
--! context: PL/pgSQL function falls_off()
create function sieve(top int) returns int language plpgsql as $$
  declare crossed bool[] := array_fill(false, array[top]); primes int[]; j int;
  begin
    for i in 2..top loop
      continue when crossed[i];
      primes := primes || i;
      j := i + i;
      while j <= top loop crossed[j] := true; j := j + i; end loop;
    end loop;
    return cardinality(primes);
  end $$;
--= CREATE FUNCTION
select sieve(20000);
--: sieve int4
--> 2262
-- Every kind of expression gives the same in a variable as in a query.
create function expressions(i int, t text) returns text language plpgsql as $$
  begin
    return concat_ws('|', i in (1, 2, null), i = any (array[i, 3]), t like 'a%', t ~ '^b', coalesce(t, 'none'),
      nullif(i, 1), greatest(i, 2), i between 1 and 2, not (i > 1 or t = 'ab'), i > 0 and t is null,
      i is distinct from 1, (i, t) < (2, 'b'), array[i]::text[], i * 1.50, i / 4.0::float8 > 0.3, t::char(3) = 'ab ',
      interval '1 day' * i > '25 hours', case t when 'ab' then 1 when 'b' then 2 end, i::numeric ^ 70, t not in ('x', t || ''));
  end $$;
--= CREATE FUNCTION
select expressions(i, t) from (values (1, 'ab'), (2, 'b'), (null, null), (3, 'ab')) v(i, t);
--: expressions text
--> t\|t\|t\|f\|ab\|2\|t\|f\|f\|f\|t\|{1}\|1.50\|f\|t\|f\|1\|1.0000000000000000\|f
--> t\|t\|f\|t\|b\|2\|2\|t\|f\|f\|t\|f\|{2}\|3.00\|t\|f\|t\|2\|1180591620717411303424\|f
--> none\|2\|t\|{NULL}
--> t\|t\|f\|ab\|3\|3\|f\|f\|f\|t\|f\|{3}\|4.50\|t\|t\|t\|1\|2503155504993241601315571986085849\|f
