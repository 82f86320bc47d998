package engine

import (
	"slices"
	"strings"

	"qserver/internal/executor"
	"qserver/internal/function"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// maxCallDepth bounds the functions that run within each other.
const maxCallDepth = 2000

// caller is what a snapshot knows of the statements that it runs within.
type caller struct {
	depth int
	// routines has the plans of all that the client's statement has called.
	routines *[]*preparedRoutine
	// changing has the tables in which those statements change stored rows.
	changing []types.OID
}

type preparedRoutine struct {
	bind.Routine
	statements []*prepared
}

// RunRoutine implements bind.RoutineRunner. A plan that calls it has one worker.
func (snap *snapshot) RunRoutine(call *function.Call, routine bind.Routine, args []types.Value) (types.Value, error) {
	result := routineResult{call: call, isSet: routine.ReturnsSet}
	result.reset()
	err := snap.runStatements(routine, args, &result)
	return result.value(), err
}

// routineResult takes the rows of a routine's last statement.
type routineResult struct {
	call  *function.Call
	isSet bool
	set   function.ArrayBuilder
	// first is the value of a routine that returns no set, once found is set.
	first types.Value
	found bool
}

func (r *routineResult) reset() {
	r.first, r.found = types.Null(), false
	if r.isSet {
		r.set.Reset()
	}
}

func (r *routineResult) add(values *vector.Vector) error {
	if !r.isSet && !r.found {
		r.first, r.found = values.Value(0), true
		r.first.Bytes = strings.Clone(r.first.Bytes)
	}
	for row := 0; r.isSet && row < values.Len(); row++ {
		if err := r.set.Add(r.call, values.Value(row)); err != nil {
			return err
		}
	}
	return nil
}

func (r *routineResult) value() types.Value {
	if r.isSet {
		return r.set.Value()
	}
	return r.first
}

func (snap *snapshot) runStatements(routine bind.Routine, args []types.Value, result *routineResult) error {
	if snap.caller.depth == maxCallDepth {
		return pgerr.New(pgerr.StatementTooComplex, "stack depth limit exceeded").
			WithDetail("Calls of SQL functions can be nested %d deep.", maxCallDepth)
	}
	r, err := snap.prepareRoutine(routine)
	if err != nil {
		return err
	}
	for i, statement := range r.statements {
		err := snap.within(routine, func(inner *snapshot) error {
			result.reset()
			return inner.runInRoutine(routine, statement, args, result)
		})
		if err != nil {
			failure := pgerr.From(err).Unlocated()
			if failure.Context == "" {
				failure = failure.WithContext(`SQL function "%s" statement %d`, routine.Name, i+1)
			}
			return failure
		}
	}
	return nil
}

func (snap *snapshot) prepareRoutine(routine bind.Routine) (*preparedRoutine, error) {
	if snap.caller.routines == nil {
		snap.caller.routines = new([]*preparedRoutine)
	}
	known := snap.caller.routines
	if i := slices.IndexFunc(*known, func(r *preparedRoutine) bool { return r.Same(routine) }); i >= 0 {
		return (*known)[i], nil
	}
	statements, err := parser.Parse(routine.Body.Text)
	if err != nil {
		return nil, err
	}
	r := &preparedRoutine{Routine: routine}
	for _, parsed := range statements {
		r.statements = append(r.statements, &prepared{parsed: parsed, command: queryCommand(parsed.Node), routine: r})
	}
	*known = append(*known, r)
	return r, nil
}

// within does some work for a routine that the snapshot's statement calls. As in PostgreSQL, a
// volatile one has a new snapshot, which shows all that has been written so far, and any other shares its caller's.
func (snap *snapshot) within(routine bind.Routine, work func(*snapshot) error) error {
	outer, accesses := snap.caller, snap.accesses
	inner := outer
	inner.depth++
	if !routine.IsVolatile() {
		defer func() { snap.caller, snap.accesses = outer, accesses }()
		snap.caller = inner
		return work(snap)
	}
	snap.storage.Enclose()
	return snap.session.inSnapshot(func(fresh *snapshot) error {
		fresh.caller, fresh.kernels.Ctx = inner, snap.kernels.Ctx
		return work(fresh)
	})
}

func (snap *snapshot) runInRoutine(
	routine bind.Routine, statement *prepared, args []types.Value, result *routineResult,
) error {
	cached, err := snap.plan(statement)
	if err != nil {
		return err
	}
	if cached.effect != "" {
		if err := snap.checkNestedEffect(routine, cached); err != nil {
			return err
		}
	}
	execution := snap.execute(cached.optimized, inputs{arguments: args})
	defer execution.Close()
	// As in PostgreSQL, a query that only reads is not run past the row that gives the value.
	for !result.found || cached.effect != "" {
		batch, err := execution.Next()
		if batch == nil {
			return err
		}
		if cached.ReturnsRows {
			if err := result.add(batch.Columns[0]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (snap *snapshot) checkNestedEffect(routine bind.Routine, cached *cachedPlan) error {
	if !routine.IsVolatile() {
		return pgerr.New(pgerr.FeatureNotSupported, "%s is not allowed in a non-volatile function", cached.effect)
	}
	for _, table := range snap.changedTables(cached.optimized) {
		// The caller's statement would go on to write rows as they no longer are.
		if slices.Contains(snap.caller.changing, table) {
			return pgerr.Unsupported(`a function that changes rows of "%s", in a statement that does too,`, snap.names.Catalog.RelationByID(table).Name)
		}
	}
	return snap.prepareEffect(cached)
}

// changedTables returns the tables in which a plan may update or delete rows. A partition counts as its topmost table.
func (snap *snapshot) changedTables(statement *plan.Statement) (tables []types.OID) {
	plan.Walk(statement.Root, func(node plan.Node) {
		if write, ok := node.(*plan.Write); ok && write.ChangesRows() {
			table := write.Table
			for table.Bound != nil {
				table = snap.names.Catalog.Parent(table)
			}
			tables = append(tables, table.ID)
		}
	})
	return tables
}

// nest readies the snapshot and the options for a plan that calls routines.
func (snap *snapshot) nest(statement *plan.Statement, options *executor.Options) {
	options.Workers = 1
	if statement.RunsVolatileRoutines {
		// Each call sees what was done for the rows before, and none is made for a row that is not needed.
		options.BatchRows = 1
	}
	snap.caller.changing = slices.Concat(snap.caller.changing, snap.changedTables(statement))
}
