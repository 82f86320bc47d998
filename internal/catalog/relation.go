package catalog

import (
	"cmp"
	"slices"
	"strings"

	"qserver/internal/pgerr"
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
	// CompositeType has columns and nothing else.
	CompositeType RelationKind = 'c'
	// SequenceRelation and IndexRelation are in no catalog; see AsRelation.
	SequenceRelation RelationKind = 'S'
	IndexRelation    RelationKind = 'i'
	// DomainRelation is in no catalog either; see Domain.AsTable.
	DomainRelation RelationKind = 'd'
	// Internal stores rows for the relation that it is PartOf. It is in no schema, and no statement can name it.
	Internal RelationKind = 'x'
)

var relationNouns = map[RelationKind]string{
	Table: "table", PartitionedTable: "table", View: "view", MaterializedView: "materialized view",
	CompositeType: "composite type", SequenceRelation: "sequence", IndexRelation: "index", DomainRelation: "domain",
	Internal: "internal table",
}

// String returns the noun that messages use.
func (k RelationKind) String() string { return relationNouns[k] }

// WithArticle puts "a" or "an" before the noun of a kind of relation.
func WithArticle(noun string) string {
	if strings.ContainsAny(noun[:min(len(noun), 1)], "aeio") {
		return "an " + noun
	}
	return "a " + noun
}

// NotA returns the error for a relation that is not of the kind that a statement needs.
func NotA(relation *Relation, kind RelationKind) *pgerr.Error {
	return pgerr.New(pgerr.WrongObjectType, `"%s" is not %s`, relation.Name, WithArticle(kind.String()))
}

// Refusal returns the detail of an error about something that relations of the kind cannot do.
func (k RelationKind) Refusal() string {
	plural := k.String() + "s"
	switch k {
	case IndexRelation:
		plural = "indexes"
	case PartitionedTable:
		plural = "partitioned tables"
	}
	return "This operation is not supported for " + plural + "."
}

// AsRelation returns an object that has a relation's name as one, and nil for any other.
// For a sequence or an index, that is a stand-in with its ID, schema and name.
func AsRelation(object Object) *Relation {
	switch o := object.(type) {
	case *Relation:
		return o
	case *Sequence:
		return &Relation{ID: o.ID, Schema: o.Schema, Name: o.Name, Kind: SequenceRelation, Columns: sequenceColumns}
	case *Index:
		return &Relation{ID: o.ID, Schema: o.Schema, Name: o.Name, Kind: IndexRelation}
	}
	return nil
}

// CannotOpen returns the error for using the relation as one of another kind.
func (r *Relation) CannotOpen() *pgerr.Error {
	return pgerr.New(pgerr.WrongObjectType, `cannot open relation "%s"`, r.Name).WithDetail("%s", r.Kind.Refusal())
}

// CommitAction is what becomes of a temporary table when a transaction commits.
type CommitAction uint8

// The actions of ON COMMIT.
const (
	PreserveRows CommitAction = iota
	DeleteRows
	DropTable
)

