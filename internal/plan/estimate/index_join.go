package estimate

import (
	"slices"

	"qserver/internal/plan"
	"qserver/internal/types"
)

// The work of searching an index, as so many rows of a scan.
const (
	probeRows = 50
	// Each segment has an index of its own, and holds up to segmentRows.
	segmentProbeRows = 30
	segmentRows      = 1 << 20
	// A row is fetched from among its neighbours if the table is clustered by the index, and else on its own.
	clusteredFetchRows = 1
	scatteredFetchRows = 15
)

// narrowBand is the share of a series that is taken to lie between two bounds that come from an outer row.
const narrowBand = 0.02

// Layout is what the cost of a probe depends on, beside statistics.
type Layout struct {
	// Partitions is the number of stored tables that one probe searches.
	Partitions int
	Clustered  bool
}

// ProbeCost returns the work of one search of a table's index that reads so many rows.
func (e *Estimator) ProbeCost(table *plan.Scan, layout Layout, fetched float64) float64 {
	segments, fetch := float64(layout.Partitions)+e.Rows(table)/segmentRows, float64(scatteredFetchRows)
	if layout.Clustered {
		fetch = clusteredFetchRows
	}
	return (probeRows + segments*segmentProbeRows + fetched*fetch) * rowCost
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
	passing := max(e.Selectivity(plan.AllOf(rest...)), leastRange)
	p.Kept = p.Found * passing
	switch {
	case n.Nearest != nil:
		p.Kept = min(p.Kept, rowsOr(n.Nearest.Count, setRows)+rowsOr(n.Nearest.Offset, 0))
	case n.Kind == plan.SemiJoin, n.Kind == plan.AntiJoin, n.Kind == plan.MarkJoin:
		p.Kept = min(p.Kept, 1)
	}
	p.Fetched = p.Kept / passing
	if first := n.Nearest; first != nil && (first.Ties || first.Indexed < len(first.Order)) {
		for _, key := range first.Order[:first.Indexed] {
			columns = append(columns, key.Value)
		}
		p.Fetched = min(p.Fetched+e.Rows(n.Inner)/e.Series(n.Inner, columns), p.Found)
	}
	return p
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
		if terms = append(terms, bound); len(plan.FreeColumns(bound.Right)) > 0 {
			isUpper := slices.Contains([]types.CompareOp{types.Less, types.LessOrEqual}, bound.Op)
			above, below = above || !isUpper, below || isUpper
		}
	}
	if above && below {
		return narrowBand
	}
	return e.Selectivity(plan.AllOf(terms...))
}

// CostOfProbe returns the cost of one probe, for EXPLAIN. It takes the table to be clustered and not partitioned.
func (e *Estimator) CostOfProbe(n *plan.IndexJoin) Cost {
	layout := Layout{Partitions: 1, Clustered: true}
	return Cost{Startup: e.ProbeCost(n.Inner, layout, 0), Total: e.ProbeCost(n.Inner, layout, e.Probe(n).Fetched)}
}

func (e *Estimator) indexJoinCost(n *plan.IndexJoin) Cost {
	outer, probe := e.Cost(n.Outer), e.CostOfProbe(n)
	return Cost{Startup: outer.Startup + probe.Startup, Total: outer.Total + e.Rows(n.Outer)*probe.Total + e.Rows(n)*rowCost}
}
