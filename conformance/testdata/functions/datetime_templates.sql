-- to_char, to_timestamp and to_date.
set timezone = 'America/St_Johns';
--= SET
select v, to_char(timestamptz '2021-01-03 16:05:06.789012', v) as zoned, to_char(timestamp '0044-09-22 00:00 BC', v) as ancient from (values
    ('YYYY-MM-DD HH24:MI:SS.US'), ('HH12 HH AM pm A.M. p.m.'), ('MS FF1 FF4 SSSS'), ('Y,YYY YYY YY Y CC BC a.d.'),
    ('IYYY IYY IW ID IDDD'), ('MONTH Month month MON Mon mon.'), ('FMMonth FMDay TMMonth FMDD FMHH12'), ('DAY Day DY dy D DDD W WW Q J'),
    ('RM FMrm.'), ('DDth DDTH FMMMth YYYYth'), ('TZ tz TZH:TZM OF FMOF'), ('"Year" YYYY \"é\" "a\"b"'),
    ('')) t(v);
--: v text|zoned text|ancient text
--> YYYY-MM-DD HH24:MI:SS.US|2021-01-03 16:05:06.789012|0044-09-22 00:00:00.000000
--> HH12 HH AM pm A.M. p.m.|04 04 PM pm P.M. p.m.|12 12 AM am A.M. a.m.
--> MS FF1 FF4 SSSS|789 7 7890 57906|000 0 0000 0
--> Y,YYY YYY YY Y CC BC a.d.|2,021 021 21 1 21 AD a.d.|0,044 044 44 4 -01 BC b.c.
--> IYYY IYY IW ID IDDD|2020 020 53 7 371|0044 044 38 7 266
--> MONTH Month month MON Mon mon.|JANUARY   January   january   JAN Jan jan.|SEPTEMBER September september SEP Sep sep.
--> FMMonth FMDay TMMonth FMDD FMHH12|January Sunday January 3 4|September Sunday September 22 12
--> DAY Day DY dy D DDD W WW Q J|SUNDAY    Sunday    SUN sun 1 003 1 01 1 2459218|SUNDAY    Sunday    SUN sun 1 265 4 38 3 1705619
--> RM FMrm.|I    i.|IX   ix.
--> DDth DDTH FMMMth YYYYth|03rd 03RD 1st 2021st|22nd 22ND 9th 0044th
--> TZ tz TZH:TZM OF FMOF|NST nst -03:30 -03:30 -3:30|  +00:00 +00 +0
--> "Year" YYYY \\"é\\" "a\\"b"|Year 2021 "é" a"b|Year 0044 "é" a"b
--> |NULL|NULL
select v, to_char(v::interval, 'YYYY MM DD HH24:MI:SS.MS HH12 DDD') from (values
    ('1 year 2 mons 3 days 104:05:06.789'), ('-1 year -2 mons -3 days -04:05:06'), ('infinity')) t(v);
--: v text|to_char text
--> 1 year 2 mons 3 days 104:05:06.789|0001 02 03 104:05:06.789 08 423
--> -1 year -2 mons -3 days -04:05:06|-0001 -02 -3 -04:-05:-06.000 -04 -423
--> infinity|NULL
select to_char(date '2024-02-29', 'FMDay'), to_char(time '15:04', 'HH:MI pm'), to_char(timestamp 'infinity', 'YYYY');
--: to_char text|to_char text|to_char text
--> Thursday|03:04 pm|NULL
select v, template, to_timestamp(v, template), to_date(v, template) from (values
    ('05 Dec 2000', 'DD Mon YYYY'), ('2000    JUN', 'YYYY MON'), ('2000/JUN', 'YYYY-MON'), ('20001205143059', 'YYYYMMDDHH24MISS'),
    ('1/2/69 12:30 am', 'MM/DD/YY HH:MI AM'), ('995', 'YYY'), ('44-03-15 BC', 'YYYY-MM-DD BC'), ('21 05', 'CC YY'),
    ('2006-42-4', 'IYYY-IW-ID'), ('2006 291', 'IYYY IDDD'), ('2024 060', 'YYYY DDD'), ('2451187', 'J'),
    ('1,999 VIII 2nd', 'Y,YYY RM DDth'), ('2020 12.3', 'YYYY SS.MS'), ('2020 1.239', 'YYYY SS.FF2'), ('2020 45296', 'YYYY SSSS'),
    ('2020 -03:30', 'YYYY OF'), ('2020 -10', 'YYYY TZH'), ('2012-06-01 MSK', 'YYYY-MM-DD TZ'), ('2020y6m1d', 'YYYY"y"MM"m"DD"d"'),
    ('Friday 2020', 'Day YYYY'), ('2000 JUN', 'FXYYYY MON'), ('2020', 'YYYY-MM-DD')) t(v, template);
