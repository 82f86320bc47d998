-- Partitions that are written directly, come and go.
create table t (ts timestamp, device int, v int) partition by range (ts);
--= CREATE TABLE
create table t1 partition of t for values from ('2025-01-01') to ('2025-01-02');
--= CREATE TABLE
create table t2 partition of t for values from ('2025-01-02') to ('2025-01-03') partition by list (device);
--= CREATE TABLE
create table t2a partition of t2 for values in (1);
--= CREATE TABLE
create table t2b partition of t2 default;
--= CREATE TABLE
create table rest partition of t default;
--= CREATE TABLE
insert into t values ('2025-01-01 05:00', 1, 1), ('2025-01-02 05:00', 1, 2), ('2025-01-02 05:00', 2, 4), (null, 1, 8), ('2025-02-01', 1, 16);
--= INSERT 0 5
create view hourly_query as select date_trunc('hour', ts) as hour, device, count(*) as n, sum(v) as total from t group by 1, 2;
--= CREATE VIEW
--@ spec
create materialized view hourly with (continuous) as select date_trunc('hour', ts) as hour, device, count(*) as n, sum(v) as total from t group by 1, 2;
create view weekly_query as select date_trunc('week', hour) as week, sum(n) as n, sum(total) as total from hourly_query group by 1;
--= CREATE VIEW
--@ spec
create materialized view weekly with (continuous) as select date_trunc('week', hour) as week, sum(n) as n, sum(total) as total from hourly group by 1;
create view part_query as select date_trunc('hour', ts) as hour, device, count(*) as n, sum(v) as total from t2 group by 1, 2;
--= CREATE VIEW
--@ spec
create materialized view part with (continuous) as select date_trunc('hour', ts) as hour, device, count(*) as n, sum(v) as total from t2 group by 1, 2;
insert into t2b values ('2025-01-02 06:00', 3, 32);
--= INSERT 0 1
select * from hourly;
--~ select * from hourly_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-01-02 05:00:00|1|1|2
--> 2025-01-01 05:00:00|1|1|1
--> 2025-01-02 05:00:00|2|1|4
--> NULL|1|1|8
--> 2025-02-01 00:00:00|1|1|16
--> 2025-01-02 06:00:00|3|1|32
select * from weekly;
--~ select * from weekly_query
--: week timestamp|n numeric|total numeric
--> NULL|1|8
--> 2024-12-30 00:00:00|4|39
--> 2025-01-27 00:00:00|1|16
select * from part;
--~ select * from part_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-01-02 05:00:00|1|1|2
--> 2025-01-02 05:00:00|2|1|4
--> 2025-01-02 06:00:00|3|1|32
--@ spec
refresh materialized view hourly;
--@ spec
refresh materialized view weekly;
--@ spec
refresh materialized view part;
select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly_query v
--: count int8|md5 text
--> 6|1282128128f77e8ae8e0b78c58af8504
select count(*), md5(string_agg(v::text, ',' order by v::text)) from weekly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from weekly_query v
--: count int8|md5 text
--> 3|14555e9a10b9b366ae730ffb69ab5fb8
select count(*), md5(string_agg(v::text, ',' order by v::text)) from part v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from part_query v
--: count int8|md5 text
--> 3|7eabe96d549fb273732125e9af3d7ffc
update t set ts = '2025-01-02 07:00' where v = 1;
--= UPDATE 1
select * from hourly;
--~ select * from hourly_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-01-02 05:00:00|1|1|2
--> 2025-01-02 07:00:00|1|1|1
--> 2025-01-02 05:00:00|2|1|4
--> NULL|1|1|8
--> 2025-02-01 00:00:00|1|1|16
--> 2025-01-02 06:00:00|3|1|32
select * from weekly;
--~ select * from weekly_query
--: week timestamp|n numeric|total numeric
--> NULL|1|8
--> 2024-12-30 00:00:00|4|39
--> 2025-01-27 00:00:00|1|16
select * from part;
--~ select * from part_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-01-02 05:00:00|1|1|2
--> 2025-01-02 07:00:00|1|1|1
--> 2025-01-02 05:00:00|2|1|4
--> 2025-01-02 06:00:00|3|1|32
--@ spec
refresh materialized view hourly;
--@ spec
refresh materialized view weekly;
--@ spec
refresh materialized view part;
select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly_query v
--: count int8|md5 text
--> 6|5d5924503610b0a923a375bbdcb39c28
select count(*), md5(string_agg(v::text, ',' order by v::text)) from weekly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from weekly_query v
--: count int8|md5 text
--> 3|14555e9a10b9b366ae730ffb69ab5fb8
select count(*), md5(string_agg(v::text, ',' order by v::text)) from part v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from part_query v
--: count int8|md5 text
--> 4|d30a399627042c511096f9ac66954905
update t2a set v = v + 100;
--= UPDATE 2
select * from hourly;
--~ select * from hourly_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-01-02 05:00:00|1|1|102
--> 2025-01-02 07:00:00|1|1|101
--> 2025-01-02 05:00:00|2|1|4
--> NULL|1|1|8
--> 2025-02-01 00:00:00|1|1|16
--> 2025-01-02 06:00:00|3|1|32
select * from weekly;
--~ select * from weekly_query
--: week timestamp|n numeric|total numeric
--> NULL|1|8
--> 2024-12-30 00:00:00|4|239
--> 2025-01-27 00:00:00|1|16
select * from part;
--~ select * from part_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-01-02 05:00:00|1|1|102
--> 2025-01-02 07:00:00|1|1|101
--> 2025-01-02 05:00:00|2|1|4
--> 2025-01-02 06:00:00|3|1|32
--@ spec
refresh materialized view hourly;
--@ spec
refresh materialized view weekly;
--@ spec
refresh materialized view part;
select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly_query v
--: count int8|md5 text
--> 6|913da6024e683ca4ec3557a0daac309c
select count(*), md5(string_agg(v::text, ',' order by v::text)) from weekly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from weekly_query v
--: count int8|md5 text
--> 3|d5f0b696085d85fe2dd2016c00c74327
select count(*), md5(string_agg(v::text, ',' order by v::text)) from part v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from part_query v
--: count int8|md5 text
--> 4|60f16f837f6f40dedd13902b18f5a3e8
update t set device = 1, ts = '2025-01-01 01:00' where v = 4;
--= UPDATE 1
select * from hourly;
--~ select * from hourly_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-01-02 05:00:00|1|1|102
--> 2025-01-01 01:00:00|1|1|4
--> 2025-01-02 07:00:00|1|1|101
--> NULL|1|1|8
--> 2025-02-01 00:00:00|1|1|16
--> 2025-01-02 06:00:00|3|1|32
select * from weekly;
--~ select * from weekly_query
--: week timestamp|n numeric|total numeric
--> NULL|1|8
--> 2024-12-30 00:00:00|4|239
--> 2025-01-27 00:00:00|1|16
select * from part;
--~ select * from part_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-01-02 05:00:00|1|1|102
--> 2025-01-02 07:00:00|1|1|101
--> 2025-01-02 06:00:00|3|1|32
--@ spec
refresh materialized view hourly;
--@ spec
refresh materialized view weekly;
--@ spec
refresh materialized view part;
select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly_query v
--: count int8|md5 text
--> 6|8dbcb42f694605b2329148f73e3fcff8
select count(*), md5(string_agg(v::text, ',' order by v::text)) from weekly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from weekly_query v
--: count int8|md5 text
--> 3|d5f0b696085d85fe2dd2016c00c74327
select count(*), md5(string_agg(v::text, ',' order by v::text)) from part v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from part_query v
--: count int8|md5 text
--> 3|2bc35ee9e480db4cb642e5d38a32c53f
delete from rest where ts is null;
--= DELETE 1
select * from hourly;
--~ select * from hourly_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-01-02 05:00:00|1|1|102
--> 2025-01-01 01:00:00|1|1|4
--> 2025-01-02 07:00:00|1|1|101
--> 2025-02-01 00:00:00|1|1|16
--> 2025-01-02 06:00:00|3|1|32
select * from weekly;
--~ select * from weekly_query
--: week timestamp|n numeric|total numeric
--> 2024-12-30 00:00:00|4|239
--> 2025-01-27 00:00:00|1|16
select * from part;
--~ select * from part_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-01-02 05:00:00|1|1|102
--> 2025-01-02 07:00:00|1|1|101
--> 2025-01-02 06:00:00|3|1|32
--@ spec
refresh materialized view hourly;
--@ spec
refresh materialized view weekly;
--@ spec
refresh materialized view part;
select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly_query v
--: count int8|md5 text
--> 5|335869d40497c2a74f178cd64c66ead1
select count(*), md5(string_agg(v::text, ',' order by v::text)) from weekly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from weekly_query v
--: count int8|md5 text
--> 2|c7e8c4b220c642516d872e01fabce390
select count(*), md5(string_agg(v::text, ',' order by v::text)) from part v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from part_query v
--: count int8|md5 text
--> 3|2bc35ee9e480db4cb642e5d38a32c53f
truncate t1;
--= TRUNCATE TABLE
select * from hourly;
--~ select * from hourly_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-01-02 05:00:00|1|1|102
--> 2025-01-02 07:00:00|1|1|101
--> 2025-02-01 00:00:00|1|1|16
--> 2025-01-02 06:00:00|3|1|32
select * from weekly;
--~ select * from weekly_query
--: week timestamp|n numeric|total numeric
--> 2024-12-30 00:00:00|3|235
--> 2025-01-27 00:00:00|1|16
select * from part;
--~ select * from part_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-01-02 05:00:00|1|1|102
--> 2025-01-02 07:00:00|1|1|101
--> 2025-01-02 06:00:00|3|1|32
--@ spec
refresh materialized view hourly;
--@ spec
refresh materialized view weekly;
--@ spec
refresh materialized view part;
select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly_query v
--: count int8|md5 text
--> 4|4cac8542e744621fc7f4c5a40b7483e0
select count(*), md5(string_agg(v::text, ',' order by v::text)) from weekly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from weekly_query v
--: count int8|md5 text
--> 2|cf9feaea0c20439380182d283a9ea1e0
select count(*), md5(string_agg(v::text, ',' order by v::text)) from part v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from part_query v
--: count int8|md5 text
--> 3|2bc35ee9e480db4cb642e5d38a32c53f
create table t3 (v int, gone int, device int, ts timestamp);
--= CREATE TABLE
alter table t3 drop gone;
--= ALTER TABLE
insert into t3 values (64, 1, '2025-01-09 01:00');
--= INSERT 0 1
alter table t attach partition t3 for values from ('2025-01-09') to ('2025-01-10');
--= ALTER TABLE
select * from hourly;
--~ select * from hourly_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-01-02 05:00:00|1|1|102
--> 2025-01-02 07:00:00|1|1|101
--> 2025-01-09 01:00:00|1|1|64
--> 2025-02-01 00:00:00|1|1|16
--> 2025-01-02 06:00:00|3|1|32
select * from weekly;
--~ select * from weekly_query
--: week timestamp|n numeric|total numeric
--> 2024-12-30 00:00:00|3|235
--> 2025-01-27 00:00:00|1|16
--> 2025-01-06 00:00:00|1|64
select * from part;
--~ select * from part_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-01-02 05:00:00|1|1|102
--> 2025-01-02 07:00:00|1|1|101
--> 2025-01-02 06:00:00|3|1|32
--@ spec
refresh materialized view hourly;
--@ spec
refresh materialized view weekly;
--@ spec
refresh materialized view part;
select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly_query v
--: count int8|md5 text
--> 5|581e80c0155260399bab6ab1256b0db0
select count(*), md5(string_agg(v::text, ',' order by v::text)) from weekly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from weekly_query v
--: count int8|md5 text
--> 3|b173a55f9e9afca2b02cb59610f6a389
select count(*), md5(string_agg(v::text, ',' order by v::text)) from part v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from part_query v
--: count int8|md5 text
--> 3|2bc35ee9e480db4cb642e5d38a32c53f
update t3 set ts = ts + interval '1 hour';
--= UPDATE 1
select * from hourly;
--~ select * from hourly_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-01-02 05:00:00|1|1|102
--> 2025-01-02 07:00:00|1|1|101
--> 2025-01-09 02:00:00|1|1|64
--> 2025-02-01 00:00:00|1|1|16
--> 2025-01-02 06:00:00|3|1|32
select * from weekly;
--~ select * from weekly_query
--: week timestamp|n numeric|total numeric
--> 2024-12-30 00:00:00|3|235
--> 2025-01-27 00:00:00|1|16
--> 2025-01-06 00:00:00|1|64
select * from part;
--~ select * from part_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-01-02 05:00:00|1|1|102
--> 2025-01-02 07:00:00|1|1|101
--> 2025-01-02 06:00:00|3|1|32
--@ spec
refresh materialized view hourly;
--@ spec
refresh materialized view weekly;
--@ spec
refresh materialized view part;
select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly_query v
--: count int8|md5 text
--> 5|57f6f077e34e3d7f274c4e0827d8b1d4
select count(*), md5(string_agg(v::text, ',' order by v::text)) from weekly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from weekly_query v
--: count int8|md5 text
--> 3|b173a55f9e9afca2b02cb59610f6a389
select count(*), md5(string_agg(v::text, ',' order by v::text)) from part v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from part_query v
--: count int8|md5 text
--> 3|2bc35ee9e480db4cb642e5d38a32c53f
alter table t detach partition t3;
--= ALTER TABLE
update t3 set ts = ts + interval '9 hours';
--= UPDATE 1
alter table t attach partition t3 for values from ('2025-01-09') to ('2025-01-10');
--= ALTER TABLE
select * from hourly;
--~ select * from hourly_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-01-09 11:00:00|1|1|64
--> 2025-01-02 05:00:00|1|1|102
--> 2025-01-02 07:00:00|1|1|101
--> 2025-02-01 00:00:00|1|1|16
--> 2025-01-02 06:00:00|3|1|32
select * from weekly;
--~ select * from weekly_query
--: week timestamp|n numeric|total numeric
--> 2024-12-30 00:00:00|3|235
--> 2025-01-27 00:00:00|1|16
--> 2025-01-06 00:00:00|1|64
select * from part;
--~ select * from part_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-01-02 05:00:00|1|1|102
--> 2025-01-02 07:00:00|1|1|101
--> 2025-01-02 06:00:00|3|1|32
--@ spec
refresh materialized view hourly;
--@ spec
refresh materialized view weekly;
--@ spec
refresh materialized view part;
select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly_query v
--: count int8|md5 text
--> 5|c120cff39138e53e2894d5bf78e05b14
select count(*), md5(string_agg(v::text, ',' order by v::text)) from weekly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from weekly_query v
--: count int8|md5 text
--> 3|b173a55f9e9afca2b02cb59610f6a389
select count(*), md5(string_agg(v::text, ',' order by v::text)) from part v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from part_query v
--: count int8|md5 text
--> 3|2bc35ee9e480db4cb642e5d38a32c53f
alter table t detach partition t2;
--= ALTER TABLE
select * from hourly;
--~ select * from hourly_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-01-09 11:00:00|1|1|64
--> 2025-02-01 00:00:00|1|1|16
select * from weekly;
--~ select * from weekly_query
--: week timestamp|n numeric|total numeric
--> 2025-01-27 00:00:00|1|16
--> 2025-01-06 00:00:00|1|64
select * from part;
--~ select * from part_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-01-02 05:00:00|1|1|102
--> 2025-01-02 07:00:00|1|1|101
--> 2025-01-02 06:00:00|3|1|32
--@ spec
refresh materialized view hourly;
--@ spec
refresh materialized view weekly;
--@ spec
refresh materialized view part;
select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly_query v
--: count int8|md5 text
--> 2|46d518ad161ae6f3adcb7974d8c1fdf4
select count(*), md5(string_agg(v::text, ',' order by v::text)) from weekly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from weekly_query v
--: count int8|md5 text
--> 2|ac6192f4c040ff5e036ead7b8381936c
select count(*), md5(string_agg(v::text, ',' order by v::text)) from part v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from part_query v
--: count int8|md5 text
--> 3|2bc35ee9e480db4cb642e5d38a32c53f
delete from t2 where v = 32;
--= DELETE 1
select * from hourly;
--~ select * from hourly_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-01-09 11:00:00|1|1|64
--> 2025-02-01 00:00:00|1|1|16
select * from weekly;
--~ select * from weekly_query
--: week timestamp|n numeric|total numeric
--> 2025-01-27 00:00:00|1|16
--> 2025-01-06 00:00:00|1|64
select * from part;
--~ select * from part_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-01-02 05:00:00|1|1|102
--> 2025-01-02 07:00:00|1|1|101
--@ spec
refresh materialized view hourly;
--@ spec
refresh materialized view weekly;
--@ spec
refresh materialized view part;
select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly_query v
--: count int8|md5 text
--> 2|46d518ad161ae6f3adcb7974d8c1fdf4
select count(*), md5(string_agg(v::text, ',' order by v::text)) from weekly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from weekly_query v
--: count int8|md5 text
--> 2|ac6192f4c040ff5e036ead7b8381936c
select count(*), md5(string_agg(v::text, ',' order by v::text)) from part v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from part_query v
--: count int8|md5 text
--> 2|d73066e7d6121f1176191b8a19fcb995
alter table t attach partition t2 for values from ('2025-01-02') to ('2025-01-03');
--= ALTER TABLE
select * from hourly;
--~ select * from hourly_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-01-09 11:00:00|1|1|64
--> 2025-01-02 05:00:00|1|1|102
--> 2025-01-02 07:00:00|1|1|101
--> 2025-02-01 00:00:00|1|1|16
select * from weekly;
--~ select * from weekly_query
--: week timestamp|n numeric|total numeric
--> 2024-12-30 00:00:00|2|203
--> 2025-01-27 00:00:00|1|16
--> 2025-01-06 00:00:00|1|64
select * from part;
--~ select * from part_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-01-02 05:00:00|1|1|102
--> 2025-01-02 07:00:00|1|1|101
--@ spec
refresh materialized view hourly;
--@ spec
refresh materialized view weekly;
--@ spec
refresh materialized view part;
select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly_query v
--: count int8|md5 text
--> 4|8ca72ed73e937489b140b4a1949f5310
select count(*), md5(string_agg(v::text, ',' order by v::text)) from weekly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from weekly_query v
--: count int8|md5 text
--> 3|84526b1453cdf3bfeadc78ffd8564e85
select count(*), md5(string_agg(v::text, ',' order by v::text)) from part v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from part_query v
--: count int8|md5 text
--> 2|d73066e7d6121f1176191b8a19fcb995
drop table t2a;
--= DROP TABLE
select * from hourly;
--~ select * from hourly_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-01-09 11:00:00|1|1|64
--> 2025-02-01 00:00:00|1|1|16
select * from weekly;
--~ select * from weekly_query
--: week timestamp|n numeric|total numeric
--> 2025-01-27 00:00:00|1|16
--> 2025-01-06 00:00:00|1|64
select * from part;
--~ select * from part_query
--: hour timestamp|device int4|n int8|total int8
--@ spec
refresh materialized view hourly;
--@ spec
refresh materialized view weekly;
--@ spec
refresh materialized view part;
select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly_query v
--: count int8|md5 text
--> 2|46d518ad161ae6f3adcb7974d8c1fdf4
select count(*), md5(string_agg(v::text, ',' order by v::text)) from weekly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from weekly_query v
--: count int8|md5 text
--> 2|ac6192f4c040ff5e036ead7b8381936c
select count(*), md5(string_agg(v::text, ',' order by v::text)) from part v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from part_query v
--: count int8|md5 text
--> 0|NULL
drop table t3;
--= DROP TABLE
select * from hourly;
--~ select * from hourly_query
--: hour timestamp|device int4|n int8|total int8
--> 2025-02-01 00:00:00|1|1|16
select * from weekly;
--~ select * from weekly_query
--: week timestamp|n numeric|total numeric
--> 2025-01-27 00:00:00|1|16
select * from part;
--~ select * from part_query
--: hour timestamp|device int4|n int8|total int8
--@ spec
refresh materialized view hourly;
--@ spec
refresh materialized view weekly;
--@ spec
refresh materialized view part;
select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from hourly_query v
--: count int8|md5 text
--> 1|f93eeb6de7a5feba774ca1608ed47583
select count(*), md5(string_agg(v::text, ',' order by v::text)) from weekly v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from weekly_query v
--: count int8|md5 text
--> 1|441dd470b3e12e7812cf771db61ddc0d
select count(*), md5(string_agg(v::text, ',' order by v::text)) from part v;
--~ select count(*), md5(string_agg(v::text, ',' order by v::text)) from part_query v
--: count int8|md5 text
--> 0|NULL
-- A table that is converted keeps its roll-ups.
--@@ spec
create table c (ts timestamp, device int, v int);
insert into c values ('2025-01-01', 1, 1), ('2025-01-02', 1, 2);
create materialized view c_hourly with (continuous) as select date_trunc('hour', ts) as hour, device, count(*) as n, sum(v) as total from c group by 1, 2;
alter table c set (auto_partition = 'day');
insert into c values ('2025-01-03', 1, 4);
select hour::date, total from c_hourly order by 1;
--> 2025-01-01|1
--> 2025-01-02|2
--> 2025-01-03|4
refresh materialized view c_hourly;
insert overwrite table c partition (*) values ('2025-01-02 03:00', 1, 8);
select hour, total from c_hourly order by 1;
--> 2025-01-01 00:00:00|1
--> 2025-01-02 03:00:00|8
--> 2025-01-03 00:00:00|4
