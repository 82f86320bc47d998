package types

import (
	"cmp"
	"unicode"
	"unicode/utf8"
)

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

// Ctype is the rules by which a collation gives characters a case and classes, as LC_CTYPE does.
type Ctype uint8

const (
	// LocaleCtype is that of the C library's locale C.UTF-8.
	LocaleCtype Ctype = iota
	// ASCIICtype gives none to characters outside ASCII.
	ASCIICtype
	// UnicodeCtype goes by Unicode's properties alone, as PostgreSQL's built-in provider does.
	UnicodeCtype
)

// Ctype returns the collation's rules for characters.
func (c Collation) Ctype(env *Env) Ctype {
	switch c {
	case DefaultCollation:
		return env.Ctype
	case CCollation, "POSIX", "ucs_basic":
		return ASCIICtype
	case UnicodeCollation:
		return UnicodeCtype
	}
	return LocaleCtype
}

// Collation returns a collation that has the rules.
func (c Ctype) Collation() Collation {
	return [...]Collation{LocaleCtype: "C.utf8", ASCIICtype: CCollation, UnicodeCtype: UnicodeCollation}[c]
}

// Knows reports whether a character can have a case or a class.
func (c Ctype) Knows(r rune) bool { return r < utf8.RuneSelf || c != ASCIICtype }

// IsAlphanumeric reports whether a character is a letter or a digit. Only the locale counts other scripts' digits.
func (c Ctype) IsAlphanumeric(r rune) bool {
	return c.Knows(r) && IsAlphanumeric(r) && (c == LocaleCtype || r < utf8.RuneSelf || !unicode.IsDigit(r))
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
