package catalog

import (
	"fmt"
	"maps"
	"slices"

	"qserver/internal/catalog/privilege"
	"qserver/internal/types"
)

// Access is the owner and the grants of an object of any kind. It is an object
// of its own, so that GRANT neither locks a table nor waits for its writers.
// Most objects of FirstSuperuser have none stored; see AccessTo.
type Access struct {
	// ID is 0 for one that is not stored.
	ID     types.OID       `json:"id"`
	Object types.OID       `json:"object"`
	Class  privilege.Class `json:"class"`
	Owner  types.OID       `json:"owner"`
	// Grants is nil until something is granted or revoked, and then stands for the class's default.
	Grants privilege.List `json:"grants"`
	// Columns has the grants on single columns of a relation. It never changes: see WithColumn.
	Columns map[ColumnID]privilege.List `json:"columns,omitempty"`
	// Builtin is the object itself, if that is in no catalog.
	Builtin *Builtin `json:"builtin,omitempty"`
}

// WithColumn returns a copy that has other grants on a column.
func (a *Access) WithColumn(id ColumnID, grants privilege.List) Access {
	changed := *a
	changed.Columns = map[ColumnID]privilege.List{}
	maps.Copy(changed.Columns, a.Columns)
	if changed.Columns[id] = grants; len(grants) == 0 {
		delete(changed.Columns, id)
	}
	return changed
}

// AllGrants returns those on the object and on its columns, in no order.
func (a *Access) AllGrants() privilege.List {
	all := slices.Clone(a.Grants)
	for _, grants := range a.Columns {
		all = append(all, grants...)
	}
	return all
}

// Identity implements Object.
func (a *Access) Identity() Identity {
	return Identity{ID: a.ID, Name: Name{Space: AccessNames, Parent: a.Object}}
}

// Dependencies implements Object.
func (a *Access) Dependencies() []types.OID {
	roles := droppable(a.AllGrants().AppendRoles([]types.OID{a.Owner}))
	if a.Builtin != nil {
		return append(roles, a.Builtin.Dependencies()...)
	}
	return append(roles, a.Object)
}

// InForce returns the grants, with the default in place of none.
func (a *Access) InForce() privilege.List {
	if a.Grants == nil {
		return a.Class.Default(a.Owner)
	}
	return a.Grants
}

// DefaultAccess is the grants that a role's new objects of one class get. Without a
// schema it replaces the class's default, and with one it adds to that.
type DefaultAccess struct {
	ID     types.OID       `json:"id"`
	Role   types.OID       `json:"role"`
	Schema types.OID       `json:"schema,omitempty"`
	Class  privilege.Class `json:"class"`
	Grants privilege.List  `json:"grants"`
}

// Identity implements Object.
func (d *DefaultAccess) Identity() Identity {
	return Identity{
		ID: d.ID, Name: Name{Space: AccessNames, Parent: d.Schema, Text: fmt.Sprintf("%c%d", d.Class, d.Role)},
	}
}

// Dependencies implements Object.
func (d *DefaultAccess) Dependencies() []types.OID {
	ids := droppable(d.Grants.AppendRoles([]types.OID{d.Role}))
	if d.Schema != 0 {
		ids = append(ids, d.Schema)
	}
	return ids
}

// DefaultAccess returns a copy of the defaults for a role, a schema or 0, and a class. Its ID is 0 if none are stored.
func (c *Catalog) DefaultAccess(role, schema types.OID, class privilege.Class) DefaultAccess {
	defaults := DefaultAccess{Role: role, Schema: schema, Class: class}
	if stored, ok := c.Named(defaults.Identity().Name).(*DefaultAccess); ok {
		return *stored
	}
	if schema == 0 {
		defaults.Grants = class.Default(role)
	}
	return defaults
}

// AccessRecords returns the Access and DefaultAccess that are stored for an object, and go when it does.
func (c *Catalog) AccessRecords(id types.OID) []Object {
	return namedLike[Object](c, Name{Space: AccessNames, Parent: id})
}

// ClassOf returns the class of an object, or 0 if it has no owner of its own.
func ClassOf(object Object) privilege.Class {
	switch o := object.(type) {
	case *Builtin:
		return o.Class
	case *Database:
		return privilege.Database
	case *Schema:
		return privilege.Schema
	case *Collation:
		return privilege.Collation
	case *Extension:
		return privilege.Extension
	case *Enum, *Range, *Domain, *ExtensionType:
		return privilege.Type
	case *StatisticsObject:
		return privilege.Statistics
	case *Subscription:
		return privilege.Subscription
	case *Function:
		return privilege.Function
	case *Sequence:
		return privilege.Sequence
	case *Relation:
		switch o.Kind {
		case IndexRelation:
			return 0
		case SequenceRelation:
			return privilege.Sequence
		case CompositeType:
			return privilege.Type
		default:
			return privilege.Table
		}
	}
	return 0
}

// AccessTo returns a copy of an object's owner and grants. An index has its table's owner, and the parts of a roll-up
// share the roll-up's record.
func (c *Catalog) AccessTo(object Object) Access {
	if part, ok := object.(*Relation); ok && part.PartOf != 0 && c.Object(part.PartOf) != nil {
		object = c.Object(part.PartOf)
	}
	id := object.Identity().ID
	if stored, ok := c.Named(Name{Space: AccessNames, Parent: id}).(*Access); ok {
		return *stored
	}
	access := Access{Object: id, Class: ClassOf(object), Owner: FirstSuperuser}
	if access.Builtin, _ = object.(*Builtin); access.Builtin != nil {
		return access
	}
	if index, ok := c.Object(id).(*Index); ok {
		access.Owner = c.AccessTo(c.Object(index.Table)).Owner
	}
	if id == PublicSchema {
		access.Owner = DatabaseOwner
	}
	if open := (privilege.Usage | privilege.Select) & access.Class.All(); id < FirstUserOID && open != 0 {
		access.Grants = access.InForce().
			With(privilege.Grant{Grantee: privilege.Public, Grantor: access.Owner, Held: open})
	}
	return access
}
