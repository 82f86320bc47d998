// Package window computes window functions over sorted rows.
package window

import (
	"qserver/internal/eval"
	"qserver/internal/executor/memory"
	"qserver/internal/executor/spill"
	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/plan"
	"qserver/internal/vector"
)

// Window is the calls of one plan.Window, with the position of each of their inputs in a batch.
type Window struct {
	eval               *eval.Context
	partitionBy, peers []int
	order              []plan.SortKey
	calls              []call
	// slides says that every call has a reach, and reach is the widest.
	slides bool
	reach  reach
}

type call struct {
	plan.WindowCall
	args []int
	// filter is -1 where there is none.
	filter int
	reach  reach
}

// New prepares some calls of a node. place says where the batches will have an expression.
func New(n *plan.Window, calls []plan.WindowCall, place func(plan.Expr) int, context *eval.Context) *Window {
	places := func(exprs []plan.Expr) (positions []int) {
		for _, e := range exprs {
			positions = append(positions, place(e))
		}
		return positions
	}
	w := &Window{eval: context, partitionBy: places(n.PartitionBy), order: n.OrderBy, slides: true}
	w.reach.behind = 1 // So that a part which continues a partition has a row of it.
	for _, key := range n.OrderBy {
		w.peers = append(w.peers, place(key.Value))
	}
	for _, planned := range calls {
		prepared := call{WindowCall: planned, args: places(planned.Args), filter: -1}
		if planned.Filter != nil {
			prepared.filter = place(planned.Filter)
		}
		var hasReach bool
		prepared.reach, hasReach = reachOf(planned, len(n.OrderBy) > 0)
		w.calls, w.reach, w.slides = append(w.calls, prepared), w.reach.with(prepared.reach), w.slides && hasReach
	}
	return w
}

// Room is where one run keeps rows.
type Room struct {
	Memory *memory.Reservation
	// Rows is an empty list, for a long partition that must be read twice.
	Rows      *spill.List
	BatchRows int
}

// Partitions cuts a sorted stream at the ends of partitions, and computes the calls on each part.
type Partitions struct {
	*Window
	Room
	input func() (*vector.Batch, error)

	partitionRuns, peerRuns vector.Runs
	// pending is the input's last batch, until all of it is taken. The flags are those of the rows that are left.
	pending                          *vector.Batch
	startsPartition, startsPeerGroup []bool
	ended                            bool

	part part
	// unfinished says that the part ends inside a partition.
	unfinished bool
	// summaries has, for each call that needs one, what the part's first partition has before the part.
	// Where length is set, the input is one partition of so many rows, and the calls that read all of it have that.
	summaries []*summary
	length    int64
	// again reads a long partition for the second time, if one is under way.
	again *Partitions

	spare        *vector.Batch
	aggregations []aggregation
	results      []*vector.Vector
	shown        [2]vector.Picker
	head         vector.Picker
}

// part is some partitions, which are whole unless the calls have a reach.
type part struct {
	rows   *vector.Batch
	passed passed
	// settled is how many of the first rows have all the context that their results need.
	settled int
	// partitions and groups have the first row of each partition and peer group, and then the number of rows.
	partitions, groups []int32
	// frames has the frame of each row, for the call being computed.
	frames []frame
}

// Partitions returns the reader of one run.
func (w *Window) Partitions(input func() (*vector.Batch, error), room Room) *Partitions {
	p := &Partitions{
		Window: w, Room: room, input: input, summaries: make([]*summary, len(w.calls)),
		aggregations: make([]aggregation, len(w.calls)),
	}
	for _, call := range w.calls {
		p.results = append(p.results, vector.New(call.Output.Type()))
	}
	return p
}

// workingBytes is about what computing a call takes for each row, beyond the row itself.
const workingBytes = 64

// Next returns some rows with the result of each call, or nil at the end.
func (p *Partitions) Next() (*vector.Batch, []*vector.Vector, error) {
	if p.again != nil {
		if rows, results, err := p.again.Next(); rows != nil || err != nil {
			return rows, results, err
		}
		p.again = nil
	}
	start, err := p.beginPart()
	if err == nil {
		err = p.gather(start)
	}
	switch {
	case err != nil || len(p.part.partitions) == 0:
		return nil, nil, err
	case p.again != nil:
		return p.again.Next()
	}
	rows := p.part.rows
	p.part.settled = rows.Rows
	if p.unfinished {
		p.part.settled = p.settledRows()
	}
	p.part.partitions, p.part.groups = append(p.part.partitions, int32(rows.Rows)),
		append(p.part.groups, int32(rows.Rows))
	for i := range p.calls {
		p.results[i].Reset(rows.Rows)
		if err := p.compute(i, p.results[i]); err != nil {
			return nil, nil, err
		}
	}
	end := p.part.settled
	return p.shown[0].Slice(rows, start,
		end), p.shown[1].Slice(&vector.Batch{Columns: p.results}, start, end).Columns, nil
}

