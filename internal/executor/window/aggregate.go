package window

import (
	"cmp"
	"slices"

	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// directRowsPerRow is the mean frame length up to which adding each frame's rows one by one is the fastest way.
const directRowsPerRow = 8

// aggregation computes one aggregate for each row's frame.
type aggregation struct {
	*Partitions
	call call
	args *vector.Batch
	// skipped flags the rows that FILTER or strictness leaves out.
	skipped []bool
	// mergeStep is how many states may be merged before their size is looked at.
	mergeStep int
	// treeBytes is the size of a segment tree, once it is built.
	treeBytes int

	// rows and targets are the updates that have been queued.
	rows, targets []int32
	picker        vector.Picker

	// The rest is memory that serves one part after another.
	// states serves a batch of frames at a time, whose answers go through latest to results.
	// carried has the state of the last frame of the batch before, for a running aggregate.
	states, carried   function.Accumulator
	results, latest   *vector.Vector
	frameOf, from, to []int32
}

// aggregate picks the way that is cheapest for the frames. An aggregate that
// shows the order of its input cannot merge states, so it has only the first.
func (p *Partitions) aggregate(number int, args []*vector.Vector, out *vector.Vector) error {
	c, rows, before := p.calls[number], p.part.rows, p.summaries[number]
	a := &p.aggregations[number]
	if a.states == nil {
		a.Partitions, a.call, a.states, a.results = p, c, p.newStates(c, 0), vector.New(out.Type)
		a.carried, a.latest = p.newStates(c, 0), vector.New(out.Type)
	}
	a.args = &vector.Batch{Columns: args, Rows: rows.Rows}
	a.skipped = c.skips(rows, &a.skipped)
	widest := a.args.WidthBound()
	if before != nil {
		widest += before.states.Size()
	}
	// A sketch may be far larger than any row.
	const mostMerged = 256
	a.mergeStep = min(16*vector.BatchBytes/(widest+1)+1, mostMerged)
	frames, frameOf := distinctFrames(p.part.frames, vector.Sized(&a.frameOf, rows.Rows))
	total := int64(0)
	for _, f := range frames {
		total += f.length()
	}
	a.results.Reset(0)
	var err error
	switch {
	case before != nil:
		err = a.running(before.states, frames)
	case c.Function.IsOrderSensitive || total <= directRowsPerRow*int64(rows.Rows):
		err = a.inBatches(frames, a.direct)
	case c.Frame.Start.Kind == plan.Unbounded && c.Frame.Exclude == plan.ExcludeNoOthers:
		err = a.running(nil, frames)
	default:
		err = a.fromTree(frames)
	}
	if err == nil {
		out.Pick(a.results, frameOf)
	}
	return err
}

// inBatches appends the result for each frame. compute fills the states of a batch of them, which start empty.
func (a *aggregation) inBatches(frames []frame, compute func([]frame) error) error {
	for batch := range slices.Chunk(frames, vector.BatchRows) {
		a.states.Reset()
		a.states.Grow(len(batch))
		if err := compute(batch); err != nil {
			return err
		}
		a.latest.Reset(len(batch))
		if err := a.states.Result(0, a.latest); err != nil {
			return err
		}
		a.results.Append(a.latest)
	}
	return nil
}

// skips flags the rows that an aggregate's FILTER or strictness leaves out.
func (c call) skips(rows *vector.Batch, buffer *[]bool) []bool {
	skipped := vector.Sized(buffer, rows.Rows)
	clear(skipped)
	if c.filter >= 0 {
		for row := range skipped {
			skipped[row] = !rows.Columns[c.filter].Value(row).Bool()
		}
	}
	for _, position := range c.args {
		for row, null := range rows.Columns[position].Flatten().Nulls {
			skipped[row] = skipped[row] || (null && !c.Function.SeesNulls)
		}
	}
	return skipped
}

// distinctFrames drops each frame that repeats the one before it, and says in frameOf which is each row's.
func distinctFrames(all []frame, frameOf []int32) ([]frame, []int32) {
	frames := all[:0]
	for row, f := range all {
		if row == 0 || f != frames[len(frames)-1] {
			frames = append(frames, f)
		}
		frameOf[row] = int32(len(frames) - 1)
	}
	return frames, frameOf
}

func (w *Window) newStates(c call, count int) function.Accumulator {
	states := c.Function.NewAccumulator(w.eval.CallOf(c.Args, c.Output.Type()))
	states.Grow(count)
	return states
}

// add queues the rows of a span for one state.
func (a *aggregation) add(states function.Accumulator, target int, s span) error {
	for row := s.start; row < s.end; row++ {
		if a.skipped[row] {
			continue
		}
		a.rows, a.targets = append(a.rows, row), append(a.targets, int32(target))
		if len(a.rows) == vector.BatchRows {
			if err := a.flush(states); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a *aggregation) flush(states function.Accumulator) error {
	rows, targets := a.rows, a.targets
	a.rows, a.targets = rows[:0], targets[:0]
	if len(rows) == 0 {
		return nil
	}
	var cutter vector.Cutter
	for piece := cutter.First(a.picker.Pick(a.args, rows)); piece != nil; piece = cutter.Next() {
		if err := states.Update(targets[:piece.Rows], piece.Flatten().Columns, piece.Rows); err != nil {
			return err
		}
		if err := a.account(states); err != nil {
			return err
		}
		targets = targets[piece.Rows:]
	}
	return nil
}

// merge is Accumulator.Merge in steps. A state may copy a string of any row, so each step is accounted for.
func (a *aggregation) merge(states, other function.Accumulator, from, to []int32) error {
	for len(from) > 0 {
		step := min(len(from), a.mergeStep)
		if err := cmp.Or(states.Merge(other, from[:step], to[:step]), a.account(states)); err != nil {
			return err
		}
		from, to = from[step:], to[step:]
	}
	return nil
}

// account reserves the part with some states, and sees whether the statement was cancelled.
func (a *aggregation) account(states function.Accumulator) error {
	bytes := a.states.Size()
	if a.results.Type.Rep == types.RepBytes {
		bytes = 2*bytes + a.results.Size() // The results are copies.
	}
	if states != a.states {
		bytes += states.Size()
	}
	bytes += a.treeBytes
	return cmp.Or(a.Memory.Resize(a.part.rows.Size()+workingBytes*a.args.Rows+bytes), a.eval.Function.Ctx.Err())
}

// direct adds each frame's rows to its state.
func (a *aggregation) direct(frames []frame) error {
	for i, f := range frames {
		for _, s := range f {
			if err := a.add(a.states, i, s); err != nil {
				return err
			}
		}
	}
	return a.flush(a.states)
}

// running adds to each state only the rows that its frame has beyond the one before, and then that one's state.
// before, unless nil, has the state of the rows that precede the first frame's.
func (a *aggregation) running(before function.Accumulator, frames []frame) error {
	last, first := span{start: -1}, []int32{0}
	return a.inBatches(frames, func(frames []frame) error {
		if before != nil && last.start < 0 {
			if err := a.merge(a.states, before, first, first); err != nil {
				return err
			}
		}
		from, to, carriedTo := a.from[:0], a.to[:0], first[:0]
		for i, f := range frames {
			added := f[0]
			if last.start == added.start && last.end <= added.end {
				if added.start = last.end; i == 0 {
					carriedTo = first
				} else {
					from, to = append(from, int32(i-1)), append(to, int32(i))
				}
			}
			last = f[0]
			if err := a.add(a.states, i, added); err != nil {
				return err
			}
		}
		a.from, a.to = from, to
		if err := a.flush(a.states); err != nil {
			return err
		}
		if err := a.merge(a.states, a.carried, carriedTo, carriedTo); err != nil {
			return err
		}
		if err := a.merge(a.states, a.states, from, to); err != nil {
			return err
		}
		a.carried.Reset()
		a.carried.Grow(1)
		return a.carried.Merge(a.states, []int32{int32(len(frames) - 1)}, first)
	})
}

// fromTree builds a segment tree of states, in which node i merges nodes 2i and 2i+1, and
// the rows are the last half. A frame then takes a logarithmic number of merges.
func (a *aggregation) fromTree(frames []frame) error {
	leaves := int32(a.args.Rows)
	tree := a.newStates(a.call, 2*int(leaves))
	for row := range leaves {
		if err := a.add(tree, int(leaves+row), span{row, row + 1}); err != nil {
			return err
		}
	}
	if err := a.flush(tree); err != nil {
		return err
	}
	var from, to []int32
	for node := leaves - 1; node > 0; node-- {
		from, to = append(from, 2*node, 2*node+1), append(to, node, node)
	}
	if err := a.merge(tree, tree, from, to); err != nil {
		return err
	}
	a.treeBytes = tree.Size()
	defer func() { a.treeBytes = 0 }()
	return a.inBatches(frames, func(frames []frame) error {
		from, to = from[:0], to[:0]
		for i, f := range frames {
			for _, s := range f {
				from = appendCover(from, s.start+leaves, s.end+leaves)
			}
			for len(to) < len(from) {
				to = append(to, int32(i))
			}
		}
		return a.merge(a.states, tree, from, to)
	})
}

// appendCover appends the fewest nodes that cover those from low up to high, from left to right.
func appendCover(nodes []int32, low, high int32) []int32 {
	if low >= high {
		return nodes
	}
	if low%2 == 1 {
		nodes = append(nodes, low)
	}
	nodes = appendCover(nodes, (low+1)/2, high/2)
	if high%2 == 1 {
		nodes = append(nodes, high-1)
	}
	return nodes
}
