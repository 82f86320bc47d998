package table

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"qserver/internal/storage/segment"
	"qserver/internal/types"
)

// seriesWalk gives the rows of one series after another in an index's order, for one goroutine.
//
// It merges the series' ranges in all runs, a stretch at a time: the run with the first row goes on until another's
// row is due. Readings mostly arrive in time order, so a stretch is usually all that a run has of the series.
// A run is opened only when its bounds say that it may be due, so the last reading costs the same however long the
// history is.
type seriesWalk struct {
	*indexSearch
	// cursors has one for each run that has been opened.
	cursors []*cursor
	prefix  []types.Value
	// ownBounds are the search's and the series'. If byWords, they admit no word outside low and high.
	ownBounds []bound
	low, high int64

	// The ordering column's NULLs and its values are merged apart, so that either can be first.
	// parts has those that are left, the present one first.
	parts []part
	room  [2]part
	// waiting is the rest of the queue, and open has the runs with rows left. The one that is due is last.
	waiting []int32
	open    []*cursor
	failure error
}

type part bool

const (
	nullPart  part = true
	valuePart part = false
)

// cursor is the rows that one run has left of the series.
type cursor struct {
	*run
	*segment.Finder
	left segment.Ranks
	// head is what the row that is due has in the ordering column.
	head types.Value
	// block is the last that gave rows.
	block int
}

func (s *indexSearch) newWalk() seriesWalk {
	prefix := append(make([]types.Value, s.order.Series, s.ordering), s.fixed...)
	return seriesWalk{indexSearch: s, cursors: make([]*cursor, len(s.runs)), prefix: prefix}
}

// start begins on the series whose values the caller has put in prefix, with further bounds on the ordering column.
func (w *seriesWalk) start(bounds []bound) {
	w.ownBounds = append(append(w.ownBounds[:0], w.bounds...), bounds...)
	w.low, w.high = math.MinInt64, math.MaxInt64
	for i := 0; w.byWords && i < len(w.ownBounds); i++ {
		if b := &w.ownBounds[i]; b.op == types.Less || b.op == types.LessOrEqual {
			w.high = min(w.high, b.value.Word)
		} else {
			w.low = max(w.low, b.value.Word)
		}
	}
	w.parts = w.room[:0]
	if w.wantsValues {
		w.parts = append(w.parts, valuePart)
	}
	if w.wantsNulls && len(bounds) == 0 && w.ordering < len(w.key) {
		w.parts = append(w.parts, nullPart)
		if w.order.NullsFirst {
			slices.Reverse(w.parts)
		}
	}
	w.waiting, w.open = w.queue, w.open[:0]
}

// stop ends the series.
func (w *seriesWalk) stop() { w.parts = nil }

// next takes the series' next rows, no more than so many and all of one run. It returns nil at the end, or on failure.
func (w *seriesWalk) next(most int) (*cursor, segment.Ranks) {
	for len(w.parts) > 0 && w.failure == nil {
		switch {
		case len(w.open) == 0 && len(w.waiting) == 0:
			w.parts, w.waiting = w.parts[1:], w.queue
		case len(w.open) == 0 || w.mayBeDueBy(w.open[len(w.open)-1].head):
			w.openNext()
		default:
			c := w.open[len(w.open)-1]
			return c, w.take(c, w.countDue(c, min(most, c.left.Len())))
		}
	}
	return nil, segment.Ranks{}
}

// mayBeDueBy reports whether a run that is waiting may have a row no later than one with a value in the ordering
// column.
func (w *seriesWalk) mayBeDueBy(value types.Value) bool {
	switch {
	case len(w.waiting) == 0:
		return false
	case w.ordering == len(w.key):
		// Only row IDs order the rows, and they ascend from segment to segment.
		return w.displaced != nil
	case !w.byWords || value.Null:
		return true
	case w.order.Descending:
		return w.runs[w.waiting[0]].ordering.high >= value.Word
	}
	return w.runs[w.waiting[0]].ordering.low <= value.Word
}

// openNext finds the series in the next run that may have it.
func (w *seriesWalk) openNext() {
	i := slices.IndexFunc(w.waiting, func(number int32) bool { return w.mayHold(&w.runs[number]) })
	if i < 0 {
		w.waiting = nil
		return
	}
	number := w.waiting[i]
	// Those that were passed over may have been the only ones that were due.
	w.waiting = w.waiting[i:]
	if i > 0 {
		return
	}
	w.waiting = w.waiting[1:]
	c := w.cursor(number)
	if c == nil {
		return
	}
	c.left = c.Prefix(w.prefix)
	switch {
	case c.left.Len() == 0 || w.ordering == len(w.key):
	case w.parts[0] == nullPart:
		c.left.Start = c.NotNull(w.ordering, c.left).End
	default:
		c.left = c.NotNull(w.ordering, c.left)
		for _, b := range w.ownBounds {
			c.left = c.Bounded(w.ordering, c.left, b.op, b.value)
		}
	}
	w.skipFinished(c)
	w.insert(c)
}

