-- The spellings of dates, times and timestamps, and their errors.
select v, v::date from (values
    ('1999-01-08'), ('January 8, 1999'), ('1/8/1999'), ('01/02/03'),
    ('1999-Jan-08'), ('Jan-08-1999'), ('08-Jan-1999'), ('8 jan 99'),
    ('19990108'), ('990108'), ('1999.008'), ('J2451187'),
    ('January 8, 99 BC'), ('Fri Jan 8 1999'), ('epoch'), ('+infinity'),
    ('-infinity'), ('4714-11-24 BC'), ('5874897-12-31'), ('2024-02-29T23:00:00Z'),
    (' 1999-1-8 ')) t(v);
--: v text|v date
--> 1999-01-08|1999-01-08
--> January 8, 1999|1999-01-08
--> 1/8/1999|1999-01-08
--> 01/02/03|2003-01-02
--> 1999-Jan-08|1999-01-08
--> Jan-08-1999|1999-01-08
--> 08-Jan-1999|1999-01-08
--> 8 jan 99|1999-01-08
--> 19990108|1999-01-08
--> 990108|1999-01-08
--> 1999.008|1999-01-08
--> J2451187|1999-01-08
--> January 8, 99 BC|0099-01-08 BC
--> Fri Jan 8 1999|1999-01-08
--> epoch|1970-01-01
--> +infinity|infinity
--> -infinity|-infinity
--> 4714-11-24 BC|4714-11-24 BC
--> 5874897-12-31|5874897-12-31
--> 2024-02-29T23:00:00Z|2024-02-29
-->  1999-1-8 |1999-01-08
select v, v::time, v::timetz from (values
    ('04:05'), ('04:05:06.789'), ('040506'), ('T0405'),
    ('04:05 AM'), ('12:05 am'), ('04:05 PM'), ('24:00'),
    ('23:59:60'), ('05:06.5'), ('04:05:06.1234565'), ('allballs'),
    ('04:05:06-8'), ('040506-08'), ('040506+07:30:15'), ('04:05:06 PST'),
    ('04:05 MET DST'), ('2003-04-12 04:05:06 America/New_York'), ('04:05 Etc/GMT+3')) t(v);
--: v text|v time|v 1266
--> 04:05|04:05:00|04:05:00+00
--> 04:05:06.789|04:05:06.789|04:05:06.789+00
--> 040506|04:05:06|04:05:06+00
--> T0405|04:05:00|04:05:00+00
--> 04:05 AM|04:05:00|04:05:00+00
--> 12:05 am|00:05:00|00:05:00+00
--> 04:05 PM|16:05:00|16:05:00+00
--> 24:00|24:00:00|24:00:00+00
--> 23:59:60|24:00:00|24:00:00+00
--> 05:06.5|00:05:06.5|00:05:06.5+00
--> 04:05:06.1234565|04:05:06.123456|04:05:06.123456+00
--> allballs|00:00:00|00:00:00+00
--> 04:05:06-8|04:05:06|04:05:06-08
--> 040506-08|04:05:06|04:05:06-08
--> 040506+07:30:15|04:05:06|04:05:06+07:30:15
--> 04:05:06 PST|04:05:06|04:05:06-08
--> 04:05 MET DST|04:05:00|04:05:00+02
--> 2003-04-12 04:05:06 America/New_York|04:05:06|04:05:06-04
--> 04:05 Etc/GMT+3|04:05:00|04:05:00-03
select v, v::timestamp, v::timestamptz from (values
    ('2024-03-10'), ('2024-03-10T02:30:00.5'), ('2024-03-10 02:30:00+05:30'), ('20240310T023000Z'),
    ('2024-03-10 02:30 america/new_york'), ('2024-11-03 01:30 America/New_York'), ('Sun Nov 03 01:30:00 2024 EDT'), ('2012-06-01 12:00 MSK'),
    ('2020-06-01 12:00 MSK'), ('1800-01-01 Europe/Paris'), ('3024-07-01 Europe/Paris'), ('2024-07-01 12:00 UTC+3'),
    ('2024-07-01 12:00 xst5xdt'), ('J2451187.25'), ('2024-12-31 24:00'), ('0001-01-01 12:00 BC'),
    ('294276-12-31 23:59:59.999999'), ('epoch'), ('infinity')) t(v);
