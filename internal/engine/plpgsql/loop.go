package plpgsql

import (
	"slices"

	"qserver/internal/parser/plsyntax"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// iterate runs the statements of a loop once. Unless the loop goes on, next is where control goes after it.
func (f *frame) iterate(loop *plsyntax.Loop) (goesOn bool, next flow, err error) {
	if err := f.in.runner.Cancelled(); err != nil {
		return false, onward, err
	}
	next, err = f.executeAll(loop.Statements)
	if (next == exiting || next == continuing) && f.leaving == loop.Label {
		return next == continuing, onward, nil
	}
	return next == onward && err == nil, next, err
}

func (f *frame) loop(loop *plsyntax.Loop) (flow, error) {
	for {
		if loop.Condition != nil {
			if holds, err := f.holds(loop.Condition); !holds || err != nil {
				return onward, err
			}
		}
		if goesOn, next, err := f.iterate(loop); !goesOn {
			return next, err
		}
	}
}

func (f *frame) forRange(loop *plsyntax.ForRange) (next flow, err error) {
	bounds := [...]int64{2: 1}
	for i, source := range [...]*plsyntax.Fragment{loop.From, loop.To, loop.By} {
		if source == nil {
			continue
		}
		value, err := f.evaluateAs(source, types.Int4)
		if err != nil {
			return onward, err
		}
		if bounds[i] = value.Word; value.Null {
			return onward, pgerr.New(pgerr.NullValueNotAllowed, "%s of FOR loop cannot be null",
				[...]string{"lower bound", "upper bound", "BY value"}[i])
		}
	}
	counter, last, step, sign := bounds[0], bounds[1], bounds[2], int64(1)
	if step <= 0 {
		return onward, pgerr.New(pgerr.InvalidParameterValue, "BY value of FOR loop must be greater than zero")
	}
	if loop.IsReverse {
		sign = -1
	}
	for goesOn := true; goesOn && sign*counter <= sign*last; counter += sign * step {
		v := &f.variables[loop.Counter.Index].value
		v.Word, v.Null = counter, false
		goesOn, next, err = f.iterate(&loop.Loop)
	}
	return next, f.endLoop(counter != bounds[0], err)
}

// endLoop sets FOUND, unless the loop has failed.
func (f *frame) endLoop(hasIterated bool, err error) error {
	if err == nil {
		f.setFound(hasIterated)
	}
	return err
}

func (f *frame) forEach(loop *plsyntax.ForEach) (next flow, err error) {
	array, err := f.evaluate(loop.Array)
	if err != nil {
		return onward, err
	}
	dims, packed, err := f.checkForEach(loop, array)
	if err != nil {
		return onward, err
	}
	slice := types.Array{Dims: dims[len(dims)-loop.Slice:]}
	count, _ := types.CountElems(slice.Dims) // It is part of an array, so it is within the limits.
	hasElements := packed != ""
	for goesOn := true; goesOn && packed != ""; {
		d, rest := datum{t: array.t.Elem}, packed
		for range max(count, 1) {
			d.Value, rest = types.CutPacked(rest)
		}
		if loop.Slice > 0 {
			d = datum{types.TextValue(string(slice.AppendTo(nil)) + packed[:len(packed)-len(rest)]), array.t.Plain()}
		}
		if err := f.assignElementOfLoop(&loop.Into, d); err != nil {
			return onward, err
		}
		goesOn, next, err = f.iterate(&loop.Loop)
		packed = rest
	}
	return next, f.endLoop(hasElements, err)
}

func (f *frame) checkForEach(loop *plsyntax.ForEach, array datum) (dims []types.Dim, packed string, _ error) {
	if array.Null {
		return nil, "", pgerr.New(pgerr.NullValueNotAllowed, "FOREACH expression must not be null")
	}
	if !array.t.IsArray() {
		return nil, "", pgerr.New(pgerr.DatatypeMismatch,
			"FOREACH expression must yield an array, not type %s", array.t)
	}
	dims, packed = types.CutDims(nil, array.Value)
	first := loop.Into.Targets[0]
	takesArrays := len(loop.Into.Targets) == 1 && f.Types[first.Variable.Index].IsArray()
	switch {
	case loop.Slice > len(dims):
		return nil, "", pgerr.New(pgerr.ArraySubscriptError, "slice dimension (%d) is out of the valid range 0..%d",
			loop.Slice, len(dims))
	case loop.Slice > 0 && !takesArrays:
		return nil, "", pgerr.New(pgerr.DatatypeMismatch, "FOREACH ... SLICE loop variable must be of an array type")
	case loop.Slice == 0 && takesArrays:
		return nil, "", pgerr.New(pgerr.DatatypeMismatch, "FOREACH loop variable must not be of an array type")
	}
	return dims, packed, nil
}

// assignElementOfLoop spreads a record over a list of targets.
func (f *frame) assignElementOfLoop(into *plsyntax.Into, d datum) error {
	switch {
	case len(into.Targets) == 1 && (d.Null || d.t.IsRecord() || !f.isRow(into)):
		return f.assign(into.Targets[0], d)
	case d.Null:
		return f.assignRow(into, nil, d.t)
	case !d.t.IsRecord() && f.isRow(into):
		return pgerr.New(pgerr.DatatypeMismatch, "cannot assign non-composite value to a record variable")
	case !d.t.IsRecord():
		return pgerr.New(pgerr.DatatypeMismatch, "cannot assign non-composite value to a row variable")
	}
	return f.assignRow(into, types.DecodeRecord(nil, d.Value), d.t)
}

// rowLoop is a loop over the rows of a query or a cursor.
type rowLoop struct {
	*query
	// cursor is the name of the cursor, which the loop's statements may not close.
	cursor string
}

func (f *frame) forQuery(loop *plsyntax.ForQuery) (flow, error) {
	q, err := f.startRows(loop.Query)
	if err != nil {
		return onward, err
	}
	return f.overRows(&loop.Loop, &loop.Into, &rowLoop{query: q})
}

func (f *frame) overRows(loop *plsyntax.Loop, into *plsyntax.Into, rows *rowLoop) (next flow, err error) {
	in := f.in
	in.loops = append(in.loops, rows)
	defer func() {
		in.loops = slices.Delete(in.loops, len(in.loops)-1, len(in.loops))
		rows.Close()
	}()
	hasRows := false
	for goesOn := true; goesOn; hasRows = true {
		var row []types.Value
		if row, err = rows.next(); err != nil {
			return onward, err
		}
		if row == nil && hasRows {
			break
		}
		if err := f.assignFetched(into, rows.query, row); err != nil || row == nil {
			return onward, f.endLoop(false, err)
		}
		goesOn, next, err = f.iterate(loop)
	}
	return next, f.endLoop(true, err)
}

func (f *frame) endTransaction(end *plsyntax.EndTransaction) error {
	switch {
	case !f.MayEndTransaction:
		return pgerr.New(pgerr.InvalidTransactionTermination, "invalid transaction termination")
	case f.subtransactions > 0 && end.Commits:
		return pgerr.New(pgerr.InvalidTransactionTermination, "cannot commit while a subtransaction is active")
	case f.subtransactions > 0:
		return pgerr.New(pgerr.InvalidTransactionTermination, "cannot roll back while a subtransaction is active")
	}
	for _, loop := range f.in.loops {
		if loop.Command != "SELECT" && loop.cursor == "" {
			return pgerr.New(pgerr.ObjectNotInPrerequisiteState,
				"cannot perform transaction commands inside a cursor loop that is not read-only")
		}
		if err := loop.detach(); err != nil {
			return err
		}
	}
	f.Body.ReleaseSnapshots()
	return f.in.session.EndTransaction(end.Commits, end.Chains)
}
