--@@ details
create sequence s increment 2 maxvalue 5;
--= CREATE SEQUENCE
select lastval();
--! 55000 lastval is not yet defined in this session
select currval('s');
--! 55000 currval of sequence "s" is not yet defined in this session
select last_value, is_called from s;
--: last_value int8|is_called bool
--> 1|f
select nextval('s'), nextval('s'), currval('s'), lastval();
--: nextval int8|nextval int8|currval int8|lastval int8
--> 1|3|3|3
--@ restart
select nextval('s'::text);
--: nextval int8
--> 5
select nextval('s');
--! 2200H nextval: reached maximum value of sequence "s" (5)
alter sequence s cycle;
--= ALTER SEQUENCE
select nextval('s');
--: nextval int8
--> 1
select setval('s', 9);
--! 22003 setval: value 9 is out of bounds for sequence "s" (1..5)
select setval('s', 3, false), nextval('s');
--: setval int8|nextval int8
--> 3|3
alter sequence s restart with 7;
--! 22023 RESTART value (7) cannot be greater than MAXVALUE (5)
alter sequence s no maxvalue restart with 7;
--= ALTER SEQUENCE
create table t (a int default nextval('s'));
--= CREATE TABLE
alter sequence s rename to r;
--= ALTER SEQUENCE
insert into t default values returning a;
--: a int4
--> 7
--= INSERT 0 1
drop sequence r;
--! 2BP01 cannot drop sequence r because other objects depend on it
--! detail: default value for column a of table t depends on sequence r
--! hint: Use DROP ... CASCADE to drop the dependent objects too.
alter sequence r owned by t.a;
--= ALTER SEQUENCE
drop table t;
--= DROP TABLE
select nextval('r');
--! 42P01 relation "r" does not exist
--! position: 16
create sequence bad increment 0;
--! 22023 INCREMENT must not be zero
create sequence bad as smallint maxvalue 100000;
--! 22023 MAXVALUE (100000) is out of range for sequence data type smallint
create sequence bad as text;
--! 22023 sequence type must be smallint, integer, or bigint
create sequence bad start 0;
--! 22023 START value (0) cannot be less than MINVALUE (1)
create sequence bad start 1 start 2;
--! 42601 conflicting or redundant options
--! position: 29
create sequence down as int increment -1;
--= CREATE SEQUENCE
select nextval('down'), nextval('"down"'), nextval('PUBLIC.DOWN');
--: nextval int8|nextval int8|nextval int8
--> -1|-2|-3
insert into down values (1, 1, true);
--! 42809 cannot change sequence "down"
begin read only;
--= BEGIN
select nextval('down');
--! 25006 cannot execute nextval() in a read-only transaction
rollback;
--= ROLLBACK
create schema o;
--= CREATE SCHEMA
create table o."T" (a int);
--= CREATE TABLE
select 'o."T"'::regclass, 0::regclass, 'down'::regclass::oid::regclass, 'down'::regclass = 'down'::regclass;
--: regclass 2205|regclass 2205|regclass 2205|?column? bool
--> o."T"|-|down|t
select nextval('o."T"');
--! 42809 cannot open relation "T"
--! detail: This operation is not supported for tables.
select 'a b'::regclass;
--! 42602 invalid name syntax
--! position: 8
copy down to stdout;
--! 42809 cannot copy from sequence "down"
update down set last_value = 1;
--! 42809 cannot change sequence "down"
begin;
--= BEGIN
lock table down;
--! 42809 cannot lock relation "down"
--! detail: This operation is not supported for sequences.
rollback;
--= ROLLBACK
