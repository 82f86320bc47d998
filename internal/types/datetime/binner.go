package datetime

import (
	"math"
	"math/bits"

	"qserver/internal/pgerr"
)

// Binner cuts time into buckets. Bucket k starts k widths after the origin,
// counted from the origin itself, so monthly buckets from January 31 start on
// February 28 and then March 31. In a zone, widths with days or months are
// measured on its clocks. A Binner remembers its last bucket, and serves one goroutine.
type Binner struct {
	// zone is nil where widths are measured on the words themselves.
	zone   *Zone
	origin int64
	// A width is months, and then stride microseconds.
	months, stride int64
	// start and end bound the last bucket. The end of the very last is Infinity.
	start, end int64
}

// DefaultOrigin returns the midnight that starts 1970: in the zone, which may be nil, if the width follows it, and
// otherwise in UTC.
func DefaultOrigin(width Interval, zone *Zone) int64 {
	if zone == nil || !width.followsZone() {
		return UnixEpoch
	}
	return UnixEpoch - zone.OffsetOfLocal(UnixEpoch)
}

func (iv Interval) followsZone() bool { return iv.Months != 0 || iv.Days != 0 }

// NewBinner returns the buckets of a width. The zone is nil for timestamps without one.
func NewBinner(width Interval, origin int64, zone *Zone) (*Binner, error) {
	days, daysOK := multiplyExact(int64(width.Days), Day)
	stride, strideOK := addExact(days, width.Micros)
	switch {
	case !IsFinite(origin):
		return nil, pgerr.New(pgerr.DatetimeFieldOverflow, "origin out of range")
	case !width.IsFinite():
		return nil, pgerr.New(pgerr.DatetimeFieldOverflow, "timestamps cannot be binned into infinite intervals")
	case !daysOK || !strideOK:
		return nil, ErrIntervalRange
	case width.Months < 0 || stride < 0 || (width.Months == 0 && stride == 0):
		return nil, pgerr.New(pgerr.DatetimeFieldOverflow, "stride must be greater than zero")
	}
	if !width.followsZone() {
		zone = nil
	}
	origin = zone.Local(origin)
	if zone != nil && len(zone.periods) == 1 && width.Months == 0 {
		origin, zone = origin-zone.periods[0].Offset, nil
	}
	return &Binner{zone: zone, origin: origin, months: int64(width.Months), stride: stride}, nil
}

// Bin returns the start of the bucket that holds a timestamp. An infinity is its own bucket.
func (b *Binner) Bin(timestamp int64) (int64, error) {
	if b.start <= timestamp && timestamp < b.end {
		return b.start, nil
	}
	return b.seek(timestamp)
}

// BinAll is Bin for each of many timestamps.
func (b *Binner) BinAll(starts, timestamps []int64) (err error) {
	// Uniform buckets are counted from the first whole one, with a reciprocal in place of a division.
	var first int64
	var reach, stride, reciprocal uint64
	if b.isUniform() {
		first = minTimestamp + FloorMod(-b.intoBucket(minTimestamp), b.stride)
		reach, stride = uint64(endTimestamp-first), uint64(b.stride)
		reciprocal = math.MaxUint64 / stride
	}
	starts = starts[:len(timestamps)]
	for i, timestamp := range timestamps {
		if distance := uint64(timestamp - first); distance < reach {
			buckets, _ := bits.Mul64(distance, reciprocal)
			into := distance - buckets*stride
			starts[i] = timestamp - int64(min(into, into-stride))
		} else if starts[i], err = b.Bin(timestamp); err != nil {
			return err
		}
	}
	return nil
}

// Next returns the start of the bucket after the one that holds a finite timestamp, or Infinity if that is out of
// range.
func (b *Binner) Next(timestamp int64) (int64, error) {
	_, err := b.Bin(timestamp)
	return b.end, err
}

// Count returns how many widths lie between the buckets of two finite timestamps, both included.
func (b *Binner) Count(first, last int64) int64 {
	if b.isUniform() {
		buckets := (uint64(last-first) + uint64(b.intoBucket(first))) / uint64(b.stride)
		return int64(min(buckets, math.MaxInt64-1)) + 1
	}
	firstIndex, _, _ := b.locate(first)
	lastIndex, _, _ := b.locate(last)
	return lastIndex - firstIndex + 1
}

// isUniform reports whether all buckets have one length.
func (b *Binner) isUniform() bool { return b.months == 0 && b.zone == nil }

// intoBucket returns how far a timestamp lies into its uniform bucket.
func (b *Binner) intoBucket(timestamp int64) int64 {
	if distance, ok := subtractExact(timestamp, b.origin); ok {
		return FloorMod(distance, b.stride)
	}
	return FloorMod(FloorMod(timestamp, b.stride)-FloorMod(b.origin, b.stride), b.stride)
}

func (b *Binner) seek(timestamp int64) (int64, error) {
	if !IsFinite(timestamp) {
		return timestamp, nil
	}
	var start, end int64
	if b.isUniform() {
		into := b.intoBucket(timestamp)
		start, end = moveWithinRange(timestamp, -into), moveWithinRange(timestamp, b.stride-into)
	} else {
		_, start, end = b.locate(timestamp)
	}
	if start == NegInfinity {
		return 0, ErrTimestampRange
	}
	b.start, b.end = start, end
	return start, nil
}

// moveWithinRange adds microseconds to a timestamp, and gives an infinity past either end of the range.
func moveWithinRange(timestamp, micros int64) int64 {
	moved, ok := addExact(timestamp, micros)
	switch {
	case ok && InRange(moved):
		return moved
	case (ok && moved < 0) || (!ok && micros < 0):
		return NegInfinity
	}
	return Infinity
}

// locate finds a bucket by guessing its number from the mean width, and stepping from there.
func (b *Binner) locate(timestamp int64) (index, start, end int64) {
	const meanMonth = float64(cycleLength) / (400 * 12)
	distance := float64(b.zone.Local(timestamp)) - float64(b.origin)
	index = int64(math.Floor(distance / (float64(b.months)*meanMonth + float64(b.stride))))
	for start = b.startOf(index); start > timestamp; start = b.startOf(index) {
		index--
	}
	for end = b.startOf(index + 1); end <= timestamp; end = b.startOf(index + 1) {
		index, start = index+1, end
	}
	return index, start, end
}

// startOf returns the start of a bucket, or the infinity beyond which it lies.
func (b *Binner) startOf(index int64) int64 {
	date, clock := Split(b.origin)
	if b.months != 0 {
		date = AddMonths(date, index*b.months)
	}
	strideDays, strideClock := Split(b.stride)
	carried, clock := Split(clock + index*strideClock)
	date += index*strideDays + carried
	local, ok := joinLocal(date, clock)
	switch {
	case !ok && date < 0:
		return NegInfinity
	case !ok:
		return Infinity
	case b.zone == nil:
		return moveWithinRange(local, 0)
	}
	// Where the clocks show the start twice, the bucket begins at the first.
	offset := b.zone.OffsetOfLocal(local)
	if earlier := b.zone.At(local - Day).Offset; b.zone.At(local-earlier).Offset == earlier {
		offset = earlier
	}
	return moveWithinRange(local, -offset)
}
