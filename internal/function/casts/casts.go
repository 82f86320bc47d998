// Package casts converts between the number, boolean and string types, and
// applies their modifiers. The entries are those of PostgreSQL's pg_cast.
package casts

import (
	"qserver/internal/function"
	"qserver/internal/types"
)

// Register adds the family to a registry.
func Register(r *function.Registry) {
	registerNumbers(r)
	registerOids(r)
	registerStrings(r)
	r.Cast(types.Bool, types.Int4, function.Explicit, nil)
	r.Cast(types.Int4, types.Bool, function.Explicit, function.Total1(func(n int64) bool { return n != 0 })).Cheap()
}
