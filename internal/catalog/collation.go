package catalog

import (
	"qserver/internal/types"
	"qserver/internal/types/locale"
)

// Collation is a user's collation. Its locale never changes.
type Collation struct {
	ID     types.OID     `json:"id"`
	Schema types.OID     `json:"schema"`
	Name   string        `json:"name"`
	Locale locale.Locale `json:"locale"`
}

// CollationNames is the name space of collations.
const CollationNames NameSpace = 'C'

// Identity implements Object.
func (c *Collation) Identity() Identity {
	return Identity{ID: c.ID, Name: Name{Space: CollationNames, Parent: c.Schema, Text: c.Name}}
}

// Dependencies implements Object.
func (c *Collation) Dependencies() []types.OID { return []types.OID{c.Schema} }

// Collations tells what collations stand for in one database.
type Collations struct {
	Env *types.Env
	// Find returns the object with an ID.
	Find func(types.OID) Object
}

// Locale returns that of any collation but the default.
func (c Collations) Locale(collation types.Collation) locale.Locale {
	if id := collation.UserID(); id != 0 {
		return c.Find(id).(*Collation).Locale
	}
	return locale.Named(string(collation)).Locale
}

// Name returns a collation's bare name.
func (c Collations) Name(collation types.Collation) string {
	if id := collation.UserID(); id != 0 {
		return c.Find(id).(*Collation).Name
	}
	return string(collation)
}

// Order returns a collation's linguistic order, or nil.
func (c Collations) Order(collation types.Collation) (*locale.Order, error) {
	if collation.IsDefault() {
		return c.Env.Order, nil
	}
	return c.Locale(collation).Order()
}

// Ctype returns a collation's rules for characters.
func (c Collations) Ctype(collation types.Collation) types.Ctype {
	if collation.IsDefault() {
		return c.Env.Ctype
	}
	return types.CtypeOf(c.Locale(collation))
}
