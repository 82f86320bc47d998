// Package construct has the functions behind SQL's syntax for building records
// and arrays and taking them apart. They have no names that a query can call.
package construct

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

var (
	// Row is ROW(a, b, ...).
	Row = &function.Function{Name: "ROW", SeesNulls: true, NewKernel: function.PerRow(row)}
	// Field is (record).name. Its second argument is the field's index.
	Field = &function.Function{Name: "FIELD", NewKernel: function.PerRow(field)}
	// Array is ARRAY[a, b, ...]. Arrays stack into one more dimension.
	Array = &function.Function{Name: "ARRAY", SeesNulls: true, NewKernel: function.PerRow(array)}
	// Subscript is array[i][j]....
	Subscript = &function.Function{Name: "SUBSCRIPT", NewKernel: function.PerRow(subscript)}
	// Slice is array[lower:upper].... A bound that is left out is the least or greatest int4.
	Slice = &function.Function{Name: "SLICE", NewKernel: function.PerRow(slice)}
	// Relabel gives a value another type or modifier, and leaves it as it is.
	Relabel = &function.Function{Name: "RELABEL", Kind: function.Conversion}
)

// MaxDimensions is the most dimensions that an array has.
const MaxDimensions = 6

// TooManyDimensions returns the error for an array past MaxDimensions.
func TooManyDimensions(dimensions int) *pgerr.Error {
	return pgerr.New(pgerr.ProgramLimitExceeded, "number of array dimensions (%d) exceeds the maximum allowed (%d)", dimensions, MaxDimensions)
}

func row(_ *function.Call, args []types.Value) (types.Value, error) {
	return types.RecordValue(args), nil
}

func field(_ *function.Call, args []types.Value) (types.Value, error) {
	value, rest := types.CutPacked(args[0].Bytes)
	for range args[1].Word {
		value, rest = types.CutPacked(rest)
	}
	return value, nil
}

func array(call *function.Call, args []types.Value) (types.Value, error) {
	if len(args) == 0 || !call.Args[0].IsArray() {
		return types.ListOf(args).Value(), nil
	}
	var stacked, part types.Array
	for i, arg := range args {
		part.Dims, part.Elems = part.Dims[:0], part.Elems[:0]
		if !arg.Null {
			part.Decode(arg)
		}
		if i == 0 {
			stacked.Dims = append([]types.Dim{{Lower: 1, Length: int32(len(args))}}, part.Dims...)
		} else if !slices.Equal(part.Dims, stacked.Dims[1:]) {
			return types.Value{}, pgerr.New(pgerr.ArraySubscriptError, "multidimensional arrays must have array expressions with matching dimensions")
		}
		stacked.Elems = append(stacked.Elems, part.Elems...)
	}
	switch {
	case len(stacked.Elems) == 0:
		return types.Array{}.Value(), nil
	case len(stacked.Dims) > MaxDimensions:
		return types.Value{}, TooManyDimensions(len(stacked.Dims))
	}
	return stacked.Value(), nil
}

func subscript(_ *function.Call, args []types.Value) (types.Value, error) {
	var source types.Array
	source.Decode(args[0])
	if len(source.Dims) != len(args)-1 {
		return types.Null(), nil
	}
	offset := int64(0)
	for i, dim := range source.Dims {
		index := args[i+1].Word - int64(dim.Lower)
		if index < 0 || index >= int64(dim.Length) {
			return types.Null(), nil
		}
		offset = offset*int64(dim.Length) + index
	}
	return source.Elems[offset], nil
}

func slice(_ *function.Call, args []types.Value) (types.Value, error) {
	var source, result types.Array
	source.Decode(args[0])
	bounds := args[1:]
	if len(source.Dims) < len(bounds)/2 {
		return result.Value(), nil
	}
	// offsets are those of the wanted elements, narrowed one dimension at a time.
	offsets := []int64{0}
	for i, dim := range source.Dims {
		first, last := int64(0), int64(dim.Length)-1
		if 2*i < len(bounds) {
			first, last = max(first, bounds[2*i].Word-int64(dim.Lower)), min(last, bounds[2*i+1].Word-int64(dim.Lower))
		}
		if first > last {
			return types.Array{}.Value(), nil
		}
		result.Dims = append(result.Dims, types.Dim{Lower: 1, Length: int32(last - first + 1)})
		var narrowed []int64
		for _, outer := range offsets {
			for index := first; index <= last; index++ {
				narrowed = append(narrowed, outer*int64(dim.Length)+index)
			}
		}
		offsets = narrowed
	}
	for _, offset := range offsets {
		result.Elems = append(result.Elems, source.Elems[offset])
	}
	return result.Value(), nil
}

// NameByte is the subscript of a name, which counts from 0 in 64 bytes padded with zeros.
var NameByte = &function.Function{
	Name: "NAMEBYTE",
	NewKernel: function.PerRow(func(_ *function.Call, args []types.Value) (types.Value, error) {
		switch name, index := args[0].Bytes, args[1].Word; {
		case index < 0 || index > types.MaxNameBytes:
			return types.Null(), nil
		case index < int64(len(name)):
			return types.IntValue(int64(name[index])), nil
		}
		return types.IntValue(0), nil
	}),
}
