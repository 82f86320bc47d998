-- The text forms.
select $$b a  'a b':3,1A,3C c\'d:20000 'it''s' '\\'$$::tsvector, ''::tsvector;
--: tsvector tsvector|tsvector tsvector
--> '\\\\' 'a' 'a b':1A,3C 'b' 'c''d':16383 'it''s'|
select 'a:0'::tsvector;
--! 42601 wrong position info in tsvector: "a:0"
select 'a:1AB'::tsvector;
--! 42601 syntax error in tsvector: "a:1AB"
select 'a\'::tsvector;
--! 42601 there is no escaped character: "a\"
select $$'a$$::tsvector;
--! 42601 syntax error in tsvector: "'a"
select repeat('a', 2047)::tsvector;
--! 54000 word is too long (2047 bytes, max 2046 bytes)
--@ any-message
select length(string_agg(repeat('a', 1000) || i, ' ')::tsvector) from generate_series(1, 1100) i;
--! 54000
select array_length(positions, 1) from unnest((select 'a:' || string_agg(i::text, ',') from generate_series(1, 300) i)::tsvector);
--: array_length int4
--> 256
select 'a & (b | !c:*Ab) <-> (d <3> e)'::tsquery, '!!a | b & c'::tsquery, ' '::tsquery;
--: tsquery 3615|tsquery 3615|tsquery 3615
--> 'a' & ( 'b' \| !'c':*AB ) <-> ( 'd' <3> 'e' )|!!'a' \| 'b' & 'c'|
select 'a b'::tsquery;
--! 42601 syntax error in tsquery: "a b"
select 'a &'::tsquery;
--! 42601 no operand in tsquery: "a &"
select 'a <16385> b'::tsquery;
--! 22023 distance in phrase operator must be an integer value between zero and 16384 inclusive
select pg_input_is_valid(repeat('a', 2047), 'tsquery');
--: pg_input_is_valid bool
--> f
select v from unnest('{b,a:2,a:1,a:1A,a b,"",abc}'::tsvector[]) v order by v;
--: v tsvector
-->
--> 'b'
--> 'abc'
--> 'a':2
--> 'a':1A
--> 'a':1
--> 'a' 'b'
select q, count(*) from unnest('{a,a:*,b,c,a&b,a|b,!a,a<->b,a<2>b}'::tsquery[]) q where q <> 'a' group by q order by q;
--: q 3615|count int8
--> 'c'|1
--> 'b'|1
--> !'a'|1
--> 'a' <2> 'b'|1
--> 'a' <-> 'b'|1
--> 'a' \| 'b'|1
--> 'a' & 'b'|1
--@ params 'a':1,2B 'b'|a:* & !b <2> c
select $1::tsvector, $2::tsquery;
--$ tsvector|3615
--: tsvector tsvector|tsquery 3615
--> 'a':1,2B 'b'|'a':* & !'b' <2> 'c'

