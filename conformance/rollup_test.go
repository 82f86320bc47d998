package conformance

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"qserver/internal/tools/launch"
	"qserver/internal/tools/sqldiff"
)

// modelRollup is a roll-up with its model, which is plain SQL that shares no code with it:
//
//	NAME_frozen  the buckets that are frozen, each listed
//	NAME_kept    the rows that those had then
//	NAME_model   a view: the kept rows, and the query's for all other buckets
//
// The model changes in the same transaction as the roll-up, so one statement can compare the two at any time.
type modelRollup struct {
	name, source string
	// bucket is an expression over ts, and rest the other columns. tail follows GROUP BY and the bucket.
	bucket, rest, where, tail string
	hidesBucket               bool
}

// The times span a night when Berlin's clocks go back. Each roll-up's own bucket is called ts, as the table's time is.
var modelRollups = []modelRollup{
	{name: "hourly", source: "t", bucket: "time_bucket('1 hour', ts)", rest: "device, count(*) n, sum(v) v", tail: ", device"},
	{name: "weekly", source: "t", bucket: "date_trunc('week', ts, 'America/Lima')", rest: "count(distinct device) n, max(v) v"},
	{
		name: "odd", source: "t", bucket: "time_bucket('90 minutes', ts, 'Europe/Berlin')", rest: "count(*) n, sum(v) v",
		where: "where v % 3 > 0", tail: " having count(*) > 1", hidesBucket: true,
	},
	{name: "daily", source: "hourly", bucket: "time_bucket('1 day', ts, 'Asia/Kolkata')", rest: "sum(n) n, sum(v) v"},
	{name: "monthly", source: "daily", bucket: "time_bucket('1 month', ts)", rest: "sum(n) n, sum(v) v"},
}

func (r modelRollup) query(source string, showsBucket bool) string {
	columns := r.rest
	if showsBucket {
		columns = r.bucket + " ts, " + columns
	}
	return fmt.Sprintf("select %s from %s %s group by %s%s", columns, source, r.where, r.bucket, r.tail)
}

func (r modelRollup) create() string {
	return fmt.Sprintf(`create materialized view %[1]s with (continuous) as %[2]s;
		create table %[1]s_frozen (ts timestamptz); create table %[1]s_kept as %[3]s with no data;
		create view %[1]s_model as table %[1]s_kept union all
		select * from (%[3]s) q where not exists (select from %[1]s_frozen f where f.ts = q.ts);`,
		r.name, r.query(r.source, !r.hidesBucket), r.query(r.source+"_model", true))
}

// differences is the query of the rows that only the roll-up or only its model has.
func (r modelRollup) differences() string {
	model := "table " + r.name + "_model"
	if r.hidesBucket {
		model = "select n, v from " + r.name + "_model"
	}
	return fmt.Sprintf(`select '%[1]s has', d::text from (table %[1]s except all %[2]s) d
		union all select '%[1]s lacks', d::text from (%[2]s except all table %[1]s) d`, r.name, model)
}

// freeze has the model freeze the buckets of the times that a query gives, as ts.
func (r modelRollup) freeze(times string) string {
	return fmt.Sprintf(`with added as (select %[2]s ts from (%[3]s) s except table %[1]s_frozen),
		kept as (insert into %[1]s_kept select * from %[1]s_model where ts in (table added))
		insert into %[1]s_frozen table added;`, r.name, r.bucket, times)
}

// rollupHistory makes the steps of one client.
type rollupHistory struct {
	*rand.Rand
	isPartitioned bool
	// progress is shared by the clients. It moves the times on, and retention after them.
	progress *atomic.Int64
}

const historyDays = 16

func (h rollupHistory) today() int { return int(h.progress.Load()/12) % historyDays }

func dayOfHistory(day int) string {
	return fmt.Sprintf("(timestamptz '2024-10-20Z' + interval '%d days')", day)
}

// time returns a time that is mostly recent, and sometimes late or odd.
func (h rollupHistory) time() string {
	day := h.today()
	switch form := h.IntN(20); {
	case form == 0 && !h.isPartitioned:
		return []string{"null", "'infinity'", "'-infinity'", "'1900-01-01Z'"}[h.IntN(4)] + "::timestamptz"
	case form < 3:
		return fmt.Sprintf("(timestamptz '2024-10-27Z' + interval '%d minutes')", 10*h.IntN(18))
	case form < 7:
		day = h.IntN(day + 1)
	}
	return fmt.Sprintf("(%s + interval '%d minutes' - interval '%d microseconds')", dayOfHistory(day), 30*h.IntN(48), h.IntN(2))
}

