package aggregates

import (
	"math"
	"math/bits"
	"slices"

	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// selection is a percentile of integers, times or floats. It keeps a word for each
// row, in any order, and finds the one or two that it needs without sorting the others.
type selection struct {
	table[unsortedGroup]
	percentiles
	isFloat, descending bool
}

type unsortedGroup struct {
	fractions heldValue
	ranks     []int64
}

// newSelection returns nil for values that take more than a word to order.
func (p percentiles) newSelection(call *function.Call) function.Accumulator {
	t := call.Args[1]
	if t.Rep != types.RepFloat && !vector.IsPlainInt(t) {
		return nil
	}
	return &selection{percentiles: p, isFloat: t.Rep == types.RepFloat, descending: call.Order[0].Descending}
}

// flipNegative turns the bits of a float into an integer that orders as it does, and back.
func flipNegative(word int64) int64 { return word ^ (word >> 63 & math.MaxInt64) }

// rankOfFloat puts every NaN above infinity.
func rankOfFloat(word int64) int64 {
	const infinity, nan = 0x7FF0 << 48, 0x7FF8 << 48
	if word&math.MaxInt64 > infinity {
		return nan
	}
	return flipNegative(word)
}

func (s *selection) Update(groups []int32, args []*vector.Vector, rows int) error {
	for row, word := range args[1].Words[:rows] {
		state := &s.states[groupOf(groups, row)]
		if len(state.ranks) == cap(state.ranks) {
			s.grow(state, 1, args[0].Value(row))
		}
		if s.isFloat {
			word = rankOfFloat(word)
		}
		state.ranks = append(state.ranks, word)
	}
	return nil
}

// grow makes room for more rows. Those that are a group's first bring its fractions.
func (s *selection) grow(state *unsortedGroup, rows int, fractions types.Value) {
	if len(state.ranks) == 0 {
		s.heldBytes += state.fractions.hold(fractions)
	}
	s.heldBytes -= 8 * cap(state.ranks)
	state.ranks = slices.Grow(state.ranks, max(rows, len(state.ranks)))
	s.heldBytes += 8 * cap(state.ranks)
}

func (s *selection) Merge(other function.Accumulator, from, to []int32) error {
	for i, group := range to {
		state, added := &s.states[group], other.(*selection).states[from[i]]
		if len(state.ranks)+len(added.ranks) > cap(state.ranks) {
			s.grow(state, len(added.ranks), added.fractions.value())
		}
		state.ranks = append(state.ranks, added.ranks...)
	}
	return nil
}

func (s *selection) Result(first int, out *vector.Vector) error {
	return s.emit(first, out, func(state *unsortedGroup) (types.Value, error) {
		return s.of(state.fractions.value(), len(state.ranks), func(place int) types.Value {
			if s.descending {
				place = len(state.ranks) - 1 - place
			}
			rank := selectNth(state.ranks, place)
			if s.isFloat {
				rank = flipNegative(rank)
			}
			return types.Value{Word: rank}
		})
	})
}

// selectNth rearranges words, and returns the one that sorting would put at a place.
func selectNth(words []int64, place int) int64 {
	const mostSorted = 16
	// Pivots that keep missing, as contrived data can make them, give way to a sort.
	for tries := 4 * bits.Len(uint(len(words))); tries > 0 && len(words) > mostSorted; tries-- {
		a, b, c := words[len(words)/4], words[len(words)/2], words[len(words)/4*3]
		pivot := max(min(a, b), min(max(a, b), c))
		before := moveForward(words, func(word int64) bool { return word < pivot })
		switch {
		case place < before:
			words = words[:before]
			continue
		case before == 0:
			before = moveForward(words, func(word int64) bool { return word == pivot })
			if place < before {
				return pivot
			}
		}
		words, place = words[before:], place-before
	}
	slices.Sort(words)
	return words[place]
}

// moveForward puts the chosen words first, without a branch, and returns how many there are.
func moveForward(words []int64, chosen func(int64) bool) (count int) {
	for i, word := range words {
		words[i], words[count] = words[count], word
		count += vector.Bit(chosen(word))
	}
	return count
}
