-- Name resolution, output names, and the errors of both.
create table t (a int, b text, c numeric(6,2), d date);
--= CREATE TABLE
insert into t values (1, 'x', 1.50, '2024-01-01'), (2, 'y', null, '2024-01-03'), (2, null, 3.25, null), (null, 'x', -4, '2024-02-29'), (5, 'z', 0, '2023-12-31');
--= INSERT 0 5
create table u (a bigint, e varchar(5));
--= CREATE TABLE
insert into u values (2, 'two'), (3, 'three'), (null, 'none'), (5, null);
--= INSERT 0 4
select a, t.b, public.t.c from t order by 1, 2;
--: a int4|b text|c numeric
--> 1|x|1.50
--> 2|y|NULL
--> 2|NULL|3.25
--> 5|z|0.00
--> NULL|x|-4.00
select 1, 'a', null, true, 1.5, 3000000000, 1::text, a::text, (select e from u order by 1 limit 1), exists (select), array[1], row(1, 'a'), case when true then 1 end, case when false then 1 else a end, coalesce(a, 1), nullif(a, 1), greatest(a, 2), -a, (a), abs(a)::text from t where a = 1;
--: ?column? int4|?column? text|?column? text|?column? bool|?column? numeric|?column? int8|text text|a text|e varchar|exists bool|array _int4|row record|case int4|a int4|coalesce int4|nullif int4|greatest int4|?column? int4|a int4|abs text
--> 1|a|NULL|t|1.5|3000000000|1|1|none|t|{1}|(1,a)|1|1|1|NULL|2|-1|1|1
select t::text from t order by a, b;
--: t text
--> (1,x,1.50,2024-01-01)
--> (2,y,,2024-01-03)
--> (2,,3.25,)
--> (5,z,0.00,2023-12-31)
--> (,x,-4.00,2024-02-29)
select (t).b, (t.*).c from t order by 1, 2;
--: b text|c numeric
--> x|-4.00
--> x|1.50
--> y|NULL
--> z|0.00
--> NULL|3.25
select x.* from t x (p, q) order by 1, 2;
--: p int4|q text|c numeric|d date
--> 1|x|1.50|2024-01-01
--> 2|y|NULL|2024-01-03
--> 2|NULL|3.25|NULL
--> 5|z|0.00|2023-12-31
--> NULL|x|-4.00|2024-02-29
select from t;
--= SELECT 5
select * from (select) s;
--= SELECT 1
table u order by 1;
--: a int8|e varchar
--> 2|two
--> 3|three
--> 5|NULL
--> NULL|none
select * from (select a, a from t) s order by 1;
--: a int4|a int4
--> 1|1
--> 2|2
--> 2|2
--> 5|5
--> NULL|NULL
select * from (values (1, 'a'), (2.5, null)) v (n) order by n desc;
--: n numeric|column2 text
--> 2.5|NULL
--> 1|a
values (2, 'b'), (1, 'a') order by column1 limit 1;
--: column1 int4|column2 text
--> 1|a
select * from generate_series(1, 3);
--: generate_series int4
--> 1
--> 2
--> 3
select g from generate_series(1, 3) g;
--: g int4
--> 1
--> 2
--> 3
select * from generate_series(5, 6) with ordinality g (n);
--: n int4|ordinality int8
--> 5|1
--> 6|2
select * from rows from (generate_series(1, 3), generate_series(1, 2), abs(-1)) with ordinality;
--: generate_series int4|generate_series int4|abs int4|ordinality int8
--> 1|1|1|1
--> 2|2|NULL|2
--> 3|NULL|NULL|3
select * from unnest(array[1, 2], array['a']) z (n, s);
--: n int4|s text
--> 1|a
--> 2|NULL
select * from current_date d where false;
--: d date
select a as b, b as a from t order by a, b;
--: b int4|a text
--> 1|x
--> NULL|x
--> 2|y
--> 5|z
--> 2|NULL
select a as b from t order by b + 1;
--! 42883 operator does not exist: text + integer
--@@ details
select nope from t;
--! 42703 column "nope" does not exist
--! position: 8
select x.a from t;
--! 42P01 missing FROM-clause entry for table "x"
--! position: 8
select t.a from t x;
--! 42P01 invalid reference to FROM-clause entry for table "t"
--! position: 8
--! hint: Perhaps you meant to reference the table alias "x".
select a from t, u;
--! 42702 column reference "a" is ambiguous
--! position: 8
select s.a from (select a, a from t) s;
--! 42702 column reference "a" is ambiguous
--! position: 8
select * from t, t;
--! 42712 table name "t" specified more than once
select * from t join u on t.a = v.a, u v;
--! 42P01 missing FROM-clause entry for table "v"
--! position: 33
select * from t x (p, q, r, s, z);
--! 42P10 table "x" has 4 columns available but 5 columns specified
select *;
--! 42601 SELECT * with no tables specified is not valid
--! position: 8
select * from nowhere;
--! 42P01 relation "nowhere" does not exist
--! position: 15
select * from nowhere.t;
--! 42P01 relation "nowhere.t" does not exist
--! position: 15
select * from other.public.t;
--! 0A000 cross-database references are not implemented: "other.public.t"
--! position: 15
select a.b.c.d.e from t;
--! 42601 improper qualified name (too many dotted names): a.b.c.d.e
--! position: 8
select a, b as a from t order by a;
--! 42702 ORDER BY "a" is ambiguous
--! position: 34
select a from t order by 2;
--! 42P10 ORDER BY position 2 is not in select list
--! position: 26
select a from t order by 'a';
--! 42601 non-integer constant in ORDER BY
--! position: 26
select a from t where a;
--! 42804 argument of WHERE must be type boolean, not type integer
--! position: 23
select a from t limit a;
--! 42P10 argument of LIMIT must not contain variables
--! position: 23
select a from t limit 'x';
--! 22P02 invalid input syntax for type bigint: "x"
--! position: 23
select a + b from t;
--! 42883 operator does not exist: integer + text
--! position: 10
--! hint: No operator matches the given name and argument types. You might need to add explicit type casts.
select nope(a, 'x') from t;
--! 42883 function nope(integer, unknown) does not exist
--! position: 8
--! hint: No function matches the given name and argument types. You might need to add explicit type casts.
select - 'x';
--! 42725 operator is not unique: - unknown
--! position: 8
--! hint: Could not choose a best candidate operator. You might need to add explicit type casts.
select date '2024-01-01' + '1';
--! 42725 operator is not unique: date + unknown
--! position: 26
--! hint: Could not choose a best candidate operator. You might need to add explicit type casts.
select 'x'::nope;
--! 42704 type "nope" does not exist
--! position: 13
select d::int from t;
--! 42846 cannot cast type date to integer
--! position: 9
select 1::int(3);
--! 42601 syntax error at or near "("
--! position: 14
select case when true then 1 else b end from t;
--! 42804 CASE types text and integer cannot be matched
--! position: 28
select coalesce(a, 'x') from t;
--! 22P02 invalid input syntax for type integer: "x"
--! position: 20
--@ simple
select $1;
--! 42P02 there is no parameter $1
--! position: 8
select default;
--! 42601 DEFAULT is not allowed in this context
--! position: 8
select abs(distinct a) from t;
--! 42809 DISTINCT specified, but abs is not an aggregate function
--! position: 8
select abs(a) over () from t;
--! 42809 OVER specified, but abs is not a window function nor an aggregate function
--! position: 8
select a from t where generate_series(1, 2) = 1;
--! 0A000 set-returning functions are not allowed in WHERE
--! position: 23
select (a).x from t;
--! 42809 column notation .x applied to type integer, which is not a composite type
--! position: 9
select a[1] from t;
--! 42804 cannot subscript type integer because it does not support subscripting
--! position: 8
values (1), (1, 2);
--! 42601 VALUES lists must all be the same length
--! position: 14
select * from t right join lateral (select t.a) s on true;
--! 42P10 invalid reference to FROM-clause entry for table "t"
--! position: 44
--! detail: The combining JOIN type must be INNER or LEFT for a LATERAL reference.
