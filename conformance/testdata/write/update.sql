create table t (a int, b text default 'none', c numeric(5, 1), d varchar(3));
--= CREATE TABLE
insert into t values (1, 'one', 1.5, 'x'), (2, 'two', null, 'y'), (3, null, 3, null);
--= INSERT 0 3
create table other (a int, note text);
--= CREATE TABLE
insert into other values (1, 'first'), (1, 'first'), (3, 'third'), (9, 'ninth');
--= INSERT 0 4
update t set c = c * 1.11 where a < 3;
--= UPDATE 2
update t set a = a where false;
--= UPDATE 0
update t set b = default, d = b where a = 1 returning *;
--: a int4|b text|c numeric|d varchar
--> 1|none|1.7|one
--= UPDATE 1
update t as x set a = x.a + 10 where x.a = 3 returning x.a, c, x::text;
--: a int4|c numeric|x text
--> 13|3.0|(13,,3.0,)
--= UPDATE 1
--@ params 13|3
update t set a = $2 where a = $1 returning a;
--$ int4|int4
--: a int4
--> 3
--= UPDATE 1
-- A row that the join finds twice is changed once.
update t set c = c + 1, b = note from other where other.a = t.a returning t.a, other.note, c;
--: a int4|note text|c numeric
--> 1|first|2.7
--> 3|third|4.0
--= UPDATE 2
update t set b = o.note || n from other o, generate_series(7, 7) n where o.a = t.a and o.a > 1 returning *;
--: a int4|b text|c numeric|d varchar|a int4|note text|n int4
--> 3|third7|4.0|NULL|3|third|7
--= UPDATE 1
update t set (b, d) = ('p', 'q'), c = 0 where a = 2 returning *;
--: a int4|b text|c numeric|d varchar
--> 2|p|0.0|q
--= UPDATE 1
update t set (b, d) = row(default, b) where a = 2 returning *;
--: a int4|b text|c numeric|d varchar
--> 2|none|0.0|p
--= UPDATE 1
update t set (b, c) = (select max(note), count(*) from other where other.a = t.a) returning *;
--: a int4|b text|c numeric|d varchar
--> 1|first|2.0|one
--> 3|third|1.0|NULL
--> 2|NULL|0.0|p
--= UPDATE 3
update t set (b, c) = (select note, a from other where other.a = t.a + 6) returning *;
--: a int4|b text|c numeric|d varchar
--> 1|NULL|NULL|one
--> 3|ninth|9.0|NULL
--> 2|NULL|NULL|p
--= UPDATE 3
update t set (b, c) = (select note, a from other);
--! 21000 more than one row returned by a subquery used as an expression
update t set c = (select sum(a) from t) where a in (select a from other) returning a, c, (select max(c) from t);
--: a int4|c numeric|max numeric
--> 1|6.0|9.0
--> 3|6.0|9.0
--= UPDATE 2
with doubled as (select a, a * 2 as twice from t) update t set c = twice from doubled where doubled.a = t.a;
--= UPDATE 3
select * from t order by a;
--: a int4|b text|c numeric|d varchar
--> 1|NULL|2.0|one
--> 2|NULL|4.0|p
--> 3|ninth|6.0|NULL
update t set d = 'long';
--! 22001 value too long for type character varying(3)
update t set c = 1 / (a - 2);
--! 22012 division by zero
select * from t order by a;
--: a int4|b text|c numeric|d varchar
--> 1|NULL|2.0|one
--> 2|NULL|4.0|p
--> 3|ninth|6.0|NULL
--@@ details
update t set nope = 1;
--! 42703 column "nope" of relation "t" does not exist
--! position: 14
update t set t.a = 1;
--! 42703 column "t" of relation "t" does not exist
--! position: 14
--! hint: SET target columns cannot be qualified with the relation name.
update t set a = 1, a = 2;
--! 42601 multiple assignments to same column "a"
update t set a = 'x';
--! 22P02 invalid input syntax for type integer: "x"
--! position: 18
update t set a = true;
--! 42804 column "a" is of type integer but expression is of type boolean
--! position: 18
--! hint: You will need to rewrite or cast the expression.
update t set a = sum(a);
--! 42803 aggregate functions are not allowed in UPDATE
--! position: 18
update t set a = generate_series(1, 2);
--! 0A000 set-returning functions are not allowed in UPDATE
--! position: 18
update t set a = row_number() over ();
--! 42P20 window functions are not allowed in UPDATE
--! position: 18
update t set (a, b) = (1, 'x', 2);
--! 42601 number of columns does not match number of values
--! position: 23
update t set (a, b) = (select 1);
--! 42601 number of columns does not match number of values
--! position: 23
update t set (a) = 1;
--! 0A000 source for a multiple-column UPDATE item must be a sub-SELECT or ROW() expression
--! position: 20
update t set a = 1 from other where a = 1;
--! 42702 column reference "a" is ambiguous
--! position: 37
update t set a = 1 from t;
--! 42712 table name "t" specified more than once
update t x set a = t.a;
--! 42P01 invalid reference to FROM-clause entry for table "t"
--! position: 20
--! hint: Perhaps you meant to reference the table alias "x".
update t set a = 1 returning sum(a);
--! 42803 aggregate functions are not allowed in RETURNING
--! position: 30
update nope set a = 1;
--! 42P01 relation "nope" does not exist
--! position: 8
--@ any-message
update t set b.c = 1;
--! 42804
