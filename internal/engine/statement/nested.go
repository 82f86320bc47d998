package statement

import (
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/planner/bind"
	"qserver/internal/types"
)

// Routines runs the routines that a session's statements call, each within the statement of a snapshot.
// Only one goroutine of that statement calls them.
type Routines interface {
	// Run returns a routine's value, and Rows the values of one that returns a set, in one column.
	Run(snap *Snapshot, routine bind.Routine, args []types.Value) (types.Value, error)
	Rows(snap *Snapshot, routine bind.Routine, args []types.Value) (Rows, error)
	// Fire runs the function of a trigger.
	Fire(snap *Snapshot, firing *Firing) (types.Value, error)
}

// caller is what a snapshot knows of the statements that it runs within.
type caller struct {
	// queryDepth counts those that were given to a function as text.
	queryDepth int
	// firing is set in the body of a trigger's function.
	firing *Firing
}

// routineKernel finds its snapshot in each call, since a cached plan outlives the snapshot that bound it.
func routineKernel(routine bind.Routine) function.Implementation {
	return func(call *function.Call) function.Kernel {
		c := newRoutineCall(routine, call)
		return function.PerRow(func(_ *function.Call, args []types.Value) (types.Value, error) {
			return callRoutine(&c, args, Routines.Run)
		})(call)
	}
}

func routineGenerator(routine bind.Routine) func(*function.Call) function.Generator {
	return func(call *function.Call) function.Generator { return &routineSet{call: newRoutineCall(routine, call)} }
}

// routineCall is a place where a routine is called.
type routineCall struct {
	bind.Routine
	snap *Snapshot
}

func newRoutineCall(routine bind.Routine, call *function.Call) routineCall {
	routine.Collation = call.Collation
	if routine.Returns == types.Record {
		routine.Returns = call.Result
	}
	return routineCall{routine, call.Session.(connection).Snapshot}
}

func callRoutine[T any](
	c *routineCall, args []types.Value, run func(Routines, *Snapshot, bind.Routine, []types.Value) (T, error),
) (none T, _ error) {
	if c.Returns == types.Record {
		return none, pgerr.New(pgerr.FeatureNotSupported,
			"function returning record called in context that cannot accept type record")
	}
	// The routine may bind its SQL in its caller's view. Any other snapshot is left alone, as workers may be reading
	// it.
	if firing := c.snap.caller.firing; firing != nil && c.snap.isView {
		c.snap.caller.firing = nil
		defer func() { c.snap.caller.firing = firing }()
	}
	return run(c.snap.runner.Routines, c.snap, c.Routine, args)
}
