package access

import (
	"cmp"
	"strings"

	"qserver/internal/engine/option"
	"qserver/internal/pgerr"
	"qserver/internal/types/locale"
)

// localeOptions are the options of CREATE DATABASE that readLocale reads.
var localeOptions = []string{"locale", "lc_collate", "lc_ctype", "builtin_locale", "icu_locale", "locale_provider"}

func (c *Context) readLocale(options map[string]option.Option) (l locale.Locale, err error) {
	// An option that is absent, or DEFAULT, reads as empty.
	text := func(name string) string {
		if options[name].GetArg() == nil {
			return ""
		}
		value, _ := options[name].Text()
		return value
	}
	if l.Collate, err = libcLocale(cmp.Or(text("lc_collate"), text("locale")), "LC_COLLATE"); err != nil {
		return l, err
	}
	if l.CType, err = libcLocale(cmp.Or(text("lc_ctype"), text("locale")), "LC_CTYPE"); err != nil {
		return l, err
	}
	provider := cmp.Or(strings.ToLower(text("locale_provider")), "libc")
	switch name := cmp.Or(text(provider+"_locale"), text("locale")); {
	case provider != "libc" && provider != "builtin" && provider != "icu":
		err = pgerr.New(pgerr.InvalidObjectDefinition, "unrecognized locale provider: %s", text("locale_provider"))
	case provider != "builtin" && text("builtin_locale") != "":
		err = pgerr.New(pgerr.InvalidObjectDefinition,
			"BUILTIN_LOCALE cannot be specified unless locale provider is builtin")
	case provider != "icu" && text("icu_locale") != "":
		err = pgerr.New(pgerr.InvalidObjectDefinition, "ICU locale cannot be specified unless locale provider is ICU")
	case provider == "libc":
		_, err = l.Order()
	case name == "":
		err = pgerr.New(pgerr.InvalidParameterValue, "LOCALE or %s_LOCALE must be specified", strings.ToUpper(provider))
	case provider == "builtin":
		l.Builtin, err = locale.CanonicalBuiltin(name)
	default:
		if l.ICU, err = locale.CanonicalTag(name); err == nil && l.ICU != name {
			c.Session.Notify(pgerr.Remark(locale.StandardFormNotice, l.ICU, name))
		}
	}
	return l, err
}

// libcLocale returns a locale's name as pg_database shows it.
func libcLocale(name, category string) (string, error) {
	if name == "POSIX" {
		return "C", nil
	}
	err := locale.Check(name)
	if err != nil && pgerr.From(err).Hint == locale.InstallHint {
		err = pgerr.New(pgerr.WrongObjectType, `invalid %s locale name: "%s"`, category, name).
			WithHint("If the locale name is specific to ICU, use ICU_LOCALE. %s", locale.InstallHint)
	}
	return name, err
}
