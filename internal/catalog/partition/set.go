package partition

import (
	"cmp"
	"slices"

	"qserver/internal/types"
)

// Set is some values of one key: those that a filter might let through.
type Set struct {
	t    *types.Type
	null bool
	// spans are in order, and neither touch nor overlap.
	spans []span
}

type span struct{ from, to cut }

// cut is a place between values: just below one, just above it, or at either end of them all.
type cut struct {
	limit
	above bool
}

var (
	bottom = cut{limit: limit{infinite: -1}}
	top    = cut{limit: limit{infinite: 1}}
)

func compareCuts(t *types.Type, a, b cut) int {
	if a.infinite != 0 || b.infinite != 0 {
		return cmp.Compare(a.infinite, b.infinite)
	}
	if order := t.Compare(a.value, b.value); order != 0 || a.above == b.above {
		return order
	}
	if a.above {
		return 1
	}
	return -1
}

// Anything returns the set of all values, and NULL.
func Anything(t *types.Type) Set { return Set{t: t, null: true, spans: []span{{bottom, top}}} }

// Nothing returns the empty set.
func Nothing(t *types.Type) Set { return Set{t: t} }

// Where returns the values v for which "v op value" is true.
func Where(t *types.Type, op types.CompareOp, value types.Value) Set {
	below, above := cut{limit: limit{value: value}}, cut{limit: limit{value: value}, above: true}
	s := Set{t: t, null: !op.Strict() && value.Null == (op == types.NotDistinct)}
	if value.Null {
		if op == types.Distinct {
			s.spans = []span{{bottom, top}}
		}
		return s
	}
	for order, part := range []span{{bottom, below}, {below, above}, {above, top}} {
		if op.Holds(order - 1) {
			s.spans = append(s.spans, part)
		}
	}
	return Union(s)
}

// Union returns the values that are in any of the sets, of which there is at least one.
func Union(sets ...Set) Set {
	union := Set{t: sets[0].t}
	var all []span
	for _, s := range sets {
		union.null, all = union.null || s.null, append(all, s.spans...)
	}
	slices.SortFunc(all, func(a, b span) int { return compareCuts(union.t, a.from, b.from) })
	for _, next := range all {
		switch last := len(union.spans) - 1; {
		case last < 0 || compareCuts(union.t, union.spans[last].to, next.from) < 0:
			union.spans = append(union.spans, next)
		case compareCuts(union.t, union.spans[last].to, next.to) < 0:
			union.spans[last].to = next.to
		}
	}
	return union
}

// Intersection returns the values that are in all of the sets, of which there is at least one.
func Intersection(sets ...Set) Set {
	complements := make([]Set, len(sets))
	for i, s := range sets {
		complements[i] = s.complement()
	}
	return Union(complements...).complement()
}

func (s Set) complement() Set {
	rest, from := Set{t: s.t, null: !s.null}, bottom
	for _, taken := range append(slices.Clip(s.spans), span{top, top}) {
		if compareCuts(s.t, from, taken.from) < 0 {
			rest.spans = append(rest.spans, span{from, taken.from})
		}
		from = taken.to
	}
	return rest
}

func (s Set) isEmpty() bool { return !s.null && len(s.spans) == 0 }

// points returns the set's values, if it is made of single ones.
func (s Set) points() (values []types.Value, ok bool) {
	for _, part := range s.spans {
		if part.from.infinite != 0 || part.to.infinite != 0 || s.t.Compare(part.from.value, part.to.value) != 0 {
			return nil, false
		}
		values = append(values, part.from.value)
	}
	if s.null {
		values = append(values, types.Null())
	}
	return values, true
}
