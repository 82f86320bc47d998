package segment

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// checkLoops compares the loops over one width, in whatever form this processor runs them, with their definitions.
func checkLoops[T unsigned](t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		values := make([]T, 1+random.IntN(70))
		for i := range values {
			values[i] = T(random.Uint64() >> random.IntN(64))
		}
		rows := Selection{Start: random.IntN(len(values)), End: len(values)}
		if random.IntN(2) == 0 {
			holes := func(row int32) bool { return int(row) > rows.Start && random.IntN(25) == 0 }
			rows = Listed(slices.DeleteFunc(rows.List(make([]int32, len(values))), holes))
		}
		a, b, base := values[random.IntN(len(values))], T(random.Uint64()), random.Int64()-math.MaxInt64/2
		low, high := min(a, b), max(a, b)
		words, codes := make([]int64, rows.Len()), make([]int32, rows.Len())
		widenFrom(words, values, base, rows)
		widenFrom(codes, values, int32(base), rows)
		var want []int32
		for i := range rows.Len() {
			value := values[rows.At(i)]
			if words[i] != base+int64(value) || codes[i] != int32(base)+int32(value) {
				t.Fatalf("%d plus %d widens to %d and %d", value, base, words[i], codes[i])
			}
			if low <= value && value <= high {
				want = append(want, int32(rows.At(i)))
			}
		}
		room := make([]int32, rows.Len())
		if got := keepRange(values, low, high-low, rows, room).List(room); !slices.Equal(got, want) {
			t.Fatalf("%v from %d to %d: kept %v, want %v", values, low, high, got, want)
		}
	}
}

func TestLoopsAtEachWidth(t *testing.T) {
	t.Run("8", checkLoops[uint8])
	t.Run("16", checkLoops[uint16])
	t.Run("32", checkLoops[uint32])
	t.Run("64", checkLoops[uint64])
}
