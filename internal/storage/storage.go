// Package storage keeps tables and the catalog in a data folder, under transactions.
//
//	store, _ := storage.Open(dir, storage.Options{})
//	tx := store.Begin(storage.ReadCommitted)
//	statement := tx.Statement()            // a snapshot of catalog and rows
//	statement.Append(ctx, table, batch)    // or Put, Drop, Table(table).Scan(...)
//	statement.Finish()                     // or Discard
//	tx.Commit()                            // or Rollback
//
// This file fixes the interface over rows held in memory; the durable engine takes its place.
package storage

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"qserver/internal/catalog"
	"qserver/internal/storage/filter"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// Options configures a Store. The zero value is good.
type Options struct {
	Logger *zap.Logger
	// InMemory keeps the folder in memory, for tests.
	InMemory bool
}

// Isolation is a transaction's isolation level.
type Isolation uint8

// The isolation levels.
const (
	ReadCommitted Isolation = iota
	RepeatableRead
	Serializable
)

// ErrRestart says that a statement met a change newer than its snapshot. The
// caller calls Discard, takes a new Statement, and binds and runs it again.
var ErrRestart = errors.New("the statement must restart")

type state struct {
	catalog *catalog.Catalog
	rows    map[types.OID][]*vector.Batch
}

// Store is an open data folder.
type Store struct {
	mu      sync.Mutex
	state   state
	lastOID atomic.Uint32
}

// Open opens a data folder, and makes it if there is none.
func Open(string, Options) (*Store, error) {
	return &Store{state: state{catalog.New(), map[types.OID][]*vector.Batch{}}}, nil
}

// Close closes the folder. Every transaction has ended.
func (s *Store) Close() error { return nil }

// NewOID returns an ID that no object has.
func (s *Store) NewOID() types.OID { return catalog.FirstUserOID + types.OID(s.lastOID.Add(1)) - 1 }

// Catalog returns the latest committed catalog.
func (s *Store) Catalog() *catalog.Catalog { return s.Begin(ReadCommitted).Catalog() }

// Transaction is a unit of atomic change.
type Transaction struct {
	store   *Store
	changes []func(*state)
	// LockTimeout bounds each wait for a lock, unless it is 0.
	LockTimeout time.Duration
	// Isolation may be changed until the first Statement.
	Isolation Isolation
}

// Begin starts a transaction. It is cheap, and holds nothing until the first Statement.
func (s *Store) Begin(isolation Isolation) *Transaction {
	return &Transaction{store: s, Isolation: isolation}
}

func (tx *Transaction) applied() state {
	result := state{tx.store.state.catalog, maps.Clone(tx.store.state.rows)}
	for _, change := range tx.changes {
		change(&result)
	}
	return result
}

// Catalog returns the latest catalog with the transaction's own changes.
func (tx *Transaction) Catalog() *catalog.Catalog { return tx.Statement().Catalog() }

// Commit makes the changes durable and visible. The transaction ends even if it fails.
func (tx *Transaction) Commit() error {
	tx.store.mu.Lock()
	defer tx.store.mu.Unlock()
	tx.store.state, tx.changes = tx.applied(), nil
	return nil
}

// Rollback ends the transaction and its statements. After Commit it does nothing.
func (tx *Transaction) Rollback() { tx.changes = nil }

// Savepoint is a point that a transaction can go back to, any number of times. It needs no release.
type Savepoint struct{ changes int }

// Savepoint returns the present point.
func (tx *Transaction) Savepoint() Savepoint { return Savepoint{len(tx.changes)} }

// RollbackTo undoes what was done since a savepoint, and gives up the locks taken since.
func (tx *Transaction) RollbackTo(point Savepoint) { tx.changes = tx.changes[:point.changes] }

// Statement is a snapshot, and the way to write. It sees the transaction's
// earlier statements but not its own writes. Several may be open at once, as
// for cursors. What it read is good until it or its transaction ends.
type Statement struct {
	tx    *Transaction
	start Savepoint
	state state
}

// Statement starts a statement.
func (tx *Transaction) Statement() *Statement {
	tx.store.mu.Lock()
	defer tx.store.mu.Unlock()
	return &Statement{tx, tx.Savepoint(), tx.applied()}
}

// Catalog returns the catalog as the statement began. Plans must be bound with it.
func (s *Statement) Catalog() *catalog.Catalog { return s.state.catalog }

