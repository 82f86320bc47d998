package follow

import (
	"encoding/binary"
	"slices"

	"github.com/jackc/pglogrepl"
)

const (
	// mostBatchBytes bounds the memory of a batch. A transaction that is larger takes several, in one transaction here.
	mostBatchBytes = 8 << 20
	// valueOverhead is what a value costs beside its text.
	valueOverhead = 64
)

// row has a value for each published column. One may be NULL, or be stored out of line and left out as unchanged.
type row []*pglogrepl.TupleDataColumn

func isUnchanged(value *pglogrepl.TupleDataColumn) bool {
	return value.DataType == pglogrepl.TupleDataTypeToast
}

func hasText(value *pglogrepl.TupleDataColumn) bool {
	return value.DataType == pglogrepl.TupleDataTypeText
}

// fillFrom gives the row the values that it leaves out as unchanged, if an earlier version has them.
func (r row) fillFrom(earlier row) {
	for i, value := range r {
		if isUnchanged(value) && earlier != nil {
			r[i] = earlier[i]
		}
	}
}

func (r row) bytes() (bytes int) {
	for _, value := range r {
		bytes += valueOverhead + len(value.Data)
	}
	return bytes
}

// change turns the row that has the identity of old into new. An insert has no old, and a delete no new. One that has
// neither was undone by a later change.
type change struct{ old, new row }

// batch is the net effect of a run of changes. It is applied as all deletes, then all updates, then all inserts, which
// gives the same rows as applying the changes in order does, since:
//
//   - Changes to one row are merged into one, so no two find the same row, or one that another makes.
//   - A change that cannot be merged has the batch applied first.
//
// The order spans tables because a row can move between two published tables that lead to the same one here.
type batch struct {
	tables   []*tableChanges
	byTarget map[*target]*tableChanges
	bytes    int
	// isOrdered says that the batch is a run of inserts to one table, which no other change may overtake.
	isOrdered bool
}

type tableChanges struct {
	*target
	changes []*change
	// latest has the last change to each identity, be it the one that it leaves or the one that it takes.
	latest map[string]*change
}

func (b *batch) has(t *target) bool { return b.byTarget[t] != nil }

// add takes a change. With inOrder it is applied after all earlier ones and before all later ones, and never merged.
func (b *batch) add(here *session, t *target, c change, inOrder bool) error {
	if c.old != nil && c.new != nil {
		// A key that is stored out of line comes with the old row.
		for _, i := range t.identity {
			if isUnchanged(c.new[i]) {
				c.new[i] = c.old[i]
			}
		}
	}
	continuesRun := b.isOrdered && inOrder && c.old == nil && b.has(t)
	if (inOrder || b.isOrdered) && !continuesRun {
		if err := b.flush(here); err != nil {
			return err
		}
	}
	for !b.changesTo(t).merge(&c) {
		if err := b.flush(here); err != nil {
			return err
		}
	}
	b.isOrdered, b.bytes = inOrder, b.bytes+c.old.bytes()+c.new.bytes()+valueOverhead
	if b.bytes >= mostBatchBytes || inOrder && c.old != nil {
		return b.flush(here)
	}
	return nil
}

func (b *batch) changesTo(t *target) *tableChanges {
	if b.byTarget == nil {
		b.byTarget = map[*target]*tableChanges{}
	}
	if b.byTarget[t] == nil {
		b.byTarget[t] = &tableChanges{target: t, latest: map[string]*change{}}
		b.tables = append(b.tables, b.byTarget[t])
	}
	return b.byTarget[t]
}

func (t *target) identityOf(r row) string {
	if r == nil {
		return ""
	}
	var key []byte
	for _, i := range t.identity {
		key = append(binary.AppendUvarint(append(key, r[i].DataType), uint64(len(r[i].Data))), r[i].Data...)
	}
	return string(key)
}

// merge adds a change, and reports whether it could. It always can if there is no other.
func (t *tableChanges) merge(c *change) bool {
	if len(t.identity) == 0 {
		t.changes = append(t.changes, c)
		return true
	}
	from, to := t.identityOf(c.old), t.identityOf(c.new)
	isMove := c.old != nil && c.new != nil && from != to
	earlier := t.latest[from]
	switch {
	case c.old == nil:
		// Inserts come last, so any earlier change is out of the way.
		t.latest[to], t.changes = c, append(t.changes, c)
		return true
	case isMove && t.latest[to] != nil:
		return false
	case earlier == nil:
		t.latest[from], t.changes = c, append(t.changes, c)
	case earlier.new == nil || t.identityOf(earlier.new) != from:
		// The row is a twin of one that has gone, or is not here at all.
		return false
	case t.table.Upsert && earlier.old == nil && (c.new == nil || isMove):
		// The insert may replace a row, which must not come back.
		return false
	default:
		c.new.fillFrom(earlier.new)
		earlier.new, c = c.new, earlier
	}
	if c.new != nil {
		t.latest[to] = c
	}
	return true
}

// flush applies the batch in the session's transaction, and empties it.
func (b *batch) flush(here *session) error {
	tables := b.tables
	*b = batch{}
	for _, phase := range []struct {
		hasOld, hasNew bool
		apply          func(*session, *target, []*change) error
	}{{true, false, (*session).delete}, {true, true, (*session).update}, {false, true, (*session).insert}} {
		for _, t := range tables {
			changes := slices.DeleteFunc(slices.Clone(t.changes), func(c *change) bool {
				return (c.old != nil) != phase.hasOld || (c.new != nil) != phase.hasNew
			})
			if len(changes) == 0 {
				continue
			}
			if err := here.beginOn(t.table); err != nil {
				return err
			}
			if err := phase.apply(here, t.target, changes); err != nil {
				return err
			}
		}
	}
	return nil
}
