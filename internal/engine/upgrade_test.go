package engine

import (
	"archive/zip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"qserver/internal/pgerr"
)

const upgradeData = "../storage/testdata/upgrade"

// releaseFolder returns a copy of a folder that a release of format 1 left: see make.sh beside it.
func releaseFolder(t *testing.T, ending string) string {
	archive, err := zip.OpenReader(filepath.Join(upgradeData, ending+".zip"))
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	folder := t.TempDir()
	if err := os.CopyFS(folder, archive); err != nil {
		t.Fatal(err)
	}
	return folder
}

func upgradeLines(t *testing.T, name string) []string {
	data, err := os.ReadFile(filepath.Join(upgradeData, name))
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(data)), "\n")
}

func TestFirstFormatOpensWhole(t *testing.T) {
	queries, answers := upgradeLines(t, "answers.sql"), upgradeLines(t, "answers.txt")
	for _, ending := range []string{"stopped", "killed"} {
		folder := releaseFolder(t, ending)
		for _, first := range []string{"select", "vacuum", "select"} {
			t.Run(ending+" "+first, func(t *testing.T) {
				e := openEngine(t, Config{DataDir: folder})
				s := connect(t, e)
				s.run(first)
				s.run("set timezone = utc; select setval('app.tickets', 41); begin")
				for i, query := range queries {
					wantValue(s, query, answers[i])
				}
				s.run("rollback")
				other := connectWith(t, e, map[string]string{"user": Superuser, "database": "other"})
				wantValue(other, "select note from notes", "in another database")
			})
		}
	}
}

func TestTableThatWasNotUpgradedGivesNoAnswer(t *testing.T) {
	folder := releaseFolder(t, "killed")
	if err := os.Remove(filepath.Join(folder, "segments/00000004.arrow")); err != nil {
		t.Fatal(err)
	}
	s := connect(t, openEngine(t, Config{DataDir: folder}))
	for _, sql := range []string{
		"select count(*) from readings", "select max(tick) from readings", "select * from readings limit 1",
		"select * from readings where device = 1 order by tick desc limit 1", "copy readings to stdout",
		"select * from orders join readings on device = id", "insert into readings values (1, 1, 1)",
		"update readings set value = 0", "delete from readings", "alter table readings alter value type bigint",
		"alter table readings add check (value > -5)", "create unique index on readings (tick)",
	} {
		s.fails(s.Query(sql), pgerr.DataCorrupted)
	}
	wantValue(s, "select count(*) from users", "8199")
	s.run("truncate readings; insert into readings values (1, 1, 1)")
	wantValue(s, "select count(*) from readings", "1")
}

// wantValue runs a query that has one value.
func wantValue(r *recorder, query, want string) {
	r.t.Helper()
	r.run(query, want, "SELECT 1")
}
