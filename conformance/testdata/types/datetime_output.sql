-- Each DateStyle, IntervalStyle and kind of TimeZone.
set timezone = 'america/los_angeles';
--= SET
show timezone;
--: TimeZone text
--> America/Los_Angeles
--= SHOW
set datestyle = 'ISO, MDY';
--= SET
show datestyle;
--: DateStyle text
--> ISO, MDY
--= SHOW
select v, v::timestamptz, v::timestamptz::timestamp, v::timestamptz::date from (values
    ('1997-12-17 07:37:16.5'), ('1997-07-01 00:00'), ('0044-03-15 12:00 BC'), ('12345-01-02'),
    ('-infinity')) t(v);
--: v text|v timestamptz|v timestamp|v date
--> 1997-12-17 07:37:16.5|1997-12-17 07:37:16.5-08|1997-12-17 07:37:16.5|1997-12-17
--> 1997-07-01 00:00|1997-07-01 00:00:00-07|1997-07-01 00:00:00|1997-07-01
--> 0044-03-15 12:00 BC|0044-03-15 12:00:00-07:52:58 BC|0044-03-15 12:00:00 BC|0044-03-15 BC
--> 12345-01-02|12345-01-02 00:00:00-08|12345-01-02 00:00:00|12345-01-02
--> -infinity|-infinity|-infinity|-infinity
set datestyle = 'SQL, MDY';
--= SET
show datestyle;
--: DateStyle text
--> SQL, MDY
--= SHOW
select v, v::timestamptz, v::timestamptz::timestamp, v::timestamptz::date from (values
    ('1997-12-17 07:37:16.5'), ('1997-07-01 00:00'), ('0044-03-15 12:00 BC'), ('12345-01-02'),
    ('-infinity')) t(v);
--: v text|v timestamptz|v timestamp|v date
--> 1997-12-17 07:37:16.5|12/17/1997 07:37:16.5 PST|12/17/1997 07:37:16.5|12/17/1997
--> 1997-07-01 00:00|07/01/1997 00:00:00 PDT|07/01/1997 00:00:00|07/01/1997
--> 0044-03-15 12:00 BC|03/15/0044 12:00:00 LMT BC|03/15/0044 12:00:00 BC|03/15/0044 BC
--> 12345-01-02|01/02/12345 00:00:00 PST|01/02/12345 00:00:00|01/02/12345
--> -infinity|-infinity|-infinity|-infinity
set datestyle = 'SQL, DMY';
--= SET
show datestyle;
--: DateStyle text
--> SQL, DMY
--= SHOW
select v, v::timestamptz, v::timestamptz::timestamp, v::timestamptz::date from (values
    ('1997-12-17 07:37:16.5'), ('1997-07-01 00:00'), ('0044-03-15 12:00 BC'), ('12345-01-02'),
    ('-infinity')) t(v);
--: v text|v timestamptz|v timestamp|v date
--> 1997-12-17 07:37:16.5|17/12/1997 07:37:16.5 PST|17/12/1997 07:37:16.5|17/12/1997
--> 1997-07-01 00:00|01/07/1997 00:00:00 PDT|01/07/1997 00:00:00|01/07/1997
--> 0044-03-15 12:00 BC|15/03/0044 12:00:00 LMT BC|15/03/0044 12:00:00 BC|15/03/0044 BC
--> 12345-01-02|02/01/12345 00:00:00 PST|02/01/12345 00:00:00|02/01/12345
--> -infinity|-infinity|-infinity|-infinity
set datestyle = 'Postgres, MDY';
--= SET
show datestyle;
--: DateStyle text
--> Postgres, MDY
--= SHOW
select v, v::timestamptz, v::timestamptz::timestamp, v::timestamptz::date from (values
    ('1997-12-17 07:37:16.5'), ('1997-07-01 00:00'), ('0044-03-15 12:00 BC'), ('12345-01-02'),
    ('-infinity')) t(v);
