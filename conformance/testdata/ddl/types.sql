create type mood as enum ('sad', 'ok');
--= CREATE TYPE
create type pair as (n int, m mood);
--= CREATE TYPE
create table t (id int, m mood default 'ok', ms mood[], p pair, check (m <> 'sad' or id > 1));
--= CREATE TABLE
insert into t values (1, default, '{sad,ok}', (1, 'sad')), (2, 'sad', null, '(2,ok)');
--= INSERT 0 2
create view v as select id from t where m = 'ok'::mood;
--= CREATE VIEW
alter type mood add value 'meh' before 'ok';
--= ALTER TYPE
alter type mood add value 'ok';
--! 42710 enum label "ok" already exists
alter type mood add value if not exists 'ok';
--= ALTER TYPE
alter type mood add value 'x' after 'nothing';
--! 22023 "nothing" is not an existing enum label
alter type mood rename value 'ok' to 'fine';
--= ALTER TYPE
alter type mood rename to feeling;
--= ALTER TYPE
insert into t (id) values (3);
--= INSERT 0 1
insert into t values (4, 'meh');
--= INSERT 0 1
insert into t values (5, 'ok');
--! 22P02 invalid input value for enum feeling: "ok"
--@ restart
select id, m::text, ms::text, p::text, (p).m::text from t order by t.m, id;
--: id int4|m text|ms text|p text|m text
--> 2|sad|NULL|(2,fine)|fine
--> 4|meh|NULL|NULL|NULL
--> 1|fine|{sad,fine}|(1,sad)|sad
--> 3|fine|NULL|NULL|NULL
select * from v order by 1;
--: id int4
--> 1
--> 3
select enum_range(null::feeling)::text, max(m)::text from t;
--: enum_range text|max text
--> {sad,meh,fine}|fine
create table feeling (a int);
--! 42710 type "feeling" already exists
create type t as enum ();
--! 42710 type "t" already exists
create type t as (a int);
--! 42710 type "t" already exists
create table holder (r t);
--= CREATE TABLE
insert into holder select t from t where id = 1;
--= INSERT 0 1
select (r).id, ((r).p).n, r::text from holder;
--: id int4|n int4|r text
--> 1|1|(1,fine,"{sad,fine}","(1,sad)")
select (row(1, 'meh')::pair)::text, ('(1,sad)'::pair = (1, 'sad')::pair);
--: row text|?column? bool
--> (1,meh)|t
select row(1)::pair;
--! 42846 cannot cast type record to pair
alter table t rename id to k;
--= ALTER TABLE
select (r).k from holder;
--: k int4
--> 1
alter table t alter k type bigint;
--! 0A000 cannot alter type of a column used by a view or rule
alter type pair add attribute again pair;
--! 42P16 composite type pair cannot be made a member of itself
--@ details
drop table t;
--! 2BP01 cannot drop table t because other objects depend on it
--! detail: column r of table holder depends on type t\nview v depends on table t
--! hint: Use DROP ... CASCADE to drop the dependent objects too.
--@ details
drop type pair;
--! 2BP01 cannot drop type pair because other objects depend on it
--! detail: column p of table t depends on type pair
--! hint: Use DROP ... CASCADE to drop the dependent objects too.
--@ details
drop type t;
--! 2BP01 cannot drop type t because table t requires it
--! hint: You can drop table t instead.
drop table holder;
--= DROP TABLE
drop type pair cascade;
--= DROP TYPE
drop type feeling cascade;
--= DROP TYPE
select * from t order by 1;
--: k int4
--> 1
--> 2
--> 3
--> 4
drop type feeling;
--! 42704 type "feeling" does not exist
create type size as enum ('s', 'm', 'l');
--= CREATE TYPE
create type box2 as (size size, sizes size[], note text);
--= CREATE TYPE
create table stock (size size primary key, b box2, bs box2[]);
--= CREATE TABLE
copy stock from stdin;
l	(s,"{m,l}",x)	{"(m,,y)"}
s	\N	\N
\.
--= COPY 2
create table orders (size size references stock);
--= CREATE TABLE
insert into orders values ('m');
--! 23503 insert or update on table "orders" violates foreign key constraint "orders_size_fkey"
insert into orders values ('l');
--= INSERT 0 1
alter type size add value 'xs' before 's';
--= ALTER TYPE
update stock set b = ('xs', null, 'z') where size = 's';
--= UPDATE 1
--@ restart
select size::text, b::text, bs::text, to_json(b)::text from stock where size >= 's' order by stock.size;
--: size text|b text|bs text|to_json text
--> s|(xs,,z)|NULL|{"size":"xs","sizes":null,"note":"z"}
--> l|(s,"{m,l}",x)|{"(m,,y)"}|{"size":"s","sizes":["m","l"],"note":"x"}
select (u).note from stock, unnest(bs) u;
--: note text
--> y
select (b).note, count(*) from stock group by b order by 1;
--: note text|count int8
--> x|1
--> z|1
select o.size::text from orders o join stock using (size);
--: size text
--> l
select size, b from stock order by 1;
--: size user-defined|b user-defined
--> s|(xs,,z)
--> l|(s,"{m,l}",x)
