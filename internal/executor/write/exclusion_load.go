package write

import (
	"slices"

	"qserver/internal/executor/exclude"
	"qserver/internal/storage"
	"qserver/internal/vector"
)

// A search looks in every segment, and a large write adds one with each batch that it checks. So once a statement has
// checked soughtRows against an exclusion constraint, it only notes the IDs of further batches, and settles them at
// its end. It still announces them, and waits for any rival.

const (
	soughtRows = 4 << 10
	// sweptPerSought is about how many rows a sweep passes in the time that a search for one takes.
	sweptPerSought = 32
)

// unchecked is the rows of one constraint that wait to be settled.
type unchecked struct {
	ids []int64
	// announcement is the number of their last.
	announcement uint64
}

// putOff notes some values to be settled later, unless they are to be checked now.
func (x *exclusion) putOff(values exclude.Rows) (bool, error) {
	if x.checked += values.Rows; x.checked <= soughtRows || values.Rows == 1 || !x.CanSweep() || x.isArbiter {
		return false, nil
	}
	t, intent := x.table, x.Intent(values)
	a := t.storage.Announce(t.relation, intent)
	if rival, err := x.Rival(intent, a.Earlier); rival != nil || err != nil {
		t.storage.Withdraw(a)
		return false, err
	}
	if len(x.unchecked.ids) == 0 {
		t.unsettled = append(t.unsettled, x)
	}
	const idBytes = 8
	x.unchecked.ids, x.unchecked.announcement = append(x.unchecked.ids, values.IDs...), a.Number
	return true, t.held.Grow(idBytes * values.Rows)
}

// settleExclusions checks the rows that have been put off.
func (s *Statement) settleExclusions() error {
	for _, x := range s.unsettled {
		waiting := x.unchecked
		x.unchecked = unchecked{}
		if err := x.settle(waiting); err != nil {
			return err
		}
	}
	s.unsettled = nil
	return nil
}

func (x *exclusion) settle(waiting unchecked) error {
	t := x.table
	for awaited := []int64(nil); ; {
		view, err := t.storage.Current(t.relation)
		if err != nil {
			return err
		}
		pair, err := x.clashAmong(view, waiting.ids)
		switch {
		case err != nil:
			return err
		case x.Key.Deferrable:
			return x.doubtIf(pair != nil, waiting)
		case pair == nil:
			return nil
		case slices.Equal(pair, awaited):
			return x.violation(storedRows(t.relation, view, pair[:1], vector.AllRows(1)), pair[1])
		}
		awaited = pair
		if err := t.storage.AwaitVacated(t.ctx, t.relation, pair[1]); err != nil {
			return err
		}
	}
}

func (x *exclusion) doubtIf(clashes bool, waiting unchecked) error {
	inDoubt := x.table.schema.Transaction().inDoubt
	if !clashes && !inDoubt[x.Key.ID] {
		return nil
	}
	inDoubt[x.Key.ID] = true
	return x.table.doubt(x.Key, waiting.ids, waiting.announcement)
}

// clashAmong returns the IDs of one of some rows, and of a row that it clashes with. It may return nil.
func (x *exclusion) clashAmong(view *storage.View, ids []int64) ([]int64, error) {
	if int64(len(ids))*sweptPerSought >= view.RowCount() {
		pair, err := x.Sweep(view)
		if pair != nil && slices.Index(ids, pair[0]) < slices.Index(ids, pair[1]) {
			slices.Reverse(pair)
		}
		return pair, err
	}
	for part := range slices.Chunk(ids, vector.BatchRows) {
		live, err := x.table.liveRows(view, part)
		if err != nil {
			return nil, err
		}
		values, err := x.valuesOf(live)
		if err != nil {
			return nil, err
		}
		if clash, err := x.Stored(view, values); err != nil {
			return nil, err
		} else if clash != nil {
			return []int64{values.IDs[clash.Row], clash.Other}, nil
		}
	}
	return nil, nil
}
