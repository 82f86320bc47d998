package engine

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"qserver/internal/pgerr"
	"qserver/internal/vector"
)

// The conformance suite checks one connection's SQL against PostgreSQL. The
// tests here check what it cannot reach: several sessions, and the API's own calls.

// recorder is a client that notes what it is sent, a line for each row, notice and tag.
type recorder struct {
	*Session
	t     testing.TB
	lines []string
	// stdin is the data of the next COPY FROM, and stdout that of the last COPY TO.
	stdin  io.Reader
	stdout bytes.Buffer
	// onRows, if set, is called for each batch.
	onRows func()
}

func (r *recorder) Notice(notice *pgerr.Error) {
	r.lines = append(r.lines, string(notice.Severity)+": "+notice.Message)
}

func (r *recorder) StartRows([]Column) error { return nil }

func (r *recorder) Rows(columns []Column, batch *vector.Batch) error {
	for row := range batch.Rows {
		texts := make([]string, len(columns))
		for i, column := range columns {
			if value := batch.Columns[i].Value(row); !value.Null {
				texts[i] = column.Type.FormatText(value, r.Env())
			}
		}
		r.lines = append(r.lines, strings.Join(texts, "|"))
	}
	if r.onRows != nil {
		r.onRows()
	}
	return nil
}

func (r *recorder) Complete(tag string) error {
	r.lines = append(r.lines, tag)
	return nil
}

func (r *recorder) CopyIn(CopyFormat) (io.Reader, error) { return r.stdin, nil }

type keptOpen struct{ io.Writer }

func (keptOpen) Close() error { return nil }

func (r *recorder) CopyOut(CopyFormat) (io.WriteCloser, error) {
	r.stdout.Reset()
	return keptOpen{&r.stdout}, nil
}

func openEngine(t testing.TB, config Config) *Engine {
	e, err := Open(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if used := e.budget.Used(); used != 0 {
			t.Errorf("%d bytes are still reserved", used)
		}
		if err := e.Close(); err != nil {
			t.Error(err)
		}
	})
	return e
}

func connect(t testing.TB, e *Engine) *recorder {
	return connectWith(t, e, map[string]string{"user": Superuser})
}

func connectWith(t testing.TB, e *Engine, parameters map[string]string) *recorder {
	r := &recorder{t: t}
	var err error
	if r.Session, err = e.Connect(parameters, r); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	return r
}

// ok checks that a call succeeded and, if any lines are given, that it sent just those.
func (r *recorder) ok(err error, want ...string) {
	r.t.Helper()
	got := r.lines
	if r.lines = nil; err != nil || (want != nil && !slices.Equal(got, want)) {
		r.t.Fatalf("got %q and the error %v, want %q", got, err, want)
	}
}

func (r *recorder) fails(err error, want pgerr.Code) pgerr.Error {
	r.t.Helper()
	if r.lines = nil; !pgerr.Is(err, want) {
		r.t.Fatalf("got %v, want the error %s", err, want)
	}
	return *pgerr.From(err)
}

func (r *recorder) run(sql string, want ...string) {
	r.t.Helper()
	r.ok(r.Query(sql), want...)
}

func TestStartupParameters(t *testing.T) {
	e := openEngine(t, Config{Facts: map[string]string{"port": "1234"}})
	c := connectWith(t, e, map[string]string{
		"user": Superuser, "client_encoding": "'utf-8'", "TimeZone": "Asia/Tokyo",
		"options": `-c timezone=UTC -cwork_mem=1MB --search-path=a,\ b`,
	})
	if !slices.Contains(c.ChangedParameters(), Parameter{Name: "TimeZone", Value: "Asia/Tokyo"}) {
		t.Error("the zone is not reported at the start")
	}
	c.run("set work_mem = '2MB'; set timezone = 'UTC'")
	c.run("begin; set datestyle = sql; rollback")
	if got, want := c.ChangedParameters(), []Parameter{{Name: "TimeZone", Value: "UTC"}}; !slices.Equal(got, want) {
		t.Errorf("got the changes %v, want %v", got, want)
	}
	c.run("reset all; select current_setting(name) from (values ('work_mem'), ('timezone'), ('search_path'), ('port')) v (name)",
		"RESET", "1MB", "Asia/Tokyo", "a, b", "1234", "SELECT 4")

	for code, parameters := range map[pgerr.Code]map[string]string{
		pgerr.InvalidAuthorizationSpecification: {"user": "nobody"},
		pgerr.InvalidCatalogName:                {"user": Superuser, "database": "nothing"},
		pgerr.UndefinedObject:                   {"user": Superuser, "nothing": "1"},
		pgerr.SyntaxError:                       {"user": Superuser, "options": "-c work_mem"},
		pgerr.FeatureNotSupported:               {"user": Superuser, "client_encoding": "EUC_JP"},
	} {
		if _, err := e.Connect(parameters, c); c.fails(err, code).Severity != pgerr.SeverityFatal {
			t.Errorf("%v is not fatal", err)
		}
	}
}

