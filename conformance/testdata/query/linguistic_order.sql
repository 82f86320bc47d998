-- Whatever orders text goes by its collation: en is the C library's, and the others are ICU's.
create collation en (locale = 'en_US.UTF-8');
--= CREATE COLLATION
create table words (id int primary key, w text collate en, i text collate "en-US-x-icu", plain text, kind int);
--= CREATE TABLE
insert into words select n, w, w, w, n % 3 from unnest(array['b', 'A', 'a', 'B', 'é', 'e', 'Z', '_x', 'a b', 'ab', 'Ab', '1 A', '1a', '10', '9', '', null, 'f', 'a']) with ordinality u(w, n);
--= INSERT 0 19
select w from words order by w;
--: w text
-->
--> 10
--> 1 A
--> 1a
--> 9
--> a
--> a
--> A
--> a b
--> ab
--> Ab
--> b
--> B
--> e
--> é
--> f
--> _x
--> Z
--> NULL
select i from words order by i desc;
--: i text
--> NULL
--> Z
--> f
--> é
--> e
--> B
--> b
--> Ab
--> ab
--> a b
--> A
--> a
--> a
--> 9
--> 1a
--> 10
--> 1 A
--> _x
-->
select plain from words order by plain collate en nulls first limit 7;
--: plain text
--> NULL
-->
--> 10
--> 1 A
--> 1a
--> 9
--> a
select w from words order by w collate "C";
--: w text
-->
--> 1 A
--> 10
--> 1a
--> 9
--> A
--> Ab
--> B
--> Z
--> _x
--> a
--> a
--> a b
--> ab
--> b
--> e
--> f
--> é
--> NULL
select w from words order by w using ~<~;
--: w text
-->
--> 1 A
--> 10
--> 1a
--> 9
--> A
--> Ab
--> B
--> Z
--> _x
--> a
--> a
--> a b
--> ab
--> b
--> e
--> f
--> é
--> NULL
select w from words order by w using > fetch first 12 rows with ties;
--: w text
--> NULL
--> Z
--> _x
--> f
--> é
--> e
--> B
--> b
--> Ab
--> ab
--> a b
--> A
select w from words order by w::varchar(2), id;
--: w text
-->
--> 1 A
--> 10
--> 1a
--> 9
--> a
--> a
--> a b
--> A
--> ab
--> Ab
--> b
--> B
--> e
--> é
--> f
--> _x
--> Z
--> NULL
select distinct w from words order by 1 offset 5;
--: w text
--> a
--> A
--> a b
--> ab
--> Ab
--> b
--> B
--> e
--> é
--> f
--> _x
--> Z
--> NULL
select w, count(*) from words group by w order by w;
--: w text|count int8
--> |1
--> 10|1
--> 1 A|1
--> 1a|1
--> 9|1
--> a|2
--> A|1
--> a b|1
--> ab|1
--> Ab|1
--> b|1
--> B|1
--> e|1
--> é|1
--> f|1
--> _x|1
--> Z|1
--> NULL|1
select distinct on (w) w, id from words order by w, id desc;
--: w text|id int4
--> |16
--> 10|14
--> 1 A|12
--> 1a|13
--> 9|15
--> a|19
--> A|2
--> a b|9
--> ab|10
--> Ab|11
--> b|1
--> B|4
--> e|6
--> é|5
--> f|18
--> _x|8
--> Z|7
--> NULL|17
--@ ordered
select distinct on (kind) kind, w from words order by kind, w desc nulls last;
--: kind int4|w text
--> 0|f
--> 1|Z
--> 2|_x
select id from words where w < 'b' order by id;
--: id int4
--> 2
--> 3
--> 9
--> 10
--> 11
--> 12
--> 13
--> 14
--> 15
--> 16
--> 19
select id from words where 'b' <= i order by id;
--: id int4
--> 1
--> 4
--> 5
--> 6
--> 7
--> 18
select id from words where w between 'a' and 'E' order by id;
--: id int4
--> 1
--> 2
--> 3
--> 4
--> 6
--> 9
--> 10
--> 11
--> 19
select id from words where w not between symmetric 'E' and 'a' order by id;
--: id int4
--> 5
--> 7
--> 8
--> 12
--> 13
--> 14
--> 15
--> 16
--> 18
--@ params B
select id from words where w > $1 order by id;
--$ text
--: id int4
--> 5
--> 6
--> 7
--> 8
--> 18
select id from words where w like 'a%' and w >= 'A' order by id;
--: id int4
--> 9
--> 10
select id from words where w > all (array['a', 'B']) or w < any (select w from words where id = 3) order by id;
--: id int4
--> 5
--> 6
--> 7
--> 8
--> 12
--> 13
--> 14
--> 15
--> 16
--> 18
select id from words where (kind, w) > (1, 'b') order by id;
--: id int4
--> 2
--> 4
--> 5
--> 7
--> 8
--> 11
--> 14
--> 17
select id from words where array[w] < array['B'] order by id;
--: id int4
--> 1
--> 2
--> 3
--> 9
--> 10
--> 11
--> 12
--> 13
--> 14
--> 15
--> 16
--> 19
select a.id, count(b.id) from words a left join words b on b.w < a.w group by a.id order by a.id;
--: id int4|count int8
--> 1|11
--> 2|7
--> 3|5
--> 4|12
--> 5|14
--> 6|13
--> 7|17
--> 8|16
--> 9|8
--> 10|9
--> 11|10
--> 12|2
--> 13|3
--> 14|1
--> 15|4
--> 16|0
--> 17|0
--> 18|15
--> 19|5
select id, (select max(b.w) from words b where b.w < a.w) from words a order by id;
--: id int4|max text
--> 1|Ab
--> 2|a
--> 3|9
--> 4|b
--> 5|e
--> 6|B
--> 7|_x
--> 8|f
--> 9|A
--> 10|a b
--> 11|ab
--> 12|10
--> 13|1 A
--> 14|
--> 15|1a
--> 16|NULL
--> 17|NULL
--> 18|é
--> 19|9
select a.id, n.w from words a, lateral (select w from words b where b.w < a.w order by w desc limit 1) n order by a.id;
--: id int4|w text
--> 1|Ab
--> 2|a
--> 3|9
--> 4|b
--> 5|e
--> 6|B
--> 7|_x
--> 8|f
--> 9|A
--> 10|a b
--> 11|ab
--> 12|10
--> 13|1 A
--> 14|
--> 15|1a
--> 18|é
--> 19|9
select a.id, b.w from words a asof join words b on a.w > b.w order by a.id;
--~ select a.id, n.w from words a, lateral (select w from words b where b.w < a.w order by w desc limit 1) n order by a.id
--: id int4|w text
--> 1|Ab
--> 2|a
--> 3|9
--> 4|b
--> 5|e
--> 6|B
--> 7|_x
--> 8|f
--> 9|A
--> 10|a b
--> 11|ab
--> 12|10
--> 13|1 A
--> 14|
--> 15|1a
--> 18|é
--> 19|9
select min(w), max(w), min(i), max(i), max(plain), max(plain collate en), max(w collate "C"), max(array[w]) from words where w <> '';
--: min text|max text|min text|max text|max text|max text|max text|max _text
--> 10|Z|_x|Z|é|Z|é|{Z}
select max(w) from words;
--: max text
--> Z
select kind, min(w), max(w::char(4)) from words where id < 15 group by rollup (kind) order by kind;
--: kind int4|min text|max bpchar
--> 0|1 A|e  \s
--> 1|1a|Z  \s
--> 2|10|_x \s
--> NULL|10|Z  \s
select first(id, w), last(id, w) from words;
--~ select (select id from words order by w limit 1) as first, (select id from words order by w desc nulls last limit 1) as last
--: first int4|last int4
--> 16|7
select id, greatest(w, 'b'), least(w, 'B', null) from words order by id;
--: id int4|greatest text|least text
--> 1|b|b
--> 2|b|A
--> 3|b|a
--> 4|B|B
--> 5|é|B
--> 6|e|B
--> 7|Z|B
--> 8|_x|B
--> 9|b|a b
--> 10|b|ab
--> 11|b|Ab
--> 12|b|1 A
--> 13|b|1a
--> 14|b|10
--> 15|b|9
--> 16|b|
--> 17|b|B
--> 18|f|B
--> 19|b|a
select width_bucket(w, array['a', 'B', 'e']) from words order by id;
--: width_bucket int4
--> 1
--> 1
--> 1
--> 2
--> 3
--> 3
--> 3
--> 3
--> 1
--> 1
--> 1
--> 0
--> 0
--> 0
--> 0
--> 0
--> NULL
--> 3
--> 1
select string_agg(w, ',' order by w), array_agg(distinct w), array_agg(id order by i desc, id), count(distinct w) from words;
--: string_agg text|array_agg _text|array_agg _int4|count int8
--> ,10,1 A,1a,9,a,a,A,a b,ab,Ab,b,B,e,é,f,_x,Z|{"",10,"1 A",1a,9,a,A,"a b",ab,Ab,b,B,e,é,f,_x,Z,NULL}|{17,7,18,5,6,4,1,11,10,9,2,3,19,15,13,14,12,8,16}|17
select percentile_disc(0.5) within group (order by w), mode() within group (order by w), rank('B') within group (order by w), dense_rank(1, 'B') within group (order by kind, w desc) from words;
--: percentile_disc text|mode text|rank int8|dense_rank int8
--> a b|a|13|8
select id, rank() over (order by w), max(w) over (order by id rows 1 preceding), count(*) over (partition by kind order by w range current row) from words order by id;
--: id int4|rank int8|max text|count int8
--> 1|12|b|1
--> 2|8|b|1
--> 3|6|A|1
--> 4|13|B|1
--> 5|15|é|1
--> 6|14|é|1
--> 7|18|Z|1
--> 8|17|Z|1
--> 9|9|_x|1
--> 10|10|ab|1
--> 11|11|Ab|1
--> 12|3|Ab|1
--> 13|4|1a|1
--> 14|2|1a|1
--> 15|5|9|1
--> 16|1|9|1
--> 17|19||1
--> 18|16|f|1
--> 19|6|f|1
select w from words where kind = 0 union select 'C' order by 1;
--: w text
--> 1 A
--> 9
--> a
--> a b
--> C
--> e
--> f
select plain collate "C" from words where kind = 0 union select w from words order by 1;
--: plain text
-->
--> 1 A
--> 10
--> 1a
--> 9
--> A
--> Ab
--> B
--> Z
--> _x
--> a
--> a b
--> ab
--> b
--> e
--> f
--> é
--> NULL
select w from words except select 'a' order by 1;
--: w text
-->
--> 10
--> 1 A
--> 1a
--> 9
--> A
--> a b
--> ab
--> Ab
--> b
--> B
--> e
--> é
--> f
--> _x
--> Z
--> NULL
with q as materialized (select w || '!' as loud from words) select loud from q order by loud;
--: loud text
--> !
--> 10!
--> 1 A!
--> 1a!
--> 9!
--> a!
--> a!
--> A!
--> a b!
--> ab!
--> Ab!
--> b!
--> B!
--> e!
--> é!
--> f!
--> _x!
--> Z!
--> NULL
select u from words, unnest(array[w, upper(w)]) u where id < 5 order by u;
--: u text
--> a
--> A
--> A
--> A
--> b
--> B
--> B
--> B
select id from words order by row(kind, w), id;
--: id int4
--> 12
--> 15
--> 3
--> 9
--> 6
--> 18
--> 16
--> 13
--> 19
--> 10
--> 1
--> 4
--> 7
--> 14
--> 2
--> 11
--> 5
--> 8
--> 17
select id from words order by row(row(w), plain), id;
--: id int4
--> 16
--> 14
--> 12
--> 13
--> 15
--> 3
--> 19
--> 2
--> 9
--> 10
--> 11
--> 1
--> 4
--> 6
--> 5
--> 18
--> 8
--> 7
--> 17
select id from words t order by (select t.w), id;
--: id int4
--> 16
--> 14
--> 12
--> 13
--> 15
--> 3
--> 19
--> 2
--> 9
--> 10
--> 11
--> 1
--> 4
--> 6
--> 5
--> 18
--> 8
--> 7
--> 17
create type entry as (w text collate en, n int);
--= CREATE TYPE
select e from (select row(plain, id)::entry e from words) s order by e;
--: e user-defined
--> ("",16)
--> (10,14)
--> ("1 A",12)
--> (1a,13)
--> (9,15)
--> (a,3)
--> (a,19)
--> (A,2)
--> ("a b",9)
--> (ab,10)
--> (Ab,11)
--> (b,1)
--> (B,4)
--> (e,6)
--> (é,5)
--> (f,18)
--> (_x,8)
--> (Z,7)
--> (,17)
select (row(plain, id)::entry).w from words order by 1;
--: w text
-->
--> 10
--> 1 A
--> 1a
--> 9
--> a
--> a
--> A
--> a b
--> ab
--> Ab
--> b
--> B
--> e
--> é
--> f
--> _x
--> Z
--> NULL
create extension citext;
--= CREATE EXTENSION
select id from words order by plain::citext collate en, id;
--: id int4
--> 16
--> 14
--> 12
--> 13
--> 15
--> 2
--> 3
--> 19
--> 9
--> 10
--> 11
--> 1
--> 4
--> 6
--> 5
--> 18
--> 8
--> 7
--> 17
select max(plain::citext collate en), citext_cmp('é' collate en, 'F') < 0, citext_pattern_cmp('é' collate en, 'F') < 0 from words;
--: max user-defined|?column? bool|?column? bool
--> Z|t|f
-- Indexes are in the order of bytes, and must not be taken for the collation's.
create index on words (w);
--= CREATE INDEX
create unique index on words (plain collate en, id);
--= CREATE INDEX
vacuum words;
--= VACUUM
set enable_seqscan = off;
--= SET
select w from words where w > 'a' order by w limit 4;
--: w text
--> A
--> a b
--> ab
--> Ab
select min(w), max(w) from words;
--: min text|max text
--> |Z
select id from words where w = 'a' order by id;
--: id int4
--> 3
--> 19
reset enable_seqscan;
--= RESET
-- Functions take the collation of their arguments.
create function before(a text, b text) returns bool language sql return a < b;
--= CREATE FUNCTION
create function earlier(a text, b text) returns bool language plpgsql as $$ begin return a < b; end $$;
--= CREATE FUNCTION
create function own(a text) returns bool language plpgsql as $$ declare v text collate en := a; begin return v < 'B'; end $$;
--= CREATE FUNCTION
select before(w, 'B'), earlier(w, 'B'), before(plain, 'B'), earlier(plain, 'B'), own(plain) from words where id = 3;
--: before bool|earlier bool|before bool|earlier bool|own bool
--> f|t|f|f|t
create function prior(a text, b text) returns bool language sql as 'select a < b';
--= CREATE FUNCTION
select prior(w, 'B'), prior(plain, 'B') from words where id = 3;
--: prior bool|prior bool
--> t|f
-- Parts of a plan that are copied keep their collations.
select (select w from words where id = 3) between symmetric 'B' and '9', ((select min(w) from words where id < 5), 1) < ('A', 0);
--: ?column? bool|?column? bool
--> t|t
select (select min(w) from words where id < 5) between 'a' and 'a';
--: ?column? bool
--> t
select kind, max(w) from (select * from words where w < 'B') s group by grouping sets ((kind), (), (id / 20)) order by 1, 2;
--: kind int4|max text
--> 0|a b
--> 1|b
--> 2|Ab
--> NULL|b
--> NULL|b
with recursive t (w) as (select w from words where id < 5 union all select w || 'x' from t where length(w) < 2) search depth first by w set path select w from t order by path;
--: w text
--> a
--> ax
--> A
--> Ax
--> b
--> bx
--> B
--> Bx
create table incoming (w text collate en);
--= CREATE TABLE
copy incoming from stdin where w < 'B';
a
c
\.
--= COPY 1
merge into incoming t using words s on s.w = t.w and s.w < 'B' when matched and t.w < 'B' and s.id = 3 then update set w = greatest(t.w, 'B') returning t.w > 'b';
--: ?column? bool
--> t
--= MERGE 1
alter table incoming alter w type bool using w < 'a' or w > 'c';
--= ALTER TABLE
select * from incoming;
--: w bool
--> f
-- Conflicts.
select w < i from words;
--! 42P22 could not determine which collation to use for string comparison
select w = i from words;
--! 42P22 could not determine which collation to use for string comparison
select max(w || i) from words;
--! 42P22 could not determine which collation to use for string comparison
select w || i from words order by 1;
--! 42P21 collation mismatch between implicit collations "en" and "en-US-x-icu"
select distinct w || i from words;
--! 42P21 collation mismatch between implicit collations "en" and "en-US-x-icu"
select w from words union select i from words;
--! 42P21 collation mismatch between implicit collations "en" and "en-US-x-icu"
select count(*) from (select w from words union all select i from words) u;
--: count int8
--> 38
select w collate en < i collate "C" from words;
--! 42P21 collation mismatch between explicit collations "en" and "C"
select count(*) from words where w < i collate en;
--: count int8
--> 0
select collation for (w), collation for (i), collation for (plain), collation for (w || i), collation for ('x'), collation for ('x'::name) from words where id = 1;
--: pg_collation_for text|pg_collation_for text|pg_collation_for text|pg_collation_for text|pg_collation_for text|pg_collation_for text
--> en|"en-US-x-icu"|"default"|NULL|NULL|"C"
select collation for (1);
--! 42804 collations are not supported by type integer
-- Constraints, domains and views.
create table early (w text collate en check (w < 'B'), late bool generated always as (w > 'a') stored);
--= CREATE TABLE
insert into early values ('a'), ('A'), ('b') returning *;
--: w text|late bool
--> a|f
--> A|t
--> b|t
--= INSERT 0 3
insert into early values ('c');
--! 23514 new row for relation "early" violates check constraint "early_w_check"
select pg_get_constraintdef(oid) from pg_constraint where conrelid = 'early'::regclass;
--: pg_get_constraintdef text
--> CHECK ((w < 'B'::text))
create domain word as text collate en check (value < 'y');
--= CREATE DOMAIN
create table listed (w word, c word collate "C");
--= CREATE TABLE
insert into listed values ('b', 'b'), ('C', 'C'), ('Z' collate en, 'Z'), ('a', 'a');
--= INSERT 0 4
insert into listed values ('z');
--! 23514 value for domain word violates check constraint "word_check"
select array_agg(w::text order by w), array_agg(c::text order by c), 'a'::word < 'B' from listed;
--: array_agg _text|array_agg _text|?column? bool
--> {a,b,C,Z}|{C,Z,a,b}|t
create view sorted as select plain collate en as w from words;
--= CREATE VIEW
create table copied as select w from sorted;
--= SELECT 19
-- Range partitions.
create table shelves (w text collate en) partition by range (w);
--= CREATE TABLE
create table shelf_a partition of shelves for values from (minvalue) to ('b');
--= CREATE TABLE
create table shelf_b partition of shelves for values from ('b') to ('F');
--= CREATE TABLE
create table shelf_f partition of shelves for values from ('F') to (maxvalue);
--= CREATE TABLE
create table shelf_x partition of shelves for values from ('Z') to ('a');
--! 42P17 empty range bound specified for partition "shelf_x"
create index on shelves (w);
--= CREATE INDEX
insert into shelves select w from words where w is not null;
--= INSERT 0 18
create table bins (w text) partition by range (w collate "unicode");
--= CREATE TABLE
create table bin_a partition of bins for values from ('a') to ('C');
--= CREATE TABLE
create table bin_rest partition of bins default;
--= CREATE TABLE
insert into bins select plain from words;
--= INSERT 0 19
--@ restart
select tableoid::regclass::text, w from shelves order by w;
--: tableoid text|w text
--> shelf_a|
--> shelf_a|10
--> shelf_a|1 A
--> shelf_a|1a
--> shelf_a|9
--> shelf_a|a
--> shelf_a|a
--> shelf_a|A
--> shelf_a|a b
--> shelf_a|ab
--> shelf_a|Ab
--> shelf_b|b
--> shelf_b|B
--> shelf_b|e
--> shelf_b|é
--> shelf_b|f
--> shelf_f|_x
--> shelf_f|Z
select w from shelves order by w collate "C";
--: w text
-->
--> 1 A
--> 10
--> 1a
--> 9
--> A
--> Ab
--> B
--> Z
--> _x
--> a
--> a
--> a b
--> ab
--> b
--> e
--> f
--> é
select w from shelves where w >= 'B' and w < 'f' order by w;
--: w text
--> B
--> e
--> é
select w from shelves where w collate "C" < 'a' order by w;
--: w text
-->
--> 10
--> 1 A
--> 1a
--> 9
--> A
--> Ab
--> B
--> _x
--> Z
select w from shelves where w in ('A', 'é', 'Z') order by w;
--: w text
--> A
--> é
--> Z
select min(w collate "C"), max(w collate "C") from shelves where w <> '';
--: min text|max text
--> 1 A|é
select tableoid::regclass::text, w from bins where w > 'Z' order by w;
--: tableoid text|w text
--> bin_rest|_x
--> bin_a|a
--> bin_a|a
--> bin_a|a b
--> bin_a|ab
--> bin_a|b
--> bin_rest|e
--> bin_rest|f
--> bin_rest|é
select pg_get_partkeydef('bins'::regclass), pg_get_partkeydef('shelves'::regclass);
--: pg_get_partkeydef text|pg_get_partkeydef text
--> RANGE (w COLLATE unicode)|RANGE (w)
select w from sorted order by w limit 8;
--: w text
-->
--> 10
--> 1 A
--> 1a
--> 9
--> a
--> a
--> A
select w from copied order by w limit 8;
--: w text
-->
--> 10
--> 1 A
--> 1a
--> 9
--> a
--> a
--> A
select array_agg(w::text order by w) from listed;
--: array_agg _text
--> {a,b,C,Z}
