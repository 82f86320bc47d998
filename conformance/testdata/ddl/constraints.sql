--@@ details
create table p (id serial primary key, code text unique, a int check (a > 0), b int, check (a < b), unique nulls not distinct (a, b));
--= CREATE TABLE
create table c (id int generated always as identity (start 10 increment 5), p int references p on delete cascade, twice int generated always as (p * 2) stored);
--= CREATE TABLE
insert into p (code, a, b) values ('x', 1, 2), ('y', 2, 3);
--= INSERT 0 2
insert into c (p) values (1), (2) returning *;
--: id int4|p int4|twice int4
--> 10|1|2
--> 15|2|4
--= INSERT 0 2
--@ restart
insert into p (code) values ('x');
--! 23505 duplicate key value violates unique constraint "p_code_key"
--! detail: Key (code)=(x) already exists.
insert into p (a) values (0);
--! 23514 new row for relation "p" violates check constraint "p_a_check"
--! detail: Failing row contains (4, null, 0, null).
insert into p (a, b) values (3, 2);
--! 23514 new row for relation "p" violates check constraint "p_check"
--! detail: Failing row contains (5, null, 3, 2).
insert into p (a, b) values (1, 2);
--! 23505 duplicate key value violates unique constraint "p_a_b_key"
--! detail: Key (a, b)=(1, 2) already exists.
insert into c (p) values (9);
--! 23503 insert or update on table "c" violates foreign key constraint "c_p_fkey"
--! detail: Key (p)=(9) is not present in table "p".
create table bad (a int primary key, b int primary key);
--! 42P16 multiple primary keys for table "bad" are not allowed
--! position: 44
create table bad (a int, unique (b));
--! 42703 column "b" named in key does not exist
--! position: 26
create table bad (a int, primary key (a, a));
--! 42701 column "a" appears twice in primary key constraint
--! position: 26
create table bad (a serial default 1);
--! 42601 multiple default values specified for column "a" of table "bad"
create table bad (a text generated always as identity);
--! 22023 identity column type must be smallint, integer, or bigint
create table bad (a int generated always as identity null);
--! 42601 conflicting NULL/NOT NULL declarations for column "a" of table "bad"
--! position: 54
create table bad (a int generated always as (1) stored default 2);
--! 42601 both default and generation expression specified for column "a" of table "bad"
--! position: 56
create table bad (a int references p (a));
--! 42830 there is no unique constraint matching given keys for referenced table "p"
create table bad (a text references p);
--! 42804 foreign key constraint "bad_a_fkey" cannot be implemented
--! detail: Key columns "a" and "id" are of incompatible types: text and integer.
create table bad (a int references c);
--! 42704 there is no primary key for referenced table "c"
create table bad (a int, b int, foreign key (a, b) references p);
--! 42830 number of referencing and referenced columns for foreign key disagree
create table bad (a int constraint k check (a > 0), constraint k check (a < 9));
--! 42710 check constraint "k" already exists
create table bad (a json unique);
--! 42704 data type json has no default operator class for access method "btree"
--! hint: You must specify an operator class for the index or define a default operator class for the data type.
create table bad (a int constraint p unique);
--! 42P07 relation "p" already exists
drop table p;
--! 2BP01 cannot drop table p because other objects depend on it
--! detail: constraint c_p_fkey on table c depends on table p
--! hint: Use DROP ... CASCADE to drop the dependent objects too.
drop index p_pkey;
--! 2BP01 cannot drop index p_pkey because constraint p_pkey on table p requires it
--! hint: You can drop constraint p_pkey on table p instead.
drop sequence p_id_seq;
--! 2BP01 cannot drop sequence p_id_seq because other objects depend on it
--! detail: default value for column id of table p depends on sequence p_id_seq
--! hint: Use DROP ... CASCADE to drop the dependent objects too.
drop sequence c_id_seq;
--! 2BP01 cannot drop sequence c_id_seq because column id of table c requires it
--! hint: You can drop column id of table c instead.
drop table p_pkey;
--! 42809 "p_pkey" is not a table
--! hint: Use DROP INDEX to remove an index.
truncate p;
--! 0A000 cannot truncate a table referenced in a foreign key constraint
--! detail: Table "c" references "p".
--! hint: Truncate table "c" at the same time, or use TRUNCATE ... CASCADE.
truncate p restart identity cascade;
--= TRUNCATE TABLE
insert into p (code) values ('z') returning id;
--: id int4
--> 1
--= INSERT 0 1
create table l (like p including all, extra int);
--= CREATE TABLE
insert into l (a) values (0);
--! 23514 new row for relation "l" violates check constraint "p_a_check"
--! detail: Failing row contains (2, null, 0, null, null).
insert into l (code) values ('q'), ('q');
--! 23505 duplicate key value violates unique constraint "l_code_key"
--! detail: Key (code)=(q) already exists.
create index on p (a, lower(code)) where b > 0;
--= CREATE INDEX
create index on p (nothing);
--! 42703 column "nothing" does not exist
create index on p ((random()));
--! 42P17 functions in index expression must be marked IMMUTABLE
select 'p_a_lower_idx'::regclass, 'l_a_b_key'::regclass::text, pg_get_serial_sequence('c', 'id');
--: regclass 2205|text text|pg_get_serial_sequence text
--> p_a_lower_idx|l_a_b_key|public.c_id_seq
insert into p (code, a) values ('w', 5);
--= INSERT 0 1
create unique index u on p (b) nulls not distinct;
--! 23505 could not create unique index "u"
--! detail: Key (b)=(null) is duplicated.
create unique index u on p (a);
--= CREATE INDEX
create index if not exists u on p (a);
--= CREATE INDEX
insert into p (a, b) values (5, 9);
--! 23505 duplicate key value violates unique constraint "u"
--! detail: Key (a)=(5) already exists.
drop index u;
--= DROP INDEX
insert into p (a, b) values (5, 9);
--= INSERT 0 1
drop table p cascade;
--= DROP TABLE
insert into c (p) values (9) returning p;
--: p int4
--> 9
--= INSERT 0 1
--@ spec
create table profile (k int, v text) with (unique_key = 'k');
--= CREATE TABLE
--@ spec
insert into profile values (1, 'old'), (1, 'new');
--= INSERT 0 2
--@ spec
select v from profile;
--> new
