package fileformat

import (
	"slices"
	"strings"

	"qserver/internal/types"
)

// FindColumn returns the position of the column that a user's name stands for, or -1. Since SQL
// folds names to lower case, one that no column has exactly matches the only one that differs in case.
func FindColumn(columns []types.Field, name string) int {
	if exact := types.FieldIndex(columns, name); exact >= 0 {
		return exact
	}
	alike := func(column types.Field) bool { return strings.EqualFold(column.Name, name) }
	first := slices.IndexFunc(columns, alike)
	if slices.ContainsFunc(columns[first+1:], alike) {
		return -1
	}
	return first
}

// HoldsFor reports whether a value of a type meets the condition.
func (c Condition) HoldsFor(t *types.Type, value types.Value) bool {
	if value.Null {
		return c.Kind == IsNull
	}
	return c.MayHoldWithin(t, value, value)
}

// MayHoldWithin reports whether some value from low to high, which are not NULL, may meet the condition.
func (c Condition) MayHoldWithin(t *types.Type, low, high types.Value) bool {
	if c.Kind != Compare {
		return c.Kind == IsNotNull
	}
	return slices.ContainsFunc(c.Values, func(value types.Value) bool {
		least, most := t.Compare(low, value), t.Compare(high, value)
		return c.Op.Holds(least) || c.Op.Holds(most) || (least < 0 && most > 0 && c.Op.Holds(0))
	})
}
