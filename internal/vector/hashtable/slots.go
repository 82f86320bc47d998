// Package hashtable finds rows by key, a batch at a time: Groups numbers the
// distinct keys of a stream, Index finds the rows of a fixed set, and Filter
// rules out keys that a set lacks.
//
// The keys stay in vectors, and the tables hold only integers, so the garbage
// collector has nothing to scan. NULL is a key like any other.
package hashtable

import (
	"math/bits"
	"sync/atomic"

	"qserver/internal/vector"
)

// slots is an open-addressed table with linear probing, at most half full. A
// slot is zero, or the top half of a hash above a row number plus one. The
// hash's top bits are also the slot's home, so the table grows without its keys.
type slots struct {
	entries []uint64
	shift   uint
}

const tagMask uint64 = 0xFFFFFFFF << 32

func newSlots(keys int) slots {
	size := bits.Len(uint(max(2*keys, 16) - 1))
	return slots{entries: make([]uint64, 1<<size), shift: uint(64 - size)}
}

func entryOf(hash uint64, row int32) uint64 { return hash&tagMask | uint64(row+1) }

func rowOf(entry uint64) int32 { return int32(uint32(entry)) - 1 }

func (s *slots) home(hash uint64) uint32 { return uint32(hash >> (s.shift & 63)) }

// seek returns the first slot from at on that is empty or has the hash's tag.
func (s *slots) seek(hash uint64, at uint32) (uint32, uint64) {
	mask := uint32(len(s.entries) - 1)
	for ; ; at++ {
		entry := s.entries[at&mask]
		if entry == 0 || (entry^hash)&tagMask == 0 {
			return at & mask, entry
		}
	}
}

// reserve makes room for this many keys in all.
func (s *slots) reserve(keys int) {
	if 2*keys <= len(s.entries) {
		return
	}
	grown := newSlots(max(keys, len(s.entries)))
	for _, entry := range s.entries {
		if entry != 0 {
			grown.add(entry)
		}
	}
	*s = grown
}

// add stores the entry of a key that the table lacks.
func (s *slots) add(entry uint64) {
	at, mask := s.home(entry), uint32(len(s.entries)-1)
	for s.entries[at] != 0 {
		at = (at + 1) & mask
	}
	s.entries[at] = entry
}

// search is the state of looking up one batch. Each round takes every open row
// to a slot with its tag, and then compares the keys a column at a time. Only
// the rare rows that fail the comparison go round again.
type search struct {
	hasher vector.Hasher
	// hashes, cursors and found have an element for each row that is looked up.
	hashes  []uint64
	cursors []uint32
	found   []int32
	// candidates are the positions of the rows whose found row is yet to be compared.
	candidates, open []int32

	probeRows, storedRows []int32
	differs               []bool
}

// begin hashes the rows, and returns all of their positions. It loads each home
// slot in a loop without branches, where the cache misses overlap.
func (s *search) begin(table *slots, keys []*vector.Vector, rows []int32) []int32 {
	const cachedSlots = 1 << 15
	s.hashes = s.hasher.Hash(keys, rows)
	s.cursors, s.found = vector.Sized(&s.cursors, len(rows)), vector.Sized(&s.found, len(rows))
	for i, hash := range s.hashes {
		s.cursors[i] = table.home(hash)
	}
	if entries := table.entries; len(entries) > cachedSlots {
		for _, at := range s.cursors {
			atomic.LoadUint64(&entries[at])
		}
	}
	return vector.AllRows(len(rows))
}

// propose notes that the row at a position may have the key of the entry in a slot.
func (s *search) propose(position int32, at uint32, entry uint64) {
	s.found[position], s.cursors[position] = rowOf(entry), at+1
	s.candidates = append(s.candidates, position)
}

// verify ends a round, and returns the positions of the candidates that have another key.
func (s *search) verify(keys []*vector.Vector, rows []int32, stored []*vector.Vector) []int32 {
	probeRows, storedRows := vector.Gather(&s.probeRows, rows, s.candidates),
		vector.Gather(&s.storedRows, s.found, s.candidates)
	differs := vector.Sized(&s.differs, len(s.candidates))
	clear(differs)
	for i, key := range keys {
		vector.MarkDistinct(key, probeRows, stored[i], storedRows, differs)
	}
	s.open = s.open[:0]
	for i, differ := range differs {
		if differ {
			s.open = append(s.open, s.candidates[i])
		}
	}
	s.candidates = s.candidates[:0]
	return s.open
}

// bounds returns the least and greatest of some words, of which there is at least one.
func bounds(words []int64, rows []int32) (low, high int64) {
	low, high = words[rows[0]], words[rows[0]]
	for _, row := range rows {
		low, high = min(low, words[row]), max(high, words[row])
	}
	return low, high
}
