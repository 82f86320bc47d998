package estimate

import (
	"math"
	"slices"

	"qserver/internal/plan"
	"qserver/internal/types"
)

// narrowBand is the share of a series that is taken to lie between two bounds that come from an outer row.
const narrowBand = 0.02

// probeCost is that of finding a series in one segment, and unpacking the neighbourhood of a row there.
const probeCost = 500 * rowCost

// residualCost is that of a row which a probe fetches in rounds, only for the executor to test and drop it.
const residualCost = 15 * rowCost

// mostRows is the share of rows past which a term is trusted to let a search end early. No blind guess reaches it.
const mostRows = 0.75

// SearchCost returns the work of finding where a series starts in so many stored tables.
func SearchCost(tables float64) float64 { return tables * searchCost }

// ProbeCost returns the work of an index join for one outer row, if that searches so many stored tables.
func (e *Estimator) ProbeCost(n *plan.IndexJoin, tables float64) float64 {
	const segmentRows = 1 << 20
	probe, each := e.Probe(n), SeekCost
	if n.Inner.Path.Clustered {
		each = neighbourCost
	}
	if probe.Exhaustive {
		each = max(each, residualCost)
	}
	// Each segment has an index of its own. Rows mostly arrive in the order of their times, so a
	// search for part of a series opens that part of them. Whether they arrive in that of a lone key is not known.
	segments := e.Rows(n.Inner) / segmentRows * min(probe.Fetched*probe.Series/e.Rows(n.Inner), 1)
	if probe.Found < segments {
		segments = math.Sqrt(segments)
	}
	return max(tables, segments)*probeCost + probe.Fetched*each
}

// ScanCost returns the work of reading so many rows in turn.
func ScanCost(rows float64) float64 { return rows * rowCost }

// Series returns the number of combinations that some columns take in a whole table.
func (e *Estimator) Series(table *plan.Scan, columns []plan.Expr) float64 {
	rows, series := e.Rows(table), 1.0
	for _, column := range columns {
		series = min(series*e.Distinct(column), rows)
	}
	return series
}

// Probe describes the search for one outer row of an index join.
type Probe struct {
	// Series is the number of values that the keys have in the table.
	Series float64
	// Found is the rows within the keys and bounds, Fetched those of them that are read, and Kept those put out.
	Found, Fetched, Kept float64
	// Passing is the share of Found that the other terms let through.
	Passing float64
	// Exhaustive says that the search wants only its first matches, but is taken to find none and so fetch all of
	// Found.
	Exhaustive bool
}

// Probe estimates the search for one outer row.
func (e *Estimator) Probe(n *plan.IndexJoin) Probe {
	e.Rows(n.Outer)
	keys, bounds, rest := n.Search()
	columns := make([]plan.Expr, len(keys))
	for i, key := range keys {
		columns[i] = key.Left
	}
	p := Probe{Series: e.Series(n.Inner, columns)}
	p.Found = e.Rows(n.Inner) / p.Series * e.boundsSelectivity(bounds)
	p.Passing = max(e.Selectivity(plan.AllOf(rest...)), leastRange)
	p.Kept = p.Found * p.Passing
	switch {
	case n.Nearest != nil:
		p.Kept = min(p.Kept, rowsOr(n.Nearest.Count, setRows)+rowsOr(n.Nearest.Offset, 0))
	case n.Kind == plan.SemiJoin, n.Kind == plan.AntiJoin, n.Kind == plan.MarkJoin:
		p.Kept = min(p.Kept, 1)
	default:
		p.Fetched = p.Found
		return p
	}
	p.Fetched = p.Kept / p.Passing
	p.Exhaustive = slices.ContainsFunc(rest, func(term plan.Expr) bool { return e.mayExhaust(n, term) })
	if p.Exhaustive {
		p.Fetched = p.Found
	}
	if first := n.Nearest; first != nil && (first.Ties || first.Indexed < len(first.Order)) {
		for _, key := range first.Order[:first.Indexed] {
			columns = append(columns, key.Value)
		}
		p.Fetched = min(p.Fetched+e.Rows(n.Inner)/e.Series(n.Inner, columns), p.Found)
	}
	return p
}

// mayExhaust reports whether a term outside the index could make each probe read on through rows that a plan without
// the index drops just once, by its scan's filter or its hash table. A probe never gives up, so that risk is its cost.
func (e *Estimator) mayExhaust(n *plan.IndexJoin, term plan.Expr) bool {
	read := plan.FreeColumns(term)
	reads := func(input plan.Node) bool {
		return slices.ContainsFunc(input.Columns(), func(own *plan.Column) bool { return slices.Contains(read, own) })
	}
	if reads(n.Outer) && reads(n.Inner) {
		// A hash join too tests any other such term on every pair.
		compare, ok := term.(*plan.Compare)
		return ok && (compare.Op == types.Equal || compare.Op == types.NotDistinct)
	}
	// Storage tests a term about as fast as in a scan. That is still too slow if each probe may cross the whole table,
	// unless the other plan must pair and sort all the rows that pass.
	if _, _, isStored := n.Inner.StoredTerm(term); isStored && (len(n.Keys) > 0 || n.Nearest != nil) {
		return false
	}
	return e.Selectivity(term) < mostRows
}

func rowsOr(count plan.Expr, unknown float64) float64 {
	if constant, ok := count.(*plan.Const); ok && !constant.Value.Null {
		return float64(constant.Value.Word)
	}
	return unknown
}

func (e *Estimator) boundsSelectivity(bounds []*plan.Compare) float64 {
	var terms []plan.Expr
	var above, below bool
	for _, bound := range bounds {
		terms = append(terms, bound)
		if len(plan.FreeColumns(bound.Right)) > 0 {
			isUpper := slices.Contains([]types.CompareOp{types.Less, types.LessOrEqual}, bound.Op)
			above, below = above || !isUpper, below || isUpper
		}
	}
	if above && below {
		return narrowBand
	}
	return e.Selectivity(plan.AllOf(terms...))
}

// CostOfProbe returns the cost of one probe, for EXPLAIN. It does not know how many partitions are searched.
func (e *Estimator) CostOfProbe(n *plan.IndexJoin) Cost {
	return Cost{Startup: probeCost, Total: e.ProbeCost(n, 1)}
}

func (e *Estimator) indexJoinCost(n *plan.IndexJoin) Cost {
	outer, probe := e.Cost(n.Outer), e.CostOfProbe(n)
	work := e.Rows(n.Outer)*probe.Total + e.Rows(n)*rowCost
	return Cost{Startup: outer.Startup + probe.Startup, Total: outer.Total + work}
}
