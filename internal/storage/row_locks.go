package storage

import (
	"context"
	"errors"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/storage/lock"
	"qserver/internal/storage/table"
	"qserver/internal/vector"
)

// committedRows leaves out the rows that the transaction added, which no other can see.
func committedRows(ids []int64) *roaring64.Bitmap {
	isOwn := func(id int64) bool { return id >= provisional }
	if slices.ContainsFunc(ids, isOwn) {
		ids = slices.DeleteFunc(slices.Clone(ids), isOwn)
	}
	return bitmapOf(ids)
}

// LockRows locks rows of the snapshot, as SELECT ... FOR UPDATE does, and returns the indexes of
// their IDs: all of them, unless the policy is SkipLocked. If one has changed since the
// snapshot, it fails with ErrRestart under ReadCommitted, and otherwise with 40001.
func (s *Statement) LockRows(
	ctx context.Context, relation *catalog.Relation, ids []int64, mode lock.RowMode, policy lock.Policy,
) ([]int32, error) {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	if err := s.lockTable(ctx, relation, lock.RowShare, lock.Wait); err != nil {
		return nil, err
	}
	rows := committedRows(ids)
	if err := s.lockRows(ctx, relation, rows, mode, policy); err != nil {
		return nil, err
	}
	// A statement within this one has a newer snapshot, and may have locked a row that had changed since this one's.
	if s.encloses {
		if err := s.conflictError(s.snapshot.conflictWith(relation.ID, rows, mode)); err != nil {
			return nil, err
		}
	}
	locked := make([]int32, 0, len(ids))
	for i, id := range ids {
		if policy != lock.SkipLocked || id >= provisional || rows.Contains(uint64(id)) {
			locked = append(locked, int32(i))
		}
	}
	return locked, nil
}

func (s *Statement) lockRows(
	ctx context.Context, relation *catalog.Relation, rows *roaring64.Bitmap, mode lock.RowMode, policy lock.Policy,
) error {
	if rows.IsEmpty() {
		return nil
	}
	added, err := s.tx.owner().Rows(ctx, relation.ID, rows, mode, policy)
	if errors.Is(err, lock.ErrUnavailable) {
		return pgerr.New(pgerr.LockNotAvailable, `could not obtain lock on row in relation "%s"`, relation.Name)
	}
	if err != nil {
		return err
	}
	// Under ReadCommitted, a row that was held already is known in its latest form: it
	// was locked before the snapshot, or checked since, or found by key in Current.
	if s.snapshot.isolation == ReadCommitted {
		rows = added
	}
	return s.conflictError(s.snapshot.conflictWith(relation.ID, rows, mode))
}

func (s *Statement) conflictError(found conflict) error {
	switch {
	case found == noConflict:
		return nil
	case s.snapshot.isolation == ReadCommitted:
		return ErrRestart
	case found == rowDeleted:
		return pgerr.New(pgerr.SerializationFailure, "could not serialize access due to concurrent delete")
	}
	return pgerr.New(pgerr.SerializationFailure, "could not serialize access due to concurrent update")
}

// LockMatches finds the rows of Current whose columns equal some values, none NULL, and locks them. It is
// for foreign keys, so the columns need not be a key. Above ReadCommitted, it gives 40001 for a row that the
// snapshot lacks or, unless the mode is ForKeyShare, that has been updated since.
func (s *Statement) LockMatches(
	ctx context.Context, relation *catalog.Relation,
	columns []catalog.ColumnID, values []*vector.Vector, mode lock.RowMode,
) ([]Match, error) {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	if err := s.lockTable(ctx, relation, lock.RowShare, lock.Wait); err != nil {
		return nil, err
	}
	for {
		matches, settled, err := s.tryLockMatches(ctx, relation, columns, values, mode)
		if err != nil {
			return nil, err
		}
		if settled {
			s.noteRead(relation, func(r *table.Reads) { r.AddKeys(columns, values, false, useUnder(mode)) })
			return matches, s.requireSeen(relation, matches, mode)
		}
	}
}

// useUnder returns what is learnt of the rows that LockMatches locks in a mode.
func useUnder(mode lock.RowMode) table.RowUse {
	if mode == lock.ForKeyShare {
		return table.UsesPresence
	}
	return table.UsesValues
}

// tryLockMatches reports whether the rows that it found were still the same once it had locked them.
func (s *Statement) tryLockMatches(
	ctx context.Context, relation *catalog.Relation,
	columns []catalog.ColumnID, values []*vector.Vector, mode lock.RowMode,
) (matches []Match, settled bool, err error) {
	latest := &snapshot{moment: moment{state: s.tx.store.snapshots.pin()}}
	defer s.tx.store.snapshots.unpin(latest.state)
	view, err := s.tx.current(relation, latest.state)
	if err == nil {
		matches, err = view.Lookup(columns, values, false)
	}
	if err != nil || len(matches) == 0 {
		return nil, true, err
	}
	rows := committedRows(table.IDs(matches))
	_, err = s.tx.owner().Rows(ctx, relation.ID, rows, mode, lock.Wait)
	return matches, latest.conflictWith(relation.ID, rows, mode) == noConflict, err
}

// RequireNoLostMatch is for values that LockMatches has not found. Above ReadCommitted, it
// gives 40001 if the snapshot has a row with one of them, which another transaction has taken away.
func (s *Statement) RequireNoLostMatch(
	relation *catalog.Relation, columns []catalog.ColumnID, values []*vector.Vector,
) error {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	if s.snapshot.isolation == ReadCommitted {
		return nil
	}
	// The snapshot's rows cannot be read with a newer definition.
	if s.catalog.RelationByID(relation.ID) != relation {
		return s.conflictError(rowUpdated)
	}
	matches, err := s.view(relation).Lookup(columns, values, false)
	rows := committedRows(table.IDs(matches))
	if err != nil || s.snapshot.conflictWith(relation.ID, rows, lock.ForKeyShare) == noConflict {
		return err
	}
	return s.conflictError(rowUpdated)
}

// requireSeen keeps a transaction with one snapshot from acting on rows that are newer.
func (s *Statement) requireSeen(relation *catalog.Relation, matches []Match, mode lock.RowMode) error {
	if s.snapshot.isolation == ReadCommitted {
		return nil
	}
	rows := committedRows(table.IDs(matches))
	if !rows.IsEmpty() && int64(rows.Maximum()) >= s.snapshot.version(relation.ID).nextRow {
		return s.conflictError(rowUpdated)
	}
	return s.conflictError(s.snapshot.conflictWith(relation.ID, rows, mode))
}
