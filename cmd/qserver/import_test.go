package main

import (
	"os"
	"strings"
	"testing"

	"qserver/internal/tools/load"
	"qserver/internal/tools/local"
)

// runImport returns all that the command prints, and then its error.
func runImport(t *testing.T, arguments ...string) string {
	var printed strings.Builder
	command := newRootCommand()
	command.SetArgs(arguments)
	command.SetOut(&printed)
	command.SetErr(&printed)
	if err := command.ExecuteContext(t.Context()); err != nil {
		printed.WriteString(local.Describe(err))
	}
	return printed.String()
}

func TestImport(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("QSERVER_PASSWORD", "")
	// These are not for import, and must not be taken as its flags.
	t.Setenv("QSERVER_FORMAT", "table")
	t.Setenv("QSERVER_REPLACE", "true")
	for name, content := range map[string]string{"Days.csv": "day\n03/04/2024\n", "shop.sql": "create table t (n int); create view `v\x1b` as select 1;"} {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(want string, arguments ...string) {
		t.Helper()
		if got := runImport(t, append([]string{"import"}, arguments...)...); !strings.Contains(got, want) || strings.ContainsAny(got, "\r\x1b") {
			t.Errorf("%v: got %q, want %q in it", arguments, got, want)
		}
	}
	expect("name a file")
	expect("missing.csv was not loaded", "missing.csv")
	if _, err := os.Stat("qserver-data"); err == nil {
		t.Error("a mistake left a data folder behind")
	}
	expect("--date-order dmy", "Days.csv")
	expect("Days.csv: 1 row into days (created)\n", "Days.csv", "--date-order", "dmy")
	t.Setenv("QSERVER_DATE_ORDER", "mdy")
	expect("shop.sql: 0 rows into t (created)\nnote: views were left out: v", "shop.sql")

	url, stop := runServer(t, "--listen", "127.0.0.1:0", "--log-level", "error")
	defer stop()
	expect("--to postgres://", "Days.csv")
	expect("not both", "Days.csv", "--to", url, "--data", "other")
	t.Setenv("QSERVER_DATA", "other")
	expect("Days.csv: 1 row into days (appended)\n", "Days.csv", "--to", url)
	expect("Days.csv: 1 row into days (replaced)\n", "Days.csv", "--to", url, "--replace")
}

func TestImportHasEachReadersOption(t *testing.T) {
	help := runImport(t, "import", "--help")
	for _, option := range load.ReaderOptions() {
		if !strings.Contains(help, "--"+load.FlagName(option.Name)+" ") {
			t.Errorf("the help lacks %s", option.Name)
		}
	}
	for typed, want := range map[string]string{"--format=": "parquet\n", "--date-o": "--date-order", "": "csv\n"} {
		if got := runImport(t, "__complete", "import", typed); !strings.Contains(got, want) {
			t.Errorf("completing %q: got %q, want %q in it", typed, got, want)
		}
	}
}
