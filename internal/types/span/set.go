// Package span has sets of integers, dates or times, kept as the ranges of their words.
package span

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// Span is the words from Low to High, both included.
type Span struct{ Low, High int64 }

// Set is some words, and perhaps NULL. It never changes. The zero value is empty.
type Set struct {
	// Spans are in order, and neither touch nor overlap.
	Spans []Span
	Null  bool
}

// Everything returns the set of all words, and NULL.
func Everything() Set { return Set{Spans: []Span{{math.MinInt64, math.MaxInt64}}, Null: true} }

// Between returns the words from low to high, which are none if low is the greater.
func Between(low, high int64) Set { return Of([]Span{{low, high}}, false) }

// Of returns the set of spans that may overlap, be empty and come in any order. It takes the slice over.
func Of(spans []Span, null bool) Set {
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Compare(a.Low, b.Low) })
	merged := spans[:0]
	for _, next := range spans {
		switch last := len(merged) - 1; {
		case next.Low > next.High:
		case last >= 0 && (next.Low <= merged[last].High || next.Low-1 == merged[last].High):
			merged[last].High = max(merged[last].High, next.High)
		default:
			merged = append(merged, next)
		}
	}
	return Set{Spans: merged, Null: null}
}

// IsEmpty reports whether the set has neither a word nor NULL.
func (s Set) IsEmpty() bool { return len(s.Spans) == 0 && !s.Null }

// HasAllWords reports whether the set lacks nothing, unless NULL.
func (s Set) HasAllWords() bool {
	return len(s.Spans) == 1 && s.Spans[0] == Span{math.MinInt64, math.MaxInt64}
}

// Union returns what is in either set.
func (s Set) Union(other Set) Set {
	return Of(slices.Concat(s.Spans, other.Spans), s.Null || other.Null)
}

// Complement returns what is not in the set.
func (s Set) Complement() Set {
	rest, from := Set{Null: !s.Null}, int64(math.MinInt64)
	for _, taken := range s.Spans {
		if from < taken.Low {
			rest.Spans = append(rest.Spans, Span{from, taken.Low - 1})
		}
		if taken.High == math.MaxInt64 {
			return rest
		}
		from = taken.High + 1
	}
	rest.Spans = append(rest.Spans, Span{from, math.MaxInt64})
	return rest
}

// Without returns what is in the set and not in another.
func (s Set) Without(other Set) Set { return s.Complement().Union(other).Complement() }

// Intersection returns what is in both sets.
func (s Set) Intersection(other Set) Set { return s.Without(other.Complement()) }

// from returns the place of the first span that does not end before a word.
func (s Set) from(word int64) int {
	return sort.Search(len(s.Spans), func(i int) bool { return s.Spans[i].High >= word })
}

// Overlaps reports whether the set has any word from low to high.
func (s Set) Overlaps(low, high int64) bool {
	i := s.from(low)
	return low <= high && i < len(s.Spans) && s.Spans[i].Low <= high
}

// Covers reports whether the set has every word from low to high.
func (s Set) Covers(low, high int64) bool {
	around, isWithin := s.Around(low)
	return isWithin && high <= around.High
}

// Bounds returns the least word and the greatest. If there is none, low is the greater.
func (s Set) Bounds() (low, high int64) {
	if len(s.Spans) == 0 {
		return math.MaxInt64, math.MinInt64
	}
	return s.Spans[0].Low, s.Spans[len(s.Spans)-1].High
}

// Around returns the longest span that holds a word and lies all within the set or all outside it, and says which.
// Neighbouring rows mostly have neighbouring times, so one search serves many.
func (s Set) Around(word int64) (around Span, isWithin bool) {
	i := s.from(word)
	if i < len(s.Spans) && s.Spans[i].Low <= word {
		return s.Spans[i], true
	}
	around = Span{math.MinInt64, math.MaxInt64}
	if i > 0 {
		around.Low = s.Spans[i-1].High + 1
	}
	if i < len(s.Spans) {
		around.High = s.Spans[i].Low - 1
	}
	return around, false
}

// Has reports whether a word is in a span that is not empty.
func (s Span) Has(word int64) bool { return uint64(word-s.Low) <= uint64(s.High-s.Low) }

// Keep appends to kept each rows[i] whose words[i] is in the set. kept may share its memory with rows.
func (s Set) Keep(kept []int32, words []int64, rows []int32) []int32 {
	around, isWithin := s.Around(0)
	for i, row := range rows {
		if !around.Has(words[i]) {
			around, isWithin = s.Around(words[i])
		}
		if isWithin {
			kept = append(kept, row)
		}
	}
	return kept
}
