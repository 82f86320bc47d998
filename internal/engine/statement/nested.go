package statement

import (
	"slices"

	"qserver/internal/executor"
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind"
	"qserver/internal/types"
)

// Routines runs the routines that one statement of the client's calls, at any depth.
type Routines interface {
	// Run runs a routine for the statement of a snapshot. A plan that calls it has one worker.
	Run(snap *Snapshot, call *function.Call, routine bind.Routine, args []types.Value) (types.Value, error)
}

// caller is what a snapshot knows of the statements that it runs within.
type caller struct {
	// routines is nil until the first call.
	routines Routines
	// changing has the tables in which those statements change stored rows.
	changing []types.OID
}

// routineKernel finds its snapshot in each call, since a cached plan outlives the snapshot that bound it.
func routineKernel(routine bind.Routine) function.Implementation {
	return function.PerRow(func(call *function.Call, args []types.Value) (types.Value, error) {
		snap := call.Session.(connection).Snapshot
		if snap.caller.routines == nil {
			snap.caller.routines = snap.runner.NewRoutines()
		}
		return snap.caller.routines.Run(snap, call, routine, args)
	})
}

// Nested does some work for a routine that the snapshot's statement calls. As in PostgreSQL, a volatile
// one has a new snapshot, which shows all that has been written so far, and any other shares its caller's.
func (snap *Snapshot) Nested(isVolatile bool, work func(*Snapshot) error) error {
	outer, accesses := snap.caller, snap.accesses
	if !isVolatile {
		defer func() { snap.caller, snap.accesses = outer, accesses }()
		return work(snap)
	}
	snap.Storage.Enclose()
	return snap.runner.InSnapshot(func(fresh *Snapshot) error {
		fresh.caller, fresh.Kernels.Ctx = outer, snap.Kernels.Ctx
		return work(fresh)
	})
}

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
