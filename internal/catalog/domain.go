package catalog

import "qserver/internal/types"

// Domain is a type whose values are those of another that meet some constraints.
type Domain struct {
	ID        types.OID `json:"id"`
	Schema    types.OID `json:"schema"`
	Name      string    `json:"name"`
	ArrayType types.OID `json:"arrayType"`
	// Value has the type that is constrained, NOT NULL and the default. Checks read it as a column; see AsTable.
	Value  *Column  `json:"value"`
	Checks []*Check `json:"checks,omitempty"`
}

// NewDomainValue returns the column that VALUE stands for in the checks of a domain over a type.
func NewDomainValue(over *types.Type) *Column { return &Column{ID: 1, Name: "value", Type: over} }

// Identity implements Object.
func (d *Domain) Identity() Identity {
	return Identity{ID: d.ID, Name: Name{Space: TypeNames, Parent: d.Schema, Text: d.Name}}
}

// Dependencies implements Object.
func (d *Domain) Dependencies() []types.OID { return d.AsTable().Dependencies() }

// AsTable returns a stand-in with one column, over which the domain's expressions are bound as a table's are.
func (d *Domain) AsTable() *Relation {
	return &Relation{
		ID: d.ID, Schema: d.Schema, Name: d.Name, Kind: DomainRelation, Columns: []*Column{d.Value}, Checks: d.Checks,
	}
}

// Clone returns a copy whose fields, value and checks may be changed.
func (d *Domain) Clone() *Domain {
	clone := *d
	clone.Value, clone.Checks = new(*d.Value), cloneEach(d.Checks)
	return &clone
}

// DefaultOf returns a column's default or else that of its domain, or nil, given the way to find an object by its ID.
func DefaultOf(column *Column, find func(types.OID) Object) *StoredSQL {
	if column.Default != nil || column.Type.Domain == nil {
		return column.Default
	}
	return find(column.Type.Domain.OID).(*Domain).Value.Default
}
