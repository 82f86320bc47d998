-- ASOF JOIN, each beside its twin in plain SQL.
create table power (ts timestamp not null, site text, kw float8);
--= CREATE TABLE
insert into power values ('2025-03-01 00:00', 'east', 0), ('2025-03-01 04:00', 'east', 40), ('2025-03-01 01:00', 'west', 7),
  ('2025-03-01 02:00', null, 9);
--= INSERT 0 4
create table alarms (ts timestamp, site text);
--= CREATE TABLE
insert into alarms values ('2025-03-01 00:30', 'west'), ('2025-03-01 03:59', 'east'), ('2025-03-01 04:00', 'east'),
  (null, 'east'), ('2025-03-01 05:00', null);
--= INSERT 0 5

select ts::time, site, kw from alarms asof left join power using (site, ts) order by 1;
--~ select a.ts::time, a.site, kw from alarms a left join lateral (select * from power where site = a.site and ts <= a.ts order by ts desc limit 1) p on true order by 1
--: ts time|site text|kw float8
--> 00:30:00|west|NULL
--> 03:59:00|east|0
--> 04:00:00|east|40
--> 05:00:00|NULL|NULL
--> NULL|east|NULL
select * from alarms ASOF INNER JOIN power using (site, ts);
--~ select a.site, a.ts, kw from alarms a, lateral (select * from power where site = a.site and ts <= a.ts order by ts desc limit 1) p
--: site text|ts timestamp|kw float8
--> east|2025-03-01 03:59:00|0
--> east|2025-03-01 04:00:00|40
select * from alarms asof left outer join power using (ts);
--~ select a.*, p.site, kw from alarms a left join lateral (select * from power where ts <= a.ts order by ts desc limit 1) p on true
--: ts timestamp|site text|site text|kw float8
--> 2025-03-01 00:30:00|west|east|0
--> 2025-03-01 03:59:00|east|NULL|9
--> 2025-03-01 04:00:00|east|east|40
--> NULL|east|NULL|NULL
--> 2025-03-01 05:00:00|NULL|east|40
select a.ts, p.ts from alarms a asof join power p on p.site = a.site and p.ts < a.ts;
--~ select a.ts, p.ts from alarms a, lateral (select * from power where site = a.site and ts < a.ts order by ts desc limit 1) p
--: ts timestamp|ts timestamp
--> 2025-03-01 03:59:00|2025-03-01 00:00:00
--> 2025-03-01 04:00:00|2025-03-01 00:00:00
select a.ts, p.ts from alarms a asof join power p on a.site = p.site and a.ts <= p.ts;
--~ select a.ts, p.ts from alarms a, lateral (select * from power where site = a.site and ts >= a.ts order by ts limit 1) p
--: ts timestamp|ts timestamp
--> 2025-03-01 00:30:00|2025-03-01 01:00:00
--> 2025-03-01 03:59:00|2025-03-01 04:00:00
--> 2025-03-01 04:00:00|2025-03-01 04:00:00
select a.ts, p.ts from alarms a asof join power p on a.site is not distinct from p.site and a.ts > p.ts;
--~ select a.ts, p.ts from alarms a, lateral (select * from power where site is not distinct from a.site and ts < a.ts order by ts desc limit 1) p
--: ts timestamp|ts timestamp
--> 2025-03-01 03:59:00|2025-03-01 00:00:00
--> 2025-03-01 04:00:00|2025-03-01 00:00:00
--> 2025-03-01 05:00:00|2025-03-01 02:00:00

-- WHERE does not change which row is nearest. ON does.
select a.ts::time from alarms a asof join power p on a.site = p.site and a.ts >= p.ts where p.kw < 1;
--~ select a.ts::time from alarms a, lateral (select * from power where site = a.site and ts <= a.ts order by ts desc limit 1) p where p.kw < 1
--: ts time
--> 03:59:00
select a.ts::time from alarms a asof join power p on a.site = p.site and a.ts >= p.ts and p.kw < 1;
--~ select a.ts::time from alarms a, lateral (select * from power where site = a.site and ts <= a.ts and kw < 1 order by ts desc limit 1) p
--: ts time
--> 03:59:00
--> 04:00:00
select a.ts::time from alarms a asof join power p using (site, ts) where p.ts < '2025-03-01 04:00';
--~ select a.ts::time from alarms a, lateral (select * from power where site = a.site and ts <= a.ts order by ts desc limit 1) p where p.ts < '2025-03-01 04:00'
--: ts time
--> 03:59:00
select a.ts, kw from alarms a asof left join power p on a.site = p.site and a.ts >= p.ts and a.ts - p.ts <= '1 hour';
--~ select a.ts, kw from alarms a left join lateral (select * from power where site = a.site and ts <= a.ts and a.ts - ts <= '1 hour' order by ts desc limit 1) p on true
--: ts timestamp|kw float8
--> 2025-03-01 00:30:00|NULL
--> 2025-03-01 03:59:00|NULL
--> 2025-03-01 04:00:00|40
--> NULL|NULL
--> 2025-03-01 05:00:00|NULL
select a.ts, p from alarms a asof left join power p using (site, ts);
--~ select a.ts, (select p from power p where site = a.site and ts <= a.ts order by ts desc limit 1) as p from alarms a
--: ts timestamp|p user-defined
--> 2025-03-01 00:30:00|NULL
--> 2025-03-01 03:59:00|("2025-03-01 00:00:00",east,0)
--> 2025-03-01 04:00:00|("2025-03-01 04:00:00",east,40)
--> NULL|NULL
--> 2025-03-01 05:00:00|NULL

