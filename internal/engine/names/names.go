// Package names finds schema objects by the names that SQL gives them, along the search path.
package names

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
)

// SystemSchema is the schema of the built-in objects, which every database has and no catalog holds.
var SystemSchema = &catalog.Schema{ID: catalog.SystemSchema, Name: "pg_catalog"}

// Scope is a catalog as one connection names it.
type Scope struct {
	Catalog        *catalog.Catalog
	Database, User string
	// SearchPath is the setting, whose schemas need not exist.
	SearchPath []string
}

// Schema returns the schema with a name, or nil.
func (s *Scope) Schema(name string) *catalog.Schema {
	if name == SystemSchema.Name {
		return SystemSchema
	}
	return s.Catalog.Schema(name)
}

// Path returns the schemas that are searched, in order. If withImplicit, it has those that the setting leaves out too.
func (s *Scope) Path(withImplicit bool) []*catalog.Schema {
	var path []*catalog.Schema
	if withImplicit && !slices.Contains(s.SearchPath, SystemSchema.Name) {
		path = append(path, SystemSchema)
	}
	for _, name := range s.SearchPath {
		if name == "$user" {
			name = s.User
		}
		if schema := s.Schema(name); schema != nil && !slices.Contains(path, schema) {
			path = append(path, schema)
		}
	}
	return path
}

// Relation returns a relation, or nil. An empty schema name stands for the search path.
func (s *Scope) Relation(schemaName, name string) *catalog.Relation {
	if schemaName != "" {
		if schema := s.Schema(schemaName); schema != nil {
			return s.Catalog.Relation(schema.ID, name)
		}
		return nil
	}
	for _, schema := range s.Path(true) {
		if relation := s.Catalog.Relation(schema.ID, name); relation != nil {
			return relation
		}
	}
	return nil
}

// Existing returns the relation that a utility statement names, or the error for its absence.
func (s *Scope) Existing(name *pg.RangeVar) (*catalog.Relation, error) {
	if err := s.checkDatabase(name); err != nil {
		return nil, err
	}
	switch relation := s.Relation(name.Schemaname, name.Relname); {
	case relation != nil:
		return relation, nil
	case name.Schemaname == "":
		return nil, pgerr.New(pgerr.UndefinedTable, `relation "%s" does not exist`, name.Relname)
	case s.Schema(name.Schemaname) == nil:
		return nil, NoSuchSchema(name.Schemaname)
	}
	return nil, pgerr.New(pgerr.UndefinedTable, `relation "%s.%s" does not exist`, name.Schemaname, name.Relname)
}

// CreationSchema returns the schema in which a new relation goes.
func (s *Scope) CreationSchema(name *pg.RangeVar) (*catalog.Schema, error) {
	if err := s.checkDatabase(name); err != nil {
		return nil, err
	}
	schema := s.Schema(name.Schemaname)
	if name.Schemaname == "" {
		path := s.Path(false)
		if len(path) == 0 {
			return nil, pgerr.New(pgerr.InvalidSchemaName, "no schema has been selected to create in")
		}
		schema = path[0]
	}
	if schema == nil {
		return nil, NoSuchSchema(name.Schemaname)
	}
	return schema, nil
}

func (s *Scope) checkDatabase(name *pg.RangeVar) error {
	if name.Catalogname == "" || name.Catalogname == s.Database {
		return nil
	}
	return pgerr.New(pgerr.FeatureNotSupported, `cross-database references are not implemented: "%s.%s.%s"`,
		name.Catalogname, name.Schemaname, name.Relname)
}

// NoSuchSchema returns the error for a schema that is missing.
func NoSuchSchema(name string) *pgerr.Error {
	return pgerr.New(pgerr.InvalidSchemaName, `schema "%s" does not exist`, name)
}

// SchemaName returns the name of the schema that holds a relation.
func (s *Scope) SchemaName(relation *catalog.Relation) string {
	if relation.Schema == SystemSchema.ID {
		return SystemSchema.Name
	}
	return s.Catalog.SchemaByID(relation.Schema).Name
}

// Spell returns a relation's name as SQL, with its schema only if the search path would not find it.
func (s *Scope) Spell(relation *catalog.Relation) string {
	name := parser.QuoteIdentifier(relation.Name)
	if found := s.Relation("", relation.Name); found != nil && found.ID == relation.ID {
		return name
	}
	return parser.QuoteIdentifier(s.SchemaName(relation)) + "." + name
}

// Strings returns the texts of a list of names in a parse tree.
func Strings(list []*pg.Node) []string {
	texts := make([]string, len(list))
	for i, item := range list {
		texts[i] = item.GetString_().GetSval()
	}
	return texts
}
