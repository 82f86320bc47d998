package build

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/plan"
)

func IsSetCall(e plan.Expr) bool {
	call, ok := e.(*plan.Call)
	return ok && call.Function.Kind == function.SetReturning
}

// ReturnsSet reports whether e holds a call of a set-returning function.
func ReturnsSet(e plan.Expr) bool { return plan.Contains(e, IsSetCall) }

// ExpandSets moves the set-returning calls in exprs, which it changes, to Expand
// nodes above input: one node for the innermost calls, which advance together, then the next.
func (b Builder) ExpandSets(input plan.Node, exprs ...*plan.Expr) plan.Node {
	for slices.ContainsFunc(exprs, func(e *plan.Expr) bool { return ReturnsSet(*e) }) {
		expand := &plan.Expand{Input: input}
		for _, e := range exprs {
			*e = b.liftInnermostSets(*e, expand)
		}
		input = expand
	}
	return input
}

func (b Builder) liftInnermostSets(e plan.Expr, expand *plan.Expand) plan.Expr {
	if slices.ContainsFunc(plan.Args(e), ReturnsSet) {
		return plan.MapArgs(e, func(arg plan.Expr) plan.Expr { return b.liftInnermostSets(arg, expand) })
	}
	if !IsSetCall(e) {
		return e
	}
	for _, call := range expand.Calls {
		if plan.Equal(call.Value, e) {
			return call.Output[0]
		}
	}
	column := b.Columns.New("", e.Type())
	expand.Calls = append(expand.Calls, plan.SetCall{Value: e, Output: []*plan.Column{column}})
	return column
}

// SlotsOf returns the address of each expression, for ExpandSets.
func SlotsOf(exprs []plan.Expr) []*plan.Expr {
	slots := make([]*plan.Expr, len(exprs))
	for i := range exprs {
		slots[i] = &exprs[i]
	}
	return slots
}
