package datetime

import "qserver/internal/pgerr"

// A timetz is one word: its time in UTC, which may lie outside the day, above its
// seconds west of Greenwich. Words then order as PostgreSQL orders the values.
const offsetBits = 21

// PackTimeTZ returns the timetz of a time and an offset of whole seconds within MaxZoneOffset.
func PackTimeTZ(clock, offset int64) int64 { return (clock-offset)<<offsetBits - offset/Second }

// UnpackTimeTZ returns the time and the offset of a timetz.
func UnpackTimeTZ(word int64) (clock, offset int64) {
	west := word << (64 - offsetBits) >> (64 - offsetBits)
	return (word-west)>>offsetBits - west*Second, -west * Second
}

// DateOfTimestamp returns the date of any timestamp.
func DateOfTimestamp(timestamp int64) int64 {
	switch timestamp {
	case Infinity:
		return DateInfinity
	case NegInfinity:
		return DateNegInfinity
	}
	return FloorDiv(timestamp, Day)
}

// ErrDateBeyondTimestamps is the error for a date that is too late to be a timestamp.
var ErrDateBeyondTimestamps = pgerr.New(pgerr.DatetimeFieldOverflow, "date out of range for timestamp")

// TimestampOfDate returns the midnight that starts any date.
func TimestampOfDate(date int64) (int64, error) {
	switch {
	case date == DateInfinity:
		return Infinity, nil
	case date == DateNegInfinity:
		return NegInfinity, nil
	case date >= endTimestampDate:
		return 0, ErrDateBeyondTimestamps
	}
	return date * Day, nil
}

// MaxPrecision is the most digits that a second's fraction has.
const MaxPrecision = 6

// Round rounds microseconds to some digits of a second, halves away from zero.
// A negative precision, which is that of a type without one, and the infinities leave them as they are.
func Round(micros int64, precision int32) int64 {
	if precision < 0 || precision >= MaxPrecision || !IsFinite(micros) {
		return micros
	}
	step := precisionSteps[precision]
	if micros < 0 {
		return (micros - step/2) / step * step
	}
	return (micros + step/2) / step * step
}

var precisionSteps = [...]int64{1e6, 1e5, 1e4, 1e3, 100, 10, 1}

// RoundTimeTZ is Round for the time of a timetz.
func RoundTimeTZ(word int64, precision int32) int64 {
	clock, offset := UnpackTimeTZ(word)
	return PackTimeTZ(Round(clock, precision), offset)
}
