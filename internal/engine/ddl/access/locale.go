package access

import (
	"cmp"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/engine/option"
	"qserver/internal/pgerr"
)

// localeOptions are the options of CREATE DATABASE that readLocale reads.
var localeOptions = []string{"locale", "lc_collate", "lc_ctype", "builtin_locale", "locale_provider"}

func readLocale(options map[string]option.Option) (locale catalog.Locale, err error) {
	// An option that is absent, or DEFAULT, reads as empty.
	text := func(name string) string {
		if options[name].GetArg() == nil {
			return ""
		}
		value, _ := options[name].Text()
		return value
	}
	if locale.Collate, err = libcLocale(cmp.Or(text("lc_collate"), text("locale")), "LC_COLLATE"); err != nil {
		return locale, err
	}
	if locale.CType, err = libcLocale(cmp.Or(text("lc_ctype"), text("locale")), "LC_CTYPE"); err != nil {
		return locale, err
	}
	switch provider := text("locale_provider"); strings.ToLower(provider) {
	case "builtin":
		locale.Builtin, err = builtinLocale(cmp.Or(text("builtin_locale"), text("locale")))
	case "", "libc":
		if text("builtin_locale") != "" {
			err = pgerr.New(pgerr.InvalidObjectDefinition,
				"BUILTIN_LOCALE cannot be specified unless locale provider is builtin")
		}
	default:
		err = pgerr.Unsupported(`a database with LOCALE_PROVIDER "%s"`, provider)
	}
	return locale, err
}

// libcLocale returns a locale's name as pg_database shows it.
func libcLocale(name, category string) (string, error) {
	switch lower := strings.ToLower(name); {
	case name == "" || lower == "c.utf-8" || lower == "c.utf8":
		return name, nil
	case name == "C" || name == "POSIX":
		return "C", nil
	}
	return "", pgerr.Unsupported(`a database with %s "%s"`, category, name)
}

func builtinLocale(name string) (string, error) {
	switch name {
	case "":
		return "", pgerr.New(pgerr.InvalidParameterValue, "LOCALE or BUILTIN_LOCALE must be specified")
	case "C":
		return name, nil
	case "C.UTF-8", "C.UTF8":
		return catalog.DefaultLocale, nil
	}
	return "", pgerr.New(pgerr.WrongObjectType, `invalid locale name "%s" for builtin provider`, name)
}
