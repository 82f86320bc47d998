package moving

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"testing"
	"time"
)

// TestFollowingPgbench kills each server in turn, for QSERVER_FOLLOW_TIME. A transaction that is lost or applied twice
// shows in pgbench_history, which has no key.
func TestFollowingPgbench(t *testing.T) {
	length, err := time.ParseDuration(cmp.Or(os.Getenv("QSERVER_FOLLOW_TIME"), "6s"))
	must(t, err)
	source, q := newSource(t), newTarget(t)
	if output, status := execute(t, "", pgProgram(t, "pgbench"), "--initialize", "--quiet", source.url()); status != 0 {
		t.Fatal(output)
	}
	load(t, source.dump("--schema-only"), 0, "--to", q.url(), "-")
	source.run("create publication p for all tables")

	ctx, stop := context.WithCancel(t.Context())
	var writing sync.WaitGroup
	defer writing.Wait()
	defer stop()
	program := pgProgram(t, "pgbench")
	writing.Go(func() {
		// It fails whenever its server crashes.
		for ; ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
			_ = exec.CommandContext(ctx, program, "--no-vacuum", "--client", "4", "--protocol", "prepared", "--time", "3600", source.url()).Run()
		}
	})
	q.subscribe(source)
	start := time.Now()
	q.crash()

	const sender = " from pg_replication_slots where database = current_database() and active and not temporary"
	kills := []func(){
		q.crash,
		func() { source.run("select pg_terminate_backend(active_pid)" + sender) },
		func() {
			// PostgreSQL then ends all its processes, and recovers as from a crash. The slot goes back to its last checkpoint.
			for _, text := range source.run("select active_pid" + sender) {
				pid, err := strconv.Atoi(text)
				must(t, err)
				must(t, syscall.Kill(pid, syscall.SIGKILL))
			}
			source.await("select 1 from pg_sleep(0.2)", "1")
		},
		func() { q.run("select pg_terminate_backend(pid) from pg_stat_subscription") },
	}
	var lags []float64
	rounds := max(len(kills), int(length/(5*time.Second)))
	for round := range rounds {
		q.awaitStreaming()
		for end := time.Now().Add(length / time.Duration(rounds)); time.Now().Before(end); time.Sleep(100 * time.Millisecond) {
			if lag, err := strconv.ParseFloat(q.run("select extract(epoch from lag) from qserver_subscriptions")[0], 64); err == nil {
				lags = append(lags, lag)
			}
		}
		kills[round%len(kills)]()
	}
	stop()
	writing.Wait()
	source.await("select count(*) from pg_stat_activity where application_name = 'pgbench'", "0")
	stopped := time.Now()
	const count = "select count(*) from pgbench_history"
	done := source.run(count)
	q.await(count, done...)
	caughtUp := time.Since(stopped)
	q.agree(source, "pgbench_history", "pgbench_accounts", "pgbench_tellers", "pgbench_branches")

	transactions, err := strconv.ParseFloat(done[0], 64)
	if slices.Sort(lags); err != nil || transactions == 0 || len(lags) == 0 {
		t.Fatalf("%s transactions ran, and the lag was known %d times", done[0], len(lags))
	}
	t.Logf("%.0f transactions, %.0f a second, %d kills; lag: median %.2f s, most %.2f s; equal %v after the last",
		transactions, transactions/stopped.Sub(start).Seconds(), rounds+1, lags[len(lags)/2], lags[len(lags)-1], caughtUp)
}
