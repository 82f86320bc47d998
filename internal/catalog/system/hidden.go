package system

import "qserver/internal/types"

// HidesFunction reports whether the path has a user's function of a name before pg_catalog, so that a call of the
// built-in one may have to name its schema.
func (n Namer) HidesFunction(name string) bool {
	return !n.reaches(Schema.ID, func(schema types.OID) bool { return len(n.Catalog.Functions(schema, name)) > 0 })
}

// HidesType is HidesFunction for a type.
func (n Namer) HidesType(name string) bool {
	return !n.reaches(Schema.ID, func(schema types.OID) bool { return n.Catalog.TypeNamed(schema, name) != nil })
}
