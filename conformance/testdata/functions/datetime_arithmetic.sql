-- Operators, casts and constructors of dates and times, across changes of the clocks.
set timezone = 'America/New_York';
--= SET
select date '2024-02-28' + 2, 2 + date '2024-02-28', date '2024-03-01' - 1, date '2024-03-01' - date '2023-03-01', date 'infinity' + 1;
--: ?column? date|?column? date|?column? date|?column? int4|?column? date
--> 2024-03-01|2024-03-01|2024-02-29|366|infinity
select date '2024-01-31' + interval '1 month', interval '1 hour' + date '2024-01-31', date '1998-12-01' - interval '90' day, date '2024-01-31' + time '04:05', date '2024-01-31' + timetz '04:05+03';
--: ?column? timestamp|?column? timestamp|?column? timestamp|?column? timestamp|?column? timestamptz
--> 2024-02-29 00:00:00|2024-01-31 01:00:00|1998-09-02 00:00:00|2024-01-31 04:05:00|2024-01-30 20:05:00-05
select time '23:00' + interval '2 hours', time '01:00' - interval '1 day 2 hours', time '01:00' - time '03:30', timetz '23:00+03' + interval '2 hours';
--: ?column? time|?column? time|?column? interval|?column? 1266
--> 01:00:00|23:00:00|-02:30:00|01:00:00+03
select timestamp '2024-03-11' - timestamp '2024-03-09 12:00', timestamptz '2024-03-11' - timestamptz '2024-03-09 12:00', timestamp 'infinity' - timestamp '2024-01-01';
--: ?column? interval|?column? interval|?column? interval
--> 1 day 12:00:00|1 day 11:00:00|infinity
select interval '1 mon 1 day 1 hour' * 1.5, 0.1 * interval '1 year', interval '1 mon' / 7, -interval '1 day -1 hour', interval '1 day' - interval 'infinity', interval '1 day' + interval '1 mon';
--: ?column? interval|?column? interval|?column? interval|?column? interval|?column? interval|?column? interval
--> 1 mon 16 days 13:30:00|1 mon 6 days|4 days 06:51:25.6896|-1 days +01:00:00|-infinity|1 mon 1 day
select justify_hours('50 hours'), justify_days('-65 days'), justify_interval('1 mon -1 hour'), isfinite(date 'infinity'), isfinite(now()), isfinite(interval '-infinity');
--: justify_hours interval|justify_days interval|justify_interval interval|isfinite bool|isfinite bool|isfinite bool
--> 2 days 02:00:00|-2 mons -5 days|29 days 23:00:00|f|t|f
select age(timestamp '2001-04-10', timestamp '1957-06-13'), age(timestamp '2024-01-31 12:00', timestamp '2024-03-01'), age(timestamptz '2024-03-11', timestamptz '2024-03-09'), age(current_date::timestamp);
--: age interval|age interval|age interval|age interval
--> 43 years 9 mons 27 days|-1 mons -12:00:00|2 days|00:00:00
select date_add('2021-10-31 00:00+02', '1 day', 'Europe/Warsaw'), date_subtract('2021-11-01 00:00+01', '1 day', 'Europe/Warsaw'), date_add('2024-03-09 12:00', '1 day');
--: date_add timestamptz|date_subtract timestamptz|date_add timestamptz
--> 2021-10-31 19:00:00-04|2021-10-30 18:00:00-04|2024-03-10 12:00:00-04
select timestamp '2024-07-01 12:00' at time zone 'Asia/Tokyo', timestamptz '2024-07-01 12:00Z' at time zone 'PST', timestamptz '2024-07-01 12:00Z' at time zone '+03', timestamptz '2012-07-01 12:00Z' at time zone 'MSK';
--: timezone timestamptz|timezone timestamp|timezone timestamp|timezone timestamp
--> 2024-06-30 23:00:00-04|2024-07-01 04:00:00|2024-07-01 09:00:00|2012-07-01 16:00:00
select timestamp '2024-07-01 12:00' at time zone interval '05:30', timestamptz '2024-07-01 12:00Z' at local, timetz '23:00+00' at time zone 'JST';
--: timezone timestamptz|timezone timestamp|timezone 1266
--> 2024-07-01 02:30:00-04|2024-07-01 08:00:00|08:00:00+09
select make_date(2024, 2, 29), make_date(-44, 3, 15), make_time(8, 15, 23.5), make_timestamp(2013, 7, 15, 8, 15, 23.5), make_timestamptz(2013, 7, 15, 8, 15, 23.5), make_timestamptz(2013, 7, 15, 8, 15, 23.5, '+03');
--: make_date date|make_date date|make_time time|make_timestamp timestamp|make_timestamptz timestamptz|make_timestamptz timestamptz
--> 2024-02-29|0044-03-15 BC|08:15:23.5|2013-07-15 08:15:23.5|2013-07-15 08:15:23.5-04|2013-07-15 01:15:23.5-04
select make_interval(), make_interval(1, 2, 3, 4, 5, 6, 7.5), make_interval(days => 10), to_timestamp(1284352323.5), to_timestamp('-infinity'::float8);
--: make_interval interval|make_interval interval|make_interval interval|to_timestamp timestamptz|to_timestamp timestamptz
--> 00:00:00|1 year 2 mons 25 days 05:06:07.5|10 days|2010-09-13 00:32:03.5-04|-infinity
select (date '2001-02-16', date '2001-12-21') overlaps (date '2001-10-30', date '2002-10-30'), (date '2001-02-16', interval '100 days') overlaps (date '2001-10-30', date '2002-10-30'), (time '1:00', time '1:00') overlaps (time '1:00', time '0:00'), (time '1:00', time '3:00') overlaps (time '2:00', null::time), (time '1:00', null::time) overlaps (time '2:00', time '3:00');
--: overlaps bool|overlaps bool|overlaps bool|overlaps bool|overlaps bool
--> t|f|f|t|NULL
select now() = transaction_timestamp(), statement_timestamp() >= now(), clock_timestamp() >= now(), interval '-1 hour'::time, time '04:05'::interval, date(timestamp '2024-01-01 23:00');
--: ?column? bool|?column? bool|?column? bool|time time|interval interval|date date
--> t|t|t|23:00:00|04:05:00|2024-01-01
select v, v::timestamptz + interval '1 day' as day, v::timestamptz + interval '24 hours' as hours, v::timestamptz - interval '1 mon' as month from (values
    ('2024-03-09 02:30'), ('2024-03-09 12:00'), ('2024-11-02 01:30'), ('2024-03-31 00:00'),
    ('infinity')) t(v);
