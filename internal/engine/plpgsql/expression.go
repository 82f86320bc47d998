package plpgsql

import (
	"slices"

	"qserver/internal/catalog/system"
	"qserver/internal/engine/statement"
	"qserver/internal/eval"
	"qserver/internal/function"
	"qserver/internal/function/construct"
	"qserver/internal/parser/plsyntax"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind"
	"qserver/internal/planner/bind/procedural"
	"qserver/internal/types"
)

// expression is the state of one piece of SQL, for the types that its variables had when it was first bound.
type expression struct {
	statement.Prepared
	references
	// needsExecutor says that it has been found to be more than a Program can compute.
	needsExecutor bool
	// dynamic is the last statement of the EXECUTE whose text this is, unless that is being started.
	dynamic *statement.Prepared
	// procedure is what a CALL was last bound to.
	procedure procedural.Procedure

	// source is the expression as its plan has it, value what is computed of that, and t its type.
	// params counts its parameters,
	// and read lists those that it reads.
	source, value plan.Expr
	t             *types.Type
	params        int
	read          []int
	// isPure says that computing it changes nothing.
	isPure bool
	// appendsTo is the array that the expression is assigned to, if the source is just that with one more element.
	// The value is then the element.
	appendsTo *plsyntax.Variable

	// idle are programs that were compiled in view. There are several if a call within one comes back to this place.
	view *statement.Snapshot
	idle []*program
	// isListed says that Interpreter.Rest will drop them.
	isListed bool
}

type program struct {
	*eval.Program
	view *statement.Snapshot
	// frame is the one that it is running for.
	frame *frame
}

// binding binds a fragment in a way of its own.
type binding func(*bind.Binder, *expression) (*plan.Statement, error)

// prepared returns the state of a fragment, ready to be bound or started for this frame. how may be nil.
func (f *frame) prepared(source *plsyntax.Fragment, how func() binding) (*expression, error) {
	e := f.fragments[source.Index]
	if e == nil || !e.fit(f) {
		parsed, err := source.Parse()
		if err != nil {
			return nil, source.Explain(err)
		}
		e = &expression{references: references{in: f.in, scope: source.Scope}}
		e.Prepared = statement.Prepared{Parsed: parsed, Query: parsed.Node, IsNamed: true, Variables: &e.references}
		if how != nil {
			bindIt := how()
			e.Bind = func(b *bind.Binder) (*plan.Statement, error) { return bindIt(b, e) }
		}
		f.fragments[source.Index] = e
	}
	return e, nil
}

// evaluate computes an expression. The value is the caller's to keep.
func (f *frame) evaluate(source *plsyntax.Fragment) (datum, error) {
	e, err := f.prepared(source, nil)
	if err != nil {
		return datum{}, err
	}
	return f.compute(source, e)
}

// evaluateAs is evaluate, and then converts the value as an assignment would.
func (f *frame) evaluateAs(source *plsyntax.Fragment, t *types.Type) (types.Value, error) {
	d, err := f.evaluate(source)
	if err != nil || d.t == t {
		return d.Value, err
	}
	return f.convert(d, t)
}

// holds reports whether a condition is true.
func (f *frame) holds(condition *plsyntax.Fragment) (bool, error) {
	if e := f.ready(condition); e != nil && e.t == types.Bool {
		word, isNull, err := f.word(e)
		return word != 0 && !isNull, err
	}
	value, err := f.evaluateAs(condition, types.Bool)
	return value.Bool(), err
}

func (f *frame) compute(source *plsyntax.Fragment, e *expression) (datum, error) {
	if !e.needsExecutor {
		if view := f.view(); e.view != view {
			if err := f.compile(e, view); err != nil {
				return datum{}, source.Explain(err)
			}
		}
	}
	if e.needsExecutor {
		return f.queryValue(source, e)
	}
	t := e.t
	value, err := f.run(e, f.loaded(e))
	if err != nil || t.Fields == nil {
		return datum{value, t}, err
	}
	if t == unassignedRecord {
		t = types.Record
	}
	return f.in.revealed(datum{value, t}), nil
}

