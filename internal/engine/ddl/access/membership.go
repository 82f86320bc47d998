package access

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/engine/option"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// membershipChange is a GRANT or REVOKE of a role.
type membershipChange struct {
	isGrant bool
	// options has the value of each of admin, inherit and set that the statement names.
	options map[string]bool
	// grantor is the role of GRANTED BY, or nil.
	grantor  *catalog.Role
	cascades bool
}

func membershipOptions(m *catalog.Membership) map[string]*bool {
	return map[string]*bool{"admin": &m.Admin, "inherit": &m.Inherit, "set": &m.Set}
}

func (c *Context) grantRoles(grant *pg.GrantRoleStmt) (err error) {
	change := membershipChange{
		isGrant: grant.IsGrant, options: map[string]bool{}, cascades: grant.Behavior == pg.DropBehavior_DROP_CASCADE,
	}
	for _, each := range option.List(grant.Opt) {
		if membershipOptions(new(catalog.Membership))[each.Defname] == nil {
			return each.Fail(pgerr.SyntaxError, `unrecognized role option "%s"`, each.Defname)
		}
		if change.options[each.Defname], err = each.Bool(); err != nil {
			return err
		}
	}
	if grant.Grantor != nil {
		if change.grantor, err = c.Role(grant.Grantor); err != nil {
			return err
		}
	}
	members, err := c.roles(grant.GranteeRoles)
	if err != nil {
		return err
	}
	for _, node := range grant.GrantedRoles {
		if len(node.GetAccessPriv().Cols) > 0 {
			return pgerr.New(pgerr.InvalidGrantOperation, "column names cannot be included in GRANT/REVOKE ROLE")
		}
		group, err := c.roleNamed(node.GetAccessPriv().PrivName)
		if err == nil {
			err = c.changeMembers(group, members, change)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// addListedMemberships carries out the IN ROLE, ROLE and ADMIN of CREATE ROLE.
func (c *Context) addListedMemberships(role *catalog.Role, options map[string]option.Option) error {
	listed := func(name string) []*pg.Node { return options[name].GetArg().GetList().GetItems() }
	groups, err := c.roles(listed("addroleto"))
	if err != nil {
		return err
	}
	for _, group := range groups {
		if err := c.changeMembers(group, []*catalog.Role{role}, membershipChange{isGrant: true}); err != nil {
			return err
		}
	}
	if err := c.changeListedMembers(role, listed("rolemembers"), membershipChange{isGrant: true}); err != nil {
		return err
	}
	asAdmin := membershipChange{isGrant: true, options: map[string]bool{"admin": true}}
	return c.changeListedMembers(role, listed("adminmembers"), asAdmin)
}

func (c *Context) changeListedMembers(group *catalog.Role, specs []*pg.Node, change membershipChange) error {
	members, err := c.roles(specs)
	if err != nil {
		return err
	}
	return c.changeMembers(group, members, change)
}

func (c *Context) changeMembers(group *catalog.Role, members []*catalog.Role, change membershipChange) error {
	if err := c.mayChangeMembers(group, change.isGrant); err != nil {
		return err
	}
	grantor, err := c.membershipGrantor(group, change)
	if err != nil {
		return err
	}
	grants := readRoleGrants(c.Names.Catalog, group.ID)
	if change.isGrant {
		if err := c.checkNewMembers(group, members); err != nil {
			return err
		}
		if change.options["admin"] && grants.grantsBack(grantor.ID, members) {
			return pgerr.New(pgerr.InvalidGrantOperation, "ADMIN option cannot be granted back to your own grantor")
		}
	}
	for _, member := range members {
		if change.isGrant {
			c.addMember(grants, member, grantor, change)
		} else if err := c.removeMember(grants, member, grantor, change); err != nil {
			return err
		}
	}
	return c.saveRoleGrants(grants)
}

func (c *Context) mayChangeMembers(group *catalog.Role, isGrant bool) error {
	verb := "revoke"
	if isGrant {
		verb = "grant"
	}
	switch refusal := denied(`permission denied to %s role "%s"`, verb, group.Name); {
	case isGrant && group.ID == catalog.DatabaseOwner:
		return pgerr.New(pgerr.FeatureNotSupported, `role "%s" cannot have explicit members`, group.Name)
	case group.Superuser && !c.rights().Superuser:
		return refusal.WithDetail(
			"Only roles with the SUPERUSER attribute may %s roles with the SUPERUSER attribute.", verb)
	case !c.rights().Administers(group.ID):
		return refusal.WithDetail(`Only roles with the ADMIN option on role "%s" may %s this role.`, group.Name, verb)
	}
	return nil
}

// membershipGrantor returns the role whose grants a statement makes or takes back.
func (c *Context) membershipGrantor(group *catalog.Role, change membershipChange) (*catalog.Role, error) {
	grantor := change.grantor
	if grantor == nil {
		grantor = c.rights().RoleGrantor(group.ID)
		if grantor == nil {
			// The option is held by a group whose privileges the role does not inherit. PostgreSQL's error is this.
			return nil, pgerr.New(pgerr.InternalError, "no possible grantors")
		}
		return grantor, nil
	}
	switch refusal := denied(`permission denied to grant privileges as role "%s"`, grantor.Name); {
	case !c.rights().Inherits(grantor.ID) && change.isGrant:
		return nil, refusal.WithDetail(
			`Only roles with privileges of role "%s" may grant privileges as this role.`, grantor.Name)
	case !c.rights().Inherits(grantor.ID):
		return nil, denied(`permission denied to revoke privileges granted by role "%s"`, grantor.Name).WithDetail(
			`Only roles with privileges of role "%s" may revoke privileges granted by this role.`, grantor.Name)
	case change.isGrant && grantor.ID != catalog.FirstSuperuser && !grantor.HoldsAdmin(group.ID):
		return nil, refusal.WithDetail(`The grantor must have the ADMIN option on role "%s".`, group.Name)
	}
	return grantor, nil
}

func (c *Context) checkNewMembers(group *catalog.Role, members []*catalog.Role) error {
	for _, member := range members {
		switch {
		case member.ID == catalog.DatabaseOwner:
			return pgerr.New(pgerr.FeatureNotSupported, `role "%s" cannot be a member of any role`, member.Name)
		case slices.Contains(c.Names.Catalog.RightsOf(group.ID).Groups(), member.ID):
			return pgerr.New(pgerr.InvalidGrantOperation, `role "%s" is a member of role "%s"`, group.Name, member.Name)
		}
	}
	return nil
}

func (c *Context) addMember(grants *roleGrants, member, grantor *catalog.Role, change membershipChange) {
	key := roleGrant{member.ID, grantor.ID}
	old, exists := grants.byKey[key]
	membership := old
	if !exists {
		membership = catalog.Membership{
			ID: c.Store.NewOID(), Group: grants.group, Grantor: grantor.ID, Inherit: member.Inherit, Set: true,
		}
	}
	for name, value := range change.options {
		*membershipOptions(&membership)[name] = value
	}
	if membership == old {
		c.notice(`role "%s" has already been granted membership in role "%s" by role "%s"`,
			member.Name, c.Names.Catalog.RoleByID(grants.group).Name, grantor.Name)
	}
	grants.set(key, membership)
}

func (c *Context) removeMember(grants *roleGrants, member, grantor *catalog.Role, change membershipChange) error {
	key := roleGrant{member.ID, grantor.ID}
	membership, exists := grants.byKey[key]
	if !exists {
		c.warn(pgerr.Warning, `role "%s" has not been granted membership in role "%s" by role "%s"`,
			member.Name, c.Names.Catalog.RoleByID(grants.group).Name, grantor.Name)
		return nil
	}
	hadAdmin := membership.Admin
	for name := range change.options {
		*membershipOptions(&membership)[name] = false
	}
	grants.set(key, membership)
	if len(change.options) == 0 {
		grants.remove(key)
	}
	if hadAdmin && grants.removeUnsupported(member.ID) && !change.cascades {
		return errDependentPrivileges
	}
	return nil
}

// saveRoleGrants writes each role whose memberships in the group have changed.
func (c *Context) saveRoleGrants(grants *roleGrants) error {
	for _, id := range grants.changed {
		member := c.Names.Catalog.RoleByID(id).Clone()
		member.MemberOf = grants.applyTo(id, c.Names.Catalog.Memberships(member))
		if err := c.Editor.Write(member); err != nil {
			return err
		}
	}
	return nil
}

// dropMemberships takes some memberships from every role, with no care for what was granted under them.
func (c *Context) dropMemberships(isDropped func(catalog.Membership) bool) error {
	for member := range catalog.All[*catalog.Role](c.Names.Catalog) {
		if !slices.ContainsFunc(member.MemberOf, isDropped) {
			continue
		}
		member = member.Clone()
		member.MemberOf = slices.DeleteFunc(member.MemberOf, isDropped)
		if err := c.Editor.Write(member); err != nil {
			return err
		}
	}
	return nil
}

// describeGrantedMemberships lists the memberships that a role has granted.
func (c *Context) describeGrantedMemberships(grantor types.OID) (lines []string) {
	for member := range catalog.All[*catalog.Role](c.Names.Catalog) {
		for _, m := range member.MemberOf {
			if m.Grantor == grantor {
				group := c.Names.Catalog.RoleByID(m.Group)
				lines = append(lines, "privileges for membership of role "+member.Name+" in role "+group.Name)
			}
		}
	}
	return lines
}
