package access

import (
	"cmp"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/depend"
	"qserver/internal/engine/option"
	"qserver/internal/engine/password"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// Role returns the role that a statement names. nil stands for the current one.
func (c *Context) Role(spec *pg.RoleSpec) (*catalog.Role, error) {
	switch spec.GetRoletype() {
	case pg.RoleSpecType_ROLESPEC_CSTRING:
		return c.roleNamed(spec.Rolename)
	case pg.RoleSpecType_ROLESPEC_PUBLIC:
		return c.roleNamed("public")
	case pg.RoleSpecType_ROLESPEC_SESSION_USER:
		return c.roleNamed(c.Names.Catalog.RightsOf(c.Names.SessionRole).Name)
	default:
		return c.roleNamed(c.rights().Name)
	}
}

func (c *Context) roleNamed(name string) (*catalog.Role, error) {
	if role := c.Names.Catalog.Role(name); role != nil {
		return role, nil
	}
	return nil, pgerr.New(pgerr.UndefinedObject, `role "%s" does not exist`, name)
}

func (c *Context) roles(specs []*pg.Node) (roles []*catalog.Role, err error) {
	for _, spec := range specs {
		role, err := c.Role(spec.GetRoleSpec())
		if err != nil {
			return nil, err
		}
		roles = append(roles, role)
	}
	return roles, nil
}

func checkRoleName(name string) *pgerr.Error {
	if strings.HasPrefix(name, "pg_") {
		return pgerr.New(pgerr.ReservedName, `role name "%s" is reserved`, name).
			WithDetail(`Role names starting with "pg_" are reserved.`)
	}
	return nil
}

// attribute is a flag of a role. One with a keyword can be given only by a role that has it.
type attribute struct {
	option, keyword string
	field           func(*catalog.Role) *bool
}

var attributes = []attribute{
	{"superuser", "SUPERUSER", func(r *catalog.Role) *bool { return &r.Superuser }},
	{"createdb", "CREATEDB", func(r *catalog.Role) *bool { return &r.CreateDB }},
	{"isreplication", "REPLICATION", func(r *catalog.Role) *bool { return &r.Replication }},
	{"bypassrls", "BYPASSRLS", func(r *catalog.Role) *bool { return &r.BypassRLS }},
	{"createrole", "", func(r *catalog.Role) *bool { return &r.CreateRole }},
	{"canlogin", "", func(r *catalog.Role) *bool { return &r.Login }},
	{"inherit", "", func(r *catalog.Role) *bool { return &r.Inherit }},
}

func (c *Context) mayGive(a attribute) bool {
	return a.keyword == "" || c.rights().Superuser || *a.field(c.rights().Role)
}

func (c *Context) createRole(create *pg.CreateRoleStmt) error {
	options, err := option.ByName(create.Options)
	if err != nil {
		return err
	}
	creator, refusal := c.rights(), denied("permission denied to create role")
	if !creator.Superuser && !creator.CreateRole {
		return refusal.WithDetail("Only roles with the CREATEROLE attribute may create roles.")
	}
	for _, a := range attributes {
		if given, found := options[a.option]; found && given.Arg.GetBoolean().GetBoolval() && !c.mayGive(a) {
			return refusal.WithDetail("Only roles with the %s attribute may create roles with the %[1]s attribute.",
				a.keyword)
		}
	}
	if err := checkRoleName(create.Role); err != nil {
		return err
	}
	role := &catalog.Role{
		ID: c.Store.NewOID(), Name: create.Role, Login: create.StmtType == pg.RoleStmtType_ROLESTMT_USER,
		Inherit: true, ConnectionLimit: catalog.NoLimit,
	}
	if err := c.saveRole(role, options); err != nil {
		return err
	}
	if !creator.Superuser {
		administrator := c.Names.Catalog.RoleByID(creator.ID).Clone()
		administrator.MemberOf = append(administrator.MemberOf, catalog.Membership{
			ID: c.Store.NewOID(), Group: role.ID, Grantor: catalog.FirstSuperuser, Admin: true,
		})
		if err := c.Editor.Write(administrator); err != nil {
			return err
		}
	}
	return c.addListedMemberships(role, options)
}

// saveRole applies the options that CREATE ROLE and ALTER ROLE share to a clone.
func (c *Context) saveRole(role *catalog.Role, options map[string]option.Option) (err error) {
	for _, a := range attributes {
		if given, found := options[a.option]; found {
			*a.field(role) = given.Arg.GetBoolean().GetBoolval()
		}
	}
	if given, found := options["connectionlimit"]; found {
		if role.ConnectionLimit, err = connectionLimit(given); err != nil {
			return err
		}
	}
	if given, found := options["validUntil"]; found {
		until, err := types.TimestampTZ.ParseText(given.Arg.GetString_().GetSval(), c.Env)
		if err != nil {
			return err
		}
		role.ValidUntil = &until.Word
	}
	if given, found := options["password"]; found {
		if err := c.setPassword(role, given.Arg); err != nil {
			return err
		}
	}
	if _, found := options["sysid"]; found {
		c.notice("SYSID can no longer be specified")
	}
	if role.ID == catalog.FirstSuperuser && !role.Superuser {
		return pgerr.New(pgerr.FeatureNotSupported, "permission denied to alter role").
			WithDetail("The bootstrap superuser must have the SUPERUSER attribute.")
	}
	return c.Editor.Write(role)
}

func connectionLimit(given option.Option) (int, error) {
	switch number := given.Arg.GetInteger(); {
	case given.Arg == nil:
		return catalog.NoLimit, nil
	case number == nil:
		return 0, pgerr.New(pgerr.SyntaxError, "%s requires an integer value", given.Defname)
	case number.Ival < catalog.NoLimit:
		return 0, pgerr.New(pgerr.InvalidParameterValue, "invalid connection limit: %d", number.Ival)
	default:
		return int(number.Ival), nil
	}
}

func (c *Context) setPassword(role *catalog.Role, given *pg.Node) (err error) {
	role.Verifier = ""
	switch {
	case given == nil:
	case role.ID == catalog.FirstSuperuser && c.Session.HasServerPassword():
		return pgerr.New(pgerr.ObjectNotInPrerequisiteState,
			`the password of role "%s" is set as the server starts`, role.Name).
			WithHint("Change QSERVER_PASSWORD, and restart the server.")
	case given.GetString_().GetSval() == "":
		c.notice("empty string is not a valid password, clearing password")
	default:
		role.Verifier, err = password.Verifier(given.GetString_().Sval)
	}
	return err
}

// alteredRole returns a clone of the role that an ALTER names.
func (c *Context) alteredRole(spec *pg.RoleSpec) (*catalog.Role, error) {
	if err := checkRoleName(spec.Rolename); err != nil {
		return nil, err.WithDetail("Cannot alter reserved roles.")
	}
	role, err := c.Role(spec)
	if err != nil {
		return nil, err
	}
	return role.Clone(), nil
}

// mayManage fails unless the current role may alter, rename or drop another.
func (c *Context) mayManage(role *catalog.Role, verb string) error {
	switch rights, refusal := c.rights(), denied("permission denied to %s role", verb); {
	case rights.Superuser:
	case role.Superuser:
		return refusal.WithDetail("Only roles with the SUPERUSER attribute may %s roles with the SUPERUSER attribute.",
			verb)
	case !rights.CreateRole || !rights.Administers(role.ID):
		return refusal.WithDetail(
			`Only roles with the CREATEROLE attribute and the ADMIN option on role "%s" may %s this role.`,
			role.Name, verb)
	}
	return nil
}

func (c *Context) alterRole(alter *pg.AlterRoleStmt) error {
	options, err := option.ByName(alter.Options)
	if err != nil {
		return err
	}
	role, err := c.alteredRole(alter.Role)
	if err != nil {
		return err
	}
	if members, found := options["rolemembers"]; found {
		return c.alterGroup(role, members.Arg.GetList().GetItems(), alter.Action > 0)
	}
	if _, hasPassword := options["password"]; !hasPassword || len(options) > 1 || role.ID != c.Names.Role {
		if err := c.mayManage(role, "alter"); err != nil {
			return err
		}
	}
	for _, a := range attributes {
		if _, found := options[a.option]; found && !c.mayGive(a) {
			return denied("permission denied to alter role").
				WithDetail("Only roles with the %s attribute may change the %[1]s attribute.", a.keyword)
		}
	}
	return c.saveRole(role, options)
}

// alterGroup is ALTER GROUP with ADD USER or DROP USER.
func (c *Context) alterGroup(group *catalog.Role, members []*pg.Node, adds bool) error {
	switch rights := c.rights(); {
	case group.Superuser && !rights.Superuser:
		return c.mayManage(group, "alter")
	case !rights.Administers(group.ID):
		return denied("permission denied to alter role").
			WithDetail(`Only roles with the ADMIN option on role "%s" may add or drop members.`, group.Name)
	}
	return c.changeListedMembers(group, members, membershipChange{isGrant: adds})
}

func (c *Context) alterRoleSettings(alter *pg.AlterRoleSetStmt) error {
	if alter.Role == nil || alter.Database != "" {
		return pgerr.Unsupported("ALTER ROLE with ALL or IN DATABASE")
	}
	role, err := c.alteredRole(alter.Role)
	if err == nil && role.ID != c.Names.Role {
		err = c.mayManage(role, "alter")
	}
	if err != nil {
		return err
	}
	if role.Settings, err = c.Session.StoredSettings(role.Settings, alter.Setstmt); err != nil {
		return err
	}
	return c.Editor.Write(role)
}

func (c *Context) renameRole(rename *pg.RenameStmt) error {
	role, err := c.roleNamed(rename.Subname)
	if err != nil {
		return err
	}
	switch reserved := cmp.Or(checkRoleName(role.Name), checkRoleName(rename.Newname)); {
	case role.ID == c.Names.SessionRole:
		return pgerr.New(pgerr.FeatureNotSupported, "session user cannot be renamed")
	case role.ID == c.Names.Role:
		return pgerr.New(pgerr.FeatureNotSupported, "current user cannot be renamed")
	case reserved != nil:
		return reserved
	case role.ID == catalog.FirstSuperuser:
		return pgerr.Unsupported(`renaming role "%s"`, role.Name)
	}
	if err := c.mayManage(role, "rename"); err != nil {
		return err
	}
	role = role.Clone()
	role.Name = rename.Newname
	return c.Editor.Write(role)
}

func (c *Context) dropRoles(drop *pg.DropRoleStmt) error {
	if !c.rights().Superuser && !c.rights().CreateRole {
		return denied("permission denied to drop role").
			WithDetail(
				"Only roles with the CREATEROLE attribute and the ADMIN option on the target roles may drop roles.")
	}
	var dropped []*catalog.Role
	for _, node := range drop.Roles {
		spec := node.GetRoleSpec()
		if spec.Roletype != pg.RoleSpecType_ROLESPEC_CSTRING {
			return pgerr.New(pgerr.InvalidParameterValue, "cannot use special role specifier in DROP ROLE")
		}
		role, err := c.Role(spec)
		if err != nil {
			err = c.skipOrFail(drop.MissingOk, err)
		} else {
			dropped, err = append(dropped, role), c.mayDropRole(role)
		}
		if err != nil {
			return err
		}
	}
	// All go before any is checked, since a role may go together with the memberships that it granted. That also
	// locks each, so that no database gains an object of the role's after it has been searched.
	for _, role := range dropped {
		if err := c.eraseRole(role.ID); err != nil {
			return err
		}
	}
	for _, role := range dropped {
		if lines := append(c.describeGrantedMemberships(role.ID), c.describeUses(role.ID)...); len(lines) > 0 {
			return pgerr.New(pgerr.DependentObjectsStillExist,
				`role "%s" cannot be dropped because some objects depend on it`, role.Name).
				WithDetail("%s", depend.Summarize(lines))
		}
	}
	return nil
}

func (c *Context) mayDropRole(role *catalog.Role) error {
	switch err := c.mayManage(role, "drop"); {
	case role.ID == c.Names.Role:
		return pgerr.New(pgerr.ObjectInUse, "current user cannot be dropped")
	case role.ID == c.Names.SessionRole:
		return pgerr.New(pgerr.ObjectInUse, "session user cannot be dropped")
	case err != nil:
		return err
	case role.ID < catalog.FirstUserOID:
		return pgerr.New(pgerr.DependentObjectsStillExist,
			"cannot drop role %s because it is required by the database system", role.Name)
	}
	return nil
}

// eraseRole drops a role and all memberships in it. A statement may name the role twice.
func (c *Context) eraseRole(id types.OID) error {
	if c.Names.Catalog.RoleByID(id) == nil {
		return nil
	}
	if err := c.Editor.Erase(id); err != nil {
		return err
	}
	return c.dropMemberships(func(m catalog.Membership) bool { return m.Group == id })
}
