package construct

import (
	"qserver/internal/function"
	"qserver/internal/types"
)

// Vector gives an array the type int2vector or oidvector, if it has the shape of one.
var Vector = &function.Function{Name: "VECTOR", Kind: function.Conversion, NewKernel: function.PerRow(asVector)}

func asVector(call *function.Call, args []types.Value) (types.Value, error) {
	var list types.Array
	list.Decode(args[0])
	return args[0], types.CheckVector(call.Result, list)
}
