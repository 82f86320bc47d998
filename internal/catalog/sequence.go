package catalog

import "qserver/internal/types"

// Sequence describes a series of numbers. Storage keeps its counter, outside transactions.
type Sequence struct {
	ID     types.OID `json:"id"`
	Schema types.OID `json:"schema"`
	Name   string    `json:"name"`
	// Type is the OID of int2, int4 or int8.
	Type      types.OID `json:"type"`
	Start     int64     `json:"start"`
	Increment int64     `json:"increment"`
	Min       int64     `json:"min"`
	Max       int64     `json:"max"`
	Cycle     bool      `json:"cycle,omitempty"`
	// Counter identifies the counter, whose first value is First. RESTART gives
	// the sequence a new one, and so is undone if its transaction is.
	Counter types.OID `json:"counter"`
	First   int64     `json:"first"`
	// Cache only tunes PostgreSQL. It is kept to be shown.
	Cache int64 `json:"cache,omitempty"`
	// Table and Column, if set, own the sequence, which is dropped with them.
	Table  types.OID `json:"table,omitempty"`
	Column ColumnID  `json:"column,omitempty"`
	// IsIdentity says that the owner is an identity column that draws from the sequence.
	IsIdentity bool `json:"identity,omitempty"`
}

var sequenceColumns = []*Column{
	{ID: 1, Name: "last_value", Type: types.Int8, NotNull: true},
	{ID: 2, Name: "log_cnt", Type: types.Int8, NotNull: true},
	{ID: 3, Name: "is_called", Type: types.Bool, NotNull: true},
}

// Identity implements Object.
func (s *Sequence) Identity() Identity {
	return Identity{ID: s.ID, Name: Name{Space: RelationNames, Parent: s.Schema, Text: s.Name}}
}

// Dependencies implements Object.
func (s *Sequence) Dependencies() []types.OID {
	if s.Table != 0 {
		return []types.OID{s.Schema, s.Table}
	}
	return []types.OID{s.Schema}
}

// Sequences returns the sequences that the columns of a table own.
func (c *Catalog) Sequences(table types.OID) []*Sequence {
	return linked[*Sequence](c, toSequence, table, "")
}
