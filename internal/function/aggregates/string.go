package aggregates

import (
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

func registerStringAgg(r *function.Registry) {
	for _, t := range []*types.Type{types.Text, types.Bytea} {
		r.Aggregate("string_agg", t, func(*function.Call) function.Accumulator { return &stringAgg{} }, t, t).
			OnNulls().OrderSensitive().Named("value", "delimiter")
	}
}

// inOrder is the Merge of an order-sensitive aggregate, which the executor never calls.
type inOrder struct{}

func (inOrder) Merge(function.Accumulator, []int32, []int32) error {
	return pgerr.New(pgerr.InternalError, "an order-sensitive aggregate cannot be merged")
}

type stringAgg struct {
	table[heldValue]
	inOrder
}

func (s *stringAgg) Update(groups []int32, args []*vector.Vector, rows int) error {
	for row := range rows {
		if args[0].IsNull(row) {
			continue
		}
		state, text, delimiter := &s.states[groupOf(groups, row)], args[0].Text(row), ""
		if state.present && !args[1].IsNull(row) {
			delimiter = args[1].Text(row)
		}
		if err := function.CheckSize(int64(len(state.bytes) + len(delimiter) + len(text))); err != nil {
			return err
		}
		s.heldBytes -= cap(state.bytes)
		state.bytes, state.present = append(append(state.bytes, delimiter...), text...), true
		s.heldBytes += cap(state.bytes)
	}
	return nil
}

func (s *stringAgg) Result(first int, out *vector.Vector) error {
	return s.emit(first, out, func(state *heldValue) (types.Value, error) { return state.value(), nil })
}
