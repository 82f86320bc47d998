-- The syntax of SQL/JSON.
--@@ details
select t is json, t is not json scalar, t is json array, t is json object, t is json with unique keys from unnest(array['1', 'x', '[{"a":1,"a":2}]', ' {} ', null]) t;
--: ?column? bool|?column? bool|?column? bool|?column? bool|?column? bool
--> t|f|f|f|t
--> f|t|f|f|f
--> t|t|t|f|f
--> t|t|f|t|t
--> NULL|NULL|NULL|NULL|NULL
select '[]'::jsonb is json array, '\x7b7d'::bytea is json object, '1'::json is json scalar;
--: ?column? bool|?column? bool|?column? bool
--> t|t|t
select 1 is json;
--! 42804 cannot use type integer in IS JSON predicate
select json(' {"a" : 1}'), json('\x31'::bytea format json encoding utf8), json('{"b":1}'::jsonb), json_scalar(1.50), json_scalar('a'), json_scalar(null), json_scalar(date '2024-01-02');
--: json json|json json|json json|json_scalar json|json_scalar json|json_scalar json|json_scalar json
-->  {"a" : 1}|1|{"b": 1}|1.50|"a"|NULL|"2024-01-02"
select json('{"a":1,"a":2}' with unique keys);
--! 22030 duplicate JSON object key value
select json(1);
--! 42846 cannot cast type integer to json
--! position: 13
select json_serialize('{"a" : 1}'), json_serialize('[1]' returning bytea), json_serialize('1'::json returning varchar(5));
--: json_serialize text|json_serialize bytea|json_serialize varchar
--> {"a" : 1}|\\x5b315d|1
select json_serialize('1' returning int);
--! 42804 cannot use type integer in RETURNING clause of JSON_SERIALIZE()
--! hint: Try returning a string type or bytea.
select json_object(), json_object('a': 1, 'b' value null, 3: '[1]' format json), json_object('a': null, 'b': 1 absent on null returning jsonb), json_object('b': '{"x":1}'::jsonb, 'a': 2), json_object('a': 1 returning text), json_object(returning bytea);
--: json_object json|json_object json|json_object jsonb|json_object jsonb|json_object text|json_object bytea
--> {}|{"a" : 1, "b" : null, "3" : [1]}|{"b": 1}|{"a": 2, "b": {"x": 1}}|{"a" : 1}|\\x7b7d
select json_object('a': 1, 'a': null absent on null with unique keys);
--! 22030 duplicate JSON object key value: "a"
select json_object('a': 1, 'a': 2 with unique returning jsonb);
--! 22030 duplicate JSON object key value
select json_object(null: 1);
--! 22004 null value not allowed for object key
select json_object('a': 1 format json);
--! 42804 cannot use non-string types with explicit FORMAT JSON clause
--! position: 27
select json_object('a': 1 returning int);
--! 42846 cannot cast type json to integer
select json_object('a': 1 returning varchar(3));
--! 22001 value too long for type character varying(3)
select json_array(), json_array(1, null, 'a', json_array(2)), json_array(null null on null returning jsonb), json_array(select nullif(i, 2) from generate_series(3, 1, -1) i), json_array(select 1 where false);
--: json_array json|json_array json|json_array jsonb|json_array json|json_array json
--> []|[1, "a", [2]]|[null]|[3, 1]|NULL
select json_array(select 1, 2);
--! 42601 subquery must return only one column
--! position: 8
select json_arrayagg(v order by k desc), json_arrayagg(v order by k null on null returning jsonb), json_objectagg(k: v absent on null with unique returning text) filter (where k > 1) from (values (1, 'a'), (2, null), (3, 'c')) t(k, v);
--: json_arrayagg json|json_arrayagg jsonb|json_objectagg text
--> ["c", "a"]|["a", null, "c"]|{ "3" : "c" }
select json_objectagg(k: v) from (values (1, 'a'), (2, null)) t(k, v);
--: json_objectagg json
--> { "1" : "a", "2" : null }
select json_arrayagg(i) over (order by i) from generate_series(1, 2) i;
--: json_arrayagg json
--> [1]
--> [1, 2]
select json_exists(j, '$.a'), json_exists(j, 'strict $.x'), json_exists(j, 'strict $.x' unknown on error), json_exists(j, '$.a ? (@ > $n)' passing 1 as n), json_exists(j, 'strict $.x' true on error) from (values (null), ('{"a":[1,2]}'::jsonb)) v(j);
--: json_exists bool|json_exists bool|json_exists bool|json_exists bool|json_exists bool
--> NULL|NULL|NULL|NULL|NULL
--> t|f|NULL|t|t
select json_exists('1', 'strict $.x' error on error);
--! 2203A jsonpath member accessor can only be applied to an object
select json_exists('1', '$x');
--! 42704 could not find jsonpath variable "x"
select json_exists('1', '$' null on error);
--! 42601 invalid ON ERROR behavior
--! position: 29
--! detail: Only ERROR, TRUE, FALSE, or UNKNOWN is allowed in ON ERROR for JSON_EXISTS().
select json_value(j, '$.a'), json_value(j, '$.a' returning int), json_value(j, '$.a' returning numeric(3,1) default -1 on empty default -2 on error), json_value(j, '$.a' returning jsonb), json_value(j, '$.a' returning bool), json_value(j, '$.a' returning char(2)) from unnest(array['{"a":1}', '{"a":"1.26"}', '{"a":true}', '{"a":null}', '{"a":[1]}', '{}']) j;
--: json_value text|json_value int4|json_value numeric|json_value jsonb|json_value bool|json_value bpchar
--> 1|1|1.0|1|t|1\s
--> 1.26|NULL|1.3|"1.26"|NULL|NULL
--> t|NULL|-2.0|true|t|t\s
--> NULL|NULL|NULL|NULL|NULL|NULL
--> NULL|NULL|-2.0|NULL|NULL|NULL
--> NULL|NULL|-1.0|NULL|NULL|NULL
select json_value('null', '$d' passing date '2024-01-02' as d returning date), json_value('"2024-01-02 03:04:05"', '$.datetime()'), json_value('null', '$d.type()' passing now() as d), json_value('null', '$a[1]' passing array[1,2] as a);
--: json_value date|json_value text|json_value text|json_value text
--> 2024-01-02|2024-01-02 03:04:05|timestamp with time zone|2
select json_value(j, '$.a'), count(*) from unnest(array['{"a":1}', '{"a":1,"b":2}']) j group by json_value(j, '$.a');
--: json_value text|count int8
--> 1|2
select json_value('[1,2]', '$[*]' error on error);
--! 22034 JSON path expression in JSON_VALUE must return single scalar item
select json_value('[1,2]', '$' error on error);
--! 2203F JSON path expression in JSON_VALUE must return single scalar item
select json_value('1', '$.a' error on empty);
--! 22035 no SQL/JSON item found for specified path
select json_value('"x"', '$' returning int error on error);
--! 22P02 invalid input syntax for type integer: "x"
select json_value('1', '$' empty on error);
--! 42601 invalid ON ERROR behavior
--! position: 28
--! detail: Only ERROR, NULL, or DEFAULT expression is allowed in ON ERROR for JSON_VALUE().
select json_value('1', 1);
--! 42804 JSON path expression must be of type jsonpath, not of type integer
--! position: 24
select json_value(1, '$');
--! 42846 cannot cast type integer to jsonb
--! position: 19
select json_value('1', '$' returning json format json);
--! 42601 cannot specify FORMAT JSON in RETURNING clause of JSON_VALUE()
--! position: 43
select json_value('1', '$' default i on error) from generate_series(1, 2) i;
--! 42804 can only specify a constant, non-aggregate function, or operator expression for DEFAULT
--! position: 36
select json_query(j, '$[*]'), json_query(j, '$[*]' with wrapper), json_query(j, '$[*]' with conditional wrapper), json_query(j, '$[*]' returning text), json_query(j, '$[*]' returning text omit quotes), json_query(j, '$[*]' omit quotes empty object on empty empty array on error), json_query(j, '$' returning int[]), json_query(j, '$[0]' returning int) from unnest(array['[]', '["a"]', '["[1]"]', '[1,2]', '[null]', '[{"a":1}]']) j;
--: json_query jsonb|json_query jsonb|json_query jsonb|json_query text|json_query text|json_query jsonb|json_query _int4|json_query int4
--> NULL|NULL|NULL|NULL|NULL|{}|{}|NULL
--> "a"|["a"]|"a"|"a"|a|[]|NULL|NULL
--> "[1]"|["[1]"]|"[1]"|"[1]"|[1]|[1]|NULL|NULL
--> NULL|[1, 2]|[1, 2]|NULL|NULL|[]|{1,2}|1
--> null|[null]|null|null|null|null|{NULL}|NULL
--> {"a": 1}|[{"a": 1}]|{"a": 1}|{"a": 1}|{"a": 1}|{"a": 1}|NULL|NULL
select json_query('[1,2]', '$[*]' error on error);
--! 22034 JSON path expression in JSON_QUERY must return single item when no wrapper is requested
--! hint: Use the WITH WRAPPER clause to wrap SQL/JSON items into an array.
select json_query('1', '$' with wrapper omit quotes);
--! 42601 SQL/JSON QUOTES behavior must not be specified when WITH WRAPPER is used
--! position: 8
select json_query('1', '$.a' returning int empty on empty);
--! 42804 could not coerce ON EMPTY expression (EMPTY ARRAY) to the RETURNING type
--! detail: invalid input syntax for type integer: "[]"
select * from json_table('[{"a":1,"b":[1,2],"c":["x"]},{"a":"z"},3]', '$[*]' columns (nested '$.b[*]' columns (m for ordinality, b int path '$'), n for ordinality, a int default 0 on empty default -1 on error, has bool exists path '$.b', one int exists path '$.c', c jsonb, w text path '$.b[*]' with wrapper, nested '$.c[*]' columns (x text path '$')));
--: n int4|a int4|has bool|one int4|c jsonb|w text|m int4|b int4|x text
--> 1|1|t|1|["x"]|[1, 2]|1|1|NULL
--> 1|1|t|1|["x"]|[1, 2]|2|2|NULL
--> 1|1|t|1|["x"]|[1, 2]|NULL|NULL|x
--> 2|-1|f|0|NULL|NULL|NULL|NULL|NULL
--> 3|0|f|0|NULL|NULL|NULL|NULL|NULL
select id, t.* from (values (1, '[1,5]'), (2, '[]'), (3, null)) v(id, j) left join json_table(j, '$[*] ? (@ >= $low)' passing id as low columns (x int path '$', y int path '$ + $low')) t(p) on true;
--: id int4|p int4|y int4
--> 1|1|2
--> 1|5|6
--> 2|NULL|NULL
--> 3|NULL|NULL
select json_table.a from json_table('1', 'strict $.a' columns (a int));
--: a int4
select * from json_table('1', 'strict $.a' columns (a int) error on error);
--! 2203A jsonpath member accessor can only be applied to an object
select * from json_table('1', '$' columns (a int error on empty));
--! 22035 no SQL/JSON item found for specified path of column "a"
select * from json_table('[1,2]', '$' columns (a int path '$[*]' error on error));
--! 22034 JSON path expression for column "a" must return single scalar item
select * from json_table('1', '$' as a columns (a int));
--! 42712 duplicate JSON_TABLE column or path name: a
--! position: 49
select * from json_table('1', '$' columns (a for ordinality, b for ordinality));
--! 42601 only one FOR ORDINALITY column is allowed
--! position: 62
select * from json_table('1', '$' columns (a int true on empty));
--! 42601 invalid ON EMPTY behavior for column "a"
--! position: 50
--! detail: Only ERROR, NULL, or DEFAULT expression is allowed in ON EMPTY for scalar columns.
select * from json_table('1', '$' columns (a int) null on error);
--! 42601 invalid ON ERROR behavior
--! position: 51
--! detail: Only EMPTY [ ARRAY ] or ERROR is allowed in the top-level ON ERROR clause.
