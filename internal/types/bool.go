package types

import (
	"strings"

	"qserver/internal/types/decimal"
)

// Bool is the boolean type.
var Bool = builtin(Type{
	OID: 16, ArrayOID: 1000, Name: "bool", SQLName: "boolean", Rep: RepInt,
	Category: CategoryBoolean, Length: 1, Preferred: true, codec: boolCodec{},
})

var boolWords = [...]struct {
	text  string
	value bool
}{
	{"true", true}, {"false", false}, {"1", true}, {"0", false},
	{"yes", true}, {"no", false}, {"on", true}, {"off", false},
}

type boolCodec struct{}

// parseText accepts any prefix of a word that tells it from the others.
func (boolCodec) parseText(t *Type, text string, _ *Env) (Value, error) {
	prefix := strings.Trim(text, decimal.Whitespace)
	if prefix != "" && !strings.EqualFold(prefix, "o") {
		for _, word := range boolWords {
			if len(prefix) <= len(word.text) && strings.EqualFold(prefix, word.text[:len(prefix)]) {
				return BoolValue(word.value), nil
			}
		}
	}
	return Value{}, invalidInput(t, text)
}

func (boolCodec) appendText(_ *Type, dst []byte, v Value, _ *Env) []byte {
	return append(dst, "ft"[v.Word&1])
}

func (boolCodec) parseBinary(_ *Type, data []byte, _ *Env) (Value, error) {
	if err := requireSize(data, 1); err != nil {
		return Value{}, err
	}
	return BoolValue(data[0] != 0), nil
}

func (boolCodec) appendBinary(_ *Type, dst []byte, v Value, _ *Env) []byte {
	return append(dst, byte(v.Word))
}
