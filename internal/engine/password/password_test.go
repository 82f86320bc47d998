package password

import (
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

func TestRedactHidesPasswords(t *testing.T) {
	for _, sql := range []string{
		"create role r login password 'hunter2'", "ALTER USER r WITH ENCRYPTED PASSWORD\n$x$hunter2$x$; select 1",
		`select 1; alter/**/group"r"password/* */E'hunter2'`, "create role r password hunter2'",
	} {
		if shown := Redact(sql); strings.Contains(shown, "hunter2") {
			t.Errorf("%q is shown as %q", sql, shown)
		}
	}
	if sql := "select password from accounts"; Redact(sql) != sql {
		t.Errorf("%q is shown as %q", sql, Redact(sql))
	}
}

// The prepared forms are those for which PostgreSQL 17 stores the same verifier.
func TestSASLPrepFollowsPostgreSQL(t *testing.T) {
	for password, want := range map[string]string{
		"a\u200bb": "a b", "a\u1806b": "ab", "a\u00adb": "ab", "\u00ad": "\u00ad", "\u2168": "IX",
		"a\u0007\u00a0": "a\u0007\u00a0",
		"\u0627\u00a01": "\u0627\u00a01", "a\u0340": "a\u0340", "\U0001f130": "\U0001f130", "\xff\u00a0": "\xff\u00a0",
		"\u1100\u1161\u11a8":                          "\uac01",
		"a" + strings.Repeat("\u0301", 40) + "\u0323": "\u1ea1" + strings.Repeat("\u0301", 40),
	} {
		if got := saslPrep(password); got != want {
			t.Errorf("%+q is prepared as %+q, want %+q", password, got, want)
		}
	}
}

func FuzzNormalize(f *testing.F) {
	f.Add("e\u0302\u0323\ufb01\u1100\u1161")
	f.Fuzz(func(t *testing.T, text string) {
		want := norm.NFKC.String(text)
		isComparable := utf8.ValidString(text) && !strings.Contains(want, norm.GraphemeJoiner)
		if got := normalize(text); isComparable && got != want {
			t.Fatalf("%+q is normalized to %+q, want %+q", text, got, want)
		}
	})
}

func FuzzVerifier(f *testing.F) {
	f.Add("plain")
	f.Add("SCRAM-SHA-256$4096:c2FsdA==$AAAA:AAAA")
	f.Fuzz(func(t *testing.T, text string) {
		verifier, err := Verifier(text)
		if err != nil {
			return
		}
		if _, ok := Credentials(verifier); !ok {
			t.Fatalf("the verifier of %q cannot be read", text)
		}
		if again, _ := Verifier(verifier); again != verifier {
			t.Fatalf("the verifier of %q was hashed again", text)
		}
	})
}
