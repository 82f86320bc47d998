// Package hstore holds the values of the type hstore, and reads and writes them as text and in binary.
package hstore

import (
	"cmp"
	"encoding/binary"
	"iter"
	"slices"
	"sort"
	"strings"
	"unsafe"
)

// Map is an hstore in its stored form. The empty one has no bytes, and any other has:
//
//	each key and its value, joined | 0 | count | where each key and value ends | count
//
// Pairs are in the order of CompareKeys, and no key repeats. Numbers take four bytes, high first, and an end is
// doubled, plus one for a NULL. So equal maps have equal bytes, maps order as their bytes do, which is PostgreSQL's
// order, and the last count lets a key be found by binary search.
type Map string

// Pair is a key with its value.
type Pair struct {
	Key, Value string
	IsNull     bool
}

const numberBytes = 4

// CompareKeys puts shorter keys first.
func CompareKeys(a, b string) int {
	if len(a) != len(b) {
		return cmp.Compare(len(a), len(b))
	}
	return strings.Compare(a, b)
}

// Of returns the map of some pairs, which it reorders. Of those with one key, the first counts.
func Of(pairs []Pair) Map {
	slices.SortStableFunc(pairs, func(a, b Pair) int { return CompareKeys(a.Key, b.Key) })
	pairs = slices.CompactFunc(pairs, func(a, b Pair) bool { return a.Key == b.Key })
	if len(pairs) == 0 {
		return ""
	}
	size := 1 + 2*numberBytes*(len(pairs)+1)
	for i, pair := range pairs {
		if pair.IsNull {
			pairs[i].Value = ""
		}
		size += len(pair.Key) + len(pairs[i].Value)
	}
	stored := make([]byte, 0, size)
	for _, pair := range pairs {
		stored = append(append(stored, pair.Key...), pair.Value...)
	}
	stored = binary.BigEndian.AppendUint32(append(stored, 0), uint32(len(pairs)))
	var end uint32
	for _, pair := range pairs {
		end += 2 * uint32(len(pair.Key))
		stored = binary.BigEndian.AppendUint32(stored, end)
		end += 2 * uint32(len(pair.Value))
		if stored = binary.BigEndian.AppendUint32(stored, end); pair.IsNull {
			stored[len(stored)-1] |= 1
		}
	}
	stored = binary.BigEndian.AppendUint32(stored, uint32(len(pairs)))
	return Map(unsafe.String(&stored[0], len(stored)))
}

func (m Map) number(at int) int { return int(binary.BigEndian.Uint32([]byte(m[at : at+numberBytes]))) }

// Len returns the number of pairs.
func (m Map) Len() int {
	if m == "" {
		return 0
	}
	return m.number(len(m) - numberBytes)
}

// At returns the pair with an index.
func (m Map) At(index int) Pair {
	at, start := len(m)-numberBytes-2*numberBytes*(m.Len()-index), 0
	if index > 0 {
		start = m.number(at-numberBytes) / 2
	}
	middle, end := m.number(at)/2, m.number(at+numberBytes)
	return Pair{Key: string(m[start:middle]), Value: string(m[middle : end/2]), IsNull: end&1 != 0}
}

// All yields the pairs in order.
func (m Map) All() iter.Seq[Pair] {
	return func(yield func(Pair) bool) {
		for i := range m.Len() {
			if !yield(m.At(i)) {
				return
			}
		}
	}
}

// Find returns the pair with a key. If there is none, the pair has a NULL.
func (m Map) Find(key string) (_ Pair, found bool) {
	index, found := sort.Find(m.Len(), func(i int) int { return CompareKeys(key, m.At(i).Key) })
	if !found {
		return Pair{Key: key, IsNull: true}, false
	}
	return m.At(index), true
}
