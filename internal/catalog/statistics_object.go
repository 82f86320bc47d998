package catalog

import (
	"slices"

	"qserver/internal/types"
)

// StatisticsNames is the name space of statistics objects.
const StatisticsNames NameSpace = 's'

// StatisticsKinds are those that CREATE STATISTICS may list, and StatisticsLetters has pg_statistic_ext's for each.
var StatisticsKinds = []string{"ndistinct", "dependencies", "mcv"}

// StatisticsLetters is described with StatisticsKinds.
const StatisticsLetters = "dfm"

// StatisticsObject is what CREATE STATISTICS declares. It is kept to be shown and dumped: the planner does not read it.
type StatisticsObject struct {
	ID     types.OID `json:"id"`
	Schema types.OID `json:"schema"`
	Name   string    `json:"name"`
	Table  types.OID `json:"table"`
	// Columns ascend.
	Columns     []ColumnID   `json:"columns,omitempty"`
	Expressions []*StoredSQL `json:"expressions,omitempty"`
	// Kinds are in the order of StatisticsKinds. A lone expression has none.
	Kinds []string `json:"kinds,omitempty"`
	// Target is nil unless SET STATISTICS has given one.
	Target *int32 `json:"target,omitempty"`
}

// Identity implements Object.
func (s *StatisticsObject) Identity() Identity {
	return Identity{ID: s.ID, Name: Name{Space: StatisticsNames, Parent: s.Schema, Text: s.Name}}
}

// Dependencies implements Object.
func (s *StatisticsObject) Dependencies() []types.OID {
	ids := []types.OID{s.Schema, s.Table}
	for _, expression := range s.Expressions {
		ids = expression.AppendDependencies(ids)
	}
	return ids
}

// UsedColumns returns every column that the object reads. It may repeat some.
func (s *StatisticsObject) UsedColumns() []ColumnID {
	columns := slices.Clone(s.Columns)
	for _, expression := range s.Expressions {
		columns = append(columns, expression.OwnerColumns()...)
	}
	return columns
}