--: v text|v timestamptz|v timestamp|v date
--> 1997-12-17 07:37:16.5|Wed Dec 17 07:37:16.5 1997 PST|Wed Dec 17 07:37:16.5 1997|12-17-1997
--> 1997-07-01 00:00|Tue Jul 01 00:00:00 1997 PDT|Tue Jul 01 00:00:00 1997|07-01-1997
--> 0044-03-15 12:00 BC|Fri Mar 15 12:00:00 0044 LMT BC|Fri Mar 15 12:00:00 0044 BC|03-15-0044 BC
--> 12345-01-02|Tue Jan 02 00:00:00 12345 PST|Tue Jan 02 00:00:00 12345|01-02-12345
--> -infinity|-infinity|-infinity|-infinity
set datestyle = 'Postgres, European';
--= SET
show datestyle;
--: DateStyle text
--> Postgres, DMY
--= SHOW
select v, v::timestamptz, v::timestamptz::timestamp, v::timestamptz::date from (values
    ('1997-12-17 07:37:16.5'), ('1997-07-01 00:00'), ('0044-03-15 12:00 BC'), ('12345-01-02'),
    ('-infinity')) t(v);
--: v text|v timestamptz|v timestamp|v date
--> 1997-12-17 07:37:16.5|Wed 17 Dec 07:37:16.5 1997 PST|Wed 17 Dec 07:37:16.5 1997|17-12-1997
--> 1997-07-01 00:00|Tue 01 Jul 00:00:00 1997 PDT|Tue 01 Jul 00:00:00 1997|01-07-1997
--> 0044-03-15 12:00 BC|Fri 15 Mar 12:00:00 0044 LMT BC|Fri 15 Mar 12:00:00 0044 BC|15-03-0044 BC
--> 12345-01-02|Tue 02 Jan 00:00:00 12345 PST|Tue 02 Jan 00:00:00 12345|02-01-12345
--> -infinity|-infinity|-infinity|-infinity
set datestyle = 'German';
--= SET
show datestyle;
--: DateStyle text
--> German, DMY
--= SHOW
select v, v::timestamptz, v::timestamptz::timestamp, v::timestamptz::date from (values
    ('1997-12-17 07:37:16.5'), ('1997-07-01 00:00'), ('0044-03-15 12:00 BC'), ('12345-01-02'),
    ('-infinity')) t(v);
