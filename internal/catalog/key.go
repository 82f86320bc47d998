package catalog

import (
	"math"
	"slices"

	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// Key is a list of columns whose values no two rows share. An Index has the same ID and name.
//
// Storage indexes only columns, so a unique index on expressions or with a WHERE brings hidden ones, which each write
// computes. There is one for each expression, and a last one that is true where the WHERE holds. For any other
// row they are all NULL, and so conflict with nothing.
type Key struct {
	ID      types.OID  `json:"id"`
	Name    string     `json:"name"`
	Columns []ColumnID `json:"columns"`
	Primary bool       `json:"primary,omitempty"`
	// NullsNotDistinct makes a NULL equal to another.
	NullsNotDistinct bool `json:"nullsNotDistinct,omitempty"`
	// IndexOnly marks the key of a CREATE UNIQUE INDEX, which is not a constraint.
	IndexOnly bool `json:"indexOnly,omitempty"`
	// Hidden are those of Columns that the table does not list. Each has its expression in Generated, but for that of
	// the Predicate.
	Hidden    []*Column  `json:"hidden,omitempty"`
	Predicate *StoredSQL `json:"predicate,omitempty"`
}

// Terms returns the columns whose values the index shows: all but that of the Predicate.
func (k *Key) Terms() []ColumnID {
	if k.Predicate != nil {
		return k.Columns[:len(k.Columns)-1]
	}
	return k.Columns
}

// firstHiddenColumn is the ID of a table's first hidden column. The others count down from it.
const firstHiddenColumn ColumnID = -100

// NewHiddenID takes the ID for a key's hidden column from a clone. Like any column's, it is never used again.
func (r *Relation) NewHiddenID() (ColumnID, error) {
	if r.LastHidden == math.MinInt16 {
		return 0, pgerr.New(pgerr.ProgramLimitExceeded,
			`table "%s" has had too many indexes with expressions or predicates`, r.Name)
	}
	r.LastHidden = min(r.LastHidden-1, firstHiddenColumn)
	return r.LastHidden, nil
}

// AllKeys returns the table's keys, and then its ExpressionKeys.
func (r *Relation) AllKeys() []*Key { return append(slices.Clip(r.Keys), r.ExpressionKeys...) }

// StoredColumns returns the table's columns, and then the hidden ones of its keys.
func (r *Relation) StoredColumns() []*Column {
	stored := slices.Clip(r.Columns)
	for _, key := range r.AllKeys() {
		stored = append(stored, key.Hidden...)
	}
	return stored
}

// PrimaryKey returns the primary key, or nil.
func (r *Relation) PrimaryKey() *Key {
	if i := slices.IndexFunc(r.Keys, func(key *Key) bool { return key.Primary }); i >= 0 {
		return r.Keys[i]
	}
	return nil
}

// KeyByID returns the key with an ID, or nil.
func (r *Relation) KeyByID(id types.OID) *Key {
	if i := slices.IndexFunc(r.Keys, func(key *Key) bool { return key.ID == id }); i >= 0 {
		return r.Keys[i]
	}
	return nil
}

// IsInKey reports whether a column is part of any key.
func (r *Relation) IsInKey(id ColumnID) bool {
	return slices.ContainsFunc(r.Keys, func(key *Key) bool { return slices.Contains(key.Columns, id) })
}
