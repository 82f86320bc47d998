package mysqldump

import (
	"io"
	"os"
	"strings"
	"testing"

	"qserver/internal/engine"
	"qserver/internal/pgerr"
	"qserver/internal/tools/local"
	"qserver/internal/vector"
)

const null = "<null>"

// database is an engine in memory.
type database struct {
	local.Silent
	session *engine.Session
	rows    [][]string
	null    string
	in      io.Reader
}

func newDatabase(t testing.TB) *database {
	e, err := engine.Open(engine.Config{})
	if err != nil {
		t.Fatal(err)
	}
	db := &database{}
	if db.session, err = e.Connect(map[string]string{"user": engine.Superuser, "database": engine.DefaultDatabase, "TimeZone": "UTC"}, db); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		db.session.Close()
		if err := e.Close(); err != nil {
			t.Error(err)
		}
	})
	return db
}

func (db *database) Rows(columns []engine.Column, batch *vector.Batch) error {
	for row := range batch.Rows {
		texts := make([]string, len(columns))
		for i, column := range columns {
			if texts[i] = db.null; !batch.Columns[i].Value(row).Null {
				texts[i] = column.Type.FormatText(batch.Columns[i].Value(row), db.session.Env())
			}
		}
		db.rows = append(db.rows, texts)
	}
	return nil
}

func (db *database) CopyIn(engine.CopyFormat) (io.Reader, error) { return db.in, nil }

func (db *database) Exec(sql string) error { return db.session.Query(sql) }

func (db *database) Query(sql string) ([][]string, error) {
	db.rows = nil
	err := db.Exec(sql)
	return db.rows, err
}

func (db *database) Copy(sql string, data io.Reader) error {
	db.in = data
	return db.Exec(sql)
}

// load loads a dump in a transaction, which it ends with the given statement if all goes well.
func (db *database) load(t testing.TB, dump io.Reader, options Options, end string) (*Report, error) {
	t.Helper()
	db.query(t, "BEGIN")
	report, err := Load(db, dump, options)
	if err != nil {
		end = "ROLLBACK"
	}
	db.query(t, end)
	return report, err
}

func (db *database) mustLoad(t testing.TB, dump string, options Options) *Report {
	t.Helper()
	report, err := db.load(t, strings.NewReader(dump), options, "COMMIT")
	if err != nil {
		t.Fatal(local.Describe(err))
	}
	return report
}

func (db *database) query(t testing.TB, sql string) [][]string {
	t.Helper()
	db.null = null
	rows, err := db.Query(sql)
	if db.null = ""; err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
	return rows
}

// expect takes statements, each followed by its rows as "a|b; c|d", or by its SQLSTATE.
func (db *database) expect(t testing.TB, pairs ...string) {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		db.null = null
		rows, err := db.Query(pairs[i])
		db.null = ""
		var lines []string
		for _, row := range rows {
			lines = append(lines, strings.Join(row, "|"))
		}
		got := strings.Join(lines, "; ")
		if err != nil {
			got = string(pgerr.From(err).Code)
		}
		if got != pairs[i+1] {
			t.Errorf("%s\n got %s (%v)\nwant %s", pairs[i], got, err, pairs[i+1])
		}
	}
}

// expectNotes checks that each note has the next of some texts in it.
func expectNotes(t testing.TB, report *Report, want ...string) {
	t.Helper()
	matches := len(report.Notes) == len(want)
	for i := 0; matches && i < len(want); i++ {
		matches = strings.Contains(report.Notes[i], want[i])
	}
	if !matches {
		t.Errorf("got the notes\n%s\nwant %q", strings.Join(report.Notes, "\n"), want)
	}
}

func readFile(t testing.TB, name string) string {
	content, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}
