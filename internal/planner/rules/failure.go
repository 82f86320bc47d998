package rules

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// canFail reports whether there may be a row on which e gives an error. A query
// can rely on a guard to keep such rows away, as x <> 0 does for 1 / x, so no
// rule lets such an expression see rows that PostgreSQL would not show it.
func canFail(e plan.Expr) bool {
	return plan.Contains(e, func(e plan.Expr) bool {
		switch e := e.(type) {
		case *plan.Call:
			return e.Safety() == function.MayFail
		case *plan.Subquery:
			return e.Kind == plan.ArraySubquery ||
				(e.Kind == plan.ScalarSubquery && !hasAtMostOneRow(e.Query)) || treeCanFail(e.Query)
		}
		return false
	})
}

// neverHashed wraps a term in IS TRUE, so that no join takes it for a key, which is computed for all rows.
func neverHashed(term plan.Expr) plan.Expr {
	return &plan.Compare{Op: types.NotDistinct, Left: term, Right: plan.BoolConst(true)}
}

// nodeCanFail reports whether n itself, apart from its inputs, may give an error.
func nodeCanFail(n plan.Node) bool {
	if join, ok := n.(*plan.Join); ok && join.Kind == plan.SingleJoin {
		return true
	}
	return slices.ContainsFunc(plan.Exprs(n), canFail)
}

func treeCanFail(n plan.Node) bool {
	return nodeCanFail(n) || slices.ContainsFunc(plan.Inputs(n), treeCanFail)
}