func (h rollupHistory) someRows() string {
	if h.IntN(2) == 0 {
		return fmt.Sprintf("v %% 53 = %d", h.IntN(53))
	}
	return fmt.Sprintf("device = %d and ts between %s and %[2]s + interval '3 hours'", h.IntN(4), h.time())
}

func (h rollupHistory) write() string {
	count := []int{1, 1, 5, 200}[h.IntN(4)]
	if h.IntN(30) == 0 {
		// So many go to a file, which compaction then sorts.
		count = 9000
	}
	rows := fmt.Sprintf("select %s + i * interval '%d ms', i %% 4, i + %d from generate_series(0, %d) i",
		h.time(), h.IntN(20_000_000/count), h.IntN(1000), count-1)
	switch form := h.IntN(40); {
	case form < 18:
		return "insert into t " + rows + " on conflict (device, ts) do update set v = excluded.v"
	case form < 23:
		return "update t set v = v + 1 where " + h.someRows()
	case form < 28:
		return fmt.Sprintf("update t set ts = ts + interval '%d microseconds' where %s", h.Int64N(1e11), h.someRows())
	case form < 34:
		return "delete from t where " + h.someRows()
	case form < 37:
		return "merge into t using (" + rows + `) s (ts, device, v) on t.ts = s.ts and t.device = s.device
			when matched then delete when not matched then insert values (s.ts, s.device, s.v)`
	case form < 39 && h.isPartitioned:
		return "insert overwrite table t partition (*) " + rows
	case form < 39:
		return "insert overwrite table t select * from t where v % 2 = 0"
	}
	return "truncate t"
}

func (h rollupHistory) refresh() string {
	return "refresh materialized view " + modelRollups[h.IntN(len(modelRollups))].name
}

// dropChunks drops the table's old days. Those that have rows freeze every bucket that overlaps them.
func (h rollupHistory) dropChunks() string {
	cutoff := dayOfHistory(h.today() - 2 - h.IntN(4))
	sql := "lock table t in exclusive mode;"
	for _, r := range modelRollups {
		if r.source == "t" {
			sql += r.freeze(`select generate_series(day, day + interval '23:59', '10 minutes') ts
				from (select distinct date_trunc('day', ts, 'UTC') as day from t where ts < ` + cutoff + ") d")
		}
	}
	return sql + "select from drop_chunks('t', older_than => " + cutoff + ")"
}

// expire removes the old buckets of hourly: those from its first to the cutoff, rows or none.
func (h rollupHistory) expire() string {
	cutoff := dayOfHistory(h.today()-5-h.IntN(3)) + " + interval '5 hours'"
	hours := "select generate_series(min(ts), " + cutoff + " - interval '1 hour', '1 hour') ts from hourly_model"
	return "lock table t in exclusive mode; refresh materialized view hourly;" + modelRollups[3].freeze(hours) +
		modelRollups[0].freeze(hours) + "delete from hourly_kept where ts < " + cutoff +
		"; select from drop_chunks('hourly', older_than => " + cutoff + ")"
}

var isolationLevels = []string{"read committed", "repeatable read", "serializable"}

// transaction returns the statements of one, with a comparison after each.
func (h rollupHistory) transaction(compare string) (statements []string) {
	h.progress.Add(1)
	switch form := h.IntN(20); {
	case form < 2 && h.isPartitioned:
		return []string{"begin", h.dropChunks(), compare, "commit", compare}
	case form < 3 && h.isPartitioned:
		return []string{"begin", h.expire(), compare, "commit", compare}
	case form < 4:
		return []string{"vacuum", compare}
	case form < 8:
		return []string{h.refresh(), compare}
	case form < 14:
		return []string{h.write(), compare}
	}
	statements = []string{"begin isolation level " + isolationLevels[h.IntN(3)] + "; savepoint s"}
	for range 1 + h.IntN(5) {
		step := []string{h.write(), h.write(), h.write(), h.refresh(), "savepoint s", "rollback to s"}[h.IntN(6)]
		statements = append(statements, step, compare)
	}
	return append(statements, []string{"commit", "commit", "rollback"}[h.IntN(3)], compare)
}

// TestRandomRollups has two clients write, refresh and drop old rows, a third read, and the server's own jobs run,
// until the server is killed. In every snapshot, each roll-up must equal its model.
func TestRandomRollups(t *testing.T) {
	for _, isPartitioned := range []bool{false, true} {
		t.Run(fmt.Sprint("partitioned=", isPartitioned), func(t *testing.T) { randomRollups(t, isPartitioned) })
	}
}

