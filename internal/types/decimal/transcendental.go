package decimal

import (
	"math"
	"math/big"

	"qserver/internal/pgerr"
)

// The functions here pick PostgreSQL's scale from an estimate of the result's
// size, compute in binary floating point with digits to spare, and round.

const (
	guardDigits = 24
	// maxExpArgument is the size of x from which e^x overflows or is zero.
	maxExpArgument = 6000
	// maxPowerLogarithm is that for the natural logarithm of a power.
	maxPowerLogarithm = 6020
	// maxExactPowerDigits bounds the powers that are worked out in full, so that ties round rightly.
	maxExactPowerDigits = 4000
	// log10E has the digits that PostgreSQL's estimates use.
	log10E = 0.434294481903252
)

// The errors of arguments outside a function's domain. Floats share them.
var (
	ErrNegativeRoot error = pgerr.New(pgerr.InvalidArgumentForPowerFunction,
		"cannot take square root of a negative number")
	ErrZeroLogarithm     error = pgerr.New(pgerr.InvalidArgumentForLogarithm, "cannot take logarithm of zero")
	ErrNegativeLogarithm error = pgerr.New(pgerr.InvalidArgumentForLogarithm,
		"cannot take logarithm of a negative number")
	ErrZeroToNegative error = pgerr.New(pgerr.InvalidArgumentForPowerFunction,
		"zero raised to a negative power is undefined")
	ErrComplexPower error = pgerr.New(pgerr.InvalidArgumentForPowerFunction,
		"a negative number raised to a non-integer power yields a complex result")
)

// Sqrt returns the square root.
func (d Decimal) Sqrt() (Decimal, error) {
	switch {
	case d.Sign() < 0:
		return Zero, ErrNegativeRoot
	case !d.IsFinite():
		return d, nil
	}
	weight, _ := d.leadingGroup()
	return d.SqrtToScale(computedScale(minSignificantDigits-(weight*groupDigits/2+1), d, Zero)), nil
}

// SqrtToScale returns the rounded square root of a finite number that is not negative.
func (d Decimal) SqrtToScale(scale int64) Decimal {
	coefficient, from := d.Big()
	root := new(big.Int).Sqrt(rescale(coefficient, from, 2*(scale+1), TowardZero))
	return pack(rescale(root, scale+1, scale, HalfAwayFromZero), scale)
}

// Exp returns e^d.
func (d Decimal) Exp() (Decimal, error) {
	switch {
	case d == NegInf:
		return Zero, nil
	case !d.IsFinite():
		return d, nil
	}
	estimate := min(max(d.Float(64), -maxExpArgument), maxExpArgument)
	weight := int64(estimate * log10E)
	scale := computedScale(minSignificantDigits-weight, d, Zero)
	switch estimate {
	case maxExpArgument:
		return Zero, ErrOverflow
	case -maxExpArgument:
		return New(0, scale), nil
	}
	return roundFloat(exponential(d.bigFloat(scale+weight)), scale)
}

func (d Decimal) checkLogarithm() error {
	switch {
	case d.IsZero():
		return ErrZeroLogarithm
	case d.Sign() < 0:
		return ErrNegativeLogarithm
	}
	return nil
}

// Ln returns the natural logarithm.
func (d Decimal) Ln() (Decimal, error) {
	if err := d.checkLogarithm(); err != nil || !d.IsFinite() {
		return d, err
	}
	return d.lnToScale(computedScale(minSignificantDigits-d.lnWeight(), d, Zero))
}

func (d Decimal) lnToScale(scale int64) (Decimal, error) {
	return roundFloat(logarithm(d.bigFloat(scale)), scale)
}

// lnWeight estimates the power of ten of a positive number's natural logarithm.
func (d Decimal) lnWeight() int64 {
	if d.Compare(New(9, 1)) < 0 || d.Compare(New(11, 1)) > 0 {
		return int64(math.Log10(math.Abs(d.log10(2) * math.Ln10)))
	}
	// Near 1, the logarithm is about the distance from 1.
	distance, _ := d.Sub(One)
	if distance.IsZero() {
		return 0
	}
	return distance.Exponent() - 1
}

