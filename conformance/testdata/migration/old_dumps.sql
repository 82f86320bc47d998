-- What dumps have started with, from version 9.0 to 18.
set statement_timeout = 0;
--= SET
set lock_timeout = 0;
--= SET
set idle_in_transaction_session_timeout = 0;
--= SET
set transaction_timeout = 0;
--= SET
set client_encoding = 'LATIN1';
--= SET
set standard_conforming_strings = off;
--= SET
set check_function_bodies = false;
--= SET
set xmloption = content;
--= SET
set client_min_messages = warning;
--= SET
set escape_string_warning = off;
--= SET
set row_security = off;
--= SET
set default_tablespace = '';
--= SET
set default_table_access_method = heap;
--= SET
set default_toast_compression = 'pglz';
--= SET
set ssl_renegotiation_limit = 0;
--= SET
create or replace procedural language plpgsql;
--= CREATE EXTENSION
alter procedural language plpgsql owner to postgres;
--= ALTER LANGUAGE
create extension if not exists plpgsql with schema pg_catalog;
--= CREATE EXTENSION
comment on extension plpgsql is 'PL/pgSQL procedural language';
--= COMMENT
revoke all on schema public from public;
--= REVOKE
grant all on schema public to public;
--= GRANT
select 'it''s', E'a\\b';
--: ?column? text|?column? text
--> it's|a\\b
set default_with_oids = true;
--! 0A000 tables declared WITH OIDS are not supported
show default_with_oids;
--: default_with_oids text
--> off
--= SHOW
select count(*) from pg_settings where name = 'default_with_oids';
--: count int8
--> 0
