package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

// reachingStatements name the data folder "data" in each way. "link" leads to its records.
var reachingStatements = []string{
	"select * from read_parquet('data')", "select * from read_csv('data/LOCK')", "select * from read_json('data/*')",
	"select * from read_csv('link/*.log')", "select * from read_csv('link/../data/FORMAT')",
	"copy t from 'data/FORMAT'",
	"copy t to 'data/FORMAT'", "copy t to 'data/segments/new.csv'", "copy t to 'link/new.parquet' (format parquet)",
	"copy t to 'data/spill' (format parquet, partition_by (a))", "backup to 'data/copy'", "backup to 'link/copy'",
}

func makeFolders(t *testing.T) {
	t.Chdir(t.TempDir())
	wantPrinted(t, runImport(t, "query", "--data", "data", "create table t (a text, b text)", "table t"), "a")
	require(t, errors.Join(os.WriteFile("a.csv", []byte("n\n7\n"), 0o600), os.Symlink("data/records", "link")))
}

func TestDataFolderIsOutOfServersFiles(t *testing.T) {
	makeFolders(t)
	s := startServer(t, "--data", "data", "--files", ".")
	for _, sql := range reachingStatements {
		_, err := s.client.Exec(t.Context(), sql)
		if refusal, ok := errors.AsType[*pgconn.PgError](err); !ok || refusal.Code != "42501" {
			t.Errorf("%s: got %v", sql, err)
		}
	}
	var sum int
	require(t, s.client.QueryRow(t.Context(), "select sum(n) from read_csv('.')").Scan(&sum))
	if sum != 7 {
		t.Errorf("the folder's files sum to %d", sum)
	}
	wantPrinted(t, runImport(t, "query", "--data", "data", "select 1"), "another server may be using")
}

func TestDataFolderIsOutOfCommandsFiles(t *testing.T) {
	makeFolders(t)
	const refusal = "is in the data folder"
	for _, sql := range reachingStatements {
		sql = strings.Replace(sql, "link/../data/", "link/../", 1)
		wantPrinted(t, runImport(t, "query", "--data", "data", sql), refusal)
	}
	for _, name := range []string{"data", "data/FORMAT", "link/*"} {
		wantPrinted(t, runImport(t, "import", "--data", "data", name), refusal)
	}
	wantPrinted(t, runImport(t, "import", "--data", "data", "--table", "u", "."), "1 row into u")
}

func TestFilesMayHaveFolderInsideDataFolder(t *testing.T) {
	makeFolders(t)
	require(t, os.Mkdir(filepath.Join("data", "files"), 0o700))
	startServer(t, "--data", "data", "--files", "data/files").run(t, "backup to 'copy'")
}
