package rules

import (
	"slices"

	"qserver/internal/plan"
	"qserver/internal/types"
)

// What the rules do with an as-of join. They may drop a right row only together with all the rows of its keys, or if it
// lies beyond every left row in time. Dropping any other would make a farther one the nearest.

// asNearestQuery takes apart a subquery whose own rows may come from anything that reads no outer column.
func (c *Context) asNearestQuery(n plan.Node, outer columnSet) *tableQuery {
	if q := c.asTableQuery(n); q != nil {
		return q
	}
	return c.asQueryOfRows(n, outer)
}

func (c *Context) asQueryOfRows(n plan.Node, outer columnSet) *tableQuery {
	if !outer.hasAny(plan.OuterColumns(n)) {
		return &tableQuery{rows: n}
	}
	switch n := n.(type) {
	case *plan.Filter, *plan.Project, *plan.Sort, *plan.Limit, *plan.Aggregate:
		if q := c.asQueryOfRows(plan.Inputs(n)[0], outer); q != nil && !c.callsVolatile(n) && q.add(n) {
			return q
		}
	case *plan.Join:
		// The terms that read the outer row have been pushed into the join's inputs, and come back up.
		left, right := c.asQueryOfRows(n.Left, outer), c.asQueryOfRows(n.Right, outer)
		onlyFilters := func(q *tableQuery) bool {
			return q != nil && q.limit == nil && q.order == nil && q.defined == nil
		}
		if onlyFilters(left) && onlyFilters(right) && !n.Lateral && !padsLeft(n.Kind) &&
			(n.Kind == plan.InnerJoin || right.terms == nil) && !nodeCanFail(n) &&
			!slices.ContainsFunc(plan.Exprs(n), outer.isReadBy) {
			return &tableQuery{
				rows: withInputs(n, left.rows, right.rows), terms: slices.Concat(left.terms, right.terms),
			}
		}
	}
	return nil
}

// asOfJoinFor returns the as-of join that stands for a query with LIMIT 1, or nil.
func (c *Context) asOfJoinFor(kind plan.JoinKind, outer plan.Node, q *tableQuery, terms []plan.Expr) *plan.AsOfJoin {
	if count, _ := rowCount(q.limit.Count); count != 1 || q.limit.Offset != nil || q.limit.Ties != nil ||
		c.hasEffects(q.rows) || !c.mayReadAhead(outer) {
		return nil
	}
	join := plan.FirstMatch(kind, outer, q.rows, terms, q.order)
	// A right side that reads the row of a query farther out is better decorrelated with that.
	if join == nil || len(plan.OuterColumns(join.Right)) > 0 ||
		!isNullWhenPadded(join.Order()[0].Value, outputOf(q.rows)) {
		return nil
	}
	c.has |= joins
	join.Condition = plan.Both(nil, plan.AllOf(q.having...))
	return join
}

// cheaperOf chooses between the two ways to run an as-of join. The index gives way to the other if the rows are too
// many.
func (c *Context) cheaperOf(merged *plan.AsOfJoin, indexed *plan.IndexJoin, probeCost float64) plan.Node {
	if indexed == nil {
		return merged
	}
	if c.prefersIndexes {
		return indexed
	}
	// A table so small that it is read in the time of a few probes may have grown when the plan is next used.
	const fewProbes = 16
	indexed.MostProbes = max(c.estimator.AsOfCost(merged.Right, indexed.Inner)/probeCost, fewProbes)
	if c.estimator.Rows(merged.Left) > indexed.MostProbes {
		return merged
	}
	return indexed
}

// seekAsOf has an index find the matches of an ASOF JOIN, where that is cheaper.
func (c *Context) seekAsOf(n *plan.AsOfJoin) plan.Node {
	q := c.asTableQuery(n.Right)
	if q == nil || q.limit != nil || q.order != nil || c.callsVolatile(n) ||
		slices.ContainsFunc(plan.Exprs(n), plan.HasSubquery) || !q.defined.canCopyInto(plan.Exprs(n)...) {
		return n
	}
	direct := plan.MapExprs(n, q.defined.into).(*plan.AsOfJoin)
	q.order, q.limit = direct.Order(), &plan.Limit{Count: int8Const(1)}
	indexed, probeCost := c.indexedNearest(n.Kind, n.Left, q, slices.Concat(q.terms, direct.Terms()))
	if indexed == nil || indexed.AsAsOfJoin() == nil || len(indexed.AsAsOfJoin().Keys) < len(n.Keys) ||
		c.cheaperOf(n, indexed, probeCost) == plan.Node(n) {
		return n
	}
	return q.columnsAbove(indexed, n.Right.Columns())
}

