-- Unique indexes on expressions, and with WHERE.
create table users (id int primary key, email varchar(40), team int, deleted bool default false, hits int default 0);
--= CREATE TABLE
insert into users (id, email, team) values (1, 'Ann@x', 1), (2, 'ann@x', 1), (3, null, 2), (4, null, 2);
--= INSERT 0 4
--@ details
create unique index on users (lower(email));
--! 23505 could not create unique index "users_lower_idx"
--! detail: Key (lower(email::text))=(ann@x) is duplicated.
update users set email = 'Bob@x' where id = 2;
--= UPDATE 1
alter table users add later text default 'old';
--= ALTER TABLE
create unique index users_email on users (lower(email));
--= CREATE INDEX
select * from users order by id;
--: id int4|email varchar|team int4|deleted bool|hits int4|later text
--> 1|Ann@x|1|f|0|old
--> 2|Bob@x|1|f|0|old
--> 3|NULL|2|f|0|old
--> 4|NULL|2|f|0|old
--@ details
insert into users (id, email) values (5, 'ANN@X');
--! 23505 duplicate key value violates unique constraint "users_email"
--! detail: Key (lower(email::text))=(ann@x) already exists.
insert into users (id, email) values (5, 'c@x'), (6, 'C@x');
--! 23505 duplicate key value violates unique constraint "users_email"
update users set email = 'BOB@x' where id = 1;
--! 23505 duplicate key value violates unique constraint "users_email"
update users set email = upper(email) returning email;
--: email varchar
--> ANN@X
--> NULL
--> NULL
--> BOB@X
--= UPDATE 4
copy users (id, email) from stdin;
5	bob@X
\.
--! 23505 duplicate key value violates unique constraint "users_email"
delete from users where id = 2;
--= DELETE 1
copy users (id, email) from stdin;
5	bob@X
\.
--= COPY 1
--@ details
insert into users (id, email) values (null, 'z');
--! 23502 null value in column "id" of relation "users" violates not-null constraint
--! detail: Failing row contains (null, z, null, f, 0, old).

-- ON CONFLICT.
insert into users (id, email) values (6, 'ann@x'), (7, 'new@x'), (8, 'NEW@x') on conflict (lower(email)) do nothing returning id;
--: id int4
--> 7
--= INSERT 0 1
insert into users as u (id, email) values (6, 'ann@x') on conflict (lower(u.email)) do update set hits = u.hits + 1, email = excluded.email returning *;
--: id int4|email varchar|team int4|deleted bool|hits int4|later text
--> 1|ann@x|1|f|1|old
--= INSERT 0 1
insert into users (id, email) values (6, 'ann@x'), (9, 'ANN@x') on conflict (lower(email)) do update set hits = 9;
--! 21000 ON CONFLICT DO UPDATE command cannot affect row a second time
insert into users (id, email) values (6, 'ann@x'), (9, 'ANN@x') on conflict (lower(email)) do update set email = 'moved' returning id, email;
--: id int4|email varchar
--> 1|moved
--> 9|ANN@x
--= INSERT 0 2
insert into users (id, email) values (6, 'ann@x') on conflict do nothing;
--= INSERT 0 0
insert into users (id, email) values (6, 'ann@x') on conflict (id) do nothing;
--! 23505 duplicate key value violates unique constraint "users_email"
insert into users (id, email) values (6, 'ann@x') on conflict (email) do nothing;
--! 42P10 there is no unique or exclusion constraint matching the ON CONFLICT specification
insert into users (id, email) values (6, 'ann@x') on conflict (upper(email)) do nothing;
--! 42P10 there is no unique or exclusion constraint matching the ON CONFLICT specification
insert into users (id, email) values (6, 'ann@x') on conflict on constraint users_email do nothing;
--! 42704 constraint "users_email" for table "users" does not exist
create view people as select id, email as address from users;
--= CREATE VIEW
insert into people values (6, 'ann@x') on conflict (lower(address)) do nothing;
--= INSERT 0 0
drop view people;
--= DROP VIEW

