package privilege

import (
	"math/bits"
	"slices"

	"qserver/internal/types"
)

// Public is the grantee that stands for every role.
const Public types.OID = 0

// Grant is what one role has given another.
type Grant struct {
	Grantee types.OID `json:"grantee"`
	Grantor types.OID `json:"grantor"`
	Held    Set       `json:"held"`
	// Grantable is the part of Held that the grantee may pass on.
	Grantable Set `json:"grantable,omitempty"`
}

// Letters returns the privileges as an aclitem writes them.
func (g Grant) Letters() string {
	var text []byte
	for _, one := range g.Held.Each() {
		text = append(text, letters[bits.TrailingZeros16(uint16(one))])
		if g.Grantable&one != 0 {
			text = append(text, '*')
		}
	}
	return string(text)
}

// List has at most one grant for each grantee and grantor. Its methods return changed copies.
type List []Grant

// Default returns the list of an object on which nothing has been granted or revoked.
func (c Class) Default(owner types.OID) List {
	return List{}.With(Grant{Grantee: Public, Grantor: owner, Held: classes[c].public}).
		With(Grant{Grantee: owner, Grantor: owner, Held: c.All()})
}

func (l List) index(like Grant) int {
	return slices.IndexFunc(l, func(g Grant) bool { return g.Grantee == like.Grantee && g.Grantor == like.Grantor })
}

// With adds a grant.
func (l List) With(grant Grant) List {
	changed := append(List{}, l...)
	if i := l.index(grant); i >= 0 {
		changed[i].Held |= grant.Held
		changed[i].Grantable |= grant.Grantable
	} else if grant.Held != 0 {
		changed = append(changed, grant)
	}
	return changed
}

// Without takes away a grant's Held, and the right to pass on either that or its Grantable.
func (l List) Without(grant Grant) List {
	changed := append(List{}, l...)
	if i := l.index(grant); i >= 0 {
		changed[i].Held &^= grant.Held
		changed[i].Grantable &^= grant.Held | grant.Grantable
	}
	return slices.DeleteFunc(changed, func(g Grant) bool { return g.Held == 0 })
}

// Transferred puts one role in the place of another, as grantee and as grantor.
func (l List) Transferred(from, to types.OID) List {
	changed := List{}
	for _, g := range l {
		if g.Grantee == from {
			g.Grantee = to
		}
		if g.Grantor == from {
			g.Grantor = to
		}
		changed = changed.With(g)
	}
	return changed
}

// AppendRoles appends each grantee and grantor.
func (l List) AppendRoles(ids []types.OID) []types.OID {
	for _, g := range l {
		ids = append(ids, g.Grantee, g.Grantor)
	}
	return ids
}