// asOfJoin gives the left input the terms that read it alone, and the right one those that drop whole series.
func (p *pusher) asOfJoin(n *plan.AsOfJoin, above []term) plan.Node {
	var left, right []term
	sides := joinSides{left: outputOf(n.Left), right: outputOf(n.Right), leftOpen: !p.callsVolatile(n)}
	above = p.route(above, sides, &left, &right)
	if n.Kind == plan.InnerJoin && sides.leftOpen {
		picksSeries := picksGroups(n,
			columnsAmong(mapEach(n.Keys, func(key plan.Sides) plan.Expr { return key.Right })))
		right, above = partition(above, func(t term) bool { return t.isSafe() && picksSeries(t) })
	}
	join := *n
	join.Left, join.Right = p.push(n.Left, left), p.push(n.Right, right)
	return filtered(&join, exprsOf(above)...)
}

// asOfJoin makes a left join an inner one if the rows that it pads cannot pass.
func (w *narrower) asOfJoin(n *plan.AsOfJoin, required []plan.Expr) plan.Node {
	join := *n
	if w.rejects(n.Right, required) {
		join.Kind = plan.InnerJoin
	}
	join.Left, join.Right = w.narrow(n.Left, slices.Clip(required)), w.narrow(n.Right, nil)
	return &join
}

// acrossAsOf carries the bounds on each key, and those on the left time that rule out right rows:
//
//	(e WHERE e.ts < 5) ASOF JOIN r ON e.ts >= r.ts   =>   (e WHERE e.ts < 5) ASOF JOIN (r WHERE r.ts < 5) ON ...
func (k *carrier) acrossAsOf(n *plan.AsOfJoin) plan.Node {
	join := *n
	carry := func(fromValue, toValue plan.Expr, side *plan.Node, applies func(plan.Expr) plan.Expr) {
		from, _ := fromValue.(*plan.Column)
		to, _ := toValue.(*plan.Column)
		if from == nil || to == nil {
			return
		}
		for _, bound := range k.bounds[from] {
			bound = applies((definitions{from: to}).into(bound))
			if bound != nil && k.remember(to, bound) {
				*side = k.restrict(*side, to, bound)
			}
		}
	}
	for _, key := range n.Keys {
		if same := func(bound plan.Expr) plan.Expr { return bound }; key.Op == types.Equal {
			carry(key.Left, key.Right, &join.Right, same)
			if n.Kind == plan.InnerJoin {
				carry(key.Right, key.Left, &join.Left, same)
			}
		}
	}
	carry(n.Time.Left, n.Time.Right, &join.Right, func(bound plan.Expr) plan.Expr {
		compare, ok := bound.(*plan.Compare)
		switch {
		case ok && compare.Op == types.Equal:
			return &plan.Compare{Op: n.Time.Op.Flipped(), Left: compare.Left, Right: compare.Right}
		case ok && compare.Op.Holds(-1) == n.Time.LooksBack():
			return bound
		}
		return nil
	})
	return &join
}

// asOfJoin lifts the left input. The right one must be the same for all outer rows.
func (l *lifter) asOfJoin(n *plan.AsOfJoin) lifted {
	readsOuter := func(s plan.Sides) bool { return l.outer.isReadBy(s.Right) }
	if l.isCorrelated(n.Right) || readsOuter(n.Time) || slices.ContainsFunc(n.Keys, readsOuter) ||
		slices.ContainsFunc(n.Ties, func(key plan.SortKey) bool { return l.outer.isReadBy(key.Value) }) {
		return l.fail(n)
	}
	out := l.readyFor(l.lift(n.Left), n)
	join := *plan.MapExprs(n, out.locals.into).(*plan.AsOfJoin)
	join.Left, out.node = out.node, &join
	return out
}

// withAsOfStrategy says whether the left rows are likely to be few, and whether their order is read.
func (c *Context) withAsOfStrategy(n *plan.AsOfJoin, use orderUse) plan.Node {
	// Past one left row for so many right ones, too many of those are nearest to some row for thinning to pay.
	const rightPerLeft = 16
	join := *n
	join.AnyOrder = !orderShows(n, use)
	few := c.estimator.Rows(n.Right) / rightPerLeft
	if c.estimator.Rows(n.Left) <= few && c.mayReadAhead(n.Left) {
		join.FewLeft = int(min(2*few, plan.MostFewLeft))
	}
	return &join
}
