package vector

import (
	"slices"

	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// The methods in this file write to a vector that New or Reset made.

// NullMask returns Nulls, which it first makes, all false, if there is none.
func (v *Vector) NullMask() []bool {
	if v.Nulls == nil {
		v.Nulls = sized(&v.spare.nulls, v.rows)
		clear(v.Nulls)
	}
	return v.Nulls
}

// SetNull makes a row NULL.
func (v *Vector) SetNull(row int) {
	v.NullMask()[row] = true
	v.Words[row] = 0
	if v.High != nil {
		v.High[row] = 0
	}
}

// SetScale declares that every word of a numeric vector is a coefficient at one display scale.
func (v *Vector) SetScale(scale int64) { v.Scale, v.High, v.scaleFixed = scale, nil, true }

// RowScales returns High for a numeric vector, which it first fills from Scale if there is none.
func (v *Vector) RowScales() []int64 {
	if v.High == nil {
		v.High = sized(&v.spare.high, v.rows)
		fill(v.High, v.Scale)
	}
	return v.High
}

// takesScale reports whether rows of a display scale can be written without High.
func (v *Vector) takesScale(scale int64) bool {
	if v.High != nil || scale < 0 {
		return false
	}
	if !v.scaleFixed {
		v.SetScale(scale)
	}
	return v.Scale == scale
}

// SetText copies a string into a row that is not NULL.
func (v *Vector) SetText(row int, text string) {
	start := len(v.Heap)
	v.reserveHeap(len(text))
	v.Heap = append(v.Heap, text...)
	v.EndText(row, start)
}

// EndText makes a row of the bytes that were appended to Heap since it had the length start.
func (v *Vector) EndText(row, start int) {
	if len(v.Heap) > BatchBytes {
		v.checkLargeHeap(start)
	}
	v.Words[row] = Span(start, len(v.Heap)-start)
}

func (v *Vector) checkLargeHeap(start int) {
	if length := len(v.Heap) - start; length > MaxValueBytes {
		// Kernels that can grow a value much refuse it before they build it. This is the
		// backstop for the others, and the executor turns it into the statement's error.
		panic(pgerr.New(pgerr.ProgramLimitExceeded,
			"value of %d bytes exceeds the maximum allowed (%d)", length, MaxValueBytes))
	}
	if v.guard != nil {
		v.guard.HeapGrew(len(v.Heap))
	}
}

// reserveHeap doubles Heap when it is full, as append stops doing for large slices.
func (v *Vector) reserveHeap(bytes int) {
	if cap(v.Heap)-len(v.Heap) < bytes {
		v.Heap = slices.Grow(v.Heap, max(bytes, len(v.Heap)))
	}
}

// Set copies a value into a row.
func (v *Vector) Set(row int, value types.Value) {
	if value.Null {
		v.SetNull(row)
		return
	}
	if v.Nulls != nil {
		v.Nulls[row] = false
	}
	v.Words[row] = value.Word
	switch v.Type.Rep {
	case types.RepBytes:
		v.SetText(row, value.Bytes)
	case types.RepInterval:
		v.High[row] = value.High
	case types.RepNumeric:
		v.setRowScale(row, value.High)
		if value.High == types.NumericWide {
			v.SetText(row, value.Bytes)
		}
	case types.RepInt, types.RepFloat:
	}
}

// SetWord is Set for what a types.WordParser gives, in a row that is not NULL.
func (v *Vector) SetWord(row int, word, scale int64) {
	v.Words[row] = word
	if v.Type.Rep == types.RepNumeric && (!v.scaleFixed || v.High != nil || v.Scale != scale) {
		v.setRowScale(row, scale)
	}
}

func (v *Vector) setRowScale(row int, scale int64) {
	if !v.takesScale(scale) {
		v.RowScales()[row] = scale
	}
}

// Grow adds rows that are not NULL and have undefined values, and returns the first one's number.
func (v *Vector) Grow(rows int) int {
	first := v.rows
	v.rows += rows
	v.Words = extended(&v.spare.words, first, v.rows)
	if v.High != nil {
		v.High = extended(&v.spare.high, first, v.rows)
	}
	if v.Nulls != nil {
		v.Nulls = extended(&v.spare.nulls, first, v.rows)
		clear(v.Nulls[first:])
	}
	return first
}

// extended returns n elements of a reused buffer, of which the first kept stay as they are.
func extended[T any](buffer *[]T, kept, n int) []T {
	if cap(*buffer) >= n {
		return (*buffer)[:n]
	}
	old := (*buffer)[:kept]
	grown := sized(buffer, n)
	copy(grown, old)
	return grown
}

// Truncate drops all but the first rows of a flat vector.
func (v *Vector) Truncate(rows int) {
	v.rows, v.Words = rows, v.Words[:rows]
	if v.High != nil {
		v.High = v.High[:rows]
	}
	if v.Nulls != nil {
		v.Nulls = v.Nulls[:rows]
	}
}

// AppendValue copies a value into a new last row.
func (v *Vector) AppendValue(value types.Value) { v.Set(v.Grow(1), value) }

// Append copies all rows of src to the end of v.
func (v *Vector) Append(src *Vector) {
	src.Flatten()
	first := v.Grow(src.rows)
	copy(v.Words[first:], src.Words)
	if src.Nulls != nil && slices.Contains(src.Nulls, true) {
		copy(v.NullMask()[first:], src.Nulls)
	}
	switch {
	case src.High != nil:
		copy(v.RowScales()[first:], src.High)
	case src.hasScale() && !v.takesScale(src.Scale), v.High != nil:
		fill(v.RowScales()[first:], src.Scale)
	}
	switch {
	case len(src.Heap) == 0:
	case v.Type.Rep == types.RepBytes:
		v.adoptTexts(v.Words[first:], src.Heap)
	default:
		for row := range src.rows {
			v.copyBytes(first+row, src, row)
		}
	}
}

// hasScale reports whether a flat vector without High has a numeric value, to which Scale applies.
func (v *Vector) hasScale() bool {
	return v.Type.Rep == types.RepNumeric && v.rows > 0 && (v.Nulls == nil || slices.Contains(v.Nulls, false))
}

// adoptTexts copies the strings that some spans of another heap stand for, and
// points the spans at the copies. It takes that heap whole where that is no more
// bytes, as it is for a dictionary, a constant, or a vector that owns its strings.
func (v *Vector) adoptTexts(spans []int64, heap []byte) {
	total := 0
	for _, span := range spans {
		total += int(span & MaxValueBytes)
	}
	v.reserveHeap(min(total, len(heap)))
	if len(heap) <= total {
		moved := Span(len(v.Heap), 0)
		v.Heap = append(v.Heap, heap...)
		for i := range spans {
			spans[i] += moved
		}
		return
	}
	own := v.Heap
	for i, span := range spans {
		offset, length := int(span>>spanLengthBits), int(span&MaxValueBytes)
		spans[i] = Span(len(own), length)
		own = append(own, heap[offset:offset+length]...)
	}
	v.Heap = own
}

// Concat returns a flat vector of the rows of all parts, with room for one more.
func Concat(t *types.Type, parts []*Vector) *Vector {
	rows, bytes := 1, 0
	for _, part := range parts {
		rows += part.rows
		if part.ownsHeap {
			bytes += len(part.Heap)
		}
	}
	v := &Vector{Type: t, spare: buffers{words: make([]int64, rows), heap: make([]byte, bytes)}}
	v.Reset(0)
	for _, part := range parts {
		v.Append(part)
	}
	return v
}

// Scatter copies row i of src to row rows[i] of v.
func (v *Vector) Scatter(rows []int32, src *Vector) {
	src.Flatten()
	scatter(v.Words, rows, src.Words)
	switch {
	case src.Nulls != nil:
		scatter(v.NullMask(), rows, src.Nulls)
	case v.Nulls != nil:
		scatterOne(v.Nulls, rows, false)
	}
	switch {
	case src.High != nil:
		scatter(v.RowScales(), rows, src.High)
	case src.hasScale() && !v.takesScale(src.Scale), v.High != nil:
		scatterOne(v.RowScales(), rows, src.Scale)
	}
	if len(src.Heap) > 0 {
		for from, to := range rows {
			v.copyBytes(int(to), src, from)
		}
	}
}

// copyBytes moves what a row of src has in its heap, if anything, to a row of v.
func (v *Vector) copyBytes(to int, src *Vector, from int) {
	switch {
	case src.IsNull(from):
		v.SetNull(to)
	case src.Type.Rep == types.RepBytes, src.High != nil && src.isWide(from):
		v.SetText(to, src.Text(from))
	}
}

func fill[T any](dst []T, value T) {
	for i := range dst {
		dst[i] = value
	}
}

func scatter[T any](dst []T, rows []int32, src []T) {
	src = src[:len(rows)]
	for i, row := range rows {
		dst[row] = src[i]
	}
}

func scatterOne[T any](dst []T, rows []int32, value T) {
	for _, row := range rows {
		dst[row] = value
	}
}
