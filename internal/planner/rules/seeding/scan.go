package seeding

import (
	"slices"

	"qserver/internal/lists"
	"qserver/internal/plan"
)

// IsOverRollup reports whether the sources of a SEEDED fill can be told bucket by bucket, and are rows of a roll-up
// that may be read several times.
func IsOverRollup(seeds *plan.Seeds) bool {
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

// Scan finds the edges of a roll-up with no index. That has about one row for each bucket, and to group, sort and
// fill a row costs many times more than to scan it. So three scans on each side of the range pay: the first finds
// each series' nearest bucket, the second sees whether that has every value that is needed, and the third keeps
// that bucket's rows, or else all those of the series.
func (p Planner) Scan() plan.Node {
	rows, onRows := p.newInput()
	return p.united([]plan.Arm{p.armOf(filtered(rows, onRows(p.Node.Within)), onRows)}, side.scannedSources)
}

// newInput returns a copy of the node's input.
func (p Planner) newInput() (plan.Node, Reader) {
	columns := p.Node.Columns()
	copied := plan.Clone(plan.Arm{Input: p.Node.Input, From: columns}, p.Columns)
	return copied.Input, p.readerOf(columns, copied.From)
}

// inputBeyond is newInput for the rows on this side of the range.
func (s side) inputBeyond() (plan.Node, Reader) {
	rows, onRows := s.newInput()
	return filtered(rows, s.Test(s.beyond(s.limit), onRows)), onRows
}

// inputUpTo joins each row on this side to the row of its series, which begins with the keys, if it is within an edge.
func (s side) inputUpTo(series plan.Node, edge plan.Expr) (plan.Node, Reader) {
	rows, onRows := s.inputBeyond()
	terms := append(SameSeries(lists.Map(s.Node.Series, onRows), series.Columns()), s.Test(s.upTo(edge), onRows))
	return &plan.Join{Kind: plan.InnerJoin, Left: rows, Right: series, Condition: plan.AllOf(terms...)}, onRows
}

// nearestBuckets returns for each series its keys, and then the far end of its nearest bucket on this side.
func (s side) nearestBuckets() plan.Node {
	rows, onRows := s.inputBeyond()
	keys, nearest := lists.Map(lists.Map(s.Node.Series, onRows), s.assign), s.nearestOf(s.timeOf(onRows))
	return &plan.Project{
		Input:       &plan.Aggregate{Input: rows, Keys: keys, Calls: []plan.AggregateCall{nearest}},
		Assignments: append(plan.PassOn(plan.Assigned(keys)), s.assign(s.farEnd(nearest.Output))),
	}
}

// scannedSources returns the rows on this side of the range that may be in a source.
func (s side) scannedSources() plan.Arm {
	nearest, keys := s.nearestBuckets(), len(s.Node.Series)
	edge := nearest.Columns()[keys]
	rows, onRows := s.inputUpTo(nearest, edge)
	judged := s.judged(rows, onRows, nearest.Columns())
	ifEnough := plan.Branch{When: judged.Columns()[keys+1], Then: edge}
	reach := s.assign(&plan.Case{Branches: []plan.Branch{ifEnough}, Else: s.end(), DataType: edge.Type()})
	return s.armOf(s.inputUpTo(extended(judged, reach), reach.Column))
}
