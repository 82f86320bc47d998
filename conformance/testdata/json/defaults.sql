-- A DEFAULT of ON EMPTY or ON ERROR is evaluated once for each row that needs it, and for no other.
create sequence s;
--= CREATE SEQUENCE
select json_value('1', '$' default nextval('s') on empty), json_value('1', '$' returning int default 1 / (random() * 0)::int on error);
--: json_value text|json_value int4
--> 1|1
select json_value('1', 'strict $.a' returning int default 1 / (random() * 0)::int on error);
--! 22012 division by zero
create table docs (id int, d jsonb);
--= CREATE TABLE
insert into docs values (1, '{"a": 5}'), (2, '{}'), (3, null), (4, '{"a": "x"}'), (5, '{}'), (6, '{"a": null}');
--= INSERT 0 6
select id, json_value(d, '$.a' returning int default nextval('s') on empty default 0 - 1 on error) from docs order by id;
--: id int4|json_value int4
--> 1|5
--> 2|1
--> 3|NULL
--> 4|-1
--> 5|2
--> 6|NULL
select id, json_query(d, '$.a' returning int[] default to_jsonb(array[1, 2]) on empty empty array on error) from docs order by id;
--: id int4|json_query _int4
--> 1|{}
--> 2|{1,2}
--> 3|NULL
--> 4|{}
--> 5|{1,2}
--> 6|{}
select json_value('{}', '$.a' returning int default to_jsonb('x'::text) on empty);
--! 42804 could not coerce ON EMPTY expression (DEFAULT) to the RETURNING type
select json_value(d, '$.a' returning int default 1 + 1 on empty error on error) from docs;
--! 22P02 invalid input syntax for type integer: "x"
select * from json_table('[1, {"a": 5, "b": [{}, {"c": 0}]}, 3]', '$[*]' columns (
  n for ordinality, a int path '$.a' default nextval('s') on empty,
  nested '$.b[*]' columns (c text default upper('none') on empty))) t (i, x);
--: i int4|x int4|c text
--> 1|3|NULL
--> 2|5|NONE
--> 2|5|0
--> 3|4|NULL
select id, t from docs left join json_table(d, '$' columns (a int default abs(-7) on empty)) t on true order by id;
--: id int4|t record
--> 1|(5)
--> 2|(7)
--> 3|NULL
--> 4|()
--> 5|(7)
--> 6|()
select count(distinct a) from docs, json_table(d, '$' columns (a int path '$.z' default nextval('s') on empty)) t;
--: count int8
--> 5
select nextval('s');
--: nextval int8
--> 10
-- Queries and constructors are immutable, unless they depend on settings.
create table kept (d jsonb, n int generated always as (json_value(d, '$.a' returning int default 1 + 1 on empty)) stored,
  day date generated always as (json_value(d, '$.day' returning date)) stored,
  o jsonb generated always as (json_object('d': d returning jsonb)) stored, l json generated always as (json_array(1)) stored);
--= CREATE TABLE
insert into kept values ('{"a": 1, "day": "2024-01-02"}'), ('{}') returning *;
--: d jsonb|n int4|day date|o jsonb|l json
--> {"a": 1, "day": "2024-01-02"}|1|2024-01-02|{"d": {"a": 1, "day": "2024-01-02"}}|[1]
--> {}|2|NULL|{"d": {}}|[1]
--= INSERT 0 2
create unique index on kept (json_query(d, '$.a'));
--= CREATE INDEX
insert into kept values ('{"a": 1}');
--! 23505 duplicate key value violates unique constraint "kept_json_query_idx"
create index on kept (json_exists(d, '$.a ? (@.datetime("YYYY") < $x)' passing date '2020-01-01' as x));
--= CREATE INDEX
create index on kept (json_exists(d, '$.a.datetime("HH24 TZH") < $.b.datetime("HH24 TZH")'));
--= CREATE INDEX
create index on kept (json_value(d, '$.a.datetime()'));
--= CREATE INDEX
create index on kept (json_exists(d, '$.a.datetime("YYYY") ? (@ < $x)' passing timestamptz '2020-01-01' as x));
--! 42P17 functions in index expression must be marked IMMUTABLE
create index on kept (json_exists(d, '$.a.datetime() < $.b.datetime()'));
--! 42P17 functions in index expression must be marked IMMUTABLE
create index on kept (json_exists(d, '$[0 to $.a ? (@.datetime("HH24 TZH") < @.datetime("HH24")).size()]'));
--! 42P17 functions in index expression must be marked IMMUTABLE
create index on kept (json_value(d, '$.a.date()'));
--! 42P17 functions in index expression must be marked IMMUTABLE
create index on kept (json_value(d, (d ->> 'path')::jsonpath));
--! 42P17 functions in index expression must be marked IMMUTABLE
create index on kept (json_value(d, '$.a' default now() on empty));
--! 42P17 functions in index expression must be marked IMMUTABLE
create index on kept ((json_array(day returning jsonb)));
--! 42P17 functions in index expression must be marked IMMUTABLE