// loaded returns a program of an expression that has been compiled, with its parameters set.
func (f *frame) loaded(e *expression) *program {
	p := e.takeProgram()
	for _, i := range e.read {
		known, param := &e.list[i], &p.Params[i]
		if v := &f.variables[known.Index]; known.field < 0 && !v.isChanged {
			// A copy of the whole would stall on the fields that have just been written one by one.
			param.Word, param.High, param.Bytes, param.Null = v.value.Word, v.value.High, v.value.Bytes, v.value.Null
		} else {
			*param = known.valueIn(f)
		}
	}
	return p
}

// ready returns the state of an expression that has been compiled, if that still holds, and otherwise nil.
// With word, it is the short way for the conditions and the arithmetic of loops.
func (f *frame) ready(source *plsyntax.Fragment) *expression {
	if e := f.fragments[source.Index]; e != nil && e.view != nil && e.view == f.view() && e.fit(f) {
		return e
	}
	return nil
}

// word computes an expression that is ready, and whose values are just a word.
func (f *frame) word(e *expression) (word int64, isNull bool, err error) {
	result, err := f.runInPlace(e, f.loaded(e))
	if err != nil {
		return 0, true, err
	}
	return result.Word, result.Null, nil
}

// mostCompiled bounds the programs of a request that runs one new DO after another.
const mostCompiled = 1 << 14

// compile readies an expression for a view, unless it turns out to need the executor.
func (f *frame) compile(e *expression, view *statement.Snapshot) error {
	source, err := view.Expression(&e.Prepared)
	if e.needsExecutor = source == nil && err == nil; source == nil {
		e.appendsTo = nil
		return err
	}
	if source != e.source {
		e.adopt(source)
	}
	if len(f.in.compiled) == mostCompiled {
		f.in.Rest()
	}
	if e.view, e.idle = view, nil; !e.isListed {
		e.isListed, f.in.compiled = true, append(f.in.compiled, e)
	}
	return nil
}

func (e *expression) adopt(source plan.Expr) {
	e.source, e.value, e.params, e.read = source, source, max(e.params, len(e.list)), nil
	if element := e.appended(source); element != nil {
		e.value = element
	} else {
		e.appendsTo = nil
	}
	e.t, e.isPure = e.value.Type(), plan.VolatilityOf(source) != function.Volatile
	var note func(part plan.Expr) plan.Expr
	note = func(part plan.Expr) plan.Expr {
		if e.subscripted(part) != nil {
			for _, subscript := range plan.Args(part)[1:] {
				plan.Replace(subscript, note)
			}
			return part
		}
		if param, ok := part.(*plan.Param); ok && !slices.Contains(e.read, param.Index) {
			e.read = append(e.read, param.Index)
		}
		return nil
	}
	plan.Replace(e.value, note)
}

// wholeVariable returns the variable that an expression is, or nil.
func (e *expression) wholeVariable(value plan.Expr) *plsyntax.Variable {
	if param, ok := value.(*plan.Param); ok && param.Index < len(e.list) && e.list[param.Index].field < 0 {
		return e.list[param.Index].Variable
	}
	return nil
}

// subscripted returns the variable that an expression is an element of, or nil.
func (e *expression) subscripted(value plan.Expr) *plsyntax.Variable {
	if call, ok := value.(*plan.Call); ok && call.Function == construct.Subscript {
		return e.wholeVariable(call.Args[0])
	}
	return nil
}

