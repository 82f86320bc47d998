package table

import (
	"math"

	"qserver/internal/catalog"
	"qserver/internal/storage/disk"
)

// Ascends reports whether a column, whose words are its values, is known to have no NULL and never to fall from
// one row to the next. Deleted rows count too. A patch of the column leaves it unknown, as does a shuffled segment,
// or an error of check or of a file, which the scan of the rows will meet in its turn.
func (v *View) Ascends(id catalog.ColumnID, check func() error) bool {
	if len(v.layer.patches[id]) > 0 {
		return false
	}
	ascends, last := true, int64(math.MinInt64)
	err := disk.Guard(func() {
		for _, s := range v.layer.rows {
			column := s.Column(id)
			if ascends = column != nil && !s.IsShuffled() && check() == nil; ascends {
				last, ascends = column.AscendsFrom(last)
			}
			if !ascends {
				return
			}
		}
	})
	return ascends && err == nil
}
