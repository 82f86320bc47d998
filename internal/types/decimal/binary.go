package decimal

import (
	"encoding/binary"
	"math/big"

	"qserver/internal/pgerr"
)

// The binary format is 16-bit words: the number of groups, the first group's
// weight, the sign, the display scale, and then the groups.
const (
	BinaryHeaderBytes = 8

	signPositive = 0x0000
	signNegative = 0x4000
	signNaN      = 0xC000
	signPosInf   = 0xD000
	signNegInf   = 0xF000

	// infinityScale is the display scale that PostgreSQL happens to send with an infinity.
	infinityScale = 32
)

// BinarySize returns the size of the value that starts with a header.
func BinarySize(header []byte) int {
	return BinaryHeaderBytes + 2*int(binary.BigEndian.Uint16(header))
}

// ParseBinary reads PostgreSQL's binary format. The data is of its BinarySize.
func ParseBinary(data []byte) (Decimal, error) {
	word := func(i int) int64 { return int64(binary.BigEndian.Uint16(data[2*i:])) }
	groups, weight, sign, scale := word(0), int64(int16(word(1))), word(2), word(3)
	switch {
	case sign == signNaN:
		return NaN, nil
	case sign == signPosInf:
		return PosInf, nil
	case sign == signNegInf:
		return NegInf, nil
	case sign != signPositive && sign != signNegative:
		return Zero, invalidBinary("sign")
	case scale > MaxScale:
		return Zero, invalidBinary("scale")
	}
	coefficient, base, group := new(big.Int), big.NewInt(groupBase), new(big.Int)
	for i := range int(groups) {
		if group.SetInt64(word(4+i)).Cmp(base) >= 0 {
			return Zero, invalidBinary("digit")
		}
		coefficient.Add(coefficient.Mul(coefficient, base), group)
	}
	if sign == signNegative {
		coefficient.Neg(coefficient)
	}
	return FromBig(rescale(coefficient, (groups-1-weight)*groupDigits, scale, TowardZero), scale)
}

func invalidBinary(part string) error {
	return pgerr.New(pgerr.InvalidBinaryRepresentation, `invalid %s in external "numeric" value`, part)
}

// AppendBinary appends the number in PostgreSQL's binary format.
func (d Decimal) AppendBinary(dst []byte) []byte {
	switch {
	case d.IsNaN():
		return appendWords(dst, 0, 0, signNaN, 0)
	case d == PosInf:
		return appendWords(dst, 0, 0, signPosInf, infinityScale)
	case d == NegInf:
		return appendWords(dst, 0, 0, signNegInf, infinityScale)
	case d.IsZero():
		return appendWords(dst, 0, 0, signPositive, d.Scale)
	}
	var buffer [24]byte
	digits := d.appendDigits(buffer[:0])
	exponent := int64(len(digits)) - d.DisplayScale()
	for digits[len(digits)-1] == '0' {
		digits = digits[:len(digits)-1]
	}
	weight := (exponent - 1) >> 2
	leadingZeros := int((weight+1)*groupDigits - exponent)
	sign := int64(signPositive)
	if d.Sign() < 0 {
		sign = signNegative
	}
	dst = appendWords(dst, int64(leadingZeros+len(digits)+groupDigits-1)/groupDigits, weight, sign, d.DisplayScale())
	for start := -leadingZeros; start < len(digits); start += groupDigits {
		var group int64
		for i := start; i < start+groupDigits; i++ {
			group *= 10
			if 0 <= i && i < len(digits) {
				group += int64(digits[i] - '0')
			}
		}
		dst = appendWords(dst, group)
	}
	return dst
}

func appendWords(dst []byte, words ...int64) []byte {
	for _, word := range words {
		dst = binary.BigEndian.AppendUint16(dst, uint16(word))
	}
	return dst
}
