package catalog

import (
	"qserver/internal/catalog/privilege"
	"qserver/internal/types"
)

// Builtin stands for something that takes grants and is in no catalog: a language, or a function of the registry.
// It is stored only as part of its Access.
type Builtin struct {
	ID          types.OID       `json:"id"`
	Name        string          `json:"name"`
	Class       privilege.Class `json:"class"`
	IsProcedure bool            `json:"procedure,omitempty"`
	// Extension is the one that brought it, or 0.
	Extension types.OID `json:"extension,omitempty"`
}

// Identity implements Object.
func (b *Builtin) Identity() Identity { return Identity{ID: b.ID, Name: Name{Text: b.Name}} }

// Dependencies implements Object.
func (b *Builtin) Dependencies() []types.OID { return droppable([]types.OID{b.Extension}) }

// Secured returns the object that a record of grants is about.
func (c *Catalog) Secured(access *Access) Object {
	if access.Builtin != nil {
		return access.Builtin
	}
	return c.Object(access.Object)
}
