package rules

import (
	"slices"

	"qserver/internal/plan"
	"qserver/internal/plan/estimate"
)

// joinByIndex searches a table's index for each row of a join's other input, where that beats scanning the table:
//
//	e JOIN r ON r.device = e.device AND r.ts > e.ts      =>   e INDEX JOIN r, by (device, ts)
//	r WHERE device IN (SELECT device FROM e)             =>   (SELECT DISTINCT device FROM e) INDEX JOIN r
//
// It runs once the hash join is fully planned, because the executor goes back to that if the rows prove too many.
func joinByIndex(c *Context, root plan.Node) plan.Node {
	c.estimator.Rows(root)
	return c.withIndexJoins(root, c.order)
}

func (c *Context) withIndexJoins(n plan.Node, use orderUse) plan.Node {
	n = c.mapOrdered(n, use, c.withIndexJoins)
	join, ok := n.(*plan.Join)
	if !ok || join.Lateral || join.Kind == plan.FullJoin || len(plan.Conjuncts(join.Test)) > 0 || c.callsVolatile(n) {
		return n
	}
	bestSaving := 0.0
	for _, form := range c.formsOf(join, use) {
		indexed, saving := c.asIndexJoin(form)
		if indexed != nil && (saving > bestSaving || (c.prefersIndexes && n == join)) {
			n, bestSaving = indexed, saving
		}
	}
	return n
}

// formsOf returns the ways to write a join so that its left input can be the outer one.
func (c *Context) formsOf(n *plan.Join, use orderUse) []*plan.Join {
	swapped := &plan.Join{Left: n.Right, Right: n.Left, Condition: n.Condition, BuildLeft: !n.BuildLeft}
	switch {
	case n.Kind == plan.RightJoin:
		swapped.Kind = plan.LeftJoin
		return []*plan.Join{swapped}
	case n.KeepOrder || (!n.BuildLeft && orderShows(n, use)):
	case n.Kind == plan.InnerJoin:
		return []*plan.Join{n, swapped}
	case n.Kind == plan.SemiJoin && c.asTableQuery(n.Left) != nil:
		if keys, rest := n.SplitKeys(n.Condition); len(keys) > 0 && len(rest) == 0 {
			swapped.Left, swapped.Condition = c.distinctKeys(n.Right, keys)
			return []*plan.Join{n, swapped}
		}
	}
	return []*plan.Join{n}
}

// distinctKeys returns each value that the right sides of some keys take, once, and the condition that joins to those.
func (c *Context) distinctKeys(right plan.Node, keys []*plan.Compare) (plan.Node, plan.Expr) {
	distinct := &plan.Aggregate{Input: right}
	return distinct, plan.AllOf(mapEach(keys, func(key *plan.Compare) plan.Expr {
		column := c.statement.Source.New("", key.Right.Type())
		distinct.Keys = append(distinct.Keys, plan.Assignment{Column: column, Value: key.Right})
		return &plan.Compare{Op: key.Op, Left: key.Left, Right: column}
	})...)
}

// asIndexJoin returns nil if no index serves a join's right input. The saving may be negative.
func (c *Context) asIndexJoin(n *plan.Join) (_ plan.Node, saving float64) {
	q := c.asTableQuery(n.Right)
	if q == nil || q.limit != nil || q.order != nil || !q.defined.canCopyInto(n.Condition) {
		return nil, 0
	}
	join, probeCost := c.cheapestSearch(plan.IndexJoin{
		Kind: n.Kind, Outer: n.Left, Inner: q.scan, Mark: n.Mark, HoldOuter: n.BuildLeft,
		Terms: slices.Concat(q.terms, plan.Conjuncts(q.defined.into(n.Condition))), InnerTerms: len(q.terms),
	})
	if join == nil {
		return nil, 0
	}
	probes, series := c.estimator.Rows(n.Left), c.estimator.Probe(join).Series
	if !c.prefersIndexes {
		join.MostProbes = c.hashJoinCost(n, join, 1) / probeCost
	}
	// An index is not worth opening for a table of one batch.
	const openingRows = 1000
	saving = c.hashJoinCost(n, join, min(probes/series, 1)) - probes*probeCost - estimate.ScanCost(openingRows)
	return q.columnsAbove(join, outputOf(n).among(n.Right.Columns())), saving
}

// hashJoinCost returns what the hash join spends on the table's rows, if a share of them have a key that it holds.
// The others get no further than the scan.
func (c *Context) hashJoinCost(n *plan.Join, indexed *plan.IndexJoin, share float64) float64 {
	const hashedRows, searchedRows = 2, 10
	each := float64(hashedRows)
	if outer := outputOf(n.Left); slices.ContainsFunc(pick(indexed.Terms, indexed.Bounds), outer.isReadBy) {
		each = searchedRows
	}
	if !n.BuildLeft {
		each, share = searchedRows, 1
	}
	passing := c.estimator.Rows(n.Right)
	// Blocks are skipped by the table's own filter, though seldom all of those that could be.
	const leastScanned = 0.1
	return estimate.ScanCost(max(passing, c.estimator.Rows(indexed.Inner)*leastScanned) + passing*share*each)
}
