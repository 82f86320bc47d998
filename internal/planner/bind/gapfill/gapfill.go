// Package gapfill binds a GROUP BY that calls date_bin_gapfill. It finds the range of buckets from the call and from
// WHERE, and adds a group for each bucket that no row falls in.
package gapfill

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/overload"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// Binder binds the gap filling of one SELECT.
type Binder struct {
	overload.Resolver
	Select Select
	// Keys are those of GROUP BY, and Sets is the number of its grouping sets.
	Keys []coerce.Operand
	Sets int
	// Where may be nil.
	Where plan.Expr
}

// Select is what only the binder knows of the query.
type Select interface {
	// ReadsRow reports whether an expression reads a column of the query's own FROM clause.
	ReadsRow(plan.Expr) bool
	// SpellOutMergedKeys replaces the merged keys of USING joins by their definitions, as has been done in Keys.
	SpellOutMergedKeys(plan.Expr) plan.Expr
	NewSharedID() plan.SharedID
}

func IsTimestamp(t *types.Type) bool { return t.Is(types.Timestamp) || t.Is(types.TimestampTZ) }

// IsTime reports whether a type can be the time of a series: a timestamp, timestamptz or date.
func IsTime(t *types.Type) bool { return IsTimestamp(t) || t.Is(types.Date) }

const gapFillFunction = "date_bin_gapfill"

// Gaps is what the GROUP BY keys that call date_bin_gapfill ask for.
type Gaps struct {
	// Node has the range of buckets. Its Bucket is a key's column, unless there are derived keys.
	Node *plan.GapFill
	// series are the columns of the other keys.
	series []*plan.Column
	// derived has the column of each key that contains the call, with its value for Node's Bucket.
	// It is empty if the one such key is the call itself.
	derived []plan.Assignment
}

func isGapFillCall(e plan.Expr) bool {
	call, ok := e.(*plan.Call)
	return ok && call.Function.Intrinsic == function.GapFillBucket
}

// Find returns the gaps to fill, given the keys' columns after grouping. It returns nil if no key
// calls date_bin_gapfill.
func (b Binder) Find(keyColumns []*plan.Column) (*Gaps, error) {
	if !slices.ContainsFunc(b.Keys, func(key coerce.Operand) bool { return plan.Contains(key.Expr, isGapFillCall) }) {
		return nil, nil
	}
	gaps := &Gaps{}
	var call *plan.Call
	for i, key := range b.Keys {
		if !plan.Contains(key.Expr, isGapFillCall) {
			gaps.series = append(gaps.series, keyColumns[i])
			continue
		}
		key.Expr = b.withoutLetsAroundGapFill(key.Expr)
		var err error
		if call == nil {
			call = firstGapFillCall(key.Expr)
			if gaps.Node, err = b.bucketRange(call, key.At); err != nil {
				return nil, err
			}
		}
		value, err := b.valueForBucket(key, call, gaps.Node.Bucket)
		if err != nil {
			return nil, err
		}
		gaps.derived = append(gaps.derived, plan.Assignment{Column: keyColumns[i], Value: value})
	}
	if first := gaps.derived[0]; len(gaps.derived) == 1 && first.Value == plan.Expr(gaps.Node.Bucket) {
		gaps.Node.Bucket, gaps.derived = first.Column, nil
	}
	return gaps, nil
}

func firstGapFillCall(e plan.Expr) (call *plan.Call) {
	plan.Contains(e, func(e plan.Expr) bool {
		call, _ = e.(*plan.Call)
		return isGapFillCall(e)
	})
	return call
}

// withoutLetsAroundGapFill gives a call in the body of an inlined SQL function its real arguments.
func (b Binder) withoutLetsAroundGapFill(e plan.Expr) plan.Expr {
	let, ok := e.(*plan.Let)
	if !ok || plan.VolatilityOf(let.Value) == function.Volatile ||
		(let.Body != plan.Expr(let.Column) && !plan.Contains(let.Body, isGapFillCall)) {
		return plan.MapArgs(e, b.withoutLetsAroundGapFill)
	}
	return b.withoutLetsAroundGapFill(b.Inlined(let.Body,
		[]plan.Assignment{{Column: let.Column, Value: let.Value}}))
}

