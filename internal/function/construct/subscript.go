package construct

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// elementsPerMark is the most elements that are passed over to reach one.
const elementsPerMark = 8

// indexedArray finds the elements of a stored array, which vary in length. It notes where they
// start as it goes, so many rows that subscript the same array read it just once between them.
type indexedArray struct {
	id     vector.TextID
	dims   []types.Dim
	packed string
	// marks[i] is the offset in packed of element i*elementsPerMark, as far as has been read.
	marks []int32
}

// load moves to the array in a row.
func (a *indexedArray) load(arrays *vector.Vector, row int) {
	if id := arrays.TextID(row); id != a.id {
		a.id, a.marks = id, append(a.marks[:0], 0)
	}
	a.dims, a.packed = types.CutDims(a.dims[:0], arrays.Value(row))
}

// from returns the packed elements from one on.
func (a *indexedArray) from(element int) string {
	mark := element / elementsPerMark
	for len(a.marks) <= mark {
		rest := skip(a.packed[a.marks[len(a.marks)-1]:], elementsPerMark)
		a.marks = append(a.marks, int32(len(a.packed)-len(rest)))
	}
	return skip(a.packed[a.marks[mark]:], element%elementsPerMark)
}

func skip(packed string, elements int) string {
	for range elements {
		_, packed = types.CutPacked(packed)
	}
	return packed
}

func subscript(*function.Call) function.Kernel {
	var array indexedArray
	return func(args []*vector.Vector, out *vector.Vector) error {
		for row := range out.Len() {
			array.load(args[0], row)
			out.Set(row, array.element(args[1:], row))
		}
		return nil
	}
}

func (a *indexedArray) element(subscripts []*vector.Vector, row int) types.Value {
	if len(a.dims) != len(subscripts) {
		return types.Null()
	}
	offset := int64(0)
	for i, dim := range a.dims {
		index := subscripts[i].Words[row] - int64(dim.Lower)
		if index < 0 || index >= int64(dim.Length) {
			return types.Null()
		}
		offset = offset*int64(dim.Length) + index
	}
	element, _ := types.CutPacked(a.from(int(offset)))
	return element
}

func slice(*function.Call) function.Kernel {
	var array indexedArray
	return func(args []*vector.Vector, out *vector.Vector) error {
		for row := range out.Len() {
			array.load(args[0], row)
			start := len(out.Heap)
			out.Heap = array.appendSlice(out.Heap, args[1:], row)
			out.EndText(row, start)
		}
		return nil
	}
}

// appendSlice appends the stored form of the part of the array that is within a row's bounds.
func (a *indexedArray) appendSlice(dst []byte, bounds []*vector.Vector, row int) []byte {
	// box has, for each dimension, the wanted positions counted from 0.
	box, result := make([]span, len(a.dims), types.MaxArrayDims), types.Array{}
	for i, dim := range a.dims {
		box[i] = span{0, int64(dim.Length) - 1}
		if 2*i < len(bounds) {
			lower, upper := bounds[2*i].Words[row]-int64(dim.Lower), bounds[2*i+1].Words[row]-int64(dim.Lower)
			box[i] = span{max(lower, 0), min(upper, box[i].upper)}
		}
		result.Dims = append(result.Dims, types.Dim{Lower: 1, Length: int32(box[i].length())})
	}
	if len(a.dims) < len(bounds)/2 || slices.ContainsFunc(box, func(s span) bool { return s.length() < 1 }) {
		return types.Array{}.AppendTo(dst)
	}
	return a.appendBox(result.AppendTo(dst), box, 0)
}

// appendBox appends the elements in a box of the last dimensions, within the item that is at outer in the others.
func (a *indexedArray) appendBox(dst []byte, box []span, outer int64) []byte {
	first := outer*int64(a.dims[len(a.dims)-len(box)].Length) + box[0].lower
	if len(box) == 1 {
		run := a.from(int(first))
		return append(dst, run[:len(run)-len(skip(run, int(box[0].length())))]...)
	}
	for i := range box[0].length() {
		dst = a.appendBox(dst, box[1:], first+i)
	}
	return dst
}