-- Documents and queries.
select to_tsvector('The Fat Rats ate 3.5 well-known cheeses at http://example.com/menu?x=1, <b>said</b> me@example.com');
--: to_tsvector tsvector
--> '/menu?x=1,':13 '3.5':5 'ate':4 'chees':9 'example.com':12 'example.com/menu?x=1,':11 'fat':2 'known':8 'me@example.com':15 'rat':3 'said':14 'well':7 'well-known':6
select to_tsvector('simple', 'The Fat Rats'), to_tsvector('english', 'Größe İstanbul ÉTÉ');
--: to_tsvector tsvector|to_tsvector tsvector
--> 'fat':2 'rats':3 'the':1|'größe':1 'istanbul':2 'été':3
select length(to_tsvector(repeat('x', 2047) || ' y')), length(to_tsvector(repeat('x', 2046) || ' y'));
--: length int4|length int4
--> 1|2
select array_length(positions, 1), positions[array_length(positions, 1)] from unnest(to_tsvector(repeat('cat ', 17000) || 'rat rat'));
--: array_length int4|positions int2
--> 255|255
--> 1|16383
select to_tsquery('Cats <-> the <-> (rats | a) & !running:*B'), to_tsquery('''supernovae stars'' & the');
--: to_tsquery 3615|to_tsquery 3615
--> 'cat' <2> 'rat' & !'run':*B|'supernova' <-> 'star'
select plainto_tsquery('The Fat & Rats:C'), phraseto_tsquery('cats of the up-to-date rats'), plainto_tsquery('the');
--: plainto_tsquery 3615|phraseto_tsquery 3615|plainto_tsquery 3615
--> 'fat' & 'rat' & 'c'|'cat' <3> 'up-to-d' <3> 'date' <-> 'rat'|
select websearch_to_tsquery('"sad cat" or "fat rat" -dog'), websearch_to_tsquery('""" )( dummy \\ query <->');
--: websearch_to_tsquery 3615|websearch_to_tsquery 3615
--> 'sad' <-> 'cat' \| 'fat' <-> 'rat' & !'dog'|'dummi' <-> 'queri'
select 'fat cats ate' @@ 'cat', 'fat cats'::text @@ 'cat & fat'::tsquery, 'a:1 b:2'::tsvector @@@ 'a <-> b', 'a <-> b' @@ 'a b'::tsvector;
--: ?column? bool|?column? bool|?column? bool|?column? bool
--> t|t|t|f
select to_tsvector('{"title": "Fat cats", "n": 12, "list": ["rats ran", true, "the", "dog"]}'::json);
--: to_tsvector tsvector
--> 'cat':2 'dog':8 'fat':1 'ran':5 'rat':4
select jsonb_to_tsvector('simple', '{"title": "Fat cats", "n": 1.50, "ok": true}', '["key", "numeric", "boolean"]');
--: jsonb_to_tsvector tsvector
--> '1.50':3 'n':1 'ok':5 'title':9 'true':7
select json_to_tsvector('{}', '"other"');
--! 22023 wrong flag in flag array: "other"
select json_to_tsvector('{}', '{}');
--! 22023 wrong flag type, only arrays and scalars are allowed

-- Editing.
select setweight('a:1 b:2B c', 'A'), setweight('a:1 b:2B c', 'c', '{b,NULL}'), strip('a:1 b'), length('a:1,2 b'::tsvector);
--: setweight tsvector|setweight tsvector|strip tsvector|length int4
--> 'a':1A 'b':2A 'c'|'a':1 'b':2C 'c'|'a' 'b'|2
select setweight('a:1', 'x');
--! XX000 unrecognized weight: 120
select ts_delete('a:1 b c', 'b'), ts_delete('a:1 b c', '{a,c}'::text[]), ts_filter('a:1A,2 b:3B c', '{a,d}');
--: ts_delete tsvector|ts_delete tsvector|ts_filter tsvector
--> 'a':1 'c'|'b'|'a':1A,2
select 'a:1 b:16382'::tsvector || 'a:1,2A c', tsvector_to_array('b a:1'), array_to_tsvector('{b,a,b}');
--: ?column? tsvector|tsvector_to_array _text|array_to_tsvector tsvector
--> 'a':1,16383 'b':16382 'c'|{a,b}|'a' 'b'
select * from unnest('a:1A,2 b'::tsvector);
--: lexeme text|positions _int2|weights _text
--> a|{1,2}|{A,D}
--> b|NULL|NULL
select 'a'::tsquery && '' || !! 'b'::tsquery, tsquery_phrase('a', 'b|c', 10), querytree('a & !b'), querytree('a | !b');
--: ?column? 3615|tsquery_phrase 3615|querytree text|querytree text
--> 'a' \| !'b'|'a' <10> ( 'b' \| 'c' )|'a'|T
select ts_rewrite('a & b & c', 'c & a', 'x | y'), ts_rewrite('a & !b', 'b', '');
--: ts_rewrite 3615|ts_rewrite 3615
--> 'b' & ( 'y' \| 'x' )|'a'
create table synonyms (target tsquery, substitute tsquery);
--= CREATE TABLE
insert into synonyms values ('a', 'x & b'), (null, 'q'), ('b & c', 'z');
--= INSERT 0 3
select ts_rewrite('a & c & d', 'select * from synonyms');
--: ts_rewrite 3615
--> 'c' & 'b' & 'd' & 'x'
select ts_rewrite('a', 'select 1, 2');
--! 22023 ts_rewrite query must return two tsquery columns

-- Ranks and headlines.
select ts_rank(v, q), ts_rank_cd(v, q), ts_rank(v, q, 32) from to_tsvector('a fat cat sat on a fat rat') v, to_tsquery('fat & rat') q;
--: ts_rank float4|ts_rank_cd float4|ts_rank float4
--> 0.17594725|0.1|0.14962173
select ts_rank('{1,1,1}', 'a'::tsvector, 'a');
--! 2202E array of weight is too short
select ts_rank('{1,1,1,2}', 'a'::tsvector, 'a');
--! 22023 weight out of range
select ts_headline('The <i>fat</i> cats ate well-known rats', to_tsquery('cat | known'), 'StartSel = <, StopSel="> "');
--: ts_headline text
--> The  fat  <cats>  ate well-<known>  rats
select ts_headline('one two three four five six seven eight nine', 'two | eight'::tsquery, 'MaxFragments=2, MaxWords=2, MinWords=1, FragmentDelimiter='' / ''');
--: ts_headline text
--> <b>two</b> three / <b>eight</b> nine
select ts_headline('{"a": "fat cats", "b": [1, {"cat": "a cat"}]}'::json, 'cat'), ts_headline('{"a": ["cats"]}'::jsonb, 'cat');
--: ts_headline json|ts_headline jsonb
--> {"a":"fat <b>cats</b>","b":[1,{"cat":"a <b>cat</b>"}]}|{"a": ["<b>cats</b>"]}
select ts_headline('', 'a'), ts_headline('cats', ''::tsquery);
--: ts_headline text|ts_headline text
--> |cats
select ts_headline('a', 'a'::tsquery, 'MinWords=40');
--! 22023 MinWords must be less than MaxWords
select ts_headline('a', 'a'::tsquery, 'MinWords=0');
--! 22023 MinWords must be positive
select ts_headline('a', 'a'::tsquery, 'ShortWord=-1');
--! 22023 ShortWord must be >= 0
select ts_headline('a', 'a'::tsquery, 'MaxFragments=-1');
--! 22023 MaxFragments must be >= 0
select ts_headline('a', 'a'::tsquery, 'MaxWords=x');
--! 22P02 invalid input syntax for type integer: "x"
select ts_headline('a', 'a'::tsquery, 'Other=1');
--! 22023 unrecognized headline parameter: "Other"
select ts_headline('a', 'a'::tsquery, 'MaxWords');
--! 42601 invalid parameter list format: "MaxWords"

