package bind

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/fold"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// userAggregate returns the call of an entry that computes a user's aggregate for the types of a resolved call.
func (b *Binder) userAggregate(f *catalog.Function, site *callSite, resolved *plan.Call) (*plan.Call, error) {
	if b.pinning != nil {
		b.pinning.Objects[site.At] = f.ID
	}
	b.checkSupport(f)
	args, err := b.inputsOf(f, site, resolved.Args)
	if err != nil {
		return nil, err
	}
	r := Routine{Function: f, Returns: resolved.DataType}
	for _, arg := range args {
		r.Args = append(r.Args, arg.Type().Base())
	}
	call := &plan.Call{Args: args, DataType: r.Returns}
	for _, known := range b.aggregates {
		if known.IsSameCall(r) {
			call.Function = known.entry
			return call, nil
		}
	}
	state, err := b.resolver().Concrete(b.names().TypeOf(f.Aggregate.Plain.State), site)
	if err != nil {
		return nil, err
	}
	steps, err := b.aggregateSteps(f.Aggregate.Plain, state, r.Args)
	call.Function = &function.Function{
		Name: f.Name, Kind: function.Aggregate, Args: r.Args, Result: r.Returns, SeesNulls: true,
		IsOrderSensitive: true, NewAccumulator: steps.NewAccumulator, Collates: function.AssumesDefault,
	}
	b.aggregates = append(b.aggregates, routineEntry{r, call.Function})
	return call, tree.Located(err, site.At)
}

func (b *Binder) aggregateSteps(
	declared catalog.AggregateSteps, state *types.Type, args []*types.Type,
) (steps fold.Steps, err error) {
	if steps.Initial = types.Null(); declared.Initial != nil {
		if steps.Initial, err = state.ParseText(*declared.Initial, b.Context.Env); err != nil {
			return steps, err
		}
	}
	steps.Final = &plan.Param{DataType: state}
	inputs, extra := []plan.Expr{steps.Final}, []plan.Expr{steps.Final}
	for i, t := range args {
		inputs = append(inputs, &plan.Param{Index: 1 + i, DataType: t})
		if declared.FinalExtra {
			extra = append(extra, plan.NullConst(t))
		}
	}
	steps.Transition, steps.IsStrict, err = b.supportCall(declared.Transition, inputs)
	if err == nil && declared.Final != nil {
		steps.Final, _, err = b.supportCall(declared.Final, extra)
	}
	return steps, err
}

// supportCall binds a call of one of an aggregate's functions, as stored text would that had it pinned.
func (b *Binder) supportCall(f *catalog.SupportFunction, args []plan.Expr) (_ plan.Expr, isStrict bool, err error) {
	caller := &Binder{shared: b.shared, statement: b.statement, pinned: newStoredSQL(""), through: b.invoker}
	site, call := &callSite{Written: f.Builtin, Name: f.Builtin, IsWritten: true}, &pg.FuncCall{}
	declared, isUsers := b.Definitions.Object(f.ID).(*catalog.Function)
	if f.ID != 0 {
		caller.pinned.Objects[site.At] = f.ID
		call.FuncVariadic = isUsers && declared.Variadic
	}
	for _, arg := range args {
		site.Args = append(site.Args, operand{Expr: arg, At: tree.Nowhere})
	}
	value, err := b.withCollations(caller.applyCall(call, site, NewScope(nil, inSupportFunction)))
	if err != nil || isUsers {
		return value, isUsers && declared.Strict, err
	}
	return value, !site.Chosen.Function.SeesNulls, nil
}
