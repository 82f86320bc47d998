package hstore

import (
	"slices"
	"testing"

	"qserver/internal/pgerr"
)

// checkSound fails unless a map finds each of its pairs, and reads back from both of its formats.
func checkSound(t *testing.T, m Map) {
	pairs := slices.Collect(m.All())
	for i, pair := range pairs {
		if found, _ := m.Find(pair.Key); found != pair || i > 0 && CompareKeys(pairs[i-1].Key, pair.Key) >= 0 {
			t.Fatalf("%v is out of order, or not found, in %v", pair, pairs)
		}
	}
	if again, err := Parse(string(m.AppendText(nil))); again != m || err != nil {
		t.Fatalf("%s reads back as %s: %v", m.AppendText(nil), again.AppendText(nil), err)
	}
	if again, err := ParseBinary(m.AppendBinary(nil)); again != m || err != nil {
		t.Fatalf("%s reads back from binary as %s: %v", m.AppendText(nil), again.AppendText(nil), err)
	}
}

var seeds = []string{"", "a=>1, bb => NULL,", `"a\""=>"\\", é\ =>"NULL"`, "a=>,b=>1", `a=>"`, `""=>""`}

func FuzzParse(f *testing.F) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if pgerr.CheckEncoding(text) != nil {
			t.Skip("no client can send this")
		}
		if m, err := Parse(text); err == nil {
			checkSound(t, m)
		} else if !pgerr.Is(err, pgerr.SyntaxError) {
			t.Fatal(err)
		}
	})
}

func FuzzParseBinary(f *testing.F) {
	for _, seed := range seeds {
		m, _ := Parse(seed)
		f.Add(m.AppendBinary(nil))
	}
	f.Add([]byte{1, 0, 0, 0})
	f.Fuzz(func(t *testing.T, data []byte) {
		if m, err := ParseBinary(data); err == nil {
			checkSound(t, m)
		}
	})
}
