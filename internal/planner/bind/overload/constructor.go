package overload

import (
	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/function/ranges"
)

// computing returns what computes a chosen overload. That is the overload itself, but for the constructor of a user's
// range type, which has a built-in kernel where other functions in the catalog have a body.
func (r Resolver) computing(chosen *function.Function, site *Call) *function.Function {
	f := r.UserFunctions[chosen]
	if f == nil || f.Language != catalog.InternalLanguage {
		return chosen
	}
	if r.Pinning != nil {
		r.Pinning.Objects[site.At] = f.ID
	}
	switch {
	case chosen.Result.IsRange():
		return ranges.Between
	case !f.Variadic && len(f.Inputs) == 1:
		return ranges.Widen
	case site.IsSpread:
		return ranges.Union.Spread()
	}
	return ranges.Union
}
