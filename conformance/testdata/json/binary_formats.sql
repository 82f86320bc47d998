-- Edge values of these types, which the binary mode reads in their binary format.
select '{}'::int[], '{{1,NULL},{3,4}}'::int8[], '[0:1]={a,"b c"}'::text[], array['', 'null', 'x"y'], array[timestamp '2024-01-01'];
--: int4 _int4|int8 _int8|text _text|array _text|array _timestamp
--> {}|{{1,NULL},{3,4}}|[0:1]={a,"b c"}|{"","null","x\\"y"}|{"2024-01-01 00:00:00"}
select '\x00ff'::bytea, 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'::uuid, '{"a": 1}'::json, '{"a":1}'::jsonb, 'a'::char(3), 'n'::name, 4000000000::oid;
--: bytea bytea|uuid uuid|json json|jsonb jsonb|bpchar bpchar|name name|oid oid
--> \\x00ff|a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11|{"a": 1}|{"a": 1}|a  |n|4000000000
select 'Infinity'::numeric, '-Infinity'::numeric, 'infinity'::interval, '-infinity'::interval;
--: numeric numeric|numeric numeric|interval interval|interval interval
--> Infinity|-Infinity|infinity|-infinity
