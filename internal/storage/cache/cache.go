// Package cache bounds the memory of what storage derives from its files and can derive again:
// decoded blocks, block summaries, and indexes that are not stored.
//
// There is no map and no key. A Slot is a field of whatever the value is derived from, so a hit is one atomic load,
// and the value is collected with its owner. One ring, which holds the values weakly, evicts by CLOCK: the hand
// empties each slot that has not been used since it last came by. A reader may go on using what it was given.
package cache

import (
	"sync"
	"sync/atomic"
	"weak"
)

// Slot holds one value that never changes, for as long as there is room. The zero Slot is empty. It must not be copied.
type Slot[T any] struct {
	held atomic.Pointer[held[T]]
	// making has readers that miss together make the value once.
	making sync.Mutex
}

type held[T any] struct {
	entry
	value *T
}

// entry is what the ring knows of a value.
type entry struct {
	used  atomic.Bool
	evict func()
}

// Peek returns the value, or nil if the slot is empty.
func (s *Slot[T]) Peek() *T {
	h := s.held.Load()
	if h == nil {
		return nil
	}
	// A store would move the cache line between cores at each hit.
	if !h.used.Load() {
		h.used.Store(true)
	}
	return h.value
}

// Get returns the value. If the slot is empty, derive makes it and says how large it is.
func (s *Slot[T]) Get(derive func() (value *T, bytes int)) *T {
	if value := s.Peek(); value != nil {
		return value
	}
	s.making.Lock()
	defer s.making.Unlock()
	if value := s.Peek(); value != nil {
		return value
	}
	value, bytes := derive()
	s.Put(value, bytes)
	return value
}

// Put replaces the value.
func (s *Slot[T]) Put(value *T, bytes int) {
	h := &held[T]{value: value}
	h.evict = func() { s.held.CompareAndSwap(h, nil) }
	h.used.Store(true)
	s.held.Store(h)
	shared.add(&h.entry, int64(bytes)+entryBytes)
}

const (
	// DefaultLimit holds until SetLimit is called.
	DefaultLimit = 256 << 20
	// entryBytes is about what the cache itself spends on a value.
	entryBytes = 128
)

var shared = ring{limit: DefaultLimit}

// SetLimit sets the bytes that all slots of the process may hold.
func SetLimit(bytes int64) {
	shared.mu.Lock()
	defer shared.mu.Unlock()
	shared.limit = bytes
	shared.shrink()
}

// Bytes returns what the slots hold. A value whose owner is gone counts until the hand comes to it.
func Bytes() int64 {
	shared.mu.Lock()
	defer shared.mu.Unlock()
	return shared.bytes
}

type ring struct {
	// mu protects the rest. No other mutex is taken under it.
	mu           sync.Mutex
	limit, bytes int64
	places       []place
	// hand is the next place to be tried for eviction, and broom the next to be tried for a collected value.
	hand, broom int
}

type place struct {
	entry weak.Pointer[entry]
	bytes int64
}

func (r *ring) add(e *entry, bytes int64) {
	added := place{weak.Make(e), bytes}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.places, r.bytes = append(r.places, added), r.bytes+bytes
	// Without this, a ring that never reaches its limit would keep a place for every value that it ever had.
	for range 2 {
		if r.broom = (r.broom + 1) % len(r.places); len(r.places) > 1 && r.places[r.broom].entry.Value() == nil {
			r.remove(r.broom)
		}
	}
	r.shrink()
}

func (r *ring) shrink() {
	// Readers may mark values as fast as the hand clears them, so it spares them for one turn only.
	for spared := 0; r.bytes > r.limit; r.hand++ {
		r.hand %= len(r.places)
		e := r.places[r.hand].entry.Value()
		if e != nil && e.used.Swap(false) && spared < len(r.places) {
			spared++
			continue
		}
		if e != nil {
			e.evict()
		}
		r.remove(r.hand)
	}
}

func (r *ring) remove(i int) {
	last := len(r.places) - 1
	r.bytes -= r.places[i].bytes
	r.places[i], r.places[last] = r.places[last], place{}
	r.places = r.places[:last]
}
