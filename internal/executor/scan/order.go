package scan

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/executor/pipeline"
	"qserver/internal/plan"
	"qserver/internal/storage"
	"qserver/internal/storage/filter"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// LeadingRowsOf returns nil unless a sort's input is every row of a table, and its first key an
// integer or a time of that.
func LeadingRowsOf(input plan.Node, key plan.SortKey, count *int) *pipeline.LeadingRows {
	column, ok := plan.Bare(key.Value).(*plan.Column)
	if !ok || !vector.IsPlainInt(column.DataType) {
		return nil
	}
	switch n := input.(type) {
	case *plan.Project:
		if i := slices.Index(n.Columns(), column); i >= 0 {
			key.Value = n.Assignments[i].Value
			return LeadingRowsOf(n.Input, key, count)
		}
	case *plan.Scan:
		if id, ok := n.StoredColumn(column); ok {
			return &pipeline.LeadingRows{Scan: n, Column: id, Direction: key.Direction, Count: count}
		}
	}
	return nil
}

// leadingPredicates returns what the leading rows of one stored table pass.
func leadingPredicates(l *pipeline.LeadingRows, view *storage.View, leaf *catalog.Relation) []filter.Predicate {
	if *l.Count <= 0 {
		return nil
	}
	column := l.Scan.Table.Counterpart(l.Column, leaf)
	bound, hasNulls, ok := view.LeadingBound(column, *l.Count, l.Descending)
	if !ok || (hasNulls && l.NullsFirst) {
		return nil
	}
	op := types.LessOrEqual
	if l.Descending {
		op = op.Flipped()
	}
	return []filter.Predicate{{Column: column, Kind: filter.Compare, Op: op, Value: types.IntValue(bound)}}
}

// storedOrigin returns the scan whose order n keeps and the stored column that key is, or nil.
func storedOrigin(n plan.Node, key plan.Expr) (*plan.Scan, catalog.ColumnID) {
	for ; n != nil && n.Traits().KeepsValues; n = plan.KeepsOrder(n) {
		switch n := n.(type) {
		case *plan.Project:
			if i := slices.Index(plan.AsExprs(n.Columns()), key); i >= 0 {
				key = plan.Bare(n.Assignments[i].Value)
			}
		case *plan.Scan:
			if id, ok := n.StoredColumn(key); ok && n.Table.Partitioning == nil && vector.IsPlainInt(key.Type()) {
				return n, id
			}
		}
	}
	return nil, 0
}

// AscendsInStorage reports whether storage knows that a key ascends through the rows of a node.
func AscendsInStorage(r *pipeline.Run, n plan.Node, key plan.Expr) bool {
	scan, column := storedOrigin(n, key)
	if scan == nil {
		return false
	}
	r.StorageMu.Lock()
	view := r.Storage.Table(scan.Table)
	r.StorageMu.Unlock()
	return view.Ascends(column, !scan.AnyOrder, r.Check)
}
