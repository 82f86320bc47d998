package rules

import (
	"qserver/internal/plan"
	"qserver/internal/plan/estimate"
)

// chooseBuildSides has each join hold its smaller input in memory, and stream
// the other past it. The streamed rows keep their order, so the left input is
// always streamed where its order is read.
func chooseBuildSides(c *Context, root plan.Node) plan.Node {
	c.estimator.Rows(root)
	return c.chooseSides(root, c.order)
}

func (c *Context) chooseSides(n plan.Node, use orderUse) plan.Node {
	join, ok := n.(*plan.Join)
	if ok && canHoldLeft(join) && !orderShows(join, use) && c.heldBytes(join.Left) < c.heldBytes(join.Right) {
		flipped := *join
		flipped.BuildLeft = true
		n = &flipped
	}
	return c.mapOrdered(n, use, c.chooseSides)
}

// canHoldLeft is false for the mark join of an IN, which settles a left row at a time.
func canHoldLeft(n *plan.Join) bool {
	return !n.Lateral && !n.KeepOrder && len(plan.Conjuncts(n.Test)) == 0
}

// hashEntryBytes is about what a hash table takes for a row, apart from its columns.
const hashEntryBytes = 64

func (c *Context) heldBytes(n plan.Node) float64 {
	return c.estimator.Rows(n) * float64(hashEntryBytes+estimate.Width(n.Columns()))
}
