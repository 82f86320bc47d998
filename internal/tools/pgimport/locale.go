package pgimport

import (
	"cmp"
	"regexp"
	"strings"
)

// collationQuery gives the locale that a database sorts by. The column for ICU's has had two names.
const collationQuery = `SELECT CASE j ->> 'datlocprovider' WHEN 'b' THEN 'C'
	WHEN 'i' THEN 'ICU''s ' || coalesce(j ->> 'datlocale', j ->> 'daticulocale') ELSE datcollate END
FROM pg_database d, to_jsonb(d) j WHERE datname = current_database()`

var localeOption = regexp.MustCompile(`\b(LOCALE|LC_COLLATE|ICU_LOCALE|BUILTIN_LOCALE) = '([^']*)'`)

// dumpedLocale is collationQuery for the CREATE DATABASE that pg_dump writes. It returns "" if that names no locale.
func dumpedLocale(create string) string {
	options := map[string]string{}
	for _, match := range localeOption.FindAllStringSubmatch(create, -1) {
		options[match[1]] = match[2]
	}
	switch {
	case options["ICU_LOCALE"] != "":
		return "ICU's " + options["ICU_LOCALE"]
	case options["BUILTIN_LOCALE"] != "":
		return "C"
	}
	return cmp.Or(options["LC_COLLATE"], options["LOCALE"])
}

// compareLocales adds a note if the target sorts text otherwise than the source's locale does.
func (r *restorer) compareLocales(source string) error {
	here, err := r.db.Query(collationQuery)
	if err == nil && source != "" && sortsAs(here[0][0]) != sortsAs(source) {
		r.note("text sorts as in %s here, and as in %s on the source", here[0][0], source)
	}
	return err
}

// sortsAs returns a locale's name without its encoding.
func sortsAs(locale string) string {
	language, _, _ := strings.Cut(locale, ".")
	return strings.Replace(language, "POSIX", "C", 1)
}
