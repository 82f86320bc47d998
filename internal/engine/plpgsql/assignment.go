package plpgsql

import (
	"qserver/internal/parser/plsyntax"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind"
	"qserver/internal/planner/bind/procedural"
	"qserver/internal/types"
)

func (f *frame) assignment(a *plsyntax.Assign) error {
	if a.Target.Field != "" {
		if _, err := f.findField(a.Target.Variable, a.Target.Field); err != nil {
			return a.Value.Explain(err)
		}
	}
	if a.Part == nil && a.Target.Field == "" {
		return f.assignValue(a.Target.Variable, a.Value)
	}
	d, err := f.evaluate(a.Value)
	switch {
	case err != nil:
		return err
	case a.Part == nil:
		return f.assignField(a.Target, d)
	}
	if v := &f.variables[a.Target.Variable.Index]; a.Target.Field == "" && a.Subscripts != nil && v.t.Stacks() &&
		v.t.Domain == nil {
		parts, err := f.partsOf(v)
		if err != nil {
			return err
		}
		if max(len(parts.Dims), 1) == len(a.Subscripts) {
			return f.assignElement(v, a.Subscripts, d)
		}
	}
	return f.assignPart(a, d)
}

// assignValue gives a whole variable the value of an expression.
func (f *frame) assignValue(declared *plsyntax.Variable, source *plsyntax.Fragment) error {
	t := f.Types[declared.Index]
	if e := f.ready(source); e != nil && t.Rep <= types.RepFloat && !declared.NotNull &&
		(e.t == t || fitsAsItIs(e.t, t)) {
		word, isNull, err := f.word(e)
		if v := &f.variables[declared.Index]; err == nil {
			v.value.Word, v.value.Null = word, isNull
		}
		return err
	}
	e, err := f.prepared(source, func() binding {
		wanted := t
		if t == types.Record {
			wanted = nil
		}
		return func(b *bind.Binder, e *expression) (*plan.Statement, error) {
			e.appendsTo = declared
			return b.Expression(e.Query, wanted)
		}
	})
	if err != nil {
		return err
	}
	d, err := f.compute(source, e)
	switch v := &f.variables[declared.Index]; {
	case err != nil:
		return err
	case e.appendsTo != nil && !e.needsExecutor:
		return f.appendElement(v, d.Value)
	}
	err = f.assign(plsyntax.Target{Variable: declared}, d)
	if _, isConstant := e.value.(*plan.Const); err != nil && isConstant && !d.Null && !t.HasDomain() &&
		t != types.Record && source.Kind == plsyntax.Assignment {
		// PostgreSQL converts a constant as it plans.
		return source.Explain(err)
	}
	return err
}

func (f *frame) appendElement(v *variable, element types.Value) error {
	parts, err := f.partsOf(v)
	subscript := int64(1)
	switch {
	case err != nil:
		return err
	case len(parts.Dims) > 1:
		return pgerr.New(pgerr.DataException, "argument must be empty or one-dimensional array")
	case len(parts.Dims) == 1:
		subscript = int64(parts.Dims[0].Upper()) + 1
	}
	return f.setElement(v, []types.Value{types.IntValue(subscript)}, element)
}

func (f *frame) assignElement(v *variable, sources []*plsyntax.Fragment, d datum) error {
	subscripts := make([]types.Value, 0, types.MaxArrayDims)
	for _, source := range sources {
		subscript, err := f.evaluate(source)
		if err == nil && !subscript.t.IsInteger() && subscript.t.Category != types.CategoryNumeric &&
			!subscript.t.IsText() {
			err = source.Explain(pgerr.New(pgerr.DatatypeMismatch, "array subscript must have type integer"))
		}
		if err == nil {
			subscript.Value, err = f.convert(subscript, types.Int4)
		}
		if err != nil {
			return err
		}
		if subscript.Null {
			return pgerr.New(pgerr.NullValueNotAllowed, "array subscript in assignment must not be null")
		}
		subscripts = append(subscripts, subscript.Value)
	}
	element, err := f.convert(d, v.t.Elem)
	if err != nil {
		return err
	}
	return f.setElement(v, subscripts, element)
}

// assignPart computes the whole target anew, as UPDATE does a column.
func (f *frame) assignPart(a *plsyntax.Assign, value datum) error {
	if err := f.store(a.Held, value.Value, value.t); err != nil {
		return err
	}
	e, err := f.prepared(a.Part, func() binding {
		return func(b *bind.Binder, e *expression) (*plan.Statement, error) {
			whole, err := e.target(a.Target)
			if err != nil {
				return nil, err
			}
			return procedural.Part(b, e.Query, a.Target.Variable.Name, whole, e.parameter(a.Held, -1))
		}
	})
	if err != nil {
		return err
	}
	changed, err := f.compute(a.Part, e)
	if err != nil {
		return err
	}
	return f.assign(a.Target, changed)
}
