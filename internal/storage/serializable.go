package storage

import (
	"errors"
	"sync"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/storage/filter"
	"qserver/internal/storage/table"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// readSet is what a Serializable transaction has read.
//
// A transaction that writes takes its place in the serial order at its commit, and one that only reads at its
// snapshot. So a writer may commit if each of its reads would give the same rows in the latest state as in its
// snapshot. Only rows that have changed in between can tell the two apart, so only those are tested, as they were and
// as they are. Readers take no lock and leave no trace for others.
//
// Statement.Table counts as reading every row. A caller that says nothing more is therefore safe, and one that uses
// TableWhere or TableFor must say all that it reads.
type readSet struct {
	// mu is its own lock, since scans start while a writer of the same transaction waits for a row.
	mu     sync.Mutex
	tables map[types.OID]*table.Reads
	// values is the sum of what the tables' reads keep.
	values int
}

const (
	// Past mostValuesRead, a transaction's further reads are of whole tables.
	mostValuesRead = 1 << 20
	// If more than mostRowsTested of a table have changed, some are taken to have been read.
	mostRowsTested = 1 << 22
	// A commit tests at most fewRowsTested under the log's mutex, unless it has fallen behind mostCatchUps times.
	fewRowsTested, mostCatchUps = 1 << 10, 4
)

// TableWhere is Table for a caller that reads no row but those that pass all of some predicates.
func (s *Statement) TableWhere(relation *catalog.Relation, predicates []filter.Predicate) *View {
	return s.read(relation, func(r *table.Reads) { r.AddWhere(predicates) })
}

// TableFor is Table for a caller that reads no row but those that the statement has found already, or that it
// names to NoteLookup.
func (s *Statement) TableFor(relation *catalog.Relation) *View {
	return s.read(relation, func(*table.Reads) {})
}

// NoteLookup records the reading of the rows whose columns equal a row of probes.
func (s *Statement) NoteLookup(
	relation *catalog.Relation, columns []catalog.ColumnID, probes []*vector.Vector, nullsMatch bool,
) {
	s.noteRead(relation, func(r *table.Reads) { r.AddKeys(columns, probes, nullsMatch, table.UsesValues) })
}

// NoteRead records the reading of a table's definition and of which partitions it has, but of no row.
func (s *Statement) NoteRead(relation *catalog.Relation) { s.noteRead(relation, func(*table.Reads) {}) }

func (s *Statement) noteRead(relation *catalog.Relation, add func(*table.Reads)) {
	// What a roll-up stores changes with no change to its answer: see RollupChanges.
	if s.snapshot.isolation == Serializable && relation.Rollup == nil && relation.Kind != catalog.Internal {
		s.tx.read.add(relation, add)
	}
}

func (set *readSet) add(relation *catalog.Relation, add func(*table.Reads)) {
	set.mu.Lock()
	defer set.mu.Unlock()
	reads := set.tables[relation.ID]
	if reads == nil {
		if set.tables == nil {
			set.tables = map[types.OID]*table.Reads{}
		}
		reads = table.NewReads(relation)
		set.tables[relation.ID] = reads
	}
	set.values -= reads.Values()
	// Values that were read under two definitions may not compare.
	if reads.Relation() != relation || set.values > mostValuesRead {
		reads.AddAll()
	}
	add(reads)
	set.values += reads.Values()
}

// errBehind says that too many rows have changed to test them under the log's mutex.
var errBehind = errors.New("the validation of reads has fallen behind")

// commitValidated commits a draft, if what the transaction has read is still true of the state that it builds on.
func (tx *Transaction) commitValidated(build func(*draft) error) error {
	s := tx.store
	tx.read.mu.Lock()
	defer tx.read.mu.Unlock()
	if len(tx.read.tables) == 0 || tx.snapshot == nil {
		return s.commit(build)
	}
	// The reads are known to hold in valid. Both states stay pinned, since rows are read from them.
	valid, next := tx.snapshot.state, s.snapshots.pin()
	for catchUps := 0; ; catchUps++ {
		defer s.snapshots.unpin(next)
		if err := tx.validateReads(valid, next, false); err != nil {
			return err
		}
		valid = next
		err := s.commit(func(d *draft) error {
			err := tx.validateReads(valid, s.log.head, catchUps < mostCatchUps)
			if errors.Is(err, errBehind) {
				next = s.snapshots.pinState(s.log.head)
			}
			if err != nil {
				return err
			}
			return build(d)
		})
		if !errors.Is(err, errBehind) {
			return err
		}
	}
}

// validateReads fails unless reads that hold in one state hold in a later one. In haste it may give errBehind.
func (tx *Transaction) validateReads(then, now *state, inHaste bool) error {
	if then == now {
		return nil
	}
	objects, tested := now.catalog(tx.database), int64(0)
	for id, reads := range tx.read.tables {
		if !sameFamily(objects, tx.snapshot.objects, id) {
			return errDependency("a table that the transaction read has been altered")
		}
		before, after := then.version(id), now.version(id)
		if !after.changedSince(before) {
			continue
		}
		changed := after.rowsChangedSince(before)
		// The committed rows cannot be tested under a definition of the transaction's own.
		differ := changed == nil || changed.GetCardinality() > mostRowsTested ||
			reads.Relation() != objects.RelationByID(id)
		if !differ {
			if tested += int64(changed.GetCardinality()); inHaste && tested > fewRowsTested {
				return errBehind
			}
			var err error
			if differ, err = reads.Differ(before.layer, after.layer, changed); err != nil {
				return err
			}
		}
		if differ {
			return errDependency(`rows that the transaction read from "` + reads.Relation().Name + `" have changed`)
		}
	}
	return nil
}

// rowsChangedSince returns the rows that were added, updated or deleted after an earlier version, or nil if all were.
func (v *version) rowsChangedSince(earlier *version) *roaring64.Bitmap {
	changed := roaring64.New()
	for last := earlier.history; last != v.history; {
		if last = last.next.Load(); last == nil || last.replaced {
			return nil
		}
		changed.Or(&last.assigned)
		changed.Or(&last.rekeyed)
		changed.Or(&last.deleted)
	}
	// A commit's changes to its own rows are under their provisional IDs.
	if !changed.IsEmpty() && changed.Maximum() >= provisional {
		changed.RemoveRange(provisional, changed.Maximum()+1)
	}
	changed.AddRange(uint64(earlier.nextRow), uint64(v.nextRow))
	return changed
}

// requireUnread is for rows whose keys are in the way of new ones. If the transaction has looked for one of them and
// not found it, a duplicate key is an error that no serial order could give, and a retry would avoid.
func (s *Statement) requireUnread(relation *catalog.Relation, matches []Match) error {
	if s.snapshot.isolation != Serializable || len(matches) == 0 {
		return nil
	}
	s.tx.read.mu.Lock()
	defer s.tx.read.mu.Unlock()
	latest := s.tx.store.snapshots.pin()
	defer s.tx.store.snapshots.unpin(latest)
	reads, before, after := s.tx.read.tables[relation.ID], s.snapshot.version(relation.ID), latest.version(relation.ID)
	if reads == nil || reads.Relation() != latest.catalog(s.tx.database).RelationByID(relation.ID) {
		return nil
	}
	rows := committedRows(table.IDs(matches))
	if changed := after.rowsChangedSince(before); changed != nil {
		rows.And(changed)
	}
	differ, err := reads.Differ(before.layer, after.layer, rows)
	if differ {
		return errDependency("another transaction has added a key that this one looked for")
	}
	return err
}

func errDependency(reason string) error {
	return pgerr.New(pgerr.SerializationFailure,
		"could not serialize access due to read/write dependencies among transactions").
		WithDetail("Reason code: Canceled, as %s.", reason).
		WithHint("The transaction might succeed if retried.")
}
