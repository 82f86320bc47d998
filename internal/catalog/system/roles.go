package system

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

func roleCatalogs() map[string]producer {
	return map[string]producer{
		"pg_authid": roleRows, "pg_roles": roleRows, "pg_user": userRows, "pg_shadow": userRows, "pg_group": groupRows,
		"pg_auth_members": memberRows, "pg_db_role_setting": storedSettingRows, "pg_default_acl": defaultAccessRows,
		"pg_init_privs": initialGrantRows, "enabled_roles": enabledRoles, "applicable_roles": applicableRoles,
	}
}

// rights returns those of the current role.
func (in *Inspector) rights() *catalog.Rights { return in.RightsOf(in.Role) }

func (n Namer) ownerOf(id types.OID) types.OID {
	if object := n.object(id); object != nil {
		return n.Catalog.AccessTo(object).Owner
	}
	return catalog.FirstSuperuser
}

func (n Namer) roleName(id types.OID) string {
	if role := n.Catalog.RoleByID(id); role != nil {
		return role.Name
	}
	return ""
}

func (n Namer) ownerName(object types.OID) types.Value { return text(n.roleName(n.ownerOf(object))) }

func (n Namer) roleNamed(name string) (types.OID, error) {
	if role := n.Catalog.Role(name); role != nil {
		return role.ID, nil
	}
	return 0, pgerr.New(pgerr.UndefinedObject, `role "%s" does not exist`, name)
}

// FindRole reads a regrole.
func (n Namer) FindRole(text string) (types.OID, error) {
	name, err := simpleName(text)
	if err != nil {
		return 0, err
	}
	return n.roleNamed(name)
}

// NameRole writes a regrole.
func (n Namer) NameRole(id types.OID) string { return quoteIfAny(n.roleName(id)) }

const hiddenPassword = "********"

// password returns a verifier only from the two relations that have it, and those only to a superuser.
func (in *Inspector) password(t *table, r *catalog.Role) types.Value {
	switch {
	case t.relation.Name != "pg_authid" && t.relation.Name != "pg_shadow":
		return text(hiddenPassword)
	case !in.rights().Superuser:
		t.err = catalog.Denied(t.relation)
		return null
	}
	return optional(r.Verifier)
}

func validUntil(r *catalog.Role) types.Value {
	if r.ValidUntil == nil {
		return null
	}
	return number(*r.ValidUntil)
}

func roleRows(in *Inspector, t *table) {
	for r := range catalog.All[*catalog.Role](in.Catalog) {
		shown := row{
			"oid": number(r.ID), "rolname": text(r.Name), "rolsuper": flag(r.Superuser), "rolinherit": flag(r.Inherit),
			"rolcreaterole": flag(r.CreateRole), "rolcreatedb": flag(r.CreateDB), "rolcanlogin": flag(r.Login),
			"rolreplication": flag(r.Replication), "rolbypassrls": flag(r.BypassRLS),
			"rolconnlimit": number(r.ConnectionLimit),
			"rolpassword":  in.password(t, r), "rolvaliduntil": validUntil(r),
		}
		if t.relation.Kind == catalog.View {
			shown["rolconfig"] = array(r.Settings, text)
		}
		t.add(shown)
	}
}

func userRows(in *Inspector, t *table) {
	for r := range catalog.All[*catalog.Role](in.Catalog) {
		if r.Login {
			t.add(row{
				"usename": text(r.Name), "usesysid": number(r.ID),
				"usecreatedb": flag(r.CreateDB), "usesuper": flag(r.Superuser),
				"userepl": flag(r.Replication), "usebypassrls": flag(r.BypassRLS), "passwd": in.password(t, r),
				"valuntil": validUntil(r), "useconfig": array(r.Settings, text),
			})
		}
	}
}

func groupRows(in *Inspector, t *table) {
	roles := slices.Collect(catalog.All[*catalog.Role](in.Catalog))
	for _, group := range roles {
		var members []types.Value
		for _, r := range roles {
			if slices.ContainsFunc(r.MemberOf, func(m catalog.Membership) bool { return m.Group == group.ID }) {
				members = append(members, number(r.ID))
			}
		}
		if !group.Login {
			t.add(row{
				"groname": text(group.Name), "grosysid": number(group.ID), "grolist": types.ListOf(members).Value(),
			})
		}
	}
}

func memberRows(in *Inspector, t *table) {
	derived := derivedOIDs{}
	for r := range catalog.All[*catalog.Role](in.Catalog) {
		for _, m := range in.Catalog.Memberships(r) {
			if m.ID == 0 {
				m.ID = derived.of(r.ID, m.Group, m.Grantor)
			}
			t.add(row{
				"oid": number(m.ID), "roleid": number(m.Group), "member": number(r.ID), "grantor": number(m.Grantor),
				"admin_option": flag(m.Admin), "inherit_option": flag(m.Inherit), "set_option": flag(m.Set),
			})
		}
	}
}

// initialGrantRows tells pg_dump that the grants on the built-in schemas need no restoring.
func initialGrantRows(in *Inspector, t *table) {
	addMembersInitialGrants(in, t)
	for schema := range catalog.All[*catalog.Schema](Objects()) {
		t.add(row{
			"objoid": number(schema.ID), "classoid": number(namespaceCatalog),
			"privtype": number('i'), "initprivs": in.acl(schema),
		})
	}
}

func storedSettingRows(in *Inspector, t *table) {
	add := func(database, role types.OID, settings []string) {
		if len(settings) > 0 {
			t.add(row{"setdatabase": number(database), "setrole": number(role), "setconfig": array(settings, text)})
		}
	}
	for d := range catalog.All[*catalog.Database](in.Catalog) {
		add(d.ID, 0, d.Settings)
	}
	for r := range catalog.All[*catalog.Role](in.Catalog) {
		add(0, r.ID, r.Settings)
	}
}

func enabledRoles(in *Inspector, t *table) {
	for r := range catalog.All[*catalog.Role](in.Catalog) {
		if in.rights().Inherits(r.ID) {
			t.add(row{"role_name": text(r.Name)})
		}
	}
}

func applicableRoles(in *Inspector, t *table) {
	for r := range catalog.All[*catalog.Role](in.Catalog) {
		for _, m := range r.MemberOf {
			if in.rights().Inherits(r.ID) {
				t.add(row{
					"grantee": text(r.Name), "role_name": text(in.roleName(m.Group)), "is_grantable": yesOrNo(m.Admin),
				})
			}
		}
	}
}
