package statement

import (
	"slices"

	"qserver/internal/executor"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// checkNestedChanges refuses a plan that changes rows which a calling statement changes too.
// That statement would go on to write the rows as they no longer are.
func (snap *Snapshot) checkNestedChanges(cached *Plan) error {
	if len(snap.caller.changing) == 0 {
		return nil
	}
	for _, table := range snap.changedTables(cached.Optimized) {
		if slices.Contains(snap.caller.changing, table) {
			name := snap.Names.Catalog.RelationByID(table).Name
			return pgerr.Unsupported(`a function that changes rows of "%s", in a statement that does too,`, name)
		}
	}
	return nil
}

// changedTables returns the tables in which a plan may update or delete rows. A partition counts as its topmost table.
func (snap *Snapshot) changedTables(statement *plan.Statement) (tables []types.OID) {
	plan.Walk(statement.Root, func(node plan.Node) {
		if write, ok := node.(*plan.Write); ok && write.ChangesRows() {
			table := write.Table
			for table.Bound != nil {
				table = snap.Names.Catalog.Parent(table)
			}
			tables = append(tables, table.ID)
		}
	})
	return tables
}

// nest readies the snapshot and the options for a plan that calls routines.
func (snap *Snapshot) nest(statement *plan.Statement, options *executor.Options) {
	options.Workers = 1
	if statement.RunsVolatileRoutines {
		// Each call sees what was done for the rows before, and none is made for a row that is not needed.
		options.BatchRows = 1
	}
	snap.caller.changing = slices.Concat(snap.caller.changing, snap.changedTables(statement))
}
