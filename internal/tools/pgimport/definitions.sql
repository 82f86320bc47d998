-- The statements that make the database again, each with its phase (live.go) and the object that it is about.
, collated AS (
	SELECT c.oid, format(' COLLATE %I.%I', nspname, collname) AS clause
	FROM pg_collation c JOIN pg_namespace n ON n.oid = collnamespace
), col AS (
	SELECT a.*, pg_get_expr(adbin, adrelid) AS expression,
		format('%I %s', attname, format_type(atttypid, atttypmod))
		|| CASE WHEN attcollation <> typcollation THEN clause ELSE '' END AS definition
	FROM pg_attribute a JOIN rel ON rel.oid = attrelid JOIN pg_type t ON t.oid = atttypid
	LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum LEFT JOIN collated ON collated.oid = attcollation
	WHERE attnum > 0 AND NOT attisdropped
), seq AS (
	SELECT rel.oid, rel.name, seqtypid, deptype, refobjid::regclass AS owner, attname, attidentity,
		format('START WITH %s INCREMENT BY %s MINVALUE %s MAXVALUE %s CACHE %s', seqstart, seqincrement, seqmin, seqmax,
			seqcache) || CASE WHEN seqcycle THEN ' CYCLE' ELSE '' END AS options
	FROM pg_sequence JOIN rel ON rel.oid = seqrelid
	LEFT JOIN pg_depend ON classid = 'pg_class'::regclass AND objid = rel.oid AND refclassid = 'pg_class'::regclass
		AND deptype IN ('a', 'i')
	LEFT JOIN pg_attribute ON attrelid = refobjid AND attnum = refobjsubid
), con AS (
	SELECT k.*, rel.name AS owner, format('ADD CONSTRAINT %I %s', conname, pg_get_constraintdef(k.oid)) AS clause
	FROM pg_constraint k JOIN rel ON rel.oid = conrelid WHERE relkind IN ('r', 'p')
), ind AS (
	SELECT i.*, rel.name AS owner, rel.relkind, rel.relreplident FROM pg_index i JOIN rel ON rel.oid = indrelid
	WHERE indisvalid OR rel.relkind = 'p'
), trig AS (
	SELECT t.*, rel.name AS owner, coalesce(to_jsonb(t) ->> 'tgparentid', '0') <> '0' AS is_clone
	FROM pg_trigger t JOIN rel ON rel.oid = tgrelid WHERE NOT tgisinternal
), made(phase, class, id, sql) AS (
	SELECT 0, 'pg_namespace'::regclass, oid, format('CREATE SCHEMA %I', nspname) FROM space
	WHERE (('pg_namespace'::regclass, oid) NOT IN (SELECT * FROM part) OR nspname ~ '^_?timescaledb_')
UNION ALL
	SELECT 1, 'pg_extension', e.oid, format('CREATE EXTENSION IF NOT EXISTS %I WITH SCHEMA %I', extname, nspname)
	FROM pg_extension e JOIN pg_namespace n ON n.oid = extnamespace WHERE extname <> 'plpgsql'
UNION ALL
	SELECT 2, 'pg_collation', c.oid, format('CREATE COLLATION %I.%I (provider = %s, deterministic = %s, %s)',
		nspname, collname, CASE collprovider WHEN 'i' THEN 'icu' WHEN 'b' THEN 'builtin' ELSE 'libc' END,
		collisdeterministic::text, concat_ws(', ',
			CASE WHEN collprovider = 'c' THEN format('lc_collate = %L, lc_ctype = %L', collcollate, collctype)
			ELSE format('locale = %L', coalesce(j ->> 'colllocale', j ->> 'colliculocale', collcollate)) END,
			'rules = ' || quote_literal(j ->> 'collicurules')))
	FROM pg_collation c JOIN space n ON n.oid = collnamespace, to_jsonb(c) j
	WHERE ('pg_collation'::regclass, c.oid) NOT IN (SELECT * FROM part)
UNION ALL
	SELECT 2, 'pg_type', oid, format('CREATE TYPE %s AS ENUM (%s)', name,
		(SELECT string_agg(quote_literal(enumlabel), ', ' ORDER BY enumsortorder) FROM pg_enum WHERE enumtypid = typ.oid))
	FROM typ WHERE typtype = 'e'
UNION ALL
	SELECT 2, 'pg_type', oid, format('CREATE TYPE %s AS (%s)', name,
		(SELECT string_agg(definition, ', ' ORDER BY attnum) FROM col WHERE attrelid = typrelid))
	FROM typ WHERE typtype = 'c'
UNION ALL
	SELECT 2, 'pg_type', oid, format('CREATE TYPE %s AS RANGE (%s)', name, concat_ws(', ',
		'subtype = ' || format_type(rngsubtype, NULL),
		'multirange_type_name = ' || format_type((to_jsonb(r) ->> 'rngmultitypid')::oid, NULL),
		(SELECT 'subtype_opclass = ' || quote_ident(opcname) FROM pg_opclass WHERE oid = rngsubopc AND NOT opcdefault),
		(SELECT 'collation = ' || substr(clause, 10) FROM collated WHERE oid = rngcollation AND oid <> 100),
		'canonical = ' || nullif(rngcanonical::text, '-'), 'subtype_diff = ' || nullif(rngsubdiff::text, '-')))
	FROM typ JOIN pg_range r ON rngtypid = oid
UNION ALL
	SELECT 2, 'pg_type', typ.oid, concat('CREATE DOMAIN ', name, ' AS ', format_type(typ.typbasetype, typ.typtypmod),
		(SELECT clause FROM collated WHERE oid = typ.typcollation AND oid <> base.typcollation),
		CASE WHEN typ.typnotnull THEN ' NOT NULL' END, ' DEFAULT ' || pg_get_expr(typ.typdefaultbin, 0))
	FROM typ JOIN pg_type base ON base.oid = typ.typbasetype
UNION ALL
	SELECT 2, 'pg_class', oid, format('CREATE SEQUENCE %s AS %s %s', name, format_type(seqtypid, NULL), options)
	FROM seq WHERE deptype IS DISTINCT FROM 'i'
UNION ALL
	SELECT 2, 'pg_class', oid, concat('CREATE ', CASE relpersistence WHEN 'u' THEN 'UNLOGGED ' END, 'TABLE ', name,
		' (', list, ')', ' INHERITS (' || parents || ')', ' PARTITION BY ' || pg_get_partkeydef(oid),
		' WITH (' || array_to_string(reloptions, ', ') || ')')
	FROM rel LEFT JOIN (
		SELECT attrelid, string_agg(concat(definition,
			CASE WHEN attgenerated <> '' THEN ' GENERATED ALWAYS AS (' || expression || ') STORED' END,
			CASE WHEN attnotnull THEN ' NOT NULL' END), ', ' ORDER BY attnum) AS list
		FROM col JOIN rel ON rel.oid = attrelid WHERE attislocal OR relispartition GROUP BY attrelid
	) c ON attrelid = oid LEFT JOIN (
		SELECT inhrelid, string_agg(inhparent::regclass::text, ', ' ORDER BY inhseqno) AS parents
		FROM pg_inherits GROUP BY inhrelid
	) p ON inhrelid = oid AND NOT relispartition
	WHERE relkind IN ('r', 'p')
UNION ALL
	SELECT 2, 'pg_class', oid, concat('CREATE ', CASE relkind WHEN 'm' THEN 'MATERIALIZED ' END, 'VIEW ', name,
		' WITH (' || array_to_string(reloptions, ', ') || ')', ' AS ', rtrim(pg_get_viewdef(oid), ';'),
		CASE relkind WHEN 'm' THEN ' WITH NO DATA' END)
	FROM rel WHERE relkind IN ('v', 'm')
UNION ALL
	SELECT 2, 'pg_proc', oid, regexp_replace(pg_get_functiondef(oid), '^CREATE OR REPLACE', 'CREATE')
	FROM proc WHERE prokind <> 'a'
UNION ALL
	SELECT 2, 'pg_proc', oid, format('CREATE AGGREGATE %s(%s) (%s)', name,
		coalesce(nullif(pg_get_function_arguments(oid), ''), '*'), concat_ws(', ',
		'SFUNC = ' || fn[1], 'STYPE = ' || format_type(aggtranstype, NULL), 'INITCOND = ' || quote_literal(agginitval),
		'FINALFUNC = ' || fn[2], CASE WHEN aggfinalextra THEN 'FINALFUNC_EXTRA' END, 'COMBINEFUNC = ' || fn[3],
		CASE aggkind WHEN 'h' THEN 'HYPOTHETICAL' END, CASE proparallel WHEN 's' THEN 'PARALLEL = safe' END))
	FROM proc JOIN pg_aggregate ON aggfnoid = oid, LATERAL (
		SELECT ARRAY[nullif(aggtransfn::text, '-'), nullif(aggfinalfn::text, '-'), nullif(aggcombinefn::text, '-')] AS fn
	) f
UNION ALL
	SELECT 2, 'pg_cast', oid, concat('CREATE CAST (', format_type(castsource, NULL), ' AS ', format_type(casttarget, NULL),
		') ', CASE castmethod WHEN 'f' THEN 'WITH FUNCTION ' || castfunc::regprocedure WHEN 'i' THEN 'WITH INOUT'
		ELSE 'WITHOUT FUNCTION' END, CASE castcontext WHEN 'a' THEN ' AS ASSIGNMENT' WHEN 'i' THEN ' AS IMPLICIT' END)
	FROM pg_cast WHERE oid >= 16384 AND ('pg_cast'::regclass, oid) NOT IN (SELECT * FROM part)
UNION ALL
	SELECT 2, 'pg_operator', o.oid, format('CREATE OPERATOR %I.%s (%s)', nspname, oprname, concat_ws(', ',
		'FUNCTION = ' || oprcode, 'LEFTARG = ' || format_type(nullif(oprleft, 0), NULL),
		'RIGHTARG = ' || format_type(nullif(oprright, 0), NULL)))
	FROM pg_operator o JOIN space n ON n.oid = oprnamespace
	WHERE oprcode <> 0 AND ('pg_operator'::regclass, o.oid) NOT IN (SELECT * FROM part)
UNION ALL
	SELECT 2, 'pg_ts_dict', d.oid, format('CREATE TEXT SEARCH DICTIONARY %s (%s)', d.oid::regdictionary, concat_ws(', ',
		'TEMPLATE = ' || (pg_identify_object('pg_ts_template'::regclass, dicttemplate, 0)).identity, dictinitoption))
	FROM pg_ts_dict d JOIN space n ON n.oid = dictnamespace
	WHERE ('pg_ts_dict'::regclass, d.oid) NOT IN (SELECT * FROM part)
UNION ALL
	SELECT 2, 'pg_ts_config', c.oid, format('CREATE TEXT SEARCH CONFIGURATION %s (PARSER = %s)', c.oid::regconfig,
		(pg_identify_object('pg_ts_parser'::regclass, cfgparser, 0)).identity)
	FROM pg_ts_config c JOIN space n ON n.oid = cfgnamespace
	WHERE ('pg_ts_config'::regclass, c.oid) NOT IN (SELECT * FROM part)
UNION ALL
	SELECT 3, 'pg_constraint', k.oid,
		format('ALTER DOMAIN %s ADD CONSTRAINT %I %s', name, conname, pg_get_constraintdef(k.oid))
	FROM pg_constraint k JOIN typ ON typ.oid = contypid WHERE contype = 'c' AND convalidated
UNION ALL
	SELECT 5, 'pg_constraint', k.oid,
		format('ALTER DOMAIN %s ADD CONSTRAINT %I %s', name, conname, pg_get_constraintdef(k.oid))
	FROM pg_constraint k JOIN typ ON typ.oid = contypid WHERE contype = 'c' AND NOT convalidated
UNION ALL
	SELECT 5, 'pg_constraint', oid, format('ALTER TABLE %s %s', owner, clause) FROM con WHERE contype = 'c' AND conislocal
UNION ALL
	SELECT 5, 'pg_constraint', oid, format('ALTER TABLE ONLY %s %s', owner, clause) FROM con WHERE contype IN ('p', 'u', 'x')
UNION ALL
	SELECT CASE relkind WHEN 'm' THEN 9 ELSE 5 END, 'pg_class', indexrelid, pg_get_indexdef(indexrelid) FROM ind
	WHERE indexrelid NOT IN (SELECT conindid FROM con WHERE contype IN ('p', 'u', 'x'))
UNION ALL
	SELECT 9, 'pg_constraint', oid, format('ALTER TABLE %s %s', owner, clause) FROM con WHERE contype = 'f' AND conparentid = 0
UNION ALL
	SELECT 9, 'pg_trigger', oid, pg_get_triggerdef(oid) FROM trig WHERE NOT is_clone
UNION ALL
	SELECT 9, 'pg_rewrite', r.oid, pg_get_ruledef(r.oid) FROM pg_rewrite r JOIN rel ON rel.oid = ev_class
	WHERE rulename <> '_RETURN'
UNION ALL
	SELECT 9, 'pg_statistic_ext', s.oid, pg_get_statisticsobjdef(s.oid) FROM pg_statistic_ext s JOIN rel ON rel.oid = stxrelid
UNION ALL
	SELECT 9, 'pg_policy', p.oid, concat('CREATE POLICY ', quote_ident(polname), ' ON ', name,
		CASE WHEN NOT polpermissive THEN ' AS RESTRICTIVE' END,
		' FOR ' || CASE polcmd WHEN 'r' THEN 'SELECT' WHEN 'a' THEN 'INSERT' WHEN 'w' THEN 'UPDATE' WHEN 'd' THEN 'DELETE' END,
		' TO ' || (SELECT string_agg(r::regrole::text, ', ') FROM unnest(polroles) r WHERE r <> 0),
		' USING (' || pg_get_expr(polqual, polrelid) || ')', ' WITH CHECK (' || pg_get_expr(polwithcheck, polrelid) || ')')
	FROM pg_policy p JOIN rel ON rel.oid = polrelid
), owned(class, id, owner, acl, acl_kind, grant_kind) AS (
	SELECT 'pg_namespace'::regclass, oid, nspowner, nspacl, 'n'::"char", 'SCHEMA' FROM space
	WHERE ('pg_namespace'::regclass, oid) NOT IN (SELECT * FROM part)
UNION ALL
	SELECT 'pg_class', oid, relowner, relacl, CASE relkind WHEN 'S' THEN 's' ELSE 'r' END::"char",
		CASE relkind WHEN 'S' THEN 'SEQUENCE' ELSE 'TABLE' END
	FROM rel WHERE relkind IN ('r', 'p', 'v', 'm', 'S')
UNION ALL
	SELECT 'pg_type', oid, typowner, typacl, 'T', 'TYPE' FROM typ WHERE typtype IN ('e', 'c', 'r', 'd')
UNION ALL
	SELECT 'pg_proc', oid, proowner, proacl, 'f', CASE prokind WHEN 'p' THEN 'PROCEDURE' ELSE 'FUNCTION' END FROM proc
), acl(head, target, columns, given, usual) AS (
	SELECT '', grant_kind || ' ' || (pg_identify_object(class, id, 0)).identity, '', acl,
		acldefault(acl_kind, owner) || CASE WHEN id = 2200 THEN ARRAY[makeaclitem(0, owner, 'USAGE', false)] END
	FROM owned WHERE acl IS NOT NULL
UNION ALL
	SELECT '', 'TABLE ' || attrelid::regclass, format(' (%I)', attname), attacl, NULL FROM col WHERE attacl IS NOT NULL
UNION ALL
	SELECT concat('ALTER DEFAULT PRIVILEGES FOR ROLE ', defaclrole::regrole,
			' IN SCHEMA ' || nullif(defaclnamespace, 0)::regnamespace, ' '),
		CASE defaclobjtype WHEN 'r' THEN 'TABLES' WHEN 'S' THEN 'SEQUENCES' WHEN 'f' THEN 'FUNCTIONS' WHEN 'T' THEN 'TYPES'
		WHEN 'n' THEN 'SCHEMAS' ELSE 'LARGE OBJECTS' END, '', defaclacl,
		CASE WHEN defaclnamespace = 0 THEN acldefault(replace(defaclobjtype::text, 'S', 's')::"char", defaclrole) END
	FROM pg_default_acl
)
	SELECT * FROM made
