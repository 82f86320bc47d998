package plpgsql

import (
	"qserver/internal/function"
	"qserver/internal/parser/plsyntax"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

func (f *frame) returnValue(r *plsyntax.Return) (_ flow, err error) {
	var d datum
	if r.Value != nil {
		if d, err = f.evaluate(r.Value); err != nil {
			return onward, err
		}
	}
	if !r.IsNext {
		if f.result = d; r.Value != nil && !d.Null && !d.t.IsRecord() && (f.Returns.IsRecord() || f.Firing != nil) {
			return onward, errNotComposite
		}
		return returning, nil
	}
	switch {
	case r.Value == nil:
		d.Value, err = f.outputValue()
	case !f.Returns.IsRecord():
		d.Value, err = f.convert(d, f.Returns)
	case d.Null:
	default:
		d.Value, err = f.asRow(d, f.Returns, returnNextMismatch(f.fragments[r.Value.Index]))
	}
	if err != nil {
		return onward, err
	}
	return onward, f.Set.Add(d.Value)
}

var errNotComposite = pgerr.New(pgerr.DatatypeMismatch,
	"cannot return non-composite value from function returning composite type")

const recordMismatch = "returned record type does not match expected record type"

// returnNextMismatch has other words for a variable than for any other expression, as PostgreSQL does.
func returnNextMismatch(e *expression) string {
	if e != nil && e.wholeVariable(e.source) != nil {
		return "wrong record type supplied in RETURN NEXT"
	}
	return recordMismatch
}

// outputValue returns what the output parameters now make.
func (f *frame) outputValue() (types.Value, error) {
	if !f.HasOutputRow() {
		v := &f.variables[f.outputs[0].Index]
		if d := (datum{v.whole(), v.t}); !d.Null && f.Returns.IsRecord() {
			return f.asRow(d, f.Returns, recordMismatch)
		}
		return v.whole(), nil
	}
	fields := make([]types.Value, len(f.outputs))
	for i, output := range f.outputs {
		v := &f.variables[output.Index]
		if fields[i] = v.whole(); f.Returns.Fields[i].Type.IsOpaque() {
			fields[i] = f.opaque(datum{fields[i], v.t})
		}
	}
	return types.RecordValue(fields), nil
}

// asRow returns a value that is not NULL as a row of a type, whose fields it must already have the types of.
func (f *frame) asRow(d datum, wanted *types.Type, mismatch string) (types.Value, error) {
	switch {
	case !d.t.IsRecord():
		return d.Value, errNotComposite
	case wanted.IsOpaque():
		return f.opaque(d), nil
	}
	if err := checkFields(d.t.Fields, wanted.Fields, mismatch); err != nil || wanted.Domain == nil {
		return d.Value, err
	}
	return f.convert(d, wanted)
}

func checkFields(given, wanted []types.Field, mismatch string) error {
	for i := range min(len(given), len(wanted)) {
		if a, b := given[i].Type, wanted[i].Type; a != b &&
			(a.DeclaredOID() != b.DeclaredOID() || (b.Mod != types.NoMod && a.Mod != b.Mod) ||
				(b.Fields != nil && !a.Equal(b))) {
			return pgerr.New(pgerr.DatatypeMismatch, "%s", mismatch).
				WithDetail("Returned type %s does not match expected type %s in column %d.",
					a.Format(), b.Format(), i+1)
		}
	}
	if len(given) != len(wanted) {
		return pgerr.New(pgerr.DatatypeMismatch, "%s", mismatch).
			WithDetail("Number of returned columns (%d) does not match expected column count (%d).",
				len(given), len(wanted))
	}
	return nil
}

func (f *frame) returnQuery(r *plsyntax.ReturnQuery) error {
	q, err := f.startCommand(r.Query)
	if err != nil {
		return err
	}
	defer q.Close()
	wanted := []types.Field{{Type: f.Returns}}
	if f.Returns.IsRecord() {
		wanted = f.Returns.Fields
	}
	switch {
	case q.parsed == nil:
		return pgerr.New(pgerr.SyntaxError, "empty query does not return tuples")
	case !q.ReturnsRows:
		err = pgerr.New(pgerr.SyntaxError, "%s query does not return tuples", f.in.session.NameOf(q.parsed))
	case !f.Returns.IsOpaque():
		err = checkFields(q.t.Fields, wanted, "structure of query does not match function result type")
	}
	if err != nil {
		return q.source.Explain(err)
	}
	for count := int64(0); ; count++ {
		row, err := q.next()
		if row == nil {
			f.rowCount = count
			return f.endLoop(count > 0, err)
		}
		if err := f.returnRow(row, q.t); err != nil {
			return err
		}
	}
}

func (f *frame) returnRow(row []types.Value, t *types.Type) (err error) {
	if !f.Returns.IsRecord() {
		return f.Set.Add(row[0])
	}
	f.packed = types.AppendRecord(f.packed[:0], row)
	value := function.Borrowed(f.packed)
	if f.Returns.IsOpaque() || f.Returns.Domain != nil {
		if value, err = f.asRow(datum{value, t}, f.Returns, recordMismatch); err != nil {
			return err
		}
	}
	return f.Set.Add(value)
}

// finish returns the value of a call whose statements have ended.
func (f *frame) finish(hasReturned bool) (types.Value, error) {
	f.place, f.stage = nil, ""
	switch {
	case f.ReturnsSet:
		return types.Null(), nil
	case f.outputs != nil:
		return f.outputValue()
	case f.Returns.Is(types.Void):
		return types.Value{}, nil
	case !hasReturned && f.Firing != nil:
		return types.Null(), pgerr.New(pgerr.FunctionExecutedNoReturnStatement,
			"control reached end of trigger procedure without RETURN")
	case !hasReturned:
		return types.Null(), pgerr.New(pgerr.FunctionExecutedNoReturnStatement,
			"control reached end of function without RETURN")
	case f.Firing != nil:
		return f.triggerResult()
	}
	f.stage = "while casting return value to function's return type"
	if !f.Returns.IsRecord() || f.result.Null {
		return f.convert(f.result, f.Returns)
	}
	return f.asRow(f.result, f.Returns, recordMismatch)
}

func (f *frame) triggerResult() (types.Value, error) {
	if f.result.Null || !f.Firing.ForEachRow {
		return types.Null(), nil
	}
	f.stage = "during function exit"
	return f.asRow(f.result, f.tableType, "returned row structure does not match the structure of the triggering table")
}
