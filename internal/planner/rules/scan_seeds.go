package rules

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// isOverRollup reports whether the sources of a SEEDED fill can be told bucket by bucket, and are rows of a roll-up
// that may be read several times.
func isOverRollup(seeds *plan.Seeds) bool {
	isPlain := seeds.Search != nil && passesOnBuckets(seeds.Input) && !plan.IsVolatile(seeds)
	plan.Walk(seeds, func(n plan.Node) {
		switch n.(type) {
		case *plan.Seeds, *plan.Project, *plan.Filter, *plan.Sort, *plan.Barrier, *plan.Append,
			*plan.Aggregate, *plan.Scan:
			isPlain = isPlain && !slices.ContainsFunc(plan.Exprs(n), plan.HasSubquery)
		default:
			isPlain = false
		}
	})
	return isPlain
}

// passesOnBuckets reports whether some of n's rows come straight from the stored buckets of a roll-up.
func passesOnBuckets(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Scan:
		return n.Table.Rollup != nil
	case *plan.Project, *plan.Filter, *plan.Sort, *plan.Barrier, *plan.Append:
		return slices.ContainsFunc(plan.Inputs(n), passesOnBuckets)
	}
	return false
}

// scanSeeds finds the sources of a SEEDED fill by scans. A roll-up has about one row for each bucket, and to group,
// sort and fill a row costs many times more than to scan it. So three scans on each side of the range pay: the first
// finds each series' nearest bucket, the second sees whether that has every value that is needed, and the third keeps
// that bucket's rows, or else all those of the series.
func (c *Context) scanSeeds(seeds *plan.Seeds) plan.Node {
	s := &seedSeeker{Context: c, seeds: seeds}
	rows, onRows := s.newInput()
	within := s.armOf(filtered(rows, onRows(seeds.Within)), onRows)
	all := &plan.Append{Output: seeds.Columns(), Arms: []plan.Arm{within}}
	if seeds.Start != nil {
		all.Arms = append(all.Arms, side{seedSeeker: s, limit: seeds.Start, backward: true}.scannedSources())
	}
	if seeds.End != nil {
		all.Arms = append(all.Arms, side{seedSeeker: s, limit: seeds.End}.scannedSources())
	}
	c.survey(all)
	return all
}

// newInput returns a copy of the node's input, and the function that rewrites an expression of the node to read it.
func (s *seedSeeker) newInput() (plan.Node, func(plan.Expr) plan.Expr) {
	columns := s.seeds.Columns()
	copied := plan.Clone(plan.Arm{Input: s.seeds.Input, From: columns}, &s.statement.Source)
	moved := armDefinitions(columns, copied)
	return copied.Input, func(e plan.Expr) plan.Expr { return s.copyOf(moved.into(e)) }
}

// inputBeyond is newInput for the rows on this side of the range.
func (s side) inputBeyond() (plan.Node, func(plan.Expr) plan.Expr) {
	rows, onRows := s.newInput()
	return filtered(rows, s.timeIs(s.beyond(s.limit), onRows)), onRows
}

func (s side) timeIs(bound plan.Compare, onRows func(plan.Expr) plan.Expr) plan.Expr {
	return &plan.Compare{Op: bound.Op, Left: onRows(s.seeds.Args[1]), Right: s.copyOf(bound.Right)}
}

// inputUpTo joins each row on this side to the row of its series, which begins with the keys, if it is within an edge.
func (s side) inputUpTo(series plan.Node, edge plan.Expr) (plan.Node, func(plan.Expr) plan.Expr) {
	rows, onRows := s.inputBeyond()
	terms := []plan.Expr{s.timeIs(s.upTo(edge), onRows)}
	for i, key := range s.seeds.Series {
		terms = append(terms, &plan.Compare{Op: types.NotDistinct, Left: onRows(key), Right: series.Columns()[i]})
	}
	return &plan.Join{Kind: plan.InnerJoin, Left: rows, Right: series, Condition: plan.AllOf(terms...)}, onRows
}

// nearestBuckets returns for each series its keys, and then the far end of its nearest bucket on this side.
func (s side) nearestBuckets() plan.Node {
	rows, onRows := s.inputBeyond()
	args, name := mapEach(s.seeds.Args, onRows), "min"
	if s.backward {
		name = "max"
	}
	overloads, t := s.registry.Functions(name), s.limit.Type()
	nearest := plan.AggregateCall{
		Output: s.statement.Source.New("", t), Args: []plan.Expr{args[1]},
		Function: overloads[slices.IndexFunc(overloads, func(f *function.Function) bool { return f.Args[0].Is(t) })],
	}
	series := &plan.Aggregate{
		Input: rows, Keys: mapEach(mapEach(s.seeds.Series, onRows), s.assign), Calls: []plan.AggregateCall{nearest},
	}
	args[1] = nearest.Output
	return &plan.Project{
		Input: series, Assignments: append(plan.PassOn(series.Columns()[:len(series.Keys)]), s.assign(s.farEnd(args))),
	}
}

// scannedSources returns the rows on this side of the range that may be in a source.
func (s side) scannedSources() plan.Arm {
	nearest, keys := s.nearestBuckets(), len(s.seeds.Series)
	edge := nearest.Columns()[keys]
	rows, onRows := s.inputUpTo(nearest, edge)
	judged := s.judged(rows, onRows, nearest.Columns())
	ifEnough := plan.Branch{When: judged.Columns()[keys+1], Then: edge}
	reach := s.assign(&plan.Case{Branches: []plan.Branch{ifEnough}, Else: s.end(), DataType: edge.Type()})
	return plan.Clone(s.armOf(s.inputUpTo(extended(judged, reach), reach.Column)), &s.statement.Source)
}
