package storage

import (
	"errors"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"qserver/internal/catalog"
	"qserver/internal/storage/disk"
	"qserver/internal/storage/segment"
	"qserver/internal/storage/table"
	"qserver/internal/types"
)

// ErrRestart says that a statement met a change newer than its snapshot: to a row under
// ReadCommitted, or to the catalog. The caller calls Restart, takes a new Statement, and binds
// and runs it again. The locks stay, so it cannot meet the same change twice. A statement that
// cannot be run twice, such as COPY, calls LockTable before it takes any input.
var ErrRestart = errors.New("the statement must restart")

// Statement is a snapshot, and the way to write. It sees the transaction's
// earlier statements but not its own writes. Several may be open at once, as
// for cursors. What it read is good until it or its transaction ends.
type Statement struct {
	tx     *Transaction
	number int
	// began is the state that was the latest, and snapshot the one that it reads.
	began    *state
	snapshot *snapshot
	// catalog is the snapshot's and beganCatalog that of began, each with the transaction's earlier changes.
	catalog, beganCatalog *catalog.Catalog
	start                 writes
	pinned                []*state
	wrote                 bool
	// claimed has the rows of each table that FirstWrites has returned.
	claimed map[types.OID]*roaring64.Bitmap
	// encloses says that other statements have run within this one, and uses has the relations that they must leave be.
	encloses bool
	uses     map[types.OID]bool
	// merged is the Bloom filter that ClaimKeys builds over the segments that a long load probes.
	merged segment.MergedFilter
	// lostName says that Put has failed for a name that another transaction took after the statement began.
	lostName bool
	// turns are the roll-ups for which TakeTurn has been called.
	turns []types.OID
	// earlierWaits counts the transaction's waits for locks before the statement.
	earlierWaits int
}

// Statement starts a statement.
func (tx *Transaction) Statement() *Statement {
	tx.mu.Lock()
	defer tx.mu.Unlock()
	tx.settle()
	tx.started++
	s := &Statement{tx: tx, number: tx.started, snapshot: tx.snapshot, start: tx.writes}
	s.earlierWaits = tx.locks.Waits
	if s.snapshot != nil {
		s.began = tx.store.snapshots.latest.Load()
	} else {
		s.snapshot = tx.newSnapshot(tx.store.snapshots.pinMoment())
		s.began = s.snapshot.state
		if tx.Isolation == ReadCommitted {
			s.pinned = append(s.pinned, s.began)
		} else {
			tx.snapshot = s.snapshot
		}
	}
	s.beganCatalog = tx.catalogOver(s.committed())
	s.catalog, tx.open = tx.visibleCatalog(s.snapshot), append(tx.open, s)
	return s
}

// Catalog returns the catalog that goes with the statement's rows. Plans that read rows must be bound with it.
func (s *Statement) Catalog() *catalog.Catalog { return s.catalog }

// CatalogAtStart returns the catalog that was the latest as the statement began. DDL works on it, and privileges
// are checked by it. It is the very same as Catalog unless another transaction has run DDL since the snapshot.
func (s *Statement) CatalogAtStart() *catalog.Catalog { return s.beganCatalog }

// LatestCatalog returns the latest committed catalog, with all that the transaction has changed.
func (s *Statement) LatestCatalog() *catalog.Catalog { return s.tx.Catalog() }

// committed returns the catalog that was the latest as the statement began, without the transaction's changes.
func (s *Statement) committed() *catalog.Catalog { return s.began.catalog(s.tx.database) }

// Enclose says that other statements are to run within this one, so that Discard undoes their writes too.
func (s *Statement) Enclose() {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	s.wrote, s.encloses = true, true
}

// Finish ends the statement and keeps its writes. If it fails, they are undone.
func (s *Statement) Finish() error {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	defer s.end()
	s.snapshot.observed = true
	if !s.wrote {
		return nil
	}
	s.tx.settle()
	err := s.tx.writes.failure
	if err != nil {
		s.tx.undo(s.start)
	}
	return err
}

// Discard ends the statement and undoes all since its start, if it wrote, but keeps its locks. After Finish it does
// nothing.
func (s *Statement) Discard() {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	s.discard()
}

func (s *Statement) discard() {
	if s.wrote {
		s.tx.undo(s.start)
	}
	s.end()
}

func (s *Statement) end() {
	for _, pinned := range s.pinned {
		s.tx.store.snapshots.unpin(pinned)
	}
	s.pinned, s.wrote, s.merged = nil, false, segment.MergedFilter{}
	s.tx.stopWatches(func(w *Watch) bool { return w.owner == s })
	s.tx.open = slices.DeleteFunc(s.tx.open, func(open *Statement) bool { return open == s })
}

// Table returns a table as the statement's snapshot has it, which counts as reading every row: see readSet.
// One that could not be upgraded is met as a damaged file is: see DamageError.
func (s *Statement) Table(relation *catalog.Relation) *View {
	return s.read(relation, (*table.Reads).AddAll)
}

func (s *Statement) read(relation *catalog.Relation, add func(*table.Reads)) *View {
	if err := s.start.requireUpgraded(relation, s.snapshot.version(relation.ID)); err != nil {
		disk.Abandon(err)
	}
	s.noteRead(relation, add)
	return s.view(relation)
}

func (s *Statement) view(relation *catalog.Relation) *View {
	return table.NewView(relation, s.start.tables.get(relation.ID).over(s.snapshot.version(relation.ID)))
}

func (w *writes) requireUpgraded(relation *catalog.Relation, committed *version) error {
	if committed.old == nil || w.tables.get(relation.ID).replaced {
		return nil
	}
	return committed.requireUpgraded(relation)
}

func (w tableWrites) over(committed *version) table.Layer {
	if w.replaced {
		return w.layer
	}
	return committed.layer.Overlay(w.layer)
}

// Current returns a table as it is now, whatever the snapshot: all that is committed, and all that the
// transaction has written, this statement included. It is for checking constraints, for reading
// the rows that ClaimKeys or LockMatches locked, and for DDL that has locked the table.
func (s *Statement) Current(relation *catalog.Relation) (*View, error) {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	latest := s.tx.store.snapshots.pin()
	if slices.Contains(s.pinned, latest) {
		s.tx.store.snapshots.unpin(latest)
	} else {
		s.pinned = append(s.pinned, latest)
	}
	return s.tx.current(relation, latest)
}

func (tx *Transaction) current(relation *catalog.Relation, latest *state) (*View, error) {
	if err := tx.writes.requireUpgraded(relation, latest.version(relation.ID)); err != nil {
		return nil, err
	}
	buffered := tx.preview(relation.ID)
	layer := tx.writes.tables.get(relation.ID).over(latest.version(relation.ID))
	return table.NewView(relation, layer.Overlay(buffered)), tx.writes.failure
}
