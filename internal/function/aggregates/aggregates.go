// Package aggregates has the general, statistical and ordered-set aggregates.
//
// An accumulator keeps one small state for each group in a slice. The hot
// ones (count, sum, avg, min, max) have states without pointers, which the
// garbage collector skips, and a loop of their own for ungrouped input.
package aggregates

import (
	"slices"
	"unsafe"

	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// Register adds the family to a registry.
func Register(r *function.Registry) {
	registerCounts(r)
	registerSums(r)
	registerExtremes(r)
	registerBitwise(r)
	registerStringAgg(r)
	registerVariances(r)
	registerRegressions(r)
	registerOrderedSets(r)
	registerHypotheticalSets(r)
	registerTransitions(r)
}

// constructor makes the accumulator of one call.
type constructor = func(*function.Call) function.Accumulator

// table holds a state for each group. It is the Grow, Reset and Size of an accumulator.
type table[S any] struct {
	states []S
	// empty is the state of a group with no rows.
	empty S
	// heldBytes counts the memory that the states point to.
	heldBytes int
}

func (t *table[S]) Grow(groups int) {
	if groups > cap(t.states) {
		t.states = slices.Grow(t.states, max(groups, 2*cap(t.states))-len(t.states))
	}
	for len(t.states) < groups {
		t.states = append(t.states, t.empty)
	}
}

func (t *table[S]) Reset() { t.states, t.heldBytes = t.states[:0], 0 }

func (t *table[S]) Size() int { return cap(t.states)*int(unsafe.Sizeof(t.empty)) + t.heldBytes }

// emit writes what result gives for each group from first on.
func (t *table[S]) emit(first int, out *vector.Vector, result func(*S) (types.Value, error)) error {
	for row := range out.Len() {
		value, err := result(&t.states[first+row])
		if err != nil {
			return err
		}
		out.Set(row, value)
	}
	return nil
}

func groupOf(groups []int32, row int) int32 {
	if groups == nil {
		return 0
	}
	return groups[row]
}

func registerCounts(r *function.Registry) {
	impl := func(*function.Call) function.Accumulator { return &count{} }
	r.Aggregate("count", types.Int8, impl)
	r.Aggregate("count", types.Int8, impl, types.Any)
	r.Aggregate("regr_count", types.Int8, impl, types.Float8, types.Float8)
}

type count struct{ table[int64] }

func (c *count) Update(groups []int32, _ []*vector.Vector, rows int) error {
	counts := c.states
	if groups == nil {
		counts[0] += int64(rows)
		return nil
	}
	for _, group := range groups[:rows] {
		counts[group]++
	}
	return nil
}

func (c *count) Merge(other function.Accumulator, from, to []int32) error {
	counts := other.(*count).states
	for i, group := range to {
		c.states[group] += counts[from[i]]
	}
	return nil
}

func (c *count) Result(first int, out *vector.Vector) error {
	copy(out.Words, c.states[first:])
	return nil
}
