// Package btreegist has the distance operators of the extension btree_gist. Its operator classes are only names, in
// package contrib.
package btreegist

import (
	"math"

	"qserver/internal/function"
	"qserver/internal/function/contrib"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
)

// Register adds the extension to a registry that has the types' subtraction.
func Register(core *function.Registry) {
	r := core.Of(contrib.BtreeGist)
	for name, t := range map[string]*types.Type{
		"int2": types.Int2, "int4": types.Int4, "int8": types.Int8, "float4": types.Float4, "float8": types.Float8,
		"date": types.Date, "time": types.Time, "ts": types.Timestamp, "tstz": types.TimestampTZ,
		"interval": types.Interval, "cash": types.Money,
	} {
		minus := contrib.Overload(core.Operators("-"), t, t)
		contrib.Alias(r, name+"_dist", r.Operator("<->", minus.Result, distance(minus), t, t))
	}
	contrib.Alias(r, "oid_dist", r.Operator("<->", types.Oid,
		function.Total2(func(a, b int64) int64 { return max(a, b) - min(a, b) }), types.Oid, types.Oid))
}

// distance implements the difference of two values without its sign.
func distance(minus *function.Function) function.Implementation {
	t := minus.Args[0]
	isTimestamp := t.Is(types.Timestamp) || t.Is(types.TimestampTZ)
	return func(call *function.Call) function.Kernel {
		subtract := contrib.RowCaller(minus, call)
		return function.PerRow(func(_ *function.Call, args []types.Value) (types.Value, error) {
			a, b := args[0], args[1]
			if isTimestamp && (!datetime.IsFinite(a.Word) || !datetime.IsFinite(b.Word)) {
				// Even an infinity is infinitely far from itself.
				return types.Interval.ParseText("infinity", call.Env)
			}
			if t.Compare(a, b) < 0 {
				a, b = b, a
			}
			result, err := subtract(a, b)
			if t.Rep == types.RepFloat {
				result = types.FloatValue(math.Abs(result.Float()))
			}
			return result, err
		})(call)
	}
}
