package storage

import (
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"qserver/internal/catalog"
	"qserver/internal/storage/table"
	"qserver/internal/types"
)

// A trigger or a function runs statements within another, which goes on to write the rows of its own snapshot.
// It must learn which of those have changed meanwhile. So while any statement watches, the updates and deletes of
// later ones are listed in the transaction's writes, where a rollback to a savepoint takes them off again.

// nestedChange is one update or delete by the statement with a number. With no IDs it is of all rows.
type nestedChange struct {
	statement int
	table     types.OID
	ids       []int64
}

// Watch knows the rows that the statements within another have changed since it began.
type Watch struct {
	owner *Statement
	// read counts the transaction's nested changes that have been looked at.
	read    int
	changed map[types.OID]*roaring64.Bitmap
	emptied []types.OID
}

// Watch begins one. It ends at Stop, or with the statement.
func (s *Statement) Watch() *Watch {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	w := &Watch{owner: s, read: len(s.tx.writes.nested)}
	s.tx.watches = append(s.tx.watches, w)
	return w
}

// Stop does nothing for nil.
func (w *Watch) Stop() {
	if w != nil {
		w.owner.tx.mu.Lock()
		defer w.owner.tx.mu.Unlock()
		w.owner.tx.stopWatches(func(other *Watch) bool { return other == w })
	}
}

func (tx *Transaction) stopWatches(ends func(*Watch) bool) {
	if tx.watches = slices.DeleteFunc(tx.watches, ends); len(tx.watches) == 0 {
		tx.writes.nested = nil
	}
}

// HasChanged reports whether any of some rows has been updated or deleted. It is false for nil.
func (w *Watch) HasChanged(relation *catalog.Relation, ids ...int64) bool {
	if w == nil {
		return false
	}
	w.owner.tx.mu.Lock()
	defer w.owner.tx.mu.Unlock()
	w.catchUp()
	changed := w.changed[relation.ID]
	return slices.ContainsFunc(ids, func(id int64) bool {
		return slices.Contains(w.emptied, relation.ID) || changed != nil && changed.Contains(uint64(id))
	})
}

// catchUp runs while its owner does, so no savepoint that could undo these changes is left.
func (w *Watch) catchUp() {
	tx := w.owner.tx
	for _, change := range tx.writes.nested[min(w.read, len(tx.writes.nested)):] {
		switch {
		case change.statement <= w.owner.number:
		case change.ids == nil:
			w.emptied = append(w.emptied, change.table)
		default:
			if w.changed == nil {
				w.changed = map[types.OID]*roaring64.Bitmap{}
			}
			if w.changed[change.table] == nil {
				w.changed[change.table] = roaring64.New()
			}
			table.AddIDs(w.changed[change.table], change.ids)
		}
	}
	if len(tx.watches) == 1 && tx.watches[0] == w {
		tx.writes.nested = nil
	}
	w.read = len(tx.writes.nested)
}

func (s *Statement) noteNested(relation *catalog.Relation, ids []int64) {
	if slices.ContainsFunc(s.tx.watches, func(w *Watch) bool { return w.owner.number < s.number }) {
		s.tx.writes.nested = append(s.tx.writes.nested, nestedChange{s.number, relation.ID, slices.Clone(ids)})
	}
}

// Use says that the statements within this one may not alter, empty or drop a relation.
func (s *Statement) Use(id types.OID) {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	if s.uses == nil {
		s.uses = map[types.OID]bool{}
	}
	s.uses[id] = true
}

// IsInUse reports whether an earlier statement, which has yet to end, has called Use for a relation.
func (s *Statement) IsInUse(id types.OID) bool {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	return slices.ContainsFunc(s.tx.open, func(open *Statement) bool { return open.number < s.number && open.uses[id] })
}

// IsClaimed reports whether FirstWrites has been given a row.
func (s *Statement) IsClaimed(relation *catalog.Relation, id int64) bool {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	return s.claimed[relation.ID] != nil && s.claimed[relation.ID].Contains(uint64(id))
}
