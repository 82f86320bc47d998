-- citext beside the other string types, where one side's case counts and the other's does not.
create extension citext;
--= CREATE EXTENSION
create table exact (t text primary key);
--= CREATE TABLE
create table loose (c citext primary key);
--= CREATE TABLE
insert into exact values ('a'), ('A'), ('b');
--= INSERT 0 3
insert into loose values ('A'), ('B');
--= INSERT 0 2
--@ spec
create table to_exact (c citext references exact);
--! 0A000

create table to_loose (t text references loose);
--! 42804 foreign key constraint "to_loose_t_fkey" cannot be implemented
select t, c from exact join loose on t = c;
--: t text|c user-defined
--> A|A
select t, c from exact join loose on t::citext = c;
--: t text|c user-defined
--> a|A
--> b|B
--> A|A
select t from exact where t in (select c from loose);
--: t text
--> A
select c from loose where c in (select t::citext from exact);
--: c user-defined
--> A
--> B
select t from exact, loose where t::citext = c and c = 'a';
--: t text
--> a
--> A
select t from exact, loose where t = c and c = 'a';
--: t text
--> A
select t from exact where t::citext = 'a';
--: t text
--> a
--> A
select t from exact where t::citext > 'A';
--: t text
--> b
select c from loose where c operator(pg_catalog.=) 'a';
--: c user-defined
select c from loose where c::varchar = 'a' or c = 'b'::varchar or c::char(1) = 'b';
--: c user-defined
select pg_typeof(x)::text, count(*) from (select c from loose union select t from exact) u(x) group by 1;
--: pg_typeof text|count int8
--> text|4
select count(*) from (select t::citext from exact group by 1) g;
--: count int8
--> 2
select count(distinct t::citext), count(distinct (t::citext, 1)), count(distinct array[t::citext]) from exact;
--: count int8|count int8|count int8
--> 2|2|2
select t from exact order by t::citext, t;
--: t text
--> A
--> a
--> b
select c::text from (values ('a'::citext), ('B'), ('c')) v(c) order by c::text;
--: c text
--> B
--> a
--> c
select c from (values ('a'::citext), ('B'), ('c')) v(c) order by c using ~>~;
--: c user-defined
--> c
--> B
--> a
select c::text from (values ('a'::citext), ('A')) v(c) where c = 'a';
--: c text
--> a
--> A
select c::text, count(*) over (partition by c) from (values ('a'::citext), ('A')) v(c);
--: c text|count int8
--> a|2
--> A|2
select a::text, b::text from (values ('a'::citext)) l(a) join (values ('A'::citext)) r(b) on a = b;
--: a text|b text
--> a|A
select c, (select c::text || count(*) from loose l where l.c = v.c) from (values ('a'::citext), ('A')) v(c);
--! 42803 column "l.c" must appear in the GROUP BY clause or be used in an aggregate function
select array_position('{a,B}'::citext[], 'b'), array_remove('{a,A,b}'::citext[], 'a'), (1, 'a'::citext) = (1, 'A'::citext);
--: array_position int4|array_remove user-defined|?column? bool
--> 2|{b}|t
update loose set c = 'a' where c = 'A' returning c;
--: c user-defined
--> a
--= UPDATE 1
select c from loose;
--: c user-defined
--> B
--> a
merge into loose using (values ('b'::citext), ('z')) s(k) on c = k when matched then delete when not matched then insert values (k);
--= MERGE 2
select c from loose;
--: c user-defined
--> a
--> z
--@ params A
select c from loose where c = $1;
--$ user-defined
--: c user-defined
--> a
select string_agg(c, ','), concat(min(c), 1), format('%I', max(c)) from loose where c < 'B';
--: string_agg text|concat text|format text
--> a|a1|a
select 'É'::citext = 'é', 'a'::citext collate "C" = 'A', 'İ'::citext = 'i', 'a '::citext = 'a';
--: ?column? bool|?column? bool|?column? bool|?column? bool
--> t|t|t|f

create table bookings (who citext, exclude (who with =));
--= CREATE TABLE
insert into bookings values ('Ann');
--= INSERT 0 1
insert into bookings values ('ANN');
--! 23P01 conflicting key value violates exclusion constraint "bookings_who_excl"
create table late (c citext unique deferrable initially deferred);
--= CREATE TABLE
insert into late values ('a'), ('A');
--! 23505 duplicate key value violates unique constraint "late_c_key"
