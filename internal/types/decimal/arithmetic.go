package decimal

import (
	"cmp"
	"math/big"

	"qserver/internal/pgerr"
)

const (
	// A quotient, root or logarithm has at least this many significant digits,
	minSignificantDigits = 16
	// and at most this many after the point.
	maxComputedScale = 1000
	// PostgreSQL holds numbers in groups of this many digits, which shows in the scales that it picks.
	groupDigits = 4
	groupBase   = 10000
)

// alignMedium returns the coefficients of two numbers at their larger scale, if both are then medium.
func alignMedium(a, b Decimal) (x, y Int128, scale int64, ok bool) {
	scale = max(a.Scale, b.Scale)
	if least := min(a.Scale, b.Scale); least >= 0 && scale-least <= MaxPower {
		return Product(a.Coefficient, Power(scale-a.Scale)), Product(b.Coefficient, Power(scale-b.Scale)), scale, true
	}
	scale = max(a.DisplayScale(), b.DisplayScale())
	x, xFits := a.shiftMedium(scale - a.DisplayScale())
	y, yFits := b.shiftMedium(scale - b.DisplayScale())
	return x, y, scale, xFits && yFits
}

// shiftMedium returns the coefficient times 10^digits, if that is medium.
func (d Decimal) shiftMedium(digits int64) (n Int128, ok bool) {
	if n, ok = d.Medium(); !ok {
		return n, false
	}
	return n.Shift(digits)
}

// alignBig returns the coefficients of two finite numbers at their larger scale.
func alignBig(a, b Decimal) (x, y *big.Int, scale int64) {
	x, aScale := a.Big()
	y, bScale := b.Big()
	scale = max(aScale, bScale)
	return shifted(x, scale-aScale), shifted(y, scale-bScale), scale
}

// Compare returns -1, 0 or 1. NaN equals itself and is greater than all else.
func (d Decimal) Compare(other Decimal) int {
	if d.Scale == other.Scale && d.IsNarrow() {
		return cmp.Compare(d.Coefficient, other.Coefficient)
	}
	if x, y, _, ok := alignMedium(d, other); ok {
		return cmp.Or(cmp.Compare(x.High, y.High), cmp.Compare(x.Low, y.Low))
	}
	if order := cmp.Compare(d.class(), other.class()); order != 0 || !d.IsFinite() {
		return order
	}
	x, y, _ := alignBig(d, other)
	return x.Cmp(y)
}

// class ranks the kinds of number from 0: -Infinity, negative, zero, positive, Infinity, NaN.
func (d Decimal) class() int {
	switch {
	case d.IsFinite():
		return 2 + d.Sign()
	case d.IsInf():
		return 2 + 2*d.Sign()
	}
	return 5
}

// Add returns d + other, at the larger scale.
func (d Decimal) Add(other Decimal) (Decimal, error) {
	if x, y, scale, ok := alignMedium(d, other); ok {
		return x.Add(y).Decimal(scale), nil
	}
	switch {
	case d.IsFinite() && other.IsFinite():
		x, y, scale := alignBig(d, other)
		return FromBig(x.Add(x, y), scale)
	case d.IsFinite():
		return other, nil
	case other.IsFinite(), d == other:
		return d, nil
	}
	return NaN, nil
}

// Sub returns d - other, at the larger scale.
func (d Decimal) Sub(other Decimal) (Decimal, error) { return d.Add(other.Neg()) }

// Mul returns d * other, at the sum of their scales.
func (d Decimal) Mul(other Decimal) (Decimal, error) {
	switch {
	case d.IsNarrow() && other.IsNarrow() && d.Scale+other.Scale <= MaxScale:
		return Product(d.Coefficient, other.Coefficient).Decimal(d.Scale + other.Scale), nil
	case !d.IsFinite() || !other.IsFinite():
		return infinity(d.Sign() * other.Sign()), nil
	}
	if d.IsNarrow() {
		d, other = other, d
	}
	if n, ok := d.Medium(); ok && other.IsNarrow() && d.DisplayScale()+other.Scale <= MaxScale {
		if product, ok := n.withSign(other.Coefficient < 0).times(magnitude(other.Coefficient)); ok {
			return product.Decimal(d.DisplayScale() + other.Scale), nil
		}
	}
	x, xScale := d.Big()
	y, yScale := other.Big()
	scale := min(xScale+yScale, MaxScale)
	return FromBig(rescale(x.Mul(x, y), xScale+yScale, scale, HalfAwayFromZero), scale)
}

// Div returns d / other, rounded to the scale that PostgreSQL picks.
func (d Decimal) Div(other Decimal) (Decimal, error) {
	if !d.IsFinite() || !other.IsFinite() || other.IsZero() {
		return d.divideSpecial(other)
	}
	return d.DivToScale(other, d.QuotientScale(other), HalfAwayFromZero)
}

// Quo returns d / other, truncated to an integer.
func (d Decimal) Quo(other Decimal) (Decimal, error) {
	if !d.IsFinite() || !other.IsFinite() || other.IsZero() {
		return d.divideSpecial(other)
	}
	return d.DivToScale(other, 0, TowardZero)
}

