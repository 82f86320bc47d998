-- Assigning to subscripts of jsonb.
create table d (id int, j jsonb);
--= CREATE TABLE
insert into d values (1, '{}'), (2, '{"a": [1], "k": "v"}'), (3, null);
--= INSERT 0 3
update d set j['b'] = '1' returning *;
--: id int4|j jsonb
--> 1|{"b": 1}
--> 2|{"a": [1], "b": 1, "k": "v"}
--> 3|{"b": 1}
--= UPDATE 3
update d set j['a'][3] = '"x"', j['c']['d'][1]['e'] = null returning *;
--: id int4|j jsonb
--> 1|{"a": [null, null, null, "x"], "b": 1, "c": {"d": [null, {"e": null}]}}
--> 2|{"a": [1, null, null, "x"], "b": 1, "c": {"d": [null, {"e": null}]}, "k": "v"}
--> 3|{"a": [null, null, null, "x"], "b": 1, "c": {"d": [null, {"e": null}]}}
--= UPDATE 3
update d set j['a'][-1] = '0', j[5] = 'true' returning *;
--: id int4|j jsonb
--> 1|{"5": true, "a": [null, null, null, 0], "b": 1, "c": {"d": [null, {"e": null}]}}
--> 2|{"5": true, "a": [1, null, null, 0], "b": 1, "c": {"d": [null, {"e": null}]}, "k": "v"}
--> 3|{"5": true, "a": [null, null, null, 0], "b": 1, "c": {"d": [null, {"e": null}]}}
--= UPDATE 3
update d set j['a'][-9] = '0';
--! 22023 path element at position 2 is out of range: -9
update d set j['a']['x'] = '0';
--! 22P02 path element at position 2 is not an integer: "x"
update d set j['b']['x'] = '0';
--! 22023 cannot replace existing key
update d set j['a'][2]['x'] = '0';
--! 22023 cannot replace existing key
update d set j['n'][-2] = '0' returning j -> 'n';
--: ?column? jsonb
--> [0]
--> [0]
--> [0]
--= UPDATE 3
update d set j[null] = '0';
--! 22004 jsonb subscript in assignment must not be null
update d set j['a'] = 1;
--! 42804 subscripted assignment to "j" requires type jsonb but expression is of type integer
update d set j[1:2] = '1';
--! 42804 jsonb subscript does not support slices
update d set j['a'] = default;
--! 0A000 cannot set an array element to DEFAULT
update d set j = case id when 1 then 'null'::jsonb end;
--= UPDATE 3
update d set j[0] = '1' where id = 1;
--! 22023 cannot replace existing key
update d set j[2] = '1' where id = 2 returning *;
--: id int4|j jsonb
--> 2|[null, null, 1]
--= UPDATE 1
update d set j['2'] = '1' where id = 3 returning *;
--: id int4|j jsonb
--> 3|{"2": 1}
--= UPDATE 1
insert into d (id, j['a'], j['b'][0]) values (4, '1', '2') returning *;
--: id int4|j jsonb
--> 4|{"a": 1, "b": [2]}
--= INSERT 0 1
