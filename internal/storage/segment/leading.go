package segment

import (
	"cmp"
	"slices"
)

// LeadingBound returns the most extreme word that so many rows of some columns are sure
// to reach, if there is one. A block has a row at its one end, and the others reach its other end.
// It runs under disk.Guard.
func LeadingBound(columns []*Column, rows int64, greatest bool) (bound int64, hasNulls, ok bool) {
	type sureRows struct{ word, count int64 }
	var sure []sureRows
	for _, c := range columns {
		for number := range c.blockCount() {
			b := c.blockSummary(number)
			values := int64(c.block(number).Len() - b.nulls)
			if hasNulls = hasNulls || b.nulls > 0; values > 0 && greatest {
				sure = append(sure, sureRows{^b.high, 1}, sureRows{^b.low, values - 1})
			} else if values > 0 {
				sure = append(sure, sureRows{b.low, 1}, sureRows{b.high, values - 1})
			}
		}
	}
	slices.SortFunc(sure, func(a, b sureRows) int { return cmp.Compare(a.word, b.word) })
	for _, some := range sure {
		if rows -= some.count; rows <= 0 && greatest {
			return ^some.word, hasNulls, true
		} else if rows <= 0 {
			return some.word, hasNulls, true
		}
	}
	return 0, hasNulls, false
}
