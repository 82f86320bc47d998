package conninfo

import (
	"maps"
	"strings"
	"testing"
)

var examples = map[string]string{
	"":                                        "",
	" host = a  port=1 ":                      "host=a port=1",
	`password='a \'b\\' user=c\ d`:            `password='a \'b\\' user='c d'`,
	"postgres://":                             "",
	"postgres://u:p%40x@a:1,[::1]:2/d":        "dbname=d host=a,::1 password=p@x port=1,2 user=u",
	"postgresql:///d?host=%2Frun&ssl=true":    "dbname=d host=/run sslmode=require",
	"postgres://u:p?q@a/d?application_name=x": "application_name=x dbname=d host=a password=p?q user=u",
}

func TestParse(t *testing.T) {
	for text, want := range examples {
		if settings, err := Parse(text); err != nil || settings.Pairs() != want {
			t.Errorf("%s: got %q, %v; want %q", text, settings.Pairs(), err, want)
		}
	}
}

func TestErrorsQuoteNoPassword(t *testing.T) {
	for _, text := range []string{
		"password=a secret", "password=a secret=b", "password='secret", "postgres://u:secret%zz@a",
		"postgres://u:a@secret@a/d", "postgres://u:a/secret@a/d", "postgres://a/d?password=a&secret",
	} {
		if _, err := Parse(text); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range examples {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		settings, err := Parse(text)
		if err != nil {
			return
		}
		if again, err := Parse(settings.Pairs()); err != nil || !maps.Equal(again, settings) {
			t.Errorf("%q is written as %q, which gives %v, %v", text, settings.Pairs(), again, err)
		}
	})
}
