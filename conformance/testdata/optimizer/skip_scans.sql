-- Each series' first or last rows. Readings come in pairs that tie in time. Device 3 has one with no time, device 4 has
-- only such, and some have no device.

create table r (id int, device int, ts timestamp, v int);
--= CREATE TABLE
create index on r (device, ts);
--= CREATE INDEX
insert into r select i, nullif(i % 4, 0), '2024-01-01'::timestamp + i / 8 * interval '1 hour', i % 7 from generate_series(0, 399) i;
--= INSERT 0 400
insert into r values (400, 3, null, 1), (401, 4, null, 2);
--= INSERT 0 2
vacuum r;
--= VACUUM
insert into r values (402, 1, '2024-02-01', null), (403, 1, '2023-01-01', 5);
--= INSERT 0 2
update r set device = 5 where id = 2;
--= UPDATE 1
delete from r where device = 2 and ts >= '2024-01-03';
--= DELETE 4
create table devices (device int, site text);
--= CREATE TABLE
insert into devices values (1, 'north'), (2, 'south'), (3, 'south'), (9, 'east');
--= INSERT 0 4
set enable_seqscan = off;
--= SET

select distinct on (device) device, ts from r order by device, ts desc;
--: device int4|ts timestamp
--> 1|2024-02-01 00:00:00
--> 2|2024-01-02 23:00:00
--> 3|NULL
--> 4|NULL
--> 5|2024-01-01 00:00:00
--> NULL|2024-01-03 01:00:00
select distinct on (device) device, ts from r order by device desc, ts desc nulls last;
--: device int4|ts timestamp
--> NULL|2024-01-03 01:00:00
--> 5|2024-01-01 00:00:00
--> 4|NULL
--> 3|2024-01-03 01:00:00
--> 2|2024-01-02 23:00:00
--> 1|2024-02-01 00:00:00
select distinct on (device) device, ts from r order by device, ts nulls first;
--: device int4|ts timestamp
--> 1|2023-01-01 00:00:00
--> 2|2024-01-01 00:00:00
--> 3|NULL
--> 4|NULL
--> 5|2024-01-01 00:00:00
--> NULL|2024-01-01 00:00:00
select distinct on (device) * from r order by device, ts desc, v, id;
--: id int4|device int4|ts timestamp|v int4
--> 402|1|2024-02-01 00:00:00|NULL
--> 378|2|2024-01-02 23:00:00|0
--> 400|3|NULL|1
--> 401|4|NULL|2
--> 2|5|2024-01-01 00:00:00|2
--> 392|NULL|2024-01-03 01:00:00|0
select distinct on (device) device, ts from r where ts < '2024-01-02' and device > 1 order by device, ts desc;
--: device int4|ts timestamp
--> 2|2024-01-01 23:00:00
--> 3|2024-01-01 23:00:00
--> 5|2024-01-01 00:00:00
select distinct on (device) device, ts from r where v = 6 order by device, ts desc;
--: device int4|ts timestamp
--> 1|2024-01-02 23:00:00
--> 2|2024-01-02 22:00:00
--> 3|2024-01-03 00:00:00
--> NULL|2024-01-03 00:00:00
select distinct on (device) device, id from r where id % 97 < 2 order by device, ts desc, id;
--: device int4|id int4
--> 1|389
--> 2|194
--> 3|291
--> NULL|388
select distinct on (device) device, ts from r where device % 2 = 1 order by device, ts;
--: device int4|ts timestamp
--> 1|2023-01-01 00:00:00
--> 3|2024-01-01 00:00:00
--> 5|2024-01-01 00:00:00
select * from (select distinct on (device) * from r order by device, ts desc, id) l where v > 2 order by device;
--: id int4|device int4|ts timestamp|v int4

create view ranked as select *, row_number() over w as n, rank() over w as place, dense_rank() over w as dense
  from r window w as (partition by device order by ts desc);
