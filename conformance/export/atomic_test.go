package export

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"qserver/internal/tools/launch"
)

func (c *client) write(name, content string) {
	must(c.t, os.WriteFile(c.path(name), []byte(content), 0o644))
}

func (c *client) read(name string) []string {
	content, err := os.ReadFile(c.path(name))
	must(c.t, err)
	return []string{string(content)}
}

func TestSnapshotUnderWriters(t *testing.T) {
	c := serve(t)
	c.run("create table accounts as select i as id, i % 4 as branch, 100 as balance from generate_series(0, 19999) i")
	var done atomic.Bool
	var writers sync.WaitGroup
	commits := make(chan struct{}, 1)
	writer := c.another()
	writers.Go(func() {
		defer close(commits)
		for i := 0; !done.Load(); i++ {
			// Each transaction keeps the number of rows and their sum, and touches both ends of the table.
			_, err := writer.try(fmt.Sprintf(`update accounts set balance = balance - 7 where id = %d;
				with gone as (delete from accounts where id = %d returning *) insert into accounts select id, (branch + 1) %% 4, balance + 7 from gone`,
				i%10000, 19999-i%10000))
			if err != nil {
				t.Error(err)
				return
			}
			select {
			case commits <- struct{}{}:
			default:
			}
		}
	})
	script, want := "", []string{}
	for i := range 8 {
		<-commits
		c.run(fmt.Sprintf("copy accounts to 'x%d' (format parquet%s)", i, []string{"", ", partition_by (branch)"}[i%2]), "COPY 20000")
		script += fmt.Sprintf("select count(distinct id), sum(balance), min(balance) < 100 from 'x%d/**/*.parquet';", i)
		want = append(want, "20000|2000000|true")
	}
	done.Store(true)
	writers.Wait()
	same(t, "totals", c.duckdb(script), want...)
}

func TestFailureLeavesAllAsItWas(t *testing.T) {
	c := serve(t)
	c.write("old.csv", "old")
	must(t, os.Mkdir(c.path("empty"), 0o755))
	const failing = "copy (select i % 3 as k, 1 / (200000 - i) as v from generate_series(1, 200000) i) to "
	for _, target := range []string{"'old.csv' csv", "'new.csv'", "'x' (format parquet)", "'empty' (format parquet)", "'x.parquet' (format parquet)", "'x' (format parquet, partition_by k)"} {
		c.fails(failing+target, "22012")
	}
	c.fails("copy (select repeat('k', i) as k, i from generate_series(250, 260) i) to 'x' (format parquet, partition_by k)", "54000")
	c.fails("set statement_timeout = 50; copy (select generate_series(1, 1e12::int8)) to 'x' (format parquet)", "57014")
	same(t, "files", tree(t, c.files), "empty", "old.csv")
	same(t, "the old file", c.read("old.csv"), "old")
}

func TestExportNeverOverwrites(t *testing.T) {
	c := serve(t)
	must(t, os.Mkdir(c.path("x"), 0o750))
	c.write("old.parquet", "old")
	c.run("copy (select 1) to 'x/' (format parquet)")
	for _, name := range []string{"x", "old.parquet", "old.parquet/"} {
		c.fails(fmt.Sprintf("copy (select 2) to '%s' (format parquet)", name), "58P02")
	}
	same(t, "files", tree(t, c.files), "old.parquet", "x/part-00000.parquet")
	same(t, "the old file", c.read("old.parquet"), "old")
}

// pause starts an export that stops midway until the returned function is called, which returns its error.
func (c *client) pause(target string) (resume func() error) {
	before, exporter, ended := len(tree(c.t, c.files)), c.another(), make(chan error, 1)
	c.run("select pg_advisory_lock(1)")
	go func() {
		_, err := exporter.try("copy (select pg_advisory_xact_lock(1)::text) to " + quote(target) + " (format parquet)")
		ended <- err
	}()
	for entries := 0; entries <= before && len(ended) == 0; time.Sleep(time.Millisecond) {
		found, err := os.ReadDir(c.files)
		must(c.t, err)
		entries = len(found)
	}
	return func() error {
		_, _ = c.try("select pg_advisory_unlock(1)")
		return <-ended
	}
}

func TestTargetTakenMeanwhile(t *testing.T) {
	for _, target := range []string{"x", "x.parquet"} {
		c := serve(t)
		resume := c.pause(target)
		c.run("copy (select 'first' as winner) to " + quote(target) + " (format parquet)")
		if err := resume(); err == nil || !strings.Contains(err.Error(), "58P02") {
			t.Errorf("got %v, want 58P02", err)
		}
		same(t, "rows", c.duckdb("from '**/*.parquet'"), "first")
	}
}

func TestNextExportClearsWhatACrashLeft(t *testing.T) {
	survivor := serve(t)
	program, err := binary()
	must(t, err)
	server, err := launch.StartQserver(t.Context(), program, t.TempDir(), "--files", survivor.files)
	must(t, err)
	resume := connect(t, server.Config, survivor.files).pause("x")
	must(t, server.Kill())
	if resume() == nil {
		t.Fatal("the export ended before the kill")
	}
	if left := tree(t, survivor.files); len(left) != 1 || left[0][0] != '.' {
		t.Errorf("the crash left %q, want one hidden name", left)
	}
	survivor.run("copy (select 1) to 'x' (format parquet)")
	same(t, "files", tree(t, survivor.files), "x/part-00000.parquet")
}
