package datetime

import (
	"cmp"
	"math"

	"qserver/internal/pgerr"
)

// Interval is a length of time in three parts, since neither months nor days
// have a fixed length. Where one is needed, a month has 30 days of 24 hours.
type Interval struct {
	Months, Days int32
	Micros       int64
}

const daysPerMonth = 30

// The infinite intervals have the extreme value in every part.
var (
	IntervalInfinity    = Interval{math.MaxInt32, math.MaxInt32, math.MaxInt64}
	IntervalNegInfinity = Interval{math.MinInt32, math.MinInt32, math.MinInt64}
)

// IsFinite reports whether the interval is neither infinity.
func (iv Interval) IsFinite() bool { return iv != IntervalInfinity && iv != IntervalNegInfinity }

// NewInterval returns the finite interval with the given parts, if there is one.
func NewInterval(months, days, micros int64) (Interval, error) {
	iv := Interval{int32(months), int32(days), micros}
	if !fitsInt32(months) || !fitsInt32(days) || !iv.IsFinite() {
		return Interval{}, ErrIntervalRange
	}
	return iv, nil
}

// infiniteInterval returns the infinity that has a sign.
func infiniteInterval(positive bool) Interval {
	if positive {
		return IntervalInfinity
	}
	return IntervalNegInfinity
}

// Span returns the interval's length as whole days and the microseconds beyond them. Intervals order as these do.
func (iv Interval) Span() (days, micros int64) {
	return int64(iv.Months)*daysPerMonth + int64(iv.Days) + FloorDiv(iv.Micros, Day), FloorMod(iv.Micros, Day)
}

// Compare orders two intervals by length, and returns -1, 0 or 1.
func (iv Interval) Compare(other Interval) int {
	days, micros := iv.Span()
	otherDays, otherMicros := other.Span()
	return cmp.Or(cmp.Compare(days, otherDays), cmp.Compare(micros, otherMicros))
}

// Sign returns -1, 0 or 1, as the interval's length is below, at or above zero.
func (iv Interval) Sign() int { return iv.Compare(Interval{}) }

// Negate returns the interval with each part's sign changed.
func (iv Interval) Negate() (Interval, error) { return Interval{}.Subtract(iv) }

// Add returns the sum of two intervals.
func (iv Interval) Add(other Interval) (Interval, error) {
	if !other.IsFinite() || !iv.IsFinite() {
		return addInfinite(iv, other)
	}
	micros, ok := addExact(iv.Micros, other.Micros)
	if !ok {
		return Interval{}, ErrIntervalRange
	}
	return NewInterval(int64(iv.Months)+int64(other.Months), int64(iv.Days)+int64(other.Days), micros)
}

// Subtract returns the difference of two intervals.
func (iv Interval) Subtract(other Interval) (Interval, error) {
	switch {
	case !other.IsFinite():
		return addInfinite(iv, infiniteInterval(other == IntervalNegInfinity))
	case !iv.IsFinite():
		return iv, nil
	}
	micros, ok := subtractExact(iv.Micros, other.Micros)
	if !ok {
		return Interval{}, ErrIntervalRange
	}
	return NewInterval(int64(iv.Months)-int64(other.Months), int64(iv.Days)-int64(other.Days), micros)
}

// addInfinite adds two intervals of which at least one is infinite.
func addInfinite(a, b Interval) (Interval, error) {
	switch {
	case a.IsFinite():
		return b, nil
	case b.IsFinite(), a == b:
		return a, nil
	}
	return Interval{}, ErrIntervalRange
}

// Multiply returns the interval scaled by a factor.
func (iv Interval) Multiply(factor float64) (Interval, error) {
	switch {
	case math.IsNaN(factor), !iv.IsFinite() && factor == 0, math.IsInf(factor, 0) && iv.Sign() == 0:
		return Interval{}, ErrIntervalRange
	case !iv.IsFinite(), math.IsInf(factor, 0):
		return infiniteInterval((iv.Sign() > 0) == (factor > 0)), nil
	}
	return spillFractions(float64(float64(iv.Months)*factor),
		float64(float64(iv.Days)*factor), float64(float64(iv.Micros)*factor))
}

// Divide returns the interval divided by a number.
func (iv Interval) Divide(divisor float64) (Interval, error) {
	switch {
	case divisor == 0:
		return Interval{}, pgerr.New(pgerr.DivisionByZero, "division by zero")
	case math.IsNaN(divisor), !iv.IsFinite() && math.IsInf(divisor, 0):
		return Interval{}, ErrIntervalRange
	case !iv.IsFinite():
		return infiniteInterval((iv.Sign() > 0) == (divisor > 0)), nil
	}
	return spillFractions(float64(iv.Months)/divisor, float64(iv.Days)/divisor, float64(iv.Micros)/divisor)
}

// spillFractions makes an interval of parts that are not whole: the fraction of a month becomes days,
// and that of a day becomes time. The conversions to float64 keep the compiler from fusing
// operations, which would round otherwise than PostgreSQL does.
func spillFractions(months, days, micros float64) (Interval, error) {
	const secondsPerDay = float64(Day / Second)
	if !floatFits(months, math.MinInt32) || !floatFits(days, math.MinInt32) {
		return Interval{}, ErrIntervalRange
	}
	toMillionths := func(f float64) float64 { return math.RoundToEven(f*1e6) / 1e6 }
	wholeMonths, monthFraction := math.Modf(months)
	wholeDays, dayFraction := math.Modf(days)
	spilled := toMillionths(monthFraction * daysPerMonth)
	seconds := toMillionths((dayFraction + spilled - math.Trunc(spilled)) * secondsPerDay)
	carried := math.Trunc(seconds / secondsPerDay)
	micros = math.RoundToEven(micros + float64((seconds-float64(carried*secondsPerDay))*1e6))
	if !floatFits(micros, math.MinInt64) {
		return Interval{}, ErrIntervalRange
	}
	return NewInterval(int64(wholeMonths), int64(wholeDays+carried+math.Trunc(spilled)), int64(micros))
}

// floatFits reports whether a number is within the signed integer type that has the given least value.
func floatFits(f, least float64) bool { return f >= least && f < -least }

// JustifyHours turns each 24 hours into a day, and gives the days and the time one sign.
func (iv Interval) JustifyHours() (Interval, error) {
	if !iv.IsFinite() {
		return iv, nil
	}
	days, micros := carry(int64(iv.Days), iv.Micros, Day)
	return NewInterval(int64(iv.Months), days, micros)
}

// JustifyDays turns each 30 days into a month, and gives the months and the days one sign.
func (iv Interval) JustifyDays() (Interval, error) {
	if !iv.IsFinite() {
		return iv, nil
	}
	months, days := carry(int64(iv.Months), int64(iv.Days), daysPerMonth)
	return NewInterval(months, days, iv.Micros)
}

// Justify does both JustifyHours and JustifyDays, and gives all parts one sign.
func (iv Interval) Justify() (Interval, error) {
	if !iv.IsFinite() {
		return iv, nil
	}
	days, micros := carry(int64(iv.Months)*daysPerMonth+int64(iv.Days), iv.Micros, Day)
	return NewInterval(days/daysPerMonth, days%daysPerMonth, micros)
}

// carry moves whole units from a small part to a large one, and leaves the two with one sign.
func carry(large, small, unit int64) (int64, int64) {
	large, small = large+small/unit, small%unit
	switch {
	case large > 0 && small < 0:
		return large - 1, small + unit
	case large < 0 && small > 0:
		return large + 1, small - unit
	}
	return large, small
}
