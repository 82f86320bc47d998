-- What the other queries start with: the objects that belong to the user, and not to the system or an extension.
WITH part AS (
	SELECT classid, objid FROM pg_depend WHERE deptype = 'e'
	OR deptype = 'i' AND objsubid = 0 AND classid IN ('pg_proc'::regclass, 'pg_type'::regclass, 'pg_cast'::regclass)
		AND refclassid <> 'pg_class'::regclass
), space AS (
	SELECT * FROM pg_namespace WHERE nspname !~ '^pg_' AND nspname <> 'information_schema'
), chunk AS (
	SELECT c.oid, inhparent FROM pg_inherits JOIN pg_class c ON c.oid = inhrelid JOIN space n ON n.oid = relnamespace
	WHERE relkind IN ('r', 'f') AND NOT relispartition
	AND (nspname = '_timescaledb_internal' OR relname ~ '^_hyper_\d+_\d+_chunk$')
), rel AS (
	SELECT c.*, nspname, format('%I.%I', nspname, relname) AS name FROM pg_class c JOIN space n ON n.oid = relnamespace
	WHERE ('pg_class'::regclass, c.oid) NOT IN (SELECT * FROM part) AND c.oid NOT IN (SELECT oid FROM chunk)
	AND (nspname !~ '^_timescaledb_' OR relname ~ '^_materialized_hypertable_')
), typ AS (
	SELECT t.*, format_type(t.oid, NULL) AS name FROM pg_type t JOIN space n ON n.oid = typnamespace
	WHERE ('pg_type'::regclass, t.oid) NOT IN (SELECT * FROM part)
	AND (typrelid = 0 OR typrelid IN (SELECT oid FROM rel WHERE relkind = 'c'))
), proc AS (
	SELECT p.*, format('%I.%I', nspname, proname) AS name FROM pg_proc p JOIN space n ON n.oid = pronamespace
	WHERE ('pg_proc'::regclass, p.oid) NOT IN (SELECT * FROM part)
)
