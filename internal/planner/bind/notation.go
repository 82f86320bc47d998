package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// A field and a function of one argument may each be written as the other: x.f or f(x).

// fieldOrCall binds (value).name.
func (b *Binder) fieldOrCall(value operand, name string, s *scope) (plan.Expr, error) {
	field, missing := selectField(value, name)
	if missing == nil {
		return field, nil
	}
	return b.callAsField(value, name, s, missing)
}

// callAsField binds value.name as name(value). It gives missing if there is no such function.
func (b *Binder) callAsField(value operand, name string, s *scope, missing error) (plan.Expr, error) {
	if b.Functions.Lacks(name) {
		return nil, missing
	}
	// Stored text pins a user's function by its place, and a field's name has none.
	site := &callSite{written: name, name: name, args: []operand{value}, at: value.at, isWritten: b.pinned == nil && b.pinning == nil}
	call, err := b.applyCall(&pg.FuncCall{Location: value.at}, site, s)
	if pgerr.Is(err, pgerr.UndefinedFunction) || pgerr.Is(err, pgerr.AmbiguousFunction) {
		return nil, missing
	}
	return call, err
}

// fieldAsCall binds name(record) as a field, and returns nil for other calls.
func fieldAsCall(call *pg.FuncCall, site *callSite) plan.Expr {
	if len(site.args) != 1 || site.schema != "" || len(site.argNames) > 0 || call.FuncVariadic || decoration(call, "") != "" {
		return nil
	}
	index := slices.IndexFunc(site.args[0].Type().Fields, func(f types.Field) bool { return f.Name == site.name })
	if index < 0 {
		return nil
	}
	return fieldOf(site.args[0].Expr, index)
}
