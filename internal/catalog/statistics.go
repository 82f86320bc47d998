package catalog

import "qserver/internal/types"

// Statistics tells the planner about stored data. The figures are estimates, and no answer may rest on them.
type Statistics interface {
	RowCount(table *Relation) int64
	ColumnStatistics(table *Relation, column ColumnID) ColumnStatistics
}

// ColumnStatistics describes the values of one stored column.
type ColumnStatistics struct {
	// Distinct is 0 where it is unknown.
	Distinct, Nulls int64
	// Min and Max are NULL where they are unknown.
	Min, Max types.Value
}
