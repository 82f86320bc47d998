package array

import (
	"qserver/internal/function"
	"qserver/internal/types"
)

func registerShape(r *function.Registry) {
	r.Func("cardinality", types.Int4, function.PerRowWith(cardinality), types.AnyArray)
	r.Func("array_ndims", types.Int4, ofDims(func(dims []types.Dim) types.Value {
		return types.IntValue(int64(len(dims)))
	}), types.AnyArray)
	r.Func("array_dims", types.Text, ofDims(func(dims []types.Dim) types.Value {
		return function.Borrowed(types.AppendBounds(nil, dims))
	}), types.AnyArray)
	r.Func("array_length", types.Int4, ofDim(func(dim types.Dim) int32 {
		return dim.Length
	}), types.AnyArray, types.Int4)
	r.Func("array_lower", types.Int4, ofDim(func(dim types.Dim) int32 { return dim.Lower }), types.AnyArray, types.Int4)
	r.Func("array_upper", types.Int4, ofDim(types.Dim.Upper), types.AnyArray, types.Int4)
}

func (w *workspace) dims(array types.Value) []types.Dim {
	w.first.Dims, _ = types.CutDims(w.first.Dims[:0], array)
	return w.first.Dims
}

// shape is dims for the first argument of a call. Unlike an array, an empty int2vector or oidvector has a dimension.
func (w *workspace) shape(call *function.Call, array types.Value) []types.Dim {
	if dims := w.dims(array); len(dims) > 0 || !call.Args[0].IsVector() {
		return dims
	}
	return []types.Dim{{Lower: 0, Length: 0}}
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
	return function.PerRowWith(func(w *workspace, call *function.Call, args []types.Value) (types.Value, error) {
		if dims := w.shape(call, args[0]); len(dims) > 0 {
			return describe(dims), nil
		}
		return types.Null(), nil
	})
}

// ofDim implements a function that is NULL for a dimension that the array lacks.
func ofDim(measure func(types.Dim) int32) function.Implementation {
	return function.PerRowWith(func(w *workspace, call *function.Call, args []types.Value) (types.Value, error) {
		if dims, number := w.shape(call, args[0]), args[1].Word; number >= 1 && number <= int64(len(dims)) {
			return types.IntValue(int64(measure(dims[number-1]))), nil
		}
		return types.Null(), nil
	})
}
