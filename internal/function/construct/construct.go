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
	Subscript = &function.Function{Name: "SUBSCRIPT", NewKernel: subscript}
	// Slice is array[lower:upper].... A bound that is left out is the least or greatest int4.
	Slice = &function.Function{Name: "SLICE", NewKernel: slice}
	// Relabel gives a value another type or modifier, and leaves it as it is.
	Relabel = &function.Function{Name: "RELABEL", Kind: function.Conversion}
)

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
	if len(args) == 0 || !call.Args[0].Stacks() {
		return types.ListOf(args).Value(), nil
	}
	if err := call.ReserveElements(args); err != nil {
		return types.Value{}, err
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
			return types.Value{}, pgerr.New(pgerr.ArraySubscriptError,
				"multidimensional arrays must have array expressions with matching dimensions")
		}
		stacked.Elems = append(stacked.Elems, part.Elems...)
	}
	switch {
	case len(stacked.Elems) == 0:
		return types.Array{}.Value(), nil
	case len(stacked.Dims) > types.MaxArrayDims:
		return types.Value{}, types.TooManyDims(len(stacked.Dims))
	}
	return stacked.Value(), nil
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
