package maths

import (
	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/types/decimal"
	"qserver/internal/vector"
)

func registerNumerics(r *function.Registry) {
	n := types.Numeric
	r.Operator("+", n, narrowFirst(termSign(1).addNarrow, function.Row2(decimal.Decimal.Add)), n, n).Cheap()
	r.Operator("-", n, narrowFirst(termSign(-1).addNarrow, function.Row2(decimal.Decimal.Sub)), n, n).Cheap()
	r.Operator("*", n, narrowFirst(multiplyNarrow, function.Row2(decimal.Decimal.Mul)), n, n).Cheap()
	r.Operator("/", n, function.Row2(decimal.Decimal.Div), n, n)
	r.Operator("%", n, function.Row2(decimal.Decimal.Mod), n, n)
	r.Func("mod", n, function.Row2(decimal.Decimal.Mod), n, n)
	r.Func("div", n, function.Row2(decimal.Decimal.Quo), n, n)
	registerSigns(r, n, function.Total1(decimal.Decimal.Neg), function.Total1(decimal.Decimal.Abs))
	for name, mode := range map[string]decimal.Rounding{
		"round": decimal.HalfAwayFromZero, "trunc": decimal.TowardZero,
		"floor": decimal.Floor, "ceil": decimal.Ceiling, "ceiling": decimal.Ceiling,
	} {
		r.Func(name, n, narrowFirst(rounder{mode}.roundNarrow,
			function.Row1(func(d decimal.Decimal) (decimal.Decimal, error) { return d.Round(0, mode) })), n).Cheap()
		if mode == decimal.HalfAwayFromZero || mode == decimal.TowardZero {
			toScale := function.Row2(func(d decimal.Decimal, scale int64) (decimal.Decimal, error) {
				return d.Round(scale, mode)
			})
			r.Func(name, n, narrowFirst(rounder{mode}.roundNarrow, toScale), n, types.Int4).Cheap()
		}
	}
	registerNumericPowers(r)
	r.Func("gcd", n, function.Row2(decimal.Decimal.GCD), n, n)
	r.Func("lcm", n, function.Row2(decimal.Decimal.LCM), n, n)
	r.Func("factorial", n, function.Row1(decimal.Factorial), types.Int8)
	r.Func("sign", n, function.Total1(numericSign), n)
	r.Func("trim_scale", n, function.Total1(decimal.Decimal.Trim), n)
	r.Func("scale", types.Int4, scaleOf(func(d decimal.Decimal) decimal.Decimal { return d }), n)
	r.Func("min_scale", types.Int4, scaleOf(decimal.Decimal.Trim), n)
}

func registerNumericPowers(r *function.Registry) {
	n := types.Numeric
	r.Func("sqrt", n, function.Row1(decimal.Decimal.Sqrt), n)
	r.Func("exp", n, function.Row1(decimal.Decimal.Exp), n)
	r.Func("ln", n, function.Row1(decimal.Decimal.Ln), n)
	r.Func("log", n, function.Row2(decimal.Decimal.Log), n, n)
	r.Func("log", n, function.Row1(decimal.FromInt(10).Log), n)
	r.Func("log10", n, function.Row1(decimal.FromInt(10).Log), n)
	registerPower(r, n, function.Row2(decimal.Decimal.Pow))
}

func registerPower(r *function.Registry, t *types.Type, impl function.Implementation) {
	r.Operator("^", t, impl, t, t)
	r.Func("pow", t, impl, t, t)
	r.Func("power", t, impl, t, t)
}

// narrowKernel computes a batch in 64 bits, and reports whether that was surely right.
type narrowKernel func(args []*vector.Vector, out *vector.Vector) bool

// narrowFirst redoes a batch with the general kernel where the narrow one will not do.
func narrowFirst(narrow narrowKernel, general function.Implementation) function.Implementation {
	return func(call *function.Call) function.Kernel {
		fallback := general(call)
		return func(args []*vector.Vector, out *vector.Vector) error {
			if narrow(args, out) {
				return nil
			}
			out.Reset(out.Len())
			return fallback(args, out)
		}
	}
}

// scaleAt returns a row's scale or mark.
func scaleAt(v *vector.Vector, row int) int64 {
	if v.High == nil {
		return v.Scale
	}
	return v.High[row]
}

// termBits is the most bits that two terms may each have for their sum to fit.
const termBits = 62

// termSign tells addition from subtraction.
type termSign int64

