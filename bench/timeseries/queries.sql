-- next
select count(temp), sum(temp), sum(humidity) from (select device, ts, temp, humidity from readings fill method next fill_group device) f;
-- previous
select count(temp), sum(temp), sum(humidity) from (select device, ts, temp, humidity from readings fill method previous fill_group device) f;
-- linear
select count(temp), sum(temp) from (select device, ts, temp from readings fill method linear fill_group device) f;
-- gapfill
select count(*), count(temp), sum(temp) from (
  select device, date_bin_gapfill(1m, ts) as minute, avg(temp) as temp from readings
  where ts >= '2024-05-01' and ts < '2024-05-03' group by 1, 2 fill method previous fill_group device) f;
-- rollup
select count(*), sum(n), sum(mean), min(low), max(high) from (
  select device, date_trunc('hour', ts), count(*) as n, avg(temp) as mean, min(temp) as low, max(humidity) as high from readings group by 1, 2) h;
-- full_join
select count(*), sum(id), sum(weight), sum(cents) from shipped full join billed using (id);
-- json_tuple
select count(distinct who), sum(ms::int), count(path) from events, json_tuple(body, 'user', 'ms', 'path') as j (who, ms, path);