--: v text|template text|to_timestamp timestamptz|to_date date
--> 05 Dec 2000|DD Mon YYYY|2000-12-05 00:00:00-03:30|2000-12-05
--> 2000    JUN|YYYY MON|2000-06-01 00:00:00-02:30|2000-06-01
--> 2000/JUN|YYYY-MON|2000-06-01 00:00:00-02:30|2000-06-01
--> 20001205143059|YYYYMMDDHH24MISS|2000-12-05 14:30:59-03:30|2000-12-05
--> 1/2/69 12:30 am|MM/DD/YY HH:MI AM|2069-01-02 00:30:00-03:30|2069-01-02
--> 995|YYY|1995-01-01 00:00:00-03:30|1995-01-01
--> 44-03-15 BC|YYYY-MM-DD BC|0044-03-15 00:00:00-03:30:52 BC|0044-03-15 BC
--> 21 05|CC YY|2005-01-01 00:00:00-03:30|2005-01-01
--> 2006-42-4|IYYY-IW-ID|2006-10-19 00:00:00-02:30|2006-10-19
--> 2006 291|IYYY IDDD|2006-10-19 00:00:00-02:30|2006-10-19
--> 2024 060|YYYY DDD|2024-02-29 00:00:00-03:30|2024-02-29
--> 2451187|J|1999-01-08 00:00:00-03:30|1999-01-08
--> 1,999 VIII 2nd|Y,YYY RM DDth|1999-08-02 00:00:00-02:30|1999-08-02
--> 2020 12.3|YYYY SS.MS|2020-01-01 00:00:12.3-03:30|2020-01-01
--> 2020 1.239|YYYY SS.FF2|2020-01-01 00:00:01.24-03:30|2020-01-01
--> 2020 45296|YYYY SSSS|2020-01-01 12:34:56-03:30|2020-01-01
--> 2020 -03:30|YYYY OF|2020-01-01 00:00:00-03:30|2020-01-01
--> 2020 -10|YYYY TZH|2020-01-01 06:30:00-03:30|2020-01-01
--> 2012-06-01 MSK|YYYY-MM-DD TZ|2012-05-31 17:30:00-02:30|2012-06-01
--> 2020y6m1d|YYYY"y"MM"m"DD"d"|2020-06-01 00:00:00-02:30|2020-06-01
--> Friday 2020|Day YYYY|2020-01-01 00:00:00-03:30|2020-01-01
--> 2000 JUN|FXYYYY MON|2000-06-01 00:00:00-02:30|2000-06-01
--> 2020|YYYY-MM-DD|2020-01-01 00:00:00-03:30|2020-01-01
--@@ details
select to_char(interval '1 day', 'Day');
--! 22007 invalid format specification for an interval value
--! hint: Intervals are not tied to specific calendar dates.
select to_date('6000000', 'YYYY');
--! 22008 date out of range: "6000000"
select to_timestamp('2023-02-29', 'YYYY-MM-DD');
--! 22008 date/time field value out of range: "2023-02-29"
select to_timestamp('2020 25', 'YYYY HH24');
--! 22008 date/time field value out of range: "2020 25"
select to_timestamp('13', 'HH');
--! 22007 hour "13" is invalid for the 12-hour clock
--! hint: Use the 24-hour clock, or give an hour between 1 and 12.
select to_timestamp('2020-xx', 'YYYY-MM');
--! 22007 invalid value "xx" for "MM"
--! detail: Value must be an integer.
select to_timestamp('20201', 'YYYYMMDD');
--! 22007 source string too short for "MM" formatting field
--! detail: Field requires 2 characters, but only 1 remain.
--! hint: If your source string is not fixed-width, try using the "FM" modifier.
select to_timestamp('2020 Foo 1', 'YYYY Mon DD');
--! 22007 invalid value "Foo" for "Mon"
--! detail: The given value did not match any of the allowed values for this field.
select to_timestamp('2020 1 Feb', 'YYYY MM Mon');
--! 22007 conflicting values for "Mon" field in formatting string
--! detail: This value contradicts a previous setting for the same field type.
select to_timestamp('2020 1', 'YYYY IW');
--! 22007 invalid combination of date conventions
--! hint: Do not mix Gregorian and ISO week date conventions in a formatting template.
select to_timestamp('100', 'DDD');
--! 22007 cannot calculate day of year without year information
select to_timestamp('99999999999', 'YYYY');
--! 22008 value for "YYYY" in source string is out of range
--! detail: Value must be in the range -2147483648 to 2147483647.
select to_timestamp('2020 +16', 'YYYY TZH');
--! 22009 time zone displacement out of range: "2020 +16"
select to_timestamp('2020 XYZ', 'YYYY TZ');
--! 22007 invalid value "XYZ" for "TZ"
--! detail: Time zone abbreviation is not recognized.
select to_timestamp('2000  JUN', 'FXYYYY MON');
--! 22007 invalid value "" for "MON"
--! detail: The given value did not match any of the allowed values for this field.
