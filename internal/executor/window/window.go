// Package window computes window functions over sorted rows.
package window

import (
	"slices"

	"qserver/internal/eval"
	"qserver/internal/executor/memory"
	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/vector"
)

// Window is the calls of one plan.Window, with the position of each of their inputs in a batch.
type Window struct {
	eval               *eval.Context
	partitionBy, peers []int
	order              []plan.SortKey
	calls              []call
	// slides says that the calls have a reach.
	slides bool
	reach  reach
}

type call struct {
	plan.WindowCall
	args []int
	// filter is -1 where there is none.
	filter int
}

// New prepares some calls of a node. place says where the batches will have an expression.
func New(n *plan.Window, calls []plan.WindowCall, place func(plan.Expr) int, context *eval.Context) *Window {
	places := func(exprs []plan.Expr) (positions []int) {
		for _, e := range exprs {
			positions = append(positions, place(e))
		}
		return positions
	}
	w := &Window{eval: context, partitionBy: places(n.PartitionBy), order: n.OrderBy}
	for _, key := range n.OrderBy {
		w.peers = append(w.peers, place(key.Value))
	}
	for _, planned := range calls {
		prepared := call{WindowCall: planned, args: places(planned.Args), filter: -1}
		if planned.Filter != nil {
			prepared.filter = place(planned.Filter)
		}
		w.calls = append(w.calls, prepared)
	}
	w.reach, w.slides = reachOf(w.calls)
	return w
}

// Partitions cuts a sorted stream at the ends of partitions, and computes the calls on each part.
type Partitions struct {
	*Window
	input  func() (*vector.Batch, error)
	memory *memory.Reservation

	partitionRuns, peerRuns vector.Runs
	// pending is the rest of the input's last batch, with its flags.
	pending                          *vector.Batch
	startsPartition, startsPeerGroup []bool
	ended                            bool

	part part
	// unfinished says that the part ends inside a partition.
	unfinished   bool
	spare        *vector.Batch
	results      []*vector.Vector
	shown        [2]vector.Picker
	head, picker vector.Picker
}

// part is some partitions, which are whole unless the calls have a reach.
type part struct {
	rows   *vector.Batch
	passed passed
	// partitions and groups have the first row of each partition and peer group, and then the number of rows.
	partitions, groups []int32
	// frames has the frame of each row, for the call being computed.
	frames []frame
}

// Partitions returns the reader of one run.
func (w *Window) Partitions(input func() (*vector.Batch, error), reservation *memory.Reservation) *Partitions {
	p := &Partitions{Window: w, input: input, memory: reservation}
	for _, call := range w.calls {
		p.results = append(p.results, vector.New(call.Output.Type()))
	}
	return p
}

// workingBytes is about what computing a call takes for each row, beyond the row itself.
const workingBytes = 64

// Next returns some rows with the result of each call, or nil at the end.
func (p *Partitions) Next() (*vector.Batch, []*vector.Vector, error) {
	start := p.beginPart()
	if err := p.gather(); err != nil || len(p.part.partitions) == 0 {
		return nil, nil, err
	}
	rows := p.part.rows
	p.part.partitions, p.part.groups = append(p.part.partitions, int32(rows.Rows)), append(p.part.groups, int32(rows.Rows))
	for i, call := range p.calls {
		p.results[i].Reset(rows.Rows)
		if err := p.compute(call, p.results[i]); err != nil {
			return nil, nil, err
		}
	}
	end := rows.Rows
	if p.unfinished {
		end -= p.reach.ahead
	}
	return p.shown[0].Slice(rows, start, end), p.shown[1].Slice(&vector.Batch{Columns: p.results}, start, end).Columns, nil
}

// beginPart lets go of the last part, and returns how many rows of the new one have been put out already.
func (p *Partitions) beginPart() int {
	if p.unfinished {
		p.slide()
		p.unfinished = false
		return p.reach.behind
	}
	part := &p.part
	part.partitions, part.groups, part.passed = part.partitions[:0], part.groups[:0], passed{}
	if part.rows != nil {
		part.rows.Reset(0)
	}
	return 0
}

