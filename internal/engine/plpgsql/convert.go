package plpgsql

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/engine/statement"
	"qserver/internal/function"
	"qserver/internal/parser"
	"qserver/internal/plan"
	"qserver/internal/planner/bind"
	"qserver/internal/planner/bind/procedural"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// convert returns a value as an assignment to a variable of some type leaves it.
func (f *frame) convert(d datum, to *types.Type) (_ types.Value, err error) {
	switch from := d.t; {
	case from == to || fitsAsItIs(from, to):
		return d.Value, nil
	case d.Null && !to.HasDomain():
		return d.Value, nil
	case from.IsRecord() && to.IsRecord():
		if d.Value, err = f.convertFields(d, to); err != nil || to.Domain == nil {
			return d.Value, err
		}
		d.t = to.Plain()
	}
	return f.cast(d, to)
}

// fitsAsItIs reports whether each value of one type is the same value of another.
func fitsAsItIs(from, to *types.Type) bool {
	switch {
	case !to.IsPlain() || to.Mod != types.NoMod || to.Fields != nil || (to.Elem != nil && to.Elem.IsRecord()):
		return from.Equal(to)
	case from.Is(to):
		return true
	}
	return from.IsInteger() && to.IsInteger() && from.Length < to.Length
}

// convertFields goes by position. A field that the record is too short for is NULL, and those left over are dropped.
func (f *frame) convertFields(record datum, to *types.Type) (_ types.Value, err error) {
	fits := func(a, b types.Field) bool { return fitsAsItIs(a.Type, b.Type) }
	if record.Null || slices.EqualFunc(record.t.Fields, to.Fields, fits) {
		return record.Value, nil
	}
	given, fields := types.DecodeRecord(nil, record.Value), make([]types.Value, len(to.Fields))
	for i, field := range to.Fields {
		d := datum{types.Null(), types.Text}
		if i < len(given) {
			d = datum{given[i], record.t.Fields[i].Type}
		}
		if fields[i], err = f.convert(d, field.Type); err != nil {
			return types.Value{}, err
		}
	}
	return types.RecordValue(fields), nil
}

func (f *frame) cast(d datum, to *types.Type) (types.Value, error) {
	e := f.in.conversion(d.t, to)
	if view := f.view(); e.view != view {
		if err := f.compile(e, view); err != nil {
			return types.Value{}, err
		}
	}
	p := e.takeProgram()
	p.Params[0] = d.Value
	return f.run(e, p)
}

// emptyQuery stands for the text of a conversion, which has none.
var emptyQuery = &parser.Statement{Node: &pg.Node{Node: &pg.Node_SelectStmt{SelectStmt: &pg.SelectStmt{}}}}

// conversion knows types by identity, which is quick, and so must bound how many it knows.
func (in *Interpreter) conversion(from, to *types.Type) *expression {
	const mostConversions = 256
	key := [2]*types.Type{from, to}
	if e := in.conversions[key]; e != nil {
		return e
	}
	if in.conversions == nil || len(in.conversions) == mostConversions {
		in.conversions = map[[2]*types.Type]*expression{}
	}
	e := &expression{params: 1, isListed: true, Prepared: statement.Prepared{
		Parsed: emptyQuery, Query: emptyQuery.Node,
		Bind: func(b *bind.Binder) (*plan.Statement, error) { return procedural.Conversion(b, from, to) },
	}}
	in.conversions[key] = e
	return e
}

// text returns a value as it is printed.
func (f *frame) text(d datum) (string, error) {
	env := f.view().Kernels.Env
	if bytes := d.t.NestedTextBytes(d.Value, env, vector.BatchBytes); bytes > 0 {
		if err := cmp.Or(function.CheckSize(bytes), f.in.account.Budget.Resize(0, int(bytes))); err != nil {
			return "", err
		}
	}
	return d.t.FormatText(d.Value, env), nil
}

// revealed returns what a routine that returns just "record" has given, with its fields.
func (in *Interpreter) revealed(d datum) datum {
	switch {
	case !d.t.IsOpaque():
		return d
	case d.Null:
		return datum{d.Value, types.Record}
	}
	shape, record := types.Reveal(d.Value)
	return datum{record, in.shapes[shape]}
}

// revealedRow is revealed for each column of a row.
func (in *Interpreter) revealedRow(row []types.Value, t *types.Type) ([]types.Value, *types.Type) {
	row, fields := slices.Clone(row), slices.Clone(t.Fields)
	for i := range row {
		d := in.revealed(datum{row[i], fields[i].Type})
		if row[i], fields[i].Type = d.Value, d.t; d.t == types.Record {
			fields[i].Type = unassignedRecord
		}
	}
	return row, types.RecordOf(fields)
}

// opaque undoes revealed.
func (f *frame) opaque(record datum) types.Value {
	in := f.in
	shape := slices.IndexFunc(in.shapes, record.t.IsSameShape)
	if shape < 0 {
		shape, in.shapes = len(in.shapes), append(in.shapes, record.t)
	}
	return types.Opaque(shape, record.t, record.Value, f.view().Kernels.Env)
}
