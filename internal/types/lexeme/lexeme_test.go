package lexeme

import (
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzVector checks that whatever is read, as text or in binary, comes back the same from its binary form.
func FuzzVector(f *testing.F) {
	f.Add(`a:1A,2 'b ''c':16384 \\`)
	f.Add("\x00\x00\x00\x01a\x00\x00\x01\xc0\x01")
	f.Fuzz(func(t *testing.T, input string) {
		v, err := ParseBinaryVector([]byte(input))
		if err != nil && isText(input) {
			if v, err = ParseVector(input); err == nil {
				if again, err := ParseVector(string(v.AppendText(nil))); again != v {
					t.Fatalf("%s came back from text as %s: %v", v.AppendText(nil), again.AppendText(nil), err)
				}
			}
		}
		if again, failure := ParseBinaryVector(v.AppendBinary(nil)); err == nil && again != v {
			t.Fatalf("%s came back as %s: %v", v.AppendText(nil), again.AppendText(nil), failure)
		}
	})
}

// FuzzQuery checks the same of queries, whose text form may group a chain of AND or OR differently.
func FuzzQuery(f *testing.F) {
	f.Add(`!a:*B & ('b c' | d) <2> (e <-> f)`)
	f.Add(`"a b" or -c`)
	f.Add("\x00\x00\x00\x02\x02\x01\x01\x00\x00a\x00")
	f.Fuzz(func(t *testing.T, input string) {
		q, err := ParseBinaryQuery([]byte(input))
		if err != nil && isText(input) {
			if _, err := ParseWebQuery(input, func(q Query) (Draft, error) { return Draft{Query: &q}, nil }); err != nil {
				t.Fatal(err)
			}
			q, err = ParseQuery(input, nil)
		}
		if err != nil {
			return
		}
		stored, err := q.Store()
		if err != nil {
			return
		}
		text := string(q.AppendText(nil))
		binary, err := ParseBinaryQuery(LoadQuery(stored).AppendBinary(nil))
		if err != nil || string(binary.AppendText(nil)) != text {
			t.Fatalf("%s came back as %s: %v", text, binary.AppendText(nil), err)
		}
		if again, err := ParseQuery(text, nil); err != nil || string(again.AppendText(nil)) != text {
			t.Fatalf("%s came back from text as %s: %v", text, again.AppendText(nil), err)
		}
	})
}

func isText(input string) bool { return utf8.ValidString(input) && !strings.Contains(input, "\x00") }
