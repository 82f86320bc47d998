package construct

import (
	"sync"

	"qserver/internal/function"
	"qserver/internal/types"
)

// collates has the one function for each collation, so that two COLLATE clauses can be equal.
var collates sync.Map

// Collate returns the function that stands for a COLLATE clause. It leaves its argument as it is.
func Collate(collation types.Collation) *function.Function {
	f, _ := collates.LoadOrStore(collation,
		&function.Function{Name: "COLLATE", Kind: function.Conversion, Collation: collation})
	return f.(*function.Function)
}
