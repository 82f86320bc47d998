package function

import (
	"unsafe"

	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// Finisher computes an aggregate from all the rows of a group, which has at
// least one. packed has their arguments in turn, for types.CutPacked.
type Finisher func(call *Call, packed string, rows int) (types.Value, error)

// Gathered implements an order-sensitive aggregate whose result is as large as
// its input, such as array_agg. A group with no rows gives NULL.
func Gathered(finish Finisher) func(*Call) Accumulator {
	return func(call *Call) Accumulator { return &gatherer{call: call, finish: finish} }
}

type gatheredRows struct {
	packed []byte
	rows   int
}

type gatherer struct {
	call      *Call
	finish    Finisher
	groups    []gatheredRows
	heldBytes int
}

func (g *gatherer) Grow(groups int) {
	g.groups = append(g.groups, make([]gatheredRows, max(0, groups-len(g.groups)))...)
}

func (g *gatherer) Update(groups []int32, args []*vector.Vector, rows int) error {
	for row := range rows {
		group := &g.groups[0]
		if groups != nil {
			group = &g.groups[groups[row]]
		}
		g.heldBytes -= cap(group.packed)
		for _, arg := range args {
			group.packed = types.AppendPacked(group.packed, arg.Value(row))
		}
		g.heldBytes += cap(group.packed)
		group.rows++
		if err := CheckSize(int64(len(group.packed))); err != nil {
			return err
		}
	}
	return nil
}

func (g *gatherer) Merge(Accumulator, []int32, []int32) error {
	return pgerr.New(pgerr.InternalError, "an order-sensitive aggregate cannot be merged")
}

func (g *gatherer) Result(first int, out *vector.Vector) error {
	for row, group := range g.groups[first : first+out.Len()] {
		if group.rows == 0 {
			out.SetNull(row)
			continue
		}
		result, err := g.finish(g.call, types.AsText(group.packed), group.rows)
		if err != nil {
			return err
		}
		out.Set(row, result)
	}
	return nil
}

func (g *gatherer) Reset() { g.groups, g.heldBytes = nil, 0 }

func (g *gatherer) Size() int {
	return cap(g.groups)*int(unsafe.Sizeof(gatheredRows{})) + g.heldBytes
}

// Borrowed returns a value that shares the memory of a buffer, and so is good until the buffer is next written.
func Borrowed(buffer []byte) types.Value {
	return types.TextValue(types.AsText(buffer))
}

// PerRowWith is PerRow for a function that keeps buffers, in an S, from row to row.
func PerRowWith[S any](compute func(state *S, call *Call, args []types.Value) (types.Value, error)) Implementation {
	return func(call *Call) Kernel {
		state := new(S)
		return PerRow(func(call *Call, args []types.Value) (types.Value, error) {
			return compute(state, call, args)
		})(call)
	}
}
