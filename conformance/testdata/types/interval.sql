-- The spellings, modifiers and order of intervals.
select v, v::interval from (values
    ('1'), ('1.5 years'), ('1.75 mons'), ('1.5 weeks'),
    ('@ 1 day 2 hours ago'), ('1h30m'), ('1-2'), ('-1-2 3 -4:05:06'),
    ('3 4:05'), ('1:2.5'), ('2 decades 1 century 1 millennium'), ('1 ms 1 us'),
    ('0.0000005 s'), ('P1Y2M3W4DT5H6M7.5S'), ('P0001-02-03T04:05:06'), ('P00010203T040506'),
    ('PT-1.5H'), ('-infinity'), ('2147483647 days'), ('9223372036854775807 us')) t(v);
--: v text|v interval
--> 1|00:00:01
--> 1.5 years|1 year 6 mons
--> 1.75 mons|1 mon 22 days 12:00:00
--> 1.5 weeks|10 days 12:00:00
--> @ 1 day 2 hours ago|-1 days -02:00:00
--> 1h30m|01:30:00
--> 1-2|1 year 2 mons
--> -1-2 3 -4:05:06|-1 years -2 mons +3 days -04:05:06
--> 3 4:05|3 days 04:05:00
--> 1:2.5|00:01:02.5
--> 2 decades 1 century 1 millennium|1120 years
--> 1 ms 1 us|00:00:00.001001
--> 0.0000005 s|00:00:00
--> P1Y2M3W4DT5H6M7.5S|1 year 2 mons 25 days 05:06:07.5
--> P0001-02-03T04:05:06|1 year 2 mons 3 days 04:05:06
--> P00010203T040506|1 year 2 mons 3 days 04:05:06
--> PT-1.5H|-01:30:00
--> -infinity|-infinity
--> 2147483647 days|2147483647 days
--> 9223372036854775807 us|2562047788:00:54.775807
select interval '1' year, interval '1' month, interval '1' day, interval '1' hour, interval '1' minute, interval '1.25' second(1), interval(0) '1.5';
--: interval interval|interval interval|interval interval|interval interval|interval interval|interval interval|interval interval
--> 1 year|1 mon|1 day|01:00:00|00:01:00|00:00:01.3|00:00:02
select interval '1 2' day to hour, interval '1:2' minute to second, interval '1:2' hour to second, interval '1 2:03:04' day to minute, interval '14 mons 3 days' year to month;
--: interval interval|interval interval|interval interval|interval interval|interval interval
--> 1 day 02:00:00|00:01:02|01:02:00|1 day 02:03:00|1 year 2 mons
select v, v::interval::interval year, v::interval::interval day, v::interval::interval minute, v::interval::interval(1) from (values
    ('14 mons 3 days 04:05:06.78'), ('-14 mons -3 days -04:05:06.75'), ('infinity')) t(v);
--: v text|v interval|v interval|v interval|v interval
--> 14 mons 3 days 04:05:06.78|1 year|1 year 2 mons 3 days|1 year 2 mons 3 days 04:05:00|1 year 2 mons 3 days 04:05:06.8
--> -14 mons -3 days -04:05:06.75|-1 years|-1 years -2 mons -3 days|-1 years -2 mons -3 days -04:05:00|-1 years -2 mons -3 days -04:05:06.8
--> infinity|infinity|infinity|infinity|infinity
select v::interval from (values ('1 mon'), ('29 days'), ('721 hours'), ('-infinity'), ('infinity'), ('1 day -25 hours'), ('0'), ('2147483647 mons')) t(v) order by 1;
--: v interval
--> -infinity
--> 1 day -25:00:00
--> 00:00:00
--> 29 days
--> 1 mon
--> 721:00:00
--> 178956970 years 7 mons
--> infinity
select count(distinct v::interval) from (values ('1 mon'), ('30 days'), ('720 hours'), ('31 days -24 hours'), ('1 day')) t(v);
--: count int8
--> 2
set intervalstyle = sql_standard;
--= SET
select extract(epoch from interval '-1 2:00'), extract(epoch from interval '-1 +2:00');
--: extract numeric|extract numeric
--> -93600.000000|-79200.000000
reset intervalstyle;
--= RESET
select ''::interval;
--! 22007 invalid input syntax for type interval: ""
select 'day'::interval;
--! 22007 invalid input syntax for type interval: "day"
select '1 day 2 days'::interval;
--! 22007 invalid input syntax for type interval: "1 day 2 days"
select '1 ago'::interval;
--! 22007 invalid input syntax for type interval: "1 ago"
select '1 fortnight'::interval;
--! 22007 invalid input syntax for type interval: "1 fortnight"
select '1 day infinity'::interval;
--! 22007 invalid input syntax for type interval: "1 day infinity"
select '1-12'::interval;
--! 22015 interval field value out of range: "1-12"
select '1:60'::interval;
--! 22015 interval field value out of range: "1:60"
select '2147483648 days'::interval;
--! 22015 interval field value out of range: "2147483648 days"
select '178956971 years'::interval;
--! 22008 interval out of range
select 'P'::interval;
--! 22007 invalid input syntax for type interval: "P"
select 'P1H'::interval;
--! 22007 invalid input syntax for type interval: "P1H"
