// Package sketch has the summaries that percentile_agg and hyperloglog make.
//
// Users store them for years and merge them with new ones, so three things hold. A sketch depends only on its
// values, and not on their order or on how they were split and merged. It is computed with integers alone, so all
// machines agree. And it has one encoding, which starts with a letter for its kind and the number of its version.
// Whatever changes the meaning of the bytes needs a new version, and the old one must still be read.
package sketch

import (
	"encoding/binary"
	"errors"
	"slices"
)

const version = 1

// The errors of decoding and merging.
var (
	ErrMalformed = errors.New("the sketch is damaged, or of another kind")
	ErrVersion   = errors.New("the sketch is of an unknown version")
	ErrOverflow  = errors.New("the sketch would count more than 2^63 values")
)

// reader takes an encoding apart. Once it has failed it gives zeros.
type reader struct {
	rest string
	err  error
}

func newReader(data string, kind byte) *reader {
	switch {
	case len(data) < 2 || data[0] != kind:
		return &reader{err: ErrMalformed}
	case data[1] != version:
		return &reader{err: ErrVersion}
	}
	return &reader{rest: data[2:]}
}

func (r *reader) require(holds bool) {
	if !holds && r.err == nil {
		r.rest, r.err = "", ErrMalformed
	}
}

func (r *reader) more() bool { return r.rest != "" }

// number reads a varint that is as short as it can be, and no greater than most.
func (r *reader) number(most uint64) uint64 {
	n, size := binary.Uvarint([]byte(r.rest[:min(len(r.rest), binary.MaxVarintLen64)]))
	if r.require(size > 0 && n <= most && (size == 1 || r.rest[size-1] != 0)); r.err != nil {
		return 0
	}
	r.rest = r.rest[size:]
	return n
}

func (r *reader) word() uint64 {
	if r.require(len(r.rest) >= 8); r.err != nil {
		return 0
	}
	word := binary.BigEndian.Uint64([]byte(r.rest[:8]))
	r.rest = r.rest[8:]
	return word
}

// Bin is how many values have a key.
type Bin struct {
	Key   int32
	Count int64
}

// Bins counts values by key, in the order of the keys. No bin is empty.
type Bins []Bin

// Add counts one value.
func (b *Bins) Add(key int32) {
	bins := *b
	// Where no key is missing, a key's place follows from that of the middle one.
	if middle := len(bins) / 2; len(bins) > 0 {
		if i := middle + int(key-bins[middle].Key); i >= 0 && i < len(bins) && bins[i].Key == key {
			bins[i].Count++
			return
		}
	}
	i, found := slices.BinarySearchFunc(bins, key, func(bin Bin, key int32) int { return int(bin.Key - key) })
	if !found {
		*b = slices.Insert(bins, i, Bin{Key: key})
	}
	(*b)[i].Count++
}

// Merge adds the counts of other, which may be b's own.
func (b *Bins) Merge(other Bins) {
	own, i := *b, 0
	for _, bin := range other {
		for i < len(own) && own[i].Key < bin.Key {
			i++
		}
		if i < len(own) && own[i].Key == bin.Key {
			(*b)[i].Count += bin.Count
		} else {
			*b = append(*b, bin)
		}
	}
	if len(own) > 0 && len(*b) > len(own) {
		slices.SortFunc(*b, func(x, y Bin) int { return int(x.Key - y.Key) })
	}
}

// Size returns the bytes that the bins take.
func (b Bins) Size() int { return 16 * cap(b) }
