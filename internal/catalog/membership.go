package catalog

import (
	"slices"

	"qserver/internal/types"
)

// Membership is a role's place in a group. A role has at most one for each group and grantor.
type Membership struct {
	// ID is 0 in a record that was stored without one.
	ID    types.OID `json:"id,omitempty"`
	Group types.OID `json:"group"`
	// Grantor is FirstSuperuser, or the role under whose ADMIN option the membership was granted.
	Grantor types.OID `json:"grantor"`
	// Admin lets the member manage the group, Inherit gives it the group's privileges, and Set allows SET ROLE.
	Admin   bool `json:"admin,omitempty"`
	Inherit bool `json:"inherit,omitempty"`
	Set     bool `json:"set,omitempty"`
}

// Memberships returns a copy of a role's. A stored one may name a grantor that has been dropped,
// whom no REVOKE could name, so it counts as granted by FirstSuperuser.
func (c *Catalog) Memberships(role *Role) (memberships []Membership) {
	for _, m := range role.MemberOf {
		if c.RoleByID(m.Grantor) == nil {
			m.Grantor = FirstSuperuser
		}
		i := IndexOfMembership(memberships, m.Group, m.Grantor)
		if i < 0 {
			memberships = append(memberships, m)
			continue
		}
		twin := &memberships[i]
		twin.Admin, twin.Inherit, twin.Set = twin.Admin || m.Admin, twin.Inherit || m.Inherit, twin.Set || m.Set
	}
	return memberships
}

// IndexOfMembership returns the place of the membership in a group that a grantor gave, or -1.
func IndexOfMembership(memberships []Membership, group, grantor types.OID) int {
	return slices.IndexFunc(memberships, func(m Membership) bool { return m.Group == group && m.Grantor == grantor })
}

// HoldsAdmin reports whether the role has been granted the ADMIN option on a group itself, not through another.
func (r *Role) HoldsAdmin(group types.OID) bool {
	return slices.ContainsFunc(r.MemberOf, func(m Membership) bool { return m.Group == group && m.Admin })
}

// RoleGrantor returns the role in whose name this one grants and revokes a group: the nearest
// one that holds the ADMIN option and whose privileges it has. It is nil if there is none.
func (r *Rights) RoleGrantor(group types.OID) *Role {
	if r.Superuser {
		return r.catalog.RoleByID(FirstSuperuser)
	}
	for _, id := range r.inherited {
		if candidate := r.catalog.RoleByID(id); candidate != nil && candidate.HoldsAdmin(group) {
			return candidate
		}
	}
	return nil
}
