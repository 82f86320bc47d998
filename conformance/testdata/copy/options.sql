--@@ details
create table t (a int, b text);
--= CREATE TABLE
create view v as select * from t;
--= CREATE VIEW
copy nothing to stdout;
--! 42P01 relation "nothing" does not exist
copy nowhere.t to stdout;
--! 3F000 schema "nowhere" does not exist
copy v to stdout;
--! 42809 cannot copy from view "v"
--! hint: Try the COPY (SELECT ...) TO variant.
copy t (c) to stdout;
--! 42703 column "c" of relation "t" does not exist
copy t (a, a) to stdout;
--! 42701 column "a" specified more than once
copy (select nothing) to stdout;
--! 42703 column "nothing" does not exist
--! position: 14
copy (select 1 into u) to stdout;
--! 0A000 COPY (SELECT INTO) is not supported
copy (insert into t values (1)) to stdout;
--! 0A000 COPY query must have a RETURNING clause
select count(*) from t;
--: count int8
--> 0
copy t to stdout (nothing);
--! 42601 option "nothing" not recognized
--! position: 19
copy t to stdout (format yaml);
--! 22023 COPY format "yaml" not recognized
--! position: 19
copy t to stdout (format csv, format text);
--! 42601 conflicting or redundant options
--! position: 31
copy t to stdout (delimiter);
--! 42601 delimiter requires a parameter
copy t to stdout (delimiter '');
--! 0A000 COPY delimiter must be a single one-byte character
copy t to stdout (delimiter 'é');
--! 0A000 COPY delimiter must be a single one-byte character
copy t to stdout (delimiter e'\n');
--! 22023 COPY delimiter cannot be newline or carriage return
copy t to stdout (delimiter 'a');
--! 22023 COPY delimiter cannot be "a"
copy t to stdout (null e'\r');
--! 22023 COPY null representation cannot use newline or carriage return
copy t to stdout (null 'a|b', delimiter '|');
--! 22023 COPY delimiter character must not appear in the NULL specification
copy t to stdout (quote '"');
--! 0A000 COPY QUOTE requires CSV mode
copy t to stdout (escape '"');
--! 0A000 COPY ESCAPE requires CSV mode
copy t to stdout (format csv, quote ',');
--! 22023 COPY delimiter and quote must be different
copy t to stdout (format csv, quote 'ab');
--! 0A000 COPY quote must be a single one-byte character
copy t to stdout (format csv, null '"');
--! 22023 CSV quote character must not appear in the NULL specification
copy t to stdout (format binary, delimiter ',');
--! 42601 cannot specify DELIMITER in BINARY mode
copy t to stdout (format binary, null '');
--! 42601 cannot specify NULL in BINARY mode
copy t to stdout (format binary, header);
--! 0A000 cannot specify HEADER in BINARY mode
copy t to stdout (header match);
--! 0A000 cannot use "match" with HEADER in COPY TO
copy t to stdout (header 2);
--! 42601 header requires a Boolean value or "match"
copy t to stdout (force_quote *);
--! 0A000 COPY FORCE_QUOTE requires CSV mode
copy t to stdout (format csv, force_quote 1);
--! 22023 argument to option "force_quote" must be a list of column names
--! position: 31
copy t to stdout (format csv, force_quote (c));
--! 42703 column "c" of relation "t" does not exist
copy t (a) to stdout (format csv, force_quote (b));
--! 42P10 FORCE_QUOTE column "b" not referenced by COPY
copy (select 1 as a) to stdout (format csv, force_quote (b));
--! 42703 column "b" does not exist
copy t to stdout (format csv, force_null (a));
--! 22023 COPY FORCE_NULL cannot be used with COPY TO
copy t to stdout (format csv, force_not_null (a));
--! 22023 COPY FORCE_NOT_NULL cannot be used with COPY TO
copy t to stdout (freeze);
--! 22023 COPY FREEZE cannot be used with COPY TO
copy t to stdout (default 'x');
--! 0A000 COPY DEFAULT cannot be used with COPY TO
copy t to stdout (on_error stop);
--! 22023 COPY ON_ERROR cannot be used with COPY TO
--! position: 19
copy t to stdout (log_verbosity loud);
--! 22023 COPY LOG_VERBOSITY "loud" not recognized
--! position: 19
copy t to stdout (encoding 'nothing');
--! 22023 argument to option "encoding" must be a valid encoding name
--! position: 19
copy t from stdin (format csv, force_quote *);
\.
--! 0A000 COPY FORCE_QUOTE cannot be used with COPY FROM
copy t from stdin (on_error nothing);
\.
--! 22023 COPY ON_ERROR "nothing" not recognized
--! position: 20
copy t from stdin (format binary, on_error ignore);
\.
--! 42601 only ON_ERROR STOP is allowed in BINARY mode
copy t from stdin (default '\N');
\.
--! 0A000 NULL specification and DEFAULT specification cannot be the same
copy t from stdin (format csv, default 'a,b');
\.
--! 0A000 COPY delimiter character must not appear in the DEFAULT specification
copy t from stdin where c > 1;
\.
--! 42703 column "c" does not exist
--! position: 25
copy t from stdin where a in (select 1);
\.
--! 0A000 cannot use subquery in COPY FROM WHERE condition
--! position: 27
begin read only;
--= BEGIN
copy t from stdin;
\.
--! 25006 cannot execute COPY FROM in a read-only transaction
rollback;
--= ROLLBACK
