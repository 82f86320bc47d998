package types

import (
	"cmp"
	"maps"
	"slices"
)

var (
	builtinByOID  = map[OID]*Type{}
	builtinByName = map[string]*Type{}
)

// builtin records a built-in type and its array, so that lookups find them.
func builtin(t Type) *Type {
	t.Mod = NoMod
	for _, each := range []*Type{&t, ArrayOf(&t)} {
		if each != nil {
			builtinByOID[each.OID], builtinByName[each.Name] = each, each
		}
	}
	return &t
}

// ByOID returns a built-in type, or nil.
func ByOID(oid OID) *Type { return builtinByOID[oid] }

// ByName returns the built-in type with a catalog name such as int4, or nil.
func ByName(name string) *Type { return builtinByName[name] }

// Builtins returns the built-in types in the order of their OIDs.
func Builtins() []*Type {
	return slices.SortedFunc(maps.Values(builtinByOID), func(a, b *Type) int { return cmp.Compare(a.OID, b.OID) })
}

// The polymorphic types stand in signatures only. No value has one.
var (
	Any                     = pseudo(2276, "any", `"any"`)
	AnyElement              = pseudo(2283, "anyelement", "anyelement")
	AnyArray                = pseudo(2277, "anyarray", "anyarray")
	AnyNonArray             = pseudo(2776, "anynonarray", "anynonarray")
	AnyEnum                 = pseudo(3500, "anyenum", "anyenum")
	AnyRange                = pseudo(3831, "anyrange", "anyrange")
	AnyMultirange           = pseudo(4537, "anymultirange", "anymultirange")
	AnyCompatible           = pseudo(5077, "anycompatible", "anycompatible")
	AnyCompatibleArray      = pseudo(5078, "anycompatiblearray", "anycompatiblearray")
	AnyCompatibleNonArray   = pseudo(5079, "anycompatiblenonarray", "anycompatiblenonarray")
	AnyCompatibleRange      = pseudo(5080, "anycompatiblerange", "anycompatiblerange")
	AnyCompatibleMultirange = pseudo(4538, "anycompatiblemultirange", "anycompatiblemultirange")
)

func pseudo(oid OID, name, sqlName string) *Type {
	return builtin(Type{
		OID: oid, Name: name, SQLName: sqlName, Rep: RepBytes, Category: CategoryPseudo, Length: -1, unordered: true,
	})
}

// IsPolymorphic reports whether the type stands for others in a signature.
func (t *Type) IsPolymorphic() bool {
	return t.Category == CategoryPseudo && !t.Is(Record) && !t.Is(Void) && !t.Is(Trigger)
}
