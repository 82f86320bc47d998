package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/function/construct"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/overload"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// A call of a function in LANGUAGE sql becomes its body, with a Let for each argument:
//
//	f(x)  =>  LET $1 = x IN (SELECT ... LIMIT 1)      or the bare expression, if that is all there is
//	g(x)  =>  unnest(LET $1 = x IN ARRAY(SELECT ...))   for SETOF
//
// A body that is more than one query, or that calls itself, is run as a Routine instead.

// maxExpansions bounds the plan of functions that each call the next several times.
const maxExpansions = 10_000

// routine is the function whose body is being bound.
type routine struct {
	*catalog.Function
	parameters []plan.Expr
}

// Named finds a parameter by its name, alone or after the function's.
func (r *routine) Named(names []string, isStarred bool) (plan.Expr, error) {
	find := func(name string) int {
		return slices.IndexFunc(r.Inputs, func(input catalog.Parameter) bool { return input.Name == name })
	}
	if len(names) > 1 && names[0] == r.Name && find(names[1]) >= 0 {
		names = names[1:]
	}
	switch i := find(names[0]); {
	case i < 0 || len(names) > 2 || (isStarred && (len(names) > 1 || !r.parameters[i].Type().IsRecord())):
		return nil, nil
	case len(names) == 2:
		return coerce.SelectField(coerce.Unlocated(r.parameters[i]), names[1])
	default:
		return r.parameters[i], nil
	}
}

func (r *routine) Numbered(n int) plan.Expr {
	if n < 1 || n > len(r.parameters) {
		return nil
	}
	return r.parameters[n-1]
}

func (*routine) Precedence() Precedence { return ColumnFirst }

// expandCall returns the body of a user's function in place of a resolved call.
func (b *Binder) expandCall(f *catalog.Function, site *callSite, call *plan.Call, s *scope) (plan.Expr, error) {
	if b.pinning != nil {
		b.pinning.Objects[site.At] = f.ID
	}
	if f.Language == catalog.InternalLanguage {
		return overload.Construction(f, site, *call), nil
	}
	args, err := b.inputsOf(f, site, call.Args)
	if err != nil {
		return nil, err
	}
	result, err := b.resolver().CallResult(f, site)
	if err != nil {
		return nil, err
	}
	value, err := b.inlined(f, args, result, s)
	if value == nil && err == nil {
		value, err = b.running(f, args, result, site.At, s)
	} else if err == nil && f.ReturnsSet {
		value, err = b.resolver().CallBuiltin("unnest", site.At, operand{Expr: value, At: site.At})
	}
	if err != nil {
		return nil, tree.Located(err, site.At)
	}
	if set, ok := value.(*plan.Call); ok && f.ReturnsSet && len(f.Outputs) == 1 && !b.isRoutine(set.Function) {
		set.Function = new(*set.Function)
		set.Function.ResultName = f.Outputs[0].Name
	}
	return value, nil
}

// inlined returns a function's body for some arguments, or nil if it has to be run. That of a set is an array.
func (b *Binder) inlined(f *catalog.Function, args []plan.Expr, result *types.Type, s *scope) (plan.Expr, error) {
	if isNeverInlined(f, result) {
		return nil, nil
	}
	if mustRun, err := b.mustRun(f, s); mustRun || err != nil {
		return nil, err
	}
	parameters := make([]*plan.Column, len(args))
	for i, arg := range args {
		parameters[i] = b.columns.New("", arg.Type().Base())
		b.parameterLists[parameters[i]] = parameters
	}
	accesses := len(b.accesses)
	value, err := b.routineValue(&routine{f, plan.AsExprs(parameters)}, result, false)
	switch {
	case err != nil && b.isDefining && f.IsQuoted:
		// The body's names are looked up when it is called. They need not be found before, as under the empty search
		// path of a dump.
		return nil, nil
	case err != nil:
		return nil, err
	case s.clause.standalone && plan.HasSubquery(value):
		b.accesses = b.accesses[:accesses]
		return nil, nil
	case f.IsVolatile() && (len(b.accesses) > accesses || b.callsStableRoutine(value)):
		if b.volatileReaders == nil {
			b.volatileReaders = map[types.OID]bool{}
		}
		b.volatileReaders[f.ID] = true
	}
	if f.IsImmutable() {
		return b.appliedAsImmutable(f, parameters, args, value, s)
	}
	return b.applied(f, parameters, args, value)
}

// callsStableRoutine reports whether e runs a function that reads with its caller's snapshot.
func (b *Binder) callsStableRoutine(e plan.Expr) (calls bool) {
	if len(b.routines) == 0 {
		return false
	}
	plan.Replace(e, func(e plan.Expr) plan.Expr {
		call, isCall := e.(*plan.Call)
		calls = calls || (isCall && call.Function.Volatility != function.Volatile && b.isRoutine(call.Function))
		return nil
	})
	return calls
}

// inputsOf returns a value for each input of a function: the defaults are put in, and variadic arguments are gathered.
func (b *Binder) inputsOf(f *catalog.Function, site *callSite, args []plan.Expr) (_ []plan.Expr, err error) {
	if last := len(f.Inputs) - 1; f.Variadic && !site.IsSpread && slices.Contains(site.Chosen.Positions, last) {
		array := &plan.Call{Function: construct.Array, Args: slices.Clone(args[last:])}
		if array.DataType, err = function.ArrayTypeOf(args[last].Type().Base()); err != nil {
			return nil, err
		}
		args = append(args[:last], array)
	}
	for i, input := range f.Inputs {
		if !slices.Contains(site.Chosen.Positions, i) {
			if args[i], err = b.Default(&catalog.Column{Name: input.Name, Type: b.names().TypeOf(input.Type),
				Default: input.Default}); err != nil {
				return nil, err
			}
		}
	}
	return args, nil
}

