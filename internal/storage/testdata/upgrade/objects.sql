-- Every kind of object and of column that format 1 stores. PostgreSQL runs this too, to give answers.txt.
create role reader;
create database other;
create schema app;
create type app.mood as enum ('low', 'high');
alter type app.mood add value 'middle' before 'high';
create type app.pair as (a int, b text);
create domain app.percent as numeric(5, 2) not null default 0 check (value between 0 and 100);
create sequence app.tickets start 40;
select setval('app.tickets', 41);
create function app.twice(n int) returns int language sql immutable return 2 * n;

-- From 8,192 rows on, a segment has a file.
create table app.all_types (
  id int primary key, flag boolean, small smallint, big bigint, single real, double float8, money numeric(12, 2),
  mixed numeric, label text, word varchar(20), padded char(5), long text, bytes bytea, day date, clock time,
  zoned timetz, stamp timestamp, instant timestamptz, span interval, key uuid, document json, tree jsonb,
  numbers int[], mood app.mood, pair app.pair, rate app.percent, object oid, title name, nothing text, same int,
  doomed text
);
create view app.source as select
  n as id, nullif(n % 3, 2) = 0 as flag, (n % 200 - 100)::smallint as small,
  case n % 50 when 0 then 9223372036854775807 when 1 then -9223372036854775807 when 2 then null else n % 64 end as big,
  (n % 16 / 4.0)::real as single,
  case n % 50 when 0 then 'NaN' when 1 then '-0' when 2 then '-Infinity' when 3 then null else n % 32 / 8.0::float8 end as double,
  (n % 128 * 1.25)::numeric(12, 2) as money,
  case n % 6 when 0 then 'NaN' when 1 then 1e40 + n % 12 when 2 then 1.500 when 3 then null when 4 then 'Infinity' else -7 end as mixed,
  nullif('group ' || n % 5, 'group 4') as label, ('w' || n)::varchar(20) as word, (n % 9)::text::char(5) as padded,
  case when n % 1000 = 1 then repeat('é' || n, 300) when n % 2 = 0 then '' end as long,
  decode(repeat('00ff', n % 4), 'hex') as bytes,
  case when n % 100 = 0 then 'infinity' else date '2024-01-01' + n / 100 end as day,
  time '00:00' + n % 24 * interval '1 hour' as clock, (n % 24 || ':00+02')::timetz as zoned,
  timestamp '2024-01-01' + n % 256 * interval '1 second' as stamp,
  timestamptz '2024-01-01 00:00+00' + n / 16 * interval '1 minute' as instant,
  case when n % 7 > 0 then make_interval(0, n % 3, 0, -(n % 2), n % 5) end as span,
  md5((n % 300)::text)::uuid as key, ('{"n":  ' || n % 10 || '}')::json as document,
  jsonb_build_object('a', n % 10, 'b', array[1, 2]) as tree, array[n % 4, null] as numbers,
  (array['low', 'middle', 'high'])[n % 3 + 1]::app.mood as mood, row(n % 3, 'x')::app.pair as pair,
  n % 100 as rate, (n % 7)::oid as object, ('t' || n % 3)::name as title, null::text as nothing, 7 as same
  from generate_series(1, 9000) n;
insert into app.all_types select *, 'gone' from app.source where id <= 8900;
alter table app.all_types drop column doomed;
insert into app.all_types select * from app.source where id > 8900;
alter table app.all_types add column added int default 5;
create index on app.all_types (label, instant);
comment on table app.all_types is 'one of each';
grant usage on schema app to reader;
grant select on app.all_types to reader;
alter default privileges in schema app grant select on tables to reader;

-- Three segments, of which VACUUM leaves the first with gaps between its row IDs.
create table readings (device smallint, tick int, value int);
create index on readings (device, tick);
insert into readings select n % 4, n / 1024, n % 7 from generate_series(1, 280000) n;
delete from readings where tick < 100 and device = 3;
vacuum readings;

create table users (
  id int generated always as identity primary key, email text not null check (email like '%@%'),
  size int generated always as (length(email)) stored
);
create unique index on users (lower(email)) where email <> 'none@x';
insert into users (email) select 'User' || n || '@x' from generate_series(1, 8200) n;
create table orders (id serial primary key, buyer int references users on delete cascade, total numeric);
insert into orders (buyer, total) values (1, 1.5);
insert into orders (buyer, total) values (2, 2.25);
insert into orders (buyer, total) values (3, null);

create table events (day date, what text) partition by range (day);
create table events_old partition of events for values from (minvalue) to ('2024-01-02');
create table events_new partition of events for values from ('2024-01-02') to ('2024-01-03');
create table events_rest partition of events default;
insert into events select date '2024-01-01' + n % 3, 'e' || n % 11 from generate_series(1, 3000) n;
create materialized view totals as select what, count(*) from events group by what;
create table empty (n int);
create table emptied as select 1 as n;
delete from emptied;
create table no_columns ();
insert into no_columns default values;

\connect other
create table notes as select 'in another database' as note;
\connect postgres

-- A kill right after this leaves the patches and deletes as they are, some of them in a file.
begin;
update app.all_types set small = small + 1, word = 'v' || id % 3000 where id % 30 > 0;
update app.all_types set mixed = 1e50, label = null, span = '1 year', added = 6 where id in (2, 4000, 8999);
update app.all_types set id = -id where id = 77;
delete from app.all_types where id % 1000 = 5;
update readings set value = -1 where tick in (3, 200) and device = 1;
delete from readings where tick = 270;
update users set email = 'Changed@x' where id = 10;
delete from users where id = 2;
commit;
