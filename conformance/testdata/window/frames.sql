-- Window functions, with every kind of frame.
create table t (a int, b text, c numeric(6,2), d date);
--= CREATE TABLE
insert into t values (1, 'x', 1.50, '2024-01-01'), (2, 'y', null, '2024-01-03'), (2, null, 3.25, null), (null, 'x', -4, '2024-02-29'), (5, 'z', 0, '2023-12-31');
--= INSERT 0 5
create table u (a bigint, e varchar(5));
--= CREATE TABLE
insert into u values (2, 'two'), (3, 'three'), (null, 'none'), (5, null);
--= INSERT 0 4
create table w as select i, i % 3 as p, case when i % 7 <> 0 then i / 4 end as k, case when i % 5 <> 0 then i * i % 11 end as v, timestamp '2024-01-29' + i * interval '11 hours' as ts from generate_series(1, 24) i;
--= SELECT 24
select i, row_number() over o, ntile(5) over o, lag(v) over o, lead(v, 2, -1) over o, lag(v, -1) over o from w window o as (partition by p order by i) order by i;
--: i int4|row_number int8|ntile int4|lag int4|lead int4|lag int4
--> 1|1|1|NULL|5|5
--> 2|1|1|NULL|9|NULL
--> 3|1|1|NULL|4|3
--> 4|2|1|1|NULL|5
--> 5|2|1|4|0|9
--> 6|2|1|9|1|4
--> 7|3|2|5|4|NULL
--> 8|3|2|NULL|9|0
--> 9|3|2|3|NULL|1
--> 10|4|2|5|3|4
--> 11|4|2|9|3|9
--> 12|4|2|4|5|NULL
--> 13|5|3|NULL|9|3
--> 14|5|3|0|NULL|3
--> 15|5|3|1|1|5
--> 16|6|3|4|0|9
--> 17|6|3|9|1|NULL
--> 18|6|3|NULL|4|1
--> 19|7|4|3|-1|0
--> 20|7|4|3|-1|1
--> 21|7|4|5|-1|4
--> 22|8|5|9|-1|NULL
--> 23|8|5|NULL|-1|NULL
--> 24|8|5|1|-1|NULL
select i, rank() over o, dense_rank() over o, percent_rank() over o, cume_dist() over o, sum(v) over o, count(*) over () from w window o as (partition by p order by k desc) order by i;
--: i int4|rank int8|dense_rank int8|percent_rank float8|cume_dist float8|sum int8|count int8
--> 1|8|7|1|1|27|24
--> 2|8|6|1|1|26|24
--> 3|8|7|1|1|27|24
--> 4|7|6|0.8571428571428571|0.875|26|24
--> 5|7|5|0.8571428571428571|0.875|22|24
--> 6|7|6|0.8571428571428571|0.875|18|24
--> 7|1|1|0|0.125|5|24
--> 8|5|4|0.5714285714285714|0.75|22|24
--> 9|6|5|0.7142857142857143|0.75|15|24
--> 10|6|5|0.7142857142857143|0.75|21|24
--> 11|5|4|0.5714285714285714|0.75|22|24
--> 12|4|4|0.42857142857142855|0.625|11|24
--> 13|5|4|0.5714285714285714|0.625|21|24
--> 14|1|1|0|0.125|9|24
--> 15|4|4|0.42857142857142855|0.625|11|24
--> 16|3|3|0.2857142857142857|0.5|17|24
--> 17|4|3|0.42857142857142855|0.5|13|24
--> 18|3|3|0.2857142857142857|0.375|10|24
--> 19|3|3|0.2857142857142857|0.5|17|24
--> 20|2|2|0.14285714285714285|0.375|10|24
--> 21|1|1|0|0.125|1|24
--> 22|2|2|0.14285714285714285|0.25|5|24
--> 23|2|2|0.14285714285714285|0.375|10|24
--> 24|2|2|0.14285714285714285|0.25|5|24
select i, sum(v) over (o rows between 2 preceding and 1 following), avg(v) over (o rows between 12 preceding and 9 following), min(v) over (o rows between 3 following and unbounded following), max(v) over (o rows unbounded preceding), count(v) over (o rows between 1 preceding and 3 preceding) from w window o as (order by i) order by i;
--: i int4|sum int8|avg numeric|min int4|max int4|count int8
--> 1|5|5.0000000000000000|0|1|0
--> 2|14|4.4444444444444444|0|4|0
--> 3|19|4.1000000000000000|0|9|0
--> 4|18|4.0909090909090909|0|9|0
--> 5|17|4.5000000000000000|0|9|0
--> 6|13|4.5000000000000000|0|9|0
--> 7|17|4.3846153846153846|0|9|0
--> 8|21|4.2857142857142857|0|9|0
--> 9|18|4.3333333333333333|0|9|0
--> 10|13|4.6250000000000000|0|9|0
--> 11|5|4.6250000000000000|0|9|0
--> 12|5|4.4117647058823529|0|9|0
--> 13|14|4.1666666666666667|0|9|0
--> 14|14|4.1666666666666667|0|9|0
--> 15|16|4.1666666666666667|0|9|0
--> 16|15|3.8823529411764706|0|9|0
--> 17|11|3.8125000000000000|0|9|0
--> 18|20|3.8125000000000000|0|9|0
--> 19|17|3.8666666666666667|0|9|0
--> 20|15|3.7857142857142857|1|9|0
--> 21|10|3.3846153846153846|4|9|0
--> 22|2|3.3333333333333333|NULL|9|0
--> 23|6|3.3333333333333333|NULL|9|0
--> 24|5|3.6363636363636364|NULL|9|0
select i, sum(v) over (o groups between 1 preceding and 1 following exclude ties), sum(v) over (o range between unbounded preceding and unbounded following exclude group), count(*) over (o range between 1 preceding and 2 following exclude current row), sum(v) over (o groups between 2 following and 3 following) from w window o as (order by k) order by i;
--: i int4|sum int8|sum int8|count int8|sum int8
--> 1|9|66|9|18
--> 2|12|66|9|18
--> 3|17|66|9|18
--> 4|32|72|12|25
--> 5|27|72|12|25
--> 6|30|72|12|25
--> 7|9|65|2|NULL
--> 8|22|67|13|21
--> 9|17|67|13|21
--> 10|13|67|13|21
--> 11|13|67|13|21
--> 12|34|75|13|5
--> 13|37|75|13|5
--> 14|13|65|2|NULL
--> 15|33|75|13|5
--> 16|9|60|10|19
--> 17|9|60|10|19
--> 18|11|60|10|19
--> 19|15|60|10|19
--> 20|24|79|7|15
--> 21|5|65|2|NULL
--> 22|24|79|7|15
--> 23|25|79|7|15
--> 24|20|76|3|NULL
select i, count(*) over (order by k desc nulls last range between 2 preceding and 1 preceding), count(*) over (order by ts range '1 day' preceding), count(*) over (order by ts::date range between current row and '1 month' following), count(*) over (order by k / 2.0 range 0.5 preceding), count(*) over (order by k::float8 range between 'infinity' preceding and 1 following) from w order by i;
--: i int4|count int8|count int8|count int8|count int8|count int8
--> 1|7|1|24|3|6
--> 2|7|2|24|3|6
--> 3|7|3|22|3|6
--> 4|7|3|22|6|10
--> 5|7|3|20|6|10
--> 6|7|3|20|6|10
--> 7|3|3|18|3|3
--> 8|7|3|18|7|13
--> 9|7|3|16|7|13
--> 10|7|3|16|7|13
--> 11|7|3|14|7|13
--> 12|7|3|14|7|17
--> 13|7|3|14|7|17
--> 14|3|3|11|3|3
--> 15|7|3|11|7|17
--> 16|4|3|9|7|20
--> 17|4|3|9|7|20
--> 18|4|3|7|7|20
--> 19|4|3|7|7|20
--> 20|1|3|5|7|21
--> 21|3|3|5|3|3
--> 22|1|3|3|7|21
--> 23|1|3|3|7|21
--> 24|0|3|1|4|21
select i, first_value(v) over o, last_value(v) over o, nth_value(v, 3) over o, array_agg(v) over o, count(*) filter (where v > 3) over o from w window o as (partition by p order by i rows between 1 preceding and 2 following exclude current row) order by i;
--: i int4|first_value int4|last_value int4|nth_value int4|array_agg _int4|count int8
--> 1|5|5|NULL|{5,5}|2
--> 2|NULL|9|NULL|{NULL,9}|1
--> 3|3|4|NULL|{3,4}|1
--> 4|1|NULL|NULL|{1,5,NULL}|1
--> 5|4|0|0|{4,9,0}|2
--> 6|9|1|1|{9,4,1}|2
--> 7|5|4|4|{5,NULL,4}|2
--> 8|NULL|9|9|{NULL,0,9}|1
--> 9|3|NULL|NULL|{3,1,NULL}|0
--> 10|5|3|3|{5,4,3}|2
--> 11|9|3|3|{9,9,3}|2
--> 12|4|5|5|{4,NULL,5}|2
--> 13|NULL|9|9|{NULL,3,9}|1
--> 14|0|NULL|NULL|{0,3,NULL}|0
--> 15|1|1|1|{1,5,1}|1
--> 16|4|0|0|{4,9,0}|2
--> 17|9|1|1|{9,NULL,1}|1
--> 18|NULL|4|4|{NULL,1,4}|1
--> 19|3|0|NULL|{3,0}|0
--> 20|3|1|NULL|{3,1}|0
--> 21|5|4|NULL|{5,4}|2
--> 22|9|9|NULL|{9}|1
--> 23|NULL|NULL|NULL|{NULL}|0
--> 24|1|1|NULL|{1}|0
select p, sum(sum(v)) over (order by p), rank() over (order by max(i)) from w group by p order by p;
--: p int4|sum numeric|rank int8
--> 0|27|3
--> 1|54|1
--> 2|80|2
select i, lag(v) ignore nulls over (order by i), first_value(v) ignore nulls over (order by i rows between current row and unbounded following) from w order by i;
--~ select i, (select v from w z where z.i < w.i and v is not null order by i desc limit 1) as lag, (select v from w z where z.i >= w.i and v is not null order by i limit 1) as first_value from w order by i
--: i int4|lag int4|first_value int4
--> 1|NULL|1
--> 2|1|4
--> 3|4|9
--> 4|9|5
--> 5|5|3
--> 6|5|3
--> 7|3|5
--> 8|5|9
--> 9|9|4
--> 10|4|0
--> 11|4|0
--> 12|0|1
--> 13|1|4
--> 14|4|9
--> 15|9|3
--> 16|9|3
--> 17|3|3
--> 18|3|5
--> 19|5|9
--> 20|9|1
--> 21|9|1
--> 22|1|0
--> 23|0|1
--> 24|1|4
select count(*), sum(r), sum(s), sum(m) from (select rank() over o r, sum(i) over o s, max(i % 1000) over (o rows 500 preceding) m from generate_series(1, 20000) i window o as (partition by i / 4500 order by i)) z;
--: count int8|sum numeric|sum numeric|sum int8
--> 20000|42507501|371575099000|16361749
select count(*), sum(n) from (select count(*) over (partition by i / 3) n from generate_series(1, 10000) i) z;
--: count int8|sum numeric
--> 10000|29996
select row_number();
--! 42809 window function row_number requires an OVER clause
select rank() over nope from w;
--! 42704 window "nope" does not exist
select i from w where rank() over () = 1;
--! 42P20 window functions are not allowed in WHERE
select sum(rank() over ()) from w;
--! 42803 aggregate function calls cannot contain window function calls
select sum(rank() over ()) over () from w;
--! 42P20 window function calls cannot be nested
select sum(distinct v) over () from w;
--! 0A000 DISTINCT is not implemented for window functions
select sum(v) over (rows -1 preceding) from w;
--! 22013 frame starting offset must not be negative
select sum(v) over (rows i preceding) from w;
--! 42P10 argument of ROWS must not contain variables
select sum(v) over (order by i range -1 preceding) from w;
--! 22013 invalid preceding or following size in window function
select sum(v) over (range 1 preceding) from w;
--! 42P20 RANGE with offset PRECEDING/FOLLOWING requires exactly one ORDER BY column
select sum(v) over (order by i::text range 1 preceding) from w;
--! 0A000 RANGE with offset PRECEDING/FOLLOWING is not supported for column type text
select sum(v) over (groups 1 preceding) from w;
--! 42P20 GROUPS mode requires an ORDER BY clause
select sum(v) over (o partition by p) from w window o as ();
--! 42P20 cannot override PARTITION BY clause of window "o"
select ntile(0) over () from w;
--! 22014 argument of ntile must be greater than zero
select nth_value(v, 0) over () from w;
--! 22016 argument of nth_value must be greater than zero
select rank() over (order by v) from w group by p;
--! 42803 column "w.v" must appear in the GROUP BY clause or be used in an aggregate function
