package construct

import (
	"qserver/internal/function"
	"qserver/internal/types"
)

// Only the twins of these two are called, whose first argument has a collated type.
var (
	// SortKey gives bytes that order as its argument does under a collation.
	SortKey = &function.Function{
		Name: "sort_key", NewKernel: sortKey, Traits: function.Traits{Safety: function.Total},
	}
	// Compare gives -1, 0 or 1 as its arguments compare under a collation.
	Compare = &function.Function{
		Name: "compare", Traits: function.Traits{Safety: function.Leakproof, Intrinsic: function.CollatedCompare},
		NewKernel: function.PerRow(func(call *function.Call, args []types.Value) (types.Value, error) {
			return types.IntValue(int64(call.Args[0].Compare(args[0], args[1]))), nil
		}),
	}
)

// keyBytesPerByte is about how much longer a key is than its text.
const keyBytesPerByte = 8

func sortKey(call *function.Call) function.Kernel {
	var key []byte
	return function.PerRow(func(call *function.Call, args []types.Value) (types.Value, error) {
		if err := call.ReserveValue(keyBytesPerByte * int64(len(args[0].Bytes))); err != nil {
			return types.Value{}, err
		}
		key = call.Args[0].AppendKey(key[:0], args[0])
		return types.TextValue(types.AsText(key)), nil
	})(call)
}
