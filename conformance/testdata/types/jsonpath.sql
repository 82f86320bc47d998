-- The text format of jsonpath.
--@@ details
--@@ text
select '$a.b'::jsonpath;
--: jsonpath jsonpath
--> $"a"."b"
select '$"a b"[1,2 to last]'::jsonpath;
--: jsonpath jsonpath
--> $"a b"[1,2 to last]
select 'strict $.**{1 to last}.**{last}.**{0 to last}.**{2}'::jsonpath;
--: jsonpath jsonpath
--> strict $.**{1 to last}.**{last}.**.**{2}
select '$?(@>1 && !(@<2) || (@==3) is unknown)'::jsonpath;
--: jsonpath jsonpath
--> $?(@ > 1 && !(@ < 2) \|\| (@ == 3) is unknown)
select '1+2*-3'::jsonpath;
--: jsonpath jsonpath
--> (1 + 2 * -3)
select '-(-1)'::jsonpath;
--: jsonpath jsonpath
--> 1
select '+$.a * 2'::jsonpath;
--: jsonpath jsonpath
--> (+$."a" * 2)
select '(1+2).a'::jsonpath;
--: jsonpath jsonpath
--> (1 + 2)."a"
select '1 .a'::jsonpath;
--: jsonpath jsonpath
--> (1)."a"
select '1.2.type()'::jsonpath;
--: jsonpath jsonpath
--> (1.2).type()
select '1.e3 + .5 + 5. + 0x1F + 1_000'::jsonpath;
--: jsonpath jsonpath
--> ((((1000 + 0.5) + 5) + 31) + 1000)
select '"\x41\u{1F680}\v\q\ud83d\ude80"'::jsonpath;
--: jsonpath jsonpath
--> "A🚀\\u000bq🚀"
select '$.a\u0041b /* c */ .size.TYPE().true'::jsonpath;
--: jsonpath jsonpath
--> $."aAb"."size".type()."true"
select '$ ? (@ like_regex "a" flag "smixq")'::jsonpath;
--: jsonpath jsonpath
--> $?(@ like_regex "a" flag "ismxq")
select '$ starts with $x'::jsonpath;
--: jsonpath jsonpath
--> ($ starts with $"x")
select '(exists($.a)).type()'::jsonpath;
--: jsonpath jsonpath
--> exists ($."a").type()
select '($>1).type()'::jsonpath;
--: jsonpath jsonpath
--> ($ > 1).type()
select '$.decimal(+5,-2).time(3).datetime("a")'::jsonpath;
--: jsonpath jsonpath
--> $.decimal(5,-2).time(3).datetime("a")
select '$ <> 1'::jsonpath;
--: jsonpath jsonpath
--> ($ != 1)
select 'lax $[*].*'::jsonpath;
--: jsonpath jsonpath
--> $[*].*
select '1-(2-3)'::jsonpath;
--: jsonpath jsonpath
--> (1 - (2 - 3))
select '(1-2)-3'::jsonpath;
--: jsonpath jsonpath
--> ((1 - 2) - 3)
select ''::jsonpath;
--! 22P02 invalid input syntax for type jsonpath: ""
--! position: 8
select 'strict'::jsonpath;
--! 42601 syntax error at end of jsonpath input
--! position: 8
select '$.'::jsonpath;
--! 42601 syntax error at end of jsonpath input
--! position: 8
select 'last'::jsonpath;
--! 42601 LAST is allowed only in array subscripts
--! position: 8
select '@'::jsonpath;
--! 42601 @ is not allowed in root expressions
--! position: 8
select '1.type()'::jsonpath;
--! 42601 trailing junk after numeric literal at or near "1.t" of jsonpath input
--! position: 8
select '1e'::jsonpath;
--! 42601 trailing junk after numeric literal at or near "1e" of jsonpath input
--! position: 8
select '1e+'::jsonpath;
--! 42601 invalid numeric literal at or near "1e+" of jsonpath input
--! position: 8
select '00'::jsonpath;
--! 42601 trailing junk after numeric literal at or near "00" of jsonpath input
--! position: 8
select '0x_1'::jsonpath;
--! 42601 syntax error at end of jsonpath input
--! position: 8
select '"\u00"'::jsonpath;
--! 42601 invalid Unicode escape sequence at or near "\u00" of jsonpath input
--! position: 8
select '"\xZ"'::jsonpath;
--! 42601 invalid hexadecimal character sequence at or near "\x" of jsonpath input
--! position: 8
select '"\u0000"'::jsonpath;
--! 22P05 unsupported Unicode escape sequence
--! position: 8
--! detail: \u0000 cannot be converted to text.
select '"\ud83d"'::jsonpath;
--! 22P02 invalid input syntax for type jsonpath
--! position: 8
--! detail: Unicode low surrogate must follow a high surrogate.
select '"a'::jsonpath;
--! 42601 unterminated quoted string at end of jsonpath input
--! position: 8
select '$ /* a'::jsonpath;
--! 42601 unexpected end of comment at end of jsonpath input
--! position: 8
select '$ ? (@ like_regex "a" flag "x")'::jsonpath;
--! 0A000 XQuery "x" flag (expanded regular expressions) is not implemented
--! position: 8
select '$ ? (@ like_regex "a" flag "z")'::jsonpath;
--! 42601 invalid input syntax for type jsonpath
--! position: 8
--! detail: Unrecognized flag character "z" in LIKE_REGEX predicate.
select '$.decimal(1,2,3)'::jsonpath;
--! 42601 invalid input syntax for type jsonpath
--! position: 8
--! detail: .decimal() can only have an optional precision[,scale].
select 'TRUE'::jsonpath;
--! 42601 syntax error at end of jsonpath input
--! position: 8
select '$ ? (1)'::jsonpath;
--! 42601 syntax error at or near ")" of jsonpath input
--! position: 8
select '!$'::jsonpath;
--! 42601 syntax error at or near "$" of jsonpath input
--! position: 8
select '$ && $'::jsonpath;
--! 42601 syntax error at or near "&&" of jsonpath input
--! position: 8
select '$.foo()'::jsonpath;
--! 42601 syntax error at or near "(" of jsonpath input
--! position: 8
select '$[]'::jsonpath;
--! 42601 syntax error at or near "]" of jsonpath input
--! position: 8
select '$ = 1'::jsonpath;
--! 42601 syntax error at or near "=" of jsonpath input
--! position: 8
select '1<2<3'::jsonpath;
--! 42601 syntax error at or near "<" of jsonpath input
--! position: 8
select '$.1'::jsonpath;
--! 42601 syntax error at or near ".1" of jsonpath input
--! position: 8
select '1 + ($>1)'::jsonpath;
--! 42601 syntax error at end of jsonpath input
--! position: 8
select '"a\'::jsonpath;
--! 42601 unexpected end after backslash at or near "\" of jsonpath input
--! position: 8
select '$.**{99999999999}'::jsonpath;
--! 22003 value "99999999999" is out of range for type integer
--! position: 8
