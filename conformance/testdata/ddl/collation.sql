create collation en (locale = 'en_US.UTF-8');
--= CREATE COLLATION
create collation german (provider = icu, locale = 'de_DE');
--= CREATE COLLATION
create collation bytes from "C";
--= CREATE COLLATION
create collation letters (provider = builtin, locale = 'C.UTF-8');
--= CREATE COLLATION
create collation mixed (lc_collate = 'en_US.UTF-8', lc_ctype = 'C');
--= CREATE COLLATION
create collation shifted (provider = icu, locale = 'und-u-ka-shifted');
--= CREATE COLLATION
select collname, collprovider, collisdeterministic, collencoding, collcollate, collctype, colllocale, pg_collation_is_visible(oid) from pg_collation where collnamespace = 'public'::regnamespace or collname in ('default', 'C', 'POSIX', 'ucs_basic', 'pg_c_utf8', 'unicode', 'de-x-icu') order by collname;
--: collname name|collprovider char|collisdeterministic bool|collencoding int4|collcollate text|collctype text|colllocale text|pg_collation_is_visible bool
--> C|c|t|-1|C|C|NULL|t
--> POSIX|c|t|-1|POSIX|POSIX|NULL|t
--> bytes|c|t|-1|C|C|NULL|t
--> de-x-icu|i|t|-1|NULL|NULL|de|t
--> default|d|t|-1|NULL|NULL|NULL|t
--> en|c|t|6|en_US.UTF-8|en_US.UTF-8|NULL|t
--> german|i|t|-1|NULL|NULL|de-DE|t
--> letters|b|t|6|NULL|NULL|C.UTF-8|t
--> mixed|c|t|6|en_US.UTF-8|C|NULL|t
--> pg_c_utf8|b|t|6|NULL|NULL|C.UTF-8|t
--> shifted|i|t|-1|NULL|NULL|und-u-ka-shifted|t
--> ucs_basic|b|t|6|NULL|NULL|C|t
--> unicode|i|t|-1|NULL|NULL|und|t
select 'a' < 'B' collate bytes, 'a' < 'B' collate mixed, upper('é' collate mixed), upper('é' collate en), 'a c' < 'ab' collate german, 'a c' < 'ab' collate shifted;
--: ?column? bool|?column? bool|upper text|upper text|?column? bool|?column? bool
--> f|t|é|É|t|f
select 'ä' < 'z' collate "de-x-icu", 'ä' < 'z' collate "sv-x-icu", 'я' < 'a' collate "ru-x-icu", 'я' < 'a' collate "unicode";
--: ?column? bool|?column? bool|?column? bool|?column? bool
--> t|f|t|f
select upper('ßŉﬁiǆ' collate "unicode"), lower('İΣΑΣ I' collate "unicode"), initcap('ǆa o''neil a_b 1st ßa ΑΣ' collate "unicode"), upper('i' collate "tr-x-icu"), upper('ßi' collate en);
--: upper text|lower text|initcap text|upper text|upper text
--> SSʼNFIIǄ|i̇σας i|ǅa O'neil A_b 1st Ssa Ας|İ|ßI
select 'I' ilike 'ı' collate "tr-x-icu", 'I' ilike 'ı' collate "unicode", 'É' ~* 'é' collate "unicode";
--: ?column? bool|?column? bool|?column? bool
--> t|f|t
select c, c ~ '[[:alpha:]]', c ~ '\d', c ~ '[[:punct:]]', c ~ '\s', c ~ '\w' from unnest(array['٣', '$', 'é', U&'\00a0', '«', '_'] collate "unicode") c order by c;
--: c text|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool
-->  |f|f|f|t|f
--> _|f|f|t|f|t
--> «|f|f|t|f|f
--> $|f|f|f|f|f
--> ٣|f|t|f|f|t
--> é|t|f|f|f|t
create collation en (locale = 'en_US.UTF-8');
--! 42710 collation "en" for encoding "UTF8" already exists
create collation german (provider = icu, locale = 'de');
--! 42710 collation "german" already exists
create collation if not exists german (provider = icu, locale = 'de');
--= CREATE COLLATION
create collation a (locale = 'xx_YY.UTF-8');
--! 22023 could not create locale "xx_YY.UTF-8": No such file or directory
create collation a (provider = icu);
--! 42P17 parameter "locale" must be specified
create collation a (provider = other);
--! 42P17 unrecognized collation provider: other
create collation a (lc_collate = 'C');
--! 42P17 parameter "lc_ctype" must be specified
create collation a (lc_ctype = 'C');
--! 42P17 parameter "lc_collate" must be specified
create collation a (locale = 'C', lc_ctype = 'C');
--! 42601 conflicting or redundant options
create collation a (locale = 'C', other = 'C');
--! 42601 collation attribute "other" not recognized
create collation a (locale = 'C', deterministic = false);
--! 0A000 nondeterministic collations not supported with this provider
create collation a (locale = 'C', rules = '&a < b');
--! 42P17 ICU rules cannot be specified unless locale provider is ICU
create collation a from "default";
--! 42P17 collation "default" cannot be copied
create collation a from absent;
--! 42704 collation "absent" for encoding "UTF8" does not exist
create collation nowhere.a from "C";
--! 3F000 schema "nowhere" does not exist
select 'a' collate absent;
--! 42704 collation "absent" for encoding "UTF8" does not exist
create database nowhere template template0 locale 'xx_YY.UTF-8';
--! 42809 invalid LC_COLLATE locale name: "xx_YY.UTF-8"
create database nowhere template template0 locale_provider icu;
--! 22023 LOCALE or ICU_LOCALE must be specified
create database nowhere template template0 icu_locale 'en';
--! 42P17 ICU locale cannot be specified unless locale provider is ICU
create database nowhere template template0 locale_provider other;
--! 42P17 unrecognized locale provider: other
--@ spec
create collation a (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
--! 0A000
--@ spec
create collation a (provider = icu, locale = 'en-u-kn');
--! 0A000
--@ spec
select 'a' collate "da-x-icu";
--! 0A000
--@ spec
create type words as range (subtype = text, collation = en);
--! 0A000
create table t (a text collate german, b text);
--= CREATE TABLE
create view v as select b collate german < 'x' as early from t;
--= CREATE VIEW
create index t_b on t (b collate german);
--= CREATE INDEX
create domain d as text collate german;
--= CREATE DOMAIN
--@ details
drop collation german;
--! 2BP01 cannot drop collation german because other objects depend on it
--! detail: column a of table t depends on collation german\nview v depends on collation german\nindex t_b depends on collation german\ntype d depends on collation german
--! hint: Use DROP ... CASCADE to drop the dependent objects too.
create schema other;
--= CREATE SCHEMA
alter collation german rename to deutsch;
--= ALTER COLLATION
alter collation deutsch set schema other;
--= ALTER COLLATION
alter collation other.deutsch refresh version;
--= ALTER COLLATION
comment on collation other.deutsch is 'As in a dictionary';
--= COMMENT
insert into t values ('a', 'Z');
--= INSERT 0 1
--@ restart
select early, collation for (a), pg_get_indexdef('t_b'::regclass), pg_get_viewdef('v') ~* 'COLLATE other.deutsch' from v, t;
--: early bool|pg_collation_for text|pg_get_indexdef text|?column? bool
--> f|other.deutsch|CREATE INDEX t_b ON public.t USING btree (b COLLATE other.deutsch)|t
select obj_description(oid, 'pg_collation'), pg_collation_is_visible(oid), pg_describe_object(tableoid, oid, 0) from pg_collation where collname = 'deutsch';
--: obj_description text|pg_collation_is_visible bool|pg_describe_object text
--> As in a dictionary|f|collation other.deutsch
select collation_schema, collation_name from information_schema.columns where table_name = 't' order by column_name;
--: collation_schema name|collation_name name
--> other|deutsch
--> NULL|NULL
select collname from pg_type t join pg_collation c on c.oid = typcollation where typname = 'd';
--: collname name
--> deutsch
drop collation other.deutsch cascade;
--= DROP COLLATION
select * from t;
--: b text
--> Z
drop collation absent;
--! 42704 collation "absent" for encoding "UTF8" does not exist
drop collation if exists absent, bytes;
--= DROP COLLATION
drop collation "C";
--! 2BP01 cannot drop collation "C" because it is required by the database system
