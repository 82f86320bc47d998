package segment

import (
	"math/bits"
	"weak"
)

// Screen is one Bloom filter over many indexes, of any tables and keys. Without it, a load of keys
// in no order asks every segment about every key, and its time grows with the square of its size.
// The zero Screen is empty. It is for one goroutine at a time.
type Screen struct {
	words []uint64
	// covered is weak, since a load first has its rows in small segments that it soon replaces.
	covered map[weak.Pointer[Index]]bool
	bitsSet int
	// forgone counts the tests of a key against an index that covering the index would have saved.
	forgone int
}

const (
	// maxScreenWords is 64 MB.
	maxScreenWords = 8 << 20
	// maxBitsSet is reached at about 100 million rows. A fuller screen would pass too many keys to be of use.
	maxBitsSet = 36 * maxScreenWords
	// A screen is made for so many set bits in a word, and made again when it would have too many.
	bitsPerNewWord, bitsPerFullWord = 6, 18
	// Fewer indexes than this are as quickly asked one by one.
	minScreenedIndexes = 4
)

// Covers reports whether Pass speaks for an index.
func (s *Screen) Covers(index *Index) bool { return len(s.covered) > 0 && s.covered[weak.Make(index)] }

// Expect tells the screen that some indexes are to be asked about so many keys. It takes
// them in once asking has cost about as much as that does, so a short statement never pays for it.
func (s *Screen) Expect(indexes []*Index, keys int) {
	if len(indexes) < minScreenedIndexes {
		return
	}
	newRows := 0
	for _, index := range indexes {
		if !s.Covers(index) {
			newRows += index.entries.rows
			s.forgone += keys
		}
	}
	needed := s.bitsSet + bitsPerPattern*newRows
	if newRows == 0 || s.forgone < newRows || needed > maxBitsSet {
		return
	}
	if needed > bitsPerFullWord*len(s.words) && len(s.words) < maxScreenWords {
		*s = Screen{words: make([]uint64, min(needed/bitsPerNewWord+1, maxScreenWords)), covered: map[weak.Pointer[Index]]bool{}}
	}
	for _, index := range indexes {
		if !s.Covers(index) {
			s.cover(index)
		}
	}
	s.forgone = 0
}

func (s *Screen) cover(index *Index) {
	words, added := s.words, 0
	for _, entry := range as[uint64](index.entries.words.data) {
		word, pattern := bloomBits(entry, positionBits, len(words))
		added += bits.OnesCount64(pattern &^ words[word])
		words[word] |= pattern
	}
	s.covered[weak.Make(index)] = true
	s.bitsSet += added
}

// Pass is Sieve for all the covered indexes at once. It ignores the bits in which their entries have positions.
func (s *Screen) Pass(hashes []uint64) []int32 {
	return sieve(s.words, positionBits, hashes, make([]int32, len(hashes)))
}
