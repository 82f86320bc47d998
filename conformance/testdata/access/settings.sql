create role as_user;
--= CREATE ROLE

set role as_user;
--= SET

--@ details
show data_directory;
--! 42501 permission denied to examine "data_directory"
--! detail: Only roles with privileges of the "pg_read_all_settings" role may examine this parameter.

select current_setting('hba_file', true);
--! 42501 permission denied to examine "hba_file"

set dynamic_library_path from current;
--! 42501 permission denied to examine "dynamic_library_path"

select count(*) from pg_settings where name in ('data_directory', 'config_file', 'ssl_ciphers', 'port');
--: count int8
--> 1

reset role;
--= RESET

grant pg_monitor to as_user;
--= GRANT ROLE

set role as_user;
--= SET

select current_setting('data_directory') is not null;
--: ?column? bool
--> t

select count(*) from pg_settings where name in ('data_directory', 'config_file', 'ssl_ciphers', 'port');
--: count int8
--> 4

reset role;
--= RESET

drop role as_user;
--= DROP ROLE
