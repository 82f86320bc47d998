create table t (k int primary key, a int not null, b int unique, d int not null unique deferrable);
--= CREATE TABLE
create table u (k int primary key);
--= CREATE TABLE
create unique index whole on t (a);
--= CREATE INDEX
create index plain on t (a);
--= CREATE INDEX
create unique index partial on t (a) where a > 0;
--= CREATE INDEX
create unique index computed on t ((a + 1));
--= CREATE INDEX
create view identity as
  select relreplident, array(select indexrelid::regclass from pg_index where indrelid = c.oid and indisreplident)
  from pg_class c where relname = 't';
--= CREATE VIEW
table identity;
--: relreplident char|array 2210
--> d|{}
alter table t replica identity full;
--= ALTER TABLE
table identity;
--: relreplident char|array 2210
--> f|{}
alter table t replica identity using index plain;
--! 42809 cannot use non-unique index "plain" as replica identity
alter table t replica identity using index partial;
--! 0A000 cannot use partial index "partial" as replica identity
alter table t replica identity using index computed;
--! 0A000 cannot use expression index "computed" as replica identity
alter table t replica identity using index t_b_key;
--! 42809 index "t_b_key" cannot be used as replica identity because column "b" is nullable
alter table t replica identity using index t_d_key;
--! 0A000 cannot use non-immediate index "t_d_key" as replica identity
alter table t replica identity using index u_pkey;
--! 42809 "u_pkey" is not an index for table "t"
alter table t replica identity using index nonesuch;
--! 42704 index "nonesuch" for table "t" does not exist
alter table identity replica identity full;
--! 42809 ALTER action REPLICA IDENTITY cannot be performed on relation "identity"
alter table only t replica identity using index whole;
--= ALTER TABLE
--@ restart
table identity;
--: relreplident char|array 2210
--> i|{whole}
alter table t alter a drop not null;
--! 42P16 column "a" is in index used as replica identity
drop index whole;
--= DROP INDEX
table identity;
--: relreplident char|array 2210
--> i|{}
alter table t alter a drop not null, replica identity nothing;
--= ALTER TABLE
table identity;
--: relreplident char|array 2210
--> n|{}
alter table t replica identity default;
--= ALTER TABLE
table identity;
--: relreplident char|array 2210
--> d|{}
