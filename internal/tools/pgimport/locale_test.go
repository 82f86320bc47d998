package pgimport

import "testing"

func TestDumpedLocale(t *testing.T) {
	for options, want := range map[string]string{
		"LOCALE_PROVIDER = libc LOCALE = 'en_US.UTF-8'":                         "en_US.UTF-8",
		"LC_COLLATE = 'de_DE.utf8' LC_CTYPE = 'C'":                              "de_DE.utf8",
		"LOCALE_PROVIDER = icu LOCALE = 'C' ICU_LOCALE = 'en-US'":               "ICU's en-US",
		"LOCALE_PROVIDER = builtin LOCALE = 'en_US' BUILTIN_LOCALE = 'C.UTF-8'": "C",
		"ENCODING = 'UTF8'": "",
	} {
		if got := dumpedLocale("CREATE DATABASE shop WITH TEMPLATE = template0 " + options); got != want {
			t.Errorf("%s: got %q, want %q", options, got, want)
		}
	}
}
