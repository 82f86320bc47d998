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
	if starts[0] = r.last == nil; starts[0] {
		r.last = make([]*Vector, len(keys))
	}
	for i, key := range keys {
		MarkDistinct(key.Flatten(), r.rows[:rows-1], key, r.rows[1:rows], starts[1:])
		if r.last[i] == nil {
			r.last[i] = New(key.Type)
		} else {
			MarkDistinct(r.last[i], r.rows[:1], key, r.rows[:1], starts)
		}
		r.last[i].Reset(1)
		r.last[i].Set(0, key.Value(rows-1))
	}
	return starts
}
