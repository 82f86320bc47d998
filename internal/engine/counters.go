package engine

import (
	"sync"
	"sync/atomic"

	"qserver/internal/catalog/system"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// counters has one database's figures for pg_stat_database.
type counters struct {
	counts [system.CounterCount]atomic.Int64
	// reset is a timestamptz, or 0.
	reset atomic.Int64
}

// add spares the cores a write to memory that they share, where there is nothing to add.
func (c *counters) add(counter system.Counter, count int64) {
	if count > 0 {
		c.counts[counter].Add(count)
	}
}

// countersByDatabase makes each database's counters when they are first asked for.
type countersByDatabase struct{ byID sync.Map }

func (all *countersByDatabase) of(database types.OID) *counters {
	found, _ := all.byID.LoadOrStore(database, new(counters))
	return found.(*counters)
}

// countTransaction adds the work of the one that has just ended, with a Commit or a Rollback.
func (s *Session) countTransaction(outcome system.Counter) {
	rows, c := &s.tx.storage.Counts, s.counters
	files, bytes := s.runner.TakeSpilled()
	for counter, count := range [...]int64{
		system.RowsReturned: rows.Returned.Load(), system.RowsFetched: rows.Fetched.Load(),
		system.RowsInserted: rows.Inserted.Load(), system.RowsUpdated: rows.Updated.Load(),
		system.RowsDeleted: rows.Deleted.Load(), system.TempFiles: files, system.TempBytes: bytes,
	} {
		c.add(system.Counter(counter), count)
	}
	c.add(outcome, 1)
}

// countTime adds the time that a client's session has spent in its present state.
func (s *Session) countTime(a *system.Activity, until int64) {
	if s.isBackground {
		return
	}
	spent := until - a.Change
	s.counters.add(system.SessionTime, spent)
	if a.State == activeState {
		s.counters.add(system.ActiveTime, spent)
	} else if a.State != idleStates[Idle] {
		s.counters.add(system.IdleInTransactionTime, spent)
	}
}

// CountAbnormalEnd notes why a session ends whose client has not said goodbye.
func (s *Session) CountAbnormalEnd(reason error) {
	switch pgerr.From(reason).Code {
	case pgerr.ConnectionFailure:
		s.counters.add(system.SessionsAbandoned, 1)
	case pgerr.AdminShutdown:
		s.counters.add(system.SessionsKilled, 1)
	default:
		s.counters.add(system.SessionsFatal, 1)
	}
}

func (i inspected) DatabaseCounts(id types.OID) system.DatabaseCounts {
	c := i.session.engine.counters.of(id)
	sessions, _ := i.session.engine.sessions.in(id)
	shown := system.DatabaseCounts{Backends: len(sessions), Reset: c.reset.Load()}
	for counter := range c.counts {
		shown.Counts[counter] = c.counts[counter].Load()
	}
	return shown
}

func (i inspected) ResetCounts() {
	c := i.session.counters
	for counter := range c.counts {
		c.counts[counter].Store(0)
	}
	c.reset.Store(now())
}
