package locale

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

// Predefined is a collation of pg_catalog.
type Predefined struct {
	ID     uint32
	Name   string
	Locale Locale
}

// ICUSuffix ends the name of the collation for a language tag.
const ICUSuffix = "-x-icu"

// icuTags are those of ICU's locales whose order is matched; TestICULanguages holds each against PostgreSQL.
// libcNames are the names of glibc's locales for UTF-8, which a machine may or may not have.
var (
	//go:embed icu_tags.txt
	icuTags string
	//go:embed libc_names.txt
	libcNames string
)

// PostgreSQL numbers these collations as initdb finds them. Nothing stores the numbers.
const (
	firstICU  = 12352
	firstLibc = 14000
)

// plain are the collations that sort by code point.
var plain = []*Predefined{
	{100, "default", Locale{}},
	{811, "pg_c_utf8", Locale{Builtin: Default}},
	{950, "C", Locale{Collate: "C", CType: "C"}},
	{951, "POSIX", Locale{Collate: "POSIX", CType: "POSIX"}},
	{962, "ucs_basic", Locale{Builtin: "C"}},
	{12351, "C.utf8", Locale{Collate: "C.utf8", CType: "C.utf8"}},
}

var linguistic = sync.OnceValue(func() []*Predefined {
	all := []*Predefined{{963, "unicode", Locale{ICU: "und"}}}
	for i, tag := range strings.Fields(icuTags) {
		all = append(all, &Predefined{uint32(firstICU + i), tag + ICUSuffix, Locale{ICU: tag}})
	}
	for i, name := range strings.Fields(libcNames) {
		full, id := name+".utf8", uint32(firstLibc+2*i)
		locale := Locale{Collate: full, CType: full}
		all = append(all, &Predefined{id, full, locale}, &Predefined{id + 1, name, locale})
	}
	return all
})

var linguisticByName = sync.OnceValue(func() map[string]*Predefined {
	byName := map[string]*Predefined{}
	for _, collation := range linguistic() {
		byName[collation.Name] = collation
	}
	return byName
})

// Named returns the collation of a name, or nil. The machine may lack its locale.
func Named(name string) *Predefined {
	for _, collation := range plain {
		if collation.Name == name {
			return collation
		}
	}
	if name == "" {
		return nil
	}
	return linguisticByName()[name]
}

// IsInstalled reports whether the machine has the collation's locale.
func (p *Predefined) IsInstalled() bool { return Check(p.Locale.Collate) == nil }

// Installed returns the collations whose locales the machine has.
var Installed = sync.OnceValue(func() []*Predefined {
	return slices.DeleteFunc(slices.Concat(plain, linguistic()), func(p *Predefined) bool { return !p.IsInstalled() })
})
