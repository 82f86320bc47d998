// Package datetime is the calendar beneath the date and time types: their
// arithmetic, time zones, input spellings and output styles.
//
// Values are plain words. A date counts days from 2000-01-01, a timestamp
// microseconds from its midnight, and a time microseconds from any midnight.
// A timestamptz is the timestamp of an instant in UTC. The calendar is the
// Gregorian one, extended backwards, and year 0 is 1 BC.
package datetime

import (
	"math"
	"time"

	"qserver/internal/pgerr"
)

// Lengths of time, in microseconds.
const (
	Millisecond int64 = 1000
	Second            = 1000 * Millisecond
	Minute            = 60 * Second
	Hour              = 60 * Minute
	Day               = 24 * Hour
)

// The words that stand for the infinite timestamps and dates.
const (
	Infinity        int64 = math.MaxInt64
	NegInfinity     int64 = math.MinInt64
	DateInfinity    int64 = math.MaxInt32
	DateNegInfinity int64 = math.MinInt32
)

const (
	// JulianEpoch is the Julian day number of 2000-01-01.
	JulianEpoch int64 = 2451545
	// UnixEpoch is the timestamp of 1970-01-01.
	UnixEpoch = -10957 * Day

	// Both dates and timestamps start in 4714 BC. They end before 5874898 and 294277.
	minDate          = -JulianEpoch
	endDate          = 2145031949
	endTimestampDate = 106751983
	minTimestamp     = minDate * Day
	endTimestamp     = endTimestampDate * Day

	// FirstDate to LastDate, and FirstTimestamp to LastTimestamp, are the finite words.
	FirstDate, LastDate           = minDate, endDate - 1
	FirstTimestamp, LastTimestamp = minTimestamp, endTimestamp - 1

	// The calendar repeats itself, weekdays included, every 400 years.
	daysPerCycle = 146097
)

// The errors for a result that its type cannot hold.
var (
	ErrTimestampRange = pgerr.New(pgerr.DatetimeFieldOverflow, "timestamp out of range")
	ErrDateRange      = pgerr.New(pgerr.DatetimeFieldOverflow, "date out of range")
	ErrIntervalRange  = pgerr.New(pgerr.DatetimeFieldOverflow, "interval out of range")
	ErrOffsetRange    = pgerr.New(pgerr.InvalidTimeZoneDisplacementValue, "time zone displacement out of range")
)

// IsFinite reports whether a timestamp is neither infinity.
func IsFinite(timestamp int64) bool { return timestamp != Infinity && timestamp != NegInfinity }

// IsFiniteDate reports whether a date is neither infinity.
func IsFiniteDate(date int64) bool { return date != DateInfinity && date != DateNegInfinity }

// InRange reports whether a word is a finite timestamp.
func InRange(timestamp int64) bool { return minTimestamp <= timestamp && timestamp < endTimestamp }

// DateInRange reports whether a word is a finite date.
func DateInRange(date int64) bool { return minDate <= date && date < endDate }

// FromTime returns the timestamptz of an instant.
func FromTime(t time.Time) int64 {
	return (t.Unix()+UnixEpoch/Second)*Second + int64(t.Nanosecond()/1000)
}

// ToTime returns the instant of a finite timestamptz, in UTC.
func ToTime(timestamp int64) time.Time {
	return time.Unix(timestamp/Second-UnixEpoch/Second, timestamp%Second*1000).UTC()
}

// FloorDiv divides by a positive number, and rounds down.
func FloorDiv(n, divisor int64) int64 {
	return n/divisor + n%divisor>>63
}

// FloorMod returns the remainder of FloorDiv, which is never negative.
func FloorMod(n, divisor int64) int64 {
	rest := n % divisor
	return rest + rest>>63&divisor
}

// Split returns the date and the time of day of a finite timestamp.
func Split(timestamp int64) (date, clock int64) {
	date = FloorDiv(timestamp, Day)
	return date, timestamp - date*Day
}

// Join returns the timestamp of a date and a time of day, in a zone or, if that is nil, in none.
func Join(date, clock int64, zone *Zone) (int64, error) {
	local, ok := joinLocal(date, clock)
	if ok && zone != nil {
		local -= zone.OffsetOfLocal(local)
	}
	if !ok {
		return 0, ErrTimestampRange
	}
	return inRange(local)
}

