package construct

import (
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// SameField gives its second argument, which is a field of an anonymous record converted from its first, and fails if
// the two print differently. In PostgreSQL each such record keeps its own types, but here a column has one shape.
var SameField = &function.Function{Name: "SAME_FIELD", NewKernel: function.PerRow(sameField)}

func sameField(call *function.Call, args []types.Value) (types.Value, error) {
	from, to := call.Args[0], call.Args[1]
	before, after := from.FormatText(args[0], call.Env), to.FormatText(args[1], call.Env)
	if before != after {
		return types.Value{}, pgerr.Unsupported("a column of records with both %s and %s in one field", from, to).
			WithDetail(`The value "%.100s" would become "%.100s".`, before, after).
			WithHint("Cast the fields to one type.")
	}
	return args[1], nil
}
