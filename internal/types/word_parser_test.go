package types

import (
	"testing"

	"pgregory.net/rapid"
)

func TestWordParsersAgreeWithParseText(t *testing.T) {
	candidates := []*Type{Int2, Int4, Int8, Numeric, Date, Timestamp.WithMod(2), TimestampTZ}
	for _, limits := range [][]int32{{4, 2}, {15, 2}, {38, 10}, {2, 4}, {3, -1}, {30, 25}} {
		limited, err := Numeric.Modified(limits)
		if err != nil {
			t.Fatal(err)
		}
		candidates = append(candidates, limited)
	}
	texts := rapid.StringMatching(`[-+]?[09]?[0-9]{0,18}(\.[0-9]{0,5})?|20[0-9]{2}-[01][0-9]-[0-3][0-9]( [0-2][0-9]:[0-6]9:59\.[0-9]{1,7}(\+02)?)?`)
	env := DefaultEnv()
	rapid.Check(t, func(t *rapid.T) {
		for _, text := range rapid.SliceOfN(texts, 20, 20).Draw(t, "texts") {
			for _, candidate := range candidates {
				word, scale, ok := candidate.WordParser(env)(text)
				if want, err := candidate.ParseText(text, env); ok && (err != nil || want != (Value{Word: word, High: scale})) {
					t.Fatalf("%q as %s: got %d at scale %d, want %v, %v", text, candidate.Format(), word, scale, want, err)
				}
			}
		}
	})
}
