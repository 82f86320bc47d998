package table

import (
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"qserver/internal/catalog"
	"qserver/internal/storage/disk"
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
	// The columns that are tested may be wide, so they are fetched a few rows at a time.
	const stepRows = 256
	before, after := NewView(r.relation, then), NewView(r.relation, now)
	ids := make([]int64, 0, min(changed.GetCardinality(), stepRows))
	for rows := changed.Iterator(); rows.HasNext(); {
		for ids = ids[:0]; len(ids) < stepRows && rows.HasNext(); {
			ids = append(ids, int64(rows.Next()))
		}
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
		return old.anyPasses(predicates) || present.anyPasses(predicates)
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

// fetchedRows is some columns of some rows. With no rows it has no values.
type fetchedRows struct {
	ids     []int64
	columns []catalog.ColumnID
	values  *vector.Batch
}

// rowsAmong fetches those of some rows that the view has.
func (v *View) rowsAmong(ids []int64, columns []catalog.ColumnID) (rows fetchedRows, err error) {
	err = disk.Guard(func() {
		rows.ids = slices.DeleteFunc(slices.Clone(ids), func(id int64) bool { return !v.isLive(id) })
	})
	if rows.columns = columns; err == nil && len(rows.ids) > 0 {
		rows.values, err = v.Fetch(rows.ids, columns)
	}
	return rows, err
}

func (f fetchedRows) column(id catalog.ColumnID) *vector.Vector {
	return f.values.Columns[slices.Index(f.columns, id)]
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

func (f fetchedRows) anyPasses(predicates []filter.Predicate) bool {
	rows, room := segment.Selection{End: len(f.ids)}, make([]int32, len(f.ids))
	for i := 0; i < len(predicates) && rows.Len() > 0; i++ {
		values := f.column(predicates[i].Column)
		read := func(left segment.Selection) *vector.Vector {
			picked := vector.New(values.Type)
			picked.Pick(values, left.List(make([]int32, left.Len())))
			return picked
		}
		rows = segment.NewCondition(values.Type, []*filter.Predicate{&predicates[i]}).KeepDecoded(read, rows, room)
	}
	return rows.Len() > 0
}
