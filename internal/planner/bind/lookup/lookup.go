// Package lookup finds the relations and types that names stand for.
//
// A client's statement finds them through the search path. Stored text, such as a view's, follows its pins instead:
// the IDs that each name stood for when the text was stored (see catalog.StoredSQL).
package lookup

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/parser"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// Names looks up the names in one text.
type Names struct {
	Catalog Catalog
	// Definitions may be nil.
	Definitions Definitions
	Context     *function.Context
	Database    string
	// Pinned is set while stored text is bound again, and Pinning while it is first stored.
	Pinned, Pinning *catalog.StoredSQL
}

// Catalog finds schema objects for one statement.
type Catalog interface {
	// Relation searches the path if schema is empty, and returns nil for a name that it does not find.
	Relation(schema, name string) (*catalog.Relation, error)
	RelationByID(id types.OID) (*catalog.Relation, error)
	// Subpartitioned returns those of a table's direct partitions that are partitioned in turn.
	Subpartitioned(table types.OID) []*catalog.Relation
	// IsClustered reports whether CLUSTER has named an index of a table.
	IsClustered(table types.OID) bool
	// RollupParts returns the relation that stores a roll-up's buckets, and that of its frozen ones or nil.
	RollupParts(view *catalog.Relation) (rows, frozen *catalog.Relation)
	// Partition returns the direct partition that a PARTITION clause names, or the error for its absence.
	Partition(table *catalog.Relation, name parser.PartitionName) (*catalog.Relation, error)
}

// Definitions finds the types and functions that users have made. An empty schema stands for the search path.
type Definitions interface {
	// Object and TypeNamed return nil if there is none.
	Object(id types.OID) catalog.Object
	TypeNamed(schema, name string) catalog.Object
	FunctionsNamed(schema, name string) []*catalog.Function
	// CollationNamed returns a user's collation, or nil.
	CollationNamed(schema, name string) *catalog.Collation
	// Extension returns nil if the database lacks it.
	Extension(name string) *catalog.Extension
	ExtensionsIn(schema string) []*catalog.Extension
	// SearchRank returns a schema's place in the search path, which has pg_catalog first unless it says otherwise.
	SearchRank(schema types.OID) int
	// TypeBeforeSystem returns the type of a name that the path has before pg_catalog, or nil.
	TypeBeforeSystem(name string) catalog.Object
	// CheckSchema fails if there is no schema of the name.
	CheckSchema(name string) error
}

// TypeOf returns the type that the catalog has stored a reference to.
func (n Names) TypeOf(name catalog.TypeName) *types.Type { return name.In(n.Definitions.Object) }

// QualifiedName splits the name of a type, function or operator. The schema may be empty.
func (n Names) QualifiedName(nodes []*pg.Node, at int32) (schema, name string, err error) {
	parts := tree.Words(nodes)
	switch {
	case len(parts) == 1:
		return "", parts[0], nil
	case len(parts) > 3:
		return "", "", tree.TooManyNames(nodes, at)
	case len(parts) == 3 && parts[0] != n.Database:
		return "", "", tree.CrossDatabase(tree.Dotted(nodes), at)
	}
	return parts[len(parts)-2], parts[len(parts)-1], nil
}

// CheckSchema explains a name that was not found, if its schema is at fault.
func (n Names) CheckSchema(schema string, at int32) error {
	if schema == "" || schema == tree.SystemSchema || n.Definitions == nil {
		return nil
	}
	return tree.Located(n.Definitions.CheckSchema(schema), at)
}

// OperatorName returns an operator's name, after its schema and a dot if it is written with one.
func (n Names) OperatorName(nodes []*pg.Node, at int32) (string, error) {
	schema, name, err := n.QualifiedName(nodes, at)
	if schema != "" {
		return schema + "." + name, n.CheckSchema(schema, at)
	}
	return name, err
}
