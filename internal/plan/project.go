package plan

// Project puts out one column for each assignment, and no others.
type Project struct {
	Input       Node
	Assignments []Assignment
}

func (n *Project) Columns() []*Column { return Assigned(n.Assignments) }

func (n *Project) Traits() Traits { return inOrderOf(n.Input) }

func (n *Project) properties() Properties { return PropertiesOf(n.Input).renamed(n.Assignments) }

func (n Project) rebuild(m mapper) Node {
	n.Input, n.Assignments = m.node(n.Input), mapSlice(n.Assignments, m.assignment)
	return &n
}

// Assignment defines a column. Where Value is Column itself, it passes an input column on.
type Assignment struct {
	Column *Column
	Value  Expr
}

// Assigned returns the columns that the assignments define or pass on.
func Assigned(assignments []Assignment) []*Column {
	columns := make([]*Column, len(assignments))
	for i, assignment := range assignments {
		columns[i] = assignment.Column
	}
	return columns
}

// PassOn returns the assignments that pass columns on unchanged.
func PassOn(columns []*Column) []Assignment {
	assignments := make([]Assignment, len(columns))
	for i, column := range columns {
		assignments[i] = Assignment{Column: column, Value: column}
	}
	return assignments
}
