-- Input.
select s, case when pg_input_is_valid(s, 'point') then s::point end, e.message, e.detail, e.sql_error_code
  from (values ('1,2'), ('( 1 , 2 ) '), ('(1,2'), ('1,2)'), ('(1 2)'), ('((1,2))'), ('(1e500,2)'), ('(nan,-inf)'), ('(1,2) x'), ('(,2)'), (''), ('(-0,1e20)'), ('(1x,2)'), ('(1,2,3)')) v(s), pg_input_error_info(s, 'point') e;
--: s text|case point|message text|detail text|sql_error_code text
--> 1,2|(1,2)|NULL|NULL|NULL
--> ( 1 , 2 ) |(1,2)|NULL|NULL|NULL
--> (1,2|NULL|invalid input syntax for type point: "(1,2"|NULL|22P02
--> 1,2)|NULL|invalid input syntax for type point: "1,2)"|NULL|22P02
--> (1 2)|NULL|invalid input syntax for type point: "(1 2)"|NULL|22P02
--> ((1,2))|NULL|invalid input syntax for type point: "((1,2))"|NULL|22P02
--> (1e500,2)|NULL|"1e500" is out of range for type double precision|NULL|22003
--> (nan,-inf)|(NaN,-Infinity)|NULL|NULL|NULL
--> (1,2) x|NULL|invalid input syntax for type point: "(1,2) x"|NULL|22P02
--> (,2)|NULL|invalid input syntax for type point: "(,2)"|NULL|22P02
--> |NULL|invalid input syntax for type point: ""|NULL|22P02
--> (-0,1e20)|(-0,1e+20)|NULL|NULL|NULL
--> (1x,2)|NULL|invalid input syntax for type point: "(1x,2)"|NULL|22P02
--> (1,2,3)|NULL|invalid input syntax for type point: "(1,2,3)"|NULL|22P02
create table place (id int, at point);
--= CREATE TABLE
insert into place values (1, '(1,2)'), (2, point(-3.5, 4)), (3, null), (4, '(1.0000001,2)');
--= INSERT 0 4
create index on place using gist (at);
--= CREATE INDEX
create index on place (at);
--! 42704 data type point has no default operator class for access method "btree"
vacuum place;
--= VACUUM
--@ restart
select id, at, at[0], at[1], at[2], at[0][0], at + '(1,1)', at * '(0,1)', at / '(0,2)', at ~= '(1,2)', at <> '(1,2)', at << '(0,0)', at ?- '(0,2)'
  from place order by at <-> '(0,0)', id;
--: id int4|at point|at float8|at float8|at float8|at float8|?column? point|?column? point|?column? point|?column? bool|?column? bool|?column? bool|?column? bool
--> 1|(1,2)|1|2|NULL|NULL|(2,3)|(-2,1)|(1,-0.5)|t|f|f|t
--> 4|(1.0000001,2)|1.0000001|2|NULL|NULL|(2.0000001000000003,3)|(-2,1.0000001)|(1,-0.50000005)|t|f|f|t
--> 2|(-3.5,4)|-3.5|4|NULL|NULL|(-2.5,5)|(-4,-3.5)|(2,1.75)|f|t|t|f
--> 3|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL
select at[0:1] from place;
--! 0A000 slices of fixed-length arrays not implemented
update place set at[0] = 7, at[1] = at[0] where id in (1, 3) returning *;
--: id int4|at point
--> 1|(7,1)
--> 3|NULL
--= UPDATE 2
update place set at[1] = null where id = 2 returning *;
--: id int4|at point
--> 2|(-3.5,4)
--= UPDATE 1
update place set at[2] = 1;
--! 2202E array subscript out of range
update place set at[null] = 1;
--! 22004 array subscript in assignment must not be null
select at = at from place;
--! 42883 operator does not exist: point = point
select distinct at from place;
--! 42883 could not identify an equality operator for type point
select at from place order by at;
--! 42883 could not identify an ordering operator for type point
select to_json(at), array[at], point_send(at) from place where id = 2;
--: to_json json|array _point|point_send bytea
--> "(-3.5,4)"|{"(-3.5,4)"}|\\xc00c0000000000004010000000000000
select point(1, 2) / point(0, 0);
--! 22012 division by zero
select point(1e300, 2) * point(1e300, 0);
--! 22003 value out of range: overflow
create view abscissa as select at[0] as x from place;
--= CREATE VIEW
select * from abscissa order by 1;
--: x float8
--> -3.5
--> 1.0000001
--> 7
--> NULL