-- Looking inside.
select * from ts_token_type('default');
--: tokid int4|alias text|description text
--> 1|asciiword|Word, all ASCII
--> 2|word|Word, all letters
--> 3|numword|Word, letters and digits
--> 4|email|Email address
--> 5|url|URL
--> 6|host|Host
--> 7|sfloat|Scientific notation
--> 8|version|Version number
--> 9|hword_numpart|Hyphenated word part, letters and digits
--> 10|hword_part|Hyphenated word part, all letters
--> 11|hword_asciipart|Hyphenated word part, all ASCII
--> 12|blank|Space symbols
--> 13|tag|XML tag
--> 14|protocol|Protocol head
--> 15|numhword|Hyphenated word, letters and digits
--> 16|asciihword|Hyphenated word, all ASCII
--> 17|hword|Hyphenated word, all letters
--> 18|url_path|URL path
--> 19|file|File or path name
--> 20|float|Decimal notation
--> 21|int|Signed integer
--> 22|uint|Unsigned integer
--> 23|entity|XML entity
select * from ts_parse('default', '-1.2.3 1e5 /usr/a.txt foo-bar1-2 &amp; <script>x</script>');
--: tokid int4|token text
--> 12|-
--> 8|1.2.3
--> 12|\s
--> 7|1e5
--> 12|\s
--> 19|/usr/a.txt
--> 12|\s
--> 15|foo-bar1
--> 11|foo
--> 12|-
--> 9|bar1
--> 12|-
--> 22|2
--> 12|\s
--> 23|&amp;
--> 12|\s
--> 13|<script>
--> 12|x
--> 13|</script>
select * from ts_debug('english', 'The cats, 12');
--: alias text|description text|token text|dictionaries 3770|dictionary 3769|lexemes _text
--> asciiword|Word, all ASCII|The|{english_stem}|english_stem|{}
--> blank|Space symbols| |{}|NULL|NULL
--> asciiword|Word, all ASCII|cats|{english_stem}|english_stem|{cat}
--> blank|Space symbols|, |{}|NULL|NULL
--> uint|Unsigned integer|12|{simple}|simple|{12}
select ts_lexize('english_stem', 'Stars'), ts_lexize('english_stem', 'a'), ts_lexize('simple', 'The');
--: ts_lexize _text|ts_lexize _text|ts_lexize _text
--> {star}|{}|{the}
select 'nonesuch'::regconfig;
--! 42704 text search configuration "nonesuch" does not exist
select cfgname, prsname, count(*) from pg_ts_config c join pg_ts_parser p on p.oid = cfgparser join pg_ts_config_map on mapcfg = c.oid
  where cfgname in ('simple', 'english') group by 1, 2;
