// Package routine runs the functions whose bodies the binder cannot put in the place of the call, and procedures.
//
// It does what all calls have in common: it finds the prepared body, bounds the depth, and gives the call its role and
// its settings. A body in SQL runs here too, and one in PL/pgSQL in package plpgsql.
package routine

import (
	"runtime"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/engine/plpgsql"
	"qserver/internal/engine/settings"
	"qserver/internal/engine/statement"
	"qserver/internal/pgerr"
	"qserver/internal/planner/bind"
	"qserver/internal/types"
)

// Library runs the routines of one session, and keeps their plans. It implements statement.Routines.
type Library struct {
	runner      *statement.Runner
	session     plpgsql.Session
	interpreter *plpgsql.Interpreter
	prepared    map[types.OID][]*prepared
	count       int
	// bodies has one for each depth that has been reached.
	bodies []*statement.Body
}

// NewLibrary returns that of a session.
func NewLibrary(runner *statement.Runner, session plpgsql.Session) *Library {
	return &Library{runner: runner, session: session, interpreter: plpgsql.NewInterpreter(runner, session)}
}

// prepared is a routine that is ready for calls with some types, or for the firings of one trigger on one table.
type prepared struct {
	bind.Routine
	trigger types.OID
	table   *catalog.Relation

	override settings.Override
	// Just one of these is set.
	sql         *sqlRoutine
	interpreted *plpgsql.Routine
}

// Rest comes between requests.
func (l *Library) Rest() { l.interpreter.Rest() }

// Run implements statement.Routines.
func (l *Library) Run(snap *statement.Snapshot, routine bind.Routine, args []types.Value) (types.Value, error) {
	return l.within(snap, routine, plpgsql.Call{Args: args})
}

// Rows implements statement.Routines.
func (l *Library) Rows(snap *statement.Snapshot, routine bind.Routine, args []types.Value) (statement.Rows, error) {
	set := l.runner.NewSpool(routine.Returns)
	isReturned := false
	defer func() {
		if !isReturned {
			set.Close()
		}
	}()
	if _, err := l.within(snap, routine, plpgsql.Call{Args: args, Set: set}); err != nil {
		return nil, err
	}
	isReturned = true
	return set, nil
}

// Fire implements statement.Routines.
func (l *Library) Fire(snap *statement.Snapshot, firing *statement.Firing) (types.Value, error) {
	routine := bind.Routine{Function: firing.Function, Returns: types.Trigger}
	routine.Invoker = firing.Invoker
	return l.within(snap, routine, plpgsql.Call{Firing: firing})
}

func (l *Library) within(snap *statement.Snapshot, routine bind.Routine, call plpgsql.Call) (_ types.Value, err error) {
	if call.Body, err = l.nextBody(); err != nil {
		return types.Null(), err
	}
	snap.Enter(call.Body, routine.IsVolatile(), call.Firing)
	defer call.Body.Leave()
	return l.run(snap, routine, call)
}

// Call runs a user's procedure, and returns the record of its outputs.
func (l *Library) Call(procedure bind.Routine, args []types.Value, mayEndTransaction bool) (types.Value, error) {
	body, err := l.nextBody()
	if err != nil {
		return types.Null(), err
	}
	l.runner.Enter(body)
	defer body.Leave()
	// The end of a transaction would end its role and its settings.
	mayEndTransaction = mayEndTransaction && !procedure.IsSecurityDefiner && len(procedure.Settings) == 0
	return l.run(body.View(), procedure, plpgsql.Call{Body: body, Args: args, MayEndTransaction: mayEndTransaction})
}

// Do runs the code of a DO. place puts an error that reading it gives in the statement.
func (l *Library) Do(code string, mayEndTransaction bool, place func(*pgerr.Error) *pgerr.Error) error {
	body, err := l.nextBody()
	if err != nil {
		return err
	}
	l.runner.Enter(body)
	defer body.Leave()
	block, err := l.interpreter.PrepareBlock(code, body.View())
	if err != nil {
		return place(pgerr.From(err))
	}
	_, err = block.Run(plpgsql.Call{Body: body, MayEndTransaction: mayEndTransaction})
	return err
}

// The bounds on calls within each other. Since any of them may stand deep in an expression or among statements,
// their number alone does not bound the stack.
const (
	maxCallDepth   = 2000
	maxStackFrames = 200_000
	// callsPerStackCheck spaces out the counting of frames, which takes as long as there are many.
	callsPerStackCheck = 32
)

// nextBody returns the one for a call that is about to begin.
func (l *Library) nextBody() (*statement.Body, error) {
	depth := len(l.interpreter.Stack)
	if depth == maxCallDepth ||
		(depth%callsPerStackCheck == callsPerStackCheck-1 && runtime.Callers(maxStackFrames, make([]uintptr, 1)) > 0) {
		return nil, pgerr.New(pgerr.StatementTooComplex, "stack depth limit exceeded").
			WithDetail("Calls of functions can be nested at most %d deep.", maxCallDepth)
	}
	if depth == len(l.bodies) {
		l.bodies = append(l.bodies, new(statement.Body))
	}
	return l.bodies[depth], l.runner.Cancelled()
}

func (l *Library) run(snap *statement.Snapshot, routine bind.Routine, call plpgsql.Call) (types.Value, error) {
	r, err := l.prepare(snap, routine, call.Firing)
	if err != nil {
		return types.Null(), err
	}
	if r.IsSecurityDefiner {
		r.override.Role = snap.OwnerOf(r.Function)
	} else if r.Invoker != nil {
		r.override.Role = snap.OwnerOf(r.Invoker)
	}
	if r.override.Role != 0 || r.override.Settings != nil {
		entered, err := l.runner.Settings.Enter(&r.override)
		if err != nil {
			return types.Null(), err
		}
		defer l.runner.Settings.Leave(&r.override, entered)
		call.Body.Recheck()
	}
	if r.sql != nil {
		return r.sql.run(l, call)
	}
	return r.interpreted.Run(call)
}

func (l *Library) prepare(snap *statement.Snapshot, routine bind.Routine, firing *statement.Firing) (*prepared, error) {
	// mostPrepared bounds what a session keeps for functions and tables that it may have long since dropped.
	const mostPrepared = 4096
	var trigger types.OID
	var table *catalog.Relation
	if firing != nil {
		trigger, table = firing.Trigger, firing.Table
	}
	known := l.prepared[routine.ID]
	for _, r := range known {
		if r.trigger == trigger && r.table == table && r.IsSameCall(routine) {
			return r, nil
		}
	}
	r := &prepared{Routine: routine, trigger: trigger, table: table}
	r.override.Settings = routine.Settings
	var err error
	if routine.Language == catalog.PLpgSQL {
		r.interpreted, err = l.interpreter.Prepare(routine, snap.Names.Namer().NameProcedure(routine.ID))
	} else {
		r.sql, err = prepareSQL(routine, l.session)
	}
	if err != nil {
		return nil, err
	}
	if l.count++; l.prepared == nil || l.count > mostPrepared {
		l.prepared, l.count, known = map[types.OID][]*prepared{}, 1, nil
	}
	isReplaced := func(old *prepared) bool { return old.Function != routine.Function }
	l.prepared[routine.ID] = append(slices.DeleteFunc(known, isReplaced), r)
	return r, nil
}
