package maths

import (
	"math"
	"math/big"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/decimal"
	"qserver/internal/vector"
)

func registerRandom(r *function.Registry) {
	r.Func("random", types.Float8, randomFloats).Volatile()
	for _, t := range []*types.Type{types.Int4, types.Int8} {
		r.Func("random", t, function.PerRow(randomInteger), t, t).Volatile().Named("min", "max")
	}
	r.Func("random", types.Numeric, function.PerRow(randomNumeric), types.Numeric, types.Numeric).
		Volatile().Named("min", "max")
	r.Func("random_normal", types.Float8, function.PerRow(randomNormal), types.Float8, types.Float8).
		Volatile().Named("mean", "stddev").WithDefaults("0", "1")
	r.Func("setseed", types.Void, function.PerRow(setSeed), types.Float8).WithEffects()
}

func randomFloats(call *function.Call) function.Kernel {
	return func(_ []*vector.Vector, out *vector.Vector) error {
		results := out.Floats()
		for i := range results {
			results[i] = call.Random.Float64()
		}
		return nil
	}
}

var errBoundsReversed = pgerr.New(pgerr.InvalidParameterValue, "lower bound must be less than or equal to upper bound")

func randomInteger(call *function.Call, args []types.Value) (types.Value, error) {
	low, high := args[0].Word, args[1].Word
	if low > high {
		return types.Value{}, errBoundsReversed
	}
	return types.IntValue(low + int64(call.Random.UpTo(uint64(high-low)))), nil
}

func randomNumeric(call *function.Call, args []types.Value) (types.Value, error) {
	for i, bound := range []string{"lower", "upper"} {
		switch d := args[i].Decimal(); {
		case d.IsNaN():
			return types.Value{}, pgerr.New(pgerr.InvalidParameterValue, "%s bound cannot be NaN", bound)
		case d.IsInf():
			return types.Value{}, pgerr.New(pgerr.InvalidParameterValue, "%s bound cannot be infinity", bound)
		}
	}
	low := args[0].Decimal()
	span, err := args[1].Decimal().Sub(low)
	if err != nil {
		return types.Value{}, err
	}
	if span.Sign() < 0 {
		return types.Value{}, errBoundsReversed
	}
	limit, scale := span.Big()
	offset, err := decimal.FromBig(randomUpTo(call.Random, limit), scale)
	if err == nil {
		low, err = low.Add(offset)
	}
	return types.NumericValue(low), err
}

// randomUpTo draws as many bits as the limit has, until they are within it.
func randomUpTo(random *function.Random, limit *big.Int) *big.Int {
	words := (limit.BitLen() + 63) / 64
	for {
		n, word := new(big.Int), new(big.Int)
		for range words {
			n.Or(n.Lsh(n, 64), word.SetUint64(random.Uint64()))
		}
		if n.Rsh(n, uint(64*words-limit.BitLen())).Cmp(limit) <= 0 {
			return n
		}
	}
}

// randomNormal uses the Box-Muller transform.
func randomNormal(call *function.Call, args []types.Value) (types.Value, error) {
	radius := math.Sqrt(-2 * naturalLog(1-call.Random.Float64()))
	deviation := radius * sine(2*math.Pi*(1-call.Random.Float64()))
	return types.FloatValue(float64(args[1].Float()*deviation) + args[0].Float()), nil
}

func setSeed(call *function.Call, args []types.Value) (types.Value, error) {
	seed := args[0].Float()
	if math.Abs(seed) > 1 || math.IsNaN(seed) {
		shown := types.Float8.FormatText(args[0],
			&types.Env{ExtraFloatDigits: decimal.Float4Digits - decimal.Float8Digits})
		return types.Value{}, pgerr.New(pgerr.InvalidParameterValue,
			"setseed parameter %s is out of allowed range [-1,1]", shown)
	}
	call.Random.Seed(uint64(int64(seed * (1<<52 - 1))))
	return types.Value{}, nil
}
