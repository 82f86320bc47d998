package regex

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"testing"

	"qserver/internal/pgerr"
)

// sharedSyntax matches the expressions that mean the same to Go's leftmost-longest matcher.
var sharedSyntax = regexp.MustCompile(`^(?:[abc.)][*+]?|[(|])*$`)

func FuzzFind(f *testing.F) {
	f.Add("(a|ab)(c|bc)*", "xabcbc")
	f.Add(`(?i)\m([^[:digit:]é-ü]{1,3}?)\1(?<!a)(?=$)`, "ÉÉ bb")
	f.Add(`(?b)^*\(a*\)\{2\}\>`, "*aa")
	f.Fuzz(func(t *testing.T, source, text string) {
		if len(source) > 40 || len(text) > 12 || pgerr.CheckEncoding(source+" "+text) != nil {
			return
		}
		re, err := Compile(t.Context(), source, Options{})
		if err != nil {
			return
		}
		re.Reset(text)
		matches, _ := re.Matches()
		spans, err := re.Find(0, true)
		if err != nil || matches != (spans != nil) {
			t.Fatalf("Matches gives %v, but Find gives %v, %v", matches, spans, err)
		}
		peer, err := regexp.Compile("(?s)" + source)
		if err != nil || !sharedSyntax.MatchString(source) {
			return
		}
		peer.Longest()
		if want := peer.FindStringIndex(text); (want != nil) != matches || (matches && spans[0] != Span{want[0], want[1]}) {
			t.Errorf("got %v, want %v", spans, want)
		}
	})
}

func TestHopelessSearchIsCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	re, err := Compile(ctx, `^((a*)*\2(a*)*)*\1b\3c$`, Options{})
	if err != nil {
		t.Fatal(err)
	}
	re.Reset(strings.Repeat("a", 300) + "b" + strings.Repeat("a", 301) + "c")
	if _, err := re.Matches(); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestHugeExpressionsAreRefused(t *testing.T) {
	for _, source := range []string{"((a{255}){255}){255}", strings.Repeat("(", 5000), strings.Repeat("a|", maxInstructions)} {
		if _, err := Compile(t.Context(), source, Options{}); !errors.Is(err, errTooComplex) {
			t.Errorf("%.20s: got %v", source, err)
		}
	}
}
