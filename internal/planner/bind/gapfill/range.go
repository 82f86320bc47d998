package gapfill

import (
	"qserver/internal/function"
	"qserver/internal/function/axis"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/types"
)

// findRange makes the GapFill with the buckets of the call, and as yet no input or keys.
func (b Binder) findRange(gaps *Gaps) error {
	call, name := gaps.call, gaps.call.Function.Name
	if b.Sets > 1 {
		return pgerr.Unsupported("%s with grouping sets", name).At(gaps.at)
	}
	node := &plan.GapFill{Bucket: b.Columns.New("bucket", call.Type()), Function: call.Function}
	for i, arg := range call.Args {
		if i == 1 {
			arg = plan.NullConst(call.Type())
		} else if !b.isFixed(arg) {
			return pgerr.New(pgerr.InvalidParameterValue,
				"the arguments of %s other than the time must be the same for all rows", name).At(gaps.at)
		}
		node.Args = append(node.Args, b.clone(arg))
	}
	gaps.node = node
	if err := b.addBoundsOfWhere(gaps); err != nil {
		return err
	}
	hint := "Compare the bare column with constants in WHERE, as in ts >= '2024-05-01' AND ts < '2024-05-02'."
	if start, finish := ownRange(call); call.Function.Grid.Start > 0 {
		hint += " Or give the call a start and a finish."
		if start != nil {
			node.Lower = []plan.Expr{b.clone(start)}
		}
		if finish != nil {
			node.Upper = []plan.Expr{stepped(axis.Before, b.clone(finish))}
		}
	}
	if len(node.Lower) == 0 || len(node.Upper) == 0 {
		return pgerr.New(pgerr.InvalidParameterValue,
			"%s needs both a lower and an upper bound on its time column", name).WithHint("%s", hint).At(gaps.at)
	}
	return nil
}

// ownRange returns the start and the finish that a call has as arguments. Either may be nil.
func ownRange(call *plan.Call) (start, finish plan.Expr) {
	if i := call.Function.Grid.Start; i > 0 {
		return unlessNull(call.Args[i]), unlessNull(call.Args[i+1])
	}
	return nil, nil
}

// unlessNull returns nil for an argument that is left out.
func unlessNull(arg plan.Expr) plan.Expr {
	if literal, ok := arg.(*plan.Const); ok && literal.Value.Null {
		return nil
	}
	return arg
}

func (b Binder) clone(e plan.Expr) plan.Expr { return plan.CloneExpr(e, b.Columns) }

func stepped(step *function.Function, time plan.Expr) plan.Expr {
	return &plan.Call{Function: step, Args: []plan.Expr{time}, DataType: time.Type().Base()}
}

// withoutTimeCast strips the widening cast that a call or comparison puts on a date, timestamp or integer.
func withoutTimeCast(e plan.Expr) plan.Expr {
	call, ok := e.(*plan.Call)
	if !ok || call.Function.Kind != function.Conversion || call.Type().Mod != types.NoMod {
		return e
	}
	from, to := call.Args[0].Type(), call.Type()
	if (axis.IsTimestamp(to) && axis.IsTime(from) && !from.Is(types.TimestampTZ)) ||
		(from.IsInteger() && to.IsInteger() && from.Length <= to.Length) {
		return call.Args[0]
	}
	return e
}

// addBoundsOfWhere collects the terms of WHERE that compare the time column with a fixed value.
func (b Binder) addBoundsOfWhere(gaps *Gaps) error {
	node, time := gaps.node, withoutTimeCast(gaps.call.Args[1])
	for _, term := range plan.Conjuncts(b.Where) {
		op, value := b.boundOn(time, term)
		if value == nil {
			gaps.others = append(gaps.others, term)
			continue
		}
		gaps.bounding = append(gaps.bounding, term)
		for side, bounds := range []*[]plan.Expr{&node.Lower, &node.Upper} {
			if outward := 2*side - 1; op.Holds(outward) {
				continue
			}
			bound, err := b.nearestAllowed(b.clone(value), bounds == &node.Upper, op.Holds(0), node.Bucket.Type())
			if err != nil {
				return err
			}
			*bounds = append(*bounds, bound)
		}
	}
	return nil
}

// boundOn reads a term as "time op value". The value is nil for any other term.
func (b Binder) boundOn(time, term plan.Expr) (op types.CompareOp, value plan.Expr) {
	compare, ok := term.(*plan.Compare)
	if !ok {
		return 0, nil
	}
	op, column, value := compare.Op, compare.Left, compare.Right
	if b.isFixed(column) {
		op, column, value = op.Flipped(), value, column
	}
	_, isBare := withoutTimeCast(column).(*plan.Column)
	if !isBare || !plan.Equal(b.Select.SpellOutMergedKeys(withoutTimeCast(column)), time) ||
		!b.isFixed(value) || op == types.NotEqual || !op.Strict() {
		return 0, nil
	}
	return op, value
}

// nearestAllowed returns the time of type t that is at a bound, or just inside it.
func (b Binder) nearestAllowed(value plan.Expr, isUpper, isInclusive bool, t *types.Type) (plan.Expr, error) {
	// A step is taken in the value's own type, since the nearest date that passes is a whole day away.
	// But a cast to date rounds down, so the first date that passes follows the last time that does not.
	roundsDown := t.Is(types.Date) && !value.Type().Is(types.Date) && !isUpper
	switch {
	case roundsDown && isInclusive, isUpper && !isInclusive:
		value = stepped(axis.Before, value)
	case !roundsDown && !isInclusive:
		value = stepped(axis.After, value)
	}
	bound, err := b.Coerce(coerce.Unlocated(value), t.Base(), function.Assignment)
	if err == nil && roundsDown {
		bound = stepped(axis.After, bound)
	}
	return bound, err
}
