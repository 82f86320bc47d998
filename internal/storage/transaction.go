package storage

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/storage/disk"
	"qserver/internal/storage/lock"
	"qserver/internal/storage/table"
	"qserver/internal/types"
)

// Isolation is a transaction's isolation level.
type Isolation uint8

// The isolation levels.
const (
	// ReadCommitted gives each statement the latest catalog and rows.
	ReadCommitted Isolation = iota
	// RepeatableRead gives each statement the catalog and the rows that the first saw.
	RepeatableRead
	// Serializable also fails a writer's commit if rows that it read, or looked for, have changed.
	Serializable
)

// Transaction is a unit of atomic change. The workers of a statement may call its
// methods at once; one that waits for a lock makes the other writers wait too.
type Transaction struct {
	// LockTimeout bounds each wait for a lock, unless it is 0.
	LockTimeout time.Duration
	// Isolation may be changed until the first Statement.
	Isolation Isolation
	// OnCommit, unless nil, is called once a commit can be seen, and before any later one can. It must not wait.
	OnCommit func()
	Counts   RowCounts

	store    *Store
	database types.OID
	// mu guards all below, and the fields of the statements.
	mu    sync.Mutex
	locks *lock.Owner
	// snapshot is that of every statement, above ReadCommitted.
	snapshot *snapshot
	open     []*Statement
	watches  []*Watch
	// started counts the statements.
	started int
	// xid is 0 until the transaction needs an ID.
	xid uint64

	writes  writes
	buffers buffers
	// files are all that the transaction wrote. Those that no commit names are removed at its end.
	files []*disk.File
	// latest and visible are the transaction's changes over the latest catalog, and over an older snapshot's.
	latest, visible overlay
	read            readSet
}

// writes is what a transaction has done. A copy is a savepoint.
type writes struct {
	tables  byTable[tableWrites]
	objects []objectChange
	// nested is kept only while some statement watches.
	nested []nestedChange
	// failure is an error in writing out buffers, which no later call may hide.
	failure error
}

var noWrites = writes{tables: newByTable[tableWrites]()}

const provisional = table.Provisional

type tableWrites struct {
	layer table.Layer
	// appended counts the rows that have left their buffer.
	appended int64
	// replaced says that the committed rows are gone.
	replaced bool
}

// objectChange puts an object in the catalog, or drops it if object is nil.
type objectChange struct {
	id     types.OID
	object catalog.Object
}

func applyChanges(to *catalog.Catalog, changes []objectChange) *catalog.Catalog {
	for _, change := range changes {
		if change.object == nil {
			to = to.Without(change.id)
		} else {
			to = to.With(change.object)
		}
	}
	return to
}

// Begin starts a transaction in the default database.
func (s *Store) Begin(isolation Isolation) *Transaction {
	return s.BeginIn(catalog.DefaultDatabase, isolation)
}

// BeginIn starts a transaction. It is cheap, and holds nothing until the first Statement.
// The caller sees to it that the database is not dropped meanwhile.
func (s *Store) BeginIn(database types.OID, isolation Isolation) *Transaction {
	return &Transaction{store: s, database: database, Isolation: isolation, locks: s.locks.NewOwner(), writes: noWrites}
}

// Catalog returns the latest catalog with the transaction's own changes, even those of a running statement.
func (tx *Transaction) Catalog() *catalog.Catalog {
	tx.mu.Lock()
	defer tx.mu.Unlock()
	return tx.catalogOver(tx.committed())
}

func (tx *Transaction) catalogOver(base *catalog.Catalog) *catalog.Catalog {
	return tx.latest.of(base, tx.writes.objects)
}

// visibleCatalog returns a snapshot's catalog with the transaction's own changes.
func (tx *Transaction) visibleCatalog(of *snapshot) *catalog.Catalog {
	if of.objects == tx.latest.base {
		return tx.catalogOver(of.objects)
	}
	return tx.visible.of(of.objects, tx.writes.objects)
}

// overlay remembers a catalog with some changes applied, so that each further change is applied once.
type overlay struct {
	base, merged *catalog.Catalog
	applied      int
}

