-- FILL reads a table in time order, however the rows came to be out of it. Answers are derived from docs/extensions.md.
--@@ spec ordered
create table r (day date, ts timestamp, v int, note text);
insert into r values ('2024-01-09', '2024-01-01 01:00', 1), ('2024-01-08', '2024-01-01 02:00', null), ('2024-01-07', '2024-01-01 03:00', 3);
create view bare as select v from r where note is null;
prepare filled as select v from bare fill method previous;
execute filled;
--> 1
--> 1
--> 3
-- The output's time comes before the table's.
select day, v from r fill method previous;
--> 2024-01-07|3
--> 2024-01-08|3
--> 2024-01-09|1
begin;
insert into r values (null, '2024-01-01 01:30', 2), (null, null, null), (null, '2024-01-01 01:30', 20);
execute filled;
--> 1
--> 2
--> 20
--> 20
--> 3
--> 3
rollback;
update r set ts = ts + interval '2 hours' where v is null;
execute filled;
--> 1
--> 3
--> 3
vacuum r;
with c as materialized (select v from bare), d as (select v + 1 as v from c)
  select array(select v from d fill method previous), array(select v from c);
--> {2,4,4}|{1,NULL,3}
select v + n from (with c as (select v from r limit 5) select * from c) s, generate_series(0, v / 3) n fill method next;
--> 1
--> 3
--> 4
delete from r where v = 3;
execute filled;
--> 1
--> 1
-- Rows are not read twice where that would show.
create sequence s;
select nextval('s') from r fill method previous;
--> 1
--> 2
-- A partitioned table has its outputs in place of insertion.
create table p (k int, ts date, v int) partition by list (k);
create table p1 partition of p for values in (1);
create table p2 partition of p for values in (2);
insert into p values (1, '2024-01-03', null), (1, '2024-01-01', 9), (2, '2024-01-02', 7), (2, '2024-01-02', 5), (2, '2024-01-04', 1);
select v from p fill method previous;
--> 9
--> 5
--> 7
--> 7
--> 1
-- Many blocks and morsels, in order and then with late rows within a block, between blocks and at the end.
create table big as select timestamp '2024-01-01' + g * interval '1 s' as ts, g, nullif(g / 2 * 2, g - 1) as v from generate_series(0, 69999) g;
create view wrong as select count(*) as rows, count(*) filter (where v is distinct from g / 2 * 2) as wrong from (select g, v from big fill method previous) f;
table wrong;
--> 70000|0
delete from big where g in (100, 32768);
insert into big select timestamp '2024-01-01' + g * interval '1 s', g, g from unnest(array[100, 32768]) g;
table wrong;
--> 70000|0
truncate big;
insert into big select timestamp '2024-01-01' + g * interval '1 s', g, nullif(g / 2 * 2, g - 1) from generate_series(0, 69999) g order by g # (g / 2 = 500)::int;
table wrong;
--> 70000|0
truncate big;
insert into big select timestamp '2024-01-01' + g * interval '1 s', g, nullif(g / 2 * 2, g - 1) from generate_series(0, 69999) g order by g < 37233, g;
table wrong;
--> 70000|0
set qserver.work_memory = 100000;
table wrong;
--> 70000|0
