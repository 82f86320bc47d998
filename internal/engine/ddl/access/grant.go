package access

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/engine/names"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

var grantClasses = map[pg.ObjectType]privilege.Class{
	pg.ObjectType_OBJECT_TABLE: privilege.Table, pg.ObjectType_OBJECT_SEQUENCE: privilege.Sequence,
	pg.ObjectType_OBJECT_SCHEMA: privilege.Schema, pg.ObjectType_OBJECT_DATABASE: privilege.Database,
}

// grantChange is a GRANT or REVOKE, apart from its objects.
type grantChange struct {
	*pg.GrantStmt
	class    privilege.Class
	grantees []types.OID
	// listed is empty for ALL.
	listed privilege.Set
}

func (c *Context) readGrant(statement *pg.GrantStmt) (*grantChange, error) {
	g := &grantChange{GrantStmt: statement, class: grantClasses[statement.Objtype]}
	if g.class == 0 {
		return nil, pgerr.Unsupported("GRANT or REVOKE ON %s", parser.ObjectName(statement.Objtype))
	}
	for _, node := range statement.Grantees {
		if node.GetRoleSpec().Roletype == pg.RoleSpecType_ROLESPEC_PUBLIC {
			g.grantees = append(g.grantees, privilege.Public)
			continue
		}
		role, err := c.Role(node.GetRoleSpec())
		if err != nil {
			return nil, err
		}
		g.grantees = append(g.grantees, role.ID)
	}
	allowed := g.class.All()
	if g.class == privilege.Table && statement.Targtype != pg.GrantTargetType_ACL_TARGET_DEFAULTS {
		// ON TABLE takes sequences too.
		allowed |= privilege.Usage
	}
	for _, node := range statement.Privileges {
		named := privilege.Named(node.GetAccessPriv().PrivName)
		switch {
		case len(node.GetAccessPriv().Cols) > 0:
			return nil, pgerr.Unsupported("GRANT or REVOKE on columns").
				WithHint("Grant SELECT on a view of those columns.")
		case named == 0:
			return nil, pgerr.New(pgerr.SyntaxError, `unrecognized privilege type "%s"`, node.GetAccessPriv().PrivName)
		case named&allowed == 0:
			return nil, invalidPrivilege(named, g.class.String())
		}
		g.listed |= named
	}
	if g.IsGrant && g.GrantOption && slices.Contains(g.grantees, privilege.Public) {
		return nil, pgerr.New(pgerr.InvalidGrantOperation, "grant options can only be granted to roles")
	}
	return g, c.checkGrantor(statement.Grantor)
}

func invalidPrivilege(one privilege.Set, noun string) error {
	keyword := one.Keyword()
	if one == privilege.Temporary {
		keyword = "TEMP"
	}
	return pgerr.New(pgerr.InvalidGrantOperation, "invalid privilege type %s for %s", keyword, noun)
}

func (c *Context) checkGrantor(spec *pg.RoleSpec) error {
	grantor, err := c.Role(spec)
	if err == nil && grantor.ID != c.Names.Role {
		return pgerr.New(pgerr.FeatureNotSupported, "grantor must be current user")
	}
	return err
}

// wanted returns the privileges that the statement means for an object of some class.
func (g *grantChange) wanted(class privilege.Class) privilege.Set {
	if g.listed == 0 {
		return class.All()
	}
	return g.listed & class.All()
}

var errDependentPrivileges = pgerr.New(pgerr.DependentObjectsStillExist, "dependent privileges exist").
	WithHint("Use CASCADE to revoke them too.")

// applyGrant returns the grants on an object of some owner, after a grantor has granted or revoked privileges.
func (c *Context) applyGrant(
	g *grantChange, list privilege.List, owner, grantor types.OID, privileges privilege.Set,
) (privilege.List, error) {
	options := privilege.Options{Owner: owner, Inherits: func(role, group types.OID) bool {
		return c.Names.Catalog.RightsOf(role).Inherits(group)
	}}
	for _, grantee := range g.grantees {
		grant := privilege.Grant{Grantee: grantee, Grantor: grantor}
		if g.GrantOption {
			grant.Grantable = privileges
		}
		if g.IsGrant || !g.GrantOption {
			grant.Held = privileges
		}
		if g.IsGrant {
			if options.GrantsBack(list, grant) {
				return nil, pgerr.New(pgerr.InvalidGrantOperation,
					"grant options cannot be granted back to your own grantor")
			}
			list = list.With(grant)
			continue
		}
		var cascaded bool
		list, cascaded = options.Revoke(list, grant)
		if cascaded && g.Behavior != pg.DropBehavior_DROP_CASCADE {
			return nil, errDependentPrivileges
		}
	}
	return list, nil
}

