package axis

import (
	"math"
	"math/big"
	"math/bits"

	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
	"qserver/internal/types/decimal"
)

// Point is a value at a place on the axis. Neither is NULL.
type Point struct{ Time, Value types.Value }

// Interpolates reports whether the values of a type have others between them.
func Interpolates(t *types.Type) bool { return IsNumber(t) || IsTime(t) }

// Between is Line.At for the arguments (time, time before, value before, time after, value after).
var Between = &function.Function{Name: "BETWEEN", NewKernel: func(call *function.Call) function.Kernel {
	line := NewLine(call.Args[0])
	return function.PerRow(func(call *function.Call, args []types.Value) (types.Value, error) {
		return line.At(args[0], &Point{args[1], args[2]}, &Point{args[3], args[4]}, call.Result)
	})(call)
}}

// Line interpolates along an axis of times or numbers.
type Line struct {
	axis *types.Type
	// least and greatest are the finite words of an axis of times or integers.
	least, greatest int64
	// scale/perUnit of a word is the unit in which floats are computed, which for a time is a second.
	scale, perUnit float64
}

// NewLine returns the Line for an axis of a type.
func NewLine(axis *types.Type) *Line {
	l := &Line{axis: axis, least: math.MinInt64, greatest: math.MaxInt64, scale: 1, perUnit: 1}
	if IsTime(axis) {
		least, greatest := Ends(axis)
		l.least, l.greatest = least+1, greatest-1
	}
	if axis.Is(types.Date) {
		l.scale = float64(datetime.Day / datetime.Second)
	} else if IsTimestamp(axis) {
		l.perUnit = float64(datetime.Second)
	}
	return l
}

// At returns the value of type t that the line through two points has at a time. It is NULL unless
// the time is between theirs, and no line runs through a time that is not finite.
func (l *Line) At(time types.Value, from, to *Point, t *types.Type) (types.Value, error) {
	if l.axis.Rep != types.RepInt {
		return l.atFraction(time, from, to, t)
	}
	t0, t1 := from.Time.Word, to.Time.Word
	switch {
	case time.Word < min(t0, t1), time.Word > max(t0, t1):
		return types.Null(), nil
	case t0 == t1:
		return from.Value, nil
	case min(t0, t1) < l.least, max(t0, t1) > l.greatest:
		return types.Null(), nil
	case t.Rep == types.RepFloat:
		return floatBetween(from, to, l.distance(t0, time.Word), l.distance(t0, t1), t), nil
	case t.Rep == types.RepNumeric:
		return decimalBetween(from, to, decimal.FromInt(t0), decimal.FromInt(t1), decimal.FromInt(time.Word), t)
	case !IsFinite(t, from.Value.Word) || !IsFinite(t, to.Value.Word):
		return types.Null(), nil
	}
	v0, v1 := from.Value.Word, to.Value.Word
	value, fits := narrowBetween(v0, v1, t0, t1, time.Word, zeroOf(t))
	if !fits {
		value = wideBetween(v0, v1, t0, t1, time.Word, zeroOf(t))
	}
	return types.IntValue(value), nil
}

func (l *Line) distance(from, to int64) float64 {
	if elapsed := to - from; (elapsed < 0) == (to < from) {
		return float64(elapsed) * l.scale / l.perUnit
	}
	return (float64(to) - float64(from)) * l.scale / l.perUnit
}

// atFraction is At for an axis of floats or numerics.
func (l *Line) atFraction(time types.Value, from, to *Point, t *types.Type) (types.Value, error) {
	if l.axis.Compare(time, from.Time)*l.axis.Compare(time, to.Time) > 0 {
		return types.Null(), nil
	}
	t0, t1, at := l.exact(from.Time), l.exact(to.Time), l.exact(time)
	switch {
	case t0.Compare(t1) == 0:
		return from.Value, nil
	case !t0.IsFinite() || !t1.IsFinite():
		return types.Null(), nil
	case t.Rep == types.RepFloat:
		return floatBetween(from, to, at.Float(64)-t0.Float(64), t1.Float(64)-t0.Float(64), t), nil
	case t.Rep == types.RepInt && (!IsFinite(t, from.Value.Word) || !IsFinite(t, to.Value.Word)):
		return types.Null(), nil
	}
	return decimalBetween(from, to, t0, t1, at, t)
}

