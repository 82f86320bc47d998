package types

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"qserver/internal/pgerr"
	"qserver/internal/types/bitstring"
)

// The bit string types. A value is a bitstring.Bits, and the modifier is a number of bits.
var (
	Bit = builtin(Type{
		OID: 1560, ArrayOID: 1561, Name: "bit", SQLName: "bit", Rep: RepBytes,
		Category: CategoryBitString, Length: -1, codec: bitCodec{},
	})
	Varbit = builtin(Type{
		OID: 1562, ArrayOID: 1563, Name: "varbit", SQLName: "bit varying", Rep: RepBytes,
		Category: CategoryBitString, Preferred: true, Length: -1, codec: bitCodec{isVarying: true},
	})
)

// PostgreSQL's limits on the length of any bit string, and on a declared length.
const (
	MaxBits         = math.MaxInt32 - 7
	maxDeclaredBits = 8 * 10 << 20
)

type bitCodec struct{ isVarying bool }

func (bitCodec) encodeMod(t *Type, args []int32) (int32, error) {
	switch {
	case len(args) != 1:
		return 0, pgerr.New(pgerr.InvalidParameterValue, "invalid type modifier")
	case args[0] < 1:
		return 0, pgerr.New(pgerr.InvalidParameterValue, "length for type %s must be at least 1", t.Name)
	case args[0] > maxDeclaredBits:
		return 0, pgerr.New(pgerr.InvalidParameterValue, "length for type %s cannot exceed %d", t.Name, maxDeclaredBits)
	}
	return args[0], nil
}

func (bitCodec) formatMod(t *Type) string { return fmt.Sprintf("%s(%d)", t.SQLName, t.Mod) }

// FitBits applies the modifier of a bit string type. Only an explicit cast cuts or pads a value.
func (t *Type) FitBits(bits bitstring.Bits, isExplicit bool) (bitstring.Bits, error) {
	switch length, isVarying := int(t.Mod), t.codec.(bitCodec).isVarying; {
	case t.Mod == NoMod, bits.Len() == length, isVarying && bits.Len() < length:
		return bits, nil
	case isExplicit:
		return bits.Window(0, length), nil
	case isVarying:
		return "", pgerr.New(pgerr.StringDataRightTruncation, "bit string too long for type bit varying(%d)", length)
	default:
		return "", pgerr.New(pgerr.StringDataLengthMismatch,
			"bit string length %d does not match type bit(%d)", bits.Len(), length)
	}
}

func (bitCodec) parseText(t *Type, text string, _ *Env) (Value, error) {
	bits, err := bitstring.Parse(text)
	if err == nil {
		bits, err = t.FitBits(bits, false)
	}
	return TextValue(string(bits)), err
}

func (bitCodec) appendText(_ *Type, dst []byte, v Value, _ *Env) []byte {
	return bitstring.Bits(v.Bytes).AppendText(dst)
}

func (bitCodec) parseBinary(t *Type, data []byte, _ *Env) (Value, error) {
	in := binaryReader{data: data}
	length := int(in.int32())
	if length < 0 || length > MaxBits {
		return Value{}, pgerr.New(pgerr.InvalidBinaryRepresentation, "invalid length in external bit string")
	}
	if err := cmp.Or(in.err, requireSize(in.data, bitstring.Size(length))); err != nil {
		return Value{}, err
	}
	bits, err := t.FitBits(bitstring.Make(length, func(i int) byte { return in.data[i] }), false)
	return TextValue(string(bits)), err
}

func (bitCodec) appendBinary(_ *Type, dst []byte, v Value, _ *Env) []byte {
	bits := bitstring.Bits(v.Bytes)
	return append(appendInt32s(dst, int32(bits.Len())), bits.Bytes()...)
}

// appendKey ends with how many bits the last byte has, which settles the order of values that pad alike.
func (bitCodec) appendKey(_ *Type, dst []byte, v Value) []byte {
	bits := bitstring.Bits(v.Bytes)
	return append(appendBytesKey(dst, bits.Bytes()), byte((bits.Len()+7)%8))
}

func (bitCodec) compare(a, b Value) int {
	left, right := bitstring.Bits(a.Bytes), bitstring.Bits(b.Bytes)
	return cmp.Or(strings.Compare(left.Bytes(), right.Bytes()), cmp.Compare(left.Len(), right.Len()))
}
