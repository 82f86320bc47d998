package engine

import (
	"runtime"
	"strings"
	"testing"

	"qserver/internal/pgerr"
)

const testMemoryLimit = 32 << 20

func heapStatistics() (live, allocated uint64) {
	var statistics runtime.MemStats
	// The second collection empties the pools.
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&statistics)
	return statistics.HeapAlloc, statistics.TotalAlloc
}

func connectWithinLimit(t *testing.T) *recorder {
	return connect(t, openEngine(t, Config{DataDir: t.TempDir(), MemoryLimit: testMemoryLimit}))
}

// Each statement's values come to over 200 MB in one batch of rows. Buffers are reused, so all that
// it allocates is a bound on its peak.
func TestWideValuesAreComputedAFewAtATime(t *testing.T) {
	const wide = "(select repeat('x', 1000000) s offset 0) d, generate_series(1, 200) g"
	r := connectWithinLimit(t)
	r.run("create sequence numbers")
	for query, want := range map[string]string{
		"select max(length(s || g)) from " + wide:                                                          "1000003",
		"select count(*) from " + wide + " where s || g like '%7'":                                         "20",
		"select count(s || g) filter (where g > 0) from " + wide:                                           "200",
		"select count(*) from " + wide + ", lateral (select s || g offset 0) l(t) where t > s":             "200",
		"select max(length(s || nextval('numbers'))) from " + wide:                                         "1000003",
		"select count(*) from " + wide + ", (values ('a'), ('b')) v(t) where t = s || g":                   "0",
		"select sum(length(repeat('x', 1000000 + g))) from generate_series(1, 200) g":                      "200020100",
		"select sum(length(case when g > 1 then repeat('x', 1000000) end)) from generate_series(1, 201) g": "200000000",
		"select sum(cardinality(array_fill(g, array[400000]))) from generate_series(1, 200) g":             "80000000",
		"select count(*) from generate_series(1, 200) g, string_to_table(repeat('x', 1000000 + g), ',')":   "200",
		"select count(*) from string_to_table(repeat('x', 3000000), null)":                                 "3000000",
		`select sum(length(f)) from (select first_value(case when g = 1 then repeat('x', 1000000) end) over (order by g) f
			from generate_series(1, 200) g) w`: "200000000",
	} {
		_, before := heapStatistics()
		r.run(query, want, "SELECT 1")
		if _, after := heapStatistics(); after-before > 2*testMemoryLimit {
			t.Errorf("%s allocated %d MB", query, (after-before)>>20)
		}
	}
}

func TestValuesPastTheLimitAreRefused(t *testing.T) {
	r := connectWithinLimit(t)
	r.run(`create function many() returns setof text language sql
		as $$select 1; select repeat('x', 1000) from generate_series(1, 50000)$$; create table t (id int)`)
	// A function's set is no value: it spills.
	r.run("select count(*) from many()", "50000", "SELECT 1")
	nested := strings.Repeat("row(", 27) + "'\"'" + strings.Repeat(")", 27)
	for _, statement := range []string{
		"select length(repeat('x', 50000000))",
		"select length(lpad('', 50000000))",
		"select length(replace(repeat('x', 10000), 'x', repeat('y', 10000)))",
		"select length(format('%50000000s', 'x'))",
		"select length(regexp_replace(repeat('x', 1000), 'x', repeat('y', 50000), 'g'))",
		"select cardinality(array_fill(1, array[50000000]))",
		"select cardinality(array_fill(1, array[2000000]) || 1)",
		"select length(to_json(repeat(chr(1), 5000000))::text)",
		"select length(jsonb_pretty((repeat('[', 1000) || repeat('1,', 20000) || '1' || repeat(']', 1000))::jsonb))",
		`select count(*) from jsonb_path_query((select jsonb_agg(g) from generate_series(1, 2000) g),
			('$[' || repeat('0 to last,', 1000) || '0]')::jsonpath)`,
		"select length(" + nested + "::text)",
		"select length(concat(" + nested + "))",
		"select length(format('%s', " + nested + "))",
		"select length(array_to_string(array[" + nested + "], ''))",
		"select " + nested,
		"copy (select " + nested + ") to stdout",
		"select s, s, s, s, s, s, s, s from (select repeat('x', 5000000) s offset 0) d",
		`create table copies as select s a, s b, s c, s d, s e, s f, s g
			from (select repeat('x', 6000000) s offset 0) d`,
		"select 'a' like repeat('_', 2000000)",
		"select length(to_char(1, repeat('9', 2000000)))",
		"select length(to_char(now(), repeat('Month', 200000)))",
		`select length(normalize(repeat(U&'\FDFA', 1000000), nfkd))`,
		"alter table t add body text default repeat('x', 50000000)",
		"with recursive r(s) as (select 'x'::text union all select s || s from r where length(s) < 1e8) select count(*) from r",
	} {
		if err := r.Query(statement); !pgerr.Is(err, pgerr.OutOfMemory) {
			t.Errorf("%s: got %v, want 53200", statement, err)
		}
	}
}

