package rules

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/function/axis"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// seekSeeds has an index on series and time find the sources of a SEEDED fill, in place of a read of all history:
//
//	SEEDS(r)   =>   (r WHERE within the bounds) UNION ALL (each series' rows from its edge up to the range)
//
// The edges come from a recursion. Each round finds a series' nearest row beyond a point, groups the rows from that
// row's bucket up to the range, and ends the series' search if those groups have every value that is needed.
// The point is four times as far away in each round, so a search reads a small multiple of the rows that it must.
// A roll-up has no index over all its buckets, and is left to scanSeeds. Otherwise the node becomes a plain filter.
func seekSeeds(c *Context, root plan.Node) plan.Node {
	return bottomUp(root, func(n plan.Node) plan.Node {
		seeds, ok := n.(*plan.Seeds)
		if !ok {
			return n
		}
		c.has |= derivedFilters | filters
		rows, barrier := behindBarriers(seeds.Input)
		s := c.newSeedSeeker(seeds, rows)
		if s == nil && isOverRollup(seeds) {
			return c.scanSeeds(seeds)
		}
		if s == nil {
			return plan.MapExprs(filtered(seeds.Input, seeds.Condition()), c.copyOf)
		}
		all := &plan.Append{Output: n.Columns(), Arms: []plan.Arm{s.rowsWithin()}}
		if seeds.Start != nil {
			all.Arms = append(all.Arms, s.rowsBeyond(seeds.Start, true))
		}
		if seeds.End != nil {
			all.Arms = append(all.Arms, s.rowsBeyond(seeds.End, false))
		}
		if c.survey(all); barrier != nil {
			return withInput(barrier, all)
		}
		return all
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

// seedSeeker builds the search of one index. scanSeeds uses one that has no query or index.
type seedSeeker struct {
	*Context
	seeds *plan.Seeds
	query *tableQuery
	index catalog.SortKey
	// keys are the scan's columns that the index has before time. There are none if the terms leave one series.
	keys []*plan.Column
	time *plan.Column
}

// newSeedSeeker returns nil unless an index has the series and then the time, and searching it pays.
func (c *Context) newSeedSeeker(n *plan.Seeds, rows plan.Node) *seedSeeker {
	q := c.asTableQuery(rows)
	if n.Search == nil || q == nil || q.limit != nil || q.order != nil || !q.defined.canCopyInto(plan.Exprs(n)...) ||
		slices.ContainsFunc(c.termsOf(plan.AllOf(q.terms...)), func(t term) bool { return t.perRow }) {
		return nil
	}
	time, isColumn := plan.Bare(q.defined.into(n.Args[1])).(*plan.Column)
	if !isColumn {
		return nil
	}
	for _, index := range c.sortKeys(q.scan.Table) {
		s := &seedSeeker{Context: c, seeds: n, query: q, index: index, time: time}
		// A search costs about as much as grouping and filling so many rows.
		const rowsPerSearch = 50
		if s.findKeys() && (c.prefersIndexes ||
			c.estimator.Series(q.scan, plan.AsExprs(s.keys))*rowsPerSearch < c.estimator.Rows(q.scan)) {
			return s
		}
	}
	return nil
}

// findKeys reports whether the rows that agree on the index's columns before time are just those of one series.
func (s *seedSeeker) findKeys() bool {
	scan, series := s.query.scan, mapEach(s.seeds.Series, s.query.defined.into)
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
func (s *seedSeeker) isSearchedFor(column *plan.Column) bool {
	id, _ := s.query.scan.StoredColumn(column)
	equalities, _ := comparisonsOf(&plan.IndexJoin{Inner: s.query.scan, Terms: slices.Clone(s.query.terms)}, id)
	return len(equalities) > 0
}

func (s *seedSeeker) isSameFor(columns []*plan.Column, e plan.Expr) bool {
	return (&seriesCut{scan: s.query.scan}).isSameFor(columns, e)
}

// newScan returns another scan of the table, and the function that rewrites an expression of the node to read it.
func (s *seedSeeker) newScan() (*plan.Scan, func(plan.Expr) plan.Expr) {
	scan := s.query.scan
	copied := plan.Clone(plan.Arm{Input: scan, From: scan.Output}, &s.statement.Source)
	moved := armDefinitions(scan.Output, copied)
	return copied.Input.(*plan.Scan), func(e plan.Expr) plan.Expr {
		return s.copyOf(moved.into(s.query.defined.into(e)))
	}
}

func (c *Context) copyOf(e plan.Expr) plan.Expr { return plan.CloneExpr(e, &c.statement.Source) }

func (s *seedSeeker) armOf(rows plan.Node, onScan func(plan.Expr) plan.Expr) plan.Arm {
	project := &plan.Project{Input: rows}
	for _, column := range s.seeds.Columns() {
		project.Assignments = append(project.Assignments, s.assign(onScan(column)))
	}
	return plan.Arm{Input: project, From: project.Columns()}
}

func (s *seedSeeker) assign(value plan.Expr) plan.Assignment {
	return plan.Assignment{Column: s.statement.Source.New("", value.Type()), Value: value}
}

func (s *seedSeeker) rowsWithin() plan.Arm {
	scan, onScan := s.newScan()
	terms := slices.Concat(plan.Conjuncts(s.seeds.Within), s.query.terms)
	return s.armOf(filtered(scan, mapEach(terms, onScan)...), onScan)
}

// probe joins each row of outer to the rows of its series for which "time op value" holds for each of some bounds.
func (s *seedSeeker) probe(
	outer plan.Node, keys []*plan.Column, nearest *function.Direction, bounds ...plan.Compare,
) (*plan.IndexJoin, func(plan.Expr) plan.Expr) {
	scan, onScan := s.newScan()
	join := plan.IndexJoin{Outer: outer, Inner: scan}
	for i, key := range s.keys {
		join.Keys = append(join.Keys, i)
		join.Terms = append(join.Terms, &plan.Compare{Op: types.NotDistinct, Left: onScan(key), Right: keys[i]})
	}
	for _, bound := range bounds {
		join.Terms = append(join.Terms, &plan.Compare{Op: bound.Op, Left: onScan(s.time), Right: s.copyOf(bound.Right)})
	}
	join.Terms = append(join.Terms, mapEach(s.query.terms, onScan)...)
	if nearest != nil {
		join.Nearest = &plan.Nearest{
			Order: []plan.SortKey{{Value: onScan(s.time), Direction: *nearest}}, Count: int8Const(1),
		}
	}
	return s.searchOf(join, s.index), onScan
}

// side is one side of the range.
type side struct {
	*seedSeeker
	// limit is the range's own first or last time.
	limit    plan.Expr
	backward bool
}

// beyond is the bound that keeps the times farther from the range than some time, and upTo the one that keeps the rest.
func (s side) beyond(time plan.Expr) plan.Compare {
	if s.backward {
		return plan.Compare{Op: types.Less, Right: time}
	}
	return plan.Compare{Op: types.Greater, Right: time}
}

func (s side) upTo(time plan.Expr) plan.Compare {
	return plan.Compare{Op: s.beyond(time).Op.Negated(), Right: time}
}

// rowsBeyond returns the rows on one side of the range that may be in a source.
func (s *seedSeeker) rowsBeyond(limit plan.Expr, backward bool) plan.Arm {
	d := side{seedSeeker: s, limit: limit, backward: backward}
	rounds := d.rounds()
	state := stateOf(rounds.Output)
	found := s.callOf("any_value", state.edge)
	found.Filter = state.done
	edges := &plan.Aggregate{Input: rounds, Keys: plan.PassOn(state.keys), Calls: []plan.AggregateCall{found}}
	// A search that ran out of rows needs them all.
	rows, onScan := s.probe(edges, state.keys, nil, d.beyond(limit), d.upTo(coalesced(found.Output, d.end())))
	return plan.Clone(s.armOf(rows, onScan), &s.statement.Source)
}

// end returns the farthest time on this side.
func (s side) end() plan.Expr {
	end, greatest := axis.Ends(s.limit.Type())
	if !s.backward {
		end = greatest
	}
	return &plan.Const{Value: types.IntValue(end), DataType: s.limit.Type()}
}

// farEnd returns the end of a row's bucket that is farther from the range, given the arguments that bin the row.
func (s side) farEnd(args []plan.Expr) plan.Expr {
	f := s.seeds.Function
	if !s.backward {
		f = axis.BucketEnd(f)
	}
	return &plan.Call{Function: f, Args: args, DataType: s.limit.Type()}
}

// searchState is how far the search of a series has come. Its rows have been read up to edge, the far end of a bucket.
// nearest is the time of the first row that was found, and done says that no farther bucket is needed.
type searchState struct {
	keys                []*plan.Column
	nearest, edge, done *plan.Column
}

func stateOf(columns []*plan.Column) searchState {
	keys := len(columns) - 3
	return searchState{columns[:keys], columns[keys], columns[keys+1], columns[keys+2]}
}

// series returns a row of keys for each series, and maybe for some that have no rows.
func (s *seedSeeker) series() plan.Node {
	if len(s.keys) == 0 {
		return plan.OneRow()
	}
	scan, onScan := s.newScan()
	cut := &seriesCut{Context: s.Context, scan: scan, index: s.index, series: len(s.keys)}
	cut.divide(s.termsOf(onScan(plan.AllOf(s.query.terms...))))
	listed := cut.skipping(plan.IndexOrder{Series: len(s.keys), Limit: 1, Lists: true}, cut.narrowing())
	return filtered(&plan.Aggregate{Input: listed, Keys: plan.PassOn(cut.seriesColumns())}, cut.whole...)
}

func (s side) rounds() *plan.Recursive {
	start := extended(s.series(),
		s.assign(plan.NullConst(s.limit.Type())), s.assign(s.copyOf(s.limit)), s.assign(plan.BoolConst(false)))
	s.lastShared++
	rounds := &plan.Recursive{
		ID: s.lastShared, Output: mapEach(start.Columns(), s.newColumn),
		Start: plan.Arm{Input: start, From: start.Columns()},
	}
	last := &plan.SharedScan{ID: rounds.ID, Name: "seeds", Output: mapEach(rounds.Output, s.newColumn)}
	for i := range last.Output {
		last.Positions = append(last.Positions, i)
	}
	rounds.Step = s.round(last)
	return rounds
}

// round takes each search that is not done to its next edge. One that finds no more rows drops out.
func (s side) round(last *plan.SharedScan) plan.Arm {
	state, t := stateOf(last.Output), s.limit.Type()
	point := &plan.Call{Function: axis.Farther, Args: []plan.Expr{state.nearest, state.edge}, DataType: t}
	found, onScan := s.probe(filtered(last, &plan.Not{Arg: state.done}), state.keys,
		&function.Direction{Descending: s.backward, NullsFirst: s.backward}, s.beyond(coalesced(point, state.edge)))
	farEnd := s.farEnd(mapEach(s.seeds.Args, onScan))
	nearest, edge := s.assign(coalesced(state.nearest, onScan(s.time))), s.assign(farEnd)
	reached := &plan.Project{Input: found, Assignments: append(plan.PassOn(state.keys), nearest, edge)}

	rows, onScan := s.probe(reached, state.keys, nil, s.beyond(s.limit), s.upTo(edge.Column))
	next := s.judged(rows, onScan, reached.Columns())
	return plan.Arm{Input: next, From: next.Columns()}
}

// judged groups some rows as the query does. For each value of some columns that they have, it gives that and then
// whether its groups have every value that is needed.
func (s *seedSeeker) judged(rows plan.Node, onScan func(plan.Expr) plan.Expr, by []*plan.Column) *plan.Project {
	search := s.seeds.Search
	groups := &plan.Aggregate{Input: rows, Keys: search.Keys, Calls: search.Calls}
	groups = plan.MapExprs(groups, onScan).(*plan.Aggregate)
	judged := &plan.Aggregate{Keys: plan.PassOn(by)}
	judged.Input = &plan.Aggregate{Input: rows, Keys: slices.Concat(judged.Keys, groups.Keys), Calls: groups.Calls}
	var met []plan.Expr
	for _, need := range search.Needs {
		call := s.callOf("bool_or", need)
		judged.Calls, met = append(judged.Calls, call), append(met, coalesced(call.Output, plan.BoolConst(false)))
	}
	return &plan.Project{Input: judged, Assignments: append(slices.Clip(judged.Keys), s.assign(plan.AllOf(met...)))}
}

// callOf calls an aggregate that has one overload, whose result is of its argument's type.
func (s *seedSeeker) callOf(name string, arg plan.Expr) plan.AggregateCall {
	return plan.AggregateCall{
		Output: s.statement.Source.New("", arg.Type()), Function: s.registry.Functions(name)[0], Args: []plan.Expr{arg},
	}
}

func coalesced(value, otherwise plan.Expr) plan.Expr {
	return &plan.Coalesce{Args: []plan.Expr{value, otherwise}, DataType: value.Type()}
}
