package plan

import "slices"

func (n *Scan) Columns() []*Column       { return n.Output }
func (n *Values) Columns() []*Column     { return n.Output }
func (n *FileScan) Columns() []*Column   { return n.Output }
func (n *Feed) Columns() []*Column       { return n.Output }
func (n *Filter) Columns() []*Column     { return n.Input.Columns() }
func (n *Barrier) Columns() []*Column    { return n.Input.Columns() }
func (n *Project) Columns() []*Column    { return Assigned(n.Assignments) }
func (n *Sort) Columns() []*Column       { return n.Input.Columns() }
func (n *Limit) Columns() []*Column      { return n.Input.Columns() }
func (n *DistinctOn) Columns() []*Column { return n.Input.Columns() }
func (n *Append) Columns() []*Column     { return n.Output }
func (n *SetOp) Columns() []*Column      { return n.Output }
func (n *With) Columns() []*Column       { return n.Input.Columns() }
func (n *SharedScan) Columns() []*Column { return n.Output }
func (n *Recursive) Columns() []*Column  { return n.Output }
func (n *GapFill) Columns() []*Column    { return n.Input.Columns() }

func (n *Expand) Columns() []*Column {
	columns := slices.Clone(n.Input.Columns())
	for _, call := range n.Calls {
		columns = append(columns, call.Output...)
	}
	if n.Ordinality != nil {
		columns = append(columns, n.Ordinality)
	}
	return columns
}

func (n *Join) Columns() []*Column { return appendColumns(nil, n) }

// appendColumns gathers the columns of a tree of joins without a copy at each level.
func appendColumns(columns []*Column, n Node) []*Column {
	join, ok := n.(*Join)
	if !ok {
		return append(columns, n.Columns()...)
	}
	columns = appendColumns(columns, join.Left)
	switch join.Kind {
	case SemiJoin, AntiJoin:
		return columns
	case MarkJoin:
		return append(columns, join.Mark)
	default:
		return appendColumns(columns, join.Right)
	}
}

func (n *Aggregate) Columns() []*Column {
	columns := Assigned(n.Keys)
	for _, call := range n.Calls {
		columns = append(columns, call.Output)
	}
	return columns
}

func (n *Window) Columns() []*Column {
	columns := slices.Clone(n.Input.Columns())
	for _, call := range n.Calls {
		columns = append(columns, call.Output)
	}
	return columns
}

func (n *Fill) Columns() []*Column {
	columns := slices.Clone(n.Input.Columns())
	for _, filled := range n.Fills {
		columns = append(columns, filled.Output)
	}
	return columns
}

// Assigned returns the columns that the assignments define or pass on.
func Assigned(assignments []Assignment) []*Column {
	columns := make([]*Column, len(assignments))
	for i, assignment := range assignments {
		columns[i] = assignment.Column
	}
	return columns
}

// AsExprs returns the expressions that read some columns.
func AsExprs(columns []*Column) []Expr {
	exprs := make([]Expr, len(columns))
	for i, column := range columns {
		exprs[i] = column
	}
	return exprs
}

// PassOn returns the assignments that pass columns on unchanged.
func PassOn(columns []*Column) []Assignment {
	assignments := make([]Assignment, len(columns))
	for i, column := range columns {
		assignments[i] = Assignment{Column: column, Value: column}
	}
	return assignments
}

// OneRow returns the node that a SELECT without FROM reads.
func OneRow() *Values { return &Values{Rows: [][]Expr{{}}} }
