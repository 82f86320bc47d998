--@@ details
create table t (id int primary key, "Code" text unique, low int not null default 0, high int, check (low <= high), constraint a_cap check (high < 100));
--= CREATE TABLE
insert into t values (1, 'a', 1, 2), (2, 'b', 1, null), (3, null, 0, 0), (4, null, 0, 0);
--= INSERT 0 4
insert into t values (1, 'z', 0, 0);
--! 23505 duplicate key value violates unique constraint "t_pkey"
--! detail: Key (id)=(1) already exists.
insert into t values (5, 'a', 0, 0);
--! 23505 duplicate key value violates unique constraint "t_Code_key"
--! detail: Key ("Code")=(a) already exists.
insert into t values (5, 'c', 0, 0), (5, 'd', 0, 0);
--! 23505 duplicate key value violates unique constraint "t_pkey"
--! detail: Key (id)=(5) already exists.
insert into t values (null, 'c', 0, 0);
--! 23502 null value in column "id" of relation "t" violates not-null constraint
--! detail: Failing row contains (null, c, 0, 0).
insert into t values (5, repeat('é', 40), 200, 150);
--! 23514 new row for relation "t" violates check constraint "a_cap"
--! detail: Failing row contains (5, éééééééééééééééééééééééééééééééé..., 200, 150).
-- The first row's fault counts, whatever its kind.
insert into t values (5, 'a', 0, 0), (1, 'c', null, 0);
--! 23505 duplicate key value violates unique constraint "t_Code_key"
--! detail: Key ("Code")=(a) already exists.
insert into t values (5, 'c', 3, 0), (null, 'a', 0, 0);
--! 23514 new row for relation "t" violates check constraint "t_check"
--! detail: Failing row contains (5, c, 3, 0).
update t set low = null where id = 2;
--! 23502 null value in column "low" of relation "t" violates not-null constraint
--! detail: Failing row contains (2, b, null, null).
update t set low = 5;
--! 23514 new row for relation "t" violates check constraint "t_check"
--! detail: Failing row contains (1, a, 5, 2).
update t set "Code" = 'a' where id = 2;
--! 23505 duplicate key value violates unique constraint "t_Code_key"
--! detail: Key ("Code")=(a) already exists.
update t set "Code" = 'same' where id > 2;
--! 23505 duplicate key value violates unique constraint "t_Code_key"
--! detail: Key ("Code")=(same) already exists.
-- A key is checked as each row is written.
update t set id = id + 1;
--! 23505 duplicate key value violates unique constraint "t_pkey"
--! detail: Key (id)=(2) already exists.
update t set id = id - 1;
--= UPDATE 4
update t set id = id, "Code" = "Code";
--= UPDATE 4
select * from t order by id;
--: id int4|Code text|low int4|high int4
--> 0|a|1|2
--> 1|b|1|NULL
--> 2|NULL|0|0
--> 3|NULL|0|0
begin;
--= BEGIN
delete from t where id = 0;
--= DELETE 1
insert into t values (0, 'a', 7, 8);
--= INSERT 0 1
insert into t values (0, 'q', 7, 8);
--! 23505 duplicate key value violates unique constraint "t_pkey"
--! detail: Key (id)=(0) already exists.
rollback;
--= ROLLBACK
create table pairs (a numeric, b text, unique nulls not distinct (b, a));
--= CREATE TABLE
insert into pairs values (1.0, null), (null, null);
--= INSERT 0 2
insert into pairs values (1.00, null);
--! 23505 duplicate key value violates unique constraint "pairs_b_a_key"
--! detail: Key (b, a)=(null, 1.00) already exists.
update pairs set a = null;
--! 23505 duplicate key value violates unique constraint "pairs_b_a_key"
--! detail: Key (b, a)=(null, null) already exists.
create table big (id int primary key);
--= CREATE TABLE
insert into big select generate_series(1, 20000);
--= INSERT 0 20000
insert into big select n from generate_series(20001, 30000) n union all select 25000;
--! 23505 duplicate key value violates unique constraint "big_pkey"
--! detail: Key (id)=(25000) already exists.
update big set id = id - 1;
--= UPDATE 20000
select count(*), min(id), max(id) from big;
--: count int8|min int4|max int4
--> 20000|0|19999
select id, "Code", count(*) from t group by id order by id;
--: id int4|Code text|count int8
--> 0|a|1
--> 1|b|1
--> 2|NULL|1
--> 3|NULL|1
create table docs (id int primary key, body json);
--= CREATE TABLE
insert into docs values (1, '{"a": 1}'), (2, null);
--= INSERT 0 2
select d.id, body, sum(t.low) from docs d join t on t.id <= d.id group by d.id having body is not null or d.id = 2 order by 1;
--: id int4|body json|sum int8
--> 1|{"a": 1}|2
--> 2|NULL|2
select "Code", low from t group by "Code";
--! 42803 column "t.low" must appear in the GROUP BY clause or be used in an aggregate function
--! position: 16
select id, low from t group by rollup (id);
--! 42803 column "t.low" must appear in the GROUP BY clause or be used in an aggregate function
--! position: 12
select low from (select * from t) s group by id;
--! 42803 column "s.low" must appear in the GROUP BY clause or be used in an aggregate function
--! position: 8