func TestNoticesPrecedeTheTagAndHeedTheirSetting(t *testing.T) {
	c := connect(t, openEngine(t, Config{}))
	const sql = "drop table if exists t; commit"
	c.run(sql, `NOTICE: table "t" does not exist, skipping`, "DROP TABLE", "WARNING: there is no transaction in progress", "COMMIT")
	c.run("set client_min_messages = warning")
	c.run(sql, "DROP TABLE", "WARNING: there is no transaction in progress", "COMMIT")
	c.run("set client_min_messages = error")
	c.run(sql, "DROP TABLE", "COMMIT")
}

func TestWhatIsNotBuiltIsRefusedByName(t *testing.T) {
	c := connect(t, openEngine(t, Config{}))
	for sql, name := range map[string]string{
		"create rule g as on insert to t do instead nothing": "CREATE RULE",
		"drop text search parser p":                          "DROP TEXT SEARCH PARSER",
		"prepare transaction 'x'":                            "two-phase commit",
		"copy (select 1) to program 'x'":                     "COPY with a program on the server",
		"set array_nulls = off":                              `value "off" for parameter "array_nulls"`,
	} {
		if err := c.fails(c.Query(sql), pgerr.FeatureNotSupported); err.Message != name+" is not supported" {
			t.Errorf("%s: got %q", sql, err.Message)
		}
	}
}

func TestCopyCarriesManyBatchesThereAndBack(t *testing.T) {
	c := connect(t, openEngine(t, Config{}))
	c.run(`create table t as select i, 'a,"b' || chr(10) || i as s, nullif(i % 7, 0) / 8.0 as n, date '2020-01-01' + i as d
		from generate_series(1, 20000) i`)
	for _, format := range []string{"text", "csv", "binary"} {
		c.run("create table back as select * from t with no data")
		c.run(fmt.Sprintf("copy t to stdout (format %s)", format), "COPY 20000")
		sent := c.stdout.String()
		c.stdin = strings.NewReader(sent)
		c.run(fmt.Sprintf("copy back from stdin (format %s)", format), "COPY 20000")
		c.run(fmt.Sprintf("copy back to stdout (format %s); drop table back", format))
		if c.stdout.String() != sent {
			t.Errorf("the rows differ after a round trip in the %s format", format)
		}
	}
}

func TestCopyNamesTheLineOfARowThatCannotBeStored(t *testing.T) {
	c := connect(t, openEngine(t, Config{}))
	c.run("create table t (a int not null)")
	c.stdin = strings.NewReader(strings.Repeat("1\nskipped\n", 5000) + "\\N\n" + strings.Repeat("1\n", 5000))
	if got, want := c.fails(c.Query("copy t from stdin (on_error ignore)"), pgerr.NotNullViolation).Context, `COPY t, line 10001: "\N"`; got != want {
		t.Errorf("got the context %s, want %s", got, want)
	}
	c.run("select count(*) from t", "0", "SELECT 1")
}

func TestExplainAnalyzeRunsTheStatement(t *testing.T) {
	c := connect(t, openEngine(t, Config{}))
	c.run("create table t (a int); prepare put as insert into t select generate_series(1, $1::int)")
	c.run("explain execute put (5); explain (analyze, format json) execute put (3); explain (generic_plan) select $1::int")
	c.run("explain (analyze, costs off, timing off, summary off) select * from t",
		"Seq Scan on t (actual rows=3 loops=1)", "  Blocks: read=1 skipped=0", "EXPLAIN")
	c.fails(c.Query("begin read only; explain analyze execute put (1)"), pgerr.ReadOnlySQLTransaction)
}
