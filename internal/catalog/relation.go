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
	ID     types.OID    `json:"id"`
	Schema types.OID    `json:"schema"`
	Name   string       `json:"name"`
	Kind   RelationKind `json:"kind"`
	// Columns are in the order that * lists them. Dropped ones are left out.
	Columns []*Column `json:"columns"`
	// LastDropped is the greatest ID among the dropped columns.
	LastDropped ColumnID `json:"lastDropped,omitempty"`
	// Keys are the primary and unique keys. Storage keeps an index for each.
	Keys []*Key `json:"keys,omitempty"`
	// Upsert makes INSERT and COPY replace the row that has the same primary key.
	Upsert      bool          `json:"upsert,omitempty"`
	Checks      []*Check      `json:"checks,omitempty"`
	ForeignKeys []*ForeignKey `json:"foreignKeys,omitempty"`
	// Partitioning is set for a PartitionedTable, and Bound for a partition. A table may be both.
	Partitioning *Partitioning `json:"partitioning,omitempty"`
	Bound *Bound `json:"bound,omitempty"`
	// Query defines a view or a materialized view.
	Query *StoredSQL `json:"query,omitempty"`
	// CheckOption is empty unless rows written through a view must stay in it.
	CheckOption CheckOption `json:"checkOption,omitempty"`
}

// CheckOption says which conditions a view WITH CHECK OPTION tests.
type CheckOption string

const (
	// LocalCheck tests the view's own condition.
	LocalCheck CheckOption = "local"
	// CascadedCheck tests those of the views beneath it too.
	CascadedCheck CheckOption = "cascaded"
)

// Key is a list of columns whose values no two rows share.
type Key struct {
	ID      types.OID  `json:"id"`
	Name    string     `json:"name"`
	Columns []ColumnID `json:"columns"`
	Primary bool       `json:"primary,omitempty"`
	// NullsNotDistinct makes a NULL equal to another.
	NullsNotDistinct bool `json:"nullsNotDistinct,omitempty"`
}

// Identity implements Object.
func (r *Relation) Identity() Identity {
	return Identity{ID: r.ID, Name: Name{Space: RelationNames, Parent: r.Schema, Text: r.Name}}
}

// Dependencies implements Object.
func (r *Relation) Dependencies() []types.OID {
	ids := r.Query.AppendDependencies([]types.OID{r.Schema})
	for _, column := range r.Columns {
		ids = column.Generated.AppendDependencies(column.Default.AppendDependencies(ids))
	}
	for _, check := range r.Checks {
		ids = check.Condition.AppendDependencies(ids)
	}
	for _, key := range r.ForeignKeys {
		ids = append(ids, key.Table)
	}
	ids = r.appendPartitionDependencies(ids)
	return slices.DeleteFunc(ids, func(id types.OID) bool { return id == r.ID })
}

// Clone returns a copy whose fields, columns and constraints may be changed.
func (r *Relation) Clone() *Relation {
	clone := *r
	clone.Columns, clone.Keys = cloneEach(r.Columns), cloneEach(r.Keys)
	clone.Checks, clone.ForeignKeys = cloneEach(r.Checks), cloneEach(r.ForeignKeys)
	return &clone
}

func cloneEach[T any](items []*T) []*T {
	clones := slices.Clone(items)
	for i, item := range items {
		clones[i] = new(*item)
	}
	return clones
}

// NextColumnID returns the ID for a column that is added.
func (r *Relation) NextColumnID() ColumnID {
	last := r.LastDropped
	for _, column := range r.Columns {
		last = max(last, column.ID)
	}
	return last + 1
}

// DropColumn removes a column from a clone, and retires its ID.
func (r *Relation) DropColumn(id ColumnID) {
	r.Columns = slices.DeleteFunc(r.Columns, func(c *Column) bool { return c.ID == id })
	r.LastDropped = max(r.LastDropped, id)
}

// ColumnID identifies a column within its relation, and is never used again after a drop.
type ColumnID int16

// RowIDColumn is the hidden int8 column that identifies a stored row.
const RowIDColumn ColumnID = -1

// TableColumn is the hidden column tableoid: the ID of the table that stores a row.
const TableColumn ColumnID = -2

// Column is a column of a relation.
type Column struct {
	ID   ColumnID `json:"id"`
	Name string   `json:"name"`
	// Type is stored as a TypeReference; see MarshalJSON.
	Type    *types.Type `json:"-"`
	NotNull bool        `json:"notNull,omitempty"`
	Default *StoredSQL  `json:"default,omitempty"`
	// Identity is 0 but for an identity column, whose Default draws from its sequence.
	Identity IdentityKind `json:"identity,omitempty"`
	// Generated computes the column from others of its row, whenever one of those is written.
	Generated *StoredSQL `json:"generated,omitempty"`
	// Missing is the value of the rows that were stored before the column was
	// added, as types.AppendPacked writes it. None means NULL.
	Missing []byte `json:"missing,omitempty"`
}

// MissingValue returns the value of the rows that were stored before the column was added.
func (c *Column) MissingValue() types.Value {
	if len(c.Missing) == 0 {
		return types.Null()
	}
	value, _ := types.CutPacked(string(c.Missing))
	return value
}

// Column returns the column with a name, or nil.
func (r *Relation) Column(name string) *Column {
	return r.findColumn(func(c *Column) bool { return c.Name == name })
}

// ColumnByID returns the column with an ID, or nil.
func (r *Relation) ColumnByID(id ColumnID) *Column {
	return r.findColumn(func(c *Column) bool { return c.ID == id })
}

// PrimaryKey returns the primary key, or nil.
func (r *Relation) PrimaryKey() *Key {
	if i := slices.IndexFunc(r.Keys, func(key *Key) bool { return key.Primary }); i >= 0 {
		return r.Keys[i]
	}
	return nil
}

// IsInKey reports whether a column is part of any key.
func (r *Relation) IsInKey(id ColumnID) bool {
	return slices.ContainsFunc(r.Keys, func(key *Key) bool { return slices.Contains(key.Columns, id) })
}

func (r *Relation) findColumn(matches func(*Column) bool) *Column {
	if i := slices.IndexFunc(r.Columns, matches); i >= 0 {
		return r.Columns[i]
	}
	return nil
}
