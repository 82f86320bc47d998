package conformance

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"qserver/internal/tools/sqldiff"
	"qserver/internal/tools/sqldiff/generate"
)

const bareCases = `-- A comment.
create table t (k int, v text);
copy t from stdin;
1	\N
\.

select k, v from t fill method constant 'a|b';
--~ select k, coalesce(v, 'a|b') as v from t
--@ params 0
select k / $1 from t;
--@ spec
select v from t fill method linear;
--! 42P10
`

func TestRecordAddsAnswersAndKeepsTheRest(t *testing.T) {
	oracle, ok := liveOracle(t)
	if !ok {
		return
	}
	file, err := parseFile(filepath.Join(t.TempDir(), "cases.sql"), bareCases)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := file.Record(interruptible, oracle); err != nil {
		t.Fatal(err)
	}
	want := strings.NewReplacer(
		"v text);\n", "v text);\n--= CREATE TABLE\n",
		"\\.\n", "\\.\n--= COPY 1\n",
		"as v from t\n", "as v from t\n--: k int4|v text\n--> 1|a\\|b\n",
		"$1 from t;\n", "$1 from t;\n--! 22012 division by zero\n",
	).Replace(bareCases)
	if got, err := os.ReadFile(file.Path); err != nil || string(got) != want {
		t.Errorf("recorded (%v):\n%s\nwant:\n%s", err, got, want)
	}
}

func TestWrongAnswersFail(t *testing.T) {
	one := sqldiff.Result{Columns: []sqldiff.Column{{Name: "k", Type: "int4"}}, Rows: []sqldiff.Row{{{Text: "1"}}}, Tag: "SELECT 1"}
	failed := sqldiff.Result{Error: &sqldiff.Error{Code: "22012", Message: "oops", Hint: "no"}}
	for text, got := range map[string]sqldiff.Result{
		"select 1;":                                  one,
		"select 1;\n--: k int8\n--> 1":               one,
		"select 1;\n--: k int4":                      one,
		"select 1;\n--! 22012":                       one,
		"--@ spec\nselect 1;":                        one,
		"--@ spec\nselect 1;\n--> 2":                 one,
		"--@@ spec\nselect 1;":                       failed,
		"select 1;\n--! 22012 division by zero":      failed,
		"--@ details\nselect 1;\n--! 22012 oops":     failed,
		"--@ any-message\nselect 1;\n--! 22003 oops": failed,
	} {
		file, err := parseFile("cases.sql", text)
		if err != nil {
			t.Fatal(err)
		}
		if file.Cases[0].compare(got) == nil {
			t.Errorf("%+v passed for:\n%s", got, text)
		}
	}
}

func TestWrongWaitsFail(t *testing.T) {
	const start = `--@@ spec
create table t as select 1 k;
--@ on a
begin isolation level repeatable read; update t set k = 2;
--@ on b
`
	for text, wantFailures := range map[string]int{
		"delete from t;\n--? waits\n--@ on a\ncommit;\n--? releases b": 0,
		"delete from t;\n--@ on a\ncommit;\n--? releases b":            1,
		"delete from t;\n--? waits\n--@ on a\ncommit;":                 1,
		"select from t;\n--? waits":                                    1,
		"--@ or-40001\nbegin isolation level repeatable read; delete from t;\n--@ on a\ncommit;\n--? releases b\n" +
			"--@@ on b\nselect 1;\ncommit;\nselect 1 / 0;": 1,
	} {
		file, err := parseFile("cases.sql", start+text)
		if err != nil {
			t.Fatal(err)
		}
		failures, err := file.Check(interruptible, qserver(t), Configuration{Mode: sqldiff.Simple})
		if err != nil || len(failures) != wantFailures {
			t.Errorf("want %d failures, got %v (%v) for:\n%s", wantFailures, failures, err, text)
		}
	}
}

// rewriting is a server with a fault: it changes the SQL that it is given.
type rewriting struct {
	sqldiff.Server
	from, to string
}

func (r rewriting) Run(ctx context.Context, statement sqldiff.Statement) (sqldiff.Result, error) {
	statement.SQL = strings.ReplaceAll(statement.SQL, r.from, r.to)
	return r.Server.Run(ctx, statement)
}

func TestRandomJoinsCatchAFault(t *testing.T) {
	oracle, ok := liveOracle(t)
	if !ok {
		return
	}
	var report generate.Report
	err := WithPair(interruptible, oracle, oracle, Configuration{Mode: sqldiff.Simple}, func(pair sqldiff.Pair) (err error) {
		pair.Subject = rewriting{pair.Subject, "full join", "left join"}
		report, err = generate.Search{Families: []generate.Family{generate.Joins}, Seed: 1, Queries: 200}.Run(interruptible, pair)
		return err
	})
	if err != nil || report.Difference == nil || len(report.Script.String()) > 400 {
		t.Errorf("want a short script that shows the fault (%v), but %s", err, report)
	}
}

func FuzzParseFile(f *testing.F) {
	f.Add(bareCases)
	f.Fuzz(func(t *testing.T, text string) {
		file, err := parseFile("cases.sql", text)
		if err == nil && strings.TrimRight(file.String(), "\n") != strings.TrimRight(text, "\n") {
			t.Errorf("came back as:\n%s", file)
		}
	})
}
