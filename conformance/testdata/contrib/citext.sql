create extension citext;
--= CREATE EXTENSION
create table users (email citext primary key, nick citext unique, tags citext[]);
--= CREATE TABLE
insert into users values ('Ann@Example.com', 'Émile', '{A,b}'), ('bob@example.com', 'zed', '{a,B}'), ('CY@example.com', 'Yan', null);
--= INSERT 0 3
insert into users values ('ANN@EXAMPLE.COM');
--! 23505 duplicate key value violates unique constraint "users_pkey"
insert into users values ('dee@example.com', 'éMILE');
--! 23505 duplicate key value violates unique constraint "users_nick_key"
insert into users values ('BOB@example.com', 'Zed') on conflict (email) do update set nick = excluded.nick;
--= INSERT 0 1
select email, nick from users where email = 'ann@example.COM';
--: email user-defined|nick user-defined
--> Ann@Example.com|Émile
select email from users where email = 'ann@example.COM'::text;
--: email user-defined
select email from users where email::text = 'ann@example.com';
--: email user-defined
select email from users where email in ('cy@EXAMPLE.com', 'BOB@example.com');
--: email user-defined
--> CY@example.com
--> bob@example.com
select email from users where email = any ('{cy@EXAMPLE.com}');
--: email user-defined
--> CY@example.com
select email from users where email between 'B' and 'd';
--: email user-defined
--> CY@example.com
--> bob@example.com
select email, nick from users order by email;
--: email user-defined|nick user-defined
--> Ann@Example.com|Émile
--> bob@example.com|Zed
--> CY@example.com|Yan
select min(email), max(email), min(nick), count(distinct tags) from users;
--: min user-defined|max user-defined|min user-defined|count int8
--> Ann@Example.com|CY@example.com|Yan|1
select email from users where tags @> '{B}' and 'a' = any (tags);
--: email user-defined
--> Ann@Example.com
--> bob@example.com
select email from users where email like 'ann@%' or email ~ '^cy' or email similar to 'BOB%';
--: email user-defined
--> Ann@Example.com
--> CY@example.com
--> bob@example.com
select email from users where email not like 'ANN%' and email !~ 'OB';
--: email user-defined
--> CY@example.com
select case nick when 'YAN' then 1 end, nullif(nick, 'zED'), nick is distinct from 'yan', greatest(nick, 'y') from users;
--: case int4|nullif user-defined|?column? bool|greatest user-defined
--> NULL|Émile|t|Émile
--> 1|Yan|f|Yan
--> NULL|NULL|t|Zed
select email || '!', length(email), upper(email), pg_typeof(email || email)::text, to_jsonb(nick) from users;
--: ?column? text|length int4|upper text|pg_typeof text|to_jsonb jsonb
--> Ann@Example.com!|15|ANN@EXAMPLE.COM|text|"Émile"
--> CY@example.com!|14|CY@EXAMPLE.COM|text|"Yan"
--> bob@example.com!|15|BOB@EXAMPLE.COM|text|"Zed"
select strpos('aBc'::citext, 'b'), replace('aBcb'::citext, 'b', '.'), split_part('aXbxc'::citext, 'x', 2),
  split_part('a'::citext, 'x', 2), translate('aBb'::citext, 'b', 'x'), regexp_replace('aBb'::citext, 'b', 'x', 'g'),
  regexp_match('aB'::citext, 'b', 'c'), regexp_split_to_array('aXb'::citext, 'x');
--: strpos int4|replace text|split_part text|split_part text|translate text|regexp_replace text|regexp_match _text|regexp_split_to_array _text
--> 2|a.c.|b|NULL|axx|axx|NULL|{a,b}
select true::citext, 'a '::char(3)::citext || '|', 1::citext, '12'::citext::int, '10.0.0.1'::inet::citext;
--: citext user-defined|?column? text|citext user-defined|int4 int4|citext user-defined
--> true|a\||1|12|10.0.0.1/32
create table logins (email citext references users, n int);
--= CREATE TABLE
insert into logins select (array['ann@example.com', 'ANN@example.com', 'Bob@Example.Com', 'cy@example.com'])[1 + n / 3000], n
  from generate_series(0, 11999) n;
