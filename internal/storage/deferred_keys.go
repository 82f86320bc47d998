package storage

import (
	"context"

	"qserver/internal/catalog"
	"qserver/internal/lists"
	"qserver/internal/storage/lock"
	"qserver/internal/storage/segment"
	"qserver/internal/storage/table"
	"qserver/internal/vector"
)

// A deferrable key may have a value twice until it is checked, and a write of one never waits. It locks what values it
// can, and its rows are then of two kinds:
//
//  1. A row whose value was locked, and then found in no other row, needs no check. Whoever brings the value later
//     finds it locked, or committed.
//  2. Any other row is in doubt. Its check waits for the lock, and so for whoever brought the value first.

// NextRowID returns the ID that the next row appended to a table will have until the commit. Those after it count up.
func (s *Statement) NextRowID(relation *catalog.Relation) int64 {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	if t := s.tx.buffers.tables[relation.ID]; t != nil && t.rows != nil {
		return t.rows.first + int64(t.rows.values.Rows)
	}
	return provisional + s.tx.writes.tables.get(relation.ID).appended
}

// OfferKey takes the values that the rows with some IDs are about to have in a deferrable key, and returns the IDs of
// those in doubt. A value is free if the row that has it is given another earlier.
func (s *Statement) OfferKey(
	ctx context.Context, relation *catalog.Relation, offered KeyValues, ids []int64,
) (doubtful []int64, err error) {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	if err := s.lockTable(ctx, relation, lock.RowExclusive, lock.Wait); err != nil {
		return nil, err
	}
	d := distinctOf(offered)
	inDoubt := d.repeats
	for _, i := range s.tx.owner().TryKeys(relation.ID, d.hashes) {
		inDoubt[d.rows[i]] = true
	}
	latest := s.tx.store.snapshots.pin()
	defer s.tx.store.snapshots.unpin(latest)
	matches, err := s.holdersOf(relation, d, latest)
	if err != nil {
		return nil, err
	}
	var places map[int64]int32
	if len(matches) > 0 {
		places = make(map[int64]int32, len(ids))
		for row, id := range ids {
			places[id] = int32(row)
		}
	}
	for _, match := range matches {
		if place, isRewritten := places[match.ID]; !isRewritten || place > d.rows[match.Probe] {
			inDoubt[d.rows[match.Probe]] = true
		}
	}
	for row, id := range ids {
		if inDoubt[row] {
			doubtful = append(doubtful, id)
		}
	}
	return doubtful, nil
}

// FindRepeated checks rows of Current that were in doubt, given their values. It returns the index of the first whose
// value another row has, or -1. It waits for any transaction that is adding or deleting one of the values.
func (s *Statement) FindRepeated(
	ctx context.Context, relation *catalog.Relation, held KeyValues, ids []int64,
) (int, error) {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	d := distinctOf(held)
	if err := s.tx.owner().Keys(ctx, relation.ID, d.hashes); err != nil {
		return -1, err
	}
	for {
		if first, settled, err := s.tryFindRepeated(ctx, relation, d, ids); settled || err != nil {
			return first, err
		}
	}
}

func (s *Statement) tryFindRepeated(
	ctx context.Context, relation *catalog.Relation, d distinctKeys, ids []int64,
) (first int, settled bool, err error) {
	latest := &snapshot{moment: moment{state: s.tx.store.snapshots.pin()}}
	defer s.tx.store.snapshots.unpin(latest.state)
	matches, err := s.holdersOf(relation, d, latest.state)
	others := lists.Without(matches, func(match Match) bool { return match.ID == ids[d.rows[match.Probe]] })
	if err != nil || len(others) == 0 {
		return -1, true, err
	}
	first = len(ids)
	for _, match := range others {
		first = min(first, int(d.rows[match.Probe]))
	}
	rows := committedRows(table.IDs(others))
	err = s.tx.owner().AwaitVacated(ctx, relation.ID, rows)
	return first, latest.conflictWith(relation.ID, rows, lock.ForKeyShare) == noConflict, err
}

// distinctKeys is the first row with each value of a key, among some. Only those are looked up, since a value that
// many rows share would give each a match for all the others.
type distinctKeys struct {
	KeyValues
	rows   []int32
	hashes []uint64
	// repeats flags, among all the rows, those that have the value of an earlier one.
	repeats []bool
}

func distinctOf(all KeyValues) distinctKeys {
	hashes := segment.Hash(all.Values)
	d := distinctKeys{KeyValues: KeyValues{Key: all.Key}, repeats: make([]bool, len(hashes))}
	for row, twin := range table.Twins(all.Values, hashes, all.Key.NullsNotDistinct) {
		d.repeats[row] = twin >= 0
		if twin < 0 && (all.Key.NullsNotDistinct || !table.HasNull(all.Values, row)) {
			d.rows, d.hashes = append(d.rows, int32(row)), append(d.hashes, hashes[row]+uint64(all.Key.ID))
		}
	}
	d.Values = lists.Map(all.Values, func(values *vector.Vector) *vector.Vector {
		picked := vector.New(values.Type)
		picked.Pick(values, d.rows)
		return picked.Flatten()
	})
	return d
}

func (s *Statement) holdersOf(relation *catalog.Relation, d distinctKeys, committed *state) ([]Match, error) {
	view, err := s.tx.current(relation, committed)
	if err != nil || len(d.rows) == 0 {
		return nil, err
	}
	return view.WithMergedFilter(&s.merged).Lookup(d.Key.Columns, d.Values, d.Key.NullsNotDistinct)
}
