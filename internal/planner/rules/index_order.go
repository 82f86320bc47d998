package rules

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/plan/estimate"
)

// inIndexOrder returns n over a path that gives its rows in the order of some keys, or nil if sorting is cheaper.
// Only so many of the sorted rows are wanted, and their order is put to the given use.
func (c *Context) inIndexOrder(n plan.Node, keys []plan.SortKey, use orderUse, wanted float64) plan.Node {
	a, ok := c.accessThrough(n, func(n plan.Node) bool { return c.passesIndexOrder(n, wanted) })
	if !ok {
		return nil
	}
	paths := c.orderedPaths(a, keys, use)
	if len(paths) == 0 {
		return nil
	}
	rows := c.estimator.Rows(n)
	share := min(wanted/rows, 1)
	sorting := c.estimator.PathCost(a.by(c.searchPath(a)), a.terms).Total + estimate.SortCost(rows, wanted)
	var (
		best      *plan.AccessPath
		bestCost  float64
		worstCase float64
	)
	for _, path := range paths {
		whole := c.estimator.PathCost(a.by(path), a.terms)
		if cost := whole.Startup + share*(whole.Total-whole.Startup); best == nil || cost < bestCost {
			best, bestCost, worstCase = path, cost, whole.Total
		}
	}
	if bestCost > sorting && !c.prefersIndexes {
		return nil
	}
	// The share assumes that the rows which pass are spread evenly through the index, and they seldom are.
	if share < 1 && worstCase > 2*sorting {
		best.Order.Patience = int64(min(max(sorting/2, 2*bestCost)/estimate.SeekCost, 1<<50)) + 1
	}
	return a.with(best)
}

// passesIndexOrder reports whether a node may stand between a sort and the scan that is to take its place.
// Beneath a join that pays only if a LIMIT stops the scan early, and so only if most rows find a match.
func (c *Context) passesIndexOrder(n plan.Node, wanted float64) bool {
	switch n := n.(type) {
	case *plan.Project, *plan.Barrier, *plan.Filter:
		return true
	case *plan.Join:
		return wanted < allRows && c.catalog != nil &&
			(c.prefersIndexes || 2*c.estimator.Rows(n) >= c.estimator.Rows(n.Left))
	}
	return false
}

// orderedPaths returns each way to read an index that gives the rows in the order of some keys.
func (c *Context) orderedPaths(a *tableAccess, keys []plan.SortKey, use orderUse) (paths []*plan.AccessPath) {
	directions := map[catalog.ColumnID]function.Direction{}
	keys = slices.Clone(keys)
	for i, key := range slices.Backward(keys) {
		if id, ok := a.column(key.Value); ok {
			if column := a.scan.Table.ColumnByID(id); column != nil && column.NotNull {
				keys[i].NullsFirst = key.Descending
			}
			directions[id] = keys[i].Direction
		}
	}
	isSortKey := func(id catalog.ColumnID) bool { _, ok := directions[id]; return ok }
	for _, key := range a.keys {
		open := keep(key.Columns, func(id catalog.ColumnID) bool { return !a.fixed(id) })
		if len(open) == 0 || !isSortKey(open[0]) {
			continue
		}
		for _, id := range open {
			path, direction := c.pathBy(a.scan.Table, key), directions[id]
			path.Order = &plan.IndexOrder{
				Series: slices.Index(key.Columns, id), Descending: direction.Descending,
				NullsFirst:       direction.NullsFirst,
				SeriesDescending: id != open[0] && directions[open[0]].Descending,
			}
			// A sort leaves ties in the order of insertion. So does an ascending index that has no further column.
			isStable := !direction.Descending && all(open, isSortKey) && a.scan.Table.Partitioning == nil
			rows := plan.PropertiesOf(a.with(path))
			if rows.IsSortedBy(keys) && (use != readAlways || isStable || rows.AreUnique(sortedColumns(keys))) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

func sortedColumns(keys []plan.SortKey) []*plan.Column {
	return columnsAmong(mapEach(keys, func(key plan.SortKey) plan.Expr { return plan.Bare(key.Value) }))
}

// extremesByIndex gives min and max only the rows at the ends of an index:
//
//	SELECT min(ts), max(ts) FROM r WHERE device = 7
//	=>   SELECT min(ts), max(ts) FROM ((... ORDER BY ts LIMIT 1) UNION ALL (... ORDER BY ts DESC NULLS LAST LIMIT 1))
func (c *Context) extremesByIndex(n *plan.Aggregate) plan.Node {
	if len(n.Calls) == 0 {
		return n
	}
	var ends []plan.SortKey
	for _, call := range n.Calls {
		which := call.Function.Intrinsic
		if (which != function.Min && which != function.Max) || call.Filter != nil || len(call.OrderBy) > 0 {
			return n
		}
		end := plan.SortKey{Value: plan.Bare(call.Args[0])}
		if end.Descending = which == function.Max; !slices.Contains(ends, end) {
			ends = append(ends, end)
		}
	}
	a, ok := c.accessThrough(n.Input, func(plan.Node) bool { return false })
	if !ok || slices.ContainsFunc(a.terms, plan.HasSubquery) && len(ends) > 1 {
		return n
	}
	// The summaries of a whole table's blocks have the extremes of all but its strings.
	if len(a.terms) == 0 && all(ends, func(end plan.SortKey) bool { return !end.Value.Type().HasHeap() }) {
		return n
	}
	union := &plan.Append{Output: n.Input.Columns()}
	for _, end := range ends {
		ordered := c.inIndexOrder(n.Input, []plan.SortKey{end}, readIfWritten, 1)
		if ordered == nil {
			return n
		}
		first := &plan.Limit{Input: ordered, Count: int8Const(1)}
		if len(ends) == 1 {
			return withInput(n, first)
		}
		union.Arms = append(union.Arms, plan.Clone(plan.Arm{Input: first, From: union.Output}, &c.statement.Source))
	}
	return withInput(n, union)
}
