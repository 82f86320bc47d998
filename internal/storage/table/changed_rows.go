package table

import (
	"iter"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"qserver/internal/catalog"
	"qserver/internal/storage/disk"
	"qserver/internal/storage/filter"
	"qserver/internal/storage/segment"
	"qserver/internal/vector"
)

// inSteps gives the IDs of some rows a few at a time, since the columns that are fetched for them may be wide.
func inSteps(rows *roaring64.Bitmap) iter.Seq[[]int64] {
	const stepRows = 256
	return func(yield func([]int64) bool) {
		ids := make([]int64, 0, min(rows.GetCardinality(), stepRows))
		for next := rows.Iterator(); next.HasNext(); {
			for ids = ids[:0]; len(ids) < stepRows && next.HasNext(); {
				ids = append(ids, int64(next.Next()))
			}
			if !yield(ids) {
				return
			}
		}
	}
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

// passing selects the rows that pass some predicates.
func (f fetchedRows) passing(predicates []filter.Predicate) segment.Selection {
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
	return rows
}
