package array

import (
	"math"
	"math/rand/v2"
	"slices"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

func registerBuilding(r *function.Registry) {
	array, elem, integers := types.AnyCompatibleArray, types.AnyCompatible, types.ArrayOf(types.Int4)
	addJoining := func(name string, compute rowFunc, left, right *types.Type) {
		r.Operator("||", array, perRow(compute), left, right).OnNulls()
		r.Func(name, array, perRow(compute), left, right).OnNulls()
	}
	addJoining("array_append", addElement(0), array, elem)
	addJoining("array_prepend", addElement(1), elem, array)
	addJoining("array_cat", concatenate, array, array)
	r.Func("array_fill", types.AnyArray, perRow(fill), types.AnyElement, integers).OnNulls()
	r.Func("array_fill", types.AnyArray, perRow(fill), types.AnyElement, integers, integers).OnNulls()
	r.Func("trim_array", types.AnyArray, perRow(trim), types.AnyArray, types.Int4)
	r.Func("array_shuffle", types.AnyArray, perRow(sample), types.AnyArray).Volatile()
	r.Func("array_sample", types.AnyArray, perRow(sample), types.AnyArray, types.Int4).Volatile()
	r.Func("array_to_string", types.Text, perRow(join), types.AnyArray, types.Text).Stable()
	r.Func("array_to_string", types.Text, perRow(join), types.AnyArray, types.Text, types.Text).OnNulls().Stable()
}

var errTooManyBytes = pgerr.New(pgerr.ProgramLimitExceeded,
	"array size exceeds the maximum allowed (%d)", vector.MaxValueBytes)

// addElement joins an element and the array that is argument arrayAt. The lower bound stays.
func addElement(arrayAt int) rowFunc {
	return func(w *workspace, _ *function.Call, args []types.Value) (types.Value, error) {
		array, dim := load(&w.first, args[arrayAt]), types.Dim{Lower: 1}
		switch len(array.Dims) {
		case 0:
		case 1:
			dim = array.Dims[0]
		default:
			return types.Value{}, pgerr.New(pgerr.DataException, "argument must be empty or one-dimensional array")
		}
		if arrayAt == 1 && dim.Lower == math.MinInt32 {
			return types.Value{}, types.Int4.OutOfRange()
		}
		dim.Length++
		return w.emit([]types.Dim{dim}, args[:arrayAt], array.Elems, args[arrayAt+1:])
	}
}

// concatenate joins two arrays of as many dimensions, or adds one to the other as an item.
func concatenate(w *workspace, _ *function.Call, args []types.Value) (types.Value, error) {
	a, b := load(&w.first, args[0]), load(&w.second, args[1])
	switch {
	case args[1].Null, len(b.Dims) == 0 && !args[0].Null:
		return args[0], nil
	case len(a.Dims) == 0:
		return args[1], nil
	}
	outer, inner := a.Dims, b.Dims
	if len(outer) < len(inner) {
		outer, inner = inner, outer
	}
	incompatible := func(format string, args ...any) (types.Value, error) {
		return types.Value{}, pgerr.New(pgerr.ArraySubscriptError, "cannot concatenate incompatible arrays").
			WithDetail(format+" are not compatible for concatenation.", args...)
	}
	switch len(outer) - len(inner) {
	case 0:
		if !slices.Equal(outer[1:], inner[1:]) {
			return incompatible("Arrays with differing element dimensions")
		}
		outer[0].Length += inner[0].Length
	case 1:
		if !slices.Equal(outer[1:], inner) {
			return incompatible("Arrays with differing dimensions")
		}
		outer[0].Length++
	default:
		return incompatible("Arrays of %d and %d dimensions", len(a.Dims), len(b.Dims))
	}
	return w.emit(outer, a.Elems, b.Elems)
}

func fill(w *workspace, call *function.Call, args []types.Value) (types.Value, error) {
	dims, err := w.filledDims(args[1:])
	if err != nil {
		return types.Value{}, err
	}
	count, err := types.CountElems(dims)
	if err != nil || count == 0 {
		return types.Array{}.Value(), err
	}
	packed := types.AppendPacked(nil, args[0])
	if function.CheckSize(int64(count)*int64(len(packed))) != nil {
		return types.Value{}, errTooManyBytes
	}
	if err := call.Reserve(count * len(packed)); err != nil {
		return types.Value{}, err
	}
	w.result, err = call.AppendCopies(types.Array{Dims: dims}.AppendTo(w.result[:0]), types.AsText(packed), count)
	return function.Borrowed(w.result), err
}

// filledDims reads an array of lengths and, if there is one, an array of lower bounds.
func (w *workspace) filledDims(lists []types.Value) ([]types.Dim, error) {
	isNull := func(v types.Value) bool { return v.Null }
	if slices.ContainsFunc(lists, isNull) {
		return nil, pgerr.New(pgerr.NullValueNotAllowed, "dimension array or low bound array cannot be null")
	}
	wrongCount := pgerr.New(pgerr.ArraySubscriptError, "wrong number of array subscripts")
	var dims []types.Dim
	for i, list := range lists {
		switch numbers := load(&w.first, list); {
		case len(numbers.Dims) > 1:
			return nil, wrongCount.WithDetail("Dimension array must be one dimensional.")
		case slices.ContainsFunc(numbers.Elems, isNull):
			return nil, pgerr.New(pgerr.NullValueNotAllowed, "dimension values cannot be null")
		case i == 0:
			for _, length := range numbers.Elems {
				dims = append(dims, types.Dim{Lower: 1, Length: int32(length.Word)})
			}
		case len(numbers.Elems) != len(dims):
			return nil, wrongCount.WithDetail("Low bound array has different size than dimensions array.")
		default:
			for d, lower := range numbers.Elems {
				dims[d].Lower = int32(lower.Word)
			}
		}
	}
	return dims, nil
}

func trim(w *workspace, _ *function.Call, args []types.Value) (types.Value, error) {
	array := load(&w.first, args[0])
	length, stride := outerLength(array)
	kept := length - int(args[1].Word)
	if kept < 0 || kept > length {
		return types.Value{}, pgerr.New(pgerr.ArraySubscriptError,
			"number of elements to trim must be between 0 and %d", length)
	}
	if kept == 0 {
		return w.emit(nil)
	}
	for i := range array.Dims {
		array.Dims[i].Lower = 1
	}
	array.Dims[0].Length = int32(kept)
	return w.emit(array.Dims, array.Elems[:kept*stride])
}

// sample picks items of the first dimension in random order: as many as the second argument says, or all.
func sample(w *workspace, _ *function.Call, args []types.Value) (types.Value, error) {
	array := load(&w.first, args[0])
	length, stride := outerLength(array)
	size := length
	if len(args) == 2 {
		size = int(args[1].Word)
	}
	switch {
	case size < 0 || size > length:
		return types.Value{}, pgerr.New(pgerr.InvalidParameterValue, "sample size must be between 0 and %d", length)
	case size == 0:
		return w.emit(nil)
	case len(args) == 2:
		array.Dims[0] = types.Dim{Lower: 1, Length: int32(size)}
	}
	items := slices.Collect(slices.Chunk(array.Elems, stride))
	for i := range size {
		other := i + rand.IntN(length-i)
		items[i], items[other] = items[other], items[i]
	}
	return w.emit(array.Dims, items[:size]...)
}

// join skips NULL elements, unless a third argument stands for them.
func join(w *workspace, call *function.Call, args []types.Value) (types.Value, error) {
	if args[0].Null || args[1].Null {
		return types.Null(), nil
	}
	w.result = w.result[:0]
	separator := ""
	for _, elem := range load(&w.first, args[0]).Elems {
		switch {
		case !elem.Null:
			if err := call.ReserveText(call.Args[0].Elem, elem); err != nil {
				return types.Value{}, err
			}
			w.result = call.Args[0].Elem.AppendText(append(w.result, separator...), elem, call.Env)
		case len(args) == 3 && !args[2].Null:
			w.result = append(append(w.result, separator...), args[2].Bytes...)
		default:
			continue
		}
		if err := call.ReserveValue(int64(len(w.result))); err != nil {
			return types.Value{}, err
		}
		separator = args[1].Bytes
	}
	return function.Borrowed(w.result), nil
}
