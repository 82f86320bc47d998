-- A sort whose leading keys have few values deals the rows into piles, and gives that up where they turn out to have many.
create table readings as select i, timestamp '2024-05-01' + i / 4 * interval '1 s' as ts, nullif('d' || i / 4 % 2, 'd1') as device, i / 300 as run, i * 7919 % 1201 as shuffled,
  round(i / 16 % 2, i % 3) as n, case when i < 600 then i / 200 else i end as late, (i % 100 = 0)::int as rare, nullif(i % 5, 0) as v from generate_series(1, 1200) i;
--= SELECT 1200

select md5(string_agg(concat(i, device), ',')) from (select * from readings order by device desc nulls last, i) x;
--: md5 text
--> aa8a6cf3b2af57a7ba25f6fc57a1d801

select md5(string_agg(concat(i, device), ',')) from (select * from readings order by device nulls first, ts, shuffled) x;
--: md5 text
--> a27e6a79508023936fdcc433ef6bf478

select md5(string_agg(concat(i, ':', run), ',')) from (select * from readings order by run desc, run, v, i desc) x;
--: md5 text
--> 3f25e5eff2e562db5c0276f119a398d5

select md5(string_agg(concat(i, ':', n), ',')) from (select * from readings order by n, shuffled) x;
--: md5 text
--> 56805803ae3e8c062dce4fd073ee8c68

select md5(string_agg(concat(i, ':', late), ',')) from (select * from readings order by late desc, shuffled) x;
--: md5 text
--> 5c28ffb55e3ceb737bf16238f9086fd2

select md5(string_agg(concat(i, ':', rare), ',')) from (select * from readings order by rare, shuffled) x;
--: md5 text
--> 744ac31e8b9475f58eab752bd2f47391

select md5(string_agg(run::text, ',')) from (select run from readings order by run desc) x;
--: md5 text
--> 59fdd1ef7db3ddde7694ff983e9e466f

select sum(a * i), sum(b * i), sum(c * i) from (select i, row_number() over (partition by device, run order by shuffled) a, sum(i) over (partition by n order by ts) b,
  count(*) over (partition by late) c from readings) x;
--: sum numeric|sum numeric|sum numeric
--> 54138742|130984973816|36461000

select distinct on (run, device) run, device, i from readings order by device desc, run, shuffled;
--: run int4|device text|i int4
--> 0|NULL|278
--> 1|NULL|598
--> 2|NULL|790
--> 3|NULL|1196
--> 0|d0|283
--> 1|d0|379
--> 2|d0|881
--> 3|d0|1169
--> 4|d0|1200

select distinct on (device) device, i from readings where i < 0 order by device, i;
--: device text|i int4

select r, (select sum(n) from (select row_number() over (partition by device order by i) n from readings where run = r) x) from generate_series(3, 5) r;
--: r int4|sum numeric
--> 3|22654
--> 4|1
--> 5|NULL

select md5(string_agg(concat(i, device, v), ',')) from (select device, run, ts, i, v from readings fill method previous fill_group device, run) f;
--~ select md5(string_agg(concat(i, device, v), ',' order by device, run, i)) from (select device, run, i, (max(array[i, v]) filter (where v is not null) over (partition by device, run order by i))[2] v from readings) f
--: md5 text
--> d522383a7328d522a27e95146cecc851

select md5(string_agg(concat(i, v), ',')) from (select run, ts, i, v from (select * from readings order by shuffled) s fill method next fill_group run) f;
--~ select md5(string_agg(concat(i, v), ',' order by run, ts, shuffled)) from (select run, ts, shuffled, i, (min(array[extract(epoch from ts)::int, shuffled, v]) filter (where v is not null) over (partition by run order by ts desc, shuffled desc))[3] v from readings) f
--: md5 text
--> c8cdad838d32ad4cabdb2a09d135621b
