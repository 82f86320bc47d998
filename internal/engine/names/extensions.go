package names

import (
	"slices"

	"qserver/internal/catalog"
)

// Extension implements bind.Definitions.
func (s *Scope) Extension(name string) *catalog.Extension { return s.Catalog.Extension(name) }

// ExtensionsIn implements bind.Definitions.
func (s *Scope) ExtensionsIn(schemaName string) []*catalog.Extension {
	extensions := s.Catalog.Extensions()
	if len(extensions) == 0 {
		return nil
	}
	searched := s.Searched(schemaName)
	return slices.DeleteFunc(extensions, func(extension *catalog.Extension) bool {
		return !slices.ContainsFunc(searched, func(each *catalog.Schema) bool { return each.ID == extension.Schema })
	})
}
