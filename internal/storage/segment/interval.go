package segment

import (
	"math"

	"qserver/internal/types"
)

// interval is the order keys from low to high. It is empty if low > high.
type interval struct{ low, high int64 }

var (
	everything = interval{math.MinInt64, math.MaxInt64}
	nothing    = interval{math.MaxInt64, math.MinInt64}
)

func (i interval) isEmpty() bool { return i.low > i.high }

func (i interval) intersect(other interval) interval {
	return interval{max(i.low, other.low), min(i.high, other.high)}
}

func (i interval) hull(other interval) interval {
	return interval{min(i.low, other.low), max(i.high, other.high)}
}

// mixedScales stands for the scale of numerics whose words cannot be compared.
const mixedScales = -1

// intervalOf returns the order keys of the values v for which "v op value" may
// hold, and whether it holds for all of them. scale is that of the numerics tested.
func intervalOf(t *types.Type, scale int64, op types.CompareOp, value types.Value) (keys interval, exact bool) {
	switch {
	case value.Null:
		return nothing, true
	case op == types.NotEqual:
	case t.Rep == types.RepInt:
		return intervalAround(op, value.Word, false), true
	case t.Rep == types.RepFloat:
		return intervalAround(op, floatKey(value.Word), false), true
	case t.Rep == types.RepNumeric && scale != mixedScales:
		if floor, whole, ok := value.Decimal().FloorAt(scale); ok {
			return intervalAround(op, floor, !whole), true
		}
	case t.Rep == types.RepBytes && !t.HasKey():
		// Strings with the same prefix may be on either side.
		key := textKey(value.Bytes)
		return intervalAround(op, key, false).hull(interval{key, key}), false
	}
	return everything, false
}

// intervalAround returns the integers n for which "n op x" holds, where x is floor, plus a fraction if there is one.
func intervalAround(op types.CompareOp, floor int64, fraction bool) interval {
	switch {
	case op == types.Equal && !fraction:
		return interval{floor, floor}
	case op == types.LessOrEqual, op == types.Less && fraction:
		return interval{math.MinInt64, floor}
	case op == types.Less && floor > math.MinInt64:
		return interval{math.MinInt64, floor - 1}
	case op == types.GreaterOrEqual && !fraction:
		return interval{floor, math.MaxInt64}
	case (op == types.Greater || op == types.GreaterOrEqual) && floor < math.MaxInt64:
		return interval{floor + 1, math.MaxInt64}
	}
	return nothing
}
