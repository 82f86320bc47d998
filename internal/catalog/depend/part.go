package depend

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/types"
)

// Part is something that can be dropped by itself: an object, or a column, default, check, foreign key, trigger
// or policy of a table or a domain. A primary or unique key is represented by its index.
type Part struct {
	Object     types.OID
	Column     catalog.ColumnID
	Constraint types.OID
	// IsDefault makes the part the column's default, and not the column.
	IsDefault bool
}

// Whole returns the part that is all of an object.
func Whole(object catalog.Object) Part { return Part{Object: object.Identity().ID} }

// IsWhole reports whether the part is all of an object.
func (p Part) IsWhole() bool { return p == Part{Object: p.Object} }

// Owner returns what an object exists only to implement, and must be dropped in its place: an identity sequence's
// column, a partition's index's parent, an index's constraint, a member's extension, or the range type of a
// multirange or a constructor. Any other part is its own.
func (p Part) Owner(objects *catalog.Catalog) Part {
	if extension := objects.ExtensionOf(p.Object); extension != nil {
		return Whole(extension)
	}
	if owner := catalog.RangeOwning(objects.Object(p.Object)); owner != 0 {
		return Part{Object: owner}
	}
	if sequence, ok := objects.Object(p.Object).(*catalog.Sequence); ok && sequence.IsIdentity {
		return Part{Object: sequence.Table, Column: sequence.Column}
	}
	if index, ok := objects.Object(p.Object).(*catalog.Index); ok && index.Parent != 0 {
		return Part{Object: index.Parent}
	}
	return p.AsConstraint(objects)
}

// AsConstraint returns the constraint whose index the part is, or else the part.
func (p Part) AsConstraint(objects *catalog.Catalog) Part {
	if index, ok := objects.Object(p.Object).(*catalog.Index); ok {
		if key := objects.RelationByID(index.Table).EnforcingKey(index.ID); key != nil && !key.IndexOnly {
			return Part{Object: index.Table, Constraint: key.ID}
		}
	}
	return p
}

// RemoveFrom takes a column, default or constraint out of a clone of its table.
func (p Part) RemoveFrom(table *catalog.Relation) {
	switch {
	case p.IsDefault:
		table.ColumnByID(p.Column).Default = nil
	case p.Column != 0:
		table.DropColumn(p.Column)
	default:
		table.Checks = slices.DeleteFunc(table.Checks, func(c *catalog.Check) bool { return c.ID == p.Constraint })
		table.ForeignKeys = slices.DeleteFunc(table.ForeignKeys,
			func(key *catalog.ForeignKey) bool { return key.ID == p.Constraint })
		isDropped := func(key *catalog.Key) bool { return key.ID == p.Constraint }
		table.Keys = slices.DeleteFunc(table.Keys, isDropped)
		table.ExpressionKeys = slices.DeleteFunc(table.ExpressionKeys, isDropped)
		table.Exclusions = slices.DeleteFunc(table.Exclusions, isDropped)
		table.Triggers = slices.DeleteFunc(table.Triggers, func(t *catalog.Trigger) bool {
			return t.ID == p.Constraint
		})
		table.Security = table.Security.Without(p.Constraint)
		table.Upsert = table.Upsert && table.PrimaryKey() != nil
	}
}
