package decimal

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"qserver/internal/pgerr"
)

// Whitespace is what may surround the text of a number.
const Whitespace = " \t\n\r\v\f"

// Parse reads a number as PostgreSQL does: with a fraction and an exponent, or
// in base 2, 8 or 16, with underscores between digits, or NaN or an infinity.
func Parse(text string) (Decimal, error) {
	if d, ok := ParsePlain(text); ok {
		return d, nil
	}
	trimmed := strings.ToLower(strings.Trim(text, Whitespace))
	body, negative := CutSign(trimmed)
	switch {
	case trimmed == "nan":
		return NaN, nil
	case (body == "inf" || body == "infinity") && negative:
		return NegInf, nil
	case body == "inf" || body == "infinity":
		return PosInf, nil
	}
	digits, base, scale, ok := scanNumber(body)
	if !ok {
		return Zero, pgerr.New(pgerr.InvalidTextRepresentation, `invalid input syntax for type numeric: "%s"`, text)
	}
	// Reading digits takes quadratic time, so those that cannot fit are not read.
	digits = strings.TrimLeft(digits, "0")
	if float64(len(digits)-1)*math.Log10(float64(base)) > MaxIntegerDigits+MaxScale || scale < -math.MaxInt32/2 {
		return Zero, ErrOverflow
	}
	coefficient, _ := new(big.Int).SetString("0"+digits, base)
	if negative {
		coefficient.Neg(coefficient)
	}
	return FromBig(coefficient, scale)
}

// ParsePlain reads the usual form, such as -12.50, where it surely fits.
func ParsePlain(text string) (Decimal, bool) {
	body, negative := CutSign(text)
	if len(body) > MaxPower || body == "" || body == "." {
		return Zero, false
	}
	var d Decimal
	seenPoint := false
	for i := range len(body) {
		switch digit := body[i] - '0'; {
		case digit <= 9:
			d.Coefficient = d.Coefficient*10 + int64(digit)
		case body[i] == '.' && !seenPoint:
			seenPoint, d.Scale = true, int64(len(body)-1-i)
		default:
			return Zero, false
		}
	}
	if negative {
		d.Coefficient = -d.Coefficient
	}
	return d, true
}

// CutSign removes a leading + or -.
func CutSign(text string) (rest string, negative bool) {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[1:], text[0] == '-'
	}
	return text, false
}

// CutInteger reads the unsigned integer at the start of text, which may have a
// prefix such as 0x. The digits, without underscores, are empty if there is none.
func CutInteger(text string) (digits string, base int, rest string) {
	base = 10
	if len(text) >= 2 && text[0] == '0' {
		if prefix := strings.IndexByte("bBoOxX", text[1]); prefix >= 0 {
			base, text = [...]int{2, 8, 16}[prefix/2], strings.TrimPrefix(text[2:], "_")
		}
	}
	digits, rest = cutDigits(text, base)
	return digits, base, rest
}

// cutDigits reads digits, and drops the single underscores between them.
func cutDigits(text string, base int) (digits, rest string) {
	isDigit := func(i int) bool {
		if i >= len(text) {
			return false
		}
		return int(text[i]-'0') < min(base, 10) || (base == 16 && text[i]|0x20-'a' < 6)
	}
	end := 0
	for isDigit(end) || (end > 0 && end < len(text) && text[end] == '_' && isDigit(end+1)) {
		end++
	}
	return strings.ReplaceAll(text[:end], "_", ""), text[end:]
}

// scanNumber takes apart an unsigned number in lower case.
func scanNumber(text string) (digits string, base int, scale int64, ok bool) {
	digits, base, rest := CutInteger(text)
	if base == 10 && strings.HasPrefix(rest, ".") {
		var fraction string
		fraction, rest = cutDigits(rest[1:], base)
		digits, scale = digits+fraction, int64(len(fraction))
	}
	if base == 10 && strings.HasPrefix(rest, "e") {
		unsigned, negative := CutSign(rest[1:])
		unsigned, rest = cutDigits(unsigned, base)
		if unsigned == "" {
			return "", 0, 0, false
		}
		// An exponent out of range reads as the greatest, which overflows later.
		exponent, _ := strconv.ParseInt(unsigned, 10, 32)
		if negative {
			exponent = -exponent
		}
		scale -= exponent
	}
	return digits, base, scale, digits != "" && rest == ""
}

