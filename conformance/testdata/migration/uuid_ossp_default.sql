-- TypeORM makes a generated uuid key so.
create extension if not exists "uuid-ossp";
--= CREATE EXTENSION
create table doc (id uuid primary key default uuid_generate_v4());
--= CREATE TABLE
insert into doc default values;
--= INSERT 0 1
select count(id) from doc;
--: count int8
--> 1