// valueForBucket rewrites a key so that it reads a bucket in place of the call, and nothing else of the row.
func (b Binder) valueForBucket(key coerce.Operand, call *plan.Call, bucket *plan.Column) (plan.Expr, error) {
	time := withoutTimeCast(call.Args[1])
	value := plan.Replace(key.Expr, func(e plan.Expr) plan.Expr {
		if plan.Equal(e, call) {
			return bucket
		}
		// A STRICT function tests its argument, which the bounds keep from being NULL.
		if test, ok := e.(*plan.IsNull); ok && plan.Equal(withoutTimeCast(test.Arg), time) {
			return plan.BoolConst(false)
		}
		return nil
	})
	switch {
	case plan.Contains(value, isGapFillCall):
		return nil, pgerr.Unsupported("more than one %s key in a query", gapFillFunction).At(key.At)
	case !b.isFixed(value):
		return nil, pgerr.New(pgerr.FeatureNotSupported,
			"a key that contains %s must depend on the bucket alone", gapFillFunction).
			WithHint("Group by the call and by the other columns, and combine them in the select list.").At(key.At)
	}
	return plan.CloneExpr(value, b.Columns), nil
}

// bucketRange returns a GapFill with the buckets of a call, and as yet no input or keys.
func (b Binder) bucketRange(call *plan.Call, at int32) (*plan.GapFill, error) {
	if b.Sets > 1 {
		return nil, pgerr.Unsupported("%s with grouping sets", gapFillFunction).At(at)
	}
	node, args := &plan.GapFill{Bucket: b.Columns.New("bucket", call.Type())}, call.Args
	for i, slot := range map[int]*plan.Expr{0: &node.Width, 2: &node.Origin} {
		if i >= len(args) {
			continue
		}
		if !b.isFixed(args[i]) {
			return nil, pgerr.New(pgerr.InvalidParameterValue,
				"the width and origin of %s must be the same for all rows", gapFillFunction).At(at)
		}
		*slot = plan.CloneExpr(args[i], b.Columns)
	}
	if err := b.addTimeBounds(node, withoutTimeCast(args[1])); err != nil {
		return nil, err
	}
	if len(node.Lower) == 0 || len(node.Upper) == 0 {
		return nil, pgerr.New(pgerr.InvalidParameterValue,
			"%s needs both a lower and an upper bound on its time column", gapFillFunction).
			WithHint("Compare the bare column with constants in WHERE, as in ts >= '2024-05-01' AND ts < '2024-05-02'.").
			At(at)
	}
	return node, nil
}

// isFixed reports whether e is the same for all rows of a level.
func (b Binder) isFixed(e plan.Expr) bool {
	return !b.Select.ReadsRow(e) && plan.VolatilityOf(e) != function.Volatile && !build.ReturnsSet(e)
}

// withoutTimeCast strips the widening cast that a call or comparison puts on a date or timestamp.
func withoutTimeCast(e plan.Expr) plan.Expr {
	call, ok := e.(*plan.Call)
	if ok && call.Function.Kind == function.Conversion && IsTimestamp(call.Type()) && IsTime(call.Args[0].Type()) &&
		!call.Args[0].Type().Is(types.TimestampTZ) && call.Type().Mod == types.NoMod {
		return call.Args[0]
	}
	return e
}

// addTimeBounds collects the terms of WHERE that compare the time column with a fixed value.
func (b Binder) addTimeBounds(node *plan.GapFill, time plan.Expr) error {
	for _, term := range plan.Conjuncts(b.Where) {
		compare, ok := term.(*plan.Compare)
		if !ok {
			continue
		}
		op, column, value := compare.Op, compare.Left, compare.Right
		if b.isFixed(column) {
			op, column, value = op.Flipped(), value, column
		}
		_, isBare := withoutTimeCast(column).(*plan.Column)
		if !isBare || !plan.Equal(b.Select.SpellOutMergedKeys(withoutTimeCast(column)), time) ||
			!b.isFixed(value) || op == types.NotEqual || !op.Strict() {
			continue
		}
		bound, err := b.timeBound(op, plan.CloneExpr(value, b.Columns), node.Bucket.Type())
		if err != nil {
			return err
		}
		if op != types.Less && op != types.LessOrEqual {
			node.Lower = append(node.Lower, bound)
		}
		if op != types.Greater && op != types.GreaterOrEqual {
			bound.Value = plan.CloneExpr(bound.Value, b.Columns)
			node.Upper = append(node.Upper, bound)
		}
	}
	return nil
}

func (b Binder) timeBound(op types.CompareOp, value plan.Expr, bucket *types.Type) (bound plan.TimeBound, err error) {
	bound.Inclusive = op.Holds(0)
	if value.Type().Is(types.Date) && !bound.Inclusive {
		// The nearest date that passes is a whole day away.
		step := map[types.CompareOp]string{types.Greater: "+", types.Less: "-"}[op]
		if value, err = b.Operator(step, tree.Nowhere, coerce.Unlocated(value),
			coerce.Unlocated(build.IntConst(1))); err != nil {
			return bound, err
		}
		bound.Inclusive = true
	}
	bound.Value, err = b.Coerce(coerce.Unlocated(value), bucket.Base(), function.Assignment)
	return bound, err
}
