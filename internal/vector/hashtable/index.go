package hashtable

import (
	"math/bits"
	"sync/atomic"

	"qserver/internal/vector"
)

// Index finds the rows that have a key, among rows that no longer change. Any
// number of goroutines may search it, each with a Prober.
//
// A search gives an ID for the key. The rows of one ID lie side by side in
// their first order, so a key is compared once however many rows have it.
// One integer key of a moderate range needs no hashing: its ID is its rank in
// a bitmap, which takes two bits for each value of the range.
type Index struct {
	keys  []*vector.Vector
	slots slots

	bitmap *Filter
	// ranks counts the set bits before each word of the bitmap.
	ranks []int32

	// The rows of an ID are rows[starts[id]:starts[id+1]]. Where no key repeats,
	// starts is nil, and the IDs that Find returns are the rows themselves.
	starts, rows []int32
}

// IndexSize returns about the most bytes that an index of so many rows takes.
func IndexSize(rows int) int { return 44 * rows }

// NewIndex indexes the given rows of some flat vectors. With no keys, every row matches every search.
func NewIndex(keys []*vector.Vector, rows []int32, forEach vector.ForEach) *Index {
	index := &Index{keys: keys}
	switch {
	case len(keys) == 0 || len(rows) == 0:
		index.keys, index.starts, index.rows = nil, []int32{0, int32(len(rows))}, rows
	case !index.rankRows(rows):
		index.hashRows(rows, forEach)
	}
	return index
}

// rankRows builds the bitmap form, if the keys allow it.
func (x *Index) rankRows(rows []int32) bool {
	key := x.keys[0]
	if len(x.keys) > 1 || !vector.IsPlainInt(key.Type) ||
		len(vector.SelectNotNull(x.keys, rows, new([]int32))) < len(rows) {
		return false
	}
	low, high := bounds(key.Words, rows)
	if !fitsBitmap(low, high, len(rows)) {
		return false
	}
	x.bitmap = newBitmap(key.Words, rows, low, high)
	x.ranks = make([]int32, len(x.bitmap.bits))
	distinct := 0
	for i, word := range x.bitmap.bits {
		x.ranks[i] = int32(distinct)
		distinct += bits.OnesCount64(word)
	}
	ids := x.rank(key.Words, rows, make([]int32, len(rows)))
	if distinct < len(rows) {
		x.starts, x.rows = arrange(rows, ids, distinct)
		return true
	}
	x.rows = make([]int32, len(rows))
	for i, id := range ids {
		x.rows[id] = rows[i]
	}
	return true
}

// rank returns the IDs of words that are in the bitmap.
func (x *Index) rank(words []int64, rows, ids []int32) []int32 {
	low, bitmap, ranks := x.bitmap.Low, x.bitmap.bits, x.ranks
	for i, row := range rows {
		offset := uint64(words[row] - low)
		ids[i] = ranks[offset/64] + int32(bits.OnesCount64(bitmap[offset/64]&(1<<(offset%64)-1)))
	}
	return ids
}

// hashRows builds the hashed form, in which a key's ID is the first of its rows to claim a slot.
func (x *Index) hashRows(rows []int32, forEach vector.ForEach) {
	x.slots = newSlots(len(rows))
	ids := make([]int32, len(rows))
	var repeats atomic.Bool
	forEach.Ranges(len(rows), func(_, start, end int) {
		var s search
		for ; start < end; start += vector.BatchRows {
			if x.claimSlots(&s, rows[start:min(start+vector.BatchRows, end)]) {
				repeats.Store(true)
			}
			copy(ids[start:], s.found)
		}
	})
	if repeats.Load() {
		x.starts, x.rows = arrange(rows, ids, x.keys[0].Len())
	}
}

