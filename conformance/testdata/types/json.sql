-- The text formats of json and jsonb, and the order of jsonb.
--@@ details
select ''::json;
--! 22P02 invalid input syntax for type json
--! position: 8
--! detail: The input string ended unexpectedly.
--! context: JSON data, line 1:
select ' '::json;
--! 22P02 invalid input syntax for type json
--! position: 8
--! detail: The input string ended unexpectedly.
--! context: JSON data, line 1:
select '[1,]'::json;
--! 22P02 invalid input syntax for type json
--! position: 8
--! detail: Expected JSON value, but found "]".
--! context: JSON data, line 1: [1,]
select '[1 2]'::json;
--! 22P02 invalid input syntax for type json
--! position: 8
--! detail: Expected "," or "]", but found "2".
--! context: JSON data, line 1: [1 2...
select '['::json;
--! 22P02 invalid input syntax for type json
--! position: 8
--! detail: The input string ended unexpectedly.
--! context: JSON data, line 1: [
select '{1:2}'::json;
--! 22P02 invalid input syntax for type json
--! position: 8
--! detail: Expected string or "}", but found "1".
--! context: JSON data, line 1: {1...
select '{"a" 1}'::json;
--! 22P02 invalid input syntax for type json
--! position: 8
--! detail: Expected ":", but found "1".
--! context: JSON data, line 1: {"a" 1...
select '{"a":1,}'::json;
--! 22P02 invalid input syntax for type json
--! position: 8
--! detail: Expected string, but found "}".
--! context: JSON data, line 1: {"a":1,}
select '{"a":1]'::json;
--! 22P02 invalid input syntax for type json
--! position: 8
--! detail: Expected "," or "}", but found "]".
--! context: JSON data, line 1: {"a":1]
select '1 2'::json;
--! 22P02 invalid input syntax for type json
--! position: 8
--! detail: Expected end of input, but found "2".
--! context: JSON data, line 1: 1 2
select '01'::json;
--! 22P02 invalid input syntax for type json
--! position: 8
--! detail: Token "01" is invalid.
--! context: JSON data, line 1: 01
select '1.'::json;
--! 22P02 invalid input syntax for type json
--! position: 8
--! detail: Token "1." is invalid.
--! context: JSON data, line 1: 1.
select '-'::json;
--! 22P02 invalid input syntax for type json
--! position: 8
--! detail: Token "-" is invalid.
--! context: JSON data, line 1: -
select '1e+'::json;
--! 22P02 invalid input syntax for type json
--! position: 8
--! detail: Token "1e+" is invalid.
--! context: JSON data, line 1: 1e+
select '1x'::json;
--! 22P02 invalid input syntax for type json
--! position: 8
--! detail: Token "1x" is invalid.
--! context: JSON data, line 1: 1x
select 'tru'::json;
--! 22P02 invalid input syntax for type json
--! position: 8
--! detail: Token "tru" is invalid.
--! context: JSON data, line 1: tru
select 'nulll'::json;
--! 22P02 invalid input syntax for type json
--! position: 8
--! detail: Token "nulll" is invalid.
--! context: JSON data, line 1: nulll
select '''a'''::json;
--! 22P02 invalid input syntax for type json
--! position: 8
--! detail: Token "'" is invalid.
--! context: JSON data, line 1: '...
select '"a'::json;
--! 22P02 invalid input syntax for type json
--! position: 8
--! detail: Token ""a" is invalid.
--! context: JSON data, line 1: "a
select '"\q"'::json;
--! 22P02 invalid input syntax for type json
--! position: 8
--! detail: Escape sequence "\q" is invalid.
--! context: JSON data, line 1: "\q...
select '"\u12"'::json;
--! 22P02 invalid input syntax for type json
--! position: 8
--! detail: "\u" must be followed by four hexadecimal digits.
--! context: JSON data, line 1: "\u12"
select '"\u12'::json;
--! 22P02 invalid input syntax for type json
--! position: 8
--! detail: Token ""\u12" is invalid.
--! context: JSON data, line 1: "\u12
select '"a\'::json;
--! 22P02 invalid input syntax for type json
--! position: 8
--! detail: Token ""a\" is invalid.
--! context: JSON data, line 1: "a\
select '[0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,é,25]'::json;
--! 22P02 invalid input syntax for type json
--! position: 8
--! detail: Token "é" is invalid.
--! context: JSON data, line 1: ...,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,é...
select ' {"a" : "\u0000\ud83d", "a":1E+2} '::json;
--: json json
-->  {"a" : "\\u0000\\ud83d", "a":1E+2}\s
select '"\u0000"'::jsonb;
--! 22P05 unsupported Unicode escape sequence
--! position: 8
--! detail: \u0000 cannot be converted to text.
--! context: JSON data, line 1: "\u0000...
select '"\ud83d"'::jsonb;
--! 22P02 invalid input syntax for type json
--! position: 8
--! detail: Unicode low surrogate must follow a high surrogate.
--! context: JSON data, line 1: "\ud83d"
select '"\ud83dx"'::jsonb;
--! 22P02 invalid input syntax for type json
--! position: 8
--! detail: Unicode low surrogate must follow a high surrogate.
--! context: JSON data, line 1: "\ud83dx...
select '"\ude80"'::jsonb;
--! 22P02 invalid input syntax for type json
--! position: 8
--! detail: Unicode low surrogate must follow a high surrogate.
--! context: JSON data, line 1: "\ude80...
select '"\ud83d\ud83d"'::jsonb;
--! 22P02 invalid input syntax for type json
--! position: 8
--! detail: Unicode high surrogate must not follow a high surrogate.
--! context: JSON data, line 1: "\ud83d\ud83d...
select '1e1000000'::jsonb;
--! 22003 value overflows numeric format
--! position: 8
select '{"bb":1,"a":{"z":[],"y":{}},"c":2,"bb":[1.50,-0,1e3,1E-3,123456789012345678901234567890.1],"":null}'::jsonb;
--: jsonb jsonb
--> {"": null, "a": {"y": {}, "z": []}, "c": 2, "bb": [1.50, 0, 1000, 0.001, 123456789012345678901234567890.1]}
select '"\ud83d\ude80\u00e9\/\b\u001f\u007f"'::jsonb;
--: jsonb jsonb
--> "🚀é/\\b\\u001f"
select e'[1,\n"a\tb"]'::json;
--! 22P02 invalid input syntax for type json
--! position: 8
--! detail: Character with value 0x09 must be escaped.
--! context: JSON data, line 2: "a...
select length((repeat('[', 5000) || repeat(']', 5000))::jsonb::text);
--: length int4
--> 10000
select jsonb_array_length(j), j -> -1, j -> 299 from (select jsonb_agg(repeat('x', i % 7) || i order by i) from generate_series(1, 20000) i) v(j);
--: jsonb_array_length int4|?column? jsonb|?column? jsonb
--> 20000|"x20000"|"xxxxxx300"
select j from unnest('{null,[],1,1.5,-1,true,false,"\"a\"","\"B\"","\"\"",[2],[null],[[]],"[1,1]","{}","{\"b\":1}","{\"aa\":1}","{\"b\":[]}","{\"a\":1,\"b\":1}"}'::jsonb[] || 'null'::jsonb) j order by j;
--: j jsonb
--> []
--> null
--> ""
--> "B"
--> "a"
--> -1
--> 1
--> 1.5
--> false
--> true
--> [null]
--> [2]
--> [[]]
--> [1, 1]
--> {}
--> {"aa": 1}
--> {"b": 1}
--> {"b": []}
--> {"a": 1, "b": 1}
--> NULL
select '[1.0]'::jsonb = '[1.00]', '[]'::jsonb < 'null', '[[]]'::jsonb < '[null]', count(distinct j) from (values ('{"a":1.0}'::jsonb), ('{"a":1}'), ('{"a":"1"}')) v(j);
--: ?column? bool|?column? bool|?column? bool|count int8
--> t|t|f|2
