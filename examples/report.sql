select round(avg(n), 2) from generate_series(1, 10) as n;
select version() like '%qserver%';
