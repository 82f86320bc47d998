package prune

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/plan"
)

// Runs divides the Leaves of a scan by an ordered path into lists whose rows are in order if each is read in turn.
// Those are the ranges of one table, where it is partitioned by the column that orders the rows. So the latest rows of
// a history are found in its last partition alone. Any other partition is a run by itself.
func (p *Pruner) Runs(leaves []*catalog.Relation, condition plan.Expr) (runs [][]*catalog.Relation) {
	path, terms := p.Scan.Path, plan.Conjuncts(condition)
	first := slices.IndexFunc(path.Columns, func(id catalog.ColumnID) bool { return !p.Scan.Fixes(terms, id) })
	// The leaves come in the order of their bounds.
	follows := func(leaf, last *catalog.Relation) bool {
		if first < 0 || leaf.Bound.Parent != last.Bound.Parent || leaf.Bound.Default {
			return false
		}
		parent := p.Catalog.RelationByID(leaf.Bound.Parent)
		return parent.IsRangedBy(p.Scan.Table.Counterpart(path.Columns[first], parent))
	}
	for i, leaf := range leaves {
		if i > 0 && follows(leaf, leaves[i-1]) {
			runs[len(runs)-1] = append(runs[len(runs)-1], leaf)
		} else {
			runs = append(runs, []*catalog.Relation{leaf})
		}
	}
	if first >= 0 && path.Order.Direction(first).Descending {
		for _, run := range runs {
			slices.Reverse(run)
		}
	}
	return runs
}
