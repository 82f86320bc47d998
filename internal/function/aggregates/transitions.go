package aggregates

import (
	"math"
	"slices"

	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// registerTransitions adds the steps of PostgreSQL's own count and avg, from which users define theirs.
func registerTransitions(r *function.Registry) {
	increment := function.PerRow(func(_ *function.Call, args []types.Value) (types.Value, error) {
		if args[0].Word == math.MaxInt64 {
			return types.Value{}, types.Int8.OutOfRange()
		}
		return types.IntValue(args[0].Word + 1), nil
	})
	r.Func("int8inc", types.Int8, increment, types.Int8)
	r.Func("int8inc_any", types.Int8, increment, types.Int8, types.Any)
	moments := types.ArrayOf(types.Float8)
	r.Func("float8_accum", moments, function.PerRow(accumulateMoments), moments, types.Float8)
	r.Func("float8_avg", types.Float8, function.PerRow(meanOfMoments), moments)
}

// readMoments takes apart a state: the count, the sum, and the sum of squared deviations.
func readMoments(name string, state types.Value) (count, sum, squares float64, _ error) {
	var array types.Array
	if array.Decode(state); len(array.Dims) != 1 || len(array.Elems) != 3 ||
		slices.ContainsFunc(array.Elems, func(v types.Value) bool { return v.Null }) {
		return 0, 0, 0, pgerr.New(pgerr.InternalError, "%s: expected 3-element float8 array", name)
	}
	return array.Elems[0].Float(), array.Elems[1].Float(), array.Elems[2].Float(), nil
}

// accumulateMoments is the update of Youngs and Cramer.
func accumulateMoments(_ *function.Call, args []types.Value) (types.Value, error) {
	count, before, squares, err := readMoments("float8_accum", args[0])
	x := args[1].Float()
	sum := before + x
	switch deviation := float64(x*(count+1)) - sum; {
	case err != nil:
		return types.Value{}, err
	case count > 0:
		squares += deviation * deviation / ((count + 1) * count)
		if math.IsInf(sum, 0) || math.IsInf(squares, 0) {
			if !math.IsInf(before, 0) && !math.IsInf(x, 0) {
				return types.Value{}, types.ErrFloatOverflow
			}
			squares = math.NaN()
		}
	case math.IsNaN(x) || math.IsInf(x, 0):
		squares = math.NaN()
	}
	return types.ListOf(lists.Map([]float64{count + 1, sum, squares}, types.FloatValue)).Value(), nil
}

func meanOfMoments(_ *function.Call, args []types.Value) (types.Value, error) {
	count, sum, _, err := readMoments("float8_avg", args[0])
	if err != nil || count == 0 {
		return types.Null(), err
	}
	return types.FloatValue(sum / count), nil
}
