package types

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"qserver/internal/pgerr"
	"qserver/internal/types/decimal"
)

// The floating-point types.
var (
	Float4 = builtin(Type{
		OID: 700, ArrayOID: 1021, Name: "float4", SQLName: "real", Rep: RepFloat, Category: CategoryNumeric,
		Length: 4, codec: &floatCodec{size: 32, mantissaBits: 24, digits: decimal.Float4Digits},
	})
	Float8 = builtin(Type{
		OID: 701, ArrayOID: 1022, Name: "float8", SQLName: "double precision", Rep: RepFloat, Category: CategoryNumeric,
		Length: 8, Preferred: true, codec: &floatCodec{size: 64, mantissaBits: 53, digits: decimal.Float8Digits},
	})
)

// The errors of a float result that is too large or too small for its type.
var (
	ErrFloatOverflow  error = pgerr.New(pgerr.NumericValueOutOfRange, "value out of range: overflow")
	ErrFloatUnderflow error = pgerr.New(pgerr.NumericValueOutOfRange, "value out of range: underflow")
)

type floatCodec struct {
	size, mantissaBits int
	// digits is how many decimal digits the type always keeps.
	digits int
}

func (c *floatCodec) parseText(t *Type, text string, _ *Env) (Value, error) {
	// Zero may be an underflow, and only Go allows underscores.
	if f, err := strconv.ParseFloat(text, c.size); err == nil && f != 0 && strings.IndexByte(text, '_') < 0 {
		return FloatValue(f), nil
	}
	number := strings.Trim(text, decimal.Whitespace)
	unsigned, _ := decimal.CutSign(strings.ToLower(number))
	if unsigned == "nan" {
		return FloatValue(math.NaN()), nil
	}
	mantissa, _, _ := strings.Cut(unsigned, "e")
	spelled := number
	if strings.HasPrefix(unsigned, "0x") {
		var hasExponent bool
		if mantissa, _, hasExponent = strings.Cut(unsigned, "p"); !hasExponent {
			spelled += "p0"
		}
	}
	f, err := strconv.ParseFloat(spelled, c.size)
	switch {
	case errors.Is(err, strconv.ErrSyntax), strings.Contains(number, "_"):
		return Value{}, invalidInput(t, text)
	case err != nil, f == 0 && strings.Trim(mantissa, "0.x") != "":
		return Value{}, pgerr.New(pgerr.NumericValueOutOfRange, `"%s" is out of range for type %s`, number, t)
	}
	return FloatValue(f), nil
}

func (c *floatCodec) appendText(_ *Type, dst []byte, v Value, env *Env) []byte {
	f := v.Float()
	size := math.Abs(f)
	switch {
	case math.IsNaN(f):
		return append(dst, "NaN"...)
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(f, -1):
		return append(dst, "-Infinity"...)
	case env.ExtraFloatDigits <= 0:
		return strconv.AppendFloat(dst, f, 'g', max(c.digits+env.ExtraFloatDigits, 1), 64)
	case size == 0, size >= c.round(1e-4) && size < math.Pow10(c.digits):
		return strconv.AppendFloat(dst, f, 'f', -1, c.size)
	}
	start := len(dst)
	dst = strconv.AppendFloat(dst, f, 'e', -1, c.size)
	// PostgreSQL wants the digits nearer to f than to any other float, so 1e23 is 9.999999999999999e+22.
	for size > 1 && c.isMidpoint(dst[start:]) {
		point, end := bytes.IndexByte(dst[start:], '.'), bytes.IndexByte(dst[start:], 'e')
		if point < 0 {
			point = end - 1
		}
		dst = strconv.AppendFloat(dst[:start], f, 'e', end-point, c.size)
	}
	return dst
}

// round returns the nearest value of the type.
func (c *floatCodec) round(f float64) float64 {
	if c.size == 32 {
		return float64(float32(f))
	}
	return f
}

// isMidpoint reports whether a number such as 1.5e+20 lies just between two floats:
// whether it needs one more bit than they have.
func (c *floatCodec) isMidpoint(text []byte) bool {
	mantissa, exponentText, _ := bytes.Cut(bytes.TrimPrefix(text, []byte("-")), []byte("e+"))
	exponent, _ := parsePlainInteger(string(exponentText))
	var n uint64
	for i, digit := range mantissa {
		if digit != '.' {
			n = n*10 + uint64(digit-'0')
		}
		if i > 1 {
			exponent--
		}
	}
	// Only the odd part matters, so each power of ten counts as a five.
	n >>= bits.TrailingZeros64(n)
	for ; exponent > 0 && bits.Len64(n) <= c.mantissaBits+1; exponent-- {
		n *= 5
	}
	return exponent == 0 && bits.Len64(n) == c.mantissaBits+1
}

func (c *floatCodec) parseBinary(t *Type, data []byte, _ *Env) (Value, error) {
	if err := requireSize(data, int(t.Length)); err != nil {
		return Value{}, err
	}
	if c.size == 32 {
		return FloatValue(float64(math.Float32frombits(binary.BigEndian.Uint32(data)))), nil
	}
	return Value{Word: int64(binary.BigEndian.Uint64(data))}, nil
}

func (c *floatCodec) appendBinary(_ *Type, dst []byte, v Value, _ *Env) []byte {
	f := v.Float()
	if math.IsNaN(f) {
		// This is C's NaN. Go's has another bit set.
		f = math.Float64frombits(0x7FF8 << 48)
	}
	if c.size == 32 {
		return binary.BigEndian.AppendUint32(dst, math.Float32bits(float32(f)))
	}
	return binary.BigEndian.AppendUint64(dst, math.Float64bits(f))
}

// FloatOrder returns an integer that orders as a float does in SQL, where NaN
// equals itself and is greatest, and -0 equals 0.
func FloatOrder(f float64) int64 {
	if math.IsNaN(f) {
		return math.MaxInt64
	}
	word := int64(math.Float64bits(f))
	if word < 0 {
		return math.MinInt64 - word
	}
	return word
}

func (*floatCodec) appendKey(_ *Type, dst []byte, v Value) []byte {
	return appendIntKey(dst, FloatOrder(v.Float()))
}

func (*floatCodec) compare(a, b Value) int {
	return cmp.Compare(FloatOrder(a.Float()), FloatOrder(b.Float()))
}
