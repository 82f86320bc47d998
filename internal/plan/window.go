package plan

import "slices"

// Window sorts its input by PartitionBy and then OrderBy, and adds a column for each call.
type Window struct {
	Input       Node
	PartitionBy []Expr
	OrderBy     []SortKey
	Calls       []WindowCall
	// Presorted says that the input comes in that order already.
	Presorted bool
}

// SortKeys returns the order in which the window reads its rows.
func (n *Window) SortKeys() []SortKey {
	keys := make([]SortKey, len(n.PartitionBy), len(n.PartitionBy)+len(n.OrderBy))
	for i, key := range n.PartitionBy {
		keys[i].Value = key
	}
	return append(keys, n.OrderBy...)
}

func (n *Window) Columns() []*Column {
	columns := slices.Clone(n.Input.Columns())
	for _, call := range n.Calls {
		columns = append(columns, call.Output)
	}
	return columns
}

func (n *Window) Traits() Traits { return pure }

func (n *Window) properties() Properties {
	if n.Presorted {
		return PropertiesOf(n.Input)
	}
	// Its own order is not offered, since a window whose calls prove unread is dropped.
	return PropertiesOf(n.Input).sorted(nil)
}

func (n Window) rebuild(m mapper) Node {
	n.Input, n.PartitionBy, n.OrderBy = m.node(n.Input), m.exprs(n.PartitionBy), mapSlice(n.OrderBy, m.sortKey)
	n.Calls = mapSlice(n.Calls, func(call WindowCall) WindowCall {
		call.AggregateCall = m.call(call.AggregateCall)
		call.Frame.Start.Offset, call.Frame.End.Offset = m.expr(call.Frame.Start.Offset), m.expr(call.Frame.End.Offset)
		return call
	})
	return &n
}

// WindowCall is a call of a window function or an aggregate over a frame.
type WindowCall struct {
	AggregateCall
	Frame       Frame
	IgnoreNulls bool
}

// Frame is the rows of its partition that a call sees from one row.
type Frame struct {
	Unit       FrameUnit
	Start, End FrameBound
	Exclude    FrameExclusion
}

// FrameUnit is what a frame's offsets count.
type FrameUnit uint8

// The units of a frame.
const (
	FrameRange FrameUnit = iota
	FrameRows
	FrameGroups
)

// FrameBound is one end of a frame.
type FrameBound struct {
	Kind BoundKind
	// Offset is set for Preceding and Following, and reads no input column. It is
	// int8 for ROWS and GROUPS. For RANGE it is int8 where the sort key is an integer,
	// float8 where it is a float, numeric where it is numeric, and otherwise an
	// interval, with a date key cast to timestamp.
	Offset Expr
}

// BoundKind is where a frame starts or ends.
type BoundKind uint8

// The kinds of bound.
const (
	Unbounded BoundKind = iota
	CurrentRow
	Preceding
	Following
)

// FrameExclusion is a frame's EXCLUDE clause.
type FrameExclusion uint8

// The exclusions.
const (
	ExcludeNoOthers FrameExclusion = iota
	ExcludeCurrentRow
	ExcludeGroup
	ExcludeTies
)