// exact returns a place on the axis as it is written, so that 0.2 is halfway from 0.1 to 0.3 in floats too.
func (l *Line) exact(time types.Value) decimal.Decimal {
	const shortest, float4Digits = -1, 7
	switch {
	case l.axis.Rep == types.RepNumeric:
		return time.Decimal()
	case l.axis.Is(types.Float4):
		if written := decimal.FromFloat(time.Float(), float4Digits); written.Float(32) == time.Float() {
			return written
		}
	}
	return decimal.FromFloat(time.Float(), shortest)
}

func floatBetween(from, to *Point, elapsed, span float64, t *types.Type) types.Value {
	v0, v1 := from.Value.Float(), to.Value.Float()
	value := v0 + (v1-v0)*elapsed/span
	if t.Is(types.Float4) {
		value = float64(float32(value))
	}
	return types.FloatValue(value)
}

// zeroOf returns the word toward which an integer, date or timestamp is truncated. For the last two that is
// 1970-01-01, as in extract(epoch).
func zeroOf(t *types.Type) int64 {
	switch {
	case t.IsInteger():
		return 0
	case t.Is(types.Date):
		return datetime.UnixEpoch / datetime.Day
	}
	return datetime.UnixEpoch
}

// narrowBetween works in 64 bits, and reports false where those might not do.
func narrowBetween(v0, v1, t0, t1, time, zero int64) (int64, bool) {
	const safeBits = 61
	if max(width(v0), width(v1), width(t0), width(t1), width(time)) > safeBits ||
		width(v1-v0)+width(time-t0) > safeBits {
		return 0, false
	}
	rise, span := (v1-v0)*(time-t0), t1-t0
	value, remainder := v0+rise/span, rise%span
	switch fractionIsNegative := (remainder < 0) != (span < 0); {
	case remainder == 0:
	case fractionIsNegative && value > zero:
		value--
	case !fractionIsNegative && value < zero:
		value++
	}
	return value, true
}

// width returns the bits in the magnitude of n.
func width(n int64) int {
	if n == math.MinInt64 {
		return 64
	}
	return bits.Len64(uint64(max(n, -n)))
}

func wideBetween(v0, v1, t0, t1, time, zero int64) int64 {
	difference := func(a, b int64) *big.Int { return new(big.Int).Sub(big.NewInt(a), big.NewInt(b)) }
	span := difference(t1, t0)
	sum := new(big.Int).Mul(difference(v0, zero), span)
	sum.Add(sum, new(big.Int).Mul(difference(v1, v0), difference(time, t0)))
	sum.Quo(sum, span).Add(sum, big.NewInt(zero))
	return sum.Int64()
}

// decimalBetween divides last, so that it rounds only once: a numeric to the larger scale, and a word toward zero.
func decimalBetween(from, to *Point, t0, t1, time decimal.Decimal, t *types.Type) (types.Value, error) {
	var failure error
	checked := func(d decimal.Decimal, err error) decimal.Decimal {
		if failure == nil {
			failure = err
		}
		return d
	}
	v0, v1, zero := from.Value.Decimal(), to.Value.Decimal(), decimal.FromInt(zeroOf(t))
	if t.Rep == types.RepInt {
		v0, v1 = checked(decimal.FromInt(from.Value.Word).Sub(zero)), checked(decimal.FromInt(to.Value.Word).Sub(zero))
	}
	span, elapsed := checked(t1.Sub(t0)), checked(time.Sub(t0))
	rise := checked(checked(v1.Sub(v0)).Mul(elapsed))
	sum := checked(checked(v0.Mul(span)).Add(rise))
	if t.Rep == types.RepInt {
		word, _ := checked(checked(sum.Quo(span)).Add(zero)).Int64()
		return types.IntValue(word), failure
	}
	value := checked(sum.DivToScale(span, max(v0.DisplayScale(), v1.DisplayScale()), decimal.HalfAwayFromZero))
	return types.NumericValue(value), failure
}
