package rules

import (
	"qserver/internal/function"
	"qserver/internal/plan"
)

// openViews removes the barrier over a view that no condition of the query could pry into:
//
//	SELECT pay::int FROM mine JOIN t USING (k) WHERE k > 1   =>   the view's joins are ordered with the query's
//	SELECT * FROM mine WHERE pay::int = 1                    =>   the barrier stays
//
// Only conditions move toward the scans, so the view is safe if none of them leaks a column of it, even
// with the columns that they read spelled out. A column is read only above the node that defines it, so
// one pass from the root meets every reader first.
//
// The barrier of a table's policies goes in the same way, but only if every such condition is leakproof.
func openViews(c *Context, root plan.Node) plan.Node {
	views := &opener{Context: c, needed: function.Total}
	if root = views.open(root); !views.metPolicy {
		return root
	}
	return (&opener{Context: c, needed: function.Leakproof}).open(root)
}

type opener struct {
	*Context
	// needed is the safety of the barriers that this pass removes.
	needed    function.Safety
	metPolicy bool
	// tested are the columns that conditions read, and exposed those that they may leak.
	tested, exposed columnSet
}

func (o *opener) open(n plan.Node) plan.Node {
	if barrier, ok := n.(*plan.Barrier); ok {
		o.metPolicy = o.metPolicy || barrier.IsPolicy
		if (barrier.IsPolicy || !barrier.Declared) && safetyNeeded(barrier) == o.needed && !o.needs(barrier) {
			return o.open(barrier.Input)
		}
	}
	o.noteReads(n)
	n = o.mapSubqueries(n, func(s *plan.Subquery) plan.Node {
		if s.Value != nil {
			o.test(s.Value)
		}
		return o.open(s.Query)
	})
	if join, ok := n.(*plan.Join); ok {
		right := o.open(join.Right) // A lateral one reads the left.
		return withInputs(join, o.open(join.Left), right)
	}
	return plan.MapInputs(n, o.open)
}

func (o *opener) needs(n *plan.Barrier) bool {
	columns := n.Columns()
	return o.exposed.hasAny(columns) || leakingColumns(n.Input, o.needed).hasAny(o.tested.among(columns))
}

func (o *opener) noteReads(n plan.Node) {
	_, isFilter := n.(*plan.Filter)
	_, isJoin := n.(*plan.Join)
	_, isAsOf := n.(*plan.AsOfJoin)
	for _, e := range plan.Exprs(n) {
		// Decorrelation makes conditions of the expressions around a subquery.
		if isFilter || isJoin || isAsOf || plan.HasSubquery(e) {
			o.test(e)
		}
	}
	eachDefinition(n, func(column *plan.Column, value plan.Expr) {
		if o.exposed.has(column) {
			o.exposed.add(plan.FreeColumns(value)...)
		} else if o.tested.has(column) {
			o.test(value)
		}
	})
}

func (o *opener) test(condition plan.Expr) {
	for _, term := range plan.Conjuncts(condition) {
		if leaks(term, o.needed) {
			o.exposed.add(plan.FreeColumns(term)...)
		} else {
			o.tested.add(plan.FreeColumns(term)...)
		}
	}
}
