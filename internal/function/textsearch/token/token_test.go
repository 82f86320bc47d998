package token

import (
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzAll checks that the tokens, other than those that are given again in parts, make up the text.
func FuzzAll(f *testing.F) {
	f.Add(`a-b1-é -1.2.3 1e+5 http://a.com:80/x me@a.org ../a.b &#x1; <a b='\''> <script>x</script><!-- y -->`)
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			return
		}
		var joined strings.Builder
		for kind, spelling := range All(text) {
			if kind == none || spelling == "" || !utf8.ValidString(spelling) {
				t.Fatalf("a token %q of kind %d", spelling, kind)
			}
			if !kind.HasParts() {
				joined.WriteString(spelling)
			}
		}
		if joined.String() != text {
			t.Fatalf("the tokens make %q", joined.String())
		}
	})
}
