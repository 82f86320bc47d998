-- Functions that are run, in defaults, checks, generated columns, indexes and domains.
create table counters (n int);
--= CREATE TABLE
insert into counters values (0);
--= INSERT 0 1
create function next_code() returns text language plpgsql as $$
  declare code int; begin update counters set n = n + 1 returning n into code; return 'c' || code; end $$;
--= CREATE FUNCTION
create function is_json(t text) returns bool language plpgsql immutable as $$
  begin perform t::json; return true; exception when others then return false; end $$;
--= CREATE FUNCTION
create function slug(t text) returns text language plpgsql immutable strict as $$ begin return lower(replace(t, ' ', '-')); end $$;
--= CREATE FUNCTION
create function is_known(k int) returns bool language sql stable as 'select exists (select from counters where n >= k)';
--= CREATE FUNCTION
create function whim(t text) returns text language plpgsql as $$ begin return t; end $$;
--= CREATE FUNCTION
create domain document as text check (is_json(value));
--= CREATE DOMAIN
create table pages (
  code text default next_code(), title text, body text check (is_json(body)), extra document,
  path text generated always as (slug(title)) stored, level int check (is_known(level)));
--= CREATE TABLE
create unique index on pages (slug(title));
--= CREATE INDEX
create index on pages (title) where is_json(body);
--= CREATE INDEX
insert into pages (title, body, level) values ('A b', '1', 0), ('C d', '{}', 1);
--! 23514 new row for relation "pages" violates check constraint "pages_level_check"
insert into pages (title, body, level) values ('a B', '1', 0);
--= INSERT 0 1
insert into pages (title, body, level) values ('E', '{', 0);
--! 23514 new row for relation "pages" violates check constraint "pages_body_check"
insert into pages (title, extra, level) values ('E', '{', 0);
--! 23514 value for domain document violates check constraint "document_check"
insert into pages (title, level) values ('E', 100);
--! 23514 new row for relation "pages" violates check constraint "pages_level_check"
copy pages (title, level) from stdin;
F g	1
\.
--= COPY 1
update pages set title = title || ' z' where code = 'c1';
--= UPDATE 1
insert into pages (title, level) values ('c D', 0) on conflict (slug(title)) do update set body = '2';
--= INSERT 0 1
select * from pages order by code;
--: code text|title text|body text|extra text|path text|level int4
--> c1|a B z|1|NULL|a-b-z|0
--> c2|F g|NULL|NULL|f-g|1
--> c3|c D|NULL|NULL|c-d|0
select code from pages where slug(title) = 'c-d';
--: code text
--> c3
alter table pages add other text default next_code(), add check (slug(title) <> ''::text);
--= ALTER TABLE
alter table pages add check (slug(title) = '');
--! 23514 check constraint "pages_title_check1" of relation "pages" is violated by some row
alter table pages add fixed text default slug('X y'::text);
--= ALTER TABLE
alter table pages alter title type varchar(20) using slug(title);
--! 0A000 cannot alter type of a column used by a generated column
select count(distinct other), min(fixed) from pages;
--: count int8|min text
--> 3|x-y
create index on pages (whim(title));
--! 42P17 functions in index expression must be marked IMMUTABLE
create index on pages (slug(title || now()));
--! 42P17 functions in index expression must be marked IMMUTABLE
create table bad (a text generated always as (whim('a')) stored);
--! 42P17 generation expression is not immutable
create table parts (t text) partition by list (slug(t));
--= CREATE TABLE
create table parts_a partition of parts for values in (slug('A'));
--= CREATE TABLE
insert into parts values ('A');
--= INSERT 0 1
insert into parts values ('B');
--! 23514 no partition of relation "parts" found for row
select pg_get_expr(adbin, adrelid) from pg_attrdef where adrelid = 'pages'::regclass order by adnum;
--: pg_get_expr text
--> next_code()
--> slug(title)
--> next_code()
--> slug('X y'::text)
select pg_get_constraintdef(oid) from pg_constraint where conrelid = 'pages'::regclass order by conname;
--: pg_get_constraintdef text
--> CHECK (is_json(body))
--> CHECK (is_known(level))
--> CHECK ((slug(title) <> ''::text))
select indexdef from pg_indexes where tablename = 'pages' order by 1;
--: indexdef text
--> CREATE INDEX pages_title_idx ON public.pages USING btree (title) WHERE is_json(body)
--> CREATE UNIQUE INDEX pages_slug_idx ON public.pages USING btree (slug(title))
--@ any-message
drop function slug;
--! 2BP01
create table many (t text check (is_json(t)));
--= CREATE TABLE
insert into many select g::text from generate_series(1, 20000) g;
--= INSERT 0 20000
select count(*) from many;
--: count int8
--> 20000
--@ restart
insert into pages (title, level) values ('A B Z', 0);
--! 23505 duplicate key value violates unique constraint "pages_slug_idx"
-- A body in SQL may have any statement.
create function prepares(n int) returns bigint language sql as $$
  create temp table if not exists made as select n; set local work_mem = '2MB'; analyze counters; select count(*) from counters $$;
--= CREATE FUNCTION
select prepares(4);
--: prepares int8
--> 1
select * from made;
--: n int4
--> 4
create function ends_badly() returns int language sql as 'create table t ()';
--! 42P13 return type mismatch in function declared to return integer
create function claims_stable() returns void language sql stable as 'create table t ()';
--= CREATE FUNCTION
select claims_stable();
--! 0A000 CREATE TABLE is not allowed in a non-volatile function
create function lists() returns setof int[] language sql as 'values (array[1]), (array[2, 3])';
--= CREATE FUNCTION
select * from lists();
--: lists _int4
--> {1}
--> {2,3}
-- A check's function may write, but not while its own table is being rewritten beneath it.
create table seen (n int);
--= CREATE TABLE
create function noted(n int) returns bool language plpgsql as $$ begin insert into seen values (n); return true; end $$;
--= CREATE FUNCTION
create table watched (n int check (noted(n)));
--= CREATE TABLE
insert into watched values (1), (2);
--= INSERT 0 2
update watched set n = n + 10;
--= UPDATE 2
select * from seen order by 1;
--: n int4
--> 1
--> 2
--> 11
--> 12
create or replace function noted(n int) returns bool language plpgsql as $$ begin truncate watched; return true; end $$;
--= CREATE FUNCTION
insert into watched values (3);
--! 55006 cannot TRUNCATE "watched" because it is being used by active queries in this session
create or replace function noted(n int) returns bool language plpgsql as $$ begin delete from watched; return true; end $$;
--= CREATE FUNCTION
--@ spec
update watched set n = 0;
--! 0A000