-- Expressions, mixed types, and the ends of a type.
select a.ts, kw from alarms a asof join power p on upper(a.site) = upper(p.site) and a.ts + interval '1 hour' >= p.ts::timestamptz;
--~ select a.ts, kw from alarms a, lateral (select * from power where site = a.site and ts <= a.ts + interval '1 hour' order by ts desc limit 1) p
--: ts timestamp|kw float8
--> 2025-03-01 00:30:00|7
--> 2025-03-01 03:59:00|40
--> 2025-03-01 04:00:00|40
select * from (values (1), (3)) l (t) asof join (values (1.00, 'a'), (2.5, 'b')) r (t, v) using (t);
--~ select * from (values (1::numeric, 'a'), (3, 'b')) answer (t, v)
--: t numeric|v text
--> 1|a
--> 3|b
create table ends as select * from (values (-9223372036854775808, '-infinity'::float8), (0, 0), (9223372036854775807, 'nan')) v (i, f);
--= SELECT 3
select l.i, a.i, b.i, c.i, d.i from ends l asof left join ends a on l.i > a.i asof left join ends b on l.i < b.i
  asof left join ends c on l.f > c.f asof left join ends d on l.f <= d.f;
--~ select i, lag(i) over w as i, lead(i) over w as i, lag(i) over w as i, i from ends window w as (order by i)
--: i int8|i int8|i int8|i int8|i int8
--> -9223372036854775808|NULL|0|NULL|-9223372036854775808
--> 0|-9223372036854775808|9223372036854775807|-9223372036854775808|0
--> 9223372036854775807|0|NULL|0|9223372036854775807
select l.x, r.i from (values (0), (5)) l (x) asof left join ends r on l.x <> 0 and 10 / l.x >= r.i;
--~ select * from (values (0, null::bigint), (5, 0)) answer (x, i)
--: x int4|i int8
--> 0|NULL
--> 5|0

-- The order of the left rows survives.
select a.ts, kw from (select * from alarms order by ts desc) a asof left join power using (site, ts) limit 3;
--~ select a.ts, kw from alarms a left join lateral (select * from power where site = a.site and ts <= a.ts order by ts desc limit 1) p on true order by 1 desc limit 3
--: ts timestamp|kw float8
--> NULL|NULL
--> 2025-03-01 05:00:00|NULL
--> 2025-03-01 04:00:00|40

-- In a subquery, a recursion, a write and a prepared statement.
select s, (select sum(kw) from alarms asof join power using (site, ts) where site = s) from unnest(array['east', 'west']) s;
--~ select * from (values ('east', 40::float8), ('west', null)) answer (s, sum)
--: s text|sum float8
--> east|40
--> west|NULL
with recursive hops (ts) as (select timestamp '2025-01-01' union all select p.ts from hops h asof join power p on h.ts < p.ts) table hops;
--~ select timestamp '2025-01-01' as ts union all select ts from power
--: ts timestamp
--> 2025-01-01 00:00:00
--> 2025-03-01 00:00:00
--> 2025-03-01 04:00:00
--> 2025-03-01 01:00:00
--> 2025-03-01 02:00:00
--@ params east|1 hour
select a.ts, kw from alarms a asof join power p on a.site = p.site and a.ts - $2::interval >= p.ts where a.site = $1;
--~ select a.ts, kw from alarms a, lateral (select * from power where site = a.site and ts <= a.ts - $2::interval order by ts desc limit 1) p where a.site = $1
--$ text|interval
--: ts timestamp|kw float8
--> 2025-03-01 03:59:00|0
--> 2025-03-01 04:00:00|0

-- The word is no keyword.
create table asof (asof int);
--= CREATE TABLE
insert into asof values (1);
--= INSERT 0 1
select * from asof join asof b using (asof);
--: asof int4
--> 1
select 1 from asof as asof left join (values (1)) b (x) on x = asof join (values (2)) c on true;
--: ?column? int4
--> 1
select 1 from power asof cross join alarms where asof.kw = 40 and alarms.ts is null;
--: ?column? int4
--> 1
select asof.kw from power asof where kw = 40;
--: kw float8
--> 40
create recursive view aliased (kw) as select asof.kw from power as asof join alarms using (ts);
--= CREATE VIEW
table aliased;
--: kw float8
--> 40
create view renamed as select asof.asof from asof join (values (1)) v (x) on x = asof;
--= CREATE VIEW
alter table asof rename to other;
--= ALTER TABLE
--@ spec
select pg_get_viewdef('renamed');
-->  select asof.asof from other AS asof join (values (1)) v (x) on x = asof;

--@@ spec
create view latest as select ts, site, kw from alarms asof join power using (site, ts);
alter table power rename to watts;
--@ restart
select kw from latest order by 1;
--> 0
--> 40
select pg_get_viewdef('latest');
-->  select ts, site, kw from alarms asof join watts power using (site, ts);
alter table watts rename to power;

select count(*) from alarms a asof join power p on a.site = p.site;
--! 42P10 ASOF JOIN needs an inequality between its sides
select 1 from alarms a asof join power p on a.site = p.site and a.ts > '2025-01-01';
--! 42P10
select 1 from alarms a asof join power p on a.ts >= p.ts or a.site = p.site;
--! 42P10
select 1 from alarms a asof join power p on p.ts between a.ts - interval '1 hour' and a.ts;
--! 42P10 ASOF JOIN has more than one inequality between its sides
select 1 from alarms asof join power;
--! 42601
select 1 from alarms asof full join power using (ts);
--! 0A000
select 1 from alarms a asof join lateral (select a.ts) p using (ts);
--! 0A000
select 1 from alarms asof join power using (ts) for update;
--! 0A000
select 1 from (select '{}'::json as t) l asof join (select '{}'::json as t) r using (t);
--! 42883
with recursive r (ts) as (select now()::timestamp union all select a.ts from alarms a asof join r using (ts)) table r;
--! 42P19
