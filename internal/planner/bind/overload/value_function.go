package overload

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/plan"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// valueFunctions has what CURRENT_DATE and its like stand for: a function, and the type that its result is cast to.
var valueFunctions = map[string]struct {
	function string
	castTo   *types.Type
}{
	"current_date":      {"now", types.Date},
	"current_time":      {"now", types.TimeTZ},
	"current_timestamp": {"now", types.TimestampTZ},
	"localtime":         {"now", types.Time},
	"localtimestamp":    {"now", types.Timestamp},
	"current_role":      {"current_user", types.Name},
	"current_user":      {"current_user", types.Name},
	"user":              {"current_user", types.Name},
	"session_user":      {"session_user", types.Name},
	"current_catalog":   {"current_database", types.Name},
	"current_schema":    {"current_schema", types.Name},
}

// ValueFunction binds CURRENT_DATE and its like.
func (r Resolver) ValueFunction(e *pg.SQLValueFunction) (plan.Expr, error) {
	meaning := valueFunctions[tree.ValueFunctionName(e)]
	call, err := r.CallBuiltin(meaning.function, e.Location)
	if err != nil {
		return nil, err
	}
	t := meaning.castTo
	if e.Typmod >= 0 {
		if t, err = r.WithModifier(t, []int32{e.Typmod}); err != nil {
			return nil, err
		}
	}
	return r.ExplicitCast(coerce.Operand{Expr: call, At: e.Location}, t, e.Location)
}