func (o *overlay) of(base *catalog.Catalog, changes []objectChange) *catalog.Catalog {
	// DDL over thousands of partitions would never end if it applied all its changes again whenever another
	// transaction committed some. It takes in theirs instead.
	const fewChanges = 64
	if o.base != base && o.applied > fewChanges {
		if rebased := o.merged.Rebased(o.base, base); rebased != nil {
			o.base, o.merged = base, rebased
		}
	}
	if o.base != base {
		*o = overlay{base: base, merged: base}
	}
	o.merged, o.applied = applyChanges(o.merged, changes[o.applied:]), len(changes)
	return o.merged
}

// Savepoint is a point that a transaction can go back to, any number of times. It needs no release.
type Savepoint struct {
	writes         writes
	locks, started int
}

// Savepoint returns the present point.
func (tx *Transaction) Savepoint() Savepoint {
	tx.mu.Lock()
	defer tx.mu.Unlock()
	tx.settle()
	return Savepoint{tx.writes, tx.locks.Mark(), tx.started}
}

// RollbackTo undoes what was done since a savepoint, and gives up the locks taken since.
func (tx *Transaction) RollbackTo(point Savepoint) {
	tx.mu.Lock()
	defer tx.mu.Unlock()
	tx.undo(point.writes)
	tx.locks.ReleaseTo(point.locks)
	// Discarding a later statement must not bring back what came between.
	for _, s := range tx.open {
		s.wrote = s.wrote && s.number <= point.started
	}
}

func (tx *Transaction) undo(to writes) {
	tx.abandonBuffers()
	if len(to.objects) != len(tx.writes.objects) {
		tx.latest, tx.visible, to.objects = overlay{}, overlay{}, slices.Clip(to.objects)
	}
	tx.writes = to
}

// Commit makes the changes durable and visible. The transaction ends even if it fails.
func (tx *Transaction) Commit() error {
	tx.mu.Lock()
	defer tx.mu.Unlock()
	defer tx.end()
	tx.settle()
	switch {
	case tx.writes.failure != nil:
		return tx.writes.failure
	case tx.hasWritten():
		return tx.commit()
	case tx.OnCommit != nil:
		tx.OnCommit()
	}
	return nil
}

func (tx *Transaction) hasWritten() bool {
	return tx.writes.tables != noWrites.tables || len(tx.writes.objects) > 0
}

// Rollback ends the transaction and its statements. After Commit it does nothing.
func (tx *Transaction) Rollback() {
	tx.mu.Lock()
	defer tx.mu.Unlock()
	tx.end()
}

func (tx *Transaction) end() {
	tx.undo(noWrites)
	tx.releaseXID()
	tx.locks.ReleaseAll()
	for len(tx.open) > 0 {
		tx.open[len(tx.open)-1].end()
	}
	tx.releaseSnapshot()
	tx.store.removeUncommitted(tx.files)
	tx.files = nil
}

func (s *Store) removeUncommitted(files []*disk.File) {
	s.snapshots.remove(slices.DeleteFunc(files, func(file *disk.File) bool { return file.Born != 0 }))
}

// owner returns the transaction's locks, ready for a request.
func (tx *Transaction) owner() *lock.Owner {
	tx.locks.Timeout = tx.LockTimeout
	return tx.locks
}

// LockTable is LOCK TABLE. It takes no snapshot, so a RepeatableRead transaction may lock first and
// then see all that was committed. It returns ErrRestart if the table was altered or dropped meanwhile.
func (tx *Transaction) LockTable(
	ctx context.Context, relation *catalog.Relation, mode lock.Mode, policy lock.Policy,
) error {
	tx.mu.Lock()
	defer tx.mu.Unlock()
	if isCurrent, err := tx.lockTable(ctx, relation, mode, policy); err != nil || isCurrent {
		return err
	}
	return ErrRestart
}

// lockTable reports whether the relation, once locked, is the one in the latest catalog.
func (tx *Transaction) lockTable(
	ctx context.Context, relation *catalog.Relation, mode lock.Mode, policy lock.Policy,
) (bool, error) {
	err := tx.owner().Object(ctx, relation.ID, mode, policy)
	if errors.Is(err, lock.ErrUnavailable) {
		err = pgerr.New(pgerr.LockNotAvailable, `could not obtain lock on relation "%s"`, relation.Name)
	}
	return err == nil && tx.catalogOver(tx.committed()).RelationByID(relation.ID) == relation, err
}
