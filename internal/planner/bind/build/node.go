package build

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/lists"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// Barrier marks the rows of a view, so that no condition from outside it sees those that it hides.
func Barrier(view *catalog.Relation, rows plan.Node) plan.Node {
	return &plan.Barrier{Input: rows, View: view.Name, Declared: view.SecurityBarrier}
}

// MayHideRows reports false if each row that n reads shows in its output, or is behind a barrier already.
func MayHideRows(n plan.Node) bool {
	switch n.(type) {
	case *plan.Barrier, *plan.Scan, *plan.Values:
		return false
	case *plan.Project, *plan.Sort, *plan.Append:
		return slices.ContainsFunc(plan.Exprs(n), plan.HasSubquery) || slices.ContainsFunc(plan.Inputs(n), MayHideRows)
	}
	return true
}

// SharedScan reads all the columns of a With's or a Recursive's rows.
func SharedScan(id plan.SharedID, name string, columns []*plan.Column) *plan.SharedScan {
	scan := &plan.SharedScan{ID: id, Name: name, Output: columns, Positions: make([]int, len(columns))}
	for i := range columns {
		scan.Positions[i] = i
	}
	return scan
}

func Ascending(columns ...*plan.Column) []plan.SortKey {
	return lists.Map(columns, func(column *plan.Column) plan.SortKey { return plan.SortKey{Value: column} })
}

// Sorted returns input itself if there are no keys.
func Sorted(input plan.Node, keys []plan.SortKey) plan.Node {
	if len(keys) == 0 {
		return input
	}
	return &plan.Sort{Input: input, Keys: keys}
}

// Filtered returns input itself if condition is nil.
func Filtered(input plan.Node, condition plan.Expr) plan.Node {
	if condition == nil {
		return input
	}
	return &plan.Filter{Input: input, Condition: condition}
}

// Extended returns node with further columns.
func Extended(node plan.Node, assignments []plan.Assignment) plan.Node {
	if len(assignments) == 0 {
		return node
	}
	return &plan.Project{Input: node, Assignments: append(plan.PassOn(node.Columns()), assignments...)}
}

// RowIDColumn is the hidden column that identifies a row within its table.
var RowIDColumn = &catalog.Column{ID: catalog.RowIDColumn, Name: "row_id", Type: types.Int8}

// HiddenColumn gives a scan that is still being bound a column that * does not list.
func (b Builder) HiddenColumn(scan *plan.Scan, hidden *catalog.Column) *plan.Column {
	if i := slices.Index(scan.Stored, hidden.ID); i >= 0 {
		return scan.Output[i]
	}
	column := b.Columns.New(hidden.Name, hidden.Type)
	column.Table = scan.Alias
	scan.Output, scan.Stored = append(scan.Output, column), append(scan.Stored, hidden.ID)
	return column
}

// AddRowIdentity gives a scan the columns that identify its rows. Only a partitioned table needs the second.
func (b Builder) AddRowIdentity(scan *plan.Scan) (rowID, tableID *plan.Column) {
	if scan.Table.Partitioning != nil {
		tableID = b.HiddenColumn(scan, catalog.TableOID)
	}
	return b.HiddenColumn(scan, RowIDColumn), tableID
}

// SystemColumns gives a scan that is still being bound those that a query may name: tableoid, ctid and xmin.
func (b Builder) SystemColumns(scan *plan.Scan) []*plan.Column {
	tableID := b.HiddenColumn(scan, catalog.TableOID)
	if scan.Table.Rollup != nil {
		// A bucket that is computed as it is read is stored nowhere.
		return []*plan.Column{tableID}
	}
	return []*plan.Column{tableID, b.HiddenColumn(scan, catalog.Ctid), b.HiddenColumn(scan, catalog.Xmin)}
}
