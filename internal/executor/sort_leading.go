package executor

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/storage"
	"qserver/internal/storage/filter"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// leadingRows says that only the first rows of a whole table, in the order of a column, will be read:
//
//	SELECT * FROM t ORDER BY ts DESC LIMIT 10
//
// The blocks' summaries then show a value that enough rows reach, and blocks that fall short of it are skipped.
type leadingRows struct {
	scan   *plan.Scan
	column catalog.ColumnID
	function.Direction
	// count is the sort's demand.firstRows.
	count *int
}

// leadingRowsOf returns nil unless a sort's input is every row of a table, and its first key an integer or a time of that.
func leadingRowsOf(input plan.Node, key plan.SortKey, count *int) *leadingRows {
	column, ok := plan.Bare(key.Value).(*plan.Column)
	if !ok || !vector.IsPlainInt(column.DataType) {
		return nil
	}
	switch n := input.(type) {
	case *plan.Project:
		if i := slices.Index(n.Columns(), column); i >= 0 {
			key.Value = n.Assignments[i].Value
			return leadingRowsOf(n.Input, key, count)
		}
	case *plan.Scan:
		if id, ok := storedColumn(n, column); ok {
			return &leadingRows{scan: n, column: id, Direction: key.Direction, count: count}
		}
	}
	return nil
}

// predicates returns what the leading rows of one stored table pass.
func (l *leadingRows) predicates(view *storage.View, leaf *catalog.Relation) []filter.Predicate {
	if *l.count <= 0 {
		return nil
	}
	column := l.scan.Table.Counterpart(l.column, leaf)
	bound, hasNulls, ok := view.LeadingBound(column, *l.count, l.Descending)
	if !ok || (hasNulls && l.NullsFirst) {
		return nil
	}
	op := types.LessOrEqual
	if l.Descending {
		op = op.Flipped()
	}
	return []filter.Predicate{{Column: column, Kind: filter.Compare, Op: op, Value: types.IntValue(bound)}}
}
