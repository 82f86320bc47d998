// Package locale orders text by the rules of a language: those of the C library, which PostgreSQL uses too, or those
// of the Unicode Collation Algorithm, in the place of ICU.
//
// Every order here is deterministic. Texts that the rules cannot tell apart go by their bytes, so two are equal only
// if they are the same. Hashing, grouping and storage therefore need to know nothing of locales.
package locale

import (
	"cmp"
	"strings"
	"sync"

	"qserver/internal/pgerr"
)

// Default is the locale of a database that names none.
const Default = "C.UTF-8"

// Locale is what a collation stands for.
type Locale struct {
	// Collate and CType name locales of the C library. They are empty for Default.
	Collate string `json:"collate,omitempty"`
	CType   string `json:"ctype,omitempty"`
	// Builtin is the locale of the builtin provider, and ICU a language tag. Either then decides alone.
	Builtin string `json:"builtin,omitempty"`
	ICU     string `json:"icu,omitempty"`
}

// IsPlain reports whether a name of the C library's is one that sorts by code point, and needs no files.
func IsPlain(name string) bool {
	lower := strings.ToLower(name)
	return name == "" || name == "C" || name == "POSIX" || lower == "c.utf-8" || lower == "c.utf8"
}

// IsLinguistic reports whether the locale sorts otherwise than by code point.
func (l Locale) IsLinguistic() bool { return l.ICU != "" || (l.Builtin == "" && !IsPlain(l.Collate)) }

// Language returns the code of the language whose letters the locale knows, such as "tr".
func (l Locale) Language() string {
	name := cmp.Or(l.ICU, l.Builtin, l.CType)
	if end := strings.IndexAny(name, "-_.@"); end >= 0 {
		return name[:end]
	}
	return name
}

// rules are a provider's order, in which different texts may tie. Many goroutines use them at once.
type rules interface {
	compare(a, b string) int
	appendKey(dst []byte, text string) []byte
}

// Order is a linguistic order. There is one for each Locale, which lasts as long as the process.
type Order struct {
	// Locale has just the field that decides the order.
	Locale Locale
	rules  rules
}

var orders sync.Map

// Order returns the locale's order, or nil if it is that of the bytes. It fails if this machine cannot give it.
func (l Locale) Order() (_ *Order, err error) {
	if !l.IsLinguistic() {
		return nil, nil
	}
	order := &Order{Locale: Locale{ICU: l.ICU}}
	if l.ICU == "" {
		order.Locale.Collate = l.Collate
	}
	if known, ok := orders.Load(order.Locale); ok {
		return known.(*Order), nil
	}
	if l.ICU == "" {
		order.rules, err = openLibcRules(l.Collate)
	} else {
		order.rules, err = openUnicode(l.ICU)
	}
	if err != nil {
		return nil, err
	}
	known, _ := orders.LoadOrStore(order.Locale, order)
	return known.(*Order), nil
}

// Compare returns -1, 0 or 1, and 0 only for the same text.
func (o *Order) Compare(a, b string) int {
	if a == b {
		return 0
	}
	if order := o.rules.compare(a, b); order != 0 {
		return order
	}
	return strings.Compare(a, b)
}

// AppendKey appends bytes that order as Compare does. No key is a prefix of another.
func (o *Order) AppendKey(dst []byte, text string) []byte {
	// Text has no zero byte.
	return append(append(o.rules.appendKey(dst, text), text...), 0)
}

// StandardFormNotice takes a language tag, and the name that was given for it.
const StandardFormNotice = `using standard form "%s" for ICU locale "%s"`

// CanonicalBuiltin returns a locale of the builtin provider by its usual name.
func CanonicalBuiltin(name string) (string, error) {
	switch name {
	case "C":
		return name, nil
	case Default, "C.UTF8":
		return Default, nil
	}
	return "", pgerr.New(pgerr.WrongObjectType, `invalid locale name "%s" for builtin provider`, name)
}
