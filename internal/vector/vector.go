// Package vector holds columns of values in memory, and the loops that copy,
// compare, hash and order them.
package vector

import (
	"unsafe"

	"qserver/internal/types"
)

// BatchRows is the most rows that a batch holds.
const BatchRows = 2048

// Vector is a column of values of one type.
//
// Every type has one 64-bit word a row, so the code that moves rows is written
// once, a widening cast is free, and nothing holds a pointer for each row:
//
//	RepInt       the integer
//	RepFloat     the bits of the float64; see Floats
//	RepBytes     a span of Heap; see Text
//	RepInterval  microseconds, with months and days in High
//	RepNumeric   the coefficient. While High is nil, all rows are finite and
//	             have the display scale Scale. Otherwise High has each row's
//	             scale or mark, and a wide row's word is a span of Heap.
//
// A vector may be a view: rows picked from a flat vector by an index. Filters,
// joins and dictionaries all make views, so a column is copied only when it is
// read. A view's exported fields, Type aside, are empty until Flatten is called.
//
// The lanes beneath a NULL hold some harmless value of the type, such as zero.
//
// Vectors are reused. What an operator is handed, strings included, is good
// until it returns, and it copies what it keeps. Goroutines may share a vector
// only if it is flat and none writes to it.
type Vector struct {
	Type  *types.Type
	Words []int64
	High  []int64
	// Nulls marks the NULL rows. It may be nil if there are none.
	Nulls []bool
	Heap  []byte
	Scale int64

	rows int
	// base and index are set in a view, and pending until it has been flattened.
	base    *Vector
	index   []int32
	pending bool

	constant   bool
	dictionary bool
	// scaleFixed says that Scale is in use, so that a row of another scale needs High.
	scaleFixed bool
	// ownsHeap says that Heap is not borrowed, so that its memory can be reused.
	ownsHeap bool
	// longest is what Measure found, or 0.
	longest int32
	// uses counts the times that the vector has been given other rows.
	uses   uint64
	heapID heapID
	guard  Guard

	spare buffers
}

// buffers is the memory that a vector keeps between uses.
type buffers struct {
	words, high []int64
	nulls       []bool
	heap        []byte
	index       []int32
}

// New returns a flat vector with no rows.
func New(t *types.Type) *Vector {
	v := &Vector{Type: t}
	v.Reset(0)
	return v
}

// Of returns a flat vector of the given values.
func Of(t *types.Type, values ...types.Value) *Vector {
	v := New(t)
	for _, value := range values {
		v.AppendValue(value)
	}
	return v
}

// Len returns the number of rows.
func (v *Vector) Len() int { return v.rows }

// Reset makes v a flat vector of rows that are not NULL. Their values are
// undefined, and the caller sets each one or makes it NULL with SetNull.
func (v *Vector) Reset(rows int) {
	v.clear(rows)
	v.Words = sized(&v.spare.words, rows)
	v.Heap, v.ownsHeap = v.spare.heap[:0], true
	if v.Type.Rep == types.RepInterval {
		v.High = sized(&v.spare.high, rows)
	}
}

func (v *Vector) clear(rows int) {
	if v.ownsHeap {
		v.spare.heap = v.Heap
	}
	v.Words, v.High, v.Nulls, v.Heap, v.Scale = nil, nil, nil, nil, 0
	v.uses++
	v.rows, v.base, v.index, v.longest, v.heapID = rows, nil, nil, 0, heapID{v, v.uses}
	v.pending, v.constant, v.dictionary, v.scaleFixed, v.ownsHeap = false, false, false, false, false
}

// sized returns n elements of a reused buffer.
func sized[T any](buffer *[]T, n int) []T {
	if cap(*buffer) < n || *buffer == nil {
		*buffer = make([]T, n, max(n, 2*cap(*buffer)))
	}
	return (*buffer)[:n]
}

// Floats returns the words of a flat RepFloat vector as floats.
func (v *Vector) Floats() []float64 {
	return unsafe.Slice((*float64)(unsafe.Pointer(unsafe.SliceData(v.Words))), len(v.Words))
}

// IsNull reports whether a row of a flat vector is NULL.
func (v *Vector) IsNull(row int) bool { return v.Nulls != nil && v.Nulls[row] }

// A span has the length in its low bits and the offset in the rest.
const spanLengthBits = 30

// MaxValueBytes is the size of the largest value, as in PostgreSQL.
const MaxValueBytes = 1<<spanLengthBits - 1

// Span returns the word that stands for Heap[offset:offset+length].
func Span(offset, length int) int64 { return int64(offset)<<spanLengthBits | int64(length) }

// Subspan returns the word that stands for the bytes from start up to end of a span.
func Subspan(span int64, start, end int) int64 {
	return Span(int(span>>spanLengthBits)+start, end-start)
}

// Text returns a row of a flat RepBytes vector. The string shares the vector's memory.
func (v *Vector) Text(row int) string {
	span := uint64(v.Words[row])
	offset := span >> spanLengthBits
	bytes := v.Heap[offset : offset+span&MaxValueBytes]
	return types.AsText(bytes)
}

// Value returns a row of any vector. Its bytes share the vector's memory.
func (v *Vector) Value(row int) types.Value {
	if v.pending {
		v, row = v.base, int(v.index[row])
	}
	switch {
	case v.IsNull(row):
		return types.Null()
	case v.Type.Rep == types.RepBytes:
		return types.TextValue(v.Text(row))
	case v.High == nil:
		return types.Value{Word: v.Words[row], High: v.Scale}
	case v.isWide(row):
		return types.Value{High: types.NumericWide, Bytes: v.Text(row)}
	}
	return types.Value{Word: v.Words[row], High: v.High[row]}
}

// isWide reports whether a row of a vector that has High is a wide numeric.
func (v *Vector) isWide(row int) bool {
	return v.High[row] == types.NumericWide && v.Type.Rep == types.RepNumeric
}

// Size returns the bytes of memory that the vector owns, with itself.
func (v *Vector) Size() int {
	heap := cap(v.spare.heap)
	if v.ownsHeap {
		heap = cap(v.Heap)
	}
	return int(unsafe.Sizeof(*v)) + 8*(cap(v.spare.words)+cap(v.spare.high)) +
		cap(v.spare.nulls) + 4*cap(v.spare.index) + heap
}
