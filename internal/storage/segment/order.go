package segment

import (
	"slices"

	"qserver/internal/types"
)

// What is known of the order of a column's rows.
const (
	orderUnknown uint32 = iota
	orderAscending
	orderMixed
)

// AscendsFrom reports whether a column of plain integers has no NULL and never falls, nor begins below a word.
// It returns its last word if so. The rows are read only the first time that the blocks' summaries do not tell.
func (c *Column) AscendsFrom(word int64) (last int64, ascends bool) {
	if c.nulls > 0 || c.low < word {
		return 0, false
	}
	if c.order.Load() == orderUnknown {
		c.order.Store(c.findOrder())
	}
	return c.high, c.order.Load() == orderAscending
}

func (c *Column) findOrder() uint32 {
	word := c.low
	for number := range c.blockCount() {
		b := c.blockSummary(number)
		if b.low < word {
			return orderMixed
		}
		word = b.high
	}
	decoder := NewDecoder(types.Int8)
	for number := range c.blockCount() {
		if !slices.IsSorted(decoder.Read(c, c.block(number)).Flatten().Words) {
			return orderMixed
		}
	}
	return orderAscending
}
