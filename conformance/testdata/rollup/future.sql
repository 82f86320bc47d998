-- Dropping a chunk must not shut a roll-up to rows that are still to come.
--@@ spec
create extension timescaledb;
create table readings (ts timestamptz not null, kw int);
select created from create_hypertable('readings', by_range('ts', interval '1 year'));
--> t
create materialized view daily with (continuous) as select time_bucket('1 day', ts) as day, sum(kw) as kw from readings group by 1;
create materialized view monthly with (continuous) as select time_bucket('1 month', day) as month, sum(kw) as kw from daily group by 1;

-- newer_than takes out what a wrong clock wrote, from the roll-ups too. Those days then take their real rows.
insert into readings values ('2020-01-01Z', 1), ('2400-01-01Z', 1000);
refresh materialized view daily;
refresh materialized view monthly;
select count(*) from drop_chunks('readings', newer_than => now() + interval '3 months');
--> 1
select day::date, kw from daily order by 1;
--> 2020-01-01|1
insert into readings values ('2400-01-01Z', 2), ('2400-02-01Z', 3);
select month::date, kw from monthly order by 1;
--> 2020-01-01|1
--> 2400-01-01|2
--> 2400-02-01|3

-- older_than freezes every bucket that has rows. Of the empty ones, it freezes those that have begun.
select count(*) from drop_chunks('readings', older_than => date '2500-01-01');
--> 2
insert into readings values ('2020-07-01Z', 4), ('2400-01-01Z', 5), ('2400-07-01Z', 6);
select day::date, kw from daily order by 1;
--> 2020-01-01|1
--> 2400-01-01|2
--> 2400-02-01|3
--> 2400-07-01|6

-- Rows of the past live on under newer_than too, and so it is for a date.
create table visits (day date not null) with (auto_partition = 'year');
create materialized view weekly with (continuous) as select time_bucket('1 week', day) as week, count(*) from visits group by 1;
insert into visits values ('2020-06-01'), ('2400-06-01');
select count(*) from drop_chunks('visits', newer_than => date '2000-01-01');
--> 2
select * from weekly;
--> 2020-06-01|1
