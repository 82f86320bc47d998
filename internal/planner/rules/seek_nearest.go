package rules

import (
	"slices"

	"qserver/internal/plan"
	"qserver/internal/plan/estimate"
	"qserver/internal/types"
)

// seekNearest has an index find the first few rows of a LATERAL or scalar subquery, for each outer row:
//
//	e, LATERAL (r WHERE device = e.device AND ts <= e.ts ORDER BY ts DESC LIMIT 1)
//	(SELECT max(ts) FROM r WHERE device = e.device AND ts <= e.ts)
//	=>   e INDEX JOIN r, by (device, ts) backward, for 1 row
//
// Where one row is wanted from one side of a bound, an as-of join does the same with no index. The cheaper is taken,
// for an ASOF JOIN too.
//
// It comes before decorrelate, which would pair each outer row with all the earlier rows of its device.
func seekNearest(c *Context, root plan.Node) plan.Node {
	// A filter that reads an outer row leaves few rows only until it is decorrelated, so that must not be remembered.
	defer func(lasting *estimate.Estimator) { c.estimator = lasting }(c.estimator)
	c.estimator = c.estimator.Scratch()
	c.estimator.Rows(root)
	return bottomUp(root, func(n plan.Node) plan.Node {
		switch n := n.(type) {
		case *plan.Join:
			if n.Lateral {
				return c.seekLateral(n)
			}
		case *plan.AsOfJoin:
			return c.seekAsOf(n)
		case *plan.Filter:
			return c.seekInFilter(n)
		case *plan.Project, *plan.Aggregate, *plan.Sort, *plan.Window:
			if slices.ContainsFunc(plan.Exprs(n), plan.HasSubquery) {
				s := &scalarSeeker{Context: c, rows: plan.Inputs(n)[0]}
				reached := !filtersCalls(n)
				n = plan.MapExprs(n, func(e plan.Expr) plan.Expr { return s.hoist(e, reached) })
				return withInput(n, s.rows)
			}
		}
		return n
	})
}

func (c *Context) seekLateral(n *plan.Join) plan.Node {
	q := c.asNearestQuery(n.Right, outputOf(n.Left))
	if q == nil || (n.Kind != plan.InnerJoin && n.Kind != plan.LeftJoin) || c.callsVolatile(n) {
		return n
	}
	condition := plan.Conjuncts(n.Condition)
	if q.aggregates {
		// There is always a row, so an inner join's condition is a filter.
		if n.Kind == plan.InnerJoin || len(condition) == 0 {
			if join := c.nearestJoin(plan.LeftJoin, n.Left, q); join != nil {
				return filtered(q.columnsAbove(join, n.Right.Columns()), condition...)
			}
		}
		return n
	}
	if !q.defined.canCopyInto(n.Condition) {
		return n
	}
	q.having = append(q.having, mapEach(condition, q.defined.into)...)
	if join := c.nearestJoin(n.Kind, n.Left, q); join != nil {
		return q.columnsAbove(join, n.Right.Columns())
	}
	return n
}

// seekInFilter tests the plain terms first, so that they guard the subqueries, as in PostgreSQL.
func (c *Context) seekInFilter(n *plan.Filter) plan.Node {
	nested, plain := partition(c.termsOf(n.Condition), func(t term) bool { return t.perRow })
	if len(nested) == 0 {
		return n
	}
	input := filtered(n.Input, exprsOf(plain)...)
	s := &scalarSeeker{Context: c, rows: input}
	condition := s.hoist(plan.AllOf(exprsOf(nested)...), true)
	if s.rows == input {
		return n
	}
	return filtered(s.rows, condition)
}

// scalarSeeker joins scalar subqueries, one after another, to the rows that they are computed for.
type scalarSeeker struct {
	*Context
	rows plan.Node
}

// hoist returns e reading the joined rows in place of its subqueries. reached says that all rows get as far as e.
func (s *scalarSeeker) hoist(e plan.Expr, reached bool) plan.Expr {
	if !plan.HasSubquery(e) {
		return e
	}
	switch e := e.(type) {
	case *plan.Subquery:
		return s.hoistSubquery(e, reached)
	case *plan.Call, *plan.Compare:
		return plan.MapArgs(e, func(arg plan.Expr) plan.Expr { return s.hoist(arg, reached) })
	case *plan.Let, *plan.AnyElement, *plan.MapArray:
		// The second argument may read a column that the rows lack.
		first := plan.Args(e)[0]
		return plan.MapArgs(e, func(arg plan.Expr) plan.Expr {
			if arg != first {
				return arg
			}
			return s.hoist(arg, reached)
		})
	}
	return plan.MapArgs(e, func(arg plan.Expr) plan.Expr {
		arg, reached = s.hoist(arg, reached), false
		return arg
	})
}

