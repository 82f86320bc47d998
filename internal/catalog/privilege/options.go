package privilege

import (
	"slices"

	"qserver/internal/types"
)

// Options follows the grant options on one object. A grant that is not the owner's rests on its grantor's option,
// which that role may hold itself or through a group.
type Options struct {
	Owner types.OID
	// Beside has the grants on the whole relation, where the object is a column.
	Beside List
	// Inherits reports whether a role has the privileges of another.
	Inherits func(role, group types.OID) bool
}

// of returns the privileges that a role may pass on.
func (o Options) of(l List, role types.OID) (grantable Set) {
	if o.Inherits(role, o.Owner) {
		return ^grantable
	}
	for _, g := range slices.Concat(l, o.Beside) {
		if o.Inherits(role, g.Grantee) {
			grantable |= g.Grantable
		}
	}
	return grantable
}

// Revoke is List.Without, and also takes away the grants that are left with no option to rest on.
// It reports whether there were any.
func (o Options) Revoke(l List, grant Grant) (_ List, cascaded bool) {
	i := l.index(grant)
	if i < 0 {
		return l, false
	}
	lost := l[i].Grantable & (grant.Held | grant.Grantable)
	l = l.Without(grant)
	lost &^= o.of(l, grant.Grantee)
	for {
		i := slices.IndexFunc(l, func(g Grant) bool { return g.Grantor == grant.Grantee && g.Held&lost != 0 })
		if i < 0 {
			return l, cascaded
		}
		l, _ = o.Revoke(l, Grant{Grantee: l[i].Grantee, Grantor: l[i].Grantor, Held: lost})
		cascaded = true
	}
}

// GrantsBack reports whether a grant passes on an option that its grantor owes to its grantee.
// That would close a cycle, which no REVOKE from above could break.
func (o Options) GrantsBack(l List, grant Grant) bool {
	for {
		i := slices.IndexFunc(l, func(g Grant) bool { return g.Grantee == grant.Grantee && g.Grantable != 0 })
		if i < 0 {
			return grant.Grantable&^o.of(l, grant.Grantor) != 0
		}
		l, _ = o.Revoke(l, l[i])
	}
}