--: v text|v timestamptz|v timestamp|v date
--> 1997-12-17 07:37:16.5|17.12.1997 07:37:16.5 PST|17.12.1997 07:37:16.5|17.12.1997
--> 1997-07-01 00:00|01.07.1997 00:00:00 PDT|01.07.1997 00:00:00|01.07.1997
--> 0044-03-15 12:00 BC|15.03.0044 12:00:00 LMT BC|15.03.0044 12:00:00 BC|15.03.0044 BC
--> 12345-01-02|02.01.12345 00:00:00 PST|02.01.12345 00:00:00|02.01.12345
--> -infinity|-infinity|-infinity|-infinity
reset datestyle;
--= RESET
set time zone -7.5;
--= SET
select current_setting('timezone'), timestamptz '2024-01-01 12:00Z', timestamptz '1924-07-01 12:00Z';
--: current_setting text|timestamptz timestamptz|timestamptz timestamptz
--> <-07:30>+07:30|2024-01-01 04:30:00-07:30|1924-07-01 04:30:00-07:30
set time zone 'UTC+3';
--= SET
select current_setting('timezone'), timestamptz '2024-01-01 12:00Z', timestamptz '1924-07-01 12:00Z';
--: current_setting text|timestamptz timestamptz|timestamptz timestamptz
--> UTC+3|2024-01-01 09:00:00-03|1924-07-01 09:00:00-03
set time zone '+05:30';
--= SET
select current_setting('timezone'), timestamptz '2024-01-01 12:00Z', timestamptz '1924-07-01 12:00Z';
--: current_setting text|timestamptz timestamptz|timestamptz timestamptz
--> +05:30|2024-01-01 06:30:00-05:30|1924-07-01 06:30:00-05:30
set time zone interval '-08:00' hour to minute;
--= SET
select current_setting('timezone'), timestamptz '2024-01-01 12:00Z', timestamptz '1924-07-01 12:00Z';
--: current_setting text|timestamptz timestamptz|timestamptz timestamptz
--> <-08>+08|2024-01-01 04:00:00-08|1924-07-01 04:00:00-08
set time zone 'NZST-12NZDT,M9.5.0,M4.1.0/3';
--= SET
select current_setting('timezone'), timestamptz '2024-01-01 12:00Z', timestamptz '1924-07-01 12:00Z';
--: current_setting text|timestamptz timestamptz|timestamptz timestamptz
--> NZST-12NZDT,M9.5.0,M4.1.0/3|2024-01-02 01:00:00+13|1924-07-02 00:00:00+12
create table spans (id int, v interval);
--= CREATE TABLE
insert into spans values (0, '0'), (1, '1 year 2 mons 3 days 04:05:06.789'), (2, '-1 year -2 mons'), (3, '-1 day +02:03'), (4, '1 mon -1 day'), (5, '-3 days -04:05:06'), (6, '1 sec'), (7, '-0.5 sec'), (8, '100 hours'), (9, 'infinity');
--= INSERT 0 10
set intervalstyle = postgres;
--= SET
select v, v::text::interval = v from spans order by id;
--: v interval|?column? bool
--> 00:00:00|t
--> 1 year 2 mons 3 days 04:05:06.789|t
--> -1 years -2 mons|t
--> -1 days +02:03:00|t
--> 1 mon -1 days|t
--> -3 days -04:05:06|t
--> 00:00:01|t
--> -00:00:00.5|t
--> 100:00:00|t
--> infinity|t
set intervalstyle = postgres_verbose;
--= SET
select v, v::text::interval = v from spans order by id;
--: v interval|?column? bool
--> @ 0|t
--> @ 1 year 2 mons 3 days 4 hours 5 mins 6.789 secs|t
--> @ 1 year 2 mons ago|t
--> @ 1 day -2 hours -3 mins ago|t
--> @ 1 mon -1 days|t
--> @ 3 days 4 hours 5 mins 6 secs ago|t
--> @ 1 sec|t
--> @ 0.5 secs ago|t
--> @ 100 hours|t
--> infinity|t
set intervalstyle = sql_standard;
--= SET
select v, v::text::interval = v from spans order by id;
--: v interval|?column? bool
--> 0|t
--> +1-2 +3 +4:05:06.789|t
--> -1-2|t
--> +0-0 -1 +2:03:00|t
--> +0-1 -1 +0:00:00|t
--> -3 4:05:06|t
--> 0:00:01|t
--> -0:00:00.5|t
--> 100:00:00|t
--> infinity|t
set intervalstyle = iso_8601;
--= SET
select v, v::text::interval = v from spans order by id;
--: v interval|?column? bool
--> PT0S|t
--> P1Y2M3DT4H5M6.789S|t
--> P-1Y-2M|t
--> P-1DT2H3M|t
--> P1M-1D|t
--> P-3DT-4H-5M-6S|t
--> PT1S|t
--> PT-0.5S|t
--> PT100H|t
--> infinity|t
--@@ details
set timezone = 'Mars/Olympus';
--! 22023 invalid value for parameter "TimeZone": "Mars/Olympus"
set time zone 200;
--! 22023 invalid value for parameter "TimeZone": "200"
--! detail: UTC timezone offset is out of range.
set datestyle = 'iso, sql';
--! 22023 invalid value for parameter "DateStyle": "iso, sql"
--! detail: Conflicting "datestyle" specifications.
set datestyle = 'klingon';
--! 22023 invalid value for parameter "DateStyle": "klingon"
--! detail: Unrecognized key word: "klingon".
set intervalstyle = 'terse';
--! 22023 invalid value for parameter "intervalstyle": "terse"
--! hint: Available values: postgres, postgres_verbose, sql_standard, iso_8601.
