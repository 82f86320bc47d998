-- extract, date_part, date_trunc and date_bin.
set timezone = 'America/St_Johns';
--= SET
select v, extract(year from v::date), extract(month from v::timestamp), extract(epoch from v::timestamptz), date_part('hour', v::timestamptz) from (values
    ('1969-12-31 23:59:59.5'), ('0001-01-01 BC'), ('294276-01-01 00:00:00.123456'), ('infinity'),
    ('-infinity')) t(v);
--: v text|extract numeric|extract numeric|extract numeric|date_part float8
--> 1969-12-31 23:59:59.5|1969|12|12599.500000|23
--> 0001-01-01 BC|-1|1|-62167206548.000000|0
--> 294276-01-01 00:00:00.123456|294276|1|9224286406200.123500|0
--> infinity|Infinity|NULL|Infinity|NULL
--> -infinity|-Infinity|NULL|-Infinity|NULL
select v, pg_catalog.extract(v, timestamptz '2021-01-03 20:38:40.123456'), date_part(v, timestamptz '2021-01-03 20:38:40.123456'), date_part(v, timestamptz 'infinity') from (values
    ('microseconds'), ('milliseconds'), ('second'), ('minute'),
    ('hour'), ('timezone'), ('timezone_hour'), ('timezone_minute'),
    ('day'), ('week'), ('month'), ('quarter'),
    ('year'), ('decade'), ('century'), ('millennium'),
    ('dow'), ('isodow'), ('doy'), ('isoyear'),
    ('julian'), ('epoch')) t(v);
--: v text|extract numeric|date_part float8|date_part float8
--> microseconds|40123456|40123456|NULL
--> milliseconds|40123.456|40123.456|NULL
--> second|40.123456|40.123456|NULL
--> minute|38|38|NULL
--> hour|20|20|NULL
--> timezone|-12600|-12600|NULL
--> timezone_hour|-3|-3|NULL
--> timezone_minute|-30|-30|NULL
--> day|3|3|NULL
--> week|53|53|NULL
--> month|1|1|NULL
--> quarter|1|1|NULL
--> year|2021|2021|Infinity
--> decade|202|202|Infinity
--> century|21|21|Infinity
--> millennium|3|3|Infinity
--> dow|0|0|NULL
--> isodow|7|7|NULL
--> doy|3|3|NULL
--> isoyear|2020|2020|Infinity
--> julian|2459218.86018661407407407407|2459218.860186614|Infinity
--> epoch|1609718920.123456|1609718920.123456|Infinity
select v, pg_catalog.extract(v, date '2000-12-31'), pg_catalog.extract(v, date '0101-01-01 BC'), date_part(v, date '2024-02-29') from (values
    ('day'), ('week'), ('month'), ('quarter'),
    ('year'), ('decade'), ('century'), ('millennium'),
    ('dow'), ('isodow'), ('doy'), ('isoyear'),
    ('julian'), ('epoch')) t(v);
--: v text|extract numeric|extract numeric|date_part float8
--> day|31|1|29
--> week|52|1|9
--> month|12|1|2
--> quarter|4|1|1
--> year|2000|-101|2024
--> decade|200|-10|202
--> century|20|-2|21
--> millennium|2|-1|3
--> dow|0|1|4
--> isodow|7|1|4
--> doy|366|1|60
--> isoyear|2000|-101|2024
--> julian|2451910|1684536|2460370
--> epoch|978220800|-65322892800|1709164800
select v, pg_catalog.extract(v, time '20:38:40.5'), pg_catalog.extract(v, timetz '20:38:40.5-03:30') from (values
    ('microseconds'), ('milliseconds'), ('second'), ('minute'),
    ('hour'), ('epoch')) t(v);
--: v text|extract numeric|extract numeric
--> microseconds|40500000|40500000
--> milliseconds|40500.000|40500.000
--> second|40.500000|40.500000
--> minute|38|38
--> hour|20|20
--> epoch|74320.500000|86920.500000
select v, pg_catalog.extract(v, interval '1234 years 5 mons 6 days 107:08:09.5'), date_part(v, interval '-14 mons -00:01:02.5'), date_part(v, interval '-infinity') from (values
    ('microseconds'), ('milliseconds'), ('second'), ('minute'),
    ('hour'), ('day'), ('month'), ('quarter'),
    ('year'), ('decade'), ('century'), ('millennium'),
    ('epoch')) t(v);
