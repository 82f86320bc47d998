package access

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/engine/names"
	"qserver/internal/engine/option"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

func (c *Context) alterDefaultPrivileges(alter *pg.AlterDefaultPrivilegesStmt) error {
	options, err := option.ByName(alter.Options)
	if err != nil {
		return err
	}
	g, err := c.readGrant(alter.Action)
	if err != nil {
		return err
	}
	schemas, err := c.defaultedSchemas(options["schemas"], g.class)
	if err != nil {
		return err
	}
	roles := []*catalog.Role{c.rights().Role}
	if listed, found := options["roles"]; found {
		if roles, err = c.roles(listed.Arg.GetList().Items); err != nil {
			return err
		}
	}
	for _, role := range roles {
		if !c.rights().Inherits(role.ID) {
			return denied("permission denied to change default privileges")
		}
		for _, schema := range schemas {
			defaults := c.Names.Catalog.DefaultAccess(role.ID, schema, g.class)
			defaults.Grants, err = g.apply(c.options(role.ID), defaults.Grants, role.ID, g.wanted(g.class))
			if err != nil {
				return err
			}
			if err := c.saveDefaults(defaults); err != nil {
				return err
			}
		}
	}
	return nil
}

// defaultedSchemas returns the schemas of IN SCHEMA, or without that just 0.
func (c *Context) defaultedSchemas(listed option.Option, class privilege.Class) (ids []types.OID, err error) {
	if listed.DefElem == nil {
		return []types.OID{0}, nil
	}
	if class == privilege.Schema {
		return nil, pgerr.New(pgerr.InvalidGrantOperation,
			"cannot use IN SCHEMA clause when using GRANT/REVOKE ON SCHEMAS")
	}
	for _, name := range names.Strings(listed.Arg.GetList().Items) {
		schema := c.Names.Catalog.Schema(name)
		if schema == nil {
			return nil, names.NoSuchSchema(name)
		}
		ids = append(ids, schema.ID)
	}
	return ids, nil
}

// saveDefaults stores default privileges, or drops their record if they equal the built-in ones.
func (c *Context) saveDefaults(defaults catalog.DefaultAccess) error {
	builtIn := catalog.Of().DefaultAccess(defaults.Role, defaults.Schema, defaults.Class)
	switch isBuiltIn := slices.Equal(defaults.Grants, builtIn.Grants); {
	case isBuiltIn && defaults.ID == 0:
		return nil
	case isBuiltIn:
		return c.Editor.Erase(defaults.ID)
	case defaults.ID == 0:
		defaults.ID = c.Store.NewOID()
	}
	return c.Editor.Write(&defaults)
}

// ApplyDefaultPrivileges gives a new object its owner, and the grants of that owner's default privileges.
func (c *Context) ApplyDefaultPrivileges(object catalog.Object, owner types.OID) error {
	objects, access := c.Names.Catalog, c.Names.Catalog.AccessTo(object)
	if schema, ok := object.(*catalog.Schema); access.Class == 0 || ok && schema.Temporary {
		return nil
	}
	if part, ok := object.(*catalog.Relation); ok && part.PartOf != 0 {
		return nil
	}
	if sequence, ok := object.(*catalog.Sequence); ok && objects.RelationByID(sequence.Table) != nil {
		owner = c.ownerID(objects.RelationByID(sequence.Table))
	}
	access.Owner = owner
	if objects.RoleByID(owner) == nil {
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
