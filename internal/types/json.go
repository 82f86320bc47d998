package types

import (
	"qserver/internal/pgerr"
	"qserver/internal/types/jsonb"
	"qserver/internal/types/jsonpath"
	"qserver/internal/types/jsontext"
)

// The JSON types. A json or jsonpath value is its text as written, and a jsonb value is a jsonb.Value.
var (
	JSON = builtin(Type{
		OID: 114, ArrayOID: 199, Name: "json", SQLName: "json", Rep: RepBytes,
		Category: CategoryUser, Length: -1, unordered: true, codec: jsonCodec{},
	})
	JSONB = builtin(Type{
		OID: 3802, ArrayOID: 3807, Name: "jsonb", SQLName: "jsonb",
		Rep: RepBytes, Category: CategoryUser, Length: -1, codec: jsonbCodec{},
	})
	JSONPath = builtin(Type{
		OID: 4072, ArrayOID: 4073, Name: "jsonpath", SQLName: "jsonpath", Rep: RepBytes,
		Category: CategoryUser, Length: -1, unordered: true, codec: jsonPathCodec{},
	})
)

type jsonCodec struct{ textCodec }

func (jsonCodec) parseText(_ *Type, text string, _ *Env) (Value, error) {
	return TextValue(text), jsontext.Parse(text, nil)
}

// versionedText is the binary format that is a version number and then the text format.
type versionedText struct{}

const textFormatVersion = 1

func (versionedText) parseBinary(t *Type, data []byte, env *Env) (Value, error) {
	if len(data) == 0 {
		return Value{}, requireSize(data, 1)
	}
	if data[0] != textFormatVersion {
		return Value{}, pgerr.New(pgerr.InternalError, "unsupported %s version number %d", t, data[0])
	}
	return textCodec{}.parseBinary(t, data[1:], env)
}

func (versionedText) appendBinary(t *Type, dst []byte, v Value, env *Env) []byte {
	return t.AppendText(append(dst, textFormatVersion), v, env)
}

// JSONB returns a value of type jsonb. The empty bytes that may lie beneath a NULL read as null.
func (v Value) JSONB() jsonb.Value {
	if v.Bytes == "" {
		return jsonb.Null
	}
	return jsonb.Value(v.Bytes)
}

type jsonbCodec struct{ versionedText }

func (jsonbCodec) parseText(_ *Type, text string, _ *Env) (Value, error) {
	v, err := jsonb.Parse(text)
	return TextValue(string(v)), err
}

func (jsonbCodec) appendText(_ *Type, dst []byte, v Value, _ *Env) []byte {
	return v.JSONB().AppendText(dst)
}

func (jsonbCodec) appendKey(_ *Type, dst []byte, v Value) []byte { return v.JSONB().AppendKey(dst) }

func (jsonbCodec) compare(a, b Value) int { return jsonb.Compare(a.JSONB(), b.JSONB()) }

type jsonPathCodec struct{ versionedText }

func (jsonPathCodec) parseText(_ *Type, text string, _ *Env) (Value, error) {
	_, err := jsonpath.Parse(text)
	return TextValue(text), err
}

// appendText prints nothing for the empty bytes beneath a NULL, which alone fail to parse.
func (jsonPathCodec) appendText(_ *Type, dst []byte, v Value, _ *Env) []byte {
	if path, err := jsonpath.Parse(v.Bytes); err == nil {
		return path.AppendText(dst)
	}
	return dst
}
