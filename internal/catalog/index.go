package catalog

import (
	"slices"

	"qserver/internal/types"
)

// Index is what CREATE INDEX or a key constraint declares. A unique one is enforced by its table's
// Key of the same ID. SortKeys says what storage keeps of it.
type Index struct {
	ID     types.OID   `json:"id"`
	Schema types.OID   `json:"schema"`
	Name   string      `json:"name"`
	Table  types.OID   `json:"table"`
	Method string      `json:"method"`
	Terms  []IndexTerm `json:"terms"`
	// Included are the columns of INCLUDE.
	Included  []ColumnID `json:"included,omitempty"`
	Predicate *StoredSQL `json:"predicate,omitempty"`
	// Parent is the index of the table above a partition that this one was made for, or 0.
	Parent types.OID `json:"parent,omitempty"`
	// Provisional says that Parent was declared for ONLY its own table, so this one is yet to be declared.
	Provisional bool `json:"provisional,omitempty"`
	// Clustered marks the index that CLUSTER last named. A table has at most one.
	Clustered bool `json:"clustered,omitempty"`
}

// IndexTerm is a column of an index, or else an expression.
type IndexTerm struct {
	Column     ColumnID   `json:"column,omitempty"`
	Expression *StoredSQL `json:"expression,omitempty"`
	// Name is what the term adds to a name that is made up for the index.
	Name          string `json:"name"`
	OperatorClass string `json:"operatorClass,omitempty"`
	// ClassExtension is the extension that has the operator class, or 0.
	ClassExtension types.OID `json:"classExtension,omitempty"`
	// Collation is that of a COLLATE clause. It is only shown, since storage is in the order of bytes.
	Collation  types.Collation `json:"collation,omitempty"`
	Descending bool            `json:"descending,omitempty"`
	NullsFirst bool            `json:"nullsFirst,omitempty"`
}

// Identity implements Object.
func (x *Index) Identity() Identity {
	return Identity{ID: x.ID, Name: Name{Space: RelationNames, Parent: x.Schema, Text: x.Name}}
}

// Dependencies implements Object.
func (x *Index) Dependencies() []types.OID {
	ids := x.Predicate.AppendDependencies([]types.OID{x.Table})
	for _, term := range x.Terms {
		if id := term.Collation.UserID(); id != 0 {
			ids = append(ids, id)
		}
		if ids = term.Expression.AppendDependencies(ids); term.ClassExtension != 0 {
			ids = append(ids, term.ClassExtension)
		}
	}
	return ids
}

// Columns returns every column that the index reads. It may repeat some.
func (x *Index) Columns() []ColumnID {
	columns := slices.Concat(x.Included, x.Predicate.OwnerColumns())
	for _, term := range x.Terms {
		if columns = append(columns, term.Expression.OwnerColumns()...); term.Expression == nil {
			columns = append(columns, term.Column)
		}
	}
	return columns
}

// Indexes returns the indexes of a table, in the order of their IDs.
func (c *Catalog) Indexes(table types.OID) []*Index {
	return linked[*Index](c, toIndex, table, "")
}

// ClusteredIndex returns the index of a table that CLUSTER last named, or nil.
func (c *Catalog) ClusteredIndex(table types.OID) *Index {
	for _, index := range c.Indexes(table) {
		if index.Clustered {
			return index
		}
	}
	return nil
}

// IsPartOf reports whether an index is another, or was made for that one in a partition at any depth.
func (c *Catalog) IsPartOf(index, whole types.OID) bool {
	own, ok := c.Object(index).(*Index)
	return index == whole || (ok && c.IsPartOf(own.Parent, whole))
}