func (sign termSign) addNarrow(args []*vector.Vector, out *vector.Vector) bool {
	a, b := args[0], args[1]
	if a.High != nil || b.High != nil {
		return sign.addMixedScales(args, out)
	}
	scale := max(a.Scale, b.Scale)
	if scale-min(a.Scale, b.Scale) > decimal.MaxPower || out.Len() == 0 {
		return false
	}
	leftFactor, rightFactor := decimal.Power(scale-a.Scale), int64(sign)*decimal.Power(scale-b.Scale)
	leftSpreads, rightSpreads := spread(a.Words[0]), spread(b.Words[0])
	switch {
	case a.IsConstant():
		rightSpreads = addConstant(b.Words, rightFactor, a.Words[0]*leftFactor, out.Words)
	case b.IsConstant():
		leftSpreads = addConstant(a.Words, leftFactor, b.Words[0]*rightFactor, out.Words)
	default:
		leftSpreads, rightSpreads = addScaled(a.Words, leftFactor, b.Words, rightFactor, out.Words)
	}
	out.SetScale(scale)
	return max(width(leftSpreads)+width(leftFactor), width(rightSpreads)+width(int64(sign)*rightFactor)) <= termBits
}

func addConstant(words []int64, factor, constant int64, results []int64) (spreads int64) {
	results = results[:len(words)]
	for i, n := range words {
		results[i] = n*factor + constant
		spreads |= spread(n)
	}
	return spreads
}

func addScaled(
	left []int64, leftFactor int64, right []int64, rightFactor int64, results []int64,
) (leftSpreads, rightSpreads int64) {
	right, results = right[:len(left)], results[:len(left)]
	for i, a := range left {
		b := right[i]
		results[i] = a*leftFactor + b*rightFactor
		leftSpreads |= spread(a)
		rightSpreads |= spread(b)
	}
	return leftSpreads, rightSpreads
}

func (sign termSign) addMixedScales(args []*vector.Vector, out *vector.Vector) bool {
	left, right, results := lanes[int64](args, out)
	scales := out.RowScales()
	var spreads, factors int64
	for i, x := range left {
		leftScale, rightScale := scaleAt(args[0], i), scaleAt(args[1], i)
		scale, least := max(leftScale, rightScale), min(leftScale, rightScale)
		if least < 0 || scale-least > decimal.MaxPower {
			return false
		}
		leftFactor, rightFactor := decimal.Power(scale-leftScale), decimal.Power(scale-rightScale)
		results[i], scales[i] = x*leftFactor+int64(sign)*right[i]*rightFactor, scale
		spreads |= spread(x) | spread(right[i])
		factors |= leftFactor | rightFactor
	}
	return width(spreads)+width(factors) <= termBits
}

func multiplyNarrow(args []*vector.Vector, out *vector.Vector) bool {
	a, b := args[0], args[1]
	if multiplyWords(lanes[int64](args, out)) >= 64 {
		return false
	}
	if a.High == nil && b.High == nil {
		out.SetScale(a.Scale + b.Scale)
		return out.Scale <= decimal.MaxScale
	}
	scales := out.RowScales()
	for i := range scales {
		leftScale, rightScale := scaleAt(a, i), scaleAt(b, i)
		scales[i] = leftScale + rightScale
		if leftScale|rightScale < 0 || scales[i] > decimal.MaxScale {
			return false
		}
	}
	return true
}

type rounder struct{ mode decimal.Rounding }

// roundNarrow drops the same digits from numbers of one scale.
func (r rounder) roundNarrow(args []*vector.Vector, out *vector.Vector) bool {
	in, scale := args[0], int64(0)
	if len(args) == 2 {
		if !args[1].IsConstant() || out.Len() == 0 {
			return false
		}
		scale = args[1].Words[0]
	}
	if in.High != nil || scale < 0 || scale > in.Scale || in.Scale-scale > decimal.MaxPower {
		return false
	}
	divisor := decimal.Power(in.Scale - scale)
	for i, n := range in.Words {
		out.Words[i] = r.mode.Divide(n, divisor)
	}
	out.SetScale(scale)
	return true
}

func numericSign(d decimal.Decimal) decimal.Decimal {
	if d.IsNaN() {
		return d
	}
	return decimal.FromInt(int64(d.Sign()))
}

// scaleOf gives the display scale of a finite number after a change, and NULL for others.
func scaleOf(change func(decimal.Decimal) decimal.Decimal) function.Implementation {
	return function.PerRow(func(_ *function.Call, args []types.Value) (types.Value, error) {
		d := args[0].Decimal()
		if !d.IsFinite() {
			return types.Null(), nil
		}
		return types.IntValue(change(d).DisplayScale()), nil
	})
}
