// Package pattern has LIKE, SIMILAR TO and the functions of regular
// expressions. Each call keeps the patterns that it has compiled, so a constant
// one is compiled once.
package pattern

import (
	"qserver/internal/function"
	"qserver/internal/types"
)

// Register adds the family to a registry.
func Register(r *function.Registry) {
	registerLike(r)
	registerSimilar(r)
	registerRegexpOperators(r)
	registerRegexpFunctions(r)
}

// subjectTypes are those that the matching operators take on their left. A bpchar keeps its padding.
var subjectTypes = []*types.Type{types.Text, types.Name, types.Bpchar}

// matchMode tells a matching operator from its variants with * and !.
type matchMode struct{ foldsCase, negated bool }
