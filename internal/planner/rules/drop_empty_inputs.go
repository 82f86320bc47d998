package rules

import "qserver/internal/plan"

// dropEmptyInputs reads nothing for a condition that is never true:
//
//	a JOIN (b WHERE false)   =>   no rows
//
// Clients send WHERE 1 = 0 to learn a query's columns. What writes is still run, but no volatile call beneath such a
// filter is made.
func dropEmptyInputs(c *Context, root plan.Node) plan.Node {
	return bottomUp(root, func(n plan.Node) plan.Node {
		if union, ok := n.(*plan.Append); ok {
			if arms := keep(union.Arms, func(arm plan.Arm) bool { return !isEmpty(arm.Input) }); len(arms) > 0 {
				narrower := *union
				narrower.Arms = arms
				return &narrower
			}
		}
		if _, isFilter := n.(*plan.Filter); givesNoRows(n) &&
			(!c.hasEffects(n) || (isFilter && !plan.WritesOrLocks(n))) {
			return &plan.Values{Output: n.Columns()}
		}
		return n
	})
}

func isEmpty(n plan.Node) bool {
	values, ok := n.(*plan.Values)
	return ok && len(values.Rows) == 0
}

func givesNoRows(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Filter:
		return isEmpty(n.Input) ||
			!all(plan.Conjuncts(n.Condition), func(term plan.Expr) bool { return !isNeverTrue(term) })
	case *plan.Barrier, *plan.Project, *plan.Sort, *plan.Window, *plan.Expand, *plan.DistinctOn, *plan.Append:
		return all(plan.Inputs(n), isEmpty)
	case *plan.Aggregate:
		return len(n.Keys) > 0 && isEmpty(n.Input)
	case *plan.Join:
		noMatch := isEmpty(n.Left) || isEmpty(n.Right) || isNeverTrue(n.Condition)
		return noMatch && (dropsUnmatchedLeft(n.Kind) || isEmpty(n.Left)) &&
			(dropsUnmatchedRight(n.Kind) || isEmpty(n.Right))
	}
	return false
}