// appendDigits appends the magnitude of a finite number's coefficient.
func (d Decimal) appendDigits(dst []byte) []byte {
	if d.IsNarrow() {
		return strconv.AppendUint(dst, magnitude(d.Coefficient), 10)
	}
	if n, ok := d.Medium(); ok {
		if head, tail := n.abs().divide(powers[MaxPower], TowardZero); head.High == 0 {
			// The tail is written after a 1, which keeps its leading zeros and is then removed.
			dst = strconv.AppendUint(dst, head.Low, 10)
			return slices.Delete(strconv.AppendUint(dst, powers[MaxPower]+tail, 10), len(dst), len(dst)+1)
		}
	}
	coefficient, _ := d.Big()
	return coefficient.Abs(coefficient).Append(dst, 10)
}

// AppendText appends the number with all the digits of its scale, and no exponent.
func (d Decimal) AppendText(dst []byte) []byte {
	if d.Sign() < 0 {
		dst = append(dst, '-')
	}
	switch {
	case d.IsNaN():
		return append(dst, "NaN"...)
	case d.IsInf():
		return append(dst, "Infinity"...)
	}
	start, scale := len(dst), int(d.DisplayScale())
	dst = d.appendDigits(dst)
	if scale == 0 {
		return dst
	}
	digits := len(dst) - start
	if zeros := scale + 1 - digits; zeros > 0 {
		dst = slices.Grow(dst, zeros+1)[:len(dst)+zeros]
		copy(dst[start+zeros:], dst[start:])
		for i := range zeros {
			dst[start+i] = '0'
		}
	}
	point := len(dst) - scale
	dst = append(dst, 0)
	copy(dst[point+1:], dst[point:])
	dst[point] = '.'
	return dst
}

func (d Decimal) String() string { return string(d.AppendText(nil)) }

// The significant digits that a cast keeps of a float4 and a float8.
const (
	Float4Digits = 6
	Float8Digits = 15
)

// FromFloat returns a float rounded to some significant digits, at the least scale that shows them.
func FromFloat(f float64, digits int) Decimal {
	switch {
	case math.IsNaN(f):
		return NaN
	case math.IsInf(f, 0):
		return infinity(int(math.Copysign(1, f)))
	}
	var buffer [32]byte
	text := strconv.AppendFloat(buffer[:0], f, 'g', digits, 64)
	d, ok := ParsePlain(string(text))
	if !ok {
		// Every float is within the type's limits.
		d, _ = Parse(string(text))
	}
	return d
}

// Float returns the nearest float of 32 or 64 bits. Out of range, that is zero or an infinity.
func (d Decimal) Float(bitSize int) float64 {
	if bitSize == 64 && d.IsNarrow() && d.Scale <= MaxPower && magnitude(d.Coefficient) <= 1<<53 {
		// Both operands are exact, so the quotient is correctly rounded.
		return float64(d.Coefficient) / float64(Power(d.Scale))
	}
	var buffer [48]byte
	f, _ := strconv.ParseFloat(string(d.AppendText(buffer[:0])), bitSize)
	return f
}

// AppendKey appends bytes that order as the numbers do, whatever their scales:
// the class, the exponent, the first 19 digits as a word, and any other digits.
func (d Decimal) AppendKey(dst []byte) []byte {
	dst = append(dst, byte(d.class()))
	if !d.IsFinite() || d.IsZero() {
		return dst
	}
	head, tail, exponent := d.significand()
	start := len(dst)
	exponent += MaxScale
	dst = append(dst, byte(exponent>>16), byte(exponent>>8), byte(exponent))
	dst = binary.BigEndian.AppendUint64(dst, head)
	dst = append(append(dst, tail...), 0)
	if d.Sign() < 0 {
		for i := start; i < len(dst); i++ {
			dst[i] = ^dst[i]
		}
	}
	return dst
}

// significand returns the first 19 significant digits, the rest without trailing zeros, and the Exponent.
func (d Decimal) significand() (head uint64, tail []byte, exponent int64) {
	const headDigits = MaxPower + 1
	if d.IsNarrow() {
		head = magnitude(d.Coefficient)
		digits := countDigits(head)
		return head * powers[headDigits-digits], nil, digits - d.Scale
	}
	digits := d.appendDigits(nil)
	for _, digit := range digits[:headDigits] {
		head = head*10 + uint64(digit-'0')
	}
	return head, bytes.TrimRight(digits[headDigits:], "0"), int64(len(digits)) - d.DisplayScale()
}
