package segment

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestSearchEvenIsRightHoweverEntriesAreSpread(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		hash := rapid.OneOf(rapid.Uint64(), rapid.Uint64Min(math.MaxUint64-9), rapid.Uint64Range(1<<63, 1<<63+9))
		entries, target := rapid.SliceOfN(hash, rapid.IntRange(0, 300).Draw(t, "least"), 300).Draw(t, "entries"), hash.Draw(t, "target")
		slices.Sort(entries)
		if want, _ := slices.BinarySearch(entries, target); searchEven(entries, target) != want {
			t.Fatalf("got %d, want %d", searchEven(entries, target), want)
		}
	})
}
