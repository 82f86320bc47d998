package secure

import (
	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// Refused returns a call of the same shape as another, which only fails. A statement is denied before it starts, but a
// constraint or an index's expression is no statement, and is denied when a row needs it.
func Refused(call *plan.Call, denial error) *plan.Call {
	entry := &function.Function{
		Name: call.Function.Name, Volatility: call.Function.Volatility, SeesNulls: true,
		NewKernel: function.PerRow(func(*function.Call, []types.Value) (types.Value, error) {
			return types.Null(), denial
		}),
	}
	if call.Function.Kind == function.SetReturning {
		entry.Kind, entry.ResultName = function.SetReturning, call.Function.ResultName
		entry.NewGenerator = function.Listed(func(*function.Call) function.ListFunc {
			return func(_, _ []types.Value) ([]types.Value, error) { return nil, denial }
		})
	}
	// The arguments that are left to their defaults have not been filled in.
	args := lists.Without(call.Args, func(arg plan.Expr) bool { return arg == nil })
	return &plan.Call{Function: entry, Args: args, DataType: call.DataType}
}
