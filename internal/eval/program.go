package eval

import (
	"cmp"
	"maps"

	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// Program computes an expression of parameters for one set of them at a time, as a routine's variables or an
// aggregate's state need. It is compiled once, and spares each run the bookkeeping of batches.
// It has no subqueries. A run must end before the next begins.
type Program struct {
	// Params are set before each run.
	Params []types.Value

	meter meter
	root  step
}

// step is a compiled expression. Its value is in place once run, which is nil for a leaf, has returned.
type step struct {
	value *types.Value
	run   func() error
}

func (s step) compute() error {
	if s.run == nil {
		return nil
	}
	return s.run()
}

// NewProgram compiles an expression of so many parameters.
func NewProgram(e plan.Expr, params int, fc *function.Context) *Program {
	p := &Program{Params: make([]types.Value, params), meter: meter{context: &Context{Function: fc}}}
	p.root = p.compile(e, nil)
	return p
}

// Run returns the value, which is good until the next run and must not be changed.
func (p *Program) Run() (_ *types.Value, err error) {
	if p.root.run == nil {
		return p.root.value, nil
	}
	defer p.finish(&err)
	return p.root.value, p.root.run()
}

func (p *Program) finish(err *error) {
	switch cause := recover(); {
	case p.meter.thrown != nil:
		*err, p.meter.thrown = p.meter.thrown, nil
	case cause != nil:
		failure, ok := cause.(*pgerr.Error)
		if !ok {
			panic(cause)
		}
		*err = failure
	}
	p.meter.release()
}

// locals has the value of each column that an enclosing Let defines.
type locals map[*plan.Column]*types.Value

func (p *Program) compile(e plan.Expr, in locals) step {
	switch e := e.(type) {
	case *plan.Const:
		return step{value: &e.Value}
	case *plan.Param:
		return step{value: &p.Params[e.Index]}
	case *plan.Column:
		if value := in[e]; value != nil {
			return step{value: value}
		}
	case *plan.Call:
		switch f := e.Function; {
		case f.Comparison != 0:
		case f.NewKernel != nil:
			return p.call(e, in)
		case f.Kind == function.Conversion:
			return p.compile(e.Args[0], in)
		}
	case *plan.Compare:
		if t := e.Left.Type(); !t.IsRecord() && !t.IsArray() {
			return compareStep(e.Op, t, p.compile(e.Left, in), p.compile(e.Right, in))
		}
	case *plan.And:
		return connectiveStep(p.compileAll(e.Terms, in), false)
	case *plan.Or:
		return connectiveStep(p.compileAll(e.Terms, in), true)
	case *plan.Not:
		return unaryStep(p.compile(e.Arg, in), func(arg, out *types.Value) {
			out.Word, out.Null = 0, arg.Null
			if !arg.Null && arg.Word == 0 {
				out.Word = 1
			}
		})
	case *plan.IsNull:
		return unaryStep(p.compile(e.Arg, in), func(arg, out *types.Value) { *out = types.BoolValue(arg.Null) })
	case *plan.Case:
		return p.choice(e, in)
	case *plan.Coalesce:
		return coalesceStep(p.compileAll(e.Args, in))
	case *plan.Let:
		return p.let(e, in)
	}
	return p.asBatch(e, in)
}

func (p *Program) compileAll(exprs []plan.Expr, in locals) []step {
	return lists.Map(exprs, func(e plan.Expr) step { return p.compile(e, in) })
}

// call gives a kernel vectors of one row.
func (p *Program) call(e *plan.Call, in locals) step {
	args, result := p.compileAll(e.Args, in), new(types.Value)
	site, out := p.meter.context.CallOf(e.Args, e.DataType), vector.New(e.DataType)
	space := p.meter.newSpace()
	site.Space = space
	out.SetGuard(space)
	vectors := lists.Map(site.Args, func(t *types.Type) *vector.Vector { return vector.Of(t, types.Null()) })
	kernel, isStrict := e.Function.NewKernel(site), !e.Function.SeesNulls
	return step{result, func() error {
		hasNull := false
		for i, arg := range args {
			if err := arg.compute(); err != nil {
				return err
			}
			hasNull = hasNull || arg.value.Null
			if v := vectors[i]; v.Type.Rep <= types.RepFloat && v.Nulls == nil && !arg.value.Null {
				v.Words[0] = arg.value.Word
			} else {
				v.BorrowConstant(*arg.value, 1)
			}
		}
		if hasNull && isStrict {
			*result = types.Null()
			return nil
		}
		out.Reset(1)
		if err := kernel(vectors, out); err != nil {
			return err
		}
		if out.Type.Rep <= types.RepFloat && out.Nulls == nil && len(out.Words) == 1 {
			result.Word, result.Null = out.Words[0], false
		} else {
			*result = out.Value(0)
		}
		return nil
	}}
}

func compareStep(op types.CompareOp, t *types.Type, left, right step) step {
	result, a, b, isInteger := new(types.Value), left.value, right.value, t.Rep == types.RepInt
	return step{result, func() error {
		if err := left.compute(); err != nil {
			return err
		}
		if err := right.compute(); err != nil {
			return err
		}
		order := 0
		switch {
		case a.Null != b.Null:
			order = 1
		case a.Null:
		case isInteger:
			order = cmp.Compare(a.Word, b.Word)
		default:
			order = t.Compare(*a, *b)
		}
		result.Word, result.Null = 0, (a.Null || b.Null) && op.Strict()
		if !result.Null && op.Holds(order) {
			result.Word = 1
		}
		return nil
	}}
}

// connectiveStep stops at the first term that has the decisive value.
func connectiveStep(terms []step, decisive bool) step {
	result := new(types.Value)
	return step{result, func() error {
		*result = types.BoolValue(!decisive)
		for _, term := range terms {
			switch err := term.compute(); {
			case err != nil:
				return err
			case term.value.Null:
				*result = types.Null()
			case (term.value.Word != 0) == decisive:
				*result = types.BoolValue(decisive)
				return nil
			}
		}
		return nil
	}}
}

func unaryStep(arg step, apply func(arg, out *types.Value)) step {
	result := new(types.Value)
	return step{result, func() error {
		err := arg.compute()
		apply(arg.value, result)
		return err
	}}
}

func (p *Program) choice(e *plan.Case, in locals) step {
	var conditions, results []step
	for _, branch := range e.Branches {
		conditions = append(conditions, p.compile(branch.When, in))
		results = append(results, p.compile(branch.Then, in))
	}
	otherwise, result := p.compile(e.Else, in), new(types.Value)
	return step{result, func() error {
		chosen := otherwise
		for i, condition := range conditions {
			if err := condition.compute(); err != nil {
				return err
			}
			if condition.value.Bool() {
				chosen = results[i]
				break
			}
		}
		err := chosen.compute()
		*result = *chosen.value
		return err
	}}
}

func coalesceStep(args []step) step {
	result := new(types.Value)
	return step{result, func() error {
		for _, arg := range args {
			err := arg.compute()
			if *result = *arg.value; err != nil || !result.Null {
				return err
			}
		}
		return nil
	}}
}

func (p *Program) let(e *plan.Let, in locals) step {
	value := p.compile(e.Value, in)
	inner := locals{e.Column: value.value}
	maps.Copy(inner, in)
	body := p.compile(e.Body, inner)
	return step{body.value, func() error {
		if err := value.compute(); err != nil {
			return err
		}
		return body.compute()
	}}
}

// asBatch computes any other expression as for a batch of one row. What it reads become the columns of an outer row,
// whose version tells the nodes that they have changed.
func (p *Program) asBatch(e plan.Expr, in locals) step {
	columns := plan.FreeColumns(e)
	sources := lists.Map(columns, func(column *plan.Column) *types.Value { return in[column] })
	e = plan.Replace(e, func(e plan.Expr) plan.Expr {
		param, ok := e.(*plan.Param)
		if !ok {
			return nil
		}
		column := &plan.Column{ID: plan.ColumnID(-1 - len(columns)), DataType: param.DataType}
		columns, sources = append(columns, column), append(sources, &p.Params[param.Index])
		return column
	})
	outer, result := NewOuter(columns), new(types.Value)
	m := &meter{context: &Context{Function: p.meter.context.Function, Outer: outer}}
	compiled := newHoistedCompiler(m, nil).operation(e)
	return step{result, func() (err error) {
		defer m.release()
		defer m.catch(&err)
		for i, source := range sources {
			outer.values[i] = *source
		}
		outer.binds++
		values, err := compiled.eval(oneRow, vector.AllRows(1))
		if err == nil {
			*result = values.Value(0)
		}
		return err
	}}
}
