-- SET CONSTRAINTS goes by schema and search path.
create schema a;
--= CREATE SCHEMA
create schema b;
--= CREATE SCHEMA
create table parent (k int primary key);
--= CREATE TABLE
create table a.child (k int constraint fk references parent deferrable);
--= CREATE TABLE
create table b.child (k int constraint fk references parent deferrable);
--= CREATE TABLE
create table a.twin (k int constraint fk references parent deferrable, constraint mixed check (k > 0));
--= CREATE TABLE
create table a.other (k int constraint mixed references parent deferrable);
--= CREATE TABLE
create table a.parts (k int constraint parts_fk references parent deferrable) partition by list (k);
--= CREATE TABLE
create table b.part partition of a.parts default;
--= CREATE TABLE
create domain b.positive as int constraint is_positive check (value > 0);
--= CREATE DOMAIN

begin; set constraints a.fk deferred; insert into a.child values (1); insert into a.twin values (1);
--= INSERT 0 1
savepoint s; insert into b.child values (1);
--! 23503 insert or update on table "child" violates foreign key constraint "fk"
rollback to s; set constraints b.fk immediate;
--= SET CONSTRAINTS
set constraints a.fk immediate;
--! 23503 insert or update on table "child" violates foreign key constraint "fk"
rollback;
--= ROLLBACK

begin; set constraints fk deferred;
--! 42704 constraint "fk" does not exist
rollback;
--= ROLLBACK
begin; set local search_path = public, b, a; set constraints fk deferred; insert into b.child values (1);
--= INSERT 0 1
insert into a.child values (1);
--! 23503 insert or update on table "child" violates foreign key constraint "fk"
rollback;
--= ROLLBACK

begin; set constraints public.fk deferred;
--! 42704 constraint "fk" does not exist
rollback;
--= ROLLBACK
begin; set constraints nowhere.fk deferred;
--! 3F000 schema "nowhere" does not exist
rollback;
--= ROLLBACK
begin; set constraints elsewhere.a.fk deferred;
--! 0A000 cross-database references are not implemented: "elsewhere.a.fk"
rollback;
--= ROLLBACK
begin; set constraints a.mixed deferred;
--! 42809 constraint "mixed" is not deferrable
rollback;
--= ROLLBACK
begin; set constraints b.is_positive deferred;
--! 42809 constraint "is_positive" is not deferrable
rollback;
--= ROLLBACK

-- Naming only constraints that cannot be deferred changes no other.
begin; set constraints all deferred; insert into a.child values (1); set constraints parent_pkey, b.is_positive immediate;
--= SET CONSTRAINTS
rollback;
--= ROLLBACK

-- A key covers its table's partitions, wherever they are, and keeps its timing under a new name.
begin; set constraints a.parts_fk deferred; insert into a.parts values (1);
--= INSERT 0 1
commit;
--! 23503 insert or update on table "part" violates foreign key constraint "parts_fk"
begin; set constraints b.fk deferred; alter table b.child rename constraint fk to renamed; insert into b.child values (1);
--= INSERT 0 1
commit;
--! 23503 insert or update on table "child" violates foreign key constraint "renamed"
