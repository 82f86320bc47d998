package window

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/vector"
)

// reach is what a row's results depend on.
//
// Where all calls have one, a long partition is not held whole. It is computed in
// parts that overlap by the reach, and each puts out the rows that it has the context for.
type reach struct {
	// behind and ahead count rows before and after the row's own.
	behind, ahead int
	// peers takes in the row's later peers, and prefix a summary of all earlier rows.
	peers, prefix bool
	// length takes in the number of rows in the partition, and whole a summary of them. Both need a survey.
	length, whole bool
}

// farthestReach is the most that is worth sliding for.
const farthestReach = 1 << 20

func (r reach) with(other reach) reach {
	return reach{
		behind: max(r.behind, other.behind), ahead: max(r.ahead, other.ahead),
		peers: r.peers || other.peers, prefix: r.prefix ||
			other.prefix, length: r.length || other.length, whole: r.whole || other.whole,
	}
}

func reachTo(offset int) reach { return reach{behind: max(-offset, 0), ahead: max(offset, 0)} }

// reachOf reports false if a call may need any row of its partition.
func reachOf(c plan.WindowCall, isOrdered bool) (reach, bool) {
	switch which := c.Function.Intrinsic; {
	case c.Function.Kind != function.Window, which.ReadsFrame():
		return reachOfFrame(c, isOrdered)
	case which == function.Lag, which == function.Lead:
		offset, ok := 1, true
		if len(c.Args) > 1 {
			offset, ok = constantOffset(c.Args[1])
		}
		if which == function.Lag {
			offset = -offset
		}
		return reachTo(offset), ok && !c.IgnoreNulls
	case which == function.Ntile:
		_, isConstant := c.Args[0].(*plan.Const)
		_, isParam := c.Args[0].(*plan.Param)
		return reach{length: true}, isConstant || isParam
	case which == function.PercentRank, which == function.CumeDist:
		return reach{length: true, peers: which == function.CumeDist}, true
	default:
		return reach{}, which == function.RowNumber || which == function.Rank || which == function.DenseRank
	}
}

func reachOfFrame(c plan.WindowCall, isOrdered bool) (reach, bool) {
	f := c.Frame
	start, startOK := boundOffset(f.Start)
	end, endOK := boundOffset(f.End)
	endsWithPeers := f.Unit != plan.FrameRows && f.End.Kind == plan.CurrentRow
	switch {
	case f.Start.Kind != plan.Unbounded:
		return reachTo(start).with(reachTo(end)), startOK && endOK && f.Unit == plan.FrameRows
	case f.Exclude != plan.ExcludeNoOthers, c.Function.IsOrderSensitive, c.Function.Intrinsic == function.NthValue:
		return reach{}, false
	case f.End.Kind == plan.Unbounded, endsWithPeers && !isOrdered:
		return reach{whole: true}, true
	case endsWithPeers:
		return reach{prefix: true, peers: true}, true
	}
	return reachTo(end).with(reach{prefix: true}), endOK && f.Unit == plan.FrameRows
}

func boundOffset(bound plan.FrameBound) (int, bool) {
	if bound.Kind == plan.Unbounded || bound.Kind == plan.CurrentRow {
		return 0, bound.Kind == plan.CurrentRow
	}
	offset, ok := constantOffset(bound.Offset)
	if bound.Kind == plan.Preceding {
		offset = -offset
	}
	return offset, ok
}

func constantOffset(e plan.Expr) (int, bool) {
	constant, ok := e.(*plan.Const)
	if !ok || constant.Value.Null || constant.Value.Word < -farthestReach || constant.Value.Word > farthestReach {
		return 0, false
	}
	return int(constant.Value.Word), true
}

// passed counts what a partition has before the first row of a part.
type passed struct {
	rows, groups int64
	// peers is how many of the rows are peers of that one.
	peers int64
}

// settledRows returns how many rows of a part that ends inside its one partition have their context.
func (p *Partitions) settledRows() int {
	settled := p.part.rows.Rows - p.reach.ahead
	if p.reach.peers {
		return min(settled, int(p.part.groups[len(p.part.groups)-1]))
	}
	return settled
}

// canSlide reports whether such a part is long enough to be computed. Its first rows were shown already.
func (p *Partitions) canSlide(shown int) bool {
	const rowsPerOverlap = 4
	if !p.slides || p.awaitsSurvey() {
		return false
	}
	settled := p.settledRows()
	return settled > max(shown, p.reach.behind) && settled >= (rowsPerOverlap-1)*(p.reach.behind+p.reach.ahead)
}

// slide drops all of the part but the rows that the next needs.
func (p *Partitions) slide() error {
	part := &p.part
	first := int32(part.settled - p.reach.behind)
	if err := p.summarize(p.head.Slice(part.rows, 0, int(first)), func(r reach) bool { return r.prefix }); err != nil {
		return err
	}
	next, _ := slices.BinarySearch(part.groups, first+1)
	if next > 1 {
		part.passed.peers = 0
	}
	part.passed.rows += int64(first)
	part.passed.groups += int64(next - 1)
	part.passed.peers += int64(first - part.groups[next-1])

	groups := part.groups[:1]
	for _, row := range part.groups[next : len(part.groups)-1] {
		groups = append(groups, row-first)
	}
	if p.spare == nil {
		p.spare = vector.NewBatch(part.rows.Types())
	}
	p.spare.Reset(0)
	p.spare.Append(p.head.Slice(part.rows, int(first), part.rows.Rows))
	part.rows, p.spare, part.partitions, part.groups = p.spare, part.rows, part.partitions[:1], groups
	return nil
}
