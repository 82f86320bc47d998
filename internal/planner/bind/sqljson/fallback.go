package sqljson

import (
	"slices"

	"qserver/internal/function/json"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/types"
)

// Fallbacks is a SQL/JSON query with its values for ON EMPTY and ON ERROR. Constants are arguments of the query.
// Any other DEFAULT may fail or have effects, so the query only says which is needed, and a CASE evaluates that.
type Fallbacks struct {
	form      json.Query
	fallbacks []plan.Expr
	Result    *types.Type
}

func deferFallbacks(form json.Query, fallbacks []plan.Expr, result *types.Type) Fallbacks {
	form.Defers = slices.ContainsFunc(fallbacks, func(e plan.Expr) bool { return !build.IsConstant(e) })
	return Fallbacks{form, fallbacks, result}
}

// askedType returns the type that the query itself gives.
func (q Fallbacks) askedType() *types.Type {
	if q.form.Defers {
		return json.DeferredType(q.Result)
	}
	return q.Result
}

// passed returns the query's arguments for its fallbacks.
func (q Fallbacks) passed() []plan.Expr {
	if q.form.Defers {
		return []plan.Expr{plan.NullConst(q.Result), plan.NullConst(q.Result)}
	}
	return q.fallbacks
}

// Settle returns the value of a query that defers, given what it gave.
func (q Fallbacks) Settle(asked plan.Expr) plan.Expr {
	settled := &plan.Case{Else: build.FieldOf(asked, 1), DataType: q.Result}
	for i, outcome := range []json.Outcome{json.OnEmpty, json.OnError} {
		value := q.fallbacks[i]
		if value.Type().Is(types.JSONB) {
			convert := json.Fallback(json.FallbackOf{Query: q.form, Outcome: outcome})
			value = &plan.Call{Function: convert, Args: []plan.Expr{value}, DataType: q.Result}
		}
		needed := &plan.Compare{Op: types.Equal, Left: build.FieldOf(asked, 0), Right: build.IntConst(int64(outcome))}
		settled.Branches = append(settled.Branches, plan.Branch{When: needed, Then: value})
	}
	return settled
}
