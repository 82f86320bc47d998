package array

import (
	"qserver/internal/function"
	"qserver/internal/types"
)

func registerShape(r *function.Registry) {
	r.Func("cardinality", types.Int4, function.PerRowWith(cardinality), types.AnyArray)
	r.Func("array_ndims", types.Int4, ofDims(func(dims []types.Dim) types.Value { return types.IntValue(int64(len(dims))) }), types.AnyArray)
	r.Func("array_dims", types.Text, ofDims(func(dims []types.Dim) types.Value { return function.Borrowed(types.AppendBounds(nil, dims)) }), types.AnyArray)
	r.Func("array_length", types.Int4, ofDim(func(dim types.Dim) int32 { return dim.Length }), types.AnyArray, types.Int4)
	r.Func("array_lower", types.Int4, ofDim(func(dim types.Dim) int32 { return dim.Lower }), types.AnyArray, types.Int4)
	r.Func("array_upper", types.Int4, ofDim(types.Dim.Upper), types.AnyArray, types.Int4)
}

func (w *workspace) dims(array types.Value) []types.Dim {
	w.first.Dims, _ = types.CutDims(w.first.Dims[:0], array)
	return w.first.Dims
}

// dim returns a dimension by its number, from 1.
func (w *workspace) dim(array types.Value, number int64) (dim types.Dim, exists bool) {
	dims := w.dims(array)
	if number < 1 || number > int64(len(dims)) {
		return dim, false
	}
	return dims[number-1], true
}

func cardinality(w *workspace, _ *function.Call, args []types.Value) (types.Value, error) {
	count, err := types.CountElems(w.dims(args[0]))
	return types.IntValue(int64(count)), err
}

// ofDims implements a function that is NULL for an empty array.
func ofDims(describe func([]types.Dim) types.Value) function.Implementation {
	return function.PerRowWith(func(w *workspace, _ *function.Call, args []types.Value) (types.Value, error) {
		if dims := w.dims(args[0]); len(dims) > 0 {
			return describe(dims), nil
		}
		return types.Null(), nil
	})
}

// ofDim implements a function that is NULL for a dimension that the array lacks.
func ofDim(measure func(types.Dim) int32) function.Implementation {
	return function.PerRowWith(func(w *workspace, _ *function.Call, args []types.Value) (types.Value, error) {
		if dim, exists := w.dim(args[0], args[1].Word); exists {
			return types.IntValue(int64(measure(dim))), nil
		}
		return types.Null(), nil
	})
}
