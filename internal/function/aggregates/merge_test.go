package aggregates

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/vector"
)

const testGroups = 3

// columnOf makes values of a type, or returns nil. Equal numerics would make min and max ambiguous, so each is made odd.
func columnOf(r *rand.Rand, t *types.Type, rows int) *vector.Vector {
	column, mixesScales := vector.New(t), r.IntN(2) == 0
	for range rows {
		text := fmt.Sprint(r.Int64() >> (64 - 8*min(max(t.Length, 1), 8)))
		switch {
		case t.Is(types.Bool):
			text = fmt.Sprint(r.IntN(20) > 0)
		case t.Is(types.Numeric) && mixesScales:
			text = fmt.Sprintf("%d1e%d", r.Int64()>>r.IntN(64), r.IntN(30)-25)
		case t.Rep == types.RepFloat, t.Is(types.Numeric):
			text = fmt.Sprintf("%.2f", 100*r.Float64())
		}
		value, err := t.ParseText(text, types.DefaultEnv())
		if err != nil {
			return nil
		}
		column.AppendValue(value)
	}
	return column
}

// TestMergingChangesNoAnswer feeds batches to one accumulator, and each to one of its own that is then merged.
func TestMergingChangesNoAnswer(t *testing.T) {
	registry := function.NewRegistry()
	Register(registry)
	r := rand.New(rand.NewPCG(1, 2))
	for _, f := range registry.All() {
		if call, ok := concreteCall(r, f); ok && f.Kind == function.Aggregate && !f.IsOrderSensitive {
			whole, merged := feed(t, r, f, call)
			want, got := results(t, call, whole), results(t, call, merged)
			for group := range testGroups + 1 {
				a, b := want.Value(group), got.Value(group)
				if a != b && (call.Result.Rep != types.RepFloat || a.Null != b.Null || math.Abs(a.Float()-b.Float()) > 1e-5*math.Abs(a.Float())) {
					t.Errorf("%s%v of group %d is %v, but merged it is %v", f.Name, f.Args, group, a, b)
				}
			}
		}
	}
}

func concreteCall(r *rand.Rand, f *function.Function) (*function.Call, bool) {
	concrete := func(t *types.Type) *types.Type {
		if t.IsPolymorphic() {
			return types.Int8
		}
		return t
	}
	call := &function.Call{Result: concrete(f.Result)}
	for _, t := range f.Args {
		if call.Args = append(call.Args, concrete(t)); t.Category == types.CategoryDateTime || t.IsArray() || columnOf(r, concrete(t), 9) == nil {
			return nil, false
		}
	}
	return call, !f.Result.Is(types.Interval)
}

// feed leaves the last group empty, and sends every other batch to group 0 alone.
func feed(t *testing.T, r *rand.Rand, f *function.Function, call *function.Call) (whole, merged function.Accumulator) {
	const rows = 20
	whole, merged = f.NewAccumulator(call), f.NewAccumulator(call)
	part, all := f.NewAccumulator(call), []int32{0, 1, 2, testGroups}
	for batch := range 6 {
		var args []*vector.Vector
		for _, t := range call.Args {
			args = append(args, columnOf(r, t, rows))
		}
		var groups []int32
		for range rows * (batch % 2) {
			groups = append(groups, r.Int32N(testGroups))
		}
		part.Reset()
		for _, accumulator := range []function.Accumulator{whole, merged, part} {
			accumulator.Grow(len(all))
		}
		if err := errors.Join(whole.Update(groups, args, rows), part.Update(groups, args, rows), merged.Merge(part, all, all)); err != nil {
			t.Fatal(err)
		}
	}
	return whole, merged
}

func results(t *testing.T, call *function.Call, accumulator function.Accumulator) *vector.Vector {
	out := vector.New(call.Result)
	out.Reset(testGroups + 1)
	if err := accumulator.Result(0, out); err != nil {
		t.Fatal(err)
	}
	return out
}
