package statement

import (
	"qserver/internal/function"
	"qserver/internal/planner/bind"
	"qserver/internal/types"
)

// Routines runs the routines that one statement of the client's calls, at any depth.
type Routines interface {
	// Run runs a routine for the statement of a snapshot. A plan that calls it has one worker.
	Run(snap *Snapshot, call *function.Call, routine bind.Routine, args []types.Value) (types.Value, error)
	// Fire runs the function of a trigger.
	Fire(snap *Snapshot, firing *Firing) (types.Value, error)
}

// caller is what a snapshot knows of the statements that it runs within.
type caller struct {
	// routines is nil until the first call.
	routines Routines
	// queryDepth counts those that were given to a function as text.
	queryDepth int
	// firing is set in the body of a trigger's function.
	firing *Firing
}

// routineKernel finds its snapshot in each call, since a cached plan outlives the snapshot that bound it.
func routineKernel(routine bind.Routine) function.Implementation {
	return function.PerRow(func(call *function.Call, args []types.Value) (types.Value, error) {
		snap := call.Session.(connection).Snapshot
		firing := snap.caller.firing
		snap.caller.firing = nil
		defer func() { snap.caller.firing = firing }()
		return snap.routines().Run(snap, call, routine, args)
	})
}

func (snap *Snapshot) routines() Routines {
	if snap.caller.routines == nil {
		snap.caller.routines = snap.runner.NewRoutines()
	}
	return snap.caller.routines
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
