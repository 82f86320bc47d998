package catalog

import (
	"slices"

	"qserver/internal/types"
)

// Rollup makes a materialized view give its query's answer at all times. docs/rollups.md has the design.
//
// Each of its buckets is in one of three states. A frozen one is read from the table of FrozenBuckets. A changed one
// is computed from the source as it is read. Any other is read from Rows. Log tells which have changed.
type Rollup struct {
	// Source is the table or roll-up that the query reads.
	Source types.OID `json:"source"`
	// Table is the one beneath all the roll-ups, and Time its column from which the bucket comes in the end.
	Table types.OID `json:"table"`
	Time  ColumnID  `json:"time"`
	// Grain is the logarithm to base 2 of a span of Time that is too short to hold a whole bucket.
	Grain uint8 `json:"grain"`
	// Log is an Internal relation with the LogColumns.
	Log types.OID `json:"log"`
	// Rows stores the buckets: the view itself or, if that does not show the bucket, an Internal relation with the
	// view's columns and then that. Bucket is its column.
	Rows   types.OID `json:"rows"`
	Bucket ColumnID  `json:"bucket"`
	// TimeZone is the one in which the query's date_trunc works, if it would otherwise use the session's.
	TimeZone string `json:"timeZone,omitempty"`
}

// LogColumns returns the columns of a roll-up's log. Package storage gives them their meaning.
func LogColumns() []*Column {
	return []*Column{
		{ID: 1, Name: "kind", Type: types.Int2}, {ID: 2, Name: "low", Type: types.Int8},
		{ID: 3, Name: "high", Type: types.Int8},
	}
}

// RollupsOn returns the roll-ups over a table, directly or through others, each after its source.
func (c *Catalog) RollupsOn(table types.OID) []*Relation {
	return linked[*Relation](c, toRollup, table, "")
}

// RollupsOver returns the roll-ups whose source is a table or a roll-up.
func (c *Catalog) RollupsOver(source *Relation) []*Relation {
	table := source.ID
	if source.Rollup != nil {
		table = source.Rollup.Table
	}
	return slices.DeleteFunc(c.RollupsOn(table), func(r *Relation) bool { return r.Rollup.Source != source.ID })
}

// BucketOf returns the column that stores a roll-up's bucket.
func (c *Catalog) BucketOf(view *Relation) *Column {
	return c.RelationByID(view.Rollup.Rows).ColumnByID(view.Rollup.Bucket)
}

// FrozenBuckets returns the table of a roll-up's frozen buckets, or nil if it has none yet.
//
// pg_dump copies no rows of a materialized view, and these cannot be computed again, so they are in a plain table.
// It has the view's columns, and then two of the bucket's type: see FrozenColumns.
func (c *Catalog) FrozenBuckets(view types.OID) *Relation {
	for _, table := range linked[*Relation](c, toFrozen, view, "") {
		return table
	}
	return nil
}

// HoldsFrozenBuckets reports whether a relation is some roll-up's FrozenBuckets.
func (r *Relation) HoldsFrozenBuckets() bool { return r.PartOf != 0 && r.Kind == Table }

// FrozenColumns returns the last two columns of a table of frozen buckets. A row in which through is NULL is one of the
// roll-up's, in that bucket. Any other only says that the buckets from the one to the other are frozen, rows or none.
func (r *Relation) FrozenColumns() (bucket, through *Column) {
	return r.Columns[len(r.Columns)-2], r.Columns[len(r.Columns)-1]
}

func (l *linkList) addRollup(r *Relation) {
	if r.Rollup != nil {
		l.add(toRollup, r.Rollup.Table, "")
	}
	if r.HoldsFrozenBuckets() {
		l.add(toFrozen, r.PartOf, "")
	}
}

// FrozenBucketsOption is the parameter of CREATE TABLE that names the roll-up whose FrozenBuckets the table is.
const FrozenBucketsOption = "frozen_buckets_of"
