// Package gapfill binds a GROUP BY that calls date_bin_gapfill or time_bucket_gapfill. It finds the range of buckets
// from the call and from WHERE, and adds a group for each bucket that no row falls in. It also binds what only such a
// query can have: locf, nocb and interpolate, and the sources of a SEEDED fill.
package gapfill

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/overload"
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

// Gaps is what the GROUP BY keys that call a gap-filling function ask for.
type Gaps struct {
	// node has the range of buckets. Its Bucket is a key's column, unless there are derived keys.
	node *plan.GapFill
	call *plan.Call
	at   int32
	// series has the other keys.
	series []plan.Assignment
	// derived has the column of each key that contains the call, with its value for node's Bucket.
	// It is empty if the one such key is the call itself.
	derived []plan.Assignment
	// bounding are the terms of WHERE that bound the time, and others are the rest.
	bounding, others []plan.Expr
	// seeded is set by Seed.
	seeded *seeded
}

func isGapFillCall(e plan.Expr) bool {
	call, ok := e.(*plan.Call)
	return ok && call.Function.Grid != nil
}

// Find returns the gaps to fill, given the keys' columns after grouping. It returns nil if no key
// asks for any.
func (b Binder) Find(keyColumns []*plan.Column) (*Gaps, error) {
	if !slices.ContainsFunc(b.Keys, func(key coerce.Operand) bool { return plan.Contains(key.Expr, isGapFillCall) }) {
		return nil, nil
	}
	gaps := &Gaps{}
	for i, key := range b.Keys {
		if !plan.Contains(key.Expr, isGapFillCall) {
			gaps.series = append(gaps.series, plan.Assignment{Column: keyColumns[i], Value: key.Expr})
			continue
		}
		key.Expr = b.withoutLetsAroundGapFill(key.Expr)
		if gaps.call == nil {
			gaps.call, gaps.at = firstGapFillCall(key.Expr), key.At
			if err := b.findRange(gaps); err != nil {
				return nil, err
			}
		}
		value, err := b.valueForBucket(key, gaps.call, gaps.node.Bucket)
		if err != nil {
			return nil, err
		}
		gaps.derived = append(gaps.derived, plan.Assignment{Column: keyColumns[i], Value: value})
	}
	if first := gaps.derived[0]; len(gaps.derived) == 1 && first.Value == plan.Expr(gaps.node.Bucket) {
		gaps.node.Bucket, gaps.derived = first.Column, nil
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
		return nil, pgerr.Unsupported("more than one %s key in a query", call.Function.Name).At(key.At)
	case !b.isFixed(value):
		return nil, pgerr.New(pgerr.FeatureNotSupported,
			"a key that contains %s must depend on the bucket alone", call.Function.Name).
			WithHint("Group by the call and by the other columns, and combine them in the select list.").At(key.At)
	}
	return plan.CloneExpr(value, b.Columns), nil
}

// isFixed reports whether e is the same for all rows of a level.
func (b Binder) isFixed(e plan.Expr) bool {
	return !b.Select.ReadsRow(e) && plan.VolatilityOf(e) != function.Volatile && !build.ReturnsSet(e)
}
