// Package builtin gathers the families of functions into one registry.
package builtin

import (
	"sync"

	"qserver/internal/function"
	"qserver/internal/function/advisory"
	"qserver/internal/function/aggregates"
	"qserver/internal/function/array"
	"qserver/internal/function/bitstring"
	"qserver/internal/function/casts"
	"qserver/internal/function/contrib/btreegist"
	"qserver/internal/function/contrib/citext"
	"qserver/internal/function/contrib/hstore"
	"qserver/internal/function/contrib/pgcrypto"
	"qserver/internal/function/contrib/statements"
	"qserver/internal/function/contrib/tablefunc"
	"qserver/internal/function/contrib/trigram"
	"qserver/internal/function/contrib/uuidossp"
	"qserver/internal/function/enum"
	"qserver/internal/function/general"
	"qserver/internal/function/hashes"
	"qserver/internal/function/json"
	"qserver/internal/function/maths"
	"qserver/internal/function/money"
	"qserver/internal/function/network"
	"qserver/internal/function/numformat"
	"qserver/internal/function/pattern"
	"qserver/internal/function/point"
	"qserver/internal/function/ranges"
	"qserver/internal/function/sequence"
	"qserver/internal/function/session"
	"qserver/internal/function/temporal"
	"qserver/internal/function/text"
	"qserver/internal/function/textsearch"
	"qserver/internal/function/timeseries"
	"qserver/internal/function/transaction"
)

// Registry returns the built-in functions, operators, casts and aggregates that need no catalog, for tests. A server
// has just one registry, system.Functions, which adds the rest.
var Registry = sync.OnceValue(NewRegistry)

// NewRegistry returns a registry of its own, to which the caller may add the functions that need a catalog.
func NewRegistry() *function.Registry {
	r := function.NewRegistry()
	for _, register := range []func(*function.Registry){
		registerComparisons,
		registerWindows,
		maths.Register,
		casts.Register,
		aggregates.Register,
		text.Register,
		pattern.Register,
		temporal.Register,
		timeseries.Register,
		general.Register,
		array.Register,
		enum.Register,
		json.Register,
		session.Register,
		sequence.Register, advisory.Register, transaction.Register, hashes.Register,
		numformat.Register,
		ranges.Register, network.Register, bitstring.Register, money.Register, point.Register,
		textsearch.Register,
		// These build on the others.
		casts.RegisterModifiers,
		registerTraits,
		registerAliases,
		// The extensions borrow from all of the above.
		btreegist.Register, citext.Register, hstore.Register, pgcrypto.Register, statements.Register,
		tablefunc.Register, trigram.Register, uuidossp.Register,
	} {
		register(r)
	}
	return r
}
