package window

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/vector"
)

// reach is how many rows before and after its own a row's results depend on.
//
// Where all calls have one, a long partition is not held whole. It is computed in
// parts that overlap by the reach, and each puts out the rows that it has the context for.
type reach struct{ behind, ahead int }

// farthestReach is the most that is worth sliding for.
const farthestReach = 1 << 20

// reachOf reports false if some call may need the whole of its partition.
func reachOf(calls []call) (all reach, bounded bool) {
	all.behind = 1 // So that a part which continues a partition has a row of it.
	for _, c := range calls {
		offsets, ok := offsetsOf(c)
		if !ok {
			return all, false
		}
		for _, offset := range offsets {
			all = reach{max(all.behind, -offset), max(all.ahead, offset)}
		}
	}
	return all, true
}

// offsetsOf returns where the farthest rows that a call reads are, from the current one.
func offsetsOf(c call) ([]int, bool) {
	switch name := c.Function.Name; {
	case c.Function.Kind != function.Window, readsFrame(name):
		start, startOK := boundOffset(c.Frame.Start)
		end, endOK := boundOffset(c.Frame.End)
		return []int{start, end}, startOK && endOK && c.Frame.Unit == plan.FrameRows
	case name == "lag", name == "lead":
		offset, ok := 1, true
		if len(c.Args) > 1 {
			offset, ok = constantOffset(c.Args[1])
		}
		if name == "lag" {
			offset = -offset
		}
		return []int{offset}, ok && !c.IgnoreNulls
	default:
		return nil, slices.Contains([]string{"row_number", "rank", "dense_rank"}, name)
	}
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

// canSlide reports whether the part, which ends inside its one partition, is long enough to be computed.
func (p *Partitions) canSlide() bool {
	const rowsPerOverlap = 4
	return p.slides && p.part.rows.Rows >= rowsPerOverlap*(p.reach.behind+p.reach.ahead)
}

// slide drops all of the part but the rows that the next needs.
func (p *Partitions) slide() {
	part := &p.part
	first := int32(part.rows.Rows - p.reach.behind - p.reach.ahead)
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
}
