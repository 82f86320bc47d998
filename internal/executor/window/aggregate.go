package window

import (
	"cmp"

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

	// rows and targets are the updates that have been queued.
	rows, targets []int32
	picker        vector.Picker

	// The rest is memory that serves one part after another.
	states            function.Accumulator
	results           *vector.Vector
	frameOf, from, to []int32
}

// aggregate picks the way that is cheapest for the frames. An aggregate that
// shows the order of its input cannot merge states, so it has only the first.
func (p *Partitions) aggregate(number int, args []*vector.Vector, out *vector.Vector) error {
	c, rows, before := p.calls[number], p.part.rows, p.summaries[number]
	a := &p.aggregations[number]
	if a.states == nil {
		a.Partitions, a.call, a.states, a.results = p, c, p.newStates(c, 0), vector.New(out.Type)
	}
	a.args = &vector.Batch{Columns: args, Rows: rows.Rows}
	a.skipped = c.skips(rows, &a.skipped)
	widest := a.args.WidthBound()
	if before != nil {
		widest += before.states.Size()
	}
	a.mergeStep = 16*vector.BatchBytes/(widest+1) + 1
	frames, frameOf := distinctFrames(p.part.frames, vector.Sized(&a.frameOf, rows.Rows))
	total := int64(0)
	for _, f := range frames {
		total += f.length()
	}
	states := a.states
	states.Reset()
	states.Grow(len(frames))
	var err error
	switch {
	case before != nil:
		if err = states.Merge(before.states, []int32{0}, []int32{0}); err == nil {
			err = a.running(states, frames)
		}
	case c.Function.IsOrderSensitive || total <= directRowsPerRow*int64(rows.Rows):
		err = a.direct(states, frames)
	case c.Frame.Start.Kind == plan.Unbounded && c.Frame.Exclude == plan.ExcludeNoOthers:
		err = a.running(states, frames)
	default:
		err = a.fromTree(states, frames)
	}
	if err != nil {
		return err
	}
	a.results.Reset(len(frames))
	if err := states.Result(0, a.results); err != nil {
		return err
	}
	out.Pick(a.results, frameOf)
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
	bytes := states.Size()
	if a.results.Type.Rep == types.RepBytes {
		bytes *= 2 // The results are copies.
	}
	if states != a.states {
		bytes += a.states.Size()
	}
	return cmp.Or(a.Memory.Resize(a.part.rows.Size()+workingBytes*a.args.Rows+bytes), a.eval.Function.Ctx.Err())
}

// direct adds each frame's rows to its state.
func (a *aggregation) direct(states function.Accumulator, frames []frame) error {
	for i, f := range frames {
		for _, s := range f {
			if err := a.add(states, i, s); err != nil {
				return err
			}
		}
	}
	return a.flush(states)
}

// running adds to each state only the rows that its frame has beyond the one before, and then that one's state.
func (a *aggregation) running(states function.Accumulator, frames []frame) error {
	from, to := a.from[:0], a.to[:0]
	for i, f := range frames {
		added := f[0]
		if i > 0 && frames[i-1][0].start == added.start && frames[i-1][0].end <= added.end {
			added.start, from, to = frames[i-1][0].end, append(from, int32(i-1)), append(to, int32(i))
		}
		if err := a.add(states, i, added); err != nil {
			return err
		}
	}
	if err := a.flush(states); err != nil {
		return err
	}
	a.from, a.to = from, to
	return a.merge(states, states, from, to)
}

// fromTree builds a segment tree of states, in which node i merges nodes 2i and 2i+1, and
// the rows are the last half. A frame then takes a logarithmic number of merges.
func (a *aggregation) fromTree(states function.Accumulator, frames []frame) error {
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
	for first := 0; first < len(frames); first += vector.BatchRows {
		from, to = from[:0], to[:0]
		for i := first; i < min(first+vector.BatchRows, len(frames)); i++ {
			for _, s := range frames[i] {
				from = appendCover(from, s.start+leaves, s.end+leaves)
			}
			for len(to) < len(from) {
				to = append(to, int32(i))
			}
		}
		if err := a.merge(states, tree, from, to); err != nil {
			return err
		}
	}
	return nil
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
