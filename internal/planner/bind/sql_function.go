package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/function/construct"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/inline"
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
	if !f.IsQuoted {
		b.atomicParameters = append(b.atomicParameters, parameters...)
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
	return inline.Applied(b.resolver(), f, parameters, args, value)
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
			return inline.FirstValue(b.builder(), q.node, value), nil
		}
		rows := b.projected(q.node, []plan.Expr{value})
		array, err := function.ArrayTypeOf(value.Type())
		return &plan.Subquery{Kind: plan.ArraySubquery, Query: rows.Input, Value: rows.From[0], DataType: array}, err
	})
}

// returned converts a row of a function's query to its result.
func (b *Binder) returned(q *query, result *types.Type) (plan.Expr, error) {
	fields := lists.Map(q.outputs, func(out output) inline.Field {
		return inline.Field{Operand: out.operand(), Name: out.name}
	})
	return inline.Returned(b.resolver(), fields, result)
}
