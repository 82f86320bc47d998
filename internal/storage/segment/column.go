package segment

import (
	"bytes"
	"sync"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"qserver/internal/catalog"
	"qserver/internal/storage/disk"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// Column is the values of one column of a segment, in the lanes that its Rep needs:
//
//	words    the word of each row, or its code in the dictionary
//	high     a numeric's scale or mark, or an interval's months and days
//	nulls    1 for a NULL
//	offsets  where each string starts in heap: each row's, or each dictionary entry's
//
// A lane that is the same in all rows takes no room.
type Column struct {
	id   catalog.ColumnID
	rep  types.Rep
	rows int

	words, high, nulls, offsets lane
	heap                        buffer
	// entries is the length of the dictionary, or 0 if there is none. NULL has the code after the last.
	entries int
	blocks  []block

	// file is nil for a column in memory, which has no checksums.
	file               *disk.File
	dictionaryChecksum uint64
	verified           []atomic.Bool
	allVerified        atomic.Bool

	dictionary atomic.Pointer[vector.Vector]
	// longestEntry is the length of the dictionary's longest string, or 0 until that is asked for.
	longestEntry atomic.Int64
	sketchOnce   sync.Once
	sketch       *Sketch

	boundsOnce      sync.Once
	least, greatest int64
	// order is found when AscendsFrom first needs it.
	order atomic.Uint32
}

// block sums up BlockRows rows of a column.
type block struct {
	// low and high bound the order keys of the values; see orderKeys. With no value, low > high.
	low, high int64
	nulls     int
	checksum  uint64
}

func (c *Column) buffers() [5]*buffer {
	return [...]*buffer{&c.words.buffer, &c.high.buffer, &c.nulls.buffer, &c.offsets.buffer, &c.heap}
}

// size returns the bytes that the values take.
func (c *Column) size() (size int) {
	for _, b := range c.buffers() {
		size += max(b.size, len(b.data))
	}
	return size
}

func (c *Column) all() Selection { return Selection{End: c.rows} }

// Bounds returns the least and greatest order key in the column. With no value, low > high. It reads no file.
func (c *Column) Bounds() (low, high int64) { return c.bounds() }

// Nulls returns the number of NULLs in the column. It reads no file.
func (c *Column) Nulls() (nulls int) {
	for _, b := range c.blocks {
		nulls += b.nulls
	}
	return nulls
}

// BlockBounds is Bounds and Nulls for one block. It may read the file.
func (c *Column) BlockBounds(number int) (low, high int64, nulls int) {
	b := &c.blocks[number]
	return b.low, b.high, b.nulls
}

// hasOneScale reports whether a numeric column's words compare as its values do.
func (c *Column) hasOneScale() bool { return c.high.width == 0 && c.high.base >= 0 }

// checksum hashes all that a block's rows are read from, the dictionary aside.
func (c *Column) checksum(number int) (sum uint64) {
	start, end := number*BlockRows, min((number+1)*BlockRows, c.rows)
	for _, l := range [...]*lane{&c.words, &c.high, &c.nulls} {
		sum = mix(sum ^ xxh3.Hash(l.bytes(start, end)))
	}
	if c.offsets.width > 0 && c.entries == 0 {
		sum ^= c.stringsChecksum(start, end)
	}
	return sum
}

func (c *Column) stringsChecksum(start, end int) uint64 {
	sum := mix(xxh3.Hash(c.offsets.bytes(start, end+1)))
	if from, to := c.offsets.at(start), c.offsets.at(end); 0 <= from && from <= to && to <= int64(len(c.heap.data)) {
		sum ^= xxh3.Hash(c.heap.data[from:to])
	}
	return sum
}

// verify checks the blocks that hold some rows, the first time that each is used.
func (c *Column) verify(rows Selection) {
	if c.file == nil {
		return
	}
	for number := rows.Start / BlockRows; number*BlockRows < rows.End; number++ {
		if c.verified[number].Load() {
			continue
		}
		c.verifyLength()
		if c.checksum(number) != c.blocks[number].checksum {
			c.file.Fail("a block does not match its checksum")
		}
		c.verified[number].Store(true)
	}
}

func (c *Column) verifyAll() {
	if !c.allVerified.Load() {
		c.verify(c.all())
		c.allVerified.Store(true)
	}
}

func (c *Column) verifyLength() {
	for _, b := range c.buffers() {
		if len(b.data) != b.size {
			c.file.Fail("it is too short")
		}
	}
}

// dictionaryOf returns the dictionary as a vector of a type. It is the same one each time, so
// that operators can keep work by its address, and it owns its strings, so that it may outlive the file.
// A large one would stay in memory for good, so it is a plain vector over the file instead.
func (c *Column) dictionaryOf(t *types.Type) *vector.Vector {
	cached := c.dictionary.Load()
	if cached != nil && (cached.Type == t || cached.Type.Equal(t)) {
		return cached
	}
	if c.file != nil {
		c.verifyLength()
		if c.stringsChecksum(0, c.entries) != c.dictionaryChecksum {
			c.file.Fail("a dictionary does not match its checksum")
		}
	}
	v := vector.New(t)
	v.Reset(c.entries)
	c.readSpans(v.Words, Selection{End: c.entries})
	if c.nulls.width > 0 {
		v.SetNull(v.Grow(1))
	}
	const longEntryBytes = 1 << 10
	if len(c.heap.data) > min(vector.BatchBytes, longEntryBytes*c.entries) {
		v.BorrowHeap(c.heap.data)
		v.Measure()
	} else {
		v.BorrowHeap(bytes.Clone(c.heap.data))
		v.MarkDictionary()
	}
	c.dictionary.CompareAndSwap(cached, v)
	return v
}

// Width returns the total length of the strings in a range of rows, or for a dictionary a bound on it.
// A nil column has none.
func (c *Column) Width(rows Selection) int {
	if c == nil || c.offsets.width == 0 || rows.Len() == 0 {
		return 0
	}
	if c.file != nil {
		c.verifyLength()
	}
	if c.entries == 0 {
		return int(c.offsets.at(rows.End) - c.offsets.at(rows.Start))
	}
	longest := c.longestEntry.Load()
	if longest == 0 {
		for entry := range c.entries {
			longest = max(longest, c.offsets.at(entry+1)-c.offsets.at(entry))
		}
		c.longestEntry.Store(longest)
	}
	return int(longest) * rows.Len()
}

// Decoder reads columns into a vector that it reuses.
type Decoder struct {
	vector.Vector
	codes []int32
}

// NewDecoder returns a decoder of columns of a type.
func NewDecoder(t *types.Type) *Decoder { return &Decoder{Vector: vector.Vector{Type: t}} }

// Read returns some rows of a column, good until the next call. Strings are never copied.
func (d *Decoder) Read(c *Column, rows Selection) *vector.Vector {
	c.verify(rows)
	v := &d.Vector
	switch {
	case c.entries > 0:
		if cap(d.codes) < rows.Len() {
			d.codes = make([]int32, max(rows.Len(), 2*cap(d.codes)))
		}
		codes := d.codes[:rows.Len()]
		widen(&c.words, codes, rows)
		v.Pick(c.dictionaryOf(v.Type), codes)
		return v
	case c.rep == types.RepBytes:
		v.Reset(rows.Len())
		c.readSpans(v.Words, rows)
		v.BorrowHeap(c.heap.data)
	case c.words.width == 8 && rows.Rows == nil && c.rep != types.RepInterval && c.offsets.width == 0:
		v.Borrow(as[int64](c.words.data)[rows.Start:rows.End:rows.End], nil)
	default:
		v.Reset(rows.Len())
		widen(&c.words, v.Words, rows)
	}
	c.readHigh(v, rows)
	c.readNulls(v, rows)
	return v
}

// Value returns one row of a column. Its bytes stay good after later calls.
func (d *Decoder) Value(c *Column, row int) types.Value {
	return d.Read(c, Selection{Start: row, End: row + 1}).Value(0)
}

func (c *Column) readSpans(spans []int64, rows Selection) {
	switch c.offsets.width {
	case 0:
		clear(spans)
	case 4:
		spansFrom(spans, as[uint32](c.offsets.data), rows)
	default:
		spansFrom(spans, as[uint64](c.offsets.data), rows)
	}
}

func spansFrom[T unsigned](spans []int64, offsets []T, rows Selection) {
	if rows.Rows != nil {
		for i, row := range rows.Rows {
			spans[i] = vector.Span(int(offsets[row]), int(offsets[row+1]-offsets[row]))
		}
		return
	}
	start := offsets[rows.Start]
	for i, end := range offsets[rows.Start+1:][:len(spans)] {
		spans[i] = vector.Span(int(start), int(end-start))
		start = end
	}
}

func (c *Column) readHigh(v *vector.Vector, rows Selection) {
	switch {
	case c.rep == types.RepNumeric && c.hasOneScale():
		v.SetScale(c.high.base)
	case c.rep == types.RepNumeric, c.rep == types.RepInterval:
		widen(&c.high, v.RowScales(), rows)
	}
	if c.rep != types.RepNumeric || c.offsets.width == 0 {
		return
	}
	v.BorrowHeap(c.heap.data)
	for i, mark := range v.High {
		if mark == types.NumericWide {
			start, end := c.offsets.at(rows.At(i)), c.offsets.at(rows.At(i)+1)
			v.Words[i] = vector.Span(int(start), int(end-start))
		}
	}
}

func (c *Column) readNulls(v *vector.Vector, rows Selection) {
	first, last := rows.Start/BlockRows, (rows.End-1)/BlockRows
	switch {
	case first == last && c.blocks[first].nulls == 0:
	case c.nulls.width == 0 && c.nulls.base == 0:
	case c.nulls.width == 0:
		for i := range v.NullMask() {
			v.Nulls[i] = true
		}
	case rows.Rows == nil:
		v.Nulls = as[bool](c.nulls.data)[rows.Start:rows.End:rows.End]
	default:
		nulls, stored := v.NullMask(), as[bool](c.nulls.data)
		for i, row := range rows.Rows {
			nulls[i] = stored[row]
		}
	}
}

// typeOfRep has a type that can carry the values of each Rep, for work that only moves them.
var typeOfRep = [...]*types.Type{
	types.RepInt: types.Int8, types.RepFloat: types.Float8, types.RepNumeric: types.Numeric,
	types.RepInterval: types.Interval, types.RepBytes: types.Bytea,
}

// decodeWith returns all the values, in the type of the cached dictionary if there is one, so that it stays.
func (c *Column) decodeWith(decoder *Decoder) *vector.Vector {
	if cached := c.dictionary.Load(); cached != nil {
		decoder.Type = cached.Type
	}
	return decoder.Read(c, c.all())
}
