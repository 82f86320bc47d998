package builtin

import (
	"qserver/internal/function"
	"qserver/internal/types"
)

// registerWindows adds the signatures of the window functions, which the executor computes.
func registerWindows(r *function.Registry) {
	add := func(name string, result *types.Type, args ...*types.Type) {
		r.Add(&function.Function{Name: name, Kind: function.Window, Args: args, Result: result, SeesNulls: true})
	}
	add("row_number", types.Int8)
	add("rank", types.Int8)
	add("dense_rank", types.Int8)
	add("percent_rank", types.Float8)
	add("cume_dist", types.Float8)
	add("ntile", types.Int4, types.Int4)
	for _, name := range []string{"lag", "lead"} {
		add(name, types.AnyElement, types.AnyElement)
		add(name, types.AnyElement, types.AnyElement, types.Int4)
		add(name, types.AnyCompatible, types.AnyCompatible, types.Int4, types.AnyCompatible)
	}
	add("first_value", types.AnyElement, types.AnyElement)
	add("last_value", types.AnyElement, types.AnyElement)
	add("nth_value", types.AnyElement, types.AnyElement, types.Int4)
}
