// Package names finds schema objects by the names that SQL gives them, along the search path.
package names

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/catalog/system"
	"qserver/internal/lists"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// Temporary is the name by which each connection knows its own temporary schema.
const Temporary = "pg_temp"

// Scope is a catalog as one connection names it.
type Scope struct {
	Catalog *catalog.Catalog
	// Latest is set where Catalog is that of an older snapshot. Roles and grants are read from it.
	Latest   *catalog.Catalog
	Database string
	// Role is current_user, and SessionRole session_user.
	Role, SessionRole types.OID
	// SearchPath is the setting, whose schemas need not exist.
	SearchPath []string
	// TemporarySchema is the name of the connection's own schema, which exists once it has been needed.
	TemporarySchema string
}

// Schema returns the schema with a name, or nil.
func (s *Scope) Schema(name string) *catalog.Schema {
	switch name {
	case system.Schema.Name:
		return system.Schema
	case system.InformationSchema.Name:
		return system.InformationSchema
	case Temporary:
		name = s.TemporarySchema
	}
	return s.Catalog.Schema(name)
}

// OwnSchema returns the ID of the connection's temporary schema, or 0 if it has none.
func (s *Scope) OwnSchema() types.OID {
	if schema := s.Schema(Temporary); schema != nil {
		return schema.ID
	}
	return 0
}

// Rights returns those of the current role.
func (s *Scope) Rights() *catalog.Rights { return s.RightsOf(s.Role) }

// RightsOf returns those of any role.
func (s *Scope) RightsOf(role types.OID) *catalog.Rights {
	if s.Latest == nil {
		return s.Catalog.RightsOf(role)
	}
	return s.Latest.RightsOf(role).InSnapshot(s.Catalog)
}

func (s *Scope) mayUse(schema *catalog.Schema) bool {
	return schema.Name == s.TemporarySchema || s.Rights().Held(schema)&privilege.Usage != 0
}

// CheckUsage fails if a name has a schema that the role may not look into. The search path leaves those out.
func (s *Scope) CheckUsage(schemaName string) error {
	if schema := s.Schema(schemaName); schema != nil && !s.mayUse(schema) {
		return catalog.Denied(schema)
	}
	return nil
}

// Path returns the schemas that are searched, in order. If withImplicit, it has those that the setting leaves out too.
func (s *Scope) Path(withImplicit bool) []*catalog.Schema {
	var path []*catalog.Schema
	if own := s.Schema(Temporary); withImplicit && own != nil && !slices.Contains(s.SearchPath, Temporary) {
		path = append(path, own)
	}
	if withImplicit && !slices.Contains(s.SearchPath, system.Schema.Name) {
		path = append(path, system.Schema)
	}
	for _, name := range s.SearchPath {
		if name == "$user" {
			name = s.Rights().Name
		}
		if schema := s.Schema(name); schema != nil && !slices.Contains(path, schema) && s.mayUse(schema) {
			path = append(path, schema)
		}
	}
	return path
}

// Searched returns the schemas in which to look for a name that has a schema, or has "" for the search path.
func (s *Scope) Searched(schemaName string) []*catalog.Schema {
	if schemaName == "" {
		return s.Path(true)
	}
	if schema := s.Schema(schemaName); schema != nil && s.mayUse(schema) {
		return []*catalog.Schema{schema}
	}
	return nil
}

// Relation returns a relation of any kind, as catalog.AsRelation does, or nil. An empty schema name stands for the
// search path.
func (s *Scope) Relation(schemaName, name string) *catalog.Relation {
	for _, schema := range s.Searched(schemaName) {
		if relation := s.RelationIn(schema.ID, name); relation != nil {
			return relation
		}
	}
	return nil
}

// RelationIn returns the relation of any kind that has a name in a schema, or nil.
func (s *Scope) RelationIn(schema types.OID, name string) *catalog.Relation {
	return catalog.AsRelation(system.Named(s.Catalog,
		catalog.Name{Space: catalog.RelationNames, Parent: schema, Text: name}))
}

// Existing returns the relation that a utility statement names and may change, or the error for its absence.
func (s *Scope) Existing(name *pg.RangeVar) (*catalog.Relation, error) {
	relation, err := s.Readable(name)
	if err == nil && system.Holds(relation.ID) {
		return nil, system.Protected(relation)
	}
	return relation, err
}

// Readable is Existing that also finds the built-in relations.
func (s *Scope) Readable(name *pg.RangeVar) (*catalog.Relation, error) {
	if err := cmp.Or(s.CheckDatabase(name), s.CheckUsage(name.Schemaname)); err != nil {
		return nil, err
	}
	switch relation := s.Relation(name.Schemaname, name.Relname); {
	case relation != nil:
		return relation, nil
	case name.Schemaname == "":
		return nil, pgerr.New(pgerr.UndefinedTable, `relation "%s" does not exist`, name.Relname)
	case s.Schema(name.Schemaname) == nil && name.Schemaname != Temporary:
		return nil, NoSuchSchema(name.Schemaname)
	}
	return nil, pgerr.New(pgerr.UndefinedTable, `relation "%s.%s" does not exist`, name.Schemaname, name.Relname)
}

// CreationSchema returns the schema in which a new relation goes.
func (s *Scope) CreationSchema(name *pg.RangeVar) (*catalog.Schema, error) {
	if err := s.CheckDatabase(name); err != nil {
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

// CheckDatabase refuses a name that is qualified with another database.
func (s *Scope) CheckDatabase(name *pg.RangeVar) error {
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

// Namer returns the way to name objects along the search path.
func (s *Scope) Namer() system.Namer { return system.Namer{Catalog: s.Catalog, Path: s.Path(true)} }

// ExistingDotted is Existing for a name that is given by its parts.
func (s *Scope) ExistingDotted(parts []string) (*catalog.Relation, error) {
	name, err := Dotted(parts)
	if err != nil {
		return nil, err
	}
	return s.Existing(name)
}

// NoSuchDatabase returns the error for a database that is missing.
func NoSuchDatabase(name string) *pgerr.Error {
	return pgerr.New(pgerr.InvalidCatalogName, `database "%s" does not exist`, name)
}

// SchemaName returns the name of the schema that holds a relation.
func (s *Scope) SchemaName(relation *catalog.Relation) string {
	return s.Namer().SchemaName(relation.Schema)
}

// Spell returns a relation's name as SQL, with its schema only if the search path would not find it.
func (s *Scope) Spell(relation *catalog.Relation) string { return s.Namer().Spell(relation) }

// Qualified returns the name of an object of a user's schema as SQL, with that schema.
func (s *Scope) Qualified(object catalog.Object) string {
	name := object.Identity().Name
	return parser.QuoteIdentifier(s.Catalog.SchemaByID(name.Parent).Name) + "." + parser.QuoteIdentifier(name.Text)
}

// Strings returns the texts of a list of names in a parse tree.
func Strings(list []*pg.Node) []string {
	return lists.Map(list, func(item *pg.Node) string { return item.GetString_().GetSval() })
}
