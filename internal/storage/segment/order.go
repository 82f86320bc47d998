package segment

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/types"
)

// What is known of the order of a column's values, taken by row ID.
const (
	orderUnknown uint32 = iota
	orderAscending
	orderMixed
)

// AscendsFrom reports whether a column of plain integers has no NULL, does not begin below a word, and never falls
// from one row ID to the next. It returns its last word if so. The rows are read only the first time that the
// summaries do not tell.
func (s *Segment) AscendsFrom(id catalog.ColumnID, word int64) (last int64, ascends bool) {
	c := s.Column(id)
	switch {
	case c == nil || c.nulls > 0 || c.low < word:
		return 0, false
	case c.order.Load() != orderUnknown:
	case s.IsShuffled():
		c.order.Store(c.findOrderAt(s.inverse().positions))
	default:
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

// findOrderAt is findOrder for the rows at some positions, of which the negative are left out.
func (c *Column) findOrderAt(positions []int32) uint32 {
	words, last := NewDecoder(types.Int8).Read(c, Selection{End: c.rows}).Flatten().Words, c.low
	for _, row := range positions {
		if row < 0 {
			continue
		}
		if words[row] < last {
			return orderMixed
		}
		last = words[row]
	}
	return orderAscending
}
