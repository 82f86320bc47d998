package terminal

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestSpelling(t *testing.T) {
	for text, want := range map[string]string{
		"plain é 漢字 \ufffd":   "plain é 漢字 \ufffd",
		"\x1b[2J\x07\x7f":     `\x1B[2J\x07\x7F`,
		"a\tb\r\nc":           `a\tb\r\nc`,
		"\u009b31m \x9b31m":   `\u009B31m \x9B31m`,
		"txt.\u202eexe\u2066": `txt.\u202Eexe\u2066`,
		"\u200fשלום 👨\u200d🎨": "\u200fשלום 👨\u200d🎨",
	} {
		if got := Line(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

// FuzzWriter checks that nothing unsafe gets through, wherever the writes are cut.
func FuzzWriter(f *testing.F) {
	f.Add("é\u009b\u202e\x1b\xe2\x80😀", uint8(0))
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		var got strings.Builder
		w := NewWriter(&got)
		for rest := text + "\n"; rest != ""; {
			length := min(int(size)+1, len(rest))
			_, err := w.Write([]byte(rest[:length]))
			if err != nil {
				t.Fatal(err)
			}
			rest = rest[length:]
		}
		isLeft := func(r rune) bool { return isUnsafe(r) && r != '\n' && r != '\t' }
		want := notation{kept: "\n\t"}.spell(text + "\n")
		if got.String() != want || !utf8.ValidString(want) || strings.ContainsFunc(want, isLeft) {
			t.Fatalf("got %q, and at once %q", got.String(), want)
		}
	})
}
