// Package routine runs the functions in LANGUAGE sql whose bodies the binder cannot put in the place of the call.
// Each call runs the body's statements in turn, nested in the calling statement, and the last one gives the value.
package routine

import (
	"slices"

	"qserver/internal/engine/statement"
	"qserver/internal/function"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind"
	"qserver/internal/types"
)

// maxCallDepth bounds the functions that run within each other.
const maxCallDepth = 2000

// calls runs the routines of one statement of the client's, and keeps their plans until it ends.
type calls struct {
	prepared []*preparedRoutine
	depth    int
}

// New returns the runner for the routines that one statement calls.
func New() statement.Routines { return &calls{} }

type preparedRoutine struct {
	bind.Routine
	statements []*statement.Prepared
}

// Run returns the value that the routine's last statement puts out, or an array of them for a set.
func (c *calls) Run(
	snap *statement.Snapshot, call *function.Call, routine bind.Routine, args []types.Value,
) (types.Value, error) {
	if c.depth == maxCallDepth {
		return types.Null(), pgerr.New(pgerr.StatementTooComplex, "stack depth limit exceeded").
			WithDetail("Calls of SQL functions can be nested %d deep.", maxCallDepth)
	}
	routine.Ctype = call.Ctype
	r, err := c.prepare(routine)
	if err != nil {
		return types.Null(), err
	}
	c.depth++
	defer func() { c.depth-- }()
	out := result{call: call, isSet: routine.ReturnsSet}
	out.reset()
	for i, stmt := range r.statements {
		err := snap.Nested(routine.IsVolatile(), func(inner *statement.Snapshot) error {
			out.reset()
			return r.runStatement(inner, stmt, args, &out)
		})
		if err != nil {
			failure := pgerr.From(err).Unlocated()
			if failure.Context == "" {
				failure = failure.WithContext(`SQL function "%s" statement %d`, routine.Name, i+1)
			}
			return types.Null(), failure
		}
	}
	return out.value(), nil
}

// Fire implements statement.Routines.
func (c *calls) Fire(*statement.Snapshot, *statement.Firing) (types.Value, error) {
	return types.Null(), pgerr.Unsupported("a trigger function")
}

func (c *calls) prepare(routine bind.Routine) (*preparedRoutine, error) {
	if i := slices.IndexFunc(c.prepared, func(r *preparedRoutine) bool { return r.Same(routine) }); i >= 0 {
		return c.prepared[i], nil
	}
	statements, err := parser.Parse(routine.Body.Text)
	if err != nil {
		return nil, err
	}
	r := &preparedRoutine{Routine: routine}
	for i, parsed := range statements {
		isLast := i == len(statements)-1
		r.statements = append(r.statements, &statement.Prepared{
			Parsed: parsed, Query: parsed.Node,
			Bind: func(b *bind.Binder) (*plan.Statement, error) { return b.RoutineStatement(r.Routine, isLast) },
		})
	}
	c.prepared = append(c.prepared, r)
	return r, nil
}

func (r *preparedRoutine) runStatement(
	snap *statement.Snapshot, stmt *statement.Prepared, args []types.Value, out *result,
) error {
	cached, err := snap.Plan(stmt)
	if err != nil {
		return err
	}
	if cached.Effect != "" {
		if !r.IsVolatile() {
			return pgerr.New(pgerr.FeatureNotSupported, "%s is not allowed in a non-volatile function", cached.Effect)
		}
		if err := snap.PrepareEffect(cached); err != nil {
			return err
		}
	}
	execution := snap.Execute(cached.Optimized, statement.Inputs{Arguments: args})
	defer execution.Close()
	// As in PostgreSQL, a query that only reads is not run past the row that gives the value.
	for !out.found || cached.Effect != "" {
		batch, err := execution.Next()
		if batch == nil {
			return err
		}
		if cached.ReturnsRows {
			if err := out.add(batch.Columns[0]); err != nil {
				return err
			}
		}
	}
	return nil
}
