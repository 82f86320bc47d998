-- A type that holds every value of the old one takes its place with no rewrite. The others convert and check each value.
create table t (id int, v varchar(5) unique check (v <> 'bad'), n numeric(4, 1), at timestamp(0), c char(2));
--= CREATE TABLE
create unique index on t (lower(v));
--= CREATE INDEX
insert into t values (1, 'Abc', 123.4, '2024-01-01 00:00:01', 'x');
--= INSERT 0 1
alter table t add later varchar(3) default 'old';
--= ALTER TABLE
alter table t alter v type varchar(10), alter n type numeric(8, 1), alter at type timestamp(3), alter later type text;
--= ALTER TABLE
insert into t values (2, 'abcdefghij', 1234567.89, '2024-01-01 00:00:01.2346', 'y', 'longer');
--= INSERT 0 1
select * from t order by id;
--: id int4|v varchar|n numeric|at timestamp|c bpchar|later text
--> 1|Abc|123.4|2024-01-01 00:00:01|x |old
--> 2|abcdefghij|1234567.9|2024-01-01 00:00:01.235|y |longer
insert into t (v) values ('aBC');
--! 23505 duplicate key value violates unique constraint "t_lower_idx"
insert into t (v) values ('bad');
--! 23514 new row for relation "t" violates check constraint "t_v_check"
insert into t (v) values ('abcdefghijk');
--! 22001 value too long for type character varying(10)
alter table t alter v type varchar(20) using v::varchar(20), alter n type numeric;
--= ALTER TABLE
select * from t where v = 'Abc';
--: id int4|v varchar|n numeric|at timestamp|c bpchar|later text
--> 1|Abc|123.4|2024-01-01 00:00:01|x |old
alter table t alter v type varchar(5);
--! 22001 value too long for type character varying(5)
alter table t alter v type varchar(30) using v::varchar(2)::varchar(30);
--! 23505 could not create unique index "t_lower_idx"
alter table t drop constraint t_v_key;
--= ALTER TABLE
alter table t alter n type numeric(12, 3), alter c type char(4), alter at type timestamp(1);
--= ALTER TABLE
select * from t order by id;
--: id int4|v varchar|n numeric|at timestamp|c bpchar|later text
--> 1|Abc|123.400|2024-01-01 00:00:01|x   |old
--> 2|abcdefghij|1234567.900|2024-01-01 00:00:01.2|y   |longer
alter table t alter n type numeric(6, 3);
--! 22003 numeric field overflow
create domain short as text check (length(value) < 4);
--= CREATE DOMAIN
alter table t alter later type short;
--! 23514 value for domain short violates check constraint "short_check"
