package radix

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"qserver/internal/types"
	"qserver/internal/vector"
)

// level gives rows a 64-bit digit that orders them as some of their keys do. It
// is several fields packed side by side, or seven bytes at a time of a string.
type level struct {
	fields []field
	width  int

	text *vector.Vector
	// invert is all ones for a descending string.
	invert uint64
}

// field is a key as a number of few bits, or, if it has no words, whether the key is NULL.
type field struct {
	words []int64
	nulls []bool
	// The number is (word ^ invert) - low.
	invert, low int64
	width       int
	nullsFirst  bool
}

func levelsOf(keys []*vector.Vector, directions []Direction, forEach vector.ForEach) []level {
	var levels []level
	pack := func(f field) {
		last := len(levels) - 1
		if last < 0 || levels[last].text != nil || levels[last].width+f.width > 64 {
			levels, last = append(levels, level{}), last+1
		}
		levels[last].fields, levels[last].width = append(levels[last].fields, f), levels[last].width+f.width
	}
	for i, key := range keys {
		invert := -int64(vector.Bit(directions[i].Descending))
		var nulls []bool
		if slices.Contains(key.Nulls, true) {
			nulls = key.Nulls
			pack(field{nulls: nulls, width: 1, nullsFirst: directions[i].NullsFirst})
		}
		if words := key.OrderedWords(new([]int64)); words == nil {
			levels = append(levels, level{text: orderedText(key, forEach), invert: uint64(invert)})
		} else if f := newField(words, nulls, invert); f.width > 0 {
			pack(f)
		}
	}
	return levels
}

func newField(words []int64, nulls []bool, invert int64) field {
	low, high := int64(math.MaxInt64), int64(math.MinInt64)
	for row, word := range words {
		if nulls == nil || !nulls[row] {
			low, high = min(low, word^invert), max(high, word^invert)
		}
	}
	return field{words: words, nulls: nulls, invert: invert, low: low, width: bits.Len64(uint64(high - low))}
}

// orderedText returns strings whose bytes order as a key's values do.
func orderedText(key *vector.Vector, forEach vector.ForEach) *vector.Vector {
	if key.Type.Rep == types.RepBytes && !key.Type.HasKey() {
		return key
	}
	parts := make([]*vector.Vector, vector.Tasks(key.Len()))
	forEach.Ranges(key.Len(), func(task, start, end int) {
		part := vector.New(types.Bytea)
		part.Reset(end - start)
		for row := start; row < end; row++ {
			before := len(part.Heap)
			if !key.IsNull(row) {
				part.Heap = key.Type.AppendKey(part.Heap, key.Value(row))
			}
			part.EndText(row-start, before)
		}
		parts[task] = part
	})
	return vector.Concat(types.Bytea, parts)
}

// place is a digit: a level, and for a string the offset in it.
type place struct{ level, offset int }

// A string's digit has seven bytes, and then how many were left, or 8 if more follow.
const (
	digitBytes = 7
	continued  = digitBytes + 1
)

// after returns the place that orders the rows which have the same digit at p.
func (l *level) after(p place, digit uint64) place {
	if l.text != nil && byte(digit^l.invert) == continued {
		return place{p.level, p.offset + digitBytes}
	}
	return place{level: p.level + 1}
}

// load gives each entry its row's digit.
func (l *level) load(entries []entry, offset int) {
	if l.text != nil {
		for i := range entries {
			entries[i].digit = textDigit(l.text, int(entries[i].row), offset) ^ l.invert
		}
		return
	}
	for i := range entries {
		entries[i].digit = 0
	}
	for i := range l.fields {
		l.fields[i].shiftInto(entries)
	}
}

func (f *field) shiftInto(entries []entry) {
	words, nulls, invert, low, width := f.words, f.nulls, f.invert, f.low, uint(f.width)
	for i := range entries {
		e := &entries[i]
		e.digit <<= width
		switch {
		case words == nil:
			e.digit |= uint64(vector.Bit(nulls[e.row] != f.nullsFirst))
		case nulls == nil || !nulls[e.row]:
			e.digit |= uint64((words[e.row] ^ invert) - low)
		}
	}
}

func textDigit(text *vector.Vector, row, offset int) uint64 {
	if text.IsNull(row) {
		return 0
	}
	rest := text.Text(row)[offset:]
	if len(rest) > digitBytes {
		return binary.BigEndian.Uint64([]byte(rest[:8]))&^0xFF | continued
	}
	digit := uint64(len(rest))
	for i := range len(rest) {
		digit |= uint64(rest[i]) << (56 - 8*i)
	}
	return digit
}
