package types

import (
	"math/rand/v2"
	"testing"
)

// scatteredRanges returns some stored ranges of a subtype that holds small integers, in no order.
func scatteredRanges(tb testing.TB, f *RangeFamily, r *rand.Rand, count, spread int) (stored []byte) {
	for range count {
		first := int64(r.IntN(spread) - spread/2)
		lower, upper := IntValue(first), IntValue(first+r.Int64N(4))
		lower.Null, upper.Null = r.IntN(4*spread) == 0 && first < 0, r.IntN(4*spread) == 0 && first > 0
		var err error
		if stored, err = f.AppendChecked(stored, RangeBetween(lower, upper, r.IntN(2) == 0, r.IntN(2) == 0)); err != nil {
			tb.Fatal(err)
		}
	}
	return stored
}

func TestStoredRangesCoalesceAsDecodedOnesDo(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		for _, f := range []*RangeFamily{Int4Ranges, NumRanges} {
			stored := string(scatteredRanges(t, f, r, r.IntN(20), 40))
			got, want := f.AppendCoalesced(nil, stored), AppendRanges(nil, f.Coalesce(DecodeRanges(nil, stored)))
			if string(got) != string(want) {
				text := func(list []byte) string { return f.Multirange.FormatText(TextValue(string(list)), DefaultEnv()) }
				t.Fatalf("%s coalesce to %s, not %s", text([]byte(stored)), text(got), text(want))
			}
		}
	}
}

func BenchmarkCoalesceRanges(b *testing.B) {
	stored := string(scatteredRanges(b, Int8Ranges, rand.New(rand.NewPCG(1, 2)), 100_000, 1<<30))
	for b.Loop() {
		Int8Ranges.AppendCoalesced(nil, stored)
	}
}
