-- FILL and gap filling at the edges of types and calendars, with answers derived from docs/extensions.md.
--@@ spec
create table r (d date, tz timestamptz, v int, n numeric(6,2), b bool, js json, vc varchar(3));
insert into r values ('2024-01-31', '2024-03-30 12:00+00', -1, 1.25, true, '1', 'abc'), (null, null, null, null, null, null, null),
  ('2024-02-29', '2024-03-31 11:30+00', null, null, null, null, null), ('2024-03-31', '2024-04-01 12:00+00', -8, 2, null, null, null);
-- 29 of 60 days: -4.38 is truncated, and 1.6125 rounded.
select d, v, n, b from r fill method linear;
--> 2024-01-31|-1|1.25|t
--> NULL|NULL|NULL|NULL
--> 2024-02-29|-4|1.61|NULL
--> 2024-03-31|-8|2.00|NULL
select d, js from r fill method previous time_bound 1mo;
--> 2024-01-31|1
--> NULL|NULL
--> 2024-02-29|1
--> 2024-03-31|NULL
select v, n, b, vc from r where d is null fill method constant 12345;
--> 12345|NULL|NULL|123
select d, v from r fill method next time_bound interval '-1 day' limit 0;
--! 22023
--@ params -1 day
select d, v from r fill method next time_bound $1;
--! 22023
select d, js from r fill method next fill_group js;
--! 42883
-- The clocks go forward between the first two times, which are 23.5 hours apart.
set timezone = 'Europe/Oslo';
select v from (select tz, v from r where tz is not null fill method previous time_bound 1d) f;
--> -1
--> -1
--> -8
select date_bin_gapfill(1d, tz), max(v) from r where tz >= '2024-03-29' and tz < '2024-04-02' group by 1;
--> 2024-03-29 00:00:00+01|NULL
--> 2024-03-30 00:00:00+01|-1
--> 2024-03-31 00:00:00+01|NULL
--> 2024-04-01 00:00:00+02|-8
select date_bin_gapfill(1us, tz), count(*) from r where tz between '2024-01-01' and '2024-04-01' group by 1;
--! 54000
create view zeroed as select * from r fill method constant 0;
alter table r rename v to w;
--@ restart
select v from zeroed limit 2;
--> -1
--> 0
