package bind

import (
	"maps"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/catalog/system"
	"qserver/internal/function"
	"qserver/internal/types"
)

// overloads returns the functions that a call may mean. In stored text that is the user's function that it
// first meant, or else the built-in ones, whatever the search path now is.
func (b *Binder) overloads(site *callSite) []*function.Function {
	if b.pinned != nil {
		if id, ok := b.pinned.Objects[site.at]; ok && site.isWritten {
			if f, ok := b.Definitions.Object(id).(*catalog.Function); ok {
				return []*function.Function{b.userOverload(f)}
			}
		}
	}
	var found []*function.Function
	switch site.schema {
	case "", systemSchema:
		found = b.Functions.Functions(site.name)
	case system.InformationSchema.Name:
		found = b.Functions.Functions(site.schema + "." + site.name)
	}
	if b.pinned == nil && b.Definitions != nil {
		found = slices.Clip(found)
		for _, f := range b.Definitions.FunctionsNamed(site.schema, site.name) {
			found = append(found, b.userOverload(f))
		}
	}
	return found
}

func (b *Binder) userOverload(f *catalog.Function) *function.Function {
	entry := b.signatureOf(f)
	b.userFunctions[entry] = f
	return entry
}

// candidates lays overloads out for a call. Of those that then take the same types, only the earliest schema's count.
func (b *Binder) candidates(overloads []*function.Function, site *callSite) []function.Candidate {
	isUsers := func(f *function.Function) bool { return b.userFunctions[f] != nil }
	if site.schema != "" || len(overloads) < 2 || !slices.ContainsFunc(overloads, isUsers) {
		return function.Candidates(overloads, len(site.args), site.argNames)
	}
	byRank := map[int][]*function.Function{}
	for _, f := range overloads {
		schema := system.Schema.ID
		if isUsers(f) {
			schema = b.userFunctions[f].Schema
		}
		rank := b.Definitions.SearchRank(schema)
		byRank[rank] = append(byRank[rank], f)
	}
	var visible []function.Candidate
	for _, rank := range slices.Sorted(maps.Keys(byRank)) {
		later := function.Candidates(byRank[rank], len(site.args), site.argNames)
		visible = append(visible, slices.DeleteFunc(later, func(c function.Candidate) bool {
			return slices.ContainsFunc(visible, func(earlier function.Candidate) bool {
				return slices.EqualFunc(earlier.Args, c.Args, isDeclaredAlike)
			})
		})...)
	}
	return visible
}

func isDeclaredAlike(a, b *types.Type) bool { return a.DeclaredOID() == b.DeclaredOID() }