// applied gives a function's parameters their values.
func (b *Binder) applied(
	f *catalog.Function, inputs []*plan.Column, args []plan.Expr, value plan.Expr,
) (plan.Expr, error) {
	parameters := inputs
	if query, ok := value.(*plan.Subquery); ok && plan.VolatilityOf(query) == function.Volatile {
		// A subquery that reads nothing of its row would run only once.
		clock, err := b.resolver().CallBuiltin("clock_timestamp", tree.Nowhere)
		if err != nil {
			return nil, err
		}
		moment := b.columns.New("", clock.Type())
		query.Query = build.Filtered(query.Query, &plan.Not{Arg: &plan.IsNull{Arg: moment}})
		parameters, args = append(slices.Clip(parameters), moment), append(args, clock)
	}
	if f.Strict && len(inputs) > 0 {
		var given []plan.Expr
		for _, parameter := range inputs {
			given = append(given, &plan.Not{Arg: &plan.IsNull{Arg: parameter}})
		}
		value = build.OnlyIf(plan.AllOf(given...), value)
	}
	for i, parameter := range slices.Backward(parameters) {
		value = &plan.Let{Column: parameter, Value: args[i], Body: value}
	}
	return value, nil
}

// routineValue binds a function's body over its parameters. That of a set is an array.
func (b *Binder) routineValue(r *routine, result *types.Type, record bool) (plan.Expr, error) {
	b.expansions++
	if b.expansions > maxExpansions {
		return nil, pgerr.New(pgerr.StatementTooComplex,
			"a statement can have at most %d calls of SQL functions", maxExpansions)
	}
	defer b.open(r.ID)()
	return readStored(b, r.Body, record, func(b *Binder, stmt *pg.SelectStmt) (plan.Expr, error) {
		b.routine = r
		if r.IsQuoted {
			b.pinned = nil
		}
		q, err := b.queryWith(stmt, nil, unknowns(!r.IsQuoted && !result.IsRecord()))
		// A function that returns void is always run, and is here only to have its pins recorded.
		if err != nil || result.Is(types.Void) {
			return nil, err
		}
		value, err := b.returned(q, result)
		if err != nil {
			return nil, err
		}
		if !r.ReturnsSet {
			return b.firstValue(q.node, value), nil
		}
		rows := b.projected(q.node, []plan.Expr{value})
		array, err := function.ArrayTypeOf(value.Type())
		return &plan.Subquery{Kind: plan.ArraySubquery, Query: rows.Input, Value: rows.From[0], DataType: array}, err
	})
}

// firstValue returns a value for the first of some rows, with no subquery if they are just a select list.
func (b *Binder) firstValue(rows plan.Node, value plan.Expr) plan.Expr {
	input, bare := rows, value
	if project, ok := rows.(*plan.Project); ok {
		input = project.Input
		for _, each := range slices.Backward(project.Assignments) {
			if each.Value != plan.Expr(each.Column) {
				bare = &plan.Let{Column: each.Column, Value: each.Value, Body: bare}
			}
		}
	}
	if values, ok := input.(*plan.Values); ok && len(values.Rows) == 1 && len(values.Output) == 0 &&
		!plan.Contains(bare, build.IsSubquery) {
		return bare
	}
	return b.builder().Scalar(firstRow(rows), value)
}

func firstRow(rows plan.Node) plan.Node {
	return &plan.Limit{Input: rows, Count: &plan.Const{Value: types.IntValue(1), DataType: types.Int8}}
}

func returnMismatch(result *types.Type, detail string, args ...any) error {
	return pgerr.New(pgerr.InvalidFunctionDefinition, "return type mismatch in function declared to return %s", result).
		WithDetail(detail, args...)
}

// returned converts a row of a function's query to its result.
func (b *Binder) returned(q *query, result *types.Type) (plan.Expr, error) {
	mismatch := func(detail string, args ...any) (plan.Expr, error) {
		return nil, returnMismatch(result, detail, args...)
	}
	fits := func(out output, t *types.Type) bool {
		return b.Functions.CanCoerce(out.operand().Type(), t, function.Assignment)
	}
	// A domain over a composite type cannot be given field by field.
	isRow := result.IsRecord() && result.Domain == nil
	switch {
	case len(q.outputs) == 1 && fits(q.outputs[0], result):
		value, err := b.coercer().Coerce(q.outputs[0].operand(), result, function.Assignment)
		if err != nil || result.IsRecord() {
			return value, err
		}
		return build.Relabel(value, result), nil
	case !isRow && len(q.outputs) != 1:
		return mismatch("Final statement must return exactly one column.")
	case !isRow:
		return mismatch("Actual return type is %s.", q.outputs[0].column.Type())
	}
	fields := make([]target, len(q.outputs))
	for i, out := range q.outputs {
		fields[i] = (target{out.operand(), out.name})
		switch {
		case result.Fields == nil:
		case i == len(result.Fields):
			return mismatch("Final statement returns too many columns.")
		case !fits(out, result.Fields[i].Type):
			return mismatch("Final statement returns %s instead of %s at column %d.",
				out.column.Type(), result.Fields[i].Type, i+1)
		}
	}
	if len(fields) < len(result.Fields) {
		return mismatch("Final statement returns too few columns.")
	}
	row, err := b.coercer().Coerce(coerce.Unlocated(recordOf(fields)), result, function.Assignment)
	if err != nil || result.Fields == nil {
		return row, err
	}
	return &plan.Call{Function: construct.Row, Args: plan.Args(row), DataType: result}, nil
}
