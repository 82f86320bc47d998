package ranges

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/types"
)

func registerAggregates(r *function.Registry) {
	union := function.Folded(func(call *function.Call) function.Folder { return unionFolder{call.Args[0].Ranges} })
	intersection := function.Folded(func(call *function.Call) function.Folder {
		return &intersectionFolder{algebra: algebra{call.Args[0].Ranges}}
	})
	for _, t := range kinds {
		r.Aggregate("range_agg", types.AnyMultirange, union, t)
		r.Aggregate("range_intersect_agg", t, intersection, t)
	}
}

// unionFolder appends ranges as they come, and coalesces a state only when it is full. It then leaves as much room
// as the state takes, so a group's memory follows the size of its result, and n ranges take O(n log n) time.
type unionFolder struct{ *types.RangeFamily }

func (f unionFolder) Add(state []byte, value string) ([]byte, error) {
	const smallBytes = 256
	if len(state) > smallBytes && len(state)+len(value) > cap(state) {
		state = f.AppendCoalesced(nil, types.AsText(state))
		state = slices.Grow(state, len(state)+len(value))
	}
	return append(state, value...), nil
}

func (f unionFolder) Finish(state string) (string, error) {
	return types.AsText(f.AppendCoalesced(nil, state)), nil
}

type intersectionFolder struct {
	algebra
	held, next, common set
	stored             []byte
}

func (f *intersectionFolder) Add(state []byte, value string) ([]byte, error) {
	f.held, f.next = types.DecodeRanges(f.held[:0], types.AsText(state)), types.DecodeRanges(f.next[:0], value)
	f.common = f.intersection(f.common[:0], f.held, f.next)
	// The bounds may lie in the state, so it is overwritten only once they are written.
	f.stored = types.AppendRanges(f.stored[:0], f.common)
	return append(state[:0], f.stored...), nil
}

func (*intersectionFolder) Finish(state string) (string, error) { return state, nil }
