--@@ spec ordered
create table t (k int, a int not null, b text default 'none', twice int generated always as (a * 2) stored, check (a > 0)) unique key (k);
insert into t values (2, 1, 'x'), (1, 2, 'y'), (2, 3, 'z') returning k, twice;
--> 2|2
--> 1|4
--> 2|6
--= INSERT 0 3
-- A replaced row keeps its place.
insert into t (k, a) values (3, 4), (2, 5);
select * from t;
--> 2|5|none|10
--> 1|2|y|4
--> 3|4|none|8
insert into t values (1, 0, 'bad'), (1, 1, 'good');
--! 23514
insert into t values (1, 9, 'ignored') on conflict do nothing;
--= INSERT 0 0
set enable_unique_key_partial_update = true;
-- NOT NULL does not ask for a column that an existing row has.
copy t (b, k) from stdin;
p	1
q	3
r	1
\.
--= COPY 3
insert into t (k, b) values (4, 'new');
--! 23502
explain (costs off) insert into t (k, a) values (1, 1);
--> Insert on t
-->   Conflict Resolution: REPLACE
-->   Conflict Arbiter Indexes: t_pkey
-->   Write Columns: a
-->   ->  Result
explain (costs off) update t set b = 'x' where a = 1;
--> Update on t
-->   Write Columns: b
-->   ->  Seq Scan on t
-->         Filter: (a = 1)
--@ restart
select * from t;
--> 2|5|none|10
--> 1|2|r|4
--> 3|4|q|8
create table big (k int, v int) unique key (k);
insert into big select n % 5000, n from generate_series(1, 20000) n;
--= INSERT 0 20000
select count(*), min(v), max(v) from big;
--> 5000|15001|20000
create table named (k int, name text unique) unique key (k);
insert into named values (1, 'a'), (2, 'b'), (1, 'c'), (3, 'a');
insert into named values (2, 'c');
--! 23505
select * from named;
--> 1|c
--> 2|b
--> 3|a