-- WHERE.
create table seats (id int, room int, taken bool, kind text);
--= CREATE TABLE
insert into seats values (1, 1, true, 'a'), (2, 1, false, 'a'), (3, 1, false, 'a'), (4, 1, null, 'b');
--= INSERT 0 4
create unique index one_taken on seats (room) where taken;
--= CREATE INDEX
--@ details
insert into seats values (5, 1, true);
--! 23505 duplicate key value violates unique constraint "one_taken"
--! detail: Key (room)=(1) already exists.
update seats set taken = true where id = 2;
--! 23505 duplicate key value violates unique constraint "one_taken"
update seats set taken = (id = 2) where id <= 2;
--= UPDATE 2
insert into seats values (5, 1, true) on conflict (room) do nothing;
--! 42P10 there is no unique or exclusion constraint matching the ON CONFLICT specification
insert into seats values (5, 1, true), (6, 1, false) on conflict (room) where taken do update set kind = 'met' returning id, kind;
--: id int4|kind text
--> 2|met
--> 6|NULL
--= INSERT 0 2
insert into seats values (5, 1, true) on conflict (room) where taken = true and id > 0 do nothing;
--= INSERT 0 0
insert into seats values (5, 1, true) on conflict (room) where taken or id > 0 do nothing;
--! 42P10 there is no unique or exclusion constraint matching the ON CONFLICT specification
create unique index ratio on seats ((12 / id), kind) where id <> 0 and kind in ('a', 'z') and room is not null;
--= CREATE INDEX
insert into seats values (0, 2, false, 'a'), (0, 2, false, 'a'), (7, 2, false, 'z');
--= INSERT 0 3
--@ details
insert into seats values (8, 2, false, 'z');
--! 23505 duplicate key value violates unique constraint "ratio"
--! detail: Key ((12 / id), kind)=(1, z) already exists.
insert into seats values (8, 2, false, 'z') on conflict (kind, (12 / id)) where kind = 'z' and id <> 0 and room > 1 do nothing;
--= INSERT 0 0
merge into seats s using (values (1)) v (id) on s.id = v.id when matched then update set taken = true;
--! 23505 duplicate key value violates unique constraint "one_taken"
create table bad (room int references seats (room));
--! 42830 there is no unique constraint matching given keys for referenced table "seats"
alter table seats add unique using index one_taken;
--! 42809 "one_taken" is a partial index
alter table seats add unique using index ratio;
--! 42809 index "ratio" contains expressions
select indexdef from pg_indexes where indexname in ('one_taken', 'users_email');
--: indexdef text
--> CREATE UNIQUE INDEX users_email ON public.users USING btree (lower((email)::text))
--> CREATE UNIQUE INDEX one_taken ON public.seats USING btree (room) WHERE taken
create table singleton (a int);
--= CREATE TABLE
create unique index on singleton ((true));
--= CREATE INDEX
insert into singleton values (1), (2);
--! 23505 duplicate key value violates unique constraint "singleton_expr_idx"
create unique index on singleton ((a % 2)) nulls not distinct;
--= CREATE INDEX
create table documents (doc jsonb, raw json, doubled int generated always as ((doc ->> 'n')::int * 2) stored);
--= CREATE TABLE
create unique index on documents ((raw -> 'a'));
--! 42704 data type json has no default operator class for access method "btree"
create unique index on documents ((doc ->> 'id'));
--= CREATE INDEX
create unique index on documents (abs(doubled));
--= CREATE INDEX
insert into documents values ('{"id": 1, "n": 1}'), ('{"id": 2, "n": 2}');
--= INSERT 0 2
update documents set doc = doc || '{"n": -1}' where doubled = 4;
--! 23505 duplicate key value violates unique constraint "documents_abs_idx"

