-- Joins whose condition bounds one side from below and above, with enough rows to be searched by range.
create table points as select n as id, n % 2 as device,
  n as int_value,
  n::bigint - 50 as big_value,
  (n - 50) / 4.0 as num_value,
  1e20 + n as long_value,
  (n - 50)::float8 / 4 as real_value,
  lpad(n::text, 3, '0') as txt_value,
  'sensor-number-' || lpad(n::text, 3, '0') as prefixed_value,
  lpad(n::text, 3, '0')::char(5) as padded_value,
  n * interval '7 hours' - interval '1 month' as span_value,
  date '2024-01-01' + n as at_value
  from generate_series(0, 100) n;
--= SELECT 101
create table ends as select n as id,
  n as int_value,
  n::smallint - 50::smallint as big_value,
  round((n - 50) / 4.0, 2) as num_value,
  1e20 + n as long_value,
  ((n - 50)::float8 / 4)::real as real_value,
  lpad(n::text, 3, '0')::varchar as txt_value,
  'sensor-number-' || lpad(n::text, 3, '0') as prefixed_value,
  lpad(n::text, 3, '0')::char(9) as padded_value,
  justify_hours(n * interval '7 hours') - interval '30 days' as span_value,
  timestamptz '2024-01-01' + n * interval '1 day' as at_value
  from generate_series(0, 120) n;
--= SELECT 121
insert into points (id, device, num_value, real_value, at_value) values
  (101, 0, 'NaN', 'NaN', 'infinity'), (102, 1, '-Infinity', '-Infinity', '-infinity'), (103, null, 0.000, '-0', null);
--= INSERT 0 3
insert into ends (id, num_value, real_value, at_value) values (121, '-Infinity', '-Infinity', '-infinity'), (122, 'NaN', 'NaN', 'infinity');
--= INSERT 0 2
create table periods as select a.id, a.id % 2 as device,
  a.int_value as int_from, b.int_value as int_to,
  a.big_value as big_from, b.big_value as big_to,
  a.num_value as num_from, b.num_value as num_to,
  a.long_value as long_from, b.long_value as long_to,
  a.real_value as real_from, b.real_value as real_to,
  a.txt_value as txt_from, b.txt_value as txt_to,
  a.prefixed_value as prefixed_from, b.prefixed_value as prefixed_to,
  a.padded_value as padded_from, b.padded_value as padded_to,
  a.span_value as span_from, b.span_value as span_to,
  a.at_value as at_from, b.at_value as at_to
  from ends a join ends b on b.id = case a.id when 121 then 3 when 99 then 122 when 122 then 122 else a.id + a.id % 5 - 1 end where a.id % 3 <> 2 or a.id = 122;
--= SELECT 82

select count(*), sum(p.id * s.id) from points p join periods s on p.int_value between s.int_from and s.int_to;
--: count int8|sum int8
--> 131|424736
select count(*), sum(p.id * s.id) from periods s left join points p on s.int_to > p.int_value and s.int_from < p.int_value and p.device = s.device;
--: count int8|sum int8
--> 82|41262
select count(*), sum(p.id * s.id) from points p join periods s on p.big_value between s.big_from and s.big_to;
--: count int8|sum int8
--> 131|424736
select count(*), sum(p.id * s.id) from periods s left join points p on s.big_to > p.big_value and s.big_from < p.big_value and p.device = s.device;
--: count int8|sum int8
--> 82|41262
select count(*), sum(p.id * s.id) from points p join periods s on p.num_value between s.num_from and s.num_to;
--: count int8|sum int8
--> 142|489817
select count(*), sum(p.id * s.id) from periods s left join points p on s.num_to > p.num_value and s.num_from < p.num_value and p.device = s.device;
--: count int8|sum int8
--> 82|41383
select count(*), sum(p.id * s.id) from points p join periods s on p.long_value between s.long_from and s.long_to;
--: count int8|sum int8
--> 131|424736
select count(*), sum(p.id * s.id) from periods s left join points p on s.long_to > p.long_value and s.long_from < p.long_value and p.device = s.device;
--: count int8|sum int8
--> 82|41262
select count(*), sum(p.id * s.id) from points p join periods s on p.real_value between s.real_from and s.real_to;
--: count int8|sum int8
--> 142|489817
select count(*), sum(p.id * s.id) from periods s left join points p on s.real_to > p.real_value and s.real_from < p.real_value and p.device = s.device;
--: count int8|sum int8
--> 82|41383
select count(*), sum(p.id * s.id) from points p join periods s on p.txt_value between s.txt_from and s.txt_to;
--: count int8|sum int8
--> 131|424736
select count(*), sum(p.id * s.id) from periods s left join points p on s.txt_to > p.txt_value and s.txt_from < p.txt_value and p.device = s.device;
--: count int8|sum int8
--> 82|41262
select count(*), sum(p.id * s.id) from points p join periods s on p.prefixed_value between s.prefixed_from and s.prefixed_to;
--: count int8|sum int8
--> 131|424736
select count(*), sum(p.id * s.id) from periods s left join points p on s.prefixed_to > p.prefixed_value and s.prefixed_from < p.prefixed_value and p.device = s.device;
--: count int8|sum int8
--> 82|41262
select count(*), sum(p.id * s.id) from points p join periods s on p.padded_value between s.padded_from and s.padded_to;
--: count int8|sum int8
--> 131|424736
select count(*), sum(p.id * s.id) from periods s left join points p on s.padded_to > p.padded_value and s.padded_from < p.padded_value and p.device = s.device;
--: count int8|sum int8
--> 82|41262
select count(*), sum(p.id * s.id) from points p join periods s on p.span_value between s.span_from and s.span_to;
--: count int8|sum int8
--> 131|424736
select count(*), sum(p.id * s.id) from periods s left join points p on s.span_to > p.span_value and s.span_from < p.span_value and p.device = s.device;
--: count int8|sum int8
--> 82|41262
select count(*), sum(p.id * s.id) from points p join periods s on p.at_value between s.at_from and s.at_to;
--: count int8|sum int8
--> 140|479826
select count(*), sum(p.id * s.id) from periods s left join points p on s.at_to > p.at_value and s.at_from < p.at_value and p.device = s.device;
--: count int8|sum int8
--> 82|41383