--: v text|day timestamptz|hours timestamptz|month timestamptz
--> 2024-03-09 02:30|2024-03-10 03:30:00-04|2024-03-10 03:30:00-04|2024-02-09 02:30:00-05
--> 2024-03-09 12:00|2024-03-10 12:00:00-04|2024-03-10 13:00:00-04|2024-02-09 12:00:00-05
--> 2024-11-02 01:30|2024-11-03 01:30:00-05|2024-11-03 01:30:00-04|2024-10-02 01:30:00-04
--> 2024-03-31 00:00|2024-04-01 00:00:00-04|2024-04-01 00:00:00-04|2024-02-29 00:00:00-05
--> infinity|infinity|infinity|infinity
select v, v::timestamptz::date, v::timestamptz::time, v::timestamptz::timetz, v::timestamptz::timestamp, v::timestamp::timestamptz, v::date::timestamptz from (values
    ('2024-11-03 05:30Z'), ('2024-11-03 06:30Z'), ('2024-03-10 02:30'), ('1800-01-01 03:00Z'),
    ('-infinity')) t(v);
--: v text|v date|v time|v 1266|v timestamp|v timestamptz|v timestamptz
--> 2024-11-03 05:30Z|2024-11-03|01:30:00|01:30:00-04|2024-11-03 01:30:00|2024-11-03 05:30:00-05|2024-11-03 00:00:00-04
--> 2024-11-03 06:30Z|2024-11-03|01:30:00|01:30:00-05|2024-11-03 01:30:00|2024-11-03 06:30:00-05|2024-11-03 00:00:00-04
--> 2024-03-10 02:30|2024-03-10|03:30:00|03:30:00-04|2024-03-10 03:30:00|2024-03-10 03:30:00-04|2024-03-10 00:00:00-05
--> 1800-01-01 03:00Z|1799-12-31|22:03:58|22:03:58-04:56:02|1799-12-31 22:03:58|1800-01-01 03:00:00-04:56:02|1800-01-01 00:00:00-04:56:02
--> -infinity|-infinity|NULL|NULL|-infinity|-infinity|-infinity
select z, timestamptz '2024-07-01 12:00Z' at time zone z from (values
    ('UTC'), ('UTC'), ('Asia/Kolkata'), (null),
    ('UTC')) t(z);
