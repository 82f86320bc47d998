-- The functions and operators of json and jsonb.
--@@ details
select j -> 'a', j ->> 'a', j -> 0, j ->> -1, j #> '{a,b}', j #>> '{1,-1}', j #> '{}', j #>> '{}', j #> '{a,NULL}', json_typeof(j), json_extract_path_text(j, 'a', 'b') from (values (' {"a" : 0, "a": {"b" : "x\ty"} } '::json), ('[ "a\"]" , [1, 2.50] ,null ]'), ('"s"'), ('null'), ('[ ]'), ('{"\u0061":true}'), (null)) v(j);
--: ?column? json|?column? text|?column? json|?column? text|?column? json|?column? text|?column? json|?column? text|?column? json|json_typeof text|json_extract_path_text text
--> {"b" : "x\\ty"}|{"b" : "x\\ty"}|NULL|NULL|"x\\ty"|NULL|{"a" : 0, "a": {"b" : "x\\ty"} }|{"a" : 0, "a": {"b" : "x\\ty"} }|NULL|object|x\ty
--> NULL|NULL|"a\\"]"|NULL|NULL|2.50|[ "a\\"]" , [1, 2.50] ,null ]|[ "a\\"]" , [1, 2.50] ,null ]|NULL|array|NULL
--> NULL|NULL|NULL|NULL|NULL|NULL|"s"|s|NULL|string|NULL
--> NULL|NULL|NULL|NULL|NULL|NULL|null|NULL|NULL|null|NULL
--> NULL|NULL|NULL|NULL|NULL|NULL|[ ]|[ ]|NULL|array|NULL
--> true|true|NULL|NULL|NULL|NULL|{"\\u0061":true}|{"\\u0061":true}|NULL|object|NULL
--> NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL
select j -> 'a', j ->> 'a', j -> 0, j ->> -1, j #> '{a,b}', j #>> '{1,-1}', j #> '{}', j #>> '{}', j #> '{a,NULL}', jsonb_typeof(j), jsonb_extract_path_text(j, 'a', 'b') from (values (' {"a" : 0, "a": {"b" : "x\ty"} } '::jsonb), ('[ "a\"]" , [1, 2.50] ,null ]'), ('"s"'), ('null'), ('[ ]'), ('{"\u0061":true}'), (null)) v(j);
--: ?column? jsonb|?column? text|?column? jsonb|?column? text|?column? jsonb|?column? text|?column? jsonb|?column? text|?column? jsonb|jsonb_typeof text|jsonb_extract_path_text text
--> {"b": "x\\ty"}|{"b": "x\\ty"}|NULL|NULL|"x\\ty"|NULL|{"a": {"b": "x\\ty"}}|{"a": {"b": "x\\ty"}}|NULL|object|x\ty
--> NULL|NULL|"a\\"]"|NULL|NULL|2.50|["a\\"]", [1, 2.50], null]|["a\\"]", [1, 2.50], null]|NULL|array|NULL
--> NULL|NULL|"s"|s|NULL|NULL|"s"|s|NULL|string|NULL
--> NULL|NULL|null|NULL|NULL|NULL|null|NULL|NULL|null|NULL
--> NULL|NULL|NULL|NULL|NULL|NULL|[]|[]|NULL|array|NULL
--> true|true|NULL|NULL|NULL|NULL|{"a": true}|{"a": true}|NULL|object|NULL
--> NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL
select json_array_length('[1,[2,3],{}]'), json_array_length('[]'), json_strip_nulls('{"a":null, "b":[null, {"c":null,"d":"\u00e9"}], "e":null}'), json_extract_path('[[1]]', variadic array['0','0']);
--: json_array_length int4|json_array_length int4|json_strip_nulls json|json_extract_path json
--> 3|0|{"b":[null,{"d":"é"}]}|1
select jsonb_array_length('[1,[2,3],{}]'), jsonb_array_length('[]'), jsonb_strip_nulls('{"a":null, "b":[null, {"c":null,"d":"\u00e9"}], "e":null}'), jsonb_extract_path('[[1]]', variadic array['0','0']);
--: jsonb_array_length int4|jsonb_array_length int4|jsonb_strip_nulls jsonb|jsonb_extract_path jsonb
--> 3|0|{"b": [null, {"d": "é"}]}|1
select json_array_length('{}');
--! 22023 cannot get array length of a non-array
select jsonb_array_length('{}');
--! 22023 cannot get array length of a non-array
select json_array_length('1');
--! 22023 cannot get array length of a scalar
select jsonb_array_length('1');
--! 22023 cannot get array length of a scalar
select * from json_each('{"b": [1, 2], "a":"x", "c":null}') with ordinality;
--: key text|value json|ordinality int8
--> b|[1, 2]|1
--> a|"x"|2
--> c|null|3
select * from jsonb_each('{"b": [1, 2], "a":"x", "c":null}') with ordinality;
--: key text|value jsonb|ordinality int8
--> a|"x"|1
--> b|[1, 2]|2
--> c|null|3
select json_each_text('{"b": [1, 2], "a":"x\ny", "c":null}');
--: json_each_text record
--> (b,"[1, 2]")
--> (a,"x\ny")
--> (c,)
select jsonb_each_text('{"b": [1, 2], "a":"x\ny", "c":null}');
--: jsonb_each_text record
--> (a,"x\ny")
--> (b,"[1, 2]")
--> (c,)
select json_each('[]');
--! 22023 cannot deconstruct an array as an object
select jsonb_each('[]');
--! 22023 cannot call jsonb_each on a non-object
select json_each('1');
--! 22023 cannot deconstruct a scalar
select jsonb_each('1');
--! 22023 cannot call jsonb_each on a non-object
select * from json_array_elements('[1, "a", null, {"b" : 2}]') a, json_array_elements_text('["a", null]') b;
--: value json|value text
--> 1|a
--> 1|NULL
--> "a"|a
--> "a"|NULL
--> null|a
--> null|NULL
--> {"b" : 2}|a
--> {"b" : 2}|NULL
select * from jsonb_array_elements('[1, "a", null, {"b" : 2}]') a, jsonb_array_elements_text('["a", null]') b;
--: value jsonb|value text
--> 1|a
--> 1|NULL
--> "a"|a
--> "a"|NULL
--> null|a
--> null|NULL
--> {"b": 2}|a
--> {"b": 2}|NULL
select json_array_elements('{}');
--! 22023 cannot call json_array_elements on a non-array
select jsonb_array_elements('{}');
--! 22023 cannot extract elements from an object
select json_array_elements_text('1');
--! 22023 cannot call json_array_elements_text on a scalar
select jsonb_array_elements_text('1');
--! 22023 cannot extract elements from a scalar
select json_object_keys('{"bb":1,"c":2,"bb":3}');
--: json_object_keys text
--> bb
--> c
--> bb
select jsonb_object_keys('{"bb":1,"c":2,"bb":3}');
--: jsonb_object_keys text
--> c
--> bb
select json_object_keys('[]');
--! 22023 cannot call json_object_keys on an array
select jsonb_object_keys('[]');
--! 22023 cannot call jsonb_object_keys on an array
select to_json(row(1, 1.50, 1e100::float8, 'NaN'::numeric, '-inf'::float4, true, 'a"b'::text, null::int, array[[1,2],[3,null]], '{}'::int[], '{"a" : 1}'::json, '{"a":1}'::jsonb, 'a'::char(2), 5::oid, '\x01'::bytea));
--: to_json json
--> {"f1":1,"f2":1.50,"f3":1e+100,"f4":"NaN","f5":"-Infinity","f6":true,"f7":"a\\"b","f8":null,"f9":[[1,2],[3,null]],"f10":[],"f11":{"a" : 1},"f12":{"a": 1},"f13":"a ","f14":"5","f15":"\\\\x01"}
select to_jsonb(row(1, 1.50, 1e100::float8, 'NaN'::numeric, '-inf'::float4, true, 'a"b'::text, null::int, array[[1,2],[3,null]], '{}'::int[], '{"a" : 1}'::json, '{"a":1}'::jsonb, 'a'::char(2), 5::oid, '\x01'::bytea));
--: to_jsonb jsonb
--> {"f1": 1, "f2": 1.50, "f3": 10000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000, "f4": "NaN", "f5": "-Infinity", "f6": true, "f7": "a\\"b", "f8": null, "f9": [[1, 2], [3, null]], "f10": [], "f11": {"a": 1}, "f12": {"a": 1}, "f13": "a ", "f14": "5", "f15": "\\\\x01"}
select to_json(row(date '2024-01-02', timestamp '2024-01-02 03:04:05.6', timestamptz '2024-01-02 03:04:05+02', date '0044-03-15 BC', 'infinity'::timestamp, time '01:02', interval '1 day', timetz '01:02+03'));
--: to_json json
--> {"f1":"2024-01-02","f2":"2024-01-02T03:04:05.6","f3":"2024-01-02T01:04:05+00:00","f4":"0044-03-15 BC","f5":"infinity","f6":"01:02:00","f7":"1 day","f8":"01:02:00+03"}
select to_jsonb(row(date '2024-01-02', timestamp '2024-01-02 03:04:05.6', timestamptz '2024-01-02 03:04:05+02', date '0044-03-15 BC', 'infinity'::timestamp, time '01:02', interval '1 day', timetz '01:02+03'));
--: to_jsonb jsonb
--> {"f1": "2024-01-02", "f2": "2024-01-02T03:04:05.6", "f3": "2024-01-02T01:04:05+00:00", "f4": "0044-03-15 BC", "f5": "infinity", "f6": "01:02:00", "f7": "1 day", "f8": "01:02:00+03"}
select to_json('a');
--! 42804 could not determine polymorphic type because input has type unknown
select to_jsonb('a');
--! 42804 could not determine polymorphic type because input has type unknown
select json_build_array(), json_build_object(), json_build_array(1, 'a', null, array[1]), json_build_object('b', 1, 2.0, null, true, row(1), 'b', 'x', date '2024-01-02', 0);
--: json_build_array json|json_build_object json|json_build_array json|json_build_object json
--> []|{}|[1, "a", null, [1]]|{"b" : 1, "2.0" : null, "true" : {"f1":1}, "b" : "x", "2024-01-02" : 0}
select jsonb_build_array(), jsonb_build_object(), jsonb_build_array(1, 'a', null, array[1]), jsonb_build_object('b', 1, 2.0, null, true, row(1), 'b', 'x', date '2024-01-02', 0);
--: jsonb_build_array jsonb|jsonb_build_object jsonb|jsonb_build_array jsonb|jsonb_build_object jsonb
--> []|{}|[1, "a", null, [1]]|{"b": "x", "2.0": null, "true": {"f1": 1}, "2024-01-02": 0}
select json_build_array(variadic '{1,NULL}'::int[]), json_build_object(variadic '{a,1}'::text[]), json_extract_path('{"a":[5]}', variadic '{a,0}'), json_build_array(variadic null::int[]);
--: json_build_array json|json_build_object json|json_extract_path json|json_build_array json
--> [1, null]|{"a" : "1"}|5|NULL
select jsonb_build_array(variadic '{1,NULL}'::int[]), jsonb_build_object(variadic '{a,1}'::text[]), jsonb_extract_path('{"a":[5]}', variadic '{a,0}'), jsonb_build_array(variadic null::int[]);
--: jsonb_build_array jsonb|jsonb_build_object jsonb|jsonb_extract_path jsonb|jsonb_build_array jsonb
--> [1, null]|{"a": "1"}|5|NULL
select json_build_object('a');
--! 22023 argument list must have even number of elements
--! hint: The arguments of json_build_object() must consist of alternating keys and values.
select jsonb_build_object('a');
--! 22023 argument list must have even number of elements
--! hint: The arguments of jsonb_build_object() must consist of alternating keys and values.
select json_build_object('a', 1, null, 2);
--! 22004 null value not allowed for object key
select jsonb_build_object('a', 1, null, 2);
--! 22023 argument 3: key must not be null
select json_build_object(array[1], 2);
--! 22023 key value must be scalar, not array, composite, or json
select jsonb_build_object(array[1], 2);
--! 22023 key value must be scalar, not array, composite, or json
select json_object('{a,1,b,NULL}'), json_object('{{a,1},{b,2}}'), json_object('{}'), json_object('{a,b}', '{1,2}');
--: json_object json|json_object json|json_object json|json_object json
--> {"a" : "1", "b" : null}|{"a" : "1", "b" : "2"}|{}|{"a" : "1", "b" : "2"}
select jsonb_object('{a,1,b,NULL}'), jsonb_object('{{a,1},{b,2}}'), jsonb_object('{}'), jsonb_object('{a,b}', '{1,2}');
--: jsonb_object jsonb|jsonb_object jsonb|jsonb_object jsonb|jsonb_object jsonb
--> {"a": "1", "b": null}|{"a": "1", "b": "2"}|{}|{"a": "1", "b": "2"}
select json_object('{a}');
--! 2202E array must have even number of elements
select jsonb_object('{a}');
--! 2202E array must have even number of elements
select json_object('{{a,b,c}}');
--! 2202E array must have two columns
select jsonb_object('{{a,b,c}}');
--! 2202E array must have two columns
select json_object('{NULL,1}');
--! 22004 null value not allowed for object key
select jsonb_object('{NULL,1}');
--! 22004 null value not allowed for object key
select json_object('{a,b}', '{1}');
--! 2202E mismatched array dimensions
select jsonb_object('{a,b}', '{1}');
--! 2202E mismatched array dimensions
select json_agg(v order by k), json_agg_strict(v order by k), json_agg(t order by k), json_object_agg(k, v order by k), json_object_agg_unique_strict(k, v order by k), json_agg(v) filter (where false), json_object_agg_strict(k, v) filter (where v is null) from (values (1, null), (2, 'b'), (3, 'c')) t(k, v);
--: json_agg json|json_agg_strict json|json_agg json|json_object_agg json|json_object_agg_unique_strict json|json_agg json|json_object_agg_strict json
--> [null, "b", "c"]|["b", "c"]|[{"k":1,"v":null}, \n {"k":2,"v":"b"}, \n {"k":3,"v":"c"}]|{ "1" : null, "2" : "b", "3" : "c" }|{ "2" : "b", "3" : "c" }|NULL|{  }
select jsonb_agg(v order by k), jsonb_agg_strict(v order by k), jsonb_agg(t order by k), jsonb_object_agg(k, v order by k), jsonb_object_agg_unique_strict(k, v order by k), jsonb_agg(v) filter (where false), jsonb_object_agg_strict(k, v) filter (where v is null) from (values (1, null), (2, 'b'), (3, 'c')) t(k, v);
--: jsonb_agg jsonb|jsonb_agg_strict jsonb|jsonb_agg jsonb|jsonb_object_agg jsonb|jsonb_object_agg_unique_strict jsonb|jsonb_agg jsonb|jsonb_object_agg_strict jsonb
--> [null, "b", "c"]|["b", "c"]|[{"k": 1, "v": null}, {"k": 2, "v": "b"}, {"k": 3, "v": "c"}]|{"1": null, "2": "b", "3": "c"}|{"2": "b", "3": "c"}|NULL|{}
select json_object_agg(k, 1) from (values (null::text)) t(k);
--! 22004 null value not allowed for object key
select jsonb_object_agg(k, 1) from (values (null::text)) t(k);
--! 22023 field name must not be null
select json_object_agg_unique(k, 1) from (values ('a'), ('a')) t(k);
--! 22030 duplicate JSON object key value: "a"
select jsonb_object_agg_unique(k, 1) from (values ('a'), ('a')) t(k);
--! 22030 duplicate JSON object key value
select * from json_to_record('{"a":1, "b":[[1,2],[3,null]], "c":{"x" : 1}, "d":"s", "e":"{1}", "f":1.26, "g":[], "z":0}') as t(a int, b int[], c text, d json, e int[], f numeric(2,1), g text[], h date);
--: a int4|b _int4|c text|d json|e _int4|f numeric|g _text|h date
--> 1|{{1,2},{3,NULL}}|{"x" : 1}|"s"|{1}|1.3|{}|NULL
select * from jsonb_to_record('{"a":1, "b":[[1,2],[3,null]], "c":{"x" : 1}, "d":"s", "e":"{1}", "f":1.26, "g":[], "z":0}') as t(a int, b int[], c text, d json, e int[], f numeric(2,1), g text[], h date);
--: a int4|b _int4|c text|d json|e _int4|f numeric|g _text|h date
--> 1|{{1,2},{3,NULL}}|{"x": 1}|"s"|{1}|1.3|{}|NULL
select * from json_to_record('{"a":1}') as t(a int[]);
--! 22P02 expected JSON array
--! hint: See the value of key "a".
select * from jsonb_to_record('{"a":1}') as t(a int[]);
--! 22P02 expected JSON array
--! hint: See the value of key "a".
select * from json_to_record('{"a":[[1],2]}') as t(a int[]);
--! 22P02 expected JSON array
--! hint: See the array element [1] of key "a".
select * from jsonb_to_record('{"a":[[1],2]}') as t(a int[]);
--! 22P02 expected JSON array
--! hint: See the array element [1] of key "a".
select * from json_to_record('{"a":[[1],[2,3]]}') as t(a int[]);
--! 22P02 malformed JSON array
--! detail: Multidimensional arrays must have sub-arrays with matching dimensions.
select * from jsonb_to_record('{"a":[[1],[2,3]]}') as t(a int[]);
--! 22P02 malformed JSON array
--! detail: Multidimensional arrays must have sub-arrays with matching dimensions.
select * from json_to_record('{"a":"x"}') as t(a int);
--! 22P02 invalid input syntax for type integer: "x"
select * from jsonb_to_record('{"a":"x"}') as t(a int);
--! 22P02 invalid input syntax for type integer: "x"
select * from json_to_record('[]') as t(a int);
--! 22023 cannot call populate_composite on an array
select * from jsonb_to_record('[]') as t(a int);
--! 22023 cannot call populate_composite on an array
select * from json_to_recordset('[{"a":1,"b":"x"},{"b":null}]') as t(a int, b text);
--: a int4|b text
--> 1|x
--> NULL|NULL
select * from jsonb_to_recordset('[{"a":1,"b":"x"},{"b":null}]') as t(a int, b text);
--: a int4|b text
--> 1|x
--> NULL|NULL
select * from json_to_recordset('[1]') as t(a int);
--! 22023 argument of json_to_recordset must be an array of objects
select * from jsonb_to_recordset('[1]') as t(a int);
--! 22023 argument of jsonb_to_recordset must be an array of objects
select * from json_to_recordset('{}') as t(a int);
--! 22023 cannot call json_to_recordset on an object
select * from jsonb_to_recordset('{}') as t(a int);
--! 22023 cannot call jsonb_to_recordset on a non-array
select json_populate_record(row(1, 2, 3), '{"f2":5, "f3":null}'), json_populate_recordset(row(1, 2), '[{"f1":7},{}]');
--: json_populate_record record|json_populate_recordset record
--> (1,5,)|(7,2)
--> (1,5,)|(1,2)
select jsonb_populate_record(row(1, 2, 3), '{"f2":5, "f3":null}'), jsonb_populate_recordset(row(1, 2), '[{"f1":7},{}]');
--: jsonb_populate_record record|jsonb_populate_recordset record
--> (1,5,)|(7,2)
--> (1,5,)|(1,2)
select * from json_populate_record(null::record, '{"x":1}') as t(x int);
--: x int4
--> 1
select * from jsonb_populate_record(null::record, '{"x":1}') as t(x int);
--: x int4
--> 1
select json_populate_record(1, '{}');
--! 42804 first argument of json_populate_record must be a row type
select jsonb_populate_record(1, '{}');
--! 42804 first argument of jsonb_populate_record must be a row type
select concat_ws('-', variadic a), concat(variadic a), num_nulls(variadic a), json_build_array(variadic a) from (values ('{1,NULL,3}'::int[]), ('{}'), ('{{4},{5}}'), (null)) v(a);
--: concat_ws text|concat text|num_nulls int4|json_build_array json
--> 1-3|13|1|[1, null, 3]
--> ||0|[]
--> 4-5|45|0|[4, 5]
--> NULL|NULL|NULL|NULL
select format('%s%s', variadic array['a', 'b']), format('x', variadic null::text[]);
--: format text|format text
--> ab|x
select json_build_array(variadic 1);
--! 42804 VARIADIC argument must be an array
--! position: 34
create table people (id int, name text, tags text[]);
--= CREATE TABLE
select * from json_populate_recordset(null::people, '[{"id":1,"tags":["a"]}]');
--: id int4|name text|tags _text
--> 1|NULL|{a}
select (jsonb_populate_record(null::people, '{"name":"x"}')).*, jsonb_populate_record_valid(null::people, '{"id":"x"}');
--: id int4|name text|tags _text|jsonb_populate_record_valid bool
--> NULL|x|NULL|f
select '{"a":"\u0000","b":1}'::json -> 'b';
--! 22P05 unsupported Unicode escape sequence
--! detail: \u0000 cannot be converted to text.
--! context: JSON data, line 1: {"a":"\u0000...
select row_to_json(t), row_to_json(t, true), array_to_json(array[[1,2],[3,4]], true), array_to_json(array[t]) from (select 1 as a, 'x' as "b c") t;
--: row_to_json json|row_to_json json|array_to_json json|array_to_json json
--> {"a":1,"b c":"x"}|{"a":1,\n "b c":"x"}|[[1,2],\n [3,4]]|[{"a":1,"b c":"x"}]
select a, b, a @> b, a || b from unnest(array['1', '[1,[2,3]]', '{"a":[1,2],"b":{"c":1}}', '[]', '{}']::jsonb[]) a, unnest(array['1.0', '[[3]]', '[2]', '{"a":[2]}', '{"a":2}', '[]', '{}']::jsonb[]) b;
--: a jsonb|b jsonb|?column? bool|?column? jsonb
--> 1|1.0|t|[1, 1.0]
--> 1|[[3]]|f|[1, [3]]
--> 1|[2]|f|[1, 2]
--> 1|{"a": [2]}|f|[1, {"a": [2]}]
--> 1|{"a": 2}|f|[1, {"a": 2}]
--> 1|[]|f|[1]
--> 1|{}|f|[1, {}]
--> [1, [2, 3]]|1.0|t|[1, [2, 3], 1.0]
--> [1, [2, 3]]|[[3]]|t|[1, [2, 3], [3]]
--> [1, [2, 3]]|[2]|f|[1, [2, 3], 2]
--> [1, [2, 3]]|{"a": [2]}|f|[1, [2, 3], {"a": [2]}]
--> [1, [2, 3]]|{"a": 2}|f|[1, [2, 3], {"a": 2}]
--> [1, [2, 3]]|[]|t|[1, [2, 3]]
--> [1, [2, 3]]|{}|f|[1, [2, 3], {}]
--> {"a": [1, 2], "b": {"c": 1}}|1.0|f|[{"a": [1, 2], "b": {"c": 1}}, 1.0]
--> {"a": [1, 2], "b": {"c": 1}}|[[3]]|f|[{"a": [1, 2], "b": {"c": 1}}, [3]]
--> {"a": [1, 2], "b": {"c": 1}}|[2]|f|[{"a": [1, 2], "b": {"c": 1}}, 2]
--> {"a": [1, 2], "b": {"c": 1}}|{"a": [2]}|t|{"a": [2], "b": {"c": 1}}
--> {"a": [1, 2], "b": {"c": 1}}|{"a": 2}|f|{"a": 2, "b": {"c": 1}}
--> {"a": [1, 2], "b": {"c": 1}}|[]|f|[{"a": [1, 2], "b": {"c": 1}}]
--> {"a": [1, 2], "b": {"c": 1}}|{}|t|{"a": [1, 2], "b": {"c": 1}}
--> []|1.0|f|[1.0]
--> []|[[3]]|f|[[3]]
--> []|[2]|f|[2]
--> []|{"a": [2]}|f|[{"a": [2]}]
--> []|{"a": 2}|f|[{"a": 2}]
--> []|[]|t|[]
--> []|{}|f|[{}]
--> {}|1.0|f|[{}, 1.0]
--> {}|[[3]]|f|[{}, [3]]
--> {}|[2]|f|[{}, 2]
--> {}|{"a": [2]}|f|{"a": [2]}
--> {}|{"a": 2}|f|{"a": 2}
--> {}|[]|f|[{}]
--> {}|{}|t|{}
select j ? 'a', j ?| '{x,a,NULL}', j ?& '{a,b,NULL}', j ?& '{}', j <@ '["a"]' from unnest(array['"a"', '["a","b"]', '{"a":null}', '1']::jsonb[]) j;
--: ?column? bool|?column? bool|?column? bool|?column? bool|?column? bool
--> t|t|f|t|t
--> t|t|t|t|f
--> t|t|f|t|f
--> f|f|f|t|f
select '{"a":1,"b":2}'::jsonb - 'a', '["a",1,"a"]'::jsonb - 'a', '{"a":1,"b":2}'::jsonb - '{a,b,NULL}'::text[], '[1,2,3]'::jsonb - -1, '[1]'::jsonb - 5, jsonb_delete('{"a":1}', 'a', 'b');
--: ?column? jsonb|?column? jsonb|?column? jsonb|?column? jsonb|?column? jsonb|jsonb_delete jsonb
--> {"b": 2}|[1]|{}|[1, 2]|[1]|{}
select '1'::jsonb - 'a';
--! 22023 cannot delete from scalar
select '{}'::jsonb - 1;
--! 22023 cannot delete from object using integer index
select p, j #- p, jsonb_set(j, p, '9'), jsonb_set(j, p, '9', false) from (values ('{"a":[1,{"b":2}],"c":3}'::jsonb)) v(j), (values ('{}'::text[]), ('{c}'), ('{d}'), ('{d,e}'), ('{c,e}'), ('{a,0}'), ('{a,-1,b}'), ('{a,5}'), ('{a,-5}'), ('{a,5,x}')) w(p);
--: p _text|?column? jsonb|jsonb_set jsonb|jsonb_set jsonb
--> {}|{"a": [1, {"b": 2}], "c": 3}|{"a": [1, {"b": 2}], "c": 3}|{"a": [1, {"b": 2}], "c": 3}
--> {c}|{"a": [1, {"b": 2}]}|{"a": [1, {"b": 2}], "c": 9}|{"a": [1, {"b": 2}], "c": 9}
--> {d}|{"a": [1, {"b": 2}], "c": 3}|{"a": [1, {"b": 2}], "c": 3, "d": 9}|{"a": [1, {"b": 2}], "c": 3}
--> {d,e}|{"a": [1, {"b": 2}], "c": 3}|{"a": [1, {"b": 2}], "c": 3}|{"a": [1, {"b": 2}], "c": 3}
--> {c,e}|{"a": [1, {"b": 2}], "c": 3}|{"a": [1, {"b": 2}], "c": 3}|{"a": [1, {"b": 2}], "c": 3}
--> {a,0}|{"a": [{"b": 2}], "c": 3}|{"a": [9, {"b": 2}], "c": 3}|{"a": [9, {"b": 2}], "c": 3}
--> {a,-1,b}|{"a": [1, {}], "c": 3}|{"a": [1, {"b": 9}], "c": 3}|{"a": [1, {"b": 9}], "c": 3}
--> {a,5}|{"a": [1, {"b": 2}], "c": 3}|{"a": [1, {"b": 2}, 9], "c": 3}|{"a": [1, {"b": 2}], "c": 3}
--> {a,-5}|{"a": [1, {"b": 2}], "c": 3}|{"a": [9, 1, {"b": 2}], "c": 3}|{"a": [1, {"b": 2}], "c": 3}
--> {a,5,x}|{"a": [1, {"b": 2}], "c": 3}|{"a": [1, {"b": 2}], "c": 3}|{"a": [1, {"b": 2}], "c": 3}
select p, jsonb_insert(j, p, '9'), jsonb_insert(j, p, '9', true) from (values ('{"a":[1,2],"e":[]}'::jsonb)) v(j), (values ('{d}'::text[]), ('{a,0}'), ('{a,-1}'), ('{a,5}'), ('{a,-5}'), ('{e,0}')) w(p);
--: p _text|jsonb_insert jsonb|jsonb_insert jsonb
--> {d}|{"a": [1, 2], "d": 9, "e": []}|{"a": [1, 2], "d": 9, "e": []}
--> {a,0}|{"a": [9, 1, 2], "e": []}|{"a": [1, 9, 2], "e": []}
--> {a,-1}|{"a": [1, 9, 2], "e": []}|{"a": [1, 2, 9], "e": []}
--> {a,5}|{"a": [1, 2, 9], "e": []}|{"a": [1, 2, 9], "e": []}
--> {a,-5}|{"a": [9, 1, 2], "e": []}|{"a": [9, 1, 2], "e": []}
--> {e,0}|{"a": [1, 2], "e": [9]}|{"a": [1, 2], "e": [9]}
select jsonb_insert('{"a":1}', '{a}', '2');
--! 22023 cannot replace existing key
--! hint: Try using the function jsonb_set to replace key value.
select jsonb_set('[1]', '{x}', '2');
--! 22P02 path element at position 1 is not an integer: "x"
select jsonb_set('{"a":1}', '{a,NULL}', '2');
--! 22004 path element at position 2 is null
select jsonb_set('1', '{a}', '2');
--! 22023 cannot set path in scalar
select '1'::jsonb #- '{a}';
--! 22023 cannot delete path in scalar
select jsonb_set_lax('{"a":1}', '{a}', null), jsonb_set_lax('{"a":1}', '{a}', null, null_value_treatment => 'delete_key'), jsonb_set_lax('{"a":1}', '{a}', null, true, 'return_target'), jsonb_set_lax(null, '{a}', '1');
--: jsonb_set_lax jsonb|jsonb_set_lax jsonb|jsonb_set_lax jsonb|jsonb_set_lax jsonb
--> {"a": null}|{}|{"a": 1}|NULL
select jsonb_set_lax('{}', '{a}', null, true, 'raise_exception');
--! 22004 JSON value must not be null
--! detail: Exception was raised because null_value_treatment is "raise_exception".
--! hint: To avoid, either change the null_value_treatment argument or ensure that an SQL NULL is not passed.
select jsonb_set_lax('{}', '{a}', null, true, 'other');
--! 22023 null_value_treatment must be "delete_key", "return_target", "use_json_null", or "raise_exception"
select jsonb_pretty('{"a":[1,{"b":[]},{}],"c":"d"}'), jsonb_pretty('1'), jsonb_pretty('[]');
--: jsonb_pretty text|jsonb_pretty text|jsonb_pretty text
--> {\n    "a": [\n        1,\n        {\n            "b": [\n            ]\n        },\n        {\n        }\n    ],\n    "c": "d"\n}|1|[\n]
select '1.5'::jsonb::int, '1.50'::jsonb::numeric, '1e10'::jsonb::int8, '0.1'::jsonb::float4, '0.1'::jsonb::float8, 'true'::jsonb::bool, '{"b":1, "a":2}'::json::jsonb::json, '1.26'::jsonb::numeric(2,1);
--: int4 int4|numeric numeric|int8 int8|float4 float4|float8 float8|bool bool|json json|numeric numeric
--> 2|1.50|10000000000|0.1|0.1|t|{"a": 2, "b": 1}|1.3
select '40000'::jsonb::int2;
--! 22003 smallint out of range
select '"1"'::jsonb::int;
--! 22023 cannot cast jsonb string to type integer
select 'null'::jsonb::int;
--! 22023 cannot cast jsonb null to type integer
select '1'::jsonb::bool;
--! 22023 cannot cast jsonb numeric to type boolean
select '[]'::jsonb::float8;
--! 22023 cannot cast jsonb array to type double precision
select j['a'][1], j['a'][-1]['b'], j['x'], j[0], j['a']['0'], j[null] from (values ('{"a":[1,{"b":2}]}'::jsonb), ('[7]'), ('1')) v(j);
--: j jsonb|j jsonb|j jsonb|j jsonb|j jsonb|j jsonb
--> {"b": 2}|2|NULL|NULL|1|NULL
--> NULL|NULL|NULL|7|NULL|NULL
--> NULL|NULL|NULL|NULL|NULL|NULL
select ('[1]'::jsonb)[1:2];
--! 42804 jsonb subscript does not support slices
--! position: 25
select ('[1]'::jsonb)[1.5];
--! 42804 subscript type numeric is not supported
--! position: 23
--! hint: jsonb subscript must be coercible to either integer or text.