select count(*), count(p.id), count(s.id) from points p full join periods s on p.device = s.device and p.at_value >= s.at_from and p.at_value < s.at_to;
--: count int8|count int8|count int8
--> 145|104|96
select count(*), sum(a.id - b.id) from periods a join periods b on a.num_from <= b.num_to and b.num_from <= a.num_to;
--: count int8|sum int8
--> 208|0
select count(*), sum(a.id - b.id) from points a join points b on b.at_value > a.at_value - interval '3 days' and b.at_value <= a.at_value;
--: count int8|sum int8
--> 300|298
select count(*), sum(id) from points p where exists (select from periods s where p.real_value between s.real_from and s.real_to and s.id % 4 = 0);
--: count int8|sum int8
--> 36|1831
select count(*), sum(id) from points p where not exists (select from periods s where s.device = p.device and p.int_value between s.int_from and s.int_to);
--: count int8|sum int8
--> 32|1799
select device not in (select nullif(s.device, 1) from periods s where p.int_value between s.int_from and s.int_to) as absent, count(*) from points p group by 1;
--: absent bool|count int8
--> f|35
--> t|22
--> NULL|47
select sum((select count(*) from points q where q.int_value between p.int_value - 2 and p.int_value + 2)) from points p;
--: sum numeric
--> 499
select (select s.id from periods s where p.int_value between s.int_from and s.int_to) from points p;
--! 21000 more than one row returned by a subquery used as an expression
select w, count(*) from (values (0), (3)) v(w), lateral (select from points p join periods s on p.int_value between s.int_from - w and s.int_from + w offset 0) j group by w;
--: w int4|count int8
--> 3|465
--> 0|67

select count(*), sum(id) from points a where exists (select from points b where b.device <> a.device and b.int_value between a.int_value + 1 and a.int_value + 2);
--: count int8|sum int8
--> 100|4950
select count(*), sum(id) from points a where exists (select from points b where b.id > a.device and b.int_value = a.int_value * 2);
--: count int8|sum int8
--> 50|1275
select count(*), sum(id) from points a where not exists (select from points b where b.device = a.device and b.at_value > a.at_value);
--: count int8|sum int8
--> 3|303
select count(*), sum(id) from points a where not exists (select from points b where b.num_value < a.num_value);
--: count int8|sum int8
--> 1|102
select count(*), sum(p.id * s.id) from points p join periods s on p.txt_value >= s.txt_to;
--: count int8|sum int8
--> 3398|9003787

-- A bound that fails only on rows that an earlier term rules out.
select count(*) from periods s left join points p on s.id <> 3 and p.int_value between 100 / (s.id - 3) and 200 / (s.id - 3);
--: count int8
--> 352
select count(*) from points p left join periods s on p.id <> 0 and s.int_from between 100 / p.id and 200 / p.id;
--: count int8
--> 348
select count(*) from points p left join periods s on p.int_value between 100 / (s.id - 3) and 200 / (s.id - 3);
--! 22012 division by zero