--: z text|timezone timestamp
--> UTC|2024-07-01 12:00:00
--> UTC|2024-07-01 12:00:00
--> Asia/Kolkata|2024-07-01 17:30:00
--> NULL|NULL
--> UTC|2024-07-01 12:00:00
select n, timestamp '2024-01-31' + n * interval '1 month' from generate_series(0, 3) n;
--: n int4|?column? timestamp
--> 0|2024-01-31 00:00:00
--> 1|2024-02-29 00:00:00
--> 2|2024-03-31 00:00:00
--> 3|2024-04-30 00:00:00
select * from generate_series(timestamp '2024-01-31', '2024-04-30', '1 month');
--: generate_series timestamp
--> 2024-01-31 00:00:00
--> 2024-02-29 00:00:00
--> 2024-03-29 00:00:00
--> 2024-04-29 00:00:00
select * from generate_series(timestamptz '2024-03-11', '2024-03-09', '-1 day');
--: generate_series timestamptz
--> 2024-03-11 00:00:00-04
--> 2024-03-10 00:00:00-05
--> 2024-03-09 00:00:00-05
select * from generate_series('2021-10-30 00:00+02'::timestamptz, '2021-11-01 00:00+01', '1 day', 'Europe/Warsaw');
--: generate_series timestamptz
--> 2021-10-29 18:00:00-04
--> 2021-10-30 18:00:00-04
--> 2021-10-31 19:00:00-04
select count(*), max(t) from generate_series(date '2024-03-01', date '2024-03-15', '1 minute') t;
--: count int8|max timestamptz
--> 20101|2024-03-15 00:00:00-04
select k, sum(v::interval), avg(v::interval) from (values (1, '1 mon'), (1, '1 day'), (1, '1 hour'), (2, null), (3, 'infinity'), (3, '1 day')) t(k, v) group by k order by k;
--: k int4|sum interval|avg interval
--> 1|1 mon 1 day 01:00:00|10 days 08:20:00
--> 2|NULL|NULL
--> 3|infinity|infinity
select sum(v::interval) from (values ('infinity'), ('-infinity')) t(v);
--! 22008 interval out of range
select date '5874897-12-31' + 1;
--! 22008 date out of range
select date 'infinity' - date '2024-01-01';
--! 22008 cannot subtract infinite dates
select date '300000-01-01'::timestamp;
--! 22008 date out of range for timestamp
select timestamp '294276-12-31' + interval '1 day';
--! 22008 timestamp out of range
select timestamp 'infinity' - interval 'infinity';
--! 22008 timestamp out of range
select interval '2147483647 days' + interval '1 day';
--! 22008 interval out of range
select interval '1 day' / 0;
--! 22012 division by zero
select interval 'infinity' * 0;
--! 22008 interval out of range
select time '01:00' + interval 'infinity';
--! 22008 cannot add infinite interval to time
select now() at time zone 'Mars/Olympus';
--! 22023 time zone "Mars/Olympus" not recognized
select now() at time zone interval '1 day';
--! 22023 interval time zone "1 day" must not include months or days
select make_date(2023, 2, 29);
--! 22008 date field value out of range: 2023-02-29
select make_time(24, 0, 1.5);
--! 22008 time field value out of range: 24:00:1.5
select make_timestamptz(2024, 1, 1, 0, 0, 0, '3');
--! 22023 invalid input syntax for type numeric time zone: "3"
select to_timestamp('NaN'::float8);
--! 22008 timestamp cannot be NaN
select generate_series(now(), now(), '0');
--! 22023 step size cannot equal zero
