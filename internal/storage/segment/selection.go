package segment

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

// The loops below write each row to room and advance only past those that
// pass, so they have no branch to mispredict. room may be the selection's own list.

func count(passed bool) int {
	if passed {
		return 1
	}
	return 0
}

// keepRange keeps the rows whose value is from low to low+span. That sum wraps only at the width of a word.
func keepRange[T unsigned](values []T, low, span T, rows Selection, room []int32) Selection {
	if rows.Rows != nil {
		kept := 0
		for _, row := range rows.Rows {
			room[kept] = row
			kept += count(values[row]-low <= span)
		}
		return rows.Narrowed(room[:kept])
	}
	done, kept := keepRangeFast(values[rows.Start:rows.End], low, span, rows.Start, room)
	row := int32(rows.Start + done)
	for _, value := range values[row:rows.End] {
		room[kept] = row
		kept += count(value-low <= span)
		row++
	}
	return rows.Narrowed(room[:kept])
}

// keepCodes keeps the rows whose code has a 1 in passes.
func keepCodes[T unsigned](codes []T, passes []uint8, rows Selection, room []int32) Selection {
	kept := 0
	if rows.Rows != nil {
		for _, row := range rows.Rows {
			room[kept] = row
			kept += int(passes[codes[row]])
		}
		return rows.Narrowed(room[:kept])
	}
	row := int32(rows.Start)
	for _, code := range codes[rows.Start:rows.End] {
		room[kept] = row
		kept += int(passes[code])
		row++
	}
	return rows.Narrowed(room[:kept])
}

// keepIf keeps each row whose index among the rows is accepted.
func keepIf(rows Selection, room []int32, accepts func(i int) bool) Selection {
	kept := 0
	for i, row := range rows.List(room) {
		room[kept] = row
		kept += count(accepts(i))
	}
	return rows.Narrowed(room[:kept])
}
