package overload

import (
	"qserver/internal/catalog"
	"qserver/internal/function/ranges"
	"qserver/internal/plan"
)

// Construction returns a resolved call of the constructor of a user's range type. That has a built-in kernel where
// other functions in the catalog have a body.
func Construction(f *catalog.Function, site *Call, call plan.Call) *plan.Call {
	switch {
	case call.DataType.IsRange():
		call.Function = ranges.Between
	case !f.Variadic && len(f.Inputs) == 1:
		call.Function = ranges.Widen
	case site.IsSpread:
		call.Function = ranges.Union.Spread()
	default:
		call.Function = ranges.Union
	}
	return &call
}
