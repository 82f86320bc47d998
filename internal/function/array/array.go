// Package array has the functions, operators and aggregates of arrays.
//
// A kernel takes its arguments apart into buffers that it keeps from row to
// row. Those that need only the shape never read the elements.
package array

import (
	"qserver/internal/function"
	"qserver/internal/types"
)

// Register adds the family to a registry.
func Register(r *function.Registry) {
	registerShape(r)
	registerSearch(r)
	registerBuilding(r)
	registerSets(r)
}

// workspace holds the buffers of one kernel.
type workspace struct {
	first, second types.Array
	result        []byte
}

type rowFunc = func(*workspace, *function.Call, []types.Value) (types.Value, error)

// perRow implements a function that takes its arrays apart.
func perRow(compute rowFunc) function.Implementation {
	return function.PerRowWith(func(w *workspace, call *function.Call, args []types.Value) (types.Value, error) {
		if err := call.ReserveElements(args); err != nil {
			return types.Value{}, err
		}
		return compute(w, call, args)
	})
}

// load takes apart an array, and reads NULL as an empty one.
func load(array *types.Array, v types.Value) *types.Array {
	if v.Null {
		array.Dims, array.Elems = array.Dims[:0], array.Elems[:0]
	} else {
		array.Decode(v)
	}
	return array
}

// emit returns the array of some dimensions, and the elements of each list in turn.
func (w *workspace) emit(dims []types.Dim, lists ...[]types.Value) (types.Value, error) {
	count, err := types.CountElems(dims)
	if count == 0 {
		dims = nil
	}
	w.result = types.Array{Dims: dims}.AppendTo(w.result[:0])
	for _, elems := range lists {
		w.result = types.AppendRecord(w.result, elems)
	}
	return function.Borrowed(w.result), err
}

// outerLength returns the length of the first dimension, and how many elements each of its items has.
func outerLength(array *types.Array) (length, stride int) {
	if len(array.Dims) == 0 {
		return 0, 0
	}
	length = int(array.Dims[0].Length)
	return length, len(array.Elems) / length
}
