-- Under "C", only ASCII's letters have a case or a class.
select upper('éa' collate "C"), lower('ÉA' collate "POSIX"), initcap('éa éB aÉb' collate ucs_basic), upper('éa' collate "default");
--: upper text|lower text|initcap text|upper text
--> éA|Éa|éA éB AÉB|ÉA
select upper('éa') collate "C", upper(('é' collate "C") || 'é'), upper(('é' collate "C") collate "default"), upper('é'::name), upper('é'::name::text);
--: upper text|upper text|upper text|upper text|upper text
--> ÉA|éé|É|é|é
select 'É' ilike 'é' collate "C", 'É' collate "C" not ilike 'é', 'Aé' ilike 'aé' collate "C", 'É' ilike any (array['é' collate "C"]), 'É' collate "C" ilike any ('{é}');
--: ?column? bool|?column? bool|?column? bool|?column? bool|?column? bool
--> f|t|t|f|f
select 'É' ~* 'é' collate "C", 'é' ~ '\w' collate "C", 'é' ~ '\W' collate "C", 'é' ~ '[[:alpha:]]' collate "C", 'é' ~ '[^[:print:]]' collate "C", 'éa' ~ '\ma' collate "C";
--: ?column? bool|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool
--> f|f|t|f|t|t
select 'éÉ' ~* '(é)\1' collate "C", 'éÉ' ~* '(é)\1', 'aA' ~* '(a)\1' collate "C", U&'\2003' ~ '\s' collate "C", 'é' similar to '[[:alpha:]]' collate "C";
--: ?column? bool|?column? bool|?column? bool|?column? bool|?column? bool
--> f|t|t|f|f
select regexp_replace('éa' collate "C", '\w', 'x', 'g'), regexp_count('éa', '\w' collate "C"), substring('éa' collate "C" from '\w'), regexp_split_to_array('aéb' collate "C", '\W');
--: regexp_replace text|regexp_count int4|substring text|regexp_split_to_array _text
--> éx|1|a|{a,b}
select regexp_matches('aéb' collate "C", '\w+', 'g');
--: regexp_matches _text
--> {a}
--> {b}
select upper(x) from regexp_split_to_table('é é' collate "C", ' ') x;
--: upper text
--> é
--> é
select '1' collate "C" + 1, pg_typeof('a' collate "C"), upper(null collate "C");
--: ?column? int4|pg_typeof 2206|upper text
--> 2|unknown|NULL
select 'a' collate "C" < 'b' collate "POSIX";
--! 42P21 collation mismatch between explicit collations "C" and "POSIX"
select ('a' collate "C") || ('b' collate "default");
--! 42P21 collation mismatch between explicit collations "C" and "default"
select length('a' collate "C") + length('b' collate "POSIX"), row('a' collate "C", 'b' collate "POSIX");
--: ?column? int4|row record
--> 2|(a,b)

-- Through subqueries.
create table t (id int, plain text, c text collate "C", p varchar(9) collate "POSIX", list text[] collate "C", n name);
--= CREATE TABLE
insert into t values (1, 'éa', 'éa', 'éa', '{éa}', 'éa');
--= INSERT 0 1
select upper(plain), upper(c), upper(p), upper(list[1]), upper(n), upper(c collate "default"), upper(plain || c), upper(c::varchar(5)), upper(id::text || 'é') from t;
--: upper text|upper text|upper text|upper text|upper text|upper text|upper text|upper text|upper text
--> ÉA|éA|éA|éA|éA|ÉA|éAéA|éA|1É
select upper(c || p) from t;
--! 42P22 could not determine which collation to use for upper() function
select c ilike p from t;
--! 42P22 could not determine which collation to use for ILIKE
select c ~ p from t;
--! 42P22 could not determine which collation to use for regular expression
select upper(c || p collate "default") from t;
--: upper text
--> ÉAÉA
select upper(x), upper(y), upper(x || 'é' collate "default") from (select plain collate "C", plain from t) s (x, y);
--: upper text|upper text|upper text
--> éA|ÉA|ÉAÉ
with w as materialized (select plain, c from t) select upper(plain), upper(c) from w;
--: upper text|upper text
--> ÉA|éA
with recursive r (x, i) as (select c, 1 from t union all select upper(x), i + 1 from r where i < 2) select x, upper(x) from r order by i;
--: x text|upper text
--> éa|éA
--> éA|éA
select upper(x) from (select plain from t union select c from t) s (x);
--: upper text
--> éA
select upper(x) from (select plain from t intersect select c from t) s (x);
--: upper text
--> éA
select upper(x) from (values ('é'), ('è' collate "C")) v (x);
--: upper text
--> é
--> è
select upper((select c from t)), upper((array(select c from t))[1]), upper(unnest(list)) from t;
--: upper text|upper text|upper text
--> éA|éA|éA
select upper(max(c)), upper(string_agg(plain, ',' order by c)), max(upper(c)), upper(min(plain collate "C")) from t;
--: upper text|upper text|max text|upper text
--> éA|ÉA|éA|éA
select upper(c), upper(plain) from t group by rollup (c, plain) order by 1, 2;
--: upper text|upper text
--> éA|ÉA
--> éA|NULL
--> NULL|NULL
select upper(plain collate "C"), upper(plain) from t group by 1, 2;
--: upper text|upper text
--> éA|ÉA
select upper(first_value(c) over ()), upper(first_value(plain) over (order by c)) from t;
--: upper text|upper text
--> éA|ÉA
select upper(case when c = 'éa' then plain end), upper(case c when 'éa' then plain end), upper(coalesce(plain, c)), upper(greatest(plain, c)), upper(nullif(c, '')) from t;
--: upper text|upper text|upper text|upper text|upper text
--> ÉA|ÉA|éA|éA|éA
select upper(x) from (select plain from t) a (x) full join (select c from t) b (x) using (x);
--: upper text
--> éA
select upper((r).c), upper((r).plain) from (select t from t) s (r);
--: upper text|upper text
--> éA|ÉA
select upper((r).f1), upper((r).f2) from (select row(plain, c) from t) s (r);
--: upper text|upper text
--> ÉA|éA
select upper(key), upper(value) from jsonb_each_text('{"é": "é"}');
--: upper text|upper text
--> É|É
select id from t where exists (select from t u where upper(u.c) = 'éA' and upper(t.plain) = 'ÉA');
--: id int4
--> 1
create function shout(a text, b text) returns text language sql immutable as 'select upper(a)';
--= CREATE FUNCTION
select shout(plain, plain), shout(c, plain), shout(plain, c), lower(shout('É', c)) from t;
--: shout text|shout text|shout text|lower text
--> ÉA|éA|éA|É
prepare shouted as select upper($1 collate "C"), upper($2);
--= PREPARE
execute shouted('éa', upper('éa' collate "C"));
--: upper text|upper text
--> éA|ÉA