func (d Decimal) divideSpecial(other Decimal) (Decimal, error) {
	switch {
	case d.IsNaN(), other.IsNaN(), d.IsInf() && other.IsInf():
		return NaN, nil
	case other.IsZero():
		return Zero, ErrDivisionByZero
	case d.IsInf():
		return infinity(d.Sign() * other.Sign()), nil
	}
	return Zero, nil
}

// QuotientScale returns the scale of d / other, for finite numbers.
func (d Decimal) QuotientScale(other Decimal) int64 {
	weight, group := d.leadingGroup()
	otherWeight, otherGroup := other.leadingGroup()
	weight -= otherWeight
	if group <= otherGroup {
		weight--
	}
	return computedScale(minSignificantDigits-weight*groupDigits, d, other)
}

// computedScale keeps the scale of an inexact result within its bounds, and no less than its operands'.
func computedScale(wanted int64, a, b Decimal) int64 {
	return min(max(wanted, a.DisplayScale(), b.DisplayScale()), maxComputedScale)
}

// leadingGroup returns the first digit of a finite number in base 10000, and its power of that base.
func (d Decimal) leadingGroup() (weight, group int64) {
	if d.IsZero() {
		return 0, 0
	}
	weight = (d.Exponent() - 1) >> 2
	dropped := weight*groupDigits + d.DisplayScale()
	switch {
	case !d.IsNarrow():
		coefficient, _ := d.Big()
		return weight, coefficient.Quo(coefficient.Abs(coefficient), bigPower(dropped)).Int64()
	case dropped < 0:
		return weight, int64(magnitude(d.Coefficient) * powers[-dropped])
	}
	return weight, int64(magnitude(d.Coefficient) / powers[dropped])
}

// DivToScale returns d / other at a scale. Both are finite, and other is not zero.
func (d Decimal) DivToScale(other Decimal, scale int64, mode Rounding) (Decimal, error) {
	shift := scale - d.DisplayScale() + other.DisplayScale()
	if dividend, ok := d.shiftMedium(shift); ok && shift >= 0 && other.IsNarrow() {
		quotient, _ := dividend.withSign(other.Coefficient < 0).divide(magnitude(other.Coefficient), mode)
		return quotient.Decimal(scale), nil
	}
	x, _ := d.Big()
	y, _ := other.Big()
	return FromBig(divideBig(shifted(x, max(shift, 0)), shifted(y, max(-shift, 0)), mode), scale)
}

// divideBig returns x / y as a new number.
func divideBig(x, y *big.Int, mode Rounding) *big.Int {
	quotient, remainder := new(big.Int).QuoRem(x, y, new(big.Int))
	sign := x.Sign() * y.Sign()
	if remainder.Sign() != 0 && mode.awayFromZero(sign < 0, remainder.Lsh(remainder, 1).CmpAbs(y) >= 0) {
		quotient.Add(quotient, remainder.SetInt64(int64(sign)))
	}
	return quotient
}

// Mod returns the remainder of d / other, which has d's sign and the larger scale.
func (d Decimal) Mod(other Decimal) (Decimal, error) {
	switch {
	case other.IsZero() && !d.IsNaN():
		return Zero, ErrDivisionByZero
	case !d.IsFinite(), other.IsNaN():
		return NaN, nil
	case other.IsInf():
		return d, nil
	}
	if x, y, scale, ok := alignMedium(d, other); ok && x.IsInt64() && y.IsInt64() {
		return New(int64(x.Low)%int64(y.Low), scale), nil
	}
	x, y, scale := alignBig(d, other)
	return pack(x.Rem(x, y), scale), nil
}

// GCD returns the greatest common divisor, at the larger scale.
func (d Decimal) GCD(other Decimal) (Decimal, error) {
	if !d.IsFinite() || !other.IsFinite() {
		return NaN, nil
	}
	x, y, scale := alignBig(d, other)
	return FromBig(new(big.Int).GCD(nil, nil, x, y), scale)
}

// LCM returns the least common multiple, at the larger scale.
func (d Decimal) LCM(other Decimal) (Decimal, error) {
	if !d.IsFinite() || !other.IsFinite() {
		return NaN, nil
	}
	x, y, scale := alignBig(d, other)
	if x.Sign() != 0 {
		x.Quo(x, new(big.Int).GCD(nil, nil, x, y))
	}
	return FromBig(x.Abs(x.Mul(x, y)), scale)
}

// maxFactorial is the greatest number whose factorial fits the type.
const maxFactorial = 32177

// Factorial returns n!.
func Factorial(n int64) (Decimal, error) {
	switch {
	case n < 0:
		return Zero, pgerr.New(pgerr.NumericValueOutOfRange, "factorial of a negative number is undefined")
	case n > maxFactorial:
		return Zero, ErrOverflow
	}
	return FromBig(new(big.Int).MulRange(1, n), 0)
}
