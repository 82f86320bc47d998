package executor

import (
	"slices"

	"qserver/internal/executor/memory"
	"qserver/internal/executor/sorting"
	"qserver/internal/types"
	"qserver/internal/vector"
	"qserver/internal/vector/hashtable"
)

// dealing is how a sort takes rows whose leading keys have few values, as a device or a
// region has. Each worker deals the rows of a morsel into a pile for each value, while
// they are in its cache. The output is then the piles of one value after another, and only
// the rows of a few values are ever sorted together. Those that came in the order of the
// other keys, as readings come in the order of time, are not sorted at all.
//
// Dealing keeps the order of rows with equal keys. So where it turns
// out not to pay, or not to fit, the piles are as good as the input to the usual sort.
type dealing struct {
	leading, rest sortKeys
	types         []*types.Type
	// piled are the columns that piles hold: all but the keys that their value stands for.
	piled []int
}

func newDealing(columns []*types.Type, keys sortKeys, leading int) *dealing {
	d := &dealing{types: columns, leading: sortKeys{keys.positions[:leading], keys.directions[:leading]}}
	for i, position := range keys.positions {
		if !slices.Contains(d.leading.positions, position) {
			d.rest.positions, d.rest.directions = append(d.rest.positions, position), append(d.rest.directions, keys.directions[i])
		}
	}
	for position, t := range columns {
		if !t.EqualIsIdentical() || !slices.Contains(d.leading.positions, position) {
			d.piled = append(d.piled, position)
		}
	}
	return d
}

func (d *dealing) typesAt(positions []int) []*types.Type {
	columns := make([]*types.Type, len(positions))
	for i, position := range positions {
		columns[i] = d.types[position]
	}
	return columns
}

// whole returns piled rows with all of their columns, in the memory of out. keys has the leading keys of each.
func (d *dealing) whole(piled, keys, out *vector.Batch) *vector.Batch {
	out.Rows, out.Columns = piled.Rows, slices.Grow(out.Columns[:0], len(d.types))[:len(d.types)]
	for i, position := range d.leading.positions {
		out.Columns[position] = keys.Columns[i]
	}
	for i, position := range d.piled {
		out.Columns[position] = piled.Columns[i]
	}
	return out
}

// hand is consecutive rows of one morsel, rearranged into piles.
type hand struct {
	position int
	piles    []pile
}

// pile is some rows of a batch that have the same leading keys, which are numbered by group.
type pile struct {
	rows              *vector.Batch
	group, start, end int32
}

// appendGroups appends the pile's group once for each row.
func (p pile) appendGroups(groups []int32) []int32 {
	groups = slices.Grow(groups, int(p.end-p.start))
	for range p.end - p.start {
		groups = append(groups, p.group)
	}
	return groups
}

// dealer deals one worker's rows.
type dealer struct {
	*dealing
	batchRows   int
	keys, piled *columnChoice
	groups      *hashtable.Groups
	memory      memory.Reservation

	hands              []hand
	rows, piles, bytes int

	// staged has the rows that are yet to be dealt, and stagedGroups the group of each.
	staged       *vector.Batch
	stagedGroups []int32
	position     int
	// next is zero for each group, between deals.
	next, order []int32
	picker      vector.Picker
}

func (s *sorter) newDealer() *dealer {
	d := s.dealing
	return &dealer{
		dealing: d, batchRows: s.run.BatchRows, keys: choose(d.leading.positions), piled: choose(d.piled), memory: s.run.account.Reserve(),
		groups: hashtable.NewGroups(d.typesAt(d.leading.positions)), staged: vector.NewBatch(d.typesAt(d.piled)),
	}
}

// add takes a batch, and reports whether dealing should go on.
func (d *dealer) add(position int, batch *vector.Batch) bool {
	const handBatches, handBytes, rowsPerPile, sparePilesPerBatchRow, groupsPerBatchRow = 16, 8 << 20, 8, 2, 32
	// Reading piles copies them, thousands of rows at a time.
	const widestRow = 1 << 10
	if position != d.position || d.staged.Rows >= handBatches*d.batchRows || d.staged.Size() > handBytes {
		d.deal()
		if d.staged.Size() > handBytes {
			d.staged = vector.NewBatch(d.staged.Types())
		}
	}
	d.position, d.rows = position, d.rows+batch.Rows
	d.stagedGroups = append(d.stagedGroups, d.groups.Assign(d.keys.of(batch))...)
	d.staged.Append(d.piled.of(batch))
	return max(d.piles, d.groups.Len()) <= d.rows/rowsPerPile+sparePilesPerBatchRow*d.batchRows &&
		d.size()+d.staged.Size() <= 2*handBytes+widestRow*d.rows &&
		d.groups.Len() <= groupsPerBatchRow*d.batchRows && d.rows <= mostRows &&
		d.memory.Fits(d.size()+d.staged.Size()+sorting.BytesPerRow*d.rows)
}

func (d *dealer) size() int {
	const pileBytes = 2 * 24
	return d.bytes + d.groups.Size() + pileBytes*d.piles
}

// deal makes a hand of the staged rows.
func (d *dealer) deal() {
	if d.staged.Rows == 0 {
		return
	}
	d.next = append(d.next, make([]int32, d.groups.Len()-len(d.next))...)
	var piles []pile
	rows, next := vector.NewBatch(d.staged.Types()), d.next
	for _, group := range d.stagedGroups {
		if next[group]++; next[group] == 1 {
			piles = append(piles, pile{rows: rows, group: group})
		}
	}
	start := int32(0)
	for i := range piles {
		p := &piles[i]
		p.start, p.end = start, start+next[p.group]
		next[p.group], start = p.start, p.end
	}
	order := vector.Sized(&d.order, d.staged.Rows)
	for row, group := range d.stagedGroups {
		order[next[group]] = int32(row)
		next[group]++
	}
	for _, p := range piles {
		next[p.group] = 0
	}
	rows.Append(d.picker.Pick(d.staged, order))
	d.hands, d.piles, d.bytes = append(d.hands, hand{d.position, piles}), d.piles+len(piles), d.bytes+rows.Size()
	d.staged.Reset(0)
	d.stagedGroups = d.stagedGroups[:0]
}

// giveUp passes on all the rows, a batch at a time, and lets go of them.
func (d *dealer) giveUp(take func(position int, batch *vector.Batch) error) error {
	d.deal()
	defer d.memory.Release()
	var (
		groups       []int32
		whole        vector.Batch
		keys, sliced vector.Picker
	)
	for i, h := range d.hands {
		rows := h.piles[0].rows
		d.hands[i], d.bytes, groups = hand{}, d.bytes-rows.Size(), groups[:0]
		d.memory.Set(d.size())
		for _, p := range h.piles {
			groups = p.appendGroups(groups)
		}
		d.whole(rows, keys.Pick(d.groups.Keys(), groups), &whole)
		for start := 0; start < whole.Rows; start += d.batchRows {
			if err := take(h.position, sliced.Slice(&whole, start, min(start+d.batchRows, whole.Rows))); err != nil {
				return err
			}
		}
	}
	return nil
}