// log10 estimates the logarithm of a number's size from its leading groups of digits.
func (d Decimal) log10(groups int64) float64 {
	weight, _ := d.leadingGroup()
	coefficient, scale := d.Big()
	dropped := (weight + 1 - groups) * groupDigits
	leading := rescale(coefficient.Abs(coefficient), scale, -dropped, TowardZero).Int64()
	// Zeros are moved to the exponent, so that a power of ten gives an integer.
	for ; leading%10 == 0; dropped++ {
		leading /= 10
	}
	return math.Log10(float64(leading)) + float64(dropped)
}

// Log returns the logarithm of n to the base d.
func (d Decimal) Log(n Decimal) (Decimal, error) {
	switch {
	case d.IsNaN(), n.IsNaN():
		return NaN, nil
	case (d.IsInf() || n.IsInf()) && min(d.Sign(), n.Sign()) < 0:
		return Zero, ErrNegativeLogarithm
	case d.Sign() <= 0:
		return Zero, d.checkLogarithm()
	case n.Sign() <= 0:
		return Zero, n.checkLogarithm()
	case d.IsInf(), n.IsInf():
		return n.divideSpecial(d)
	case d.Compare(One) == 0:
		return Zero, ErrDivisionByZero
	}
	baseWeight := d.lnWeight()
	weight := n.lnWeight() - baseWeight
	scale := computedScale(minSignificantDigits-weight, d, n)
	digits := scale + max(weight, 0) - min(baseWeight, 0)
	quotient := logarithm(n.bigFloat(digits))
	return roundFloat(quotient.Quo(quotient, logarithm(d.bigFloat(digits))), scale)
}

// Pow returns d^exponent.
func (d Decimal) Pow(exponent Decimal) (Decimal, error) {
	switch {
	case d.IsZero() && exponent.Sign() < 0:
		return Zero, ErrZeroToNegative
	case d.Sign() < 0 && exponent.IsFinite() && !exponent.IsInteger():
		return Zero, ErrComplexPower
	case !d.IsFinite() || !exponent.IsFinite():
		return d.powSpecial(exponent), nil
	}
	var power Decimal
	var err error
	if n, ok := exponent.Int64(); ok && n == int64(int32(n)) && exponent.IsInteger() {
		power, err = d.Abs().powInteger(n, exponent)
	} else {
		power, err = d.Abs().powReal(exponent)
	}
	if d.Sign() < 0 && exponent.isOdd() {
		power = power.Neg()
	}
	return power, err
}

func (d Decimal) isOdd() bool {
	remainder, _ := d.Mod(FromInt(2))
	return remainder.Sign() != 0
}

// powSpecial follows C's pow for NaN and the infinities.
func (d Decimal) powSpecial(exponent Decimal) Decimal {
	growth := d.Abs().Compare(One) * exponent.Sign()
	switch {
	case exponent.IsZero(), d.Compare(One) == 0:
		return One
	case d.IsNaN(), exponent.IsNaN():
		return NaN
	case growth == 0:
		return One
	case growth < 0:
		return Zero
	case d == NegInf && exponent.isOdd():
		return NegInf
	}
	return PosInf
}

// powInteger returns d^n, where d is not negative and exponent is n as it was written.
func (d Decimal) powInteger(n int64, exponent Decimal) (Decimal, error) {
	var weight float64
	if !d.IsZero() {
		weight = float64(n) * d.log10(minSignificantDigits/groupDigits)
	}
	switch {
	case weight > MaxIntegerDigits:
		return Zero, ErrOverflow
	case weight+1 < -maxComputedScale:
		return New(0, maxComputedScale), nil
	}
	scale := computedScale(minSignificantDigits-int64(weight), d, exponent)
	coefficient, from := d.Big()
	count := int64(magnitude(n))
	if d.IsZero() && n > 0 {
		return New(0, scale), nil
	}
	if count*max(countBigDigits(coefficient), from) <= maxExactPowerDigits {
		numerator, denominator := coefficient.Exp(coefficient, big.NewInt(count), nil), bigPower(from*count)
		if n < 0 {
			numerator, denominator = denominator, numerator
		}
		return FromBig(divideBig(shifted(numerator, scale), denominator, HalfAwayFromZero), scale)
	}
	square := d.bigFloat(scale + int64(weight) + countDigits(uint64(count)))
	power := new(big.Float).SetPrec(square.Prec()).SetInt64(1)
	for ; count > 0; count >>= 1 {
		if count&1 != 0 {
			power.Mul(power, square)
		}
		square.Mul(square, square)
	}
	if n < 0 {
		power.Quo(big.NewFloat(1), power)
	}
	return roundFloat(power, scale)
}

