package maths

import (
	"math"

	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/types/decimal"
	"qserver/internal/vector"
)

// precision is the Go type in which an operator rounds.
type precision interface{ float32 | float64 }

func registerFloats(r *function.Registry) {
	for _, left := range floatTypes {
		for _, right := range floatTypes {
			if wider(left, right).Is(types.Float4) {
				registerFloatOperators[float32](r, left, right)
			} else {
				registerFloatOperators[float64](r, left, right)
			}
		}
		registerSigns(r, left, mapFloats(func(f float64) float64 { return -f }), mapFloats(math.Abs))
	}
	for name, compute := range map[string]func(float64) float64{
		"round": math.RoundToEven, "trunc": math.Trunc, "floor": math.Floor,
		"ceil": math.Ceil, "ceiling": math.Ceil, "sign": floatSign,
	} {
		r.Func(name, types.Float8, mapFloats(compute), types.Float8).Cheap()
	}
}

func registerFloatOperators[F precision](r *function.Registry, left, right *types.Type) {
	t := wider(left, right)
	r.Operator("+", t, function.Batch(floatAdder[F]{1}.add), left, right).Cheap()
	r.Operator("-", t, function.Batch(floatAdder[F]{-1}.add), left, right).Cheap()
	r.Operator("*", t, function.Batch(multiplyFloats[F]), left, right).Cheap()
	r.Operator("/", t, function.Batch(divideFloats[F]), left, right)
}

func mapFloats(compute func(float64) float64) function.Implementation {
	return function.Batch(func(args []*vector.Vector, out *vector.Vector) error {
		results := out.Floats()
		for i, f := range args[0].Floats() {
			results[i] = compute(f)
		}
		return nil
	})
}

func isInf(f float64) bool { return math.Abs(f) > math.MaxFloat64 }

// floatAdder adds, or with a sign of -1 subtracts.
type floatAdder[F precision] struct{ sign F }

func (adder floatAdder[F]) add(args []*vector.Vector, out *vector.Vector) error {
	left, right, results := lanes[float64](args, out)
	for i, a := range left {
		sum := float64(F(a) + adder.sign*F(right[i]))
		if isInf(sum) && !isInf(a) && !isInf(right[i]) {
			return types.ErrFloatOverflow
		}
		results[i] = sum
	}
	return nil
}

func multiplyFloats[F precision](args []*vector.Vector, out *vector.Vector) error {
	left, right, results := lanes[float64](args, out)
	for i, a := range left {
		product := float64(F(a) * F(right[i]))
		if product == 0 || isInf(product) {
			if err := function.CheckScaled(product, a, right[i]); err != nil {
				return err
			}
		}
		results[i] = product
	}
	return nil
}

func divideFloats[F precision](args []*vector.Vector, out *vector.Vector) error {
	left, right, results := lanes[float64](args, out)
	for i, a := range left {
		if right[i] == 0 && !math.IsNaN(a) {
			return decimal.ErrDivisionByZero
		}
		results[i] = float64(F(a) / F(right[i]))
		if err := function.CheckScaled(results[i], a, right[i]); err != nil {
			return err
		}
	}
	return nil
}

func floatSign(f float64) float64 { return float64(function.Bit(f > 0) - function.Bit(f < 0)) }
