package encoding

import (
	"sync"
	"unsafe"
)

// Rows is at least one row of one block: all from Start up to End or, unless Rows is nil, those among them that it
// lists in ascending order. They are numbered through a column whose blocks begin at multiples of BlockRows.
type Rows struct {
	Start, End int
	Rows       []int32
}

const rowMask = BlockRows - 1

// origin returns the number of the block's first row.
func (r Rows) origin() int { return r.Start &^ rowMask }

// first returns the place of Start within the block.
func (r Rows) first() int { return r.Start & rowMask }

func (r Rows) span() int { return r.End - r.Start }

func (r Rows) len() int {
	if r.Rows != nil {
		return len(r.Rows)
	}
	return r.span()
}

// groups returns the places of the groups of eight that the rows lie in, in a block of so many values.
func (r Rows) groups(values int) (from, to int) {
	return r.first() &^ 7, min((r.first()+r.span()+7)&^7, values)
}

// isSparse reports whether it is quicker to pluck packed rows one by one than to unpack all that lie between.
func (r Rows) isSparse() bool { return r.Rows != nil && (len(r.Rows) < 8 || 5*len(r.Rows) < r.span()) }

// isDense reports whether most groups of eight listed rows have no hole.
func (r Rows) isDense() bool { return 16*len(r.Rows) >= 15*r.span() }

// stretches yields listed rows in groups that are worth decoding as a range, each with the number of rows before it.
func (r Rows) stretches(yield func(done int, stretch Rows) bool) {
	const manyRows, longGap = 12, 200
	if r.Rows == nil || len(r.Rows) >= manyRows {
		yield(0, r)
		return
	}
	for from, to := 0, 1; from < len(r.Rows); to++ {
		if to < len(r.Rows) && r.Rows[to]-r.Rows[to-1] < longGap {
			continue
		}
		if !yield(from, Rows{Start: int(r.Rows[from]), End: int(r.Rows[to-1]) + 1, Rows: r.Rows[from:to]}) {
			return
		}
		from = to
	}
}

// scratch holds a block's values between two steps of a read. All the columns that a
// goroutine reads share the same few, which so stay in the processor's nearest cache.
type scratch [BlockRows + 1]int64

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func newScratch() *scratch { return scratches.Get().(*scratch) }
func (s *scratch) free()   { scratches.Put(s) }

func (s *scratch) narrow() *[BlockRows]int32 { return (*[BlockRows]int32)(unsafe.Pointer(s)) }

// pick copies the listed rows of a block's values to dst.
func pick[T int32 | int64](dst []T, values *[BlockRows]T, rows Rows) {
	done := pickFast(dst, values, rows)
	dst = dst[done:len(rows.Rows)]
	for i, row := range rows.Rows[done:] {
		dst[i] = values[row&rowMask]
	}
}

func fill[T int32 | int64](dst []T, value T) {
	for ; len(dst) >= 8; dst = dst[8:] {
		dst[0], dst[1], dst[2], dst[3] = value, value, value, value
		dst[4], dst[5], dst[6], dst[7] = value, value, value, value
	}
	for i := range dst {
		dst[i] = value
	}
}

func resized[T any](buffer *[]T, n int) []T {
	if cap(*buffer) < n {
		*buffer = make([]T, max(n, BlockRows))
	}
	return (*buffer)[:n]
}

func bit(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
