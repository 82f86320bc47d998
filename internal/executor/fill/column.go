package fill

import (
	"qserver/internal/function/axis"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// column is one column of a piece, with what says where its anchors are.
type column struct {
	values *vector.Vector
	// times is nil where time plays no part. A row without a time is neither filled nor an anchor.
	times  *vector.Vector
	starts []bool
}

func (c column) hasTime(row int) bool { return c.times == nil || !c.times.IsNull(row) }

func (c column) isAnchor(row int) bool { return !c.values.IsNull(row) && c.hasTime(row) }

func (c column) timeOf(row int) types.Value {
	if c.times == nil {
		return types.Value{}
	}
	return c.times.Value(row)
}

func (c column) anchorAt(row int) anchor {
	return anchor{Point: axis.Point{Time: c.timeOf(row), Value: c.values.Value(row)}, found: true}
}

// firstAnchor returns the anchor that follows the rows before the piece. It is
// undecided if the piece has none and begins no group.
func (c column) firstAnchor() (first anchor, decided bool) {
	for row, startsGroup := range c.starts {
		switch {
		case startsGroup:
			return anchor{}, true
		case c.isAnchor(row):
			return c.anchorAt(row), true
		}
	}
	return anchor{}, false
}

// decidedRows returns how many of the first rows can be filled whatever follows the piece.
func (c column) decidedRows() int {
	for row := len(c.starts) - 1; row >= 0; row-- {
		switch {
		case c.isAnchor(row):
			return row + 1
		case c.starts[row]:
			return row
		}
	}
	return 0
}

// lastAnchor returns the anchor that precedes a row, given the one that precedes the piece.
func (c column) lastAnchor(before anchor, end int) anchor {
	for row := end - 1; row >= 0; row-- {
		switch {
		case c.isAnchor(row):
			return c.anchorAt(row).kept()
		case c.starts[row]:
			return anchor{}
		}
	}
	return before
}

// fill copies the column to out, and fills its first rows. before and after are the anchors around the piece.
func (c column) fill(method Method, before, after anchor, rows int, out *vector.Vector) error {
	out.Reset(0)
	out.Append(c.values)
	switch {
	case c.times == nil && method.looksAhead:
		c.copyBackward(after, out)
		return nil
	case c.times == nil:
		c.copyForward(before, out)
		return nil
	}
	nulls := c.values.Nulls
	var (
		first, end int
		around     gap
	)
	// last is the row that was filled last. Rows with the same string share it, as it may be long.
	last := -1
	for row := 0; row < rows; row++ {
		if !nulls[row] {
			continue
		}
		first, end, around = c.gapAround(row, before, after)
		for row = first; row < min(end, rows); row++ {
			if !nulls[row] || !c.hasTime(row) {
				continue
			}
			value, err := method.value(&around, c.timeOf(row), out.Type)
			if err != nil {
				return err
			}
			if last >= 0 && value.Bytes != "" && out.Type.Rep == types.RepBytes && value.Bytes == out.Text(last) {
				out.Words[row], out.Nulls[row] = out.Words[last], false
			} else {
				out.Set(row, value)
			}
			last = row
		}
		row--
	}
	return nil
}

// copyForward is PREVIOUS where time plays no part, so each NULL just takes after its neighbour.
func (c column) copyForward(before anchor, out *vector.Vector) {
	if before.found && !c.starts[0] && out.IsNull(0) {
		out.Set(0, before.Value)
	}
	for row := 1; row < len(out.Nulls); row++ {
		copyIfNull(out, row, row-1, c.starts[row])
	}
}

// copyBackward is the same for NEXT.
func (c column) copyBackward(after anchor, out *vector.Vector) {
	if last := out.Len() - 1; after.found && out.IsNull(last) {
		out.Set(last, after.Value)
	}
	for row := len(out.Nulls) - 2; row >= 0; row-- {
		copyIfNull(out, row, row+1, c.starts[row+1])
	}
}

// copyIfNull gives a NULL row the value of its neighbour, unless they are in
// different groups. NULLs come at random, so it picks the row without a branch.
func copyIfNull(v *vector.Vector, row, neighbour int, apart bool) {
	from := row + (neighbour-row)*(vector.Bit(v.Nulls[row])&^vector.Bit(apart))
	v.Words[row], v.Nulls[row] = v.Words[from], v.Nulls[from]
	if v.High != nil {
		v.High[row] = v.High[from]
	}
}

// gap is the anchors on either side of some rows that have none.
type gap struct{ before, after anchor }

// gapAround returns the longest run of one group's rows that holds a row and no anchor.
func (c column) gapAround(row int, before, after anchor) (first, end int, around gap) {
	for first = row; first > 0 && !c.starts[first] && !c.isAnchor(first-1); {
		first--
	}
	switch {
	case c.starts[first]:
	case first > 0:
		around.before = c.anchorAt(first - 1)
	default:
		around.before = before
	}
	for end = row + 1; end < len(c.starts) && !c.starts[end] && !c.isAnchor(end); {
		end++
	}
	switch {
	case end == len(c.starts):
		around.after = after
	case !c.starts[end]:
		around.after = c.anchorAt(end)
	}
	return first, end, around
}
