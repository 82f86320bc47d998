package rules

import (
	"slices"

	"qserver/internal/plan"
)

// factorDisjunctions pulls the terms that all arms of an OR have out of it:
//
//	(a.k = b.k AND p) OR (a.k = b.k AND q)   =>   a.k = b.k AND (p OR q)
//
// They can then be pushed down or hashed on. A term that can fail is pulled out
// only from the very front, where every row met it already.
func factorDisjunctions(c *Context, root plan.Node) plan.Node {
	return bottomUp(root, func(n plan.Node) plan.Node { return mapConditions(n, c.factor) })
}

func (c *Context) factor(e plan.Expr) plan.Expr {
	if !is[*plan.And](e) && !is[*plan.Or](e) {
		return e
	}
	e = plan.MapArgs(e, c.factor)
	or, ok := e.(*plan.Or)
	if !ok || c.isVolatile(or) {
		return e
	}
	var common []plan.Expr
	for i, candidate := range plan.Conjuncts(or.Terms[0]) {
		lacksIt := func(arm plan.Expr) bool { return !containsTerm(plan.Conjuncts(arm), candidate) }
		if !slices.ContainsFunc(or.Terms[1:], lacksIt) && (i == 0 || !canFail(candidate)) {
			common = append(common, candidate)
		}
	}
	if len(common) == 0 {
		return e
	}
	arms := make([]plan.Expr, len(or.Terms))
	for i, arm := range or.Terms {
		rest := keep(plan.Conjuncts(arm), func(term plan.Expr) bool { return !containsTerm(common, term) })
		if len(rest) == 0 {
			return plan.AllOf(common...)
		}
		arms[i] = plan.AllOf(rest...)
	}
	return plan.AllOf(append(common, plan.AnyOf(arms...))...)
}

// containsTerm looks for a term, which if it is a comparison may be written either way round.
func containsTerm(terms []plan.Expr, wanted plan.Expr) bool {
	return slices.ContainsFunc(terms, func(term plan.Expr) bool {
		a, aCompares := term.(*plan.Compare)
		b, bCompares := wanted.(*plan.Compare)
		if aCompares && bCompares && a.Op == b.Op.Flipped() &&
			plan.Equal(a.Left, b.Right) && plan.Equal(a.Right, b.Left) {
			return true
		}
		return plan.Equal(term, wanted)
	})
}
