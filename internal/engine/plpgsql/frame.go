package plpgsql

import (
	"fmt"

	"qserver/internal/catalog"
	"qserver/internal/engine/statement"
	"qserver/internal/executor/memory"
	"qserver/internal/lists"
	"qserver/internal/parser/plsyntax"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// frame is one call of a routine.
type frame struct {
	*Routine
	Call
	*declarations
	variables []variable
	// depth is its place in the interpreter's stack.
	depth int

	// place is the statement that is running, or nil. stage, if set, says what is being done there or instead.
	place *plsyntax.Place
	stage string
	// running is the SQL that has been handed to the executor, if any.
	running *plsyntax.Fragment
	// explained is the last error that has been given this frame's line of context.
	explained *pgerr.Error
	// handled is the error whose handler is running, or nil.
	handled *pgerr.Error
	// subtransactions counts the blocks with handlers that are under way.
	subtransactions int

	// leaving is the block or loop that an EXIT or a CONTINUE is on its way to.
	leaving  *plsyntax.Label
	rowCount int64
	result   datum
	// packed is the buffer in which RETURN QUERY makes a record of each row.
	packed []byte

	// held is about how many bytes the variables take. Only a large number is reserved.
	held, reserved int
	reservation    memory.Reservation
}

// datum is a value with its type.
type datum struct {
	types.Value
	t *types.Type
}

func (f *frame) view() *statement.Snapshot { return f.Body.View() }

// Context implements Activation.
func (f *frame) Context() string {
	if f.running != nil {
		return f.running.Context() + "\n" + f.line()
	}
	return f.line()
}

func (f *frame) line() string {
	line := "PL/pgSQL function " + f.title
	switch {
	case f.place != nil && f.stage != "":
		return fmt.Sprintf("%s line %d %s", line, f.place.Line, f.stage)
	case f.place != nil:
		return fmt.Sprintf("%s line %d at %s", line, f.place.Line, f.place.Kind)
	case f.stage != "":
		return line + " " + f.stage
	}
	return line
}

// explain adds the frame's line to an error's context, once.
func (f *frame) explain(err error) *pgerr.Error {
	if failure := pgerr.From(err); failure != f.explained {
		f.explained = failure.Unlocated().WithContext("%s", f.line())
	}
	return f.explained
}

// hold notes that the variables have grown or shrunk by some bytes.
func (f *frame) hold(bytes int) error {
	const step = 256 << 10
	f.held += bytes
	if wanted := f.held &^ (step - 1); wanted != f.reserved {
		if err := f.reservation.Resize(wanted); err != nil {
			return err
		}
		f.reserved = wanted
	}
	return nil
}

func (f *frame) setFound(found bool) { f.variables[f.body.Found.Index].value = types.BoolValue(found) }

// bindFiring fills the variables of a trigger's function, in the order of plsyntax.TriggerVariables.
func (f *frame) bindFiring() error {
	firing, text := f.Firing, types.TextValue
	level, arguments := "STATEMENT", types.Null()
	if firing.ForEachRow {
		level = "ROW"
	}
	if len(firing.Arguments) > 0 {
		list := types.ListOf(lists.Map(firing.Arguments, text))
		list.Dims[0].Lower = 0
		arguments = list.Value()
	}
	if f.tableType == nil {
		f.tableType = catalog.TypeOf(firing.Table)
	}
	table, schema := text(firing.Table.Name), text(f.view().Names.SchemaName(firing.Table))
	for i, value := range [len(plsyntax.TriggerVariables)]types.Value{
		owned(firing.New), owned(firing.Old),
		text(firing.Name), text(firing.Timing), text(level), text(firing.Operation),
		types.IntValue(int64(firing.Table.ID)), table, table, schema,
		types.IntValue(int64(len(firing.Arguments))), arguments,
	} {
		v := &f.variables[f.body.Trigger[i].Index]
		if v.value = value; i < 2 {
			v.t = f.tableType
		}
		v.wholeBytes, f.held = len(value.Bytes), f.held+len(value.Bytes)
	}
	return f.hold(0)
}
