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

-- A document that begins as the last one did is still checked, and read for its own row's keys.
--@ spec
select c0, c1, c2 from (values ('{"a":1,"b":{"a":2}}', 'b'), ('{"b":{"a":3},"a":4}', 'a'), ('{"b":5,"a" 6}', 'b'), ('{"b":7,"a":', 'b'), ('{"b":8,"ab":9}', 'ab'), ('{"b":8,"ab":9}', null))
  v (doc, key), json_tuple(doc, 'a', key, 'a');
--> 1|{"a":2}|1
--> 4|4|4
--> NULL|NULL|NULL
--> NULL|NULL|NULL
--> NULL|9|NULL
--> NULL|NULL|NULL

--@ spec
select c0, c1 from (values ('{"x":1,"a":2}'), ('{"x":{"a":3}}'), ('{"x":4,"a":5}'), ('{"x":6,"a":}'), ('{"x":[],"a":{}}')) v (doc), json_tuple(doc, 'a', 'x');
--> 2|1
--> NULL|{"a":3}
--> 5|4
--> NULL|NULL
--> {}|[]
