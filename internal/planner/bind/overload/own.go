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
	isTime := slices.ContainsFunc(others, func(c function.Candidate) bool {
		return len(c.Function.Args) == len(c.Args)
	})
	if literal, ok := site.Args[zone].Expr.(*plan.Const); ok && !literal.Value.Null {
		_, err := types.TimestampTZ.ParseText(literal.Value.Bytes, r.Context.Env)
		isTime = err == nil && len(others) > 0
	}
	if isTime {
		return others
	}
	return candidates
}

func (r Resolver) isUsers(f *function.Function) bool { return r.UserFunctions[f] != nil }

// forms are the hints for calls that fit none of a function's overloads.
var forms = map[string]string{
	"date_bin_gapfill":      "date_bin_gapfill(width, time [, zone] [, origin]), with a zone only for a timestamptz",
	"time_bucket_gapfill":   "time_bucket_gapfill(bucket_width, ts [, timezone] [, start, finish])",
	"locf":                  "locf(value [, prev] [, treat_null_as_missing])",
	"nocb":                  "nocb(value)",
	"interpolate":           "interpolate(value [, prev] [, next])",
	"time_weighted_avg":     "time_weighted_avg(value, time [, 'linear' | 'locf'])",
	"counter_increase":      "counter_increase(value, time)",
	"counter_rate":          "counter_rate(value, time)",
	"histogram":             "histogram(value, low, high, buckets)",
	"lttb":                  "lttb(time, value, points)",
	"percentile_agg":        "percentile_agg(value) for a number",
	"approx_percentile":     "approx_percentile(0.95, percentile_agg(value))",
	"hyperloglog":           "hyperloglog(buckets, value)",
	"distinct_count":        "distinct_count(hyperloglog(8192, value))",
	"approx_count_distinct": "approx_count_distinct(value)",
	"rollup":                "rollup(sketch) for what percentile_agg or hyperloglog gives",
}
