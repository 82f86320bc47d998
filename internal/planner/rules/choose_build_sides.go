package rules

import (
	"slices"

	"qserver/internal/plan"
	"qserver/internal/plan/estimate"
)

// chooseBuildSides has each join hold its smaller input in memory, and stream
// the other past it. The streamed rows keep their order, so the left input is
// always streamed where its order is read. A join that runs many times, in a
// recursion or for each outer row, holds the input that stays the same.
func chooseBuildSides(c *Context, root plan.Node) plan.Node {
	c.estimator.Rows(root)
	return c.chooseSides(root, c.order)
}

func (c *Context) chooseSides(n plan.Node, use orderUse) plan.Node {
	if join, ok := n.(*plan.Join); ok && canHoldLeft(join) && !orderShows(join, use) && c.prefersLeft(join) {
		flipped := *join
		flipped.BuildLeft = true
		n = &flipped
	}
	if join, ok := n.(*plan.AsOfJoin); ok {
		n = c.withAsOfStrategy(join, use)
	}
	return c.mapOrdered(n, use, c.chooseSides)
}

// canHoldLeft is false for the mark join of an IN, which settles a left row at a time.
func canHoldLeft(n *plan.Join) bool {
	return !n.Lateral && !n.KeepOrder && len(plan.Conjuncts(n.Test)) == 0
}

func (c *Context) prefersLeft(n *plan.Join) bool {
	if left, right := c.variesByRun(n.Left), c.variesByRun(n.Right); left != right {
		return right
	}
	return c.heldBytes(n.Left) < c.heldBytes(n.Right) && !c.gainsByFirstMatch(n)
}

// gainsByFirstMatch reports whether a join that asks only if a left row has a match would test many
// pairs for each row. A left row that streams stops at its first match, where one that is held cannot.
func (c *Context) gainsByFirstMatch(n *plan.Join) bool {
	const manyPairs = 32
	if n.Kind != plan.SemiJoin && n.Kind != plan.AntiJoin && n.Kind != plan.MarkJoin {
		return false
	}
	keys, rest := n.SplitKeys(n.Condition)
	left, right := c.estimator.Rows(n.Left), c.estimator.Rows(n.Right)
	return len(rest) > 0 && left*right*c.estimator.KeySelectivity(keys) > manyPairs*(left+right)
}

// variesByRun reports whether n reads an outer row, or the last round of a recursion around it.
func (c *Context) variesByRun(n plan.Node) bool {
	if c.has&(subqueries|laterals) != 0 && len(plan.OuterColumns(n)) > 0 {
		return true
	}
	if len(c.recursions) == 0 {
		return false
	}
	varies, around := false, slices.Clone(c.recursions)
	plan.Walk(n, func(n plan.Node) {
		switch n := n.(type) {
		case *plan.Recursive:
			around = slices.DeleteFunc(around, func(id plan.SharedID) bool { return id == n.ID })
		case *plan.SharedScan:
			varies = varies || slices.Contains(around, n.ID)
		}
	})
	return varies
}

// hashEntryBytes is about what a hash table takes for a row, apart from its columns.
const hashEntryBytes = 64

func (c *Context) heldBytes(n plan.Node) float64 {
	return c.estimator.Rows(n) * float64(hashEntryBytes+estimate.Width(n.Columns()))
}
