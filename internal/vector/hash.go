package vector

import (
	"bytes"
	"math/bits"
	"slices"
	"strconv"

	"github.com/zeebo/xxh3"

	"qserver/internal/types"
)

// Hasher hashes rows so that those which are not distinct hash alike, whatever
// their scales or widths. It holds buffers, so each goroutine has its own.
type Hasher struct {
	hashes, digests []uint64
	key             []byte
}

const (
	hashSeed   = 0x243F6A8885A308D3
	hashFactor = 0x9E3779B97F4A7C15
	nullWord   = 0x5851F42D4C957F2D
)

// HashWord returns the hash of one integer. All of its bits are usable.
func HashWord(word int64) uint64 { return mix(hashSeed, uint64(word)) }

func mix(hash, word uint64) uint64 {
	high, low := bits.Mul64(hash^word, hashFactor)
	return (high ^ low) * hashFactor
}

// Hash returns a hash for each of the given rows of some flat vectors. They are good until the next call.
func (h *Hasher) Hash(keys []*Vector, rows []int32) []uint64 {
	hashes := sized(&h.hashes, len(rows))
	fill(hashes, hashSeed)
	for _, key := range keys {
		h.mixColumn(key, rows, hashes)
	}
	return hashes
}

func (h *Hasher) mixColumn(v *Vector, rows []int32, hashes []uint64) {
	hashes = hashes[:len(rows)]
	keyed := v.Type.HasKey()
	switch dictionary, codes := v.Dictionary(); {
	case dictionary != nil && dictionary.Type.HasKey() == keyed && dictionary.rows < len(rows):
		digests := sized(&h.digests, dictionary.rows)
		for code := range digests {
			digests[code] = h.digest(dictionary, code, keyed)
		}
		for i, row := range rows {
			hashes[i] = mix(hashes[i], digests[codes[row]])
		}
	case v.Nulls == nil && !keyed && v.Type.Rep == types.RepInt:
		words := v.Words
		for i, row := range rows {
			hashes[i] = mix(hashes[i], uint64(words[row]))
		}
	case v.Nulls == nil && !keyed && v.Type.Rep == types.RepBytes:
		for i, row := range rows {
			hashes[i] = mix(hashes[i], xxh3.HashString(v.Text(int(row))))
		}
	default:
		for i, row := range rows {
			hashes[i] = mix(hashes[i], h.digest(v, int(row), keyed))
		}
	}
}

// digest returns a word that is the same for equal values.
func (h *Hasher) digest(v *Vector, row int, keyed bool) uint64 {
	switch {
	case v.IsNull(row):
		return nullWord
	case v.Type.Rep == types.RepFloat:
		return uint64(orderFloat(v.Words[row]))
	case v.Type.Rep == types.RepNumeric && v.High == nil:
		return digestDecimal(v.Words[row], v.Scale)
	case v.Type.Rep == types.RepNumeric:
		return h.digestNumeric(v.Value(row))
	case keyed:
		h.key = v.Type.AppendKey(h.key[:0], v.Value(row))
		return xxh3.Hash(h.key)
	case v.Type.Rep == types.RepBytes:
		return xxh3.HashString(v.Text(row))
	}
	return uint64(v.Words[row])
}

func digestDecimal(coefficient, scale int64) uint64 {
	for scale > 0 && coefficient%10 == 0 {
		coefficient, scale = coefficient/10, scale-1
	}
	return uint64(coefficient) + uint64(scale)*nullWord
}

// digestNumeric allows for a value that is wide only for its trailing zeros, and so equals a narrow one.
func (h *Hasher) digestNumeric(value types.Value) uint64 {
	if value.High >= 0 {
		return digestDecimal(value.Word, value.High)
	}
	h.key = types.Numeric.AppendText(h.key[:0], value, nil)
	whole, fraction, _ := bytes.Cut(h.key, []byte("."))
	fraction = bytes.TrimRight(fraction, "0")
	digits := slices.Concat(whole, fraction)
	if coefficient, err := strconv.ParseInt(string(digits), 10, 64); err == nil {
		return digestDecimal(coefficient, int64(len(fraction)))
	}
	return xxh3.Hash(digits)
}
