package plan

// RowChecks are the policies that a write's rows must pass, or else fail the statement. The rows that UPDATE and DELETE
// pass over in silence are left out by their input instead.
type RowChecks struct {
	// Row has a column for each of the table's, and stands for the row that is tested.
	Row []*Column
	// Inserted and Updated test new rows, after the BEFORE triggers and before any constraint.
	Inserted, Updated []RowCheck
	// ToUpdate and ToDelete test the stored rows that a MERGE or a conflict has led to.
	ToUpdate, ToDelete []RowCheck
}

// RowCheck is a restrictive policy, or with no name all the permissive ones.
type RowCheck struct {
	Policy    string
	Condition Expr
}

func (c RowChecks) rebuild(m mapper) *RowChecks {
	c.Row = mapSlice(c.Row, m.define)
	for _, list := range [...]*[]RowCheck{&c.Inserted, &c.Updated, &c.ToUpdate, &c.ToDelete} {
		*list = mapSlice(*list, func(check RowCheck) RowCheck {
			return RowCheck{Policy: check.Policy, Condition: m.expr(check.Condition)}
		})
	}
	return &c
}
