package types

import (
	"encoding/hex"
	"strings"

	"qserver/internal/pgerr"
	"qserver/internal/types/sketch"
)

// The sketches. A value is its encoding. Their OIDs are among those that no release of PostgreSQL uses.
var (
	PercentileSketch = builtin(Type{
		OID: 9810, ArrayOID: 9811, Name: "percentile_sketch", SQLName: "percentile_sketch",
		Rep: RepBytes, Category: CategoryUser, Length: -1,
		codec: &sketchCodec{check: func(data string) error { return new(sketch.Quantiles).Decode(data) }},
	})
	HyperLogLog = builtin(Type{
		OID: 9812, ArrayOID: 9813, Name: "hyperloglog", SQLName: "hyperloglog",
		Rep: RepBytes, Category: CategoryUser, Length: -1,
		codec: &sketchCodec{check: func(data string) error { return new(sketch.Distinct).Decode(data) }},
	})
)

// sketchCodec writes an encoding as bytea's hex format does, whatever bytea_output says.
type sketchCodec struct {
	byteaCodec
	check func(data string) error
}

func (c *sketchCodec) parseText(t *Type, text string, _ *Env) (Value, error) {
	digits, isHex := strings.CutPrefix(text, `\x`)
	data, err := hex.DecodeString(digits)
	if !isHex || err != nil {
		return Value{}, invalidInput(t, text)
	}
	return c.checked(t, string(data), pgerr.InvalidTextRepresentation)
}

func (*sketchCodec) appendText(_ *Type, dst []byte, v Value, _ *Env) []byte {
	return hex.AppendEncode(append(dst, `\x`...), []byte(v.Bytes))
}

func (c *sketchCodec) parseBinary(t *Type, data []byte, _ *Env) (Value, error) {
	return c.checked(t, string(data), pgerr.InvalidBinaryRepresentation)
}

func (c *sketchCodec) checked(t *Type, data string, code pgerr.Code) (Value, error) {
	if err := c.check(data); err != nil {
		return Value{}, pgerr.New(code, "invalid value for type %s: %v", t, err)
	}
	return TextValue(data), nil
}
