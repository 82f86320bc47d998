package catalog

import (
	"slices"

	"qserver/internal/types"
)

// ExtensionNames is the name space of a database's extensions.
const ExtensionNames NameSpace = 'E'

// Extension says that a database has one of the built-in extensions, and in which schema.
//
// Its functions, operators, casts and operator classes are not objects: they are there for as long as it is, and
// whatever uses one depends on the extension itself. Its types and views are objects, which go when it does.
type Extension struct {
	ID      types.OID `json:"id"`
	Name    string    `json:"name"`
	Schema  types.OID `json:"schema"`
	Version string    `json:"version"`
	// Members are the IDs of its types and views.
	Members []types.OID `json:"members,omitempty"`
}

// Identity implements Object.
func (e *Extension) Identity() Identity {
	return Identity{ID: e.ID, Name: Name{Space: ExtensionNames, Text: e.Name}}
}

// Dependencies implements Object.
func (e *Extension) Dependencies() []types.OID { return []types.OID{e.Schema} }

// ExtensionType gives an extension's type, such as citext, its name in a schema. Its ID is the type's fixed OID.
type ExtensionType struct {
	ID     types.OID `json:"id"`
	Schema types.OID `json:"schema"`
}

// Identity implements Object.
func (t *ExtensionType) Identity() Identity {
	return Identity{ID: t.ID, Name: Name{Space: TypeNames, Parent: t.Schema, Text: types.OfExtension(t.ID).Name}}
}

// Dependencies implements Object.
func (t *ExtensionType) Dependencies() []types.OID { return []types.OID{t.Schema} }

// ExtensionUse says that stored text calls a function or an operator of an extension, at an offset.
type ExtensionUse struct {
	At        int32     `json:"at"`
	Extension types.OID `json:"extension"`
}

// Extension returns the extension with a name, or nil if the database lacks it.
func (c *Catalog) Extension(name string) *Extension {
	extension, _ := c.Named(Name{Space: ExtensionNames, Text: name}).(*Extension)
	return extension
}

// Extensions returns those that have been created in the database, in the order of their names.
func (c *Catalog) Extensions() []*Extension {
	return namedLike[*Extension](c, Name{Space: ExtensionNames})
}

// ExtensionOf returns the extension of which an object is a member, or nil.
func (c *Catalog) ExtensionOf(id types.OID) *Extension {
	for _, extension := range c.Extensions() {
		if slices.Contains(extension.Members, id) {
			return extension
		}
	}
	return nil
}
