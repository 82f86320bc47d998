-- before_event
select count(*), count(r.ts), max(r.ts), sum(r.temperature) from events e
asof left join readings r on r.device = e.device and r.ts <= e.ts;
-- last_aggregate
select device, max(ts), arg_max(energy, ts) from readings group by device order by device;
