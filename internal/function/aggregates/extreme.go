package aggregates

import (
	"cmp"
	"math"
	"unsafe"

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
		types.Int2, types.Int4, types.Int8, types.Oid, types.Float4, types.Float8, types.Numeric, types.Text, types.Bpchar,
		types.Date, types.Time, types.TimeTZ, types.Timestamp, types.TimestampTZ, types.Interval, types.AnyArray, types.AnyEnum,
	} {
		r.Aggregate("min", t, least.newExtreme, t)
		r.Aggregate("max", t, greatest.newExtreme, t)
	}
	r.Aggregate("any_value", types.AnyElement, newAnyValue, types.AnyElement)
	r.Aggregate("first", types.AnyElement, least.newBookend, types.AnyElement, types.Any).OnNulls()
	r.Aggregate("last", types.AnyElement, greatest.newBookend, types.AnyElement, types.Any).OnNulls()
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
	// Of equal values, PostgreSQL keeps the first string and the last of anything else.
	needed := int(function.Bit(t.Category == types.CategoryString))
	compare := comparison(t)
	return &choice{prefers: func(value, held types.Value) bool { return int(d)*compare(value, held) >= needed }}
}

// comparison returns Type.Compare, or a quicker equal of it.
func comparison(t *types.Type) func(a, b types.Value) int {
	switch {
	case t.Rep == types.RepNumeric:
		return func(a, b types.Value) int {
			if a.High == b.High && a.High >= 0 {
				return cmp.Compare(a.Word, b.Word)
			}
			return a.Decimal().Compare(b.Decimal())
		}
	case t.Rep == types.RepInt && !t.HasKey():
		return func(a, b types.Value) int { return cmp.Compare(a.Word, b.Word) }
	}
	return t.Compare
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
		if sign*math.Float64frombits(uint64(word)) < sign*math.Float64frombits(uint64(state.word)) || (word == state.word && state.seen) {
			continue
		}
		*state = foldedWord{word: e.combine(state.word, word), seen: true}
	}
	return nil
}

// heldValue is a copy of a value, in memory that is reused when it is replaced.
type heldValue struct {
	word, high int64
	bytes      []byte
	present    bool
}

// hold copies a value, and returns by how many bytes the memory grew.
func (h *heldValue) hold(v types.Value) int {
	before := cap(h.bytes)
	h.word, h.high, h.bytes, h.present = v.Word, v.High, append(h.bytes[:0], v.Bytes...), !v.Null
	return cap(h.bytes) - before
}

// value is good until the next call of hold.
func (h *heldValue) value() types.Value {
	return types.Value{Word: h.word, High: h.high, Bytes: unsafe.String(unsafe.SliceData(h.bytes), len(h.bytes)), Null: !h.present}
}

// choice keeps one of a group's values.
type choice struct {
	table[heldValue]
	prefers func(value, held types.Value) bool
}

func newAnyValue(*function.Call) function.Accumulator {
	return &choice{prefers: func(_, _ types.Value) bool { return false }}
}

// offer reports whether a value, which may be NULL, replaced the group's.
func (c *choice) offer(group int32, value types.Value) bool {
	state := &c.states[group]
	if value.Null || (state.present && !c.prefers(value, state.value())) {
		return false
	}
	c.heldBytes += state.hold(value)
	return true
}

func (c *choice) Update(groups []int32, args []*vector.Vector, rows int) error {
	for row := range rows {
		c.offer(groupOf(groups, row), args[0].Value(row))
	}
	return nil
}

func (c *choice) Merge(other function.Accumulator, from, to []int32) error {
	others := other.(*choice).states
	for i, group := range to {
		c.offer(group, others[from[i]].value())
	}
	return nil
}

func (c *choice) Result(first int, out *vector.Vector) error {
	for row := range out.Len() {
		out.Set(row, c.states[first+row].value())
	}
	return nil
}

// bookend is TimescaleDB's first(value, time) or last(value, time): the value,
// NULL or not, of the row with the extreme time. Rows without a time do not count.
type bookend struct{ values, times choice }

func (d direction) newBookend(call *function.Call) function.Accumulator {
	t := call.Args[1]
	if !t.Ordered() {
		return &refusal{err: errUnordered(t)}
	}
	compare := comparison(t)
	return &bookend{times: choice{prefers: func(time, held types.Value) bool { return compare(time, held) == int(d) }}}
}

func (b *bookend) Grow(groups int) {
	b.values.Grow(groups)
	b.times.Grow(groups)
}

func (b *bookend) Reset() {
	b.values.Reset()
	b.times.Reset()
}

func (b *bookend) Size() int { return b.values.Size() + b.times.Size() }

func (b *bookend) Update(groups []int32, args []*vector.Vector, rows int) error {
	for row := range rows {
		if group := groupOf(groups, row); b.times.offer(group, args[1].Value(row)) {
			b.values.heldBytes += b.values.states[group].hold(args[0].Value(row))
		}
	}
	return nil
}

func (b *bookend) Merge(accumulator function.Accumulator, from, to []int32) error {
	other := accumulator.(*bookend)
	for i, group := range to {
		if b.times.offer(group, other.times.states[from[i]].value()) {
			b.values.heldBytes += b.values.states[group].hold(other.values.states[from[i]].value())
		}
	}
	return nil
}

func (b *bookend) Result(first int, out *vector.Vector) error { return b.values.Result(first, out) }
