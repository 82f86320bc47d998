package rules

import (
	"slices"

	"qserver/internal/catalog"
	partitions "qserver/internal/catalog/partition"
	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// tableQuery is a query of some rows, taken apart so that an index join or an as-of join can stand for it.
// Its expressions read the columns of those rows, and those of the outer row.
type tableQuery struct {
	rows plan.Node
	// scan is rows, if that is an indexed table.
	scan  *plan.Scan
	terms []plan.Expr
	order []plan.SortKey
	limit *plan.Limit
	// having are the terms that stood above the limit.
	having []plan.Expr
	// defined has the columns of the query that are not those of rows.
	defined definitions
	// aggregates says that the query gives a row of NULLs where the table has none. defined then holds for that too.
	aggregates bool
}

// asTableQuery returns nil for a query that does more than filter, sort, limit and project a table.
func (c *Context) asTableQuery(n plan.Node) *tableQuery {
	switch n := n.(type) {
	case *plan.Scan:
		if n.Path == nil && len(c.sortKeys(n.Table)) > 0 {
			return &tableQuery{rows: n, scan: n}
		}
	case *plan.Filter, *plan.Project, *plan.Sort, *plan.Limit, *plan.Aggregate:
		if q := c.asTableQuery(plan.Inputs(n)[0]); q != nil && !c.callsVolatile(n) && q.add(n) {
			return q
		}
	}
	return nil
}

func (q *tableQuery) add(n plan.Node) bool {
	_, isProjection := n.(*plan.Project)
	if !q.defined.canCopyInto(plan.Exprs(n)...) || (q.aggregates && !isProjection) {
		return false
	}
	switch n := plan.MapExprs(n, q.defined.into).(type) {
	case *plan.Project:
		q.defined = definitionsOf(n.Assignments)
	case *plan.Filter:
		if q.limit != nil {
			q.having = append(q.having, plan.Conjuncts(n.Condition)...)
		} else {
			q.terms = append(q.terms, plan.Conjuncts(n.Condition)...)
		}
	case *plan.Sort:
		if q.limit != nil || q.order != nil {
			return false
		}
		q.order = n.Keys
	case *plan.Limit:
		if q.limit != nil {
			return false
		}
		q.limit = n
	case *plan.Aggregate:
		return q.limit == nil && len(n.Keys) == 0 && q.addExtremes(n.Calls)
	}
	return true
}

// addExtremes reads aggregates that all take their answers from one row as ORDER BY with LIMIT 1.
func (q *tableQuery) addExtremes(calls []plan.AggregateCall) bool {
	q.order, q.limit, q.defined, q.aggregates = nil, &plan.Limit{Count: int8Const(1)}, definitions{}, true
	for _, call := range calls {
		key, ok := extremeOf(call)
		if !ok || !isNullWhenPadded(key.Value, outputOf(q.rows)) || (q.order != nil && q.order[0] != key) {
			return false
		}
		q.order = []plan.SortKey{key}
		q.defined[call.Output] = retyped(q.nullIfPadded(call.Args[0], key.Value), call.Output.DataType)
	}
	if q.order != nil {
		q.terms = append(q.terms, &plan.Not{Arg: isNull(q.order[0].Value)})
	}
	return q.order != nil
}

// extremeOf returns the order in which the first row gives an aggregate its answer, if there is one.
func extremeOf(call plan.AggregateCall) (key plan.SortKey, ok bool) {
	switch call.Function.Intrinsic {
	case function.Min, function.First:
	case function.Max, function.Last:
		key.Descending = true
	default:
		return key, false
	}
	key.Value = plan.Bare(call.Args[len(call.Args)-1])
	return key, call.Filter == nil
}

// nullIfPadded returns a value as it is read above a left join. present is NULL only for a padded row.
func (q *tableQuery) nullIfPadded(value, present plan.Expr) plan.Expr {
	if isNullWhenPadded(value, outputOf(q.rows)) {
		return value
	}
	return when(&plan.Not{Arg: isNull(present)}, value, plan.NullConst(value.Type()))
}

// valueAbove returns an expression over the query's columns as it is read above the join that stands for the query.
func (q *tableQuery) valueAbove(join plan.Node, e plan.Expr) plan.Expr {
	if e = q.defined.into(e); q.aggregates {
		return e
	}
	if present := markOfMatch(join); present != nil {
		return q.nullIfPadded(e, present)
	}
	return e
}

// markOfMatch returns a value that is NULL only in the rows that a join pads, or nil if it pads none.
func markOfMatch(n plan.Node) plan.Expr {
	switch n := n.(type) {
	case *plan.AsOfJoin:
		if padsRight(n.Kind) {
			return n.Order()[0].Value
		}
	case *plan.IndexJoin:
		if keys, bounds, _ := n.Search(); padsRight(n.Kind) {
			return slices.Concat(keys, bounds)[0].Left
		}
	}
	return nil
}

// columnsAbove returns a join with those of the query's columns that it lacks.
func (q *tableQuery) columnsAbove(join plan.Node, columns []*plan.Column) plan.Node {
	computed := keep(columns, func(column *plan.Column) bool { return q.defined[column] != nil })
	if len(computed) == 0 {
		return join
	}
	return extended(join, mapEach(computed, func(column *plan.Column) plan.Assignment {
		return plan.Assignment{Column: column, Value: q.valueAbove(join, column)}
	})...)
}

// mayReadAhead reports whether it would go unnoticed that an index join takes more outer rows than are asked for.
func (c *Context) mayReadAhead(outer plan.Node) bool {
	effects := false
	if c.has&volatiles != 0 {
		plan.ReplaceIn(outer, func(e plan.Expr) plan.Expr {
			if call, ok := e.(*plan.Call); ok && call.Function.Volatility == function.Volatile {
				effects = effects || call.Function.HasEffects || call.Function.RunsStatements
			}
			return nil
		})
	}
	return !effects && !plan.WritesOrLocks(outer)
}

// cheapestSearch completes a join with the best index of its inner table, and returns
// it with the cost of a probe. It returns nil if no index is searched by a value of the outer row.
func (c *Context) cheapestSearch(join plan.IndexJoin) (best *plan.IndexJoin, cost float64) {
	outer := outputOf(join.Outer)
	for _, index := range c.sortKeys(join.Inner.Table) {
		searched := c.searchOf(join, index)
		readsOuter := func(i int) bool { return outer.isReadBy(searched.Terms[i]) }
		if searched == nil || !slices.ContainsFunc(slices.Concat(searched.Keys, searched.Bounds), readsOuter) {
			continue
		}
		if own := c.probeCost(searched); best == nil || own < cost {
			best, cost = searched, own
		}
	}
	if best == nil || !c.mayReadAhead(join.Outer) {
		return nil, 0
	}
	return best, cost
}

// searchOf returns a join with the keys and bounds that its terms have for an index,
// or nil if the index cannot give the order of its Nearest. It keeps the keys that the join has already.
func (c *Context) searchOf(join plan.IndexJoin, index catalog.SortKey) *plan.IndexJoin {
	inner := *join.Inner
	inner.Path = c.pathBy(inner.Table, index)
	join.Inner, join.Terms = &inner, slices.Clone(join.Terms)
	for _, id := range index.Columns[len(join.Keys):] {
		equalities, bounds := comparisonsOf(&join, id)
		if len(equalities) == 0 || join.MatchesNulls() {
			join.Bounds = bounds
			break
		}
		join.Keys = append(slices.Clip(join.Keys), equalities[0])
	}
	if join.Nearest == nil {
		return &join
	}
	nearest := *join.Nearest
	nearest.Order = keep(nearest.Order, func(key plan.SortKey) bool { return !isFixed(&inner, join.Terms, key.Value) })
	nearest.Indexed = indexedKeys(&inner, index.Columns[len(join.Keys):], nearest.Order)
	if join.Nearest = &nearest; nearest.Indexed == 0 && (len(nearest.Order) > 0 || nearest.Ties) {
		return nil
	}
	return &join
}

// comparisonsOf returns the positions of the terms that compare a column of the inner
// table with a value from elsewhere. It turns each so that the column is on its left.
func comparisonsOf(join *plan.IndexJoin, id catalog.ColumnID) (equalities, bounds []int) {
	for i, term := range join.Terms {
		simple, column, ok := join.Inner.StoredTerm(term)
		if !ok || column != id || simple.Kind != plan.CompareTerm || simple.Op == types.NotEqual {
			continue
		}
		if compare, isCompare := term.(*plan.Compare); !isCompare {
			// A boolean column stands alone, or beneath a NOT.
			join.Terms[i] = &plan.Compare{Op: simple.Op, Left: simple.Column, Right: simple.Operands[0]}
		} else if compare.Left == simple.Operands[0] {
			join.Terms[i] = &plan.Compare{Op: simple.Op, Left: compare.Right, Right: compare.Left}
		}
		if simple.Op == types.Equal {
			equalities = append(equalities, i)
		} else {
			bounds = append(bounds, i)
		}
	}
	return equalities, bounds
}

// isFixed reports whether some terms leave a column of a scan one value.
func isFixed(scan *plan.Scan, terms []plan.Expr, column plan.Expr) bool {
	id, isStored := scan.StoredColumn(column)
	return isStored && scan.Fixes(terms, id)
}

// indexedKeys returns how many of the first sort keys are given by reading some columns of an index in one direction.
func indexedKeys(scan *plan.Scan, columns []catalog.ColumnID, order []plan.SortKey) int {
	for i, key := range order {
		id, isStored := scan.StoredColumn(key.Value)
		if !isStored || i == len(columns) || id != columns[i] || key.Descending != order[0].Descending {
			return i
		}
		if i > 0 && key.NullsFirst != key.Descending && !scan.Table.ColumnByID(id).NotNull {
			return i
		}
	}
	return len(order)
}

// probeCost takes a probe to search one partition if the index's columns say which, or which comes first.
func (c *Context) probeCost(join *plan.IndexJoin) float64 {
	table, index, searched := join.Inner.Table, join.Inner.Path.Columns, len(join.Keys)
	if len(join.Bounds) > 0 || join.Nearest != nil {
		searched = min(searched+1, len(index))
	}
	tables := 1.0
	if table.Partitioning != nil && !slices.Contains(index[:searched], table.Partitioning.Keys[0].Column) {
		tables = c.partitionCount(table)
	}
	return c.estimator.ProbeCost(join, tables)
}

func (c *Context) partitionCount(table *catalog.Relation) float64 {
	return float64(partitions.Of(c.catalog, table).Len())
}
