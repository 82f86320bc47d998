-- Paths, with their operators and methods.
--@@ details
select jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.a.b'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.*'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.a[*][*]'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.a[last, 0 to 1.9, 9]'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.c[0]'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.x'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.a[$.a[0]]');
--: jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb
--> ["xy"]|[[1, 2.5, {"b": "xy"}, [3]], null]|[1, 2.5, {"b": "xy"}, 3]|[[3], 1, 2.5]|[null]|[]|[2.5]
select jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.**'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', 'strict $.**.b'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.**{2}'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.**{last}'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.**{1 to 2}.b');
--: jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb
--> [{"a": [1, 2.5, {"b": "xy"}, [3]], "c": null}, [1, 2.5, {"b": "xy"}, [3]], 1, 2.5, {"b": "xy"}, "xy", [3], 3, null]|["xy"]|[1, 2.5, {"b": "xy"}, [3]]|[1, 2.5, "xy", 3, null]|["xy", "xy"]
select jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.a ? (@ > 1)'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.a[*] ? ((@ > 1) is unknown)'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$ ? (@.c == null && !exists(@.x)).c'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.a ? (@.b starts with "x" || @ == 1)'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.a.b ? (@ like_regex "^X." flag "i")'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.a.b ? (@ like_regex "." flag "q")');
--: jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb
--> [2.5, [3]]|[{"b": "xy"}]|[null]|[1, {"b": "xy"}]|["xy"]|[]
select jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.a[*] > 2'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', 'strict $.a[*] > 2'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.c != 1'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.c < 1'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.a == "x"'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', 'exists($.x)'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', 'strict exists($.x)'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', 'true > false');
--: jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb
--> [true]|[null]|[true]|[false]|[null]|[false]|[null]|[true]
select jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.a[0] + $.a[1] * 2'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '7 / 2'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '7 % 2'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '-$.a[0 to 1]'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '(-$.a[1]).abs()'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.a[1].floor()'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.a[1].ceiling()');
--: jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb
--> [6.0]|[3.5000000000000000]|[1]|[-1, -2.5]|[2.5]|[2]|[3]
select jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.a[*].type()'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.a.size()'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.c.size()'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.keyvalue()'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.a[2].keyvalue().key');
--: jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb
--> ["number", "number", "object", "array"]|[4]|[1]|[{"id": 0, "key": "a", "value": [1, 2.5, {"b": "xy"}, [3]]}, {"id": 0, "key": "c", "value": null}]|["b"]
select jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.a[1].integer()'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.a[1].bigint()'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.a[1].double()'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '"1.50".double()'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '"1.50".number()'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '"12.345".decimal(4, 1)'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '"12".integer()'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.a[0].boolean()'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '"no".boolean()'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.a[1].string()'), jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', 'true.string()');
--: jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb
--> [3]|[3]|[2.5]|[1.5]|[1.50]|[12.3]|[12]|[true]|[false]|["2.5"]|["true"]
select jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', 'strict $.x');
--! 2203A JSON object does not contain key "x"
select jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', 'strict $.a.b');
--! 2203A jsonpath member accessor can only be applied to an object
select jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', 'strict $.c[*]');
--! 22039 jsonpath wildcard array accessor can only be applied to an array
select jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', 'strict $.c[0]');
--! 22039 jsonpath array accessor can only be applied to an array
select jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', 'strict $.a[9]');
--! 22033 jsonpath array subscript is out of bounds
select jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', 'strict $.c.*');
--! 2203C jsonpath wildcard member accessor can only be applied to an object
select jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', 'strict $.c.size()');
--! 22039 jsonpath item method .size() can only be applied to an array
select jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.a["x"]');
--! 22033 jsonpath array subscript is not a single numeric value
select jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.a[1e10]');
--! 22033 jsonpath array subscript is out of integer range
select jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.a + 1');
--! 22038 left operand of jsonpath operator + is not a single numeric value
select jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '1 + $.c');
--! 22038 right operand of jsonpath operator + is not a single numeric value
select jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '1 / 0');
--! 22012 division by zero
select jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '-$.a');
--! 2203B operand of unary jsonpath operator - is not a numeric value
select jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.c.abs()');
--! 22036 jsonpath item method .abs() can only be applied to a numeric value
select jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.c.keyvalue()');
--! 2203C jsonpath item method .keyvalue() can only be applied to an object
select jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.c.double()');
--! 22036 jsonpath item method .double() can only be applied to a string or numeric value
select jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '"x".double()');
--! 22036 argument "x" of jsonpath item method .double() is invalid for type double precision
select jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '"inf".double()');
--! 22036 NaN or Infinity is not allowed for jsonpath item method .double()
select jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '"nan".number()');
--! 22036 NaN or Infinity is not allowed for jsonpath item method .number()
select jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '"1.5".integer()');
--! 22036 argument "1.5" of jsonpath item method .integer() is invalid for type integer
select jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '(1e20).bigint()');
--! 22036 argument "100000000000000000000" of jsonpath item method .bigint() is invalid for type bigint
select jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '(1.5).boolean()');
--! 22036 argument "1.5" of jsonpath item method .boolean() is invalid for type boolean
select jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.c.boolean()');
--! 22036 jsonpath item method .boolean() can only be applied to a boolean, string, or numeric value
select jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.c.string()');
--! 22036 jsonpath item method .string() can only be applied to a boolean, string, numeric, or datetime value
select jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '(100).decimal(2)');
--! 22036 argument "100" of jsonpath item method .decimal() is invalid for type numeric
select jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '(1).decimal(0)');
--! 22023 NUMERIC precision 0 must be between 1 and 1000
select jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$x');
--! 42704 could not find jsonpath variable "x"
select jsonb_path_query_array('{"a":[1,2.5,{"b":"xy"},[3]],"c":null}', '$.c.datetime()');
--! 22031 jsonpath item method .datetime() can only be applied to a string
select jsonb_path_query_first_tz('null', '"2024-01-02".datetime()'), jsonb_path_query_first_tz('null', '"03:04:05.6".datetime()'), jsonb_path_query_first_tz('null', '"03:04:05+02".datetime()'), jsonb_path_query_first_tz('null', '"2024-01-02 03:04:05".datetime()'), jsonb_path_query_first_tz('null', '"2024-01-02T03:04:05.5-03:30".datetime()'), jsonb_path_query_first_tz('null', '"2024-01-02T03:04:05Z".datetime().type()');
--: jsonb_path_query_first_tz jsonb|jsonb_path_query_first_tz jsonb|jsonb_path_query_first_tz jsonb|jsonb_path_query_first_tz jsonb|jsonb_path_query_first_tz jsonb|jsonb_path_query_first_tz jsonb
--> "2024-01-02"|"03:04:05.6"|"03:04:05+02:00"|"2024-01-02T03:04:05"|"2024-01-02T03:04:05.5-03:30"|"timestamp with time zone"
select jsonb_path_query_first_tz('null', '"02/01/24".datetime("DD/MM/YY")'), jsonb_path_query_first_tz('null', '"12:30 +5".datetime("HH24:MI TZH")'), jsonb_path_query_first_tz('null', '"2024T1".datetime("YYYY\"T\"HH24").string()');
--: jsonb_path_query_first_tz jsonb|jsonb_path_query_first_tz jsonb|jsonb_path_query_first_tz jsonb
--> "2024-01-02"|"12:30:00+05:00"|"2024-01-01T01:00:00"
select jsonb_path_query_first_tz('null', '"2024-01-02 23:04:05.678-02".date()'), jsonb_path_query_first_tz('null', '"2024-01-02 23:04:05.678-02".time(1)'), jsonb_path_query_first_tz('null', '"2024-01-02 23:04:05.678-02".time_tz()'), jsonb_path_query_first_tz('null', '"2024-01-02 23:04:05.678-02".timestamp(0)'), jsonb_path_query_first_tz('null', '"2024-01-02 23:04:05.678-02".timestamp_tz(2)'), jsonb_path_query_first_tz('null', '"2024-01-02".timestamp_tz()'), jsonb_path_query_first_tz('null', '"03:04:05".time_tz()');
--: jsonb_path_query_first_tz jsonb|jsonb_path_query_first_tz jsonb|jsonb_path_query_first_tz jsonb|jsonb_path_query_first_tz jsonb|jsonb_path_query_first_tz jsonb|jsonb_path_query_first_tz jsonb|jsonb_path_query_first_tz jsonb
--> "2024-01-03"|"01:04:05.7"|"01:04:05.678+00:00"|"2024-01-03T01:04:06"|"2024-01-02T23:04:05.68-02:00"|"2024-01-02T00:00:00+00:00"|"03:04:05+00:00"
select jsonb_path_query_first_tz('null', '"2024-01-02".date() < "2024-01-02 00:00:01".datetime()'), jsonb_path_query_first_tz('null', '"2024-01-02 01:00:00+01".datetime() == "2024-01-02".date()'), jsonb_path_query_first_tz('null', '"2024-01-02".date() > "01:00:00".time()'), jsonb_path_query_first_tz('null', '"01:00:00".time() < "01:00:00-01".time_tz()'), jsonb_path_query_first_tz('null', '"2024-01-02".date() == "2024-01-02"');
--: jsonb_path_query_first_tz jsonb|jsonb_path_query_first_tz jsonb|jsonb_path_query_first_tz jsonb|jsonb_path_query_first_tz jsonb|jsonb_path_query_first_tz jsonb
--> true|true|null|true|null
select jsonb_path_query_array('null', '"x".datetime()');
--! 22031 datetime format is not recognized: "x"
--! hint: Use a datetime template argument to specify the input data format.
select jsonb_path_query_array('null', '"01:00:00".date()');
--! 22031 date format is not recognized: "01:00:00"
select jsonb_path_query_array('null', '"2024-01-02".timestamp_tz()');
--! 0A000 cannot convert value from date to timestamptz without time zone usage
--! hint: Use *_tz() function for time zone support.
select jsonb_path_query_array('null', '"2024-01-02".date() < "2024-01-02 01:00:00+01".datetime()');
--! 0A000 cannot convert value from date to timestamptz without time zone usage
--! hint: Use *_tz() function for time zone support.
select jsonb_path_query_array('null', '"2024-01".datetime("YYYY/MM")');
--! 22007 unmatched format separator "/"
select jsonb_path_query_array('null', '"2024".datetime("YYYY-MM")');
--! 22007 input string is too short for datetime format
select jsonb_path_query_array('null', '"2024-01 x".datetime("YYYY-MM")');
--! 22007 trailing characters remain in input string after datetime format
select jsonb_path_query_array('null', '"2024x".datetime("YYYYx")');
--! 22007 invalid datetime format separator: "x"
select jsonb_path_query_array('null', '"2024 +1".datetime("YYYY TZH")');
--! 22007 datetime format is zoned but not timed
select p::text, j @? p, j @@ p, jsonb_path_query_first(j, p, silent => true), jsonb_path_query_array(j, p, silent => true) from (values ('[{"a":1},2,{"a":3}]'::jsonb)) v(j), unnest(array['$.a', 'strict $[*].a', '$.x', '$.a > 2', '$[1] > "a"', '-$[*]']::jsonpath[]) p;
--: p text|?column? bool|?column? bool|jsonb_path_query_first jsonb|jsonb_path_query_array jsonb
--> $."a"|t|NULL|1|[1, 3]
--> strict $[*]."a"|NULL|NULL|1|[1]
--> $."x"|f|NULL|NULL|[]
--> ($."a" > 2)|t|t|true|[true]
--> ($[1] > "a")|t|NULL|null|[null]
--> (-$[*])|t|NULL|NULL|[]
select * from jsonb_path_query('[1,2,3]', '$[*] ? (@ >= $min && @ < $o.max)', '{"min":2,"o":{"max":3}}');
--: jsonb_path_query jsonb
--> 2
select jsonb_path_exists('1', '$', '[]');
--! 22023 "vars" argument is not an object
--! detail: Jsonpath parameters should be encoded as key-value pairs of "vars" object.
select jsonb_path_match('1', '$');
--! 22038 single boolean result is expected
select jsonb_path_exists('1', 'strict $.a');
--! 2203A jsonpath member accessor can only be applied to an object
select '1'::jsonb @? '$ ? (@ == $x)';
--! 42704 could not find jsonpath variable "x"
select jsonb_path_exists('"a"', '$ ? (@ like_regex "(")'::text::jsonpath);
--! 2201B invalid regular expression: parentheses () not balanced