// Finish ends the statement and keeps its writes. If it fails, they are undone.
func (s *Statement) Finish() error { s.start = s.tx.Savepoint(); return nil }

// Discard ends the statement and undoes its writes. After Finish it does nothing.
func (s *Statement) Discard() { s.tx.RollbackTo(s.start) }

// Put creates an object, or replaces the one with its ID. A name in use gives 42P07 or its like.
func (s *Statement) Put(_ context.Context, object catalog.Object) error {
	identity := object.Identity()
	if other := s.tx.Catalog().Named(identity.Name); other != nil && other.Identity().ID != identity.ID {
		return identity.Name.Taken()
	}
	s.tx.changes = append(s.tx.changes, func(to *state) { to.catalog = to.catalog.With(object) })
	return nil
}

// Drop removes an object and its rows. The caller sees to the objects that depend on it.
func (s *Statement) Drop(_ context.Context, id types.OID) error {
	s.tx.changes = append(s.tx.changes, func(to *state) { to.catalog = to.catalog.Without(id) })
	return nil
}

// Append copies rows, which have each of the table's columns in order, to the table's end.
func (s *Statement) Append(_ context.Context, table *catalog.Relation, rows *vector.Batch) error {
	kept := vector.NewBatch(rows.Types())
	kept.Append(rows)
	s.tx.changes = append(s.tx.changes, func(to *state) { to.rows[table.ID] = append(slices.Clip(to.rows[table.ID]), kept) })
	return nil
}

// RowCount implements catalog.Statistics.
func (s *Statement) RowCount(table *catalog.Relation) (count int64) {
	for _, batch := range s.state.rows[table.ID] {
		count += int64(batch.Rows)
	}
	return count
}

// ColumnStatistics implements catalog.Statistics.
func (s *Statement) ColumnStatistics(*catalog.Relation, catalog.ColumnID) catalog.ColumnStatistics {
	return catalog.ColumnStatistics{Min: types.Null(), Max: types.Null()}
}

// View is the rows of a table at one moment. Goroutines may share it.
type View struct {
	table *catalog.Relation
	rows  []*vector.Batch
}

// Table returns a table as the statement's snapshot has it.
func (s *Statement) Table(table *catalog.Relation) *View { return &View{table, s.state.rows[table.ID]} }

// ScanOptions says what a scan reads.
type ScanOptions struct {
	// Columns may include catalog.RowIDColumn. Those of Predicates need not be among them.
	Columns []catalog.ColumnID
	// Predicates all hold for each row that is read.
	Predicates []filter.Predicate
	// BatchRows is the most rows in a batch; 0 means vector.BatchRows.
	BatchRows int
}

// Scan is a table cut into morsels, which are numbered in insertion order.
type Scan struct {
	view    *View
	options ScanOptions
}

// Scan prepares a scan.
func (v *View) Scan(options ScanOptions) *Scan { return &Scan{v, options} }

// Morsels returns the number of morsels.
func (s *Scan) Morsels() int { return len(s.view.rows) }

// Reader reads morsels for one goroutine.
type Reader struct {
	scan        *Scan
	morsel, row int
}

// NewReader returns a reader that is at no morsel.
func (s *Scan) NewReader() *Reader { return &Reader{scan: s} }

// Start moves to the first row of a morsel.
func (r *Reader) Start(morsel int) { r.morsel, r.row = morsel, 0 }

// Next returns the morsel's next rows, at least one, or nil at its end. They are good until the next call.
func (r *Reader) Next() (*vector.Batch, error) {
	table, options, source := r.scan.view.table, r.scan.options, r.scan.view.rows[r.morsel]
	column := func(id catalog.ColumnID) *vector.Vector {
		return source.Columns[slices.Index(table.Columns, table.ColumnByID(id))]
	}
	var kept []int32
	for ; r.row < source.Rows && (options.BatchRows == 0 || len(kept) < options.BatchRows); r.row++ {
		if !slices.ContainsFunc(options.Predicates, func(p filter.Predicate) bool {
			return !p.Holds(column(p.Column).Type, column(p.Column).Value(r.row))
		}) {
			kept = append(kept, int32(r.row))
		}
	}
	if kept == nil {
		return nil, nil
	}
	batch := &vector.Batch{Rows: len(kept)}
	for i, id := range options.Columns {
		batch.Columns = append(batch.Columns, vector.New(column(id).Type))
		batch.Columns[i].Pick(column(id), kept)
	}
	return batch, nil
}
