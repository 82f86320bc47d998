package parser

import (
	"slices"
	"strings"
	"testing"
)

func TestSplitSignature(t *testing.T) {
	name, args, err := SplitSignature(`s."F"(int, numeric(10, 2)[])`)
	if want := []string{"int", "numeric(10, 2)[]"}; err != nil || name != `s."F"` || !slices.Equal(args, want) {
		t.Errorf("got %q, %q, %v; want the arguments %q", name, args, err, want)
	}
}

func FuzzSplitSignature(f *testing.F) {
	for _, seed := range []string{"f()", "f(a,b)", "f(,)", "f(", "f.(a))", "", `"f(a)`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		name, args, err := SplitSignature(text)
		for _, part := range append(args, name) {
			if err == nil && !strings.Contains(text, part) {
				t.Errorf("%q is no part of %q", part, text)
			}
		}
	})
}
