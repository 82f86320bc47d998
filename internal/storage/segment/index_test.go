package segment

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"qserver/internal/types"
	"qserver/internal/vector"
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

// Format 1 stored the hash of an oidvector's elements as that of an array, whose order is another.
func TestOidVectorHashesAsArray(t *testing.T) {
	hashAs := func(of *types.Type) uint64 {
		column := vector.New(of)
		column.AppendValue(types.VectorValue([]types.Value{{Word: 25}, {Word: 23}}))
		return Hash([]*vector.Vector{column})[0]
	}
	if got, want := hashAs(types.OidVector), hashAs(types.ArrayOf(types.Oid)); got != want {
		t.Errorf("the hash is %x, want %x", got, want)
	}
}
