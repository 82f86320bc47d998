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

// picker finds the value at a fraction of the way through so many values, at least one. sorted gives the one at a
// place.
type picker func(count int, sorted func(place int) types.Value, fraction float64) (types.Value, error)

func registerOrderedSets(r *function.Registry) {
	add := func(name string, result *types.Type, impl constructor, args ...*types.Type) *function.Function {
		f := r.Aggregate(name, result, impl, args...).OrderSensitive()
		f.IsOrderedSet, f.DirectArgs = true, len(args)-1
		return f
	}
	addPercentile := func(name string, t, list *types.Type, pick picker) {
		one, several := percentiles{pick: pick}, percentiles{pick: pick, isList: true}
		add(name, t, one.newSorted, types.Float8, t).NewUnsorted = one.newSelection
		add(name, list, several.newSorted, types.ArrayOf(types.Float8), t).NewUnsorted = several.newSelection
	}
	addPercentile("percentile_disc", types.AnyElement, types.AnyArray, pickDiscrete)
	addPercentile("percentile_cont", types.Float8, types.ArrayOf(types.Float8), pickContinuous(betweenFloats))
	addPercentile("percentile_cont", types.Interval, types.ArrayOf(types.Interval), pickContinuous(betweenIntervals))
	add("mode", types.AnyElement, func(call *function.Call) function.Accumulator {
		return &mode{compare: call.Args[0].Compare}
	}, types.AnyElement)
}

func pickDiscrete(count int, sorted func(int) types.Value, fraction float64) (types.Value, error) {
	return sorted(max(int(math.Ceil(fraction*float64(count)))-1, 0)), nil
}

func pickContinuous(between func(low, high types.Value, proportion float64) (types.Value, error)) picker {
	return func(count int, sorted func(int) types.Value, fraction float64) (types.Value, error) {
		index, proportion := math.Modf(fraction * float64(count-1))
		if proportion == 0 {
			return sorted(int(index)), nil
		}
		return between(sorted(int(index)), sorted(int(index)+1), proportion)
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
	percentiles
}

func (p percentiles) newSorted(*function.Call) function.Accumulator {
	return &percentile{percentiles: p}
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
	return p.emit(first, out, func(state *sortedGroup) (types.Value, error) {
		return p.of(state.fractions.value(), len(state.values), func(place int) types.Value {
			return state.values[place]
		})
	})
}

// percentiles computes a call's result from its direct argument: one fraction, or a list.
type percentiles struct {
	pick   picker
	isList bool
}

func (p percentiles) of(fractions types.Value, count int, sorted func(int) types.Value) (_ types.Value, err error) {
	if !p.isList || fractions.Null {
		return p.at(fractions, count, sorted)
	}
	var list types.Array
	list.Decode(fractions)
	for i, fraction := range list.Elems {
		if list.Elems[i], err = p.at(fraction, count, sorted); err != nil {
			return types.Value{}, err
		}
	}
	return list.Value(), nil
}

func (p percentiles) at(fraction types.Value, count int, sorted func(int) types.Value) (types.Value, error) {
	if fraction.Null {
		return fraction, nil
	}
	if f := fraction.Float(); f < 0 || f > 1 || math.IsNaN(f) {
		return types.Value{}, pgerr.New(pgerr.NumericValueOutOfRange, "percentile value %.6g is not between 0 and 1", f)
	}
	return p.pick(count, sorted, fraction.Float())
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
		state.currentRows++
		if state.currentRows > state.bestRows {
			m.heldBytes += state.best.hold(state.current.value())
			state.bestRows = state.currentRows
		}
	}
	return nil
}

func (m *mode) Result(first int, out *vector.Vector) error {
	return m.emit(first, out, func(state *runs) (types.Value, error) { return state.best.value(), nil })
}