// claimSlots finds or makes the slot of each row, and reports whether any key was there before.
func (x *Index) claimSlots(s *search, rows []int32) (repeats bool) {
	mask, claimed := uint32(len(x.slots.entries)-1), 0
	for open := s.begin(&x.slots, x.keys, rows); len(open) > 0; open = s.verify(x.keys, rows, x.keys) {
		for _, i := range open {
			hash := s.hashes[i]
			for at := s.cursors[i]; ; at++ {
				slot := &x.slots.entries[at&mask]
				if atomic.LoadUint64(slot) == 0 && atomic.CompareAndSwapUint64(slot, 0, entryOf(hash, rows[i])) {
					s.found[i] = rows[i]
					claimed++
					break
				}
				if entry := atomic.LoadUint64(slot); (entry^hash)&tagMask == 0 {
					s.propose(i, at, entry)
					break
				}
			}
		}
	}
	return claimed < len(rows)
}

// arrange sorts rows by their IDs, which are below limit, and says where each ID's rows start.
func arrange(rows, ids []int32, limit int) (starts, sorted []int32) {
	starts, sorted = make([]int32, limit+2), make([]int32, len(rows))
	for _, id := range ids {
		starts[id+2]++
	}
	for i := 2; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	for i, id := range ids {
		sorted[starts[id+1]] = rows[i]
		starts[id+1]++
	}
	return starts[:limit+1], sorted
}

// Unique reports whether the IDs that Find returns are rows, since no two rows have one key.
func (x *Index) Unique() bool { return x.starts == nil }

// Rows returns the rows that have the key of ids[i].
func (x *Index) Rows(ids []int32, i int) []int32 {
	if x.starts == nil {
		return ids[i : i+1]
	}
	return x.rows[x.starts[ids[i]]:x.starts[ids[i]+1]]
}

// Filter returns the exact set of the keys, if the index has one.
func (x *Index) Filter() *Filter { return x.bitmap }

// Size returns the bytes that the index takes, apart from its keys.
func (x *Index) Size() int {
	return 8*len(x.slots.entries) + 12*len(x.ranks) + 4*(len(x.starts)+len(x.rows))
}

// Prober holds the buffers with which one goroutine searches an Index.
type Prober struct {
	search    search
	rows, ids []int32
	words     []int64
}

// Find returns those of the given rows of some flat vectors whose keys are in
// the index, with each one's ID. Both are good until the next call.
func (p *Prober) Find(x *Index, keys []*vector.Vector, rows []int32) (found, ids []int32) {
	ids = vector.Sized(&p.ids, len(rows))
	switch {
	case x.bitmap != nil:
		rows = vector.SelectNotNull(keys, rows, &p.rows)
		words := keys[0].Words
		if len(rows) < len(words) {
			words = vector.Gather(&p.words, words, rows)
		}
		found = x.bitmap.Select(words, rows, vector.Sized(&p.rows, len(rows)))
		ids = x.rank(keys[0].Words, found, ids[:len(found)])
		if x.Unique() {
			ids = vector.Gather(&p.ids, x.rows, ids)
		}
		return found, ids
	case x.keys != nil:
		return p.findHashed(x, keys, rows)
	case len(x.rows) == 0:
		return nil, nil
	}
	clear(ids)
	return rows, ids
}

func (p *Prober) findHashed(x *Index, keys []*vector.Vector, rows []int32) (found, ids []int32) {
	s := &p.search
	for open := s.begin(&x.slots, keys, rows); len(open) > 0; open = s.verify(keys, rows, x.keys) {
		for _, i := range open {
			s.found[i] = -1
			if at, entry := x.slots.seek(s.hashes[i], s.cursors[i]); entry != 0 {
				s.propose(i, at, entry)
			}
		}
	}
	found, ids = vector.Sized(&p.rows, len(rows)), p.ids[:len(rows)]
	n := 0
	for i, id := range s.found {
		found[n], ids[n] = rows[i], id
		n += vector.Bit(id >= 0)
	}
	return found[:n], ids[:n]
}
