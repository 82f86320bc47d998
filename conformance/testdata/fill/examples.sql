-- FILL and date_bin_gapfill, one example of each rule.
create table readings (ts timestamp, device text, temp float8, level int, state text);
--= CREATE TABLE
insert into readings values
  ('2024-05-01 10:00', 'a', null, 0,    'on'),
  ('2024-05-01 10:01', 'b', 5,    null, null),
  ('2024-05-01 10:02', 'a', 10,   null, null),
  ('2024-05-01 10:03', 'a', null, null, null),
  ('2024-05-01 10:04', 'b', null, 7,    'off'),
  ('2024-05-01 10:06', 'a', 30,   4,    null),
  ('2024-05-01 10:09', 'a', null, null, null);
--= INSERT 0 7
select temp, state from readings where device = 'a' fill method next;
--~ select (select s.temp from readings s where s.device = r.device and s.temp is not null and s.ts >= r.ts order by s.ts limit 1) as temp,
--~   (select s.state from readings s where s.device = r.device and s.state is not null and s.ts >= r.ts order by s.ts limit 1) as state
--~ from readings r where device = 'a' order by r.ts
--: temp float8|state text
--> 10|on
--> 10|NULL
--> 30|NULL
--> 30|NULL
--> NULL|NULL
select temp, state from readings where device = 'a' fill method previous;
--~ select (select s.temp from readings s where s.device = r.device and s.temp is not null and s.ts <= r.ts order by s.ts desc limit 1) as temp,
--~   (select s.state from readings s where s.device = r.device and s.state is not null and s.ts <= r.ts order by s.ts desc limit 1) as state
--~ from readings r where device = 'a' order by r.ts
--: temp float8|state text
--> NULL|on
--> 10|on
--> 10|on
--> 30|on
--> 30|on
-- LIMIT does not hide the later value.
select temp from readings where device = 'a' fill method next limit 1;
--~ select (select s.temp from readings s where s.device = r.device and s.temp is not null and s.ts >= r.ts order by s.ts limit 1) as temp
--~ from readings r where device = 'a' order by r.ts limit 1
--: temp float8
--> 10
-- The query's own ORDER BY sorts the filled rows. A subquery's ORDER BY sets the input order.
select ts::time, temp from readings where device = 'a' fill method next order by 1 desc limit 3;
--~ select ts::time, (select s.temp from readings s where s.device = r.device and s.temp is not null and s.ts >= r.ts order by s.ts limit 1) as temp
--~ from readings r where device = 'a' order by 1 desc limit 3
--: ts time|temp float8
--> 10:09:00|NULL
--> 10:06:00|30
--> 10:03:00|30
select temp from (select * from readings where device = 'a' order by ts desc) d fill method next;
--~ select (select s.temp from readings s where s.device = r.device and s.temp is not null and s.ts <= r.ts order by s.ts desc limit 1) as temp
--~ from readings r where device = 'a' order by r.ts desc
--: temp float8
--> 30
--> 30
--> 10
--> 10
--> NULL
-- The bound is inclusive.
select ts, temp from readings where device = 'a' fill method next time_bound 2m limit 3;
--~ select ts, (select s.temp from readings s where s.device = r.device and s.temp is not null and s.ts >= r.ts and s.ts <= r.ts + '2 minutes' order by s.ts limit 1) as temp
--~ from readings r where device = 'a' order by ts limit 3
--: ts timestamp|temp float8
--> 2024-05-01 10:00:00|10
--> 2024-05-01 10:02:00|10
--> 2024-05-01 10:03:00|NULL
select ts, temp from readings where device = 'a' fill method next time_bound interval '3 minutes' time_column ts limit 1 offset 2;
--~ select ts, (select s.temp from readings s where s.device = r.device and s.temp is not null and s.ts >= r.ts and s.ts <= r.ts + '3 minutes' order by s.ts limit 1) as temp
--~ from readings r where device = 'a' order by ts limit 1 offset 2
--: ts timestamp|temp float8
--> 2024-05-01 10:03:00|30
select device, ts, temp from readings fill method next fill_group 1;
--~ select device, ts, (select s.temp from readings s where s.device = r.device and s.temp is not null and s.ts >= r.ts order by s.ts limit 1) as temp
--~ from readings r order by device, ts
--: device text|ts timestamp|temp float8
--> a|2024-05-01 10:00:00|10
--> a|2024-05-01 10:02:00|10
--> a|2024-05-01 10:03:00|30
--> a|2024-05-01 10:06:00|30
--> a|2024-05-01 10:09:00|NULL
--> b|2024-05-01 10:01:00|5
--> b|2024-05-01 10:04:00|NULL
select ts, temp, level, state from readings where device = 'a' fill method linear;
--~ with a as (select * from readings where device = 'a')
--~ select ts,
--~   coalesce(temp, (select p.temp + (n.temp - p.temp) * extract(epoch from r.ts - p.ts) / extract(epoch from n.ts - p.ts) from a p, a n where p.ts <= r.ts and n.ts > r.ts and p.temp is not null and n.temp is not null order by p.ts desc, n.ts limit 1)) as temp,
--~   coalesce(level, (select trunc(p.level + (n.level - p.level) * extract(epoch from r.ts - p.ts) / extract(epoch from n.ts - p.ts))::int from a p, a n where p.ts <= r.ts and n.ts > r.ts and p.level is not null and n.level is not null order by p.ts desc, n.ts limit 1)) as level,
--~   state
--~ from a r order by ts
--: ts timestamp|temp float8|level int4|state text
--> 2024-05-01 10:00:00|NULL|0|on
--> 2024-05-01 10:02:00|10|1|NULL
--> 2024-05-01 10:03:00|15|2|NULL
--> 2024-05-01 10:06:00|30|4|NULL
--> 2024-05-01 10:09:00|NULL|NULL|NULL
select temp, level, state from readings where ts = '2024-05-01 10:03' fill method constant 1.5;
--~ select coalesce(temp, '1.5') as temp, level, coalesce(state, '1.5') as state from readings where ts = '2024-05-01 10:03'
--: temp float8|level int4|state text
--> 1.5|NULL|1.5
-- An outer filter or a narrower outer select list changes nothing inside the fill.
select temp from (select ts, temp from readings where device = 'a' fill method next) f where ts = '2024-05-01 10:03';
--~ select (select s.temp from readings s where s.device = r.device and s.temp is not null and s.ts >= r.ts order by s.ts limit 1) as temp
--~ from readings r where device = 'a' and ts = '2024-05-01 10:03'
--: temp float8
--> 30
select count(temp) from (select ts, device, temp from readings fill method previous time_bound 1m fill_group device) f;
--~ select count(temp) from (select (select s.temp from readings s where s.device = r.device and s.temp is not null and s.ts <= r.ts and s.ts >= r.ts - interval '1 minute' order by s.ts desc limit 1) as temp
--~ from readings r) f
--: count int8
--> 4
-- Grouped input has no order of its own, so it is put in time order.
select date_trunc('minute', ts) as minute, max(temp) from readings where device = 'a' group by 1 fill method next limit 3;
--~ with m as (select date_trunc('minute', ts) as minute, max(temp) from readings where device = 'a' group by 1)
--~ select minute, (select s.max from m s where s.max is not null and s.minute >= m.minute order by s.minute limit 1) from m order by 1 limit 3
--: minute timestamp|max float8
--> 2024-05-01 10:00:00|10
--> 2024-05-01 10:02:00|10
--> 2024-05-01 10:03:00|30
select k, v from (values (1, null), (2, 'x')) l(k, v) full join (values (3)) r(k) using (k) fill method constant 'none' order by k;
--~ select k, coalesce(v, 'none') as v from (values (1, null), (2, 'x')) l(k, v) full join (values (3)) r(k) using (k) order by k
--: k int4|v text
--> 1|none
--> 2|x
--> 3|none
select date_bin_gapfill(interval '2 minutes', ts) as bucket, avg(temp), coalesce(count(*), 0) from readings
where device = 'a' and ts >= '2024-05-01 09:58' and ts < '2024-05-01 10:08' group by 1 fill method linear;
--~ with b as (select ts, avg, count from generate_series(timestamp '2024-05-01 09:58', '2024-05-01 10:06', '2 minutes') ts
--~   left join (select date_bin('2 minutes', ts, '1970-01-01') as ts, avg(temp), count(*) from readings where device = 'a' group by 1) g using (ts))
--~ select ts as bucket,
--~   coalesce(avg, (select p.avg + (n.avg - p.avg) * extract(epoch from r.ts - p.ts) / extract(epoch from n.ts - p.ts) from b p, b n where p.ts <= r.ts and n.ts > r.ts and p.avg is not null and n.avg is not null order by p.ts desc, n.ts limit 1)) as avg,
--~   coalesce(count, 0)
--~ from b r order by ts
--: bucket timestamp|avg float8|coalesce int8
--> 2024-05-01 09:58:00|NULL|0
--> 2024-05-01 10:00:00|NULL|1
--> 2024-05-01 10:02:00|10|2
--> 2024-05-01 10:04:00|20|0
--> 2024-05-01 10:06:00|30|1
select device, date_bin_gapfill(5m, ts) as bucket, max(level) from readings
where ts between '2024-05-01 10:00' and '2024-05-01 10:10' group by 1, 2 fill method previous fill_group device;
--~ with b as (select device, date_bin('5 minutes', ts, '1970-01-01') as bucket, max(level) from readings group by 1, 2)
--~ select device, bucket, (select b.max from b where b.device = d.device and b.bucket <= g.bucket and b.max is not null order by b.bucket desc limit 1)
--~ from (select distinct device from b) d, generate_series(timestamp '2024-05-01 10:00', '2024-05-01 10:10', '5 minutes') g (bucket) order by 1, 2
--: device text|bucket timestamp|max int4
--> a|2024-05-01 10:00:00|0
--> a|2024-05-01 10:05:00|4
--> a|2024-05-01 10:10:00|4
--> b|2024-05-01 10:00:00|7
--> b|2024-05-01 10:05:00|7
--> b|2024-05-01 10:10:00|7
create view filled as select ts, temp from readings where device = 'a' fill method next;
--~ create view filled as select ts, (select s.temp from readings s where s.device = r.device and s.temp is not null and s.ts >= r.ts order by s.ts limit 1) as temp
--~ from readings r where device = 'a'
--= CREATE VIEW
select sum(temp) from filled;
--: sum float8
--> 80
-- The new words are not reserved.
select 1 fill, 2 method from (values (1)) fill;
--: fill int4|method int4
--> 1|2
--@ spec
select temp from readings fill method linear;
--! 42P10
--@ spec
select ts, temp from readings fill method next fill_group 3;
--! 42P10
--@ spec
select ts, temp from readings fill method next time_bound 1m time_column 2;
--! 42804
--@ spec
select ts, temp from readings fill method next time_column 1;
--! 42601
--@ spec
select ts, temp from readings fill method constant 0 time_bound 1m;
--! 42601
--@ spec
select date_bin_gapfill(1m, ts), count(*) from readings group by 1;
--! 22023