-- The table changes under the index.
alter table users rename email to address;
--= ALTER TABLE
alter table users add extra int default 7, drop team, alter address type text;
--= ALTER TABLE
--@ details
insert into users (id, address) values (10, 'NEW@X');
--! 23505 duplicate key value violates unique constraint "users_email"
--! detail: Key (lower(address))=(new@x) already exists.
create table amounts (n int);
--= CREATE TABLE
create unique index on amounts (abs(n));
--= CREATE INDEX
insert into amounts values (1), (2);
--= INSERT 0 2
alter table amounts alter n type numeric;
--= ALTER TABLE
insert into amounts values (1.5), (-2.5);
--= INSERT 0 2
insert into amounts values (-1.50);
--! 23505 duplicate key value violates unique constraint "amounts_abs_idx"
alter table amounts alter n type int;
--! 23505 could not create unique index "amounts_abs_idx"
create table alike (like users including all);
--= CREATE TABLE
insert into alike (id, address) values (1, 'a'), (2, 'A');
--! 23505 duplicate key value violates unique constraint "alike_lower_idx"
begin;
--= BEGIN
drop index users_email;
--= DROP INDEX
insert into users (id, address) values (10, 'NEW@X');
--= INSERT 0 1
rollback;
--= ROLLBACK
vacuum users;
--= VACUUM
--@ restart
insert into users (id, address) values (10, 'NEW@X');
--! 23505 duplicate key value violates unique constraint "users_email"
alter table users drop address;
--= ALTER TABLE
insert into users (id) values (10) returning *;
--: id int4|deleted bool|hits int4|later text|extra int4
--> 10|f|0|old|7
--= INSERT 0 1
truncate seats;
--= TRUNCATE TABLE
insert into seats values (1, 1, true), (2, 1, true);
--! 23505 duplicate key value violates unique constraint "one_taken"

-- Many rows.
create table many (id int, name text);
--= CREATE TABLE
insert into many select i, 'n' || i from generate_series(1, 5000) i;
--= INSERT 0 5000
create unique index on many (upper(name)) where id % 2 = 0;
--= CREATE INDEX
update many set name = 'm' || id where id > 2500;
--= UPDATE 2500
vacuum many;
--= VACUUM
insert into many select i, 'M' || i from generate_series(1, 5000) i on conflict do nothing;
--= INSERT 0 3750

-- Partitions.
create table parted (region int, name text, live bool) partition by list (region);
--= CREATE TABLE
create table parted1 partition of parted for values in (1);
--= CREATE TABLE
insert into parted values (1, 'a', true);
--= INSERT 0 1
create unique index on parted (lower(name));
--! 0A000 unique constraint on partitioned table must include all partitioning columns
create unique index on parted (region, lower(name)) where live;
--= CREATE INDEX
create table parted2 (live bool, name text, region int);
--= CREATE TABLE
insert into parted2 values (true, 'b', 2);
--= INSERT 0 1
alter table parted attach partition parted2 for values in (2);
--= ALTER TABLE
create table parted3 partition of parted default;
--= CREATE TABLE
insert into parted values (2, 'B', true);
--! 23505 duplicate key value violates unique constraint "parted2_region_lower_idx"
insert into parted values (1, 'A', true), (2, 'B', true), (3, 'a', true) on conflict (region, lower(name)) where live do update set name = excluded.name returning *;
--: region int4|name text|live bool
--> 1|A|t
--> 2|B|t
--> 3|a|t
--= INSERT 0 3
update parted set region = 1 where region = 3;
--! 23505 duplicate key value violates unique constraint "parted1_region_lower_idx"
update parted set region = 2 where region = 3 returning *;
--: region int4|name text|live bool
--> 2|a|t
--= UPDATE 1
insert into parted values (2, 'A', true);
--! 23505 duplicate key value violates unique constraint "parted2_region_lower_idx"
