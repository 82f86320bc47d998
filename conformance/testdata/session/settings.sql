--@@ details
show server_encoding;
--: server_encoding text
--> UTF8
--= SHOW
show transaction isolation level;
--: transaction_isolation text
--> read committed
--= SHOW
show max_identifier_length;
--: max_identifier_length text
--> 63
--= SHOW
show standard_conforming_strings;
--: standard_conforming_strings text
--> on
--= SHOW
show no_such_setting;
--! 42704 unrecognized configuration parameter "no_such_setting"
set no_such_setting = 1;
--! 42704 unrecognized configuration parameter "no_such_setting"
-- Numbers and units.
set work_mem = '1x';
--! 22023 invalid value for parameter "work_mem": "1x"
--! hint: Valid units for this parameter are "B", "kB", "MB", "GB", and "TB".
set work_mem = 1;
--! 22023 1 kB is outside the valid range for parameter "work_mem" (64 kB .. 2147483647 kB)
set work_mem = '1.5MB';
--= SET
show work_mem;
--: work_mem text
--> 1536kB
--= SHOW
set work_mem = '99999TB';
--! 22023 invalid value for parameter "work_mem": "99999TB"
--! hint: Value exceeds integer range.
set effective_cache_size = 128;
--= SET
show effective_cache_size;
--: effective_cache_size text
--> 1MB
--= SHOW
set statement_timeout = '1x';
--! 22023 invalid value for parameter "statement_timeout": "1x"
--! hint: Valid units for this parameter are "us", "ms", "s", "min", "h", and "d".
set statement_timeout = -1;
--! 22023 -1 ms is outside the valid range for parameter "statement_timeout" (0 ms .. 2147483647 ms)
set statement_timeout = '90 s';
--= SET
show statement_timeout;
--: statement_timeout text
--> 90s
--= SHOW
set statement_timeout = '2h';
--= SET
show statement_timeout;
--: statement_timeout text
--> 2h
--= SHOW
set statement_timeout = '0x10000';
--= SET
show statement_timeout;
--: statement_timeout text
--> 65536ms
--= SHOW
set statement_timeout to default;
--= SET
show statement_timeout;
--: statement_timeout text
--> 0
--= SHOW
set geqo_seed = 3;
--! 22023 3 is outside the valid range for parameter "geqo_seed" (0 .. 1)
set geqo_seed = 'x';
--! 22023 invalid value for parameter "geqo_seed": "x"
set random_page_cost = 1.10;
--= SET
show random_page_cost;
--: random_page_cost text
--> 1.1
--= SHOW
set vacuum_cost_delay = 0.5;
--= SET
show vacuum_cost_delay;
--: vacuum_cost_delay text
--> 500us
--= SHOW
set extra_float_digits = 4;
--! 22023 4 is outside the valid range for parameter "extra_float_digits" (-15 .. 3)
-- Booleans and choices.
set enable_sort = maybe;
--! 22023 parameter "enable_sort" requires a Boolean value
set enable_sort = a, b;
--! 22023 SET enable_sort takes only one argument
set enable_sort = 'F';
--= SET
show enable_sort;
--: enable_sort text
--> off
--= SHOW
set synchronous_commit = true;
--= SET
show synchronous_commit;
--: synchronous_commit text
--> on
--= SHOW
set bytea_output = x;
--! 22023 invalid value for parameter "bytea_output": "x"
--! hint: Available values: escape, hex.
set client_min_messages = 'WARNING';
--= SET
show client_min_messages;
--: client_min_messages text
--> warning
--= SHOW
-- Settings of the server.
set port = 1;
--! 55P02 parameter "port" cannot be changed without restarting the server
set fsync = on;
--! 55P02 parameter "fsync" cannot be changed now
set block_size = 1;
--! 55P02 parameter "block_size" cannot be changed
set log_connections = on;
--! 55P02 parameter "log_connections" cannot be set after connection start
-- The user's own.
select current_setting('app.user_id', true) is null as missing;
--: missing bool
--> t
set app.user_id = 7;
--= SET
select current_setting('APP.user_id');
--: current_setting text
--> 7
reset app.user_id;
--= RESET
show app.user_id;
--: app.user_id text
-->
--= SHOW
set "app.1" = 1;
--! 42602 invalid configuration parameter name "app.1"
--! detail: Custom parameter names must be two or more simple identifiers separated by dots.
select current_setting('app.other');
--! 42704 unrecognized configuration parameter "app.other"
-- Lists and names.
set search_path = 'a b', "C", d, 1, '$user', public;
--= SET
show search_path;
--: search_path text
--> "a b", "C", d, 1, "$user", public
--= SHOW
select current_schema, current_schemas(true)::text as implicit, current_schemas(false)::text as listed;
--: current_schema name|implicit text|listed text
--> public|{pg_catalog,public}|{public}
set search_path = '';
--= SET
select current_schema, current_setting('search_path');
--: current_schema name|current_setting text
--> NULL|""
select set_config('search_path', 'a,,b', false);
--! 22023 invalid value for parameter "search_path": "a,,b"
--! detail: List syntax is invalid.
select set_config('search_path', null, false);
--: set_config text
--> "$user", public
select set_config(null, 'a', false);
--! 22004 SET requires parameter name
set client_encoding = 'foo';
--! 22023 invalid value for parameter "client_encoding": "foo"
set client_encoding = 'utf-8';
--= SET
show client_encoding;
--: client_encoding text
--> UTF8
--= SHOW
set application_name = 'é x';
--= SET
show application_name;
--: application_name text
--> \\xc3\\xa9 x
--= SHOW
set default_tablespace = x;
--! 22023 invalid value for parameter "default_tablespace": "x"
--! detail: Tablespace "x" does not exist.
set default_table_access_method = x;
--! 22023 invalid value for parameter "default_table_access_method": "x"
--! detail: Table access method "x" does not exist.
set role nobody;
--! 22023 role "nobody" does not exist
set session authorization default;
--= SET
select current_user = session_user as same, current_database() = current_catalog as named, pg_backend_pid() > 0 as numbered;
--: same bool|named bool|numbered bool
--> t|t|t
select version() like 'PostgreSQL 17.%' as seventeen;
--: seventeen bool
--> t
-- Dates and times.
set datestyle = german;
--= SET
show datestyle;
--: DateStyle text
--> German, DMY
--= SHOW
set datestyle = sql, ymd;
--= SET
select date '2024-03-01'::text, current_setting('DateStyle');
--: text text|current_setting text
--> 03/01/2024|SQL, YMD
set datestyle = iso, sql;
--! 22023 invalid value for parameter "DateStyle": "iso, sql"
--! detail: Conflicting "datestyle" specifications.
set time zone 'europe/paris';
--= SET
show time zone;
--: TimeZone text
--> Europe/Paris
--= SHOW
set time zone interval '+02:30' hour to minute;
--= SET
show timezone;
--: TimeZone text
--> <+02:30>-02:30
--= SHOW
set time zone interval '-00:20';
--= SET
show timezone;
--: TimeZone text
--> <-00:20>+00:20
--= SHOW
set time zone -7;
--= SET
select timestamptz '2024-03-01 12:00+00'::text, current_setting('timezone');
--: text text|current_setting text
--> 03/01/2024 05:00:00 -07|<-07>+07
set time zone 'nowhere';
--! 22023 invalid value for parameter "TimeZone": "nowhere"
set intervalstyle = iso_8601;
--= SET
select interval '1 day 2 hours'::text;
--: text text
--> P1DT2H
reset all;
--= RESET
select current_setting('datestyle') as datestyle, current_setting('work_mem') as work_mem, current_setting('intervalstyle') as intervalstyle;
--: datestyle text|work_mem text|intervalstyle text
--> ISO, MDY|4MB|postgres
-- Transactions.
begin;
--= BEGIN
set work_mem = '1MB';
--= SET
set local work_mem = '2MB';
--= SET
set local lock_timeout = '1s';
--= SET
set geqo = off;
--= SET
show work_mem;
--: work_mem text
--> 2MB
--= SHOW
commit;
--= COMMIT
select current_setting('work_mem') as work_mem, current_setting('lock_timeout') as lock_timeout, current_setting('geqo') as geqo;
--: work_mem text|lock_timeout text|geqo text
--> 1MB|0|off
begin;
--= BEGIN
set work_mem = '3MB';
--= SET
savepoint s;
--= SAVEPOINT
select set_config('work_mem', '5MB', false);
--: set_config text
--> 5MB
rollback to s;
--= ROLLBACK
show work_mem;
--: work_mem text
--> 3MB
--= SHOW
rollback;
--= ROLLBACK
show work_mem;
--: work_mem text
--> 1MB
--= SHOW
set local work_mem = '6MB';
--= SET
show work_mem;
--: work_mem text
--> 1MB
--= SHOW
select set_config('work_mem', '7MB', false), 1 / (a - a) from (values (1), (2)) v (a);
--! 22012 division by zero
show work_mem;
--: work_mem text
--> 1MB
--= SHOW
discard all;
--= DISCARD ALL
show work_mem;
--: work_mem text
--> 4MB
--= SHOW
begin;
--= BEGIN
discard all;
--! 25001 DISCARD ALL cannot run inside a transaction block
rollback;
--= ROLLBACK
discard plans;
--= DISCARD PLANS
discard temp;
--= DISCARD TEMP
unlisten *;
--= UNLISTEN
set statement_timeout = 20;
--= SET
select pg_sleep(5);
--! 57014 canceling statement due to statement timeout
reset statement_timeout;
--= RESET