// Relation is a table or a view. It never changes once it is in a catalog:
// ALTER puts a changed copy in its place, under the same ID.
type Relation struct {
	ID     types.OID    `json:"id"`
	Schema types.OID    `json:"schema"`
	Name   string       `json:"name"`
	Kind   RelationKind `json:"kind"`
	// ArrayType is the OID of the array of the relation's row type, whose own OID is ID.
	ArrayType types.OID `json:"arrayType,omitempty"`
	// Columns are in the order that * lists them. Dropped ones are left out.
	Columns []*Column `json:"columns"`
	// LastDropped is the greatest ID among the dropped columns.
	LastDropped ColumnID `json:"lastDropped,omitempty"`
	// LastHidden is the least ID that a hidden column has had; see Key.
	LastHidden ColumnID `json:"lastHidden,omitempty"`
	// Keys are the primary and unique keys. Storage keeps an index for each.
	Keys []*Key `json:"keys,omitempty"`
	// ExpressionKeys hold the hidden columns of the indexes on expressions that are not unique. They constrain nothing.
	ExpressionKeys []*Key `json:"expressionKeys,omitempty"`
	// Exclusions are the exclusion constraints.
	Exclusions []*Key `json:"exclusions,omitempty"`
	// Triggers are in the order of their names. DisabledBelow is 0 unless DISABLE TRIGGER ALL has set it; see Enforces.
	Triggers      []*Trigger `json:"triggers,omitempty"`
	DisabledBelow types.OID  `json:"disabledBelow,omitempty"`
	// Security is a table's row security.
	Security RowSecurity `json:"security,omitzero"`
	// Upsert makes INSERT and COPY replace the row that has the same primary key.
	Upsert      bool          `json:"upsert,omitempty"`
	Checks      []*Check      `json:"checks,omitempty"`
	ForeignKeys []*ForeignKey `json:"foreignKeys,omitempty"`
	// Partitioning is set for a PartitionedTable, and Bound for a partition. A table may be both.
	Partitioning *Partitioning `json:"partitioning,omitempty"`
	Bound        *Bound        `json:"bound,omitempty"`
	// ReplicaIdentity is a letter of relreplident, or empty for the default. ReplicaIndex may since have been dropped.
	ReplicaIdentity string    `json:"replicaIdentity,omitempty"`
	ReplicaIndex    types.OID `json:"replicaIndex,omitempty"`
	// Retention is an interval, as text. A job drops the partitions, or a roll-up's buckets, that are older.
	Retention string `json:"retention,omitempty"`
	// Query defines a view or a materialized view.
	Query *StoredSQL `json:"query,omitempty"`
	// Unpopulated marks a materialized view that was last filled WITH NO DATA.
	Unpopulated bool `json:"unpopulated,omitempty"`
	// Rollup is set for a materialized view WITH (continuous).
	Rollup *Rollup `json:"rollup,omitempty"`
	// PartOf is the roll-up that an Internal relation, or a table of frozen buckets, serves and is dropped with.
	PartOf types.OID `json:"partOf,omitempty"`
	// OnCommit is for temporary tables, which are never stored.
	OnCommit CommitAction `json:"-"`
	// CheckOption is empty unless rows written through a view must stay in it.
	CheckOption CheckOption `json:"checkOption,omitempty"`
	// SecurityBarrier lets only leakproof conditions into a view. A SecurityInvoker view reads with its user's rights.
	SecurityBarrier bool `json:"securityBarrier,omitempty"`
	SecurityInvoker bool `json:"securityInvoker,omitempty"`
	// ViewOptions are the three above as they were written, each as name=value. Read them with WrittenViewOptions.
	ViewOptions []string `json:"viewOptions,omitempty"`
}

// WrittenViewOptions returns a view's options as pg_class lists them. Format 1 stored CheckOption alone.
func (r *Relation) WrittenViewOptions() []string {
	if len(r.ViewOptions) == 0 && r.CheckOption != "" {
		return []string{"check_option=" + string(r.CheckOption)}
	}
	return slices.Clone(r.ViewOptions)
}

// CheckOption says which conditions a view WITH CHECK OPTION tests.
type CheckOption string

const (
	// LocalCheck tests the view's own condition.
	LocalCheck CheckOption = "local"
	// CascadedCheck tests those of the views beneath it too.
	CascadedCheck CheckOption = "cascaded"
)

// Identity implements Object.
func (r *Relation) Identity() Identity {
	if r.Kind == Internal {
		return Identity{ID: r.ID, Name: Name{Space: RelationNames, Parent: r.PartOf, Text: r.Name}}
	}
	return Identity{ID: r.ID, Name: Name{Space: RelationNames, Parent: r.Schema, Text: r.Name}}
}

