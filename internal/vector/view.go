package vector

import "qserver/internal/types"

// SetConstant makes v a flat vector that has one value in every row. Kernels
// read it like any other, or ask IsConstant and do their work once.
func (v *Vector) SetConstant(value types.Value, rows int) {
	v.Reset(max(rows, 1))
	v.Set(0, value)
	fill(v.Words, v.Words[0])
	if v.High != nil {
		fill(v.High, v.High[0])
	}
	if v.Nulls != nil {
		fill(v.Nulls, true)
	}
	v.Truncate(rows)
	v.constant = true
}

// IsConstant reports whether all rows are known to hold the same value.
func (v *Vector) IsConstant() bool { return v.constant }

// Slice makes v share the rows from start up to end of src, which is another
// vector with the same Rep. v keeps its own type, so Slice also relabels.
func (v *Vector) Slice(src *Vector, start, end int) {
	v.clear(end - start)
	v.constant = src.constant
	if src.base != nil {
		v.base, v.index, v.pending = src.base, src.index[start:end], src.pending
	}
	if src.pending {
		return
	}
	v.shareHeapAndScale(src)
	v.Words = src.Words[start:end]
	if src.High != nil {
		v.High = src.High[start:end]
	}
	if src.Nulls != nil {
		v.Nulls = src.Nulls[start:end]
	}
}

// Borrow makes v a flat vector over memory that it does not own and will not
// write, such as a mapped file. The caller may then set Nulls, High or the scale.
func (v *Vector) Borrow(words []int64, heap []byte) {
	v.clear(len(words))
	v.Words, v.Heap = words, heap[:len(heap):len(heap)]
}

// BorrowHeap makes the spans of a vector that was just Reset refer to another's memory.
func (v *Vector) BorrowHeap(heap []byte) {
	if v.ownsHeap {
		v.spare.heap = v.Heap
	}
	v.Heap, v.ownsHeap = heap[:len(heap):len(heap)], false
}

func (v *Vector) shareHeapAndScale(src *Vector) {
	v.BorrowHeap(src.Heap)
	v.Scale, v.scaleFixed, v.heapID = src.Scale, src.scaleFixed, src.heapID
}

// Pick makes v a view of the given rows of src, which is another vector. No
// value is copied, so src and rows must stay as they are while v is in use.
func (v *Vector) Pick(src *Vector, rows []int32) {
	if src.constant && len(rows) <= src.rows {
		v.Slice(src, 0, len(rows))
		return
	}
	if src.pending || (src.base != nil && src.base.dictionary) {
		v.view(src.base, gather(&v.spare.index, src.index, rows))
	} else {
		v.view(src, rows)
	}
	v.constant = src.constant
}

func (v *Vector) view(base *Vector, index []int32) {
	v.clear(len(index))
	v.base, v.index, v.pending = base, index, true
}

// Flatten fills the exported fields of a view, once, and returns v.
func (v *Vector) Flatten() *Vector {
	if !v.pending {
		return v
	}
	v.pending = false
	v.shareHeapAndScale(v.base)
	v.Words = gather(&v.spare.words, v.base.Words, v.index)
	if v.base.High != nil {
		v.High = gather(&v.spare.high, v.base.High, v.index)
	}
	if v.base.Nulls != nil {
		v.Nulls = gather(&v.spare.nulls, v.base.Nulls, v.index)
	}
	return v
}

func gather[T any](buffer *[]T, src []T, rows []int32) []T {
	dst := sized(buffer, len(rows))
	for i, row := range rows {
		dst[i] = src[row]
	}
	return dst
}

// MarkDictionary promises that the flat vector v will never change again. Work
// done on its rows, one of which may be NULL, can then be kept by its address
// and used for every view of it.
func (v *Vector) MarkDictionary() {
	v.dictionary = true
	v.Measure()
}

// Dictionary returns the dictionary that v is a view of, with each row's code,
// or nil. Two codes may stand for equal values.
func (v *Vector) Dictionary() (dictionary *Vector, codes []int32) {
	if v.base == nil || !v.base.dictionary {
		return nil, nil
	}
	return v.base, v.index
}

// AddNulls makes the flat vector v NULL wherever one of the others is. It writes
// only to a mask of v's own, so v may share its values with another vector.
func (v *Vector) AddNulls(others ...*Vector) {
	for _, other := range others {
		if other.Nulls == nil {
			continue
		}
		before, nulls := v.Nulls, sized(&v.spare.nulls, v.rows)
		if before == nil {
			copy(nulls, other.Nulls)
		} else {
			for i, null := range other.Nulls {
				nulls[i] = Bit(before[i])|Bit(null) != 0
			}
		}
		v.Nulls, v.constant, v.base, v.index = nulls, false, nil, nil
	}
}

// Spread makes v a flat vector of the given length, with row i of src in row
// rows[i] and NULL in the others. It shares the strings of src.
func (v *Vector) Spread(src *Vector, rows []int32, length int) {
	v.Reset(length)
	own := v.heapID
	v.shareHeapAndScale(src.Flatten())
	v.heapID = own // The caller may add strings of its own.
	clear(v.Words)
	scatter(v.Words, rows, src.Words)
	if src.High != nil {
		v.High = sized(&v.spare.high, length)
		clear(v.High)
		scatter(v.High, rows, src.High)
	}
	fill(v.NullMask(), true)
	if src.Nulls != nil {
		scatter(v.Nulls, rows, src.Nulls)
	} else {
		scatterOne(v.Nulls, rows, false)
	}
}
