-- This heads the dumps of PostgreSQL 11 and before.
set default_with_oids = false;
--= SET