func (w *seriesWalk) mayHold(r *run) bool {
	switch {
	case len(w.prefix) > 0 && !r.leading.mayHold(w.prefix[0]):
		return false
	case w.parts[0] == nullPart:
		return r.ordering.hasNulls
	}
	return max(r.ordering.low, w.low) <= min(r.ordering.high, w.high)
}

func (w *seriesWalk) cursor(number int32) *cursor {
	if w.cursors[number] == nil {
		// The finder may have to sort the segment.
		w.failure = w.interrupted()
		if w.failure != nil {
			return nil
		}
		r := &w.runs[number]
		w.cursors[number] = &cursor{run: r, Finder: r.NewFinder(w.key), block: -1}
		if w.order.Series > 0 {
			w.cursors[number].UseKnownSeries(w.order.Series)
		}
	}
	return w.cursors[number]
}

// insert puts a cursor among the open ones, if it has rows left.
func (w *seriesWalk) insert(c *cursor) {
	if c.left.Len() == 0 {
		return
	}
	c.head = w.valueAt(c, 0)
	place := sort.Search(len(w.open), func(i int) bool { return !w.precedes(c, 0, c.head, w.open[i]) })
	w.open = slices.Insert(w.open, place, c)
}

// rank returns the rank of the row that is due from a cursor after so many others.
func (w *seriesWalk) rank(c *cursor, offset int) int {
	if w.order.Descending {
		return c.left.End - 1 - offset
	}
	return c.left.Start + offset
}

func (w *seriesWalk) valueAt(c *cursor, offset int) types.Value {
	if w.ordering == len(w.key) {
		return types.Value{}
	}
	return c.Value(w.ordering, w.rank(c, offset))
}

// precedes reports whether a row of one cursor, which has a value in the ordering column, comes before another's first.
func (w *seriesWalk) precedes(c *cursor, offset int, value types.Value, other *cursor) bool {
	order, rank, otherRank := 0, w.rank(c, offset), w.rank(other, 0)
	if w.ordering < len(w.key) {
		order = c.Compare(w.ordering, value, other.head)
	}
	for column := w.ordering + 1; column < len(w.key) && order == 0; column++ {
		order = c.Compare(column, c.Value(column, rank), other.Value(column, otherRank))
	}
	switch {
	case order != 0:
	case c.number == displacedRun || other.number == displacedRun:
		order = cmp.Compare(c.ID(c.Position(rank)), other.ID(other.Position(otherRank)))
	default:
		order = cmp.Compare(c.number, other.number)
	}
	return order != 0 && order < 0 != w.order.Descending
}

// countDue returns how many of the first rows of the cursor that is due come before those of all other runs.
func (w *seriesWalk) countDue(c *cursor, most int) int {
	if most == 1 || len(w.open)+len(w.waiting) == 1 {
		return most
	}
	last := w.valueAt(c, most-1)
	// The runs that this opens were not due by the cursor's first row, so it stays the one that is due.
	for w.failure == nil && w.mayBeDueBy(last) {
		w.openNext()
	}
	if len(w.open) == 1 {
		return most
	}
	second := w.open[len(w.open)-2]
	if w.precedes(c, most-1, last, second) {
		return most
	}
	isLate := func(offset int) bool { return !w.precedes(c, offset, w.valueAt(c, offset), second) }
	// Where runs interleave, stretches are short.
	due, end := 1, 1
	for end < most && !isLate(end) {
		due, end = end+1, end*8
	}
	return due + sort.Search(min(end, most-1)-due, func(i int) bool { return isLate(due + i) })
}

// take removes the first rows of the cursor that is due, and returns them.
func (w *seriesWalk) take(c *cursor, count int) (taken segment.Ranks) {
	taken = c.left
	if w.order.Descending {
		taken.Start, c.left.End = c.left.End-count, c.left.End-count
	} else {
		taken.End, c.left.Start = c.left.Start+count, c.left.Start+count
	}
	w.open = w.open[:len(w.open)-1]
	w.insert(c)
	return taken
}