--= CREATE VIEW
select device, ts, n from ranked where n <= 3 order by 1, 3;
--: device int4|ts timestamp|n int8
--> 1|2024-02-01 00:00:00|1
--> 1|2024-01-03 01:00:00|2
--> 1|2024-01-03 01:00:00|3
--> 2|2024-01-02 23:00:00|1
--> 2|2024-01-02 23:00:00|2
--> 2|2024-01-02 22:00:00|3
--> 3|NULL|1
--> 3|2024-01-03 01:00:00|2
--> 3|2024-01-03 01:00:00|3
--> 4|NULL|1
--> 5|2024-01-01 00:00:00|1
--> NULL|2024-01-03 01:00:00|1
--> NULL|2024-01-03 01:00:00|2
--> NULL|2024-01-03 00:00:00|3
select device, ts from ranked where n = 2 order by 1;
--: device int4|ts timestamp
--> 1|2024-01-03 01:00:00
--> 2|2024-01-02 23:00:00
--> 3|2024-01-03 01:00:00
--> NULL|2024-01-03 01:00:00
select device, id, place from ranked where place < 3 order by 1, 2;
--: device int4|id int4|place int8
--> 1|393|2
--> 1|397|2
--> 1|402|1
--> 2|378|1
--> 2|382|1
--> 3|395|2
--> 3|399|2
--> 3|400|1
--> 4|401|1
--> 5|2|1
--> NULL|392|1
--> NULL|396|1
select device, id from ranked where dense = 1 order by 1, 2;
--: device int4|id int4
--> 1|402
--> 2|378
--> 2|382
--> 3|400
--> 4|401
--> 5|2
--> NULL|392
--> NULL|396
select device, id from ranked where dense <= 2 order by 1, 2;
--: device int4|id int4
--> 1|393
--> 1|397
--> 1|402
--> 2|370
--> 2|374
--> 2|378
--> 2|382
--> 3|395
--> 3|399
--> 3|400
--> 4|401
--> 5|2
--> NULL|384
--> NULL|388
--> NULL|392
--> NULL|396
select device, ts from ranked where n < 1;
--: device int4|ts timestamp
prepare latest (int) as select device, ts, n from ranked where n <= $1 order by 1, 3;
--= PREPARE
execute latest (2);
--: device int4|ts timestamp|n int8
--> 1|2024-02-01 00:00:00|1
--> 1|2024-01-03 01:00:00|2
--> 2|2024-01-02 23:00:00|1
--> 2|2024-01-02 23:00:00|2
--> 3|NULL|1
--> 3|2024-01-03 01:00:00|2
--> 4|NULL|1
--> 5|2024-01-01 00:00:00|1
--> NULL|2024-01-03 01:00:00|1
--> NULL|2024-01-03 01:00:00|2
execute latest (-1);
--: device int4|ts timestamp|n int8
execute latest (null);
--: device int4|ts timestamp|n int8
with l as (select device, ts - lead(ts, 2) over w as gap, row_number() over w as n from r window w as (partition by device order by ts desc))
  select device, gap from l where n = 1 order by 1;
--: device int4|gap interval
--> 1|28 days 23:00:00
--> 2|01:00:00
--> 3|NULL
--> 4|NULL
--> 5|NULL
--> NULL|01:00:00
select device, total from (select device, count(*) over (w rows between current row and unbounded following) as total,
  row_number() over w as n from r window w as (partition by device order by ts)) l where n = 1 order by 1;
--: device int4|total int8
--> 1|102
--> 2|95
--> 3|101
--> 4|1
--> 5|1
--> NULL|100

