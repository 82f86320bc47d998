package bind

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
)

const moveToLateralHint = "You might be able to move the set-returning function into a LATERAL FROM item."

func isSetCall(e plan.Expr) bool {
	call, ok := e.(*plan.Call)
	return ok && call.Function.Kind == function.SetReturning
}

func returnsSet(e plan.Expr) bool { return plan.Contains(e, isSetCall) }

// refuseSets refuses set-returning calls in the arguments of a conditional expression.
func refuseSets(keyword string, args ...operand) error {
	for _, arg := range args {
		if returnsSet(arg.Expr) {
			return pgerr.New(pgerr.FeatureNotSupported, "set-returning functions are not allowed in %s", keyword).WithHint(moveToLateralHint).At(arg.at)
		}
	}
	return nil
}

func mustNotReturnSet(keyword string, at int32) error {
	return pgerr.New(pgerr.DatatypeMismatch, "argument of %s must not return a set", keyword).At(at)
}

// expandSets moves the set-returning calls in exprs, which it changes, to Expand
// nodes above input: one node for the innermost calls, which advance together, then the next.
func (b *Binder) expandSets(input plan.Node, exprs ...*plan.Expr) plan.Node {
	for slices.ContainsFunc(exprs, func(e *plan.Expr) bool { return returnsSet(*e) }) {
		expand := &plan.Expand{Input: input}
		for _, e := range exprs {
			*e = b.liftInnermostSets(*e, expand)
		}
		input = expand
	}
	return input
}

func (b *Binder) liftInnermostSets(e plan.Expr, expand *plan.Expand) plan.Expr {
	if slices.ContainsFunc(plan.Args(e), returnsSet) {
		return plan.MapArgs(e, func(arg plan.Expr) plan.Expr { return b.liftInnermostSets(arg, expand) })
	}
	if !isSetCall(e) {
		return e
	}
	for _, call := range expand.Calls {
		if plan.Equal(call.Value, e) {
			return call.Output[0]
		}
	}
	column := b.columns.New("", e.Type())
	expand.Calls = append(expand.Calls, plan.SetCall{Value: e, Output: []*plan.Column{column}})
	return column
}

// slotsOf returns the address of each expression, for expandSets.
func slotsOf(exprs []plan.Expr) []*plan.Expr {
	slots := make([]*plan.Expr, len(exprs))
	for i := range exprs {
		slots[i] = &exprs[i]
	}
	return slots
}
