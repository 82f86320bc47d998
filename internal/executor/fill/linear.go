package fill

import (
	"math"
	"math/big"
	"math/bits"

	"qserver/internal/types"
	"qserver/internal/types/datetime"
	"qserver/internal/types/decimal"
)

// Linear gives the value on the line through both anchors, for a time column of type timeType.
// A NULL stays where its time is not between theirs, and no line runs through an infinite time.
func Linear(timeType *types.Type) Method {
	clock := clockOf(timeType)
	return Method{looksAhead: true, value: func(around *gap, time int64, t *types.Type) (types.Value, error) {
		from, to := &around.before, &around.after
		switch {
		case !from.found || !to.found, time < min(from.time, to.time), time > max(from.time, to.time):
			return types.Null(), nil
		case from.time == to.time:
			return from.value, nil
		case !clock.isFinite(from.time) || !clock.isFinite(to.time):
			return types.Null(), nil
		case t.Rep == types.RepFloat:
			v0, v1 := from.value.Float(), to.value.Float()
			value := v0 + (v1-v0)*clock.seconds(from.time, time)/clock.seconds(from.time, to.time)
			if t.Is(types.Float4) {
				value = float64(float32(value))
			}
			return types.FloatValue(value), nil
		case t.Rep == types.RepNumeric:
			return numericBetween(from, to, time)
		}
		return wordBetween(from, to, time, t), nil
	}}
}

// wordBetween interpolates an integer, date or timestamp exactly, and truncates
// toward zero, which for the last two is 1970-01-01, as in extract(epoch).
func wordBetween(from, to *anchor, time int64, t *types.Type) types.Value {
	v0, v1 := from.value.Word, to.value.Word
	if clock := clockOf(t); !t.IsInteger() && (!clock.isFinite(v0) || !clock.isFinite(v1)) {
		return types.Null()
	}
	zero := int64(0)
	switch {
	case t.Is(types.Date):
		zero = datetime.UnixEpoch / datetime.Day
	case !t.IsInteger():
		zero = datetime.UnixEpoch
	}
	value, fits := narrowBetween(v0, v1, from.time, to.time, time, zero)
	if !fits {
		value = wideBetween(v0, v1, from.time, to.time, time, zero)
	}
	return types.IntValue(value)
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

// numericBetween divides last, so that it rounds only once, to the larger scale.
func numericBetween(from, to *anchor, time int64) (types.Value, error) {
	var failure error
	checked := func(d decimal.Decimal, err error) decimal.Decimal {
		if failure == nil {
			failure = err
		}
		return d
	}
	v0, v1, t0 := from.value.Decimal(), to.value.Decimal(), decimal.FromInt(from.time)
	span, elapsed := checked(decimal.FromInt(to.time).Sub(t0)), checked(decimal.FromInt(time).Sub(t0))
	rise := checked(checked(v1.Sub(v0)).Mul(elapsed))
	sum := checked(checked(v0.Mul(span)).Add(rise))
	value := checked(sum.DivToScale(span, max(v0.DisplayScale(), v1.DisplayScale()), decimal.HalfAwayFromZero))
	return types.NumericValue(value), failure
}