select device, max(ts) from r group by device order by 1;
--: device int4|max timestamp
--> 1|2024-02-01 00:00:00
--> 2|2024-01-02 23:00:00
--> 3|2024-01-03 01:00:00
--> 4|NULL
--> 5|2024-01-01 00:00:00
--> NULL|2024-01-03 01:00:00
select device, min(ts), max(ts) from r where v % 2 = 0 group by device order by 1;
--: device int4|min timestamp|max timestamp
--> 1|2024-01-01 01:00:00|2024-01-03 00:00:00
--> 2|2024-01-01 00:00:00|2024-01-02 23:00:00
--> 3|2024-01-01 00:00:00|2024-01-03 01:00:00
--> 4|NULL|NULL
--> 5|2024-01-01 00:00:00|2024-01-01 00:00:00
--> NULL|2024-01-01 00:00:00|2024-01-03 01:00:00
select device, max(ts), count(*) from r group by device order by 1;
--: device int4|max timestamp|count int8
--> 1|2024-02-01 00:00:00|102
--> 2|2024-01-02 23:00:00|95
--> 3|2024-01-03 01:00:00|101
--> 4|NULL|1
--> 5|2024-01-01 00:00:00|1
--> NULL|2024-01-03 01:00:00|100
select device, last(v, ts) as v from r where id % 8 < 4 group by device order by 1;
--~ select device, (array_agg(v order by ts desc) filter (where ts is not null))[1] as v from r where id % 8 < 4 group by device order by 1
--: device int4|v int4
--> 1|NULL
--> 2|0
--> 3|3
--> 4|NULL
--> 5|2
--> NULL|0
select first(v, ts) as first, last(v, ts) as last from r where device = 1;
--~ select (array_agg(v order by ts))[1] as first, (array_agg(v order by ts desc))[1] as last from r where device = 1
--: first int4|last int4
--> 5|NULL
select site, max(ts) from devices left join r using (device) group by site order by 1;
--: site text|max timestamp
--> east|NULL
--> north|2024-02-01 00:00:00
--> south|2024-01-03 01:00:00
select site, max(ts) from devices d join r on r.device = d.device and r.v > d.device + 3 group by site order by 1;
--: site text|max timestamp
--> north|2024-01-03 01:00:00
--> south|2024-01-02 22:00:00
select distinct device from r order by 1;
--: device int4
--> 1
--> 2
--> 3
--> 4
--> 5
--> NULL
select count(distinct device) from r where ts > '2024-01-03';
--: count int8
--> 2
select count(distinct device), count(distinct v) from r;
--: count int8|count int8
--> 5|7

begin;
--= BEGIN
delete from r where device = 1 and ts > '2024-01-02';
--= DELETE 51
insert into r values (404, 6, '2020-01-01', 0);
--= INSERT 0 1
update r set ts = '2030-01-01' where id = 3;
--= UPDATE 1
select device, max(ts) from r group by device order by 1;
--: device int4|max timestamp
--> 1|2024-01-02 00:00:00
--> 2|2024-01-02 23:00:00
--> 3|2030-01-01 00:00:00
--> 4|NULL
--> 5|2024-01-01 00:00:00
--> 6|2020-01-01 00:00:00
--> NULL|2024-01-03 01:00:00
rollback;
--= ROLLBACK

create table p (site text, device int, day date, v int) partition by range (day);
--= CREATE TABLE
create table p1 partition of p for values from (minvalue) to ('2024-01-11');
--= CREATE TABLE
create table p2 partition of p for values from ('2024-01-11') to ('2024-01-21');
--= CREATE TABLE
create table rest partition of p default;
--= CREATE TABLE
create index on p (site, device, day);
--= CREATE INDEX
insert into p select 's' || i % 2, i % 3, '2024-01-01'::date + i, i from generate_series(0, 23) i;
--= INSERT 0 24
insert into p values ('s0', 7, '2024-01-02', 100), (null, null, '2024-01-12', 101), ('s1', 1, null, 102);
--= INSERT 0 3
select distinct on (site, device) * from p order by site, device, day desc;
--: site text|device int4|day date|v int4
--> s0|0|2024-01-19|18
--> s0|1|2024-01-23|22
--> s0|2|2024-01-21|20
--> s0|7|2024-01-02|100
--> s1|0|2024-01-22|21
--> s1|1|NULL|102
--> s1|2|2024-01-24|23
--> NULL|NULL|2024-01-12|101
select device, min(day), max(day) from p group by device order by 1;
--: device int4|min date|max date
--> 0|2024-01-01|2024-01-22
--> 1|2024-01-02|2024-01-23
--> 2|2024-01-03|2024-01-24
--> 7|2024-01-02|2024-01-02
--> NULL|2024-01-12|2024-01-12
select * from (select *, row_number() over (partition by device order by day desc, v) as n from p where site = 's0') l where n <= 2 order by 2, n;
--: site text|device int4|day date|v int4|n int8
--> s0|0|2024-01-19|18|1
--> s0|0|2024-01-13|12|2
--> s0|1|2024-01-23|22|1
--> s0|1|2024-01-17|16|2
--> s0|2|2024-01-21|20|1
--> s0|2|2024-01-15|14|2
--> s0|7|2024-01-02|100|1
select distinct site from p order by 1;
--: site text
--> s0
--> s1
--> NULL
