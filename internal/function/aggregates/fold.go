package aggregates

import (
	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/vector"
)

func registerBitwise(r *function.Registry) {
	and := newFold(-1, func(a, b int64) int64 { return a & b })
	or := newFold(0, func(a, b int64) int64 { return a | b })
	xor := newFold(0, func(a, b int64) int64 { return a ^ b })
	for _, t := range []*types.Type{types.Int2, types.Int4, types.Int8} {
		r.Aggregate("bit_and", t, and, t)
		r.Aggregate("bit_or", t, or, t)
		r.Aggregate("bit_xor", t, xor, t)
	}
	r.Aggregate("bool_and", types.Bool, and, types.Bool)
	r.Aggregate("every", types.Bool, and, types.Bool)
	r.Aggregate("bool_or", types.Bool, or, types.Bool)
}

type foldedWord struct {
	word int64
	seen bool
}

// fold combines words with an associative and commutative operation.
type fold struct {
	table[foldedWord]
	combine func(a, b int64) int64
}

func newFold(identity int64, combine func(a, b int64) int64) constructor {
	return func(*function.Call) function.Accumulator {
		return &fold{table: table[foldedWord]{empty: foldedWord{word: identity}}, combine: combine}
	}
}

func (f *fold) Update(groups []int32, args []*vector.Vector, rows int) error {
	for row, word := range args[0].Words[:rows] {
		state := &f.states[groupOf(groups, row)]
		*state = foldedWord{word: f.combine(state.word, word), seen: true}
	}
	return nil
}

func (f *fold) folded() []foldedWord { return f.states }

func (f *fold) Merge(other function.Accumulator, from, to []int32) error {
	others := other.(interface{ folded() []foldedWord }).folded()
	for i, group := range to {
		a, b := f.states[group], others[from[i]]
		f.states[group] = foldedWord{word: f.combine(a.word, b.word), seen: a.seen || b.seen}
	}
	return nil
}

func (f *fold) Result(first int, out *vector.Vector) error {
	for row, state := range f.states[first : first+out.Len()] {
		out.Words[row] = state.word
		if !state.seen {
			out.SetNull(row)
		}
	}
	return nil
}
