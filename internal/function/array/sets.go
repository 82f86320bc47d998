package array

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// registerSets adds the functions that turn arrays into rows, and rows into arrays.
func registerSets(r *function.Registry) {
	r.SetReturning("unnest", types.AnyElement, func(*function.Call) function.Generator {
		return &unnester{}
	}, types.AnyArray)
	r.SetReturning("generate_subscripts", types.Int4, function.Stepped(subscripts), types.AnyArray, types.Int4)
	r.SetReturning("generate_subscripts", types.Int4,
		function.Stepped(subscripts), types.AnyArray, types.Int4, types.Bool)
	r.Aggregate("array_agg", types.AnyArray, function.Gathered(listElements), types.AnyNonArray).
		OnNulls().OrderSensitive()
	r.Aggregate("array_agg", types.AnyArray, function.Gathered(stackArrays), types.AnyArray).OnNulls().OrderSensitive()
}

type unnester struct {
	dims   []types.Dim
	packed string
}

func (u *unnester) Start(args []types.Value) error {
	u.dims, u.packed = types.CutDims(u.dims[:0], args[0])
	return nil
}

func (u *unnester) Next(out []*vector.Vector, limit int) (rows int, _ error) {
	for ; rows < limit && u.packed != ""; rows++ {
		var elem types.Value
		elem, u.packed = types.CutPacked(u.packed)
		out[0].AppendValue(elem)
	}
	return rows, nil
}

func subscripts(*function.Call) function.StepsFunc {
	var w workspace
	return func(args []types.Value) (function.Steps, error) {
		dim, _ := w.dim(args[0], args[1].Word)
		next, step, left := int64(dim.Lower), int64(1), dim.Length
		if len(args) == 3 && args[2].Bool() {
			next, step = int64(dim.Upper()), -1
		}
		return func() (types.Value, bool, error) {
			next, left = next+step, left-1
			return types.IntValue(next - step), left >= 0, nil
		}, nil
	}
}

func listElements(_ *function.Call, packed string, rows int) (types.Value, error) {
	return withDims([]types.Dim{{Lower: 1, Length: int32(rows)}}, packed)
}

func withDims(dims []types.Dim, packed string) (types.Value, error) {
	_, err := types.CountElems(dims)
	return function.Borrowed(append(types.Array{Dims: dims}.AppendTo(nil), packed...)), err
}

func stackArrays(_ *function.Call, arrays string, rows int) (types.Value, error) {
	var inner, dims []types.Dim
	var elems []byte
	for row := range rows {
		var array types.Value
		array, arrays = types.CutPacked(arrays)
		if array.Null {
			return array, pgerr.New(pgerr.NullValueNotAllowed, "cannot accumulate null arrays")
		}
		var packed string
		dims, packed = types.CutDims(dims[:0], array)
		switch {
		case row == 0 && len(dims) == 0:
			return array, pgerr.New(pgerr.ArraySubscriptError, "cannot accumulate empty arrays")
		case row == 0:
			inner = slices.Clone(dims)
		case !slices.Equal(inner, dims):
			return array, pgerr.New(pgerr.ArraySubscriptError, "cannot accumulate arrays of different dimensionality")
		}
		elems = append(elems, packed...)
	}
	return withDims(slices.Insert(inner, 0, types.Dim{Lower: 1, Length: int32(rows)}), types.AsText(elems))
}
