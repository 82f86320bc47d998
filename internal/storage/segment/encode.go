package segment

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/zeebo/xxh3"

	"qserver/internal/catalog"
	"qserver/internal/storage/disk"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// encodeColumn copies a vector of at least one row into the smallest lanes that hold it.
func encodeColumn(id catalog.ColumnID, v *vector.Vector) *Column {
	v.Flatten()
	c := &Column{id: id, rep: v.Type.Rep, rows: v.Len()}
	nulls := v.Nulls
	if !slices.Contains(nulls, true) {
		nulls = nil
	}
	c.summarize(v, nulls)
	if !c.encodeNulls(nulls) {
		return c
	}
	switch c.rep {
	case types.RepBytes:
		if !c.encodeDictionary(v) {
			c.encodeStrings(v.Len(), func(row int) string { return textOf(v, row) })
		}
	case types.RepInt:
		low, high := c.bounds()
		c.words = narrowLane(v.Words, nulls, low, high)
	default:
		c.words, c.high = encodeLane(v.Words, nulls), lane{base: v.Scale}
		if v.High != nil {
			c.encodeHigh(v, nulls)
		}
	}
	return c
}

func textOf(v *vector.Vector, row int) string {
	if v.IsNull(row) {
		return ""
	}
	return v.Text(row)
}

func encodeLane(words []int64, nulls []bool) lane {
	low, high := boundsOf(words, nulls)
	return narrowLane(words, nulls, low, high)
}

func boundsOf(words []int64, nulls []bool) (low, high int64) {
	low, high = math.MaxInt64, math.MinInt64
	if nulls == nil {
		for _, word := range words {
			low, high = min(low, word), max(high, word)
		}
		return low, high
	}
	for i, word := range words {
		if !nulls[i] {
			low, high = min(low, word), max(high, word)
		}
	}
	return low, high
}

// bounds returns the least and greatest order key in the column.
func (c *Column) bounds() (low, high int64) {
	c.boundsOnce.Do(func() {
		c.least, c.greatest = math.MaxInt64, math.MinInt64
		for _, b := range c.blocks {
			c.least, c.greatest = min(c.least, b.low), max(c.greatest, b.high)
		}
	})
	return c.least, c.greatest
}

func (c *Column) summarize(v *vector.Vector, nulls []bool) {
	c.blocks = make([]block, (c.rows+BlockRows-1)/BlockRows)
	var room []int64
	for number := range c.blocks {
		b := &c.blocks[number]
		start, end := number*BlockRows, min((number+1)*BlockRows, c.rows)
		var blockNulls []bool
		if nulls != nil {
			blockNulls = nulls[start:end]
		}
		for _, null := range blockNulls {
			b.nulls += count(null)
		}
		b.low, b.high = boundsOf(orderKeys(v, start, end, &room), blockNulls)
	}
}

// orderKeys returns an integer for each of some rows of a flat vector, by which blocks are skipped:
// a float's rank, a string's first eight bytes, or else the word. It may use room.
func orderKeys(v *vector.Vector, start, end int, room *[]int64) []int64 {
	if v.Type.Rep != types.RepFloat && v.Type.Rep != types.RepBytes {
		return v.Words[start:end]
	}
	*room = slices.Grow((*room)[:0], end-start)
	keys := (*room)[:end-start]
	if v.Type.Rep == types.RepFloat {
		for i, word := range v.Words[start:end] {
			keys[i] = floatKey(word)
		}
		return keys
	}
	for i := range keys {
		keys[i] = textKey(textOf(v, start+i))
	}
	return keys
}

// floatKey orders floats as SQL does: the zeros are equal, and so are the NaNs, which come last.
func floatKey(word int64) int64 {
	const infinity = 0x7ff << 52
	magnitude, sign := word&math.MaxInt64, word>>63
	if magnitude > infinity {
		return infinity + 1
	}
	return magnitude ^ sign - sign
}

func textKey(text string) int64 {
	if len(text) >= 8 {
		return int64(binary.BigEndian.Uint64([]byte(text[:8])) ^ 1<<63)
	}
	var prefix uint64
	for i := range len(text) {
		prefix |= uint64(text[i]) << (56 - 8*i)
	}
	return int64(prefix ^ 1<<63)
}

// encodeNulls reports whether any row has a value.
func (c *Column) encodeNulls(nulls []bool) bool {
	switch {
	case nulls == nil:
	case !slices.Contains(nulls, false):
		c.nulls.base = 1
		return false
	default:
		c.nulls = newLane(1, c.rows)
		copy(as[bool](c.nulls.data), nulls)
	}
	return true
}

func (c *Column) encodeHigh(v *vector.Vector, nulls []bool) {
	high := v.High
	if c.rep == types.RepNumeric && slices.Min(high) < 0 {
		// A NULL must not be left with the least High, which here is a mark.
		high = slices.Clone(high)
		for row, null := range nulls {
			if null {
				high[row] = 0
			}
		}
		nulls = nil
	}
	c.high = encodeLane(high, nulls)
	if c.rep != types.RepNumeric || !slices.Contains(high, types.NumericWide) {
		return
	}
	words := slices.Clone(v.Words)
	c.encodeStrings(c.rows, func(row int) string {
		if high[row] != types.NumericWide {
			return ""
		}
		words[row] = 0
		return v.Text(row)
	})
	c.words = encodeLane(words, v.Nulls)
}

func (c *Column) encodeStrings(length int, text func(int) string) {
	ends := make([]int64, length+1)
	for i := range length {
		ends[i+1] = ends[i] + int64(len(text(i)))
	}
	c.heap.data = disk.Aligned(int(ends[length]))
	for i := range length {
		copy(c.heap.data[ends[i]:], text(i))
	}
	// Arrow's offsets are signed.
	if ends[length] <= math.MaxInt32 {
		c.offsets = packLane[uint32](ends, nil, 0, 0)
	} else {
		c.offsets = packLane[uint64](ends, nil, 0, 0)
	}
}

const (
	// A dictionary pays if each entry stands for this many rows.
	rowsPerEntry = 4
	// Below this many short rows it is not worth the search.
	dictionaryMinRows = 64
)

// encodeDictionary gives up, and reports false, on meeting too many different strings.
func (c *Column) encodeDictionary(v *vector.Vector) bool {
	if c.rows < dictionaryMinRows && len(v.Heap) < vector.BatchBytes {
		return false
	}
	limit := min(c.rows/rowsPerEntry, math.MaxUint16)
	// slots is an open-addressed table of each entry's code plus one.
	slots := make([]uint16, 2<<bits.Len(uint(limit)))
	mask := uint64(len(slots) - 1)
	codes := make([]int64, c.rows)
	var entries []string
	for row := range codes {
		if v.IsNull(row) {
			continue
		}
		text := v.Text(row)
		slot := xxh3.HashString(text) & mask
		for slots[slot] != 0 && entries[slots[slot]-1] != text {
			slot = (slot + 1) & mask
		}
		if slots[slot] == 0 {
			if len(entries) == limit {
				return false
			}
			entries = append(entries, text)
			slots[slot] = uint16(len(entries))
		}
		codes[row] = int64(slots[slot] - 1)
	}
	if c.entries = len(entries); c.entries <= math.MaxUint8 {
		c.words = packLane(codes, v.Nulls, 0, uint8(c.entries))
	} else {
		c.words = packLane(codes, v.Nulls, 0, uint16(c.entries))
	}
	c.encodeStrings(c.entries, func(code int) string { return entries[code] })
	return true
}