func inRange(timestamp int64) (int64, error) {
	if !InRange(timestamp) {
		return 0, ErrTimestampRange
	}
	return timestamp, nil
}

// joinLocal joins a date and a time that may lie just out of range, since an
// offset can bring them back. It fails for those further out.
func joinLocal(date, clock int64) (int64, bool) {
	if date < minDate-8 || date > endTimestampDate+7 {
		return 0, false
	}
	return addExact(date*Day, clock)
}

// Civil and DateOf count years from March, so that the leap day comes last, and
// from a year so early that no date is negative.
const (
	shiftYears = 400 * 100
	shiftDays  = daysPerCycle*(100+5) - 60
)

// Civil returns the year, month and day of a finite date.
func Civil(date int64) (year, month, day int64) {
	quarterDays := 4*uint64(date+shiftDays) + 3
	century := quarterDays / daysPerCycle
	quarterDays = quarterDays%daysPerCycle | 3
	dayOfYear := quarterDays % 1461 / 4
	fromMarch := (5*dayOfYear + 2) / 153
	year = int64(100*century+quarterDays/1461) - shiftYears
	day = int64(dayOfYear-(153*fromMarch+2)/5) + 1
	if fromMarch >= 10 {
		return year + 1, int64(fromMarch) - 9, day
	}
	return year, int64(fromMarch) + 3, day
}

// DateOf returns the date of a year, month and day. The day may run past its month, and the month be 13.
func DateOf(year, month, day int64) int64 {
	fromMarch := month - 3
	if fromMarch < 0 {
		year, fromMarch = year-1, fromMarch+12
	}
	year += shiftYears
	return 365*year + year>>2 - FloorDiv(year, 100) + FloorDiv(year, 400) + (153*fromMarch+2)/5 + day - 1 - shiftDays
}

// DaysInMonth returns the length of a month, from 1 to 12.
func DaysInMonth(year, month int64) int64 {
	switch {
	case month != 2:
		return 30 + (month+month>>3)&1
	case year%4 == 0 && (year%100 != 0 || year%400 == 0):
		return 29
	}
	return 28
}

// AddMonths moves a date by whole months, to the month's last day where it has too few.
func AddMonths(date, months int64) int64 {
	year, month, day := Civil(date)
	months += year*12 + month - 1
	year, month = FloorDiv(months, 12), FloorMod(months, 12)+1
	return DateOf(year, month, min(day, DaysInMonth(year, month)))
}

// SpanOfYear returns the number of the span of years, such as a century, that holds a year. They count from 1 and back
// from -1.
func SpanOfYear(year, span int64) int64 {
	if year > 0 {
		return (year + span - 1) / span
	}
	return year/span - 1
}

// Weekday returns the day of the week, from 0 for Sunday.
func Weekday(date int64) int64 { return FloorMod(date+6, 7) }

// ISOWeekday returns the day of the week, from 1 for Monday.
func ISOWeekday(date int64) int64 { return FloorMod(date+5, 7) + 1 }

// DayOfYear returns the day of the year, from 1.
func DayOfYear(date int64) int64 {
	year, _, _ := Civil(date)
	return date - DateOf(year, 1, 1) + 1
}

// ISOWeek returns the ISO 8601 year and week of a date: those of its week's Thursday.
func ISOWeek(date int64) (year, week int64) {
	thursday := date - ISOWeekday(date) + 4
	year, _, _ = Civil(thursday)
	return year, (thursday-DateOf(year, 1, 1))/7 + 1
}

// ISOWeekStart returns the Monday of an ISO 8601 week.
func ISOWeekStart(year, week int64) int64 {
	fourth := DateOf(year, 1, 4)
	return fourth - ISOWeekday(fourth) + 1 + (week-1)*7
}

func addExact(a, b int64) (int64, bool) {
	sum := a + b
	return sum, (sum > a) == (b > 0)
}

func subtractExact(a, b int64) (int64, bool) {
	difference := a - b
	return difference, (difference < a) == (b > 0)
}

func multiplyExact(a, b int64) (int64, bool) {
	product := a * b
	return product, a == 0 || (product/a == b && (a != -1 || b != math.MinInt64))
}

func fitsInt32(n int64) bool { return n == int64(int32(n)) }
