-- json_tuple, with the answers that Spark 4.0.1 gives.
--@@ spec
select * from json_tuple('{"city":"Oslo","zone":"north"}', 'city', 'zone');
--> Oslo|north
select * from json_tuple('{"city":"Oslo","zone":"north"}', 'zone', 'absent', 'city');
--> north|NULL|Oslo
select * from json_tuple('{"s":"{\"in\": [1, 2]}"}', 's');
--> {"in": [1, 2]}
select * from json_tuple(e' \x09\x0d\x0a{ "s" :\x0a "ok" ,\x09"t" : 7 } \x0a', 's', 't');
--> ok|7
select * from json_tuple('{"a":0,"b":42,"c":-17}', 'a', 'b', 'c');
--> 0|42|-17
select * from json_tuple('{"a":1.0,"b":1.50,"c":100.000,"d":0.10}', 'a', 'b', 'c', 'd');
--> 1.0|1.5|100.0|0.1
select * from json_tuple('{"a":-0,"b":-0.0,"c":0.0,"d":-0e5}', 'a', 'b', 'c', 'd');
--> 0|-0.0|0.0|-0.0
select * from json_tuple('{"a":9223372036854775807,"b":9223372036854775808,"c":-123456789012345678901234567890}', 'a', 'b', 'c');
--> 9223372036854775807|9223372036854775808|-123456789012345678901234567890
select * from json_tuple('{"a":3.14159265358979323846264338,"b":0.30000000000000004,"c":9007199254740993.0}', 'a', 'b', 'c');
--> 3.141592653589793|0.30000000000000004|9.007199254740992E15
select * from json_tuple('{"a":1e400,"b":-1e400,"c":1e-400,"d":[1e400]}', 'a', 'b', 'c', 'd');
--> "Infinity"|"-Infinity"|0.0|["Infinity"]
select * from json_tuple('{"n":[1.0,1.50,1e3,-0,-0.0,123456789012345678901234567890]}', 'n');
--> [1.0,1.5,1000.0,0,-0.0,123456789012345678901234567890]
select * from json_tuple('{"b":1,"a":-01.5}', 'b');
--> NULL
select * from json_tuple('{"a":+5,"b":1}', 'b');
--> NULL
select * from json_tuple('{"a":5.,"b":1}', 'b');
--> NULL
select * from json_tuple('{"a":0x1F,"b":1}', 'b');
--> NULL
select * from json_tuple('{"b":1,"a":-Infinity}', 'a', 'b');
--> NULL|NULL
select * from json_tuple('{"a":"NaN"}', 'a');
--> NaN
select * from json_tuple('{"y":True,"k":1}', 'y', 'k');
--> NULL|NULL
select * from json_tuple('{"z":[null],"o":{"z":null}}', 'z', 'o');
--> [null]|{"z":null}
select * from json_tuple('{"l": [ ], "m": { }, "n": [ [ 1 , 2 ] , [ ] ]}', 'l', 'm', 'n');
--> []|{}|[[1,2],[]]
select * from json_tuple('{"o":{"inner":5},"p":[{"inner":6}]}', 'inner');
--> NULL
select * from json_tuple('{"s":"q\"b\\s\/n\nt\tr\rb\bf\f"}', 's');
--> q"b\\s/n\nt\tr\rbf
select * from json_tuple('{"o":["q\"b\\s\/n\nt\tr\rb\bf\f"]}', 'o');
--> ["q\\"b\\\\s/n\\nt\\tr\\rb\\bf\\f"]
select * from json_tuple('{"s":"blåbær 中","o":{"ø":"中"}}', 's', 'o');
--> blåbær 中|{"ø":"中"}
select * from json_tuple('{"s":"\ud83d\ude80","o":["\ud83d\ude80"]}', 's', 'o');
--> 🚀|["\\uD83D\\uDE80"]
select * from json_tuple('{"o":["\u001f\u000b\u007f\u2028<&>"]}', 'o');
--> ["\\u001F\\u000B <&>"]
select * from json_tuple('{"k":1,"s":"bad\qescape"}', 'k');
--> NULL
select * from json_tuple('{"k":1,"s":"bad\u12G4"}', 'k');
--> NULL
select * from json_tuple('{"d":"first","d":"second"}', 'd');
--> second
select * from json_tuple('{"d":"first","d":null}', 'd');
--> first
select * from json_tuple('{"d":{"x":1},"e":0,"d":[2]}', 'd', 'e');
--> [2]|0
select * from json_tuple('{"r":"one","s":[1, 2]}', 'r', 's', 'r', 's');
--> one|[1,2]|one|[1,2]
select * from json_tuple('{"r":"one","":"blank"}', null::text, null::text);
--> NULL|NULL
select * from json_tuple(null::text, 'r', 's');
--> NULL|NULL
select * from json_tuple('', 'r');
--> NULL
select * from json_tuple('   ', 'r');
--> NULL
select * from json_tuple('"r"', 'r');
--> NULL
select * from json_tuple('314', 'r');
--> NULL
select * from json_tuple('{"r":"one","s":"two"', 'r');
--> NULL
select * from json_tuple('{"r":"one","s":"tw', 'r');
--> NULL
select * from json_tuple('{"bad":oops,"r":"one"}', 'r');
--> NULL
select * from json_tuple('{"r":"one","bad":oops}', 'r');
--> NULL
select * from json_tuple('{"r":"one",}', 'r');
--> NULL
select * from json_tuple('{"r":"one" "s":2}', 'r');
--> NULL
select * from json_tuple('{"r":"one"]', 'r');
--> NULL
select * from json_tuple('{"r":"one" /* note */}', 'r');
--> NULL
select * from json_tuple('﻿{"r":"one"}', 'r');
--> NULL
select * from json_tuple(e'{\x0c"r":"one"}', 'r');
--> NULL
select * from json_tuple('{"r":"one"}}]"', 'r');
--> one
select * from json_tuple('{"r":"one"}{"r":"two","s":3}', 'r', 's');
--> one|NULL
select * from json_tuple('{"r":''say "hi"'',''o'':[''say "hi"'']}', 'r', 'o');
--> say "hi"|["say \\"hi\\""]
select * from json_tuple(e'{"s":"up\x0adown\x09side","o":["up\x0adown\x01"]}', 's', 'o');
--> up\ndown\tside|["up\\ndown\\u0001"]
select * from json_tuple('{"p.q":"flat","p":{"q":"deep"}}', 'p.q', '$.p', 'p');
--> flat|NULL|{"q":"deep"}
select * from json_tuple('{"p":{"q":"deep"},"l":[9]}', 'p.q', 'l[0]', '*');
--> NULL|NULL|NULL
select * from json_tuple('{"":"blank"," k":"space","7":"digit"}', '', ' k', 'k', '7');
--> blank|space|NULL|digit
select * from json_tuple('{"é":"composed"}', 'é', 'é');
--> composed|NULL
