package segment

import "slices"

// Selection is some rows of a segment, by position: all from Start up to End,
// or, unless Rows is nil, those among them that it lists in ascending order.
type Selection struct {
	Start, End int
	Rows       []int32
}

// Listed returns the selection of some ascending positions, of which there is at least one.
func Listed(rows []int32) Selection {
	return Selection{Start: int(rows[0]), End: int(rows[len(rows)-1]) + 1, Rows: rows}
}

// Len returns the number of rows.
func (s Selection) Len() int {
	if s.Rows != nil {
		return len(s.Rows)
	}
	return s.End - s.Start
}

// At returns the position of the i'th row.
func (s Selection) At(i int) int {
	if s.Rows != nil {
		return int(s.Rows[i])
	}
	return s.Start + i
}

// Slice returns the rows from the i'th up to the j'th, of which there is at least one.
func (s Selection) Slice(i, j int) Selection {
	if s.Rows != nil {
		return Listed(s.Rows[i:j])
	}
	return Selection{Start: s.Start + i, End: s.Start + j}
}

// Narrowed returns the selection of kept, a subset of the rows. If that is all of a range, it stays a range.
func (s Selection) Narrowed(kept []int32) Selection {
	switch len(kept) {
	case 0:
		return Selection{}
	case s.Len():
		return s
	}
	return Listed(kept)
}

// List returns the positions, for which it may use room.
func (s Selection) List(room []int32) []int32 {
	if s.Rows != nil {
		return s.Rows
	}
	room = room[:s.Len()]
	for i := range room {
		room[i] = int32(s.Start + i)
	}
	return room
}

// isInOneBlock is false for no rows.
func (s Selection) isInOneBlock() bool {
	return s.Len() > 0 && s.Start/BlockRows == (s.End-1)/BlockRows
}

// byBlock yields the rows of each block that has some, with the number of rows before them.
func (s Selection) byBlock(yield func(done int, rows Selection) bool) {
	if s.isInOneBlock() {
		yield(0, s)
		return
	}
	for done, total := 0, s.Len(); done < total; {
		blockEnd, end := (s.At(done)/BlockRows+1)*BlockRows, total
		switch {
		case blockEnd >= s.End:
		case s.Rows == nil:
			end = blockEnd - s.Start
		default:
			within, _ := slices.BinarySearch(s.Rows[done:min(done+BlockRows, total)], int32(blockEnd))
			end = done + within
		}
		if !yield(done, s.Slice(done, end)) {
			return
		}
		done = end
	}
}

func count(passed bool) int {
	if passed {
		return 1
	}
	return 0
}

// keepIf keeps each row whose index among the rows is accepted. It writes each row to room, which may
// be the selection's own list, and advances only past those that pass, so it has no branch to mispredict.
func keepIf(rows Selection, room []int32, accepts func(i int) bool) Selection {
	kept := 0
	for i, row := range rows.List(room) {
		room[kept] = row
		kept += count(accepts(i))
	}
	return rows.Narrowed(room[:kept])
}
