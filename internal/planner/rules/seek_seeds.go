package rules

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/plan"
	"qserver/internal/planner/rules/seeding"
)

// seekSeeds has an index on series and time find the sources of a SEEDED fill, in place of a read of all history.
// Package seeding makes the plan, given the index's searches. A roll-up with no such index is scanned for its sources,
// and otherwise the node becomes a plain filter.
func seekSeeds(c *Context, root plan.Node) plan.Node {
	return bottomUp(root, func(node plan.Node) plan.Node {
		n, ok := node.(*plan.Seeds)
		if !ok {
			return node
		}
		c.has |= derivedFilters | filters
		p := seeding.Planner{Node: n, Columns: &c.statement.Source, Registry: c.registry}
		p.NewSharedID = func() plan.SharedID { c.lastShared++; return c.lastShared }
		rows, barrier := behindBarriers(n.Input)
		found := c.searchForSeeds(p, rows)
		switch {
		case found == nil && seeding.IsOverRollup(n):
			found = p.Scan()
		case found == nil:
			return plan.MapExprs(filtered(n.Input, n.Condition()), c.copyOf)
		case barrier != nil:
			found = withInput(barrier, found)
		}
		c.survey(found)
		return found
	})
}

// behindBarriers returns n without the barriers of views that no condition stands above, and the outermost of those.
// The search may pass them: all that it tests on a hidden row is a comparison of an indexed column.
func behindBarriers(n plan.Node) (_ plan.Node, outermost *plan.Barrier) {
	switch n := n.(type) {
	case *plan.Project:
		input, barrier := behindBarriers(n.Input)
		return withInput(n, input), barrier
	case *plan.Barrier:
		if !n.Declared {
			input, _ := behindBarriers(n.Input)
			return input, n
		}
	}
	return n, nil
}

// searchForSeeds returns nil unless the rows are a table's or a roll-up's, and searching an index of theirs pays.
func (c *Context) searchForSeeds(p seeding.Planner, rows plan.Node) plan.Node {
	if p.Node.Search == nil {
		return nil
	}
	q := c.asTableQuery(rows)
	if q == nil {
		return c.searchRollup(p, rows)
	}
	for _, index := range c.sortKeys(q.scan.Table) {
		if part := c.newIndexedPart(p, q, index); part != nil && part.pays() {
			return p.Search([]seeding.Part{part})
		}
	}
	return nil
}

// searchRollup searches the frozen and the stored buckets by the roll-up's index, and computes the changed ones once.
//
// It takes no other union. The arms of a roll-up have all been given the reader's conditions, so a column that those
// fix has the same value in each, and keys that tell the series apart in one arm do so across them all.
func (c *Context) searchRollup(p seeding.Planner, rows plan.Node) plan.Node {
	union, above := c.unionBeneath(rows)
	if union == nil || len(union.Arms) < 2 {
		return nil
	}
	over := func(q *tableQuery, from []*plan.Column) *tableQuery {
		if q == nil {
			return nil
		}
		united := &plan.Project{}
		for i, column := range union.Output {
			united.Assignments = append(united.Assignments, plan.Assignment{Column: column, Value: from[i]})
		}
		if !q.add(united) || !all(above, q.add) {
			return nil
		}
		return q
	}
	kept, computed := union.Arms[:len(union.Arms)-1], union.Arms[len(union.Arms)-1]
	tables := mapEach(kept, func(arm plan.Arm) *tableQuery { return over(c.asTableQuery(arm.Input), arm.From) })
	if slices.Contains(tables, nil) || !c.areTablesOfRollup(tables) {
		return nil
	}
	with := &plan.With{ID: p.NewSharedID(), Name: "changed", Definition: computed}
	scan := p.ScanOf(with.ID, with.Name, computed.From)
	changed, stored := over(&tableQuery{rows: scan}, scan.Output), len(kept)-1
	for _, index := range c.sortKeys(tables[stored].scan.Table) {
		parts := mapEach(tables, func(q *tableQuery) *indexedPart { return c.newIndexedPart(p, q, index) })
		if changed == nil || slices.Contains(parts, nil) || !slices.ContainsFunc(parts, (*indexedPart).pays) {
			continue
		}
		keys := parts[stored].keysAmong(kept[stored].From)
		if slices.Contains(keys, -1) || !slices.Equal(parts[0].keysAmong(kept[0].From), keys) {
			continue
		}
		held := seeding.Held{
			Planner: p, Rows: scan, Keys: plan.AsExprs(pick(scan.Output, keys)), Terms: changed.terms,
			OnRows: changed.defined.into,
		}
		with.Input = p.Search(append(mapEach(parts, func(part *indexedPart) seeding.Part { return part }), held))
		return with
	}
	return nil
}

