-- before_event
select count(*), count(r.ts), max(r.ts), sum(r.temperature) from events e left join lateral (
  select ts, temperature from readings where device = e.device and ts <= e.ts order by ts desc limit 1) r on true;
-- max_ts
select max(ts) from readings;
-- device_last
select * from readings where device = 1234 order by ts desc limit 1;
-- retired_last
select * from readings where device = 700 order by ts desc limit 1;
-- last_lateral
select d.device, r.ts, r.temperature from devices d cross join lateral (
  select ts, temperature from readings where device = d.device order by ts desc limit 1) r order by d.device;
-- last_distinct_on
select distinct on (device) device, ts, temperature, state from readings order by device, ts desc;
-- last_row_number
select device, ts, temperature from (
  select device, ts, temperature, row_number() over (partition by device order by ts desc) as place from readings) r
where place <= 3 order by device, ts;
-- last_aggregate
select device, max(ts), last(energy, ts) from readings group by device order by device;
-- moving_average
select count(*), sum(mean), max(mean) from (
  select avg(temperature) over (partition by device order by ts range between interval '15 minutes' preceding and current row) as mean
  from readings where ts >= '2024-05-31 12:00') m;
-- device_history
select ts, temperature, humidity from readings where device = 1234 order by ts;
-- device_day
select date_trunc('hour', ts), avg(temperature), max(vibration) from readings
where device = 1234 and ts >= '2024-05-31' group by 1 order by 1;
-- device_filter
select ts, vibration, state from readings where device = 1234 and vibration > 4 order by ts;
-- hourly
select count(*), sum(n), sum(mean), max(peak) from (
  select device, date_trunc('hour', ts), count(*) as n, avg(temperature) as mean, max(vibration) as peak from readings group by 1, 2) h;
-- recent
select state, count(*), avg(temperature) from readings where ts >= '2024-05-31 23:00' group by state order by state;
