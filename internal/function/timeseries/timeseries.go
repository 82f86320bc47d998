// Package timeseries has the aggregates over readings, and those that make and merge sketches.
//
// No answer depends on the order of the rows or on how they were split, but for the rounding of sums. So all of them
// run in parallel and as windows.
package timeseries

import (
	"slices"
	"unsafe"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// Register adds the family to a registry.
func Register(r *function.Registry) {
	registerReadings(r)
	registerDownsampling(r)
	registerHistogram(r)
	registerPercentiles(r)
	registerDistinctCounts(r)
}

// aggregate is how one aggregate works on the state of a group, whose zero value has no rows.
type aggregate[S any] struct {
	add    func(state *S, args []*vector.Vector, row int) error
	merge  func(state, other *S) error
	result func(state *S) (types.Value, error)
	// size returns the bytes that a state points to.
	size func(state *S) int
}

// register adds an aggregate. newAggregate is called for each accumulator, so its functions may share buffers.
func register[S any](
	r *function.Registry, name string, result *types.Type, newAggregate func(*function.Call) aggregate[S],
	args ...*types.Type,
) {
	r.Aggregate(name, result, func(call *function.Call) function.Accumulator {
		return &accumulator[S]{aggregate: newAggregate(call)}
	}, args...).Yields = true
}

type accumulator[S any] struct {
	aggregate[S]
	states    []S
	heldBytes int
}

func (a *accumulator[S]) Grow(groups int) {
	if added := groups - len(a.states); added > 0 {
		a.states = slices.Grow(a.states, added)[:groups]
	}
}

func (a *accumulator[S]) Reset() {
	clear(a.states)
	a.states, a.heldBytes = a.states[:0], 0
}

func (a *accumulator[S]) Size() int { return cap(a.states)*int(unsafe.Sizeof(*new(S))) + a.heldBytes }

func (a *accumulator[S]) Update(groups []int32, args []*vector.Vector, rows int) error {
	for row := 0; row < rows; {
		state, end := &a.states[0], rows
		if groups != nil {
			for end = row + 1; end < rows && groups[end] == groups[row]; {
				end++
			}
			state = &a.states[groups[row]]
		}
		a.heldBytes -= a.size(state)
		for ; row < end; row++ {
			if err := a.add(state, args, row); err != nil {
				return err
			}
		}
		a.heldBytes += a.size(state)
	}
	return nil
}

func (a *accumulator[S]) Merge(other function.Accumulator, from, to []int32) error {
	others := other.(*accumulator[S]).states
	for i, group := range to {
		state := &a.states[group]
		a.heldBytes -= a.size(state)
		if err := a.merge(state, &others[from[i]]); err != nil {
			return err
		}
		a.heldBytes += a.size(state)
	}
	return nil
}

func (a *accumulator[S]) Result(first int, out *vector.Vector) error {
	for row := range out.Len() {
		value, err := a.result(&a.states[first+row])
		if err != nil {
			return err
		}
		out.Set(row, value)
	}
	return nil
}

// agree gives a group the settings of its first rows, and refuses others after that. The zero value is none.
func agree[T comparable](settings *T, given T, name, what string) error {
	var none T
	if *settings == none {
		*settings = given
	}
	if given != *settings && given != none {
		return invalid("the %s of %s must be the same for all rows of a group", what, name)
	}
	return nil
}

func invalid(format string, args ...any) *pgerr.Error {
	return pgerr.New(pgerr.InvalidParameterValue, format, args...)
}

func floatAt(v *vector.Vector, row int) float64 { return types.Value{Word: v.Words[row]}.Float() }