--: cfgname name|prsname name|count int8
--> english|default|19
--> simple|default|19
set default_text_search_config = simple;
--= SET
select current_setting('default_text_search_config'), get_current_ts_config(), to_tsvector('Cats');
--: current_setting text|get_current_ts_config 3734|to_tsvector tsvector
--> pg_catalog.simple|simple|'cats':1
set default_text_search_config = nonesuch;
--! 22023 invalid value for parameter "default_text_search_config": "nonesuch"
reset default_text_search_config;
--= RESET

-- In tables.
create table notes (id int primary key, title text, body varchar, config regconfig default 'simple', own tsvector, by_column tsvector,
  words tsvector generated always as (setweight(to_tsvector('english', title), 'A') || to_tsvector('english', coalesce(body, ''))) stored);
--= CREATE TABLE
create index on notes using gin (words);
--= CREATE INDEX
create index on notes using gist (own tsvector_ops (siglen = 100));
--= CREATE INDEX
create index on notes using gin (to_tsvector('english', body));
--= CREATE INDEX
create trigger own before insert or update on notes for each row execute function tsvector_update_trigger(own, 'pg_catalog.english', title, body);
--= CREATE TRIGGER
create trigger by_column before insert on notes for each row execute function tsvector_update_trigger_column(by_column, config, title);
--= CREATE TRIGGER
insert into notes (id, title, body) values (1, 'Fat cats', 'They ate rats'), (2, 'Rats', null);
--= INSERT 0 2
--@ restart
select * from notes where words @@ websearch_to_tsquery('rat') order by ts_rank(words, 'rat') desc;
--: id int4|title text|body varchar|config 3734|own tsvector|by_column tsvector|words tsvector
--> 2|Rats|NULL|simple|'rat':1|'rats':1|'rat':1A
--> 1|Fat cats|They ate rats|simple|'ate':4 'cat':2 'fat':1 'rat':5|'cats':2 'fat':1|'ate':4 'cat':2A 'fat':1A 'rat':5
update notes set own = '' returning own;
--: own tsvector
-->
-->
--= UPDATE 2
update notes set title = title where id = 1 returning own;
--: own tsvector
--> 'ate':4 'cat':2 'fat':1 'rat':5
--= UPDATE 1
insert into notes (id, config) values (3, null);
--! 22004 configuration column "config" must not be null
select * from ts_stat('select words from notes');
--: word text|ndoc int4|nentry int4
--> rat|2|2
--> fat|1|1
--> cat|1|1
--> ate|1|1
select * from ts_stat('select words from notes', 'a');
--: word text|ndoc int4|nentry int4
--> rat|1|1
--> fat|1|1
--> cat|1|1
select * from ts_stat('select 1');
--! 22023 ts_stat query must return one tsvector column
select indexdef from pg_indexes where indexname in ('notes_words_idx', 'notes_to_tsvector_idx');
--: indexdef text
--> CREATE INDEX notes_words_idx ON public.notes USING gin (words)
--> CREATE INDEX notes_to_tsvector_idx ON public.notes USING gin (to_tsvector('english'::regconfig, (body)::text))
select pg_get_expr(adbin, adrelid) from pg_attrdef where adrelid = 'notes'::regclass and adnum = 4;
--: pg_get_expr text
--> 'simple'::regconfig
create trigger bare before insert on notes for each row execute function tsvector_update_trigger(own, english, title);
--= CREATE TRIGGER
insert into notes (id) values (4);
--! 22023 text search configuration name "english" must be schema-qualified
select to_tsvector('english', title) @@ 'cat' from notes order by id;
--: ?column? bool
--> t
--> f

--@@ spec
select to_tsvector('french', 'chats');
--! 0A000 text search configuration "french" is not supported
create text search configuration mine (copy = english);
--! 0A000