// beginPart lets go of the last part, and returns how many rows of the new one have been put out already.
func (p *Partitions) beginPart() (int, error) {
	if p.unfinished {
		p.unfinished = false
		return p.reach.behind, p.slide()
	}
	part := &p.part
	part.partitions, part.groups, part.passed = part.partitions[:0], part.groups[:0], passed{}
	if part.rows != nil {
		part.rows.Reset(0)
	}
	if p.length == 0 {
		clear(p.summaries)
	}
	return 0, nil
}

// gather reads up to the last end of a partition in the first batch that has one, or until the part can slide.
func (p *Partitions) gather(shown int) error {
	for !p.ended && !p.unfinished {
		if p.pending == nil {
			if err := p.read(); err != nil || p.ended {
				return err
			}
		}
		cut := len(p.startsPartition) - 1
		for cut >= 0 && !p.startsPartition[cut] {
			cut--
		}
		if cut > 0 || (cut == 0 && len(p.part.partitions) > 0) {
			return p.take(cut)
		}
		if err := p.take(len(p.startsPartition)); err != nil {
			return err
		}
		if p.needsSurvey() {
			return p.survey()
		}
		p.unfinished = p.canSlide(shown)
	}
	return nil
}

func (p *Partitions) read() error {
	batch, err := p.input()
	p.ended = batch == nil
	if p.ended || err != nil {
		return err
	}
	if p.part.rows == nil {
		p.part.rows = vector.NewBatch(batch.Types())
	}
	p.pending = batch
	p.startsPartition = p.partitionRuns.Starts(lists.Gather(batch.Columns, p.partitionBy), batch.Rows)
	p.startsPeerGroup = p.peerRuns.Starts(lists.Gather(batch.Columns, p.peers), batch.Rows)
	return nil
}

// take moves the first pending rows to the part.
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
	part.rows.Append(p.pass(rows))
	return p.Memory.Resize(part.rows.Size() + workingBytes*part.rows.Rows)
}

// pass returns the first pending rows, which are then no longer pending.
func (p *Partitions) pass(rows int) *vector.Batch {
	start := p.pending.Rows - len(p.startsPartition)
	passed := p.head.Slice(p.pending, start, start+rows)
	p.startsPartition, p.startsPeerGroup = p.startsPartition[rows:], p.startsPeerGroup[rows:]
	if len(p.startsPartition) == 0 {
		p.pending = nil
	}
	return passed
}

func (p *Partitions) compute(number int, out *vector.Vector) error {
	c, summary := p.calls[number], p.summaries[number]
	args := lists.Gather(p.part.rows.Columns, c.args)
	which := c.Function.Intrinsic
	switch {
	case c.reach.whole && summary != nil:
		return summary.repeat(out)
	case c.Function.Kind != function.Window, which.ReadsFrame():
	case which == function.Ntile:
		return p.ntile(args[0], out)
	case which == function.Lag, which == function.Lead:
		p.part.shift(c, args, out)
		return nil
	default:
		p.rank(rankings[which], out)
		return nil
	}
	if err := p.computeFrames(c.Frame); err != nil {
		return err
	}
	if c.Function.Kind == function.Window {
		return p.part.nthValue(c, args, summary, out)
	}
	return p.aggregate(number, args, out)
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
	// length counts the rows of the partition. In one that is computed in parts, it is known only after a survey.
	length int64
}

// eachGroup visits the peer groups in order.
func (p *Partitions) eachGroup(visit func(at *place)) {
	at := place{passed: p.part.passed}
	for i := range len(p.part.partitions) - 1 {
		at.partition = span{p.part.partitions[i], p.part.partitions[i+1]}
		at.length = max(p.length, int64(at.partition.length()))
		for at.groups.start = at.groups.end; p.part.groups[at.groups.end] < at.partition.end; {
			at.groups.end++
		}
		for at.group = at.groups.start; at.group < at.groups.end; at.group++ {
			at.peers = span{p.part.groups[at.group], p.part.groups[at.group+1]}
			visit(&at)
			at.passed.peers = 0
		}
		at.passed = passed{}
	}
}