UNION ALL
	SELECT 2, 'pg_ts_config', id, format('ALTER TEXT SEARCH CONFIGURATION %s ADD MAPPING FOR %I WITH %s', id::regconfig,
		alias, string_agg(mapdict::regdictionary::text, ', ' ORDER BY mapseqno))
	FROM made JOIN pg_ts_config c ON class = 'pg_ts_config'::regclass AND c.oid = id JOIN pg_ts_config_map ON mapcfg = id,
		ts_token_type(cfgparser) WHERE tokid = maptokentype GROUP BY id, alias
UNION ALL
	SELECT 3, 'pg_class', oid, format('ALTER TABLE ONLY %s ATTACH PARTITION %s %s', inhparent::regclass, name,
		pg_get_expr(relpartbound, oid))
	FROM rel JOIN pg_inherits ON inhrelid = oid WHERE relispartition AND relkind IN ('r', 'p')
UNION ALL
	SELECT 3, 'pg_class', attrelid, format('ALTER TABLE ONLY %s ALTER COLUMN %I SET DEFAULT %s', name, attname, expression)
	FROM col JOIN rel ON rel.oid = attrelid WHERE attgenerated = '' AND expression IS NOT NULL AND relkind <> 'f'
UNION ALL
	SELECT 5, 'pg_class', oid, CASE deptype WHEN 'a' THEN format('ALTER SEQUENCE %s OWNED BY %s.%I', name, owner, attname)
		ELSE format('ALTER TABLE %s ALTER COLUMN %I ADD GENERATED %s AS IDENTITY (SEQUENCE NAME %s %s)', owner, attname,
			CASE attidentity WHEN 'a' THEN 'ALWAYS' ELSE 'BY DEFAULT' END, name, options) END
	FROM seq WHERE deptype IS NOT NULL
