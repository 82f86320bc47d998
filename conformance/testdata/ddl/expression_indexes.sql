-- The expressions of an index are stored with each row, and queries that repeat one read the stored value.
create table t (id int primary key, email varchar(20), n int2, doc jsonb);
--= CREATE TABLE
insert into t values (1, 'Ann@x', 1, '{"k": "a"}'), (2, 'BOB@x', 2, '{"k": "b"}'), (3, null, 0, null), (4, 'ann@X', 4, '{}');
--= INSERT 0 4
create index by_email on t (lower(email));
--= CREATE INDEX
create index on t ((doc ->> 'k'), id);
--= CREATE INDEX
create index on t using hash ((n << 14));
--= CREATE INDEX
create index on t ((10 / n));
--! 22012 division by zero
create index on t ((10 / n)) where n <> 0;
--= CREATE INDEX
create index on t ((doc::json));
--! 42704 data type json has no default operator class for access method "btree"
select id from t where lower(email) = 'ann@x' order by id;
--: id int4
--> 1
--> 4
select id, lower(email) from t where lower(email) > 'a' order by lower(email) desc, id limit 2;
--: id int4|lower text
--> 2|bob@x
--> 1|ann@x
select lower(email), count(*) from t group by 1 order by 1;
--: lower text|count int8
--> ann@x|2
--> bob@x|1
--> NULL|1
select id from t where lower(email) is null;
--: id int4
--> 3
select id from t where doc ->> 'k' in ('a', 'b') and id > 1;
--: id int4
--> 2
select t.id, other.id, coalesce(lower(other.email), 'none')
  from t left join t other on lower(other.email) = 'bob@x' and other.id = t.id order by 1;
--: id int4|id int4|coalesce text
--> 1|NULL|none
--> 2|2|bob@x
--> 3|NULL|none
--> 4|NULL|none
with named as (select * from t where lower(email) = 'ann@x') select * from named a join named b using (id) order by id;
--: id int4|email varchar|n int2|doc jsonb|email varchar|n int2|doc jsonb
--> 1|Ann@x|1|{"k": "a"}|Ann@x|1|{"k": "a"}
--> 4|ann@X|4|{}|ann@X|4|{}
insert into t values (5, 'Cy@x', 5, '{"k": "c"}');
--= INSERT 0 1
update t set email = 'ANN@x' where lower(email) = 'bob@x' returning id;
--: id int4
--> 2
--= UPDATE 1
insert into t (id, email) values (1, 'Di@x') on conflict (id) do update set email = excluded.email;
--= INSERT 0 1
select id, lower(email) from t where lower(email) < 'd' order by id;
--: id int4|lower text
--> 2|ann@x
--> 4|ann@x
--> 5|cy@x
delete from t where lower(email) = 'cy@x' returning *;
--: id int4|email varchar|n int2|doc jsonb
--> 5|Cy@x|5|{"k": "c"}
--= DELETE 1
select id, n << 14 from t order by id;
--: id int4|?column? int2
--> 1|16384
--> 2|-32768
--> 3|0
--> 4|0
alter table t alter n type int4, alter email type text;
--= ALTER TABLE
select id, n << 14 from t order by id;
--: id int4|?column? int4
--> 1|16384
--> 2|32768
--> 3|0
--> 4|65536
alter table t rename email to mail;
--= ALTER TABLE
alter table t add email text default 'Other';
--= ALTER TABLE
--@ restart
select id, lower(mail), lower(email) from t where lower(mail) = 'ann@x' order by id;
--: id int4|lower text|lower text
--> 2|ann@x|other
--> 4|ann@x|other
create table copied (like t including all);
--= CREATE TABLE
insert into copied select * from t;
--= INSERT 0 4
select id from copied where lower(mail) = 'di@x';
--: id int4
--> 1
drop index by_email;
--= DROP INDEX
alter table t drop doc;
--= ALTER TABLE
insert into t (id, mail) values (6, 'Ann@x');
--= INSERT 0 1
select id from t where lower(mail) = 'ann@x' order by id;
--: id int4
--> 2
--> 4
--> 6
-- An expression that fails refuses the row.
create table d (n int);
--= CREATE TABLE
create index on d ((10 / n));
--= CREATE INDEX
insert into d values (0);
--! 22012 division by zero
create table p (k int, s text) partition by list (k);
--= CREATE TABLE
create table p1 partition of p for values in (1);
--= CREATE TABLE
create index on p (upper(s));
--= CREATE INDEX
create table p2 partition of p for values in (2);
--= CREATE TABLE
create table p3 (s text, k int);
--= CREATE TABLE
insert into p3 values ('c', 3);
--= INSERT 0 1
alter table p attach partition p3 for values in (3);
--= ALTER TABLE
insert into p values (1, 'a'), (2, 'b');
--= INSERT 0 2
update p set k = 3 where upper(s) = 'A';
--= UPDATE 1
select * from p where upper(s) < 'C' order by s;
--: k int4|s text
--> 3|a
--> 2|b
select * from p3 where upper(s) = 'A';
--: s text|k int4
--> a|3
create materialized view m as select * from p;
--= SELECT 3
create index on m (upper(s));
--= CREATE INDEX
insert into p values (1, 'B');
--= INSERT 0 1
refresh materialized view m;
--= REFRESH MATERIALIZED VIEW
select * from m where upper(s) = 'B' order by k;
--: k int4|s text
--> 1|B
--> 2|b
