-- PostgreSQL has these figures only if it was started with the library, so the answers are from its manual.
create extension pg_stat_statements;
--= CREATE EXTENSION
select attname, atttypid::regtype::text from pg_attribute
  where attrelid in ('pg_stat_statements'::regclass, 'pg_stat_statements_info'::regclass) and attnum > 0;
--: attname name|atttypid text
--> dealloc|bigint
--> stats_reset|timestamp with time zone
--> userid|oid
--> dbid|oid
--> toplevel|boolean
--> queryid|bigint
--> query|text
--> plans|bigint
--> total_plan_time|double precision
--> min_plan_time|double precision
--> max_plan_time|double precision
--> mean_plan_time|double precision
--> stddev_plan_time|double precision
--> calls|bigint
--> total_exec_time|double precision
--> min_exec_time|double precision
--> max_exec_time|double precision
--> mean_exec_time|double precision
--> stddev_exec_time|double precision
--> rows|bigint
--> shared_blks_hit|bigint
--> shared_blks_read|bigint
--> shared_blks_dirtied|bigint
--> shared_blks_written|bigint
--> local_blks_hit|bigint
--> local_blks_read|bigint
--> local_blks_dirtied|bigint
--> local_blks_written|bigint
--> temp_blks_read|bigint
--> temp_blks_written|bigint
--> shared_blk_read_time|double precision
--> shared_blk_write_time|double precision
--> local_blk_read_time|double precision
--> local_blk_write_time|double precision
--> temp_blk_read_time|double precision
--> temp_blk_write_time|double precision
--> wal_records|bigint
--> wal_fpi|bigint
--> wal_bytes|numeric
--> jit_functions|bigint
--> jit_generation_time|double precision
--> jit_inlining_count|bigint
--> jit_inlining_time|double precision
--> jit_optimization_count|bigint
--> jit_optimization_time|double precision
--> jit_emission_count|bigint
--> jit_emission_time|double precision
--> jit_deform_count|bigint
--> jit_deform_time|double precision
--> stats_since|timestamp with time zone
--> minmax_stats_since|timestamp with time zone
drop view pg_stat_statements;
--! 2BP01 cannot drop view pg_stat_statements because extension pg_stat_statements requires it
create table tracked (a int, b varchar(9));
--= CREATE TABLE
--@@ spec
select pg_stat_statements_reset(dbid => oid) > now() - interval '1 hour' from pg_database where datname = current_database();
--> t
insert into tracked values (1, 'a'), (2, 'b');
INSERT  INTO tracked /* again */ values (-3, 'c'), (4, null);
select a from tracked where a > 1 and b is not null order by 1 limit 5;
--> 2
select a from tracked where a > 0 and b is not null order by 1 limit 7;
--> 1
--> 2
select 1 / (a - a) from tracked;
--! 22012
prepare bump(int) as update tracked set a = a + 10 where a < $1;
execute bump(2);
execute bump(3);
select query, calls, rows, min_exec_time <= mean_exec_time and mean_exec_time <= max_exec_time and total_exec_time > 0
  from pg_stat_statements s join pg_database d on d.oid = dbid
  where datname = current_database() and userid = current_user::regrole and query ~ 'tracked';
--> insert into tracked values ($1, $2), ($3, $4)|2|4|t
--> select a from tracked where a > $1 and b is not null order by 1 limit $2|2|3|t
--> prepare bump(int) as update tracked set a = a + $2 where a < $1|2|3|t
select count(pg_stat_statements_reset(0, dbid, queryid, true)) > 0 from pg_stat_statements join pg_database d on d.oid = dbid
  where datname = current_database() and query ~ '^insert into tracked';
--> t
select calls, max_exec_time from pg_stat_statements s join pg_database d on d.oid = dbid
  where datname = current_database() and query ~ '^insert into tracked';
--> 2|0
select dealloc >= 0, stats_reset <= clock_timestamp() from pg_stat_statements_info;
--> t|t
drop extension pg_stat_statements;
