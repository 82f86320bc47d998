package estimate

import (
	"math"

	"qserver/internal/catalog"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// origin is where a column was defined: in a table, by an expression, or in
// some other way. Statistics are fetched only for the columns that are asked about.
type origin struct {
	rows   float64
	table  *catalog.Relation
	stored catalog.ColumnID
	value  plan.Expr
}

// domain describes the values of an expression.
type domain struct {
	distinct float64
	// counted says that distinct is a statistic, and not just the most that there can be.
	counted bool
	// rows is the size of the relation that the values come from.
	rows float64
	// nulls is the share of NULLs.
	nulls float64
	// low and high are the extremes, if bounded.
	low, high float64
	bounded   bool
}

// unknownDomain has PostgreSQL's guess at the number of distinct values.
var unknownDomain = domain{distinct: 200, rows: MostRows, nulls: 0.005}

func (e *Estimator) define(columns []*plan.Column, rows float64) float64 {
	for _, column := range columns {
		e.origins[column] = origin{rows: rows}
	}
	return rows
}

func (e *Estimator) assign(assignments []plan.Assignment, rows float64) float64 {
	for _, assignment := range assignments {
		if assignment.Value != plan.Expr(assignment.Column) {
			e.origins[assignment.Column] = origin{rows: rows, value: assignment.Value}
		}
	}
	return rows
}

// Distinct returns the number of values that an expression may take.
func (e *Estimator) Distinct(value plan.Expr) float64 { return e.domainOf(value).distinct }

// remaining returns the number of values that are left once each table has been filtered.
func (e *Estimator) remaining(value plan.Expr) float64 {
	const mostRenames = 8
	distinct := e.Distinct(value)
	for range mostRenames {
		column, _ := value.(*plan.Column)
		if rows, ok := e.filtered[column]; ok {
			return min(distinct, rows)
		}
		value = e.origins[column].value
	}
	return distinct
}

func (e *Estimator) domainOf(value plan.Expr) domain {
	switch value := value.(type) {
	case *plan.Column:
		return e.columnDomain(value)
	case *plan.Const, *plan.Param:
		return domain{distinct: 1, rows: 1}
	}
	widest := domain{distinct: 1, rows: 1}
	for _, arg := range plan.Args(value) {
		if d := e.domainOf(arg); d.distinct > widest.distinct {
			widest = d
		}
	}
	widest.bounded, widest.counted = false, false
	if value.Type().Is(types.Bool) {
		widest.distinct = min(widest.distinct, 2)
	}
	return widest
}

func (e *Estimator) columnDomain(column *plan.Column) domain {
	if d, ok := e.domains[column]; ok {
		return d
	}
	from, ok := e.origins[column]
	if !ok {
		return unknownDomain
	}
	d := domain{distinct: from.rows, rows: from.rows, nulls: unknownDomain.nulls}
	switch {
	case from.table != nil:
		d = storedDomain(e.statistics.ColumnStatistics(from.table, from.stored), column.DataType, from.rows)
	case from.value != nil:
		// A rewrite may have defined two columns by each other at different times.
		e.domains[column] = d
		d = e.domainOf(from.value)
	}
	d.distinct, d.rows = max(d.distinct, 1), max(d.rows, 1)
	e.domains[column] = d
	return d
}

func storedDomain(statistics catalog.ColumnStatistics, t *types.Type, rows float64) domain {
	d := domain{distinct: rows, rows: rows, nulls: min(float64(statistics.Nulls)/max(rows, 1), 1)}
	if statistics.Distinct > 0 {
		d.distinct, d.counted = min(float64(statistics.Distinct), rows), true
	}
	low, hasLow := position(statistics.Min, t)
	high, hasHigh := position(statistics.Max, t)
	if hasLow && hasHigh {
		d.low, d.high, d.bounded = low, high, true
		if t.Rep == types.RepInt {
			d.distinct = min(d.distinct, high-low+1)
		}
	}
	return d
}

// position places a value on the number line, if its type has one.
func position(v types.Value, t *types.Type) (float64, bool) {
	switch {
	case v.Null:
		return 0, false
	case t.Rep == types.RepInt:
		return float64(v.Word), true
	case t.Rep == types.RepFloat:
		return v.Float(), !math.IsNaN(v.Float()) && !math.IsInf(v.Float(), 0)
	case t.Rep == types.RepNumeric && v.High >= 0:
		return float64(v.Word) * math.Pow10(-int(v.High)), true
	}
	return 0, false
}
