package types

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"qserver/internal/pgerr"
)

// The limits of an array, which are PostgreSQL's.
const (
	MaxArrayDims  = 6
	MaxArrayElems = 1<<27 - 1
)

// ErrArrayTooLarge refuses an array of more than MaxArrayElems elements.
var ErrArrayTooLarge error = pgerr.New(pgerr.ProgramLimitExceeded,
	"array size exceeds the maximum allowed (%d)", MaxArrayElems)

// ArrayOf returns the array type with the given element, or nil if there is none.
func ArrayOf(elem *Type) *Type {
	if elem.ArrayOID == 0 {
		return nil
	}
	return &Type{
		OID: elem.ArrayOID, Name: "_" + elem.Name, SQLName: elem.SQLName + "[]",
		Rep: RepBytes, Category: CategoryArray, Length: -1, Mod: elem.Mod, Elem: elem,
		codec: arrayCodec{elem: elem},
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

// Upper returns the last subscript of the dimension.
func (dim Dim) Upper() int32 { return dim.Lower + dim.Length - 1 }

// TooManyDims returns the error for an array past MaxArrayDims.
func TooManyDims(dims int) *pgerr.Error {
	return pgerr.New(pgerr.ProgramLimitExceeded,
		"number of array dimensions (%d) exceeds the maximum allowed (%d)", dims, MaxArrayDims)
}

// CountElems returns how many elements an array of some dimensions has, or the limit that it would pass.
func CountElems(dims []Dim) (int, error) {
	if len(dims) > MaxArrayDims {
		return 0, TooManyDims(len(dims))
	}
	count := int64(min(len(dims), 1))
	for _, dim := range dims {
		count *= int64(dim.Length)
		if dim.Length < 0 || count > MaxArrayElems {
			return 0, ErrArrayTooLarge
		}
	}
	for _, dim := range dims {
		if int64(dim.Lower)+int64(dim.Length) > math.MaxInt32 {
			return 0, pgerr.New(pgerr.ProgramLimitExceeded, "array lower bound is too large: %d", dim.Lower)
		}
	}
	return int(count), nil
}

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

// CutDims appends the dimensions of an array value to dims, and returns its packed elements.
func CutDims(dims []Dim, v Value) (_ []Dim, packed string) {
	if v.Bytes == "" {
		// What lies beneath a NULL reads as an empty array.
		return dims, ""
	}
	packed = v.Bytes[1:]
	for range v.Bytes[0] {
		var lower, length int64
		lower, packed = cutVarint(packed)
		length, packed = cutVarint(packed)
		dims = append(dims, Dim{Lower: int32(lower), Length: int32(length)})
	}
	return dims, packed
}

// Decode takes apart a value into the array, whose slices it reuses.
// The elements share memory with v.
func (array *Array) Decode(v Value) {
	var packed string
	array.Dims, packed = CutDims(array.Dims[:0], v)
	count, _ := CountElems(array.Dims) // The array exists, so it is within the limits.
	array.Elems = DecodeRecord(slices.Grow(array.Elems[:0], count), TextValue(packed))
}

// arrayCodec orders arrays by their elements, NULLs last, and then by their shape.
type arrayCodec struct {
	// elem serves for order alone. Its modifier may not be the type's.
	elem *Type
}

func (arrayCodec) encodeMod(t *Type, args []int32) (int32, error) {
	elem, err := t.Elem.Modified(args)
	if err != nil {
		return 0, err
	}
	return elem.Mod, nil
}

func (arrayCodec) formatMod(t *Type) string { return t.Elem.Format() + "[]" }

func (c arrayCodec) appendKey(_ *Type, dst []byte, v Value) []byte {
	dims, packed := CutDims(make([]Dim, 0, MaxArrayDims), v)
	dst = append(appendPartsKey(dst, packed, c.partType), byte(len(dims)))
	for _, dim := range dims {
		dst = binary.BigEndian.AppendUint32(dst, uint32(dim.Length))
	}
	for _, dim := range dims {
		dst = binary.BigEndian.AppendUint32(dst, uint32(dim.Lower)^1<<31)
	}
	return dst
}

func (c arrayCodec) partType(int) *Type { return c.elem }

func (c arrayCodec) compare(a, b Value) int {
	aDims, aPacked := CutDims(make([]Dim, 0, MaxArrayDims), a)
	bDims, bPacked := CutDims(make([]Dim, 0, MaxArrayDims), b)
	if order := cmp.Or(compareParts(aPacked, bPacked, c.partType), cmp.Compare(len(aDims), len(bDims))); order != 0 {
		return order
	}
	byLength, byLower := 0, 0
	for i, dim := range aDims {
		byLength = cmp.Or(byLength, cmp.Compare(dim.Length, bDims[i].Length))
		byLower = cmp.Or(byLower, cmp.Compare(dim.Lower, bDims[i].Lower))
	}
	return cmp.Or(byLength, byLower)
}

func (arrayCodec) parseBinary(t *Type, data []byte, env *Env) (Value, error) {
	in := binaryReader{data: data}
	dimCount, flags, elemOID := in.int32(), in.int32(), OID(in.int32())
	switch {
	case in.err != nil:
		return Value{}, in.err
	case dimCount < 0:
		return Value{}, pgerr.New(pgerr.InvalidBinaryRepresentation, "invalid number of dimensions: %d", dimCount)
	case flags != 0 && flags != 1:
		return Value{}, pgerr.New(pgerr.InvalidBinaryRepresentation, "invalid array flags")
	case isOtherBuiltin(elemOID, t.Elem):
		return Value{}, pgerr.New(pgerr.DatatypeMismatch,
			"binary data has array element type %d (%s) instead of expected %d (%s)",
			elemOID, builtinName(elemOID), t.Elem.OID, t.Elem)
	}
	var shape Array
	for ; dimCount > 0 && in.err == nil; dimCount-- {
		shape.Dims = append(shape.Dims, Dim{Length: in.int32(), Lower: in.int32()})
	}
	count, err := CountElems(shape.Dims)
	if err != nil {
		return Value{}, err
	}
	if count == 0 {
		shape.Dims = nil
	}
	stored := shape.AppendTo(nil)
	for ; count > 0 && in.err == nil; count-- {
		stored = AppendPacked(stored, in.part(t.Elem, env))
	}
	return TextValue(string(stored)), in.finish()
}

func (arrayCodec) appendBinary(t *Type, dst []byte, v Value, env *Env) []byte {
	dims, packed := CutDims(make([]Dim, 0, MaxArrayDims), v)
	dst = appendInt32s(dst, int32(len(dims)), 0)
	hasNulls := len(dst) - 1
	dst = appendInt32s(dst, int32(t.Elem.OID))
	for _, dim := range dims {
		dst = appendInt32s(dst, dim.Length, dim.Lower)
	}
	for packed != "" {
		var elem Value
		elem, packed = CutPacked(packed)
		if elem.Null {
			dst[hasNulls] = 1
		}
		dst = appendBinaryPart(dst, t.Elem, elem, env)
	}
	return dst
}
