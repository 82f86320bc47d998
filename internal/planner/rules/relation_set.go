package rules

import (
	"iter"
	"math/bits"
)

// mostRelations bounds the relations that are ordered together. A larger join is ordered in parts.
const mostRelations = 256

// relationSet has a bit for each relation of a join graph.
type relationSet [mostRelations / 64]uint64

func only(relation int) relationSet {
	var s relationSet
	s[relation/64] = 1 << (relation % 64)
	return s
}

func (s relationSet) union(t relationSet) relationSet {
	return relationSet{s[0] | t[0], s[1] | t[1], s[2] | t[2], s[3] | t[3]}
}

func (s relationSet) overlaps(t relationSet) bool {
	return s[0]&t[0]|s[1]&t[1]|s[2]&t[2]|s[3]&t[3] != 0
}

func (s relationSet) covers(t relationSet) bool {
	return t[0]&^s[0]|t[1]&^s[1]|t[2]&^s[2]|t[3]&^s[3] == 0
}

func (s relationSet) has(relation int) bool { return s[relation/64]&(1<<(relation%64)) != 0 }

func (s relationSet) count() int {
	return bits.OnesCount64(s[0]) + bits.OnesCount64(s[1]) + bits.OnesCount64(s[2]) + bits.OnesCount64(s[3])
}

func (s relationSet) members() iter.Seq[int] {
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
