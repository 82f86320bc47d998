package overload

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/types"
)

// PostgreSQL's rules do not settle every call of the functions that qserver adds.

// withoutYielding leaves out the functions that yield, if one of the user's takes the call.
func (r Resolver) withoutYielding(overloads []*function.Function, site *Call) []*function.Function {
	yields := func(f *function.Function) bool { return f.Yields }
	if !slices.ContainsFunc(overloads, yields) {
		return overloads
	}
	others := lists.Without(overloads, yields)
	if len(r.Functions.BestMatches(r.candidates(others, site), coerce.TypesOf(site.Args))) > 0 {
		return others
	}
	return overloads
}

// withoutMistakenZone leaves out the gap-filling functions that would take a time for a zone.
// A third argument of unknown type would always be text, as that is the preferred type.
func (r Resolver) withoutMistakenZone(candidates []function.Candidate, site *Call) []function.Candidate {
	const zone = 2
	takesZone := func(c function.Candidate) bool { return c.Function.Grid != nil && c.Args[zone].Is(types.Text) }
	if len(site.Args)-len(site.ArgNames) <= zone || !site.Args[zone].Type().Is(types.Unknown) ||
		!slices.ContainsFunc(candidates, takesZone) {
		return candidates
	}
	others := lists.Without(candidates, takesZone)
	// A parameter is a time if the call then has all its arguments.
	isTime := slices.ContainsFunc(others, func(c function.Candidate) bool { return len(c.Function.Args) == len(c.Args) })
	if literal, ok := site.Args[zone].Expr.(*plan.Const); ok && !literal.Value.Null {
		_, err := types.TimestampTZ.ParseText(literal.Value.Bytes, r.Context.Env)
		isTime = err == nil && len(others) > 0
	}
	if isTime {
		return others
	}
	return candidates
}