// gather reads up to the last end of a partition in the first batch that has one, or until the part can slide.
func (p *Partitions) gather() error {
	part := &p.part
	for !p.ended && !p.unfinished {
		if p.pending == nil {
			if err := p.read(); err != nil || p.ended {
				return err
			}
		}
		cut := p.pending.Rows - 1
		for cut >= 0 && !p.startsPartition[cut] {
			cut--
		}
		if cut > 0 || (cut == 0 && len(part.partitions) > 0) {
			return p.take(cut)
		}
		if err := p.take(p.pending.Rows); err != nil {
			return err
		}
		p.unfinished = p.canSlide()
	}
	return nil
}

func (p *Partitions) read() error {
	batch, err := p.input()
	if p.ended = batch == nil; p.ended || err != nil {
		return err
	}
	if p.part.rows == nil {
		p.part.rows = vector.NewBatch(batch.Types())
	}
	p.pending = batch
	p.startsPartition = p.partitionRuns.Starts(columnsAt(batch, p.partitionBy), batch.Rows)
	p.startsPeerGroup = p.peerRuns.Starts(columnsAt(batch, p.peers), batch.Rows)
	return nil
}

// take moves the first pending rows to the part. It is called at most once a batch with fewer than all.
func (p *Partitions) take(rows int) error {
	part := &p.part
	for i := range rows {
		row := int32(part.rows.Rows + i)
		if p.startsPartition[i] {
			part.partitions = append(part.partitions, row)
		}
		if p.startsPartition[i] || p.startsPeerGroup[i] {
			part.groups = append(part.groups, row)
		}
	}
	part.rows.Append(p.head.Slice(p.pending, 0, rows))
	switch p.startsPartition, p.startsPeerGroup = p.startsPartition[rows:], p.startsPeerGroup[rows:]; {
	case rows == p.pending.Rows:
		p.pending = nil
	case rows > 0:
		p.pending = p.picker.Slice(p.pending, rows, p.pending.Rows)
	}
	return p.memory.Resize(part.rows.Size() + workingBytes*part.rows.Rows)
}

func columnsAt(batch *vector.Batch, positions []int) []*vector.Vector {
	columns := make([]*vector.Vector, len(positions))
	for i, position := range positions {
		columns[i] = batch.Columns[position]
	}
	return columns
}

// readsFrame reports whether a function that is no aggregate looks at its frame.
func readsFrame(name string) bool {
	return slices.Contains([]string{"first_value", "last_value", "nth_value"}, name)
}

func (p *Partitions) compute(c call, out *vector.Vector) error {
	args := columnsAt(p.part.rows, c.args)
	name := c.Function.Name
	switch {
	case c.Function.Kind != function.Window, readsFrame(name):
	case name == "ntile":
		return p.part.ntile(args[0], out)
	case name == "lag", name == "lead":
		p.part.shift(c, args, out)
		return nil
	default:
		p.part.rank(rankings[name], out)
		return nil
	}
	if err := p.computeFrames(c.Frame); err != nil {
		return err
	}
	if c.Function.Kind == function.Window {
		return p.part.nthValue(c, args, out)
	}
	return p.aggregate(c, args, out)
}

// span is the rows from start up to end. It is empty if end is not past start.
type span struct{ start, end int32 }

func (s span) length() int32 { return max(s.end-s.start, 0) }

// place is where a peer group stands.
type place struct {
	partition, peers span
	// groups is the partition as a range of part.groups, and group the index of this one.
	groups span
	group  int32
	// passed is what the partition has before the part.
	passed passed
}

// eachGroup visits the peer groups in order.
func (p *part) eachGroup(visit func(at *place)) {
	at := place{passed: p.passed}
	for i := range len(p.partitions) - 1 {
		at.partition = span{p.partitions[i], p.partitions[i+1]}
		for at.groups.start = at.groups.end; p.groups[at.groups.end] < at.partition.end; {
			at.groups.end++
		}
		for at.group = at.groups.start; at.group < at.groups.end; at.group++ {
			at.peers = span{p.groups[at.group], p.groups[at.group+1]}
			visit(&at)
			at.passed.peers = 0
		}
		at.passed = passed{}
	}
}
