// Package pghash hashes values as PostgreSQL does. Hash partitions rest on these hashes, so they must never change.
package pghash

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strings"
	"unicode"

	"qserver/internal/types"
	"qserver/internal/types/datetime"
	"qserver/internal/types/decimal"
)

// Seed chooses one of the hash functions.
type Seed uint64

// Value returns the hash of a value that is not NULL.
func (seed Seed) Value(t *types.Type, v types.Value) uint64 {
	switch {
	case t.Rep == types.RepInt:
		return seed.integer(v.Word)
	case t.Rep == types.RepFloat:
		return seed.float(v.Float())
	case t.Rep == types.RepNumeric:
		return seed.numeric(v.Decimal())
	case t.Rep == types.RepInterval:
		days, micros := v.AsInterval().Span()
		return seed.integer(days*datetime.Day + micros)
	case t.IsArray():
		return seed.array(t.Elem, v)
	case t.Ranges != nil:
		return seed.ranges(t, v)
	case t.Category == types.CategoryNetwork:
		return seed.address(v)
	case t.Is(types.Bpchar):
		return seed.bytes([]byte(strings.TrimRight(v.Bytes, " ")))
	case t.Is(types.Citext):
		return seed.bytes([]byte(strings.Map(unicode.ToLower, v.Bytes)))
	case t.HasKey():
		return seed.bytes(t.AppendKey(nil, v))
	}
	return seed.bytes([]byte(v.Bytes))
}

// integer folds the high half into the low, so that an integer hashes alike in any width.
func (seed Seed) integer(n int64) uint64 {
	var folded [4]byte
	binary.LittleEndian.PutUint32(folded[:], uint32(n)^uint32(n>>32)^uint32(n>>63))
	return seed.bytes(folded[:])
}

func (seed Seed) float(f float64) uint64 {
	const plainNaN = 0x7FF8 << 48
	word := math.Float64bits(f)
	switch {
	case f == 0:
		return uint64(seed)
	case math.IsNaN(f):
		word = plainNaN
	}
	return seed.bytes(binary.LittleEndian.AppendUint64(nil, word))
}

// numeric takes the groups of four digits, and the weight, from the binary format.
func (seed Seed) numeric(d decimal.Decimal) uint64 {
	switch {
	case !d.IsFinite():
		return uint64(seed)
	case d.IsZero():
		return uint64(seed) - 1
	}
	data := d.AppendBinary(nil)
	weight, groups := int16(binary.BigEndian.Uint16(data[2:])), data[decimal.BinaryHeaderBytes:]
	for i := 0; i < len(groups); i += 2 {
		groups[i], groups[i+1] = groups[i+1], groups[i]
	}
	return seed.bytes(groups) ^ uint64(weight)
}

func (seed Seed) array(elem *types.Type, v types.Value) uint64 {
	var array types.Array
	array.Decode(v)
	hash := uint64(1)
	for _, element := range array.Elems {
		if hash *= 31; !element.Null {
			hash += seed.Value(elem, element)
		}
	}
	return hash
}

// lookup3 is the state of Bob Jenkins's hash of that name.
type lookup3 [3]uint32

func (s *lookup3) mix() {
	for i, rotation := range [...]int{4, 6, 8, 16, 19, 4} {
		this, next, last := &s[i%3], &s[(i+1)%3], &s[(i+2)%3]
		*this = (*this - *last) ^ bits.RotateLeft32(*last, rotation)
		*last += *next
	}
}

func (s *lookup3) finish() {
	for i, rotation := range [...]int{14, 11, 25, 16, 4, 14, 24} {
		this, other := &s[(i+2)%3], s[(i+1)%3]
		*this = (*this ^ other) - bits.RotateLeft32(other, rotation)
	}
}

func (s *lookup3) absorb(block []byte) {
	for i := range s {
		s[i] += binary.LittleEndian.Uint32(block[4*i:])
	}
}

func (seed Seed) bytes(data []byte) uint64 {
	const blockBytes, initial = 12, 0x9E3779B9 + 3923095
	start := initial + uint32(len(data))
	s := lookup3{start + uint32(seed>>32), start + uint32(seed), start}
	if seed != 0 {
		s.mix()
	}
	for ; len(data) >= blockBytes; data = data[blockBytes:] {
		s.absorb(data)
		s.mix()
	}
	// The tail skips the lowest byte of the third word.
	var tail [blockBytes]byte
	copy(tail[9:], data[copy(tail[:8], data):])
	s.absorb(tail[:])
	s.finish()
	return uint64(s[1])<<32 | uint64(s[2])
}
