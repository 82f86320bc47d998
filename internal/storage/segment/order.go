package segment

import (
	"slices"

	"qserver/internal/types"
)

// What is known of the order of the rows within a column's blocks.
const (
	orderUnknown uint32 = iota
	orderAscending
	orderMixed
)

// AscendsFrom reports whether a column of plain integers has no NULL and never falls, nor begins below a word.
// It returns its last word if so. The rows are read only the first time that the blocks' summaries do not tell.
func (c *Column) AscendsFrom(word int64) (last int64, ascends bool) {
	for _, b := range c.blocks {
		if b.nulls > 0 || b.low < word {
			return 0, false
		}
		word = b.high
	}
	if c.order.Load() == orderUnknown {
		c.order.Store(c.orderWithinBlocks())
	}
	return word, c.order.Load() == orderAscending
}

func (c *Column) orderWithinBlocks() uint32 {
	decoder := NewDecoder(types.Int8)
	for start := 0; start < c.rows; start += BlockRows {
		rows := decoder.Read(c, Selection{Start: start, End: min(start+BlockRows, c.rows)})
		if !slices.IsSorted(rows.Flatten().Words) {
			return orderMixed
		}
	}
	return orderAscending
}
