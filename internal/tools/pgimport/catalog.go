package pgimport

import (
	"cmp"
	_ "embed" // for the queries
	"slices"
	"strconv"
	"strings"
)

var (
	//go:embed scope.sql
	scope string
	//go:embed definitions.sql
	definitionsQuery string
)

// The phases of definitions.sql that the code needs to know. Before the rows come schemas, extensions, the objects
// themselves, and what completes those. After them come checks, keys and indexes, and the attaching of indexes.
const (
	rowsPhase = 4
	// keyedPhase has the views that rely on a primary key, as GROUP BY can, and all that relies on those.
	keyedPhase = 7
)

// dependenciesQuery says which object needs which. A view's rule, a generated column's expression and a composite
// type's relation are parts of their owners, so the owners need whatever those do.
const dependenciesQuery = `
SELECT classid::regclass || ' ' || objid, refclassid::regclass || ' ' || refobjid FROM pg_depend
WHERE objid >= 16384 AND refobjid >= 16384
AND (deptype = 'n' OR deptype = 'i' AND classid IN ('pg_type'::regclass, 'pg_proc'::regclass))
UNION ALL
SELECT refclassid::regclass || ' ' || refobjid, classid::regclass || ' ' || objid FROM pg_depend
WHERE objid >= 16384 AND deptype = 'i' AND (classid IN ('pg_rewrite'::regclass, 'pg_attrdef'::regclass)
	OR classid = 'pg_class'::regclass AND refclassid = 'pg_type'::regclass)`

// tablesQuery lists the tables that have rows. A hypertable is read with its chunks, since only so does TimescaleDB
// give the compressed rows. An extension's table has rows of the user's if the extension says so.
const tablesQuery = `, stored(oid, condition) AS (
	SELECT oid, '' FROM rel WHERE relkind = 'r'
	UNION ALL
	SELECT id, condition FROM pg_extension, unnest(extconfig, extcondition) c(id, condition)
	WHERE extname <> 'timescaledb'
)
SELECT nspname, relname, c.oid IN (SELECT inhparent FROM chunk), condition, to_json(ARRAY(
	SELECT attname FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum))
FROM stored JOIN pg_class c USING (oid) JOIN pg_namespace n ON n.oid = relnamespace WHERE relkind = 'r' ORDER BY 1, 2`

// locksQuery lists the tables that the role may lock.
const locksQuery = `SELECT string_agg(name, ', ') FROM rel
WHERE relkind IN ('r', 'p') AND has_schema_privilege(relnamespace, 'USAGE') AND has_table_privilege(oid, 'SELECT')`

// rewrittenQuery finds the tables whose files are no longer those of the snapshot, to which they would seem empty.
const rewrittenQuery = `SELECT name FROM rel
WHERE relkind = 'r' AND relfilenode IS DISTINCT FROM pg_relation_filenode(oid)`

const sequencesQuery = `SELECT name FROM rel WHERE relkind = 'S' ORDER BY 1`

// othersQuery names the objects for which definitions.sql has no statement.
const othersQuery = `, other(class, id) AS (
	SELECT tableoid, oid FROM pg_opfamily UNION ALL SELECT tableoid, oid FROM pg_opclass
	UNION ALL SELECT tableoid, oid FROM pg_ts_parser UNION ALL SELECT tableoid, oid FROM pg_ts_template
	UNION ALL SELECT tableoid, oid FROM pg_event_trigger UNION ALL SELECT tableoid, oid FROM pg_conversion
	UNION ALL SELECT tableoid, oid FROM pg_language UNION ALL SELECT tableoid, oid FROM pg_am
	UNION ALL SELECT tableoid, oid FROM pg_transform UNION ALL SELECT tableoid, oid FROM pg_foreign_data_wrapper
	UNION ALL SELECT tableoid, oid FROM pg_foreign_server
	UNION ALL SELECT tableoid, oid FROM pg_publication WHERE pubname !~ '^qserver_'
	UNION ALL SELECT 'pg_class'::regclass, oid FROM rel WHERE relkind = 'f'
	UNION ALL SELECT 'pg_type'::regclass, oid FROM typ WHERE typtype = 'b'
)
SELECT type || ' ' || identity FROM other, pg_identify_object(class, id, 0)
WHERE id >= 16384 AND (class, id) NOT IN (SELECT * FROM part)
UNION ALL SELECT format('subscription %I', subname) FROM pg_subscription
WHERE subdbid = (SELECT oid FROM pg_database WHERE datname = current_database())
UNION ALL SELECT 'the database''s setting of ' || split_part(setting, '=', 1)
FROM pg_db_role_setting, unnest(setconfig) setting
WHERE setdatabase = (SELECT oid FROM pg_database WHERE datname = current_database()) AND setrole = 0
UNION ALL SELECT 'the security labels' WHERE EXISTS (SELECT FROM pg_seclabel)`

// step is a statement that makes or completes an object.
type step struct {
	phase int
	// object is its catalog and its OID.
	object, sql string
}

// orderSteps sorts the rows of definitions.sql by phase, and within that puts each object after those that it needs.
func orderSteps(definitions, dependencies [][]string) []step {
	needs := map[string][]string{}
	for _, row := range dependencies {
		needs[row[0]] = append(needs[row[0]], row[1])
	}
	ranks, needsKey, ranked := map[string]int{}, map[string]bool{}, 0
	var visit func(object string)
	visit = func(object string) {
		if _, isSeen := ranks[object]; isSeen {
			return
		}
		ranks[object] = 0
		for _, needed := range needs[object] {
			visit(needed)
			needsKey[object] = needsKey[object] || needsKey[needed] || strings.HasPrefix(needed, "pg_constraint ")
		}
		ranked++
		ranks[object] = ranked
	}
	steps := make([]step, len(definitions))
	for i, row := range definitions {
		steps[i] = step{object: row[1] + " " + row[2], sql: row[3]}
		steps[i].phase, _ = strconv.Atoi(row[0])
		if visit(steps[i].object); needsKey[steps[i].object] {
			steps[i].phase = max(steps[i].phase, keyedPhase)
		}
	}
	slices.SortStableFunc(steps, func(a, b step) int {
		return cmp.Or(cmp.Compare(a.phase, b.phase), cmp.Compare(ranks[a.object], ranks[b.object]))
	})
	return steps
}
