package maths

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/decimal"
)

func registerBuckets(r *function.Registry) {
	f, n := types.Float8, types.Numeric
	r.Func("width_bucket", types.Int4, function.Row4(floatHistogram.bucket), f, f, f, types.Int4)
	r.Func("width_bucket", types.Int4, function.Row4(numericHistogram.bucket), n, n, n, types.Int4)
	r.Func("width_bucket", types.Int4, thresholdBucket, types.AnyCompatible, types.AnyCompatibleArray).ByOrder()
}

// thresholdBucket counts the sorted thresholds that a value has reached.
func thresholdBucket(call *function.Call) function.Kernel {
	var thresholds types.Array
	t := call.Args[0]
	return function.PerRow(func(_ *function.Call, args []types.Value) (types.Value, error) {
		thresholds.Decode(args[1])
		switch {
		case len(thresholds.Dims) > 1:
			return types.Value{}, pgerr.New(pgerr.ArraySubscriptError, "thresholds must be one-dimensional array")
		case slices.Contains(thresholds.Elems, types.Null()):
			return types.Value{}, pgerr.New(pgerr.NullValueNotAllowed, "thresholds array must not contain NULLs")
		case !t.Ordered():
			return types.Value{}, pgerr.New(pgerr.UndefinedFunction,
				"could not identify a comparison function for type %s", t)
		}
		reached := sort.Search(len(thresholds.Elems), func(i int) bool {
			return t.Compare(args[0], thresholds.Elems[i]) < 0
		})
		return types.IntValue(int64(reached)), nil
	})(call)
}

// histogram is the arithmetic that width_bucket needs of a type.
type histogram[T any] struct {
	isNaN, isInf func(T) bool
	compare      func(a, b T) int
	// within returns how many of count equal steps from first to last lie before a value between them.
	within func(value, first, last T, count int64) (int64, error)
}

var (
	floatHistogram   = histogram[float64]{math.IsNaN, isInf, cmp.Compare[float64], floatSteps}
	numericHistogram = histogram[decimal.Decimal]{
		decimal.Decimal.IsNaN, decimal.Decimal.IsInf, decimal.Decimal.Compare, numericSteps,
	}
)

func (h histogram[T]) bucket(value, first, last T, count int64) (int64, error) {
	var fault string
	switch direction := h.compare(last, first); {
	case count <= 0:
		fault = "count must be greater than zero"
	case h.isNaN(value) || h.isNaN(first) || h.isNaN(last):
		fault = "operand, lower bound, and upper bound cannot be NaN"
	case h.isInf(first) || h.isInf(last):
		fault = "lower and upper bounds must be finite"
	case direction == 0:
		fault = "lower bound cannot equal upper bound"
	case h.compare(first, value) == direction:
		return 0, nil
	case h.compare(last, value) != direction:
		return count + 1, integerType{types.Int4}.check(false, count+1)
	default:
		steps, err := h.within(value, first, last, count)
		return steps + 1, err
	}
	return 0, pgerr.New(pgerr.InvalidArgumentForWidthBucketFunction, "%s", fault)
}

func floatSteps(value, first, last float64, count int64) (int64, error) {
	if isInf(last - first) {
		value, first, last = value/2, first/2, last/2
	}
	// The quotient may round up to 1.
	return min(int64(float64(count)*((value-first)/(last-first))), count-1), nil
}

func numericSteps(value, first, last decimal.Decimal, count int64) (int64, error) {
	offset, offsetErr := value.Sub(first)
	span, spanErr := last.Sub(first)
	scaled, scaledErr := offset.Mul(decimal.FromInt(count))
	steps, err := scaled.Quo(span)
	return steps.Coefficient, cmp.Or(offsetErr, spanErr, scaledErr, err)
}
