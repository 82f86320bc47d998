package segment

import (
	"cmp"

	"qserver/internal/catalog"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// Ranks is the rows from Start up to End in the order of an index.
type Ranks struct{ Start, End int }

// Len returns the number of rows.
func (r Ranks) Len() int { return max(r.End-r.Start, 0) }

// Finder searches one segment's index, for one goroutine. Columns are given by their places in the key.
//
// A search of a column is only sound among rows that tie in all the columns before it.
type Finder struct {
	segment *Segment
	key     []*catalog.Column
	columns []keyColumn
	// positions has no Column if ranks are positions.
	positions keyColumn

	// series, once there is one, finds a prefix with no search of the columns. covered is
	// the number of rows in the prefixes that were found without it, in so many searches.
	series            *SeriesList
	lastSeries        int
	covered, searches int
}

// keyColumn is a column of an index, by rank.
type keyColumn struct {
	*Column
	decoder Decoder
	// plain says that values order as their words do.
	plain bool
}

// NewFinder returns a finder in the index on a key, which it makes if that is not stored.
func (s *Segment) NewFinder(key []*catalog.Column) *Finder {
	index := s.sortedOn(key)
	f := &Finder{segment: s, key: key, columns: make([]keyColumn, len(key))}
	f.positions.Column, f.positions.decoder.Type = index.positions, types.Int8
	for i, column := range key {
		c := &f.columns[i]
		c.decoder.Type, c.plain = column.Type, vector.IsPlainInt(column.Type)
		if index.columns == nil {
			c.Column = s.Column(column.ID)
		} else {
			c.Column = index.columns[i]
		}
	}
	return f
}

// All returns the ranks of all rows.
func (f *Finder) All() Ranks { return Ranks{End: f.segment.Rows} }

// InOrder reports whether ranks are positions.
func (f *Finder) InOrder() bool { return f.positions.Column == nil }

// Value returns what the row of a rank has in a column.
func (f *Finder) Value(column, rank int) types.Value {
	c := &f.columns[column]
	return c.decoder.Value(c.Column, rank)
}

// Position returns the position in the segment of the row of a rank.
func (f *Finder) Position(rank int) int {
	if f.InOrder() {
		return rank
	}
	return int(f.positions.decoder.Value(f.positions.Column, rank).Word)
}

// AppendPositions appends the position of each of some rows, by rank.
func (f *Finder) AppendPositions(positions []int32, ranks Ranks) []int32 {
	if f.InOrder() || ranks.Len() <= 1 {
		for rank := ranks.Start; rank < ranks.End; rank++ {
			positions = append(positions, int32(f.Position(rank)))
		}
		return positions
	}
	read := f.positions.decoder.Read(f.positions.Column, Selection{Start: ranks.Start, End: ranks.End})
	for _, position := range read.Flatten().Words {
		positions = append(positions, int32(position))
	}
	return positions
}

// Compare orders two values of a column, with NULLs last.
func (f *Finder) Compare(column int, a, b types.Value) int {
	if c := &f.columns[column]; !c.plain || a.Null || b.Null {
		return c.decoder.Type.CompareNullsLast(a, b)
	}
	return cmp.Compare(a.Word, b.Word)
}

// Equal returns those of some rows that have a value, which may be NULL, in a column.
func (f *Finder) Equal(column int, within Ranks, value types.Value) Ranks {
	within.Start = f.search(column, within, value, false)
	within.End = f.endOfTies(column, within, value)
	return within
}

// NotNull returns those of some rows that have a value in a column.
func (f *Finder) NotNull(column int, within Ranks) Ranks {
	if f.columns[column].Nulls() > 0 {
		within.End = f.search(column, within, types.Null(), false)
	}
	return within
}

// Bounded returns those of some rows for which "column op value" holds. op is an inequality, and no value is NULL.
func (f *Finder) Bounded(column int, within Ranks, op types.CompareOp, value types.Value) Ranks {
	isUpper := op == types.Less || op == types.LessOrEqual
	// Most of the segments that a range of time reaches lie wholly within it.
	if c := &f.columns[column]; c.plain {
		low, high := c.Bounds()
		if (isUpper && high < value.Word) || (!isUpper && low > value.Word) {
			return within
		}
	}
	if within.Len() == 0 {
		return within
	}
	// And a series' rows mostly lie wholly beyond it where only some other series' late rows do not.
	if isUpper && !op.Holds(f.Compare(column, f.Value(column, within.Start), value)) {
		return Ranks{}
	}
	cut := f.search(column, within, value, op == types.LessOrEqual || op == types.Greater)
	if isUpper {
		return Ranks{within.Start, cut}
	}
	return Ranks{cut, within.End}
}

// search returns the first of some ranks whose value is not less than one, or with past set is greater.
func (f *Finder) search(column int, within Ranks, value types.Value, past bool) int {
	c, low, high := &f.columns[column], within.Start, within.End
	keys := everything
	if high-low > 2*BlockRows && !value.Null {
		keys, _ = intervalOf(c.decoder.Type, mixedScales, types.Equal, value)
	}
	for low < high {
		middle := int(uint(low+high) / 2)
		if high-low > 2*BlockRows {
			// This block is wholly within the range, so its summary may settle the step with nothing decoded.
			middle -= middle % BlockRows
			switch least, greatest, nulls := c.BlockBounds(middle / BlockRows); {
			case nulls == 0 && (value.Null || greatest < keys.low):
				low = middle + BlockRows
				continue
			case least > keys.high:
				high = middle
				continue
			}
		}
		if order := f.Compare(column, c.decoder.Value(c.Column, middle), value); order < 0 || (past && order == 0) {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// endOfTies returns the first of some ranks, none of them less than a value, that is greater.
// Ties are often few, so it takes growing steps from the start.
func (f *Finder) endOfTies(column int, within Ranks, value types.Value) int {
	for step := 1; within.Start+step <= within.End; step *= 8 {
		if rank := within.Start + step - 1; f.Compare(column, f.Value(column, rank), value) != 0 {
			within.End = rank
			break
		}
		within.Start += step
	}
	return f.search(column, within, value, true)
}

// Prefix returns the rows whose leading columns have some values, in which NULL equals NULL.
func (f *Finder) Prefix(values []types.Value) Ranks {
	if f.series == nil && len(values) > 0 && f.hasEarnedSeries() {
		f.UseSeries(len(values))
	}
	found, known := f.All(), 0
	if f.series != nil && len(f.series.Values) <= len(values) {
		known = len(f.series.Values)
		i, ok := f.series.find(values[:known], f.lastSeries)
		if f.lastSeries = i; !ok {
			return Ranks{}
		}
		found = Ranks{int(f.series.starts[i]), int(f.series.starts[i+1])}
	}
	for column := known; column < len(values) && found.Len() > 0; column++ {
		found = f.Equal(column, found, values[column])
	}
	f.searches, f.covered = f.searches+1, f.covered+max(found.Len(), 1)
	return found
}

// hasEarnedSeries reports whether searching has cost a fair part of what listing all series would.
func (f *Finder) hasEarnedSeries() bool {
	const fewSearches, share = 16, 16
	return f.searches >= fewSearches && f.covered*share >= f.segment.Rows
}

// UseSeries readies the finder for many prefixes, of at least so many columns.
func (f *Finder) UseSeries(columns int) { f.series = f.segment.Series(f.key, columns) }

// UseKnownSeries is UseSeries, if that costs nothing.
func (f *Finder) UseKnownSeries(columns int) {
	f.series = f.segment.derivedFor(f.key).series[columns-1].all.Peek()
}
