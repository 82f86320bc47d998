--@@ details
create table t (id int primary key, code text unique, n int not null default 0 check (n < 100));
--= CREATE TABLE
insert into t values (1, 'a', 1), (2, 'b', 2);
--= INSERT 0 2
insert into t values (1, 'x', 0), (3, 'a', 0), (3, 'c', 3), (4, 'c', 0), (4, 'd', 4) on conflict do nothing returning *;
--: id int4|code text|n int4
--> 3|c|3
--> 4|d|4
--= INSERT 0 2
insert into t values (5, 'a', 0) on conflict (id) do nothing;
--! 23505 duplicate key value violates unique constraint "t_code_key"
--! detail: Key (code)=(a) already exists.
insert into t values (1, 'a', null) on conflict do nothing;
--! 23502 null value in column "n" of relation "t" violates not-null constraint
--! detail: Failing row contains (1, a, null).
insert into t values (5, 'e', 5), (1, 'z', 10), (6, 'f', 6) on conflict (id) do update set n = t.n + excluded.n returning *;
--: id int4|code text|n int4
--> 5|e|5
--> 1|a|11
--> 6|f|6
--= INSERT 0 3
insert into t as old values (9, 'a', 1), (9, 'b', 50) on conflict on constraint t_code_key do update set n = excluded.n where old.n < excluded.n returning *;
--: id int4|code text|n int4
--> 2|b|50
--= INSERT 0 1
insert into t values (1, 'a', 1), (1, 'a', 2) on conflict (id) do update set n = excluded.n;
--! 21000 ON CONFLICT DO UPDATE command cannot affect row a second time
--! hint: Ensure that no rows proposed for insertion within the same command have duplicate constrained values.
insert into t values (7, 'g', 1), (7, 'h', 2) on conflict (id) do update set n = excluded.n where false;
--! 21000 ON CONFLICT DO UPDATE command cannot affect row a second time
--! hint: Ensure that no rows proposed for insertion within the same command have duplicate constrained values.
insert into t values (1, 'a', 1), (1, 'a', 2) on conflict (id) do update set n = excluded.n where excluded.n = 2 returning *;
--: id int4|code text|n int4
--> 1|a|2
--= INSERT 0 1
insert into t values (1, 'a', 99) on conflict (id) do update set n = t.n + excluded.n;
--! 23514 new row for relation "t" violates check constraint "t_n_check"
--! detail: Failing row contains (1, a, 101).
insert into t values (1, 'b', 0) on conflict (id) do update set code = excluded.code;
--! 23505 duplicate key value violates unique constraint "t_code_key"
--! detail: Key (code)=(b) already exists.
-- The first row's update frees the key of the second.
insert into t values (1, 'y', 0), (1, 'z', 0) on conflict (id) do update set id = 10 returning *;
--: id int4|code text|n int4
--> 10|a|2
--> 1|z|0
--= INSERT 0 2
insert into t values (2, 'b', 0) on conflict (id) where n > 0 do update set (code, n) = (select max(code) || excluded.code, count(*) from t) returning *;
--: id int4|code text|n int4
--> 2|zb|7
--= INSERT 0 1
with extra as (select 7 as n) insert into t values (3, 'c', 0) on conflict (id) do update set n = (select n from extra), code = default
  where exists (select from t other where other.id = t.id + 1) returning t::text;
--: t text
--> (3,,7)
--= INSERT 0 1
--@ params 4|40
insert into t (id) values ($1) on conflict (id) do update set n = $2 returning n;
--$ int4|int4
--: n int4
--> 40
--= INSERT 0 1
create view v as select id as k, n, n * 2 as twice from t;
--= CREATE VIEW
insert into v values (4, 3) on conflict (k) do update set n = v.twice + excluded.twice returning *;
--: k int4|n int4|twice int4
--> 4|86|172
--= INSERT 0 1
select * from t order by id;
--: id int4|code text|n int4
--> 1|z|0
--> 2|zb|7
--> 3|NULL|7
--> 4|d|86
--> 5|e|5
--> 6|f|6
--> 10|a|2
insert into t values (1) on conflict do update set n = 1;
--! 42601 ON CONFLICT DO UPDATE requires inference specification or constraint name
--! position: 26
--! hint: For example, ON CONFLICT (column_name).
insert into t values (1) on conflict (n) do nothing;
--! 42P10 there is no unique or exclusion constraint matching the ON CONFLICT specification
insert into t values (1) on conflict (id, code) do nothing;
--! 42P10 there is no unique or exclusion constraint matching the ON CONFLICT specification
insert into t values (1) on conflict (lower(code)) do nothing;
--! 42P10 there is no unique or exclusion constraint matching the ON CONFLICT specification
insert into t values (1) on conflict (missing) do nothing;
--! 42703 column "missing" does not exist
--! position: 38
insert into t values (1) on conflict on constraint nope do nothing;
--! 42704 constraint "nope" for table "t" does not exist
insert into t values (1) on conflict on constraint t_n_check do nothing;
--! 42809 constraint in ON CONFLICT clause has no associated index
insert into t values (1) on conflict (id) do update set n = n + 1;
--! 42702 column reference "n" is ambiguous
--! position: 61
--@ any-message
insert into t values (1) on conflict (id) do update set n = 1 returning excluded.n;
--! 42P01
create table counts (k int primary key, n int);
--= CREATE TABLE
insert into counts select n * 2, 1 from generate_series(1, 5000) n;
--= INSERT 0 5000
insert into counts select n, 1 from generate_series(1, 10000) n on conflict (k) do update set k = excluded.k, n = counts.n + 1;
--= INSERT 0 10000
insert into counts select n % 12000, 0 from generate_series(1, 30000) n on conflict do nothing;
--= INSERT 0 2000
select n, count(*) from counts group by n order by n;
--: n int4|count int8
--> 0|2000
--> 1|5000
--> 2|5000
