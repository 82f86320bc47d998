package partition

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

// Rows go to the hash partitions that PostgreSQL would choose, so that its dumps,
// which load each partition by name, restore here. Stored rows rest on these
// hashes, so they must never change.

const (
	hashSeed    = 0x7A5B22367996DCFD
	combineStep = 0x49A0F4DD15E5A8E3
)

func hashKey(keyTypes []*types.Type, key []types.Value) (hash uint64) {
	for i, value := range key {
		if !value.Null {
			hash ^= hashValue(keyTypes[i], value) + combineStep + hash<<54 + hash>>7
		}
	}
	return hash
}

func hashValue(t *types.Type, v types.Value) uint64 {
	switch {
	case t.Rep == types.RepInt:
		return hashInteger(v.Word)
	case t.Rep == types.RepFloat:
		return hashFloat(v.Float())
	case t.Rep == types.RepNumeric:
		return hashNumeric(v.Decimal())
	case t.Rep == types.RepInterval:
		days, micros := v.AsInterval().Span()
		return hashInteger(days*datetime.Day + micros)
	case t.IsArray():
		return hashArray(t.Elem, v)
	case t.Ranges != nil:
		return hashRanges(t, v)
	case t.Category == types.CategoryNetwork:
		return hashAddress(v)
	case t.Is(types.Bpchar):
		return hashBytes([]byte(strings.TrimRight(v.Bytes, " ")))
	case t.Is(types.Citext):
		return hashBytes([]byte(strings.Map(unicode.ToLower, v.Bytes)))
	case t.HasKey():
		return hashBytes(t.AppendKey(nil, v))
	}
	return hashBytes([]byte(v.Bytes))
}

// hashInteger folds the high half into the low, so that an integer hashes alike in any width.
func hashInteger(n int64) uint64 {
	var folded [4]byte
	binary.LittleEndian.PutUint32(folded[:], uint32(n)^uint32(n>>32)^uint32(n>>63))
	return hashBytes(folded[:])
}

func hashFloat(f float64) uint64 {
	const plainNaN = 0x7FF8 << 48
	word := math.Float64bits(f)
	switch {
	case f == 0:
		return hashSeed
	case math.IsNaN(f):
		word = plainNaN
	}
	return hashBytes(binary.LittleEndian.AppendUint64(nil, word))
}

// hashNumeric takes the groups of four digits, and the weight, from the binary format.
func hashNumeric(d decimal.Decimal) uint64 {
	switch {
	case !d.IsFinite():
		return hashSeed
	case d.IsZero():
		return hashSeed - 1
	}
	data := d.AppendBinary(nil)
	weight, groups := int16(binary.BigEndian.Uint16(data[2:])), data[decimal.BinaryHeaderBytes:]
	for i := 0; i < len(groups); i += 2 {
		groups[i], groups[i+1] = groups[i+1], groups[i]
	}
	return hashBytes(groups) ^ uint64(weight)
}

func hashArray(elem *types.Type, v types.Value) uint64 {
	var array types.Array
	array.Decode(v)
	hash := uint64(1)
	for _, element := range array.Elems {
		if hash *= 31; !element.Null {
			hash += hashValue(elem, element)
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

func hashBytes(data []byte) uint64 {
	const blockBytes, initial = 12, 0x9E3779B9 + 3923095
	start := initial + uint32(len(data))
	s := lookup3{start + hashSeed>>32, start + hashSeed&math.MaxUint32, start}
	s.mix()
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