--: v text|extract numeric|date_part float8|date_part float8
--> microseconds|9500000|-2500000|NULL
--> milliseconds|9500.000|-2500|NULL
--> second|9.500000|-2.5|NULL
--> minute|8|-1|NULL
--> hour|107|0|-Infinity
--> day|6|0|-Infinity
--> month|5|-2|NULL
--> quarter|2|1|NULL
--> year|1234|-1|-Infinity
--> decade|123|0|-Infinity
--> century|12|0|-Infinity
--> millennium|1|0|-Infinity
--> epoch|38955942489.500000|-36741662.5|-Infinity
select v, date_trunc(v, timestamp '2024-08-15 20:38:40.123456'), date_trunc(v, timestamp '0044-03-15 01:02:03.5 BC'), date_trunc(v, timestamptz '2024-11-03 04:10Z'), date_trunc(v, timestamptz '2024-11-03 04:10Z', 'Australia/Sydney') from (values
    ('microseconds'), ('milliseconds'), ('second'), ('minute'),
    ('hour'), ('day'), ('week'), ('month'),
    ('quarter'), ('year'), ('decade'), ('century'),
    ('millennium')) t(v);
--: v text|date_trunc timestamp|date_trunc timestamp|date_trunc timestamptz|date_trunc timestamptz
--> microseconds|2024-08-15 20:38:40.123456|0044-03-15 01:02:03.5 BC|2024-11-03 01:40:00-02:30|2024-11-03 01:40:00-02:30
--> milliseconds|2024-08-15 20:38:40.123|0044-03-15 01:02:03.5 BC|2024-11-03 01:40:00-02:30|2024-11-03 01:40:00-02:30
--> second|2024-08-15 20:38:40|0044-03-15 01:02:03 BC|2024-11-03 01:40:00-02:30|2024-11-03 01:40:00-02:30
--> minute|2024-08-15 20:38:00|0044-03-15 01:02:00 BC|2024-11-03 01:40:00-02:30|2024-11-03 01:40:00-02:30
--> hour|2024-08-15 20:00:00|0044-03-15 01:00:00 BC|2024-11-03 01:00:00-02:30|2024-11-03 01:30:00-02:30
--> day|2024-08-15 00:00:00|0044-03-15 00:00:00 BC|2024-11-03 00:00:00-02:30|2024-11-02 10:30:00-02:30
--> week|2024-08-12 00:00:00|0044-03-11 00:00:00 BC|2024-10-28 00:00:00-02:30|2024-10-27 10:30:00-02:30
--> month|2024-08-01 00:00:00|0044-03-01 00:00:00 BC|2024-11-01 00:00:00-02:30|2024-10-31 10:30:00-02:30
--> quarter|2024-07-01 00:00:00|0044-01-01 00:00:00 BC|2024-10-01 00:00:00-02:30|2024-09-30 11:30:00-02:30
--> year|2024-01-01 00:00:00|0044-01-01 00:00:00 BC|2024-01-01 00:00:00-03:30|2023-12-31 09:30:00-03:30
--> decade|2020-01-01 00:00:00|0051-01-01 00:00:00 BC|2020-01-01 00:00:00-03:30|2019-12-31 09:30:00-03:30
--> century|2001-01-01 00:00:00|0100-01-01 00:00:00 BC|2001-01-01 00:00:00-03:30|2000-12-31 09:30:00-03:30
--> millennium|2001-01-01 00:00:00|1000-01-01 00:00:00 BC|2001-01-01 00:00:00-03:30|2000-12-31 09:30:00-03:30
select v, date_trunc(v, interval '1234 years 5 mons 6 days 07:08:09.123456') from (values
    ('microseconds'), ('milliseconds'), ('second'), ('minute'),
    ('hour'), ('day'), ('month'), ('quarter'),
    ('year'), ('decade'), ('century'), ('millennium')) t(v);
