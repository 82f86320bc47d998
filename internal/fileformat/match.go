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
