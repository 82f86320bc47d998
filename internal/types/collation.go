package types

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"qserver/internal/types/locale"
)

// Collation identifies a collation: one of pg_catalog by its name, and a user's by "#" and its ID, so that it may be
// renamed. It is empty for none. catalog.Collations tells what one stands for.
type Collation string

// The collations of text and of name.
const (
	DefaultCollation Collation = "default"
	CCollation       Collation = "C"
)

const userCollationMark = "#"

// UserCollation returns the user's collation with an ID.
func UserCollation(id OID) Collation { return Collation(userCollationMark + strconv.Itoa(int(id))) }

// UserID returns the ID of a user's collation, and 0 for any other.
func (c Collation) UserID() OID {
	digits, isUsers := strings.CutPrefix(string(c), userCollationMark)
	if !isUsers {
		return 0
	}
	id, _ := strconv.ParseUint(digits, 10, 32)
	return OID(id)
}

// OID returns the ID by which the catalogs know the collation, and 0 for none.
func (c Collation) OID() OID {
	if id := c.UserID(); id != 0 || c == "" {
		return id
	}
	return OID(locale.Named(string(c)).ID)
}

// IsDefault reports whether the collation is the database's, or none.
func (c Collation) IsDefault() bool { return c == "" || c == DefaultCollation }

// Ctype is the rules by which a collation gives characters a case and classes, as LC_CTYPE does.
type Ctype uint8

const (
	// LocaleCtype is that of the C library's locale C.UTF-8.
	LocaleCtype Ctype = iota
	// ASCIICtype gives none to characters outside ASCII.
	ASCIICtype
	// UnicodeCtype goes by Unicode's properties alone, as PostgreSQL's built-in provider does.
	UnicodeCtype
	// TurkicCtype is LocaleCtype, but pairs i with İ and ı with I.
	TurkicCtype
	// ICUCtype changes case by Unicode's full mappings. Those after it add the rules of a language.
	ICUCtype
	ICUTurkishCtype
	ICULithuanianCtype
	ICUGreekCtype
	ICUDutchCtype
)

var icuCtypes = map[string]Ctype{
	"tr": ICUTurkishCtype, "lt": ICULithuanianCtype, "el": ICUGreekCtype, "nl": ICUDutchCtype,
}

// CtypeOf returns a locale's rules for characters.
func CtypeOf(l locale.Locale) Ctype {
	switch language := l.Language(); {
	case l.ICU != "":
		return cmp.Or(icuCtypes[language], ICUCtype)
	case cmp.Or(l.Builtin, l.CType) == "C" || language == "POSIX":
		return ASCIICtype
	case l.Builtin != "":
		return UnicodeCtype
	case slices.Contains([]string{"tr", "az", "crh", "ku"}, language):
		return TurkicCtype
	}
	return LocaleCtype
}

// Knows reports whether a character can have a case or a class.
func (c Ctype) Knows(r rune) bool { return r < utf8.RuneSelf || c != ASCIICtype }

// IsAlphanumeric reports whether a character is a letter or a digit. UnicodeCtype has only ASCII's digits.
func (c Ctype) IsAlphanumeric(r rune) bool {
	return c.Knows(r) && IsAlphanumeric(r) && (c != UnicodeCtype || r < utf8.RuneSelf || !unicode.IsDigit(r))
}

// Collation returns the collation that values of the type have unless they are given another.
func (t *Type) Collation() Collation {
	switch element := cmp.Or(t.Elem, t); {
	case t.Domain != nil:
		return cmp.Or(t.Domain.Collation, t.Domain.Over.Collation())
	case element.Domain != nil:
		return element.Collation()
	case element.Is(Name):
		return CCollation
	case element.Category == CategoryString:
		return DefaultCollation
	}
	return ""
}

// MayBringCollation reports whether values of the type may have texts whose collation is not that of a built-in type.
func (t *Type) MayBringCollation() bool {
	element := cmp.Or(t.Elem, t)
	return element.Category == CategoryComposite || (!t.IsPlain() && t.Collation() != t.Plain().Collation())
}
