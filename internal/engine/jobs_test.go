package engine

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"qserver/internal/pgerr"
)

// runJobs runs each job once, as the scheduler would, and returns their errors.
func runJobs(e *Engine) (err error) {
	for _, job := range e.listJobs() {
		err = errors.Join(err, job.Run(context.Background()))
	}
	return err
}

// await repeats a query until its first line is the one wanted.
func (r *recorder) await(sql, want string) {
	r.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		err := r.Query(sql)
		got := r.lines
		if r.lines = nil; err == nil && got[0] == want {
			return
		} else if err != nil || time.Now().After(deadline) {
			r.t.Fatalf("%s gave %q and the error %v, want %q", sql, got, err, want)
		}
	}
}

const weekOfRows = `create table t (at timestamptz, age int) with (auto_partition = 'day', retention = '3 days');
	insert into t select now() - age * interval '1 day', age from generate_series(0, 7) age`

func TestRetentionKeepsThePartitionThatStraddlesItsLimit(t *testing.T) {
	e := openEngine(t, Config{})
	r, reader := connect(t, e), connect(t, e)
	r.run(weekOfRows)
	reader.run("begin isolation level repeatable read; select count(*) from t")
	r.ok(runJobs(e))
	r.run("select max(age) from t", "3", "SELECT 1")
	reader.run("select max(age) from t", "7", "SELECT 1")
	if job := e.listJobs()[0]; job.HasWork() {
		t.Error("the job has work, with nothing expired")
	}
}

func TestRetentionReadsTimestampsInTheDatabasesZone(t *testing.T) {
	e := openEngine(t, Config{})
	r := connect(t, e)
	r.run(`alter database postgres set timezone = 'Pacific/Honolulu'; set timezone = 'Pacific/Honolulu';
		create table t (at timestamp, age int) with (auto_partition = 'hour', retention = '2 hours');
		insert into t select localtimestamp - age * interval '1 hour', age from unnest('{0, 1, 4}'::int[]) age`)
	r.ok(runJobs(e))
	r.run("select count(*) from t", "2", "SELECT 1")
	if job := e.listJobs()[0]; job.HasWork() {
		t.Error("the job has work, with nothing expired")
	}
}

func TestRetentionPassesOverAPartitionThatIsInUse(t *testing.T) {
	e := openEngine(t, Config{})
	r, writer := connect(t, e), connect(t, e)
	r.run(weekOfRows)
	writer.run("begin; insert into t values (now() - interval '6 days', 6)")
	r.fails(runJobs(e), pgerr.LockNotAvailable)
	writer.run("commit")
	r.run("select string_agg(age::text, '' order by age) from t", "012366", "SELECT 1")
}

func TestRetentionWaitsForARestore(t *testing.T) {
	e := openEngine(t, Config{})
	r := connect(t, e)
	r.run("set check_function_bodies = false; " + weekOfRows)
	r.ok(runJobs(e))
	r.run("select count(*) from t", "8", "SELECT 1")
}

func TestAJobThatFailsIsShownAndTriedAgainAfterARestart(t *testing.T) {
	config := Config{DataDir: t.TempDir()}
	t.Run("first start", func(t *testing.T) {
		e := openEngine(t, config)
		r := connect(t, e)
		r.run("create role keeper nologin; create user other; grant create on schema public to keeper; set role keeper")
		r.run(weekOfRows)
		r.run("create view oldest as select * from " + partitionOfAge(r, "7"))
		e.StartBackground()
		r.await("select last_sqlstate, owner, failures > 1, next_run > last_run from qserver_jobs", "2BP01|keeper|t|t")
		r.run("select count(*) from t", "5", "SELECT 1")
		other := connectWith(t, e, map[string]string{"user": "other", "database": DefaultDatabase})
		other.run("select last_error from qserver_jobs", "<insufficient privilege>", "SELECT 1")
	})
	t.Run("second start", func(t *testing.T) {
		e := openEngine(t, config)
		r := connect(t, e)
		e.StartBackground()
		r.await("select last_sqlstate from qserver_jobs", "2BP01")
		r.run("drop view oldest")
		r.await("select last_error is null, (select count(*) from t) from qserver_jobs", "t|4")
	})
}

func partitionOfAge(r *recorder, age string) string {
	r.t.Helper()
	if err := r.Query("select tableoid::regclass from t where age = " + age); err != nil {
		r.t.Fatal(err)
	}
	name := r.lines[0]
	r.lines = nil
	return name
}

func TestLateRowsNeverFailWhileRetentionDropsTheirPartitions(t *testing.T) {
	e := openEngine(t, Config{})
	r := connect(t, e)
	r.run(weekOfRows)
	done, failures := make(chan struct{}), make(chan error, 1)
	go func() {
		defer close(failures)
		for {
			select {
			case <-done:
				return
			default:
			}
			if err := runJobs(e); err != nil && !pgerr.Is(err, pgerr.LockNotAvailable) {
				failures <- err
				return
			}
		}
	}()
	rows := strings.Repeat("2001-01-01\t9\n2001-01-02\t9\nnow\t0\n", 1000)
	for range 100 {
		r.run("insert into t values ('2001-01-01', 9), (now(), 0)")
		r.stdin = strings.NewReader(rows)
		r.run("copy t from stdin", "COPY 3000")
	}
	close(done)
	r.ok(<-failures)
	r.run("select count(*) from t where age = 0", "100101", "SELECT 1")
}

func TestAHypertablesChunksFollowItsOwner(t *testing.T) {
	r := connect(t, openEngine(t, Config{}))
	r.run(`create extension timescaledb; create role first; create role second; grant create on schema public to first;
		set role first; create table t (at date); insert into t values ('2025-01-01');
		select create_hypertable('t', 'at', migrate_data => true); create index on t (at); reset role`)
	r.fails(r.Query("set role first; alter table t set schema _timescaledb_internal"), pgerr.InsufficientPrivilege)
	r.fails(r.Query("set role second; select drop_chunks('t', interval '1 day')"), pgerr.InsufficientPrivilege)
	r.run("alter table t owner to second; drop owned by first; drop role first")
	r.run("select count(*) from t", "1", "SELECT 1")
}
