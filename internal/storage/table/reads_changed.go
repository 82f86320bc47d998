package table

import (
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"qserver/internal/catalog"
	"qserver/internal/storage/filter"
	"qserver/internal/storage/segment"
	"qserver/internal/vector"
)

// Differ reports whether the reads could give other answers in one version of their table than in another, where
// only the changed rows are not the same in both. Its work is in step with those rows, not with the table.
func (r *Reads) Differ(then, now Layer, changed *roaring64.Bitmap) (bool, error) {
	if r.whole {
		return !changed.IsEmpty(), nil
	}
	before, after := NewView(r.relation, then), NewView(r.relation, now)
	for ids := range inSteps(changed) {
		if differ, err := r.differIn(before, after, ids); differ || err != nil {
			return differ, err
		}
	}
	return false, nil
}

func (r *Reads) differIn(before, after *View, ids []int64) (bool, error) {
	columns := r.columns()
	old, err := before.rowsAmong(ids, columns)
	if err != nil {
		return false, err
	}
	present, err := after.rowsAmong(ids, columns)
	if err != nil {
		return false, err
	}
	for _, keys := range r.keys {
		was, is := old.with(keys), present.with(keys)
		if keys.use == UsesValues && len(was) > 0 || !slices.Equal(was, is) {
			return true, nil
		}
	}
	return slices.ContainsFunc(r.ranges, func(predicates []filter.Predicate) bool {
		return old.passing(predicates).Len() > 0 || present.passing(predicates).Len() > 0
	}), nil
}

// columns returns those by which the reads tell rows apart.
func (r *Reads) columns() (columns []catalog.ColumnID) {
	for _, keys := range r.keys {
		columns = append(columns, keys.columns...)
	}
	for _, predicates := range r.ranges {
		for _, p := range predicates {
			columns = append(columns, p.Column)
		}
	}
	slices.Sort(columns)
	return slices.Compact(columns)
}

// keyedRow is a row, with the hash of a key.
type keyedRow struct {
	id   int64
	hash uint64
}

// with returns the rows that have one of some keys.
func (f fetchedRows) with(keys *keysRead) (found []keyedRow) {
	if len(f.ids) == 0 {
		return nil
	}
	values := make([]*vector.Vector, len(keys.columns))
	for i, id := range keys.columns {
		values[i] = f.column(id)
	}
	for row, hash := range segment.Hash(values) {
		if _, wasRead := keys.hashes[hash]; wasRead {
			found = append(found, keyedRow{f.ids[row], hash})
		}
	}
	return found
}
