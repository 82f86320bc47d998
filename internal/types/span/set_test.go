package span

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// words are few enough to list a set by, and have the ends at which arithmetic overflows.
var words = []int64{math.MinInt64, math.MinInt64 + 1, -3, -2, -1, 0, 1, 2, 3, 4, math.MaxInt64 - 1, math.MaxInt64}

func randomSet(random *rand.Rand) (Set, func(int64) bool) {
	spans := make([]Span, random.IntN(4))
	for i := range spans {
		spans[i] = Span{words[random.IntN(len(words))], words[random.IntN(len(words))]}
	}
	return Of(slices.Clone(spans), random.IntN(2) == 0), func(word int64) bool {
		return slices.ContainsFunc(spans, func(s Span) bool { return s.Low <= word && word <= s.High })
	}
}

func TestOperationsAgreeWithMembership(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		a, inA := randomSet(random)
		b, inB := randomSet(random)
		check := func(name string, got Set, rule func(x, y bool) bool) {
			var want []int32
			rows := make([]int32, len(words))
			for i, word := range words {
				isIn := rule(inA(word), inB(word))
				if rows[i] = int32(i); isIn {
					want = append(want, int32(i))
				}
				if got.Overlaps(word, word) != isIn || got.Covers(word, word) != isIn {
					t.Fatalf("%s of %v and %v is %v, which is wrong for %d", name, a, b, got, word)
				}
			}
			if !slices.Equal(got.Keep(nil, words, rows), want) || got.Null != rule(a.Null, b.Null) ||
				!slices.Equal(Of(slices.Clone(got.Spans), false).Spans, got.Spans) {
				t.Fatalf("%s of %v and %v is %v", name, a, b, got)
			}
		}
		check("the union", a.Union(b), func(x, y bool) bool { return x || y })
		check("the intersection", a.Intersection(b), func(x, y bool) bool { return x && y })
		check("the difference", a.Without(b), func(x, y bool) bool { return x && !y })
		check("the first's complement", a.Complement(), func(x, _ bool) bool { return !x })
	}
}

func TestGathererKeepsDistantWordsApart(t *testing.T) {
	g := Gatherer{Grain: 4}
	g.Add([]int64{100, 103, -500, 77, 113, math.MaxInt64, math.MinInt64}, []bool{3: true, 6: false})
	want := []Span{{math.MinInt64, math.MinInt64}, {-500, -500}, {100, 113}, {math.MaxInt64, math.MaxInt64}}
	if got := g.Set(); !slices.Equal(got.Spans, want) || !got.Null {
		t.Errorf("got %v, want %v and NULL", got, want)
	}
}

func TestGathererStaysSmallAndLosesNothing(t *testing.T) {
	random, added := rand.New(rand.NewPCG(1, 1)), make([]int64, 3*mostCells)
	for i := range added {
		added[i] = int64(random.Uint64())
	}
	var g Gatherer
	g.Add(added, nil)
	got := g.Set()
	if len(got.Spans) > mostCells || slices.ContainsFunc(added, func(word int64) bool { return !got.Covers(word, word) }) {
		t.Errorf("%d spans, which must be at most %d and have every word", len(got.Spans), mostCells)
	}
}
