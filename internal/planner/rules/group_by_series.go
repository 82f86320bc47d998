package rules

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/plan"
	"qserver/internal/plan/estimate"
)

// groupedBySeries reads a table a series at a time for an aggregate whose groups lie within series, if that pays:
//
//	SELECT device, date_trunc('minute', ts), avg(v) FROM r GROUP BY 1, 2
func (c *Context) groupedBySeries(n *plan.Aggregate) plan.Node {
	a, ok := c.accessOf(n.Input)
	if !ok || readsOrder(n) || c.callsVolatile(n) {
		return n
	}
	isKey := func(id catalog.ColumnID) bool {
		return a.fixed(id) || slices.ContainsFunc(n.Keys, func(key plan.Assignment) bool {
			column, ok := a.column(key.Value)
			return ok && column == id
		})
	}
	for _, key := range a.keys {
		series := slices.IndexFunc(key.Columns, func(id catalog.ColumnID) bool { return !isKey(id) })
		if series < 0 {
			series = len(key.Columns) - 1
		}
		path := c.pathBy(a.scan.Table, key)
		hasSeries := !all(key.Columns[:series], a.fixed) && !a.fixed(key.Columns[series])
		if !hasSeries || (!path.Clustered && !c.prefersIndexes) {
			continue
		}
		path.Order = &plan.IndexOrder{Series: series}
		// A lone DISTINCT runs on all cores as it is.
		isSerial := slices.ContainsFunc(n.Calls, func(call plan.AggregateCall) bool {
			return (call.Distinct && len(n.Calls) > 1) || (len(call.OrderBy) > 0 && call.Function.NewUnsorted == nil)
		})
		saved := estimate.SeriesSaving(c.estimator.Rows(n.Input), c.estimator.Rows(n), isSerial)
		plain := c.estimator.PathCost(a.by(c.searchPath(a)), a.terms).Total
		if c.prefersIndexes || c.estimator.PathCost(a.by(path), a.terms).Total < plain+saved {
			return withInput(n, a.with(path))
		}
	}
	return n
}
