// Package radix orders rows by a stable radix sort, most significant digit first.
//
// The keys are turned into 64-bit digits that compare as plain integers: narrow
// keys share one, and a string has as many as it needs. Rows are sorted by their
// first digit, and only those that tie get the next, so no comparison function is
// called and a long key is read no further than it must be. Rows that are already
// in order are noticed, and not moved.
package radix

import (
	"math/bits"

	"qserver/internal/vector"
)

// Direction is the way that one key is sorted.
type Direction struct{ Descending, NullsFirst bool }

// BytesPerRow is the memory that Order needs for each row, with keys that are not long.
const BytesPerRow = 44

// Order returns the rows of some flat vectors in sorted order. Ties keep their order.
func Order(keys []*vector.Vector, directions []Direction, rows int, forEach vector.ForEach) []int32 {
	order := vector.Sequence(rows)
	if rows < 2 {
		return order
	}
	s := sorter{levels: levelsOf(keys, directions, forEach), forEach: forEach}
	entries := make([]entry, rows)
	for row := range entries {
		entries[row].row = int32(row)
	}
	s.sort(part{entries: entries, spare: make([]entry, rows)}, place{})
	for i, e := range entries {
		order[i] = e.row
	}
	return order
}

type entry struct {
	digit uint64
	row   int32
}

// part is some neighbouring entries, with as many spare ones to move them through.
type part struct{ entries, spare []entry }

func (p part) cut(start, end int32) part { return part{p.entries[start:end], p.spare[start:end]} }

// isLarge reports whether all workers share in each pass over the part. One worker sorts a smaller one alone.
func (p part) isLarge() bool { return len(p.entries) > 4*vector.TaskRows }

type sorter struct {
	levels  []level
	forEach vector.ForEach
}

// sort orders rows that tie in every digit before at.
func (s *sorter) sort(p part, at place) {
	for at.level < len(s.levels) {
		level := &s.levels[at.level]
		if offset := at.offset; p.isLarge() {
			s.forEach.Ranges(len(p.entries), func(_, start, end int) { level.load(p.entries[start:end], offset) })
		} else {
			level.load(p.entries, offset)
		}
		if digits := survey(p.entries); digits.low != digits.high {
			s.order(p, at, digits)
			return
		}
		at = level.after(at, p.entries[0].digit)
	}
}

// spread describes the digits of a part.
type spread struct {
	low, high uint64
	sorted    bool
}

func survey(entries []entry) spread {
	low, high, descents := entries[0].digit, entries[0].digit, 0
	for _, e := range entries {
		descents |= vector.Bit(e.digit < high)
		low, high = min(low, e.digit), max(high, e.digit)
	}
	return spread{low: low, high: high, sorted: descents == 0}
}

// buckets divides a spread of digits evenly.
type buckets struct {
	low   uint64
	shift uint
}

func (d spread) divided(countBits int) buckets {
	return buckets{low: d.low, shift: uint(max(bits.Len64(d.high-d.low)-countBits, 0))}
}

func (b buckets) count(entries []entry, counts []int32) {
	for _, e := range entries {
		counts[(e.digit-b.low)>>(b.shift&63)]++
	}
}

// move copies each entry to the next place of its bucket.
func (b buckets) move(entries, to []entry, next []int32) {
	for _, e := range entries {
		at := &next[(e.digit-b.low)>>(b.shift&63)]
		to[*at] = e
		*at++
	}
}

// order is sort for entries that have their digit at the place.
func (s *sorter) order(p part, at place, digits spread) {
	const mostInserted = 24
	switch {
	case digits.low == digits.high:
		s.sort(p, s.levels[at.level].after(at, digits.low))
	case p.isLarge():
		s.orderLarge(p, at, digits)
	case digits.sorted:
		s.breakTies(p, at)
	case len(p.entries) <= mostInserted:
		insertionSort(p.entries)
		s.breakTies(p, at)
	default:
		s.orderSmall(p, at, digits)
	}
}

// orderBucket is order for a bucket, which may be empty.
func (s *sorter) orderBucket(p part, at place) {
	if len(p.entries) > 1 {
		s.order(p, at, survey(p.entries))
	}
}

func (s *sorter) orderSmall(p part, at place, digits spread) {
	const mostBits = 9
	var counters [1 << mostBits]int32
	countBits := min(bits.Len(uint(len(p.entries))), mostBits)
	b, next := digits.divided(countBits), counters[:1<<countBits]
	b.count(p.entries, next)
	start := int32(0)
	for bucket, count := range next {
		next[bucket], start = start, start+count
	}
	b.move(p.entries, p.spare, next)
	copy(p.entries, p.spare)
	start = 0
	for _, end := range next {
		if end-start > 1 {
			s.orderBucket(p.cut(start, end), at)
		}
		start = end
	}
}

func (s *sorter) orderLarge(p part, at place, digits spread) {
	const countBits = 10
	b, rows := digits.divided(countBits), len(p.entries)
	next := make([][1 << countBits]int32, vector.Tasks(rows))
	s.forEach.Ranges(rows, func(task, start, end int) { b.count(p.entries[start:end], next[task][:]) })
	parts, start := make([]part, 1<<countBits), int32(0)
	for bucket := range parts {
		first := start
		for task := range next {
			next[task][bucket], start = start, start+next[task][bucket]
		}
		parts[bucket] = p.cut(first, start)
	}
	if !digits.sorted {
		s.forEach.Ranges(rows, func(task, start, end int) { b.move(p.entries[start:end], p.spare, next[task][:]) })
		s.forEach.Ranges(rows, func(_, start, end int) { copy(p.entries[start:end], p.spare[start:end]) })
	}
	s.forEach(len(parts), func(bucket int) {
		if !parts[bucket].isLarge() {
			s.orderBucket(parts[bucket], at)
		}
	})
	for _, bucket := range parts {
		if bucket.isLarge() {
			s.orderBucket(bucket, at)
		}
	}
}

// breakTies sorts each run of equal digits by the digits that follow.
func (s *sorter) breakTies(p part, at place) {
	level := &s.levels[at.level]
	if level.text == nil && at.level == len(s.levels)-1 {
		return
	}
	for start, end := 0, 1; start < len(p.entries); start, end = end, end+1 {
		digit := p.entries[start].digit
		for end < len(p.entries) && p.entries[end].digit == digit {
			end++
		}
		if end-start > 1 {
			s.sort(p.cut(int32(start), int32(end)), level.after(at, digit))
		}
	}
}

func insertionSort(entries []entry) {
	for i := 1; i < len(entries); i++ {
		e, j := entries[i], i
		for ; j > 0 && entries[j-1].digit > e.digit; j-- {
			entries[j] = entries[j-1]
		}
		entries[j] = e
	}
}