func randomRollups(t *testing.T, isPartitioned bool) {
	schema := `create extension timescaledb;
		create table t (ts timestamptz, device int, v int, unique nulls not distinct (device, ts));
		create view t_model as table t;`
	if isPartitioned {
		schema += "select create_hypertable('t', by_range('ts', interval '1 day'));"
	}
	var comparisons []string
	for _, r := range modelRollups {
		schema, comparisons = schema+r.create(), append(comparisons, r.differences())
	}
	compare := strings.Join(comparisons, " union all ")
	binary, folder := qserver(t).Binary, t.TempDir()
	seed, kills := uint64(setting(t, "QSERVER_RANDOM_SEED", 1)), setting(t, "QSERVER_KILLS", 4)
	total := int64(setting(t, "QSERVER_RANDOM_ROLLUPS", 200))
	var progress, compared atomic.Int64
	for round := range kills + 1 {
		server, err := launch.StartQserver(interruptible, binary, folder, "--memory-limit", "1GB")
		must(t, err)
		var isKilled atomic.Bool
		run := func(conn *sqldiff.Conn, statements []string) error {
			for _, sql := range statements {
				result, err := conn.Run(interruptible, sqldiff.Statement{SQL: sql})
				switch {
				case err != nil:
					return err
				case result.Error != nil && sql != compare && isRetried(result.Error.Code):
					_, err := conn.Run(interruptible, sqldiff.Statement{SQL: "rollback"})
					return err
				case result.Error != nil:
					t.Errorf("%s: %s", sql, result.Error)
				case sql == compare && len(result.Rows) > 0:
					shown := strings.ReplaceAll(strings.Join(statements, ";\n"), compare, "-- compare")
					t.Errorf("%v\nin:\n%s", result.Rows[:min(len(result.Rows), 10)], shown)
				case sql == compare:
					compared.Add(1)
				}
			}
			return nil
		}
		var clients sync.WaitGroup
		for client := range 3 {
			conn, err := sqldiff.Connect(interruptible, server.Config, sqldiff.Simple,
				map[string]string{"enable_auto_create_when_overwrite": "on"})
			if err == nil && round+client == 0 {
				err = run(conn, []string{schema})
			}
			if err != nil {
				t.Fatal(errors.Join(err, server.Stop()))
			}
			h := rollupHistory{rand.New(rand.NewPCG(seed, uint64(3*round+client))), isPartitioned, &progress}
			clients.Go(func() {
				defer conn.Close()
				for err := run(conn, []string{compare}); !t.Failed(); {
					if err != nil {
						if !isKilled.Load() {
							t.Error(err)
						}
						return
					}
					statements := []string{"begin isolation level " + isolationLevels[h.IntN(3)], compare, compare, "commit"}
					if client > 0 {
						statements = h.transaction(compare)
					}
					err = run(conn, statements)
				}
			})
		}
		for progress.Load() < total*int64(round+1)/int64(kills+1) && !t.Failed() {
			time.Sleep(5 * time.Millisecond)
		}
		if round == kills && isPartitioned && !t.Failed() {
			requireFrozenRows(t, server)
		}
		isKilled.Store(true)
		must(t, server.Kill())
		if clients.Wait(); t.Failed() {
			return
		}
	}
	t.Logf("%d comparisons among %d transactions and %d kills", compared.Load(), progress.Load(), kills+1)
}

// requireFrozenRows fails if the history never got as far as retention.
func requireFrozenRows(t *testing.T, server *launch.Qserver) {
	conn, err := sqldiff.Connect(interruptible, server.Config, sqldiff.Simple, nil)
	if err != nil {
		t.Error(err)
		return
	}
	defer conn.Close()
	result, err := sqldiff.Execute(interruptible, conn, "select count(*), (select count(*) from daily_kept) from weekly_kept having count(*) > 0")
	if t.Log("frozen weeks and days:", result.Rows); err != nil || len(result.Rows) == 0 {
		t.Errorf("no bucket was frozen: %v", err)
	}
}

// isRetried reports whether an error is one that concurrent or random writes may meet.
func isRetried(code string) bool {
	const serializationFailure, deadlock, uniqueViolation, rowChangedTwice = "40001", "40P01", "23505", "21000"
	return code == serializationFailure || code == deadlock || code == uniqueViolation || code == rowChangedTwice
}
