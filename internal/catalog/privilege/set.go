// Package privilege has the things that a role may be allowed to do to an
// object, and the lists that record who allowed them to whom.
package privilege

import (
	"math/bits"
	"slices"
	"strings"
)

// Set has a bit for each privilege. The bits are stored, and are in the order in which an aclitem lists them.
type Set uint16

// The privileges.
const (
	Insert Set = 1 << iota
	Select
	Update
	Delete
	Truncate
	References
	Trigger
	Execute
	Usage
	Create
	Temporary
	Connect
	Maintain
)

// OnColumns are the privileges that single columns take.
const OnColumns = Insert | Select | Update | References

const letters = "arwdDxtXUCTcm"

var keywords = []string{
	"INSERT", "SELECT", "UPDATE", "DELETE", "TRUNCATE", "REFERENCES", "TRIGGER",
	"EXECUTE", "USAGE", "CREATE", "TEMPORARY", "CONNECT", "MAINTAIN",
}

// Named returns the privilege that a keyword stands for, or none.
func Named(keyword string) Set {
	if strings.EqualFold(keyword, "temp") {
		return Temporary
	}
	if i := slices.Index(keywords, strings.ToUpper(keyword)); i >= 0 {
		return 1 << i
	}
	return 0
}

// Each returns the privileges of a set, one by one.
func (s Set) Each() (each []Set) {
	for ; s != 0; s &= s - 1 {
		each = append(each, s&-s)
	}
	return each
}

// Keyword returns the name of a single privilege.
func (s Set) Keyword() string { return keywords[bits.TrailingZeros16(uint16(s))] }

// Class is a group of objects that take the same privileges, with the letters of acldefault.
type Class byte

// The classes.
const (
	Database Class = 'd'
	Schema   Class = 'n'
	Table    Class = 'r'
	Sequence Class = 's'
	Function Class = 'f'
	Type     Class = 'T'
	Language Class = 'l'
	// Subscription has an owner, and no privileges.
	Subscription Class = 'B'
	// Statistics has an owner, and no privileges.
	Statistics Class = 'X'
	// Extension has an owner, and no privileges.
	Extension Class = 'E'
	// Collation has an owner, and no privileges.
	Collation Class = 'C'
)

var classes = map[Class]struct {
	noun        string
	all, public Set
}{
	Database: {"database", Create | Temporary | Connect, Temporary | Connect},
	Schema:   {"schema", Usage | Create, 0},
	Table:    {"relation", Insert | Select | Update | Delete | Truncate | References | Trigger | Maintain, 0},
	Sequence: {"sequence", Usage | Select | Update, 0},
	Function: {"function", Execute, Execute},
	Type:     {"type", Usage, Usage},
	Language: {"language", Usage, Usage},

	Statistics:   {noun: "statistics object"},
	Subscription: {"subscription", 0, 0},

	Extension: {noun: "extension"},
	Collation: {noun: "collation"},
}

// All returns the privileges that objects of the class have.
func (c Class) All() Set { return classes[c].all }

// String returns the noun that messages use.
func (c Class) String() string { return classes[c].noun }
