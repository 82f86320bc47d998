-- A roll-up equals its query after every kind of write, both before a refresh and after it. PostgreSQL answers a view.
create table sites (id int primary key);
--= CREATE TABLE
insert into sites values (1), (2), (3);
--= INSERT 0 3
create table t (id int primary key, ts timestamp, device int references sites on delete cascade on update cascade, v int, note text);
--= CREATE TABLE
insert into t values (1, '2025-01-01 00:10', 1, 1), (2, '2025-01-01 00:50', 1, 2), (3, '2025-01-01 01:00', 2, 4), (4, '2025-01-03 12:00', 3, 8);
--= INSERT 0 4
create view hourly_query as select date_trunc('hour', ts) as hour, device, count(*) as n, sum(v) as total from t group by 1, 2;
--= CREATE VIEW
--@ spec
create materialized view hourly with (continuous) as select date_trunc('hour', ts) as hour, device, count(*) as n, sum(v) as total from t group by 1, 2;
select * from hourly;
--~ select * from hourly_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-01-01 00:00:00|1|2|3
--> 2025-01-01 01:00:00|2|1|4
--> 2025-01-03 12:00:00|3|1|8
insert into t values (5, '2025-01-01 00:59:59.999999', 1, 16), (6, '2020-06-01', 2, 32);
--= INSERT 0 2
select * from hourly;
--~ select * from hourly_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-01-01 00:00:00|1|3|19
--> 2025-01-01 01:00:00|2|1|4
--> 2020-06-01 00:00:00|2|1|32
--> 2025-01-03 12:00:00|3|1|8
--@ spec
refresh materialized view hourly;
select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly_query v
--: count int8|md5 text
--> 4|770b50b2503971cfe576ea6c513fc062
copy t (id, ts, device, v) from stdin;
7	2025-01-03 12:30	3	64
\.
--= COPY 1
select * from hourly;
--~ select * from hourly_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-01-01 00:00:00|1|3|19
--> 2025-01-01 01:00:00|2|1|4
--> 2020-06-01 00:00:00|2|1|32
--> 2025-01-03 12:00:00|3|2|72
--@ spec
refresh materialized view hourly;
select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly_query v
--: count int8|md5 text
--> 4|76494a34e81846a957f7de8bd4168268
update t set v = v + 100 where id in (1, 4);
--= UPDATE 2
select * from hourly;
--~ select * from hourly_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-01-01 00:00:00|1|3|119
--> 2025-01-01 01:00:00|2|1|4
--> 2020-06-01 00:00:00|2|1|32
--> 2025-01-03 12:00:00|3|2|172
--@ spec
refresh materialized view hourly;
select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly_query v
--: count int8|md5 text
--> 4|e9cf0de5187c572cfee8d51905b8842b
update t set ts = ts + interval '1 day' where id in (2, 3);
--= UPDATE 2
select * from hourly;
--~ select * from hourly_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-01-02 01:00:00|2|1|4
--> 2025-01-01 00:00:00|1|2|117
--> 2025-01-02 00:00:00|1|1|2
--> 2020-06-01 00:00:00|2|1|32
--> 2025-01-03 12:00:00|3|2|172
--@ spec
refresh materialized view hourly;
select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly_query v
--: count int8|md5 text
--> 5|76aa7dd45f7c2f578f62728e7a82dc61
delete from t where id = 6;
--= DELETE 1
select * from hourly;
--~ select * from hourly_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-01-02 01:00:00|2|1|4
--> 2025-01-01 00:00:00|1|2|117
--> 2025-01-02 00:00:00|1|1|2
--> 2025-01-03 12:00:00|3|2|172
--@ spec
refresh materialized view hourly;
select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly_query v
--: count int8|md5 text
--> 4|0d3fcd1951ae7ba640b06104c5c3477c
insert into t values (8, null, 1, 1), (9, 'infinity', 1, 2), (10, '-infinity', 1, 3), (11, null, 1, 5);
--= INSERT 0 4
select * from hourly;
--~ select * from hourly_query
--: hour timestamp|device int4|n int8|total int8
--> -infinity|1|1|3
--> infinity|1|1|2
--> 2025-01-02 01:00:00|2|1|4
--> 2025-01-01 00:00:00|1|2|117
--> 2025-01-02 00:00:00|1|1|2
--> NULL|1|2|6
--> 2025-01-03 12:00:00|3|2|172
--@ spec
refresh materialized view hourly;
select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly_query v
--: count int8|md5 text
--> 7|fbc541638eb3ae5232a94b63e6b7f50f
update t set ts = case when ts is null then timestamp '2025-01-01 00:00' end where id in (8, 9);
--= UPDATE 2
select * from hourly;
--~ select * from hourly_query
--: hour timestamp|device int4|n int8|total int8
--> -infinity|1|1|3
--> 2025-01-02 01:00:00|2|1|4
--> 2025-01-01 00:00:00|1|3|118
--> 2025-01-02 00:00:00|1|1|2
--> NULL|1|2|7
--> 2025-01-03 12:00:00|3|2|172
--@ spec
refresh materialized view hourly;
select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly_query v
--: count int8|md5 text
--> 6|7c0bcf03cd8f5ba73d1d541bfe27f07c
insert into t values (1, '2025-02-01', 2, 7), (12, '2025-02-01', 2, 9) on conflict (id) do update set ts = excluded.ts, v = excluded.v;
--= INSERT 0 2
select * from hourly;
--~ select * from hourly_query
--: hour timestamp|device int4|n int8|total int8
--> -infinity|1|1|3
--> 2025-01-02 01:00:00|2|1|4
--> 2025-01-01 00:00:00|1|2|17
--> 2025-01-02 00:00:00|1|1|2
--> 2025-02-01 00:00:00|2|1|9
--> 2025-02-01 00:00:00|1|1|7
--> NULL|1|2|7
--> 2025-01-03 12:00:00|3|2|172
--@ spec
refresh materialized view hourly;
select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly_query v
--: count int8|md5 text
--> 8|6dc7f7111c9c2dd688a024d110e72e77
merge into t using (values (4, 0), (5, 1), (13, 2)) s (id, act) on t.id = s.id when matched and act = 0 then delete
  when matched then update set ts = '2025-03-01' when not matched then insert values (s.id, '2025-03-01 00:01', 1, 3);
