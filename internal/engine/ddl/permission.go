package ddl

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/pgerr"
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

func (c *Context) currentDatabase() catalog.Object {
	return c.Names.Catalog.Object(c.Names.Catalog.DatabaseID())
}

// onBehalfOf lifts the checks for work that follows from a permitted statement, and gives new objects to a role.
func (c *Context) onBehalfOf(role types.OID) (restore func()) {
	previous := c.beneficiary
	c.beneficiary = role
	return func() { c.beneficiary = previous }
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

// mayCreateIn fails unless a role may create objects in a schema.
func (c *Context) mayCreateIn(rights *catalog.Rights, schema *catalog.Schema) error {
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

// mayPut fails unless the role may create an object, or put it in the place of an old one.
func (c *Context) mayPut(object, old catalog.Object) error {
	if c.beneficiary != 0 || c.rights().Superuser {
		return nil
	}
	name := object.Identity().Name
	if _, isComment := object.(*catalog.Comment); isComment {
		return c.requireOwner(c.Names.Object(name.Parent))
	}
	if old != nil {
		if err := c.requireOwner(old); err != nil || old.Identity().Name == name {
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
		return c.mayCreateIn(c.rights(), parent)
	default:
		return c.requireOwner(parent)
	}
}

// endow gives a new object its owner, and the grants that the owner's default privileges call for.
func (c *Context) endow(object catalog.Object, owner types.OID) error {
	objects, access := c.Names.Catalog, c.Names.Catalog.AccessTo(object)
	if schema, ok := object.(*catalog.Schema); access.Class == 0 || ok && schema.Temporary {
		return nil
	}
	if sequence, ok := object.(*catalog.Sequence); ok && c.relation(sequence.Table) != nil {
		owner = c.ownerID(c.relation(sequence.Table))
	}
	if access.Owner = owner; objects.RoleByID(owner) == nil {
		return pgerr.New(pgerr.UndefinedObject, "role %d was concurrently dropped", owner)
	}
	grants := objects.DefaultAccess(owner, 0, access.Class).Grants
	if schema := object.Identity().Name.Parent; schema != 0 {
		for _, grant := range objects.DefaultAccess(owner, schema, access.Class).Grants {
			grants = grants.With(grant)
		}
	}
	if !slices.Equal(grants, access.InForce()) {
		access.Grants = grants
	} else if owner == catalog.FirstSuperuser {
		return nil
	}
	return c.saveAccess(access)
}

func (c *Context) saveAccess(access catalog.Access) error {
	if access.ID == 0 {
		access.ID = c.Store.NewOID()
	}
	return c.write(&access)
}

// write is put without its checks, for the statements that have rules of their own.
func (c *Context) write(object catalog.Object) error {
	if err := c.Storage.Put(c.Ctx, object); err != nil {
		return err
	}
	c.Names.Catalog = c.Names.Catalog.With(object)
	return nil
}

// erase drops an object with no check, and no care for what depends on it.
func (c *Context) erase(id types.OID) error {
	if err := c.Storage.Drop(c.Ctx, id); err != nil {
		return err
	}
	for _, record := range c.Names.Catalog.AccessRecords(id) {
		c.Names.Catalog = c.Names.Catalog.Without(record.Identity().ID)
	}
	c.Names.Catalog = c.Names.Catalog.Without(id)
	return nil
}

func denied(format string, args ...any) *pgerr.Error {
	return pgerr.New(pgerr.InsufficientPrivilege, format, args...)
}

// accessCommand is Command for the statements about roles, privileges and databases.
func accessCommand(node *pg.Node) Runner {
	switch n := node.Node.(type) {
	case *pg.Node_CreateRoleStmt:
		return untagged((*Context).createRole, n.CreateRoleStmt)
	case *pg.Node_AlterRoleStmt:
		return untagged((*Context).alterRole, n.AlterRoleStmt)
	case *pg.Node_AlterRoleSetStmt:
		return untagged((*Context).alterRoleSettings, n.AlterRoleSetStmt)
	case *pg.Node_DropRoleStmt:
		return untagged((*Context).dropRoles, n.DropRoleStmt)
	case *pg.Node_GrantRoleStmt:
		return untagged((*Context).grantRoles, n.GrantRoleStmt)
	case *pg.Node_GrantStmt:
		return untagged((*Context).grant, n.GrantStmt)
	case *pg.Node_AlterDefaultPrivilegesStmt:
		return untagged((*Context).alterDefaultPrivileges, n.AlterDefaultPrivilegesStmt)
	case *pg.Node_ReassignOwnedStmt:
		return untagged((*Context).reassignOwned, n.ReassignOwnedStmt)
	case *pg.Node_DropOwnedStmt:
		return untagged((*Context).dropOwned, n.DropOwnedStmt)
	case *pg.Node_CreatedbStmt:
		return untagged((*Context).createDatabase, n.CreatedbStmt)
	case *pg.Node_AlterDatabaseStmt:
		return untagged((*Context).alterDatabase, n.AlterDatabaseStmt)
	case *pg.Node_AlterDatabaseSetStmt:
		return untagged((*Context).alterDatabaseSettings, n.AlterDatabaseSetStmt)
	case *pg.Node_DropdbStmt:
		return untagged((*Context).dropDatabase, n.DropdbStmt)
	case *pg.Node_RenameStmt:
		switch n.RenameStmt.RenameType {
		case pg.ObjectType_OBJECT_ROLE:
			return tagged((*Context).renameRole, n.RenameStmt)
		case pg.ObjectType_OBJECT_DATABASE:
			return tagged((*Context).renameDatabase, n.RenameStmt)
		default:
		}
	}
	return nil
}
