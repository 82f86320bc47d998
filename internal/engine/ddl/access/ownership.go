package access

import (
	"cmp"
	"fmt"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/depend"
	"qserver/internal/catalog/privilege"
	"qserver/internal/lists"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// AlterRelationOwner is the OWNER TO of ALTER TABLE.
func (c *Context) AlterRelationOwner(relation *catalog.Relation, spec *pg.RoleSpec) error {
	owner, err := c.Role(spec)
	if err != nil || owner.ID == c.ownerID(relation) {
		return err
	}
	switch object := c.Names.Catalog.Object(relation.ID).(type) {
	case *catalog.Index:
		c.warn(pgerr.WrongObjectType, `cannot change owner of index "%s"`, object.Name)
		return nil
	case *catalog.Sequence:
		if object.Table != 0 {
			return pgerr.New(pgerr.FeatureNotSupported, `cannot change owner of sequence "%s"`, object.Name).
				WithDetail(`Sequence "%s" is linked to table "%s".`, object.Name,
					c.Names.Catalog.RelationByID(object.Table).Name)
		}
	}
	if err := c.changeOwner(relation, owner); err != nil {
		return err
	}
	return c.checkNewOwner(relation)
}

// alterOwner is OWNER TO for all but relations.
func (c *Context) alterOwner(alter *pg.AlterOwnerStmt) error {
	owner, err := c.Role(alter.Newowner)
	if err != nil {
		return err
	}
	if alter.ObjectType == pg.ObjectType_OBJECT_LANGUAGE {
		return alterLanguageOwner(alter.Object.GetString_().Sval, owner)
	}
	var object catalog.Object
	if alter.ObjectType == pg.ObjectType_OBJECT_DATABASE {
		object, err = c.database(alter.Object.GetString_().Sval)
	} else {
		object, err = c.Editor.Find(alter.ObjectType, alter.Object)
	}
	switch {
	case err != nil:
		return err
	case object == nil:
		return pgerr.Unsupported("ALTER %s ... OWNER TO", parser.ObjectName(alter.ObjectType))
	case owner.ID == c.ownerID(object):
		return nil
	}
	return c.changeOwner(object, owner)
}

// changeOwner gives an object to a new owner. As in PostgreSQL, the current role must be able to do the same by
// dropping the object and creating it again as that owner.
func (c *Context) changeOwner(object catalog.Object, owner *catalog.Role) (err error) {
	if err := c.rights().RequireOwner(object); err != nil {
		return err
	}
	if err := c.RequireCanBecome(owner); err != nil {
		return err
	}
	switch schema := c.Names.Catalog.SchemaByID(object.Identity().Name.Parent); {
	case catalog.ClassOf(object) == privilege.Subscription && !owner.Superuser:
		err = denied(`permission denied to change owner of subscription "%s"`, object.Identity().Name.Text).
			WithHint("The owner of a subscription must be a superuser.")
	case c.rights().Superuser:
	case schema != nil:
		err = c.MayCreateIn(c.Names.Catalog.RightsOf(owner.ID), schema)
	case !catalog.IsShared(object):
		err = c.rights().Require(c.currentDatabase(), privilege.Create)
	case !c.rights().CreateDB:
		err = denied("permission denied to change owner of database")
	}
	if err != nil {
		return err
	}
	return c.transfer(object, owner.ID)
}

// transfer records the new owner of an object and of its columns' sequences, its chunks or its multirange.
// It checks nothing.
func (c *Context) transfer(object catalog.Object, owner types.OID) error {
	access := c.Names.Catalog.AccessTo(object)
	if access.Grants != nil {
		access.Grants = access.Grants.Transferred(access.Owner, owner)
	}
	for id, grants := range access.Columns {
		access = access.WithColumn(id, grants.Transferred(access.Owner, owner))
	}
	access.Owner = owner
	err := c.saveAccess(access)
	for _, sequence := range c.Names.Catalog.Sequences(access.Object) {
		if err == nil {
			err = c.transfer(sequence, owner)
		}
	}
	if r, isRange := object.(*catalog.Range); isRange && !r.IsMultirange {
		err = cmp.Or(err, c.transfer(c.Names.Catalog.Object(r.Partner.OID), owner))
	}
	if table, isRelation := object.(*catalog.Relation); isRelation && table.IsHypertable() {
		for _, chunk := range c.Names.Catalog.Partitions(table.ID) {
			err = cmp.Or(err, c.transfer(chunk, owner))
		}
	}
	return err
}

// formerOwners returns the roles of DROP OWNED or REASSIGN OWNED.
func (c *Context) formerOwners(specs []*pg.Node, verb, doing string) (ids []types.OID, err error) {
	roles, err := c.roles(specs)
	for _, role := range roles {
		switch {
		case !c.rights().Inherits(role.ID):
			return nil, denied("permission denied to %s objects", verb).
				WithDetail(`Only roles with privileges of role "%s" may %s objects owned by it.`, role.Name, verb)
		case role.ID < catalog.FirstUserOID:
			return nil, pgerr.New(pgerr.DependentObjectsStillExist,
				"cannot %s objects owned by role %s because they are required by the database system", doing, role.Name)
		}
		ids = append(ids, role.ID)
	}
	return ids, err
}

func (c *Context) reassignOwned(reassign *pg.ReassignOwnedStmt) error {
	former, err := c.formerOwners(reassign.Roles, "reassign", "reassign ownership of")
	if err != nil {
		return err
	}
	newOwner, err := c.Role(reassign.Newrole)
	if err != nil {
		return err
	}
	for access := range catalog.All[*catalog.Access](c.Names.Catalog) {
		if object := c.Names.Catalog.Secured(access); slices.Contains(former, c.ownerID(object)) {
			if err := c.changeOwner(object, newOwner); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *Context) dropOwned(drop *pg.DropOwnedStmt) error {
	former, err := c.formerOwners(drop.Roles, "drop", "drop")
	if err != nil {
		return err
	}
	isTheirs := func(g privilege.Grant) bool { return slices.Contains(former, g.Grantee) }
	revokeAll := &grantChange{GrantStmt: &pg.GrantStmt{Behavior: pg.DropBehavior_DROP_CASCADE}, grantees: former}
	var targets []depend.Part
	for object := range catalog.All[catalog.Object](c.Names.Catalog) {
		switch record := object.(type) {
		case *catalog.Access:
			// A subscription stays, as a database does: only DROP SUBSCRIPTION drops its slot.
			stays := catalog.IsShared(record) || record.Class == privilege.Subscription
			if isOwned := slices.Contains(former, record.Owner); isOwned && !stays {
				targets = append(targets, depend.Part{Object: record.Object})
			} else if !isOwned && slices.ContainsFunc(record.AllGrants(), isTheirs) {
				// This takes back only what the current role could, so another grantor's grants stay.
				err = c.grantOn(c.Names.Catalog.Secured(record), revokeAll)
			}
		case *catalog.Relation:
			var emptied []depend.Part
			emptied, err = c.leavePolicies(record, former)
			targets = append(targets, emptied...)
		case *catalog.DefaultAccess:
			if slices.Contains(former, record.Role) {
				err = c.Editor.Erase(record.ID)
			} else if defaults := *record; slices.ContainsFunc(defaults.Grants, isTheirs) {
				defaults.Grants = lists.Without(defaults.Grants, isTheirs)
				err = c.saveDefaults(defaults)
			}
		}
		if err != nil {
			return err
		}
	}
	err = c.dropMemberships(func(m catalog.Membership) bool { return slices.Contains(former, m.Grantor) })
	if err != nil || len(targets) == 0 {
		return err
	}
	return c.Editor.Drop(drop.Behavior, targets...)
}

// describeUses lists what a role owns or has been granted, in every database.
func (c *Context) describeUses(role types.OID) (lines []string) {
	for _, dependent := range c.Names.Catalog.Dependents(role) {
		switch record := dependent.(type) {
		case *catalog.Access:
			if record.Owner == role {
				lines = append(lines, "owner of "+c.Editor.Describe(depend.Part{Object: record.Object}))
			} else {
				lines = append(lines, c.describeGrants(record, role)...)
			}
		case *catalog.Relation:
			for _, p := range record.Security.Policies {
				if slices.Contains(p.Roles, role) {
					policy := depend.Part{Object: record.ID, Constraint: p.ID}
					lines = append(lines, "target of "+c.Editor.Describe(policy))
				}
			}
		case *catalog.DefaultAccess:
			lines = append(lines, fmt.Sprintf("default privileges on new %ss belonging to role %s",
				record.Class, c.Store.Catalog().RightsOf(record.Role).Name))
		}
	}
	for id, objects := range c.Store.Catalogs() {
		count := len(slices.DeleteFunc(objects.Dependents(role), catalog.IsShared))
		switch name := objects.Object(id).Identity().Name.Text; {
		case id == c.Names.Catalog.DatabaseID() || count == 0:
		case count == 1:
			lines = append(lines, "1 object in database "+name)
		default:
			lines = append(lines, fmt.Sprintf("%d objects in database %s", count, name))
		}
	}
	return lines
}

// alterLanguageOwner takes what old dumps say of plpgsql, which is built in and so belongs to the first superuser.
func alterLanguageOwner(name string, owner *catalog.Role) error {
	switch {
	case name != "plpgsql" && name != "sql":
		return pgerr.New(pgerr.UndefinedObject, `language "%s" does not exist`, name)
	case owner.ID != catalog.FirstSuperuser:
		return pgerr.Unsupported("changing the owner of a language")
	}
	return nil
}
