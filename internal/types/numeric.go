package types

import (
	"fmt"

	"qserver/internal/pgerr"
	"qserver/internal/types/decimal"
)

// Numeric is the exact decimal type. Package decimal has its arithmetic.
var Numeric = builtin(Type{
	OID: 1700, ArrayOID: 1231, Name: "numeric", SQLName: "numeric",
	Rep: RepNumeric, Category: CategoryNumeric, Length: -1, codec: numericCodec{},
})

// NumericValue returns a value of type numeric.
func NumericValue(d decimal.Decimal) Value {
	return Value{Word: d.Coefficient, High: d.Scale, Bytes: d.Wide}
}

// Decimal returns a value of type numeric.
func (v Value) Decimal() decimal.Decimal {
	return decimal.Decimal{Coefficient: v.Word, Scale: v.High, Wide: v.Bytes}
}

// A numeric's modifier has the precision above bit 16, and a signed scale in its low bits.
const (
	maxNumericPrecision = 1000
	numericScaleBits    = 11
)

// NumericLimits returns the precision and scale of a numeric type that has a modifier.
func (t *Type) NumericLimits() (precision, scale int64) {
	mod := int64(t.Mod - lengthWordBytes)
	return mod >> 16, mod << (64 - numericScaleBits) >> (64 - numericScaleBits)
}

type numericCodec struct{}

func (numericCodec) encodeMod(_ *Type, args []int32) (int32, error) {
	if len(args) == 0 || len(args) > 2 {
		return 0, pgerr.New(pgerr.InvalidParameterValue, "invalid NUMERIC type modifier")
	}
	precision, scale := args[0], int32(0)
	if len(args) == 2 {
		scale = args[1]
	}
	switch {
	case precision < 1 || precision > maxNumericPrecision:
		return 0, pgerr.New(pgerr.InvalidParameterValue,
			"NUMERIC precision %d must be between 1 and %d", precision, maxNumericPrecision)
	case scale < -maxNumericPrecision || scale > maxNumericPrecision:
		return 0, pgerr.New(pgerr.InvalidParameterValue,
			"NUMERIC scale %d must be between %d and %d", scale, -maxNumericPrecision, maxNumericPrecision)
	}
	return (precision<<16 | scale&(1<<numericScaleBits-1)) + lengthWordBytes, nil
}

func (numericCodec) formatMod(t *Type) string {
	precision, scale := t.NumericLimits()
	return fmt.Sprintf("numeric(%d,%d)", precision, scale)
}

func (numericCodec) fit(t *Type, d decimal.Decimal, err error) (Value, error) {
	if err == nil && t.Mod != NoMod {
		d, err = d.Fit(t.NumericLimits())
	}
	return NumericValue(d), err
}

func (c numericCodec) parseText(t *Type, text string, _ *Env) (Value, error) {
	d, err := decimal.Parse(text)
	return c.fit(t, d, err)
}

func (numericCodec) appendText(_ *Type, dst []byte, v Value, _ *Env) []byte {
	return v.Decimal().AppendText(dst)
}

func (c numericCodec) parseBinary(t *Type, data []byte, _ *Env) (Value, error) {
	size := decimal.BinaryHeaderBytes
	if len(data) >= size {
		size = decimal.BinarySize(data)
	}
	if err := requireSize(data, size); err != nil {
		return Value{}, err
	}
	d, err := decimal.ParseBinary(data)
	return c.fit(t, d, err)
}

func (numericCodec) appendBinary(_ *Type, dst []byte, v Value, _ *Env) []byte {
	return v.Decimal().AppendBinary(dst)
}

func (numericCodec) appendKey(_ *Type, dst []byte, v Value) []byte { return v.Decimal().AppendKey(dst) }

func (numericCodec) compare(a, b Value) int { return a.Decimal().Compare(b.Decimal()) }