// appended returns the element that an expression appends to appendsTo, if that is all it does.
func (e *expression) appended(value plan.Expr) plan.Expr {
	call, ok := value.(*plan.Call)
	if !ok || e.appendsTo == nil || len(call.Args) != 2 || e.wholeVariable(call.Args[0]) != e.appendsTo ||
		!call.Args[0].Type().IsPlain() || !call.Args[0].Type().Equal(call.DataType) {
		return nil
	}
	appending := system.Functions().Functions("array_append")[0]
	isOperator := slices.Contains(system.Functions().Operators("||"), call.Function) &&
		slices.Equal(call.Function.Args, appending.Args)
	if call.Function != appending && !isOperator {
		return nil
	}
	return call.Args[1]
}

func (e *expression) takeProgram() *program {
	if last := len(e.idle) - 1; last >= 0 {
		p := e.idle[last]
		e.idle = e.idle[:last]
		return p
	}
	p := &program{view: e.view}
	var withElements func(plan.Expr) plan.Expr
	withElements = func(part plan.Expr) plan.Expr {
		array := e.subscripted(part)
		if array == nil {
			return nil
		}
		call := &plan.Call{Function: p.elementOf(array), DataType: part.Type()}
		for _, subscript := range plan.Args(part)[1:] {
			call.Args = append(call.Args, plan.Replace(subscript, withElements))
		}
		return call
	}
	p.Program = eval.NewProgram(plan.Replace(e.value, withElements), e.params, &e.view.Kernels)
	return p
}

// elementOf returns a function of subscripts that reads an element from the variable itself, in constant time.
func (p *program) elementOf(array *plsyntax.Variable) *function.Function {
	read := func(_ *function.Call, subscripts []types.Value) (types.Value, error) {
		parts, err := p.frame.partsOf(&p.frame.variables[array.Index])
		if err != nil {
			return types.Value{}, err
		}
		if offset := offsetOf(parts, subscripts); offset >= 0 {
			return parts.Elems[offset], nil
		}
		return types.Null(), nil
	}
	return &function.Function{Name: "ELEMENT", Volatility: function.Volatile, NewKernel: function.PerRow(read)}
}

// run computes a program whose parameters are set, and gives it back.
func (f *frame) run(e *expression, p *program) (types.Value, error) {
	result, err := f.runInPlace(e, p)
	switch {
	case err != nil:
		return types.Value{}, err
	case result.Bytes == "" || isLeaf(e.value):
		return types.Value{Word: result.Word, High: result.High, Bytes: result.Bytes, Null: result.Null}, nil
	}
	return owned(*result), nil
}

// runInPlace is run for a value that is good until the expression is next computed.
func (f *frame) runInPlace(e *expression, p *program) (*types.Value, error) {
	p.frame = f
	result, err := p.Run()
	if p.view == e.view {
		e.idle = append(e.idle, p)
	}
	if !e.isPure {
		f.Body.Recheck()
	}
	return result, err
}

func isLeaf(e plan.Expr) bool {
	switch e.(type) {
	case *plan.Param, *plan.Const:
		return true
	}
	return false
}

// queryValue has the executor compute an expression.
func (f *frame) queryValue(source *plsyntax.Fragment, e *expression) (datum, error) {
	q, err := f.start(source, e)
	if err != nil {
		return datum{}, err
	}
	defer q.Close()
	if columns := len(q.t.Fields); columns != 1 && source.Kind == plsyntax.Assignment {
		return datum{}, source.Explain(pgerr.New(pgerr.SyntaxError, "assignment source returned %d columns", columns))
	} else if columns != 1 {
		return datum{}, pgerr.New(pgerr.SyntaxError, "query returned %d columns", columns).
			WithContext("query: %s", source.Text)
	}
	d := datum{types.Null(), q.t.Fields[0].Type}
	row, err := q.next()
	if row == nil {
		return f.in.revealed(d), err
	}
	d.Value = owned(row[0])
	if row, err = q.next(); row != nil {
		err = pgerr.New(pgerr.CardinalityViolation, "query returned more than one row").
			WithContext("query: %s", source.Text)
	}
	return f.in.revealed(d), err
}
