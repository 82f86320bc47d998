package vector

import (
	"unsafe"

	"qserver/internal/types"
)

// BatchBytes is the greatest width of a batch that has more than one row.
//
// The width of some rows is the total length of their strings. A string counts once for
// each row that shows it, since that is what it costs to copy or to read the rows.
const BatchBytes = 1 << 20

// Width returns the total length of the strings of all rows.
func (v *Vector) Width() (bytes int) {
	flat := v.flat()
	switch {
	case len(flat.Heap) == 0:
	case flat.Type.Rep != types.RepBytes:
		for row := range v.rows {
			bytes += v.rowWidth(row)
		}
	case v.pending:
		for _, row := range v.index {
			bytes += int(flat.Words[row] & MaxValueBytes)
		}
	default:
		for _, span := range v.Words {
			bytes += int(span & MaxValueBytes)
		}
	}
	return bytes
}

// flat returns the vector that has the words and the heap of v.
func (v *Vector) flat() *Vector {
	if v.pending {
		return v.base
	}
	return v
}

func (v *Vector) rowWidth(row int) int {
	if v.pending {
		v, row = v.base, int(v.index[row])
	}
	if v.Type.Rep == types.RepBytes || (v.High != nil && v.isWide(row)) {
		return int(v.Words[row] & MaxValueBytes)
	}
	return 0
}

// Measure measures each column.
func (b *Batch) Measure() {
	for _, column := range b.Columns {
		column.Measure()
	}
}

// Measure notes the longest string of a flat vector that will not change, so that
// its views can be seen to be narrow without a look at their rows.
func (v *Vector) Measure() {
	longest := 0
	if len(v.Heap) > 0 {
		for row := range v.rows {
			longest = max(longest, v.rowWidth(row))
		}
	}
	v.longest = int32(longest)
}

// WidthBound returns the width, or a greater number that is quicker to find and still small.
func (v *Vector) WidthBound() int {
	const smallBytes = BatchBytes / 8
	longest := len(v.flat().Heap)
	if v.base != nil && v.base.longest > 0 {
		longest = int(v.base.longest)
	}
	if bound := longest * v.rows; bound <= smallBytes {
		return bound
	}
	return v.Width()
}

// Width returns the total length of the strings of all rows and columns.
func (b *Batch) Width() (bytes int) {
	for _, column := range b.Columns {
		bytes += column.Width()
	}
	return bytes
}

// WidthBound is that of a Vector, for all columns.
func (b *Batch) WidthBound() (bytes int) {
	for _, column := range b.Columns {
		bytes += column.WidthBound()
	}
	return bytes
}

// CanTake reports whether a batch that owns its strings is still small enough to have another's rows appended.
func (b *Batch) CanTake(other *Batch) bool {
	bytes := 0
	for _, column := range b.Columns {
		bytes += len(column.Heap)
	}
	return b.Rows+other.Rows <= BatchRows && bytes < BatchBytes/2
}

// EndWithin returns where the rows from start on pass a width. It takes at least one row.
func (b *Batch) EndWithin(start, bytes int) int {
	for row := start; row < b.Rows; row++ {
		for _, column := range b.Columns {
			bytes -= column.rowWidth(row)
		}
		if bytes < 0 {
			return max(row, start+1)
		}
	}
	return b.Rows
}

// Cutter cuts batches into pieces that are within BatchBytes. Its zero value is ready.
type Cutter struct {
	// whole is the batch being cut, of which sent rows have been given, or nil.
	whole  *Batch
	sent   int
	picker Picker
}

// First begins on a batch, and returns its first piece. That is the batch itself if it is narrow.
func (c *Cutter) First(batch *Batch) *Batch {
	if batch.Rows <= 1 || batch.WidthBound() <= BatchBytes {
		c.whole = nil
		return batch
	}
	c.whole, c.sent = batch, 0
	return c.Next()
}

// Next returns the next piece, which is good until the next call, or nil after the last.
func (c *Cutter) Next() *Batch {
	if c.whole == nil {
		return nil
	}
	whole, start := c.whole, c.sent
	c.sent = whole.EndWithin(start, BatchBytes)
	if c.sent == whole.Rows {
		c.whole = nil
	}
	return c.picker.Slice(whole, start, c.sent)
}

// Drop forgets the pieces that are left.
func (c *Cutter) Drop() { c.whole = nil }

// Guard oversees the heap of a vector.
type Guard interface {
	// HeapGrew is called after each string that leaves the heap longer than BatchBytes.
	// It may panic, which stops whatever loop is writing the rows.
	HeapGrew(bytes int)
}

// SetGuard gives the vector a guard, which it keeps through Reset.
func (v *Vector) SetGuard(guard Guard) { v.guard = guard }

// heapID tells one heap from all others, even from a later use of the same memory.
type heapID struct {
	owner *Vector
	use   uint64
}

// TextID is equal for two rows only if they have the same string. It lets work on a long
// string be kept from one batch to the next, with no need to compare or to copy the string.
type TextID struct {
	heap heapID
	span int64
}

// TextID returns the identity of a row of a flat RepBytes vector.
func (v *Vector) TextID(row int) TextID { return TextID{v.heapID, v.Words[row]} }

// BorrowConstant is SetConstant for a value that stays as it is while v is in use, so a string need not be copied.
func (v *Vector) BorrowConstant(value types.Value, rows int) {
	if value.Null || v.Type.Rep != types.RepBytes {
		v.SetConstant(value, rows)
		return
	}
	v.Reset(rows)
	v.BorrowHeap(unsafe.Slice(unsafe.StringData(value.Bytes), len(value.Bytes)))
	fill(v.Words, Span(0, len(value.Bytes)))
	v.constant = true
}
