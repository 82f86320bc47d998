package rules

import (
	"math"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/plan"
)

// choosePaths gives each scan its cheapest access path. One that comes in the order of a sort above takes its place:
//
//	SELECT * FROM r WHERE device = 7 ORDER BY ts DESC LIMIT 1   =>   Limit (Index Scan Backward using (device, ts))
//
// It comes after the rules that move nodes, since none of those knows that the order of a scan may be read.
func choosePaths(c *Context, root plan.Node) plan.Node { return c.withPaths(root, c.order, allRows) }

// chooseLeadingPaths chooses just the paths that let a LIMIT stop early. It comes before the index joins are chosen,
// which know nothing of that, and would read all the rows that match.
func chooseLeadingPaths(c *Context, root plan.Node) plan.Node {
	var visit func(n plan.Node, use orderUse, wanted float64) plan.Node
	visit = func(n plan.Node, use orderUse, wanted float64) plan.Node {
		if sort, ok := n.(*plan.Sort); ok && wanted < allRows {
			if ordered := c.inIndexOrder(sort.Input, sort.Keys, use, wanted); ordered != nil {
				return ordered
			}
		}
		wanted = wantedBeneath(n, wanted)
		return c.mapOrdered(n, use, func(input plan.Node, use orderUse) plan.Node { return visit(input, use, wanted) })
	}
	return visit(root, c.order, allRows)
}

// allRows is the number of rows that are wanted of a node with no LIMIT above it.
const allRows = math.MaxFloat64

// withPaths takes the use made of the order of n, and how many of its rows are likely to be read.
func (c *Context) withPaths(n plan.Node, use orderUse, wanted float64) plan.Node {
	switch node := n.(type) {
	case *plan.Scan:
		scan := *node
		scan.AnyOrder = scan.AnyOrder || use != readAlways
		return &scan
	case *plan.Filter:
		if isScan(node.Input) {
			n = c.searched(node)
		}
	case *plan.Sort:
		if ordered := c.inIndexOrder(node.Input, node.Keys, use, wanted); ordered != nil {
			return c.withPaths(ordered, max(use, readIfWritten), allRows)
		}
	case *plan.Window:
		if ordered := c.inIndexOrder(node.Input, node.SortKeys(), use, allRows); ordered != nil {
			window := *node
			window.Input, window.Presorted = ordered, true
			n = &window
		}
	case *plan.Aggregate:
		if len(node.Keys) == 0 {
			n = c.extremesByIndex(node)
		} else {
			n = c.groupedBySeries(node)
		}
	}
	wanted = wantedBeneath(n, wanted)
	return c.mapOrdered(n, use, func(input plan.Node, use orderUse) plan.Node {
		return c.withPaths(input, use, wanted)
	})
}

// wantedBeneath returns how many rows of its input a node is likely to read, if so many of its own are.
func wantedBeneath(n plan.Node, wanted float64) float64 {
	switch n := n.(type) {
	case *plan.Limit:
		return rowsRead(n)
	case *plan.Project, *plan.Barrier, *plan.Lock, *plan.Fill:
		return wanted
	case *plan.Filter:
		if hasEffects(n.Condition) {
			return wanted
		}
	}
	return allRows
}

// rowsRead returns how many rows a limit takes from its input. A count that is no constant is mostly a page's worth.
func rowsRead(n *plan.Limit) (rows float64) {
	const page = 100
	if n.Count == nil || isNeverTrue(n.Count) {
		return allRows
	}
	for _, e := range []plan.Expr{n.Count, n.Offset} {
		if count, isKnown := rowCount(e); isKnown {
			rows += float64(count)
		} else if e != nil {
			rows += page
		}
	}
	return rows
}

// searched gives the scan beneath a filter the index that finds its rows fastest, if any is worth searching.
func (c *Context) searched(n *plan.Filter) plan.Node {
	// The terms before a volatile one are tested first in any case.
	terms := plan.Conjuncts(n.Condition)
	if first := slices.IndexFunc(terms, c.isVolatile); first > 0 {
		early := &plan.Filter{Input: n.Input, Condition: plan.AllOf(terms[:first]...)}
		if found := c.searched(early); found != plan.Node(early) {
			return filtered(found, terms[first:]...)
		}
	}
	if a, ok := c.accessOf(n); ok {
		if path := c.searchPath(a); path != nil {
			return a.with(path)
		}
	}
	return n
}

// searchPath asks for statistics only where there is a choice, which spares the shortest statements their cost.
func (c *Context) searchPath(a *tableAccess) (best *plan.AccessPath) {
	var paths []*plan.AccessPath
	for _, key := range a.keys {
		served, _ := plan.IndexTerms(a.scan, key.Columns, a.terms)
		if len(served) == 0 {
			continue
		}
		path := c.pathBy(a.scan.Table, key)
		if a.scan.Table.KeyByID(key.Index.ID) != nil && all(key.Columns, a.fixed) {
			return path
		}
		if c.prefersIndexes || a.fixed(key.Columns[0]) || c.estimator.IsWorthSearching(a.by(path), served) {
			paths = append(paths, path)
		}
	}
	for _, path := range paths {
		if best == nil || c.findsFaster(a, path, best) {
			best = path
		}
	}
	return best
}

// findsFaster compares two unordered paths. Where they seem alike, the one that serves more terms may prove better.
func (c *Context) findsFaster(a *tableAccess, path, other *plan.AccessPath) bool {
	cost, otherCost := c.estimator.PathCost(a.by(path), a.terms), c.estimator.PathCost(a.by(other), a.terms)
	if cost != otherCost {
		return cost.Total < otherCost.Total
	}
	served, _ := plan.IndexTerms(a.scan, path.Columns, a.terms)
	otherServed, _ := plan.IndexTerms(a.scan, other.Columns, a.terms)
	return c.estimator.Selectivity(plan.AllOf(served...)) < c.estimator.Selectivity(plan.AllOf(otherServed...))
}

// pathBy returns the unordered path through an index.
func (c *Context) pathBy(table *catalog.Relation, key catalog.SortKey) *plan.AccessPath {
	cluster := c.catalog.ClusterKey(table)
	shared := min(len(cluster), len(key.Columns))
	return &plan.AccessPath{SortKey: key, Clustered: shared > 0 && slices.Equal(cluster[:shared], key.Columns[:shared])}
}
