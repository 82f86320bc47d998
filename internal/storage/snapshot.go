package storage

import (
	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// snapshot is what a statement reads: the catalog and the rows of one pinned state. Under
// ReadCommitted each statement has its own. Above that, all of a transaction's statements share one.
//
// PostgreSQL keeps one version of the catalog, and has readers lock their tables against DDL.
// Readers here take no lock, so they need the catalog that goes with their rows. A transaction
// with an older snapshot therefore deals with two catalogs, each with its own changes laid over it:
//
//   - The visible catalog is the snapshot's. Queries are bound with it.
//   - The latest catalog is the one that a commit will change. DDL and constraints go by it.
//
// These invariants keep the two from contradicting each other:
//
//  1. Rows are written only to a table that is the same object in both.
//  2. An object is created, changed or dropped only if it, all that it depends on, and all that
//     depends on it in the snapshot are the same in both, and if its name is free in both.
//  3. Both are checked under the lock that keeps them true until the commit.
//
// A statement that would break one fails as Outdated says.
type snapshot struct {
	moment
	isolation Isolation
	// objects is the state's catalog of the transaction's database, with the partitions that were adopted since.
	objects *catalog.Catalog
	// observed says that the client may have acted on what it read, so that a newer snapshot cannot take this one's
	// place.
	observed bool
	// since caches what has changed in each table after the state.
	since map[types.OID]*changesSince
}

func (tx *Transaction) newSnapshot(pinned moment) *snapshot {
	return &snapshot{moment: pinned, isolation: tx.Isolation, objects: pinned.catalog(tx.database)}
}

// HasSnapshot reports whether all further statements will read the catalog and the rows that an earlier one did.
func (tx *Transaction) HasSnapshot() bool {
	tx.mu.Lock()
	defer tx.mu.Unlock()
	return tx.snapshot != nil && tx.snapshot.observed
}

// VisibleCatalog returns the catalog that the next statement would be bound with.
func (tx *Transaction) VisibleCatalog() *catalog.Catalog {
	tx.mu.Lock()
	defer tx.mu.Unlock()
	if tx.snapshot == nil {
		return tx.catalogOver(tx.committed())
	}
	return tx.visibleCatalog(tx.snapshot)
}

func (tx *Transaction) releaseSnapshot() {
	if tx.snapshot != nil {
		tx.store.snapshots.unpin(tx.snapshot.state)
		tx.snapshot = nil
	}
}

// canRenew reports whether the statement would get a newer snapshot if it were restarted.
func (s *Statement) canRenew() bool {
	return s.snapshot.isolation == ReadCommitted || !s.snapshot.observed && len(s.tx.open) == 1
}

// Restart is Discard for a statement that has met ErrRestart. If nothing else has
// read the transaction's snapshot, the next statement takes a new one.
func (s *Statement) Restart() {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	renews := s.canRenew()
	s.discard()
	if renews {
		s.tx.releaseSnapshot()
	}
}

// Outdated returns the error for a statement that cannot go on because of DDL
// that is newer than its snapshot: ErrRestart if that would help, or else 40001.
func (s *Statement) Outdated() error {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	return s.outdated()
}

func (s *Statement) outdated() error {
	if s.canRenew() {
		return ErrRestart
	}
	return pgerr.New(pgerr.SerializationFailure, "could not serialize access due to a concurrent schema change").
		WithDetail("An object that the statement needs was created, altered or dropped after the transaction's snapshot was taken.").
		WithHint("The transaction might succeed if retried.")
}

// requireVisible fails unless an object is the same in the snapshot and in the latest catalog, or absent from both.
func (s *Statement) requireVisible(id types.OID) error {
	if s.snapshot.isolation != ReadCommitted && s.snapshot.objects.Object(id) != s.tx.committed().Object(id) {
		return s.outdated()
	}
	return nil
}

// requireVisibleDependents keeps the snapshot from being left with, say, a view of a column that is gone.
func (s *Statement) requireVisibleDependents(id types.OID) error {
	then := s.snapshot.objects
	if s.snapshot.isolation == ReadCommitted || then == s.tx.committed() || then.Object(id) == nil {
		return nil
	}
	for _, dependent := range then.Dependents(id) {
		if err := s.requireVisible(dependent.Identity().ID); err != nil {
			return err
		}
	}
	return nil
}

// requireVisiblyFree fails if the visible catalog has another object under a name, which is free in the latest.
func (s *Statement) requireVisiblyFree(identity catalog.Identity) error {
	if s.snapshot.isolation == ReadCommitted {
		return nil
	}
	if other := s.tx.visibleCatalog(s.snapshot).Named(identity.Name); other != nil &&
		other.Identity().ID != identity.ID {
		return s.outdated()
	}
	return nil
}

// requireWritable fails unless later statements will read the rows of a locked table as they are written.
func (s *Statement) requireWritable(relation *catalog.Relation) error {
	then := s.snapshot.objects
	if s.snapshot.isolation == ReadCommitted || relation.Bound == nil || then.Object(relation.ID) != nil {
		return s.requireVisible(relation.ID)
	}
	latest := s.tx.committed()
	if latest.Object(relation.ID) == nil {
		return nil
	}
	if err := s.requireVisible(relation.Bound.Parent); err != nil {
		return err
	}
	return s.adopt(latest, latest.RelationByID(relation.ID))
}

// adopt adds to the snapshot a partition that another writer of an AUTO table has made since. It is
// as if this transaction had made it: the snapshot has none of its rows. Without this, all writers
// but one would fail each time that their rows reached a new partition.
func (s *Statement) adopt(latest *catalog.Catalog, partition *catalog.Relation) error {
	parts := append(latest.AccessRecords(partition.ID), partition)
	for _, index := range latest.Indexes(partition.ID) {
		parts = append(parts, index)
	}
	objects := s.snapshot.objects
	for _, part := range parts {
		if err := s.requireVisiblyFree(part.Identity()); err != nil {
			return err
		}
		objects = objects.With(part)
	}
	s.snapshot.objects = objects
	return nil
}

// RequireUnchanged fails unless the snapshot has all the committed rows of a locked table, as they are. A statement
// that replaces or moves them all calls it first, or it would lose newer rows, or bring them into the snapshot.
func (s *Statement) RequireUnchanged(relation *catalog.Relation) error {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	return s.requireUnchanged(relation)
}

func (s *Statement) requireUnchanged(relation *catalog.Relation) error {
	then, now := s.snapshot.version(relation.ID), s.tx.store.snapshots.latest.Load().version(relation.ID)
	switch {
	case !now.changedSince(then) || s.tx.writes.tables.get(relation.ID).replaced:
		return nil
	case s.canRenew():
		return ErrRestart
	}
	return s.conflictError(rowUpdated)
}
