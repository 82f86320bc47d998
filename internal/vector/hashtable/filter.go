package hashtable

import (
	"math/bits"

	"qserver/internal/vector"
)

// Filter is a set of integers that is small enough to stay in cache. It is an
// exact bitmap where they lie close together, and otherwise a Bloom filter,
// which lets a few others through.
type Filter struct {
	// Low and High are the least and greatest members. Low is the greater if there are none.
	Low, High int64
	bits      []uint64
	exact     bool
	shift     uint
}

// fitsBitmap reports whether a bitmap of a range is worth its size for so many keys.
func fitsBitmap(low, high int64, keys int) bool {
	const cachedBits, bitsPerKey, bitsPerFewKeys = 1 << 23, 128, 1 << 17
	return uint64(high-low) < uint64(max(bitsPerKey*keys, min(bitsPerFewKeys*keys, cachedBits)))
}

// NewFilter returns the set of the given words.
func NewFilter(words []int64, rows []int32) *Filter {
	if len(rows) == 0 {
		return &Filter{Low: 1, bits: make([]uint64, 1), exact: true}
	}
	low, high := bounds(words, rows)
	if fitsBitmap(low, high, len(rows)) {
		return newBitmap(words, rows, low, high)
	}
	const keysPerWord = 4
	size := bits.Len(uint(len(rows)/keysPerWord) | 1)
	f := &Filter{Low: low, High: high, bits: make([]uint64, 1<<size), shift: uint(64 - size)}
	for _, row := range rows {
		hash := vector.HashWord(words[row])
		f.bits[hash>>f.shift] |= bloomBits(hash)
	}
	return f
}

// newBitmap leaves a clear bit past the range, to which Select sends every word outside it.
func newBitmap(words []int64, rows []int32, low, high int64) *Filter {
	bitmap := make([]uint64, uint64(high-low+1)/64+1)
	for _, row := range rows {
		offset := uint64(words[row] - low)
		bitmap[offset/64] |= 1 << (offset % 64)
	}
	return &Filter{Low: low, High: high, bits: bitmap, exact: true}
}

// bloomBits returns a key's bits, which are all in one word so that a test is one load.
func bloomBits(hash uint64) uint64 { return 1<<(hash>>14%64) | 1<<(hash>>20%64) | 1<<(hash>>26%64) }

// Select returns each rows[i] for which words[i] may be in the set. out may be rows.
func (f *Filter) Select(words []int64, rows, out []int32) []int32 {
	set, words, n := f.bits, words[:len(rows)], 0
	if !f.exact {
		for i, row := range rows {
			hash := vector.HashWord(words[i])
			out[n] = row
			n += vector.Bit(bloomBits(hash)&^set[hash>>(f.shift&63)] == 0)
		}
		return out[:n]
	}
	low, outside := f.Low, uint64(f.High-f.Low+1)
	for i, row := range rows {
		offset := min(uint64(words[i]-low), outside)
		out[n] = row
		n += int(set[offset/64] >> (offset % 64) & 1)
	}
	return out[:n]
}

// Size returns the bytes that the filter takes.
func (f *Filter) Size() int { return 8 * len(f.bits) }

// IsExact reports whether Select lets only members through.
func (f *Filter) IsExact() bool { return f.exact }
