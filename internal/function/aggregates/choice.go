package aggregates

import (
	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/vector"
)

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
	return types.Value{Word: h.word, High: h.high, Bytes: types.AsText(h.bytes), Null: !h.present}
}

// choice keeps the value of a group that lies furthest in a direction, or with none, the first.
type choice struct {
	table[heldValue]
	t         *types.Type
	direction direction
	takesTies bool
	// winners are the rows of the last batch that each replaced their group's value.
	winners []int32
}

func newAnyValue(call *function.Call) function.Accumulator { return &choice{t: call.Args[0]} }

// offer reports whether a value, which may be NULL, replaced the group's.
func (c *choice) offer(group int32, value types.Value) bool {
	state := &c.states[group]
	if value.Null || (state.present && !c.prefers(value, state)) {
		return false
	}
	c.heldBytes += state.hold(value)
	return true
}

func (c *choice) prefers(value types.Value, held *heldValue) bool {
	if c.direction == 0 {
		return false
	}
	order := c.t.Compare(value, held.value())
	return order == int(c.direction) || (order == 0 && c.takesTies)
}

func (c *choice) Update(groups []int32, args []*vector.Vector, rows int) error {
	in := args[0]
	c.winners = c.winners[:0]
	// Integers, times and numerics of one scale are compared as plain words, and strings as plain bytes.
	isPlain := c.direction != 0 && in.Nulls == nil && in.High == nil
	isWord := isPlain && (c.t.Rep == types.RepNumeric || (c.t.Rep == types.RepInt && !c.t.HasKey()))
	isText := isPlain && c.t.Rep == types.RepBytes && !c.t.HasKey()
	invert := -function.Bit(c.direction == least)
	for row, word := range in.Words[:rows] {
		group := groupOf(groups, row)
		switch state := &c.states[group]; {
		case isWord && state.present && state.high == in.Scale:
			if word^invert <= state.word^invert {
				continue
			}
			state.word = word
		case isText && state.present && (in.Text(row) < string(state.bytes)) != (c.direction == least):
			continue
		case !c.offer(group, in.Value(row)):
			continue
		}
		c.winners = append(c.winners, int32(row))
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
	return &bookend{times: choice{t: t, direction: d}}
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
	err := b.times.Update(groups, args[1:], rows)
	in := args[0]
	isWord := in.Type.Rep == types.RepInt || in.Type.Rep == types.RepFloat
	for _, row := range b.times.winners {
		if state := &b.values.states[groupOf(groups, int(row))]; isWord {
			state.word, state.present = in.Words[row], !in.IsNull(int(row))
		} else {
			b.values.heldBytes += state.hold(in.Value(int(row)))
		}
	}
	return err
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
