package bind

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
)

const gapFillFunction = "date_bin_gapfill"

func isGapFillKey(key operand) bool {
	call, ok := key.Expr.(*plan.Call)
	return ok && call.Function.Intrinsic == function.GapFillBucket
}

// gapFill returns the node, without its input, that a GROUP BY key asks for, or nil.
func (b *Binder) gapFill(k *block, keyColumns []*plan.Column) (*plan.GapFill, error) {
	keys := k.grouping.keys
	index := slices.IndexFunc(keys, isGapFillKey)
	if index < 0 {
		return nil, nil
	}
	if second := slices.IndexFunc(keys[index+1:], isGapFillKey); second >= 0 {
		return nil, pgerr.Unsupported("more than one %s key in a query", gapFillFunction).At(keys[index+1+second].at)
	}
	args, at := plan.Args(keys[index].Expr), keys[index].at
	if len(k.grouping.sets) > 1 {
		return nil, pgerr.Unsupported("%s with grouping sets", gapFillFunction).At(at)
	}
	node := &plan.GapFill{Bucket: keyColumns[index], Keys: slices.Delete(slices.Clone(keyColumns), index, index+1)}
	for i, slot := range map[int]*plan.Expr{0: &node.Width, 2: &node.Origin} {
		if i >= len(args) {
			continue
		}
		if !b.isFixed(args[i], k.scope) {
			return nil, pgerr.New(pgerr.InvalidParameterValue, "the width and origin of %s must be the same for all rows", gapFillFunction).At(at)
		}
		*slot = plan.CloneExpr(args[i], &b.columns)
	}
	if err := b.addTimeBounds(node, k, withoutTimeCast(args[1])); err != nil {
		return nil, err
	}
	if len(node.Lower) == 0 || len(node.Upper) == 0 {
		return nil, pgerr.New(pgerr.InvalidParameterValue, "%s needs both a lower and an upper bound on its time column", gapFillFunction).
			WithHint("Compare the bare column with constants in WHERE, as in ts >= '2024-05-01' AND ts < '2024-05-02'.").At(at)
	}
	return node, nil
}

// isFixed reports whether e is the same for all rows of a level.
func (b *Binder) isFixed(e plan.Expr, s *scope) bool {
	return !b.readsLevel(e, s) && plan.VolatilityOf(e) != function.Volatile && !returnsSet(e)
}

// withoutTimeCast strips the widening cast that a call or comparison puts on a date or timestamp.
func withoutTimeCast(e plan.Expr) plan.Expr {
	call, ok := e.(*plan.Call)
	if ok && call.Function.Kind == function.Conversion && isTimestamp(call.Type()) && isFillTime(call.Args[0].Type()) &&
		!call.Args[0].Type().Is(types.TimestampTZ) && call.Type().Mod == types.NoMod {
		return call.Args[0]
	}
	return e
}

// addTimeBounds collects the terms of WHERE that compare the time column with a fixed value.
func (b *Binder) addTimeBounds(node *plan.GapFill, k *block, time plan.Expr) error {
	for _, term := range plan.Conjuncts(k.where) {
		compare, ok := term.(*plan.Compare)
		if !ok {
			continue
		}
		op, column, value := compare.Op, compare.Left, compare.Right
		if b.isFixed(column, k.scope) {
			op, column, value = op.Flipped(), value, column
		}
		_, isBare := withoutTimeCast(column).(*plan.Column)
		if !isBare || !plan.Equal(b.spellOutMergedKeys(withoutTimeCast(column), k.scope), time) ||
			!b.isFixed(value, k.scope) || op == types.NotEqual || !op.Strict() {
			continue
		}
		bound, err := b.timeBound(op, plan.CloneExpr(value, &b.columns), node.Bucket.Type())
		if err != nil {
			return err
		}
		if op != types.Less && op != types.LessOrEqual {
			node.Lower = append(node.Lower, bound)
		}
		if op != types.Greater && op != types.GreaterOrEqual {
			bound.Value = plan.CloneExpr(bound.Value, &b.columns)
			node.Upper = append(node.Upper, bound)
		}
	}
	return nil
}

func (b *Binder) timeBound(op types.CompareOp, value plan.Expr, bucket *types.Type) (bound plan.TimeBound, err error) {
	bound.Inclusive = op.Holds(0)
	if value.Type().Is(types.Date) && !bound.Inclusive {
		// The nearest date that passes is a whole day away.
		step := map[types.CompareOp]string{types.Greater: "+", types.Less: "-"}[op]
		if value, err = b.operator(step, nowhere, operand{value, nowhere}, operand{intConst(1), nowhere}); err != nil {
			return bound, err
		}
		bound.Inclusive = true
	}
	bound.Value, err = b.coerce(operand{value, nowhere}, bucket.Base(), function.Assignment)
	return bound, err
}
