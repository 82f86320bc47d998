-- The elements are made in an order of their own, and find each other by their bare names.
create schema shop
    create view cheap as select name from items where price < 10
    create index on items (price)
    create table items (id int primary key default nextval('ids'), name text, price numeric)
    create table shop.orders (item int references items)
    create sequence ids start 5
    grant select on items to public;
--= CREATE SCHEMA
insert into shop.items (name, price) values ('pen', 2), ('desk', 90) returning id;
--: id int4
--> 5
--> 6
--= INSERT 0 2
select * from shop.cheap;
--: name text
--> pen
select relname, relkind from pg_class where relnamespace = 'shop'::regnamespace;
--: relname name|relkind char
--> ids|S
--> items_pkey|i
--> orders|r
--> cheap|v
--> items_price_idx|i
--> items|r
select * from items;
--! 42P01 relation "items" does not exist
create schema other create table shop.t (a int);
--! 42P15 CREATE specifies a schema (shop) different from the one being created (other)
create schema other create temp table t (a int);
--! 42P16 cannot create temporary relation in non-temporary schema
create schema other create table t (a int) create table t (b int);
--! 42P07 relation "t" already exists
create schema if not exists other create table t (a int);
--! 0A000 CREATE SCHEMA IF NOT EXISTS cannot include schema elements
select count(*) from pg_namespace where nspname = 'other';
--: count int8
--> 0
--@ spec
create schema other create table t (a int) unique key (a);
--! 42601

-- ALTER FUNCTION, and %TYPE.
create function doubled(p shop.items.price%type) returns shop.items.price%type language sql as 'select coalesce(p, 0) * 2';
--= CREATE FUNCTION
select doubled(null), doubled(1.5);
--: doubled numeric|doubled numeric
--> 0|3.0
alter function doubled strict immutable cost 5;
--= ALTER FUNCTION
select doubled(null), provolatile, proisstrict from pg_proc where proname = 'doubled';
--: doubled numeric|provolatile char|proisstrict bool
--> NULL|i|t
alter routine doubled(numeric) called on null input;
--= ALTER ROUTINE
select doubled(null);
--: doubled numeric
--> 0
alter function doubled stable volatile;
--! 42601 conflicting or redundant options
alter function nope stable;
--! 42883 could not find a function named "nope"
create function bad(p shop.items.nope%type) returns int language sql as 'select 1';
--! 42703 column "nope" of relation "items" does not exist
