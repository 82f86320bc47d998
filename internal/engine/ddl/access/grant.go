package access

import (
	"slices"
	"strings"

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
	pg.ObjectType_OBJECT_FUNCTION: privilege.Function, pg.ObjectType_OBJECT_PROCEDURE: privilege.Function,
	pg.ObjectType_OBJECT_ROUTINE: privilege.Function, pg.ObjectType_OBJECT_LANGUAGE: privilege.Language,
	pg.ObjectType_OBJECT_TYPE: privilege.Type, pg.ObjectType_OBJECT_DOMAIN: privilege.Type,
}

// grantChange is a GRANT or REVOKE, apart from its objects.
type grantChange struct {
	*pg.GrantStmt
	class    privilege.Class
	grantees []types.OID
	// listed and columns are both empty for ALL.
	listed  privilege.Set
	columns []columnGrant
}

// coversWhole reports whether the statement has privileges on its objects themselves, and not just on columns.
func (g *grantChange) coversWhole() bool { return g.listed != 0 || len(g.columns) == 0 }

// noun returns what the statement calls its objects.
func (g *grantChange) noun() string {
	if g.class == privilege.Function || g.class == privilege.Type {
		return strings.ToLower(parser.ObjectName(g.Objtype))
	}
	return g.class.String()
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
			if err := g.addColumns(node.GetAccessPriv()); err != nil {
				return nil, err
			}
			continue
		case named == 0:
			return nil, unrecognizedPrivilege(node.GetAccessPriv().PrivName)
		case named&allowed == 0:
			return nil, invalidPrivilege(named, g.noun())
		}
		g.listed |= named
	}
	if g.IsGrant && g.GrantOption && slices.Contains(g.grantees, privilege.Public) {
		return nil, pgerr.New(pgerr.InvalidGrantOperation, "grant options can only be granted to roles")
	}
	return g, c.checkGrantor(statement.Grantor)
}

func unrecognizedPrivilege(name string) error {
	return pgerr.New(pgerr.SyntaxError, `unrecognized privilege type "%s"`, name)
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

// options follows the grant options on an object of some owner.
func (c *Context) options(owner types.OID) privilege.Options {
	return privilege.Options{Owner: owner, Inherits: func(role, group types.OID) bool {
		return c.Names.Catalog.RightsOf(role).Inherits(group)
	}}
}

// apply returns a list after a grantor has granted or revoked privileges.
func (g *grantChange) apply(
	options privilege.Options, list privilege.List, grantor types.OID, privileges privilege.Set,
) (privilege.List, error) {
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
	case class == privilege.Language:
		language, err := grantedLanguage(text)
		return []catalog.Object{language}, err
	case class == privilege.Type:
		t, err := c.Editor.Find(statement.Objtype, name)
		return []catalog.Object{t}, err
	case name.GetObjectWithArgs() != nil:
		routine, err := c.grantedRoutine(statement.Objtype, name)
		return []catalog.Object{routine}, err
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
	if class == privilege.Function {
		return c.routinesIn(schema, statement.Objtype), c.Names.CheckUsage(text)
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

func (c *Context) grantOn(object catalog.Object, g *grantChange) error {
	access := c.Names.Catalog.AccessTo(object)
	if c.Names.Catalog.Secured(&access) == nil {
		return pgerr.Unsupported("GRANT or REVOKE on a system catalog")
	}
	if g.coversWhole() {
		if err := c.grantOnWhole(object, g); err != nil {
			return err
		}
	}
	if relation := catalog.AsRelation(object); relation != nil {
		return c.grantOnColumns(relation, g)
	}
	return nil
}

func (c *Context) grantOnWhole(object catalog.Object, g *grantChange) (err error) {
	access, name := c.Names.Catalog.AccessTo(object), object.Identity().Name.Text
	if f, ok := object.(*catalog.Function); ok {
		name = f.Name
	}
	wanted := g.wanted(access.Class)
	switch extra := g.listed &^ wanted; {
	case extra != 0 && access.Class == privilege.Table:
		return invalidPrivilege(extra, "table")
	case extra != 0:
		c.warn(pgerr.InvalidGrantOperation, `sequence "%s" only supports USAGE, SELECT, and UPDATE privileges`, name)
	}
	grantor, grantable := c.rights().Grantor(object, wanted)
	if grantable == 0 && grantor != access.Owner && c.rights().Held(object) == 0 {
		return catalog.Denied(object)
	}
	c.warnOfShortfall(g, `"`+name+`"`, grantable, wanted, g.listed == 0)
	access.Grants, err = g.apply(c.options(access.Owner), access.InForce(), grantor, grantable)
	if err != nil || grantable == 0 {
		return err
	}
	return c.saveAccess(access)
}

func (c *Context) warnOfShortfall(g *grantChange, subject string, done, wanted privilege.Set, isAll bool) {
	code, verb := pgerr.PrivilegeNotRevoked, "could be revoked"
	if g.IsGrant {
		code, verb = pgerr.PrivilegeNotGranted, "were granted"
	}
	if done == 0 {
		c.warn(code, `no privileges %s for %s`, verb, subject)
	} else if done != wanted && !isAll {
		c.warn(code, `not all privileges %s for %s`, verb, subject)
	}
}

func (c *Context) saveAccess(access catalog.Access) error {
	if access.ID == 0 {
		access.ID = c.Store.NewOID()
	}
	return c.Editor.Write(&access)
}
