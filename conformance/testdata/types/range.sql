-- Input.
select s, case when pg_input_is_valid(s, 'int4range') then s::int4range end, e.message, e.detail, e.sql_error_code
  from (values (''), ('emptyx'), (' EmPty '), ('[1,2'), ('[1'), ('[1,2,3]'), ('(1,2) x'), ('x'), ('[2,1]'), ('(1,1)'), ('(1,2)'), ('[,]'), ('["",]'), ('[1,2147483647]'), ('(2147483647,)'), ('(2147483647,2147483647]'), ('[1),2]'), ('[ 1 , "2" ]'), ('[1,2\'), ('[a,b')) v(s), pg_input_error_info(s, 'int4range') e;
--: s text|case int4range|message text|detail text|sql_error_code text
--> |NULL|malformed range literal: ""|Missing left parenthesis or bracket.|22P02
--> emptyx|NULL|malformed range literal: "emptyx"|Junk after "empty" key word.|22P02
-->  EmPty |empty|NULL|NULL|NULL
--> [1,2|NULL|malformed range literal: "[1,2"|Unexpected end of input.|22P02
--> [1|NULL|malformed range literal: "[1"|Unexpected end of input.|22P02
--> [1,2,3]|NULL|malformed range literal: "[1,2,3]"|Too many commas.|22P02
--> (1,2) x|NULL|malformed range literal: "(1,2) x"|Junk after right parenthesis or bracket.|22P02
--> x|NULL|malformed range literal: "x"|Missing left parenthesis or bracket.|22P02
--> [2,1]|NULL|range lower bound must be less than or equal to range upper bound|NULL|22000
--> (1,1)|empty|NULL|NULL|NULL
--> (1,2)|empty|NULL|NULL|NULL
--> [,]|(,)|NULL|NULL|NULL
--> ["",]|NULL|invalid input syntax for type integer: ""|NULL|22P02
--> [1,2147483647]|NULL|integer out of range|NULL|22003
--> (2147483647,)|NULL|integer out of range|NULL|22003
--> (2147483647,2147483647]|empty|NULL|NULL|NULL
--> [1),2]|NULL|malformed range literal: "[1),2]"|Missing comma after lower bound.|22P02
--> [ 1 , "2" ]|[1,3)|NULL|NULL|NULL
--> [1,2\\|NULL|malformed range literal: "[1,2\\"|Unexpected end of input.|22P02
--> [a,b|NULL|malformed range literal: "[a,b"|Unexpected end of input.|22P02
select s, case when pg_input_is_valid(s, 'daterange') then s::daterange end, e.message, e.detail, e.sql_error_code
  from (values ('[-infinity,infinity]'), ('(-infinity,infinity)'), ('[2020-01-01,5874897-12-31]'), ('(infinity,infinity]'), ('[infinity,infinity]'), ('(2020-02-28,2020-02-29]')) v(s), pg_input_error_info(s, 'daterange') e;
--: s text|case daterange|message text|detail text|sql_error_code text
--> [-infinity,infinity]|[-infinity,infinity]|NULL|NULL|NULL
--> (-infinity,infinity)|(-infinity,infinity)|NULL|NULL|NULL
--> [2020-01-01,5874897-12-31]|NULL|date out of range|NULL|22008
--> (infinity,infinity]|empty|NULL|NULL|NULL
--> [infinity,infinity]|[infinity,infinity]|NULL|NULL|NULL
--> (2020-02-28,2020-02-29]|[2020-02-29,2020-03-01)|NULL|NULL|NULL
select s, case when pg_input_is_valid(s, 'int4multirange') then s::int4multirange end, e.message, e.detail, e.sql_error_code
  from (values (''), ('{'), ('{}x'), (' { } '), ('{,}'), ('{[1,2),}'), ('{[1,2)[3,4)}'), ('{empty, EMPTY ,[1,2)}'), ('{emp}'), ('{[1,2'), ('{["1,2)}'), ('{[1,2)'), ('{x}'), (' { [1,2) , [2,3] } '), ('{[1)}'), ('{[1\,2)}'), ('{[1,\ 2)}'), ('{[1,2),empty'), ('{[7,),(,2),[3,5)}')) v(s), pg_input_error_info(s, 'int4multirange') e;
--: s text|case int4multirange|message text|detail text|sql_error_code text
--> |NULL|malformed multirange literal: ""|Missing left brace.|22P02
--> {|NULL|malformed multirange literal: "{"|Unexpected end of input.|22P02
--> {}x|NULL|malformed multirange literal: "{}x"|Junk after closing right brace.|22P02
-->  { } |{}|NULL|NULL|NULL
--> {,}|NULL|malformed multirange literal: "{,}"|Expected range start.|22P02
--> {[1,2),}|NULL|malformed multirange literal: "{[1,2),}"|Expected range start.|22P02
--> {[1,2)[3,4)}|NULL|malformed multirange literal: "{[1,2)[3,4)}"|Expected comma or end of multirange.|22P02
--> {empty, EMPTY ,[1,2)}|{[1,2)}|NULL|NULL|NULL
--> {emp}|NULL|malformed multirange literal: "{emp}"|Expected range start.|22P02
--> {[1,2|NULL|malformed multirange literal: "{[1,2"|Unexpected end of input.|22P02
--> {["1,2)}|NULL|malformed multirange literal: "{["1,2)}"|Unexpected end of input.|22P02
--> {[1,2)|NULL|malformed multirange literal: "{[1,2)"|Unexpected end of input.|22P02
--> {x}|NULL|malformed multirange literal: "{x}"|Expected range start.|22P02
-->  { [1,2) , [2,3] } |{[1,4)}|NULL|NULL|NULL
--> {[1)}|NULL|malformed range literal: "[1)"|Missing comma after lower bound.|22P02
--> {[1\\,2)}|NULL|malformed range literal: "[1\\,2)"|Missing comma after lower bound.|22P02
--> {[1,\\ 2)}|{[1,2)}|NULL|NULL|NULL
--> {[1,2),empty|NULL|malformed multirange literal: "{[1,2),empty"|Unexpected end of input.|22P02
--> {[7,),(,2),[3,5)}|{(,2),[3,5),[7,)}|NULL|NULL|NULL
-- Constructors.
select int4range(1, 5), int8range(1, 5, '(]'), numrange(null, 1.50, '[]'), daterange('2024-01-01', null), tsrange('2024-01-01', '2024-01-02 03:04');
--: int4range int4range|int8range int8range|numrange numrange|daterange daterange|tsrange tsrange
--> [1,5)|[2,6)|(,1.50]|[2024-01-01,)|["2024-01-01 00:00:00","2024-01-02 03:04:00")
--@ details
select int4range(1, 2, 'x');
--! 42601 invalid range bound flags
--! hint: Valid values are "[]", "[)", "(]", and "()".
select int4range(1, 2, null);
--! 22000 range constructor flags argument must not be null
select int4multirange(), int4multirange(null::int4range), int4multirange(int4range(5, 6), 'empty', int4range(1, 5)), multirange(numrange(1, 2));
--: int4multirange int4multirange|int4multirange int4multirange|int4multirange int4multirange|multirange nummultirange
--> {}|NULL|{[1,6)}|{[1,2)}
select int4multirange(int4range(1, 2), null);
--! 22004 multirange values cannot contain null members
select int4multirange(variadic '{}'), int4multirange(variadic null), int4multirange(variadic array[int4range(3, 4), int4range(1, 2)]);
--: int4multirange int4multirange|int4multirange int4multirange|int4multirange int4multirange
--> {}|NULL|{[1,2),[3,4)}
select int4range(1, 2)::int4multirange, 'empty'::daterange::datemultirange;
--: int4range int4multirange|datemultirange datemultirange
--> {[1,2)}|{}
select int4range(1, 2)::int8range;
--! 42846 cannot cast type int4range to int8range
-- Each operator on each pair.
create table r (id int, v numrange);
--= CREATE TABLE
insert into r values (1, 'empty'), (2, '(,)'), (3, '(,2)'), (4, '[1,2]'), (5, '(2,3)'), (6, '[2,2]'), (7, '[1.0,2.0]'), (8, '(1,)'), (9, null);
--= INSERT 0 9
select a.id, b.id, a.v && b.v, a.v @> b.v, a.v <@ b.v, a.v << b.v, a.v >> b.v, a.v &< b.v, a.v &> b.v, a.v -|- b.v, a.v < b.v, a.v = b.v,
  a.v * b.v, range_merge(a.v, b.v), multirange(a.v) + multirange(b.v), multirange(a.v) - multirange(b.v) from r a, r b order by 1, 2;
--: id int4|id int4|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool|?column? numrange|range_merge numrange|?column? nummultirange|?column? nummultirange
--> 1|1|f|t|t|f|f|f|f|f|f|t|empty|empty|{}|{}
--> 1|2|f|f|t|f|f|f|f|f|t|f|empty|(,)|{(,)}|{}
--> 1|3|f|f|t|f|f|f|f|f|t|f|empty|(,2)|{(,2)}|{}
--> 1|4|f|f|t|f|f|f|f|f|t|f|empty|[1,2]|{[1,2]}|{}
--> 1|5|f|f|t|f|f|f|f|f|t|f|empty|(2,3)|{(2,3)}|{}
--> 1|6|f|f|t|f|f|f|f|f|t|f|empty|[2,2]|{[2,2]}|{}
--> 1|7|f|f|t|f|f|f|f|f|t|f|empty|[1.0,2.0]|{[1.0,2.0]}|{}
--> 1|8|f|f|t|f|f|f|f|f|t|f|empty|(1,)|{(1,)}|{}
--> 1|9|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL
--> 2|1|f|t|f|f|f|f|f|f|f|f|empty|(,)|{(,)}|{(,)}
--> 2|2|t|t|t|f|f|t|t|f|f|t|(,)|(,)|{(,)}|{}
--> 2|3|t|t|f|f|f|f|t|f|f|f|(,2)|(,)|{(,)}|{[2,)}
--> 2|4|t|t|f|f|f|f|f|f|t|f|[1,2]|(,)|{(,)}|{(,1),(2,)}
--> 2|5|t|t|f|f|f|f|f|f|t|f|(2,3)|(,)|{(,)}|{(,2],[3,)}
--> 2|6|t|t|f|f|f|f|f|f|t|f|[2,2]|(,)|{(,)}|{(,2),(2,)}
--> 2|7|t|t|f|f|f|f|f|f|t|f|[1.0,2.0]|(,)|{(,)}|{(,1.0),(2.0,)}
--> 2|8|t|t|f|f|f|t|f|f|t|f|(1,)|(,)|{(,)}|{(,1]}
--> 2|9|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL
--> 3|1|f|t|f|f|f|f|f|f|f|f|empty|(,2)|{(,2)}|{(,2)}
--> 3|2|t|f|t|f|f|t|t|f|t|f|(,2)|(,)|{(,)}|{}
--> 3|3|t|t|t|f|f|t|t|f|f|t|(,2)|(,2)|{(,2)}|{}
--> 3|4|t|f|f|f|f|t|f|f|t|f|[1,2)|(,2]|{(,2]}|{(,1)}
--> 3|5|f|f|f|t|f|t|f|f|t|f|empty|(,3)|{(,2),(2,3)}|{(,2)}
--> 3|6|f|f|f|t|f|t|f|t|t|f|empty|(,2]|{(,2]}|{(,2)}
--> 3|7|t|f|f|f|f|t|f|f|t|f|[1.0,2)|(,2.0]|{(,2.0]}|{(,1.0)}
--> 3|8|t|f|f|f|f|t|f|f|t|f|(1,2)|(,)|{(,)}|{(,1]}
--> 3|9|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL
--> 4|1|f|t|f|f|f|f|f|f|f|f|empty|[1,2]|{[1,2]}|{[1,2]}
--> 4|2|t|f|t|f|f|t|t|f|f|f|[1,2]|(,)|{(,)}|{}
--> 4|3|t|f|f|f|f|f|t|f|f|f|[1,2)|(,2]|{(,2]}|{[2,2]}
--> 4|4|t|t|t|f|f|t|t|f|f|t|[1,2]|[1,2]|{[1,2]}|{}
--> 4|5|f|f|f|t|f|t|f|t|t|f|empty|[1,3)|{[1,3)}|{[1,2]}
--> 4|6|t|t|f|f|f|t|f|f|t|f|[2,2]|[1,2]|{[1,2]}|{[1,2)}
--> 4|7|t|t|t|f|f|t|t|f|f|t|[1,2]|[1.0,2.0]|{[1.0,2.0]}|{}
--> 4|8|t|f|f|f|f|t|f|f|t|f|(1,2]|[1,)|{[1,)}|{[1,1]}
--> 4|9|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL
--> 5|1|f|t|f|f|f|f|f|f|f|f|empty|(2,3)|{(2,3)}|{(2,3)}
--> 5|2|t|f|t|f|f|t|t|f|f|f|(2,3)|(,)|{(,)}|{}
--> 5|3|f|f|f|f|t|f|t|f|f|f|empty|(,3)|{(,2),(2,3)}|{(2,3)}
--> 5|4|f|f|f|f|t|f|t|t|f|f|empty|[1,3)|{[1,3)}|{(2,3)}
--> 5|5|t|t|t|f|f|t|t|f|f|t|(2,3)|(2,3)|{(2,3)}|{}
--> 5|6|f|f|f|f|t|f|t|t|f|f|empty|[2,3)|{[2,3)}|{(2,3)}
--> 5|7|f|f|f|f|t|f|t|t|f|f|empty|[1.0,3)|{[1.0,3)}|{(2,3)}
--> 5|8|t|f|t|f|f|t|t|f|f|f|(2,3)|(1,)|{(1,)}|{}
--> 5|9|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL
--> 6|1|f|t|f|f|f|f|f|f|f|f|empty|[2,2]|{[2,2]}|{[2,2]}
--> 6|2|t|f|t|f|f|t|t|f|f|f|[2,2]|(,)|{(,)}|{}
--> 6|3|f|f|f|f|t|f|t|t|f|f|empty|(,2]|{(,2]}|{[2,2]}
--> 6|4|t|f|t|f|f|t|t|f|f|f|[2,2]|[1,2]|{[1,2]}|{}
--> 6|5|f|f|f|t|f|t|f|t|t|f|empty|[2,3)|{[2,3)}|{[2,2]}
--> 6|6|t|t|t|f|f|t|t|f|f|t|[2,2]|[2,2]|{[2,2]}|{}
--> 6|7|t|f|t|f|f|t|t|f|f|f|[2,2]|[1.0,2.0]|{[1.0,2]}|{}
--> 6|8|t|f|t|f|f|t|t|f|f|f|[2,2]|(1,)|{(1,)}|{}
--> 6|9|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL
--> 7|1|f|t|f|f|f|f|f|f|f|f|empty|[1.0,2.0]|{[1.0,2.0]}|{[1.0,2.0]}
--> 7|2|t|f|t|f|f|t|t|f|f|f|[1.0,2.0]|(,)|{(,)}|{}
--> 7|3|t|f|f|f|f|f|t|f|f|f|[1.0,2)|(,2.0]|{(,2.0]}|{[2,2.0]}
--> 7|4|t|t|t|f|f|t|t|f|f|t|[1.0,2.0]|[1,2]|{[1,2]}|{}
--> 7|5|f|f|f|t|f|t|f|t|t|f|empty|[1.0,3)|{[1.0,3)}|{[1.0,2.0]}
--> 7|6|t|t|f|f|f|t|f|f|t|f|[2,2.0]|[1.0,2]|{[1.0,2]}|{[1.0,2)}
--> 7|7|t|t|t|f|f|t|t|f|f|t|[1.0,2.0]|[1.0,2.0]|{[1.0,2.0]}|{}
--> 7|8|t|f|f|f|f|t|f|f|t|f|(1,2.0]|[1.0,)|{[1.0,)}|{[1.0,1]}
--> 7|9|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL
--> 8|1|f|t|f|f|f|f|f|f|f|f|empty|(1,)|{(1,)}|{(1,)}
--> 8|2|t|f|t|f|f|t|t|f|f|f|(1,)|(,)|{(,)}|{}
--> 8|3|t|f|f|f|f|f|t|f|f|f|(1,2)|(,)|{(,)}|{[2,)}
--> 8|4|t|f|f|f|f|f|t|f|f|f|(1,2]|[1,)|{[1,)}|{(2,)}
--> 8|5|t|t|f|f|f|f|f|f|t|f|(2,3)|(1,)|{(1,)}|{(1,2],[3,)}
--> 8|6|t|t|f|f|f|f|f|f|t|f|[2,2]|(1,)|{(1,)}|{(1,2),(2,)}
--> 8|7|t|f|f|f|f|f|t|f|f|f|(1,2.0]|[1.0,)|{[1.0,)}|{(2.0,)}
--> 8|8|t|t|t|f|f|t|t|f|f|t|(1,)|(1,)|{(1,)}|{}
--> 8|9|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL
--> 9|1|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL
--> 9|2|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL
--> 9|3|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL
--> 9|4|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL
--> 9|5|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL
--> 9|6|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL
--> 9|7|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL
--> 9|8|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL
--> 9|9|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL
select id, lower(v), upper(v), isempty(v), lower_inc(v), upper_inc(v), lower_inf(v), upper_inf(v), v @> 2.0, 1.0 <@ v from r order by v, id;
--: id int4|lower numeric|upper numeric|isempty bool|lower_inc bool|upper_inc bool|lower_inf bool|upper_inf bool|?column? bool|?column? bool
--> 1|NULL|NULL|t|f|f|f|f|f|f
--> 3|NULL|2|f|f|f|t|f|f|t
--> 2|NULL|NULL|f|f|f|t|t|t|t
--> 4|1|2|f|t|t|f|f|t|t
--> 7|1.0|2.0|f|t|t|f|f|t|t
--> 8|1|NULL|f|f|f|f|t|t|f
--> 6|2|2|f|t|t|f|f|t|f
--> 5|2|3|f|f|f|f|f|f|f
--> 9|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL
select int4range(1, 2) + int4range(3, 4);
--! 22000 result of range union would not be contiguous
select int4range(1, 9) - int4range(3, 4);
--! 22000 result of range difference would not be contiguous
select int4range(1, 3) + int4range(3, 4), int4range(1, 9) - int4range(3, 9), int4range(1, 3) + 'empty';
--: ?column? int4range|?column? int4range|?column? int4range
--> [1,4)|[1,3)|[1,3)
create table m (id int, v int4multirange);
--= CREATE TABLE
insert into m values (1, '{}'), (2, '{[1,2),[5,6)}'), (3, '{[2,3)}'), (4, '{[0,1),[9,10)}'), (5, '{(,0),[1,7),[8,)}'), (6, '{[6,7)}');
--= INSERT 0 6
select a.id, b.id, a.v && b.v, a.v @> b.v, a.v << b.v, a.v &< b.v, a.v &> b.v, a.v -|- b.v, a.v < b.v, a.v + b.v, a.v * b.v, a.v - b.v
  from m a, m b order by 1, 2;
--: id int4|id int4|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool|?column? int4multirange|?column? int4multirange|?column? int4multirange
--> 1|1|f|t|f|f|f|f|f|{}|{}|{}
--> 1|2|f|f|f|f|f|f|t|{[1,2),[5,6)}|{}|{}
--> 1|3|f|f|f|f|f|f|t|{[2,3)}|{}|{}
--> 1|4|f|f|f|f|f|f|t|{[0,1),[9,10)}|{}|{}
--> 1|5|f|f|f|f|f|f|t|{(,0),[1,7),[8,)}|{}|{}
--> 1|6|f|f|f|f|f|f|t|{[6,7)}|{}|{}
--> 2|1|f|t|f|f|f|f|f|{[1,2),[5,6)}|{}|{[1,2),[5,6)}
--> 2|2|t|t|f|t|t|f|f|{[1,2),[5,6)}|{[1,2),[5,6)}|{}
--> 2|3|f|f|f|f|f|f|t|{[1,3),[5,6)}|{}|{[1,2),[5,6)}
--> 2|4|f|f|f|t|t|f|f|{[0,2),[5,6),[9,10)}|{}|{[1,2),[5,6)}
--> 2|5|t|f|f|t|t|f|f|{(,0),[1,7),[8,)}|{[1,2),[5,6)}|{}
--> 2|6|f|f|t|t|f|t|t|{[1,2),[5,7)}|{}|{[1,2),[5,6)}
--> 3|1|f|t|f|f|f|f|f|{[2,3)}|{}|{[2,3)}
--> 3|2|f|f|f|t|t|f|f|{[1,3),[5,6)}|{}|{[2,3)}
--> 3|3|t|t|f|t|t|f|f|{[2,3)}|{[2,3)}|{}
--> 3|4|f|f|f|t|t|f|f|{[0,1),[2,3),[9,10)}|{}|{[2,3)}
--> 3|5|t|f|f|t|t|f|f|{(,0),[1,7),[8,)}|{[2,3)}|{}
--> 3|6|f|f|t|t|f|f|t|{[2,3),[6,7)}|{}|{[2,3)}
--> 4|1|f|t|f|f|f|f|f|{[0,1),[9,10)}|{}|{[0,1),[9,10)}
--> 4|2|f|f|f|f|f|f|t|{[0,2),[5,6),[9,10)}|{}|{[0,1),[9,10)}
--> 4|3|f|f|f|f|f|f|t|{[0,1),[2,3),[9,10)}|{}|{[0,1),[9,10)}
--> 4|4|t|t|f|t|t|f|f|{[0,1),[9,10)}|{[0,1),[9,10)}|{}
--> 4|5|t|f|f|t|t|f|f|{(,7),[8,)}|{[9,10)}|{[0,1)}
--> 4|6|f|f|f|f|f|f|t|{[0,1),[6,7),[9,10)}|{}|{[0,1),[9,10)}
--> 5|1|f|t|f|f|f|f|f|{(,0),[1,7),[8,)}|{}|{(,0),[1,7),[8,)}
--> 5|2|t|t|f|f|f|f|t|{(,0),[1,7),[8,)}|{[1,2),[5,6)}|{(,0),[2,5),[6,7),[8,)}
--> 5|3|t|t|f|f|f|f|t|{(,0),[1,7),[8,)}|{[2,3)}|{(,0),[1,2),[3,7),[8,)}
--> 5|4|t|f|f|f|f|f|t|{(,7),[8,)}|{[9,10)}|{(,0),[1,7),[8,9),[10,)}
--> 5|5|t|t|f|t|t|f|f|{(,0),[1,7),[8,)}|{(,0),[1,7),[8,)}|{}
--> 5|6|t|t|f|f|f|f|t|{(,0),[1,7),[8,)}|{[6,7)}|{(,0),[1,6),[8,)}
--> 6|1|f|t|f|f|f|f|f|{[6,7)}|{}|{[6,7)}
--> 6|2|f|f|f|f|t|t|f|{[1,2),[5,7)}|{}|{[6,7)}
--> 6|3|f|f|f|f|t|f|f|{[2,3),[6,7)}|{}|{[6,7)}
--> 6|4|f|f|f|t|t|f|f|{[0,1),[6,7),[9,10)}|{}|{[6,7)}
--> 6|5|t|f|f|t|t|f|f|{(,0),[1,7),[8,)}|{[6,7)}|{}
--> 6|6|t|t|f|t|t|f|f|{[6,7)}|{[6,7)}|{}
select id, range_merge(v), lower(v), upper(v), v @> 5, v @> int4range(1, 2), int4range(0, 7) @> v from m order by v;
--: id int4|range_merge int4range|lower int4|upper int4|?column? bool|?column? bool|?column? bool
--> 1|empty|NULL|NULL|f|f|t
--> 5|(,)|NULL|NULL|t|t|f
--> 4|[0,10)|0|10|f|f|f
--> 2|[1,6)|1|6|t|t|t
--> 3|[2,3)|2|3|f|f|t
--> 6|[6,7)|6|7|f|f|t
select id, unnest(v) from m order by 1, 2;
--: id int4|unnest int4range
--> 2|[1,2)
--> 2|[5,6)
--> 3|[2,3)
--> 4|[0,1)
--> 4|[9,10)
--> 5|(,0)
--> 5|[1,7)
--> 5|[8,)
--> 6|[6,7)
-- Aggregates.
select range_agg(v), range_intersect_agg(v) from m;
--: range_agg int4multirange|range_intersect_agg int4multirange
--> {(,7),[8,)}|{}
select range_agg(v), range_intersect_agg(v) from m where false;
--: range_agg int4multirange|range_intersect_agg int4multirange
--> NULL|NULL
select id, range_agg(v) over w, range_intersect_agg(v) over w from m window w as (order by id rows 1 preceding) order by id;
--: id int4|range_agg int4multirange|range_intersect_agg int4multirange
--> 1|{}|{}
--> 2|{[1,2),[5,6)}|{}
--> 3|{[1,3),[5,6)}|{}
--> 4|{[0,1),[2,3),[9,10)}|{}
--> 5|{(,7),[8,)}|{[9,10)}
--> 6|{(,0),[1,7),[8,)}|{[6,7)}
select i % 3, md5(range_agg(int4range(i * 7 % 5000, i * 7 % 5000 + 2))::text), range_intersect_agg(int4range(-i, i))
  from generate_series(1, 6000) i group by 1 order by 1;
--: ?column? int4|md5 text|range_intersect_agg int4range
--> 0|f8ad82eb088a7a847b5cfc7d423674a9|[-3,3)
--> 1|642d517568b722ccf81d86cb32d42b15|[-1,1)
--> 2|6c01868c8307fe7a4b7f5bd2cda84fc5|[-2,2)
select max(v) from r;
--! 42883 function max(numrange) does not exist
-- Equal bounds that are spelled differently are one key.
select count(*), count(distinct v) from r;
--: count int8|count int8
--> 9|7
select a.id, b.id from r a join r b using (v) order by 1, 2;
--: id int4|id int4
--> 1|1
--> 2|2
--> 3|3
--> 4|4
--> 4|7
--> 5|5
--> 6|6
--> 7|4
--> 7|7
--> 8|8
create table booking (during tstzrange primary key, days daterange[], free tsmultirange, check (not isempty(during)));
--= CREATE TABLE
insert into booking values ('[2024-01-01 10:00+00,2024-01-01 11:00+00)', '{"[2024-01-01,2024-01-03]",empty,NULL}', '{[2024-01-01,2024-01-02)}');
--= INSERT 0 1
insert into booking values ('[2024-01-01 12:00+02,2024-01-01 13:00+02)');
--! 23505 duplicate key value violates unique constraint "booking_pkey"
insert into booking values ('empty');
--! 23514 new row for relation "booking" violates check constraint "booking_during_check"
create index on booking using gist (during);
--= CREATE INDEX
create index on booking (during range_ops, free multirange_ops);
--= CREATE INDEX
create view current_booking as select * from booking where during @> '2024-01-01 10:30+00'::timestamptz and during && '[2024-01-01,)';
--= CREATE VIEW
copy booking from stdin;
(,2020-01-01]	{}	{}
\.
--= COPY 1
vacuum booking;
--= VACUUM
--@ restart
select * from current_booking;
--: during tstzrange|days _daterange|free tsmultirange
--> ["2024-01-01 10:00:00+00","2024-01-01 11:00:00+00")|{"[2024-01-01,2024-01-04)",empty,NULL}|{["2024-01-01 00:00:00","2024-01-02 00:00:00")}
select to_jsonb(b), row_to_json(b), b from booking b order by during;
--: to_jsonb jsonb|row_to_json json|b user-defined
--> {"days": [], "free": "{}", "during": "(,\\"2020-01-01 00:00:00+00\\"]"}|{"during":"(,\\"2020-01-01 00:00:00+00\\"]","days":[],"free":"{}"}|("(,""2020-01-01 00:00:00+00""]",{},{})
--> {"days": ["[2024-01-01,2024-01-04)", "empty", null], "free": "{[\\"2024-01-01 00:00:00\\",\\"2024-01-02 00:00:00\\")}", "during": "[\\"2024-01-01 10:00:00+00\\",\\"2024-01-01 11:00:00+00\\")"}|{"during":"[\\"2024-01-01 10:00:00+00\\",\\"2024-01-01 11:00:00+00\\")","days":["[2024-01-01,2024-01-04)","empty",null],"free":"{[\\"2024-01-01 00:00:00\\",\\"2024-01-02 00:00:00\\")}"}|("[""2024-01-01 10:00:00+00"",""2024-01-01 11:00:00+00"")","{""[2024-01-01,2024-01-04)"",empty,NULL}","{[""2024-01-01 00:00:00"",""2024-01-02 00:00:00"")}")
copy (select * from booking order by 1) to stdout (format csv);
--> "(,""2020-01-01 00:00:00+00""]",{},{}
--> "[""2024-01-01 10:00:00+00"",""2024-01-01 11:00:00+00"")","{""[2024-01-01,2024-01-04)"",empty,NULL}","{[""2024-01-01 00:00:00"",""2024-01-02 00:00:00"")}"
--= COPY 2
select indexrelid::regclass::text, opcname from pg_index join pg_opclass c on c.oid = any(indclass) where indrelid = 'booking'::regclass order by 1, 2;
--: indexrelid text|opcname name
--> booking_during_free_idx|multirange_ops
--> booking_during_free_idx|range_ops
--> booking_during_idx|range_ops
--> booking_pkey|range_ops
select * from json_populate_record(null::booking, '{"during": "[2024-01-01,)", "free": "{}"}');
--: during tstzrange|days _daterange|free tsmultirange
--> ["2024-01-01 00:00:00+00",)|NULL|{}
set timezone = 'Asia/Kolkata';
--= SET
select during from booking order by 1;
--: during tstzrange
--> (,"2020-01-01 05:30:00+05:30"]
--> ["2024-01-01 15:30:00+05:30","2024-01-01 16:30:00+05:30")
reset timezone;
--= RESET
--@ params [1,5)|3
select $1::int4range @> $2::int, $1::int4range;
--$ int4range|int4
--: ?column? bool|int4range int4range
--> t|[1,5)
select range_send(int4range(1, null)), range_send('empty'::numrange), multirange_send('{[1,2),(,0)}'::int8multirange);
--: range_send bytea|range_send bytea|multirange_send bytea
--> \\x120000000400000001|\\x01|\\x000000020000000d080000000800000000000000000000001902000000080000000000000001000000080000000000000002
-- Rows go to the partitions that PostgreSQL chooses.
create table hashed (r numrange, m int4multirange) partition by hash (r, m);
--= CREATE TABLE
create table hashed0 partition of hashed for values with (modulus 3, remainder 0);
--= CREATE TABLE
create table hashed1 partition of hashed for values with (modulus 3, remainder 1);
--= CREATE TABLE
create table hashed2 partition of hashed for values with (modulus 3, remainder 2);
--= CREATE TABLE
insert into hashed select v, null from r union all select null, v from m;
--= INSERT 0 15
select tableoid::regclass::text, r::text, m from hashed order by 1, 2, 3;
--: tableoid text|r text|m int4multirange
--> hashed0|[1,2]|NULL
--> hashed0|[1.0,2.0]|NULL
--> hashed0|NULL|{}
--> hashed0|NULL|NULL
--> hashed1|(,2)|NULL
--> hashed1|(2,3)|NULL
--> hashed1|[2,2]|NULL
--> hashed1|NULL|{(,0),[1,7),[8,)}
--> hashed1|NULL|{[6,7)}
--> hashed2|(,)|NULL
--> hashed2|(1,)|NULL
--> hashed2|empty|NULL
--> hashed2|NULL|{[0,1),[9,10)}
--> hashed2|NULL|{[1,2),[5,6)}
--> hashed2|NULL|{[2,3)}
-- Polymorphism.
select isempty('[1,2)');
--! 42725 function isempty(unknown) is not unique
select int4range(1, 2) @> '1';
--! 22P02 malformed range literal: "1"
select int4range(1, 2) @> 1::int8;
--! 42883 operator does not exist: int4range @> bigint
select int4range(1, 2) && int8range(1, 2);
--! 42883 operator does not exist: int4range && int8range
select range_merge('[1,2)', '[3,4)');
--! 42804 could not determine polymorphic type because input has type unknown
create function width(anyrange) returns anyelement language sql as 'select upper($1) - lower($1)';
--= CREATE FUNCTION
create function parts(anymultirange) returns setof anyrange language sql as 'select unnest($1)';
--= CREATE FUNCTION
create function holds(anycompatiblerange, anycompatible) returns anycompatiblemultirange language sql as 'select multirange($1) where $1 @> $2';
--= CREATE FUNCTION
create function near(anyelement, anyrange) returns bool language sql as 'select $1 <@ $2';
--= CREATE FUNCTION
select width(int4range(1, 5)), width(numrange(1.5, 2)), parts('{[1,2),[3,4)}'::int8multirange), holds(numrange(1, 2), 1);
--: width int4|width numeric|parts int8range|holds nummultirange
--> 4|0.5|[1,2)|{[1,2)}
--> 4|0.5|[3,4)|{[1,2)}
select holds(int4range(1, 2), 1.5);
--! 42883 function holds(int4range, numeric) does not exist
select holds(null, 1);
--! 42804 could not determine polymorphic type anycompatiblerange because input has type unknown
select near(1, '[1,2)');
--! 42804 could not determine polymorphic type anyrange because input has type unknown
create domain short as int4range check (upper(value) - lower(value) < 5);
--= CREATE DOMAIN
select '[1,3)'::short && '[2,9)', lower('[1,3)'::short), pg_typeof('[1,3)'::short + '[2,9)');
--: ?column? bool|lower int4|pg_typeof 2206
--> t|1|int4range
select '[1,9)'::short;
--! 23514 value for domain short violates check constraint "short_check"
-- The catalogs.
select rngtypid::regtype, rngsubtype::regtype, rngmultitypid::regtype, rngsubopc, rngcanonical, rngsubdiff from pg_range order by 1;
--: rngtypid 2206|rngsubtype 2206|rngmultitypid 2206|rngsubopc oid|rngcanonical 24|rngsubdiff 24
--> int4range|integer|int4multirange|1978|int4range_canonical|int4range_subdiff
--> numrange|numeric|nummultirange|3125|-|numrange_subdiff
--> tsrange|timestamp without time zone|tsmultirange|3128|-|tsrange_subdiff
--> tstzrange|timestamp with time zone|tstzmultirange|3127|-|tstzrange_subdiff
--> daterange|date|datemultirange|3122|daterange_canonical|daterange_subdiff
--> int8range|bigint|int8multirange|3124|int8range_canonical|int8range_subdiff
select typname, typtype, typcategory, typarray::regtype, typinput from pg_type where typtype in ('r', 'm') order by oid;
--: typname name|typtype char|typcategory char|typarray 2206|typinput 24
--> int4range|r|R|int4range[]|range_in
--> numrange|r|R|numrange[]|range_in
--> tsrange|r|R|tsrange[]|range_in
--> tstzrange|r|R|tstzrange[]|range_in
--> daterange|r|R|daterange[]|range_in
--> int8range|r|R|int8range[]|range_in
--> int4multirange|m|R|int4multirange[]|multirange_in
--> nummultirange|m|R|nummultirange[]|multirange_in
--> tsmultirange|m|R|tsmultirange[]|multirange_in
--> tstzmultirange|m|R|tstzmultirange[]|multirange_in
--> datemultirange|m|R|datemultirange[]|multirange_in
--> int8multirange|m|R|int8multirange[]|multirange_in
