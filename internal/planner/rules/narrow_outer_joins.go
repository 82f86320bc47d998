package rules

import (
	"maps"
	"slices"

	"qserver/internal/plan"
)

// narrowOuterJoins turns an outer join into a narrower one when a filter above
// it rejects the NULLs that the join would add:
//
//	a LEFT JOIN b ON p WHERE b.y > 1   =>   a JOIN b ON p WHERE b.y > 1
//
// A padded row has NULL in every column of the padded side, so it cannot pass.
// The filter may be a WHERE, a HAVING on the keys, or the condition of a join
// above, with any nodes between in which a row affects no other.
func narrowOuterJoins(c *Context, root plan.Node) plan.Node {
	return (&narrower{Context: c, defined: definitions{}}).narrow(root, nil)
}

type narrower struct {
	*Context
	defined definitions
}

// narrow takes the conditions that each row of n must go on to pass.
func (w *narrower) narrow(n plan.Node, required []plan.Expr) plan.Node {
	if len(required) > 0 && w.callsVolatile(n) {
		required = nil
	}
	switch n := n.(type) {
	case *plan.Filter:
		required = append(required, n.Condition)
	case *plan.Project:
		w.define(n.Assignments, required)
	case *plan.Aggregate:
		w.define(n.Keys, required)
	case *plan.Join:
		return w.join(n, required)
	case *plan.AsOfJoin:
		return w.asOfJoin(n, required)
	case *plan.With:
		with := *n
		with.Definition.Input, with.Input = w.narrow(n.Definition.Input, nil), w.narrow(n.Input, required)
		return &with
	case *plan.Append:
		union := *n
		union.Arms = mapEach(n.Arms, func(arm plan.Arm) plan.Arm {
			maps.Copy(w.defined, armDefinitions(n.Output, arm))
			return plan.Arm{Input: w.narrow(arm.Input, required), From: arm.From}
		})
		return &union
	case *plan.Barrier, *plan.Sort, *plan.Expand:
	default:
		required = nil
	}
	return plan.MapInputs(n, func(input plan.Node) plan.Node { return w.narrow(input, required) })
}

func (w *narrower) define(assignments []plan.Assignment, required []plan.Expr) {
	if len(required) > 0 {
		maps.Copy(w.defined, definitionsOf(assignments))
	}
}

func (w *narrower) join(n *plan.Join, required []plan.Expr) plan.Node {
	join := *n
	if n.Kind == plan.LeftJoin || padsLeft(n.Kind) {
		join.Kind = joinThatPads(padsLeft(n.Kind) &&
			!w.rejects(n.Left, required), padsRight(n.Kind) && !w.rejects(n.Right, required))
	}
	inherited := func(unpadded, dropsUnmatched bool) []plan.Expr {
		var conditions []plan.Expr
		if unpadded {
			conditions = slices.Clip(required)
		}
		if dropsUnmatched {
			conditions = append(conditions, n.Condition)
		}
		return conditions
	}
	join.Left = w.narrow(n.Left, inherited(!padsLeft(join.Kind), dropsUnmatchedLeft(join.Kind)))
	join.Right = w.narrow(n.Right, inherited(join.Kind == plan.InnerJoin ||
		join.Kind == plan.RightJoin, dropsUnmatchedRight(join.Kind)))
	return &join
}

func (w *narrower) rejects(side plan.Node, required []plan.Expr) bool {
	return len(required) > 0 &&
		slices.ContainsFunc(required, (&nullSide{columns: outputOf(side), defined: w.defined}).rejects)
}

func joinThatPads(left, right bool) plan.JoinKind {
	switch {
	case left && right:
		return plan.FullJoin
	case left:
		return plan.RightJoin
	case right:
		return plan.LeftJoin
	}
	return plan.InnerJoin
}
