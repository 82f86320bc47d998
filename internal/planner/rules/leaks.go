package rules

import (
	"qserver/internal/function"
	"qserver/internal/plan"
)

// safetyNeeded returns the least that a call must have to see the rows beneath a barrier.
func safetyNeeded(n *plan.Barrier) function.Safety {
	if n.Declared {
		return function.Leakproof
	}
	return function.Total
}

// leaks reports whether computing e may tell of a row other than by its result: it gives a column to a call
// that is less safe than needed, or to a subquery that can fail. A call that reads no column, as in
// ts > now() - $1, has nothing to tell.
func leaks(e plan.Expr, needed function.Safety) bool {
	return plan.Contains(e, func(e plan.Expr) bool {
		switch e := e.(type) {
		case *plan.Call:
			return e.Safety() < needed && len(plan.FreeColumns(e)) > 0
		case *plan.Subquery:
			return (needed == function.Leakproof || canFail(e)) && len(plan.FreeColumns(e)) > 0
		}
		return false
	})
}

// leakingColumns returns the columns that the tree beneath n computes by an expression that leaks. A harmless
// term on such a column is no longer harmless once it has moved down, with that expression in the column's place.
func leakingColumns(n plan.Node, needed function.Safety) columnSet {
	var leaking columnSet
	bottomUp(n, func(n plan.Node) plan.Node {
		eachDefinition(n, func(column *plan.Column, value plan.Expr) {
			if leaks(value, needed) || leaking.isReadBy(value) {
				leaking.add(column)
			}
		})
		return n
	})
	return leaking
}

// eachDefinition visits the columns of n for which a rule may substitute their values.
func eachDefinition(n plan.Node, visit func(*plan.Column, plan.Expr)) {
	assigned := func(assignments []plan.Assignment) {
		for _, a := range assignments {
			visit(a.Column, a.Value)
		}
	}
	united := func(output []*plan.Column, arms ...plan.Arm) {
		for _, arm := range arms {
			assigned(assign(output, plan.AsExprs(arm.From)))
		}
	}
	switch n := n.(type) {
	case *plan.Project:
		assigned(n.Assignments)
	case *plan.Aggregate:
		assigned(n.Keys)
	case *plan.Values:
		if len(n.Rows) == 1 {
			assigned(assign(n.Output, n.Rows[0]))
		}
	case *plan.Append:
		united(n.Output, n.Arms...)
	case *plan.SetOp:
		united(n.Output, n.Left, n.Right)
	}
}