// Dependencies implements Object.
func (r *Relation) Dependencies() []types.OID {
	ids := r.Query.AppendDependencies([]types.OID{r.Schema, r.PartOf})
	for _, column := range r.Columns {
		ids = column.Generated.AppendDependencies(column.Default.AppendDependencies(ids))
		if id := column.Collation.UserID(); id != 0 {
			ids = append(ids, id)
		}
		if id := Definer(column.Type); id != 0 {
			ids = append(ids, id)
		}
	}
	for _, check := range r.Checks {
		ids = check.Condition.AppendDependencies(ids)
	}
	for _, key := range r.ForeignKeys {
		ids = append(ids, key.Table)
	}
	for _, trigger := range r.Triggers {
		ids = trigger.appendDependencies(ids)
	}
	ids = r.Security.appendDependencies(r.appendPartitionDependencies(ids))
	return slices.DeleteFunc(ids, func(id types.OID) bool { return id == r.ID || id == 0 })
}

// Clone returns a copy whose fields, columns and constraints may be changed.
func (r *Relation) Clone() *Relation {
	clone := *r
	clone.Columns, clone.Keys = cloneEach(r.Columns), cloneEach(r.Keys)
	clone.ExpressionKeys, clone.Exclusions = cloneEach(r.ExpressionKeys), cloneEach(r.Exclusions)
	clone.Triggers = cloneEach(r.Triggers)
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

// TableOID describes TableColumn.
var TableOID = &Column{ID: TableColumn, Name: "tableoid", Type: types.Oid}

// Column is a column of a relation.
type Column struct {
	ID   ColumnID `json:"id"`
	Name string   `json:"name"`
	// Type is stored as a TypeReference; see MarshalJSON.
	Type *types.Type `json:"-"`
	// Collation is set where it is not that of the type.
	Collation types.Collation `json:"collation,omitempty"`
	NotNull   bool            `json:"notNull,omitempty"`
	Default   *StoredSQL      `json:"default,omitempty"`
	// Identity is 0 but for an identity column, whose Default draws from its sequence.
	Identity IdentityKind `json:"identity,omitempty"`
	// Generated computes the column from others of its row, whenever one of those is written.
	Generated *StoredSQL `json:"generated,omitempty"`
	// Missing is the value of the rows that were stored before the column was
	// added, as types.AppendPacked writes it. None means NULL.
	Missing []byte `json:"missing,omitempty"`
}

// EffectiveCollation returns the column's own collation, or else that of its type.
func (c *Column) EffectiveCollation() types.Collation { return cmp.Or(c.Collation, c.Type.Collation()) }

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
	return findColumn(r.Columns, func(c *Column) bool { return c.Name == name })
}

// ExistingColumn returns the column with a name, or the error for its absence.
func (r *Relation) ExistingColumn(name string) (*Column, error) {
	if column := r.Column(name); column != nil {
		return column, nil
	}
	return nil, pgerr.New(pgerr.UndefinedColumn, `column "%s" of relation "%s" does not exist`, name, r.Name)
}

// ColumnByID returns the column with an ID, which may be a hidden one, ctid or xmin, or nil.
func (r *Relation) ColumnByID(id ColumnID) *Column {
	columns := r.Columns
	switch {
	case id == CtidColumn:
		return Ctid
	case id == XminColumn:
		return Xmin
	case id <= firstHiddenColumn:
		columns = r.StoredColumns()
	}
	return findColumn(columns, func(c *Column) bool { return c.ID == id })
}

// Fields returns the columns as the fields of a record.
func (r *Relation) Fields() []types.Field {
	fields := make([]types.Field, len(r.Columns))
	for i, column := range r.Columns {
		fields[i] = types.Field{Name: column.Name, Type: column.Type}
	}
	return fields
}

func findColumn(columns []*Column, matches func(*Column) bool) *Column {
	if i := slices.IndexFunc(columns, matches); i >= 0 {
		return columns[i]
	}
	return nil
}
