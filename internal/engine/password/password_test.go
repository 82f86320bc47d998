package password

import (
	"strings"
	"testing"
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
