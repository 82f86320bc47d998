package plan

import (
	"slices"

	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// FillMethod says where a Fill takes its values from. METHOD CONSTANT is a
// projection, but is a Fill too, so that EXPLAIN shows it and no filter crosses it.
type FillMethod uint8

// The methods of FILL.
const (
	FillPrevious FillMethod = iota
	FillNext
	FillLinear
	FillConstant
)

// Fill reads its input in order, and adds a copy of some columns with NULLs
// replaced. The binder has put any sorting that it needs beneath it. Nothing
// that drops or reorders rows may move beneath it, but a filter on Groups alone.
type Fill struct {
	Input  Node
	Method FillMethod
	// Time is an input column of times, set for LINEAR or a Bound. Without a Bound it may have numbers.
	Time *Column
	// Bound is an interval that reads no input column, or nil.
	Bound Expr
	// Groups are input columns. No value crosses from a row to the next where they differ.
	Groups []*Column
	Fills  []FilledColumn
}

func (n *Fill) Columns() []*Column {
	columns := slices.Clone(n.Input.Columns())
	for _, filled := range n.Fills {
		columns = append(columns, filled.Output)
	}
	return columns
}

func (n *Fill) Traits() Traits { return inOrderOf(n.Input) }

func (n *Fill) properties() Properties { return PropertiesOf(n.Input) }

func (n Fill) rebuild(m mapper) Node {
	n.Input, n.Time, n.Bound, n.Groups = m.node(n.Input), m.read(n.Time), m.expr(n.Bound), mapSlice(n.Groups, m.read)
	n.Fills = mapSlice(n.Fills, func(filled FilledColumn) FilledColumn {
		return FilledColumn{
			Output: m.define(filled.Output), Input: m.read(filled.Input), Constant: m.expr(filled.Constant),
		}
	})
	return &n
}

// CheckTimeBound refuses a value that a Fill's Bound may not have.
func CheckTimeBound(bound types.Value) error {
	if bound.Null || bound.AsInterval().Sign() < 0 {
		return pgerr.New(pgerr.InvalidParameterValue, "TIME_BOUND must not be negative or NULL")
	}
	return nil
}

// FilledColumn is the filled copy of an input column. The copies are independent of each other.
type FilledColumn struct {
	Output, Input *Column
	// Constant is the value for FillConstant.
	Constant Expr
}