-- In stored objects.
update t set plain = upper(c) returning plain, upper(c), upper(plain);
--: plain text|upper text|upper text
--> éA|éA|ÉA
--= UPDATE 1
create view v as select c, plain collate "C" as x, plain from t;
--= CREATE VIEW
select upper(c), upper(x), upper(plain) from v;
--: upper text|upper text|upper text
--> éA|éA|ÉA
create or replace view v as select c, plain as x, plain from t;
--! 42P16 cannot change collation of view column "x" from "C" to "default"
create view bad as select c || p as x from t;
--! 42P22 could not determine which collation to use for view column "x"
create table bad as select c || p as x from t;
--! 42P22 no collation was derived for column "x" with collatable type text
create table copied as select * from v;
--= SELECT 1
create table alike (like t);
--= CREATE TABLE
select upper(c), upper(x), upper(plain) from copied;
--: upper text|upper text|upper text
--> éA|éA|ÉA
select attrelid::regclass::text, attname, attcollation from pg_attribute where attrelid in ('copied'::regclass, 'alike'::regclass, 'v'::regclass) and attnum > 0;
--: attrelid text|attname name|attcollation oid
--> v|c|950
--> v|x|950
--> v|plain|100
--> copied|c|950
--> copied|x|950
--> copied|plain|100
--> alike|id|0
--> alike|plain|100
--> alike|c|950
--> alike|p|951
--> alike|list|950
--> alike|n|950
select column_name::text, collation_schema::text, collation_name::text from information_schema.columns where table_name = 't';
--: column_name text|collation_schema text|collation_name text
--> id|NULL|NULL
--> plain|NULL|NULL
--> c|pg_catalog|C
--> list|pg_catalog|C
--> n|pg_catalog|C
--> p|pg_catalog|POSIX
alter table copied alter c type text, alter plain type text collate "C";
--= ALTER TABLE
select upper(c), upper(plain) from copied;
--: upper text|upper text
--> ÉA|éA
create table checked (a text check (a collate "C" ~ '^\w+$'), c text collate "C", g text generated always as (upper(c)) stored, d text default upper('éa' collate "C"));
--= CREATE TABLE
insert into checked (a) values ('é');
--! 23514 new row for relation "checked" violates check constraint "checked_a_check"
insert into checked (a, c) values ('a', 'éa') returning *;
--: a text|c text|g text|d text
--> a|éa|éA|éA
--= INSERT 0 1
select pg_get_constraintdef(oid) from pg_constraint where conrelid = 'checked'::regclass;
--: pg_get_constraintdef text
--> CHECK (((a COLLATE "C") ~ '^\\w+$'::text))
create type pair as (a text, c text collate "C");
--= CREATE TYPE
select upper((x).a), upper((x).c) from (select '(é,é)'::pair) s (x);
--: upper text|upper text
--> É|é
create table parted (c text collate "C") partition by list (c);
--= CREATE TABLE
create table part1 partition of parted default;
--= CREATE TABLE
create table part2 (c text);
--= CREATE TABLE
alter table parted attach partition part2 for values in ('a');
--! 42P21 child table "part2" has different collation for column "c"
insert into parted values ('éa');
--= INSERT 0 1
--@ restart
select upper(c) from part1;
--: upper text
--> éA