--= MERGE 3
select * from hourly;
--~ select * from hourly_query
--: hour timestamp|device int4|n int8|total int8
--> -infinity|1|1|3
--> 2025-01-01 00:00:00|1|1|1
--> 2025-01-02 01:00:00|2|1|4
--> 2025-01-02 00:00:00|1|1|2
--> 2025-02-01 00:00:00|2|1|9
--> 2025-02-01 00:00:00|1|1|7
--> 2025-03-01 00:00:00|1|2|19
--> NULL|1|2|7
--> 2025-01-03 12:00:00|3|1|64
--@ spec
refresh materialized view hourly;
select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly_query v
--: count int8|md5 text
--> 9|d5cf825d017bb6cc68128ec9f71862e0
update sites set id = 4 where id = 3;
--= UPDATE 1
select * from hourly;
--~ select * from hourly_query
--: hour timestamp|device int4|n int8|total int8
--> -infinity|1|1|3
--> 2025-01-01 00:00:00|1|1|1
--> 2025-01-02 01:00:00|2|1|4
--> 2025-01-02 00:00:00|1|1|2
--> 2025-02-01 00:00:00|2|1|9
--> 2025-02-01 00:00:00|1|1|7
--> 2025-03-01 00:00:00|1|2|19
--> 2025-01-03 12:00:00|4|1|64
--> NULL|1|2|7
--@ spec
refresh materialized view hourly;
select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly_query v
--: count int8|md5 text
--> 9|7f855b8329973bf9dabf30a8fc11b433
delete from sites where id = 2;
--= DELETE 1
select * from hourly;
--~ select * from hourly_query
--: hour timestamp|device int4|n int8|total int8
--> -infinity|1|1|3
--> 2025-01-01 00:00:00|1|1|1
--> 2025-01-02 00:00:00|1|1|2
--> 2025-02-01 00:00:00|1|1|7
--> 2025-03-01 00:00:00|1|2|19
--> 2025-01-03 12:00:00|4|1|64
--> NULL|1|2|7
--@ spec
refresh materialized view hourly;
select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly_query v
--: count int8|md5 text
--> 7|bdc66de1a1dc3c4379d5a51c2c62b6ff
with gone as (delete from t where id = 13 returning *) insert into t select 14, ts + interval '2 hours', device, v from gone;
--= INSERT 0 1
select * from hourly;
--~ select * from hourly_query
--: hour timestamp|device int4|n int8|total int8
--> -infinity|1|1|3
--> 2025-01-01 00:00:00|1|1|1
--> 2025-01-02 00:00:00|1|1|2
--> 2025-03-01 02:00:00|1|1|3
--> 2025-02-01 00:00:00|1|1|7
--> 2025-03-01 00:00:00|1|1|16
--> 2025-01-03 12:00:00|4|1|64
--> NULL|1|2|7
--@ spec
refresh materialized view hourly;
select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly_query v
--: count int8|md5 text
--> 8|d102c278c4c073d99a959b4466702e6a
alter table t alter note type int using 0;
--= ALTER TABLE
select * from hourly;
--~ select * from hourly_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-03-01 02:00:00|1|1|3
--> NULL|1|2|7
--> 2025-03-01 00:00:00|1|1|16
--> 2025-02-01 00:00:00|1|1|7
--> -infinity|1|1|3
--> 2025-01-02 00:00:00|1|1|2
--> 2025-01-03 12:00:00|4|1|64
--> 2025-01-01 00:00:00|1|1|1
--@ spec
refresh materialized view hourly;
select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly_query v
--: count int8|md5 text
--> 8|d102c278c4c073d99a959b4466702e6a
-- Own writes count, and savepoints take them back, with any refresh among them.
begin;
--= BEGIN
insert into t values (20, '2025-04-01', 1, 1);
--= INSERT 0 1
savepoint one;
--= SAVEPOINT
update t set ts = '2025-04-02' where id in (14, 20);
--= UPDATE 2
select * from hourly;
--~ select * from hourly_query
--: hour timestamp|device int4|n int8|total int8
--> NULL|1|2|7
--> 2025-03-01 00:00:00|1|1|16
--> 2025-02-01 00:00:00|1|1|7
--> -infinity|1|1|3
--> 2025-01-02 00:00:00|1|1|2
--> 2025-01-03 12:00:00|4|1|64
--> 2025-04-02 00:00:00|1|2|4
--> 2025-01-01 00:00:00|1|1|1
--@ spec
refresh materialized view hourly;
select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly_query v
--: count int8|md5 text
--> 8|4cbf285214dc9d5379f1824d57a4816e
delete from t where id = 20;
--= DELETE 1
select * from hourly;
--~ select * from hourly_query
--: hour timestamp|device int4|n int8|total int8
--> NULL|1|2|7
--> 2025-03-01 00:00:00|1|1|16
--> 2025-02-01 00:00:00|1|1|7
--> -infinity|1|1|3
--> 2025-01-02 00:00:00|1|1|2
--> 2025-01-03 12:00:00|4|1|64
--> 2025-04-02 00:00:00|1|1|3
--> 2025-01-01 00:00:00|1|1|1
rollback to one;
--= ROLLBACK
select * from hourly;
--~ select * from hourly_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-01-01 00:00:00|1|1|1
--> 2025-04-01 00:00:00|1|1|1
--> 2025-03-01 02:00:00|1|1|3
--> NULL|1|2|7
--> 2025-03-01 00:00:00|1|1|16
--> 2025-02-01 00:00:00|1|1|7
--> -infinity|1|1|3
--> 2025-01-02 00:00:00|1|1|2
--> 2025-01-03 12:00:00|4|1|64
--@ spec
refresh materialized view hourly;
update t set v = 2 where id = 20;
--= UPDATE 1
commit;
--= COMMIT
select * from hourly;
--~ select * from hourly_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-01-01 00:00:00|1|1|1
--> 2025-04-01 00:00:00|1|1|2
--> 2025-03-01 02:00:00|1|1|3
--> NULL|1|2|7
--> 2025-03-01 00:00:00|1|1|16
--> 2025-02-01 00:00:00|1|1|7
--> -infinity|1|1|3
--> 2025-01-02 00:00:00|1|1|2
--> 2025-01-03 12:00:00|4|1|64
begin;
--= BEGIN
delete from t;
--= DELETE 10
--@ spec
refresh materialized view hourly;
rollback;
--= ROLLBACK
select * from hourly;
--~ select * from hourly_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-01-01 00:00:00|1|1|1
--> 2025-04-01 00:00:00|1|1|2
--> 2025-03-01 02:00:00|1|1|3
--> NULL|1|2|7
--> 2025-03-01 00:00:00|1|1|16
--> 2025-02-01 00:00:00|1|1|7
--> -infinity|1|1|3
--> 2025-01-02 00:00:00|1|1|2
--> 2025-01-03 12:00:00|4|1|64
-- A statement does not see its own writes.
with gone as (delete from t where id = 20) select sum(n) from hourly;
--~ with gone as (delete from t where id = 20) select sum(n) from hourly_query
--: sum numeric
--> 10
insert into t values (21, '2025-04-01', 1, 1);
--= INSERT 0 1
--@ restart
select * from hourly;
--~ select * from hourly_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-01-01 00:00:00|1|1|1
--> 2025-04-01 00:00:00|1|1|1
--> 2025-03-01 02:00:00|1|1|3
--> NULL|1|2|7
--> 2025-03-01 00:00:00|1|1|16
--> 2025-02-01 00:00:00|1|1|7
--> -infinity|1|1|3
--> 2025-01-02 00:00:00|1|1|2
--> 2025-01-03 12:00:00|4|1|64
--@ spec
insert overwrite table t select id, ts + interval '1 year', device, v, note from t where id > 9;
--@ spec
select count(*) from ((table hourly except all table hourly_query) union all (table hourly_query except all table hourly)) d;
--> 0
truncate t;
--= TRUNCATE TABLE
select * from hourly;
--~ select * from hourly_query
--: hour timestamp|device int4|n int8|total int8
--@ spec
refresh materialized view hourly;
select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly_query v
--: count int8|md5 text
--> 0|NULL
vacuum;
--= VACUUM
--@ restart
insert into t values (1, '2025-01-01', 1, 1);
--= INSERT 0 1
select * from hourly;
--~ select * from hourly_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-01-01 00:00:00|1|1|1
--@ spec
refresh materialized view hourly;
select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly_query v
--: count int8|md5 text
--> 1|8fffe912718970e14375c4227ba3767c
-- An upsert table.
--@ spec
create table u (device int, k int, ts timestamp, v int) unique key (device, k);
--@ spec
create materialized view u_hourly with (continuous) as select date_trunc('hour', ts) as hour, device, count(*) as n, sum(v) as total from u group by 1, 2;
--@ spec
insert into u values (1, 1, '2025-01-01', 1), (1, 2, '2025-01-01', 2);
--@ spec
refresh materialized view u_hourly;
--@ spec
insert into u values (1, 1, '2025-01-02', 4), (1, 3, '2025-01-03', 8), (1, 3, '2025-01-04', 16);
--@ spec
select hour::date, total from u_hourly order by 1;
--> 2025-01-01|2
--> 2025-01-02|4
--> 2025-01-04|16
