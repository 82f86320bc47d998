package names

import (
	"qserver/internal/catalog"
	"qserver/internal/types"
)

// CollationNamed implements bind.Definitions.
func (s *Scope) CollationNamed(schemaName, name string) *catalog.Collation {
	for _, schema := range s.Searched(schemaName) {
		named := s.Catalog.Named(catalog.Name{Space: catalog.CollationNames, Parent: schema.ID, Text: name})
		if collation, ok := named.(*catalog.Collation); ok {
			return collation
		}
	}
	return nil
}

// NameCollation implements types.ObjectNames.
func (s *Scope) NameCollation(collation types.Collation) string {
	return s.Namer().SpellCollation(collation)
}
