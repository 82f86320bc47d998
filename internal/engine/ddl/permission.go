package ddl

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/types"
)

// A statement checks its rights as it finds what it names, before it locks or
// reads anything. put checks again, so one that forgets to is still refused.

func (c *Context) rights() *catalog.Rights { return c.Names.Rights() }

func (c *Context) ownerID(object catalog.Object) types.OID {
	return c.Names.Catalog.AccessTo(object).Owner
}

func (c *Context) presentOrFutureOwner(object catalog.Object) types.OID {
	if c.Names.Catalog.Object(object.Identity().ID) == nil {
		return c.Names.Role
	}
	return c.ownerID(object)
}

// onBehalfOf lifts the checks for work that follows from a permitted statement, and gives new objects to a role.
func (c *Context) onBehalfOf(role types.OID) (restore func()) {
	previous := c.actingFor
	c.actingFor = role
	return func() { c.actingFor = previous }
}

// owned returns the relation of a name, if the role may act as its owner.
func (c *Context) owned(name *pg.RangeVar) (*catalog.Relation, error) {
	return c.permitted(name, c.requireOwner)
}

// usable returns the relation of a name, if the role has a privilege on it.
func (c *Context) usable(name *pg.RangeVar, needed privilege.Set) (*catalog.Relation, error) {
	return c.permitted(name, func(object catalog.Object) error {
		if catalog.ClassOf(object) != privilege.Table {
			// The caller refuses it for its kind, or copies the fields of a type.
			return nil
		}
		return c.rights().Require(object, needed)
	})
}

func (c *Context) permitted(name *pg.RangeVar, check func(catalog.Object) error) (*catalog.Relation, error) {
	relation, err := c.Names.Existing(name)
	if err == nil {
		err = check(relation)
	}
	if err != nil {
		return nil, err
	}
	return relation, nil
}

func (c *Context) requireOwner(object catalog.Object) error { return c.rights().RequireOwner(object) }

// mayDrop also lets the owner of a schema drop what is in it.
func (c *Context) mayDrop(object catalog.Object) error {
	if schema := c.Names.Catalog.SchemaByID(object.Identity().Name.Parent); schema != nil && c.rights().Owns(schema) {
		return nil
	}
	return c.requireOwner(object)
}

// mayPut fails unless the role may create an object, or put it in the place of an old one.
func (c *Context) mayPut(object, old catalog.Object) error {
	if c.actingFor != 0 {
		return nil
	}
	return c.access().MayPut(object, old)
}

func (c *Context) changeOwner(relation *catalog.Relation, command *pg.AlterTableCmd) error {
	return c.access().AlterRelationOwner(relation, command.Newowner)
}
