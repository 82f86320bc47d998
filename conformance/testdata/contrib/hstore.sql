create extension hstore;
--= CREATE EXTENSION
select h::hstore from unnest(array['', ' ', 'a=>b', ' a => b , ', 'bb=>1,a=>2,c=>3', 'a=>1,a=>2', 'a=>NULL,b=>"NULL",c=>nUll',
  '"a b"=>"\"\\"', 'a\ b=>c\,d', 'a=>,b=>1', 'a=>=', '""=>""', 'é=>日', 'a=>b"c', 'a,b=>c', 'a=>\null']) h;
--: h user-defined
-->
-->
--> "a"=>"b"
--> "a"=>"b"
--> "a"=>"2", "c"=>"3", "bb"=>"1"
--> "a"=>"1"
--> "a"=>NULL, "b"=>"NULL", "c"=>NULL
--> "a b"=>"\\"\\\\"
--> "a b"=>"c,d"
--> "a"=>",b=>1"
--> "a"=>"="
--> ""=>""
--> "é"=>"日"
--> "a"=>"b\\"c"
--> "a,b"=>"c"
--> "a"=>NULL
select (pg_input_error_info(h, 'hstore')).message from unnest(array['a', 'a=', 'a=>', 'a=b', '=>a', 'a=>b c', '"a', 'a=>"b',
  'a=>b\', 'a é', 'a= >b', 'a=>b,,', '"a"b=>c']) h;
--: message text
--> syntax error in hstore: unexpected end of string
--> syntax error in hstore: unexpected end of string
--> syntax error in hstore: unexpected end of string
--> syntax error in hstore, near "b" at position 2
--> syntax error in hstore, near "=" at position 0
--> syntax error in hstore, near "c" at position 5
--> syntax error in hstore: unexpected end of string
--> syntax error in hstore: unexpected end of string
--> syntax error in hstore: unexpected end of string
--> syntax error in hstore, near "é" at position 2
--> syntax error in hstore, near " " at position 2
--> syntax error in hstore: unexpected end of string
--> syntax error in hstore, near "b" at position 3
create table items (id int primary key, h hstore, list hstore[]);
--= CREATE TABLE
insert into items values (1, 'a=>1, b=>NULL, cc=>x', '{"a=>1",NULL,""}'), (2, '', null), (3, null, null), (4, 'cc=>x,a=>1,b=>null', null);
--= INSERT 0 4
--@ restart
select id, h, list, h['a'], h['z'], h[null], h -> array['cc', 'z', null], h ? 'b', defined(h, 'b') from items;
--: id int4|h user-defined|list user-defined|h text|h text|h text|?column? _text|?column? bool|defined bool
--> 1|"a"=>"1", "b"=>NULL, "cc"=>"x"|{"\\"a\\"=>\\"1\\"",NULL,""}|1|NULL|NULL|{x,NULL,NULL}|t|f
--> 2||NULL|NULL|NULL|NULL|{NULL,NULL,NULL}|f|f
--> 3|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL
--> 4|"a"=>"1", "b"=>NULL, "cc"=>"x"|NULL|1|NULL|NULL|{x,NULL,NULL}|t|f
select h, count(*) from items group by h order by h;
--: h user-defined|count int8
--> |1
--> "a"=>"1", "b"=>NULL, "cc"=>"x"|2
--> NULL|1
select h from unnest(array['a=>b', 'ab=>""', 'a=>""', 'a=>NULL', '""=>""', '', 'a=>"",b=>""', 'b=>a', 'a=>bb']::hstore[]) h order by h;
--: h user-defined
-->
--> ""=>""
--> "a"=>""
--> "a"=>NULL
--> "a"=>"b"
--> "ab"=>""
--> "a"=>"", "b"=>""
--> "a"=>"bb"
--> "b"=>"a"
select id from items where h @> 'a=>1' and h ?& '{a,b}' and h ?| '{z,cc}' and 'b=>NULL' <@ h;
--: id int4
--> 1
--> 4
select h || 'a=>2,z=>3', h - 'a'::text, h - '{a,b}'::text[], h - 'a=>1,cc=>y'::hstore, slice(h, '{a,z}'), %% h, %# h from items;
--: ?column? user-defined|?column? user-defined|?column? user-defined|?column? user-defined|slice user-defined|?column? _text|?column? _text
--> "a"=>"2", "b"=>NULL, "z"=>"3", "cc"=>"x"|"b"=>NULL, "cc"=>"x"|"cc"=>"x"|"b"=>NULL, "cc"=>"x"|"a"=>"1"|{a,1,b,NULL,cc,x}|{{a,1},{b,NULL},{cc,x}}
--> "a"=>"2", "z"=>"3"|||||{}|{}
--> NULL|NULL|NULL|NULL|NULL|NULL|NULL
--> "a"=>"2", "b"=>NULL, "z"=>"3", "cc"=>"x"|"b"=>NULL, "cc"=>"x"|"cc"=>"x"|"b"=>NULL, "cc"=>"x"|"a"=>"1"|{a,1,b,NULL,cc,x}|{{a,1},{b,NULL},{cc,x}}
select * from items, each(h) where id = 1;
--: id int4|h user-defined|list user-defined|key text|value text
--> 1|"a"=>"1", "b"=>NULL, "cc"=>"x"|{"\\"a\\"=>\\"1\\"",NULL,""}|a|1
--> 1|"a"=>"1", "b"=>NULL, "cc"=>"x"|{"\\"a\\"=>\\"1\\"",NULL,""}|b|NULL
--> 1|"a"=>"1", "b"=>NULL, "cc"=>"x"|{"\\"a\\"=>\\"1\\"",NULL,""}|cc|x
select skeys(h), svals(h) from items where id = 1;
--: skeys text|svals text
--> a|1
--> b|NULL
--> cc|x
select h::json::text, h::jsonb, to_json(h)::text, to_jsonb(list), jsonb_build_object('h', h) from items;
--: h text|h jsonb|to_json text|to_jsonb jsonb|jsonb_build_object jsonb
--> {"a": "1", "b": null, "cc": "x"}|{"a": "1", "b": null, "cc": "x"}|{"a": "1", "b": null, "cc": "x"}|[{"a": "1"}, null, {}]|{"h": {"a": "1", "b": null, "cc": "x"}}
--> {}|{}|{}|NULL|{"h": {}}
--> NULL|NULL|NULL|NULL|{"h": null}
--> {"a": "1", "b": null, "cc": "x"}|{"a": "1", "b": null, "cc": "x"}|{"a": "1", "b": null, "cc": "x"}|NULL|{"h": {"a": "1", "b": null, "cc": "x"}}
select hstore_to_json_loose(h)::text, hstore_to_jsonb_loose(h) from hstore('{a,t,b,f,c,01,d,1e2,e,-1.50,f,NULL,g,"",h,true}'::text[]) h;
--: hstore_to_json_loose text|hstore_to_jsonb_loose jsonb
--> {"a": true, "b": false, "c": "01", "d": 1e2, "e": -1.50, "f": null, "g": "", "h": "true"}|{"a": true, "b": false, "c": "01", "d": 100, "e": -1.50, "f": null, "g": "", "h": "true"}
select jsonb_build_object('a=>1'::hstore, 1);
--! 22023 key value must be scalar, not array, composite, or json
select hstore('a', null), hstore(null, 'a'), hstore('{a,b}', null::text[]), hstore('{a,b}'::text[], '{1,2}'), '{{a,1},{b,2}}'::text[]::hstore;
--: hstore user-defined|hstore user-defined|hstore user-defined|hstore user-defined|hstore user-defined
--> "a"=>NULL|NULL|"a"=>NULL, "b"=>NULL|"a"=>"1", "b"=>"2"|"a"=>"1", "b"=>"2"
select hstore('{a}'::text[]);
--! 2202E array must have even number of elements
select hstore('{NULL,a}'::text[]);
--! 22004 null value not allowed for hstore key
select hstore('{a}'::text[], '{a,b}');
--! 2202E arrays must have same bounds
create type pair as (n int, at date, note varchar(2));
--= CREATE TYPE
select hstore(row(1, 'a', null)), hstore(null::pair), hstore(i) from items i where id = 1;
--: hstore user-defined|hstore user-defined|hstore user-defined
--> "f1"=>"1", "f2"=>"a", "f3"=>NULL|"n"=>NULL, "at"=>NULL, "note"=>NULL|"h"=>"\\"a\\"=>\\"1\\", \\"b\\"=>NULL, \\"cc\\"=>\\"x\\"", "id"=>"1", "list"=>"{\\"\\\\\\"a\\\\\\"=>\\\\\\"1\\\\\\"\\",NULL,\\"\\"}"
select populate_record(null::pair, 'n=>1,z=>2')::text, (row(1, '2024-01-01', 'a')::pair #= 'at=>NULL,note=>b')::text;
--: populate_record text|text text
--> (1,,)|(1,,b)
select * from populate_record(null::pair, 'note=>long');
--! 22001 value too long for type character varying(2)
select populate_record(1, 'a=>1');
--! 42804 first argument must be a rowtype
create domain positive as int check (value > 0);
--= CREATE DOMAIN
create type checked as (n positive);
--= CREATE TYPE
select null::checked #= 'n=>0';
--! 23514 value for domain positive violates check constraint "positive_check"
update items set h['a'] = 7, h['new'] = null returning id, h;
--: id int4|h user-defined
--> 1|"a"=>"7", "b"=>NULL, "cc"=>"x", "new"=>NULL
--> 2|"a"=>"7", "new"=>NULL
--> 3|"a"=>"7", "new"=>NULL
--> 4|"a"=>"7", "b"=>NULL, "cc"=>"x", "new"=>NULL
--= UPDATE 4
insert into items (id, h['k']) values (5, 'v') returning h;
--: h user-defined
--> "k"=>"v"
--= INSERT 0 1
update items set h[null] = 'a';
--! 22004 hstore subscript in assignment must not be null
select h['a':'b'] from items;
--! 0A000 hstore allows only one subscript
select h['a']['b'] from items;
--! 0A000 hstore allows only one subscript
select h < h from items;
--! 42883 operator does not exist: hstore < hstore
--@ params "a"=>"1", "b"=>NULL
select $1::hstore -> 'a', $1::hstore;
--$ user-defined
--: ?column? text|hstore user-defined
--> 1|"a"=>"1", "b"=>NULL
copy items to stdout with (format csv);
--> 1,"""a""=>""7"", ""b""=>NULL, ""cc""=>""x"", ""new""=>NULL","{""\\""a\\""=>\\""1\\"""",NULL,""""}"
--> 2,"""a""=>""7"", ""new""=>NULL",
--> 3,"""a""=>""7"", ""new""=>NULL",
--> 4,"""a""=>""7"", ""b""=>NULL, ""cc""=>""x"", ""new""=>NULL",
--> 5,"""k""=>""v""",
--= COPY 5
create unique index on items (h);
--! 23505 could not create unique index "items_h_idx"
select count(*), sum(v::int) from each((select hstore(array_agg('k' || n), array_agg(n::text)) from generate_series(1, 20000) n)) e(k, v);
--: count int8|sum int8
--> 20000|200010000

create table audit (changed hstore);
--= CREATE TABLE
create table stock (id int, n int);
--= CREATE TABLE
create function note_change() returns trigger language plpgsql as $$ declare h hstore := hstore(new) - hstore(old);
  begin h['op'] := tg_op; insert into audit values (h); return new #= 'id=>9'; end $$;
--= CREATE FUNCTION
create trigger noted before update on stock for each row execute function note_change();
--= CREATE TRIGGER
insert into stock values (1, 2);
--= INSERT 0 1
update stock set n = 3 returning *;
--: id int4|n int4
--> 9|3
--= UPDATE 1
select * from audit;
--: changed user-defined
--> "n"=>"3", "op"=>"UPDATE"
