package storage

import (
	"sync/atomic"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"qserver/internal/catalog"
	"qserver/internal/storage/lock"
	"qserver/internal/types"
)

// change is what one commit did to rows that existed before it. Changes link
// forward, so a snapshot reaches just those made since it, and the garbage
// collector frees those that no snapshot is old enough to ask about.
type change struct {
	*touched
	next atomic.Pointer[change]
}

// touched is the rows that some commits changed.
type touched struct {
	// assigned has the rows with a new value outside their keys, and rekeyed those with one inside.
	assigned, rekeyed, deleted roaring64.Bitmap
	// replaced says that all rows were deleted.
	replaced bool
}

// untouched is shared by the changes that only add rows, as each table keeps its last.
var untouched = new(touched)

// change returns what a transaction's writes do to a table. It runs under disk.Guard.
func (w tableWrites) change(relation *catalog.Relation) *change {
	rows := touched{
		assigned: *w.layer.Assigned(func(id catalog.ColumnID) bool { return !relation.IsInKey(id) }),
		rekeyed:  *w.layer.Assigned(relation.IsInKey),
		deleted:  *w.layer.Deleted(),
		replaced: w.replaced,
	}
	if !rows.replaced && rows.assigned.IsEmpty() && rows.rekeyed.IsEmpty() && rows.deleted.IsEmpty() {
		return &change{touched: untouched}
	}
	return &change{touched: new(rows)}
}

// changesSince is the sum of a table's changes after a snapshot, up to and including last.
type changesSince struct {
	touched
	last *change
}

// conflict is what became of some rows since a snapshot.
type conflict uint8

const (
	noConflict conflict = iota
	rowUpdated
	rowDeleted
)

// conflictWith reports whether a commit since the snapshot changed any of some
// rows in a way that a lock in the given mode would have prevented.
func (s *snapshot) conflictWith(id types.OID, rows *roaring64.Bitmap, mode lock.RowMode) conflict {
	start := s.version(id).history
	if start.next.Load() == nil || rows.IsEmpty() {
		return noConflict
	}
	if s.since == nil {
		s.since = map[types.OID]*changesSince{}
	}
	if s.since[id] == nil {
		s.since[id] = &changesSince{last: start}
	}
	sum := s.since[id]
	for next := sum.last.next.Load(); next != nil; next = next.next.Load() {
		sum.assigned.Or(&next.assigned)
		sum.rekeyed.Or(&next.rekeyed)
		sum.deleted.Or(&next.deleted)
		sum.last, sum.replaced = next, sum.replaced || next.replaced
	}
	switch {
	case sum.replaced || sum.deleted.Intersects(rows):
		return rowDeleted
	case sum.rekeyed.Intersects(rows), mode != lock.ForKeyShare && sum.assigned.Intersects(rows):
		return rowUpdated
	}
	return noConflict
}
