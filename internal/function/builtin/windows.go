package builtin

import (
	"qserver/internal/function"
	"qserver/internal/types"
)

// registerWindows adds the signatures of the window functions, which the executor computes.
func registerWindows(r *function.Registry) {
	add := func(name string, intrinsic function.Intrinsic, result *types.Type, args ...*types.Type) {
		f := r.Add(&function.Function{Name: name, Kind: function.Window, Args: args, Result: result, SeesNulls: true})
		f.Intrinsic = intrinsic
	}
	add("row_number", function.RowNumber, types.Int8)
	add("rank", function.Rank, types.Int8)
	add("dense_rank", function.DenseRank, types.Int8)
	add("percent_rank", function.PercentRank, types.Float8)
	add("cume_dist", function.CumeDist, types.Float8)
	add("ntile", function.Ntile, types.Int4, types.Int4)
	for name, shift := range map[string]function.Intrinsic{"lag": function.Lag, "lead": function.Lead} {
		add(name, shift, types.AnyElement, types.AnyElement)
		add(name, shift, types.AnyElement, types.AnyElement, types.Int4)
		add(name, shift, types.AnyCompatible, types.AnyCompatible, types.Int4, types.AnyCompatible)
	}
	add("first_value", function.FirstValue, types.AnyElement, types.AnyElement)
	add("last_value", function.LastValue, types.AnyElement, types.AnyElement)
	add("nth_value", function.NthValue, types.AnyElement, types.AnyElement, types.Int4)
}