// unionBeneath returns the union that n filters and projects, if there is one, and those nodes from the bottom up.
func (c *Context) unionBeneath(n plan.Node) (_ *plan.Append, above []plan.Node) {
	switch n := n.(type) {
	case *plan.Append:
		return n, nil
	case *plan.Filter, *plan.Project:
		if !c.callsVolatile(n) {
			union, above := c.unionBeneath(plan.Inputs(n)[0])
			return union, append(above, n)
		}
	}
	return nil, nil
}

// areTablesOfRollup reports whether some queries read a roll-up's frozen buckets, if it has any, and its stored ones.
func (c *Context) areTablesOfRollup(queries []*tableQuery) bool {
	view := queries[len(queries)-1].scan.Table
	if frozen := c.catalog.FrozenBuckets(view.ID); frozen != nil {
		return len(queries) == 2 && queries[0].scan.Table.ID == frozen.ID
	}
	return len(queries) == 1 && view.Rollup != nil
}

// indexedPart is the rows of one table, as an index on series and time finds them.
type indexedPart struct {
	*Context
	planner seeding.Planner
	query   *tableQuery
	index   catalog.SortKey
	// keys are the scan's columns that the index has before time. There are none if the terms leave one series.
	keys []*plan.Column
	time *plan.Column
}

// newIndexedPart returns nil unless the query's table has an index, with the series and then the time.
func (c *Context) newIndexedPart(p seeding.Planner, q *tableQuery, index catalog.SortKey) *indexedPart {
	if q.limit != nil || q.order != nil || !q.defined.canCopyInto(plan.Exprs(p.Node)...) ||
		slices.ContainsFunc(c.termsOf(plan.AllOf(q.terms...)), func(t term) bool { return t.perRow }) {
		return nil
	}
	// Frozen buckets have the roll-up's index in columns of their own.
	own := keep(c.sortKeys(q.scan.Table), func(key catalog.SortKey) bool { return key.Index.ID == index.Index.ID })
	time, isColumn := seeding.WithoutDateCast(q.defined.into(p.Node.Args[1])).(*plan.Column)
	if !isColumn || len(own) == 0 {
		return nil
	}
	if s := (&indexedPart{Context: c, planner: p, query: q, index: own[0], time: time}); s.findKeys() {
		return s
	}
	return nil
}

func (s *indexedPart) pays() bool {
	// A search costs about as much as grouping and filling so many rows.
	const rowsPerSearch = 50
	scan := s.query.scan
	return s.prefersIndexes || s.estimator.Series(scan, plan.AsExprs(s.keys))*rowsPerSearch < s.estimator.Rows(scan)
}

// keysAmong returns the position of each key among some columns, or -1.
func (s *indexedPart) keysAmong(columns []*plan.Column) []int {
	return mapEach(s.keys, func(key *plan.Column) int { return slices.Index(columns, key) })
}

