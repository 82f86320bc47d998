package table

import (
	"math"

	"qserver/internal/catalog"
	"qserver/internal/storage/disk"
)

// Ascends reports whether a column, whose words are its values, is known to have no NULL and never to fall from
// one row to the next, in a scan that is in insertion order or is not. Deleted rows count too. A patch of the column
// leaves it unknown. So does an error, of check or of a file, which the scan of the rows will meet in its turn.
func (v *View) Ascends(id catalog.ColumnID, insertionOrder bool, check func() error) bool {
	if len(v.layer.patches[id]) > 0 {
		return false
	}
	ascends, last := true, int64(math.MinInt64)
	err := disk.Guard(func() {
		for _, s := range v.layer.rows {
			if ascends = (insertionOrder || !s.IsShuffled()) && check() == nil; ascends {
				last, ascends = s.AscendsFrom(id, last)
			}
			if !ascends {
				return
			}
		}
	})
	return ascends && err == nil
}
