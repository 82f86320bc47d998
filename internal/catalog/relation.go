// Package catalog holds the schema objects of a database, versioned with transactions.
package catalog

import (
	"slices"

	"qserver/internal/types"
)

// RelationKind tells the relations apart, with the letters of pg_class.relkind.
type RelationKind byte

// The kinds of relation.
const (
	Table            RelationKind = 'r'
	PartitionedTable RelationKind = 'p'
	View             RelationKind = 'v'
	MaterializedView RelationKind = 'm'
)

// Relation is a table or a view. It never changes once it is in a catalog:
// ALTER puts a changed copy in its place, under the same ID.
type Relation struct {
	ID     types.OID
	Schema types.OID
	Name   string
	Kind   RelationKind
	// Columns are in the order that * lists them. Dropped ones are left out.
	Columns []*Column
	// Query defines a view or a materialized view.
	Query *StoredSQL
}

// ColumnID identifies a column within its relation, and is never used again after a drop.
type ColumnID int16

// RowIDColumn is the hidden int8 column that identifies a stored row.
const RowIDColumn ColumnID = -1

// Column is a column of a relation.
type Column struct {
	ID      ColumnID
	Name    string
	Type    *types.Type
	NotNull bool
	Default *StoredSQL
}

// Column returns the column with a name, or nil.
func (r *Relation) Column(name string) *Column {
	return r.findColumn(func(c *Column) bool { return c.Name == name })
}

// ColumnByID returns the column with an ID, or nil.
func (r *Relation) ColumnByID(id ColumnID) *Column {
	return r.findColumn(func(c *Column) bool { return c.ID == id })
}

func (r *Relation) findColumn(matches func(*Column) bool) *Column {
	if i := slices.IndexFunc(r.Columns, matches); i >= 0 {
		return r.Columns[i]
	}
	return nil
}
