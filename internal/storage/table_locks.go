package storage

import (
	"context"

	"qserver/internal/catalog"
	"qserver/internal/storage/lock"
)

// TableLock is a lock that a statement needs on a table.
type TableLock struct {
	Table *catalog.Relation
	Mode  lock.Mode
}

// LockFirst locks the tables that a statement is to write, before it reads anything. Under ReadCommitted the
// snapshot must be newer than the locks, or it would lack what their last holder committed. If it is not,
// the error is ErrRestart, which costs little this early, and comes only once as the locks are kept.
func (s *Statement) LockFirst(ctx context.Context, locks []TableLock) error {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	held := s.tx.locks.Mark()
	for _, each := range locks {
		if err := s.lockTable(ctx, each.Table, each.Mode, lock.Wait); err != nil {
			return err
		}
	}
	tookAny := s.tx.locks.Mark() != held
	if tookAny && s.snapshot.isolation == ReadCommitted && s.tx.store.snapshots.latest.Load() != s.began {
		return ErrRestart
	}
	return nil
}
