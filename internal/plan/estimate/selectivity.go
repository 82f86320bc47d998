package estimate

import (
	"slices"

	"qserver/internal/plan"
	"qserver/internal/types"
)

// The shares of rows that are taken to pass a test about which nothing is known.
const (
	unknownTruth    = 0.5
	unknownRange    = 1.0 / 3
	unknownEquality = 0.1
	// leastRange covers values that were written since the statistics were taken.
	leastRange = 0.0001
)

// Selectivity returns the share of rows for which a condition is true.
func (e *Estimator) Selectivity(condition plan.Expr) float64 {
	switch c := condition.(type) {
	case *plan.Const:
		if c.Value.Bool() {
			return 1
		}
		return 0
	case *plan.And:
		return e.conjunction(c.Terms)
	case *plan.Or:
		fails := 1.0
		for _, term := range c.Terms {
			fails *= 1 - e.Selectivity(term)
		}
		return 1 - fails
	case *plan.Not:
		return 1 - e.Selectivity(c.Arg)
	case *plan.IsNull:
		return max(e.domainOf(c.Arg).nulls, unknownDomain.nulls)
	case *plan.In:
		return min(float64(len(c.List))*e.equality(c.Arg), 0.9)
	case *plan.Compare:
		return e.comparison(c)
	case *plan.Call:
		if c.Function.IsMostlyTrue {
			return 1 - unknownEquality
		}
		if c.Function.Spans != nil {
			// Few of a roll-up's buckets have changed since they were stored.
			return 0.001
		}
		return unknownEquality
	case *plan.AnyElement:
		return unknownEquality
	}
	return unknownTruth
}

// conjunction multiplies the shares of its terms, but takes two bounds on one column as a range.
func (e *Estimator) conjunction(terms []plan.Expr) float64 {
	type limits struct{ above, below float64 }
	var columns []*plan.Column
	ranges := map[*plan.Column]limits{}
	share := 1.0
	for _, term := range terms {
		column, op, passing, ok := e.bound(term)
		if !ok {
			share *= e.Selectivity(term)
			continue
		}
		r, seen := ranges[column]
		if !seen {
			r, columns = limits{1, 1}, append(columns, column)
		}
		if op == types.Less || op == types.LessOrEqual {
			r.below = min(r.below, passing)
		} else {
			r.above = min(r.above, passing)
		}
		ranges[column] = r
	}
	for _, column := range columns {
		share *= max(ranges[column].above+ranges[column].below-1, leastRange)
	}
	return share
}

// bound reads a term that limits a column of known extremes by a constant, and returns the share that passes.
func (e *Estimator) bound(term plan.Expr) (column *plan.Column, op types.CompareOp, passing float64, ok bool) {
	c, ok := term.(*plan.Compare)
	if !ok || c.Op < types.Less || c.Op > types.GreaterOrEqual {
		return nil, 0, 0, false
	}
	column, isColumn := c.Left.(*plan.Column)
	limit, isConstant := c.Right.(*plan.Const)
	if !isColumn || !isConstant {
		return nil, 0, 0, false
	}
	d := e.domainOf(column)
	at, ok := position(limit.Value, limit.DataType)
	if !ok || !d.bounded || d.high <= d.low {
		return nil, 0, 0, false
	}
	passing = (at - d.low) / (d.high - d.low)
	if c.Op == types.Greater || c.Op == types.GreaterOrEqual {
		passing = 1 - passing
	}
	passing *= 1 - 1/d.distinct
	if c.Op == types.LessOrEqual || c.Op == types.GreaterOrEqual {
		passing += 1 / d.distinct
	}
	if !(passing > leastRange) {
		passing = leastRange
	}
	return column, c.Op, min(passing, 1), true
}

func (e *Estimator) comparison(c *plan.Compare) float64 {
	switch c.Op {
	case types.Equal, types.NotDistinct:
		return min(e.equality(c.Left), e.equality(c.Right))
	case types.NotEqual, types.Distinct:
		return max(1-min(e.equality(c.Left), e.equality(c.Right)), unknownTruth)
	}
	if _, _, passing, ok := e.bound(c); ok {
		return passing
	}
	return unknownRange
}

// equality returns the share of rows in which an expression has any one value.
// One whose values were not counted mostly has far fewer than it could.
func (e *Estimator) equality(value plan.Expr) float64 {
	d := e.domainOf(value)
	if d.counted {
		return 1 / d.distinct
	}
	return 1 / min(d.distinct, unknownDomain.distinct)
}

// KeySelectivity returns the share of pairs of rows that agree on all keys.
// Keys between the same two relations, which are known here by their sizes, form
// a compound key. Its columns are far from independent, so it is taken to have
// no more values than the smaller relation has rows.
func (e *Estimator) KeySelectivity(keys []*plan.Compare) float64 {
	type compound struct{ leftRows, rightRows, combinations, widest float64 }
	compounds := make([]compound, 0, 4)
	for _, key := range keys {
		left, right := e.domainOf(key.Left), e.domainOf(key.Right)
		distinct := max(left.distinct, right.distinct)
		i := slices.IndexFunc(compounds, func(c compound) bool {
			return c.leftRows == left.rows && c.rightRows == right.rows
		})
		if i < 0 {
			i, compounds = len(compounds), append(compounds, compound{left.rows, right.rows, 1, 1})
		}
		compounds[i].combinations *= distinct
		compounds[i].widest = max(compounds[i].widest, distinct)
	}
	share := 1.0
	for _, c := range compounds {
		share /= max(c.widest, min(c.combinations, c.leftRows, c.rightRows))
	}
	return share
}
