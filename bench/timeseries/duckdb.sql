-- next
select count(temp), sum(temp), sum(humidity) from (
  select last_value(temp ignore nulls) over w as temp, last_value(humidity ignore nulls) over w as humidity from readings
  window w as (partition by device order by ts desc rows unbounded preceding)) f;
-- previous
select count(temp), sum(temp), sum(humidity) from (
  select last_value(temp ignore nulls) over w as temp, last_value(humidity ignore nulls) over w as humidity from readings
  window w as (partition by device order by ts rows unbounded preceding)) f;
-- linear
select count(temp), sum(temp) from (
  select coalesce(temp, v0 + (v1 - v0) * (t - t0) / (t1 - t0)) as temp from (
    select temp, t, lag(temp ignore nulls) over w as v0, lag(known ignore nulls) over w as t0,
      lead(temp ignore nulls) over w as v1, lead(known ignore nulls) over w as t1
    from (select device, ts, temp, epoch(ts) as t, case when temp is not null then epoch(ts) end as known from readings) r
    window w as (partition by device order by ts)) n) f;
-- gapfill
with present as (
  select device, date_trunc('minute', ts) as bucket, avg(temp) as temp from readings where ts >= '2024-05-01' and ts < '2024-05-03' group by 1, 2)
select count(*), count(temp), sum(temp) from (
  select last_value(temp ignore nulls) over (partition by device order by bucket rows unbounded preceding) as temp
  from (select distinct device from present) d cross join range(timestamp '2024-05-01', timestamp '2024-05-03', interval 1 minute) g (bucket)
  left join present using (device, bucket)) f;
-- rollup
select count(*), sum(n), sum(mean), min(low), max(high) from (
  select device, date_trunc('hour', ts), count(*) as n, avg(temp) as mean, min(temp) as low, max(humidity) as high from readings group by 1, 2) h;
-- full_join
select count(*), sum(id), sum(weight), sum(cents) from shipped full join billed using (id);
-- json_tuple
select count(distinct j[1]), sum(j[2]::int), count(j[3]) from (select json_extract_string(body, ['user', 'ms', 'path']) as j from events) e;
