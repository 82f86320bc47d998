package types

import "encoding/binary"

// ArrayOf returns the array type with the given element, or nil if there is none.
func ArrayOf(elem *Type) *Type {
	if elem.ArrayOID == 0 {
		return nil
	}
	return &Type{
		OID: elem.ArrayOID, Name: "_" + elem.Name, SQLName: elem.SQLName + "[]",
		Rep: RepBytes, Category: CategoryArray, Length: -1, Mod: elem.Mod, Elem: elem,
	}
}

// Array is an array value taken apart. An empty array has no dimensions.
type Array struct {
	Dims []Dim
	// Elems are in row-major order.
	Elems []Value
}

// Dim is one dimension of an array.
type Dim struct{ Lower, Length int32 }

// ListOf returns the one-dimensional array of elems, counted from 1.
func ListOf(elems []Value) Array {
	if len(elems) == 0 {
		return Array{}
	}
	return Array{Dims: []Dim{{Lower: 1, Length: int32(len(elems))}}, Elems: elems}
}

// AppendTo appends the stored form of the array: the number of
// dimensions, each one's lower bound and length, and the packed elements.
func (array Array) AppendTo(dst []byte) []byte {
	dst = append(dst, byte(len(array.Dims)))
	for _, dim := range array.Dims {
		dst = binary.AppendVarint(binary.AppendVarint(dst, int64(dim.Lower)), int64(dim.Length))
	}
	for _, elem := range array.Elems {
		dst = AppendPacked(dst, elem)
	}
	return dst
}

// Value returns the array as one value.
func (array Array) Value() Value { return TextValue(string(array.AppendTo(nil))) }

// Decode takes apart a value into the array, whose slices it reuses.
// The elements share memory with v.
func (array *Array) Decode(v Value) {
	array.Dims, array.Elems = array.Dims[:0], array.Elems[:0]
	rest := v.Bytes[1:]
	for range v.Bytes[0] {
		var lower, length int64
		lower, rest = cutVarint(rest)
		length, rest = cutVarint(rest)
		array.Dims = append(array.Dims, Dim{Lower: int32(lower), Length: int32(length)})
	}
	for rest != "" {
		var elem Value
		elem, rest = CutPacked(rest)
		array.Elems = append(array.Elems, elem)
	}
}