func TestWideRowsAreNotHeld(t *testing.T) {
	const rows = "select g id, repeat(md5(g::text), 1600) body from generate_series(1, 2000) g"
	r := connectWithinLimit(t)
	for _, query := range []string{
		rows,
		"select id from (" + rows + ") d order by body offset 1999",
		"select body from (select regexp_matches(repeat('x', 3000000), 'x', 'g') body) m limit 1",
	} {
		before, _ := heapStatistics()
		during := uint64(0)
		r.onRows = func() {
			if during == 0 {
				during, _ = heapStatistics()
			}
			r.lines = nil
		}
		r.run(query)
		if during > before+testMemoryLimit {
			t.Errorf("%s held %d MB at its first row", query, (during-before)>>20)
		}
	}
}

// If each row took the array apart, this would not end.
func TestOneArrayIsReadOnceForAllItsSubscripts(t *testing.T) {
	connectWithinLimit(t).run(`select sum(a[g]), sum(cardinality(a[g:g]))
		from (select array_agg(g) a from generate_series(1, 300000) g) z, generate_series(1, 300000) g`,
		"45000150000|300000", "SELECT 1")
}

// Each takes minutes for its one row, so this would not end if only the gaps between rows saw the timeout.
func TestLongWorkWithinARowSeesTheTimeout(t *testing.T) {
	r := connect(t, openEngine(t, Config{}))
	r.run(`create table t as select repeat('a', 3000000) a, repeat('é', 10000000) e, repeat('è', 1000000) other,
		(select jsonb_agg(g) from generate_series(1, 300000) g) list`)
	r.run("set statement_timeout = '100ms'")
	for _, value := range []string{
		"a like '%' || repeat('a_', 100000) || 'b%'", "list @> list", "list <@ list",
		"list ?| string_to_array(repeat('a,', 100000), ',')",
		"translate(e, other, '')", "ltrim(e, other || 'é')", "rtrim(e, other || 'é')",
	} {
		r.fails(r.Query("select "+value+" from t"), pgerr.QueryCanceled)
	}
}

// If each part were compared with each key, this would not end.
func TestManyKeysAreDeletedAtOnce(t *testing.T) {
	connect(t, openEngine(t, Config{})).run(`select to_jsonb(array_agg(g::text)) - array_agg(nullif(g, 7)::text)
		from generate_series(1, 300000) g`, `["7"]`, "SELECT 1")
}

func TestLongTextIsNormalizedAcrossItsPieces(t *testing.T) {
	connectWithinLimit(t).run(`select normalize(repeat(U&'e\0301\1100\1161\11A8', 50000))
		= repeat(U&'\00E9\AC01', 50000)`, "t", "SELECT 1")
}

func TestTempFileLimit(t *testing.T) {
	const sorted = "select g from generate_series(1, 50000) g order by -g offset 49999"
	r := connectWithinLimit(t)
	r.run("set qserver.work_memory = '64kB'; set temp_file_limit = '100kB'")
	failure := r.fails(r.Query(sorted), pgerr.ConfigurationLimitExceeded)
	if want := "temporary file size exceeds temp_file_limit (100kB)"; failure.Message != want {
		t.Errorf("got %q, want %q", failure.Message, want)
	}
	// The limit is on the files that are open, so those of earlier statements no longer count.
	r.run("set temp_file_limit = '8MB'")
	for range 10 {
		r.run(sorted, "1", "SELECT 1")
	}
}
