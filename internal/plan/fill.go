package plan

import (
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
	// Time is a date, timestamp or timestamptz input column, set for LINEAR or a Bound.
	Time *Column
	// Bound is an interval that reads no input column, or nil.
	Bound Expr
	// Groups are input columns. No value crosses from a row to the next where they differ.
	Groups []*Column
	Fills  []FilledColumn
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

// GapFill adds the missing buckets to grouped rows, which come sorted by Keys
// and then Bucket. New rows have NULL in every other column. With no Keys,
// it puts out the buckets even for empty input.
type GapFill struct {
	Input  Node
	Keys   []*Column
	Bucket *Column
	// Width and Origin are those of date_bin_gapfill. These and the bounds read no input column.
	Width, Origin Expr
	// Lower and Upper are the bounds that WHERE puts on the time, in Bucket's type. The tightest count.
	Lower, Upper []TimeBound
}

// TimeBound is one limit on the time of a GapFill.
type TimeBound struct {
	Value     Expr
	Inclusive bool
}