func (c *Context) grant(statement *pg.GrantStmt) error {
	var objects []catalog.Object
	for _, name := range statement.Objects {
		found, err := c.grantedObjects(statement, name)
		if err != nil {
			return err
		}
		objects = append(objects, found...)
	}
	g, err := c.readGrant(statement)
	for i := 0; err == nil && i < len(objects); i++ {
		err = c.grantOn(objects[i], g)
	}
	return err
}

// grantedObjects returns the objects that one name in a GRANT stands for.
func (c *Context) grantedObjects(statement *pg.GrantStmt, name *pg.Node) (objects []catalog.Object, err error) {
	class, text := grantClasses[statement.Objtype], name.GetString_().GetSval()
	switch {
	case class == 0:
		return nil, nil
	case class == privilege.Database:
		database, err := c.database(text)
		return []catalog.Object{database}, err
	case name.GetRangeVar() != nil:
		relation, err := c.grantedRelation(name.GetRangeVar(), class)
		return []catalog.Object{relation}, err
	}
	schema := c.Names.Schema(text)
	if schema == nil {
		return nil, names.NoSuchSchema(text)
	}
	if class == privilege.Schema || c.Names.Catalog.Object(schema.ID) == nil {
		return []catalog.Object{schema}, nil
	}
	for object := range catalog.All[catalog.Object](c.Names.Catalog) {
		if object.Identity().Name.Parent == schema.ID && catalog.ClassOf(object) == class {
			objects = append(objects, object)
		}
	}
	return objects, c.Names.CheckUsage(text)
}

func (c *Context) grantedRelation(name *pg.RangeVar, class privilege.Class) (*catalog.Relation, error) {
	switch relation, err := c.Names.Existing(name); {
	case err != nil:
		return nil, err
	case relation.Kind == catalog.IndexRelation || relation.Kind == catalog.CompositeType:
		return nil, pgerr.New(pgerr.WrongObjectType,
			`"%s" is %s`, relation.Name, catalog.WithArticle(relation.Kind.String()))
	case class == privilege.Sequence && relation.Kind != catalog.SequenceRelation:
		return nil, catalog.NotA(relation, catalog.SequenceRelation)
	default:
		return relation, nil
	}
}

func (c *Context) grantOn(object catalog.Object, g *grantChange) (err error) {
	access, name := c.Names.Catalog.AccessTo(object), object.Identity().Name.Text
	wanted := g.wanted(access.Class)
	switch extra := g.listed &^ wanted; {
	case c.Names.Catalog.Object(access.Object) == nil:
		return pgerr.Unsupported("GRANT or REVOKE on a system catalog")
	case extra != 0 && access.Class == privilege.Table:
		return invalidPrivilege(extra, "table")
	case extra != 0:
		c.warn(pgerr.InvalidGrantOperation, `sequence "%s" only supports USAGE, SELECT, and UPDATE privileges`, name)
	}
	grantor, grantable := c.rights().Grantor(object, wanted)
	if grantable == 0 && grantor != access.Owner && c.rights().Held(object) == 0 {
		return catalog.Denied(object)
	}
	c.warnOfShortfall(g, name, grantable, wanted)
	access.Grants, err = c.applyGrant(g, access.InForce(), access.Owner, grantor, grantable)
	if err != nil || grantable == 0 {
		return err
	}
	return c.saveAccess(access)
}

func (c *Context) warnOfShortfall(g *grantChange, name string, done, wanted privilege.Set) {
	code, verb := pgerr.PrivilegeNotRevoked, "could be revoked"
	if g.IsGrant {
		code, verb = pgerr.PrivilegeNotGranted, "were granted"
	}
	if done == 0 {
		c.warn(code, `no privileges %s for "%s"`, verb, name)
	} else if done != wanted && g.listed != 0 {
		c.warn(code, `not all privileges %s for "%s"`, verb, name)
	}
}

func (c *Context) saveAccess(access catalog.Access) error {
	if access.ID == 0 {
		access.ID = c.Store.NewOID()
	}
	return c.Editor.Write(&access)
}
