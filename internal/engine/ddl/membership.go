package ddl

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/engine/option"
	"qserver/internal/pgerr"
)

// membershipChange is a GRANT or REVOKE of a role.
type membershipChange struct {
	isGrant bool
	// options has the value of each of admin, inherit and set that the statement names.
	options map[string]bool
}

func membershipOptions(m *catalog.Membership) map[string]*bool {
	return map[string]*bool{"admin": &m.Admin, "inherit": &m.Inherit, "set": &m.Set}
}

func (c *Context) grantRoles(grant *pg.GrantRoleStmt) (err error) {
	change := membershipChange{isGrant: grant.IsGrant, options: map[string]bool{}}
	for _, each := range option.List(grant.Opt) {
		if membershipOptions(new(catalog.Membership))[each.Defname] == nil {
			return each.Fail(pgerr.SyntaxError, `unrecognized role option "%s"`, each.Defname)
		}
		if change.options[each.Defname], err = each.Bool(); err != nil {
			return err
		}
	}
	if err := c.checkGrantor(grant.Grantor); err != nil {
		return err
	}
	for _, node := range grant.GrantedRoles {
		if len(node.GetAccessPriv().Cols) > 0 {
			return pgerr.New(pgerr.InvalidGrantOperation, "column names cannot be included in GRANT/REVOKE ROLE")
		}
		group, err := c.roleNamed(node.GetAccessPriv().PrivName)
		if err == nil {
			err = c.changeMembers(group, grant.GranteeRoles, change)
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
		if err := c.changeMembership(group, c.Names.Catalog.RoleByID(role.ID), membershipChange{isGrant: true}); err != nil {
			return err
		}
	}
	if err := c.changeMembers(role, listed("rolemembers"), membershipChange{isGrant: true}); err != nil {
		return err
	}
	return c.changeMembers(role, listed("adminmembers"), membershipChange{isGrant: true, options: map[string]bool{"admin": true}})
}

func (c *Context) changeMembers(group *catalog.Role, specs []*pg.Node, change membershipChange) error {
	for _, spec := range specs {
		member, err := c.role(spec.GetRoleSpec())
		if err == nil {
			err = c.changeMembership(group, member, change)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *Context) checkMembershipChange(group, member *catalog.Role, isGrant bool) error {
	verb := "revoke"
	if isGrant {
		verb = "grant"
	}
	switch refusal := denied(`permission denied to %s role "%s"`, verb, group.Name); {
	case isGrant && group.ID == catalog.DatabaseOwner:
		return pgerr.New(pgerr.FeatureNotSupported, `role "%s" cannot have explicit members`, group.Name)
	case group.Superuser && !c.rights().Superuser:
		return refusal.WithDetail("Only roles with the SUPERUSER attribute may %s roles with the SUPERUSER attribute.", verb)
	case !c.rights().Administers(group.ID):
		return refusal.WithDetail(`Only roles with the ADMIN option on role "%s" may %s this role.`, group.Name, verb)
	case isGrant && member.ID == catalog.DatabaseOwner:
		return pgerr.New(pgerr.FeatureNotSupported, `role "%s" cannot be a member of any role`, member.Name)
	case isGrant && slices.Contains(c.Names.Catalog.RightsOf(group.ID).Groups(), member.ID):
		return pgerr.New(pgerr.InvalidGrantOperation, `role "%s" is a member of role "%s"`, group.Name, member.Name)
	}
	return nil
}

func (c *Context) changeMembership(group, member *catalog.Role, change membershipChange) error {
	if err := c.checkMembershipChange(group, member, change.isGrant); err != nil {
		return err
	}
	grantor := c.rights().Role
	if grantor.Superuser {
		grantor = c.Names.Catalog.RoleByID(catalog.FirstSuperuser)
	}
	changed := member.Clone()
	i := slices.IndexFunc(member.MemberOf, func(m catalog.Membership) bool { return m.Group == group.ID && m.Grantor == grantor.ID })
	if i < 0 && !change.isGrant {
		// An administrator may take away what another has granted.
		i = slices.IndexFunc(member.MemberOf, func(m catalog.Membership) bool { return m.Group == group.ID })
	}
	switch {
	case i < 0 && !change.isGrant:
		c.warn(pgerr.Warning, `role "%s" has not been granted membership in role "%s" by role "%s"`, member.Name, group.Name, grantor.Name)
		return nil
	case !change.isGrant && len(change.options) == 0:
		changed.MemberOf = slices.Delete(changed.MemberOf, i, i+1)
	case i < 0:
		i = len(changed.MemberOf)
		changed.MemberOf = append(changed.MemberOf, catalog.Membership{Group: group.ID, Grantor: grantor.ID, Inherit: member.Inherit, Set: true})
	}
	for name, value := range change.options {
		*membershipOptions(&changed.MemberOf[i])[name] = value && change.isGrant
	}
	if change.isGrant && slices.Equal(changed.MemberOf, member.MemberOf) {
		c.notice(`role "%s" has already been granted membership in role "%s" by role "%s"`, member.Name, group.Name, grantor.Name)
	}
	return c.write(changed)
}

func (c *Context) warn(code pgerr.Code, format string, args ...any) {
	c.Session.Notify(pgerr.Notice(pgerr.SeverityWarning, code, format, args...))
}