UNION ALL
	SELECT 6, 'pg_class', indexrelid, format('ALTER INDEX %s ATTACH PARTITION %s', inhparent::regclass, indexrelid::regclass)
	FROM ind JOIN pg_inherits ON inhrelid = indexrelid
UNION ALL
	SELECT 8, 'pg_class', oid, 'REFRESH MATERIALIZED VIEW ' || name FROM rel WHERE relkind = 'm' AND relispopulated
UNION ALL
	SELECT 10, 'pg_class', oid, format('ALTER TABLE %s %s', name, action) FROM rel, unnest(ARRAY[
		CASE WHEN relrowsecurity THEN 'ENABLE ROW LEVEL SECURITY' END,
		CASE WHEN relforcerowsecurity THEN 'FORCE ROW LEVEL SECURITY' END,
		'REPLICA IDENTITY ' || CASE relreplident WHEN 'f' THEN 'FULL' WHEN 'n' THEN 'NOTHING' END]) action
	WHERE relkind IN ('r', 'p') AND action IS NOT NULL
UNION ALL
	SELECT 10, 'pg_class', oid, format('ALTER TABLE %s %s %I', owner, action, relname)
	FROM ind JOIN pg_class ON oid = indexrelid, unnest(ARRAY[
		CASE WHEN indisclustered THEN 'CLUSTER ON' END, CASE WHEN indisreplident THEN 'REPLICA IDENTITY USING INDEX' END]) action
	WHERE action IS NOT NULL
