package table

import (
	"qserver/internal/catalog"
	"qserver/internal/storage/disk"
	"qserver/internal/storage/segment"
)

// LeadingBound returns a value that so many live rows reach: they have it or a greater one in a
// column if greatest is set, and otherwise it or a lesser one. It reads only the blocks' summaries,
// and reports false if they show none. hasNulls says that some row may be NULL. The column's words are its values.
func (v *View) LeadingBound(id catalog.ColumnID, rows int, greatest bool) (bound int64, hasNulls, ok bool) {
	if len(v.layer.patches[id]) > 0 {
		return 0, false, false
	}
	var columns []*segment.Column
	for _, s := range v.layer.rows {
		column := s.Column(id)
		if column == nil {
			return 0, false, false
		}
		columns = append(columns, column)
	}
	// A damaged file gives no bound, and is left for the scan to report.
	_ = disk.Guard(func() {
		bound, hasNulls, ok = segment.LeadingBound(columns, int64(rows)+v.layer.countDeleted(), greatest)
	})
	return bound, hasNulls, ok
}
