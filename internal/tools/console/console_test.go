package console

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"testing/iotest"

	"qserver/internal/engine"
	"qserver/internal/tools/local"
)

// run returns the results, and then the error.
func run(t *testing.T, options Options, scripts ...string) string {
	var out strings.Builder
	options.Out, options.Notices = &out, &out
	if err := Run(t.Context(), options, scripts); err != nil {
		out.WriteString(local.Describe(err))
	}
	return out.String()
}

func TestFormats(t *testing.T) {
	const query = `select * from (values (1.50, '漢字', '{"a":
1}'::json), (null, E'two\nlines\x1b', null), (-20, '', '[]')) v (n, "a,b", doc)`
	for format, want := range map[Format]string{
		Table: "  n   |    a,b    |  doc\n------+-----------+-------\n" +
			" 1.50 | 漢字      | {\"a\":+\n      |           | 1}\n" +
			"      | two      +|\n      | lines\\x1B |\n" +
			"  -20 |           | []\n(3 rows)\n\nBEGIN\nCOMMIT\n",
		CSV:       "n,\"a,b\",doc\n1.50,漢字,\"{\"\"a\"\":\n1}\"\n,\"two\nlines\x1b\",\n-20,\"\",[]\n",
		JSON:      `[{"n":1.50,"a,b":"漢字","doc":{"a": 1}},` + "\n" + `{"n":null,"a,b":"two\nlines\u001b","doc":null},` + "\n" + `{"n":-20,"a,b":"","doc":[]}]` + "\n",
		JSONLines: `{"n":1.50,"a,b":"漢字","doc":{"a": 1}}` + "\n" + `{"n":null,"a,b":"two\nlines\u001b","doc":null}` + "\n" + `{"n":-20,"a,b":"","doc":[]}` + "\n",
	} {
		if got := run(t, Options{Format: format}, query, "begin; commit"); got != want {
			t.Errorf("%s gave:\n%s\nwant:\n%s", format, got, want)
		}
	}
}

func TestNoRows(t *testing.T) {
	for format, want := range map[Format]string{Table: " a\n---\n(0 rows)\n\n", CSV: "a\n", JSON: "[]\n", JSONLines: ""} {
		if got := run(t, Options{Format: format}, "select 1 as a where false"); got != want {
			t.Errorf("%s gave %q, want %q", format, got, want)
		}
	}
}

func TestLongTableHasEveryRow(t *testing.T) {
	got := run(t, Options{Format: Table}, "select repeat('x', 1000) as x, n from generate_series(1, 40000) n")
	if lines := strings.Count(got, "\n"); lines != 40004 || !strings.HasSuffix(got, "x | 40000\n(40000 rows)\n\n") {
		t.Errorf("%d lines, which end in %q", lines, got[len(got)-40:])
	}
}

func TestScripts(t *testing.T) {
	long := strings.Repeat("a;\n", pieceBytes)
	for script, want := range map[string]string{
		"":                    "",
		"-- nothing;\n;;":     "",
		"\ufeffselect 1 as a": "a\n1\n",
		"\xff\xfet\x00a\x00b\x00l\x00e\x00 \x00x\x00":                                "relation \"x\" does not exist (SQLSTATE 42P01)\nLINE 1: table x\n              ^",
		"select ';' as a; select $$\n;\n$$ = E'\\n;\\n' as b;\r\n":                   "a\n;\nb\nt\n",
		"select length('" + long + "') as n; select 2 as m":                          "n\n196608\nm\n2\n",
		"\\restrict it's\nselect 1 as a;\n\\unrestrict it's":                         "a\n1\n",
		"select 1 as a;\n\\dt\nselect 2;":                                            "a\n1\nline 2: \\dt is a command of psql, not SQL (SQLSTATE 42601)",
		"select 1 as a;\n\nselect 1 / 0;\nselect 2":                                  "a\n1\nline 3: division by zero (SQLSTATE 22012)",
		"\n select 'é',\n\t'漢', nope":                                                "column \"nope\" does not exist (SQLSTATE 42703)\nLINE 3:  '漢', nope\n               ^",
		"drop table if exists t":                                                     "NOTICE:  table \"t\" does not exist, skipping\n",
		"begin; create table t ()":                                                   "a transaction was left open, and has been rolled back\nHINT:  End it with COMMIT or ROLLBACK.",
		"create table t (a text);\ncopy t from stdin; table t;\nx;\n'\n\\.\ntable t": "a\nx;\n'\na\nx;\n'\n",
		"create table t (a text);\ncopy t from stdin;\nx\n\\.\r\nselect 1 / 0":       "line 5: division by zero (SQLSTATE 22012)",
		"copy (select 1, 2) to stdout":                                               "1\t2\n",
	} {
		for _, in := range []io.Reader{strings.NewReader(script), iotest.HalfReader(strings.NewReader(script))} {
			if got := run(t, Options{Format: CSV, In: in}); got != want {
				t.Errorf("%.80q gave:\n%s\nwant:\n%s", script, got, want)
			}
		}
	}
}

func TestStatementsBeforeAFailureStay(t *testing.T) {
	options := Options{Format: CSV, Engine: engine.Config{DataDir: t.TempDir()}, In: strings.NewReader("1\n2\n")}
	run(t, options, "create table t (n int); copy t from stdin; insert into t values (3), (1 / 0); insert into t values (4)")
	if got := run(t, options, "table t"); got != "n\n1\n2\n" {
		t.Errorf("got %q", got)
	}
}

func TestInterruptRemovesTheTemporaryFolder(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	ctx, cancel := context.WithCancel(t.Context())
	in, typed := io.Pipe()
	defer typed.Close()
	go func() {
		_, _ = io.WriteString(typed, "create table t ();\n")
		cancel()
	}()
	if err := Run(ctx, Options{Format: CSV, In: in, Out: io.Discard}, nil); !errors.Is(err, local.ErrInterrupted) {
		t.Errorf("got %v", err)
	}
	if left, err := os.ReadDir(temporary); len(left) > 0 || err != nil {
		t.Errorf("left %v, %v", left, err)
	}
}

func FuzzScript(f *testing.F) {
	f.Add("select ';';\ncopy t from stdin; table t;\n1\n\\.\n\\restrict x\n/* ; */ (;")
	f.Fuzz(func(t *testing.T, text string) {
		s := newScript(strings.NewReader(text))
		for count := 0; ; count++ {
			next, err := s.next()
			if err != nil {
				return
			}
			if next.sql == "" || count > len(text) {
				t.Fatalf("statement %d is %q", count, next.sql)
			}
			if _, finish := s.copyData(); count%2 == 1 && finish() != nil {
				return
			}
		}
	})
}
