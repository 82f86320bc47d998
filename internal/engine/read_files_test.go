package engine

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"qserver/internal/fileformat"
	"qserver/internal/pgerr"
)

// withFiles returns a session, and a function that writes a file that it can read.
func withFiles(t *testing.T) (*recorder, func(name, content string)) {
	folder := t.TempDir()
	return connect(t, openEngine(t, Config{Files: fileformat.Within(folder)})), func(name, content string) {
		path := filepath.Join(folder, name)
		err := os.MkdirAll(filepath.Dir(path), 0o700)
		if err == nil {
			err = os.WriteFile(path, []byte(content), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestFilesInQueries(t *testing.T) {
	c, write := withFiles(t)
	write("d/k=1/a", `{"n": 1, "v": 10} {"n": 2}`)
	write("d/k=2/a", `{"n": 3} {"n": 4, "v": 40}`)
	for _, setting := range []string{"reset all", "set qserver.disabled_rules = 'all'", "set qserver.batch_rows = 1"} {
		c.run(setting)
		c.run(`select v, k from read_json('d') fill method previous`, "10|1", "10|1", "10|2", "40|2", "SELECT 4")
		c.run(`select r.i from read_json(array['d/k=2/a', 'd/k=' || 1 || '/*']) r (i) where k in (1, 2, null) and i <> 4`, "3", "1", "2", "SELECT 3")
		c.run(`select count(*) from read_json('d', hive_partitioning = false) a natural join read_json('d/k=2') b`, "1", "SELECT 1")
		c.run(`select (select n from read_json('d') where k = i and n > 1 limit 1) from generate_series(1, 3) i`, "2", "3", "", "SELECT 3")
		c.run(`select n from read_json('d') where k > 2 and n = 1 / (k - k)`, "SELECT 0")
	}
	c.run(`reset all; explain (costs off) select n from read_json('d') r where v > 1`,
		"RESET", "File Scan on read_json r", "  Files: 'd/k=1/a' and 1 more", "  Filter: (v > 1)", "EXPLAIN")
}

func TestBadCallsOfFileReaders(t *testing.T) {
	c, write := withFiles(t)
	write("a", `{"n": 1}`)
	for call, code := range map[string]pgerr.Code{
		`()`: pgerr.UndefinedFunction, `('a', nope => 1)`: pgerr.UndefinedFunction, `('a', 'a')`: pgerr.SyntaxError,
		`('')`: pgerr.InvalidParameterValue, `(null)`: pgerr.NullValueNotAllowed, `('b')`: pgerr.UndefinedFile,
		`(name)`: pgerr.UndefinedColumn, `((select 'a'))`: pgerr.FeatureNotSupported, `('a') with ordinality`: pgerr.FeatureNotSupported,
		`('a', records => 2)`: pgerr.InvalidParameterValue, `('a', records => true, records => true)`: pgerr.SyntaxError,
		`('a', types => 'n int) union (select')`: pgerr.InvalidParameterValue, `('a', types => 'n nope')`: pgerr.UndefinedObject,
		`('a') as (n record)`: pgerr.InvalidTableDefinition,
	} {
		c.fails(c.Query(`select * from (values ('a')) v (name), read_json`+call), code)
	}
	c.fails(c.Prepare("", `select * from read_json($1)`, nil), pgerr.FeatureNotSupported)
	c.ok(c.Sync())
	c.run(`create function read_json(text) returns int return 7`)
	c.run(`select * from read_json('a'), pg_catalog.read_json('a') r`, "7|1", "SELECT 1")
}

func TestPreparedStatementSeesFilesAsTheyAre(t *testing.T) {
	c, write := withFiles(t)
	write("a1", `{"n": 1}`)
	c.run(`prepare p as select * from read_json('a*'); execute p`, "PREPARE", "1", "SELECT 1")
	write("a2", `{"n": 2}`)
	c.run(`execute p`, "1", "2", "SELECT 2")
	write("a2", `{"n": "x"}`)
	c.fails(c.Query(`execute p`), pgerr.FeatureNotSupported)
}

func TestViewKeepsTheColumnsThatItsFilesHad(t *testing.T) {
	c, write := withFiles(t)
	write("a", `{"n": 1.5, "s": "x"}`)
	c.run(`create view v as select * from read_json('a'); create materialized view m as table v; create role reader; grant select on v, m to reader`)
	write("a", `{"extra": 0, "s": 7, "n": 2}`)
	c.run(`select *, pg_typeof(n), pg_typeof(s) from v`, "2|7|numeric|text", "SELECT 1")
	c.run(`refresh materialized view m`)
	write("a", `{"n": 1}`)
	c.fails(c.Query(`table v`), pgerr.UndefinedColumn)

	c.run(`set role reader`)
	c.fails(c.Query(`table v`), pgerr.InsufficientPrivilege)
	c.run(`table m`, "2|7", "SELECT 1")
	c.run(`select definition like '%read_json(''a'')%' from pg_views where viewname = 'v'`, "t", "SELECT 1")
}

func TestEarlyEndClosesFiles(t *testing.T) {
	c, write := withFiles(t)
	write("a", strings.Repeat(`{"n": 1, "padding": "`+strings.Repeat("x", 1000)+`"}`+"\n", 30_000))
	openFiles := func() int {
		entries, err := os.ReadDir("/dev/fd")
		if err != nil {
			t.Fatal(err)
		}
		return len(entries)
	}
	const from = ` from read_json('a', sample_size => 1)`
	before := openFiles()
	c.run(`select n` + from + ` limit 1`)
	c.fails(c.Query(`select 1 / (n - 1)`+from), pgerr.DivisionByZero)
	c.run(`begin; declare c cursor for select n` + from + `; fetch 1 c; rollback`)
	if after := openFiles(); after > before {
		t.Errorf("%d files were left open", after-before)
	}
}
