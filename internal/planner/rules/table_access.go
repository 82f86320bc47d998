package rules

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/plan"
)

// tableAccess is the scan of a table with its filter, as a node some way above them sees it.
type tableAccess struct {
	scan *plan.Scan
	// above has the nodes over the scan, from the top down. Each keeps the order of the next.
	above []plan.Node
	// terms are those of the filter directly above the scan, and exact says that storage applies them all.
	terms []plan.Expr
	exact bool
	// keys are the table's indexes.
	keys []catalog.SortKey
}

// accessOf finds the scan beneath projections and one filter, if it has no path yet and its table has an index.
func (c *Context) accessOf(n plan.Node) (*tableAccess, bool) {
	return c.accessThrough(n, func(n plan.Node) bool {
		_, isProjection := n.(*plan.Project)
		return isProjection
	})
}

// accessThrough is accessOf beneath any nodes that pass a test, keep their input's order and call nothing volatile.
func (c *Context) accessThrough(n plan.Node, passes func(plan.Node) bool) (*tableAccess, bool) {
	a := &tableAccess{}
	for ; n != nil && !c.callsVolatile(n); n = plan.KeepsOrder(n) {
		if scan, ok := n.(*plan.Scan); ok {
			a.scan, a.keys = scan, c.sortKeys(scan.Table)
			a.exact = all(a.terms, func(term plan.Expr) bool { _, _, ok := scan.StoredTerm(term); return ok })
			return a, scan.Path == nil && len(a.keys) > 0
		}
		if filter, ok := n.(*plan.Filter); ok && isScan(filter.Input) {
			a.terms = plan.Conjuncts(filter.Condition)
		} else if !passes(n) {
			break
		}
		a.above = append(a.above, n)
	}
	return nil, false
}

func isScan(n plan.Node) bool {
	_, ok := n.(*plan.Scan)
	return ok
}

func (c *Context) sortKeys(table *catalog.Relation) []catalog.SortKey {
	if c.catalog == nil {
		return nil
	}
	keys := c.catalog.SortKeys(table)
	if table.Partitioning == nil {
		return keys
	}
	// Each partition numbers its hidden columns for itself.
	for i, key := range keys {
		if hidden := slices.IndexFunc(key.Columns, func(id catalog.ColumnID) bool { return id < 0 }); hidden >= 0 {
			keys[i].Columns = key.Columns[:hidden:hidden]
		}
	}
	return keep(keys, func(key catalog.SortKey) bool { return len(key.Columns) > 0 })
}

// column returns the stored column that an expression over the top node's rows is, in the same order.
func (a *tableAccess) column(e plan.Expr) (catalog.ColumnID, bool) {
	for _, n := range a.above {
		if project, ok := n.(*plan.Project); ok {
			if i := slices.IndexFunc(project.Assignments, func(a plan.Assignment) bool {
				return plan.Expr(a.Column) == plan.Bare(e)
			}); i >= 0 {
				e = project.Assignments[i].Value
			}
		}
	}
	return a.scan.StoredColumn(e)
}

// fixed reports whether the filter leaves a column one value, which may be NULL.
func (a *tableAccess) fixed(id catalog.ColumnID) bool { return a.scan.Fixes(a.terms, id) }

// by returns the scan with a path.
func (a *tableAccess) by(path *plan.AccessPath) *plan.Scan {
	scan := *a.scan
	scan.Path = path
	return &scan
}

// with returns the top node, over a scan by the given path.
func (a *tableAccess) with(path *plan.AccessPath) plan.Node {
	var rebuilt, replaced plan.Node = a.by(path), a.scan
	for _, n := range slices.Backward(a.above) {
		rebuilt, replaced = plan.MapInputs(n, func(input plan.Node) plan.Node {
			if input == replaced {
				return rebuilt
			}
			return input
		}), n
		if join, ok := rebuilt.(*plan.Join); ok && path.Order != nil {
			join.KeepOrder = true
		}
	}
	return rebuilt
}