--= INSERT 0 12000
insert into logins values ('nobody', 0);
--! 23503 insert or update on table "logins" violates foreign key constraint "logins_email_fkey"
delete from users where email = 'bob@example.com';
--! 23503 update or delete on table "users" violates foreign key constraint "logins_email_fkey" on table "logins"
vacuum logins;
--= VACUUM
--@ restart
-- Stored blocks hold one spelling each, which their bounds and dictionaries must not go by.
select count(*) from logins where email = 'aNN@example.com';
--: count int8
--> 6000
select count(*) from logins where email <> 'aNN@example.com';
--: count int8
--> 6000
select count(*) from logins where email > 'B' and email < 'C';
--: count int8
--> 3000
select count(*) from logins where email in ('BOB@EXAMPLE.COM', 'CY@EXAMPLE.COM');
--: count int8
--> 6000
select count(*) from logins where email like 'bob%';
--: count int8
--> 3000
select count(*) from logins where email::text = 'ANN@example.com';
--: count int8
--> 3000
select count(*) from logins where email::text < 'a';
--: count int8
--> 6000
select count(*) from logins where email::text like 'B%';
--: count int8
--> 3000
select lower(email), count(*) from logins group by email;
--: lower text|count int8
--> cy@example.com|3000
--> bob@example.com|3000
--> ann@example.com|6000
select count(distinct email), count(distinct email::text), lower(min(email)), lower(max(email)) from logins;
--: count int8|count int8|lower text|lower text
--> 3|4|ann@example.com|cy@example.com
select u.email, count(*) from users u join logins l using (email) group by 1;
--: email user-defined|count int8
--> bob@example.com|3000
--> Ann@Example.com|6000
--> CY@example.com|3000
select l.email::text, count(*) from users u join logins l on u.email = l.email where u.email = 'ann@example.com' group by 1;
--: email text|count int8
--> ANN@example.com|3000
--> ann@example.com|3000
select count(*) from users u join logins l on u.email::text = l.email::text;
--: count int8
--> 0
select count(*) from (select email from logins except select email from users) e;
--: count int8
--> 0
select distinct rank() over (order by email) from logins;
--: rank int8
--> 1
--> 9001
--> 6001
select lower(email) from logins order by email desc limit 1;
--: lower text
--> cy@example.com
create index on logins (email citext_pattern_ops);
--= CREATE INDEX
create unique index on logins (email citext_ops, n);
--= CREATE INDEX
select count(*) from logins where email = 'CY@example.com' and n < 9010;
--: count int8
--> 10
create table parts (k citext) partition by hash (k);
--= CREATE TABLE
create table parts0 partition of parts for values with (modulus 2, remainder 0);
--= CREATE TABLE
create table parts1 partition of parts for values with (modulus 2, remainder 1);
--= CREATE TABLE
insert into parts values ('a'), ('A'), ('B'), ('c'), ('D'), ('É');
--= INSERT 0 6
select tableoid::regclass::text, k from parts;
--: tableoid text|k user-defined
--> parts0|a
--> parts0|A
--> parts0|B
--> parts0|c
--> parts0|D
--> parts1|É
select k from parts where k = 'a';
--: k user-defined
--> a
--> A
create table listed (k citext) partition by list (k);
--= CREATE TABLE
create table listed_a partition of listed for values in ('a');
--= CREATE TABLE
insert into listed values ('A');
--= INSERT 0 1
select k from listed where k = 'a';
--: k user-defined
--> A
select k from listed where k::text = 'A';
--: k user-defined
--> A
create domain address as citext check (value ~ '^[a-z]+@');
--= CREATE DOMAIN
select 'A@b'::address = 'a@B', array['A@b'::address] = array['a@b'::address];
--: ?column? bool|?column? bool
--> t|t
create table plain (t text unique);
--= CREATE TABLE
insert into plain values ('a'), ('A');
--= INSERT 0 2
alter table plain alter t type citext;
--! 23505 could not create unique index "plain_t_key"
delete from plain where t = 'a';
--= DELETE 1
alter table plain alter t type citext;
--= ALTER TABLE
select t from plain where t = 'a';
--: t user-defined
--> A
--@ spec
alter type citext rename to other;
--! 0A000

create view anns as select email from users where email = 'ANN@example.com';
--= CREATE VIEW
alter table users add check (nick not in ('root', 'admin') and nick <> 'x');
--= ALTER TABLE
-- Without its schema in the path, = is that of text. What is stored keeps its meaning.
set search_path = '';
--= SET
select count(*) from public.users where email = 'ANN@example.com';
--: count int8
--> 0
select count(*) from public.users where email operator(public.=) 'ANN@example.com';
--: count int8
--> 1
select * from public.anns;
--: email user-defined
--> Ann@Example.com
insert into public.users values ('e', 'ROOT');
--! 23514 new row for relation "users" violates check constraint "users_nick_check"
select pg_get_constraintdef(oid) from pg_constraint where conrelid = 'public.users'::regclass and contype = 'c';
--: pg_get_constraintdef text
--> CHECK (((nick OPERATOR(public.<>) ALL (ARRAY['root'::public.citext, 'admin'::public.citext])) AND (nick OPERATOR(public.<>) 'x'::public.citext)))
