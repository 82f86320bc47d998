package access

import (
	"maps"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/types"
)

// roleGrants is a working copy of all the memberships in one group. They form a tree: each was granted by the first
// superuser, or by a member with the ADMIN option, and cannot outlast that option.
type roleGrants struct {
	group types.OID
	byKey map[roleGrant]catalog.Membership
	// changed has the members that need saving.
	changed []types.OID
}

type roleGrant struct{ member, grantor types.OID }

func readRoleGrants(objects *catalog.Catalog, group types.OID) *roleGrants {
	grants := &roleGrants{group: group, byKey: map[roleGrant]catalog.Membership{}}
	for role := range catalog.All[*catalog.Role](objects) {
		for _, m := range objects.Memberships(role) {
			if m.Group == group {
				grants.byKey[roleGrant{role.ID, m.Grantor}] = m
			}
		}
	}
	return grants
}

func (g *roleGrants) set(key roleGrant, membership catalog.Membership) {
	g.byKey[key] = membership
	g.markChanged(key.member)
}

func (g *roleGrants) remove(key roleGrant) {
	delete(g.byKey, key)
	g.markChanged(key.member)
}

// markChanged keeps the members in order, so that all statements lock them in the same one.
func (g *roleGrants) markChanged(member types.OID) {
	if i, found := slices.BinarySearch(g.changed, member); !found {
		g.changed = slices.Insert(g.changed, i, member)
	}
}

func (g *roleGrants) isAdmin(member types.OID) bool {
	for key, membership := range g.byKey {
		if key.member == member && membership.Admin {
			return true
		}
	}
	return false
}

// removeUnsupported is called when a role has lost a grant of the ADMIN option. Unless it has another, this removes
// what it granted, and so on down the tree. It reports whether there was any such membership.
func (g *roleGrants) removeUnsupported(grantor types.OID) (found bool) {
	if g.isAdmin(grantor) {
		return false
	}
	return g.removeAll(func(key roleGrant) bool { return key.grantor == grantor })
}

// removeAll removes some memberships, with those that were granted under them, and reports whether there were any.
func (g *roleGrants) removeAll(isRemoved func(roleGrant) bool) (found bool) {
	for key, membership := range g.byKey {
		if !isRemoved(key) {
			continue
		}
		found = true
		g.remove(key)
		if membership.Admin {
			g.removeUnsupported(key.member)
		}
	}
	return found
}

// grantsBack reports whether a grantor owes its own ADMIN option to some members. Granting the option to
// them would close a cycle, which no REVOKE from above could break.
func (g *roleGrants) grantsBack(grantor types.OID, members []*catalog.Role) bool {
	if grantor == catalog.FirstSuperuser {
		return false
	}
	isListed := func(id types.OID) bool {
		return slices.ContainsFunc(members, func(member *catalog.Role) bool { return member.ID == id })
	}
	without := roleGrants{byKey: maps.Clone(g.byKey)}
	without.removeAll(func(key roleGrant) bool { return isListed(key.member) })
	return isListed(catalog.FirstSuperuser) || !without.isAdmin(grantor)
}

// applyTo brings a member's list of memberships, in all groups, up to date.
func (g *roleGrants) applyTo(member types.OID, memberships []catalog.Membership) []catalog.Membership {
	for key, membership := range g.byKey {
		if key.member != member {
			continue
		}
		if i := catalog.IndexOfMembership(memberships, g.group, key.grantor); i >= 0 {
			memberships[i] = membership
		} else {
			memberships = append(memberships, membership)
		}
	}
	return slices.DeleteFunc(memberships, func(m catalog.Membership) bool {
		_, remains := g.byKey[roleGrant{member, m.Grantor}]
		return m.Group == g.group && !remains
	})
}
