package access

import (
	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

func (c *Context) rights() *catalog.Rights { return c.Names.Rights() }

func (c *Context) ownerID(object catalog.Object) types.OID {
	return c.Names.Catalog.AccessTo(object).Owner
}

func (c *Context) currentDatabase() catalog.Object {
	return c.Names.Catalog.Object(c.Names.Catalog.DatabaseID())
}

func denied(format string, args ...any) *pgerr.Error {
	return pgerr.New(pgerr.InsufficientPrivilege, format, args...)
}

// RequireCanBecome fails unless the current role may SET ROLE to another.
func (c *Context) RequireCanBecome(role *catalog.Role) error {
	if !c.rights().CanBecome(role.ID) {
		return denied(`must be able to SET ROLE "%s"`, role.Name)
	}
	return nil
}

// MayCreateIn fails unless a role may create objects in a schema.
func (c *Context) MayCreateIn(rights *catalog.Rights, schema *catalog.Schema) error {
	if schema.Internal {
		// Only what follows from a change of a hypertable gets here.
		return nil
	}
	if schema.ID != c.Names.OwnSchema() {
		return rights.Require(schema, privilege.Create)
	}
	return c.mayCreateTemporary()
}

func (c *Context) mayCreateTemporary() error {
	if c.rights().Held(c.currentDatabase())&privilege.Temporary == 0 {
		return denied(`permission denied to create temporary tables in database "%s"`, c.Names.Database)
	}
	return nil
}

// MayPut fails unless the role may create an object, or put it in the place of an old one.
func (c *Context) MayPut(object, old catalog.Object) error {
	if c.rights().Superuser {
		return nil
	}
	if err := c.mayUseParts(object, old); err != nil {
		return err
	}
	name := object.Identity().Name
	if _, isComment := object.(*catalog.Comment); isComment {
		return c.rights().RequireOwner(c.Names.Object(name.Parent))
	}
	if old != nil {
		if err := c.rights().RequireOwner(old); err != nil || old.Identity().Name == name {
			return err
		}
	}
	if schema, ok := object.(*catalog.Schema); ok && schema.Temporary {
		return c.mayCreateTemporary()
	}
	switch parent := c.Names.Catalog.Object(name.Parent).(type) {
	case nil:
		return c.rights().Require(c.currentDatabase(), privilege.Create)
	case *catalog.Schema:
		return c.MayCreateIn(c.rights(), parent)
	default:
		return c.rights().RequireOwner(parent)
	}
}
