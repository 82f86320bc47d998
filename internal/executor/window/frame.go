package window

import (
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/vector"
)

// frame is the rows that one row sees, in order. Only EXCLUDE makes more than the first span.
type frame [3]span

func (f frame) length() int64 { return int64(f[0].length() + f[1].length() + f[2].length()) }

// edge returns where one end of a row's frame falls, which may be outside the partition.
type edge func(at *place, row int32) int64

func (p *Partitions) computeFrames(spec plan.Frame) error {
	start, err := p.edgeOf(spec.Unit, spec.Start, false)
	if err != nil {
		return err
	}
	end, err := p.edgeOf(spec.Unit, spec.End, true)
	if err != nil {
		return err
	}
	p.part.frames = vector.Sized(&p.part.frames, p.part.rows.Rows)
	p.eachGroup(func(at *place) {
		var whole span
		for row := at.peers.start; row < at.peers.end; row++ {
			if row == at.peers.start || spec.Unit == plan.FrameRows {
				whole = span{at.partition.clamp(start(at, row)), at.partition.clamp(end(at, row))}
			}
			p.part.frames[row] = excluding(spec.Exclude, whole, at.peers, span{row, row + 1})
		}
	})
	return nil
}

func (s span) clamp(row int64) int32 { return int32(min(max(row, int64(s.start)), int64(s.end))) }

func (s span) intersect(other span) span {
	return span{max(s.start, other.start), min(s.end, other.end)}
}

func excluding(exclusion plan.FrameExclusion, whole, peers, current span) frame {
	hole, kept := peers, span{}
	switch exclusion {
	case plan.ExcludeNoOthers:
		return frame{whole}
	case plan.ExcludeCurrentRow:
		hole = current
	case plan.ExcludeTies:
		kept = whole.intersect(current)
	case plan.ExcludeGroup:
	}
	return frame{{whole.start, min(whole.end, hole.start)}, kept, {max(whole.start, hole.end), whole.end}}
}

// side returns the start of a span, or its end.
func (s span) side(isEnd bool) int64 {
	if isEnd {
		return int64(s.end)
	}
	return int64(s.start)
}

func (p *Partitions) edgeOf(unit plan.FrameUnit, bound plan.FrameBound, isEnd bool) (edge, error) {
	switch {
	case bound.Kind == plan.Unbounded:
		return func(at *place, _ int32) int64 { return at.partition.side(isEnd) }, nil
	case bound.Kind == plan.CurrentRow && unit == plan.FrameRows:
		return p.countedEdge(unit, 0, isEnd), nil
	case bound.Kind == plan.CurrentRow:
		return func(at *place, _ int32) int64 { return at.peers.side(isEnd) }, nil
	}
	name := map[bool]string{false: "starting", true: "ending"}[isEnd]
	offset, err := p.eval.Value(bound.Offset)
	switch {
	case err != nil:
		return nil, err
	case offset.Null:
		return nil, pgerr.New(pgerr.NullValueNotAllowed, "frame %s offset must not be null", name)
	case unit == plan.FrameRange:
		return p.rangeEdge(offset, bound.Kind == plan.Preceding, isEnd)
	case offset.Word < 0:
		return nil, pgerr.New(pgerr.InvalidPrecedingOrFollowingSize, "frame %s offset must not be negative", name)
	}
	steps := min(offset.Word, int64(p.part.rows.Rows))
	if bound.Kind == plan.Preceding {
		steps = -steps
	}
	return p.countedEdge(unit, steps, isEnd), nil
}

// countedEdge is so many rows or peer groups from the current one.
func (p *Partitions) countedEdge(unit plan.FrameUnit, steps int64, isEnd bool) edge {
	steps += int64(vector.Bit(isEnd))
	if unit == plan.FrameRows {
		return func(_ *place, row int32) int64 { return int64(row) + steps }
	}
	return func(at *place, _ int32) int64 { return int64(p.part.groups[at.groups.clamp(int64(at.group)+steps)]) }
}
