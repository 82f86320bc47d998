package catalog

import (
	"iter"
	"slices"

	"qserver/internal/types"
)

// Check is a condition that no row of a table makes false.
type Check struct {
	ID        types.OID  `json:"id"`
	Name      string     `json:"name"`
	Condition *StoredSQL `json:"condition"`
	// NotValid says that the rows from before the constraint have not been checked.
	NotValid bool `json:"notValid,omitempty"`
}

// ForeignKey requires a row's values in Columns to be those of a row of Table in Referenced.
// It is kept with the referring table alone; see Catalog.Referrers.
type ForeignKey struct {
	ID      types.OID  `json:"id"`
	Name    string     `json:"name"`
	Columns []ColumnID `json:"columns"`
	Table   types.OID  `json:"table"`
	// Referenced pairs with Columns, and has the columns of Table's Key in any order.
	Referenced []ColumnID `json:"referenced"`
	Key        types.OID  `json:"key"`
	OnUpdate   Action     `json:"onUpdate"`
	OnDelete   Action     `json:"onDelete"`
	// DeleteSets, if not empty, limits ON DELETE SET NULL or SET DEFAULT to some of Columns.
	DeleteSets []ColumnID `json:"deleteSets,omitempty"`
	// Parent is the key of the table above a partition that this one was made for, or 0.
	Parent types.OID `json:"parent,omitempty"`
	// Deferrable lets the key be checked at commit, as it is from the start if InitiallyDeferred.
	Deferrable        bool `json:"deferrable,omitempty"`
	InitiallyDeferred bool `json:"initiallyDeferred,omitempty"`
	// MatchFull forbids a mix of NULLs and values.
	MatchFull bool `json:"matchFull,omitempty"`
	// NotValid says that the rows from before the constraint have not been checked.
	NotValid bool `json:"notValid,omitempty"`
}

// Action is what becomes of the rows that refer to one that is deleted or whose
// key changes, with the letters of pg_constraint and of the parse tree.
type Action byte

// The referential actions.
const (
	NoAction   Action = 'a'
	Restrict   Action = 'r'
	Cascade    Action = 'c'
	SetNull    Action = 'n'
	SetDefault Action = 'd'
)

// IdentityKind says whether a statement may give an identity column's value, with the letters of pg_attribute.
type IdentityKind byte

// The kinds of identity column.
const (
	IdentityAlways    IdentityKind = 'a'
	IdentityByDefault IdentityKind = 'd'
)

// Referrers yields each foreign key that refers to a table, or to one that it is a partition of, with the table that
// has it.
func (c *Catalog) Referrers(table types.OID) iter.Seq2[*Relation, *ForeignKey] {
	return func(yield func(*Relation, *ForeignKey) bool) {
		referred := []types.OID{table}
		for above := c.RelationByID(table); above != nil && above.Bound != nil; above = c.Parent(above) {
			referred = append(referred, above.Bound.Parent)
		}
		for _, id := range referred {
			for _, relation := range c.DirectReferrers(id) {
				for _, key := range relation.ForeignKeys {
					if key.Table == id && !yield(relation, key) {
						return
					}
				}
			}
		}
	}
}

// Check returns the table's check with a name, or nil.
func (r *Relation) Check(name string) *Check {
	if i := slices.IndexFunc(r.Checks, func(check *Check) bool { return check.Name == name }); i >= 0 {
		return r.Checks[i]
	}
	return nil
}

// HasConstraint reports whether the table has a constraint of any kind with a name.
func (r *Relation) HasConstraint(name string) bool {
	return r.Check(name) != nil || r.ConstraintTrigger(name) != nil ||
		slices.ContainsFunc(r.ForeignKeys, func(key *ForeignKey) bool { return key.Name == name }) ||
		slices.ContainsFunc(r.EnforcingKeys(), func(key *Key) bool { return key.Name == name && !key.IndexOnly })
}
