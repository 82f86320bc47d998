package rules

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/plan"
	"qserver/internal/plan/estimate"
	"qserver/internal/types"
)

// seriesCut is a way to meet a seriesDemand by one index of a table.
type seriesCut struct {
	*Context
	scan  *plan.Scan
	index catalog.SortKey
	// series is the number of the index's columns that make a series.
	series int
	// order is as much of the demand's as the index gives within a series. If that is not all, ties are needed.
	order []plan.SortKey
	count plan.Expr
	ties  bool
	// The filter's terms are those that storage applies, others that judge a whole series, and the rest.
	stored, whole, rest []plan.Expr
}

// skipScan returns the rows of a filtered scan that a demand needs, or n itself if no index finds them for less.
func (c *Context) skipScan(n plan.Node, scan *plan.Scan, terms []term, d seriesDemand) plan.Node {
	if scan.Path != nil || slices.ContainsFunc(terms, func(t term) bool { return t.perRow }) {
		return n
	}
	var best *seriesCut
	bestSaving, ends := 0.0, 1.0
	if d.bothEnds {
		ends = 2
	}
	for _, index := range c.sortKeys(scan.Table) {
		cut := &seriesCut{Context: c, scan: scan, index: index, count: d.count}
		if !cut.meets(d, terms) {
			continue
		}
		// An index narrows a plain scan as much as a skip scan.
		scanned := c.estimator.Rows(scan) * c.estimator.Selectivity(plan.AllOf(cut.narrowing()...))
		saving := estimate.ScanCost(scanned+c.estimator.Rows(n)*d.rowWork) - ends*cut.cost()
		if saving > bestSaving || (c.prefersIndexes && best == nil) {
			best, bestSaving = cut, saving
		}
	}
	switch {
	case best == nil:
		return n
	case d.bothEnds && len(best.order) > 0:
		return best.buildBothEnds()
	}
	return best.build()
}

// meets finds the fewest columns of the index that make series fine enough for a demand, and reports if there are any.
func (s *seriesCut) meets(d seriesDemand, terms []term) bool {
	isFixedColumn := func(column *plan.Column) bool { return isFixed(s.scan, exprsOf(terms), column) }
	same := keep(s.scan.Output, isFixedColumn)
	for ; ; s.series++ {
		var next *plan.Column
		if s.series < len(s.index.Columns) {
			next = s.column(s.index.Columns[s.series])
		}
		if !slices.Contains(same, next) && s.isFineEnough(d, same) {
			break
		}
		if s.series == len(s.index.Columns) {
			return false
		}
		if next != nil {
			same = append(same, next)
		}
	}
	s.divide(terms)
	return true
}

// divide sets stored, whole and rest.
func (s *seriesCut) divide(terms []term) {
	for _, t := range terms {
		switch _, _, isStored := s.scan.StoredTerm(t.expr); {
		case isStored:
			s.stored = append(s.stored, t.expr)
		case t.isSafe() && s.isSameFor(s.seriesColumns(), t.expr):
			s.whole = append(s.whole, t.expr)
		default:
			s.rest = append(s.rest, t.expr)
		}
	}
}

// isFineEnough sets order and ties for series whose rows agree on some columns.
func (s *seriesCut) isFineEnough(d seriesDemand, same []*plan.Column) bool {
	isSame := func(e plan.Expr) bool { return s.isSameFor(same, e) }
	order := keep(d.order, func(key plan.SortKey) bool { return !isSame(key.Value) })
	indexed := indexedKeys(s.scan, s.index.Columns[s.series:], order)
	s.order, s.ties = order[:indexed], d.ties || indexed < len(order)
	for i := range s.order {
		s.order[i].Value = plan.Bare(s.order[i].Value)
	}
	return all(d.groups, isSame) && (indexed > 0 || !s.ties)
}

// isSameFor reports whether an expression cannot tell apart the rows of the table that are equal in some columns.
func (s *seriesCut) isSameFor(columns []*plan.Column, e plan.Expr) bool {
	read := outputOf(s.scan).among(plan.FreeColumns(e))
	return all(read, setOf(columns...).has) && (is[*plan.Column](e) || respectsEquality(e, read))
}

// column returns nil for a column of the table that the scan does not put out.
func (s *seriesCut) column(id catalog.ColumnID) *plan.Column {
	if i := slices.Index(s.scan.Stored, id); i >= 0 {
		return s.scan.Output[i]
	}
	return nil
}

func (s *seriesCut) seriesColumns() []*plan.Column {
	return keep(mapEach(s.index.Columns[:s.series], s.column), func(column *plan.Column) bool { return column != nil })
}

