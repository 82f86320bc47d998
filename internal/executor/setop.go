package executor

import (
	"cmp"

	"qserver/internal/eval"
	"qserver/internal/executor/memory"
	"qserver/internal/executor/spill"
	"qserver/internal/plan"
	"qserver/internal/vector"
	"qserver/internal/vector/hashtable"
)

// tally is one run of a SetOp. It counts the right rows, and streams the left ones
// past the counts. Rows that overflow its table are then taken a partition at a time.
type tally struct {
	run    *run
	node   *plan.SetOp
	groups *hashtable.Groups
	counts []int64
	memory *memory.Reservation
	left   reader

	file *spill.File
	// level is how many times the rows in hand have been partitioned.
	level int
	// overflow is nil until the table is full. spilledRight has what it took of the right rows.
	overflow     *overflow
	spilledRight *spill.Partitions
	pending      []setPart
	blocks       blockReader

	kept   []int32
	picker vector.Picker
}

// setPart is a partition of both sides.
type setPart struct {
	level       int
	left, right []*spill.Block
}

func (b *builder) setOp(n *plan.SetOp) source {
	right := b.inOrder(b.arm(n.Right, n.Output))
	return b.serial(b.arm(n.Left, n.Output), func(s *stream) (readerFunc, error) {
		t := &tally{run: b.run, node: n, groups: hashtable.NewGroups(eval.TypesOf(n.Output)), memory: &s.memory, left: s.input, file: s.newFile(b.run)}
		if err := b.drain(right, func(_ *worker, _ int, batch *vector.Batch) error { return t.countRight(batch) }); err != nil {
			return nil, err
		}
		return t.next, t.endRight()
	})
}

// assign returns the rows of a batch that are not spilled, with their groups.
func (t *tally) assign(batch *vector.Batch) (rows, groups []int32, _ error) {
	if t.overflow != nil {
		return t.overflow.divert(batch, batch)
	}
	groups = t.groups.Assign(batch)
	t.counts = append(t.counts, make([]int64, t.groups.Len()-len(t.counts))...)
	if !t.memory.Fits(t.groups.Size()+8*cap(t.counts)) || len(t.counts) > mostRows/2 {
		t.overflow = t.run.newOverflow(t.groups, t.file, t.level)
	}
	return vector.AllRows(batch.Rows), groups, nil
}

func (t *tally) countRight(batch *vector.Batch) error {
	_, groups, err := t.assign(batch)
	for _, group := range groups {
		t.counts[group]++
	}
	return err
}

func (t *tally) endRight() (err error) {
	if t.spilledRight = nil; t.overflow != nil {
		t.spilledRight, err = finishOverflows(t.overflow)
		t.overflow = t.run.newOverflow(t.groups, t.file, t.level)
	}
	return err
}

func (t *tally) next() (*vector.Batch, error) {
	batch, err := t.left.next()
	for batch == nil && err == nil {
		if err := t.endLeft(); err != nil || len(t.pending) == 0 {
			return nil, err
		}
		if err = t.startPart(); err == nil {
			batch, err = t.left.next()
		}
	}
	if err = cmp.Or(err, t.run.check()); err != nil {
		return nil, err
	}
	rows, groups, err := t.assign(batch)
	t.kept = t.kept[:0]
	for i, group := range groups {
		if survives(t.node, &t.counts[group]) {
			t.kept = append(t.kept, rows[i])
		}
	}
	return orError(t.picker.Select(batch, t.kept), err)
}

// endLeft makes the partitions that have left rows pending.
func (t *tally) endLeft() error {
	if t.overflow == nil {
		return nil
	}
	left, err := finishOverflows(t.overflow)
	if t.overflow = nil; err != nil {
		return err
	}
	right := cmp.Or(t.spilledRight, new(spill.Partitions))
	for part, rows := range left {
		if len(rows) > 0 {
			t.pending = append(t.pending, setPart{level: t.level + 1, left: rows, right: right[part]})
		}
	}
	return nil
}

// startPart counts the right rows of the last pending partition.
func (t *tally) startPart() error {
	part := t.pending[len(t.pending)-1]
	t.groups.Reset()
	t.pending, t.counts, t.level, t.blocks.blocks = t.pending[:len(t.pending)-1], nil, part.level, part.right
	if err := t.run.each(firstWorker, &t.blocks, t.countRight); err != nil {
		return err
	}
	t.left, t.blocks.blocks = &t.blocks, part.left
	return t.endRight()
}

// survives reports whether a left row is put out, given how many right rows are left to pair it with.
func survives(n *plan.SetOp, partners *int64) bool {
	paired := *partners > 0
	switch {
	case n.All:
		*partners--
	case n.Except:
		*partners = 1
	default:
		*partners = 0
	}
	return paired != n.Except
}
