package catalog

import (
	"slices"

	"qserver/internal/types"
	"qserver/internal/types/locale"
)

// Strategy is the way that a table is partitioned, with the letters of pg_partitioned_table.
type Strategy byte

// The strategies.
const (
	ByList  Strategy = 'l'
	ByRange Strategy = 'r'
	ByHash  Strategy = 'h'
)

// Partitioning says how a PartitionedTable divides its rows. Its partitions name
// it in their Bound, and it does not list them, so adding one leaves it as it is.
type Partitioning struct {
	Strategy Strategy       `json:"strategy"`
	Keys     []PartitionKey `json:"keys"`
	// Auto makes a partition for a row that has none: for its value, or under ByRange for its Unit.
	Auto bool   `json:"auto,omitempty"`
	Unit string `json:"unit,omitempty"`
	// Hypertable marks an AUTO range table that clients see as a plain one. Its partitions, the chunks, are in
	// ChunkSchema and in none of the system catalogs, so a dump takes their rows through the table.
	Hypertable bool `json:"hypertable,omitempty"`
}

// ChunkSchema is the name of the schema for the partitions of hypertables.
const ChunkSchema = "_timescaledb_internal"

// IsHypertable reports whether a relation is one.
func (r *Relation) IsHypertable() bool { return r.Partitioning != nil && r.Partitioning.Hypertable }

// ShowsPartitions reports whether clients see a relation as partitioned.
func (r *Relation) ShowsPartitions() bool { return r.Partitioning != nil && !r.Partitioning.Hypertable }

// IsInternal reports whether an object is the server's own affair: a chunk, a part of one, or their schema.
func (c *Catalog) IsInternal(object Object) bool {
	switch o := object.(type) {
	case *Schema:
		return o.Internal
	case *Relation:
		return o.Kind == Internal || c.Parent(o) != nil && c.Parent(o).IsHypertable()
	case *Index:
		return c.IsInternal(c.Object(o.Table))
	}
	return false
}

// PartitionKey is a column, or an expression with its type, which is built in.
type PartitionKey struct {
	Column     ColumnID   `json:"column,omitempty"`
	Expression *StoredSQL `json:"expression,omitempty"`
	Type       types.OID  `json:"type,omitempty"`
	// Collation is set where it is not that of the column or the expression.
	Collation types.Collation `json:"collation,omitempty"`
	// Locale orders the bounds of a range, unless it is zero.
	Locale locale.Locale `json:"locale,omitzero"`
}

// Bound says which of its parent's rows a partition holds.
type Bound struct {
	Parent  types.OID `json:"parent"`
	Default bool      `json:"default,omitempty"`
	// Name is the short name that an inline, added or AUTO partition was given.
	Name string `json:"name,omitempty"`
	// Values is for ByList, as types.AppendRecord writes them.
	Values []byte `json:"values,omitempty"`
	// From and To are for ByRange. To is not included.
	From []RangeLimit `json:"from,omitempty"`
	To   []RangeLimit `json:"to,omitempty"`
	// Modulus and Remainder are for ByHash.
	Modulus   int64 `json:"modulus,omitempty"`
	Remainder int64 `json:"remainder,omitempty"`
}

// RangeLimit is one key's part in the end of a range.
type RangeLimit struct {
	// Infinite is -1 for MINVALUE and 1 for MAXVALUE. Otherwise Value is set, as types.AppendPacked writes it.
	Infinite int    `json:"infinite,omitempty"`
	Value    []byte `json:"value,omitempty"`
}

// Family returns a table and all partitions beneath it, each after its parent.
func (c *Catalog) Family(table *Relation) []*Relation {
	family := []*Relation{table}
	for i := 0; i < len(family); i++ {
		if family[i].Partitioning != nil {
			family = append(family, c.Partitions(family[i].ID)...)
		}
	}
	return family
}

// Leaves returns the tables that store a table's rows: itself, unless it is partitioned.
func (c *Catalog) Leaves(table *Relation) []*Relation {
	return slices.DeleteFunc(c.Family(table), func(r *Relation) bool { return r.Partitioning != nil })
}

// Parent returns the table that another is a partition of, or nil.
func (c *Catalog) Parent(table *Relation) *Relation {
	if table.Bound == nil {
		return nil
	}
	return c.RelationByID(table.Bound.Parent)
}

// Counterpart returns the ID that a column of r has in another table, such as a partition, where only its name is the
// same.
func (r *Relation) Counterpart(id ColumnID, other *Relation) ColumnID {
	if id < 0 || other == r {
		return id
	}
	return other.Column(r.ColumnByID(id).Name).ID
}

// PartitionKeyTypes returns the type of each key of a partitioned table.
func (r *Relation) PartitionKeyTypes() []*types.Type {
	keyTypes := make([]*types.Type, len(r.Partitioning.Keys))
	for i, key := range r.Partitioning.Keys {
		if key.Expression == nil {
			keyTypes[i] = r.ColumnByID(key.Column).Type
		} else {
			keyTypes[i] = types.ByOID(key.Type)
		}
	}
	return keyTypes
}

// IsRangedBy reports whether a table is partitioned by ranges of just one column, in the order that storage has.
func (r *Relation) IsRangedBy(id ColumnID) bool {
	p := r.Partitioning
	return p != nil && p.Strategy == ByRange && len(p.Keys) == 1 &&
		p.Keys[0].Expression == nil && p.Keys[0].Column == id && !p.Keys[0].Locale.IsLinguistic()
}

// IsInPartitionKey reports whether a table is partitioned by a column, or by an expression that reads it.
func (r *Relation) IsInPartitionKey(id ColumnID) bool {
	return r.Partitioning != nil && slices.ContainsFunc(r.Partitioning.Keys, func(key PartitionKey) bool {
		return key.Column == id ||
			(key.Expression != nil && slices.ContainsFunc(key.Expression.Relations[OwnerOffset].Columns,
				func(pinned PinnedColumn) bool { return pinned.ID == id && pinned.Used }))
	})
}

func (r *Relation) appendPartitionDependencies(ids []types.OID) []types.OID {
	if r.Bound != nil {
		ids = append(ids, r.Bound.Parent)
	}
	if r.Partitioning != nil {
		for _, key := range r.Partitioning.Keys {
			ids = key.Expression.AppendDependencies(append(ids, key.Collation.UserID()))
		}
	}
	return ids
}

// Counterparts is Counterpart for each of some columns.
func (r *Relation) Counterparts(ids []ColumnID, other *Relation) []ColumnID {
	found := slices.Clone(ids)
	for i, id := range ids {
		found[i] = r.Counterpart(id, other)
	}
	return found
}
