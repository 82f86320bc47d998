-- Clustering moves rows, and FILL still takes those of one time in the order of their insertion.
create table r (device int, ts timestamp, temp int);
--= CREATE TABLE
create index by_device on r (device, ts);
--= CREATE INDEX
insert into r values (3, '2024-01-01', 30), (1, '2024-01-01', null), (2, '2024-01-01', 20), (0, '2024-01-01', null);
--= INSERT 0 4
cluster r using by_device;
--= CLUSTER
select device, temp from r fill method previous;
--~ select device, temp from (values (1, 3, 30), (2, 1, 30), (3, 2, 20), (4, 0, 20)) v (n, device, temp) order by n
--: device int4|temp int4
--> 3|30
--> 1|30
--> 2|20
--> 0|20
select device, temp from r where device <> 2 fill method next order by device;
--~ select * from (values (0, null), (1, null), (3, 30)) v (device, temp) order by device
--: device int4|temp int4
--> 0|NULL
--> 1|NULL
--> 3|30
-- A dump lists them in that order too.
--@ spec
--@ ordered
copy r (device) to stdout;
--> 3
--> 1
--> 2
--> 0
-- A rewrite keeps it.
alter table r alter temp type bigint using temp + 1;
--= ALTER TABLE
select device, temp from r fill method previous order by device;
--~ select * from (values (0, 21::bigint), (1, 31), (2, 21), (3, 31)) v (device, temp) order by device
--: device int4|temp int8
--> 0|21
--> 1|31
--> 2|21
--> 3|31
-- A table that compaction clusters by itself also gives that order to aggregates and to INSERT.
create table big (device int, ts timestamp, n int);
--= CREATE TABLE
create index on big (device, ts);
--= CREATE INDEX
insert into big select n % 100, timestamp '2024-01-01' + n / 100 * interval '1 s', n from generate_series(0, 39999) n;
--= INSERT 0 40000
vacuum big;
--= VACUUM
select array_agg(n) = array(select generate_series(0, 39999)) as in_order from big;
--: in_order bool
--> t
select string_agg(n::text, ',') from big where device < 2 and ts < '2024-01-01 00:00:03';
--: string_agg text
--> 0,1,100,101,200,201
create table copied as select * from big;
--= SELECT 40000
select array_agg(n) = array(select generate_series(0, 39999)) as in_order from copied;
--: in_order bool
--> t
select count(*) from (select n, nullif(n % 2 * n, 0) as odd, ts from big fill method previous) f where odd > n or odd < n - 1;
--~ select 0::bigint as count
--: count int8
--> 0
