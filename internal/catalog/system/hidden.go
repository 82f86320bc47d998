package system

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/types"
)

// HidesFunction reports whether the path has a user's function of a name before pg_catalog, so that a call of the
// built-in one may have to name its schema. For one that yields, anywhere in the path is before it.
func (n Namer) HidesFunction(name string) bool {
	hasName := func(schema types.OID) bool { return len(n.Catalog.Functions(schema, name)) > 0 }
	if slices.ContainsFunc(Functions().Functions(name), func(f *function.Function) bool { return f.Yields }) {
		return slices.ContainsFunc(n.Path, func(schema *catalog.Schema) bool { return hasName(schema.ID) })
	}
	return !n.reaches(Schema.ID, hasName)
}

// HidesType is HidesFunction for a type.
func (n Namer) HidesType(name string) bool {
	return !n.reaches(Schema.ID, func(schema types.OID) bool { return n.Catalog.TypeNamed(schema, name) != nil })
}