// withSeriesColumns returns a copy whose scan puts out all the columns of a series.
func (s seriesCut) withSeriesColumns() *seriesCut {
	scan := *s.scan
	for _, id := range s.index.Columns[:s.series] {
		if stored := scan.Table.ColumnByID(id); !slices.Contains(scan.Stored, id) {
			column := s.statement.Source.New(stored.Name, stored.Type)
			scan.Output, scan.Stored = append(slices.Clip(scan.Output), column), append(slices.Clip(scan.Stored), id)
		}
	}
	s.scan = &scan
	return &s
}

// narrowing returns the terms on the index's own columns.
func (s *seriesCut) narrowing() []plan.Expr {
	return keep(s.stored, func(term plan.Expr) bool {
		_, id, _ := s.scan.StoredTerm(term)
		return slices.Contains(s.index.Columns, id) && !plan.HasSubquery(term)
	})
}

// needsProbes reports whether the series are to be listed first, and then searched one by one. Storage cannot
// count rows by terms that it does not apply, nor find ties. And a probe reads only the time ranges that it must.
func (s *seriesCut) needsProbes() bool {
	isRanged := s.series > 0 && len(s.order) > 0 && s.scan.Table.IsRangedBy(s.index.Columns[s.series])
	return len(s.whole)+len(s.rest) > 0 || s.ties || !is[*plan.Const](s.count) || isRanged
}

func (s *seriesCut) cost() float64 {
	s = s.withSeriesColumns()
	join, columns := s.probes(), s.seriesColumns()
	picksSeries := func(term plan.Expr) bool { return s.isSameFor(columns, term) }
	picking, others := partition(s.stored, picksSeries)
	series := max(s.estimator.Series(s.scan, plan.AsExprs(columns))*s.estimator.Selectivity(plan.AllOf(picking...)), 1)
	// A term that picks series leaves each of them whole.
	join.Terms = slices.Concat(join.Terms[:s.series], others, s.rest)
	join.Keys, join.Bounds = join.Keys[:s.series], nil
	if searched := s.searchOf(*join, s.index); searched != nil {
		join = searched
	}
	tables := 1.0
	if partitioning := s.scan.Table.Partitioning; partitioning != nil {
		prunes := func(term plan.Expr) bool {
			_, id, _ := s.scan.StoredTerm(term)
			return id == partitioning.Keys[0].Column
		}
		tables = max(s.partitionCount(s.scan.Table)*s.estimator.Selectivity(plan.AllOf(keep(s.stored, prunes)...)), 1)
	}
	if s.needsProbes() {
		return series * (estimate.SearchCost(tables) + s.probeCost(join))
	}
	return series * s.estimator.ProbeCost(join, tables)
}

func (s *seriesCut) build() plan.Node {
	if s.needsProbes() {
		return s.withSeriesColumns().probes()
	}
	order := plan.IndexOrder{Series: s.series}
	if order.Limit, _ = rowCount(s.count); len(s.order) > 0 {
		order.Descending, order.NullsFirst = s.order[0].Descending, s.order[0].NullsFirst
	}
	return s.skipping(order, s.stored)
}

// skipping returns the scan that reads the index in an order, under some of the stored terms.
func (s *seriesCut) skipping(order plan.IndexOrder, stored []plan.Expr) plan.Node {
	scan := *s.scan
	scan.Path = s.pathBy(scan.Table, s.index)
	scan.Path.Order = &order
	return filtered(&scan, stored...)
}

// probes returns the index join that searches each series for its first rows. The scan has the columns of a series.
func (s *seriesCut) probes() *plan.IndexJoin {
	columns := s.seriesColumns()
	join := plan.IndexJoin{
		Outer: plan.OneRow(), Inner: s.scan, Nearest: &plan.Nearest{Order: s.order, Count: s.count, Ties: s.ties},
	}
	copies := definitions{}
	if s.series > 0 {
		listed := s.clone(s.skipping(plan.IndexOrder{Series: s.series, Limit: 1}, s.narrowing()), columns)
		join.Outer = &plan.Aggregate{Input: listed.Input, Keys: plan.PassOn(listed.From)}
		for i, column := range columns {
			join.Keys, copies[column] = append(join.Keys, i), listed.From[i]
			join.Terms = append(join.Terms, &plan.Compare{Op: types.NotDistinct, Left: column, Right: listed.From[i]})
		}
	}
	join.Outer = filtered(join.Outer, mapEach(s.whole, copies.into)...)
	join.Terms = slices.Concat(join.Terms, s.stored, s.rest)
	return s.searchOf(join, s.index)
}

// buildBothEnds puts out a series of one row twice, which changes no aggregate that asks for this.
func (s *seriesCut) buildBothEnds() plan.Node {
	first := s.clone(s.build(), s.scan.Output)
	s.order[0].Descending = !s.order[0].Descending
	return &plan.Append{Output: s.scan.Output, Arms: []plan.Arm{first, s.clone(s.build(), s.scan.Output)}}
}

func (s *seriesCut) clone(n plan.Node, columns []*plan.Column) plan.Arm {
	return plan.Clone(plan.Arm{Input: n, From: columns}, &s.statement.Source)
}