// powReal returns e^(exponent * ln d), where d is not negative.
func (d Decimal) powReal(exponent Decimal) (Decimal, error) {
	if d.IsZero() {
		return New(0, minSignificantDigits), nil
	}
	// The scale comes from an estimate of eight digits.
	lnWeight := d.lnWeight()
	roughScale := min(max(8-lnWeight, 0), MaxScale)
	rough, _ := d.lnToScale(roughScale)
	product, err := rough.Mul(exponent)
	if err != nil {
		product = infinity(rough.Sign() * exponent.Sign())
	}
	product, _ = product.Round(roughScale, HalfAwayFromZero)
	estimate := product.Float(64)
	if estimate < -maxPowerLogarithm {
		return New(0, maxComputedScale), nil
	}
	if estimate >= maxExpArgument {
		return Zero, ErrOverflow
	}
	weight := int64(estimate * log10E)
	scale := computedScale(minSignificantDigits-weight, d, exponent)
	digits := max(scale+weight, 0) - min(lnWeight, 0)
	ln := logarithm(d.bigFloat(digits))
	return roundFloat(exponential(ln.Mul(ln, exponent.bigFloat(digits))), scale)
}

// bigFloat returns a finite number with more than enough precision for some significant digits.
func (d Decimal) bigFloat(digits int64) *big.Float {
	coefficient, scale := d.Big()
	precision := uint(float64(max(digits, 0)+guardDigits)*math.Ln10/math.Ln2) + 64
	return new(big.Float).SetPrec(precision).Quo(new(big.Float).SetInt(coefficient),
		new(big.Float).SetInt(bigPower(scale)))
}

func roundFloat(f *big.Float, scale int64) (Decimal, error) {
	tenths, _ := f.Mul(f, new(big.Float).SetInt(bigPower(scale+1))).Int(nil)
	return FromBig(rescale(tenths, scale+1, scale, HalfAwayFromZero), scale)
}

// A series starts from an argument under 2^-seriesBits, so each term gains that many bits.
const seriesBits = 10

// isNegligible reports whether a term is too small to change a sum.
func isNegligible(term, sum *big.Float) bool {
	return term.Sign() == 0 || sum.MantExp(nil)-term.MantExp(nil) > int(sum.Prec())
}

// exponential halves x until Taylor's series is quick, and squares the sum as often. It overwrites x.
func exponential(x *big.Float) *big.Float {
	halvings := max(x.MantExp(nil)+seriesBits, 0)
	x.SetMantExp(x, -halvings)
	sum := new(big.Float).SetPrec(x.Prec()).SetInt64(1)
	term, divisor := new(big.Float).Set(x), new(big.Float)
	for i := int64(2); !isNegligible(term, sum); i++ {
		sum.Add(sum, term)
		term.Quo(term.Mul(term, x), divisor.SetInt64(i))
	}
	for range halvings {
		sum.Mul(sum, sum)
	}
	return sum
}

// logarithm takes roots until x is near 1, and sums ln x = 2 atanh((x-1)/(x+1)). It overwrites x.
func logarithm(x *big.Float) *big.Float {
	one, power := big.NewFloat(1), new(big.Float).SetPrec(x.Prec())
	doublings := 1
	for ; power.Sub(x, one).Sign() != 0 && power.MantExp(nil) > -seriesBits; doublings++ {
		x.Sqrt(x)
	}
	power.Quo(power, x.Add(x, one))
	square := x.Mul(power, power)
	sum, term, divisor := new(big.Float).Set(power), new(big.Float).SetPrec(x.Prec()), new(big.Float)
	for i := int64(3); !isNegligible(power.Mul(power, square), sum); i += 2 {
		sum.Add(sum, term.Quo(power, divisor.SetInt64(i)))
	}
	return sum.SetMantExp(sum, doublings)
}
