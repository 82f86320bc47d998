package executor

import (
	"math"
	"slices"

	"qserver/internal/types"
	"qserver/internal/vector"
)

// leaders holds one worker's rows that may be among the first keep in order.
// Whenever it has twice that many it drops the rest, and from then on it turns
// away the rows whose first key is past that of the last one kept.
type leaders struct {
	sorter *sorter
	keep   int
	// dealer takes the rows in place of list, until it is nil.
	dealer *dealer
	list   *rowList
	// runs have the rows that did not fit, of which there were so many.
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

func (l *leaders) add(position int, batch *vector.Batch) error {
	switch {
	case l.dealer == nil:
		return l.hold(position, batch)
	case l.dealer.add(position, batch):
		return nil
	}
	return l.stopDealing()
}

func (l *leaders) stopDealing() error {
	dealer := l.dealer
	if l.dealer = nil; dealer == nil {
		return nil
	}
	return dealer.giveUp(l.hold)
}

func (l *leaders) hold(position int, batch *vector.Batch) error {
	if batch = l.contenders(batch); batch.Rows == 0 {
		return nil
	}
	l.list.add(position, l.bestOf(batch))
	isWorthTrimming := l.list.rows >= l.sorter.run.BatchRows/2 || l.list.bytes >= 4*vector.BatchBytes
	if l.list.rows >= 2*l.keep && isWorthTrimming {
		if err := l.trim(); err != nil {
			return err
		}
	}
	if l.list.fits() {
		return nil
	}
	return l.spill()
}

func (l *leaders) contenders(batch *vector.Batch) *vector.Batch {
	if l.bound == nil {
		return batch
	}
	keys := l.sorter.keys
	key := batch.Columns[keys.positions[0]].Flatten()
	if keys.directions[0].NullsFirst && slices.Contains(key.Nulls, true) {
		return batch
	}
	// With one key, a row that ties with the bound loses for having come later.
	op := types.LessOrEqual
	if len(keys.positions) == 1 {
		op = types.Less
	}
	if keys.directions[0].Descending {
		op = op.Flipped()
	}
	bound := vector.Vector{Type: key.Type}
	bound.Slice(l.bound, 0, batch.Rows)
	return l.picker.Select(batch, l.comparer.Select(op, key, &bound, vector.AllRows(batch.Rows), vector.Sized(&l.passed, batch.Rows)))
}

// bestOf drops the rows that keep neighbouring rows of their own batch all beat.
// In input that runs against the order, as when the latest rows are wanted, every
// batch passes the bound, and this leaves just the ends of them to be copied.
func (l *leaders) bestOf(batch *vector.Batch) *vector.Batch {
	if batch.Rows < 4*l.keep {
		return batch
	}
	key := batch.Columns[l.sorter.keys.positions[0]].Flatten()
	words := key.OrderedWords(&l.words)
	if words == nil || slices.Contains(key.Nulls, true) {
		return batch
	}
	invert, bound := -int64(vector.Bit(l.sorter.keys.directions[0].Descending)), int64(math.MaxInt64)
	for end := len(words); end >= l.keep; end -= l.keep {
		worst := int64(math.MinInt64)
		for _, word := range words[end-l.keep : end] {
			worst = max(worst, word^invert)
		}
		bound = min(bound, worst)
	}
	best, n := vector.Sized(&l.best, len(words)), 0
	for row, word := range words {
		best[n] = int32(row)
		n += vector.Bit(word^invert <= bound)
	}
	return l.bestPicker.Select(batch, best[:n])
}

// trim keeps the leading rows, in the order and under the morsels that they came in.
func (l *leaders) trim() error {
	s, chunks := l.sorter, l.list.chunks
	held := s.run.account.Reserve()
	defer held.Release()
	rows, order, err := s.keys.sortLists(s.types, []*rowList{l.list}, &held, s.run.serially)
	if err != nil {
		return err
	}
	order = order[:l.keep]
	if key := rows.Columns[s.keys.positions[0]]; !key.IsNull(int(order[l.keep-1])) {
		l.bound = vector.New(key.Type)
		l.bound.SetConstant(key.Value(int(order[l.keep-1])), vector.BatchRows)
	}
	slices.Sort(order)
	end := int32(0)
	for _, chunk := range chunks {
		end += int32(chunk.Rows)
		kept, _ := slices.BinarySearch(order, end)
		if kept > 0 {
			l.list.add(chunk.position, l.picker.Pick(rows, order[:kept]))
		}
		order = order[kept:]
	}
	return nil
}
