package system

import (
	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// Counter is one of the figures of pg_stat_database.
type Counter uint8

// The counters. Those from SessionTime on are in microseconds.
const (
	Commits Counter = iota
	Rollbacks
	RowsReturned
	RowsFetched
	RowsInserted
	RowsUpdated
	RowsDeleted
	TempFiles
	TempBytes
	Deadlocks
	Sessions
	SessionsAbandoned
	SessionsFatal
	SessionsKilled
	SessionTime
	ActiveTime
	IdleInTransactionTime
	CounterCount
)

var counterColumns = [CounterCount]string{
	Commits: "xact_commit", Rollbacks: "xact_rollback", RowsReturned: "tup_returned", RowsFetched: "tup_fetched",
	RowsInserted: "tup_inserted", RowsUpdated: "tup_updated", RowsDeleted: "tup_deleted",
	TempFiles: "temp_files", TempBytes: "temp_bytes", Deadlocks: "deadlocks",
	Sessions: "sessions", SessionsAbandoned: "sessions_abandoned", SessionsFatal: "sessions_fatal",
	SessionsKilled: "sessions_killed",
	SessionTime:    "session_time", ActiveTime: "active_time", IdleInTransactionTime: "idle_in_transaction_time",
}

// DatabaseCounts is what has been done in a database since the server started, or since Reset if that is not 0.
type DatabaseCounts struct {
	Counts   [CounterCount]int64
	Backends int
	Reset    int64
}

// Cursor is a row of pg_cursors.
type Cursor struct {
	Name, Text                         string
	IsHoldable, IsBinary, IsScrollable bool
	// Opened is a timestamptz word.
	Opened int64
}

func cursorRows(in *Inspector, t *table) {
	for _, c := range in.Server.Cursors() {
		t.add(row{
			"name": text(c.Name), "statement": text(c.Text), "creation_time": number(c.Opened),
			"is_holdable": flag(c.IsHoldable), "is_binary": flag(c.IsBinary), "is_scrollable": flag(c.IsScrollable),
		})
	}
}

func databaseCountRows(in *Inspector, t *table) {
	add := func(id types.OID, name string, d DatabaseCounts) {
		// There is no pool of buffers whose reads could be counted, and no standby.
		r := row{
			"datid": number(id), "datname": optional(name), "numbackends": number(d.Backends),
			"stats_reset": when(d.Reset != 0, number(d.Reset)), "conflicts": number(0),
			"blks_read": number(0), "blks_hit": number(0),
			"blk_read_time": types.FloatValue(0), "blk_write_time": types.FloatValue(0),
		}
		for counter, column := range counterColumns {
			count := d.Counts[counter]
			r[column] = either(Counter(counter) < SessionTime, number(count), types.FloatValue(float64(count)/1000))
		}
		t.add(r)
	}
	// PostgreSQL's first row is for the objects that all databases share.
	add(0, "", DatabaseCounts{})
	for d := range catalog.All[*catalog.Database](in.Catalog) {
		add(d.ID, d.Name, in.Server.DatabaseCounts(d.ID))
	}
}

func registerCounters(r *function.Registry) {
	describe(r, "pg_stat_reset", types.Void, func(in *Inspector, _ []types.Value) (types.Value, error) {
		if !in.rights().Superuser {
			return null, pgerr.New(pgerr.InsufficientPrivilege, "permission denied for function pg_stat_reset")
		}
		in.Server.ResetCounts()
		return types.Value{}, nil
	}).WithEffects().OnNulls()
	// Counts are published as each transaction ends, and each statement reads them afresh, so these have no work.
	for _, name := range []string{"pg_stat_force_next_flush", "pg_stat_clear_snapshot"} {
		describe(r, name, types.Void, constant(types.Value{})).Volatile().OnNulls()
	}
}
