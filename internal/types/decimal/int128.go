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

// Decimal returns n * 10^-scale.
func (n Int128) Decimal(scale int64) Decimal {
	if n.IsInt64() {
		return New(int64(n.Low), scale)
	}
	negative := n.High < 0
	if negative {
		n = n.Neg()
	}
	wide := make([]byte, wideHeaderBytes+16)
	binary.BigEndian.PutUint64(wide[wideHeaderBytes:], uint64(n.High))
	binary.BigEndian.PutUint64(wide[wideHeaderBytes+8:], n.Low)
	// The header moves up over the magnitude's leading zeros.
	return sealWide(wide[bits.LeadingZeros64(uint64(n.High))/8:], negative, scale)
}
