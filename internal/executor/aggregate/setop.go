package aggregate

import (
	"cmp"

	"qserver/internal/eval"
	"qserver/internal/executor/memory"
	"qserver/internal/executor/pipeline"
	"qserver/internal/executor/spill"
	"qserver/internal/plan"
	"qserver/internal/vector"
	"qserver/internal/vector/hashtable"
)

// tally is one run of a SetOp. It counts the right rows, and streams the left ones
// past the counts. Rows that overflow its table are then taken a partition at a time.
type tally struct {
	run    *pipeline.Run
	node   *plan.SetOp
	groups *hashtable.Groups
	counts []int64
	memory *memory.Reservation
	left   pipeline.Reader

	file *spill.File
	// level is how many times the rows in hand have been partitioned.
	level int
	// overflow is nil until the table is full. spilledRight has what it took of the right rows.
	overflow     *overflow
	spilledRight *spill.Partitions
	pending      []setPart
	blocks       pipeline.BlockReader

	kept   []int32
	picker vector.Picker
}

// setPart is a partition of both sides.
type setPart struct {
	level       int
	left, right []*spill.Block
}

// NewSetOp returns the source of an INTERSECT or EXCEPT, whose inputs have the types of its output.
func NewSetOp(scope *pipeline.Scope, n *plan.SetOp, left, right pipeline.Source) pipeline.Source {
	right = scope.InOrder(right)
	return scope.Serial(left, func(s *pipeline.Stream) (pipeline.ReaderFunc, error) {
		t := &tally{
			run: scope.Run, node: n, groups: hashtable.NewGroups(eval.TypesOf(n.Output)), memory: &s.Memory,
			left: s.Input, file: s.NewFile(scope.Run),
		}
		err := scope.Drain(right, func(_ *pipeline.Worker, _ int, batch *vector.Batch) error {
			return t.countRight(batch)
		})
		if err != nil {
			return nil, err
		}
		return t.Next, t.endRight()
	})
}

// assign returns the rows of a batch that are not spilled, with their groups.
func (t *tally) assign(batch *vector.Batch) (rows, groups []int32, _ error) {
	if t.overflow != nil {
		return t.overflow.divert(batch, batch)
	}
	groups = t.groups.Assign(batch)
	t.counts = append(t.counts, make([]int64, t.groups.Len()-len(t.counts))...)
	if !t.memory.Fits(t.groups.Size()+8*cap(t.counts)) || len(t.counts) > pipeline.MostRows/2 {
		t.overflow = newOverflow(t.run, t.groups, t.file, t.level)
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
		t.overflow = newOverflow(t.run, t.groups, t.file, t.level)
	}
	return err
}

func (t *tally) Next() (*vector.Batch, error) {
	batch, err := t.left.Next()
	for batch == nil && err == nil {
		if err := t.endLeft(); err != nil || len(t.pending) == 0 {
			return nil, err
		}
		if err = t.startPart(); err == nil {
			batch, err = t.left.Next()
		}
	}
	if err = cmp.Or(err, t.run.Check()); err != nil {
		return nil, err
	}
	rows, groups, err := t.assign(batch)
	t.kept = t.kept[:0]
	for i, group := range groups {
		if survives(t.node, &t.counts[group]) {
			t.kept = append(t.kept, rows[i])
		}
	}
	return pipeline.OrError(t.picker.Select(batch, t.kept), err)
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
	t.pending, t.counts, t.level, t.blocks.Blocks = t.pending[:len(t.pending)-1], nil, part.level, part.right
	if err := t.run.Each(pipeline.FirstWorker, &t.blocks, t.countRight); err != nil {
		return err
	}
	t.left, t.blocks.Blocks = &t.blocks, part.left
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
