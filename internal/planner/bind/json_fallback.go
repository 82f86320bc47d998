package bind

import (
	"slices"

	"qserver/internal/function/json"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// jsonFallbacks is a SQL/JSON query with its values for ON EMPTY and ON ERROR. Constants are arguments of the query.
// Any other DEFAULT may fail or have effects, so the query only says which is needed, and a CASE evaluates that.
type jsonFallbacks struct {
	form      json.Query
	fallbacks []plan.Expr
	result    *types.Type
}

func deferFallbacks(form json.Query, fallbacks []plan.Expr, result *types.Type) jsonFallbacks {
	form.Defers = slices.ContainsFunc(fallbacks, func(e plan.Expr) bool { return !isConstant(e) })
	return jsonFallbacks{form, fallbacks, result}
}

// askedType returns the type that the query itself gives.
func (q jsonFallbacks) askedType() *types.Type {
	if q.form.Defers {
		return json.DeferredType(q.result)
	}
	return q.result
}

// passed returns the query's arguments for its fallbacks.
func (q jsonFallbacks) passed() []plan.Expr {
	if q.form.Defers {
		return []plan.Expr{plan.NullConst(q.result), plan.NullConst(q.result)}
	}
	return q.fallbacks
}

// settle returns the value of a query that defers, given what it gave.
func (q jsonFallbacks) settle(asked plan.Expr) plan.Expr {
	settled := &plan.Case{Else: fieldOf(asked, 1), DataType: q.result}
	for i, outcome := range []json.Outcome{json.OnEmpty, json.OnError} {
		value := q.fallbacks[i]
		if value.Type().Is(types.JSONB) {
			convert := json.Fallback(json.FallbackOf{Query: q.form, Outcome: outcome})
			value = &plan.Call{Function: convert, Args: []plan.Expr{value}, DataType: q.result}
		}
		needed := &plan.Compare{Op: types.Equal, Left: fieldOf(asked, 0), Right: intConst(int64(outcome))}
		settled.Branches = append(settled.Branches, plan.Branch{When: needed, Then: value})
	}
	return settled
}
