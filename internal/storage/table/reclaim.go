package table

import (
	"cmp"
	"slices"
)

// NarrowToFree changes the plan into one for a full disk. It merges and sorts nothing, and rewrites only
// segments that have deleted rows, the cheapest first, as far as their live rows fit in some bytes.
// It reports whether any does.
func (c *Compaction) NarrowToFree(room int64) (frees bool) {
	var steps []step
	var candidates []int
	for _, planned := range c.steps {
		for _, p := range planned.pieces {
			if p.dead && p.inFile && p.live.rows < p.Rows {
				candidates = append(candidates, len(steps))
			}
			steps = append(steps, step{pieces: []*piece{p}})
		}
	}
	cost := func(i int) int64 {
		p := steps[i].pieces[0]
		size, _ := p.Size()
		return int64(size+p.grown) * int64(p.live.rows) / int64(p.Rows)
	}
	slices.SortStableFunc(candidates, func(a, b int) int { return cmp.Compare(cost(a), cost(b)) })
	for _, i := range candidates {
		p := steps[i].pieces[0]
		live := int64(p.live.rows)
		if room -= cost(i); p.Last-p.First < int64(p.Rows) && !p.IsShuffled() {
			// Rows with gaps between their IDs take more room than they did.
			const gapBytes = 4
			room -= gapBytes * live
		}
		if room < 0 && live > 0 {
			break
		}
		steps[i].rewrite, frees = true, true
	}
	c.steps, c.arranged = steps, 0
	return frees
}
