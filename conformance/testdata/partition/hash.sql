-- Rows go to the hash partitions that PostgreSQL picks.
create table h (i int8, s int2, t text, n numeric, f float8, d date, ts timestamptz, b bool, c char(5), iv interval, a int[]) partition by hash (i, s, t, n, f, d, ts, b, c, iv, a);
--= CREATE TABLE
create table h0 partition of h for values with (modulus 2, remainder 0);
--= CREATE TABLE
create table h1 partition of h for values with (modulus 4, remainder 1);
--= CREATE TABLE
create table h3 partition of h for values with (modulus 8, remainder 3);
--= CREATE TABLE
create table h7 partition of h for values with (modulus 8, remainder 7);
--= CREATE TABLE
insert into h (i) select g * 1234567891::int8 from generate_series(-20, 20) g;
--= INSERT 0 41
insert into h (s, b) select g, g % 2 = 0 from generate_series(-20, 20) g;
--= INSERT 0 41
insert into h (t, c) select repeat('é', g % 2) || left('abcdefghijklmnopqrstuvwxyz', g), left('abcde', g % 5) from generate_series(0, 26) g;
--= INSERT 0 27
insert into h (n) select g * 1.0005 * 100 ^ (g % 3) from generate_series(-15, 15) g union all values ('NaN'::numeric), (10000), (0.0001);
--= INSERT 0 34
insert into h (f) select g / 3.0 from generate_series(-15, 15) g union all values ('NaN'::float8), ('-0');
--= INSERT 0 33
insert into h (d, ts) select date '1999-12-20' + g, timestamptz '1999-12-20 00:00+00' + g * interval '25 hours' from generate_series(0, 30) g;
--= INSERT 0 31
insert into h (iv, a) select g * interval '1 month -3 days 1 second', array[g, null, 2] from generate_series(-15, 15) g;
--= INSERT 0 31
insert into h default values;
--= INSERT 0 1
select tableoid::regclass, count(*), sum(i), sum(s), sum(length(t)), sum(n) filter (where n <> 'NaN'), count(f), min(d), sum(a[1]) from h group by 1 order by 1;
--: tableoid 2205|count int8|sum numeric|sum int8|sum int8|sum numeric|count int8|min date|sum int8
--> h0|123|-30864197275|-45|176|303246.50717855|17|1999-12-20|-42
--> h1|54|22222222038|54|116|110054.989995|10|1999-12-27|57
--> h3|29|13580246801|-26|44|-0.10115055|3|1999-12-26|9
--> h7|33|-4938271564|17|28|399.999900|3|1999-12-22|-24
create table g (k int primary key, v int) partition by hash (k);
--= CREATE TABLE
create table g0 partition of g for values with (modulus 2, remainder 0);
--= CREATE TABLE
create table g1 partition of g for values with (modulus 2, remainder 1);
--= CREATE TABLE
insert into g select i, i from generate_series(1, 9) i;
--= INSERT 0 9
insert into g values (3, 30), (10, 100) on conflict (k) do update set v = g.v + excluded.v returning *;
--: k int4|v int4
--> 3|33
--> 10|100
--= INSERT 0 2
insert into g values (4, 0);
--! 23505 duplicate key value violates unique constraint "g1_pkey"
select tableoid::regclass, * from g where k in (1, 3, 10) order by k;
--: tableoid 2205|k int4|v int4
--> g0|1|1
--> g1|3|33
--> g1|10|100
