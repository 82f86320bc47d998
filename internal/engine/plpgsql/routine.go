package plpgsql

import (
	"cmp"
	"slices"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/engine/statement"
	"qserver/internal/parser/plsyntax"
	"qserver/internal/pgerr"
	"qserver/internal/planner/bind"
	"qserver/internal/planner/bind/procedural"
	"qserver/internal/types"
)

// Routine is a body, ready for calls with some types. Only the session that made it may use it.
type Routine struct {
	bind.Routine
	in   *Interpreter
	body *plsyntax.Body
	// title is what an error's context calls it.
	title string

	precedence         bind.Precedence
	printsStrictParams bool
	// inputs and outputs are the variables of those parameters.
	inputs, outputs []*plsyntax.Variable

	// tableType is the row type of the table whose trigger the routine serves, from the first firing.
	tableType *types.Type

	// declared is nil until the first call.
	declared *declarations
	idle     []*frame
}

// declarations is what depends on the types that a body's declarations name. A call keeps those that it began with.
type declarations struct {
	statement.Dependent
	procedural.Declared
	// fragments has the state of each piece of SQL, from its first use.
	fragments []*expression
}

// inlineName is the name of the routine that a DO is.
const inlineName = "inline_code_block"

// Prepare reads the body of a function or a procedure.
func (in *Interpreter) Prepare(r bind.Routine, title string) (*Routine, error) {
	body, err := plsyntax.Parse(r.Body.Text, procedural.SignatureOf(r.Function), plsyntax.Options{})
	if err != nil {
		return nil, pgerr.From(err).Within(r.Body.Text)
	}
	return in.newRoutine(r, body, title), nil
}

// PrepareBlock reads the code of a DO. An error has its offset in the code, if it has one.
func (in *Interpreter) PrepareBlock(code string, view *statement.Snapshot) (*Routine, error) {
	f := &catalog.Function{Name: inlineName, Result: catalog.NameType(types.Void), Body: &catalog.StoredSQL{Text: code}}
	checks := view.Values.Text("check_function_bodies") == "on"
	body, err := plsyntax.Parse(code, procedural.SignatureOf(f), plsyntax.Options{ChecksSQL: checks})
	if err != nil {
		return nil, err
	}
	r := in.newRoutine(bind.Routine{Function: f, Returns: types.Void}, body, inlineName)
	return r, r.declare(view)
}

func (in *Interpreter) newRoutine(called bind.Routine, body *plsyntax.Body, title string) *Routine {
	r, values := &Routine{Routine: called, in: in, body: body, title: title}, in.runner.Settings.Current()
	switch cmp.Or(body.Conflict, plsyntax.Conflict(values.Text("plpgsql.variable_conflict"))) {
	case plsyntax.UseVariable:
		r.precedence = bind.VariableFirst
	case plsyntax.UseColumn:
		r.precedence = bind.ColumnFirst
	default:
		r.precedence = bind.NeitherFirst
	}
	r.printsStrictParams = values.Text("plpgsql.print_strict_params") == "on"
	if body.PrintStrictParams != nil {
		r.printsStrictParams = *body.PrintStrictParams
	}
	for i, mode := range called.ParameterModes() {
		if mode.IsInput() {
			r.inputs = append(r.inputs, body.Variables[i])
		}
		if mode.IsOutput() {
			r.outputs = append(r.outputs, body.Variables[i])
		}
	}
	return r
}

// declare finds the types of the variables, unless those that were last found still hold.
func (r *Routine) declare(view *statement.Snapshot) (err error) {
	if r.declared != nil && r.declared.Holds(view) {
		return nil
	}
	d := &declarations{fragments: make([]*expression, len(r.body.Fragments))}
	snap := d.Record(view)
	if d.Declared, err = procedural.Declare(snap.Binder(nil), r.body, r.Routine); err == nil {
		r.declared = d
	}
	return err
}

// Call is one call of a routine.
type Call struct {
	// Body has been entered.
	Body *statement.Body
	Args []types.Value
	// Firing is set for a trigger's function, and Set for a function that returns one.
	Firing *statement.Firing
	Set    *statement.Spool
	// MayEndTransaction is for a procedure or a DO that no other statement and no transaction block encloses.
	MayEndTransaction bool
}

// Run runs the routine, and returns its value, which the caller may keep.
func (r *Routine) Run(call Call) (types.Value, error) {
	if err := r.declare(call.Body.View()); err != nil {
		return types.Null(), pgerr.From(err).Within(r.Body.Text)
	}
	f := r.newFrame(call)
	defer f.leave()
	if err := f.bindArguments(); err != nil {
		return types.Null(), f.explain(err)
	}
	flow, err := f.execute(r.body.Block)
	if err != nil {
		return types.Null(), err
	}
	value, err := f.finish(flow == returning)
	if err != nil {
		return value, f.explain(err)
	}
	return value, nil
}

func (r *Routine) newFrame(call Call) (f *frame) {
	if last := len(r.idle) - 1; last >= 0 {
		f, r.idle = r.idle[last], r.idle[:last]
	} else {
		f = &frame{variables: make([]variable, len(r.body.Variables))}
	}
	*f = frame{
		Routine: r, Call: call, declarations: r.declared, variables: f.variables, depth: len(r.in.Stack),
		reservation: r.in.account.Reserve(), stage: "during function entry",
	}
	for i, t := range f.Types {
		f.variables[i].t, f.variables[i].value.Null = t, true
	}
	r.in.Stack = append(r.in.Stack, f)
	return f
}

func (f *frame) leave() {
	const keptFrames = 8
	f.reservation.Release()
	f.in.Stack = slices.Delete(f.in.Stack, f.depth, len(f.in.Stack))
	if r := f.Routine; len(r.idle) < keptFrames {
		clear(f.variables)
		*f = frame{variables: f.variables}
		r.idle = append(r.idle, f)
	}
}

func (f *frame) bindArguments() error {
	f.setFound(false)
	for i, v := range f.inputs {
		if err := f.store(v, owned(f.Args[i]), f.Routine.Args[i]); err != nil {
			return err
		}
	}
	if f.Firing != nil {
		return f.bindFiring()
	}
	return nil
}

// owned returns a value whose bytes are its own.
func owned(v types.Value) types.Value {
	v.Bytes = strings.Clone(v.Bytes)
	return v
}
