// Package decimal is the exact arithmetic of SQL's numeric type. Results have
// PostgreSQL's digits and display scale.
//
// Nearly all numbers in a database fit 64 bits, so each operation tries that
// first, then 128 bits, and turns to math/big only beyond.
package decimal

import (
	"math"
	"math/big"
	"math/bits"
	"unsafe"

	"qserver/internal/pgerr"
)

// Decimal is Coefficient * 10^-Scale, unless Scale is one of the marks. Scale
// is also the number of digits shown after the point, so 1.0 and 1.00 are equal
// but distinct. Each has one form: it is wide only if it has to be.
type Decimal struct {
	Coefficient, Scale int64
	// Wide is a sign byte, a two-byte scale and the magnitude, all big-endian.
	// The form is stored, so it must not change.
	Wide string
}

// The marks that stand in Decimal.Scale.
const (
	MarkNaN int64 = -1 - iota
	MarkPosInf
	MarkNegInf
	MarkWide
)

// The limits of the type: digits after and before the point.
const (
	MaxScale         = 16383
	MaxIntegerDigits = 131072
)

const wideHeaderBytes = 3

// Some values that arithmetic needs.
var (
	NaN    = Decimal{Scale: MarkNaN}
	PosInf = Decimal{Scale: MarkPosInf}
	NegInf = Decimal{Scale: MarkNegInf}
	Zero   = Decimal{}
	One    = Decimal{Coefficient: 1}
)

// The errors of arithmetic.
var (
	ErrOverflow       error = pgerr.New(pgerr.NumericValueOutOfRange, "value overflows numeric format")
	ErrDivisionByZero error = pgerr.New(pgerr.DivisionByZero, "division by zero")
)

// MaxPower is the greatest n for which 10^n fits an int64.
const MaxPower = 18

// powers are the powers of ten that fit a uint64.
var powers = func() (table [MaxPower + 2]uint64) {
	table[0] = 1
	for i := 1; i < len(table); i++ {
		table[i] = 10 * table[i-1]
	}
	return table
}()

// Power returns 10^n, for n up to MaxPower.
func Power(n int64) int64 { return int64(powers[n]) }

// bigPower returns 10^n as a new number.
func bigPower(n int64) *big.Int {
	if n <= MaxPower {
		return big.NewInt(Power(n))
	}
	power := big.NewInt(10)
	return power.Exp(power, big.NewInt(n), nil)
}

// New returns coefficient * 10^-scale, for a scale from 0 to MaxScale.
func New(coefficient, scale int64) Decimal { return Decimal{Coefficient: coefficient, Scale: scale} }

// FromInt returns an integer.
func FromInt(n int64) Decimal { return Decimal{Coefficient: n} }

// FromBig returns coefficient * 10^-scale. A negative scale is displayed as 0.
func FromBig(coefficient *big.Int, scale int64) (Decimal, error) {
	switch {
	case scale > MaxScale:
		return Zero, ErrOverflow
	case coefficient.Sign() == 0:
		return New(0, max(scale, 0)), nil
	case exceedsDigits(coefficient, MaxIntegerDigits+scale):
		return Zero, ErrOverflow
	case scale < 0:
		return pack(shifted(coefficient, -scale), 0), nil
	}
	return pack(coefficient, scale), nil
}

// pack is FromBig for a number that is known to be within the limits.
func pack(coefficient *big.Int, scale int64) Decimal {
	if coefficient.IsInt64() {
		return New(coefficient.Int64(), scale)
	}
	wide := make([]byte, wideHeaderBytes+(coefficient.BitLen()+7)/8)
	coefficient.FillBytes(wide[wideHeaderBytes:])
	return sealWide(wide, coefficient.Sign() < 0, scale)
}

// sealWide fills the header of a wide number, whose memory it takes over.
func sealWide(wide []byte, negative bool, scale int64) Decimal {
	if negative {
		wide[0] = 1
	}
	wide[1], wide[2] = byte(scale>>8), byte(scale)
	return Decimal{Scale: MarkWide, Wide: unsafe.String(&wide[0], len(wide))}
}

