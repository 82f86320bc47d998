package catalog

import (
	"slices"
	"strings"

	"qserver/internal/catalog/privilege"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// Rights answers what one role may do, by one catalog.
type Rights struct {
	// Role has only its ID if it has been dropped, and then has the rights of PUBLIC.
	*Role
	catalog *Catalog
	// inherited has the role, and then the groups whose privileges it has.
	inherited []types.OID
	// snapshot is set by InSnapshot.
	snapshot *Rights
}

type rightsKey types.OID

// RightsOf returns a role's rights.
func (c *Catalog) RightsOf(id types.OID) *Rights {
	role := c.RoleByID(id)
	if role == nil {
		// This is not kept, since a client may ask about any number of IDs.
		return &Rights{Role: &Role{ID: id}, catalog: c}
	}
	return Derived(c, rightsKey(id), func() *Rights {
		return &Rights{Role: role, catalog: c, inherited: c.groups(id, func(m Membership) bool { return m.Inherit })}
	})
}

// InSnapshot returns the rights of a statement that reads an older catalog. GRANT and REVOKE hold
// for it at once. But a later grant does not open what has since been altered or dropped: the
// snapshot may still have a column that was removed for the very purpose of making that grant.
func (r *Rights) InSnapshot(older *Catalog) *Rights {
	both := *r
	both.snapshot = older.RightsOf(r.ID)
	return &both
}

// AccessTo returns the owner and the grants that count for an object.
func (r *Rights) AccessTo(object Object) Access {
	if _, isBuiltin := object.(*Builtin); !isBuiltin && r.snapshot != nil &&
		r.catalog.Object(object.Identity().ID) == nil {
		return r.snapshot.AccessTo(object)
	}
	return r.catalog.AccessTo(object)
}

// groups returns a role and those that it reaches through some of the memberships.
func (c *Catalog) groups(id types.OID, follows func(Membership) bool) []types.OID {
	found, databaseOwner := []types.OID{id}, c.AccessTo(&Database{ID: c.database}).Owner
	for i := 0; i < len(found); i++ {
		if found[i] == databaseOwner {
			found = append(found, DatabaseOwner)
		}
		if role := c.RoleByID(found[i]); role != nil {
			for _, membership := range role.MemberOf {
				if follows(membership) && !slices.Contains(found, membership.Group) {
					found = append(found, membership.Group)
				}
			}
		}
	}
	return found
}

// Groups returns the role and all that it is a member of, directly or not.
func (r *Rights) Groups() []types.OID {
	return r.catalog.groups(r.ID, func(Membership) bool { return true })
}

// Inherits reports whether the role has the privileges of another.
func (r *Rights) Inherits(group types.OID) bool {
	return r.Superuser || slices.Contains(r.inherited, group)
}

// CanBecome reports whether the role may SET ROLE to another.
func (r *Rights) CanBecome(group types.OID) bool {
	return r.Superuser || slices.Contains(r.catalog.groups(r.ID, func(m Membership) bool { return m.Set }), group)
}

// Administers reports whether the role has the ADMIN option on another.
func (r *Rights) Administers(group types.OID) bool {
	return r.Superuser || r.ID != group && slices.ContainsFunc(r.Groups(), func(id types.OID) bool {
		return slices.ContainsFunc(r.catalog.RightsOf(id).MemberOf, func(m Membership) bool {
			return m.Group == group && m.Admin
		})
	})
}

// Owns reports whether the role may act as an object's owner.
func (r *Rights) Owns(object Object) bool {
	return r.Superuser || r.Inherits(r.AccessTo(object).Owner)
}

// blanketGrants has what the built-in groups may do to every object of a class.
var blanketGrants = map[types.OID]map[privilege.Class]privilege.Set{
	ReadAllData: {
		privilege.Schema: privilege.Usage, privilege.Table: privilege.Select, privilege.Sequence: privilege.Select,
	},
	WriteAllData: {
		privilege.Schema: privilege.Usage, privilege.Table: privilege.Insert | privilege.Update | privilege.Delete,
		privilege.Sequence: privilege.Update,
	},
	MaintainAllData: {privilege.Table: privilege.Maintain},
}

// Held returns the role's privileges on an object.
func (r *Rights) Held(object Object) (held privilege.Set) {
	if r.Superuser {
		return ^held
	}
	access := r.AccessTo(object)
	held = r.granted(access.InForce())
	for _, group := range r.inherited {
		held |= blanketGrants[group][access.Class]
	}
	if r.isOlder(access.Object) {
		held &= r.snapshot.Held(object)
	}
	return held
}

// granted returns what a list gives the role.
func (r *Rights) granted(grants privilege.List) (held privilege.Set) {
	for _, grant := range grants {
		if grant.Grantee == privilege.Public || r.Inherits(grant.Grantee) {
			held |= grant.Held
		}
	}
	return held
}

// isOlder reports whether the statement's snapshot has an object as it no longer is.
func (r *Rights) isOlder(id types.OID) bool {
	return r.snapshot != nil && r.snapshot.catalog.Object(id) != r.catalog.Object(id)
}

// Grantor returns the role in whose name this one can grant the most of some privileges, and which those are.
func (r *Rights) Grantor(object Object, wanted privilege.Set) (grantor types.OID, grantable privilege.Set) {
	access := r.AccessTo(object)
	return r.grantorIn(access.Owner, access.Grants, wanted)
}

func (r *Rights) grantorIn(
	owner types.OID, grants privilege.List, wanted privilege.Set,
) (grantor types.OID, grantable privilege.Set) {
	if r.Inherits(owner) {
		return owner, wanted
	}
	grantor = r.ID
	for _, candidate := range r.inherited {
		var options privilege.Set
		for _, grant := range grants {
			if grant.Grantee == candidate {
				options |= grant.Grantable & wanted
			}
		}
		if len(options.Each()) > len(grantable.Each()) {
			grantor, grantable = candidate, options
		}
	}
	return grantor, grantable
}

// Require fails unless the role has all of some privileges on an object.
func (r *Rights) Require(object Object, wanted privilege.Set) error {
	if wanted&^r.Held(object) != 0 {
		return Denied(object)
	}
	return nil
}

// RequireAny fails unless the role has one of some privileges on an object.
func (r *Rights) RequireAny(object Object, wanted privilege.Set) error {
	if wanted&r.Held(object) == 0 {
		return Denied(object)
	}
	return nil
}

// RequireOwner fails unless the role may act as an object's owner.
func (r *Rights) RequireOwner(object Object) error {
	if !r.Owns(object) {
		name, _, _ := strings.Cut(object.Identity().Name.Text, overloadMark)
		return pgerr.New(pgerr.InsufficientPrivilege, "must be owner of %s %s", Noun(object), name)
	}
	return nil
}

// Denied returns the error for a missing privilege.
func Denied(object Object) *pgerr.Error {
	noun := Noun(object)
	if f, ok := object.(*Function); ok && f.IsProcedure {
		noun = "procedure"
	} else if ok && f.Aggregate != nil {
		noun = "aggregate"
	}
	name, _, _ := strings.Cut(object.Identity().Name.Text, overloadMark)
	return pgerr.New(pgerr.InsufficientPrivilege, "permission denied for %s %s", noun, name)
}

// Noun returns what messages about privileges call an object's kind.
func Noun(object Object) string {
	if relation := AsRelation(object); relation != nil && relation.Kind != CompositeType {
		return relation.Kind.String()
	}
	return ClassOf(object).String()
}
