-- No rewrite may swap a value for its equal, or lose an order that is read.
create table a (id int, n numeric, i interval);
insert into a values (4, 1.0, '1 day'), (2, 1.00, '24 hours'), (3, 2, null), (1, null, '1 day');
create table b (id int, n numeric);
insert into b select g % 5, (g % 3)::numeric(6, 3) from generate_series(1, 50) g;

select distinct a.id, n::text from a full join b using (n) where b.id = 1;
select distinct a.id, b.n from a join b on a.n = b.n where a.n::text = '1.0';
select id, (select max(a.n::text || a.i::text) from b where b.id < a.id) from a;
select id, (select count(*) from b where b.n <= a.n) from a;
select id, l.* from a, lateral (select a.n, count(*) from b where b.n = a.n group by b.n) l;
select id, (select count(*) from b where b.n = a.n), (select sum(id) from b where b.n is not distinct from a.n) from a;

-- NOT IN and NULLs.
select id, n not in (select n from b), id not in (select n from a), n in (select n from b where false) from a;
select id from a where n not in (select n from b where b.id > a.id + 10);
select id from a where (id, n) not in (select id + 1, n from a other);
select a.id from a left join b on a.id = b.id + 3 where b.id is null;

--@@ ordered
select * from (select id from a order by id desc) s where exists (select from b where b.id = s.id and n > s.id - 2);
select id, (select count(*) from b where b.id < s.id) from (select id from a order by id) s;
select * from (select id from a order by id) s where id not in (select id from b where n > 5) limit 2;
select string_agg(id::text, ',') from a where exists (select from b where b.id = a.id);
select array_agg(id) from (select id from a order by id desc) s where (select count(*) from b where b.id = s.id) > 0;
select id, (select string_agg(b.n::int::text, '') from b where b.id = a.id) from a order by id;
select id, (select string_agg(n::int::text, '') from (select n from b where b.id <= a.id order by n desc) s) from a order by id;
select s.id, l.n from (select id from a order by id) s, lateral (select distinct n from b where b.id = s.id order by n desc limit 2) l;
select v from (values (3), (1), (2)) t (v) where exists (select from b where b.id = v offset 0);

select id, n from a where exists (select from b where b.id = a.id and b.id <> 2) fill method previous;
--~ select * from (values (4, 1.0), (3, 2), (1, 2)) t (id, n) order by id desc
select id, i from a fill method next limit 3;
--~ select * from (values (4, interval '1 day'), (2, '24 hours'), (3, '1 day')) t (id, i)