--: v text|v timestamp|v timestamptz
--> 2024-03-10|2024-03-10 00:00:00|2024-03-10 00:00:00+00
--> 2024-03-10T02:30:00.5|2024-03-10 02:30:00.5|2024-03-10 02:30:00.5+00
--> 2024-03-10 02:30:00+05:30|2024-03-10 02:30:00|2024-03-09 21:00:00+00
--> 20240310T023000Z|2024-03-10 02:30:00|2024-03-10 02:30:00+00
--> 2024-03-10 02:30 america/new_york|2024-03-10 02:30:00|2024-03-10 07:30:00+00
--> 2024-11-03 01:30 America/New_York|2024-11-03 01:30:00|2024-11-03 06:30:00+00
--> Sun Nov 03 01:30:00 2024 EDT|2024-11-03 01:30:00|2024-11-03 05:30:00+00
--> 2012-06-01 12:00 MSK|2012-06-01 12:00:00|2012-06-01 08:00:00+00
--> 2020-06-01 12:00 MSK|2020-06-01 12:00:00|2020-06-01 09:00:00+00
--> 1800-01-01 Europe/Paris|1800-01-01 00:00:00|1799-12-31 23:50:39+00
--> 3024-07-01 Europe/Paris|3024-07-01 00:00:00|3024-06-30 22:00:00+00
--> 2024-07-01 12:00 UTC+3|2024-07-01 12:00:00|2024-07-01 15:00:00+00
--> 2024-07-01 12:00 xst5xdt|2024-07-01 12:00:00|2024-07-01 16:00:00+00
--> J2451187.25|1999-01-08 06:00:00|1999-01-08 06:00:00+00
--> 2024-12-31 24:00|2025-01-01 00:00:00|2025-01-01 00:00:00+00
--> 0001-01-01 12:00 BC|0001-01-01 12:00:00 BC|0001-01-01 12:00:00+00 BC
--> 294276-12-31 23:59:59.999999|294276-12-31 23:59:59.999999|294276-12-31 23:59:59.999999+00
--> epoch|1970-01-01 00:00:00|1970-01-01 00:00:00+00
--> infinity|infinity|infinity
--@ simple
select 'today'::date = current_date, 'tomorrow'::date - 'yesterday'::date, 'now'::timestamptz = now(), 'today'::timestamp = date_trunc('day', localtimestamp);
--: ?column? bool|?column? int4|?column? bool|?column? bool
--> t|2|t|t
select '1999-12-31 23:59:59.5'::timestamp(0), '2000-01-01 00:00:00.5'::timestamptz(0), '23:59:59.96'::time(1), '01:02:03.456+04'::timetz(2);
--: timestamp timestamp|timestamptz timestamptz|time time|timetz 1266
--> 1999-12-31 23:59:59|2000-01-01 00:00:01+00|24:00:00|01:02:03.46+04
select v, v::timestamp::timestamp(2) from (values
    ('1990-01-01 00:00:00.125'), ('2010-01-01 00:00:00.125'), ('infinity')) t(v);
--: v text|v timestamp
--> 1990-01-01 00:00:00.125|1990-01-01 00:00:00.12
--> 2010-01-01 00:00:00.125|2010-01-01 00:00:00.13
--> infinity|infinity
select v::timetz from (values ('12:00+02'), ('10:00+00'), ('11:00+01'), ('23:00-10'), ('00:00+14'), ('10:00:01+00')) t(v) order by 1;
--: v 1266
--> 00:00:00+14
--> 12:00:00+02
--> 11:00:00+01
--> 10:00:00+00
--> 10:00:01+00
--> 23:00:00-10
set datestyle = 'ISO, DMY';
--= SET
select '01/02/03'::date, '13.1.1999'::date;
--: date date|date date
--> 2003-02-01|1999-01-13
set datestyle = 'YMD';
--= SET
select '01/02/03'::date, '99-Jan-08'::date;
--: date date|date date
--> 2001-02-03|1999-01-08
reset datestyle;
--= RESET
--@@ details
select ''::date;
--! 22007 invalid input syntax for type date: ""
--! position: 8
select 'foo'::date;
--! 22007 invalid input syntax for type date: "foo"
--! position: 8
select '13/13/1999'::date;
--! 22008 date/time field value out of range: "13/13/1999"
--! position: 8
--! hint: Perhaps you need a different "datestyle" setting.
select '2023-02-29'::date;
--! 22008 date/time field value out of range: "2023-02-29"
--! position: 8
select '0000-01-01'::date;
--! 22008 date/time field value out of range: "0000-01-01"
--! position: 8
select '1999-01'::date;
--! 22007 invalid input syntax for type date: "1999-01"
--! position: 8
select '5874898-01-01'::date;
--! 22008 date out of range: "5874898-01-01"
--! position: 8
select '4714-11-23 BC'::date;
--! 22008 date out of range: "4714-11-23 BC"
--! position: 8
select '1999-01-08 1999-01-09'::date;
--! 22007 invalid input syntax for type date: "1999-01-08 1999-01-09"
--! position: 8
select '1999-01-08 25:00'::date;
--! 22008 date/time field value out of range: "1999-01-08 25:00"
--! position: 8
select '24:00:01'::time;
--! 22008 date/time field value out of range: "24:00:01"
--! position: 8
select '04:60'::time;
--! 22008 date/time field value out of range: "04:60"
--! position: 8
select '13:00 pm'::time;
--! 22008 date/time field value out of range: "13:00 pm"
--! position: 8
select '4'::time;
--! 22007 invalid input syntax for type time: "4"
--! position: 8
select '04:05 America/New_York'::time;
--! 22007 invalid input syntax for type time: "04:05 America/New_York"
--! position: 8
select 'infinity'::time;
--! 22007 invalid input syntax for type time: "infinity"
--! position: 8
select '04:05+16'::timetz;
--! 22009 time zone displacement out of range: "04:05+16"
--! position: 8
select '04:05 Mars/Olympus'::timetz;
--! 22023 time zone "mars/olympus" not recognized
--! position: 8
select '04:05'::timestamp;
--! 22007 invalid input syntax for type timestamp: "04:05"
--! position: 8
select '294277-01-01'::timestamp;
--! 22008 timestamp out of range: "294277-01-01"
--! position: 8
select '1999-01-08 04:05 nowhere'::timestamp;
--! 22007 invalid input syntax for type timestamp: "1999-01-08 04:05 nowhere"
--! position: 8
select '294276-12-31 23:00-05'::timestamptz;
--! 22008 timestamp out of range: "294276-12-31 23:00-05"
--! position: 8
select '1999-01-08 04:05+01 PST'::timestamptz;
--! 22007 invalid input syntax for type timestamp with time zone: "1999-01-08 04:05+01 PST"
--! position: 8
select '1999-01-08 dst'::timestamptz;
--! 22007 invalid input syntax for type timestamp with time zone: "1999-01-08 dst"
--! position: 8
