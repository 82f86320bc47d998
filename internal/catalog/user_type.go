package catalog

import "qserver/internal/types"

// A user's type has the OID of the object that defines it: an Enum, a Domain, a Range, an ExtensionType, or the
// Relation whose row it is.
// A column holds its type whole, so whoever changes such an object puts its users again; see Refreshed.

// Enum is an enum type.
type Enum struct {
	ID        types.OID         `json:"id"`
	Schema    types.OID         `json:"schema"`
	Name      string            `json:"name"`
	ArrayType types.OID         `json:"arrayType"`
	Labels    []types.EnumLabel `json:"labels"`
	// LabelIDs has the OID of each label, by its word. It is empty in a record that was stored without them.
	LabelIDs map[int64]types.OID `json:"labelIds,omitempty"`
}

// Identity implements Object.
func (e *Enum) Identity() Identity {
	return Identity{ID: e.ID, Name: Name{Space: TypeNames, Parent: e.Schema, Text: e.Name}}
}

// Dependencies implements Object.
func (e *Enum) Dependencies() []types.OID { return []types.OID{e.Schema} }

// TypeOf returns the type that an object defines, or nil.
func TypeOf(object Object) *types.Type {
	switch o := object.(type) {
	case *Enum:
		return types.EnumOf(o.ID, o.ArrayType, o.Name, o.Labels)
	case *ExtensionType:
		return types.OfExtension(o.ID)
	case *Range:
		return o.Type()
	case *Domain:
		t := types.DomainOver(o.Value.Type, o.ID, o.ArrayType, o.Name)
		t.Domain.Collation = o.Value.Collation
		return t
	case *Relation:
		if o.ID >= FirstUserOID && o.Kind != SequenceRelation && o.Kind != IndexRelation {
			return types.CompositeOf(o.ID, o.ArrayType, o.Name, o.Fields())
		}
	}
	return nil
}

// Definer returns the ID of the object that defines a type or its element, or 0 for a built-in type.
func Definer(t *types.Type) types.OID {
	if id := NameType(t).ID; id >= FirstUserOID {
		return id
	}
	return 0
}

// Refreshed returns a type as the catalog now defines it.
func (c *Catalog) Refreshed(t *types.Type) *types.Type {
	if Definer(t) == 0 {
		return t
	}
	return NameType(t).In(c.Object)
}

// TypeByOID returns a type of any kind, or nil.
func (c *Catalog) TypeByOID(id types.OID) *types.Type {
	if id < FirstUserOID {
		return types.ByOID(id)
	}
	if object := c.Object(id); object != nil {
		return TypeOf(object)
	}
	if element := TypeOf(c.OwnerOf(id)); element != nil {
		if array := types.ArrayOf(element); array != nil && array.DeclaredOID() == id {
			return array
		}
	}
	return nil
}

// TypeNamed returns the object that defines the type with a name in a schema, or nil.
func (c *Catalog) TypeNamed(schema types.OID, name string) Object {
	if relation := c.Relation(schema, name); relation != nil {
		return relation
	}
	return c.Named(Name{Space: TypeNames, Parent: schema, Text: name})
}

// TypeName stands for a type without a modifier, whatever its definition becomes.
type TypeName struct {
	// ID is that of the element if Array is set.
	ID    types.OID `json:"id"`
	Array bool      `json:"array,omitempty"`
}

// NameType returns the name of a type.
func NameType(t *types.Type) TypeName {
	if t.IsArray() && t.Domain == nil {
		return TypeName{ID: t.Elem.DeclaredOID(), Array: true}
	}
	return TypeName{ID: t.DeclaredOID()}
}

// In returns the type, given the way to find an object by its ID.
func (n TypeName) In(find func(types.OID) Object) *types.Type {
	t := types.ByOID(n.ID)
	if t == nil {
		t = TypeOf(find(n.ID))
	}
	if n.Array {
		return types.ArrayOf(t)
	}
	return t
}
