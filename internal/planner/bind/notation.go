package bind

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// A field and a function of one argument may each be written as the other: x.f or f(x).

// fieldOrCall binds (value).name.
func (b *Binder) fieldOrCall(value operand, name string, s *scope) (plan.Expr, error) {
	field, missing := coerce.SelectField(value, name)
	if missing == nil {
		return field, nil
	}
	// Stored text pins a user's function by its place, and this name has none of its own.
	if b.pinning != nil && b.Definitions != nil && len(b.Definitions.FunctionsNamed("", name)) > 0 {
		return nil, pgerr.Unsupported("storing a call of %s that is written as (value).%[1]s", name).At(value.At)
	}
	return b.callAsField(&callSite{Written: name, Name: name, Args: []operand{value}, At: value.At}, s, missing)
}

// callAsField binds value.name as name(value). It gives missing if there is no such function.
func (b *Binder) callAsField(site *callSite, s *scope, missing error) (plan.Expr, error) {
	if b.Functions.Lacks(site.Name) && len(b.resolver().Overloads(site)) == 0 {
		return nil, missing
	}
	call, err := b.applyCall(&pg.FuncCall{Location: site.At}, site, s)
	if pgerr.Is(err, pgerr.UndefinedFunction) || pgerr.Is(err, pgerr.AmbiguousFunction) {
		return nil, missing
	}
	return call, err
}

// fieldAsCall binds name(record) as a field, and returns nil for other calls.
func fieldAsCall(call *pg.FuncCall, site *callSite) plan.Expr {
	if len(site.Args) != 1 || site.Schema != "" || len(site.ArgNames) > 0 || call.FuncVariadic ||
		tree.Decoration(call, "") != "" {
		return nil
	}
	index := types.FieldIndex(site.Args[0].Type().Fields, site.Name)
	if index < 0 {
		return nil
	}
	return build.SelectedField(site.Args[0].Expr, index)
}
