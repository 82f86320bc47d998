package segment

import (
	"math/bits"
	"weak"
)

// MergedFilter is one Bloom filter over many indexes, of any tables and keys. Without it, a load of keys
// in no order asks every segment about every key, and its time grows with the square of its size.
// The zero MergedFilter is empty. It is for one goroutine at a time.
type MergedFilter struct {
	words []uint64
	// covered is weak, since a load first has its rows in small segments that it soon replaces.
	covered map[weak.Pointer[Index]]bool
	bitsSet int
	// forgone counts the tests of a key against an index that covering the index would have saved.
	forgone int
}

const (
	// maxMergedWords is 64 MB.
	maxMergedWords = 8 << 20
	// maxBitsSet is reached at about 100 million rows. A fuller merged filter would pass too many keys to be of use.
	maxBitsSet = 36 * maxMergedWords
	// A merged filter is made for so many set bits in a word, and made again when it would have too many.
	bitsPerNewWord, bitsPerFullWord = 6, 18
	// Fewer indexes than this are as quickly asked one by one.
	minMergedIndexes = 4
)

// Covers reports whether Pass speaks for an index.
func (m *MergedFilter) Covers(index *Index) bool {
	return len(m.covered) > 0 && m.covered[weak.Make(index)]
}

// Expect tells the merged filter that some indexes are to be asked about so many keys. It takes
// them in once asking has cost about as much as that does, so a short statement never pays for it.
func (m *MergedFilter) Expect(indexes []*Index, keys int) {
	if len(indexes) < minMergedIndexes {
		return
	}
	newRows := 0
	for _, index := range indexes {
		if !m.Covers(index) {
			newRows += index.entries.rows
			m.forgone += keys
		}
	}
	needed := m.bitsSet + bitsPerPattern*newRows
	if newRows == 0 || m.forgone < newRows || needed > maxBitsSet {
		return
	}
	if needed > bitsPerFullWord*len(m.words) && len(m.words) < maxMergedWords {
		*m = MergedFilter{
			words:   make([]uint64, min(needed/bitsPerNewWord+1, maxMergedWords)),
			covered: map[weak.Pointer[Index]]bool{},
		}
	}
	for _, index := range indexes {
		if !m.Covers(index) {
			m.cover(index)
		}
	}
	m.forgone = 0
}

func (m *MergedFilter) cover(index *Index) {
	words, added := m.words, 0
	entries := index.entries.holdWords()
	defer index.entries.release()
	for _, entry := range entries {
		word, pattern := bloomBits(entry, positionBits, len(words))
		added += bits.OnesCount64(pattern &^ words[word])
		words[word] |= pattern
	}
	m.covered[weak.Make(index)] = true
	m.bitsSet += added
}

// Pass is Sieve for all the covered indexes at once. It ignores the bits in which their entries have positions.
func (m *MergedFilter) Pass(hashes []uint64) []int32 {
	return sieve(m.words, positionBits, hashes, make([]int32, len(hashes)))
}
