--@@ details
create table t (a int, b text default 'x', c numeric);
--= CREATE TABLE
insert into t values (1, '10', 1.5), (2, '20', null), (2, '30', 3);
--= INSERT 0 3
alter table t add d int default 7 not null, add e serial, add f int generated always as (a + 1) stored;
--= ALTER TABLE
alter table t add g int not null;
--! 23502 column "g" of relation "t" contains null values
alter table t add a int;
--! 42701 column "a" of relation "t" already exists
alter table t add if not exists a int;
--= ALTER TABLE
select * from t order by e;
--: a int4|b text|c numeric|d int4|e int4|f int4
--> 1|10|1.5|7|1|2
--> 2|20|NULL|7|2|3
--> 2|30|3|7|3|3
alter table t alter b type int;
--! 42804 column "b" cannot be cast automatically to type integer
--! hint: You might need to specify "USING b::integer".
alter table t alter b type int using b::int;
--! 42804 default for column "b" cannot be cast automatically to type integer
alter table t alter b drop default, alter b type int using b::int + d, alter d type text using b || '!';
--= ALTER TABLE
alter table t alter a type bigint;
--! 0A000 cannot alter type of a column used by a generated column
--! detail: Column "a" is used by generated column "f".
alter table t alter c set not null;
--! 23502 column "c" of relation "t" contains null values
alter table t add primary key (a);
--! 23505 could not create unique index "t_pkey"
--! detail: Key (a)=(2) is duplicated.
alter table t add check (b > 20);
--! 23514 check constraint "t_b_check" of relation "t" is violated by some row
alter table t add constraint big check (b > 20) not valid;
--= ALTER TABLE
alter table t validate constraint big;
--! 23514 check constraint "big" of relation "t" is violated by some row
alter table t rename constraint big to large;
--= ALTER TABLE
insert into t (a, b) values (1, 1);
--! 23514 new row for relation "t" violates check constraint "large"
--! detail: Failing row contains (1, 1, null, 7, 4, 2).
alter table t drop constraint large, add primary key (e);
--= ALTER TABLE
alter table t drop constraint large;
--! 42704 constraint "large" of relation "t" does not exist
alter table t alter e drop not null;
--! 42P16 column "e" is in a primary key
alter table t alter e type int using 1;
--! 23505 could not create unique index "t_pkey"
--! detail: Key (e)=(1) is duplicated.
alter table t alter f set expression as (a * 10);
--= ALTER TABLE
--@ restart
select * from t order by e;
--: a int4|b int4|c numeric|d text|e int4|f int4
--> 1|17|1.5|10!|1|10
--> 2|27|NULL|20!|2|20
--> 2|37|3|30!|3|20
create table r (e int);
--= CREATE TABLE
insert into r values (1), (9), (null);
--= INSERT 0 3
alter table r add foreign key (e) references t;
--! 23503 insert or update on table "r" violates foreign key constraint "r_e_fkey"
--! detail: Key (e)=(9) is not present in table "t".
delete from r where e = 9;
--= DELETE 1
alter table r add foreign key (e) references t;
--= ALTER TABLE
alter table t drop constraint t_pkey;
--! 2BP01 cannot drop constraint t_pkey on table t because other objects depend on it
--! detail: constraint r_e_fkey on table r depends on index t_pkey
--! hint: Use DROP ... CASCADE to drop the dependent objects too.
alter table t alter e type text;
--! 42804 foreign key constraint "r_e_fkey" cannot be implemented
--! detail: Key columns "e" and "e" are of incompatible types: integer and text.
alter table t alter e type bigint;
--= ALTER TABLE
alter table t alter e type bigint using e + 10;
--! 23503 insert or update on table "r" violates foreign key constraint "r_e_fkey"
--! detail: Key (e)=(1) is not present in table "t".
create view v as select b, c from t;
--= CREATE VIEW
alter table t drop c;
--! 2BP01 cannot drop column c of table t because other objects depend on it
--! detail: view v depends on column c of table t
--! hint: Use DROP ... CASCADE to drop the dependent objects too.
alter table t alter c type int;
--! 0A000 cannot alter type of a column used by a view or rule
--! detail: rule _RETURN on view v depends on column "c"
alter table t drop a;
--! 2BP01 cannot drop column a of table t because other objects depend on it
--! detail: column f of table t depends on column a of table t
--! hint: Use DROP ... CASCADE to drop the dependent objects too.
alter table t drop a cascade;
--= ALTER TABLE
alter table t rename b to bee;
--= ALTER TABLE
alter table t rename to u;
--= ALTER TABLE
alter table u rename to r;
--! 42P07 relation "r" already exists
alter view v rename column c to sea;
--= ALTER VIEW
select * from v order by b;
--: b int4|sea numeric
--> 17|1.5
--> 27|NULL
--> 37|3
alter table v add x int;
--! 42809 ALTER action ADD COLUMN cannot be performed on relation "v"
--! detail: This operation is not supported for views.
alter view u rename to w;
--! 42809 "u" is not a view
alter table u drop c cascade;
--= ALTER TABLE
select * from v;
--! 42P01 relation "v" does not exist
--! position: 15
create schema o;
--= CREATE SCHEMA
alter table u set schema o;
--= ALTER TABLE
alter schema o rename to p;
--= ALTER SCHEMA
alter index p.t_pkey rename to u_pkey;
--= ALTER INDEX
insert into p.u (e) values (1);
--! 23505 duplicate key value violates unique constraint "u_pkey"
--! detail: Key (e)=(1) already exists.
select pg_get_serial_sequence('p.u', 'e');
--: pg_get_serial_sequence text
--> p.t_e_seq
alter table p.u drop e;
--! 2BP01 cannot drop column e of table p.u because other objects depend on it
--! detail: constraint r_e_fkey on table r depends on column e of table p.u
--! hint: Use DROP ... CASCADE to drop the dependent objects too.
alter table p.u drop e cascade;
--= ALTER TABLE
--@ restart
select * from p.u order by bee;
--: bee int4|d text
--> 17|10!
--> 27|20!
--> 37|30!
create table i (a int not null, b int);
--= CREATE TABLE
alter table i alter b add generated always as identity;
--! 55000 column "b" of relation "i" must be declared NOT NULL before identity can be added
alter table i alter a add generated by default as identity (start 5);
--= ALTER TABLE
alter table i alter a set generated always restart with 20, alter a type bigint;
--= ALTER TABLE
insert into i default values returning a;
--: a int8
--> 20
--= INSERT 0 1
alter table i alter a drop default;
--! 42601 column "a" of relation "i" is an identity column
--! hint: Use ALTER TABLE ... ALTER COLUMN ... DROP IDENTITY instead.
alter table i alter a drop identity;
--= ALTER TABLE
create unique index x on i (a);
--= CREATE INDEX
alter table i add constraint i_pk primary key using index x;
--= ALTER TABLE
insert into i values (20);
--! 23505 duplicate key value violates unique constraint "i_pk"
--! detail: Key (a)=(20) already exists.
begin;
--= BEGIN
alter table i alter a type text using a || 'x', add z int default 1;
--= ALTER TABLE
rollback;
--= ROLLBACK
select * from i;
--: a int8|b int4
--> 20|NULL
alter table if exists nothing add a int;
--= ALTER TABLE
alter table i owner to current_user;
--= ALTER TABLE
create materialized view m (n) as select a from i;
--= SELECT 1
create materialized view e as select * from m with no data;
--= CREATE MATERIALIZED VIEW
select * from e;
--! 55000 materialized view "e" has not been populated
--! hint: Use the REFRESH MATERIALIZED VIEW command.
insert into i values (21);
--= INSERT 0 1
select * from m;
--: n int8
--> 20
refresh materialized view m;
--= REFRESH MATERIALIZED VIEW
refresh materialized view e;
--= REFRESH MATERIALIZED VIEW
refresh materialized view concurrently m;
--! 55000 cannot refresh materialized view "public.m" concurrently
--! hint: Create a unique index with no WHERE clause on one or more columns of the materialized view.
--@ restart
select * from e order by 1;
--: n int8
--> 20
--> 21
delete from m;
--! 42809 cannot change materialized view "m"
drop table i;
--! 2BP01 cannot drop table i because other objects depend on it
--! detail: materialized view m depends on table i\nmaterialized view e depends on materialized view m
--! hint: Use DROP ... CASCADE to drop the dependent objects too.
drop view m;
--! 42809 "m" is not a view
--! hint: Use DROP MATERIALIZED VIEW to remove a materialized view.
drop materialized view m cascade;
--= DROP MATERIALIZED VIEW
create table big as select n, n::text as s from generate_series(1, 20000) n;
--= SELECT 20000
delete from big where n % 3 = 0;
--= DELETE 6666
alter table big add primary key (n), add flag bool default true, add id bigserial;
--= ALTER TABLE
update big set flag = false where n < 10;
--= UPDATE 6
alter table big alter s type numeric(10, 1) using s::numeric / 2, alter n type bigint, alter flag type int using flag::int;
--! 42804 default for column "flag" cannot be cast automatically to type integer
insert into big (n) values (1);
--! 23505 duplicate key value violates unique constraint "big_pkey"
--! detail: Key (n)=(1) already exists.
--@ restart
select count(*), sum(n), sum(s), sum(flag), max(id), count(*) filter (where id > n) from big;
--! 42883 function sum(text) does not exist
--! position: 26
--! hint: No function matches the given name and argument types. You might need to add explicit type casts.
begin;
--= BEGIN
insert into big (n) values (0);
--= INSERT 0 1
alter table big drop s, add s text default 'new', add unique (id);
--= ALTER TABLE
insert into big (n, s) values (-1, 'given');
--= INSERT 0 1
commit;
--= COMMIT
select n, s from big where n < 2 order by n;
--: n int4|s text
--> -1|given
--> 0|new
--> 1|new
create table tree (id int primary key, up int references tree);
--= CREATE TABLE
insert into tree values (1, null), (2, 1);
--= INSERT 0 2
alter table tree alter id type bigint, alter up type bigint;
--= ALTER TABLE
alter table tree drop id cascade;
--= ALTER TABLE
insert into tree values (7);
--= INSERT 0 1
create table small (a smallint default 1, d timestamp default now(), v varchar(5) default 'abc');
--= CREATE TABLE
insert into small (d) values ('2020-01-01');
--= INSERT 0 1
alter table small alter v type varchar(2);
--! 22001 value too long for type character varying(2)
alter table small alter d type date, alter v type text, alter a type numeric;
--= ALTER TABLE
insert into small (d) values ('2021-01-01');
--= INSERT 0 1
select * from small order by d;
--: a numeric|d date|v text
--> 1|2020-01-01|abc
--> 1|2021-01-01|abc
create table a_table_with_a_very_long_name_that_goes_on_for_a_while (and_a_column_whose_name_is_also_rather_long serial unique check (and_a_column_whose_name_is_also_rather_long > 0));
--= CREATE TABLE
insert into a_table_with_a_very_long_name_that_goes_on_for_a_while values (1), (1);
--! 23505 duplicate key value violates unique constraint "a_table_with_a_very_long_name_and_a_column_whose_name_is_al_key"
--! detail: Key (and_a_column_whose_name_is_also_rather_long)=(1) already exists.
insert into a_table_with_a_very_long_name_that_goes_on_for_a_while values (0);
--! 23514 new row for relation "a_table_with_a_very_long_name_that_goes_on_for_a_while" violates check constraint "a_table_with_a_very_long_nam_and_a_column_whose_name_is_a_check"
--! detail: Failing row contains (0).
drop schema p cascade;
--= DROP SCHEMA
