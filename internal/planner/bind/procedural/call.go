package procedural

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/overload"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// Procedure is what a CALL runs.
type Procedure struct {
	// Builtin is set for an entry of the registry. The Routine then has only Args.
	Builtin *function.Function
	bind.Routine
	// Outputs has what the call gives for each output parameter, as it was written. It is nil for a default.
	Outputs []plan.Expr
}

// Call binds CALL. The statement's one row has the values of the procedure's inputs.
func Call(b *bind.Binder, stmt *pg.CallStmt) (*plan.Statement, Procedure, error) {
	q := bind.QueriesOf(b)
	site, resolved, err := resolveProcedure(q, stmt.Funccall)
	if err != nil {
		return nil, Procedure{}, err
	}
	if err := q.MayCall(resolved.Function); err != nil {
		return nil, Procedure{}, err
	}
	p, inputs := Procedure{Builtin: resolved.Function}, resolved.Args
	if f := q.UserFunctions[resolved.Function]; f != nil {
		if p, inputs, err = userProcedure(q, f, site, inputs); err != nil {
			return nil, p, err
		}
	}
	for i, input := range inputs {
		if inputs[i], err = q.Known(coerce.Operand{Expr: input, At: site.At}); err != nil {
			return nil, p, err
		}
		p.Args = append(p.Args, inputs[i].Type().Base())
	}
	statement, err := q.Row(inputs)
	return statement, p, err
}

func resolveProcedure(q bind.Queries, call *pg.FuncCall) (site *overload.Call, resolved *plan.Call, err error) {
	site = &overload.Call{Written: tree.Dotted(call.Funcname), At: call.Location, IsWritten: true, IsProcedure: true}
	if site.Schema, site.Name, err = q.QualifiedName(call.Funcname, call.Location); err != nil {
		return nil, nil, err
	}
	if err := q.CallArguments(site, call); err != nil {
		return nil, nil, err
	}
	resolve := q.ResolveCall
	if call.FuncVariadic {
		resolve = q.SpreadCall
	}
	switch resolved, err = resolve(site); {
	case err != nil:
		return nil, nil, err
	case resolved.Function.Kind != function.Procedure:
		return nil, nil, pgerr.New(pgerr.WrongObjectType, "%s is not a procedure", site.Signature()).
			WithHint("To call a function, use SELECT.").At(site.At)
	case tree.Decoration(call, site.Written) != "":
		return nil, nil, tree.NotAggregate(call, site.Written)
	}
	return site, resolved, nil
}

// userProcedure parts the arguments, which a call gives for outputs too.
func userProcedure(
	q bind.Queries, f *catalog.Function, site *overload.Call, args []plan.Expr,
) (p Procedure, inputs []plan.Expr, err error) {
	if args, err = q.Inputs(f.AsCalled(), site, args); err != nil {
		return p, nil, err
	}
	for i, mode := range []catalog.ParameterMode(f.Modes) {
		if mode.IsInput() {
			inputs = append(inputs, args[i])
		}
		if mode.IsOutput() {
			p.Outputs = append(p.Outputs, nil)
			if written := slices.Index(site.Chosen.Positions, i); written >= 0 {
				p.Outputs[len(p.Outputs)-1] = site.Args[written].Expr
			}
		}
	}
	p.Function, p.Returns = f, types.Void
	if len(f.Outputs) == 0 {
		return p, inputs, nil
	}
	if p.Returns, err = q.CallResult(f, site); err != nil {
		return p, nil, err
	}
	for i, field := range p.Returns.Fields {
		switch {
		case field.Type == types.Record && f.Language == catalog.PLpgSQL:
			p.Returns.Fields[i].Type = types.OpaqueRecord
		case cmp.Or(field.Type.Elem, field.Type).Is(types.Record) && cmp.Or(field.Type.Elem, field.Type).Fields == nil:
			return p, nil, pgerr.Unsupported("this procedure's output of type %s", field.Type)
		}
	}
	return p, inputs, nil
}
