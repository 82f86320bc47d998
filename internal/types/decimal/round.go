package decimal

import (
	"math/big"

	"qserver/internal/pgerr"
)

// Rounding says which way a number goes when it loses digits.
type Rounding uint8

// The roundings of round, trunc, floor and ceil.
const (
	HalfAwayFromZero Rounding = iota
	TowardZero
	Floor
	Ceiling
)

// awayFromZero reports whether an inexact quotient's magnitude is rounded up.
func (mode Rounding) awayFromZero(negative, atLeastHalf bool) bool {
	switch mode {
	case HalfAwayFromZero:
		return atLeastHalf
	case TowardZero:
		return false
	default:
		return negative == (mode == Floor)
	}
}

// Divide returns n / divisor, for a positive divisor.
func (mode Rounding) Divide(n, divisor int64) int64 {
	quotient, remainder := n/divisor, magnitude(n%divisor)
	if remainder != 0 && mode.awayFromZero(n < 0, 2*remainder >= uint64(divisor)) {
		quotient += n>>63 | 1
	}
	return quotient
}

// rescale returns a coefficient at another scale. It may return n itself.
func rescale(n *big.Int, from, to int64, mode Rounding) *big.Int {
	if to >= from {
		return shifted(n, to-from)
	}
	// Any divisor far above n gives the same answer, so a huge one is not built.
	return divideBig(n, bigPower(min(from-to, int64(n.BitLen())+1)), mode)
}

// Round returns the number with the given digits after the point. A negative
// scale rounds to tens, hundreds and so on. NaN and the infinities stay.
func (d Decimal) Round(scale int64, mode Rounding) (Decimal, error) {
	scale = min(max(scale, -MaxIntegerDigits-1), MaxScale)
	narrow := d.IsNarrow() && scale >= 0
	switch gained := scale - d.Scale; {
	case !d.IsFinite():
		return d, nil
	case narrow && 0 <= gained && gained <= MaxPower:
		return Product(d.Coefficient, Power(gained)).Decimal(scale), nil
	case narrow && -MaxPower <= gained && gained < 0:
		return New(mode.Divide(d.Coefficient, Power(-gained)), scale), nil
	}
	if n, ok := d.Medium(); ok && scale >= 0 {
		if lost := d.DisplayScale() - scale; 0 <= lost && lost < int64(len(powers)) {
			rounded, _ := n.divide(powers[lost], mode)
			return rounded.Decimal(scale), nil
		}
	}
	coefficient, from := d.Big()
	return FromBig(rescale(coefficient, from, scale, mode), scale)
}

// Fit rounds the number for the type numeric(precision, scale), or fails if it is too large.
func (d Decimal) Fit(precision, scale int64) (Decimal, error) {
	rounded, err := d.Round(scale, HalfAwayFromZero)
	digits := precision - scale
	switch {
	case d.IsInf():
		return Zero, fieldOverflow().
			WithDetail("A field with precision %d, scale %d cannot hold an infinite value.", precision, scale)
	case err == nil && (rounded.Sign() == 0 || rounded.Exponent() <= digits):
		return rounded, nil
	case digits == 0:
		return Zero, fieldOverflow().
			WithDetail("A field with precision %d, scale %d must round to an absolute value less than 1.",
				precision, scale)
	}
	return Zero, fieldOverflow().
		WithDetail("A field with precision %d, scale %d must round to an absolute value less than 10^%d.",
			precision, scale, digits)
}

func fieldOverflow() *pgerr.Error {
	return pgerr.New(pgerr.NumericValueOutOfRange, "numeric field overflow")
}

// Trim returns the number without zeros at the end of its fraction.
func (d Decimal) Trim() Decimal {
	if d.Scale != MarkWide {
		for d.Scale > 0 && d.Coefficient%10 == 0 {
			d = New(d.Coefficient/10, d.Scale-1)
		}
		return d
	}
	coefficient, scale := d.Big()
	digits, trimmed := coefficient.String(), scale
	for last := len(digits) - 1; trimmed > 0 && digits[last] == '0'; last-- {
		trimmed--
	}
	return pack(rescale(coefficient, scale, trimmed, TowardZero), trimmed)
}

// IsInteger reports whether the number is finite and has no fraction.
func (d Decimal) IsInteger() bool { return d.IsFinite() && d.Trim().DisplayScale() == 0 }

// Int64 returns the nearest integer, if there is one that fits.
func (d Decimal) Int64() (n int64, ok bool) {
	rounded, err := d.Round(0, HalfAwayFromZero)
	return rounded.Coefficient, err == nil && rounded.IsNarrow()
}

// FloorAt returns the coefficient of d at a scale, rounded down, and whether nothing
// was lost. It reports false for a number that is not finite or does not fit.
func (d Decimal) FloorAt(scale int64) (floor int64, exact, ok bool) {
	if !d.IsFinite() {
		return 0, false, false
	}
	rounded, err := d.Round(scale, Floor)
	if err != nil || rounded.Scale != scale {
		return 0, false, false
	}
	return rounded.Coefficient, rounded.Compare(d) == 0, true
}
