package storage

import (
	"context"
	"maps"
	"slices"
	"time"

	"go.uber.org/zap"

	"qserver/internal/pgerr"
	"qserver/internal/storage/table"
	"qserver/internal/types"
)

const (
	// compactionPause is the time between rounds. A table with no commit for that long is at rest.
	compactionPause = 200 * time.Millisecond
	// compactionRetry is the time for which a table is left alone after a failure.
	compactionRetry = 10 * time.Second
)

// compactor compacts, in the background, the tables that have changed.
type compactor struct {
	*Store
	// arrangeAfter holds off sorting and indexing while rows are being loaded.
	arrangeAfter time.Time
	resting      resting
}

// markDirty brings a table to the compactor's notice. The log's mutex is held.
func (s *Store) markDirty(id types.OID) *tableLog {
	log := s.log.table(id)
	log.busy, s.log.dirty[id] = true, log
	select {
	case s.changed <- struct{}{}:
	default:
	}
	return log
}

// markDirtyIfWritten is markDirty for a table that may have been dropped, or have no rows of its own.
func (s *Store) markDirtyIfWritten(id types.OID) {
	if s.log.tables[id] != nil {
		s.markDirty(id)
	}
}

func (s *Store) compactInBackground(ctx context.Context) {
	c := &compactor{Store: s}
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(compactionPause):
		}
		if c.round(ctx) {
			continue
		}
		select {
		case <-ctx.Done():
		case <-s.changed:
		}
	}
}

// round looks at each dirty table once, and reports whether another round is due.
func (c *compactor) round(ctx context.Context) bool {
	efforts, found := c.takeDirty()
	for _, id := range slices.Sorted(maps.Keys(efforts)) {
		err := c.visit(ctx, id, efforts[id])
		if ctx.Err() != nil {
			return false
		}
		if efforts[id] == table.Idle {
			c.resting.note(id, c.snapshots.latest.Load().version(id).layer.Stowable())
		} else {
			c.resting.note(id, 0)
		}
		if err != nil {
			c.logger.Warn("compaction failed", zap.Uint32("table", uint32(id)), zap.Error(err))
			c.postpone(id, err)
		}
	}
	if c.resting.isOverBudget() {
		for _, tables := range c.resting.take(time.Now().Add(-stowAfter)) {
			if err := c.stow(ctx, tables); err != nil && ctx.Err() == nil {
				c.logger.Warn("could not move small tables to files", zap.Error(err))
			}
		}
	}
	return found || c.resting.isOverBudget()
}

// visit compacts a table once, and leaves it dirty if there is more to do.
//
// A load can use every core, and must not be slowed for the sake of later queries. So while one runs, sorting and
// indexing take a tenth of the time. They then fall behind, and so write each row straight to a full segment.
func (c *compactor) visit(ctx context.Context, id types.OID, effort table.Effort) error {
	const (
		restPerWork = 9
		// Rows that arrive at more than this part of the rate at which they are sorted count as a load.
		loadShare = 20
	)
	started, wasLoading := time.Now(), c.bufferPool.writers.Load() > 0
	if started.Before(c.arrangeAfter) {
		effort = effort.Deferring()
	}
	done, err := c.compact(ctx, id, effort, false)
	if done.arranged > 0 && (wasLoading || c.bufferPool.writers.Load() > 0 || done.arrived*loadShare > done.arranged) {
		c.arrangeAfter = time.Now().Add(restPerWork * time.Since(started))
	}
	c.log.mu.Lock()
	defer c.log.mu.Unlock()
	if log := c.log.tables[id]; log != nil && done.unfinished {
		c.log.dirty[id] = log
	}
	return err
}

func (s *Store) takeDirty() (efforts map[types.OID]table.Effort, found bool) {
	s.log.mu.Lock()
	defer s.log.mu.Unlock()
	efforts, found = map[types.OID]table.Effort{}, len(s.log.dirty) > 0
	for id, log := range s.log.dirty {
		switch {
		case time.Now().Before(log.retryAt):
		case log.busy:
			efforts[id], log.busy = table.Busy, false
		default:
			efforts[id] = table.Idle
			delete(s.log.dirty, id)
		}
	}
	return efforts, found
}

func (s *Store) postpone(id types.OID, cause error) {
	s.log.mu.Lock()
	defer s.log.mu.Unlock()
	if s.log.tables[id] != nil {
		log := s.markDirty(id)
		log.retryAt, log.diskWasFull = time.Now().Add(compactionRetry), pgerr.Is(cause, pgerr.DiskFull)
	}
}