func (s *scalarSeeker) hoistSubquery(e *plan.Subquery, reached bool) plan.Expr {
	if e.Kind != plan.ScalarSubquery || !hasAtMostOneRow(e.Query) || s.isVolatile(e) {
		return e
	}
	q := s.asNearestQuery(e.Query, outputOf(s.rows))
	if q == nil || !q.defined.canMoveInto(e.Value) {
		return e
	}
	join := s.nearestJoin(plan.LeftJoin, s.rows, q)
	if join == nil || (!reached && (nodeCanFail(join) || treeCanFail(plan.Inputs(join)[1]))) {
		return e
	}
	s.rows = join
	return retyped(q.valueAbove(join, e.Value), e.DataType)
}

// nearestJoin returns the join that stands for a query with a LIMIT, or nil if there is none that pays.
func (c *Context) nearestJoin(kind plan.JoinKind, outer plan.Node, q *tableQuery) plan.Node {
	if q.limit == nil || q.limit.Count == nil || !isSmallCount(q.limit.Count) || !isSmallCount(q.limit.Offset) {
		return nil
	}
	terms := c.orderedTerms(plan.AllOf(q.terms...))
	if slices.ContainsFunc(terms, func(t term) bool { return t.perRow }) {
		return nil
	}
	indexed, probeCost := c.indexedNearest(kind, outer, q, exprsOf(terms))
	if merged := c.asOfJoinFor(kind, outer, q, exprsOf(terms)); merged != nil {
		return c.cheaperOf(merged, indexed, probeCost)
	}
	if indexed == nil ||
		(!c.prefersIndexes && c.estimator.Rows(outer)*probeCost > c.decorrelatedCost(indexed, probeCost)) {
		return nil
	}
	return indexed
}

// indexedNearest returns the index join that gives the first rows of a query, with the cost of a probe, or nil.
func (c *Context) indexedNearest(
	kind plan.JoinKind, outer plan.Node, q *tableQuery, terms []plan.Expr,
) (_ *plan.IndexJoin, probeCost float64) {
	if q.scan == nil {
		return nil, 0
	}
	nearest := &plan.Nearest{Count: q.limit.Count, Offset: q.limit.Offset, Ties: q.limit.Ties != nil}
	for _, key := range q.order {
		if _, isStored := q.scan.StoredColumn(key.Value); !isStored {
			return nil, 0
		}
		nearest.Order = append(nearest.Order, plan.SortKey{Value: plan.Bare(key.Value), Direction: key.Direction})
	}
	return c.cheapestSearch(plan.IndexJoin{
		Kind: kind, Outer: outer, Inner: q.scan, Terms: terms, Nearest: nearest,
		Condition: plan.Both(nil, plan.AllOf(q.having...)),
	})
}

// isSmallCount reports whether a LIMIT or OFFSET is the same for all outer rows, and not known to be large.
func isSmallCount(e plan.Expr) bool {
	if is[*plan.Const](e) {
		count, ok := rowCount(e)
		return ok && count <= plan.MostNearest
	}
	return e == nil || (len(plan.FreeColumns(e)) == 0 && !plan.HasSubquery(e))
}

// sortedRows is the work of sorting a row and numbering it, as so many rows of a scan.
const sortedRows = 20

// decorrelatedCost returns about what the subquery of a join would cost if it were left to decorrelate.
func (c *Context) decorrelatedCost(join *plan.IndexJoin, probeCost float64) float64 {
	probes, rows, probe := c.estimator.Rows(join.Outer), c.estimator.Rows(join.Inner), c.estimator.Probe(join)
	if !is[*plan.Const](join.Nearest.Count) || join.Nearest.Ties {
		return probes * estimate.ScanCost(rows)
	}
	outer, rowWork := outputOf(join.Outer), float64(sortedRows)
	if probe.Exhaustive {
		// The rows that such a probe reads in vain never reach the sort.
		rowWork *= probe.Passing
	}
	if slices.ContainsFunc(join.Terms, func(term plan.Expr) bool {
		compare, ok := term.(*plan.Compare)
		return outer.isReadBy(term) && (!ok || compare.Op != types.Equal)
	}) {
		return estimate.ScanCost(rows + probes*probe.Found*rowWork)
	}
	// Outer rows with equal keys share one answer, which a skip scan or a sort of the table finds.
	const sharingGain = 2
	return min(sharingGain*probe.Series*probeCost, estimate.ScanCost(rows*max(rowWork, 1))) + estimate.ScanCost(probes)
}
