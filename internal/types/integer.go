package types

import (
	"math"
	"strconv"
	"strings"

	"qserver/internal/pgerr"
	"qserver/internal/types/decimal"
)

// The integer types. An oid is unsigned.
var (
	Int2 = builtin(Type{
		OID: 21, ArrayOID: 1005, Name: "int2", SQLName: "smallint", Rep: RepInt,
		Category: CategoryNumeric, Length: 2, codec: integerCodec{},
	})
	Int4 = builtin(Type{
		OID: 23, ArrayOID: 1007, Name: "int4", SQLName: "integer", Rep: RepInt,
		Category: CategoryNumeric, Length: 4, codec: integerCodec{},
	})
	Int8 = builtin(Type{
		OID: 20, ArrayOID: 1016, Name: "int8", SQLName: "bigint", Rep: RepInt,
		Category: CategoryNumeric, Length: 8, codec: integerCodec{},
	})
	Oid = builtin(Type{
		OID: 26, ArrayOID: 1028, Name: "oid", SQLName: "oid", Rep: RepInt,
		Category: CategoryNumeric, Length: 4, Preferred: true, codec: oidCodec{},
	})
)

// Wrap returns the low bits of n that a signed integer type holds. It is n just where n fits.
func (t *Type) Wrap(n int64) int64 {
	unused := uint(64-8*t.Length) & 63
	return n << unused >> unused
}

// OutOfRange returns the error for a result that an integer type cannot hold.
func (t *Type) OutOfRange() error {
	return pgerr.New(pgerr.NumericValueOutOfRange, "%s out of range", t)
}

// RoundDecimal returns the value of an integer type that is nearest to a numeric.
func (t *Type) RoundDecimal(d decimal.Decimal) (int64, error) {
	n, ok := d.Int64()
	switch {
	case ok && t.Wrap(n) == n:
		return n, nil
	case d.IsNaN():
		return 0, pgerr.New(pgerr.FeatureNotSupported, "cannot convert NaN to %s", t)
	case d.IsInf():
		return 0, pgerr.New(pgerr.FeatureNotSupported, "cannot convert infinity to %s", t)
	}
	return 0, t.OutOfRange()
}

func inputOutOfRange(t *Type, text string) error {
	return pgerr.New(pgerr.NumericValueOutOfRange, `value "%s" is out of range for type %s`, text, t)
}

type integerCodec struct{}

func (integerCodec) parseText(t *Type, text string, _ *Env) (Value, error) {
	if n, ok := parsePlainInteger(text); ok && t.Wrap(n) == n {
		return IntValue(n), nil
	}
	unsigned, negative := decimal.CutSign(strings.Trim(text, decimal.Whitespace))
	digits, base, rest := decimal.CutInteger(unsigned)
	if digits == "" {
		return Value{}, invalidInput(t, text)
	}
	// Digits beyond 64 bits read as the greatest value.
	size, _ := strconv.ParseUint(digits, base, 64)
	limit := uint64(1) << (8*t.Length - 1)
	switch {
	// PostgreSQL notices junk first, unless a digit before the last already overflows.
	case rest != "" && size/uint64(base) <= limit/uint64(base):
		return Value{}, invalidInput(t, text)
	case size > limit || (size == limit && !negative):
		return Value{}, inputOutOfRange(t, text)
	case negative:
		return IntValue(-int64(size)), nil
	}
	return IntValue(int64(size)), nil
}

// parsePlainInteger reads the usual form, where it surely fits an int64.
func parsePlainInteger(text string) (n int64, ok bool) {
	digits, negative := decimal.CutSign(text)
	if digits == "" || len(digits) > decimal.MaxPower {
		return 0, false
	}
	for i := range len(digits) {
		digit := digits[i] - '0'
		if digit > 9 {
			return 0, false
		}
		n = n*10 + int64(digit)
	}
	if negative {
		n = -n
	}
	return n, true
}

func (integerCodec) appendText(_ *Type, dst []byte, v Value, _ *Env) []byte {
	return strconv.AppendInt(dst, v.Word, 10)
}

func (integerCodec) parseBinary(t *Type, data []byte, _ *Env) (Value, error) {
	if err := requireSize(data, int(t.Length)); err != nil {
		return Value{}, err
	}
	var n int64
	for _, b := range data {
		n = n<<8 | int64(b)
	}
	return IntValue(t.Wrap(n)), nil
}

func (integerCodec) appendBinary(t *Type, dst []byte, v Value, _ *Env) []byte {
	for shift := 8 * (t.Length - 1); shift >= 0; shift -= 8 {
		dst = append(dst, byte(v.Word>>shift))
	}
	return dst
}

type oidCodec struct{ integerCodec }

// parseText reads C's notation, where a leading 0 means octal. A negative number wraps around.
func (oidCodec) parseText(t *Type, text string, _ *Env) (Value, error) {
	number := strings.Trim(text, decimal.Whitespace)
	n, err := strconv.ParseInt(number, 0, 64)
	switch {
	case n == 0 && err != nil, isGoNotation(number):
		return Value{}, invalidInput(t, text)
	case n < math.MinInt32 || n > math.MaxUint32:
		return Value{}, inputOutOfRange(t, text)
	}
	return IntValue(int64(uint32(n))), nil
}

// isGoNotation reports whether a number is spelled in a way that Go reads and C does not.
func isGoNotation(number string) bool {
	return strings.ContainsAny(number, "_oO") || strings.ContainsAny(number, "bB") && !strings.ContainsAny(number, "xX")
}

func (c oidCodec) parseBinary(t *Type, data []byte, env *Env) (Value, error) {
	signed, err := c.integerCodec.parseBinary(t, data, env)
	return IntValue(int64(uint32(signed.Word))), err
}
