package decimal

import (
	"encoding/binary"
	"math/bits"
)

// Int128 is a two's complement integer. It holds any product of two int64s,
// and any sum of fewer than 2^63 of them.
type Int128 struct {
	Low  uint64
	High int64
}

// Widen returns n as an Int128.
func Widen(n int64) Int128 { return Int128{Low: uint64(n), High: n >> 63} }

// Product returns a * b.
func Product(a, b int64) Int128 {
	high, low := bits.Mul64(uint64(a), uint64(b))
	return Int128{Low: low, High: int64(high) - a>>63&b - b>>63&a}
}

// Add returns n + other, which wraps around on overflow.
func (n Int128) Add(other Int128) Int128 {
	low, carry := bits.Add64(n.Low, other.Low, 0)
	high, _ := bits.Add64(uint64(n.High), uint64(other.High), carry)
	return Int128{Low: low, High: int64(high)}
}

// Neg returns -n.
func (n Int128) Neg() Int128 { return Int128{Low: ^n.Low, High: ^n.High}.Add(Widen(1)) }

// IsInt64 reports whether int64(n.Low) is the whole number.
func (n Int128) IsInt64() bool { return n.High == int64(n.Low)>>63 }

// mediumBits is the size of a medium number: one of two whose sum surely fits.
const mediumBits = 126

// IsMedium reports whether n may be added to another medium number.
func (n Int128) IsMedium() bool { return (n.High^n.High>>63)>>(mediumBits-64) == 0 }

// Medium returns the coefficient of a finite number, if it is medium. Most quotients are.
func (d Decimal) Medium() (n Int128, ok bool) {
	if d.Scale != MarkWide || len(d.Wide) > wideHeaderBytes+16 {
		return Widen(d.Coefficient), d.IsNarrow()
	}
	var word [16]byte
	copy(word[wideHeaderBytes+16-len(d.Wide):], d.Wide[wideHeaderBytes:])
	n = Int128{Low: binary.BigEndian.Uint64(word[8:]), High: int64(binary.BigEndian.Uint64(word[:]))}
	return n.withSign(d.Wide[0] != 0), n.High >= 0 && n.IsMedium()
}

func (n Int128) withSign(negative bool) Int128 {
	if negative {
		return n.Neg()
	}
	return n
}

func (n Int128) abs() Int128 { return n.withSign(n.High < 0) }

// times returns n * factor, if that is medium.
func (n Int128) times(factor uint64) (product Int128, ok bool) {
	size := n.abs()
	carry, low := bits.Mul64(size.Low, factor)
	lost, high := bits.Mul64(uint64(size.High), factor)
	high, carry = bits.Add64(high, carry, 0)
	return Int128{Low: low, High: int64(high)}.withSign(n.High < 0), lost|carry|high>>(mediumBits-64) == 0
}

// Shift returns n * 10^digits, if that is medium.
func (n Int128) Shift(digits int64) (product Int128, ok bool) {
	for ok = n.IsMedium(); ok && digits > 0 && n != (Int128{}); digits -= MaxPower {
		n, ok = n.times(powers[min(digits, MaxPower)])
	}
	return n, ok
}

// divide returns n / divisor, and the size of the remainder.
func (n Int128) divide(divisor uint64, mode Rounding) (quotient Int128, remainder uint64) {
	size := n.abs()
	remainder = uint64(size.High)
	if remainder >= divisor {
		quotient.High, remainder = int64(remainder/divisor), remainder%divisor
	}
	quotient.Low, remainder = bits.Div64(remainder, size.Low, divisor)
	if remainder != 0 && mode.awayFromZero(n.High < 0, remainder >= divisor-remainder) {
		quotient = quotient.Add(Widen(1))
	}
	return quotient.withSign(n.High < 0), remainder
}

// Decimal returns n * 10^-scale.
func (n Int128) Decimal(scale int64) Decimal {
	if n.IsInt64() {
		return New(int64(n.Low), scale)
	}
	negative := n.High < 0
	n = n.abs()
	wide := make([]byte, wideHeaderBytes+16)
	binary.BigEndian.PutUint64(wide[wideHeaderBytes:], uint64(n.High))
	binary.BigEndian.PutUint64(wide[wideHeaderBytes+8:], n.Low)
	// The header moves up over the magnitude's leading zeros.
	return sealWide(wide[bits.LeadingZeros64(uint64(n.High))/8:], negative, scale)
}
