package aggregates

import (
	"math"
	"strings"
	"unsafe"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// picker finds the value at a fraction of the way through sorted values, of which there is at least one.
type picker func(sorted []types.Value, fraction float64) (types.Value, error)

func registerOrderedSets(r *function.Registry) {
	add := func(name string, result *types.Type, impl constructor, args ...*types.Type) {
		f := r.Aggregate(name, result, impl, args...).OrderSensitive()
		f.IsOrderedSet, f.DirectArgs = true, len(args)-1
	}
	addPercentile := func(name string, t, list *types.Type, pick picker) {
		impl := func(call *function.Call) function.Accumulator {
			return &percentile{pick: pick, isList: call.Args[0].IsArray()}
		}
		add(name, t, impl, types.Float8, t)
		add(name, list, impl, types.ArrayOf(types.Float8), t)
	}
	addPercentile("percentile_disc", types.AnyElement, types.AnyArray, pickDiscrete)
	addPercentile("percentile_cont", types.Float8, types.ArrayOf(types.Float8), pickContinuous(betweenFloats))
	addPercentile("percentile_cont", types.Interval, types.ArrayOf(types.Interval), pickContinuous(betweenIntervals))
	add("mode", types.AnyElement, func(call *function.Call) function.Accumulator { return &mode{compare: call.Args[0].Compare} }, types.AnyElement)
}

func pickDiscrete(sorted []types.Value, fraction float64) (types.Value, error) {
	return sorted[max(int(math.Ceil(fraction*float64(len(sorted))))-1, 0)], nil
}

func pickContinuous(between func(low, high types.Value, proportion float64) (types.Value, error)) picker {
	return func(sorted []types.Value, fraction float64) (types.Value, error) {
		index, proportion := math.Modf(fraction * float64(len(sorted)-1))
		if proportion == 0 {
			return sorted[int(index)], nil
		}
		return between(sorted[int(index)], sorted[int(index)+1], proportion)
	}
}

func betweenFloats(low, high types.Value, proportion float64) (types.Value, error) {
	return types.FloatValue(low.Float() + float64(proportion*(high.Float()-low.Float()))), nil
}

func betweenIntervals(low, high types.Value, proportion float64) (types.Value, error) {
	step, err := high.AsInterval().Subtract(low.AsInterval())
	if err == nil {
		step, err = step.Multiply(proportion)
	}
	if err == nil {
		step, err = step.Add(low.AsInterval())
	}
	return types.FromInterval(step), err
}

type sortedGroup struct {
	fractions heldValue
	values    []types.Value
}

type percentile struct {
	table[sortedGroup]
	inOrder
	pick   picker
	isList bool
}

func (p *percentile) Update(groups []int32, args []*vector.Vector, rows int) error {
	for row := range rows {
		state, value := &p.states[groupOf(groups, row)], args[1].Value(row)
		if !state.fractions.present {
			p.heldBytes += state.fractions.hold(args[0].Value(row))
		}
		value.Bytes = strings.Clone(value.Bytes)
		state.values = append(state.values, value)
		p.heldBytes += int(unsafe.Sizeof(value)) + len(value.Bytes)
	}
	return nil
}

func (p *percentile) Result(first int, out *vector.Vector) error {
	var list types.Array
	return p.emit(first, out, func(state *sortedGroup) (_ types.Value, err error) {
		if !p.isList || !state.fractions.present {
			return p.at(state.values, state.fractions.value())
		}
		list.Decode(state.fractions.value())
		for i, fraction := range list.Elems {
			if list.Elems[i], err = p.at(state.values, fraction); err != nil {
				return types.Value{}, err
			}
		}
		return list.Value(), nil
	})
}

func (p *percentile) at(sorted []types.Value, fraction types.Value) (types.Value, error) {
	if fraction.Null {
		return fraction, nil
	}
	if f := fraction.Float(); f < 0 || f > 1 || math.IsNaN(f) {
		return types.Value{}, pgerr.New(pgerr.NumericValueOutOfRange, "percentile value %.6g is not between 0 and 1", f)
	}
	return p.pick(sorted, fraction.Float())
}

// runs follows sorted values, and remembers the first of the longest runs of equal ones.
type runs struct {
	current, best         heldValue
	currentRows, bestRows int64
}

type mode struct {
	table[runs]
	inOrder
	compare func(a, b types.Value) int
}

func (m *mode) Update(groups []int32, args []*vector.Vector, rows int) error {
	for row := range rows {
		state, value := &m.states[groupOf(groups, row)], args[0].Value(row)
		if !state.current.present || m.compare(value, state.current.value()) != 0 {
			m.heldBytes += state.current.hold(value)
			state.currentRows = 0
		}
		if state.currentRows++; state.currentRows > state.bestRows {
			m.heldBytes += state.best.hold(state.current.value())
			state.bestRows = state.currentRows
		}
	}
	return nil
}

func (m *mode) Result(first int, out *vector.Vector) error {
	return m.emit(first, out, func(state *runs) (types.Value, error) { return state.best.value(), nil })
}
