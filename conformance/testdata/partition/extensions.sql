-- Pruning, AUTO and INSERT OVERWRITE, with answers derived from docs/extensions.md.
--@@ spec
create table sales (region text, amount int) partition by list (region) (partition north values in ('no', 'se'), partition south values in ('it'), partition default);
insert into sales values ('no', 1), ('it', 2), ('es', 3), (null, 4);
explain (costs off) select * from sales where region = 'no';
--> Seq Scan on sales_north sales
-->   Filter: (region = 'no'::text)
--@ params it
explain (costs off) select * from sales where region = $1;
--> Seq Scan on sales_south sales
-->   Filter: (region = $1)
explain (costs off) select * from sales where region is null or region = 'it';
--> Append
-->   ->  Seq Scan on sales_south sales_1
-->         Filter: ((region IS NULL) OR (region = 'it'::text))
-->   ->  Seq Scan on sales_default sales_2
-->         Filter: ((region IS NULL) OR (region = 'it'::text))
create view northern as select amount from sales partition (sales_north);
alter table sales rename to deals;
select amount from deals partition (north) union all select * from northern;
--> 1
--> 1
alter table deals drop partition north;
--! 2BP01
insert overwrite table deals partition (south, default) values ('it', 20);
select * from deals order by amount;
--> no|1
--> it|20
insert overwrite table deals select region, amount + 1 from deals where region = 'it';
select * from deals;
--> it|21
-- A partitioned table has no order of its own, so FILL sorts by time.
create table logs (ts timestamptz, device text, v int) unique key (ts, device) auto partition by range (date_trunc('day', ts)) ();
set timezone = 'Asia/Tokyo';
insert into logs values ('2024-01-02 00:00+00', 'a', null), ('2024-01-01 23:00+00', 'a', 1), ('2024-01-01 23:00+00', 'a', 2);
select tableoid::regclass::text, v from logs order by ts;
--> logs_p20240101000000|2
--> logs_p20240102000000|NULL
reset timezone;
select v, ts from logs fill method previous;
--> 2|2024-01-01 23:00:00+00
--> 2|2024-01-02 00:00:00+00
insert into logs values ('infinity', 'a', 1);
--! 23514
alter table logs add partition default;
--! 42P17
create table bad (k int, v int) unique key (k) partition by list (v) ();
--! 0A000
-- Names are escaped, and hashed when long. Equal values share a partition.
create table tags (tag text) partition by list (tag) with (auto_partition = true);
insert into tags values ('a b'), ('a_20b'), ('../x'), (null), (repeat('x', 70)), (repeat('x', 71)), ('');
select tableoid::regclass::text from tags where length(tag) < 9 or tag is null order by tag;
--> tags_p
--> tags_p_2e_2e_2fx
--> tags_pa_20b
--> tags_pa_5f20b
--> tags_p_null
select count(distinct tableoid) from tags;
--> 7
create table amounts (n numeric) auto partition by list (n) ();
copy amounts from stdin;
1.0
1.00
2
\.
--@ restart
select tableoid::regclass::text, n from amounts order by n, scale(n);
--> amounts_p1|1.0
--> amounts_p1|1.00
--> amounts_p2|2
