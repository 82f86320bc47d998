package system

import (
	"slices"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// Namer turns objects into the names that a connection would write, and names into objects.
type Namer struct {
	Catalog *catalog.Catalog
	// Path has every schema that is searched, in order.
	Path []*catalog.Schema
}

func (n Namer) object(id types.OID) catalog.Object { return Object(n.Catalog, id) }

// relation returns a relation of any kind, as catalog.AsRelation does.
func (n Namer) relation(id types.OID) *catalog.Relation { return catalog.AsRelation(n.object(id)) }

// SchemaName returns "" for an ID that is not a schema's.
func (n Namer) SchemaName(id types.OID) string {
	if schema, ok := n.object(id).(*catalog.Schema); ok {
		return schema.Name
	}
	return ""
}

func (n Namer) schema(name string) (*catalog.Schema, error) {
	if schema, ok := Named(n.Catalog, catalog.Name{Space: catalog.SchemaNames, Text: name}).(*catalog.Schema); ok {
		return schema, nil
	}
	if i := slices.IndexFunc(n.Path, func(s *catalog.Schema) bool { return s.Temporary }); i >= 0 && name == "pg_temp" {
		return n.Path[i], nil
	}
	return nil, pgerr.New(pgerr.InvalidSchemaName, `schema "%s" does not exist`, name)
}

// searched returns the schemas in which to look for a name of some parts, and its last part.
func (n Namer) searched(parts []string) ([]*catalog.Schema, string, error) {
	if len(parts) == 1 {
		return n.Path, parts[0], nil
	}
	schema, err := n.schema(parts[len(parts)-2])
	if err != nil {
		return nil, "", err
	}
	return []*catalog.Schema{schema}, parts[len(parts)-1], nil
}

// reaches reports whether a search gets as far as a schema, given which others would stop it.
func (n Namer) reaches(schema types.OID, hasName func(schema types.OID) bool) bool {
	i := slices.IndexFunc(n.Path, func(s *catalog.Schema) bool { return s.ID == schema || hasName(s.ID) })
	return i >= 0 && n.Path[i].ID == schema
}

func (n Namer) isVisible(name catalog.Name) bool {
	return n.reaches(name.Parent, func(schema types.OID) bool {
		return Named(n.Catalog, catalog.Name{Space: name.Space, Parent: schema, Text: name.Text}) != nil
	})
}

func (n Namer) written(schema types.OID, name string, isVisible bool) string {
	if isVisible {
		return parser.QuoteIdentifier(name)
	}
	return parser.QuoteIdentifier(n.SchemaName(schema)) + "." + parser.QuoteIdentifier(name)
}

// Spell returns a relation's name as SQL, with its schema only if the search path would not find it.
func (n Namer) Spell(relation *catalog.Relation) string {
	return n.written(relation.Schema, relation.Name, n.isVisible(relation.Identity().Name))
}

// Qualified returns a relation's name as SQL, with its schema.
func (n Namer) Qualified(relation *catalog.Relation) string {
	return n.written(relation.Schema, relation.Name, false)
}

// SplitName returns the parts of a dotted name that a string holds, quoted as in SQL.
func SplitName(text string) ([]string, error) {
	parts, ok := parser.SplitIdentifiers(text, '.')
	if !ok || len(parts) == 0 {
		return nil, errInvalidName
	}
	return parts, nil
}

var errInvalidName error = pgerr.New(pgerr.InvalidName, "invalid name syntax")

func simpleName(text string) (string, error) {
	parts, err := SplitName(text)
	if err != nil || len(parts) > 1 {
		return "", errInvalidName
	}
	return parts[0], nil
}

// FindSchema reads a regnamespace.
func (n Namer) FindSchema(text string) (types.OID, error) {
	name, err := simpleName(text)
	if err != nil {
		return 0, err
	}
	schema, err := n.schema(name)
	if err != nil {
		return 0, err
	}
	return schema.ID, nil
}

// NameSchema writes a regnamespace.
func (n Namer) NameSchema(id types.OID) string { return quoteIfAny(n.SchemaName(id)) }

func quoteIfAny(name string) string { return either(name == "", "", parser.QuoteIdentifier(name)) }

func columnList(relation *catalog.Relation, ids []catalog.ColumnID) string {
	return strings.Join(each(ids, func(id catalog.ColumnID) string {
		return parser.QuoteIdentifier(relation.ColumnByID(id).Name)
	}), ", ")
}
