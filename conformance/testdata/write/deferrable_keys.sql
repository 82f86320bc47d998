--@@ details
create table t (id int primary key deferrable, v text unique deferrable initially deferred);
--= CREATE TABLE
insert into t values (1, 'a'), (2, 'b'), (3, 'c');
--= INSERT 0 3
update t set id = id + 1;
--= UPDATE 3
update t set id = 6 - id;
--= UPDATE 3
update t set id = 2 where id = 3;
--! 23505 duplicate key value violates unique constraint "t_pkey"
--! detail: Key (id)=(2) already exists.
insert into t values (7, 'x'), (7, 'y');
--! 23505 duplicate key value violates unique constraint "t_pkey"
--! detail: Key (id)=(7) already exists.
insert into t values (8, 'a');
--! 23505 duplicate key value violates unique constraint "t_v_key"
--! detail: Key (v)=(a) already exists.
insert into t values (8, null), (9, null);
--= INSERT 0 2
begin;
--= BEGIN
insert into t values (10, 'a');
--= INSERT 0 1
select id from t where v = 'a';
--: id int4
--> 4
--> 10
select distinct v from t where v = 'a';
--: v text
--> a
delete from t where v = 'a' and id <> 10;
--= DELETE 1
commit;
--= COMMIT
begin;
--= BEGIN
set constraints t_pkey deferred;
--= SET CONSTRAINTS
insert into t values (10, 'k');
--= INSERT 0 1
-- Nothing may take the key for unique meanwhile.
select v from t where id = 10;
--: v text
--> a
--> k
select distinct id from t where id = 10;
--: id int4
--> 10
select count(*) from t a left join t b using (id);
--: count int8
--> 8
select count(*) from t where id in (select id from t);
--: count int8
--> 6
select id, count(*) from t group by id;
--: id int4|count int8
--> 10|2
--> 2|1
--> 3|1
--> 8|1
--> 9|1
select id, v from t order by id, v desc;
--: id int4|v text
--> 2|c
--> 3|b
--> 8|NULL
--> 9|NULL
--> 10|k
--> 10|a
savepoint s;
--= SAVEPOINT
set constraints all immediate;
--! 23505 duplicate key value violates unique constraint "t_pkey"
--! detail: Key (id)=(10) already exists.
rollback to s;
--= ROLLBACK
update t set id = 11 where v = 'k';
--= UPDATE 1
commit;
--= COMMIT
select * from t;
--: id int4|v text
--> 3|b
--> 2|c
--> 8|NULL
--> 9|NULL
--> 10|a
--> 11|k
select id, v from t group by id;
--! 42803 column "t.v" must appear in the GROUP BY clause or be used in an aggregate function
--! position: 12
begin; insert into t values (20, 'k'); truncate t;
--! 55006 cannot TRUNCATE "t" because it has pending trigger events
rollback;
--= ROLLBACK
begin; insert into t values (20, 'new'); truncate t;
--= TRUNCATE TABLE
rollback;
--= ROLLBACK
begin; insert into t values (20, 'k'); update t set id = 21 where id = 20;
--= UPDATE 1
commit;
--! 23505 duplicate key value violates unique constraint "t_v_key"
--! detail: Key (v)=(k) already exists.
begin; savepoint s; insert into t values (20, 'k'); rollback to s; commit;
--= COMMIT
insert into t values (1) on conflict do nothing;
--! 55000 ON CONFLICT does not support deferrable unique constraints/exclusion constraints as arbiters
insert into t values (1) on conflict (id) do update set v = null;
--! 55000 ON CONFLICT does not support deferrable unique constraints/exclusion constraints as arbiters
insert into t values (1) on conflict on constraint t_v_key do nothing;
--! 55000 ON CONFLICT does not support deferrable unique constraints/exclusion constraints as arbiters
create table child (id int references t);
--! 55000 cannot use a deferrable primary key for referenced table "t"
create table child (v text references t (v));
--! 55000 cannot use a deferrable unique constraint for referenced table "t"
create table wrong (a int unique not deferrable initially deferred);
--! 42601 constraint declared INITIALLY DEFERRED must be DEFERRABLE
--! position: 49
--@ restart
select conname, condeferrable, condeferred, pg_get_constraintdef(oid) from pg_constraint where conrelid = 't'::regclass;
--: conname name|condeferrable bool|condeferred bool|pg_get_constraintdef text
--> t_pkey|t|f|PRIMARY KEY (id) DEFERRABLE
--> t_v_key|t|t|UNIQUE (v) DEFERRABLE INITIALLY DEFERRED
select indexrelid::regclass, indisunique, indimmediate from pg_index where indrelid = 't'::regclass and indisunique;
--: indexrelid 2205|indisunique bool|indimmediate bool
--> t_pkey|t|f
--> t_v_key|t|f
select constraint_name, is_deferrable, initially_deferred from information_schema.table_constraints
  where table_name = 't' and constraint_type <> 'CHECK';
