// Package relset has the sets of relations by which joins are ordered. A set is a value, so it can be a key of a map.
package relset

import (
	"iter"
	"math/bits"
)

// Most bounds the relations that are ordered together. A larger join is ordered in parts.
const Most = 256

// Set has a bit for each relation of a join graph.
type Set [Most / 64]uint64

// Only returns the set of one relation.
func Only(relation int) Set {
	var s Set
	s[relation/64] = 1 << (relation % 64)
	return s
}

// Union returns the relations that are in either set.
func (s Set) Union(t Set) Set {
	return Set{s[0] | t[0], s[1] | t[1], s[2] | t[2], s[3] | t[3]}
}

// Overlaps reports whether some relation is in both sets.
func (s Set) Overlaps(t Set) bool {
	return s[0]&t[0]|s[1]&t[1]|s[2]&t[2]|s[3]&t[3] != 0
}

// Covers reports whether s has all of t.
func (s Set) Covers(t Set) bool {
	return t[0]&^s[0]|t[1]&^s[1]|t[2]&^s[2]|t[3]&^s[3] == 0
}

// Has reports whether a relation is in the set.
func (s Set) Has(relation int) bool { return s[relation/64]&(1<<(relation%64)) != 0 }

// Count returns the number of relations.
func (s Set) Count() int {
	return bits.OnesCount64(s[0]) + bits.OnesCount64(s[1]) + bits.OnesCount64(s[2]) + bits.OnesCount64(s[3])
}

// Members yields the relations in ascending order.
func (s Set) Members() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(i*64 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}
