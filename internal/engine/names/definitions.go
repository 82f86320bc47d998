package names

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/catalog/system"
	"qserver/internal/types"
)

// Object implements bind.Definitions.
func (s *Scope) Object(id types.OID) catalog.Object { return system.Object(s.Catalog, id) }

// TypeNamed implements bind.Definitions.
func (s *Scope) TypeNamed(schemaName, name string) catalog.Object {
	for _, schema := range s.Searched(schemaName) {
		if object := s.Catalog.TypeNamed(schema.ID, name); object != nil {
			return object
		}
	}
	return nil
}

// TypeBeforeSystem implements bind.Definitions.
func (s *Scope) TypeBeforeSystem(name string) catalog.Object {
	if s.OwnSchema() == 0 && !slices.Contains(s.SearchPath, system.Schema.Name) {
		return nil
	}
	for _, schema := range s.Path(true) {
		if schema == system.Schema {
			break
		}
		if object := s.Catalog.TypeNamed(schema.ID, name); object != nil {
			return object
		}
	}
	return nil
}

// SearchRank implements bind.Definitions.
func (s *Scope) SearchRank(id types.OID) int {
	return slices.IndexFunc(s.Path(true), func(schema *catalog.Schema) bool { return schema.ID == id })
}

// FunctionsNamed implements bind.Definitions. A temporary function is found only by its schema.
func (s *Scope) FunctionsNamed(schemaName, name string) (visible []*catalog.Function) {
	for _, schema := range s.Searched(schemaName) {
		for _, f := range s.Catalog.Functions(schema.ID, name) {
			hides := func(earlier *catalog.Function) bool { return slices.Equal(earlier.InputTypes(), f.InputTypes()) }
			if (schemaName != "" || !schema.Temporary) && !slices.ContainsFunc(visible, hides) {
				visible = append(visible, f)
			}
		}
	}
	return visible
}

// CheckSchema fails if there is no schema of the name.
func (s *Scope) CheckSchema(name string) error {
	if s.Schema(name) == nil {
		return NoSuchSchema(name)
	}
	return nil
}
