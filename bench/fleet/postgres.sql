-- last_aggregate
select device, max(ts), (array_agg(energy order by ts desc))[1] as last from readings group by device order by device;