--: v text|date_trunc interval
--> microseconds|1234 years 5 mons 6 days 07:08:09.123456
--> milliseconds|1234 years 5 mons 6 days 07:08:09.123
--> second|1234 years 5 mons 6 days 07:08:09
--> minute|1234 years 5 mons 6 days 07:08:00
--> hour|1234 years 5 mons 6 days 07:00:00
--> day|1234 years 5 mons 6 days
--> month|1234 years 5 mons
--> quarter|1234 years 3 mons
--> year|1234 years
--> decade|1230 years
--> century|1200 years
--> millennium|1000 years
select v, date_bin('15 min', v::timestamp, '2001-01-01 00:02:30'), date_bin('1 day', v::timestamptz, '2001-01-01') from (values
    ('2020-07-11 15:44:17'), ('1960-02-11 15:44:17'), ('2001-01-01 00:02:30'), ('infinity')) t(v);
--: v text|date_bin timestamp|date_bin timestamptz
--> 2020-07-11 15:44:17|2020-07-11 15:32:30|2020-07-11 01:00:00-02:30
--> 1960-02-11 15:44:17|1960-02-11 15:32:30|1960-02-11 00:00:00-03:30
--> 2001-01-01 00:02:30|2001-01-01 00:02:30|2001-01-01 00:00:00-03:30
--> infinity|infinity|infinity
create table ticks as select t from generate_series(timestamptz '2023-12-25', '2024-12-01', '97 minutes') t;
--= SELECT 5078
select date_trunc('month', t), count(*), count(distinct date_trunc('day', t)) as days, count(distinct date_trunc('hour', t)) as hours, count(distinct t::date) as dates, sum(extract(hour from t)), sum(extract(doy from t)) from ticks group by 1 order by 1;
--: date_trunc timestamptz|count int8|days int8|hours int8|dates int8|sum numeric|sum numeric
--> 2023-12-01 00:00:00-03:30|104|7|104|7|1192|37645
--> 2024-01-01 00:00:00-03:30|461|31|461|31|5290|7376
--> 2024-02-01 00:00:00-03:30|430|29|430|29|4935|19784
--> 2024-03-01 00:00:00-03:30|460|31|460|31|5319|34965
--> 2024-04-01 00:00:00-02:30|445|30|445|30|5104|47396
--> 2024-05-01 00:00:00-02:30|460|31|460|31|5296|63014
--> 2024-06-01 00:00:00-02:30|446|30|446|30|5151|74705
--> 2024-07-01 00:00:00-02:30|460|31|460|31|5258|91089
--> 2024-08-01 00:00:00-02:30|460|31|460|31|5297|105341
--> 2024-09-01 00:00:00-02:30|445|30|445|30|5147|115469
--> 2024-10-01 00:00:00-02:30|461|31|461|31|5282|133690
--> 2024-11-01 00:00:00-02:30|446|30|446|30|5116|142947
select count(distinct date_bin('5 hours', t, '2024-06-01')), count(distinct date_trunc('week', t::timestamp)), sum(extract(epoch from t::timestamp::timestamptz - t)) from ticks;
--: count int8|count int8|sum numeric
--> 1642|49|3600.000000
select sum(extract(year from d)), sum(extract(week from d)), sum(date_part('day', d)) from (select date '1990-01-01' + n * 7919 % 9000 as d from generate_series(1, 20000) n) t;
--: sum numeric|sum numeric|sum float8
--> 40036518|527222|314365
--@@ details
select extract(hour from date '2024-01-01');
--! 0A000 unit "hour" not supported for type date
select extract(timezone from timestamp '2024-01-01');
--! 0A000 unit "timezone" not supported for type timestamp without time zone
select extract(day from time '01:00');
--! 0A000 unit "day" not supported for type time without time zone
select extract(fortnight from now());
--! 22023 unit "fortnight" not recognized for type timestamp with time zone
select date_trunc('week', interval '1 day');
--! 0A000 unit "week" not supported for type interval
--! detail: Months usually have fractional weeks.
select date_trunc('epoch', now());
--! 22023 unit "epoch" not recognized for type timestamp with time zone
select date_bin('1 month', now(), now());
--! 0A000 timestamps cannot be binned into intervals containing months or years
select date_bin('0', now(), now());
--! 22008 stride must be greater than zero
select date_bin('1 day', now(), 'infinity');
--! 22008 origin out of range
