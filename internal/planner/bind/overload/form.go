package overload

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/function"
	"qserver/internal/pgerr"
)

// CheckCallForm refuses the parts of a call that its kind of function does not take, and demands those that it needs.
func CheckCallForm(call *pg.FuncCall, site *Call, f *function.Function) *pgerr.Error {
	wrong := func(format string) *pgerr.Error { return pgerr.New(pgerr.WrongObjectType, format, site.Written) }
	switch {
	case f.Kind == function.Window && call.Over == nil:
		return wrong("window function %s requires an OVER clause")
	case f.Kind == function.Window && call.AggWithinGroup:
		return wrong("window function %s cannot have WITHIN GROUP")
	case f.IsOrderedSet && !call.AggWithinGroup:
		return wrong("WITHIN GROUP is required for ordered-set aggregate %s")
	case !f.IsOrderedSet && call.AggWithinGroup:
		return wrong("%s is not an ordered-set aggregate, so it cannot have WITHIN GROUP")
	case f.IsOrderedSet && call.Over != nil:
		return pgerr.New(pgerr.FeatureNotSupported, "OVER is not supported for ordered-set aggregate %s", site.Written)
	case f.IsOrderedSet && len(call.Args) != DirectArguments(f, len(site.Args)), f.DirectArgs < 0 &&
		len(call.Args) != len(call.AggOrder):
		return pgerr.New(pgerr.UndefinedFunction, "function %s does not exist", site.Signature())
	case f.Kind == function.Aggregate && len(site.Args) == 0 && !call.AggStar:
		return wrong("%s(*) must be used to call a parameterless aggregate function")
	case f.Kind == function.Aggregate && len(site.ArgNames) > 0:
		return pgerr.New(pgerr.FeatureNotSupported, "aggregates cannot use named arguments")
	}
	return nil
}

// DirectArguments returns how many of an aggregate's arguments stand before WITHIN GROUP.
func DirectArguments(f *function.Function, all int) int {
	if f.DirectArgs < 0 {
		return all / 2
	}
	return f.DirectArgs
}
