select count(*) || ' ' || md5(string_agg(t::text, '' order by id)) from app.all_types t
select string_agg(id || ' ' || word, ', ' order by id) from app.all_types where id in (-77, 77, 5, 30, 8999)
select count(*) from app.all_types where label = 'group 1' and instant < '2024-01-01 01:00+00'
select concat_ws(' ', min(mixed), max(mixed), min(double), max(day), min(mood), count(nothing), sum(added)) from app.all_types
select concat_ws(' ', count(*), sum(value * (device + 1::bigint) * tick)) from readings
select concat_ws(' ', count(*), sum(value)) from readings where device = 1 and tick = 200
select count(*) || ' ' || md5(string_agg(u::text, '' order by id)) from users u
select string_agg(o::text, ' ' order by id) from orders o
select string_agg(name || ' ' || n, ', ' order by name) from (select tableoid::regclass::text as name, count(*) as n from events group by 1) t
select string_agg(t::text, ' ' order by what) from totals t
select concat_ws(' ', (select count(*) from empty), (select count(*) from emptied), (select count(*) from no_columns))
select concat_ws(' ', nextval('app.tickets'), app.twice(4), (select count(*) from app.source))
select concat_ws(' ', obj_description('app.all_types'::regclass), has_table_privilege('reader', 'app.all_types', 'select'))
select string_agg(indexname, ' ' order by indexname) from pg_indexes where schemaname in ('app', 'public')
select string_agg(defaclacl::text, ' ') from pg_default_acl
with added as (insert into users (email) values ('CHANGED@x'), ('user11@x'), ('user10@x') on conflict do nothing returning email) select string_agg(email, ' ') from added
with added as (insert into app.all_types (id) values (77), (-77), (5), (6) on conflict do nothing returning id) select string_agg(id::text, ' ' order by id) from added
with gone as (delete from users where id = 1 returning id) select count(*) from gone
select count(*) from orders
