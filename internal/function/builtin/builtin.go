// Package builtin gathers the families of functions into one registry.
package builtin

import (
	"sync"

	"qserver/internal/function"
)

// Registry returns the built-in functions, operators, casts and aggregates.
var Registry = sync.OnceValue(func() *function.Registry {
	r := function.NewRegistry()
	for _, register := range []func(*function.Registry){
		registerComparisons,
		registerWindows,
	} {
		register(r)
	}
	return r
})