UNION ALL
	SELECT 10, 'pg_trigger', oid, format('ALTER TABLE ONLY %s %s TRIGGER %I', owner,
		CASE tgenabled WHEN 'D' THEN 'DISABLE' WHEN 'A' THEN 'ENABLE ALWAYS' ELSE 'ENABLE REPLICA' END, tgname)
	FROM trig WHERE tgenabled <> 'O'
UNION ALL
	SELECT 10, classoid::regclass, objoid, format('COMMENT ON %s %s IS %L',
		CASE WHEN objsubid > 0 THEN 'COLUMN' WHEN type ~ 'constraint' THEN 'CONSTRAINT' WHEN type ~ '^statistics' THEN 'STATISTICS'
		ELSE upper(type) END,
		CASE type WHEN 'domain constraint' THEN regexp_replace(identity, '^("([^"]|"")*"|\S+) on ', '\1 ON DOMAIN ')
		ELSE identity END, description)
	FROM pg_description, pg_identify_object(classoid, objoid, objsubid)
	WHERE objoid >= 16384 AND classoid <> 'pg_extension'::regclass AND (
		(classoid, objoid) IN (SELECT class::oid, id FROM made)
		OR classoid = 'pg_class'::regclass AND objoid IN (SELECT oid FROM rel WHERE relkind <> 'f'))
