-- No rewrite may swap a value for its equal, or lose an order that is read.
create table a (id int, n numeric, i interval);
--= CREATE TABLE
insert into a values (4, 1.0, '1 day'), (2, 1.00, '24 hours'), (3, 2, null), (1, null, '1 day');
--= INSERT 0 4
create table b (id int, n numeric);
--= CREATE TABLE
insert into b select g % 5, (g % 3)::numeric(6, 3) from generate_series(1, 50) g;
--= INSERT 0 50

select distinct a.id, n::text from a full join b using (n) where b.id = 1;
--: id int4|n text
--> 2|1.00
--> 3|2
--> NULL|0.000
--> 4|1.0
select distinct a.id, b.n from a join b on a.n = b.n where a.n::text = '1.0';
--: id int4|n numeric
--> 4|1.000
select id, (select max(a.n::text || a.i::text || b.id) from b where b.id < a.id) from a;
--: id int4|max text
--> 4|1.01 day3
--> 2|1.0024:00:001
--> 3|NULL
--> 1|NULL
select id, (select count(*) from b where b.n <= a.n) from a;
--: id int4|count int8
--> 4|33
--> 2|33
--> 3|50
--> 1|0
select id, l.* from a, lateral (select a.n, count(*) from b where b.n = a.n group by b.n) l;
--: id int4|n numeric|count int8
--> 4|1.0|17
--> 2|1.00|17
--> 3|2|17
select id, (select count(*) from b where b.n = a.n), (select sum(id) from b where b.n is not distinct from a.n) from a;
--: id int4|count int8|sum int8
--> 4|17|35
--> 2|17|35
--> 3|17|32
--> 1|0|NULL

-- NOT IN and NULLs.
select id, n not in (select n from b), id not in (select n from a), n in (select n from b where false) from a;
--: id int4|?column? bool|?column? bool|?column? bool
--> 4|f|NULL|f
--> 2|f|f|f
--> 3|f|NULL|f
--> 1|NULL|f|f
select id from a where n not in (select n from b where b.id > a.id + 10);
--: id int4
--> 4
--> 2
--> 3
--> 1
select id from a where (id, n) not in (select id + 1, n from a other);
--: id int4
--> 4
--> 3
--> 1
select a.id from a left join b on a.id = b.id + 3 where b.id is null;
--: id int4
--> 2
--> 1

--@@ ordered
select * from (select id from a order by id desc) s where exists (select from b where b.id = s.id and n > s.id - 2);
--: id int4
--> 3
--> 2
--> 1
select id, (select count(*) from b where b.id < s.id) from (select id from a order by id) s;
--: id int4|count int8
--> 1|10
--> 2|20
--> 3|30
--> 4|40
select * from (select id from a order by id) s where id not in (select id from b where n > 5) limit 2;
--: id int4
--> 1
--> 2
select string_agg(id::text, ',') from a where exists (select from b where b.id = a.id);
--: string_agg text
--> 4,2,3,1
select array_agg(id) from (select id from a order by id desc) s where (select count(*) from b where b.id = s.id) > 0;
--: array_agg _int4
--> {4,3,2,1}
select id, (select string_agg(b.n::int::text, '') from b where b.id = a.id) from a order by id;
--: id int4|string_agg text
--> 1|1021021021
--> 2|2102102102
--> 3|0210210210
--> 4|1021021021
select id, (select string_agg(n::int::text, '') from (select n from b where b.id <= a.id order by n desc) s) from a order by id;
--: id int4|string_agg text
--> 1|22222221111111000000
--> 2|222222222221111111111000000000
--> 3|2222222222222211111111111110000000000000
--> 4|22222222222222222111111111111111110000000000000000
select s.id, l.n from (select id from a order by id) s, lateral (select distinct n from b where b.id = s.id order by n desc limit 2) l;
--: id int4|n numeric
--> 1|2.000
--> 1|1.000
--> 2|2.000
--> 2|1.000
--> 3|2.000
--> 3|1.000
--> 4|2.000
--> 4|1.000
select v from (values (3), (1), (2)) t (v) where exists (select from b where b.id = v offset 0);
--: v int4
--> 3
--> 1
--> 2

select id, n from a where exists (select from b where b.id = a.id and b.id <> 2) fill method previous;
--~ select * from (values (4, 1.0), (3, 2), (1, 2)) t (id, n) order by id desc
--: id int4|n numeric
--> 4|1.0
--> 3|2
--> 1|2
select id, i from a fill method next limit 3;
--~ select * from (values (4, interval '1 day'), (2, '24 hours'), (3, '1 day')) t (id, i)
--: id int4|i interval
--> 4|1 day
--> 2|24:00:00
--> 3|1 day
