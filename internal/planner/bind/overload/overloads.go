package overload

import (
	"maps"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/catalog/system"
	"qserver/internal/function"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// Overloads returns the functions that a call may mean. In stored text that is the user's function or the
// extension's that it first meant, or else the built-in ones, whatever the search path now is.
func (r Resolver) Overloads(site *Call) []*function.Function {
	if r.Pinned != nil {
		if id, ok := r.Pinned.Objects[site.At]; ok && site.IsWritten {
			if f, ok := r.Definitions.Object(id).(*catalog.Function); ok {
				return []*function.Function{r.userOverload(f)}
			}
		}
	}
	var found, members []*function.Function
	if site.IsWritten {
		members = r.Installed(r.Functions.ExtensionFunctions(site.Name), site.Schema, site.At)
	}
	if r.Pinned != nil && len(members) > 0 {
		return members
	}
	switch site.Schema {
	case "", tree.SystemSchema:
		found = r.Functions.Functions(site.Name)
	case system.InformationSchema.Name:
		found = r.Functions.Functions(site.Schema + "." + site.Name)
	}
	if r.Pinned == nil && r.Definitions != nil {
		found = append(slices.Clip(found), members...)
		for _, f := range r.Definitions.FunctionsNamed(site.Schema, site.Name) {
			found = append(found, r.userOverload(f))
		}
	}
	return found
}

func (r Resolver) userOverload(f *catalog.Function) *function.Function {
	entry := r.signatureOf(f)
	r.UserFunctions[entry] = f
	return entry
}

// candidates lays overloads out for a call. Of those that then take the same types, only the earliest schema's count.
func (r Resolver) candidates(overloads []*function.Function, site *Call) []function.Candidate {
	isUsers := func(f *function.Function) bool { return r.UserFunctions[f] != nil }
	isAdded := func(f *function.Function) bool { return f.Extension != "" || isUsers(f) }
	if len(overloads) < 2 || !slices.ContainsFunc(overloads, isAdded) || site.Schema != "" || r.Pinned != nil {
		return function.Candidates(overloads, len(site.Args), site.ArgNames)
	}
	byRank := map[int][]*function.Function{}
	for _, f := range overloads {
		schema := system.Schema.ID
		if isUsers(f) {
			schema = r.UserFunctions[f].Schema
		} else if f.Extension != "" {
			schema = r.Definitions.Extension(f.Extension).Schema
		}
		rank := r.Definitions.SearchRank(schema)
		byRank[rank] = append(byRank[rank], f)
	}
	var visible []function.Candidate
	for _, rank := range slices.Sorted(maps.Keys(byRank)) {
		later := function.Candidates(byRank[rank], len(site.Args), site.ArgNames)
		visible = append(visible, slices.DeleteFunc(later, func(c function.Candidate) bool {
			return slices.ContainsFunc(visible, func(earlier function.Candidate) bool {
				return slices.EqualFunc(earlier.Args, c.Args, isDeclaredAlike)
			})
		})...)
	}
	return visible
}

func isDeclaredAlike(a, b *types.Type) bool { return a.DeclaredOID() == b.DeclaredOID() }

// elementTypes has what each argument of a variadic polymorphic array is.
var elementTypes = map[types.OID]*types.Type{
	types.AnyArray.OID: types.AnyElement, types.AnyCompatibleArray.OID: types.AnyCompatible,
}

// signatureOf returns an entry that serves to resolve calls, and cannot be run.
func (r Resolver) signatureOf(f *catalog.Function) *function.Function {
	entry := &function.Function{Name: f.Name, IsVariadic: f.Variadic, Result: r.TypeOf(f.Result)}
	switch f = f.AsCalled(); {
	case f.ReturnsSet:
		entry.Kind = function.SetReturning
	case f.IsProcedure:
		entry.Kind = function.Procedure
	case f.Aggregate != nil:
		entry.Kind = function.Aggregate
	}
	for i, input := range f.Inputs {
		t := r.TypeOf(input.Type)
		if f.Variadic && i == len(f.Inputs)-1 {
			t = t.Elem
			if t == nil {
				t = elementTypes[input.Type.ID]
			}
		}
		entry.Args, entry.ArgNames = append(entry.Args, t),
			append(entry.ArgNames, input.Name)
		if input.Default != nil {
			entry.Defaults = append(entry.Defaults, function.NullDefault)
		}
	}
	return entry
}
