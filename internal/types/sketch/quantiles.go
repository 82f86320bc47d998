package sketch

import (
	"encoding/binary"
	"math"
)

// Quantiles counts floats by their value rounded to 7 significant bits, which is within 0.79% of it. That is
// DDSketch's idea, with the float's own exponent in place of a logarithm. Zero, the infinities, NaN and the whole
// numbers up to 128 are kept exactly, and so are the least and the greatest value. The zero Quantiles is empty.
//
// Its encoding has those two as big-endian floats, and then for each bin two varints: how far its key is past
// that of the bin before, or of the least value, and its count.
type Quantiles struct {
	bins  Bins
	total int64
	// least and greatest are ranks.
	least, greatest int64
}

const (
	quantilesKind = 'Q'
	droppedBits   = 46
	infinityRank  = 0x7FF0 << 48
	nanRank       = 0x7FF8 << 48
	infinityKey   = infinityRank >> droppedBits
	nanKey        = nanRank >> droppedBits
)

// rankOf returns an integer that orders as a float does in SQL: both zeros are one, and NaN is above all.
func rankOf(value float64) int64 {
	magnitude := int64(math.Float64bits(math.Abs(value)))
	switch {
	case magnitude > infinityRank:
		return nanRank
	case value < 0:
		return -magnitude
	}
	return magnitude
}

func valueOf(rank int64) float64 {
	if rank < 0 {
		return -valueOf(-rank)
	}
	return math.Float64frombits(uint64(rank))
}

func keyOf(rank int64) int32 {
	switch {
	case rank < 0:
		return -keyOf(-rank)
	case rank >= infinityRank:
		return int32(rank >> droppedBits)
	}
	return min(int32((rank+1<<(droppedBits-1))>>droppedBits), infinityKey-1)
}

// Add counts a value.
func (q *Quantiles) Add(value float64) {
	rank := rankOf(value)
	q.widen(rank, rank, 1)
	q.bins.Add(keyOf(rank))
}

func (q *Quantiles) widen(least, greatest, count int64) {
	if q.total == 0 {
		q.least, q.greatest = least, greatest
	}
	q.least, q.greatest, q.total = min(q.least, least), max(q.greatest, greatest), q.total+count
}

// Merge counts the values of another sketch too.
func (q *Quantiles) Merge(other *Quantiles) error {
	if other.total > math.MaxInt64-q.total {
		return ErrOverflow
	}
	if !other.IsEmpty() {
		q.widen(other.least, other.greatest, other.total)
		q.bins.Merge(other.bins)
	}
	return nil
}

// IsEmpty reports whether there is no value. An empty sketch has no encoding.
func (q *Quantiles) IsEmpty() bool { return q.total == 0 }

// Size returns the bytes that the sketch points to.
func (q *Quantiles) Size() int { return q.bins.Size() }

// At returns about the first value that is at least a fraction of the way through them all, as percentile_disc does.
func (q *Quantiles) At(fraction float64) float64 {
	place := math.Ceil(fraction * float64(q.total))
	if place <= 1 {
		return valueOf(q.least)
	}
	var seen int64
	for _, bin := range q.bins {
		if seen += bin.Count; float64(seen) >= place && place < float64(q.total) {
			return valueOf(min(max(int64(bin.Key)<<droppedBits, q.least), q.greatest))
		}
	}
	return valueOf(q.greatest)
}

// Append appends the encoding.
func (q *Quantiles) Append(dst []byte) []byte {
	dst = append(dst, quantilesKind, version)
	dst = binary.BigEndian.AppendUint64(dst, math.Float64bits(valueOf(q.least)))
	dst = binary.BigEndian.AppendUint64(dst, math.Float64bits(valueOf(q.greatest)))
	key := keyOf(q.least)
	for _, bin := range q.bins {
		dst = binary.AppendUvarint(binary.AppendUvarint(dst, uint64(bin.Key-key)), uint64(bin.Count))
		key = bin.Key
	}
	return dst
}

// Decode makes q the sketch with an encoding. It reuses q's memory.
func (q *Quantiles) Decode(data string) error {
	r := newReader(data, quantilesKind)
	*q = Quantiles{bins: q.bins[:0]}
	for _, rank := range []*int64{&q.least, &q.greatest} {
		bits := r.word()
		*rank = rankOf(math.Float64frombits(bits))
		r.require(bits == math.Float64bits(valueOf(*rank)))
	}
	key := keyOf(q.least)
	for r.more() {
		step, count := r.number(uint64(nanKey-key)), r.number(uint64(math.MaxInt64-q.total))
		key += int32(step)
		r.require((step == 0) == q.IsEmpty() && count > 0 && (key <= infinityKey || key == nanKey))
		q.bins, q.total = append(q.bins, Bin{Key: key, Count: int64(count)}), q.total+int64(count)
	}
	r.require(!q.IsEmpty() && q.least <= q.greatest && key == keyOf(q.greatest))
	return r.err
}
