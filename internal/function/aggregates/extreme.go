package aggregates

import (
	"math"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// direction is the way in which an extreme is sought, as Type.Compare gives it.
type direction int

const (
	least    direction = -1
	greatest direction = 1
)

func registerExtremes(r *function.Registry) {
	for _, t := range []*types.Type{
		types.Int2, types.Int4, types.Int8, types.Oid, types.Float4,
		types.Float8, types.Numeric, types.Text, types.Bpchar,
		types.Date, types.Time, types.TimeTZ, types.Timestamp,
		types.TimestampTZ, types.Interval, types.Money, types.Inet, types.AnyArray, types.AnyEnum,
		types.Tid, types.Xid8,
	} {
		r.Aggregate("min", t, least.newExtreme, t).ByOrder()
		r.Aggregate("max", t, greatest.newExtreme, t).ByOrder()
	}
	r.Aggregate("any_value", types.AnyElement, newAnyValue, types.AnyElement)
	r.Aggregate("first", types.AnyElement, least.newBookend, types.AnyElement, types.Any).OnNulls().ByOrder()
	r.Aggregate("last", types.AnyElement, greatest.newBookend, types.AnyElement, types.Any).OnNulls().ByOrder()
}

func (d direction) newExtreme(call *function.Call) function.Accumulator {
	t := call.Args[0]
	switch {
	case t.Rep == types.RepFloat:
		return d.newFloatExtreme()
	case t.Rep == types.RepInt && !t.HasKey():
		return d.newIntegerExtreme()
	case !t.Ordered():
		return &refusal{err: errUnordered(t)}
	}
	// Of equal values, PostgreSQL keeps the first string, unless it is citext, and the last of anything else.
	return &choice{t: t, direction: d, takesTies: t.Category != types.CategoryString || t.Is(types.Citext)}
}

func errUnordered(t *types.Type) error {
	if t.IsArray() {
		t = t.Elem
	}
	return pgerr.New(pgerr.UndefinedFunction, "could not identify a comparison function for type %s", t)
}

// refusal is an aggregate that its argument's type rules out. Like PostgreSQL, it fails only when it meets a row.
type refusal struct {
	choice
	err error
}

func (r *refusal) Update([]int32, []*vector.Vector, int) error { return r.err }

func (*refusal) Merge(function.Accumulator, []int32, []int32) error { return nil }

// integerExtreme is a fold with the comparison inlined. Inverting the bits reverses
// the order, so one loop without a branch finds the minimum or the maximum.
type integerExtreme struct {
	fold
	invert int64
}

func (d direction) newIntegerExtreme() function.Accumulator {
	e := &integerExtreme{invert: -function.Bit(d == least)}
	e.empty.word = math.MinInt64 ^ e.invert
	e.combine = func(a, b int64) int64 { return max(a^e.invert, b^e.invert) ^ e.invert }
	return e
}

func (e *integerExtreme) Update(groups []int32, args []*vector.Vector, rows int) error {
	states, invert, words := e.states, e.invert, args[0].Words[:rows]
	if groups == nil {
		best := states[0].word ^ invert
		for _, word := range words {
			best = max(best, word^invert)
		}
		states[0] = foldedWord{word: best ^ invert, seen: states[0].seen || rows > 0}
		return nil
	}
	for row, group := range groups[:rows] {
		state := &states[group]
		*state = foldedWord{word: max(state.word^invert, words[row]^invert) ^ invert, seen: true}
	}
	return nil
}

// floatExtreme is a fold that passes over most rows with one native comparison.
type floatExtreme struct {
	fold
	sign float64
}

func (d direction) newFloatExtreme() function.Accumulator {
	e := &floatExtreme{sign: float64(d)}
	e.empty.word = types.FloatValue(math.Inf(-1)).Word
	if d == least {
		e.empty.word = types.FloatValue(math.NaN()).Word
	}
	e.combine = func(held, word int64) int64 {
		if int(d)*types.Float8.Compare(types.Value{Word: word}, types.Value{Word: held}) >= 0 {
			return word
		}
		return held
	}
	return e
}

func (e *floatExtreme) Update(groups []int32, args []*vector.Vector, rows int) error {
	states, sign := e.states, e.sign
	for row, word := range args[0].Words[:rows] {
		state := &states[groupOf(groups, row)]
		switch f, held := sign*math.Float64frombits(uint64(word)), sign*math.Float64frombits(uint64(state.word)); {
		case f < held, word == state.word && state.seen:
		case f > held:
			*state = foldedWord{word: word, seen: true}
		default:
			*state = foldedWord{word: e.combine(state.word, word), seen: true}
		}
	}
	return nil
}
