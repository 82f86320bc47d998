package rules

import (
	"slices"

	"qserver/internal/plan"
)

// decorrelate turns the subqueries that would run for each row into joins:
//
//	a WHERE EXISTS (b WHERE b.k = a.k)          =>   a SEMI JOIN b ON b.k = a.k
//	a WHERE NOT EXISTS (b WHERE b.k = a.k)      =>   a ANTI JOIN b ON b.k = a.k
//	a WHERE a.k NOT IN (SELECT k FROM b)        =>   (a MARK JOIN b, mark = OR(a.k = b.k)) WHERE NOT mark
//	(SELECT y FROM b WHERE b.k = a.k)           =>   y, over a SINGLE JOIN b ON b.k = a.k
//	(SELECT count(*) FROM b WHERE b.k = a.k)    =>   COALESCE(n, 0), over a LEFT JOIN (b GROUP BY k) ON b.k = a.k
//
// The mark is three-valued, so NOT IN treats NULLs rightly. LATERAL goes the
// same way. lifter says how the correlation is brought to the top of a subquery.
//
// A subquery is left to the executor if it is volatile, makes an array, or can
// fail and stands in a branch that not all rows reach. One that reads no column
// of its input is left too, and runs once.
func decorrelate(c *Context, root plan.Node) plan.Node {
	c.estimator.Rows(root)
	return c.unnest(root, c.order)
}

func (c *Context) unnest(n plan.Node, use orderUse) plan.Node {
	if join, ok := n.(*plan.Join); ok && join.Lateral {
		return c.unnestLateral(join, use)
	}
	n = c.mapOrdered(n, use, c.unnest)
	if !slices.ContainsFunc(plan.Exprs(n), plan.HasSubquery) {
		return n
	}
	switch n := n.(type) {
	case *plan.Filter:
		return c.unnestFilter(n, use)
	case *plan.Join:
		return c.unnestCondition(n, use)
	case *plan.Project, *plan.Aggregate, *plan.Sort, *plan.Window, *plan.Expand:
		input := plan.Inputs(n)[0]
		u := c.newUnnester(input, orderOfInput(n, input, use))
		reach := reach{unknown: filtersCalls(n)}
		n = plan.MapExprs(n, func(e plan.Expr) plan.Expr { return u.hoist(e, reach) })
		return withInput(n, u.result())
	}
	return n
}

// filtersCalls reports whether n computes some arguments only for the rows that pass a FILTER.
func filtersCalls(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Aggregate:
		return slices.ContainsFunc(n.Calls, func(call plan.AggregateCall) bool { return call.Filter != nil })
	case *plan.Window:
		return slices.ContainsFunc(n.Calls, func(call plan.WindowCall) bool { return call.Filter != nil })
	}
	return false
}

// unnestFilter tests the plain terms first, so that they guard the subqueries, as in PostgreSQL.
func (c *Context) unnestFilter(n *plan.Filter, use orderUse) plan.Node {
	nested, plain := partition(c.termsOf(n.Condition), func(t term) bool { return t.perRow })
	if len(nested) == 0 {
		return n
	}
	u := c.newUnnester(filtered(n.Input, exprsOf(plain)...), use)
	for _, t := range keep(nested, func(t term) bool { return !u.filterByJoin(t.expr) }) {
		u.filter(u.hoist(t.expr, reach{}))
	}
	return u.result()
}

// unnestCondition handles the subqueries in an outer join's condition that read one side alone.
func (c *Context) unnestCondition(n *plan.Join, use orderUse) plan.Node {
	left, right := c.newUnnester(n.Left, orderOfInput(n, n.Left, use)), c.newUnnester(n.Right, unread)
	leftColumns, rightColumns := outputOf(n.Left), outputOf(n.Right)
	terms := mapEach(c.termsOf(n.Condition), func(t term) plan.Expr {
		switch {
		case !rightColumns.hasAny(t.columns):
			return left.hoist(t.expr, reach{unknown: true})
		case !leftColumns.hasAny(t.columns):
			return right.hoist(t.expr, reach{unknown: true})
		}
		return t.expr
	})
	join := withInputs(n, left.result(), right.result())
	join.Condition = plan.AllOf(terms...)
	return join
}

func (c *Context) unnestLateral(n *plan.Join, use orderUse) plan.Node {
	left := c.unnest(n.Left, use)
	// A hash join does not keep the order of one row's matches.
	if !orderShows(n.Right, use) && !c.hasEffects(n.Right) && !plan.HasSubquery(n.Condition) {
		u := c.newUnnester(left, use)
		l := u.newLifter(&plan.Subquery{Query: n.Right, Value: n.Test})
		join := *n
		join.Lateral = false
		if u.join(l, l.lift(n.Right), &join) {
			return u.result()
		}
	}
	return withInputs(n, left, c.unnest(n.Right, use))
}

// canJoin reports whether a subquery depends on the rows, and may be run once for them all.
func (u *unnester) canJoin(s *plan.Subquery) bool {
	return s.Kind != plan.ArraySubquery && outputOf(u.rows).isReadBy(s) && !u.isVolatile(s) && !u.hasEffects(s.Query)
}

// filterByJoin applies a term as a semi or anti join, if it is EXISTS, IN or the negation of one.
func (u *unnester) filterByJoin(e plan.Expr) bool {
	kind := plan.SemiJoin
	if not, ok := e.(*plan.Not); ok {
		kind, e = plan.AntiJoin, not.Arg
	}
	s, ok := e.(*plan.Subquery)
	if !ok || s.Kind == plan.ScalarSubquery || !u.canJoin(s) {
		return false
	}
	if s = bare(s); isSingleRow(s.Query) || (kind == plan.AntiJoin && !u.isTwoValued(s)) {
		return false
	}
	l := u.newLifter(s)
	joined := u.join(l, l.filter(l.lift(s.Query), s.Value), &plan.Join{Kind: kind})
	u.result()
	return joined
}

// isTwoValued reports whether the test of a subquery is never NULL.
func (u *unnester) isTwoValued(s *plan.Subquery) bool {
	return all(plan.Conjuncts(s.Value), func(term plan.Expr) bool {
		return is[*plan.Compare](term) && all(plan.Args(term), func(side plan.Expr) bool {
			column, ok := side.(*plan.Column)
			return ok && (isNeverNull(u.rows, column) || isNeverNull(s.Query, column))
		})
	})
}

// bare takes off the top of a subquery what makes no difference to it, or can go into its Value.
func bare(s *plan.Subquery) *plan.Subquery {
	simpler := *s
	switch n := s.Query.(type) {
	case *plan.Sort:
		simpler.Query = n.Input
	case *plan.Project:
		defined := definitionsOf(n.Assignments)
		if s.Value != nil {
			// A test that is hashed on would be computed for the rows of all outer rows.
			if !defined.canMoveInto(s.Value) || (s.Kind == plan.AnySubquery && nodeCanFail(n)) {
				return s
			}
			simpler.Value = defined.into(s.Value)
		}
		simpler.Query = n.Input
	case *plan.Limit:
		if count, _ := rowCount(n.Count); s.Kind == plan.ExistsSubquery && count > 0 && n.Offset == nil {
			simpler.Query = n.Input
		}
	case *plan.Aggregate:
		if s.Kind == plan.ExistsSubquery && len(n.Keys) > 0 {
			simpler.Query = n.Input
		}
	}
	if simpler.Query == s.Query {
		return s
	}
	return bare(&simpler)
}
