package types

import "cmp"

// Collation is the name of a collation, or empty for none. All sort by code point,
// and differ only in which characters they take for letters, spaces and the like.
type Collation string

// The collations of text and of name.
const (
	DefaultCollation Collation = "default"
	CCollation       Collation = "C"
)

// UnicodeCollation knows all letters, whatever the database's locale.
const UnicodeCollation Collation = "pg_c_utf8"

var collationOIDs = map[Collation]OID{
	DefaultCollation: 100, UnicodeCollation: 811, CCollation: 950, "POSIX": 951, "ucs_basic": 962, "C.utf8": 12351,
}

// CollationNamed returns the collation with a name, or none.
func CollationNamed(name string) Collation {
	if collationOIDs[Collation(name)] == 0 {
		return ""
	}
	return Collation(name)
}

// OID returns PostgreSQL's ID for the collation, and 0 for none.
func (c Collation) OID() OID { return collationOIDs[c] }

// IsASCII reports whether the collation gives a case and a class to ASCII's characters alone.
func (c Collation) IsASCII(env *Env) bool {
	return c == CCollation || c == "POSIX" || c == "ucs_basic" || c == DefaultCollation && env.HasASCIILocale
}

// Collation returns the collation that values of the type have unless they are given another.
func (t *Type) Collation() Collation {
	switch element := cmp.Or(t.Elem, t); {
	case element.Is(Name):
		return CCollation
	case element.Category == CategoryString:
		return DefaultCollation
	}
	return ""
}
