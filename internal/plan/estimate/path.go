package estimate

import (
	"math"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/plan"
)

// The work of reading through an index. Testing a row in a plain scan costs 2 * rowCost.
const (
	searchCost = 100 * rowCost
	// SeekCost is that of a row that does not lie beside the last one read.
	SeekCost = 50 * rowCost
	// neighbourCost is that of one that does, and mergeCost what it adds to have the rows of all segments in one order.
	neighbourCost = 2 * rowCost
	mergeCost     = 3 * rowCost
	// seriesCost is that of finding a series in each segment. The first row waits only for the series to be listed.
	seriesCost, listingCost = 400 * rowCost, 100 * rowCost
	// Past sharedRows, a plain scan or a sort has the help of other cores.
	sharedRows = 1 << 15
	sortSetup  = 2000 * rowCost
)

// PathCost returns the cost of a scan by its path, with the filter above it, which has the given terms.
func (e *Estimator) PathCost(n *plan.Scan, terms []plan.Expr) Cost {
	rows := e.Rows(n)
	if n.Path == nil {
		return Cost{Total: rows * neighbourCost}
	}
	served, _ := n.IndexTerms(terms)
	found, each := rows*e.Selectivity(plan.AllOf(served...)), SeekCost
	if n.Path.Clustered {
		each = neighbourCost
	}
	order := n.Path.Order
	if order == nil {
		// Storage reads a segment in full where the index would find much of it.
		return Cost{Startup: searchCost, Total: searchCost + min(found*each, rows*neighbourCost)}
	}
	series := e.seriesOf(n, terms, found)
	if order.Limit > 0 {
		found = min(found, series*float64(order.Limit))
	}
	if each += mergeCost; n.Table.Partitioning != nil && (series > 1 || !isRangedBy(n.Table, n.Path)) {
		each += SeekCost
	}
	if series == 1 && found > sharedRows {
		each *= 2
	}
	startup := searchCost + (series-1)*listingCost
	return Cost{Startup: startup, Total: startup + (series-1)*seriesCost + found*each}
}

// seriesOf returns the number of series among the rows that an ordered path finds.
func (e *Estimator) seriesOf(n *plan.Scan, terms []plan.Expr, found float64) float64 {
	series := 1.0
	for _, id := range n.Path.Columns[:n.Path.Order.Series] {
		own, _ := plan.IndexTerms(n, []catalog.ColumnID{id}, terms)
		if i := slices.Index(n.Stored, id); i >= 0 && !n.Fixes(own, id) {
			series *= max(e.Distinct(n.Output[i])*e.Selectivity(plan.AllOf(own...)), 1)
		}
	}
	return max(min(series, found), 1)
}

// isRangedBy reports whether a table's partitions follow each other in the order of a path, and so need no merge.
func isRangedBy(table *catalog.Relation, path *plan.AccessPath) bool {
	return path.Order.Series < len(path.Columns) && table.IsRangedBy(path.Columns[path.Order.Series])
}

// SortCost returns the work of sorting so many rows, of which only the first are wanted.
func SortCost(rows, wanted float64) float64 {
	kept := min(rows, wanted)
	return sortSetup + (rows*neighbourCost + kept*math.Log2(kept+1)*rowCost)
}

// SeriesSaving returns the work that an aggregate is spared if it can group a few series at a time. That is much only
// for groups that outgrow the cache, or for calls that would otherwise run on one core.
func SeriesSaving(rows, groups float64, isSerial bool) (saved float64) {
	const cachedGroups, missCost, serialCost = 1 << 16, 20 * rowCost, 20 * rowCost
	if groups > cachedGroups {
		saved = groups * missCost
	}
	if isSerial {
		saved += rows * serialCost
	}
	return saved
}

// IsWorthSearching reports whether an index may well find a scan's rows faster than reading them all. Since searching
// in vain costs little, it says no only where the statistics show that: a value that is asked for may be a rare one,
// and a range between parameters a narrow one.
func (e *Estimator) IsWorthSearching(n *plan.Scan, served []plan.Expr) bool {
	isKnown := func(term plan.Expr) bool { _, _, _, ok := e.bound(term); return ok }
	e.Rows(n)
	if slices.ContainsFunc(served, func(term plan.Expr) bool { return !isKnown(term) }) {
		return true
	}
	each := SeekCost
	if n.Path.Clustered {
		each = neighbourCost
	}
	return e.Selectivity(plan.AllOf(served...))*each < neighbourCost
}
