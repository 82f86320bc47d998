package system

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"qserver/internal/catalog"
	"qserver/internal/types"
)

// definedType returns the type that an object defines, or nil. The object may be nil too.
func (n Namer) definedType(object catalog.Object) *typeEntry {
	if t := catalog.TypeOf(object); t != nil {
		return n.userTypeEntry(object, t)
	}
	return nil
}

// arrayType returns the array of the type that an object defines, or nil. The object may be nil too.
func (n Namer) arrayType(object catalog.Object) *typeEntry {
	element := n.definedType(object)
	if element == nil || types.ArrayOf(element.usable) == nil {
		return nil
	}
	array := types.ArrayOf(element.usable)
	traits := maps.Clone(builtinTypes().byID[types.Oid.ArrayOID].traits).with(row{
		"typelem": number(element.id), "typalign": element.traits["typalign"],
		"typcollation": element.traits["typcollation"],
	})
	return &typeEntry{
		id: array.DeclaredOID(), schema: element.schema, name: n.arrayName(object), usable: array, traits: traits,
	}
}

type arrayNameKey types.OID

// arrayName names the array of an object's type as PostgreSQL does, with as many underscores as make the name its
// own. Of two arrays that would have one name, that of the older type keeps it.
func (n Namer) arrayName(object catalog.Object) string {
	own := object.Identity()
	return catalog.Derived(n.Catalog, arrayNameKey(own.ID), func() string {
		name := types.ClipName("_" + own.Name.Text)
		hasName := func(element catalog.Object) bool {
			other, t := element.Identity(), catalog.TypeOf(element)
			return other.ID < own.ID && other.Name.Parent == own.Name.Parent && t != nil && types.ArrayOf(t) != nil &&
				n.arrayName(element) == name
		}
		for range types.MaxNameBytes {
			if n.Catalog.TypeNamed(own.Name.Parent, name) == nil &&
				!slices.ContainsFunc(n.elementsIn(own.Name.Parent, name), hasName) {
				break
			}
			name = types.ClipName("_" + name)
		}
		return name
	})
}

// elementNames yields each range of names, with its ends, in which that of an array's element may lie.
func elementNames(array string) iter.Seq2[string, string] {
	mayBeClipped := len(array) > types.MaxNameBytes-utf8.UTFMax
	return func(yield func(low, high string) bool) {
		for rest := array; strings.HasPrefix(rest, "_"); {
			if rest = rest[1:]; !yield(rest, rest+either(mayBeClipped, afterAnyText, "")) {
				return
			}
		}
	}
}

// afterAnyText sorts after any character, since no UTF-8 has this byte.
const afterAnyText = "\xff"

// elementsIn returns the objects of a schema whose array may have a name.
func (n Namer) elementsIn(schema types.OID, array string) (elements []catalog.Object) {
	for low, high := range elementNames(array) {
		if low == high {
			elements = append(elements, n.Catalog.TypeNamed(schema, low))
		} else {
			elements = append(elements, n.Catalog.NamedWithin(low, high)...)
		}
	}
	return slices.DeleteFunc(elements, func(object catalog.Object) bool { return object == nil })
}

// types returns the built-in ones, then those that users have defined, and then the arrays of those.
func (t *table) types() (list []*typeEntry) {
	if t.subjects == nil {
		list = slices.Clone(builtinTypes().all)
	}
	for _, id := range t.subjects {
		list = append(list, builtinTypes().byID[id])
	}
	for _, entryOf := range []func(catalog.Object) *typeEntry{t.in.definedType, t.in.arrayType} {
		for object := range subjects[catalog.Object](t) {
			list = append(list, entryOf(object))
		}
	}
	return slices.DeleteFunc(list, func(e *typeEntry) bool { return e == nil })
}
