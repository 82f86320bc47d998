-- The shapes of json_tuple.
--@@ spec ordered
select json_tuple('{"f1":"value1","f2":"value2"}', 'f1', 'f2');
--> (value1,value2)
select to_json(json_tuple('{"f1":"value1"}', 'f1', 'f2'));
--> {"c0":"value1","c1":null}
select json_tuple(null, 'f1');
--> NULL
select (json_tuple('{"a":1, "b":2}', 'a', 'b')).c1;
--> 2
select (json_tuple('{"a":1, "b":2}', 'b', 'a')).*;
--> 2|1
create table logs (id int, body text, wanted text);
insert into logs values (1, '{"user":"ann","ms":1.50}', 'ms'), (2, '{"user":', 'user'), (3, null, 'user');
select id, who, picked from logs, lateral json_tuple(body, 'user', wanted) as j(who, picked) order by id;
--> 1|ann|1.5
--> 2|NULL|NULL
--> 3|NULL|NULL
select c0 from json_tuple('{"a": [1, {"b": null}]}'::jsonb, 'a');
--> [1,{"b":null}]
select json_tuple('{}');
--! 42883
-- Text cannot hold U+0000 or half a pair, but an escape inside an array can.
select * from json_tuple('{"a":"x\u0000", "b":"\ud83d", "c":"\ud83dx", "d":["\u0000\ud83d"], "\u0065":1e7, "f":9.9e-4}', 'a', 'b', 'c', 'd', 'e', 'f');
--> NULL|NULL|NULL|["\\u0000\\uD83D"]|1.0E7|9.9E-4
select n, c0 from unnest(array[999, 1000, 1000000]) as n, json_tuple('{"a":1,"b":' || repeat('[', n) || repeat(']', n) || '}', 'a') order by n;
--> 999|1
--> 1000|NULL
--> 1000000|NULL
select json_tuple('[]', 'a'), json_tuple('{}'::json, 'a', null);
--> NULL|(,)
