package vector

// Runs finds where the keys change in a stream of sorted batches.
type Runs struct {
	// last has the keys of the last row so far, and is nil before the first.
	last   []*Vector
	starts []bool
	rows   []int32
}

// Starts flags each row whose keys are distinct from those of the row before
// it, which may be in the last batch. The flags are good until the next call.
func (r *Runs) Starts(keys []*Vector, rows int) []bool {
	starts := Sized(&r.starts, rows)
	clear(starts)
	if len(r.rows) < rows {
		r.rows = Sequence(max(rows, BatchRows))
	}
	starts[0] = r.last == nil
	if starts[0] {
		r.last = make([]*Vector, len(keys))
	}
	for i, key := range keys {
		values, at := key, r.rows
		if dictionary, codes := key.Dictionary(); dictionary != nil {
			values, at = dictionary, codes
			markChanges(dictionary, codes[:rows], starts)
		} else {
			MarkDistinct(key.Flatten(), at[:rows-1], key, at[1:rows], starts[1:])
		}
		if r.last[i] == nil {
			r.last[i] = New(key.Type)
		} else {
			MarkDistinct(r.last[i], r.rows[:1], values, at[:1], starts)
		}
		r.last[i].Reset(1)
		r.last[i].Set(0, key.Value(rows-1))
	}
	return starts
}

// markChanges compares values only where their codes differ.
func markChanges(dictionary *Vector, codes []int32, starts []bool) {
	for row := 1; row < len(codes); row++ {
		if codes[row] != codes[row-1] {
			MarkDistinct(dictionary, codes[row-1:row], dictionary, codes[row:row+1], starts[row:])
		}
	}
}
