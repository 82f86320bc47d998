package hashtable

import (
	"math"

	"qserver/internal/vector"
)

// wordRange numbers the integers from low on from 1, and NULL as 0.
type wordRange struct {
	low int64
	// size counts the codes, NULL's too. It is 0 for a range that is not yet set.
	size int
}

// widened returns a range that also holds the values of a flat vector, unless it would have more than limit codes.
func (r wordRange) widened(v *vector.Vector, limit int) (wordRange, bool) {
	low, high := int64(math.MaxInt64), int64(math.MinInt64)
	if r.size > 1 {
		low, high = r.low, r.low+int64(r.size-2)
	}
	if v.Nulls == nil {
		for _, word := range v.Words {
			low, high = min(low, word), max(high, word)
		}
	}
	for row, null := range v.Nulls {
		if !null {
			low, high = min(low, v.Words[row]), max(high, v.Words[row])
		}
	}
	if low > high {
		return wordRange{size: 1}, true
	}
	return wordRange{low: low, size: int(high-low) + 2}, uint64(high-low) < uint64(limit)
}

// addCodes appends each row's code to its number, as one more digit.
func (r wordRange) addCodes(v *vector.Vector, codes []int32) {
	before, size := r.low-1, int32(r.size)
	if v.Nulls == nil {
		for row, word := range v.Words[:len(codes)] {
			codes[row] = codes[row]*size + int32(word-before)
		}
		return
	}
	for row, word := range v.Words[:len(codes)] {
		codes[row] = codes[row]*size + int32(word-before)*int32(vector.Bit(!v.Nulls[row]))
	}
}

// directTable has the group of each integer in a range, plus one.
type directTable struct {
	// used is the range of the keys so far. groups covers it, with room on either side.
	used, covered wordRange
	groups        []int32
	rowsSeen      int
	codes         []int32
}

// encode returns each row's place in the table, or nil if the table would be too sparse.
func (d *directTable) encode(key *vector.Vector, groups int) []int32 {
	const cachedCodes, codesPerRow, codesPerGroup, mostCodes = 1 << 20, 256, 24, 1 << 28
	d.rowsSeen += key.Len()
	used, ok := d.used.widened(key, min(max(min(codesPerRow*d.rowsSeen, cachedCodes), codesPerGroup*groups), mostCodes))
	if !ok {
		return nil
	}
	if offset := uint64(used.low - d.covered.low); d.covered.size < used.size ||
		offset > uint64(d.covered.size-used.size) {
		d.cover(used)
	}
	d.used = used
	codes := vector.Sized(&d.codes, key.Len())
	clear(codes)
	d.covered.addCodes(key, codes)
	return codes
}

// cover makes the table hold a range, and as much again on the side that it grew
// to. The room may wrap around the ends of int64, as the codes' arithmetic does.
func (d *directTable) cover(used wordRange) {
	old, oldRange := d.groups, d.covered
	if len(old) == 0 {
		d.covered, d.groups = used, vector.Sized(&d.groups, used.size)
		clear(d.groups)
		return
	}
	d.covered = wordRange{low: used.low, size: 2 * used.size}
	if used.low < d.used.low {
		d.covered.low -= int64(used.size / 2)
	}
	d.groups = make([]int32, d.covered.size)
	d.groups[0] = old[0]
	if d.used.size > 1 {
		copy(d.groups[1+d.used.low-d.covered.low:], old[1+d.used.low-oldRange.low:][:d.used.size-1])
	}
}

// codeCache remembers the group of each combination of dictionary codes and small integers.
type codeCache struct {
	coders, next []coder
	groups       []int32
	// resting is the number of batches to let by, after one whose keys had too many combinations.
	resting       int
	codes, firsts []int32
}

// coder says how one key column becomes a digit of the combined code.
type coder struct {
	dictionary *vector.Vector
	wordRange
	scale int64
}

// encode returns each row's place in the cache, or nil if the keys do not suit it.
func (c *codeCache) encode(keys *vector.Batch) []int32 {
	const fewestRows, restingBatches = 16, 32
	c.resting--
	if c.resting > 0 || keys.Rows < fewestRows {
		return nil
	}
	if !c.fit(keys) {
		c.coders, c.resting = nil, restingBatches
		return nil
	}
	codes := vector.Sized(&c.codes, keys.Rows)
	clear(codes)
	for i, key := range keys.Columns {
		dictionary, entries := key.Dictionary()
		if dictionary == nil {
			c.coders[i].addCodes(key, codes)
			continue
		}
		size := int32(dictionary.Len())
		for row, entry := range entries[:len(codes)] {
			codes[row] = codes[row]*size + entry
		}
	}
	return codes
}

// fit chooses coders that suit a batch, and empties the cache if they are not the last ones.
func (c *codeCache) fit(keys *vector.Batch) bool {
	const mostCodes, codesPerRow = 1 << 16, 64
	limit, size, changed := min(mostCodes, codesPerRow*keys.Rows), 1, c.coders == nil
	next := vector.Sized(&c.next, len(keys.Columns))
	for i, key := range keys.Columns {
		var last coder
		if c.coders != nil {
			last = c.coders[i]
		}
		var ok bool
		if next[i], ok = last.fitted(key, mostCodes); !ok {
			return false
		}
		size *= next[i].size
		if size > mostCodes {
			return false
		}
		changed = changed || next[i] != last
	}
	if !changed {
		return true
	}
	if size > limit {
		return false
	}
	c.coders, c.next = next, c.coders
	c.groups = vector.Sized(&c.groups, size)
	clear(c.groups)
	return true
}

func (c coder) fitted(key *vector.Vector, limit int) (coder, bool) {
	if dictionary, _ := key.Dictionary(); dictionary != nil {
		return coder{dictionary: dictionary, wordRange: wordRange{size: dictionary.Len()}}, true
	}
	if !key.Flatten().WordsOrder() {
		return c, false
	}
	if c.dictionary != nil || c.scale != key.Scale {
		c = coder{scale: key.Scale}
	}
	var ok bool
	c.wordRange, ok = c.widened(key, limit)
	return c, ok
}
