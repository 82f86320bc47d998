-- Upsert tables, partial updates, partitions and INSERT OVERWRITE.
--@@ spec ordered
create table profile (k1 int, k2 int, v1 int not null default 0, v2 text) unique key (k1, k2);
insert into profile values (1, 2, 10, 'first'), (1, 2, 11, 'second'), (3, 4, 30, 'kept');
update profile set v1 = v1 + 1 where k1 = 1 and k2 = 2;
select * from profile order by 1;
--> 1|2|12|second
--> 3|4|30|kept
-- A plain INSERT replaces the whole row. A partial one keeps the columns that it does not list.
insert into profile (k1, k2, v1) values (1, 2, 13);
set enable_unique_key_partial_update = true;
insert into profile (k1, k2, v1) values (3, 4, 31);
insert into profile (k1, k2, v2) values (5, 6, 'new');
select * from profile order by 1;
--> 1|2|13|NULL
--> 3|4|31|kept
--> 5|6|0|new
delete from profile where k1 = 3;
insert into profile (k1, k2, v1) values (3, 4, 32);
select * from profile where k1 = 3;
--> 3|4|32|NULL
insert into profile (k1, v1) values (1, 14);
--! 23502
set partial_update_new_key_behavior = 'error';
insert into profile (k1, k2, v1) values (1, 2, 99), (7, 8, 70);
--! P0002
select sum(v1) from profile;
--> 45
reset all;
-- The default partition takes what no other does.
create table sales (region text, amount int) partition by list (region) (partition north values in ('no', 'se'), partition default);
insert into sales values ('no', 1), ('it', 2), ('es', 3), (null, 4);
select amount from sales partition default order by 1;
--> 2
--> 3
--> 4
select amount from sales where region = 'it';
--> 2
create table sales_iberia partition of sales for values in ('es');
--! 23514
alter table sales add partition south values in ('it');
select amount from sales partition (north, south) order by 1;
--> 1
--> 2
insert into sales select * from sales partition default where region = 'it';
select count(*) from sales;
--> 4
select * from sales partition (nowhere);
--! 42P01
alter table sales add partition default;
--! 42P17
create table strict_sales (region text) partition by list (region) (partition north values in ('no'));
insert into strict_sales values ('it');
--! 23514
alter table strict_sales add partition default;
insert into strict_sales values ('it');
-- Automatic partitions, and the three forms of INSERT OVERWRITE.
create table visits (city text, n int) auto partition by list (city) (partition oslo values in ('Oslo'));
insert into visits values ('Oslo', 1), ('Rome', 2), ('Lima', 3);
select count(*) from pg_inherits where inhparent = 'visits'::regclass;
--> 3
insert overwrite table visits partition (oslo) values ('Oslo', 10), ('Kyiv', 40);
--! 23514
insert overwrite table visits partition (oslo) values ('Oslo', 10);
insert overwrite table visits partition (*) select city, n * 10 from visits where city = 'Rome';
select * from visits order by n;
--> Lima|3
--> Oslo|10
--> Rome|20
insert overwrite table visits values ('Kyiv', 40);
--! 23514
set enable_auto_create_when_overwrite = true;
insert overwrite table visits partition (oslo) values ('Kyiv', 40);
--! 23514
select count(*) from pg_inherits where inhparent = 'visits'::regclass;
--> 3
insert overwrite table visits values ('Kyiv', 40);
select * from visits;
--> Kyiv|40
create table events (happened timestamp not null, n int) auto partition by range (date_trunc(happened, 'month')) ();
insert into events values ('2024-01-31 23:59', 1), ('2024-02-01', 2), ('2024-02-29', 3);
select sum(n) from events partition (p20240201000000);
--> 5
begin;
insert into events values ('2024-03-01', 4);
rollback;
select count(*) from pg_inherits where inhparent = 'events'::regclass;
--> 2
alter table events drop partition p20240101000000;
select sum(n) from events;
--> 5
