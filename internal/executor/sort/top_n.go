package sort

import (
	"math"
	"slices"

	"qserver/internal/executor/pipeline"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// topN holds those of one worker's rows that may be among the first keep in order. Whenever it has twice that many it
// drops the rest, and from then on it rejects the rows whose first key is past that of the last one kept.
// A sort with no LIMIT is the case in which keep is pipeline.MostRows.
type topN struct {
	sorter *Sorter
	keep   int
	// partitioner takes the rows in place of list, until it is nil.
	partitioner *partitioner
	list        *pipeline.RowList
	// runs have the rows that did not fit in memory, and spilled counts those rows.
	runs    []sortedRun
	spilled int

	// bound is a constant with that last key, or nil.
	bound    *vector.Vector
	comparer vector.Comparer
	passed   []int32
	picker   vector.Picker

	words      []int64
	best       []int32
	bestPicker vector.Picker
}

func (top *topN) add(position int, batch *vector.Batch) error {
	switch {
	case top.partitioner == nil:
		return top.hold(position, batch)
	case top.partitioner.add(position, batch):
		return nil
	}
	return top.stopPartitioning()
}

func (top *topN) stopPartitioning() error {
	partitioner := top.partitioner
	if top.partitioner = nil; partitioner == nil {
		return nil
	}
	return partitioner.abandon(top.hold)
}

func (top *topN) hold(position int, batch *vector.Batch) error {
	if batch = top.withinBound(batch); batch.Rows == 0 {
		return nil
	}
	top.list.Add(position, top.bestOf(batch))
	isWorthTrimming := top.list.Rows >= top.sorter.Run.BatchRows/2 || top.list.Bytes >= 4*vector.BatchBytes
	if top.list.Rows >= 2*top.keep && isWorthTrimming {
		if err := top.trim(); err != nil {
			return err
		}
	}
	if top.list.Fits() {
		return nil
	}
	return top.spill()
}

// withinBound drops the rows whose first key shows that they cannot be among the first.
func (top *topN) withinBound(batch *vector.Batch) *vector.Batch {
	if top.bound == nil {
		return batch
	}
	keys := top.sorter.keys
	key := batch.Columns[keys.Positions[0]].Flatten()
	if keys.Directions[0].NullsFirst && slices.Contains(key.Nulls, true) {
		return batch
	}
	// With one key, a row that ties with the bound loses for having come later.
	op := types.LessOrEqual
	if len(keys.Positions) == 1 {
		op = types.Less
	}
	if keys.Directions[0].Descending {
		op = op.Flipped()
	}
	bound := vector.Vector{Type: key.Type}
	bound.Slice(top.bound, 0, batch.Rows)
	passed := top.comparer.Select(op, key, &bound, vector.AllRows(batch.Rows), vector.Sized(&top.passed, batch.Rows))
	return top.picker.Select(batch, passed)
}

// bestOf drops each row that is beaten by all of some run of keep consecutive rows in its own batch.
// In input that runs against the order, as when the latest rows are wanted, every
// batch passes the bound, and this leaves just the ends of them to be copied.
func (top *topN) bestOf(batch *vector.Batch) *vector.Batch {
	if batch.Rows < 4*top.keep {
		return batch
	}
	key := batch.Columns[top.sorter.keys.Positions[0]].Flatten()
	words := key.OrderedWords(&top.words)
	if words == nil || slices.Contains(key.Nulls, true) {
		return batch
	}
	invert, bound := -int64(vector.Bit(top.sorter.keys.Directions[0].Descending)), int64(math.MaxInt64)
	for end := len(words); end >= top.keep; end -= top.keep {
		worst := int64(math.MinInt64)
		for _, word := range words[end-top.keep : end] {
			worst = max(worst, word^invert)
		}
		bound = min(bound, worst)
	}
	best, n := vector.Sized(&top.best, len(words)), 0
	for row, word := range words {
		best[n] = int32(row)
		n += vector.Bit(word^invert <= bound)
	}
	return top.bestPicker.Select(batch, best[:n])
}

// trim keeps the leading rows, in the order and under the morsels that they came in.
func (top *topN) trim() error {
	s, chunks := top.sorter, top.list.Chunks
	held := s.Run.Account.Reserve()
	defer held.Release()
	rows, order, err := s.keys.SortLists(s.types, []*pipeline.RowList{top.list}, &held, s.Run.Serially)
	if err != nil {
		return err
	}
	order = order[:top.keep]
	if key := rows.Columns[s.keys.Positions[0]]; !key.IsNull(int(order[top.keep-1])) {
		top.bound = vector.New(key.Type)
		top.bound.SetConstant(key.Value(int(order[top.keep-1])), vector.BatchRows)
	}
	slices.Sort(order)
	end := int32(0)
	for _, chunk := range chunks {
		end += int32(chunk.Rows)
		kept, _ := slices.BinarySearch(order, end)
		if kept > 0 {
			top.list.Add(chunk.Position, top.picker.Pick(rows, order[:kept]))
		}
		order = order[kept:]
	}
	return nil
}
