package storage

import (
	"context"
	"errors"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/storage/lock"
	"qserver/internal/storage/segment"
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
func (s *Statement) LockRows(ctx context.Context, relation *catalog.Relation, ids []int64, mode lock.RowMode, policy lock.Policy) ([]int32, error) {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	if err := s.lockTable(ctx, relation, lock.RowShare, lock.Wait); err != nil {
		return nil, err
	}
	rows := committedRows(ids)
	if err := s.lockRows(ctx, relation, rows, mode, policy); err != nil {
		return nil, err
	}
	locked := make([]int32, 0, len(ids))
	for i, id := range ids {
		if policy != lock.SkipLocked || id >= provisional || rows.Contains(uint64(id)) {
			locked = append(locked, int32(i))
		}
	}
	return locked, nil
}

func (s *Statement) lockRows(ctx context.Context, relation *catalog.Relation, rows *roaring64.Bitmap, mode lock.RowMode, policy lock.Policy) error {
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

// OnConflict says what the caller of ClaimKeys will do about a row that has a key already.
type OnConflict uint8

// The answers to a conflict. Above ReadCommitted, the last two give 40001 for a row that the snapshot does not have as it is.
const (
	ConflictFails OnConflict = iota
	ConflictSkips
	// ConflictUpdates locks the row, so that it can be read from Current and updated with no restart.
	ConflictUpdates
)

// Claim says, for each row that is to be appended, what has its key already.
type Claim struct {
	// Existing is the ID of the row in Current with the same key, or 0.
	Existing []int64
	// Twin is the index of the nearest earlier row among those given with the same key, or -1.
	Twin []int32
}

// ClaimKeys locks the keys of some new rows, given as a vector for each column of the key, and finds
// those that are taken. It waits for any transaction that is adding or deleting one of them.
func (s *Statement) ClaimKeys(ctx context.Context, relation *catalog.Relation, key *catalog.Key, values []*vector.Vector, onConflict OnConflict) (Claim, error) {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	if err := s.lockTable(ctx, relation, lock.RowExclusive, lock.Wait); err != nil {
		return Claim{}, err
	}
	hashes := segment.Hash(values)
	claim := Claim{Existing: make([]int64, len(hashes)), Twin: table.Twins(values, hashes, key.NullsNotDistinct)}
	locked := hashes[:0]
	for row, hash := range hashes {
		if key.NullsNotDistinct || !table.HasNull(values, row) {
			locked = append(locked, hash+uint64(key.ID))
		}
	}
	if err := s.tx.owner().Keys(ctx, relation.ID, locked); err != nil {
		return Claim{}, err
	}
	search := keySearch{relation: relation, columns: key.Columns, values: values, nullsMatch: key.NullsNotDistinct, mode: lock.ForKeyShare, onlyAwaits: true, screen: &s.screen}
	if onConflict == ConflictUpdates {
		search.mode, search.onlyAwaits = lock.ForNoKeyUpdate, false
	}
	matches, err := s.findSettled(ctx, search)
	for _, match := range matches {
		claim.Existing[match.Probe] = match.ID
	}
	if err != nil || onConflict == ConflictFails {
		return claim, err
	}
	return claim, s.requireSeen(relation, matches, lock.ForNoKeyUpdate)
}

// LockMatches finds the rows of Current whose columns equal some values, none NULL, and locks them. It is
// for foreign keys, so the columns need not be a key. Above ReadCommitted, it gives 40001 for a row that the
// snapshot lacks or, unless the mode is ForKeyShare, that has been updated since.
func (s *Statement) LockMatches(ctx context.Context, relation *catalog.Relation, columns []catalog.ColumnID, values []*vector.Vector, mode lock.RowMode) ([]Match, error) {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	if err := s.lockTable(ctx, relation, lock.RowShare, lock.Wait); err != nil {
		return nil, err
	}
	matches, err := s.findSettled(ctx, keySearch{relation: relation, columns: columns, values: values, mode: mode})
	if err != nil {
		return nil, err
	}
	return matches, s.requireSeen(relation, matches, mode)
}

type keySearch struct {
	relation   *catalog.Relation
	columns    []catalog.ColumnID
	values     []*vector.Vector
	nullsMatch bool
	mode       lock.RowMode
	// onlyAwaits waits until the rows could be locked, and leaves them unlocked.
	onlyAwaits bool
	screen     *segment.Screen
}

// findSettled looks up and locks rows until it has some that nobody changed in between.
func (s *Statement) findSettled(ctx context.Context, search keySearch) ([]Match, error) {
	for {
		matches, settled, err := s.tryFind(ctx, search)
		if err != nil || settled {
			return matches, err
		}
	}
}

func (s *Statement) tryFind(ctx context.Context, search keySearch) (matches []Match, settled bool, err error) {
	id, latest := search.relation.ID, &snapshot{state: s.tx.store.snapshots.pin()}
	defer s.tx.store.snapshots.unpin(latest.state)
	view, err := s.tx.current(search.relation, latest.state)
	if err == nil {
		matches, err = view.Screened(search.screen).Lookup(search.columns, search.values, search.nullsMatch)
	}
	if err != nil || len(matches) == 0 {
		return nil, true, err
	}
	rows := committedRows(table.IDs(matches))
	if search.onlyAwaits {
		err = s.tx.owner().AwaitRows(ctx, id, rows, search.mode)
	} else {
		_, err = s.tx.owner().Rows(ctx, id, rows, search.mode, lock.Wait)
	}
	return matches, latest.conflictWith(id, rows, search.mode) == noConflict, err
}

// requireSeen keeps a transaction with one snapshot from acting on rows that are newer.
func (s *Statement) requireSeen(relation *catalog.Relation, matches []Match, mode lock.RowMode) error {
	if s.snapshot.isolation == ReadCommitted {
		return nil
	}
	s.noteRead(relation)
	rows := committedRows(table.IDs(matches))
	if !rows.IsEmpty() && int64(rows.Maximum()) >= s.snapshot.version(relation.ID).nextRow {
		return s.conflictError(rowUpdated)
	}
	return s.conflictError(s.snapshot.conflictWith(relation.ID, rows, mode))
}