// Big returns the coefficient of a finite number, as a new value, and its display scale.
func (d Decimal) Big() (coefficient *big.Int, scale int64) {
	if d.Scale != MarkWide {
		return big.NewInt(d.Coefficient), d.Scale
	}
	coefficient = new(big.Int).SetBytes([]byte(d.Wide[wideHeaderBytes:]))
	if d.Wide[0] != 0 {
		coefficient.Neg(coefficient)
	}
	return coefficient, d.DisplayScale()
}

// DisplayScale returns the number of digits that a finite number shows after the point.
func (d Decimal) DisplayScale() int64 {
	if d.Scale == MarkWide {
		return int64(d.Wide[1])<<8 | int64(d.Wide[2])
	}
	return d.Scale
}

// IsNarrow reports whether the number is finite and held in Coefficient.
func (d Decimal) IsNarrow() bool { return d.Scale >= 0 }

// IsFinite reports whether the number is neither NaN nor an infinity.
func (d Decimal) IsFinite() bool { return d.Scale >= 0 || d.Scale == MarkWide }

// IsNaN reports whether the number is NaN.
func (d Decimal) IsNaN() bool { return d.Scale == MarkNaN }

// IsInf reports whether the number is either infinity.
func (d Decimal) IsInf() bool { return d.Scale == MarkPosInf || d.Scale == MarkNegInf }

// IsZero reports whether the number is zero, at any scale.
func (d Decimal) IsZero() bool { return d.Scale >= 0 && d.Coefficient == 0 }

// Sign returns -1, 0 or 1. It is 0 for NaN.
func (d Decimal) Sign() int {
	switch {
	case d.Coefficient > 0, d.Scale == MarkPosInf:
		return 1
	case d.Coefficient < 0, d.Scale == MarkNegInf:
		return -1
	case d.Scale == MarkWide:
		return 1 - 2*int(d.Wide[0])
	}
	return 0
}

// infinity returns the infinity with a sign, or NaN for 0.
func infinity(sign int) Decimal {
	switch {
	case sign > 0:
		return PosInf
	case sign < 0:
		return NegInf
	}
	return NaN
}

// Neg returns -d.
func (d Decimal) Neg() Decimal {
	switch {
	case !d.IsFinite():
		return infinity(-d.Sign())
	case d.IsNarrow() && d.Coefficient != math.MinInt64:
		return New(-d.Coefficient, d.Scale)
	}
	if n, ok := d.Medium(); ok {
		return n.Neg().Decimal(d.DisplayScale())
	}
	coefficient, scale := d.Big()
	return pack(coefficient.Neg(coefficient), scale)
}

// Abs returns the absolute value.
func (d Decimal) Abs() Decimal {
	if d.Sign() < 0 {
		return d.Neg()
	}
	return d
}

func magnitude(n int64) uint64 {
	if n < 0 {
		return -uint64(n)
	}
	return uint64(n)
}

// countDigits returns the number of decimal digits in n, which is 0 for 0.
func countDigits(n uint64) int64 {
	// 1233/4096 is just under log10(2).
	digits := int64(bits.Len64(n)) * 1233 >> 12
	if n >= powers[digits] {
		digits++
	}
	return digits
}

// exceedsDigits reports whether |n| is at least 10^digits.
func exceedsDigits(n *big.Int, digits int64) bool {
	estimate := float64(n.BitLen()) * math.Ln2 / math.Ln10
	if math.Abs(estimate-float64(digits)) > 1 {
		return estimate > float64(digits)
	}
	return n.CmpAbs(bigPower(max(digits, 0))) >= 0
}

// countBigDigits returns the number of decimal digits in n.
func countBigDigits(n *big.Int) int64 {
	digits := int64(float64(n.BitLen()) * math.Ln2 / math.Ln10)
	if exceedsDigits(n, digits) {
		digits++
	}
	return digits
}

// Exponent returns the n for which a finite number other than zero is at least 10^(n-1) and under 10^n in size.
func (d Decimal) Exponent() int64 {
	if d.IsNarrow() {
		return countDigits(magnitude(d.Coefficient)) - d.Scale
	}
	coefficient, scale := d.Big()
	return countBigDigits(coefficient) - scale
}

// shifted returns n * 10^digits. It returns n itself for 0 digits.
func shifted(n *big.Int, digits int64) *big.Int {
	if digits == 0 {
		return n
	}
	power := bigPower(digits)
	return power.Mul(power, n)
}
