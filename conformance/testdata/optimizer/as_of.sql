-- The ways in which an as-of join changes course as it runs.
create table r as select i as id, i % 50 as k, i * 7 % 20011 as t, 'v' || i as v from generate_series(1, 20000) i;
--= SELECT 20000
create view unforeseen as select n % 53 as k, n * 9 as t from unnest(array(select generate_series(1, 2500))) n;
--= CREATE VIEW

-- The left rows are taken to be few, and prove too many to be read first.
select count(*), sum(r.id), max(v) from unforeseen l asof join r using (k, t);
--~ select count(*), sum(id), max(v) from unforeseen l join (select *, lead(t, 1, 99999) over (partition by k order by t) as next from r) r on l.k = r.k and l.t >= r.t and l.t < next
--: count int8|sum int8|max text
--> 2359|22775670|v9999

-- They are few, and most right rows are dropped as they are read.
select l.t, v from (values (1, 100), (1, 8000), (2, -1), (77, 5), (3, 20010)) l (k, t) asof left join r using (k, t);
--~ select l.t, (select v from r where k = l.k and t <= l.t order by t desc limit 1) as v from (values (1, 100), (1, 8000), (2, -1), (77, 5), (3, 20010)) l (k, t)
--: t int4|v text
--> 100|v14301
--> 8000|v4001
--> -1|NULL
--> 5|NULL
--> 20010|v2853

-- They prove too many for the index.
create index on r (k, t);
--= CREATE INDEX
select count(*), sum(r.id), max(v) from unforeseen l, lateral (select * from r where k = l.k and t > l.t order by t limit 1) r;
--: count int8|sum int8|max text
--> 2093|21938371|v9988
select string_agg(v, ',') = string_agg(v, ',' order by l.t) as in_order from (select * from unforeseen order by t) l asof join r using (k, t);
--~ select true as in_order
--: in_order bool
--> t

-- A term that can fail meets only the rows that PostgreSQL would show it.
create table texts (k int, t int, s text);
--= CREATE TABLE
insert into texts values (1, 1, '5'), (1, 2, '0'), (2, 1, 'x'), (1, 9, 'y');
--= INSERT 0 4
select (select t from texts where k = l.k and t <= l.t and s::int > 0 order by t desc limit 1) from (values (1, 3), (3, 3)) l (k, t);
--: t int4
--> 1
--> NULL
select (select max(t) from (select k, s::int as t from texts offset 0) r where k = l.k and t <= l.t) from texts l where l.k = 7;
--: max int4
select case when l.k = 7 then (select max(t) from (select k, s::int as t from texts offset 0) r where k = l.k and t <= l.t) end from texts l;
--: case int4
--> NULL
--> NULL
--> NULL
--> NULL
