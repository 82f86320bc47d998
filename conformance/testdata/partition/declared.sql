-- PostgreSQL's own list, range and hash partitions.
create table m (k int not null, d date, note text default 'n', check (k > -100)) partition by range (k, d);
--= CREATE TABLE
create table m_low partition of m for values from (minvalue, minvalue) to (0, minvalue);
--= CREATE TABLE
create table m_a partition of m for values from (0, '2024-01-01') to (5, '2024-02-01');
--= CREATE TABLE
create table m_b partition of m (note default 'b', check (note <> 'bad')) for values from (5, '2024-02-01') to (10, maxvalue) partition by list (note);
--= CREATE TABLE
create table m_b1 partition of m_b for values in ('n', null);
--= CREATE TABLE
create table m_b2 partition of m_b default;
--= CREATE TABLE
insert into m values (-3, '2020-01-01'), (5, '2024-01-31'), (5, '2024-02-01'), (10, '2030-01-01') returning tableoid::regclass, *;
--: tableoid 2205|k int4|d date|note text
--> m_low|-3|2020-01-01|n
--> m_a|5|2024-01-31|n
--> m_b1|5|2024-02-01|n
--> m_b1|10|2030-01-01|n
--= INSERT 0 4
insert into m_b (k, d) values (7, '2024-01-01') returning tableoid::regclass, *;
--: tableoid 2205|k int4|d date|note text
--> m_b2|7|2024-01-01|b
--= INSERT 0 1
--@@ details
insert into m values (11, '2024-01-01');
--! 23514 no partition of relation "m" found for row
--! detail: Partition key of the failing row contains (k, d) = (11, 2024-01-01).
insert into m values (3, null);
--! 23514 no partition of relation "m" found for row
--! detail: Partition key of the failing row contains (k, d) = (3, null).
insert into m_a values (6, '2024-01-01');
--! 23514 new row for relation "m_a" violates partition constraint
--! detail: Failing row contains (6, 2024-01-01, n).
insert into m_b values (1, '2024-01-01');
--! 23514 new row for relation "m_b" violates partition constraint
--! detail: Failing row contains (1, 2024-01-01, b).
insert into m_b1 values (1, '2024-01-01');
--! 23514 new row for relation "m_b1" violates partition constraint
--! detail: Failing row contains (1, 2024-01-01, b).
insert into m values (7, '2024-01-01', 'bad');
--! 23514 new row for relation "m_b2" violates check constraint "m_b_note_check"
--! detail: Failing row contains (7, 2024-01-01, bad).
insert into m values (-200, '2024-01-01');
--! 23514 new row for relation "m_low" violates check constraint "m_k_check"
--! detail: Failing row contains (-200, 2024-01-01, n).
create table m_rest partition of m default;
--= CREATE TABLE
insert into m values (11, '2024-01-01'), (3, null), (0, '2023-01-01');
--= INSERT 0 3
select tableoid::regclass, * from m order by k, d;
--: tableoid 2205|k int4|d date|note text
--> m_low|-3|2020-01-01|n
--> m_rest|0|2023-01-01|n
--> m_rest|3|NULL|n
--> m_a|5|2024-01-31|n
--> m_b1|5|2024-02-01|n
--> m_b2|7|2024-01-01|b
--> m_b1|10|2030-01-01|n
--> m_rest|11|2024-01-01|n
select k, d from m where k = 5 and d < '2024-02-01' order by 1, 2;
--: k int4|d date
--> 5|2024-01-31
select k, d from m where k in (0, 10, 11) or d is null order by 1, 2;
--: k int4|d date
--> 0|2023-01-01
--> 3|NULL
--> 10|2030-01-01
--> 11|2024-01-01
select k from m where not (k < 7) and note is distinct from 'n' order by 1;
--: k int4
--> 7
select count(*) from only m;
--: count int8
--> 0
--@ params 5|{10,11}
select k from m where k = $1 or k = any ($2) order by 1;
--$ int4|_int4
--: k int4
--> 5
--> 5
--> 10
--> 11
select v, (select count(*) from m where k = v) from (values (5), (11), (99), (null)) s (v) order by 1;
--: v int4|count int8
--> 5|2
--> 11|1
--> 99|0
--> NULL|0
update m set k = k + 6 where k between 0 and 5 returning tableoid::regclass, *;
--: tableoid 2205|k int4|d date|note text
--> m_rest|11|2024-01-31|n
--> m_rest|11|2024-02-01|n
--> m_rest|9|NULL|n
--> m_b1|6|2023-01-01|n
--= UPDATE 4
update m set note = 'moved' where k = 10 returning tableoid::regclass, *;
--: tableoid 2205|k int4|d date|note text
--> m_b2|10|2030-01-01|moved
--= UPDATE 1
update m_b2 set note = 'n';
--! 23514 new row for relation "m_b2" violates partition constraint
--! detail: Failing row contains (7, 2024-01-01, n).
update m_b set k = 1;
--! 23514 new row for relation "m_b" violates partition constraint
--! detail: Failing row contains (1, 2023-01-01, n).
delete from m using (values (11), (-3)) s (v) where k = v returning tableoid::regclass, k;
--: tableoid 2205|k int4
--> m_low|-3
--> m_rest|11
--> m_rest|11
--> m_rest|11
--= DELETE 4
merge into m using (values (7), (2)) s (v) on k = v when matched then update set k = 50 when not matched then insert values (v, '2024-01-05');
--= MERGE 2
select tableoid::regclass, * from m order by k, d for update;
--: tableoid 2205|k int4|d date|note text
--> m_a|2|2024-01-05|n
--> m_b1|6|2023-01-01|n
--> m_rest|9|NULL|n
--> m_b2|10|2030-01-01|moved
--> m_rest|50|2024-01-01|b
create table m_c partition of m for values from (40, minvalue) to (60, minvalue);
--! 23514 updated partition constraint for default partition "m_rest" would be violated by some row
create table m_c partition of m for values from (4, minvalue) to (6, minvalue);
--! 42P17 partition "m_c" would overlap partition "m_a"
--! position: 50
create table m_c partition of m default;
--! 42P17 partition "m_c" conflicts with existing default partition "m_rest"
--! position: 33
--@ restart
select tableoid::regclass, * from m order by k, d;
--: tableoid 2205|k int4|d date|note text
--> m_a|2|2024-01-05|n
--> m_b1|6|2023-01-01|n
--> m_rest|9|NULL|n
--> m_b2|10|2030-01-01|moved
--> m_rest|50|2024-01-01|b
copy m to stdout;
--! 42809 cannot copy from partitioned table "m"
--! hint: Try the COPY (SELECT ...) TO variant.
drop table m_b;
--= DROP TABLE
truncate m;
--= TRUNCATE TABLE
select count(*) from m_rest;
--: count int8
--> 0
drop table m;
--= DROP TABLE
select * from m_a;
--! 42P01 relation "m_a" does not exist
--! position: 15
