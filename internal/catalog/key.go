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
	// A deferrable key may have a value twice, even in a snapshot, so no reader may take it for unique.
	Deferral
	// Operators makes it an exclusion constraint, and has one for each of Terms. No two rows may make them all true.
	Operators []string `json:"operators,omitempty"`
}

// IsExclusion reports whether the key is one of its table's Exclusions.
func (k *Key) IsExclusion() bool { return len(k.Operators) > 0 }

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

// AllKeys returns the table's keys, its Exclusions, and then its ExpressionKeys.
func (r *Relation) AllKeys() []*Key {
	return append(slices.Clip(r.EnforcingKeys()), r.ExpressionKeys...)
}

// EnforcingKeys returns the table's keys, and then its Exclusions.
func (r *Relation) EnforcingKeys() []*Key { return append(slices.Clip(r.Keys), r.Exclusions...) }

// EnforcingKey returns the one of EnforcingKeys with an ID, or nil.
func (r *Relation) EnforcingKey(id types.OID) *Key {
	keys := r.EnforcingKeys()
	if i := slices.IndexFunc(keys, func(key *Key) bool { return key.ID == id }); i >= 0 {
		return keys[i]
	}
	return nil
}

// IsUniqueIndex reports whether no two rows that a reader sees have the same values in the index with an ID.
func (r *Relation) IsUniqueIndex(id types.OID) bool {
	key := r.KeyByID(id)
	return key != nil && !key.Deferrable
}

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

// IsInExclusion reports whether a column is part of any exclusion constraint.
func (r *Relation) IsInExclusion(id ColumnID) bool {
	return slices.ContainsFunc(r.Exclusions, func(key *Key) bool { return slices.Contains(key.Columns, id) })
}
