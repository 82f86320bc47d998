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
}

// Identity implements Object.
func (s *Sequence) Identity() Identity {
	return Identity{ID: s.ID, Name: Name{Space: RelationNames, Parent: s.Schema, Text: s.Name}}
}

// Dependencies implements Object.
func (s *Sequence) Dependencies() []types.OID { return []types.OID{s.Schema} }