UNION ALL
	SELECT 11, class, id, format('ALTER %s %s OWNER TO %s', upper(type), identity, owner::regrole)
	FROM owned, pg_identify_object(class, id, 0)
	WHERE id >= 16384 AND (class, id) NOT IN (SELECT 'pg_class'::regclass, oid FROM seq WHERE deptype IS NOT NULL)
UNION ALL
	SELECT 12, 'pg_class', 0, format('%sREVOKE %s ON %s FROM %s', head, privileges, target, grantee) FROM acl, LATERAL (
		SELECT coalesce(nullif(grantee, 0)::regrole::text, 'PUBLIC'), string_agg(privilege_type, ', ') FROM (
			SELECT grantee, privilege_type FROM aclexplode(usual)
			EXCEPT SELECT grantee, privilege_type FROM aclexplode(nullif(given, '{}'))) e GROUP BY 1) r(grantee, privileges)
UNION ALL
	SELECT 13, 'pg_class', 0, format('%sGRANT %s ON %s TO %s', head, privileges, target, grantee) FROM acl, LATERAL (
		SELECT coalesce(nullif(grantee, 0)::regrole::text, 'PUBLIC') || CASE WHEN is_grantable THEN ' WITH GRANT OPTION' ELSE '' END,
			string_agg(privilege_type || columns, ', ') FROM (
			SELECT grantee, privilege_type, is_grantable FROM aclexplode(nullif(given, '{}'))
			EXCEPT SELECT grantee, privilege_type, is_grantable FROM aclexplode(usual)) e GROUP BY 1) g(grantee, privileges)
