package types

import (
	"encoding/binary"
	"math"
	"strings"

	"qserver/internal/pgerr"
)

// Point is two float8 coordinates, stored as its binary format has them. It has no equality or order.
var Point = builtin(Type{
	OID: 600, ArrayOID: 1017, Name: "point", SQLName: "point", Rep: RepBytes,
	Category: CategoryGeometric, Length: pointBytes, unordered: true, codec: pointCodec{},
})

const pointBytes = 16

// PointValue returns a point.
func PointValue(x, y float64) Value {
	stored := Float8.AppendBinary(make([]byte, 0, pointBytes), FloatValue(x), nil)
	return TextValue(AsText(Float8.AppendBinary(stored, FloatValue(y), nil)))
}

// Point returns the coordinates of a point. The empty bytes beneath a NULL read as the origin.
func (v Value) Point() (x, y float64) {
	var stored [pointBytes]byte
	copy(stored[:], v.Bytes)
	return math.Float64frombits(binary.BigEndian.Uint64(stored[:])),
		math.Float64frombits(binary.BigEndian.Uint64(stored[pointBytes/2:]))
}

type pointCodec struct{ byteaCodec }

func (pointCodec) parseText(t *Type, text string, env *Env) (Value, error) {
	pair, isOpened := strings.CutPrefix(trimSpace(text), "(")
	pair, after, isClosed := strings.Cut(pair, ")")
	first, second, _ := strings.Cut(pair, ",")
	x, err := Float8.ParseText(first, env)
	var y Value
	if err == nil {
		y, err = Float8.ParseText(second, env)
	}
	if pgerr.Is(err, pgerr.InvalidTextRepresentation) ||
		(err == nil && (isOpened != isClosed || trimSpace(after) != "")) {
		err = invalidInput(t, text)
	}
	return PointValue(x.Float(), y.Float()), err
}

func (pointCodec) appendText(_ *Type, dst []byte, v Value, env *Env) []byte {
	x, y := v.Point()
	dst = Float8.AppendText(append(dst, '('), FloatValue(x), env)
	return append(Float8.AppendText(append(dst, ','), FloatValue(y), env), ')')
}

func (pointCodec) parseBinary(_ *Type, data []byte, _ *Env) (Value, error) {
	// Storing it afresh makes every NaN the same.
	return PointValue(TextValue(AsText(data)).Point()), requireSize(data, pointBytes)
}
