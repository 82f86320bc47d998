package aggregates

import (
	"bytes"

	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// standing counts a group's rows by where they sort beside a hypothetical one.
type standing struct {
	rows, before, peers, distinctBefore int64
	// lastKey is that of the last row counted in before.
	lastKey []byte
}

func registerHypotheticalSets(r *function.Registry) {
	add := func(name string, result *types.Type, derive func(*standing) types.Value) {
		impl := func(call *function.Call) function.Accumulator {
			return &hypothetical{order: call.Order, derive: derive}
		}
		f := r.Aggregate(name, result, impl, types.Any).Variadic().OnNulls().OrderSensitive()
		f.IsOrderedSet, f.DirectArgs = true, -1
	}
	add("rank", types.Int8, func(s *standing) types.Value { return types.IntValue(s.before + 1) })
	add("dense_rank", types.Int8, func(s *standing) types.Value { return types.IntValue(s.distinctBefore + 1) })
	add("percent_rank", types.Float8, func(s *standing) types.Value {
		return types.FloatValue(float64(s.before) / float64(max(s.rows, 1)))
	})
	add("cume_dist", types.Float8, func(s *standing) types.Value {
		return types.FloatValue(float64(s.before+s.peers+1) / float64(s.rows+1))
	})
}

// hypothetical has the hypothetical row in the first half of its arguments, and a real one in the second.
type hypothetical struct {
	table[standing]
	inOrder
	order              []function.Direction
	derive             func(*standing) types.Value
	wantedKey, realKey []byte
}

func (h *hypothetical) Update(groups []int32, args []*vector.Vector, rows int) error {
	for row := range rows {
		state := &h.states[groupOf(groups, row)]
		h.wantedKey = h.appendKey(h.wantedKey[:0], args[:len(args)/2], row)
		h.realKey = h.appendKey(h.realKey[:0], args[len(args)/2:], row)
		state.rows++
		switch bytes.Compare(h.realKey, h.wantedKey) {
		case 0:
			state.peers++
		case -1:
			state.before++
			if !bytes.Equal(h.realKey, state.lastKey) {
				state.distinctBefore++
				state.lastKey = append(state.lastKey[:0], h.realKey...)
			}
		}
	}
	return nil
}

// appendKey appends bytes that order as the row does in WITHIN GROUP.
func (h *hypothetical) appendKey(key []byte, columns []*vector.Vector, row int) []byte {
	for i, column := range columns {
		isNull := column.IsNull(row)
		key = append(key, byte(function.Bit(isNull != h.order[i].NullsFirst)))
		if isNull {
			continue
		}
		start := len(key)
		key = column.Type.AppendKey(key, column.Value(row))
		for ; h.order[i].Descending && start < len(key); start++ {
			key[start] = ^key[start]
		}
	}
	return key
}

func (h *hypothetical) Result(first int, out *vector.Vector) error {
	return h.emit(first, out, func(state *standing) (types.Value, error) { return h.derive(state), nil })
}