// findKeys reports whether the rows that agree on the index's columns before time are just those of one series.
func (s *indexedPart) findKeys() bool {
	scan, series := s.query.scan, mapEach(s.planner.Node.Series, s.query.defined.into)
	fixed := keep(scan.Output, func(column *plan.Column) bool { return isFixed(scan, s.query.terms, column) })
	for _, id := range s.index.Columns {
		i := slices.Index(scan.Stored, id)
		if i < 0 {
			return false
		}
		column := scan.Output[i]
		if column == s.time {
			same := slices.Concat(s.keys, fixed)
			if all(s.keys, s.isSearchedFor) {
				s.keys = nil
			}
			return all(series, func(key plan.Expr) bool { return s.isSameFor(same, key) })
		}
		isSeries := slices.ContainsFunc(series, func(key plan.Expr) bool { return plan.Bare(key) == plan.Expr(column) })
		if !isSeries && !slices.Contains(fixed, column) {
			return false
		}
		s.keys = append(s.keys, column)
	}
	return false
}

// isSearchedFor reports whether a term gives the index the value of a column.
func (s *indexedPart) isSearchedFor(column *plan.Column) bool {
	id, _ := s.query.scan.StoredColumn(column)
	equalities, _ := comparisonsOf(&plan.IndexJoin{Inner: s.query.scan, Terms: slices.Clone(s.query.terms)}, id)
	return len(equalities) > 0
}

func (s *indexedPart) isSameFor(columns []*plan.Column, e plan.Expr) bool {
	return (&seriesCut{scan: s.query.scan}).isSameFor(columns, e)
}

// newScan returns another scan of the table, and the function that rewrites an expression of the node to read it.
func (s *indexedPart) newScan() (*plan.Scan, seeding.Reader) {
	scan := s.query.scan
	copied := plan.Clone(plan.Arm{Input: scan, From: scan.Output}, &s.statement.Source)
	moved := armDefinitions(scan.Output, copied)
	return copied.Input.(*plan.Scan), func(e plan.Expr) plan.Expr {
		return s.copyOf(moved.into(s.query.defined.into(e)))
	}
}

func (c *Context) copyOf(e plan.Expr) plan.Expr { return plan.CloneExpr(e, &c.statement.Source) }

func (s *indexedPart) Where(terms []plan.Expr) (plan.Node, seeding.Reader) {
	scan, onScan := s.newScan()
	return filtered(scan, s.planner.WithDayBounds(mapEach(slices.Concat(terms, s.query.terms), onScan))...), onScan
}

func (s *indexedPart) Series() plan.Node {
	if len(s.keys) == 0 {
		return plan.OneRow()
	}
	scan, onScan := s.newScan()
	cut := &seriesCut{Context: s.Context, scan: scan, index: s.index, series: len(s.keys)}
	cut.divide(s.termsOf(onScan(plan.AllOf(s.query.terms...))))
	listed := cut.skipping(plan.IndexOrder{Series: len(s.keys), Limit: 1, Lists: true}, cut.narrowing())
	return filtered(&plan.Aggregate{Input: listed, Keys: plan.PassOn(cut.seriesColumns())}, cut.whole...)
}

func (s *indexedPart) Probe(
	outer plan.Node, first *function.Direction, bounds []seeding.Bound,
) (plan.Node, seeding.Reader) {
	scan, onScan := s.newScan()
	join := plan.IndexJoin{Outer: outer, Inner: scan, Keys: lists.Indexes(len(s.keys))}
	join.Terms = seeding.SameSeries(mapEach(plan.AsExprs(s.keys), onScan), outer.Columns())
	for _, bound := range bounds {
		join.Terms = append(join.Terms, s.planner.Test(bound, onScan))
	}
	join.Terms = s.planner.WithDayBounds(append(join.Terms, mapEach(s.query.terms, onScan)...))
	if first != nil {
		order := []plan.SortKey{{Value: onScan(s.time), Direction: *first}}
		join.Nearest = &plan.Nearest{Order: order, Count: int8Const(1)}
	}
	return s.searchOf(join, s.index), onScan
}
