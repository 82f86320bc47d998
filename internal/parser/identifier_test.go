package parser

import (
	"slices"
	"strings"
	"testing"
)

// FuzzSplitIdentifiers checks that the names which are read come back the same once quoted.
func FuzzSplitIdentifiers(f *testing.F) {
	for _, seed := range []string{`a`, `Public . "T"`, `"a""b".c`, `"a.b"`, `a b`, `a.`, `"`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		names, ok := SplitIdentifiers(text, '.')
		if !ok {
			return
		}
		quoted := make([]string, len(names))
		for i, name := range names {
			quoted[i] = QuoteIdentifier(name)
		}
		if again, ok := SplitIdentifiers(strings.Join(quoted, "."), '.'); !ok || !slices.Equal(again, names) {
			t.Errorf("%q gave %q, and then %q", text, names, again)
		}
	})
}
