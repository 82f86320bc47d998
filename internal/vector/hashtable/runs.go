package hashtable

import (
	"slices"

	"qserver/internal/vector"
)

// runStarts returns the rows of a flat batch that may differ from the row before, or nil if those are many.
// Rows with the same words are equal, strings too, since a word then names the same bytes.
func runStarts(keys *vector.Batch, room *[]int32) []int32 {
	const sampleRows, leastRun = 64, 4
	if keys.Rows < sampleRows ||
		slices.ContainsFunc(keys.Columns, func(v *vector.Vector) bool { return v.High != nil }) {
		return nil
	}
	for _, rows := range [...]int{sampleRows, keys.Rows} {
		// The room first has a mark for each row, and then the list of those marked.
		marks := vector.Sized(room, rows)
		clear(marks)
		marks[0] = 1
		for _, v := range keys.Columns {
			markChanges(marks, v.Words)
			if v.Nulls != nil {
				markChanges(marks, v.Nulls)
			}
		}
		count := 0
		for row, mark := range marks {
			marks[count] = int32(row)
			count += int(mark)
		}
		if count*leastRun > rows {
			break
		}
		if rows == keys.Rows {
			return marks[:count]
		}
	}
	return nil
}

func markChanges[T int64 | bool](marks []int32, values []T) {
	last := values[0]
	for row, value := range values[:len(marks)] {
		marks[row] |= int32(vector.Bit(value != last))
		last = value
	}
}

// assignRuns is Assign for a batch in which each row has the key of the nearest of some starts before it.
func (g *Groups) assignRuns(keys *vector.Batch, starts []int32) []int32 {
	ids := vector.Sized(&g.ids, keys.Rows)
	groups, end := g.assignHashed(g.missed.Pick(keys, starts).Flatten()), len(ids)
	for i, start := range slices.Backward(starts) {
		for row := int(start); row < end; row++ {
			ids[row] = groups[i]
		}
		end = int(start)
	}
	g.fresh = vector.Gather(&g.fresh, starts, g.fresh)
	return ids
}