--: constraint_name name|is_deferrable varchar|initially_deferred varchar
--> t_pkey|YES|NO
--> t_v_key|YES|YES
create table copy (like t including indexes);
--= CREATE TABLE
insert into copy values (1), (2);
--= INSERT 0 2
update copy set id = 3 - id;
--= UPDATE 2
create table added (a int, b int);
--= CREATE TABLE
insert into added values (1, 1), (1, 2);
--= INSERT 0 2
alter table added add unique (a) deferrable;
--! 23505 could not create unique index "added_a_key"
--! detail: Key (a)=(1) is duplicated.
create unique index added_b on added (b);
--= CREATE INDEX
alter table added add primary key using index added_b deferrable;
--= ALTER TABLE
update added set b = b + 1;
--= UPDATE 2
create table nulls (a int, unique nulls not distinct (a) deferrable);
--= CREATE TABLE
insert into nulls values (null), (null);
--! 23505 duplicate key value violates unique constraint "nulls_a_key"
--! detail: Key (a)=(null) already exists.
create table parts (k int, n int, primary key (k, n) deferrable) partition by list (k);
--= CREATE TABLE
create table part1 partition of parts for values in (1);
--= CREATE TABLE
insert into parts values (1, 1), (1, 2);
--= INSERT 0 2
begin; set constraints parts_pkey deferred; update parts set n = 2; update parts set n = 3 where n = 2;
--= UPDATE 2
commit;
--! 23505 duplicate key value violates unique constraint "part1_pkey"
--! detail: Key (k, n)=(1, 3) already exists.
create table many (id int primary key deferrable);
--= CREATE TABLE
insert into many select generate_series(1, 5000);
--= INSERT 0 5000
update many set id = id + 1;
--= UPDATE 5000
begin; set constraints all deferred; update many set id = 0; select count(*) from many where id = 0;
--: count int8
--> 5000
commit;
--! 23505 duplicate key value violates unique constraint "many_pkey"
--! detail: Key (id)=(0) already exists.
-- A foreign key's timing can be changed.
create table parent (id int primary key);
--= CREATE TABLE
create table kid (id int constraint up references parent);
--= CREATE TABLE
alter table kid alter constraint up deferrable initially deferred;
--= ALTER TABLE
begin; insert into kid values (1); insert into parent values (1); commit;
--= COMMIT
alter table kid alter constraint up not deferrable;
--= ALTER TABLE
begin; insert into kid values (2);
--! 23503 insert or update on table "kid" violates foreign key constraint "up"
--! detail: Key (id)=(2) is not present in table "parent".
rollback;
--= ROLLBACK
alter table parent alter constraint parent_pkey deferrable;
--! 42809 constraint "parent_pkey" of relation "parent" is not a foreign key constraint
alter table parent alter constraint nothing deferrable;
--! 42704 constraint "nothing" of relation "parent" does not exist

-- With its checks switched off, a key can have a value twice for good, and searches still find each row.
alter table many disable trigger all;
--= ALTER TABLE
insert into many select n % 3 from generate_series(1, 3000) n;
--= INSERT 0 3000
alter table many enable trigger all;
--= ALTER TABLE
vacuum many;
--= VACUUM
--@ restart
select count(*) from many where id = 2;
--: count int8
--> 1001
select id, count(*) from many where id in (0, 2, 7) group by id;
--: id int4|count int8
--> 0|1000
--> 2|1001
--> 7|1
select count(*) from (select distinct id from many) d;
--: count int8
--> 5002
select count(*) from generate_series(1, 3) n join many on id = n;
--: count int8
--> 2002
insert into many values (2);
--! 23505 duplicate key value violates unique constraint "many_pkey"
--! detail: Key (id)=(2) already exists.
